"""Slots and their fillers, which `ctn sketch` lists and the graph shows as links.

A *slot* is a head with a role, such as the object of *drink*. A *filler* is a word that the corpus
shows there, and a *filling* is one filler of one slot. All fillings stand in one table, slot after
slot, and each is known by its row::

    slot                  filling
    0  drink, object      0  milk    seen 3 times
                          1  beer    seen once
    1  drink, subject     2  she     seen 4 times

Heads, roles and fillers are indices of the corpus's vocabulary. They are not nodes, because a
pronoun fills slots too, and has no node.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ctn.corpora.corpus import FRAME_LENGTH, Corpus
from ctn.util.arrays import Arrays, Ragged, starts_of

SLOT_KINDS: dict[str, str] = {
    # A row for each slot, sorted by head and then by role
    "slots.heads": "i4",
    "slots.roles": "i4",
    "fillers.starts": "i8",  # its first filling
    # A row for each filling
    "fillers": "i4",
    "fillers.counts": "i8",
    "fillers.weights": "f8",
    "fillers.examples": "i4",  # the shortest sentence that shows it
}
"""The arrays of the slots, with their numpy types."""

_NO_STRING = -1
"""Stands for a string that the vocabulary lacks. It equals no index."""


def count_slots(corpus: Corpus) -> Arrays:
    """Return the arrays of `SLOT_KINDS`, from a corpus's frames."""
    # A question needs neither of these, and scipy is slow to import.
    from scipy import sparse

    from ctn.network.derived.matrices import weights_above_chance

    frames, sentences = _sorted_frames(corpus)

    # A run of equal frames is one filling. Its first frame comes from its shortest sentence.
    run_starts = np.flatnonzero(_differs_from_previous(frames))
    fillings = frames[run_starts]
    heads, roles, fillers = fillings.T
    counts = np.add.reduceat(corpus.counts[sentences], run_starts)  # the sum of each run

    # A run of fillings with the same head and role is one slot.
    opens_slot = _differs_from_previous(fillings[:, :2])
    slots = opens_slot.cumsum() - 1  # of each filling

    slot_starts = starts_of(np.bincount(slots))
    shape = (len(slot_starts) - 1, len(corpus.lexicon.vocabulary))
    counts_by_slot = sparse.csr_array((counts, fillers, slot_starts), shape)

    return {
        "slots.heads": heads[opens_slot],
        "slots.roles": roles[opens_slot],
        "fillers.starts": slot_starts,
        "fillers": fillers.copy(),
        "fillers.counts": counts,
        "fillers.examples": sentences[run_starts],
        "fillers.weights": weights_above_chance(counts_by_slot),
    }


def _sorted_frames(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Return all frames, as rows of head, role and filler, and the sentence of each.

    They are sorted by those three columns, and then by the length of the sentence.
    """
    frames = corpus.frames.values.reshape(-1, FRAME_LENGTH)
    frames_per_sentence = corpus.frames.lengths // FRAME_LENGTH
    sentences = np.arange(len(corpus.counts), dtype=np.int32).repeat(frames_per_sentence)
    heads, roles, fillers = frames.T
    # lexsort sorts by its last key first.
    order = np.lexsort([corpus.texts.lengths[sentences], fillers, roles, heads])
    return frames[order], sentences[order]


def _differs_from_previous(rows: np.ndarray) -> np.ndarray:
    """Mark the first row of a table of indices, and each that is unlike the row above it."""
    changes = np.diff(rows, axis=0, prepend=_NO_STRING)
    return np.asarray(changes.any(axis=1))


@dataclass(frozen=True, eq=False)
class Slots:
    """A corpus's slots. `arrays` has those of `SLOT_KINDS`."""

    corpus: Corpus
    arrays: Mapping[str, np.ndarray]

    @cached_property
    def fillers(self) -> Ragged:
        """The fillers of each slot."""
        return Ragged.named(self.arrays, "fillers")

    @cached_property
    def owners(self) -> np.ndarray:
        """The slot of each filling."""
        return np.arange(len(self.fillers)).repeat(self.fillers.lengths)

    def of_head(self, head: str) -> dict[str, slice]:
        """Return the fillings of each of a word's slots, by role."""
        lexicon = self.corpus.lexicon
        starts = self.fillers.starts

        # The slots are sorted by head, so those of one head stand together.
        head_index = lexicon.index.get(head, _NO_STRING)
        first_slot, end_slot = self.arrays["slots.heads"].searchsorted([head_index, head_index + 1])

        fillings = {}
        for slot in range(first_slot, end_slot):
            role = lexicon.vocabulary[self.arrays["slots.roles"][slot]]
            fillings[role] = slice(starts[slot], starts[slot + 1])
        return fillings

    def fillings(self, head: str | None, role: str | None) -> slice:
        """Return the fillings of one slot. The slice is empty if the corpus never fills it."""
        return self.of_head(head or "").get(role or "", slice(0, 0))

    def count(self, head: str, role: str, filler: str | None = None) -> int:
        """Return how often a slot is filled: by one word, or by any."""
        rows = self.fillings(head, role)
        counts = self.arrays["fillers.counts"][rows]
        if filler is not None:
            filler_index = self.corpus.lexicon.index.get(filler, _NO_STRING)
            counts = counts[self.fillers.values[rows] == filler_index]
        return int(counts.sum())

"""The nodes and links that a network's arrays stand for, as tables.

Building, appending and checking all read these tables. A whole table may not fit the
memory, so its rows are worked out a batch at a time.

The tables number the nodes from 0: the words and the phrases as `Structure` does, then the distinct
sentences, then the written forms. These numbers are not Neo4j's ids.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ctn.network.structure import Structure
from ctn.store.neo4j.header import Header
from ctn.util.arrays import Ragged, Strings, starts_of
from ctn.util.spilling import release

BATCH = 2_000
"""Rows in a statement."""

Columns = dict[str, list[Any]]
"""Each property's value in each row. None stands for no value."""


def in_batches(ids: np.ndarray) -> Iterator[list[int]]:
    """Yield ids in parts of a size that suits a statement."""
    for start in range(0, len(ids), BATCH):
        yield ids[start : start + BATCH].tolist()


class Rows(NamedTuple):
    """Some nodes, or some links. Link ``i`` joins ``nodes[i]`` and ``others[i]``."""

    nodes: np.ndarray
    columns: Columns
    others: np.ndarray | None = None

    def take(self, indices: np.ndarray) -> "Rows":
        """Return the rows at some indices."""
        index_list = indices.tolist()
        columns = {}
        for name, values in self.columns.items():
            columns[name] = [values[index] for index in index_list]
        others = None if self.others is None else self.others[indices]
        return Rows(self.nodes[indices], columns, others)

    def pieces(self) -> Iterator["Rows"]:
        """Yield the rows in parts that suit a statement, however many links one node has."""
        size = len(self.nodes)
        if size > 2 * BATCH:
            for indices in np.array_split(np.arange(size), size // BATCH):
                yield self.take(indices)
        elif size > 0:
            yield self


class Table(NamedTuple):
    """The nodes of one label, or the links of one type, listed by the node at one of their ends.

    Attributes
    ----------
    name : str
        The label or the type.
    nodes : range
        The numbers of the nodes, or of those under which the links are listed.
    rows : callable
        Returns the rows of some of `nodes`.
    size : int
        The number of all rows.
    identity : int
        How many of the first columns tell rows apart, beside a link's two ends.
    outward : bool
        Whether links start at `nodes`, or else end there.
    lengths : array, optional
        The number of each node's rows, where they differ much.
    """

    name: str
    nodes: range
    rows: Callable[[np.ndarray], Rows]
    size: int
    identity: int = 0
    outward: bool = False
    lengths: np.ndarray | None = None

    def batches(self, nodes: np.ndarray | None = None) -> Iterator[np.ndarray]:
        """Yield some of its nodes, or all, in parts that have about `BATCH` rows."""
        if nodes is None:
            nodes = np.arange(self.nodes.start, self.nodes.stop, dtype=np.int32)

        if self.lengths is None:
            # Every node is taken to have the average number of rows.
            nodes_per_batch = max(1, BATCH * len(self.nodes) // max(1, self.size))
            cuts = np.arange(nodes_per_batch, len(nodes), nodes_per_batch)
        else:
            # A batch starts wherever the running total of rows passes a multiple of BATCH.
            rows_so_far = self.lengths[nodes - self.nodes.start].cumsum()
            batch_of_node = rows_so_far // BATCH
            cuts = np.flatnonzero(np.diff(batch_of_node)) + 1

        for batch in np.split(nodes, cuts):
            if len(batch) > 0:
                yield batch
        release()


class Tables:
    """The graph of a network, under a header's name and keys.

    Beside its table's columns, every node has the header's name as its property `network`.

    Attributes
    ----------
    of_nodes, of_links : tuple of Table
    nodes : int
        The number of its nodes.
    size : int
        The number of its nodes and links together.
    """

    def __init__(self, header: Header, structure: Structure) -> None:
        self.header = header
        self.structure = structure
        self.corpus = structure.corpus
        self.form_names = list(self.corpus.lexicon.forms)
        self._digests = structure.digests
        self._fillings = _fillings_by_head(structure)

        node_counts = [
            len(structure.words),
            len(structure.children),
            len(self.corpus.counts),
            len(self.form_names),
        ]
        starts = starts_of(node_counts).tolist()
        words, phrases, sentences, forms = [range(start, end) for start, end in pairwise(starts)]

        # A node's identity is its first column, the key.
        self.words = Table("Word", words, self._words, len(words), identity=1)
        self.phrases = Table("Phrase", phrases, self._phrases, len(phrases), identity=1)
        self.sentences = Table("Sentence", sentences, self._sentences, len(sentences), identity=1)
        self.forms = Table("Form", forms, self._forms, len(forms), identity=1)

        self.parts = Table("PART_OF", phrases, self._parts, structure.graph.links)
        self.roots = Table("PARSED_AS", sentences, self._roots, len(sentences), outward=True)
        self.fills = Table(
            "FILLS",
            words,
            self._fills,
            len(self._fillings.values),
            identity=1,  # the role, since one word may fill several slots of a head
            lengths=self._fillings.lengths,
        )

        self.of_nodes = (self.words, self.phrases, self.sentences, self.forms)
        self.of_links = (self.fills, self.parts, self.roots)  # as soon as their ends can exist
        self.nodes = sum(node_counts)
        self.size = self.nodes + sum(table.size for table in self.of_links)

    def keys(self, digests: np.ndarray) -> list[str]:
        """Return the keys of words, phrases or sentences, given a row of digest bytes for each."""
        build = self.header.build
        all_digits = digests.tobytes().hex()
        width = 2 * digests.shape[1]  # a byte is two hexadecimal digits
        starts = range(0, len(all_digits), width)
        return [build + all_digits[start : start + width] for start in starts]

    def _words(self, nodes: np.ndarray) -> Rows:
        words = self.structure.words
        entry_by_word = self.corpus.lexicon.words
        names = [words[node] for node in nodes.tolist()]
        entries = [entry_by_word[name] for name in names]
        roles, role_counts = _keys_and_counts(entry.roles for entry in entries)
        tags, tag_counts = _keys_and_counts(entry.tags for entry in entries)
        columns: Columns = {
            "key": self.keys(self._digests[nodes]),
            "name": names,
            "count": [entry.count for entry in entries],
            "pos": [entry.pos for entry in entries],
            "roles": roles,
            "role_counts": role_counts,
            "tags": tags,
            "tag_counts": tag_counts,
        }
        return Rows(nodes, columns)

    def _forms(self, nodes: np.ndarray) -> Rows:
        indices = nodes - self.forms.nodes.start
        forms = [self.form_names[index] for index in indices.tolist()]
        words, counts = _keys_and_counts(self._words_of_form(form) for form in forms)
        columns: Columns = {
            "key": [self.header.key(form) for form in forms],
            "name": forms,
            "words": words,
            "counts": counts,
        }
        return Rows(nodes, columns)

    def _words_of_form(self, form: str) -> dict[str, int]:
        """Return how often a written form became each word, as whatever part of speech."""
        counts: dict[str, int] = {}
        for (word, _pos), count in self.corpus.lexicon.forms[form].items():
            counts[word] = counts.get(word, 0) + count
        return counts

    def _phrases(self, nodes: np.ndarray) -> Rows:
        columns: Columns = {
            "key": self.keys(self._digests[nodes]),
            "name": self.structure.names(nodes.tolist()),
        }
        return Rows(nodes, columns)

    def _sentences(self, nodes: np.ndarray) -> Rows:
        from pydantic_core import to_json  # slow to import

        corpus = self.corpus
        indices = nodes - self.sentences.nodes.start
        sentences = list(corpus.sentences(indices))
        places = corpus.places.take(indices)  # each sentence's positions in the corpus
        first_places = places.values[places.starts[:-1]]
        file_numbers = corpus.arrays["files"][first_places].tolist()
        file_names = corpus.file_names
        columns: Columns = {
            "key": self.keys(corpus.digests[indices]),
            "name": [sentence.text for sentence in sentences],
            "count": places.lengths.tolist(),
            "tokens": [list(sentence.tokens) for sentence in sentences],
            "frames": [list(map("\t".join, sentence.frames)) for sentence in sentences],
            "tree": [to_json(sentence.tree).decode() for sentence in sentences],
            "file": [file_names[number] for number in file_numbers],
            "line": corpus.arrays["lines"][first_places].tolist(),
            "places": places.lists(),
            "metadata": self._metadata(places),
        }
        return Rows(nodes, columns)

    def _metadata(self, places: Ragged) -> list[list[str] | None]:
        """Return for each sentence the distinct "key=value" facts of all its `places`, if any."""
        arrays = self.corpus.arrays
        vocabulary = self.corpus.lexicon.vocabulary

        utterances = arrays["utterances"][places.values]
        facts_by_place = self.corpus.metadata.take(utterances)
        facts = facts_by_place.values
        keys = arrays["metadata_keys"][facts].tolist()
        values = Strings.named(arrays, "metadata_values").take(facts)
        texts = [f"{vocabulary[key]}={value}" for key, value in zip(keys, values, strict=True)]

        # A sentence's places lie side by side, so its facts start where its first place's do.
        facts_by_sentence = Ragged(facts, facts_by_place.starts[places.starts])
        metadata = []
        for texts_of_sentence in facts_by_sentence.lists(texts):
            distinct_texts = list(dict.fromkeys(texts_of_sentence))
            metadata.append(distinct_texts or None)
        return metadata

    def _parts(self, nodes: np.ndarray) -> Rows:
        """Return the links up to some phrases. A child that stands twice in one has one link."""
        first_phrase = self.phrases.nodes.start
        children = self.structure.children.take(nodes - first_phrase)

        # These three have an entry for each child of each phrase.
        phrases = nodes.repeat(children.lengths)
        parts = children.values
        positions = np.arange(len(parts)) - children.starts[:-1].repeat(children.lengths)

        # Sorted by phrase and then by part, the entries of one link lie side by side.
        order = np.lexsort((parts, phrases))
        phrases = phrases[order]
        parts = parts[order]
        is_new_phrase = np.diff(phrases, prepend=-1) != 0
        is_new_part = np.diff(parts, prepend=-1) != 0
        link_starts = np.flatnonzero(is_new_phrase | is_new_part)

        # These have an entry for each link.
        link_phrases = phrases[link_starts]
        link_positions = Ragged(positions[order], np.append(link_starts, len(order)))
        phrase_counts = self.structure.arrays["phrase_counts"][link_phrases - first_phrase]
        counts = phrase_counts * link_positions.lengths
        columns = {
            "count": counts.tolist(),
            "weight": np.log10(counts + 1).tolist(),
            "positions": link_positions.lists(),
        }
        return Rows(link_phrases, columns, others=parts[link_starts])

    def _roots(self, nodes: np.ndarray) -> Rows:
        """Return the links from some sentences to the roots of their trees."""
        indices = nodes - self.sentences.nodes.start
        return Rows(nodes, {}, others=self.structure.arrays["roots"][indices])

    def _fills(self, nodes: np.ndarray) -> Rows:
        """Return the links to some words from the fillers of their slots."""
        slots = self.structure.slots
        vocabulary = self.corpus.lexicon.vocabulary

        fillings_by_head = self._fillings.take(nodes)
        fillings = fillings_by_head.values
        heads = nodes.repeat(fillings_by_head.lengths)
        fillers = self.structure.nodes[slots.fillers.values[fillings]]
        roles = slots.arrays["slots.roles"][slots.owners[fillings]]
        columns: Columns = {
            "role": [vocabulary[role] for role in roles.tolist()],
            "count": slots.arrays["fillers.counts"][fillings].tolist(),
        }
        return Rows(heads, columns, others=fillers)


def _fillings_by_head(structure: Structure) -> Ragged:
    """Return for each word the fillings of its slots. A filling is one filler in one slot."""
    slots = structure.slots
    slot_heads = structure.nodes[slots.arrays["slots.heads"]]
    heads = slot_heads[slots.owners]
    fillers = structure.nodes[slots.fillers.values]

    # A head or a filler that is no word of the network has the node -1, and gets no link.
    linked = np.flatnonzero((heads >= 0) & (fillers >= 0))
    by_head = Ragged.grouping(heads[linked], len(structure.words))
    return Ragged(linked[by_head.values], by_head.starts)


def _keys_and_counts(
    counters: Iterable[Mapping[str, int]],
) -> tuple[list[list[str]], list[list[int]]]:
    """Return each counter's keys in order, and their counts. A property cannot hold a map."""
    keys = []
    counts = []
    for counter in counters:
        sorted_keys = sorted(counter)
        keys.append(sorted_keys)
        counts.append([counter[key] for key in sorted_keys])
    return keys, counts

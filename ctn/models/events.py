"""The models ``ctn-expect`` and ``ctn-typical``, which know roles. EventScorer.java is their twin inside Neo4j."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from ctn.corpora.sentence import MODIFIER
from ctn.models.explanation import Path, Way, paths_through
from ctn.models.graph_scorer import GraphScorer
from ctn.models.ranking import Query, Ranked, ranked
from ctn.models.scorer import Cue, Item, finite, left_out
from ctn.network.event_paths import association_chains, slot_chains
from ctn.network.events import Events, likeliest_head
from ctn.network.running_text import RunningText
from ctn.util.parallel import cores, on_threads
from ctn.util.ties import among_best

NO_ANSWER = "a pronoun, function word or symbol"
_FLOOR, _CEILING = 0.01, 50
"""A lift counts as lying between these, so that no one cue word can veto a candidate, nor one link make a winner."""
_CELLS_AT_ONCE, _CELLS_HELD = 1 << 22, 1 << 26

Targets = np.ndarray | slice


class Weights(NamedTuple):
    """What each term counts for. The `other` words of a cue overlap, so n of them each count n ** -`overlap` times."""

    prior: float
    frequency: float
    part_of_speech: float
    head: float
    other: float
    overlap: float
    slot: float
    seen: float
    frequency_without_role: float


class _Lift(NamedTuple):
    """From one cue word to some targets: whether a path leads there, and what the lift counts as."""

    reached: np.ndarray
    log: np.ndarray


class EventScorer(GraphScorer):
    """Adds up the terms that docs/events.md lists. If `is_probability`, one more makes the chances sum to 1."""

    weights: ClassVar[Weights]
    is_probability: ClassVar[bool] = False
    reads_roles = True

    @cached_property
    def events(self) -> Events:
        return self.structure.kept.setdefault("events", Events(self.structure))

    def describe(self, cue: Cue) -> str | None:
        return left_out(self, cue)

    def why_missing(self, cue: Cue, word: str) -> str:
        is_answer = word in cue.words or self._answers[self.structure.index[word]]
        return super().why_missing(cue, word) if is_answer else NO_ANSWER

    def score(self, cue: Cue, candidates: Sequence[str]) -> list[float | None]:
        return self.score_many([(cue, candidates)])[0]

    def score_many(self, items: Sequence[Item]) -> list[list[float | None]]:
        """Score many cues' candidates. Those that share words are taken together, and share those words' walks."""
        index, answers = self.structure.index, [list[float | None]() for _ in items]
        nodes = [np.array([index.get(word, -1) for word in words], int) for _, words in items]
        held: dict[str, _Lift] = {}  # lifts to all words, which later blocks can use too

        def score_block(block: list[int]) -> None:
            wanted = np.unique(np.concatenate([nodes[item] for item in block]).clip(0))
            targets = slice(None) if self.is_probability else wanted
            words = [word for item in block for word in items[item][0].words]
            lifts = {word: lift for word in words if (lift := held.get(word))}
            lifts |= self._lifts([word for word in words if word not in lifts], targets)
            if self.is_probability and len(held) * len(index) < _CELLS_HELD:
                held.update(lifts)
            for item in block:
                places = nodes[item] if self.is_probability else wanted.searchsorted(nodes[item])
                scores = self._scores(items[item][0], lifts, targets)[places] if len(wanted) else places
                answers[item] = finite(np.where(nodes[item] < 0, np.nan, scores).tolist())

        on_threads(score_block, self._blocks([cue for cue, _ in items]), min(cores(), 8))
        return answers

    def rank(self, query: Query) -> list[Ranked]:
        """Return the best candidates. Unless they are listed, they are all words, seen in the cue's role or not."""
        if query.among is not None:
            return super().rank(query)
        nodes = self.structure.having(None, query.pos)
        scores = self._scores(query.cue, self._lifts(query.cue.words, slice(None)), slice(None))[nodes]
        best = among_best(scores, query.top)
        words = list(map(self.structure.words.__getitem__, nodes[best].tolist()))
        return ranked(self, self.structure, query, words, scores[best].tolist())

    def terms(self, cue: Cue, word: str) -> dict[str, float]:
        terms, _ = self._terms(cue, self._lifts(cue.words, slice(None)), slice(None))
        return {name: float(values[self.structure.index[word]]) for name, values in terms.items()}

    def explain(self, cue: Cue, words: Sequence[str], top: int) -> list[Path]:
        structure, head, ways = self.structure, self._head(cue), []
        for target in map(structure.index.__getitem__, words):
            found = {
                _association(word): association_chains(self.events, structure.index[word], target, top)
                for word in filter(self.knows, cue.words)
            }
            if head and cue.role:
                found[_slot(head, cue.role)] = slot_chains(self.events, head, cue.role, target, top)
            texts = structure.corpus.texts
            ways += [
                Way(term, chain.nodes(structure), chain.share, np.log(total), [texts[s] for s in chain.sentences])
                for term, (chains, total) in found.items()
                for chain in chains
            ]
        return paths_through(structure, ways)

    @cached_property
    def _answers(self) -> np.ndarray:
        return self.structure.events["answers"].astype(bool)

    def _head(self, cue: Cue) -> str | None:
        if cue.head is not None and cue.role:
            return cue.head if self.knows(cue.head) else None
        return likeliest_head(self.structure, cue.words, cue.role)

    def _blocks(self, cues: Sequence[Cue]) -> Iterator[list[int]]:
        """Yield the places of cues whose words are few enough for their lifts to be held together."""
        block, words, most = list[int](), set[str](), max(8, _CELLS_AT_ONCE // len(self.structure.words))
        for place in sorted(range(len(cues)), key=lambda n: (cues[n].head or "", cues[n].words, cues[n].role or "")):
            if len(words) >= most:
                yield block
                block, words = [], set()
            block.append(place)
            words.update(cues[place].words)
        yield from filter(None, [block])

    def _lifts(self, words: Sequence[str], targets: Targets) -> dict[str, _Lift]:
        known = list(dict.fromkeys(filter(self.knows, words)))
        rows = self.events.lifts([self.structure.index[word] for word in known], targets) if known else ()
        return {
            word: _Lift(row > 0, np.log(_FLOOR + row / (1 + row / _CEILING)))
            for word, row in zip(known, rows, strict=True)
        }

    def _scores(self, cue: Cue, lifts: Mapping[str, _Lift], targets: Targets) -> np.ndarray:
        return self._terms(cue, lifts, targets)[1]

    def _terms(
        self, cue: Cue, lifts: Mapping[str, _Lift], targets: Targets
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Return the weighted terms by name, and their sum for each answer that some path reaches, or else NaN."""
        events, weights, head, role = self.events, self.weights, self._head(cue), cue.role
        known = [word for word in dict.fromkeys(cue.words) if word in lifts]
        other = weights.other / max(1, len(known) - bool(head)) ** weights.overlap
        terms = {_association(w): (weights.head if w == head else other) * lifts[w].log for w in known}
        answers = self._answers.copy()
        answers[[self.structure.index[word] for word in known]] = False
        reached = np.logical_or.reduce(
            [np.full_like(answers[targets], not cue.words), *(lifts[w].reached for w in known)]
        )
        if head and role:
            like, term, seen = (measure[targets] for measure in events.slot(head, role))
            terms |= {_slot(head, role): weights.slot * term, "seen in this slot": weights.seen * seen}
            reached |= (like > 0) | (seen > 0)
        if role and weights.prior:
            terms["usual in this role"] = weights.prior * events.role(role)[0][targets]
        if role:
            pos = events.as_part_of_speech("adj" if role == MODIFIER else "noun")
            terms["part of speech"] = weights.part_of_speech * pos[targets]
        terms["frequency"] = (weights.frequency if role else weights.frequency_without_role) * self._log_shares[targets]
        scores = np.where(reached & answers[targets], 0.0, np.nan)
        for term in terms.values():
            scores += term
        if self.is_probability and (sums := scores[~np.isnan(scores)]).size:
            scaling = -sums.max() - np.log(np.exp(sums - sums.max()).sum())
            terms["scaling to a probability"] = np.broadcast_to(scaling, scores.shape)
            scores += scaling
        return terms, scores

    @cached_property
    def _log_shares(self) -> np.ndarray:
        return np.log(self.events.shares)


class Expect(EventScorer):
    """How likely a word is in the cue's slot, as the natural logarithm of a probability."""

    weights = Weights(0.8, 0.15, 0.7, head=0.7, other=1.3, overlap=0.5, slot=0.4, seen=0.8, frequency_without_role=0.5)
    is_probability = True
    measure = "log-probability"

    def score_words(self, sentences: Sequence[Sequence[str]]) -> list[list[float | None]]:
        """Score each noun in the slot that the words before it leave open."""
        text, items = RunningText(self.structure), dict[tuple[int, int], Item]()
        for number, words in enumerate(sentences):
            for place in range(len(words)):
                if noun := text.noun(words, place):
                    event = text.event(words[:place])
                    others = tuple(word for word in event.found.words if word != noun and self.knows(word))
                    items[number, place] = Cue(others, event.role, head=event.head), [noun]
        scores = self.score_many(list(items.values()))
        found = {key: np.nan if score is None else score for key, (score,) in zip(items, scores, strict=True)}
        return [[found.get((number, place)) for place in range(len(words))] for number, words in enumerate(sentences)]


class Typical(EventScorer):
    """How well a word suits the cue's event, however seldom it would be said."""

    weights = Weights(0, 0.2, 0.1, head=0.25, other=1, overlap=0, slot=0.1, seen=0.2, frequency_without_role=0.1)
    measure = "typicality"


def _association(word: str) -> str:
    return f"association with {word}"


def _slot(head: str, role: str) -> str:
    return f"like the fillers of ({head}, {role})"

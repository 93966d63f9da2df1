"""Works out the terms of the table, for all words at once. It knows no term by name.

`reference/` states the same formula plainly. The twin inside Neo4j is in store/neo4j/java/.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ctn.network.events.question import CueWord, Link, Question
from ctn.network.events.stored import EventArrays
from ctn.network.events.table import CONTEXT, LINK, ODDS, POS, ROLE, WORD, Route, Term, Weight

_CACHED_BYTES = 2**28
"""The memory that each cache of vectors may take."""
_BYTES_PER_NUMBER = 8


class Origin(NamedTuple):
    """The parts of a question that a route reads. The others are None, so that caches hit."""

    word: int | None = None
    link: Link | None = None
    role: Link | None = None
    pos: str | None = None


class Measure(NamedTuple):
    """A term as it applies to one cue word, or to the blank alone."""

    term: Term
    origin: Origin
    cue_word: CueWord | None


class Weighted(NamedTuple):
    """A measure with its weight, and with the further weight of its negative values."""

    measure: Measure
    weight: float
    weight_below_chance: float

    def times(self, values: np.ndarray) -> np.ndarray:
        """Return some of the measure's values, weighted."""
        weighted_values = self.weight * values
        if self.weight_below_chance:
            weighted_values += self.weight_below_chance * np.minimum(values, 0)
        return weighted_values


class Spread(NamedTuple):
    """Weights on some rows of a matrix."""

    rows: np.ndarray
    weights: np.ndarray


class Evaluator:
    """Evaluates a network's table. Each result has a number for every word of `arrays`."""

    def __init__(self, arrays: EventArrays) -> None:
        self.arrays = arrays
        self.table = arrays.table

        cached_vectors = _CACHED_BYTES // (_BYTES_PER_NUMBER * len(arrays.words))
        cached = lru_cache(cached_vectors)
        self.usual = cached(self._usual)
        self._chance = cached(self._work_out_chance)
        self._values = cached(self._work_out_values)

        # Both models are often asked about one table. For the latest list of candidates, `Batch`
        # keeps here the values that it has worked out.
        self.known_values: Callable[[bytes], dict[Measure, np.ndarray]]
        self.known_values = lru_cache(maxsize=1)(lambda _candidates: {})

    # Which terms a question has, and their weights

    def measures(self, question: Question) -> list[Measure]:
        """Return each term for each cue word of which it has something to say."""
        measures = []
        for term in self.table.terms:
            speakers = question.cue_words if term.observed.start == WORD else (None,)
            for cue_word in speakers:
                origin = self._origin(term, question, cue_word)
                if origin is not None:
                    measures.append(Measure(term, origin, cue_word))
        return measures

    def weighted(self, model: str, question: Question) -> list[Weighted]:
        """Return the measures of a question that count in a model."""
        measures = self.measures(question)
        weights: dict[int, float] = defaultdict(float)
        weights_below_chance: dict[int, float] = defaultdict(float)
        for row in self.table.weights:
            sums = weights_below_chance if row.below_chance else weights
            for position, share in shares_of(row, measures, question).items():
                sums[position] += share * row.values[model]

        weighted = []
        for position, measure in enumerate(measures):
            if weights[position] or weights_below_chance[position]:
                weighted.append(
                    Weighted(measure, weights[position], weights_below_chance[position])
                )
        return weighted

    def _origin(self, term: Term, question: Question, cue_word: CueWord | None) -> Origin | None:
        """Return what a term reads of a question, or None if any of that is missing."""
        offered = Origin(role=question.role, pos=question.pos)
        if cue_word is not None:
            offered = offered._replace(word=cue_word.word, link=cue_word.link)

        needed = _fields_read_by(term.observed) | _fields_read_by(term.chance)
        fields = {name: getattr(offered, name) for name in needed}
        if None in fields.values():
            return None
        origin = Origin(**fields)

        # A cue word of which the first matrix knows nothing is no evidence either way.
        route = term.observed
        if route.start in (WORD, POS):
            (row,) = self.start(route, origin).rows
            if not self.arrays.has_row(route.steps[0], row, origin.link):
                return None
        return origin

    # The values of a term

    def contribution(self, weighted: Weighted) -> np.ndarray:
        """Return what a weighted measure adds to each word's score."""
        return weighted.times(self.values(weighted.measure))

    def values(self, measure: Measure) -> np.ndarray:
        """Return a measure before it is weighted. It is 0 for a word that is seen as by chance."""
        return self._values(measure.term, measure.origin)

    def counts(self, term: Term, origin: Origin) -> tuple[np.ndarray, np.ndarray]:
        """Return what is observed, and what chance would give in its place."""
        observed = self.follow(term.observed, origin)
        fields = {name: getattr(origin, name) for name in _fields_read_by(term.chance)}
        chance = self._chance(term.chance, Origin(**fields))
        return observed, observed.sum() * chance

    def _work_out_values(self, term: Term, origin: Origin) -> np.ndarray:
        observed, expected = self.counts(term, origin)
        smoothing = term.smoothing
        if term.compare == ODDS:
            return np.log((observed + smoothing) / (expected + smoothing))

        lift = np.divide(observed, expected, out=np.zeros(len(observed)), where=expected > 0)
        if term.ceiling:
            lift /= 1 + lift / term.ceiling
        return np.log((lift + smoothing) / (1 + smoothing))

    def _work_out_chance(self, route: Route, origin: Origin) -> np.ndarray:
        weights = self.follow(route, origin)
        return weights / (weights.sum() or 1)

    # Following a route

    def follow(self, route: Route, origin: Origin) -> np.ndarray:
        """Return the weight that a route brings to each word."""
        arrived = np.zeros(len(self.arrays.words))
        layers = list(self.layers(route, origin))
        if not route.mix:
            arrived[layers[-1].rows] = layers[-1].weights
        for share, layer in zip(route.mix, layers[1:], strict=False):
            arrived[layer.rows] += share * layer.weights
        return arrived

    def layers(self, route: Route, origin: Origin) -> Iterator[Spread]:
        """Yield the weights at a route's start, and after each of its steps."""
        spread = self.start(route, origin)
        yield spread
        for step in route.steps:
            rows, weights = without_faint(spread, route)
            if len(rows) == 1:  # no weights meet, so there is nothing to add up
                row = self.arrays.rows(step, rows, origin.link)
                spread = Spread(row.indices, weights * row.data)
            else:
                spread = _nonzero(self.arrays.product(weights, step, rows, origin.link))
            yield spread

    def start(self, route: Route, origin: Origin) -> Spread:
        """Return the weights with which a route starts."""
        if route.start == WORD:
            return Spread(np.array([origin.word]), np.ones(1))
        if route.start == POS:
            row = self.table.parts_of_speech.index(origin.pos)
            return Spread(np.array([row]), np.ones(1))
        if route.start == ROLE:
            return _nonzero(self.usual(origin.role))
        if route.start == LINK:
            return _nonzero(self.usual(origin.link))
        return _nonzero(self.arrays.vector(route.start))

    def _usual(self, link: Link | None) -> np.ndarray:
        """Return each word's share of all contexts of a link, or with None, of the corpus."""
        if link is None:
            share = self.arrays.vector("share")
            return share / share.sum()

        contexts = self.arrays.contexts_of(link)
        counts = self.arrays.product(np.ones(len(contexts)), "seen", contexts)

        # A link that is seldom seen is taken to be much like a more general one.
        if link.kind == "across":
            counts += self.table.link_prior * self.usual(Link(link.blank_role, None))
        else:
            counts += self.table.role_prior * self.usual(None)
        return counts / counts.sum()


def shares_of(row: Weight, measures: list[Measure], question: Question) -> dict[int, float]:
    """Return the share of a weight that each measure gets, by its position in `measures`."""
    if question.blank not in row.blanks:
        return {}
    positions = []
    for position, measure in enumerate(measures):
        link_kind = measure.cue_word.link_kind if measure.cue_word else "none"
        if measure.term.name == row.term and link_kind in row.links:
            positions.append(position)
    return {position: len(positions) ** -row.overlap for position in positions}


def without_faint(spread: Spread, route: Route) -> Spread:
    """Return the weights that are strong enough to take a route's next step."""
    is_strong = spread.weights > route.faintest * spread.weights.sum()
    return Spread(spread.rows[is_strong], spread.weights[is_strong])


def _nonzero(weights: np.ndarray) -> Spread:
    rows = np.flatnonzero(weights > 0)
    return Spread(rows, weights[rows])


def _fields_read_by(route: Route) -> set[str]:
    """Return the fields of an `Origin` that a route needs. Each start has one of the same name."""
    fields = {route.start} & set(Origin._fields)
    if CONTEXT in route.steps:
        fields.add(LINK)
    return fields

"""Choosing a matched set of fillers for each context, so that no noun is used twice.

A set is built one condition at a time, and the best few unfinished sets are kept at each step: a
beam search. Each new filler must lie within the tolerances of all that the set has, and keep the
order of the scores. The contexts take turns, and a finished set's nouns are no longer free.

A noun is its row in the table of nouns, and a context is known by the number of its set.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from ctn.analysis.design.conditions import ANOMALOUS, ATYPICAL, RELATED, TYPICAL

_SEARCH_ORDER = (TYPICAL, RELATED, ATYPICAL, ANOMALOUS)
"""The conditions with the fewest good nouns come first."""
LEAD = 2.5
"""The lead of a typical noun's log-probability over any other: it is twelve times as likely."""
_LEADS = {
    (TYPICAL, ATYPICAL): LEAD,
    (TYPICAL, RELATED): LEAD,
    (TYPICAL, ANOMALOUS): LEAD,
    (ATYPICAL, ANOMALOUS): 0,
    (RELATED, ANOMALOUS): 0,
}
"""By how much the first condition's log-probability must lead the second one's."""

_BEAM_WIDTH = 20
_TYPICAL_TRIED_IN_PAIRS = 6
_ALTERNATIVES = 5
"""How many other nouns are listed for each filler."""
_MISMATCH_PENALTY = 0.1
"""The merit that a noun loses for each tolerance by which it lies from the ideal match."""
_WANTED_PENALTY = 0.3
"""The merit that an anomalous noun, of which there are many, loses if another context wants it."""
_ROUNDING_ERROR = 1e-9


class Filler(NamedTuple):
    """A noun with its two scores in a context. It `is_given` if the user chose it."""

    noun: int
    score: float
    typicality: float
    is_given: bool


class Options(NamedTuple):
    """The nouns that could serve in one condition of a context, the best first.

    Each array has an entry for each of them. If the user has chosen the
    filler, it is the only option, and `is_given`.
    """

    nouns: np.ndarray
    merits: np.ndarray
    scores: np.ndarray
    typicalities: np.ndarray
    is_given: bool = False

    @classmethod
    def none(cls) -> "Options":
        """Return the options of a condition for which no noun will do."""
        return cls(np.zeros(0, int), np.zeros(0), np.zeros(0), np.zeros(0))

    def filler(self, index: int) -> Filler:
        """Return one of the options."""
        noun = int(self.nouns[index])
        return Filler(noun, self.scores[index], self.typicalities[index], self.is_given)

    def where(self, is_kept: np.ndarray) -> "Options":
        """Return some of the options."""
        return Options(
            nouns=self.nouns[is_kept],
            merits=self.merits[is_kept],
            scores=self.scores[is_kept],
            typicalities=self.typicalities[is_kept],
            is_given=self.is_given,
        )


Choices = Mapping[str, Options]
"""A context's options in each condition."""
FillerSet = dict[str, Filler]
"""A context's filler in each condition, in the order in which they were chosen."""


class _Draft(NamedTuple):
    """A set that may be unfinished, with the sum of its fillers' merits."""

    merit: float
    fillers: FillerSet


class _Exchange(NamedTuple):
    """Two contexts, and for each a typical noun that is anomalous in the other.

    `loss` is the merit that they give up for it. It comes first, so that exchanges sort by it.
    """

    loss: float
    context: int
    partner: int
    noun: int
    partner_noun: int


class Chooser:
    """Hands out nouns to `contexts`. `nouns` and `measures` have a row for each noun."""

    def __init__(
        self,
        contexts: Mapping[int, Choices],
        nouns: pd.DataFrame,
        measures: pd.DataFrame,
        tolerances: Mapping[str, float],
    ) -> None:
        self.contexts = contexts
        self.lemmas, _ = pd.factorize(nouns["lemma"])  # "cow" and "cows" get the same number
        self.is_plural = nouns["is_plural"].to_numpy(bool)
        self.measure_names = list(tolerances)
        self.values = measures[self.measure_names].to_numpy(float)  # (noun, measure)
        self.limits = np.array(list(tolerances.values()))  # (measure,)

        # For each condition: by how much its fillers so far exceed their sets' first ones, in sum.
        self.drift = {condition: np.zeros(len(self.limits)) for condition in _SEARCH_ORDER}

        self.is_free = np.ones(len(nouns), bool)
        self.is_wanted = np.zeros(len(nouns), bool)
        for choices in contexts.values():
            self._take(given_fillers(choices), self.is_free)
            for condition, options in choices.items():
                if condition != ANOMALOUS:
                    self.is_wanted[options.nouns[:_ALTERNATIVES]] = True

    def choose_singly(self, contexts: Sequence[int]) -> dict[int, FillerSet]:
        """Give some contexts their sets, first those that are surest of their best filler."""

        def best_score(context: int) -> float:
            scores = [options.scores for options in self.contexts[context].values()]
            return np.nanmax(np.concatenate(scores), initial=-np.inf)

        chosen = {}
        for context in sorted(contexts, key=best_score, reverse=True):
            fillers = self._best_set(self.contexts[context], self.is_free, self.limits)
            if fillers:
                chosen[context] = fillers
                self._settle(fillers)
        return chosen

    def choose_in_pairs(self, contexts: Sequence[int]) -> dict[int, FillerSet]:
        """Pair the contexts, so that each one's typical filler is the other's anomalous one.

        In the result, the two contexts of a pair follow each other.
        """
        chosen: dict[int, FillerSet] = {}
        for exchange in sorted(self._exchanges(contexts)):
            if exchange.context in chosen or exchange.partner in chosen:
                continue
            for context, fillers in self._best_pair(exchange).items():
                chosen[context] = fillers
                self._settle(fillers)
        return chosen

    def choose_in_part(self, context: int) -> FillerSet:
        """Give a context that has no full set its user's words, and what can be added to them."""
        choices = self.contexts[context]
        fillers = given_fillers(choices)
        if not fillers:
            return {}
        for condition in _SEARCH_ORDER:
            if condition in choices and condition not in fillers:
                tried = {name: choices[name] for name in [*fillers, condition]}
                fillers = self._best_set(tried, self.is_free, self.limits) or fillers
        self._take(fillers, self.is_free)
        return fillers

    def alternatives(self, context: int, fillers: FillerSet, condition: str) -> list[int]:
        """Return the next best free nouns for one condition that go with the other fillers."""
        others = {name: filler for name, filler in fillers.items() if name != condition}
        options = self.contexts[context][condition]
        if options.is_given:
            return []
        is_allowed = self.is_free[options.nouns]
        is_allowed &= self._goes_with(others, condition, options, self.limits)
        return options.nouns[is_allowed][:_ALTERNATIVES].tolist()

    def why_none(self, context: int, *, paired: bool) -> str:
        """Return why a context got no set, by trying it alone and with fewer tolerances."""
        choices = self.contexts[context]
        for condition, options in choices.items():
            if len(options.nouns) == 0:
                return f"no noun is clearly {condition} here"

        all_free = np.ones_like(self.is_free)
        if self._best_set(choices, all_free, self.limits):
            if paired:
                return "no other context can exchange fillers with it"
            return "other contexts have all its fillers"

        no_limits = np.full(len(self.limits), np.inf)
        if not self._best_set(choices, all_free, no_limits):
            return "the scores do not tell its conditions apart"

        all_tolerances = []
        obstacles = []
        for index, name in enumerate(self.measure_names):
            tolerance = f"{name}={self.limits[index]:g}"
            all_tolerances.append(tolerance)
            without_this_limit = self.limits.copy()
            without_this_limit[index] = np.inf
            if self._best_set(choices, all_free, without_this_limit):
                obstacles.append(tolerance)
        # If no measure is in the way alone, all are together.
        named = " and ".join(obstacles or all_tolerances)
        return f"no set of fillers lies within {named}: widen --match"

    # One set

    def _best_set(self, choices: Choices, is_free: np.ndarray, limits: np.ndarray) -> FillerSet:
        """Return the best set of free nouns within the `limits`, or an empty one."""
        given = given_fillers(choices)
        beam = [_Draft(0, given)]
        for condition in _SEARCH_ORDER:
            if condition not in choices or condition in given:
                continue
            options = choices[condition]
            free_options = options.where(is_free[options.nouns])
            longer_drafts: list[_Draft] = []
            for draft in beam:
                longer_drafts += self._extended(draft, condition, free_options, limits)
            longer_drafts.sort(key=lambda draft: -draft.merit)
            beam = longer_drafts[:_BEAM_WIDTH]
        return beam[0].fillers if beam else {}

    def _extended(
        self, draft: _Draft, condition: str, options: Options, limits: np.ndarray
    ) -> Iterator[_Draft]:
        """Yield the best drafts that have one more filler than this one."""
        options = options.where(self._goes_with(draft.fillers, condition, options, limits))
        merits = options.merits
        if condition == ANOMALOUS:
            merits = merits - np.where(self.is_wanted[options.nouns], _WANTED_PENALTY, 0)
        if draft.fillers:
            # The ideal match makes up for the drift, which keeps the conditions' means together.
            ideal = self._first_values(draft.fillers) - self.drift[condition]
            distances = np.abs(self.values[options.nouns] - ideal) / limits.clip(_ROUNDING_ERROR)
            merits = merits - _MISMATCH_PENALTY * np.nansum(distances, axis=1)

        for index in np.argsort(-merits, kind="stable")[:_BEAM_WIDTH]:
            fillers = draft.fillers | {condition: options.filler(index)}
            yield _Draft(draft.merit + merits[index], fillers)

    def _goes_with(
        self, fillers: FillerSet, condition: str, options: Options, limits: np.ndarray
    ) -> np.ndarray:
        """Mark the options of a condition that can join some fillers."""
        nouns = options.nouns
        values = self.values[nouns]
        can_join = np.ones(len(nouns), bool)
        for other_condition, other in fillers.items():
            can_join &= self.lemmas[nouns] != self.lemmas[other.noun]
            can_join &= self.is_plural[nouns] == self.is_plural[other.noun]

            # A user's word may lack a measure. Its differences are NaN, which is never too far.
            is_too_far = np.abs(values - self.values[other.noun]) > limits + _ROUNDING_ERROR
            can_join &= ~is_too_far.any(axis=1)

            if other.is_given:  # the user's judgement overrules the scores
                continue
            if (other_condition, condition) in _LEADS:
                can_join &= options.scores < other.score - _LEADS[other_condition, condition]
                can_join &= options.typicalities < other.typicality
            if (condition, other_condition) in _LEADS:
                can_join &= options.scores > other.score + _LEADS[condition, other_condition]
                can_join &= options.typicalities > other.typicality
        return can_join

    def _first_values(self, fillers: FillerSet) -> np.ndarray:
        """Return the measures of a set's first filler, to which the others are matched."""
        first = next(iter(fillers.values()))
        return self.values[first.noun]

    def _take(self, fillers: FillerSet, is_free: np.ndarray) -> None:
        """Strike all forms of some fillers from `is_free`."""
        for filler in fillers.values():
            is_free[self.lemmas == self.lemmas[filler.noun]] = False

    def _settle(self, fillers: FillerSet) -> None:
        """Record that a context has these fillers."""
        self._take(fillers, self.is_free)
        for condition, filler in fillers.items():
            excess = self.values[filler.noun] - self._first_values(fillers)
            self.drift[condition] += np.nan_to_num(excess)

    # Pairs of sets

    def _exchanges(self, contexts: Sequence[int]) -> Iterator[_Exchange]:
        """Yield every way in which two contexts could exchange two typical nouns."""
        typical_merits = {}
        anomalous_merits = {}
        for context in contexts:
            choices = self.contexts[context]
            typical_merits[context] = _merit_of_noun(choices[TYPICAL], _TYPICAL_TRIED_IN_PAIRS)
            anomalous_merits[context] = _merit_of_noun(choices[ANOMALOUS])

        def offers(context: int, partner: int) -> Iterator[tuple[int, float]]:
            """Yield the context's typical nouns that are anomalous in its partner, with a merit."""
            for noun, merit in typical_merits[context].items():
                if noun in anomalous_merits[partner]:
                    yield noun, merit + anomalous_merits[partner][noun]

        for context, partner in combinations(contexts, 2):
            for noun, merit in offers(context, partner):
                for partner_noun, partner_merit in offers(partner, context):
                    differences = np.abs(self.values[noun] - self.values[partner_noun])
                    if not (differences > self.limits + _ROUNDING_ERROR).any():
                        loss = -(merit + partner_merit)
                        yield _Exchange(loss, context, partner, noun, partner_noun)

    def _best_pair(self, exchange: _Exchange) -> dict[int, FillerSet]:
        """Return the sets of the two contexts of an exchange, or nothing if either has none."""
        sides = [
            (exchange.context, exchange.noun, exchange.partner_noun),
            (exchange.partner, exchange.partner_noun, exchange.noun),
        ]
        # A noun that the user gave to one of the two is free for the other.
        is_free = self.is_free.copy()
        for context, _, _ in sides:
            for condition, filler in given_fillers(self.contexts[context]).items():
                if condition in (TYPICAL, ANOMALOUS):
                    is_free[filler.noun] = True

        pair = {}
        for context, typical, anomalous in sides:
            choices = dict(self.contexts[context])
            choices[TYPICAL] = choices[TYPICAL].where(choices[TYPICAL].nouns == typical)
            choices[ANOMALOUS] = choices[ANOMALOUS].where(choices[ANOMALOUS].nouns == anomalous)
            fillers = self._best_set(choices, is_free, self.limits)
            if not fillers:
                return {}
            pair[context] = fillers

            # The partner may take only the two exchanged nouns again.
            self._take(fillers, is_free)
            is_free[[typical, anomalous]] = True
        return pair


def given_fillers(choices: Choices) -> FillerSet:
    """Return the fillers of a context that the user chose."""
    fillers = {}
    for condition in _SEARCH_ORDER:
        if condition in choices and choices[condition].is_given:
            fillers[condition] = choices[condition].filler(0)
    return fillers


def _merit_of_noun(options: Options, most: int | None = None) -> dict[int, float]:
    """Return the merit of each option, or of the best few."""
    return dict(zip(options.nouns[:most].tolist(), options.merits[:most].tolist(), strict=True))

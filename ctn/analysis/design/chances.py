"""How a reader is likely to judge each noun in a context.

There are four questions: is the noun typical, is it possible, is it impossible, and is it of the
topic? For each, a logistic regression on the measures of `evidence.py` gives the log odds of a yes.
Where the table of slots has a row for the blank, that row has the last word.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ctn.analysis.design.evidence import Evidence, Kinship
from ctn.analysis.design.kinds import read_toml
from ctn.analysis.design.slots import Listing

WITH_SLOT = "with_slot"
WITH_CATEGORIES = "with_categories"
WITHOUT_CATEGORIES = "without_categories"
"""The sets of weights in ``weights.toml``. The last serves other languages, and unlisted nouns."""
INTERCEPT = "intercept"

_LISTED = 2
"""The log odds, of about 7 to 1, that the table is right about a noun in a given sentence."""
_SAME_KIND = 0.5
_SAME_CATEGORY = 0.15
"""The weights of `Kinship` for a possible noun. The rest of a sentence suits the typical one."""
_NEVER = -np.inf

Measures = Mapping[str, np.ndarray]
"""Arrays over the nouns, by the names that they have in the weights."""


class Fit(NamedTuple):
    """Each noun's log odds of being judged possible, impossible, and of the topic."""

    possible: np.ndarray
    impossible: np.ndarray
    topical: np.ndarray


class Reader:
    """Judges all nouns at once. `kinds` has the share of each (a row) in each kind."""

    def __init__(self, kinds: pd.DataFrame) -> None:
        self.weights = read_toml("weights.toml")
        self.has_category = kinds.any(axis="columns").to_numpy()

        # Some kinds fit more slots than others, so each noun's share in a kind is a measure too.
        self.standing_measures = {str(kind): kinds[kind].to_numpy() for kind in kinds}
        self.standing_measures[INTERCEPT] = np.ones(len(kinds))

    def typical(self, evidence: Evidence, listing: Listing | None) -> np.ndarray:
        """Return each noun's log odds of being judged typical."""
        measures = evidence._asdict()
        if listing is None:
            return self._regression(WITH_CATEGORIES, "typical", measures, self.has_category)
        measures |= listing._asdict()
        return self._regression(WITH_SLOT, "typical", measures, self.has_category)

    def fit(self, evidence: Evidence, kinship: Kinship, listing: Listing | None, best: int) -> Fit:
        """Return the log odds for the other questions. `best` is the most typical noun."""
        measures = evidence._asdict() | kinship._asdict()
        is_comparable = self.has_category & self.has_category[best]
        possible = self._regression(WITH_CATEGORIES, "possible", measures, is_comparable)
        impossible = self._regression(WITH_CATEGORIES, "impossible", measures, is_comparable)

        # The scenes do not cover every topic, so association alone may vouch for a noun too.
        by_scene = self._regression(WITH_CATEGORIES, "topical", measures, is_comparable)
        by_association = self._weighted_sum(WITHOUT_CATEGORIES, "topical", measures)
        topical = np.maximum(by_scene, by_association)
        if listing is None:
            return Fit(possible, impossible, topical)

        # Even the best of the doubtful nouns is a last resort.
        listed_possible = np.select(
            [listing.is_possible, listing.is_doubtful],
            [_LISTED, possible.clip(max=0) - _LISTED],
            default=_NEVER,
        )
        listed_possible += _SAME_KIND * kinship.same_kind + _SAME_CATEGORY * kinship.same_category
        listed_impossible = np.select(
            [listing.is_impossible, listing.is_doubtful],
            [impossible.clip(min=0) + _LISTED, impossible.clip(max=0) - _LISTED],
            default=_NEVER,
        )
        return Fit(
            possible=np.where(self.has_category, listed_possible, possible),
            impossible=np.where(self.has_category, listed_impossible, impossible),
            topical=topical,
        )

    def _regression(
        self, group: str, question: str, measures: Measures, has_category: np.ndarray
    ) -> np.ndarray:
        """Return the log odds by one set of weights, or for a noun with no category, by theirs."""
        with_category = self._weighted_sum(group, question, measures)
        without_category = self._weighted_sum(WITHOUT_CATEGORIES, question, measures)
        return np.where(has_category, with_category, without_category)

    def _weighted_sum(self, group: str, question: str, measures: Measures) -> np.ndarray:
        measures = {**measures, **self.standing_measures}
        weights = self.weights[group][question]
        log_odds = sum(weight * measures[name] for name, weight in weights.items())
        return np.nan_to_num(log_odds)  # a noun that lacks a measure has no score, and is no option

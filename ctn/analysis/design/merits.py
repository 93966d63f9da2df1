"""Which nouns could serve in each condition of a context, and how well.

A reader would ask four questions of a noun. For each, a logistic regression on the measures of
`evidence.py` gives the chance of a yes. Its weights are in ``weights.toml``. A condition wants some
answers, and a noun's merit is the logarithm of the chance that it gets them all:

                 typical?   possible?   impossible?   of the topic?
    typical      yes
    atypical     no         yes
    related                             yes           yes
    anomalous                           yes           no

A noun can be neither possible nor impossible, as in "The gardener watered the gravel".
"""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit, log_expit

from ctn.analysis.design.choice import Options
from ctn.analysis.design.conditions import ANOMALOUS, ATYPICAL, RELATED, TYPICAL
from ctn.analysis.design.evidence import Evidence, Witness
from ctn.analysis.design.kinds import LIFELESS, kinds_of, read_toml
from ctn.cues.cue import Cue
from ctn.network.structure import Structure

WITH_CATEGORIES = "with_categories"
WITHOUT_CATEGORIES = "without_categories"
"""The two sets of weights. The second serves other languages, and the nouns that no list has."""
INTERCEPT = "intercept"

_LEAST_CHANCE = {TYPICAL: 0.15, ATYPICAL: 0.1, RELATED: 0.02, ANOMALOUS: 0.1}
"""A noun with a lower chance is not proposed. That of a related one is low where no scene helps."""
_LEAST_SAME_KIND = 0.25
"""A noun is of the typical nouns' kind if this share of its meanings is."""
_EXPECTEDNESS = 0.1
"""What a typical noun's score adds to its merit, so that of two good ones the likelier wins."""
_SURE = 0.9
"""Anomalies with this chance or more are equally good, so they are not all of the safest kind."""
_MOST_ASSOCIATION = 0.3
"""That of an anomalous noun, which is hardly above chance."""
_CONCRETENESS = math.log(2)
"""An anomaly counts twice if it is a thing or a place, as most typical nouns are."""

_SHORTEST_STEM = 4
"""Words that share so many first letters may be of one stem, as *bake* and *bakery* are."""
_LONGEST_ENDING = 2

Measures = Mapping[str, np.ndarray]
"""Arrays over the nouns, by the names that they have in the weights."""


class Judge:
    """Weighs the rows of a table of nouns. Every array here has an entry for each of them."""

    def __init__(self, structure: Structure, nouns: pd.DataFrame) -> None:
        self.witness = Witness(structure, nouns)
        self.weights = read_toml("weights.toml")
        self.plainness = nouns["plainness"].to_numpy(float)

        # Some kinds fit more slots than others, so each noun's share in a kind is a measure too.
        kinds = kinds_of(nouns["lemma"], structure.corpus.language)
        self.standing_measures = {str(kind): kinds[kind].to_numpy() for kind in kinds}
        self.standing_measures[INTERCEPT] = np.ones(len(nouns))
        self.lifeless_share = kinds[LIFELESS].sum(axis="columns").to_numpy()

    def options(
        self, cue: Cue, is_allowed: np.ndarray, given_typical: int | None
    ) -> dict[str, Options]:
        """Return each condition's options among the allowed nouns.

        If the user has chosen the typical noun, the others are found around that one.
        """
        no_options: dict[str, Options] = defaultdict(Options.none)
        evidence = self.witness.evidence(cue)
        if evidence is None:
            return no_options
        is_allowed = is_allowed & np.isfinite(evidence.score) & ~self._echoes(cue)

        # The other nouns are chosen around the typical ones.
        has_category = self.witness.has_category
        typical = self.log_odds("typical", evidence._asdict(), has_category)
        typical_weights = expit(typical) * np.exp(self.plainness)
        typical_weights[~is_allowed] = 0
        if given_typical is not None and np.isfinite(evidence.score[given_typical]):
            typical_weights[:] = 0
            typical_weights[given_typical] = 1
        if not typical_weights.any():
            return no_options
        kinship = self.witness.kinship(cue, evidence, typical_weights)

        best = typical_weights.argmax()
        has_category = has_category & has_category[best]
        measures = evidence._asdict() | kinship._asdict()
        possible = self.log_odds("possible", measures, has_category)
        impossible = self.log_odds("impossible", measures, has_category)
        # The scenes do not cover every topic, so association alone may vouch for a noun too.
        by_scene = self.log_odds("topical", measures, has_category)
        by_association = self.log_odds("topical", measures, np.zeros_like(has_category))
        topical = np.maximum(by_scene, by_association)

        # log_expit(x) is the logarithm of the chance of a yes, and log_expit(-x) that of a no.
        log_chances = {
            TYPICAL: log_expit(typical),
            ATYPICAL: log_expit(-typical) + log_expit(possible),
            RELATED: log_expit(impossible) + log_expit(topical),
            ANOMALOUS: log_expit(impossible) + log_expit(-topical),
        }
        is_of_other_kind = has_category & (kinship.same_kind < math.log(_LEAST_SAME_KIND))
        is_of_other_kind[best] = False
        is_ruled_out = {
            TYPICAL: is_of_other_kind,
            ATYPICAL: is_of_other_kind | (evidence.category_fit < 0),
            RELATED: evidence.is_seen,
            ANOMALOUS: evidence.is_seen | (kinship.event_association > _MOST_ASSOCIATION),
        }

        options = {}
        for condition, log_chance in log_chances.items():
            is_option = is_allowed & ~is_ruled_out[condition]
            is_option &= log_chance > math.log(_LEAST_CHANCE[condition])
            merits = log_chance
            if condition == TYPICAL:
                merits = merits + _EXPECTEDNESS * evidence.score
            if condition == ANOMALOUS:
                merits = merits.clip(max=math.log(_SURE)) + _CONCRETENESS * self.lifeless_share
            options[condition] = _options(is_option, merits + self.plainness, evidence)
        return options

    def log_odds(self, question: str, measures: Measures, has_category: np.ndarray) -> np.ndarray:
        """Return for each noun the log odds that a reader answers a question with yes."""
        measures = {**measures, **self.standing_measures}
        sums = {}
        for group in (WITH_CATEGORIES, WITHOUT_CATEGORIES):
            weights = self.weights[group][question]
            sums[group] = sum(weight * measures[name] for name, weight in weights.items())
        log_odds = np.where(has_category, sums[WITH_CATEGORIES], sums[WITHOUT_CATEGORIES])
        return np.nan_to_num(log_odds)  # a noun that lacks a measure has no score, and is no option

    def _echoes(self, cue: Cue) -> np.ndarray:
        """Mark the nouns that repeat a word of the context, as in "The baker baked the bakery"."""
        lemmas = self.witness.lemmas
        is_echo = np.zeros(len(lemmas), bool)
        for word in cue.words:
            if len(word) >= _SHORTEST_STEM:
                stem = word[: max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)]
                is_echo |= np.char.startswith(lemmas, stem)
        return is_echo


def _options(is_option: np.ndarray, merits: np.ndarray, evidence: Evidence) -> Options:
    """Return some nouns as options, the best first."""
    nouns = np.flatnonzero(is_option)
    nouns = nouns[np.argsort(-merits[nouns], kind="stable")]
    return Options(nouns, merits[nouns], evidence.score[nouns], evidence.typicality[nouns])

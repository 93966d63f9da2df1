"""Which nouns could serve in each condition of a context, and how well.

A reader would ask four questions of a noun, and `chances.py` gives the odds of a yes to each. A
condition wants some answers, and a noun's merit is the logarithm of the chance that it gets them:

                 typical?   possible?   impossible?   of the topic?
    typical      yes
    atypical     no         yes
    related                             yes           yes
    anomalous                           yes           no

A noun can be neither possible nor impossible, as in "The gardener watered the gravel".
"""

import math
from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.special import expit, log_expit

from ctn.analysis.design.chances import Reader
from ctn.analysis.design.choice import Options
from ctn.analysis.design.conditions import ANOMALOUS, ATYPICAL, RELATED, TYPICAL
from ctn.analysis.design.evidence import Evidence, Kinship, Witness
from ctn.analysis.design.kinds import LIFELESS, kinds_of
from ctn.analysis.design.slots import Lister, Listing
from ctn.cues.cue import Cue
from ctn.network.structure import Structure

_LEAST_CHANCE = {TYPICAL: 0.05, ATYPICAL: 0.05, RELATED: 0.02, ANOMALOUS: 0.1}
"""A noun with a lower chance is not proposed. That of a related one is low where no scene helps."""
_LEAST_SAME_KIND = 0.25
"""A noun is of the typical nouns' kind if this share of its meanings is."""
_OF_SCENE = 0.2
"""A noun with a higher share in the context's scene may belong to it."""
_TYPICAL_WEIGHT = 3
"""A typical noun's chance counts thrice, since a set can only be mended around a good one."""
_EXPECTEDNESS = 0.4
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


class Judge:
    """Weighs the rows of a table of nouns. Every array here has an entry for each of them."""

    def __init__(self, structure: Structure, nouns: pd.DataFrame) -> None:
        language = structure.corpus.language
        kinds = kinds_of(nouns["lemma"], language)
        self.witness = Witness(structure, nouns)
        self.lister = Lister(nouns, language)
        self.reader = Reader(kinds)
        self.plainness = nouns["plainness"].to_numpy(float)
        self.lifeless_share = kinds[LIFELESS].sum(axis="columns").to_numpy()

    def options(
        self, cue: Cue, is_allowed: np.ndarray, given_typical: int | None
    ) -> dict[str, Options]:
        """Return each condition's options among the allowed nouns.

        If the user has chosen the typical noun, the others are found around that one.
        """
        evidence = self.witness.evidence(cue)
        listing = self.lister.listing(cue)
        is_allowed = is_allowed & np.isfinite(evidence.score) & ~self._echoes(cue)

        # The other nouns are chosen around the typical ones.
        typical = self.reader.typical(evidence, listing)
        typical_weights = expit(typical) * np.exp(self.plainness)
        typical_weights[~is_allowed] = 0
        if given_typical is not None and np.isfinite(evidence.score[given_typical]):
            typical_weights[:] = 0
            typical_weights[given_typical] = 1
        if not typical_weights.any():
            return defaultdict(Options.none)
        best = int(typical_weights.argmax())
        kinship = self.witness.kinship(cue, evidence, typical_weights)
        possible, impossible, topical = self.reader.fit(evidence, kinship, listing, best)

        # log_expit(x) is the logarithm of the chance of a yes, and log_expit(-x) that of a no.
        log_chances = {
            TYPICAL: log_expit(typical),
            ATYPICAL: log_expit(-typical) + log_expit(possible),
            RELATED: log_expit(impossible) + log_expit(topical),
            ANOMALOUS: log_expit(impossible) + log_expit(-topical),
        }
        is_ruled_out = self._ruled_out(evidence, kinship, listing, best, is_allowed)

        options = {}
        for condition, log_chance in log_chances.items():
            is_option = is_allowed & ~is_ruled_out[condition]
            is_option &= log_chance > math.log(_LEAST_CHANCE[condition])
            merits = log_chance
            if condition == TYPICAL:
                merits = _TYPICAL_WEIGHT * merits + _EXPECTEDNESS * evidence.score
            if condition == ANOMALOUS:
                merits = merits.clip(max=math.log(_SURE)) + _CONCRETENESS * self.lifeless_share
            options[condition] = _options(is_option, merits + self.plainness, evidence)
        return options

    def _ruled_out(
        self,
        evidence: Evidence,
        kinship: Kinship,
        listing: Listing | None,
        best: int,
        is_allowed: np.ndarray,
    ) -> dict[str, np.ndarray]:
        """Mark for each condition the nouns that will not do, whatever their chances."""
        has_category = self.witness.has_category
        is_of_other_kind = kinship.same_kind < math.log(_LEAST_SAME_KIND)
        is_of_other_kind &= has_category & has_category[best]
        is_of_other_kind[best] = False
        is_ruled_out = {
            TYPICAL: is_of_other_kind,
            ATYPICAL: is_of_other_kind | (evidence.category_fit < 0),
            RELATED: evidence.is_seen,
            ANOMALOUS: evidence.is_seen | (kinship.event_association > _MOST_ASSOCIATION),
        }
        if listing:
            # One shuffles the cards, and not the card.
            lemmas = self.witness.lemmas
            has_usual_form = np.isin(lemmas, lemmas[listing.is_usual_form & is_allowed])
            is_ruled_out[TYPICAL] = is_of_other_kind | (has_usual_form & ~listing.is_usual_form)

            # A kite is often flown, but not by a pilot. A jet is, so that cannot be atypical.
            is_ruled_out[ATYPICAL] = listing.is_usual & (kinship.event_scene_share > _OF_SCENE)
        return is_ruled_out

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

"""What the event models say of each noun in a context: whether it fits, and is of the topic.

Take "The farmer milked the ___". Its *slot* is the object of *milk*. The measures here are the
models' terms (docs/events.md), for a noun alone or summed over its category or scene. Most are the
natural logarithm of how much more often than by chance something is seen, so 0 is chance.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ctn.analysis.design.kinds import all_categories, categories_of, family_of, scenes_of
from ctn.analysis.design.nouns import NO_NODE
from ctn.corpora.sentence import OBJECT, SUBJECT
from ctn.cues.cue import Cue
from ctn.models.graph.events import Expect, Typical
from ctn.models.scorer import ModelOptions
from ctn.network.events.evaluator import Measure
from ctn.network.structure import Structure

_SEEN = "seen in a context"
_LIKE = "like a context's words"
_KIND = "of the kind of a context's words"
_ASSOCIATION = "association"

_SMOOTHING = 0.5
"""Added to an observed and an expected count, so that one sentence proves little."""
_LEAST_SHARE = 0.01
_LEAST_PROBABILITY = 1e-7
"""These are added to a share and to a probability, so that each has a logarithm."""
_AMPLE = 2
"""A category that is seen this many times as often as by chance fills the slot beyond doubt."""
_CLEAR_SCENE = 2.5
"""A scene whose nouns have a lower mean association is doubtful, even if no other has more."""
_NAMED = 1.5
"""What a scene's mean association gains if the context names a noun that only this scene has."""
_USUAL_WITH_PREPOSITION = 0.08
"""A kind that has this share of a preposition's nouns can follow it after any verb."""


class Evidence(NamedTuple):
    """One context's measures. Each has an entry for each noun.

    Attributes
    ----------
    score, typicality : ndarray
        The noun's scores under ctn-expect and ctn-typical.
    is_seen : ndarray
        Whether the corpus has it in the slot.
    likeness : ndarray
        How much it is like the slot's fillers: *camel* is, though nobody milks one in the corpus.
    cluster_fit : ndarray
        How often the slot has nouns of its kind, among the kinds that the models found themselves.
    category_score : ndarray
        The logarithm of the mean probability of its category's nouns under ctn-expect.
    category_fit, category_likeness : ndarray
        How often the slot has nouns of its category, and how much those are like the fillers.
    kind_breadth, family_breadth : ndarray
        How widely its kind and its family fill the slot. Many sorts of thing are stolen, so any
        thing may be. Of all things only bells are rung, however often.
    free_share : ndarray
        The share of its meanings that can stand in the blank after any verb. People can after
        *with*: "She cut the bread with a friend" is no anomaly.
    association : ndarray
        The sum of its associations with the context's words.
    scene_share : ndarray
        From 0 to 1: how surely the context calls up a scene to which it belongs.
    """

    score: np.ndarray
    typicality: np.ndarray
    is_seen: np.ndarray
    likeness: np.ndarray
    cluster_fit: np.ndarray
    category_score: np.ndarray
    category_fit: np.ndarray
    category_likeness: np.ndarray
    kind_breadth: np.ndarray
    family_breadth: np.ndarray
    free_share: np.ndarray
    association: np.ndarray
    scene_share: np.ndarray


class Kinship(NamedTuple):
    """How each noun stands to a context's typical nouns.

    Attributes
    ----------
    same_category, same_kind : ndarray
        The logarithm of the share of its meanings that are of their categories, and of their kinds.
    event_association, event_scene_share : ndarray
        As in `Evidence`, with the best typical noun among the context's words.
    """

    same_category: np.ndarray
    same_kind: np.ndarray
    event_association: np.ndarray
    event_scene_share: np.ndarray


class Witness:
    """Asks the event models about all rows of a table of nouns at once."""

    def __init__(self, structure: Structure, nouns: pd.DataFrame) -> None:
        self.expect = Expect(structure, ModelOptions())
        self.typical = Typical(structure, ModelOptions())
        self.evaluator = self.expect.evaluator
        self.nodes = nouns["node"].to_numpy(int)
        self.lemmas = nouns["lemma"].to_numpy(str)

        self.language = structure.corpus.language
        self.noun_categories = categories_of(self.lemmas, self.language)  # (noun, category)
        self.has_category = self.noun_categories.sum(axis=1) > 0
        self.category_sizes = self.noun_categories.sum(axis=0) + 1
        self.noun_scenes = scenes_of(self.lemmas, self.language)  # (noun, scene)

        # Any word of the network can show what fills a slot, and so can "she" and "him".
        self.word_categories = categories_of(self.evaluator.arrays.words, self.language)

        self.kinds = np.array([kind for kind, _ in all_categories()])  # of each category
        families = np.array([family_of(kind) for kind in self.kinds])
        self.same_kind = self.kinds[:, None] == self.kinds  # (category, category)
        self.same_family = families[:, None] == families  # (category, category)

    def scores(self, cue: Cue) -> tuple[np.ndarray, np.ndarray]:
        """Return each noun's scores under ctn-expect and ctn-typical, or NaN."""
        score = self._of_nouns(self.expect.all_scores(cue))
        typicality = self._of_nouns(self.typical.all_scores(cue))
        return score, typicality

    def evidence(self, cue: Cue) -> Evidence:
        """Return the measures for a cue. Those of a slot that the corpus lacks are at chance."""
        of_head = self._measures_of_head(cue)
        like = of_head.get(_LIKE)
        times_seen, times_expected = self._counts(of_head.get(_SEEN))

        # From here on, an array has an entry for each category.
        observed = times_seen @ self.word_categories
        expected = times_expected @ self.word_categories
        category_odds = self._category_odds(observed, expected)
        like_observed, like_expected = self._counts(like)
        smoothing = like.term.smoothing if like else _SMOOTHING
        like_observed = like_observed @ self.word_categories + smoothing
        like_expected = like_expected @ self.word_categories + smoothing

        # With its count capped, one category cannot speak for all of its kind.
        capped = np.minimum(observed, _AMPLE * expected + _SMOOTHING)
        kind_breadth = _odds(self.same_kind @ capped, self.same_kind @ expected)
        family_breadth = _odds(self.same_family @ capped, self.same_family @ expected)

        expected_of_kind = self.same_kind @ expected
        is_free = expected_of_kind > _USUAL_WITH_PREPOSITION * expected.sum()
        if cue.role in (SUBJECT, OBJECT):
            is_free[:] = False
        is_free |= self.kinds == "time"  # as in "She drank the whole night"

        score, typicality = self.scores(cue)
        probabilities = np.nan_to_num(np.exp(score))  # 0 for a noun that has no score
        mean_probabilities = (probabilities @ self.noun_categories) / self.category_sizes
        association = self._association(cue.words)

        # To feed calls up babies, but not if a farmer does it. So the head has no say in the scene.
        other_words = [word for word in cue.words if word != cue.head] or list(cue.words)
        scene_share = self._scene_share(self._association(other_words), other_words)
        return Evidence(
            score=score,
            typicality=typicality,
            is_seen=self._of_nouns(times_seen) > 0,
            likeness=self._values(like),
            cluster_fit=self._values(of_head.get(_KIND)),
            category_score=self._log_of_nouns(mean_probabilities + _LEAST_PROBABILITY),
            category_fit=self._log_of_nouns(category_odds),
            category_likeness=self._log_of_nouns(like_observed / like_expected),
            kind_breadth=self._log_of_nouns(kind_breadth),
            family_breadth=self._log_of_nouns(family_breadth),
            free_share=self.noun_categories @ is_free,
            association=association,
            scene_share=scene_share,
        )

    def kinship(self, cue: Cue, evidence: Evidence, typical_weights: np.ndarray) -> Kinship:
        """Return the measures that follow from how far each noun counts as a typical one."""
        # A brush may be for paint or for dust. The slot shows which of a noun's meanings is meant.
        category_weights = typical_weights @ self.noun_categories
        category_weights *= np.exp(evidence.category_fit) @ self.noun_categories
        category_weights /= self.category_sizes
        kind_weights = self.same_kind @ category_weights

        best = self.lemmas[typical_weights.argmax()]
        association = evidence.association + self._association([best])
        return Kinship(
            same_category=self._log_share_of_nouns(category_weights),
            same_kind=self._log_share_of_nouns(kind_weights),
            event_association=association,
            event_scene_share=self._scene_share(association, [*cue.words, best]),
        )

    # The slot

    def _measures_of_head(self, cue: Cue) -> dict[str, Measure]:
        """Return the terms that start from the word whose slot the blank is, by their names."""
        of_head = {}
        for measure in self.evaluator.measures(self.expect.question(cue)):
            if measure.cue_word is not None and measure.cue_word.link_kind == "up":
                of_head[measure.term.name] = measure
        return of_head

    def _counts(self, measure: Measure | None) -> tuple[np.ndarray, np.ndarray]:
        """Return what a term observes of each word, and what chance would give."""
        if measure is None:
            nothing = np.zeros(len(self.evaluator.arrays.words))
            return nothing, nothing
        return self.evaluator.counts(measure.term, measure.origin)

    def _category_odds(self, observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """Return each category's odds. A rare one leans on its kind, and that on its family."""
        family_odds = _odds(self.same_family @ observed, self.same_family @ expected)
        kind_odds = _odds(self.same_kind @ observed, self.same_kind @ expected, family_odds)
        return _odds(observed, expected, kind_odds)

    # The topic

    def _association(self, words: Sequence[str]) -> np.ndarray:
        """Return the sum of each noun's associations with some words, where those exceed chance."""
        association = np.zeros(len(self.nodes))
        for word in words:
            for measure in self.evaluator.measures(self.expect.question(Cue((word,)))):
                if measure.term.name == _ASSOCIATION:
                    association += np.fmax(self._values(measure), 0)
        return association

    def _scene_share(self, association: np.ndarray, words: Sequence[str]) -> np.ndarray:
        """Return for each noun the weight of its best scene. A clear winner has the weight 1."""
        # One noun's association may be a pun: a pen calls up a fountain. A whole scene's is not.
        scene_sizes = self.noun_scenes.sum(axis=0)
        scene_means = (association @ self.noun_scenes) / (scene_sizes + 1)

        # A bride belongs to one scene, and so says more than a table, which belongs to many.
        word_scenes = scenes_of(words, self.language)  # (word, scene)
        scene_counts = word_scenes.sum(axis=1).clip(min=1)
        scene_means += _NAMED * (scene_counts**-0.5 @ word_scenes)

        scene_weights = np.exp(scene_means - scene_means.max(initial=_CLEAR_SCENE))
        weights_by_noun = self.noun_scenes * scene_weights  # (noun, scene)
        return weights_by_noun.max(axis=1, initial=0)

    # From words and categories to nouns

    def _values(self, measure: Measure | None) -> np.ndarray:
        if measure is None:
            return np.zeros(len(self.nodes))
        return self._of_nouns(self.evaluator.values(measure))

    def _of_nouns(self, values: np.ndarray) -> np.ndarray:
        """Return the nouns' entries of an array over words. A noun with no node gets NaN."""
        return np.where(self.nodes == NO_NODE, np.nan, values[self.nodes])

    def _log_of_nouns(self, category_values: np.ndarray) -> np.ndarray:
        # A noun of several categories gets their mean, so that one good meaning makes it fit.
        noun_values = np.where(self.has_category, self.noun_categories @ category_values, 1)
        return np.log(noun_values)

    def _log_share_of_nouns(self, category_weights: np.ndarray) -> np.ndarray:
        beside_heaviest = category_weights / (category_weights.max() or 1)
        return np.log(self.noun_categories @ beside_heaviest + _LEAST_SHARE)


def _odds(observed: np.ndarray, expected: np.ndarray, prior: np.ndarray | float = 1) -> np.ndarray:
    """Return the ratio of two counts. Where they are small, it is drawn toward the `prior`."""
    return (observed + _SMOOTHING * prior) / (expected + _SMOOTHING)

"""From the contexts, as the user gave them, to each one's options in each condition."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ctn.analysis.design.choice import Choices, Options
from ctn.analysis.design.conditions import MATCHED, TYPICAL
from ctn.analysis.design.contexts import Context
from ctn.analysis.design.items import Item
from ctn.analysis.design.kinds import is_animate
from ctn.analysis.design.merits import Judge
from ctn.analysis.design.reversals import other_participant
from ctn.analysis.design.wording import NOT_PLURAL, Number, ends_with_an, numbers_allowed
from ctn.corpora.grammar.articles import indefinite_article
from ctn.corpora.sentence import OBJECT
from ctn.cues.cue import Cue
from ctn.cues.lookup import WordLookup
from ctn.network.structure import Structure

_MOSTLY_PLURAL = 0.7
"""A noun with this share of its uses in the plural is typical in that form, as *stairs* is."""
_HINTED = 8
"""The article "an" settles the typical noun if one of so many of the best can follow it."""


class OptionFinder:
    """Finds the options of a design's contexts.

    Parameters
    ----------
    conditions : sequence of str
        The design's conditions.
    items : sequence of Item
        All its contexts.
    prefer_animate : bool
        Whether a typical noun is to be a person or an animal, where that allows a reversal.
    """

    def __init__(
        self,
        structure: Structure,
        nouns: pd.DataFrame,
        conditions: Sequence[str],
        items: Sequence[Item],
        *,
        prefer_animate: bool,
    ) -> None:
        self.lookup = WordLookup(structure)
        self.nouns = nouns
        self.conditions = [condition for condition in conditions if condition in MATCHED]
        self.prefer_animate = prefer_animate
        self.judge = Judge(structure, nouns)

        self.row_of_word = {word: row for row, word in enumerate(nouns["word"])}
        self.numbers = nouns["numbers"].to_numpy(int)
        self.is_proposed = nouns["is_proposed"].to_numpy(bool)
        self.is_plural = nouns["is_plural"].to_numpy(bool)
        self.is_mostly_plural = self.is_plural & (nouns["form_share"].to_numpy() > _MOSTLY_PLURAL)
        self.follows_an = (nouns["word"].map(indefinite_article) == "an").to_numpy()
        self.is_animate = is_animate(nouns["lemma"], self.lookup.language)

        # A word that a participant has met in another context is primed. That is accepted only
        # for a typical noun, of which a context has few.
        context_words = {word for item in items for word in item.cue.words}
        self.is_in_a_context = nouns["lemma"].isin(context_words).to_numpy()

    def choices(self, item: Item) -> Choices:
        """Return a context's options in each condition. With a fault, it has only its user's."""
        context, row, cue, fault = item
        choices = self._given_choices(context, cue)
        if fault:
            return choices

        numbers = NOT_PLURAL
        if row.sentence:
            numbers = numbers_allowed(self.lookup, row.sentence.before, row.sentence.after, cue)

        # All fillers of a set are plural or none is, so a word of the user's settles that.
        given = self._given(context)
        is_allowed = self.is_proposed & (self.numbers & numbers > 0)
        if given:
            first_given = next(iter(given.values()))
            is_allowed = self._like_given(first_given, numbers)
        elif numbers & Number.SINGULAR and cue.role != OBJECT:
            # One can milk the cows as well as the cow, but one seldom parks in the garages.
            is_allowed &= ~self.is_plural | self.is_mostly_plural

        proposed = self.judge.options(cue, is_allowed, given.get(TYPICAL))
        for condition in self.conditions:
            if condition not in choices:
                choices[condition] = self._narrowed(proposed[condition], condition, item)
        return choices

    def _given_choices(self, context: Context, cue: Cue) -> dict[str, Options]:
        """Return the one option of each condition whose word the user chose."""
        given = self._given(context)
        if not given:
            return {}
        scores, typicalities = self.judge.witness.scores(cue)
        choices = {}
        for condition, noun in given.items():
            nouns = np.array([noun])
            merits = np.zeros(1)
            choices[condition] = Options(nouns, merits, scores[nouns], typicalities[nouns], True)
        return choices

    def _given(self, context: Context) -> dict[str, int]:
        """Return the rows of the words that the user chose for the matched conditions."""
        given = {}
        for condition, word in context.given.items():
            if condition in MATCHED:
                given[condition] = self.row_of_word[word]
        return given

    def _like_given(self, noun: int, numbers: Number) -> np.ndarray:
        """Mark the nouns that can stand where one of the user's does."""
        # Bare cue words show no number, and so allow a plural if the user has one.
        numbers = Number.PLURAL if self.is_plural[noun] else numbers & NOT_PLURAL
        return self.is_proposed & (self.numbers & (numbers or NOT_PLURAL) > 0)

    def _narrowed(self, options: Options, condition: str, item: Item) -> Options:
        """Return options without those that the user or the rest of the design rules out."""
        context, row, cue, _ = item
        rejected_words = context.rejected.get(condition, [])
        rejected = [self.row_of_word[word] for word in rejected_words if word in self.row_of_word]
        options = options.where(~np.isin(options.nouns, rejected))
        if condition != TYPICAL:
            return options.where(~self.is_in_a_context[options.nouns])

        # Whoever writes "She swallowed an ___" has an aspirin in mind, and no pill.
        if row.sentence and ends_with_an(row.sentence.before, self.lookup.language):
            follows_an = self.follows_an[options.nouns]
            if follows_an[:_HINTED].any():
                options = options.where(follows_an)

        participant = other_participant(cue)
        if self.prefer_animate and participant:
            can_reverse = is_animate([participant], self.lookup.language)
            can_reverse = can_reverse & self.is_animate[options.nouns]
            if can_reverse.any():
                return options.where(can_reverse)
        return options

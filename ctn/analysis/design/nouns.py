"""The nouns of a design: those that ctn may propose, and the user's own.

They stand in one table, with a row for each written form:

    word     lemma   node   numbers   is_plural   form_share   plainness   is_proposed
    cow      cow     8312   SINGULAR  False       .55          -.4         True
    cows     cow     8312   PLURAL    True        .45          -.4         True

`numbers` says how the form can be used, and `form_share` is its share of the lemma's uses as a
noun. `plainness` is low for a word that makes a poor stimulus in any context, such as *piece*. A
word that the network lacks has the node -1.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ctn.analysis.design.kinds import everyday_nouns
from ctn.analysis.design.offensive import is_offensive
from ctn.analysis.design.wording import DEFINITE, NOT_PLURAL, Number
from ctn.analysis.frequencies import standard_zipf
from ctn.corpora.sentence import COMPOUND, IS, OBJECT
from ctn.cues.lookup import NOUNS, WordLookup, tidy
from ctn.network.structure import Structure

MOST_NOUNS = 4000
"""How many of the corpus's commonest nouns are considered. Of rarer ones it shows too little."""
LOWEST_ZIPF = 3.0
"""Of the words that are rarer than once in a million, only the everyday ones are known to all."""
NO_NODE = -1

_NOUN_SHARE = 0.5
"""A form is a noun if more than this share of its uses are."""
_FEWEST_LETTERS = 3
"""Of a noun in ASCII. Shorter ones are mostly abbreviations."""
_RARE_FORM = 0.1
"""A form with less than this share of its lemma's uses sounds odd, as "waters" does."""
_USUAL_FORM = 0.5
"""From this share on, a form is as good as any."""
_AMBIGUITY_PENALTY = 1
"""What an everyday noun's plainness loses if the word is more often no noun, as *saw* is."""
_UNLISTED_PENALTY = 1.5
"""What a noun's plainness loses if it is not among the everyday ones."""
_LEANING_PENALTY = 3
"""What a noun's plainness loses if it never stands alone."""

# How often a noun is plural or follows "a", where the average noun has 1.
_OFTEN_COUNTED = 0.6
_SELDOM_COUNTED = 0.35
_SELDOM_DEFINITE = 0.15
"""A word that follows "the" this seldom beside the average noun cannot do so: see *mankind*."""
_OFTEN_DEFINITE = 0.45
"""A noun that follows "the" or "my" in a larger share of its uses is no mass noun: see *sun*."""


class Noun(NamedTuple):
    """A row of the table of nouns."""

    word: str
    lemma: str
    node: int
    numbers: Number
    is_plural: bool
    form_share: float
    plainness: float


class NounUses:
    """What a corpus shows of how its nouns are used."""

    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self.lookup = WordLookup(structure)
        self.is_english = structure.corpus.language == "en"
        self.everyday = everyday_nouns(structure.corpus.language)
        self.forms_of = _noun_forms(structure)
        self.after_a = _times_after(structure, ["a"])
        self.after_the = _times_after(structure, DEFINITE)

        all_uses = sum(forms.total() for forms in self.forms_of.values())
        counted_uses = sum(self._counted_uses(lemma) for lemma in self.forms_of)
        self.usual_counted_share = counted_uses / (all_uses or 1)
        definite_uses = sum(self.after_the[lemma] for lemma in self.forms_of)
        self.usual_definite_share = definite_uses / (all_uses or 1)

    def proposable(self, among: Collection[str] | None) -> list[Noun]:
        """Return the forms of the commonest nouns that can be shown to a participant.

        If the user has listed the words to choose `among`, they need not be common in the language.
        """
        is_answer = self.structure.events["answers"]
        index = self.structure.index
        nouns = []
        lemma_count = 0
        for lemma in sorted(self.forms_of, key=lambda lemma: -self.forms_of[lemma].total()):
            is_wanted = _looks_like_word(lemma) if among is None else lemma in among
            if not (is_wanted and lemma in index and is_answer[index[lemma]]):
                continue
            if lemma_count < MOST_NOUNS or lemma in self.everyday:
                forms = [self.noun(form, lemma) for form in self._usual_forms(lemma)]
                nouns += forms
                lemma_count += bool(forms)

        language = self.structure.corpus.language
        words = [noun.word for noun in nouns]
        is_unfit = is_offensive(words, language)
        is_unfit |= is_offensive([noun.lemma for noun in nouns], language)
        if among is None:
            is_everyday = np.array([noun.lemma in self.everyday for noun in nouns], bool)
            is_unfit |= (standard_zipf(words, language) < LOWEST_ZIPF) & ~is_everyday
        return [noun for noun, unfit in zip(nouns, is_unfit, strict=True) if not unfit]

    def typed(self, word: str) -> Noun:
        """Return a word of the user's as a noun. It keeps the user's spelling."""
        lemma = self.lookup.candidate(word, OBJECT).text
        return self.noun(tidy(word), lemma)._replace(word=word)

    def noun(self, form: str, lemma: str) -> Noun:
        """Return a form of a lemma as a noun."""
        forms = self.forms_of.get(lemma, Counter())
        form_share = forms[form] / (forms.total() or 1)
        plainness = self._plainness(form, lemma, form_share)
        node = self.structure.index.get(lemma, NO_NODE)

        is_plural = self.is_english and _is_plural(form, lemma)
        numbers = Number.PLURAL if is_plural else self._singular_numbers(lemma)
        return Noun(form, lemma, node, numbers, is_plural, form_share, plainness)

    def _plainness(self, form: str, lemma: str, form_share: float) -> float:
        """Return 0 for the usual form of an everyday noun, and less for any other."""
        if lemma not in self.forms_of:
            return 0
        usualness = min(form_share / _USUAL_FORM, 1)
        plainness = math.log(max(usualness, _RARE_FORM))
        if lemma in self.everyday:
            is_ambiguous = self.lookup.share(form, NOUNS) <= _NOUN_SHARE
            return plainness - _AMBIGUITY_PENALTY if is_ambiguous else plainness

        # "Piece" wants "of", "dairy" wants another noun, and "tool" is what other nouns are.
        roles = self.lookup.words[lemma].roles
        leaning_uses = self.structure.slots.count(lemma, "of") + roles[COMPOUND] + roles[IS]
        leaning_share = leaning_uses / self.forms_of[lemma].total()
        return plainness - _UNLISTED_PENALTY - _LEANING_PENALTY * leaning_share

    def _usual_forms(self, lemma: str) -> list[str]:
        """Return a noun's dictionary form and its English plural, if each is read as that noun."""
        forms = self.forms_of[lemma]
        usual_forms = [lemma]
        if self.is_english:
            definite = self._beside_average(self.after_the[lemma], lemma, self.usual_definite_share)
            if definite < _SELDOM_DEFINITE and lemma not in self.everyday:
                return []
            plurals = [form for form, _ in forms.most_common() if form != lemma]
            usual_forms += [form for form in plurals[:1] if form.isalpha()]
            least_uses = _RARE_FORM * forms.total()
            usual_forms = [form for form in usual_forms if forms[form] >= least_uses]

        if lemma not in self.everyday:
            usual_forms = [form for form in usual_forms if self._is_mostly_noun(form)]
        return [form for form in usual_forms if self.lookup.candidate(form, OBJECT).text == lemma]

    def _is_mostly_noun(self, form: str) -> bool:
        return self.lookup.share(form, ["noun"]) > _NOUN_SHARE

    def _singular_numbers(self, lemma: str) -> Number:
        """Tell whether a noun is counted, as *cow* is, or is a mass noun, as *milk* is."""
        if not self.is_english or lemma not in self.forms_of:
            return NOT_PLURAL
        uses = self.forms_of[lemma].total()
        counted = self._beside_average(self._counted_uses(lemma), lemma, self.usual_counted_share)
        if counted > _OFTEN_COUNTED:
            return Number.SINGULAR
        if counted < _SELDOM_COUNTED and self.after_the[lemma] < _OFTEN_DEFINITE * uses:
            return Number.MASS
        return Number.DEFINITE_ONLY

    def _beside_average(self, count: int, lemma: str, usual_share: float) -> float:
        """Return a count of some of a noun's uses, as a multiple of the average noun's."""
        expected = usual_share * self.forms_of[lemma].total()
        return (count + 1) / (expected + 1)  # so that a few uses prove little

    def _counted_uses(self, lemma: str) -> int:
        """Return how often a noun is plural or follows "a"."""
        forms = self.forms_of[lemma]
        plural_uses = forms.total() - forms[lemma]
        return plural_uses + self.after_a[lemma]


def noun_table(proposed: Iterable[Noun], users: Iterable[Noun]) -> pd.DataFrame:
    """Return the table of nouns. It has each word once."""
    proposed_rows = pd.DataFrame(list(proposed), columns=Noun._fields).assign(is_proposed=True)
    users_rows = pd.DataFrame(list(users), columns=Noun._fields).assign(is_proposed=False)
    filled = [rows for rows in (proposed_rows, users_rows) if len(rows)]
    table = pd.concat(filled or [proposed_rows])
    return table.drop_duplicates("word", ignore_index=True)


def _looks_like_word(word: str) -> bool:
    is_abbreviation = word.isascii() and len(word) < _FEWEST_LETTERS
    return word.isalpha() and not is_abbreviation


def _is_plural(form: str, lemma: str) -> bool:
    """Tell whether an English noun is plural. A few, such as *scissors*, are their own lemma."""
    last_word = form.split()[-1]
    if not lemma.endswith(last_word):
        return True
    return last_word.endswith("s") and not last_word.endswith(("ss", "us", "is", "as", "ics"))


def _noun_forms(structure: Structure) -> dict[str, Counter[str]]:
    """Return how often each word is written in each way, where it is a noun."""
    lexicon = structure.corpus.lexicon
    table = lexicon.tables["forms"]
    _, _, tags, _ = table.T
    noun_rows = table[tags == lexicon.index.get("noun", -1)]

    forms_of: dict[str, Counter[str]] = defaultdict(Counter)
    for form, word, _, count in noun_rows.tolist():
        forms_of[lexicon.vocabulary[word]][lexicon.vocabulary[form]] = count
    return dict(forms_of)


def _is_mostly(structure: Structure, pos: str) -> np.ndarray:
    """Mark the strings of the vocabulary that are mostly of one part of speech."""
    is_marked = np.zeros(len(structure.corpus.lexicon.vocabulary), bool)
    is_marked[structure.arrays["words"][structure.having(None, pos)]] = True
    return is_marked


def _times_after(structure: Structure, determiners: Iterable[str]) -> Counter[str]:
    """Return how often each token ends a noun phrase that one of the `determiners` starts.

    So "a milk bottle" counts for *bottle*, and not for *milk*.
    """
    lexicon = structure.corpus.lexicon
    tokens = structure.corpus.tokens.values
    is_determiner = np.zeros(len(lexicon.vocabulary), bool)
    is_determiner[[lexicon.index[word] for word in determiners if word in lexicon.index]] = True
    is_noun = _is_mostly(structure, "noun")
    is_modifier = is_noun | _is_mostly(structure, "adj")

    # Each token, with the two before it and the one after it.
    second_last = tokens[:-3]
    last = tokens[1:-2]
    current = tokens[2:-1]
    following = tokens[3:]
    has_determiner = is_determiner[last] | (is_determiner[second_last] & is_modifier[last])
    is_counted = has_determiner & ~is_noun[following]
    token_indices, counts = np.unique(current[is_counted], return_counts=True)
    words = [lexicon.vocabulary[index] for index in token_indices.tolist()]
    return Counter(dict(zip(words, counts.tolist(), strict=True)))

"""Putting a noun into a sentence so that it stays grammatical.

"A ___" takes *cow*, but neither *cows* nor *milk*. "Two ___" takes only *cows*. These rules are
for English. In another language a noun goes in as its dictionary form.
"""

import re
from enum import IntFlag

from ctn.corpora.grammar.articles import indefinite_article
from ctn.corpora.grammar.tags import word_set
from ctn.corpora.sentence import SUBJECT
from ctn.cues.cue import Cue
from ctn.cues.lookup import WordLookup, tidy
from ctn.cues.running_text import bare


class Number(IntFlag):
    """How a noun is used: "a cow", "some milk", "the sun" or "two cows".

    Several can be joined with ``|``.
    """

    SINGULAR = 1
    MASS = 2
    DEFINITE_ONLY = 4
    PLURAL = 8


NOT_PLURAL = Number.SINGULAR | Number.MASS | Number.DEFINITE_ONLY
ANY_NUMBER = NOT_PLURAL | Number.PLURAL
_WITHOUT_DETERMINER = Number.MASS | Number.PLURAL

DEFINITE = word_set("the my your his her its our their whose")
_NUMERALS = "two three four five six seven eight nine ten twelve twenty dozen hundred thousand"
_DETERMINERS = {
    ANY_NUMBER: DEFINITE | word_set("no"),
    Number.SINGULAR: word_set("a an a(n a/an one each every another either neither"),
    NOT_PLURAL: word_set("this that"),
    Number.MASS: word_set("much less"),
    Number.PLURAL: word_set(f"these those many several few fewer both {_NUMERALS}"),
    _WITHOUT_DETERMINER: word_set("some any more most enough all"),
}
"""The words after which a noun must have some number. `bare` takes the bracket off "a(n)"."""
_AUXILIARIES = {
    NOT_PLURAL: word_set("is was has does isn't wasn't hasn't doesn't"),
    Number.PLURAL: word_set("are were have do aren't weren't haven't don't"),
}
"""The verbs whose subject must have some number."""

_FINAL_ARTICLE = re.compile(r"\b([Aa])(n|\(n\)|/an)? $")


def numbers_allowed(lookup: WordLookup, before: str, after: str, cue: Cue) -> Number:
    """Return the numbers that a noun may have between two texts. `cue` has its role and head."""
    if lookup.language != "en":
        return NOT_PLURAL
    by_determiner = _after_determiner(lookup, _words(before))
    by_verb = _before_verb(lookup, _words(after), cue)
    # If the two contradict each other, the verb was that of another noun.
    return (by_determiner & by_verb) or by_determiner


def filled(before: str, word: str, after: str, language: str) -> str:
    """Return a text with a word put in, and the article before it made to agree."""
    if language == "en":
        article = r"\1n " if indefinite_article(word) == "an" else r"\1 "  # \1 is the "a" or "A"
        before = _FINAL_ARTICLE.sub(article, before)
    starts_sentence = not before and after.endswith((".", "!", "?"))
    if starts_sentence or language == "de":
        word = word[:1].upper() + word[1:]
    return before + word + after


def ends_with_an(before: str, language: str) -> bool:
    """Tell whether the text before a blank ends with the English article "an"."""
    return language == "en" and _words(before)[-1:] == ["an"]


def _words(text: str) -> list[str]:
    return [bare(word) for word in tidy(text).split()]


def _after_determiner(lookup: WordLookup, words_before: list[str]) -> Number:
    """Go back over a noun's modifiers to its determiner, and return what that allows."""
    for index in reversed(range(len(words_before))):
        word = words_before[index]
        numbers = _numbers_of_determiner(word)
        if numbers:
            return numbers

        # A participle or a noun is taken for a modifier only as in "the broken" or "a kitchen".
        follows_determiner = index > 0 and bool(_numbers_of_determiner(words_before[index - 1]))
        is_adjective = lookup.is_mostly(word, "adj", "adv") or lookup.share(word) == 0
        is_function_word = lookup.is_mostly(word, "adp", "pron", "aux", "cconj", "sconj", "part")
        if is_function_word or not (is_adjective or follows_determiner):
            break
    return _WITHOUT_DETERMINER


def _numbers_of_determiner(word: str) -> Number | None:
    if word.endswith("'s"):
        return ANY_NUMBER
    if word.isdecimal():
        return Number.SINGULAR if word == "1" else Number.PLURAL
    for numbers, determiners in _DETERMINERS.items():
        if word in determiners:
            return numbers
    return None


def _before_verb(lookup: WordLookup, words_after: list[str], cue: Cue) -> Number:
    """Return the numbers that agree with the verb after a noun, if the noun is its subject."""
    # In "The ___ was eaten" the role is that of an object, but the verb comes right after it.
    reach = len(words_after) if cue.role == SUBJECT else 1
    for word in words_after[:reach]:
        for numbers, auxiliaries in _AUXILIARIES.items():
            if word in auxiliaries:
                return numbers
        if lookup.is_mostly(word, "aux"):  # such as "will", which agrees with anything
            break
        if lookup.candidate(word, pos="verb").text == cue.head:
            return _numbers_of_verb(word, cue.head)
    return ANY_NUMBER


def _numbers_of_verb(form: str, lemma: str) -> Number:
    if form == lemma:  # "bark"
        return Number.PLURAL
    if form.endswith("s"):  # "barks"
        return NOT_PLURAL
    return ANY_NUMBER  # "barked"

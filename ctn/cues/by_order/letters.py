"""Giving each form of a cue a letter for its class.

::

    The chef cut the bread with a ___
    d   n    V   d   n     p    d _

    V  the verb     d  determiner     x  auxiliary, or "not"
    n  noun         r  pronoun        b  "is", "was"
    m  name         p  preposition    y  "very"
    a  adjective    _  the blank      ?  any other
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ctn.corpora.grammar.tags import word_set
from ctn.corpora.sentence import COMPOUND, IS, MODIFIER, OBJECT, SUBJECT, fold
from ctn.cues.attachment import PLAIN_PREPOSITIONS
from ctn.cues.cue import GAP, VERB
from ctn.cues.lookup import NOUNS, WordLookup
from ctn.cues.names import looks_like_name

PRONOUNS = word_set("i you he she it we they me him us them someone something")

_ENGLISH_CLASSES = {
    "d": word_set("a an the my your his its our their"),
    "r": PRONOUNS,
    "p": PLAIN_PREPOSITIONS | {"of"},
    "x": word_set("not"),
    "b": word_set("am is are was were"),
    "y": word_set("very"),
}
_AUXILIARIES = word_set("do does did has have had will")
"""These have the letter x before a verb."""
_NO_PREPOSITIONS = (SUBJECT, OBJECT, MODIFIER, COMPOUND, IS)
"""The roles that are not named after the word that marks them."""
_MARKERS_OF_BLANK = re.compile(r"p*d?_")

# Shares of a form's uses
_SELDOM = 0.1
_HARDLY_EVER = 0.02


class Lettered(NamedTuple):
    """A cue's forms, each with its letter.

    Attributes
    ----------
    words : dict
        The stored word of each form that has one, by the form's index.
    changes : tuple of str
        A remark on each form that the corpus has only as another part of speech.
    """

    forms: list[str]
    letters: str
    words: dict[int, str]
    changes: tuple[str, ...]

    def forms_with(self, letter: str) -> list[str]:
        """Return the forms that have one letter."""
        return [form for form, own in zip(self.forms, self.letters, strict=True) if own == letter]


class Letterer:
    """Finds the classes of forms: of English function words from lists, of others in the corpus."""

    def __init__(self, lookup: WordLookup) -> None:
        self.lookup = lookup
        self.is_language = lookup.structure.corpus.is_language
        self.is_english = lookup.language == "en"
        self._corpus_roles = lookup.lexicon.roles()
        # A cue is lettered to see whether it is bare, and right afterwards to read it.
        self.lettered = lru_cache(maxsize=1)(self._lettered)

    def _lettered(self, text: str, role: str | None) -> Lettered:
        """Return a text's forms with their letters. `role` is the one given for the blank."""
        lookup = self.lookup
        forms = [GAP if GAP in form else form for form in lookup.forms(text)]
        names = {fold(word) for word in re.findall(r"\w+", text) if self.is_name(word)}

        # Function words come first, since they show where the verb can be.
        function_letters = [self._function_letter(forms, index) for index in range(len(forms))]
        verb = self._verb(forms, function_letters, role)
        found = lookup.phrase(forms, verb)
        words = dict(zip(found.places, found.words, strict=True))

        letters = ""
        for index, form in enumerate(forms):
            if function_letters[index]:
                letters += function_letters[index]
            elif form in names and not letters.endswith(("d", "a")):
                letters += "m"
            elif index == verb:
                letters += "V"
            elif index in words:
                precedes_noun = function_letters[index + 1 : index + 2] in ([""], ["_"])
                letters += self._content_letter(form, letters, precedes_noun)
            else:
                letters += "?"
        return Lettered(forms, letters, self._cue_words(words, letters), found.changed)

    def is_name(self, typed_word: str) -> bool:
        """Tell whether a word, with its capitals as they were typed, is surely a name."""
        if not self.is_language or not self.is_english:
            return False
        is_capitalised = typed_word.isalpha() and typed_word.istitle()
        return is_capitalised and looks_like_name(self.lookup, fold(typed_word))

    def _function_letter(self, forms: Sequence[str], index: int) -> str:
        """Return the letter of the blank or of a function word, and "" for any other form."""
        form = forms[index]
        if form == GAP:
            return "_"
        if len(forms) == 1:
            return ""

        if self.is_english:
            for letter, members in _ENGLISH_CLASSES.items():
                if form in members:
                    return letter
            next_form = forms[index + 1] if index + 1 < len(forms) else ""
            precedes_verb = next_form == "not" or self.lookup.is_mostly(next_form, "verb")
            if form in _AUXILIARIES and precedes_verb:
                return "x"
        return "p" if self._is_preposition(forms, index) else ""

    def _is_preposition(self, forms: Sequence[str], index: int) -> bool:
        """Tell whether a form is one by which the corpus names a role, and serves so here."""
        lookup = self.lookup
        form = forms[index]
        names_role = self._corpus_roles[form] > 0 and form not in _NO_PREPOSITIONS
        if not names_role or index == 0 or lookup.is_mostly(form, "verb", "noun", "adj"):
            return False
        # "Like" is a preposition in "swim like fish", but the verb in "children like fish".
        follows_verb = any(lookup.is_mostly(earlier, "verb") for earlier in forms[:index])
        return follows_verb or lookup.share(form, ["verb"]) < _SELDOM

    def _verb(self, forms: list[str], function_letters: list[str], role: str | None) -> int | None:
        """Return the index of the verb, if the cue has one."""
        if role in (VERB, MODIFIER, COMPOUND, IS):
            return None
        blank = forms.index(GAP) if GAP in forms else None

        # A cue that asks for a verb's slot must have a verb, and so may take an unlikely one.
        if role == "of":
            slot = None
        elif role is not None:
            slot = role
        elif blank == 0:
            slot = SUBJECT
        elif blank is not None or function_letters[1:2] == ["d"]:
            slot = OBJECT  # "milk the ___", "Cuts the bread"
        else:
            slot = None

        # No function word is the verb, and nor is what follows a determiner.
        possible_verbs = []
        for index, form in enumerate(forms):
            follows_determiner = index > 0 and function_letters[index - 1] == "d"
            is_possible = not function_letters[index] and not follows_determiner
            possible_verbs.append(form if is_possible else "")
        return self.lookup.verb_place(possible_verbs, slot, blank)

    def _content_letter(self, form: str, letters_before: str, precedes_noun: bool) -> str:
        lookup = self.lookup
        if not self.is_language or not lookup.is_known(form):
            return "n"
        if lookup.is_mostly(form, "adj") and precedes_noun:
            return "a"
        if lookup.is_mostly(form, *NOUNS):
            return "n"

        # "The can" and "cut leaves" have a noun, however seldom the form is one.
        is_place_of_noun = not letters_before or letters_before.endswith(("d", "a", "V", "p"))
        least_share = 0 if lookup.is_mostly(form, "aux") else _HARDLY_EVER
        return "n" if is_place_of_noun and lookup.share(form, NOUNS) > least_share else "?"

    def _cue_words(self, words: dict[int, str], letters: str) -> dict[int, str]:
        """Leave out function words, unless the network keeps them, and the blank's in any case."""
        markers = _MARKERS_OF_BLANK.search(letters)
        of_blank = range(*markers.span()) if markers else range(0)

        cue_words = {}
        for index, word in words.items():
            is_content = letters[index] in "Vnma?"
            is_kept = word in self.lookup.words and letters[index] != "y"
            if is_content or (is_kept and index not in of_blank):
                cue_words[index] = word
        return cue_words

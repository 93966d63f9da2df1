"""From words as people type them to words as a network stores them.

Typed words have no tags, and blind lemmatising would turn the noun "meeting" into *meet*. So a form
is read as what the corpus mostly made of it, in the part of speech that its position asks for. The
cue "Cuts the leaves" goes through these steps:

1. Split it into forms: "cuts", "the", "leaves".
2. Find the likeliest verb: "cuts".
3. Leave out what the corpus mostly dropped: "the".
4. Read the verb as a verb, and the rest as anything else: *cut*, *leaf*.

"Typed words" in docs/asking.md says the same for users.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from ctn.corpora.grammar.lemmas import lemma_of, listed_lemma
from ctn.corpora.lexicon import commonest
from ctn.corpora.sentence import OBJECT, SUBJECT, fold
from ctn.cues.cue import VERB
from ctn.cues.forms import FormLookup
from ctn.network.structure import Structure

Typed = str | Sequence[str]
"""A cue: text, or its words one by one."""

NOUNS = ("noun", "propn")
_VERBS = ("verb",)
_NOT_VERBS = (*NOUNS, "adj", "adv")
_POS_NAMES = {"propn": "name", "adj": "adjective", "adv": "adverb"}

_PIECE = re.compile(r"\{.+?\}(?=[.,;:!?]*(?: |$))|\S+")
"""A word in braces, which may hold spaces, or else anything between spaces."""
_MOST_PIECES = 4
"""So many typed words may be one stored word, as "new york" can be."""

# Shares of a form's uses
_MOSTLY = 0.5
_NEARLY_ALWAYS = 0.9
_SOMETIMES = 0.2
_SELDOM = 0.05
_HARDLY_EVER = 0.002
_KEPT_AS_FULL_VERB = 0.8  # a verb that is kept less often than this is also an auxiliary

_UNUSUAL_POSITION = 0.3
"""What a form's claim to be the verb is multiplied by, if a verb seldom stands where it does."""
_STRAY_USES = 2
"""So few uses of a word may be slips of a treebank."""
_CACHED_ANSWERS = 2**16
_FAR_MORE = 10
"""The factor by which one count must exceed another to overrule it."""


class Found(NamedTuple):
    """Typed words as the network stores them.

    Attributes
    ----------
    words : tuple of str
        The stored words. One that the network lacks stands as it was typed.
    dropped : tuple of str
        The typed words that the network leaves out, as it does "the".
    changed : tuple of str
        A remark on each word that had to be read as another part of speech than was asked for.
    places : tuple of int
        In a cue, the index of each of `words` among the typed forms.
    verb : int, optional
        In a cue, the index of the verb among the typed forms.
    """

    words: tuple[str, ...]
    dropped: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    places: tuple[int, ...] = ()
    verb: int | None = None

    @property
    def text(self) -> str:
        return " ".join(self.words)


def tidy(text: str) -> str:
    """Return typed text in lower case, as `fold` has it, and with single spaces."""
    return " ".join(fold(text).split())


def exactly(word: str) -> str:
    """Return how to type a stored word so that it is read as nothing else: in braces."""
    return "{" + word + "}"


class WordLookup(FormLookup):
    """Finds the stored words for a typed cue or candidate."""

    def __init__(self, structure: Structure) -> None:
        super().__init__(structure)
        # The rows of a table share most of their words, and each row is split several times.
        self._read = lru_cache(_CACHED_ANSWERS)(self._read_anew)
        self._split = lru_cache(_CACHED_ANSWERS)(self._split_anew)

    def cue(self, typed: Typed, role: str | None = None) -> Found:
        """Return a cue's words. Its likeliest verb is read as one, and the rest as anything else.

        `role` helps to find the verb, as `verb_place` says.
        """
        forms = self.forms(typed)
        return self.phrase(forms, self.verb_place(forms, role))

    def phrase(self, forms: Sequence[str], verb: int | None) -> Found:
        """Return the words of some forms, of which the one at the index `verb` is the verb."""
        other_tags = _NOT_VERBS if len(forms) > 1 else None  # a lone word may be anything
        return self._read_phrase(forms, verb, other_tags, report_change=verb is not None)

    def noun_phrase(self, typed: str) -> Found:
        """Return the words of a part of a cue that has no verb."""
        forms = self.forms(typed)
        # "Can" is mostly an auxiliary, and so would be dropped. Here it must be the noun.
        if len(forms) == 1 and self._kept_as(forms[0], NOUNS) and self.is_mostly(forms[0], "aux"):
            return self.candidate(typed, OBJECT)
        return self._read_phrase(forms, None, _NOT_VERBS, report_change=True)

    def candidate(self, typed: str, role: str | None = None, pos: str | None = None) -> Found:
        """Return a candidate, read as `pos`, or as its role asks. A compound has several words."""
        if role == VERB:
            pos = pos or VERB
        forms = self.forms(typed)
        last = len(forms) - 1
        kept = [
            form
            for index, form in enumerate(forms)
            if index == last or not self._is_dropped(forms, index)
        ]
        if not kept:
            return Found((tidy(typed),))

        # The corpus may lack "ice-cream", but have "ice" and "cream".
        is_one_unknown_form = len(kept) == 1 and not self._readings(kept[0])
        if is_one_unknown_form and all(self._readings(part) for part in kept[0].split("-")):
            return self.candidate(kept[0].replace("-", " "), role, pos)

        # A compound with an unknown part is unknown as a whole.
        if len(kept) > 1 and not all(self._kept_as(form) for form in kept):
            return Found((tidy(typed),))

        *modifier_forms, head_form = kept
        head_tags = (pos,) if pos else NOUNS
        is_demanded = bool(role or pos)  # otherwise a noun is only preferred
        head = self._read(head_form, head_tags, report_change=is_demanded, allow_strays=is_demanded)
        modifiers = [self._read(form, ("adj", *NOUNS)).words[0] for form in modifier_forms]
        return Found(
            words=(*modifiers, *head.words),
            dropped=tuple(form for form in forms if form not in kept),
            changed=head.changed,
        )

    # Step 1: the forms

    def forms(self, typed: Typed) -> list[str]:
        """Split typed text into forms, of which one may be several words long."""
        if not isinstance(typed, str):
            return [self._bare(self._folded(word)) for word in typed if word.strip()]
        return list(self._split(typed))

    def _split_anew(self, typed: str) -> list[str]:
        pieces = _PIECE.findall(self._folded(typed))
        forms = []
        while pieces:
            # Take the longest run of pieces that is one stored word, or else a single piece.
            for length in range(min(len(pieces), _MOST_PIECES), 0, -1):
                form = self._bare(" ".join(pieces[:length]))
                if length == 1 or self._is_one_word(form):
                    break
            forms.append(form)
            del pieces[:length]
        return forms

    def _folded(self, text: str) -> str:
        """Return `tidy` text.

        Folding makes "strassen" of "Straßen", which the lemmatiser would not know. So if the
        corpus lacks such a form, it is replaced by its lemma first.
        """
        for word in re.findall(r"\w+", text):
            folded = fold(word)
            if folded != word.lower() and not self._is_seen(self._bare(folded)):
                lemma = lemma_of(word, self.language)
                if lemma in self.words:
                    text = text.replace(word, lemma)
        return tidy(text)

    def _is_one_word(self, form: str) -> bool:
        """Tell whether several typed words are one stored word, as "new york" and "gave up" can be.

        "Sat on" is not, if the corpus has "on" at least twice as often as a preposition after that
        verb.
        """
        if self.language == "en":
            first_word, _, particle = form.partition(" ")
            verb = listed_lemma(first_word, "verb")
            phrasal_verb = f"{verb} {particle}"
            if phrasal_verb in self.words:
                uses_as_preposition = self.structure.slots.count(verb, particle)
                return uses_as_preposition < 2 * self.words[phrasal_verb].count
        return self._is_seen(form)

    # Step 2: the verb

    def verb_place(
        self, forms: Sequence[str], role: str | None, gap: int | None = None
    ) -> int | None:
        """Return the index of the form that is likeliest to be the verb, if any is likely enough.

        `role` is the role that is asked for, and `gap` the index at which its filler would stand.
        """
        claims = {}
        for index in range(len(forms)):
            if not self._may_be_verb(forms, index, role):
                continue
            claims[index] = self.share(forms[index], _VERBS)
            # A verb tends to stand last if its object is asked for, and otherwise not to.
            is_last = index == len(forms) - 1
            is_usual_position = is_last if role == OBJECT else not is_last
            if not is_usual_position:
                claims[index] *= _UNUSUAL_POSITION

        clause_verbs = [index for index in claims if self._heads_clause(forms, index)]
        if role and gap is not None and len(clause_verbs) > 1:
            # Of several clauses, take the verb nearest to the gap, if possible on the right side:
            # a subject comes before its verb, and any other filler after it.
            before_gap = [index for index in clause_verbs if index < gap]
            after_gap = [index for index in clause_verbs if index >= gap]
            on_right_side = after_gap if role == SUBJECT else before_gap
            return min(on_right_side or clause_verbs, key=lambda index: abs(index - gap))
        return max(claims, key=lambda index: claims[index], default=None)

    def _may_be_verb(self, forms: Sequence[str], index: int, role: str | None) -> bool:
        form = forms[index]
        if not role:  # the cue need not have a verb
            least_share = _MOSTLY
        elif self.share(form) < _MOSTLY:  # the form is mostly dropped, as "can" is
            least_share = _SOMETIMES
        else:
            least_share = 0
        return (
            self.share(form, _VERBS) > least_share
            and not self._follows(forms, index, "det")
            and not self._is_auxiliary(forms, index)
        )

    def _heads_clause(self, forms: Sequence[str], index: int) -> bool:
        """Tell whether a form is surely a verb, and no participle as in "cut fried fish"."""
        if not self.is_mostly(forms[index], "verb"):
            return False
        return index == 0 or self.share(forms[index - 1], ("verb", "adj")) <= _NEARLY_ALWAYS

    def _is_auxiliary(self, forms: Sequence[str], index: int) -> bool:
        """Tell whether a form that is often dropped stands before a verb, as in "has eaten"."""
        precedes_verb = index + 1 < len(forms) and self.share(forms[index + 1], _VERBS) > _MOSTLY
        return precedes_verb and 0 < self.share(forms[index]) < _KEPT_AS_FULL_VERB

    def _follows(self, forms: Sequence[str], index: int, *tags: str) -> bool:
        """Tell whether the form before `index` is mostly one of `tags`."""
        return index > 0 and self.is_mostly(forms[index - 1], *tags)

    # Step 3: what is dropped

    def _is_dropped(
        self,
        forms: Sequence[str],
        index: int,
        *,
        precedes_verb: bool = False,
        may_be_object: bool = False,
    ) -> bool:
        """Tell whether a form is left out: one that the corpus mostly dropped, or an auxiliary."""
        form = forms[index]
        readings = self._readings(form)
        if not readings:
            return False
        is_auxiliary = precedes_verb and self._is_auxiliary(forms, index)
        if self.share(form) >= _MOSTLY and not is_auxiliary:
            return False

        # Even so, it stays where only a noun can stand, as "can" does in "open the can" and "open
        # can". A dropped form with no part of speech ("") may have been such an auxiliary too.
        is_object = may_be_object and self.is_mostly(form, "aux", "")
        if not (is_object or self._follows(forms, index, "det")):
            return True
        noun_uses = sum(self.words[word].tags["noun"] for word in self._kept_as(form, ["noun"]))
        return noun_uses <= _HARDLY_EVER * readings.total()

    # Step 4: the words

    def _read_phrase(
        self,
        forms: Sequence[str],
        verb: int | None,
        other_tags: tuple[str, ...] | None,
        *,
        report_change: bool,
    ) -> Found:
        """Read the form at the index `verb` as a verb, and the others as `other_tags`."""
        words: list[str] = []
        dropped: list[str] = []
        changed: list[str] = []
        places: list[int] = []
        first_object = 1 if verb is None else verb + 1
        for index, form in enumerate(forms):
            if index != verb and self._is_dropped(
                forms, index, precedes_verb=index + 1 == verb, may_be_object=index >= first_object
            ):
                dropped.append(form)
                continue
            if index == verb or self._is_earlier_verb(forms, index, verb):
                reading = self._read(form, _VERBS)
            else:
                reading = self._read(form, other_tags, report_change=report_change)
            words += reading.words
            changed += reading.changed
            places.append(index)
        return Found(tuple(words), tuple(dropped), tuple(changed), tuple(places), verb)

    def _is_earlier_verb(self, forms: Sequence[str], index: int, verb: int | None) -> bool:
        """Tell whether a form before the cue's verb is a verb too, as in "she wanted to buy"."""
        return (
            verb is not None
            and 0 < index < verb
            and not self._follows(forms, index, "det", "adj")
            and self.share(forms[index], _VERBS) > _NEARLY_ALWAYS
        )

    def _read_anew(
        self,
        form: str,
        tags: Collection[str] | None,
        *,
        report_change: bool = False,
        allow_strays: bool = False,
    ) -> Found:
        """Return the word that a form most often became: as one of `tags`, or failing that at all.

        Parameters
        ----------
        report_change : bool
            Whether to remark on it if the form was never one of `tags`, and becomes another word.
        allow_strays : bool
            Whether to believe in a word that was one of `tags` only once, although the form has
            many other uses.
        """
        all_words = self._kept_as(form)
        if not all_words:
            return Found((form,))

        fitting_words = self._kept_as(form, tags)
        if tags and not allow_strays and self.share(form, tags) < _SELDOM:
            fitting_words = self._without_strays(fitting_words, tags)

        word = commonest(fitting_words or all_words)
        readings = self._readings(form)
        pos = commonest({tag: count for (lemma, tag), count in readings.items() if lemma == word})

        if fitting_words:
            if self.language == "en" and pos in ("noun", "verb"):
                lemma = listed_lemma(form, pos)
                if self._is_slip(word, lemma, pos):
                    return Found((lemma,))
            return Found((word,))

        if report_change and pos and form not in (word, exactly(word)):
            remark = f"{form!r} is read as the {_POS_NAMES.get(pos, pos)} {word!r}"
            return Found((word,), changed=(remark,))
        return Found((word,))

    def _without_strays(self, counts: Counter[str], tags: Collection[str]) -> Counter[str]:
        """Return the counts of those words that were one of `tags` more than once, in any form."""
        believed: Counter[str] = Counter()
        for word, count in counts.items():
            uses = sum(self.words[word].tags[tag] for tag in tags)
            if uses > 1:
                believed[word] = count
        return believed

    def _is_slip(self, word: str, lemma: str, pos: str) -> bool:
        """Tell whether a form became `word`, and not the dictionary's `lemma`, only by mistake."""
        if lemma == word or lemma not in self.words:
            return False
        word_entry = self.words[word]
        lemma_entry = self.words[lemma]
        uses = word_entry.tags[pos]

        # The verb *drank* is seen once or twice, and *drink* far more often.
        is_stray = uses <= _STRAY_USES and lemma_entry.tags[pos] >= _FAR_MORE * uses
        # "Leaves" became the noun *leave*, which is seldom a noun, while *leaf* mostly is one.
        is_out_of_character = _FAR_MORE * uses < word_entry.count and lemma_entry.pos == pos
        return is_stray or is_out_of_character

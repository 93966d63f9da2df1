"""One side of a fact, such as "drive nail", as an English phrase with its dependencies.

Each word gets a letter for its part of speech. A kind of phrase is a pattern of such letters, and
of all the readings that match it, the likeliest is taken.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise, product
from math import prod
from typing import NamedTuple

from ctn.corpora.grammar.articles import indefinite_article
from ctn.corpora.grammar.lemmas import listed_lemma
from ctn.corpora.starters.everyday.conceptnet.usage import Lemma, Usage

_LETTERS = {
    "noun": "N",
    "verb": "V",
    "adj": "A",
    "adv": "R",
    "adp": "P",
    "part": "T",
    "det": "D",
    "pron": "O",
    "sconj": "I",
}
_QUANTIFIERS = "some many most all two three four"
_FUNCTION_WORDS = {
    "adp": "of in on at to for with from by into onto about under over through around as",
    "part": "up out off down away back on",
    "det": f"your their his her {_QUANTIFIERS}",
    "pron": "someone something yourself",
    "sconj": "to",  # before an infinitive
}

_NOUNS = "(?:D?(?:R?A)*N{1,3}|O)"
KINDS = {
    "thing": re.compile(f"{_NOUNS}(?:P{_NOUNS})?"),  # "cup of tea"
    "place": re.compile(f"P{_NOUNS}"),  # "in boat"
    "action": re.compile(f"(?:VI)?VT?{_NOUNS}?T?(?:P{_NOUNS})*[RA]?"),  # "put leash on dog"
    "passive": re.compile(f"VT?(?:P{_NOUNS})*"),  # "play on ice"
    "quality": re.compile(f"R?A(?:P{_NOUNS})?"),  # "full of air"
}
_CHUNK = re.compile(f"P?{_NOUNS}|R?A|IV|.")
"""A head with the words that stand before it and depend on it."""
_RELATIONS_BEFORE_HEAD = {
    "adp": "case",
    "det": "det",
    "adj": "amod",
    "noun": "compound",
    "adv": "advmod",
    "sconj": "mark",
}
_RELATIONS_AFTER_VERB = {
    "noun": "obj",
    "pron": "obj",
    "part": "compound:prt",
    "adv": "advmod",
    "adj": "xcomp",
    "verb": "xcomp",
}

_MOST_WORDS = 6


@dataclass
class Token:
    """A word as it is written, with the words that depend on it, in their order.

    `relation` is the one of Universal Dependencies by which it depends on its own head.
    """

    form: str
    lemma: Lemma
    relation: str = "root"
    before: list["Token"] = field(default_factory=list)
    after: list["Token"] = field(default_factory=list)
    is_plural: bool = False


class Tagging(NamedTuple):
    """The words that some stems are taken for, and how likely that is."""

    lemmas: tuple[Lemma, ...]
    likelihood: float


def taggings(stems: str, usage: Usage) -> dict[str, Tagging]:
    """Return the likeliest tagging as each kind of phrase that the stems can be."""
    choices = [_choices(stem, usage) for stem in stems.split()]
    if len(choices) > _MOST_WORDS:
        return {}

    best: dict[str, Tagging] = {}
    for lemmas in product(*choices):
        letters = _letters(lemmas)
        kinds = [kind for kind, pattern in KINDS.items() if pattern.fullmatch(letters)]
        if "passive" in kinds and not usage.participle(lemmas[0].name):
            kinds.remove("passive")
        if not kinds:
            continue
        shares = [choice[lemma] for choice, lemma in zip(choices, lemmas, strict=True)]
        supports = [_support(word, next_word, usage) for word, next_word in pairwise(lemmas)]
        likelihood = prod(shares) * prod(supports)
        if likelihood == 0:
            continue
        for kind in kinds:
            if kind not in best or likelihood > best[kind].likelihood:
                best[kind] = Tagging(lemmas, likelihood)
    return best


def phrase_of(lemmas: tuple[Lemma, ...], usage: Usage, plural: bool | None = None) -> Token:
    """Return the head of a phrase, with articles and plurals put back.

    `plural` gives the head's number. By default every noun has its usual one.
    """
    chunks: list[Token] = []
    for match in _CHUNK.finditer(_letters(lemmas)):
        chunk = _chunk(lemmas[match.start() : match.end()])
        if chunk.lemma.pos == "noun":
            _restore_number_and_article(chunk, usage, None if chunks else plural)
        chunks.append(chunk)

    root = chunks[0]
    predicate = root  # what the next chunk depends on: *read* in "learn to read a book"
    for previous, chunk in pairwise(chunks):
        prepositions = [token.form for token in chunk.before if token.relation == "case"]
        head = predicate
        if not prepositions:
            chunk.relation = _RELATIONS_AFTER_VERB[chunk.lemma.pos]
        elif previous.lemma.pos == "noun" and (prepositions == ["of"] or previous is root):
            chunk.relation = "nmod"
            head = previous
        else:
            chunk.relation = "obl"
        head.after.append(chunk)
        if chunk.lemma.pos == "verb":
            predicate = chunk
    return root


def _choices(stem: str, usage: Usage) -> dict[Lemma, float]:
    """Return what a stem may be, with the chance of each."""
    as_function_word = {}
    for pos, words in _FUNCTION_WORDS.items():
        if stem in words.split():
            as_function_word[Lemma(stem, pos)] = 1.0
    if as_function_word and stem != "back":  # of these words, only *back* is a common noun too
        return as_function_word

    shares = usage.lemmas_of(stem)
    as_content_word = {lemma: share for lemma, share in shares.items() if _is_plain(lemma)}
    return as_function_word | as_content_word


def _is_plain(lemma: Lemma) -> bool:
    """Tell whether a word is a content word and no name. *Be* takes more grammar than is here."""
    return lemma.pos in ("noun", "verb", "adj", "adv") and lemma.name != "be"


def _letters(lemmas: tuple[Lemma, ...]) -> str:
    return "".join(_LETTERS[lemma.pos] for lemma in lemmas)


def _support(word: Lemma, next_word: Lemma, usage: Usage) -> float:
    """Return how much likelier a tagging is for having these two words in a row."""
    times_seen = usage.times_before(word, next_word)
    if times_seen == 0 and word.pos == next_word.pos == "noun":
        return 0  # most likely an ending was lost, as from "friend's wedding"
    return 1 + times_seen


def _chunk(lemmas: tuple[Lemma, ...]) -> Token:
    """Return the last word, with the others as its dependents."""
    *earlier, last = lemmas
    head = Token(last.name, last)
    for lemma in earlier:
        head.before.append(Token(lemma.name, lemma, _RELATIONS_BEFORE_HEAD[lemma.pos]))
    return head


def _is_own_plural(noun: str) -> bool:
    """Tell a noun like *clothes* or *scissors*, whose lemma has the ending."""
    return noun.endswith("s") and listed_lemma(noun, "verb") != noun


def _restore_number_and_article(noun: Token, usage: Usage, plural: bool | None) -> None:
    """Make "a nail" of *nail*, "your teeth" of *your tooth*, and leave *bread* as it is."""
    name = noun.lemma.name
    article = usage.article(name)
    determiners = [token.form for token in noun.before if token.relation == "det"]
    is_quantified = any(word in _QUANTIFIERS.split() for word in determiners)
    has_other = any(token.form == "other" for token in noun.before)
    if plural is None:
        plural = usage.is_mostly_plural(name)
    is_countable = article != ""
    if _is_own_plural(name) or (is_countable and (plural or is_quantified or has_other)):
        noun.form = usage.plural(name)
        noun.is_plural = True
        return
    if determiners or not article:
        return

    # The article follows any preposition.
    place = sum(token.relation == "case" for token in noun.before)
    next_word = [*noun.before, noun][place].form
    form = indefinite_article(next_word) if article == "a" else article
    noun.before.insert(place, Token(form, Lemma(article, "det"), "det"))

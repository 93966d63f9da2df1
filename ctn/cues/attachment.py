"""Where a preposition before the blank belongs: to the verb, to its object, or in the verb itself.

In "write a letter with ___", only the word in the blank could tell: a pen, or a stamp. So the
corpus's counts decide, after Hindle and Rooth (1993), and both readers follow them.
"""

from ctn.corpora.grammar.tags import word_set
from ctn.corpora.sentence import OBJECT
from ctn.cues.lookup import WordLookup

PLAIN_PREPOSITIONS: frozenset[str] = word_set("""
    with in on at by for from to into onto under behind beside without
""")
"""These are no other part of speech, and after a verb they mostly belong to it."""

_FEWEST_USES = 5
_FAR_LIKELIER = 3
_TRANSITIVE = 0.25
"""A verb that has an object in a larger share of its uses mostly wants one."""
_RARE_PARTICLE = 5
"""A word is a particle too seldom if it is a verb's preposition so many times as often."""


def belongs_to_noun(lookup: WordLookup, verb: str, noun: str, preposition: str) -> bool:
    """Tell whether a noun takes a preposition far more readily than a verb: "have a key to"."""
    structure = lookup.structure
    if noun not in lookup.words or verb not in lookup.words:
        return False
    uses_with_noun = structure.slots.count(noun, preposition)
    uses_with_verb = structure.slots.count(verb, preposition)
    if uses_with_noun < _FEWEST_USES:
        return False

    noun_share = uses_with_noun / lookup.words[noun].count
    verb_share = uses_with_verb / lookup.words[verb].count
    return noun_share > _FAR_LIKELIER * verb_share


def is_particle(lookup: WordLookup, verb: str, word: str) -> bool:
    """Tell whether a word right after a verb that has no object is part of it: "put on her ___".

    *Put* wants an object, so the blank is one. In "sat on her ___", *sit* does not.
    """
    slots = lookup.structure.slots
    objects_with_particle = slots.count(f"{verb} {word}", OBJECT)
    if objects_with_particle < _FEWEST_USES or verb not in lookup.words:
        return False
    is_transitive = slots.count(verb, OBJECT) > _TRANSITIVE * lookup.words[verb].count
    return is_transitive and slots.count(verb, word) < _RARE_PARTICLE * objects_with_particle

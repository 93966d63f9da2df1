"""Which words are not to be shown to a participant."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from ctn.analysis.design.kinds import everyday_nouns, kinds_of

_OFFENSIVE = "offensive"
"""The kind of a meaning that WordNet marks as a slur, an obscenity or disparaging."""

_PROFANITY_LISTS = {
    "ar": "arabic",
    "cs": "czech",
    "da": "danish",
    "de": "german",
    "en": "english",
    "eo": "esperanto",
    "es": "spanish",
    "fa": "persian",
    "fi": "finnish",
    "fr": "french",
    "hi": "hindi",
    "hu": "hungarian",
    "it": "italian",
    "ja": "japanese",
    "ko": "korean",
    "nb": "norwegian",
    "nl": "dutch",
    "no": "norwegian",
    "pl": "polish",
    "pt": "portuguese",
    "ru": "russian",
    "sv": "swedish",
    "th": "thai",
    "tr": "turkish",
    "zh": "chinese",
}
"""The languages for which glin-profanity has a list, with its names for them."""


def is_offensive(words: Iterable[str], language: str) -> np.ndarray:
    """Mark the words that are slurs or obscenities in any of their usual meanings.

    No one list has them all, so English words are looked up in three. An everyday noun, such as
    *sheep*, is let through whatever else it can mean.
    """
    from glin_profanity.data.dictionary import dictionary
    from wonderwords import is_profanity

    words = list(words)
    listed = set()
    if language in _PROFANITY_LISTS:
        listed = {word.casefold() for word in dictionary.get_words(_PROFANITY_LISTS[language])}
    if language == "en":
        listed.update(compress(words, kinds_of(words, language)[_OFFENSIVE] > 0))
        listed.update(word for word in words if is_profanity(word))
    listed.difference_update(everyday_nouns(language))
    return np.array([word in listed for word in words], bool)

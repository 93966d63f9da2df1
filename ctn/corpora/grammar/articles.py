"""Choosing between "a" and "an"."""

import re

_VOWEL_SOUND = re.compile(
    r"(?!eu|ew|one\b|uni(?![dmn])|u[krst][aeiou])[aeiou]|hour|heir|hono|hones|x-", re.IGNORECASE
)
"""The start of a word that takes "an": "an hour", but "a unicorn"."""


def indefinite_article(word: str) -> str:
    """Return the article that an English word takes."""
    return "an" if _VOWEL_SOUND.match(word) else "a"

"""Sentences and their messages as arrays, and the fixed strengths that the model and its trainers share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

NONE = -1
"""Pads a row of words or concepts."""
BINDING = 6.0
"""The weight between a role and a concept that the message binds to it."""
THRESHOLD = 3.0
"""Holds a concept's unit near 0 until something drives it."""
LINK = 12.0
"""The weight from a concept to its word, where the lexicon is given."""
CLIP = 5.0
"""Through time, a context gradient longer than this scales down the steps of all weights below the hidden layer."""


class Sizes(NamedTuple):
    """The numbers of units that a language fixes."""

    words: int
    concepts: int
    roles: int
    events: int


class Examples(NamedTuple):
    """One row per sentence.

    Attributes
    ----------
    words : int32 array, (sentences, longest)
    concepts : int32 array, (sentences, roles, most)
        The concepts that are bound to each role.
    events : float32 array, (sentences, units)
        The event semantics.
    """

    words: np.ndarray
    concepts: np.ndarray
    events: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "Examples":
        """Return some of the examples."""
        return Examples(*(array[rows] for array in self))


def padded(rows: Sequence[Sequence[int]]) -> np.ndarray:
    """Return rows of word numbers as one array."""
    array = np.full((len(rows), max(map(len, rows), default=0)), NONE, np.int32)
    for target, row in zip(array, rows, strict=True):
        target[: len(row)] = row
    return array

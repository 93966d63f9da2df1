"""What a network is asked, and what it answers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import pandas as pd

from ctn.errors import InputError, unknown
from ctn.scoring import TIE_DECIMALS

MEASURES = ("fit", "activation")
DEFAULT_TOP = 10
DEFAULT_PATHS = 5
MAX_PATHS = 10_000
"""Paths from one cue word that an explanation lists. Their number can grow exponentially with their length."""

UNKNOWN_WORD = "unknown word"
IN_CUE = "in the cue"
NOT_CONNECTED = "not connected"
BLOCKED = "blocked by the cut"
STALE = "stale model"


@dataclass(frozen=True)
class Request:
    """Which words to rank, and how. All words are spelled as stored; a `top` of 0 is all."""

    cue: tuple[str, ...]
    among: tuple[str, ...] | None
    role: str | None
    pos: str | None
    measure: str
    top: int

    def __post_init__(self) -> None:
        if self.measure not in MEASURES:
            raise unknown("measure", self.measure, MEASURES)
        if self.top < 0:
            raise InputError(f"top is {self.top}. Give a positive number, or 0 for all.")


class Ranked(NamedTuple):
    """One candidate. Without a score it has no rank, and a note gives the cause."""

    rank: int | None
    word: str
    score: float | None
    together: int
    note: str | None


def best_first(words: Sequence[str], scores: Sequence[float | None]) -> list[int]:
    """Return the indices of `words` by rounded score, then by code point, with the unscored last."""
    keys = [
        (score is None, -round((score or 0.0) * 10**TIE_DECIMALS), word)
        for word, score in zip(words, scores, strict=True)
    ]
    return sorted(range(len(words)), key=keys.__getitem__)


def ranking(rows: Iterable[Ranked]) -> pd.DataFrame:
    """Return ranked candidates as a table."""
    frame = pd.DataFrame(list(rows), columns=list(Ranked._fields))
    return frame.astype({"rank": "Int64", "score": float, "together": int})


class Step(NamedTuple):
    """A node on a path.

    `key` identifies it, as equal text need not be one phrase. `rising` says that the path came up to it from one of
    its parts. A phrase has a `sentence` of the corpus that holds it; a word has none.
    """

    key: str
    name: str
    rising: bool
    sentence: str | None


class Path(NamedTuple):
    """A way from a cue word to a candidate, with its share of the activation that passes between the two."""

    steps: tuple[Step, ...]
    share: float

    @property
    def sentence(self) -> str | None:
        """The sentence from which the path comes down to the candidate."""
        return [step for step in self.steps if step.rising][-1].sentence

    def __str__(self) -> str:
        return " → ".join(step.name if step.sentence is None else f"[{step.name}]" for step in self.steps)


class Explanation(pd.DataFrame):
    """Why a word fits a cue: a table of `source`, `path`, `share` and `sentence`, a row for each path.

    Attributes
    ----------
    cue : tuple of str
    result : Ranked
        The word with its fit.
    paths : list of Path
        Each row's nodes.
    """

    _metadata: ClassVar[list[str]] = ["cue", "result", "paths"]
    cue: tuple[str, ...]
    result: Ranked
    paths: list[Path]

    def __new__(cls, *args: Any) -> "Explanation":
        return object.__new__(cls)

    def __init__(self, cue: tuple[str, ...], result: Ranked, paths: list[Path]) -> None:
        rows = [(path.steps[0].name, str(path), path.share, path.sentence) for path in paths]
        super().__init__(rows, columns=["source", "path", "share", "sentence"])  # type: ignore[call-arg]
        self.cue, self.result, self.paths = cue, result, paths

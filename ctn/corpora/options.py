"""The settings that decide which trees a file becomes."""

from dataclasses import dataclass
from typing import Literal, get_args

from ctn.errors import unknown

Keep = Literal["content", "all", "written"]
Brackets = Literal["tagged", "labelled", "bare"]


@dataclass(frozen=True)
class Reading:
    """How to read corpus files. A network stores `keep` and `language`, and holds all its text to them.

    Attributes
    ----------
    keep : {"content", "all", "written"}
        Lemmas of content words; lemmas of all words; or every token as spelled, in the file's own bracketing.
    language : str
        The lemmatiser's language, for words that come without a lemma.
    brackets : {"tagged", "labelled", "bare"}, optional
        The kind of bracketed trees. By default it is decided once per file.
    skip_bad : bool
        Leave out and count faulty sentences, instead of stopping at the first.
    encoding : str
        Of every file.
    """

    keep: Keep = "content"
    language: str = "en"
    brackets: Brackets | None = None
    skip_bad: bool = False
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if self.keep not in get_args(Keep):
            raise unknown("value of keep", self.keep, get_args(Keep))
        if self.brackets is not None and self.brackets not in get_args(Brackets):
            raise unknown("kind of brackets", self.brackets, get_args(Brackets))

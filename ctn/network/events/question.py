"""What the event models are asked: cue words, each with the link that joins it to the blank."""

from typing import NamedTuple


class Link(NamedTuple):
    """How a cue word stands to the blank. A role of None marks the head.

    In "The chef cut the bread with a ___", *cut* has the link up ``("with", None)``, and *bread*
    the link across ``("with", "object")``. In "The chef ___", *chef* has the link down
    ``(None, "subject")``.
    """

    blank_role: str | None
    cue_role: str | None

    @property
    def kind(self) -> str:
        """``up``, ``down`` or ``across``."""
        if self.cue_role is None:
            return "up"
        if self.blank_role is None:
            return "down"
        return "across"


class CueWord(NamedTuple):
    """A word of the cue, by its number, with its link if it has one."""

    word: int
    link: Link | None

    @property
    def link_kind(self) -> str:
        """One of the table's `LINK_KINDS`."""
        return self.link.kind if self.link else "none"


class Question(NamedTuple):
    """A cue as the evaluator reads it. It names only links that the corpus has.

    Attributes
    ----------
    role : Link, optional
        The link whose words are usual in the blank's place.
    pos : str, optional
        The blank's part of speech. Related words have none.
    """

    cue_words: tuple[CueWord, ...]
    role: Link | None
    pos: str | None

    @property
    def words(self) -> list[int]:
        """The numbers of the cue's words."""
        return [cue_word.word for cue_word in self.cue_words]

    @property
    def blank(self) -> str:
        """One of the table's `BLANKS`."""
        if self.pos is None:
            return "related"
        if self.role is None:
            return "no role"
        return self.pos if self.pos in ("verb", "adj") else "noun"

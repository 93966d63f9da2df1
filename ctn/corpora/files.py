"""Opening users' text files, and what readers say of them."""

import codecs
import lzma
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from os import PathLike

from xopen import xopen

from ctn.errors import InputError
from ctn.progress import log

File = str | PathLike[str]
Lines = Iterator[tuple[int, str]]

MAX_LINE = 50_000_000
"""Characters in a line."""
MAX_WORDS = 100_000
"""Words in a sentence, and levels in a tree."""


def display(path: File) -> str:
    """Return the name by which messages call a file."""
    return "<stdin>" if str(path) == "-" else str(path)


def read_lines(path: File, encoding: str = "utf-8") -> Lines:
    """Yield the numbered lines of a file, compressed or not; ``-`` is standard input."""
    name, number = display(path), 0
    try:
        codec = codecs.lookup(encoding).name
        source = sys.stdin.buffer if str(path) == "-" else str(path)
        with xopen(source, "rt", threads=0, encoding="utf-8-sig" if codec == "utf-8" else codec) as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE), ""), 1):
                if len(line) == MAX_LINE:
                    raise InputError(f"{name}:{number}: this line has {MAX_LINE:,} characters or more. Break it up.")
                yield number, line
    except LookupError:
        raise InputError(f"Unknown encoding {encoding!r}. Name one such as utf-16, cp1252 or latin-1.") from None
    except UnicodeDecodeError as error:
        number += 1 + error.object[: error.start].count(b"\n")
        raise InputError(
            f"{name}:{number}: this is not {encoding} text. Save the file as UTF-8, or name its encoding with "
            "--encoding (such as cp1252 or utf-16)."
        ) from None
    except FileNotFoundError:
        raise InputError(f"{name}: no such file. Check the path.") from None
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{name}: cannot be read ({error}). Check that it is a whole, readable file.") from None


@dataclass
class Source:
    """One file being read: its name, and counts of what was left out of it."""

    name: str
    skip_bad: bool = False
    skipped: Counter[str] = field(default_factory=Counter)
    unknown_tags: Counter[str] = field(default_factory=Counter)
    first_faults: list[str] = field(default_factory=list)

    def fault(self, line: int, problem: str, cure: str, sentences: int = 1) -> None:
        """Stop at a faulty sentence, or count it if those are to be skipped."""
        if not self.skip_bad:
            raise InputError(f"{self.name}:{line}: {problem}. {cure}, or pass --skip-bad to leave it out.")
        self.absorb(Source(self.name, first_faults=[f"{self.name}:{line}: {problem}."]))
        self.skipped["bad sentence(s)"] += sentences

    def absorb(self, later: "Source") -> None:
        """Add what was noted of a later part of the file."""
        self.skipped += later.skipped
        self.unknown_tags += later.unknown_tags
        self.first_faults = (self.first_faults + later.first_faults)[:3]

    def report(self) -> None:
        """Say what was left out, and which tags were not understood."""
        for fault in self.first_faults:
            log.warning("%s", fault)
        if self.skipped:
            say = log.warning if self.skipped["bad sentence(s)"] else log.info
            say("%s: skipped %s.", self.name, ", ".join(f"{n:,} {what}" for what, n in self.skipped.items()))
        if self.unknown_tags:
            tags = ", ".join(tag or "(none)" for tag, _ in self.unknown_tags.most_common(8))
            log.warning("%s: unknown part-of-speech tags, whose words are all kept: %s.", self.name, tags)

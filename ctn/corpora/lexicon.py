"""What a corpus shows about its words: how they are written, their parts of speech and their roles."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ctn.corpora.sentence import Word

DROPPED = ""
"""What a written form became where it was left out of the tree."""


def commonest(counts: Counter[str]) -> str:
    """Return the commonest key, and of tied ones the first by code point, so that corpus order plays no part."""
    return min(counts, key=lambda key: (-counts[key], key))


@dataclass(slots=True)
class Entry:
    """One word of the network: how often it had each part of speech ("" if unknown) and each role."""

    tags: Counter[str] = field(default_factory=Counter)
    roles: Counter[str] = field(default_factory=Counter)

    @property
    def count(self) -> int:
        """How often the word stands in the corpus's trees."""
        return self.tags.total()

    @property
    def pos(self) -> str | None:
        """The commonest part of speech."""
        known = Counter({tag: count for tag, count in self.tags.items() if tag})
        return commonest(known) if known else None


@dataclass
class Lexicon:
    """A corpus's words, or the part of them that was asked for.

    Attributes
    ----------
    words : dict
        The entry of each word of the network.
    forms : dict
        For each written form, how often it became each word of the network, or was `DROPPED`.
    """

    words: dict[str, Entry] = field(default_factory=dict)
    forms: dict[str, Counter[str]] = field(default_factory=dict)

    def count(self, words: Counter[Word], roles: Counter[tuple[str, str]]) -> None:
        """Add tallies of written words and of (word, role) pairs."""
        for (form, name, pos, kept), count in words.items():
            self.forms.setdefault(form, Counter())[name if kept else DROPPED] += count
            if kept:
                self.words.setdefault(name, Entry()).tags[pos] += count
        for (name, role), count in roles.items():
            self.words[name].roles[role] += count

    def merge(self, other: "Lexicon") -> None:
        """Add the counts of another lexicon."""
        for form, outcomes in other.forms.items():
            self.forms.setdefault(form, Counter()).update(outcomes)
        for name, entry in other.words.items():
            own = self.words.setdefault(name, Entry())
            own.tags.update(entry.tags)
            own.roles.update(entry.roles)

    def part(self, names: Iterable[str]) -> "Lexicon":
        """Return the words and the forms that are spelled as any of `names`."""
        names = set(names)
        return Lexicon(
            {name: self.words[name] for name in names if name in self.words},
            {name: self.forms[name] for name in names if name in self.forms},
        )

"""A corpus in memory: each distinct sentence once, and the lexicon. Every model is made from one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ctn.corpora.lexicon import Lexicon
from ctn.corpora.options import Keep
from ctn.corpora.sentence import Parse, Sentence, Word

_DIGEST_RANGE = 1 << 96


@dataclass(slots=True)
class Occurrences:
    """Where a sentence first stood, and all its places in the corpus's order, from 0."""

    file: str
    line: int
    places: list[int]


@dataclass
class Corpus:
    """Sentences with their occurrences, and the reading settings that made their trees."""

    keep: Keep = "content"
    language: str = "en"
    sentences: dict[Sentence, Occurrences] = field(default_factory=dict)
    lexicon: Lexicon = field(default_factory=Lexicon)
    size: int = 0
    """The number of sentences, repeats included."""

    def add(self, parses: Iterable[Parse]) -> "Corpus":
        """Take in `parses`, and return the corpus. One with no word left counts only for its dropped words."""
        words: Counter[Word] = Counter()
        roles: Counter[tuple[str, str]] = Counter()
        for parse in parses:
            words.update(parse.words)
            if not parse.sentence.tree:
                continue
            roles.update(parse.roles)
            self.sentences.setdefault(parse.sentence, Occurrences(parse.file, parse.line, [])).places.append(self.size)
            self.size += 1
        self.lexicon.count(words, roles)
        return self

    def merge(self, other: "Corpus") -> None:
        """Put the sentences of `other` after these."""
        for sentence, seen in other.sentences.items():
            own = self.sentences.setdefault(sentence, Occurrences(seen.file, seen.line, []))
            own.places.extend(self.size + place for place in seen.places)
        self.size += other.size
        self.lexicon.merge(other.lexicon)

    def counted(self) -> list[tuple[Sentence, int]]:
        """Return each distinct sentence with its count, sorted by digest so that file order changes no model."""
        return [(s, len(self.sentences[s].places)) for s in sorted(self.sentences, key=Sentence.digest)]

    def digest(self, onto: str = "0") -> str:
        """Return the identity of these sentences and counts, in whatever order.

        It is the sum of the sentences' digests, so a longer corpus's follows from its first part's, given as `onto`.
        """
        total = sum(int(sentence.digest(), 16) * len(seen.places) for sentence, seen in self.sentences.items())
        return f"{(total + int(onto, 16)) % _DIGEST_RANGE:024x}"

"""How well GUM's brackets agree with its CoNLL-U on lemmas and frames.

    python -m benchmarks.gum

The rules were developed on the first three genres. The manual reports the others.
"""

from collections import Counter, defaultdict
from itertools import islice

from benchmarks.common import TREEBANKS
from ctn.corpora.options import Reading
from ctn.corpora.readers.brackets.reader import read_brackets, style_of
from ctn.corpora.readers.conllu import read_conllu
from ctn.corpora.readers.source import Source
from ctn.corpora.sentence import Frame, Parse
from ctn.util.files import read_lines

HALVES = {"tuning": ("academic", "court", "news"), "held out": ("bio", "interview", "voyage")}
INFLECTED = ("NNS", "NNPS", "VBD", "VBG", "VBN", "VBP", "VBZ")
CONLLU = TREEBANKS / "gum.conllu.gz"
BRACKETS = TREEBANKS / "gum.ptb.gz"
KINDS_OF_FRAME = ("frames", "verbs' frames")


def counts() -> dict[str, Counter[str]]:
    """Return for each genre how many lemmas and frames each format has, and how many agree."""
    reading = Reading()
    style, lines = style_of(read_lines(BRACKETS), BRACKETS.name, reading)
    from_brackets = read_brackets(lines, Source(BRACKETS.name), reading, style)
    from_conllu = read_conllu(read_lines(CONLLU), Source(CONLLU.name), reading)
    all_rows = (line.split("\t") for _, line in read_lines(CONLLU))
    word_rows = (cells for cells in all_rows if cells[0].isdecimal())

    counts_of_genre: dict[str, Counter[str]] = defaultdict(Counter)
    for ours, theirs in zip(from_brackets, from_conllu, strict=True):
        _, genre, _ = dict(theirs.metadata)["sent_id"].split("_")  # as in GUM_news_iodine-1
        seen = counts_of_genre[genre]

        rows = islice(word_rows, len(theirs.words))
        for word, (_, _, their_lemma, _, tag, *_) in zip(ours.words, rows, strict=True):
            if tag in INFLECTED:
                our_lemma = word.name.split()[0]  # without a verb's particle
                seen["inflected"] += 1
                if our_lemma != their_lemma.casefold():
                    seen["other lemma"] += 1

        verbs = {word.name for word in (*ours.words, *theirs.words) if word.pos == "verb"}
        for kind in KINDS_OF_FRAME:
            heads = None if kind == "frames" else verbs
            our_frames = _frames(ours, heads)
            their_frames = _frames(theirs, heads)
            seen[kind] += our_frames.total() + their_frames.total()
            seen[f"same {kind}"] += 2 * (our_frames & their_frames).total()
    return counts_of_genre


def _frames(parse: Parse, heads: set[str] | None) -> Counter[Frame]:
    """Count a sentence's frames: all, or those of some heads."""
    return Counter(frame for frame in parse.sentence.frames if heads is None or frame[0] in heads)


def main() -> None:
    counts_of_genre = counts()
    for half, genres in HALVES.items():
        seen = sum((counts_of_genre[genre] for genre in genres), Counter[str]())
        share_differing = seen["other lemma"] / seen["inflected"]
        print(f"{half}: {share_differing:.2%} of {seen['inflected']:,} lemmas differ")
        for kind in KINDS_OF_FRAME:
            f1 = seen[f"same {kind}"] / seen[kind]
            print(f"{half}: F1 {f1:.3f} on about {seen[kind] // 2:,} {kind}")


if __name__ == "__main__":
    main()

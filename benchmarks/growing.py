"""Corpora of any size, whose words and phrases grow as in real text, and questions for them."""

import gzip
import math
import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import FEWEST_USES, FILES, english
from ctn.cues.lookup import WordLookup

CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}
TOKENS = 580_000
"""In the treebanks."""
SHARE_DRAWN_AGAIN = 0.5

Rows = list[list[str]]
"""The cells of a sentence of CoNLL-U."""


class Words:
    """Draws words of one part of speech by a Simon process.

    A word is an earlier token, or else a new one. New ones come at the rate that keeps to the
    exponent of Heaps' law in the `tokens`.
    """

    def __init__(self, pos: str, tokens: list[str], chance: random.Random) -> None:
        self.pos = pos
        self.tokens = tokens
        self.chance = chance
        self.type_count = len(set(tokens))
        first_half = tokens[: len(tokens) // 2]
        self.exponent = math.log2(self.type_count / len(set(first_half)))

    def in_place_of(self, form: str, lemma: str) -> tuple[str, str]:
        """Return a form and a lemma: those given, or others."""
        chance_of_new_word = self.exponent * self.type_count / len(self.tokens)
        if self.chance.random() < chance_of_new_word:
            self.type_count += 1
            form = lemma = f"{self.pos.lower()}{self.type_count}"
        elif self.chance.random() < SHARE_DRAWN_AGAIN:
            form = lemma = self.chance.choice(self.tokens)
        self.tokens.append(sys.intern(lemma.lower()))
        return form, lemma


def more_text(path: Path, tokens: float, seed: int = 0) -> Path:
    """Write about so many tokens of CoNLL-U: real trees, with half their content words changed."""
    chance = random.Random(seed)
    sentences = _real_sentences()
    lemmas_of_pos = defaultdict(list)
    for sentence in chance.sample(sentences, len(sentences)):
        for _, _, lemma, pos, *_ in sentence:
            if pos in CONTENT:
                lemmas_of_pos[pos].append(lemma.lower())
    words_of_pos = {pos: Words(pos, lemmas, chance) for pos, lemmas in lemmas_of_pos.items()}

    sentence_count = round(tokens / TOKENS * len(sentences))
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        for sentence in chance.choices(sentences, k=sentence_count):
            forms = []
            lines = []
            for index, form, lemma, pos, *rest in sentence:
                if pos in CONTENT:
                    form, lemma = words_of_pos[pos].in_place_of(form, lemma)
                forms.append(form)
                lines.append("\t".join([index, form, lemma, pos, *rest]) + "\n")
            file.write(f"# text = {' '.join(forms)}\n{''.join(lines)}\n")
    return path


def _real_sentences() -> list[Rows]:
    sentences = []
    for path in FILES:
        text = gzip.decompress(path.read_bytes()).decode()
        for block in text.strip().split("\n\n"):
            rows = [line.split("\t") for line in block.splitlines()]
            sentences.append([cells for cells in rows if cells[0].isdecimal()])
    return sentences


def grown(folder: Path, tokens: float) -> list[Path]:
    """Return the files of a corpus of about so many tokens: the treebanks, then more text."""
    if tokens <= TOKENS:
        return FILES
    return [*FILES, more_text(folder / "grown.conllu.gz", tokens - TOKENS)]


def stimuli(count: int, seed: int = 0) -> pd.DataFrame:
    """Draw a ``verb`` with an ``object`` of the treebanks, any ``tool``, and a ``rating``."""
    structure = english().structure
    words = structure.corpus.lexicon.words
    lookup = WordLookup(structure)
    usable = set()
    for word, entry in words.items():
        if entry.count >= FEWEST_USES and word.isalpha() and lookup.cue(word).words == (word,):
            usable.add(word)

    frames = {frame for sentence in structure.corpus.sentences() for frame in sentence.frames}
    events = []
    tools = []
    for head, role, filler in sorted(frames):
        if head not in usable or filler not in usable or words[filler].pos != "noun":
            continue
        if role == "object" and words[head].pos == "verb":
            events.append((head, filler))
        elif role == "with":
            tools.append(filler)

    chance = np.random.default_rng(seed)
    table = pd.DataFrame(chance.choice(events, count), columns=["verb", "object"])
    return table.assign(tool=chance.choice(tools, count), rating=chance.integers(1, 8, count))

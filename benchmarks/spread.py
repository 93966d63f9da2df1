"""Activation over time, on a graph of 60,000 words.

spreadr would need a dense matrix of 29 GB for it.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import ctn
from benchmarks.common import Figure, faster, fresh_server, seconds, under
from ctn.corpora.reading import corpus_of
from ctn.network.walks.time_course import Rule, plain_time_course

WORDS = 60_000
LINKS = 30
"""Each word has up to so many links, to words that are drawn by Zipf's law."""


def _edges() -> pd.DataFrame:
    random = np.random.default_rng(0)
    weights = 1 / np.arange(10, WORDS + 10)
    starts = np.arange(WORDS).repeat(LINKS)
    ends = random.choice(WORDS, WORDS * LINKS, p=weights / weights.sum())
    pairs = pd.DataFrame({"from": starts, "to": ends}).drop_duplicates().map("w{}".format)
    return pairs.assign(weight=random.integers(1, 50, len(pairs)))


def timecourse() -> Iterator[Figure]:
    network = ctn.Network(corpus_of(["(cut bread)"]))
    edges = _edges()
    adding = seconds(lambda: ctn.add(network, "norms", edges=edges))
    yield under(f"adding a graph of {WORDS:,} words and {len(edges):,} links", adding, None)
    links: dict[str, dict[str, float]] = {}
    for word, other, weight in edges.itertuples(index=False):
        links.setdefault(word, {})[other] = weight
    ours = seconds(lambda: ctn.spread(network, "w100", model="norms"), 5)
    yield under("ten steps, with loading the graph and ranking its words", ours, 1)
    yield faster(
        "  beside the plain version",
        ours,
        seconds(lambda: plain_time_course(links, ["w100"], Rule())),
        10,
    )
    pairs = edges.set_axis(["prime", "target", "weight"], axis=1).drop_duplicates("prime")[:100]
    yield under(
        "100 primes with a target each",
        seconds(lambda: ctn.spread_pairs(network, pairs, model="norms")),
        None,
    )
    yield under(
        "the measures of all its words", seconds(lambda: network.words(model="norms")), None
    )
    with fresh_server() as store:
        store.save(network, "large")
        call = "CALL ctn.spreadOverTime('large', ['w100'], {model: 'norms', targets: ['w200']})"
        yield under(
            "ten steps in the procedure, at its first call",
            seconds(lambda: store.cypher(call)),
            None,
        )
        yield under("  and after that", seconds(lambda: store.cypher(call), 5), 1)

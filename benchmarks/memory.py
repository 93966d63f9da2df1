"""Reading, spreading and scoring, with no server."""

import gzip
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import mean

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse.csgraph import breadth_first_order

import ctn
from benchmarks.common import (
    FILES,
    TREEBANKS,
    Figure,
    at_most,
    english,
    faster,
    seconds,
    some_words,
)
from ctn.network.activation.spread import log_activation


def spread_and_scipy(network: ctn.Network) -> tuple[float, float]:
    """Return the mean seconds of a spread to every node, and of scipy's breadth-first pass."""
    graph = network.structure.graph
    every_node = np.arange(graph.size)
    matrix = graph.matrix()
    ours = []
    theirs = []
    for word in some_words(network, 10):
        node = network.structure.index[word]
        our_way = partial(log_activation, graph, node, (), every_node)
        their_way = partial(breadth_first_order, matrix, node, return_predecessors=False)
        ours.append(seconds(our_way, 5))
        theirs.append(seconds(their_way, 5))
    return mean(ours), mean(theirs)


def spread() -> Iterator[Figure]:
    ours, scipy = spread_and_scipy(english())
    yield at_most("one word's spread, beside scipy's breadth_first_order", ours, scipy, 3)

    graph = english().to_networkx()
    (word,) = some_words(english(), 1)
    pagerank = seconds(lambda: nx.pagerank(graph, personalization={word: 1}), 3)
    yield faster("the same, beside networkx's pagerank", ours, pagerank, 100)


def score() -> Iterator[Figure]:
    network = english()
    chance = np.random.default_rng(0)
    pools = {
        "verb": some_words(network, 500, "verb"),
        "object": some_words(network, 1500),
        "tool": some_words(network, 1500, seed=1),
    }
    stimuli = pd.DataFrame({name: chance.choice(words, 10_000) for name, words in pools.items()})

    structure = network.structure
    sources = set()
    for cue in zip(stimuli["verb"], stimuli["object"], strict=True):
        sources.update(structure.sources(cue))
    every_word = np.arange(len(structure.words))

    def spread_each() -> None:
        for node, cuts in sources:
            log_activation(structure.graph, node, cuts, every_word)

    log_activation(structure.graph, 0, (), every_word[:1])  # compiles, if this is the first run
    plain = seconds(spread_each)
    ours = seconds(lambda: ctn.score(network, stimuli, "verb,object", "tool", "ctn"))
    yield faster(f"scoring 10,000 stimuli, beside {len(sources):,} full spreads", ours, plain, 3)


def read() -> Iterator[Figure]:
    import conllu
    from nltk import Tree

    brackets = [TREEBANKS / "gum.ptb.gz", TREEBANKS / "craft.ptb.gz"]

    def with_conllu() -> None:
        for path in FILES:
            with gzip.open(path, "rt", encoding="utf-8") as file:
                list(conllu.parse_incr(file))

    def with_nltk() -> None:
        for path in brackets:
            Tree.fromstring(f"(FILE {gzip.decompress(path.read_bytes()).decode()})")

    def with_ctn(files: list[Path]) -> float:
        return seconds(lambda: ctn.Network.from_files(files).structure.graph)

    # The four take turns, as the machine's speed drifts.
    turns = []
    for _ in range(3):
        turns.append(
            [with_ctn(FILES), seconds(with_conllu), with_ctn(brackets), seconds(with_nltk)]
        )
    our_conllu, their_conllu, our_brackets, their_brackets = np.median(turns, axis=0)

    work = "CoNLL-U files to a network, beside conllu only reading them"
    yield faster(work, our_conllu, their_conllu, 2)
    work = "bracketed files to a network, beside nltk only reading them"
    yield faster(work, our_brackets, their_brackets, 2)

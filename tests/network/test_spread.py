import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctn import Cue
from ctn.network.spread import _as_array, _spread_in_logs, log_activation
from tests.helpers import corpora, network_of


@given(corpora, st.data())
def test_the_pass_in_logarithms_and_the_early_stop_change_nothing(trees, data):
    structure = network_of(trees).structure
    cue = data.draw(st.lists(st.sampled_from(structure.words), min_size=1, max_size=4))
    some = np.array(data.draw(st.lists(st.integers(0, structure.size - 1), max_size=3)), int)
    for source, cuts in structure.sources(cue):
        whole = log_activation(structure.graph, source, cuts, np.arange(structure.size))
        assert _spread_in_logs(structure.graph.arrays, source, _as_array(cuts)) == pytest.approx(whole)
        assert list(log_activation(structure.graph, source, cuts, some)) == list(whole[some])


@given(corpora)
def test_a_batch_scores_as_its_items_do(trees):
    network = network_of(trees)
    words, scorer = [*network.structure.words, "unknown"], network.scorer()
    items = [(Cue((a, b)), words[n % 3 :]) for n, a in enumerate(words) for b in words]
    assert scorer.score_many(items) == [scorer.score(*item) for item in items]


@given(corpora, st.randoms())
def test_the_order_of_sentences_changes_nothing(trees, chance):
    one, other = network_of(trees), network_of(chance.sample(trees, len(trees)))
    assert one.corpus.digest() == other.corpus.digest()
    assert one.corpus.counted() == other.corpus.counted()
    assert sorted(one.structure.digests) == sorted(other.structure.digests)
    words = one.structure.words
    first, second = (network.query(words[:2], among=words) for network in (one, other))
    assert list(first["word"]) == list(second["word"])
    assert list(first["score"]) == pytest.approx(list(second["score"]), nan_ok=True)

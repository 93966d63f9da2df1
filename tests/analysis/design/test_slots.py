from collections import Counter
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

import ctn
from ctn.analysis.design import kinds, slots
from ctn.corpora.grammar.lemmas import lemma_of
from ctn.cues.cue import Cue
from tests.analysis import village
from tests.analysis.design import town

NOUNS = pd.DataFrame({"word": ["cow", "cows", "pig", "dog", "barn", "bat", "blicket"]})
NOUNS["lemma"] = NOUNS["word"].str.removesuffix("s")


def listed(head, role, language="en"):
    listing = slots.Lister(NOUNS, language).listing(Cue((head,), role, head=head))
    return listing and pd.DataFrame(listing._asdict(), index=NOUNS["word"])


def marked(column):
    return column.index[column].tolist()


def test_a_row_sorts_the_nouns_and_says_nothing_of_an_unknown_one():
    milked = listed("milk", "object")
    assert marked(milked["is_usual"]) == ["cow", "cows"]
    assert marked(milked["is_possible"]) == ["cow", "cows", "pig"]
    assert marked(milked["is_doubtful"]) == ["dog", "bat"]  # a bat may be an animal
    assert marked(milked["is_impossible"]) == ["barn"]


def test_a_preposition_has_a_row_for_any_verb_and_an_object_has_none():
    assert marked(listed("blick", "in")["is_possible"]) == ["barn"]
    assert listed("blick", "object") is None
    assert listed("milk", "object", "de") is None


def test_every_name_in_the_table_names_something():
    names = {name for category in kinds.all_categories() for name in category}
    assert names.isdisjoint(slots.GROUPS)
    everyday = kinds.everyday_nouns("en")
    for key, slot in slots.all_slots().items():
        assert {*slot.possible, *slot.doubtful} <= names, key
        for word in slot.usual:
            lemmas = {word, word.removesuffix("s"), lemma_of(word, "en", "noun")}
            assert not lemmas.isdisjoint(everyday), (key, word)


def test_no_slot_has_two_rows():
    table = pd.read_csv(Path(slots.__file__).with_name("slots.tsv"), sep="\t", comment="#")
    row_counts = Counter()
    for verbs, roles in zip(table["verbs"], table["roles"], strict=True):
        row_counts.update(product(verbs.split(), roles.split()))
    assert [slot for slot, count in row_counts.items() if count > 1] == []


def test_a_verb_that_the_table_lacks_is_judged_by_the_corpus(write):
    text = town.text().replace("milk", "blick")
    network = ctn.Network.from_files(write(text, "town.conllu"))
    contexts = pd.DataFrame({"who": ["farmer"], "verb": ["blick"]})
    found = ctn.design(network, contexts, "who,verb", role="object", conditions=town.FOUR)
    typical, atypical, related, anomalous = found["word"]
    assert village.kind_of(typical) == village.kind_of(atypical) == "animal"
    assert related in town.PLACES["animal"].split()
    assert village.kind_of(anomalous) != "animal"


@pytest.mark.usefixtures("parser")
def test_the_article_an_settles_the_typical_noun(write):
    text = town.text().replace("jet", "airplane")
    network = ctn.Network.from_files(write(text, "town.conllu"))
    for article, noun in [("a", "plane"), ("an", "airplane")]:
        contexts = pd.DataFrame({"text": [f"The pilot flew {article} ___."]})
        found = ctn.design(network, contexts, "text", conditions="typical")
        assert found["word"].tolist() == [noun]

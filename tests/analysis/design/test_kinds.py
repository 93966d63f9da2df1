import numpy as np
import pandas as pd
import pytest

from benchmarks import fit_design
from ctn.analysis.design import kinds
from ctn.analysis.design.evidence import Witness
from ctn.analysis.design.nouns import NounUses, noun_table
from ctn.analysis.design.offensive import is_offensive
from ctn.cues.cue import Cue
from tests.analysis.design.town import town


def test_a_noun_s_shares_in_its_categories_sum_to_one():
    lemmas = ["chicken", "ukulele", "lumberjack", "she", "blicket"]
    assert kinds.categories_of(lemmas, "en").sum(axis=1) == pytest.approx([1, 1, 1, 1, 0])
    assert kinds.categories_of(lemmas, "de").sum() == 0
    chicken = kinds.kinds_of(["chicken"], "en").loc[0]
    assert chicken["animal"] == chicken["food"] > 0.4


def test_the_lists_agree_with_each_other():
    everyday = kinds.everyday_nouns("en")
    for scene, nouns in kinds.read_toml("scenes.toml").items():
        assert [noun for noun in nouns.split() if noun not in everyday] == [], scene

    wordnet_kinds = {kind for kind, category in kinds.all_categories() if category == "other"}
    assert set(kinds.read_toml("categories.toml")) <= wordnet_kinds


def test_the_weights_are_those_that_the_fit_writes():
    weights = kinds.read_toml("weights.toml")
    for group, measures_of in fit_design.MEASURES.items():
        for question, measures in measures_of.items():
            assert list(weights[group][question]) == ["intercept", *measures]


def test_every_practice_scene_exists():
    practice = pd.read_csv(fit_design.PRACTICE, sep="\t", keep_default_na=False)
    assert set(" ".join(practice["scenes"]).split()) <= set(kinds.read_toml("scenes.toml"))


def test_the_regression_finds_the_weights_that_made_its_cases():
    chance = np.random.default_rng(0)
    measures = chance.normal(size=(20_000, 3))
    weights = np.array([1.5, -0.5, 0])
    is_yes = measures @ weights > chance.logistic(size=len(measures))
    assert fit_design.logistic_regression(measures, is_yes) == pytest.approx(weights, abs=0.1)


def test_an_everyday_noun_is_no_slur():
    assert is_offensive(["sheep", "seat", "moron"], "en").tolist() == [False, False, True]


def test_a_noun_that_was_never_in_the_slot_fits_by_its_category():
    structure = town().structure
    nouns = noun_table(NounUses(structure).proposable(None), [])
    cue = Cue(("farmer", "milk"), role="object", head="milk", roles=("subject", "verb"))
    evidence = Witness(structure, nouns).evidence(cue)
    measures = pd.DataFrame(evidence._asdict(), index=nouns["word"])

    assert not measures.loc[["pig", "truck"], "is_seen"].any()
    assert measures.loc["pig", "category_fit"] > 0 > measures.loc["truck", "category_fit"]
    assert measures.loc["barn", "scene_share"] > 2 * measures.loc["runway", "scene_share"]

import logging

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ctn
from ctn.analysis.design.offensive import is_offensive
from ctn.analysis.frequencies import standard_zipf
from ctn.util.errors import CtnError
from tests.analysis.design import town
from tests.analysis.design.town import CONTEXTS, FOUR, UNMATCHED
from tests.analysis.village import KINDS, kind_of, text, village

NOUNS = " ".join(KINDS.values()).split()
NORMS = pd.DataFrame({"Word": NOUNS, "age": [place % 3 for place in range(len(NOUNS))]})


def design(**options):
    return ctn.design(village(), CONTEXTS, "who,verb", role="object", **options)


def test_each_condition_gets_its_kind_of_noun(caplog):
    with caplog.at_level(logging.INFO):
        found = design()
    assert found["condition"].tolist() == ["typical", "atypical", "anomalous"] * 4
    for kind, (typical, atypical, anomalous) in found.groupby("kind")["word"]:
        assert typical in KINDS[kind].split()[:3]
        assert atypical in KINDS[kind].split()[3:]
        assert kind_of(anomalous) != kind
    scored = ctn.score(village(), found[["who", "verb", "word"]], "who,verb", "word", role="object")
    ours, theirs = (
        ["score", "typicality", "length", "zipf"],
        ["ctn-expect", "ctn-typical", "candidate_length", "candidate_standard_zipf"],
    )
    assert found[ours].to_numpy(float) == pytest.approx(scored[theirs].to_numpy(float))
    assert f"length: typical {found['length'][::3].mean():.2f} (SD" in caplog.text


@settings(max_examples=15)
@given(st.integers(1, 3), st.sampled_from([0.3, 1, np.inf]), st.integers(1, 2), st.booleans())
def test_fillers_are_matched_ordered_and_not_reused(length, zipf, age, counterbalance):
    tolerances = {"length": length, "zipf": zipf, "age": age}
    found = design(
        match=tolerances, norms=NORMS, counterbalance=counterbalance, without=["Cows"]
    ).dropna(subset="word")
    assert "cow" not in set(found["word"])
    for _, rows in found.groupby("kind"):
        assert all(
            np.ptp(rows[name].to_numpy(float)).round(9) <= tolerance
            for name, tolerance in tolerances.items()
        )
        assert (rows[["score", "typicality"]].diff()[1:] < 0).all(axis=None)
        for place, others in rows["alternatives"].dropna().str.split(", ").explode().items():
            assert others not in set(found["word"])
            assert (rows["length"].drop(place) - len(others)).abs().max() <= length
    for _, rows in found.groupby("word"):
        if counterbalance and set(rows["condition"]) != {"atypical"}:
            assert sorted(rows["condition"]) == ["anomalous", "typical"]
            assert rows["pair"].nunique() == 1
        else:
            assert len(rows) == 1


@pytest.mark.parametrize(
    ("column", "match"), [("Zipf", "Zipf=1"), ("Zipf", None), ("Length", "length=1,zipf=inf")]
)
def test_the_norms_take_the_place_of_ctn_s_own_measure(column, match):
    norms = NORMS[["Word"]].assign(**{column: 20.5 + NORMS["age"] / 4})
    found = design(norms=norms, match=match).dropna(subset="word")
    assert len(found) == 12
    assert found[column.lower()].tolist() == norms.set_index("Word")[column][found["word"]].tolist()


@pytest.mark.parametrize(("heading", "named"), [("Spelling", None), ("Wort", "wort")])
def test_the_column_of_words_may_have_another_name(heading, named, write):
    norms = write(
        "Our norms\n" + NORMS.rename(columns={"Word": heading}).to_csv(index=False), "norms.csv"
    )
    assert design(norms=norms, norms_word=named, match="age=1").equals(
        design(norms=NORMS, match="age=1")
    )


@pytest.mark.parametrize("match", [None, "age=1"])
def test_an_unknown_column_of_words_is_asked_for(match, write):
    norms = write(NORMS.rename(columns={"Word": "Stimulus"}).to_csv(index=False), "norms.csv")
    with pytest.raises(CtnError, match="--norms-word"):
        design(norms=norms, match=match)


@pytest.mark.parametrize(
    ("column", "noun", "other"), [("type", "Noun", "Verb"), ("PoS", "N", "Interjection")]
)
def test_of_rows_for_several_parts_of_speech_the_noun_s_counts(column, noun, other):
    nouns = NORMS[NORMS["Word"] != "cow"]
    by_pos = pd.concat([NORMS.assign(age=9, **{column: other}), nouns.assign(**{column: noun})])
    assert design(norms=by_pos, match="age=1").equals(design(norms=nouns, match="age=1"))


def test_a_related_noun_is_of_the_topic_and_an_anomalous_one_is_not():
    found = town.design()
    assert found["condition"].tolist() == FOUR * 4
    for kind, (typical, atypical, related, anomalous) in found.groupby("kind")["word"]:
        assert kind_of(typical) == kind_of(atypical) == kind
        # The corpus has every trade at work in a storm, but only flying has to do with it.
        weather = ["storm"] if kind == "vehicle" else []
        assert related in town.PLACES[kind].split() + weather
        assert anomalous not in f"{town.PLACES[kind]} {KINDS[kind]}".split()


def test_the_conditions_come_in_the_user_s_order():
    found = town.design(conditions="Anomalous, related")
    assert found["condition"].tolist() == ["anomalous", "related"] * 4
    assert found["word"].notna().all()


def test_frequencies_are_standard_unless_the_corpus_s_are_asked_for():
    found = design()
    assert found["zipf"].tolist() == standard_zipf(found["word"], "en").tolist()
    found = design(match="zipf=inf,corpus_zipf=0.4")
    assert found.groupby("kind")["corpus_zipf"].agg(np.ptp).max() <= 0.4


def test_a_language_without_standard_frequencies_or_kinds_gets_fillers(write, caplog):
    network = ctn.Network.from_files(write(town.text(), "town.conllu"), language="la")
    with caplog.at_level(logging.INFO):
        found = ctn.design(
            network, CONTEXTS, "who=subject,verb=verb", role="object", conditions=FOUR
        )
    assert "zipf is the corpus's frequency" in caplog.text
    for kind, (typical, atypical, related, anomalous) in found.groupby("kind")["word"]:
        assert kind_of(typical) == kind_of(atypical) == kind != kind_of(anomalous)
        assert related in town.PLACES[kind].split()


def test_the_user_s_typical_words_stay_as_typed_and_the_rest_match_them():
    own_words = ["Goat", "", "blicket", "cow"]
    found = town.design(CONTEXTS.assign(noun=own_words), typical="noun", match="length=3,zipf=inf")
    typical = found[found["condition"] == "typical"]
    assert typical["word"].tolist() == ["Goat", "bread", "blicket", "cow"]
    assert typical["keep"].fillna("").tolist() == ["x", "", "x", "x"]
    assert typical["score"].isna().tolist() == [False, False, True, False]
    assert found["word"].notna().sum() >= 12
    assert found["word"].dropna().str.lower().is_unique
    assert found.groupby("kind")["length"].agg(np.ptp).max() <= 3


@pytest.mark.parametrize("rude_word", ["bitch", "faggot", "coolie", "whore", "rectum"])
def test_an_offensive_word_is_never_proposed_but_the_user_s_is_kept(rude_word, write):
    network = ctn.Network.from_files(write(text().replace("cow", rude_word), "rude.conllu"))
    options = {"role": "object", "match": UNMATCHED}
    for norms in (None, pd.DataFrame({"word": [*NOUNS, rude_word]})):
        found = ctn.design(network, CONTEXTS, "who,verb", norms=norms, **options)
        assert found["word"].notna().all()
        assert rude_word not in found.to_csv()
    own = ctn.design(
        network, CONTEXTS[:1].assign(own=rude_word), "who,verb", typical="own", **options
    )
    assert own["word"][0] == rude_word


def test_other_languages_have_lists_of_offensive_words_too():
    assert is_offensive(["arschloch", "kuh"], "de").tolist() == [True, False]


@pytest.mark.usefixtures("parser")
def test_a_context_without_fillers_says_why():
    texts = [
        "The farmer milked the ___",
        "The farmer zapped the ___",
        "",
        "farmer",
        "The farmer milked under the ___",
        "The farmer ___ the cow.",
    ]
    found = ctn.design(village(), pd.DataFrame({"text": texts + texts[:1] * 3}), "text")
    notes = found["note"][found["word"].isna()].tolist()
    causes = [
        "unknown word in the cue: zap",
        "text is empty",
        "shows no role",
        "no word in the role 'under' of 'milk'",
        "only nouns are proposed",
    ]
    for cause in causes:
        assert any(cause in note for note in notes)
    assert notes[-1] == "other contexts have all its fillers"


def test_a_run_goes_on_if_no_context_can_be_matched(caplog):
    found = design(match="number=0", norms=NORMS.assign(number=range(len(NORMS))), lists=3)
    assert found["note"].tolist() == ["no set of fillers lies within number=0: widen --match"] * 4
    assert "no fillers" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--match length=-1", "The tolerance for length is '-1'"),
        ("--match zipf=nan", "The tolerance for zipf is 'nan'"),
        ("--match zipf=0,5", "'5' has no tolerance"),
        ("--match lenght=1", "Did you mean 'length'?"),
        ("--conditions typical,releted", "Did you mean 'related'?"),
        ("--conditions ,", "No condition is named"),
        ("--conditions related --reversals", "A reversal needs the condition typical"),
        ("--conditions typical,related --counterbalance", "needs the condition anomalous"),
        ("--lists 4", "3 conditions cannot be balanced over 4 lists"),
        ("--lists 0", "Give --lists 3"),
        ("--lists 3000000", "At most 120 lists"),
        ("--typical nuon", "Unknown column 'nuon'"),
        ("--cue kind", "contexts.csv:2: no context can be used"),
        ("--match agee=1 --norms norms.csv", "Unknown column 'agee'"),
        ("--match size=1 --norms norms.csv", "norms.csv:3: size is 'big', not a number"),
        ("--match age=1 --norms norms.csv", "norms.csv:4: 'cow' is listed above with other values"),
        ("--norms norms.csv", "Only 2 nouns can be proposed"),
        ("--cue who,vreb", "Did you mean 'verb'?"),
        ("--norms norms.csv --out norms.csv", "one of the inputs"),
    ],
)
def test_a_mistake_gets_one_line_and_no_file(run, write, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    write(text(), "village.conllu"), write(CONTEXTS.to_csv(), "contexts.csv")
    write("word,age,size\ncow,1,NA\ngoat,2,big\nCow,3,1\n", "norms.csv")
    line = (
        f"design contexts.csv --cue who,verb --role object --from village.conllu "
        f"--out out.csv {options}"
    )
    (error,) = run(line, status=1).stderr.splitlines()
    assert message in error
    assert not (tmp_path / "out.csv").exists()


def test_a_word_of_the_user_s_gets_the_partners_that_it_can():
    found = town.design(CONTEXTS[:1].assign(noun="dairy cow"), typical="noun", match="zipf=inf")
    assert found["word"].isna().tolist() == [False, True, False, False]
    assert "length=2" in found["note"][1]

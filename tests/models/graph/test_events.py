"""The event models, in memory and in Neo4j, against the plain version and hand-worked values."""

import math
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ctn
from ctn.analysis.models import one_model
from ctn.corpora.artificial.instruments import read_design, trees
from ctn.corpora.reading import corpus_of
from ctn.cues.cue import Cue
from ctn.models.explanation import AVERAGE
from ctn.models.graph.events import Expect, Typical
from ctn.models.ranking import Query, rank
from ctn.models.scorer import ModelOptions
from ctn.network.events.question import Link
from ctn.network.events.reference import counts
from ctn.network.events.reference.scores import PlainModels
from ctn.util.tables import records
from ctn.util.ties import among_best, ranks
from tests.helpers import KITCHEN, WORKED, corpora, network_of
from tests.models.graph.events_corpora import EVENTS, of_events, parsed, random_events

MODELS = ("ctn-expect", "ctn-typical")
PRECISION = 1e-4
"""The stored matrices have single precision."""

# Each cue, with what the plain version is told of it: the links, the role's link, and the pos.
CUES = [
    (
        Cue(("noun1", "verb0", "noun4"), "with", roles=("subject", "verb", "object")),
        [Link("with", "subject"), Link("with", None), Link("with", "object")],
        Link("with", None),
        "noun",
    ),
    (
        Cue(("noun2", "noun7", "noun3"), "verb", roles=("subject", "object", "in")),
        [Link(None, "subject"), Link(None, "object"), Link(None, "in")],
        Link(None, "subject"),
        "verb",
    ),
    (
        Cue(
            ("she", "verb1", "adj0", "noun9"), "object", roles=("subject", "verb", "modifier", None)
        ),
        [Link("object", "subject"), Link("object", None), Link(None, "modifier"), None],
        Link("object", None),
        "noun",
    ),
    (
        Cue(("someone", "verb2", "noun5"), "object", roles=("subject", "verb", "own of")),
        [Link("object", "subject"), Link("object", None), Link(None, "of")],
        Link("object", None),
        "noun",
    ),
    (
        Cue(("noun6", "noun2"), "modifier", roles=("head", "of")),
        [Link("modifier", None), Link("modifier", "of")],
        Link("modifier", None),
        "adj",
    ),
    (
        Cue(("adj1",), roles=("modifier",), pos="noun"),
        [Link(None, "modifier")],
        Link(None, "modifier"),
        "noun",
    ),
    # Without roles only the head has a link.
    (
        Cue(("verb3", "noun8"), "subject", head="verb3"),
        [Link("subject", None), None],
        Link("subject", None),
        "noun",
    ),
    # No frame has the role "is", as in a network that an earlier ctn read.
    (
        Cue(("noun1", "verb0"), "object", roles=("is", "verb")),
        [None, Link("object", None)],
        Link("object", None),
        "noun",
    ),
    (Cue(("noun1", "verb0"), roles=(None, None), pos="adj"), [None, None], None, "adj"),
    (Cue(("noun1", "verb0")), [None, None], None, None),
]


@pytest.fixture(
    scope="module", params=["memory", pytest.param("procedures", marks=pytest.mark.slow)]
)
def place(request):
    if request.param == "memory":
        return lambda network: network
    store = request.getfixturevalue("store")
    return lambda network: store.save(network, "events", replace=True)


def plain_models(network):
    structure = network.structure

    def marked(name):
        return {structure.words[node] for node in np.flatnonzero(structure.events[name])}

    arrays = structure.evaluator.arrays
    memberships = arrays.rows("kind.up", np.arange(len(arrays.words))).toarray().tolist()
    kinds = {
        word: dict(enumerate(row)) for word, row in zip(arrays.words, memberships, strict=True)
    }
    return PlainModels(network.corpus, marked("answers"), marked("names"), marked("people"), kinds)


def check(stored, network, plain, cue, links, role, pos):
    """Hold a network's scores to the plain version, and its explanations to those in memory."""
    words = network.structure.words
    for model in MODELS:
        expected = plain.scores(model, dict(zip(cue.words, links, strict=True)), role, pos)
        scorer = one_model(stored, model, ModelOptions()).scorer
        in_memory = one_model(network, model, ModelOptions()).scorer

        listed_scores = scorer.score(cue, words)
        assert listed_scores == pytest.approx([expected.get(w) for w in words], abs=PRECISION)
        ranking = scorer.rank(Query(cue))
        answers = {word: score for word, score in expected.items() if word in plain.answers}
        assert {row.word: row.score for row in ranking} == pytest.approx(answers, abs=PRECISION)

        for row in ranking[:1]:
            terms = scorer.terms(cue, row.word)
            assert sum(terms.values()) == pytest.approx(row.score)
            assert terms == pytest.approx(in_memory.terms(cue, row.word), abs=1e-9)

            paths = scorer.explain(cue, [row.word], 4)
            memory_paths = in_memory.explain(cue, [row.word], 4)
            assert [(p.term, p.steps) for p in paths] == [(p.term, p.steps) for p in memory_paths]
            assert [p.share for p in paths] == pytest.approx([p.share for p in memory_paths])


@settings(max_examples=15)
@given(corpora, st.data())
def test_related_words_of_untagged_trees_agree_with_the_plain_version(place, forest, data):
    network = network_of(forest)
    words = network.structure.words
    if len(words) > 2:
        cue_words = data.draw(st.lists(st.sampled_from(words), min_size=1, max_size=2, unique=True))
        links = [None] * len(cue_words)
        cue = Cue(tuple(cue_words))
        check(place(network), network, plain_models(network), cue, links, None, None)


@pytest.mark.parametrize("seed", range(2))
def test_every_kind_of_link_agrees_with_the_plain_version(place, seed):
    network = of_events(random_events(seed))
    stored = place(network)
    plain = plain_models(network)
    for cue, links, role, pos in CUES:
        check(stored, network, plain, cue, links, role, pos)


@pytest.mark.parametrize("kept_numbers", [1, 200, 2**26])
@pytest.mark.parametrize("models", [(Expect, Typical), (Typical, Expect)])
def test_many_cues_at_once_get_the_scores_of_each_alone(models, kept_numbers, monkeypatch):
    monkeypatch.setattr("ctn.network.events.batch._KEPT_NUMBERS", kept_numbers)
    structure = of_events(random_events(2)).structure
    chance = random.Random(0)
    cues = [cue for cue, *_ in CUES] * 3 + [Cue((), "object"), Cue((), pos="verb")]

    # The second model uses what the first worked out. The second table must not.
    for _table in range(2):
        items = [(cue, [*chance.sample(structure.words, 3), "unheard"]) for cue in cues]
        for model in models:
            scorer = model(structure, ModelOptions())
            for (cue, words), scores in zip(items, scorer.score_many(items), strict=True):
                alone = scorer.all_scores(cue)[[structure.index[word] for word in words[:3]]]
                np.testing.assert_array_equal(np.array(scores[:3], float), alone)
                assert scores[3] is None


def test_all_paths_of_a_term_add_up_to_it():
    without_pronouns = [
        line for line in random_events(3) if not {"it", "she", "Tom"} & set(line.split())
    ]
    scorer = Expect(of_events(without_pronouns).structure, ModelOptions())
    cue, *_ = CUES[0]
    paths = scorer.explain(cue, ["noun5"], 10_000)

    shares = pd.DataFrame(paths).groupby("term")["share"]
    assert len(shares) >= 4
    assert shares.sum().tolist() == pytest.approx([1] * len(shares))
    assert shares.is_monotonic_decreasing.all()
    for path in paths:
        assert path.target == "noun5"
        assert path.source in path.term


def test_only_the_strongest_links_and_the_near_words_count():
    chance = random.Random(0)
    forest = [("hub", (f"w{n}", f"w{chance.randrange(400)}")) for n in range(400)]
    forest += [("hub", "w1")] * 3
    deep = "d0"
    for n in range(1, 16):
        deep = (deep, f"d{n}")
    network = network_of([*forest, deep])
    words = network.structure.words

    expected = counts.association(dict(network.corpus.counted()))
    expected_links = {(a, b): weight for a, row in expected.items() for b, weight in row.items()}
    links = network.structure.association.matrix().todok()
    assert {(words[a], words[b]): weight for (a, b), weight in links.items()} == pytest.approx(
        expected_links
    )
    assert ("d12" in expected["d0"], "d13" in expected["d0"]) == (True, False)


def test_the_manuals_hand_worked_value(place):
    network = network_of(["(cut bread)", "(bread knife)"])
    evidence = Typical(network.structure, ModelOptions()).evidence(Cue(("cut",)), "knife")
    (association,) = [record for record in evidence if record.term == "association"]
    # Two links lead there with chance 1/2, and knife has a quarter of all weight.
    assert association.lift == pytest.approx(0.3 * 0.5 / 1.31 / 0.25)

    paths = place(network).explain("cut", "knife", model="ctn-typical")
    assert records(paths[["path", "share"]]) == [
        ["cut → [cut bread] → bread → [bread knife] → knife", pytest.approx(1)]
    ]


def test_roles_tell_an_event_from_its_reversal_and_answers_are_words(place):
    network = place(of_events([*EVENTS, "cop arrest it", "cop chase it", "cop arrest $"]))
    objects = network.query("the cop arrests", top=0)
    assert set(objects["word"][:2]) == {"thief", "burglar"}
    assert not {"it", "$"} & set(objects["word"])
    assert objects["score"].map(math.exp).sum() == pytest.approx(1)
    assert set(network.query("The ___ arrests the thief")["word"][:2]) == {"cop", "sheriff"}
    listed = network.query("cop arrests", among="$,cop")
    assert list(listed["note"]) == ["a pronoun, function word or symbol", "in the cue"]


def test_the_verb_follows_from_the_roles_of_its_nouns():
    network = of_events([*EVENTS, "thief fear cop", "burglar fear cop", "thief fear sheriff"])

    def best_verb(model, subject, thing):
        cue = Cue((subject, thing), "verb", roles=("subject", "object"))
        scorer = one_model(network, model, ModelOptions()).scorer
        return rank(scorer, network.structure, Query(cue))[0].word

    for model in MODELS:
        assert best_verb(model, "cop", "thief") == "arrest"
        assert best_verb(model, "thief", "cop") == "fear"
    assert best_verb("frequency", "cop", "thief") in {"arrest", "chase", "steal", "fear"}


def test_a_name_is_evidence_of_a_person_and_no_answer_unless_asked_for():
    lines = ["Tom tip waiter in:Rome", "Mary tip waiter", "Tom pay bill in:Rome", "Ann eat bread"]
    structure = of_events([*lines, "guest pay bill", "goat eat grass"]).structure
    scorer = Expect(structure, ModelOptions())
    people = [structure.words[node] for node in np.flatnonzero(structure.events["people"])]
    assert people == ["ann", "mary", "tom"]

    who_tips = Cue(("tip", "waiter"), "subject", roles=("verb", "object"))
    answers = [row.word for row in scorer.rank(Query(who_tips))]
    assert answers[0] == "guest"
    assert not {"tom", "mary", "rome", "someone"} & set(answers)
    names = [row.word for row in scorer.rank(Query(who_tips, pos="propn"))]
    assert set(names[:2]) == {"tom", "mary"}
    tom, rome = scorer.score(who_tips, ["tom", "rome"])
    assert rome < tom < 0

    evidence = scorer.evidence(
        Cue(("someone", "waiter"), "verb", roles=("subject", "object")), "tip"
    )
    assert {record.name: record.observed for record in evidence}["seen with someone"] == 2


def test_each_term_has_a_record_with_its_counts_and_a_sentence():
    lines = ["cook cut bread with:knife"] * 3 + [
        "butcher cut meat with:knife",
        "cook eat soup with:spoon",
    ]
    structure = of_events([*lines, "knife cut bread"]).structure
    scorer = Expect(structure, ModelOptions())
    cue = Cue(("cook", "cut", "bread"), "with", roles=("subject", "verb", "object"))
    evidence = scorer.evidence(cue, "knife")

    values = [record.value for record in evidence]
    assert sum(values) == pytest.approx(scorer.score(cue, ["knife"])[0])
    assert values[:-1] == sorted(values[:-1], reverse=True)
    assert evidence[-1].name == AVERAGE

    by_name = {record.name: record for record in evidence}
    with_cut = by_name["seen with cut"]
    assert (with_cut.cue_word, with_cut.link, with_cut.observed) == ("cut", Link("with", None), 4)
    assert 0 < with_cut.expected < 1
    assert with_cut.quote.text == "The cook cuts bread with knife."
    assert by_name["seen with bread"].observed == 3
    assert by_name["in a sentence with bread"].observed == 4


def test_a_cue_needs_a_role_for_each_word():
    with pytest.raises(ctn.CtnError, match=r"2 word.* 1 role"):
        Cue(("cut", "bread"), "with", roles=("verb",))


def test_an_explanation_says_what_was_seen_and_what_is_inferred(run, write):
    corpus = write("".join(map(parsed, EVENTS)), "events.conllu")
    shown = run("explain 'the cop arrests' thief --versus robber --from", corpus)
    assert "Answered by ctn-expect" in shown.stderr
    assert "cop (subject) + arrest (verb) + ___ (object)" in shown.stderr
    assert "seen 2 times as the object of arrest" in shown.stdout
    assert "inferred: never seen as the object of arrest" in shown.stdout
    assert '"The sheriff chases robber."' in shown.stdout


def test_the_default_is_the_papers_network_unless_the_text_is_real(run, write):
    def columns(network):
        scored = ctn.score(
            network, pd.DataFrame({"cue": ["cut"], "word": ["bread"]}), "cue", "word"
        )
        return [name for name in scored if name.startswith("ctn") and "_" not in name]

    real = ctn.Network(corpus_of(KITCHEN.split("\n")))
    assert columns(real) == ["ctn", "ctn-expect", "ctn-typical"]
    for lines in (
        WORKED,
        trees(read_design(), blocks=1),
        run("corpus dual-path --sentences 50").stdout.split("\n"),
    ):
        assert columns(ctn.Network(corpus_of(lines))) == ["ctn"]
    for options, model in [({}, "ctn-expect"), ({"measure": "fit"}, "ctn")]:
        pd.testing.assert_frame_equal(
            real.query("bread", **options), real.query("bread", model=model)
        )


def test_the_graph_and_a_sketch_show_the_slots(empty_store):
    empty_store.save(of_events(EVENTS[:4]), "n")
    stored = empty_store.save(
        of_events([*EVENTS[4:], "judge arrest thief", "cop arrest it"]), "n", append=True
    )
    query = (
        "MATCH (w)-[f:FILLS {role: 'object'}]->(:Word {name: 'arrest'}) "
        "RETURN w.name, f.count ORDER BY w.name"
    )
    assert (records(empty_store.cypher(query)), stored.faults()) == (
        [["burglar", 1], ["thief", 3]],
        [],
    )
    sketch = stored.sketch("arrests", role="object").drop(columns="weight")
    assert records(sketch)[0] == ["object", "thief", 3, "The cop arrests thief."]
    assert set(stored.sketch("arrest", top=0)["word"]) == {
        "cop",
        "sheriff",
        "judge",
        "thief",
        "burglar",
        "it",
    }
    paths = empty_store.cypher(
        "CALL ctn.explain('n', ['cop', 'arrest'], 'robber', "
        "{model: 'ctn-expect', role: 'object', roles: ['subject', 'verb'], top: 1}) "
        "YIELD source, path RETURN nodes(path)[0].name = source, nodes(path)[-1].name, "
        "type(relationships(path)[0])"
    )
    assert records(paths) == [
        [True, "robber", "PART_OF"],  # like the objects of cops
        [True, "robber", "FILLS"],  # like the objects of arrest
        [True, "robber", "PART_OF"],  # association with each
        [True, "robber", "PART_OF"],
    ]
    repeats = empty_store.cypher(
        "CALL ctn.explain('n', ['cop', 'arrest'], 'robber', "
        "{model: 'ctn-expect', role: 'object', roles: ['subject', 'verb'], top: 0}) "
        "YIELD path, legs UNWIND legs + [path] AS one "
        "RETURN DISTINCT length(one) - "
        "COUNT { UNWIND relationships(one) AS link RETURN DISTINCT link }"
    )
    assert records(repeats) == [[0]]
    empty_store.cypher("MATCH ()-[f:FILLS]->() WITH f LIMIT 1 DELETE f")
    assert stored.faults() == ["1 :FILLS link(s) missing"]


@given(st.lists(st.sampled_from([None, -1.0, 0.0, 1e-12, 2.5]), max_size=8), st.integers(0, 9))
def test_the_best_scores_are_those_with_the_best_ranks(scores, top):
    expected = np.flatnonzero(ranks(scores) <= (top or np.inf))
    assert among_best(scores, top).tolist() == expected.tolist()

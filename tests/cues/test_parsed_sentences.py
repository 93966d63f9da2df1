"""Whole sentences, read by the parser and the corpus's rules."""

import random
import shutil
import subprocess
import sys
from importlib.resources import files

import pandas as pd
import pytest

import ctn
from ctn.cues.lookup import WordLookup
from ctn.cues.reader import CueReader, Request
from tests.analysis import village

pytestmark = pytest.mark.usefixtures("parser")

SENTENCES = {
    "She wanted to ___": "she (subject) + ___ (verb) + want",
    "Mark hung out at the ___": "someone (subject) + hang out (verb) + ___ (at)",
    "The boy ate the ___ yesterday.": "boy (subject) + eat (verb) + yesterday + ___ (object)",
    "The boy ate the ___ every morning.": "boy (subject) + eat (verb) + morning + ___ (object)",
    "Did you feed the ___?": "you (subject) + feed (verb) + ___ (object)",
    "The dog was given a ___.": "dog (to) + give (verb) + ___ (object)",
    "The bread that the ___ baked was good.": (
        "___ (subject) + bread (object) + bake (verb) + good"
    ),
    "The ___ that she baked fell on the floor.": "___ (subject) + bake + fall (verb) + floor (on)",
    "“Pass me the ___,” he said.": "pass (verb) + i (to) + say + ___ (object)",
    "He picked up the ___ quickly.": "he (subject) + pick up (verb) + quickly + ___ (object)",
    "The actor put on his ___.": "actor (subject) + put on (verb) + ___ (object)",
    "The actor put the hat on his ___.": "actor (subject) + put (verb) + hat (object) + ___ (on)",
    "The hat was put on the ___.": "hat (object) + put (verb) + ___ (on)",
    "The cat sat on her ___.": "cat (subject) + sit (verb) + ___ (on)",
    "It was raining. Tom opened his ___.": "rain + someone (subject) + open (verb) + ___ (object)",
    "She flew to Paris in a ___.": "she (subject) + fly (verb) + paris (to) + ___ (in)",
    "Why did she write a letter with the ___?": (
        "she (subject) + write (verb) + letter (object) + ___ (with)"
    ),
    "They found no solution to the ___.": "find + solution (head) + ___ (to)",
    "He lifted the dog's": "he (subject) + lift (verb) + dog + ___ (object)",
    "She bought two": "she (subject) + buy (verb) + ___ (object)",
    "Then he bought a big red": (
        "then + he (subject) + buy (verb) + big (modifier) + red (modifier) + ___ (object)"
    ),
    "He drank a ___ of tea.": "he (subject) + drink (verb) + tea (own of) + ___ (object)",
    "He bought a new coffee ___.": (
        "he (subject) + buy (verb) + new (modifier) + coffee (compound) + ___ (object)"
    ),
    "The owner forgot which customer the waitress had ___ during dinner.": (
        "owner + forget + customer (object) + waitress (subject) + ___ (verb) + dinner (during)"
    ),
}


@pytest.mark.parametrize("typed", SENTENCES)
def test_each_word_gets_its_role(reader, typed):
    assert str(reader.read(typed)) == SENTENCES[typed]


def test_a_sentence_is_read_alike_alone_and_among_others(reader):
    together = reader.read_many([Request(typed) for typed in SENTENCES])
    assert together == [reader.read(typed) for typed in SENTENCES]


def test_a_sentence_gets_the_frames_that_it_has_in_a_corpus(write):
    text = "The pears were washed and peeled by the cook."
    network = ctn.Network.from_files(write(text + "\n"), text=True)
    reader = CueReader(WordLookup(network.structure))

    cue = reader.read(text.replace("cook", "___")).cue
    assert (cue.head, cue.role) == ("peel", "subject")
    assert list(network.sketch("peel", role="subject")["word"]) == ["cook"]
    assert dict(zip(cue.words, cue.roles, strict=True))["pear"] == "object"
    assert list(network.sketch("peel", role="object")["word"]) == ["pear"]


def test_the_parser_is_the_one_that_the_recipe_names(write, tmp_path, monkeypatch):
    folder = tmp_path / "own parser"
    shutil.copytree(next(files("en_core_web_sm").glob("en_core_web_sm-*")), folder)
    network = ctn.Network.from_files(write("Cooks peel pears.\n"), text=True, parser=str(folder))

    with pytest.raises(ctn.CtnError, match=r"'own parser' is not installed.*CTN_PARSER"):
        network.query("Did the cooks peel the ___?")
    monkeypatch.setenv("CTN_PARSER", str(folder))
    assert network.query("Did the cooks peel the ___?").word[0] == "pear"


def test_names_contractions_and_unknown_words_are_noted_and_refuse_nothing(english):
    ranking = english.query("Zeke didn't eat the zorky ___!")
    assert ranking.read_as == "someone (subject) + eat (verb) + ___ (object)"
    assert len(ranking) == 10
    for part in ("zorky", "Zeke", "didn't"):
        assert part in ranking.reading_note


def test_only_models_that_read_roles_get_pronouns(english):
    compared = ctn.comparison(english, "Why did she drink the ___?", ["ctn", "ctn-expect"])
    assert compared.answers["ctn"].query.cue.words == ("drink",)
    assert compared.answers["ctn-expect"].query.cue.words == ("she", "drink")


def test_a_sentence_with_no_content_word_is_still_answered(english):
    assert len(english.query("It was very ___.")) == 10


def test_an_open_place_is_in_doubt_until_something_settles_it(reader):
    typed = "The shop was ___."
    assert reader.read(typed).pos == "adj"
    assert reader.read(typed).doubt == "the blank may be a verb"
    assert reader.read(typed, pos="adj").doubt is None

    (reading,) = reader.read_many([Request(typed, candidates=("robbed", "sold"))])
    assert (str(reading), reading.doubt) == ("___ (verb) + shop (object)", None)


def test_a_verb_s_own_form_shows_the_voice(reader):
    requests = [Request("The dog was ___.", candidates=(verb,)) for verb in ("eating", "eaten")]
    assert [reading.cue.roles for reading in reader.read_many(requests)] == [
        ("subject",),
        ("object",),
    ]


def test_the_candidates_of_a_context_share_one_reading_in_any_order(english):
    words = ["robbed", "empty", "sold"]
    items = pd.DataFrame({"cue": "The shop was ___.", "word": words})
    scored = ctn.score(english, items, "cue", "word", "ctn-expect")
    backwards = ctn.score(english, items[::-1], "cue", "word", "ctn-expect")
    assert set(scored["role_used"]) == {"verb"}
    assert list(scored["ctn-expect"]) == list(backwards["ctn-expect"])[::-1]


def test_a_whole_sentence_gets_its_blank_where_it_has_the_candidate(english):
    cues = ["Yesterday the boy ate the apple.", "Yesterday the boy ate the ___."]
    items = pd.DataFrame({"cue": cues, "word": "apple"})
    with_word, with_blank = ctn.score(english, items, "cue", "word", "ctn-expect")["ctn-expect"]
    assert with_word == with_blank


def test_two_blanks_cost_only_their_own_row(english):
    items = pd.DataFrame({"cue": ["The ___ ate the ___.", "Who ate the ___?"], "word": "apple"})
    scored = ctn.score(english, items, "cue", "word", "ctn-expect")
    assert list(scored["ctn-expect"].isna()) == [True, False]
    assert "2 blanks" in scored["ctn-expect_note"][0]


def test_no_jumble_of_words_and_marks_stops_the_reader(reader):
    words = "the a The dog Tom ate was by to of up not n't 's and that {saw} 3 é 犬"
    marks = '___ [MASK] _ # . ... ? , " ( - {} 🙂 \t \n \x00 \u200b'
    pieces = f"{words} {marks}".split(" ")
    rng = random.Random(0)
    requests = []
    for _ in range(300):
        text = rng.choice(["", " ", " "]).join(rng.choices(pieces, k=rng.randrange(9)))
        role = rng.choice([None, None, "verb", "with", "modifier", "none"])
        requests.append(Request(text, role, candidates=tuple(rng.choices(pieces, k=2))))

    for reading in reader.read_many(requests):
        assert reading.fault is None or "blanks" in reading.fault
        assert len(reading.cue.roles) in (0, len(reading.cue.words))


def test_a_command_reads_a_sentence_without_importing_torch(write):
    corpus = str(write(village.text(), "v.conllu"))
    program = (
        "import sys\n"
        "from ctn.cli import main\n"
        f"main(['query', 'Who milked the ___?', '--from', {corpus!r}], standalone_mode=False)\n"
        "print('spacy' in sys.modules, 'torch' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout.split()[-2:] == ["True", "False"], result.stderr
    assert "cow" in result.stdout

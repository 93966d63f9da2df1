from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

import ctn
from ctn.store.neo4j.writes import room
from ctn.util.errors import StoreError
from ctn.util.tables import records
from tests.helpers import network_of

APPENDS = 5
SECONDS_BETWEEN_QUERIES = 0.3
"""Short enough to query during each append, and long enough to leave the writers a core."""


def addition(side, turn):
    return [("hub", f"{side}{turn}"), (("hub", "base"), f"{side}{turn}")]


def network_after(lefts, rights):
    added = [
        tree
        for side, turns in (("l", lefts), ("r", rights))
        for n in range(turns)
        for tree in addition(side, n)
    ]
    return network_of([("hub", "base"), *added])


def answer(network):
    return [
        (word, round(score, 9), together)
        for _, word, score, together, _ in records(network.query("hub", top=0))
    ]


@pytest.mark.parametrize("at_once", [True, False])
def test_eight_clients_query_while_two_append(store, monkeypatch, at_once):
    monkeypatch.setattr(room, "fits_one_transaction", lambda *_: at_once)
    store.save(network_after(0, 0), "company", replace=True)
    existed = [answer(network_after(a, b)) for a in range(APPENDS + 1) for b in range(APPENDS + 1)]
    finished = Event()

    def append(side):
        with ctn.connect() as own:
            for turn in range(APPENDS):
                stored = own.save(network_of(addition(side, turn)), "company", append=True)
                assert f"{side}{turn}" in [word for word, *_ in answer(stored)]

    def ask(in_the_client):
        with ctn.connect() as own:
            network = own.network("company")
            answers = []
            while not finished.wait(SECONDS_BETWEEN_QUERIES) or not answers:
                asked = network.load() if in_the_client else network
                answers.append(answer(asked))
            return answers

    with ThreadPoolExecutor(10) as pool:
        readers = [pool.submit(ask, n % 4 == 0) for n in range(8)]
        try:
            list(pool.map(append, "lr"))
        finally:
            finished.set()
    for answers in (reader.result() for reader in readers):
        assert all(found in existed for found in answers)
        assert [len(found) for found in answers] == sorted(len(found) for found in answers)
    assert answer(store.network("company")) == existed[-1]
    assert store.network("company").faults() == []


def test_of_two_builds_under_one_name_one_is_refused(empty_store):
    with ThreadPoolExecutor(2) as pool:
        builds = [pool.submit(empty_store.save, network_after(n, 0), "twice") for n in (1, 2)]
    assert sorted(isinstance(build.exception(), StoreError) for build in builds) == [False, True]
    assert len(empty_store.networks()) == 1


@pytest.mark.parametrize(
    "left", ["RETURN 'nothing'", "CREATE INDEX ctn_lock FOR (n:CtnLock) ON (n.name)"]
)
def test_several_first_writers_make_the_lock_whatever_a_crash_left_of_it(empty_store, left):
    empty_store.cypher("DROP CONSTRAINT ctn_lock IF EXISTS")
    empty_store.cypher(left)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: empty_store.save(network_after(1, 0), name), "abcd"))
    assert list(empty_store.networks()["name"]) == list("abcd")
    assert "ctn_lock" in list(empty_store.cypher("SHOW CONSTRAINTS YIELD name")["name"])

"""What only a large network needs: quick writes, a background sweep, and arrays on disk."""

import shutil
import sys
import time

import numpy as np
import psutil
import pytest

import ctn
from ctn.api.store import Store
from ctn.corpora.reading import corpus_of
from ctn.server.private import PrivateServer
from ctn.store.neo4j import tables
from ctn.store.neo4j.comparing import StoredGraph
from ctn.store.neo4j.writes import appending, building, room, writer
from ctn.util import spilling
from ctn.util.errors import StoreError
from ctn.util.garbage_collection import rare_collections
from tests.helpers import (
    AWKWARD,
    KITCHEN,
    WORKED,
    conllu,
    network_of,
    node_count,
    state_of,
)

ODD_TEXT = "".join(
    f"# speaker = {word};,|\n"
    + conllu([word, word, "NOUN", "2", "nsubj"], "cuts cut VERB 0 root", text=f"{word} 😀\x1f")
    for word in AWKWARD
)


def kitchen():
    return ctn.Network(corpus_of((KITCHEN * 2 + ODD_TEXT).split("\n")))


def graph_of(store):
    """Return the one network's nodes and links, with all properties and types but no prefix."""
    nodes = """MATCH (n:Word|Phrase|Sentence|Form) UNWIND keys(n) AS name
        RETURN labels(n), right(n.key, 24), name,
            CASE WHEN name <> 'key' THEN n[name] END, valueType(n[name])"""
    links = """MATCH (a)-[link:PART_OF|PARSED_AS|FILLS]->(b)
        RETURN right(a.key, 24), right(b.key, 24), type(link),
            link.role, link.count, link.weight, link.positions"""
    return [sorted(map(repr, map(list, store.database.run(query)))) for query in (nodes, links)]


def write_by(way, monkeypatch):
    """Have nodes and links made in one way, and return a list that gets the statements."""
    statements = []
    creation = StoredGraph._creation

    def recording(graph, table, rows):
        query, parameters = creation(graph, table, rows)
        statements.append(query)
        return query, parameters

    monkeypatch.setattr(StoredGraph, "_creation", recording)
    if way == "cypher":  # as on a server without the plugin
        monkeypatch.setattr(building, "server_can_create", lambda run: False)
        monkeypatch.setattr(appending, "server_can_create", lambda run: False)
    return statements


def test_the_procedures_make_the_graph_that_cypher_does(empty_store, monkeypatch):
    monkeypatch.setattr(tables, "BATCH", 20)
    name = 'it\'s "n"'
    graphs = {}
    for way in ("procedures", "cypher"):
        with monkeypatch.context() as patch:
            statements = write_by(way, patch)
            empty_store.save(kitchen(), name, replace=True)
            built = graph_of(empty_store)
            stored = empty_store.save(network_of(WORKED), name, append=True)
        assert {"CALL ctn." in query for query in statements} == {way == "procedures"}
        assert stored.faults() == []
        graphs[way] = built, graph_of(empty_store)
    assert graphs["procedures"] == graphs["cypher"]


@pytest.mark.parametrize("options", [{"replace": True}, {"append": True}], ids=str)
@pytest.mark.parametrize("failing", ["Phrase", "PART_OF", "the arrays"])
def test_a_failure_on_any_thread_stores_nothing(empty_store, monkeypatch, options, failing):
    def create(graph, table, rows):
        if table.name == failing:
            raise StoreError("It failed.")
        usual_create(graph, table, rows)

    def refuse(*arguments):
        raise StoreError("It failed.")

    empty_store.save(network_of(WORKED), "n")
    before = state_of(empty_store), graph_of(empty_store), node_count(empty_store)
    usual_create = StoredGraph.create
    monkeypatch.setattr(StoredGraph, "create", create)
    if failing == "the arrays":
        monkeypatch.setattr(building, "stage_arrays", refuse)
    with pytest.raises(StoreError, match="It failed"):
        empty_store.save(kitchen(), "n", **options)
    assert (state_of(empty_store), graph_of(empty_store), node_count(empty_store)) == before


@pytest.mark.parametrize(
    "ended_by", ["the server", "the next command", "a command with NEO4J_URI", "the next write"]
)
def test_a_large_network_is_gone_at_once_and_its_nodes_soon(empty_store, monkeypatch, ended_by):
    monkeypatch.setattr("ctn.api.store.SWEPT_AT_ONCE", 0)
    empty_store.save(network_of(WORKED), "other")
    before = state_of(empty_store), node_count(empty_store)
    ctn.compare(empty_store.save(kitchen(), "n"), "cut bread")
    with monkeypatch.context() as patch:
        if ended_by != "the server":  # as if the server had been stopped
            patch.setattr(Store, "sweep_later", lambda _: None)
        empty_store.drop("n")
    assert state_of(empty_store) == before[0]
    assert ended_by == "the server" or node_count(empty_store) > before[1]
    if ended_by == "the next command":
        ctn.connect().close()
    if ended_by == "a command with NEO4J_URI":
        ctn.connect(PrivateServer().start(), password=PrivateServer().password()).close()
    if ended_by == "the next write":
        with writer.writing(empty_store.database, "n"):
            assert node_count(empty_store) == before[1]
    deadline = time.monotonic() + 60
    while node_count(empty_store) != before[1] and time.monotonic() < deadline:
        time.sleep(0.05)
    assert node_count(empty_store) == before[1]
    assert empty_store.network("other").faults() == []


def test_a_network_that_will_not_fit_is_refused_before_it_is_written(
    empty_store, monkeypatch, home
):
    empty_store.save(network_of(WORKED), "n")
    before = state_of(empty_store), node_count(empty_store)
    for owner, name, value, message in [
        (
            room,
            "_DISK_PER_TEXT_BYTE",
            shutil.disk_usage(home).total,
            r"needs about [\d.]+ GB of space, and the disk of",
        ),
        (
            room,
            "_HEAP_PER_NODE",
            psutil.virtual_memory().total,
            r"needs a heap of about .* Set CTN_HEAP=\d+g",
        ),
    ]:
        for options in ({"replace": True}, {"append": True}):
            with monkeypatch.context() as patch, pytest.raises(StoreError, match=message):  # noqa: PT012
                patch.setattr(owner, name, value)
                patch.setattr(writer.Writer, "stage", None)
                empty_store.save(network_of(["(new words)"]), "n", **options)
    assert (state_of(empty_store), node_count(empty_store)) == before


def test_arrays_on_disk_are_those_in_memory(empty_store, monkeypatch, home):
    plain = kitchen().structure.all_arrays()
    monkeypatch.setattr(spilling, "LARGE", 1)
    network = kitchen()
    for name, array in network.structure.all_arrays().items():
        assert np.array_equal(array, plain[name]), name
    assert not network.structure.graph.weights.flags.owndata
    assert not [file for file in (home / "arrays").iterdir() if file.is_file()]
    empty_store.save(network, "n")
    assert empty_store.save(kitchen(), "n", append=True, again=True).faults() == []


def test_a_batch_is_let_go_as_soon_as_it_is_written(empty_store):
    batch = bytes(1000)
    references = sys.getrefcount(batch)
    parameters = {"batch": batch}
    with rare_collections():
        empty_store.database.write(("RETURN $batch", parameters))
        empty_store.database.run("RETURN $batch", **parameters)
        assert parameters.pop("batch") is batch
        assert sys.getrefcount(batch) == references

"""Writing to Neo4j, beside the usual way; and the demo."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np

from benchmarks.common import Figure, command, english, faster, fresh_server, seconds, under
from ctn.api.store import Store
from ctn.server.private import PrivateServer
from ctn.store.neo4j.header import Header, new_id
from ctn.store.neo4j.tables import Rows, Tables

BATCH = 20_000


def plain_write(store: Store, header: Header) -> None:
    """Write a network's graph in UNWIND batches of maps, matching nodes by their indexed key."""

    def send(query: str, rows: list[object]) -> None:
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            store.database.run(f"UNWIND $rows AS row {query}", rows=batch, name=header.name)

    tables = Tables(header, english().structure)
    keys = []  # of every node, by its number
    labels = []
    for table in tables.of_nodes:
        rows = table.rows(np.array(table.nodes))
        keys += rows.columns["key"]
        labels += [table.name] * table.size
        send(f"CREATE (n:{table.name}) SET n = row, n.network = $name", _as_maps(rows))

    for table in tables.of_links:
        rows = table.rows(np.array(table.nodes))
        starts = rows.nodes if table.outward else rows.others
        ends = rows.others if table.outward else rows.nodes
        links_by_labels = defaultdict(list)
        for start, end, values in zip(starts.tolist(), ends.tolist(), _as_maps(rows), strict=True):
            links_by_labels[labels[start], labels[end]].append([keys[start], keys[end], values])
        for (start_label, end_label), links in links_by_labels.items():
            match = f"MATCH (a:{start_label} {{key: row[0]}}) MATCH (b:{end_label} {{key: row[1]}})"
            send(f"{match} CREATE (a)-[link:{table.name}]->(b) SET link = row[2]", links)


def _as_maps(rows: Rows) -> list[dict[str, object]]:
    columns = rows.columns.items()
    return [{name: values[row] for name, values in columns} for row in range(len(rows.nodes))]


def store() -> Iterator[Figure]:
    with fresh_server() as store:
        header = replace(store.save(english(), "first").header, name="plain")
        ours = []
        plain = []
        for turn in range(3):  # in turns, as the machine's speed drifts
            plain.append(seconds(partial(plain_write, store, replace(header, build=new_id()))))
            ours.append(seconds(partial(store.save, english(), f"ours {turn}")))
        yield faster("writing, beside plain UNWIND batches", median(ours), median(plain), 2)


def demo() -> Iterator[Figure]:
    with fresh_server():
        PrivateServer().stop()
        demo_seconds, _ = command("demo")
        yield under("ctn demo, with the server's start", demo_seconds, 60)

"""All-or-nothing writes, by one writer to a network at a time."""

import shutil
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from queue import SimpleQueue
from threading import Event
from typing import Any

import numpy as np

from ctn.store.neo4j import arrays, cypher
from ctn.store.neo4j.database import Database, Run
from ctn.store.neo4j.header import Header, network_folder, new_id
from ctn.store.neo4j.reading import find_header, under, unknown_network
from ctn.util.errors import CtnError, StoreError
from ctn.util.progress import log, progress

Statement = tuple[str, dict[str, Any]]
"""Cypher with its parameters."""

LANES = 3
"""Batches under way at once."""


def _lanes(prefix: str) -> list[str]:
    """Return the locks of a prefix's batches. A killed writer's last batch can outlive it, and a sweep must wait."""
    return [f"\n{prefix} {lane}" for lane in range(LANES)]  # no network's name holds a line break


@dataclass
class Writer:
    """The holder of one network's lock.

    What goes through `run` is committed together with the lock's release, so it counts only if the lock was never
    lost. What is too large for one transaction goes through `send`, under a prefix from `stage`.
    """

    database: Database
    run: Run
    name: str
    header: Header | None

    def existing(self) -> Header:
        """Return the header of the network, which must exist."""
        if self.header is None:
            raise unknown_network(self.run, self.name)
        return self.header

    def stage(self) -> str:
        """Return a new prefix. All that is written under it is a leftover unless this write is committed."""
        prefix = new_id()
        self.database.run(cypher.MARK_LEFTOVER, name=self.name, prefix=prefix)
        return prefix

    def send(self, prefix: str, statements: Iterable[Statement]) -> np.ndarray:
        """Run statements for a staged prefix, several at once. Return the ids that they gave, in order."""
        lanes: SimpleQueue[str] = SimpleQueue()
        for lane in _lanes(prefix):
            lanes.put(lane)

        def write(lane: str, statement: str, parameters: dict[str, Any]) -> np.ndarray:
            try:
                found = self.database.write(cypher.LOCK, statement, lock=lane, **parameters)
            except BaseException:
                failed.set()
                raise
            finally:
                lanes.put(lane)
            return np.array(found[0][0] if found else (), np.int64)

        sent, failed = [], Event()
        with ThreadPoolExecutor(LANES) as pool:
            for statement in statements:
                if failed.is_set():
                    break
                sent.append(pool.submit(write, lanes.get(), *statement))
        return np.concatenate([np.zeros(0, np.int64), *(future.result() for future in sent)])

    def point_at(self, header: Header | None) -> None:
        """Make `header` the network's, or with None drop the network. What it no longer uses becomes a leftover."""
        before, after = (h.prefixes if h else set() for h in (self.header, header))
        for prefix in before - after:
            self.run(cypher.MARK_LEFTOVER, name=self.name, prefix=prefix)
        for prefix in after - before:
            self.run(cypher.UNMARK_LEFTOVER, prefix=prefix)
        query = cypher.DELETE_NETWORK if not header else cypher.UPDATE_NETWORK if self.header else cypher.CREATE_NETWORK
        self.run(query, name=self.name, properties=header and asdict(header))
        self.header = header


@contextmanager
def writing(database: Database, name: str, staged: str | None = None) -> Iterator[Writer]:
    """Yield the writer of a network, once no other holds it. A writer that dies lets go with its connection.

    `staged` is a prefix that is marked as a leftover already, and that this write will use.
    """
    _prepare(database)
    try:
        with _locked(database, name) as writer:
            for prefix, _ in database.run(cypher.LEFTOVERS, name=name):
                if prefix != staged:  # what a killed writer left may be taking the room that this one needs
                    _sweep(database.run, prefix)
            yield writer
    except Exception:
        with suppress(CtnError):
            _tidy(database, name)
        raise
    try:
        _tidy(database, name)
    except CtnError as error:
        log.warning("The write is complete, but old data is left for the next one to sweep up. %s", error)


@contextmanager
def _locked(database: Database, name: str) -> Iterator[Writer]:
    with database.transaction() as run:
        run(cypher.LOCK, lock=name)
        yield Writer(database, run, name, find_header(run, name))


def _prepare(database: Database) -> None:
    online = {row["name"] for row in database.run(cypher.ONLINE_INDEXES)}
    missing = [statement for name, statement in cypher.SCHEMA.items() if name not in online]
    if "ctn_lock" not in online:
        # A server that dies while it makes the constraint leaves its index, which locks nothing and never gets ready.
        with suppress(StoreError):  # another client has made the constraint meanwhile
            database.write(cypher.DROP_LOCK_INDEX)
    for statement in missing:
        try:
            database.write(statement)
        except StoreError as error:
            if "AlreadyExists" not in getattr(error.__cause__, "code", ""):  # another client made it meanwhile
                raise
    if missing:
        with progress("Indexing"):
            database.run(cypher.AWAIT_INDEXES)


def _tidy(database: Database, name: str) -> None:
    """Sweep up what this write retired, or staged in vain."""
    with _locked(database, name) as writer:
        for prefix, later in database.run(cypher.LEFTOVERS, name=name):
            if not later:
                _sweep(database.run, prefix)
        if writer.header:
            arrays.drop_old_copies(writer.header)
            used = {model["file"] for model in under(writer.run, cypher.UNDER["Model"], writer.header.uid)}
            for file in network_folder("models", writer.header.uid).glob("*"):
                if file.name not in used:
                    file.unlink()


def _sweep(run: Run, prefix: str) -> None:
    for lane in _lanes(prefix):
        run(cypher.LOCK, lock=lane)
    with progress("Removing old data", len(cypher.SWEEP)) as advance:
        for statement in cypher.SWEEP.values():
            run(statement, prefix=prefix)
            advance(1)
    for kind in ("models", "arrays"):
        shutil.rmtree(network_folder(kind, prefix), ignore_errors=True)
    run(cypher.UNMARK_LEFTOVER, prefix=prefix)

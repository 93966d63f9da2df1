"""All-or-nothing writes, by one writer to a network at a time."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from ctn.errors import CtnError, StoreError
from ctn.folders import home
from ctn.progress import log, progress
from ctn.store import cypher
from ctn.store.database import Database, Run
from ctn.store.reading import find_header, nodes, unknown_network
from ctn.store.records import Header, new_id


def model_folder(uid: str) -> Path:
    """Return the folder of a network's model files."""
    if not uid.isalnum():
        raise StoreError(f"{uid!r} is not a network's id. Undo what changed it in the graph.")
    return home() / "models" / uid


@dataclass
class Writer:
    """The holder of one network's lock.

    What goes through `run` is committed together with the lock's release, so it counts only if the lock was never
    lost. What is too large for one transaction goes through `database`, under a prefix from `stage`.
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

    def point_at(self, header: Header | None) -> None:
        """Make `header` the network's, or with None drop the network. What it no longer uses becomes a leftover."""
        before, after = ({h.build, h.uid} if h else set() for h in (self.header, header))
        for prefix in before - after:
            self.run(cypher.MARK_LEFTOVER, name=self.name, prefix=prefix)
        for prefix in after - before:
            self.run(cypher.UNMARK_LEFTOVER, prefix=prefix)
        query = cypher.DELETE_NETWORK if not header else cypher.UPDATE_NETWORK if self.header else cypher.CREATE_NETWORK
        self.run(query, name=self.name, properties=header and asdict(header))
        self.header = header


@contextmanager
def writing(database: Database, name: str) -> Iterator[Writer]:
    """Yield the writer of a network, once no other holds it. A writer that dies lets go with its connection."""
    _prepare(database)
    try:
        with _locked(database, name) as writer:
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
        run(cypher.LOCK, name=name)
        yield Writer(database, run, name, find_header(run, name))
        run(cypher.UNLOCK, name=name)


def _prepare(database: Database) -> None:
    online = {row["name"] for row in database.run(cypher.ONLINE_INDEXES)}
    missing = [statement for name, statement in cypher.SCHEMA.items() if name not in online]
    for statement in missing:
        try:
            database.run_repeatable(statement)
        except StoreError as error:
            if "AlreadyExists" not in getattr(error.__cause__, "code", ""):  # another client made it meanwhile
                raise
    if missing:
        database.run(cypher.AWAIT_INDEXES)


def _tidy(database: Database, name: str) -> None:
    """Sweep up what this write retired, and what a killed one left."""
    with _locked(database, name) as writer:
        for (prefix,) in database.run(cypher.LEFTOVERS, name=name):
            with progress("Removing old data", len(cypher.SWEEP)) as advance:
                for statement in cypher.SWEEP.values():
                    database.run(statement, prefix=prefix)
                    advance(1)
            shutil.rmtree(model_folder(prefix), ignore_errors=True)
            database.run(cypher.UNMARK_LEFTOVER, prefix=prefix)
        if writer.header:
            used = {model["file"] for model in nodes(writer.run, cypher.BY_PREFIX["Model"], prefix=writer.header.uid)}
            for file in model_folder(writer.header.uid).glob("*"):
                if file.name not in used:
                    file.unlink()

"""A network in Neo4j."""

from collections.abc import Callable
from dataclasses import asdict
from typing import TypeVar

import pandas as pd

from ctn.models.graph_scorer import GraphScorer
from ctn.models.saved import ModelsInMemory
from ctn.network.structure import Structure
from ctn.store.archive import Contents
from ctn.store.base import INFO, BaseNetwork
from ctn.store.memory import Network
from ctn.store.neo4j import cypher
from ctn.store.neo4j.arrays import mapped_structure
from ctn.store.neo4j.checking import network_faults
from ctn.store.neo4j.database import Database
from ctn.store.neo4j.header import Header
from ctn.store.neo4j.models import StoredModels
from ctn.store.neo4j.procedures import ServerScorer, server_models
from ctn.store.neo4j.reading import find_header, unknown_network
from ctn.util.errors import CtnError, StoreError

T = TypeVar("T")

_READ_ATTEMPTS = 50


class StoredNetwork(BaseNetwork):
    """A network in the graph. Its arrays are mapped from the home's copy, and graph models answer in the server."""

    def __init__(self, database: Database, name: str) -> None:
        self.database, self.name = database, name
        self.saved = StoredModels(database, name, lambda: self.header)
        self._header: Header | None = None  # set while a consistent read is under way
        self._mapped: tuple[Header, Structure] | None = None

    @property
    def header(self) -> Header:
        """The :Network node, as it is now, or as the read that is under way found it."""
        return self._header or self._settled_header()

    def _settled_header(self) -> Header:
        with self.database.transaction(commit=False) as run:
            header = find_header(run, self.name, cypher.SETTLED_NETWORK)
        if header is None:
            raise unknown_network(self.database.run, self.name)
        return header

    def consistently(self, read: Callable[[], T]) -> T:
        """Return what `read` finds, starting again whenever a write was committed while it ran."""
        if self._header:
            return read()
        try:
            for _ in range(_READ_ATTEMPTS):
                self._header = self._settled_header()
                try:
                    result = read()
                except (CtnError, LookupError, TypeError, ValueError):  # half-deleted nodes can cause any of these
                    if self._settled_header() == self._header:
                        raise
                else:
                    if self._settled_header() == self._header:
                        return result
        finally:
            self._header = None
        raise StoreError(f"The network {self.name!r} keeps changing. Try again when the writes to it have ended.")

    @property
    def digest(self) -> str:
        return self.header.digest

    @property
    def structure(self) -> Structure:
        if not (self._mapped and self._mapped[0] == self.header):
            self._mapped = self.consistently(lambda: (self.header, mapped_structure(self.database.run, self.header)))
        return self._mapped[1]

    def in_server(self, model: str, local: GraphScorer) -> GraphScorer | None:
        if model not in server_models(self.database.run):
            return None
        return ServerScorer(local, self.database.run, self.name, model)

    def info(self) -> pd.DataFrame:
        return pd.DataFrame([asdict(self.header)], columns=INFO)

    def load(self, *, whole: bool = False) -> Network:
        """Return the network as it is now, to be used without the server; if `whole`, with its models and scores."""
        return Network.of(self.contents() if whole else Contents(self.name, self.structure, ModelsInMemory()))

    def faults(self) -> list[str]:
        """Return what is damaged in the stored network: nothing, if it is sound."""
        return self.consistently(lambda: list(network_faults(self.database.run, self.header, self.saved)))

"""A connection to Neo4j whose failures are ctn's errors."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

import neo4j
from neo4j import exceptions

from ctn import __version__
from ctn.store.neo4j import cypher
from ctn.store.neo4j.refusals import Refusals
from ctn.util.errors import ServerError

if TYPE_CHECKING:
    from ctn.server.private import PrivateServer

OLDEST_SERVER = (5, 26)
_AGENT = f"ctn/{__version__} (process {os.getpid()})"
"""The name under which the server lists this process's connections."""

logging.getLogger("neo4j").addHandler(logging.NullHandler())  # what it logs, it also raises

Records = list[neo4j.Record]
Statement = tuple[str, dict[str, Any]]
"""Cypher with its parameters."""


class Run(Protocol):
    """Runs one statement. Users' text travels only as parameters."""

    def __call__(self, query: str, /, **parameters: Any) -> Records: ...


class Database:
    """One database of one server.

    Parameters
    ----------
    name : str, optional
        The database, if it is not the server's default one.
    cure : str
        What to tell a user when the server cannot be reached or refuses the password.
    server : PrivateServer, optional
        The server, if it is ctn's own.
    """

    def __init__(
        self,
        uri: str,
        user: str,
        password: str | None,
        name: str | None,
        cure: str,
        server: "PrivateServer | None" = None,
    ) -> None:
        self._login = None if password is None else (user, password)
        self._name = name
        self._cure = cure
        self.server = server

        self.address = re.sub(r"(?<=//).*@", "", uri)  # without any "user:password@"
        self._refusals = self._new_refusals()
        if self.address != uri:
            raise ServerError(
                "The server's address holds a login. Put it in NEO4J_USERNAME and NEO4J_PASSWORD."
            )

        malformed = ServerError(f"{uri!r} is no Neo4j address. Write it as bolt://HOST:7687.")
        if not uri.startswith(("bolt", "neo4j")):
            raise malformed
        try:
            self.driver = self._new_driver()
        except (ValueError, exceptions.ConfigurationError):
            raise malformed from None

        try:
            self.version = self._checked_version()
        except BaseException:
            self.driver.close()
            raise

    def _new_refusals(self) -> Refusals:
        if self.server is None:  # what befalls someone else's server cannot be seen from here
            return Refusals(self.address, self._name, self._cure, mishap=lambda: None)
        process_id = self.server.status()["pid"]
        mishap = partial(self.server.mishap, process_id)
        return Refusals(self.address, self._name, self._cure, mishap)

    def _new_driver(self) -> neo4j.Driver:
        return neo4j.GraphDatabase.driver(
            self.address,
            auth=self._login,
            user_agent=_AGENT,
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            connection_timeout=10,  # this and the next three are in seconds
            liveness_check_timeout=1,  # the server may have been restarted since the last statement
            max_transaction_retry_time=10,
            initial_retry_delay=0.05,
            fetch_size=-1,  # all records of a result at once
        )

    def _checked_version(self) -> str:
        (kernel,) = self.run(cypher.server.VERSION)
        version = kernel["versions"][0]
        numbers = [int(digits) for digits in re.findall(r"\d+", version)]
        major_and_minor = tuple(numbers[:2])
        if major_and_minor < OLDEST_SERVER:
            raise ServerError(
                f"{self.address} runs Neo4j {version}. "
                "Upgrade it to 5.26 or later, or unset NEO4J_URI."
            )
        return version

    def has_company(self) -> bool:
        """Tell whether another transaction is open, or another process of ctn is connected.

        Such a process may be about to write.
        """
        agents = [agent or "" for (agent,) in self.run(cypher.server.USER_AGENTS)]
        has_other_ctn = any(agent.startswith("ctn/") and agent != _AGENT for agent in agents)
        transactions = self.run(cypher.server.CLIENT_TRANSACTIONS)
        has_other_transaction = len(transactions) > 1  # one of them is this very question
        return has_other_transaction or has_other_ctn

    def run(self, query: str, /, **parameters: Any) -> Records:
        """Run a statement as a transaction of its own.

        It is never repeated after a failure, since it may have been committed.
        """
        with self._session() as session:
            return _all_records(session.run(query, parameters))

    def write(self, *statements: Statement) -> Records:
        """Run statements in one transaction, and return the last one's records.

        The driver runs it again after a deadlock or a lost connection, but never if it may have
        been committed.
        """

        def run_all(transaction: neo4j.ManagedTransaction) -> Records:
            records: Records = []
            for query, parameters in statements:
                records = _all_records(transaction.run(query, parameters))
            return records

        with self._session() as session:
            return session.execute_write(run_all)

    @contextmanager
    def transaction(
        self, *, commit: bool = True, metadata: dict[str, str] | None = None
    ) -> Iterator[Run]:
        """Yield a function that runs statements in one transaction. An error undoes them all.

        Other clients see the `metadata` in ``SHOW TRANSACTIONS``.
        """
        with self._session() as session:
            # 0 stands for no time limit. A writer's lock must outlast a server's time-out.
            transaction = session.begin_transaction(metadata, timeout=0)

            def run(query: str, /, **parameters: Any) -> Records:
                with self._translated():
                    return _all_records(transaction.run(query, parameters))

            yield run
            if commit:
                transaction.commit()
            else:
                transaction.rollback()

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        """Yield a session. Closing it rolls back what is not committed."""
        with self._translated():
            session = self.driver.session(database=self._name)
            try:
                yield session
            except Exception:
                with suppress(exceptions.DriverError, exceptions.Neo4jError):
                    session.close()
                raise
            except BaseException:
                # Ctrl-C can leave a message half read, and an orderly close would wait for a query
                # or a lock. So the whole driver is replaced.
                interrupted_driver = self.driver
                self.driver = self._new_driver()
                with suppress(Exception):
                    interrupted_driver.close()
                raise
            session.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        """Turn the driver's errors into ctn's."""
        try:
            yield
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            raise self._refusals.translate(error) from error


def _all_records(result: neo4j.Result) -> Records:
    records = list(result)
    # The driver keeps its own dict of the parameters in a cycle of references. The batches of a
    # large write would pile up there until Python's next collection of garbage.
    kept_parameters = result.consume().parameters
    if kept_parameters:
        kept_parameters.clear()
    return records

"""Estimating whether a write will fit the disk and the server's heap.

The constants were measured on English text.
"""

import math
import re
import shutil

from ctn.network.structure import Structure
from ctn.store.neo4j import cypher
from ctn.store.neo4j.database import Database
from ctn.util.errors import StoreError
from ctn.util.folders import home

# Bytes on disk
_DISK_PER_NODE = 330  # a word, a form or a phrase
_DISK_PER_LINK = 80
_DISK_PER_SENTENCE = 600
_DISK_PER_TEXT_BYTE = 4
_ARRAYS_PER_CORPUS_BYTE = 4
"""All of a network's arrays, as a multiple of those of its corpus."""
_COPIES_OF_ARRAYS = 1.5
"""The arrays lie in the home and, compressed, in the graph."""

# Bytes of the server's heap
_HEAP_PER_NODE = 40  # while activation spreads
_HEAP_PER_TREE_NODE = 8_000  # in a transaction, for each word and phrase of the trees it appends
_HEAP_PER_WRITTEN_LINK = 2_000  # in a transaction, for any other link
_HEAP_MARGIN = 1.3
"""The heap that is recommended, as a multiple of what is needed."""
_SHARE_FOR_CHANGES = 0.5
"""The rest of a transaction's memory is left for what its statements read."""

_UNITS = {"B": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30, "TiB": 1 << 40}
# What is assumed of a server that does not tell
_ASSUMED_HEAP = 1 * _UNITS["GiB"]
_ASSUMED_TRANSACTION_LIMIT = 32 * _UNITS["MiB"]


def check_room(database: Database, structure: Structure, kept: Structure | None = None) -> None:
    """Refuse a network that the private server could not store or answer from.

    The event models' arrays are not derived for this. So `check_heap` again once they are there.
    In an append, `kept` is the earlier network, whose nodes and links are on the disk already.
    """
    if database.server is None:
        return
    corpus_bytes = sum(array.nbytes for array in structure.corpus.arrays.values())
    array_bytes = _ARRAYS_PER_CORPUS_BYTE * corpus_bytes
    needed_disk = _COPIES_OF_ARRAYS * array_bytes + _graph_bytes(structure)
    if kept is not None:
        needed_disk -= _graph_bytes(kept)
    free_disk = shutil.disk_usage(database.server.folder).free
    if needed_disk > free_disk:
        raise StoreError(
            f"This network needs about {_size_text(needed_disk)} of space, and the disk of "
            f"{home()} has {_size_text(free_disk)}. Free some, set CTN_HOME to a folder on a "
            "larger disk, or take part of the corpus with --sample."
        )
    check_heap(database, structure)


def check_heap(database: Database, structure: Structure) -> None:
    """Refuse a network if the private server could not hold the arrays that it has so far."""
    if database.server is None:
        return
    # The procedures keep the derived arrays, and the vocabulary.
    kept_arrays = [*structure.arrays.values(), structure.corpus.arrays["vocabulary"]]
    kept_bytes = sum(array.nbytes for array in kept_arrays)
    needed_heap = kept_bytes + _HEAP_PER_NODE * structure.graph.size
    heap = _heap(database)
    if needed_heap > heap:
        recommended_gigabytes = math.ceil(_HEAP_MARGIN * needed_heap / _UNITS["GiB"])
        raise StoreError(
            "To answer from this network the server needs a heap of about "
            f"{_size_text(needed_heap)}, and it has {_size_text(heap)}. "
            f"Set CTN_HEAP={recommended_gigabytes}g and run `ctn server stop`, or take part of the "
            "corpus with --sample."
        )


def fits_one_transaction(database: Database, tree_nodes: int, links: int) -> bool:
    """Tell whether the server has the memory for a write in one transaction.

    Parameters
    ----------
    tree_nodes : int
        The words and phrases in the trees that the write appends.
    links : int
        The other links that it makes or changes.
    """
    needed = _HEAP_PER_TREE_NODE * tree_nodes + _HEAP_PER_WRITTEN_LINK * links
    return needed <= _transaction_limit(database)


def _transaction_limit(database: Database) -> float:
    """Return the bytes that a transaction's changes may take on this server."""
    try:
        settings = database.run(cypher.server.MEMORY_LIMITS)
    except StoreError:  # only an administrator may ask
        return _ASSUMED_TRANSACTION_LIMIT

    limits: list[float] = [_heap(database)]
    for (setting,) in settings:
        limit = _bytes_in(setting or "0B")
        if limit is None:
            return _ASSUMED_TRANSACTION_LIMIT
        if limit > 0:  # 0 stands for no limit
            limits.append(limit * _SHARE_FOR_CHANGES)
    return min(limits)


def _bytes_in(setting: str) -> float | None:
    """Return the bytes in a setting such as "1.50GiB", or None if it cannot be read."""
    match = re.fullmatch(r"([\d.,]+)(\w+)", setting)
    if match is None:
        return None
    number, unit = match.groups()
    if unit not in _UNITS:
        return None
    return float(number.replace(",", ".")) * _UNITS[unit]  # some locales write a decimal comma


def _graph_bytes(structure: Structure) -> float:
    """Return the space on disk that a network's nodes and links take."""
    corpus = structure.corpus
    nodes = len(structure.words) + len(structure.children) + len(corpus.lexicon.forms)
    links = len(structure.children.values) + len(structure.slots.fillers.values)
    sentences = len(corpus.counts)
    text_bytes = len(corpus.texts.values)
    return (
        _DISK_PER_NODE * nodes
        + _DISK_PER_LINK * links
        + _DISK_PER_SENTENCE * sentences
        + _DISK_PER_TEXT_BYTE * text_bytes
    )


def _heap(database: Database) -> int:
    try:
        return database.run(cypher.server.HEAP)[0][0]
    except StoreError:  # only an administrator may ask
        return _ASSUMED_HEAP


def _size_text(byte_count: float) -> str:
    gigabyte = 1e9
    megabyte = 1e6
    if byte_count >= gigabyte:
        return f"{byte_count / gigabyte:.1f} GB"
    return f"{byte_count / megabyte:.0f} MB"

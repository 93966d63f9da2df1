"""A stored network's arrays: compressed chunks in the graph, and a copy in the home that the client maps."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from isal import isal_zlib as zlib  # zlib's format, at several times its speed

from ctn.network.structure import STORED, Structure
from ctn.store.neo4j import cypher
from ctn.store.neo4j.database import Run
from ctn.store.neo4j.header import Header, Properties, network_folder
from ctn.util.arrays import Arrays
from ctn.util.cache import Cached
from ctn.util.errors import StoreError
from ctn.util.folders import private_folder
from ctn.util.parallel import on_threads

CHUNK = 1 << 20
"""Bytes in a chunk before it is compressed. StoredArrays.java reads the chunks too."""
_OPENING = threading.Lock()
"""numpy reads a file's header with Python's own parser, which early releases of 3.11 cannot run in two threads."""


def chunk_rows(header: Header, arrays: Arrays) -> Iterator[Properties]:
    """Yield :CtnArray nodes. An empty array has one."""
    for name, array in arrays.items():
        data = array.view(np.uint8)
        starts = range(0, len(data) or 1, CHUNK)
        packed = on_threads(lambda part: zlib.compress(part.data, 1), [data[start : start + CHUNK] for start in starts])
        for start, chunk in zip(starts, packed, strict=True):
            yield {"key": f"{header.revision}{name} {start}", "start": start, "size": len(data), "data": chunk}


def fetch(run: Run, header: Header, name: str) -> np.ndarray:
    """Return one array as the graph holds it."""
    chunks = sorted(map(tuple, run(cypher.CHUNKS, prefix=f"{header.revision}{name} ")))
    data = bytearray()
    with suppress(zlib.error, TypeError):  # type: ignore[arg-type]
        for start, size, chunk in chunks:
            data += zlib.decompress(chunk) if start == len(data) else b""
            if len(data) == size:
                return np.frombuffer(data, STORED[name])
    raise StoreError(
        f"The network {header.name!r} has lost part of its array {name!r}. Restore it with `ctn import` or "
        "`ctn build`, and --replace."
    )


def mapped_structure(run: Run, header: Header) -> Structure:
    """Return a network's arrays from the home's copy, fetching those that it lacks."""
    arrays: Arrays = {}
    for name in STORED:
        with suppress(OSError, ValueError, EOFError):
            arrays[name] = _mapped(header, name)
    if lacking := [name for name in STORED if name not in arrays]:
        drop_old_copies(header)
        for name in lacking:
            arrays[name] = keep_copy(header, name, fetch(run, header, name))
    return header.structure(arrays)


def keep_copy(header: Header, name: str, array: np.ndarray) -> np.ndarray:
    """Put an array in the home and return it mapped, or as it is if the home has no room."""
    try:
        private_folder("arrays", _folder(header).name)
        _copy(header, name).fill(lambda file: np.save(file, array))
        return _mapped(header, name)
    except OSError:
        return array


def drop_old_copies(header: Header) -> None:
    """Delete the home's copies of a network's earlier revisions."""
    for file in set(_folder(header).glob("*")) - {_copy(header, name).path for name in STORED}:
        with suppress(OSError):  # Windows keeps a file that some process has mapped
            file.unlink()


def _folder(header: Header) -> Path:
    return network_folder("arrays", header.uid)


def _copy(header: Header, name: str) -> Cached:
    return Cached.of(_folder(header), ".npy", header.revision, header.digest, name)


def _mapped(header: Header, name: str) -> np.ndarray:
    # Copy-on-write arrays have the same type in compiled code as those in memory, so it is compiled only once.
    with _OPENING:
        return np.asarray(np.load(_copy(header, name).path, mmap_mode="c", allow_pickle=False))

"""Keeping large arrays on disk, so that a build needs only the memory of its present step."""

import mmap
import sys
import tempfile
from contextlib import suppress
from weakref import WeakSet

import numpy as np

from ctn.util.arrays import Arrays
from ctn.util.folders import private_folder

LARGE = 64 << 20
"""Bytes in an array that goes to disk."""

_maps: WeakSet[mmap.mmap] = WeakSet()


def spill(arrays: Arrays) -> Arrays:
    """Put mapped files in the place of the large ones among `arrays`, and return those. The files have no name."""
    release()
    for name, array in arrays.items():
        if array.nbytes >= LARGE and not _is_mapped(array):
            # Where the home has no room, the array stays in memory.
            with suppress(OSError), tempfile.TemporaryFile(dir=private_folder("arrays")) as file:
                array.tofile(file)
                file.flush()
                _maps.add(mapped := mmap.mmap(file.fileno(), array.nbytes))
                arrays[name] = np.frombuffer(mapped, array.dtype)
    return arrays


def release() -> None:
    """Hand back the memory that spilled arrays have taken by being read. Windows does that by itself."""
    if sys.platform != "win32":
        for mapped in list(_maps):
            mapped.madvise(mmap.MADV_DONTNEED)


def _is_mapped(array: np.ndarray) -> bool:
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    return isinstance(owner.obj if isinstance(owner, memoryview) else owner, mmap.mmap)

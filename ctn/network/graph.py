"""Weighted links that carry activation both ways, as arrays."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

Cuts = tuple[tuple[int, int], ...]
"""Links, as (from, to), that a spread may not take in that direction."""


class Arrays(NamedTuple):
    """Node u's neighbours and their weights stand at ``starts[u]:starts[u + 1]``; its strength is their sum."""

    starts: np.ndarray
    neighbours: np.ndarray
    weights: np.ndarray
    strengths: np.ndarray


class Graph:
    """Nodes numbered from 0, and links that weigh ``log10(count + 1)``."""

    def __init__(self, size: int, ends: ArrayLike, other_ends: ArrayLike, counts: ArrayLike) -> None:
        """Join each of `ends` to the node beside it in `other_ends`. Counts of the same pair add up."""
        pairs = np.asarray(ends, np.int32), np.asarray(other_ends, np.int32)
        one_way = sparse.csr_array((np.asarray(counts, np.float64), pairs), shape=(size, size))
        self.size = size
        self.matrix = one_way + one_way.T
        self.matrix.data = np.log10(self.matrix.data + 1)
        self.strengths: np.ndarray = self.matrix.sum(axis=1)
        # Unsigned indices spare compiled loops the check for negative ones.
        starts, neighbours = (
            a.astype(np.int32, copy=False).view(np.uint32) for a in (self.matrix.indptr, self.matrix.indices)
        )
        self.arrays = Arrays(starts, neighbours, self.matrix.data, self.strengths)

    @cached_property
    def shares(self) -> np.ndarray:
        """Each node's part of the total strength."""
        return self.strengths / (self.strengths.sum() or 1.0)

    @cached_property
    def islands(self) -> np.ndarray:
        """For each node, the number of its connected component."""
        return sparse.csgraph.connected_components(self.matrix, directed=False)[1]

"""Steps on sparse matrices that the event models' derivations share."""

import numpy as np
from scipy import sparse

DAMPING = 0.75
"""Counts above 1 are raised to this power, since a word's uses are not independent."""
SMOOTHING = 0.75
"""The power to which columns' totals are raised, so that a rare one does not get all the weight."""


def summed(
    rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> sparse.csr_array:
    """Return the matrix in which each value is added to its cell."""
    cells = (rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False))
    # Sums in double precision come out alike in any order of the sentences.
    matrix = sparse.csr_array((values.astype(float), cells), shape=shape)
    return matrix.astype(np.float32)


def damp(counts: sparse.csr_array) -> None:
    """Raise the counts above 1 to the power `DAMPING`, in place."""
    np.power(counts.data, DAMPING, out=counts.data, where=counts.data > 1)


def row_totals(matrix: sparse.csr_array) -> np.ndarray:
    """Return the sum of each row."""
    return matrix @ np.ones(matrix.shape[1])


def column_totals(matrix: sparse.csr_array) -> np.ndarray:
    """Return the sum of each column."""
    return np.ones(matrix.shape[0]) @ matrix


def by_entry(matrix: sparse.csr_array, row_values: np.ndarray) -> np.ndarray:
    """Return, for each entry of a matrix, the value of its row."""
    return row_values.repeat(np.diff(matrix.indptr))


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """Return a matrix with other values in its entries. Those that are now 0 are dropped."""
    entries = (values.astype(np.float32), matrix.indices.copy(), matrix.indptr.copy())
    changed = sparse.csr_array(entries, shape=matrix.shape)
    changed.eliminate_zeros()
    return changed


def chances(weights: sparse.csr_array) -> sparse.csr_array:
    """Return a matrix whose rows are scaled to sum to 1."""
    return with_values(weights, weights.data / by_entry(weights, row_totals(weights)))


def above_chance(counts: sparse.csr_array) -> sparse.csr_array:
    """Return a matrix of `weights_above_chance`."""
    return with_values(counts, weights_above_chance(counts))


def weights_above_chance(counts: sparse.csr_array) -> np.ndarray:
    """Return each entry's ``max(0, ln(P(column | row) / Q(column))) * ln(1 + count)``."""
    smoothed_totals = column_totals(counts) ** SMOOTHING
    chance_anywhere = smoothed_totals / (smoothed_totals.sum() or 1)

    weights = counts.data / by_entry(counts, row_totals(counts))
    weights /= chance_anywhere[counts.indices]
    np.log(weights, out=weights)
    weights *= np.log1p(counts.data)
    return np.asarray(weights.clip(0))


def strongest(weights: sparse.csr_array, count: int) -> sparse.csr_array:
    """Return a matrix with the `count` largest entries of each row, and any that tie with those."""
    thresholds = np.zeros(weights.shape[0], weights.dtype)
    for row in np.flatnonzero(np.diff(weights.indptr) > count):
        row_weights = weights.data[weights.indptr[row] : weights.indptr[row + 1]]
        thresholds[row] = np.partition(row_weights, -count)[-count]
    is_kept = weights.data >= by_entry(weights, thresholds)
    return with_values(weights, np.where(is_kept, weights.data, 0))

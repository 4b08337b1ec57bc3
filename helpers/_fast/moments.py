"""Sums over resamples as one matrix product: how often each row was drawn, times its terms."""

import numpy as np
from scipy.sparse import csr_array

from helpers.core.arguments import Floats, Rows


def cells_to_count(n: int) -> int:
    """Work by counts has more fixed cost per batch, so its batches are four times as large."""
    return n // 4 + 1


class RowCounter:
    """Counts how often each row appears in each resample, which is as long as the data.

    Each call writes over the last one's counts, since fresh memory costs more than the counting.
    """

    def __init__(self) -> None:
        self._counts: Floats = np.empty((0, 0))

    def __call__(self, rows: Rows) -> Floats:
        n = rows.shape[1]
        if rows.size > self._counts.size:
            self._counts = np.empty(rows.shape)
            self._rows = np.empty(rows.size, dtype=np.int32)
            self._ones = np.ones(rows.size, dtype=np.min_scalar_type(n))
        self._rows[: rows.size] = rows.ravel()
        starts = np.arange(0, rows.size + 1, n, dtype=np.int32)
        # A sparse matrix adds up its repeated entries, faster than np.bincount counts them.
        drawn = csr_array((self._ones[: rows.size], self._rows[: rows.size], starts), rows.shape)
        self._counts[: len(rows)] = drawn.toarray()
        return self._counts[: len(rows)]


def correlation_terms(x: Floats, y: Floats) -> Floats:
    u = (x - x.mean()) / x.std()
    v = (y - y.mean()) / y.std()
    return np.column_stack([u, v, u * u, v * v, u * v])


def correlation_from_means(means: Floats) -> Floats:
    """Correlations from the means of those terms; NaN where too many digits would cancel."""
    u, v, uu, vv, uv = means.T
    var_u = uu - u * u
    var_v = vv - v * v
    product = np.where(np.minimum(var_u, var_v) > 0.05, var_u * var_v, np.nan)
    return np.clip((uv - u * v) / np.sqrt(product), -1, 1)

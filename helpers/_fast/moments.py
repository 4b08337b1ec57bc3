"""Sums over resamples as one matrix product: how often each row was drawn, times its terms."""

import numpy as np

from helpers._arguments import Floats, Rows


def cells_to_count(n: int) -> int:
    """Work by counts has more fixed cost per batch, so its batches are four times as large."""
    return n // 4 + 1


def row_counts(rows: Rows, n: int) -> Floats:
    """How often each of n rows appears in each resample."""
    counts = np.zeros(rows.size)
    offsets = np.arange(0, rows.size, n, dtype=np.min_scalar_type(rows.size))[:, None]
    np.add.at(counts, (rows + offsets).ravel().astype(np.intp, copy=False), 1.0)
    return counts.reshape(-1, n)


def correlation_terms(x: Floats, y: Floats) -> Floats:
    u, v = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    return np.column_stack([u, v, u * u, v * v, u * v])


def correlation_from_means(means: Floats) -> Floats:
    """Correlations from the means of those terms; NaN where too many digits would cancel."""
    u, v, uu, vv, uv = means.T
    var_u, var_v = uu - u * u, vv - v * v
    product = np.where(np.minimum(var_u, var_v) > 0.05, var_u * var_v, np.nan)
    return np.clip((uv - u * v) / np.sqrt(product), -1, 1)

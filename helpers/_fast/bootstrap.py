"""Case-bootstrap replicates of the commonest statistics."""

from collections.abc import Callable

import numpy as np

from helpers._fast.moments import (
    RowCounter,
    cells_to_count,
    correlation_from_means,
    correlation_terms,
)
from helpers._fast.rows import random_rows
from helpers.core.arguments import Floats
from helpers.core.batches import batches_with_progress


def medians(samples: list[Floats], n_resamples: int, rng: np.random.Generator) -> Floats:
    """A resample is the sorted data read at n uniform points, whose middle has a Beta law."""
    ordered = np.sort(samples[0])
    n = len(ordered)
    rank = (n + 1) // 2
    lower = rng.beta(rank, n + 1 - rank, n_resamples)
    upper = lower if n % 2 else lower + (1 - lower) * rng.beta(1, n - rank, n_resamples)
    middle = (np.array([lower, upper]) * n).astype(int)
    return ordered.take(middle, mode="clip").mean(axis=0)


def correlations(
    plain: Callable[..., Floats], pairs: list[Floats], n_resamples: int, rng: np.random.Generator
) -> Floats:
    """From how often each pair was drawn. `plain` takes any resample with too little spread."""
    x, y = pairs
    n = len(x)
    terms = correlation_terms(x, y) / n
    replicates = np.empty(n_resamples)
    row_counts = RowCounter()
    for batch in batches_with_progress(n_resamples, cells_to_count(n)):
        rows = random_rows(n, len(batch), rng)
        values = correlation_from_means(row_counts(rows) @ terms)
        if (unsafe := np.isnan(values)).any():
            values[unsafe] = plain(x[rows[unsafe]], y[rows[unsafe]])
        replicates[batch] = values
    return replicates

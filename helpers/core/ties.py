"""Two values that differ only by rounding, such as 0.1 + 0.2 and 0.3, count as equal."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats
from helpers.core.samples import Sample

ROUNDING = 32 * float(np.finfo(float).eps)  # the relative error of a short calculation
# A column of a table that varies less than this, for its size, is taken to hold identifiers.
IDENTIFIER_SPREAD = 1e-10
REPLICATES_FOR_SPREAD = 2000


def amplification(samples: Iterable[Sample]) -> float:
    """How much the data magnify rounding: the size of the worst column over its spread.

    The values 1000.1 and 1000.3 spend most of their digits on what they share, so their
    difference has few correct ones.
    """
    worst = 1.0
    for sample in samples:
        least_spread = ROUNDING
        if isinstance(sample, pd.DataFrame):
            sample = sample.select_dtypes("number", exclude="timedelta")
            least_spread = IDENTIFIER_SPREAD
        for column in np.asarray(sample, dtype=float).reshape(len(sample), -1).T:
            present = column[~np.isnan(column)]
            if present.any() and (spread := (present / np.abs(present).max()).std()) > least_spread:
                worst = max(worst, 1 / spread)
    return worst


def tie_tolerance(estimate: float, replicates: Floats, amplified: float) -> float:
    """How far a replicate can be from the estimate through rounding alone.

    It follows a change of origin or of units, so that neither changes a p-value.
    """
    size = abs(estimate) if np.isfinite(estimate) else 0.0
    values = replicates[:REPLICATES_FOR_SPREAD]
    values = values[np.isfinite(values)]
    if not len(values):
        return ROUNDING * size
    # A ratio whose divisor is a rounded zero is really infinite, and says nothing of the spread.
    magnitudes = np.abs(values)
    typical = np.sort(magnitudes)[(len(values) - 1) // 2]
    usual = values[magnitudes < 1e6 * max(size, typical, 1)]
    return float(ROUNDING * (size + usual.std() * amplified))


def merge_near_ties(values: Floats, tolerance: float) -> Floats:
    """Give one value to each run of values that differ only by rounding."""
    order = np.argsort(values)
    starts = np.diff(values[order], prepend=-np.inf) > tolerance
    merged = np.empty_like(values)
    merged[order] = values[order][starts][starts.cumsum() - 1]
    return merged


def n_distinct(values: Floats, tolerance: float) -> int:
    return int((np.diff(np.sort(values)) > tolerance).sum()) + 1


def is_two_valued(values: Floats) -> bool:
    return bool(((values == values.min()) | (values == values.max())).all())


def agree(first: Floats, second: Floats) -> bool:
    """Whether two ways of computing the same numbers gave the same answer, to nine digits."""
    if first.shape != second.shape:
        return False
    return bool(np.allclose(first, second, rtol=1e-9, atol=0, equal_nan=True))

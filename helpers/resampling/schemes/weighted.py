"""Weighted forms of the statistics that are known by name.

Each takes the samples, and then the weights of each, which sum to 1 along their last axis.
"""

import numpy as np

from helpers.core.arguments import Floats
from helpers.intervals import statistics


def mean(x: Floats, weights: Floats) -> Floats:
    return x[0] + weights @ (x - x[0])


def variance(x: Floats, weights: Floats) -> Floats:
    return np.vecdot(weights, _deviations(x, weights) ** 2)


def median(x: Floats, weights: Floats) -> Floats:
    """The value at which half the weight is reached; midway, if that falls between two."""
    order = np.argsort(x)
    reached = weights[..., order].cumsum(axis=-1)
    lower = x[order][(reached < 0.5 - 1e-10).sum(axis=-1)]
    upper = x[order][(reached < 0.5 + 1e-10).sum(axis=-1)]
    return (lower + upper) / 2


def correlation(x: Floats, y: Floats, weights: Floats, _: Floats) -> Floats:
    covariance = np.vecdot(weights, _deviations(x, weights) * _deviations(y, weights))
    return np.clip(covariance / np.sqrt(variance(x, weights) * variance(y, weights)), -1, 1)


def _deviations(x: Floats, weights: Floats) -> Floats:
    return x - mean(x, weights)[..., None]


WEIGHTED = (
    (np.mean, mean),
    (np.median, median),
    (np.var, variance),
    (np.std, lambda x, weights: np.sqrt(variance(x, weights))),
    (statistics.correlation, correlation),
    (statistics.mean_difference, lambda x, y, u, v: mean(x, u) - mean(y, v)),
    (statistics.risk_ratio, lambda x, y, u, v: (u @ x) / (v @ y)),
    (statistics.odds_ratio, lambda x, y, u, v: statistics.odds_ratio_of_risks(u @ x, v @ y)),
)

"""Rubin's Bayesian bootstrap, in which random weights take the place of resamples."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from helpers.core import report
from helpers.core.arguments import Floats
from helpers.core.calling import Function, check_signature, parameters
from helpers.core.samples import Samples
from helpers.core.statistic import Statistic
from helpers.resampling.schemes.scheme import Draw, Scheme
from helpers.resampling.schemes.weighted import WEIGHTED

FEWEST_COPIES = 20  # of an average row, which stand for its weight
FEWEST_ROWS = 2000
N_TRIALS = 6


class Bayesian(Scheme):
    """Keep every row, and give the rows random (flat Dirichlet) weights that sum to 1.

    A statistic that takes `weights` gets one array, or a tuple of them for separate groups.
    NumPy's mean, median, variance and SD, and the statistics of `helpers`, have weighted forms.
    Any other gets 2,000 rows or more, in which each is repeated in proportion to its weight.
    """

    description = "Bayesian reweightings"
    methods = ("percentile",)
    default_method = "percentile"
    interval_name = "credible interval"

    def sampler(self, samples: Samples) -> Draw:
        sizes = samples.sizes
        return lambda n_resamples, rng: [rng.dirichlet(np.ones(n), n_resamples) for n in sizes]

    def statistic(self, function: Function | None, samples: Samples) -> Statistic:
        return OfWeights(function, samples)

    def details(self, samples: Samples) -> str:
        return "flat Dirichlet weights; Rubin, 1981"

    def units(self, samples: Samples) -> None:
        return None


class OfWeights(Statistic):
    """The statistic as a function of the weights, with the data held fixed."""

    def __init__(self, function: Any, samples: Samples) -> None:
        check_signature(function, len(samples.values))
        self._plain = None if "weights" in parameters(function) else Statistic(function, samples)
        exact = next((form for own, form in WEIGHTED if own is function), None)
        weighted: Any
        if self._plain is None:
            weighted = partial(_with_own_weights, function, samples)
        elif exact and samples.one_dimensional and np.isfinite(np.asarray(samples.pooled())).all():
            weighted = partial(_with_known_weights, exact, samples)
        else:
            weighted = partial(_with_repeated_rows, self._plain, _scale(self._plain))
        weighted.__name__ = getattr(function, "__name__", "statistic")
        equal_weights = [np.full(n, 1 / n) for n in samples.sizes]
        super().__init__(weighted, replace(samples, values=list(equal_weights), as_given=None))

    @property
    def of_rows(self) -> Statistic | None:
        return self._plain


def _with_own_weights(function: Function, samples: Samples, *weights: Floats) -> Any:
    copies = [sample.copy() for sample in samples.values]
    return function(*copies, weights=weights[0] if samples.paired else weights)


def _with_known_weights(form: Function, samples: Samples, *weights: Floats, axis: int) -> Floats:
    return form(*samples.arrays, *(weights * len(samples.values) if samples.paired else weights))


def _with_repeated_rows(statistic: Statistic, scale: Floats, *weights: Floats) -> Any:
    rows = []
    for own in weights:
        ends = np.round(own.cumsum() * len(own) * _n_copies(len(own))).astype(int)
        rows.append(np.repeat(np.arange(len(own)), np.diff(ends, prepend=0))[None])
    return report.shaped(scale * statistic(statistic.samples.take(rows))[0], statistic.labels)


def _n_copies(n: int) -> int:
    return max(FEWEST_COPIES, math.ceil(FEWEST_ROWS / n))


def _scale(statistic: Statistic) -> Floats:
    """What undoes the repeating of rows, for a sum or a division by n − 1. It must be constant."""
    samples = statistic.samples
    rng = np.random.default_rng(0)
    rows = [np.vstack([np.arange(n), rng.integers(n, size=(N_TRIALS, n))]) for n in samples.sizes]
    plain = statistic(samples.take(rows))
    repeated = statistic(samples.take([own.repeat(_n_copies(own.shape[1]), 1) for own in rows]))
    largest = np.nan_to_num(np.abs(repeated), posinf=0).argmax(axis=0)[None]
    top, bottom = (np.take_along_axis(values, largest, 0)[0] for values in (plain, repeated))
    scale = np.divide(top, bottom, out=np.ones(len(top)), where=np.isfinite(bottom) & (bottom != 0))
    if not np.allclose(plain, scale * repeated, 1e-6, 1e-9 * np.abs(top), equal_nan=True):
        raise ValueError(
            "The Bayesian bootstrap reweights rows, but this statistic depends on how many rows "
            "there are. Give it a `weights` argument, as np.average has, or use the ordinary "
            "bootstrap."
        )
    return scale

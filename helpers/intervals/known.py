"""The one table of what is known about special statistics.

A function here takes one array per group, with the cases along the last axis. NaN marks a case
that belongs to another group, so that groups whose sizes vary can share one batch.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from helpers._fast import bootstrap as fast
from helpers._fast import leave_one_out as closed_form
from helpers._fast import permutation as fast_tests
from helpers.core.arguments import Floats, Rows
from helpers.core.calling import Function
from helpers.core.statistic import Statistic
from helpers.intervals import statistics


@dataclass(frozen=True)
class Known:
    """One statistic. Whatever is None isn't known for it."""

    noun: str
    takes: Literal["one", "pairs", "groups"]
    value: Callable[..., Floats]
    function: Function | None = None  # the one that is this statistic, with no need of a trial
    null: float = 0.0  # its value when there is no effect
    links: tuple[str, ...] = ("identity",)  # the functions of it that are also recognised
    is_smooth: bool = True  # whether a small change in the data changes it a little
    standard_error: Callable[..., Floats] | None = None
    jackknife_scale: str = ""  # on which its t interval keeps to possible values
    score: str = ""  # its interval, if the data are yes/no
    # Faster routes than the plain loops, which only `function` itself takes.
    fast_resamples: Callable[..., Floats] | None = None
    fast_shuffles: Callable[..., Floats] | None = None
    fast_leave_one_out: Callable[..., Floats] | None = None


def mean(x: Floats) -> Floats:
    plain = x.mean(axis=-1)
    return np.nansum(x, axis=-1) / _size(x) if np.isnan(plain).any() else plain


def variance(x: Floats) -> Floats:
    deviations = x - np.expand_dims(mean(x), -1)
    plain = np.vecdot(deviations, deviations) / x.shape[-1]
    return mean(deviations**2) if np.isnan(plain).any() else plain


def median(x: Floats) -> Floats:
    ordered = np.sort(x, axis=-1)  # NaN goes last
    n = np.expand_dims(_size(x), -1)
    middle = np.concatenate([(n - 1) // 2, n // 2], axis=-1)
    return np.take_along_axis(ordered, middle, axis=-1).mean(axis=-1)


def mean_difference(x: Floats, y: Floats) -> Floats:
    return mean(x) - mean(y)


def median_difference(x: Floats, y: Floats) -> Floats:
    return median(x) - median(y)


def ratio(x: Floats, y: Floats) -> Floats:
    return mean(x) / mean(y)


def odds_ratio(x: Floats, y: Floats) -> Floats:
    return statistics.odds_ratio_of_risks(mean(x), mean(y))


def welch_t(x: Floats, y: Floats) -> Floats:
    return mean_difference(x, y) / error_of_means(x, y)


def error_of_means(*groups: Floats) -> Floats:
    """√Σ(s²/n), which serves for one mean, and for the difference between two groups' means."""
    squares: Any = sum(variance(group) / (_size(group) - 1) for group in groups)
    return np.sqrt(squares)


def error_of_paired_difference(x: Floats, y: Floats) -> Floats:
    return error_of_means(x - y)


def error_of_variance(x: Floats) -> Floats:
    """A variance is a mean of squared deviations, so it has that mean's standard error."""
    return error_of_means(_squared_deviations(x))


def mean_and_error(x: Floats, axis: int) -> Floats:
    """Both at once, from a sum and a sum of squares, since a mean's default interval needs both."""
    n = x.shape[axis]
    x = np.atleast_2d(x)
    means = x.sum(axis=1) / n
    mean_squares = np.vecdot(x, x) / n
    variances = mean_squares - means**2
    if (unsafe := variances < 1e-4 * mean_squares).any():  # too many digits have cancelled
        variances[unsafe] = x[unsafe].var(axis=1)
    return np.column_stack([means, np.sqrt(variances / (n - 1))]).squeeze()


def _size(x: Floats) -> Rows:
    gaps = np.isnan(x)
    return x.shape[-1] - (gaps.sum(axis=-1) if gaps.any() else np.zeros(x.shape[:-1], dtype=int))


def _squared_deviations(x: Floats) -> Floats:
    return (x - np.expand_dims(mean(x), -1)) ** 2


MEAN = Known(
    "a mean",
    "one",
    mean,
    np.mean,
    standard_error=error_of_means,
    score="wilson",
    fast_leave_one_out=closed_form.means,
)
MEDIAN = Known("a median", "one", median, np.median, is_smooth=False, fast_resamples=fast.medians)
VARIANCE = Known(
    "a variance or a standard deviation",
    "one",
    variance,
    null=np.nan,
    links=("identity", "root"),
    standard_error=error_of_variance,
    jackknife_scale="log",
)
MEAN_DIFFERENCE = Known(
    "a difference of means",
    "groups",
    mean_difference,
    statistics.mean_difference,
    links=("identity", "reciprocal"),  # as in a number needed to treat
    standard_error=error_of_means,
    score="newcombe",
    fast_shuffles=fast_tests.shuffled_differences,
    fast_leave_one_out=closed_form.means,
)
PAIRED_DIFFERENCE = Known(
    "a mean of paired differences",
    "pairs",
    mean_difference,
    statistics.mean_difference,
    standard_error=error_of_paired_difference,
    score="tango",
    fast_leave_one_out=closed_form.paired_differences,
)
CORRELATION = Known(
    "a correlation",
    "pairs",
    statistics.correlation,
    statistics.correlation,
    jackknife_scale="fisher",
    fast_resamples=partial(fast.correlations, statistics.correlation),
    fast_leave_one_out=partial(closed_form.correlations, statistics.correlation),
)
WELCH_T = Known(
    "Welch's t", "groups", welch_t, statistics.welch_t, fast_shuffles=fast_tests.shuffled_welch_t
)
_ratio = partial(Known, null=1, links=("identity", "log"), jackknife_scale="log")

KNOWN = (
    MEAN,
    MEDIAN,
    VARIANCE,
    MEAN_DIFFERENCE,
    PAIRED_DIFFERENCE,
    Known("a difference of medians", "groups", median_difference, is_smooth=False),
    _ratio("a ratio of means", "groups", ratio, statistics.risk_ratio, score="koopman"),
    _ratio("a ratio of means", "pairs", ratio, statistics.risk_ratio, score="nam_blackwelder"),
    _ratio("an odds ratio", "groups", odds_ratio, statistics.odds_ratio, score="cornfield"),
    CORRELATION,
    WELCH_T,
)


def by_name(statistic: Statistic) -> Known | None:
    """The entry whose own function this is, where it is given plain, complete columns."""
    samples = statistic.samples
    if statistic.function is statistics.correlation and not samples.paired:
        raise ValueError("A correlation is computed from pairs, so they must stay paired.")
    if not samples.one_dimensional or any(np.isnan(sample).any() for sample in samples.arrays):
        return None
    takes = "one" if len(samples.values) == 1 else "pairs" if samples.paired else "groups"
    for known in KNOWN:
        if known.takes == takes and statistic.function is known.function:
            return known
    return None

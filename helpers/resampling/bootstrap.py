"""The bootstrap: resample the data, recompute the statistic, and see how much it varies."""

import copy
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from helpers.core.arguments import MAX_WORKERS, Floats, Seed, count, generator
from helpers.core.batches import batches, batches_with_progress, evaluate
from helpers.core.calling import Function
from helpers.core.inputs import check_samples
from helpers.core.samples import Data, Samples
from helpers.core.statistic import Statistic
from helpers.intervals import comparisons, known
from helpers.intervals.recognising import recognise
from helpers.resampling.jackknife import by_stratum
from helpers.resampling.result import BootstrapResult
from helpers.resampling.schemes.scheme import Scheme, check_scheme
from helpers.resampling.studentizing import errors_in_resamples

USUAL_CAUSE = "a division of zero by zero, a column with no spread or an absent group"

Drawn = TypeVar("Drawn")


def resample(
    draw: Callable[[int, np.random.Generator], Drawn],
    data: Samples,
    n_resamples: int,
    rng: np.random.Generator,
) -> Iterator[Drawn]:
    """The loop of lesson 2, a batch at a time. `evaluate` computes the statistic of each batch."""
    for batch in batches(n_resamples, data.n_cells):
        yield draw(len(batch), rng)


def bootstrap(
    *samples: Data,
    statistic: Function | None = None,
    paired: bool | None = None,
    scheme: Scheme | None = None,
    n_resamples: int = 10_000,
    missing: str = "raise",
    workers: int = 1,
    rng: Seed = None,
) -> BootstrapResult:
    """Estimate a statistic's standard error, bias and confidence interval by resampling.

    The standard error is the standard deviation of the replicates, and the bias is their mean
    minus the estimate (Efron and Tibshirani, 1993).

    Args:
        *samples: Lists, arrays or Series. A DataFrame or 2-D array is resampled by rows.
        statistic: A function with one argument per sample, returning a number, a vector or a
            dict. If it has an `axis` argument, it gets many resamples at once.
        paired: Needed for two or more samples. True keeps row i of each together; False
            resamples each group on its own.
        scheme: How to resample, such as `Strata` or `Clusters`. The default draws cases with
            replacement.
        n_resamples: At most 10,000,000.
        missing: "raise" refuses missing values; "drop" leaves out their rows or pairs; "keep"
            lets them reach the statistic, which can ignore them or fill them in.
        workers: How many processes share a slow statistic. The result doesn't depend on it.
        rng: A seed or a NumPy Generator.

    >>> result = bootstrap([3, 5, 7, 18, 43, 85, 91, 98], statistic=np.mean, rng=1)
    >>> result.estimate, result.interval().method
    (43.75, 'studentized')
    """
    data = check_samples(samples, paired, missing, may_keep=True)
    n_resamples = count("n_resamples", n_resamples, at_least=2)
    workers = count("workers", workers, at_most=MAX_WORKERS)
    scheme = check_scheme(scheme)
    rng = generator(rng)
    measure = scheme.statistic(statistic, data)
    draw = scheme.sampler_for(measure)
    units = scheme.units(data)
    if np.isnan(measure.estimate).any():
        _require_an_interval(measure, scheme)

    # 1. Draw and compute. Some intervals draw the same resamples again, from `start`.
    start = copy.deepcopy(rng)
    replicates, errors = _by_faster_route(measure, scheme, n_resamples, rng)
    if replicates is None:
        replicates = evaluate(measure, resample(draw, data, n_resamples, rng), n_resamples, workers)

    # 2. See whether the statistic is a known one. `intervals/choose.py` then picks the interval.
    def again(draw: Callable[[int, np.random.Generator], Drawn]) -> Iterator[Drawn]:
        return resample(draw, data, n_resamples, copy.deepcopy(start))

    same_rows = partial(again, scheme.row_sampler(data)) if scheme.draws_units else None
    findings, units = recognise(measure, replicates, units, same_rows, errors)
    return BootstrapResult(
        measure.name,
        measure.labels,
        measure.estimate,
        replicates,
        scheme.design(data, units, findings),
        findings,
        leave_one_out=partial(by_stratum, measure, units, workers),
        find_errors=partial(errors_in_resamples, measure, units, partial(again, draw), n_resamples),
        why_undefined=measure.why_undefined(USUAL_CAUSE),
    )


def _by_faster_route(
    statistic: Statistic, scheme: Scheme, n_resamples: int, rng: np.random.Generator
) -> tuple[Floats | None, Floats | None]:
    """For a function that is known by name: the replicates, and their errors."""
    data = statistic.samples
    if scheme.draws_units and (of_rows := comparisons.of_resamples(statistic)):
        draw_rows = scheme.row_sampler(data)
        every_batch = batches_with_progress(n_resamples, data.n_cells)
        return np.concatenate([of_rows(draw_rows(len(b), rng)[0]) for b in every_batch]), None
    named = known.by_name(statistic) if scheme.draws_units and not scheme.labels else None
    if named and named.fast_resamples:
        return named.fast_resamples(data.arrays, n_resamples, rng)[:, None], None
    if named is known.MEAN and data.arrays[0].min() >= 0:
        resamples = resample(scheme.sampler(data), data, n_resamples, rng)
        both = evaluate(Statistic(known.mean_and_error, data), resamples, n_resamples)
        return both[:, :1], both[:, 1]
    return None, None


def _require_an_interval(statistic: Statistic, scheme: Scheme) -> None:
    """No events in either group leave a risk ratio undefined, but it still has a score interval."""
    units = scheme.units(statistic.samples)
    findings, _ = recognise(statistic, statistic.empty(0), units, list)
    undefined = np.flatnonzero(np.isnan(statistic.estimate))
    if not scheme.draws_units or not all(findings[entry].score for entry in undefined):
        statistic.require_estimate()

"""Coverage experiments: how often does an interval catch a truth that we know?"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.core import report
from helpers.core.arguments import (
    Floats,
    ResamplingWarning,
    Seed,
    confidence,
    count,
    generator,
    real,
)
from helpers.core.batches import with_progress
from helpers.core.samples import Batch, Sample
from helpers.core.statistic import Statistic
from helpers.core.ties import ROUNDING
from helpers.intervals.known import MEAN, by_name
from helpers.intervals.reading import check_name
from helpers.resampling.bootstrap import bootstrap
from helpers.resampling.schemes.scheme import Scheme
from helpers.simulation.populations import Population
from helpers.simulation.shared_resamples import SHARED_BY, intervals_of_means

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def coverage(
    population: Any,
    n: int,
    *,
    truth: float,
    statistic: Callable[..., Any] | None = None,
    method: str | Callable[..., Any] = "auto",
    paired: bool | None = None,
    scheme: Scheme | None = None,
    confidence_level: float = 0.95,
    n_samples: int = 1_000,
    n_resamples: int = 2_000,
    rng: Seed = None,
) -> "CoverageResult":
    """Draw many samples, make an interval from each, and count those that hold the truth.

    One seed gives the same samples whatever the method, so methods can be compared fairly.

    Args:
        population: As for `sampling_distribution`.
        n: The size of each sample.
        truth: The statistic's value in the population.
        statistic: A function that returns one number, as for `bootstrap`. For one column of
            numbers it is the mean, unless you say.
        method: The name of a bootstrap interval, or your own function from the samples to
            `(low, high)`.
        paired: As for `bootstrap`.
        scheme: As for `bootstrap`.
        confidence_level: The share of intervals that should hold the truth.
        n_samples: How many samples, and so how many intervals.
        n_resamples: Resamples per interval.
        rng: A seed or a NumPy Generator.

    >>> result = coverage(lambda rng, n: rng.normal(size=n), 30, truth=0, rng=1)
    >>> 0.92 < result.coverage < 0.98
    True
    """
    source = Population(population, n, paired)
    truth = real("truth", truth)
    level = confidence(confidence_level)
    n_samples = count("n_samples", n_samples)
    n_resamples = count("n_resamples", n_resamples, at_least=2)
    if not callable(method):
        check_name(method)
    for_samples, for_resamples = generator(rng).spawn(2)
    example = source.one(for_samples)
    if statistic is None and example.one_dimensional and len(example.values) == 1:
        statistic = np.mean
    measure = None if statistic is None and callable(method) else Statistic(statistic, example)
    if measure and measure.labels is not None:
        raise ValueError("A coverage experiment needs a statistic that returns one number.")
    resample = partial(bootstrap, statistic=statistic, paired=paired, scheme=scheme)

    def one_interval(samples: list[Sample], has_estimate: bool) -> tuple[float, float]:
        try:
            if callable(method):
                low, high = method(*samples)
            else:
                result = resample(*samples, n_resamples=n_resamples, rng=for_resamples)
                low, high = result.interval(method, level)
        except (ArithmeticError, LookupError, ValueError):
            if has_estimate:
                raise
            return np.nan, np.nan
        return low, high

    found = []
    starts = range(0, n_samples, SHARED_BY)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ResamplingWarning)  # the result counts what went wrong
        for start in with_progress(starts, len(starts)):
            drawn = source.batch(min(SHARED_BY, n_samples - start), for_samples)
            estimates = np.zeros(len(drawn[0]))
            if measure:
                estimates = measure([_copied(batch) for batch in drawn])[:, 0]
            ends = np.full((len(estimates), 2), np.nan)
            if isinstance(method, str) and measure and scheme is None and by_name(measure) is MEAN:
                ends = intervals_of_means(drawn[0], method, level, n_resamples, for_resamples)
            for i in np.flatnonzero(np.isnan(ends[:, 0])):
                ends[i] = one_interval([batch[i] for batch in drawn], not np.isnan(estimates[i]))
            found.append(np.column_stack([estimates, ends]))
    name = method if isinstance(method, str) else getattr(method, "__name__", "your own")
    quantity = measure.name if measure else None
    return CoverageResult(np.concatenate(found), truth, level, name.strip("<>"), quantity)


def _copied(batch: Batch) -> Batch:
    return [sample.copy() for sample in batch] if isinstance(batch, list) else batch.copy()


class CoverageResult(report.Printable):
    """What `coverage` found.

    Attributes:
        coverage: The share of samples whose interval held the truth.
        too_low: The share whose interval lay wholly below the truth.
        too_high: The share whose interval lay wholly above it.
        monte_carlo_error: The standard error of `coverage`.
        median_width: The width of a typical interval.
        estimates: Each sample's statistic, or None if no statistic was named.
        low: Each interval's low end.
        high: Each interval's high end.
        covered: Whether each interval held the truth.
        n_undefined: How many samples gave no interval. They count as misses.
    """

    def __init__(
        self, found: Floats, truth: float, level: float, method: str, name: str | None
    ) -> None:
        estimates, self.low, self.high = found.T
        self.estimates = estimates if name else None
        self.truth = truth
        self._level = level
        self._method = method
        self._name = name or "statistic"
        defined = ~np.isnan(found[:, 1:]).any(axis=1)
        if not defined.any():
            raise ValueError("No sample gave an interval. Check the statistic, or raise n.")
        if (self.low > self.high).any():
            raise ValueError("The method gave a low end above the high end. Return (low, high).")
        tolerance = ROUNDING * abs(truth)
        self.covered = (self.low <= truth + tolerance) & (self.high >= truth - tolerance)
        self.coverage = float(self.covered.mean())
        self.n_undefined = int((~defined).sum())
        self.too_low = float(np.mean(self.high < truth - tolerance))
        self.too_high = float(np.mean(self.low > truth + tolerance))
        self.monte_carlo_error = report.monte_carlo_error(self.coverage, len(found))
        self.median_width = float(np.median((self.high - self.low)[defined]))

    def lines(self) -> list[str]:
        error = 100 * self.monte_carlo_error
        shares = {
            "held the truth": self.coverage,
            "fell below it": self.too_low,
            "fell above it": self.too_high,
            "Monte Carlo error": self.monte_carlo_error,
        }
        columns = {name: [f"{report.rounded(100 * s, error)}%"] for name, s in shares.items()}
        columns["median width"] = [report.rounded(self.median_width, self.median_width / 100)]
        if self.n_undefined:
            columns["gave no interval"] = [f"{self.n_undefined:,} samples"]
        return [
            f"Coverage of {report.percent(self._level)} intervals ({self._method}) for the "
            f"{self._name}: {len(self.low):,} samples",
            *report.table(columns, None),
        ]

    def plot(self, first: int = 100, **labels: Any) -> "Axes":
        """Draw the first intervals against the truth. Takes `title`, `ylabel` and `ax`."""
        from helpers.teaching.result_plots import plot_coverage

        ends = self.low[:first], self.high[:first]
        return plot_coverage(*ends, self.covered[:first], self.truth, self._name, **labels)

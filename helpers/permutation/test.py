"""Permutation tests: rearrange the data as the null hypothesis allows, and count."""

import copy
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers.core.arguments import MAX_WORKERS, Seed, count, generator, one_of
from helpers.core.calling import Function, is_ours
from helpers.core.inputs import check_samples
from helpers.core.samples import Data, Samples
from helpers.core.statistic import Statistic
from helpers.intervals.statistics import mean_difference, welch_t
from helpers.permutation.arrangements import Arrangements, Labels, Pairings, Signs
from helpers.permutation.inversion import Inversion
from helpers.permutation.null_distribution import NullDistribution
from helpers.permutation.p_values import ALTERNATIVES
from helpers.permutation.result import PermutationResult
from helpers.permutation.shuffle import Shuffle
from helpers.resampling.bootstrap import bootstrap
from helpers.resampling.result import BootstrapResult

SCHEMES = {"labels": Labels, "signs": Signs, "pairings": Pairings}
UNEQUAL_SPREAD = 1.5  # the smaller group's SD over the other's, past which a shuffle misleads
FEWEST_RESAMPLES = 1999
N_MIRRORED = 8  # the arrangements on which swapping the groups is tried


def permutation_test(
    *samples: Data,
    statistic: Function | None = None,
    scheme: str | Shuffle | None = None,
    paired: bool | None = None,
    alternative: str | None = None,
    n_resamples: int = 9_999,
    exact: bool | None = None,
    missing: str = "raise",
    workers: int = 1,
    rng: Seed = None,
) -> PermutationResult:
    """Test a null hypothesis under which the data could as well have come in another order.

    Args:
        *samples: The groups, the paired columns, one sample, or a table for `Shuffle`.
        statistic: A function that returns a number, or a vector to test several outcomes. If
            it is left out, the estimate is the difference of means, the mean or the correlation,
            and it is tested over its own standard error (as Welch's t, for groups), which allows
            for unequal spreads. If the smaller group's SD is over 1.5 times the other's, each
            tail's p-value is the larger of the shuffle's and the default interval's.
            `hp.mean_difference` gives the plain test.
        scheme: "labels" (the default) shuffles rows between groups. "signs" flips the signs of
            one sample, or of the differences of two paired ones. "pairings" breaks up pairs.
            A `Shuffle` deals a column of a table again, within strata or by cluster.
        paired: True means "signs", and False "labels". Two Series with the same index could be
            either, so they need this or a scheme.
        alternative: "two-sided" (the default) doubles the smaller tail. "absolute" counts values
            as far from zero. "greater" and "less" count one tail. It must be given for a
            statistic with no direction, such as a square.
        n_resamples: How many random arrangements to try if the test isn't exact. With k of B
            at least as extreme as the data, p = (k + 1)/(B + 1).
        exact: True counts every arrangement, False never does, and None does when it is quick.
        missing: "raise" refuses missing values; "drop" leaves them out; "keep" lets them reach
            the statistic.
        workers: How many processes share a slow statistic. The result doesn't depend on it.
        rng: A seed or a NumPy Generator. An exact test uses it only for that interval, and to
            draw the figure of over 50,000 arrangements.

    >>> round(permutation_test([5, 6, 7], [1, 2, 3], alternative="greater").pvalue, 3)
    0.05
    """
    scheme = _choose_scheme(samples, scheme, paired)
    one_of("exact", exact, (True, False, None))
    if alternative is not None:
        one_of("alternative", alternative, ALTERNATIVES)
    n_resamples = count("n_resamples", n_resamples)
    workers = count("workers", workers, at_most=MAX_WORKERS)
    has_seed = rng is not None
    rng = generator(rng)
    data = check_samples(samples, scheme != "labels", missing, at_least=1, may_keep=True)
    arrangements = (
        scheme.arrangements(data) if isinstance(scheme, Shuffle) else SCHEMES[scheme](data)
    )
    if len(samples) > 2 and (statistic is None or alternative is None):
        raise ValueError(
            "With three or more groups, state the statistic and the alternative: for example "
            "the variance of the group means, with alternative='greater'."
        )

    effect = statistic
    if statistic is None or (scheme == "signs" and statistic is mean_difference):
        effect, statistic = arrangements.default_statistics()
    measure = _checked(Statistic(statistic, arrangements.samples))
    reported = measure if effect is statistic else _checked(Statistic(effect, measure.samples))
    if measure.samples is not arrangements.samples:
        arrangements = arrangements.with_samples(measure.samples)
    if alternative is None:
        _refuse_no_direction(measure, arrangements)
        alternative = "two-sided"

    start = copy.deepcopy(rng)
    null = NullDistribution(measure, arrangements, n_resamples, exact, workers, rng)
    inversion = Inversion(statistic, arrangements, alternative, n_resamples, exact, workers, start)
    second_opinion = None
    if effect is mean_difference and statistic is welch_t and alternative != "absolute":
        # An exact test gives one answer every time, even with no seed.
        seed = rng.spawn(1)[0] if has_seed or not null.exact else 0
        second_opinion = _where_spreads_differ(measure.samples, n_resamples, seed)
    return PermutationResult(reported, null, alternative, inversion, second_opinion)


def _where_spreads_differ(samples: Samples, n_resamples: int, rng: Seed) -> BootstrapResult | None:
    """A shuffle supposes that the groups are alike, and fails if the smaller varies much more."""
    # Of groups of one size, the one with the larger spread goes first.
    smaller, other = sorted(samples.arrays, key=lambda group: (len(group), -group.std()))
    if not smaller.std(ddof=1) > UNEQUAL_SPREAD * other.std(ddof=1):
        return None
    with warnings.catch_warnings(action="ignore"):
        result = bootstrap(
            *samples.arrays,
            statistic=mean_difference,
            paired=False,
            n_resamples=max(n_resamples, FEWEST_RESAMPLES),
            rng=rng,
        )
        result.interval()  # its cautions, once given, aren't given again
    return result


def _choose_scheme(
    samples: Sequence[Data], scheme: str | Shuffle | None, paired: bool | None
) -> str | Shuffle:
    one_of("paired", paired, (True, False, None))
    if scheme is None:
        series = [sample for sample in samples if isinstance(sample, pd.Series)]
        could_be_pairs = len(samples) == len(series) == 2 and series[0].index.equals(
            series[1].index
        )
        if paired is None and could_be_pairs:
            raise ValueError(
                "These two columns have the same rows, so say whether they are paired: "
                "paired=True if each row is one person or unit, measured twice, and "
                "paired=False if they are separate groups."
            )
        return "signs" if paired else "labels"
    if not isinstance(scheme, Shuffle) and not (isinstance(scheme, str) and scheme in SCHEMES):
        raise ValueError(
            f"scheme must be one of {', '.join(map(repr, SCHEMES))}, or hp.Shuffle(column, "
            f"strata=..., clusters=...) for a table; got {scheme!r}."
        )
    if paired is not None and paired != (scheme in ("signs", "pairings")):
        raise ValueError(f"paired={paired} doesn't go with that scheme. Give only one of the two.")
    return scheme


def _checked(statistic: Statistic) -> Statistic:
    if statistic.holds_pvalue:
        raise ValueError("The statistic returns a whole test result. Return only its .statistic.")
    statistic.require_estimate()
    return statistic


def _refuse_no_direction(statistic: Statistic, arrangements: Arrangements) -> None:
    """For a square or a distance, a small value is no evidence, so doubling a tail is wrong."""
    if is_ours(statistic.function):
        return
    chosen = arrangements.random(N_MIRRORED, np.random.default_rng(0))
    if (mirrored := arrangements.mirrored(chosen)) is None:
        return
    swapped = [statistic.try_on(values) for values in zip(*mirrored, strict=True)]
    if any(value is None for value in swapped):
        return
    as_dealt = statistic(arrangements.apply(chosen))
    unchanged = np.isclose(np.array(swapped), as_dealt, rtol=1e-6, atol=0).all(axis=0)
    varies = (as_dealt != statistic.estimate).any(axis=0)
    if (unchanged & varies).any():
        raise ValueError(
            "Swapping the groups leaves this statistic unchanged, as with a square, a chi-square "
            "or an absolute difference, so only one of its tails is evidence. Say which: "
            "alternative='greater' if large values are, or 'less' if small ones are."
        )

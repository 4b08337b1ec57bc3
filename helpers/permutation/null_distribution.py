"""The null distribution of a permutation test: rearrange the data, and recompute the statistic."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np

from helpers._fast.permutation import random_members
from helpers.core.arguments import Floats, Rows
from helpers.core.batches import batches, batches_with_progress, evaluate
from helpers.core.statistic import Statistic
from helpers.core.ties import tie_tolerance
from helpers.intervals import known
from helpers.intervals.comparisons import of_shuffles
from helpers.permutation.arrangements import Arrangements, Labels
from helpers.permutation.exact_tails import exact_tails
from helpers.permutation.p_values import Tails, count_tails
from helpers.permutation.shuffle import Allocations

QUICK_TO_LIST = 50_000
MAX_TO_LIST = 5_000_000
QUICK_CELLS = 2 * 10**6  # arrangements times the numbers in the data
MAX_CELLS = 2 * 10**8


def rearranged(
    statistic: Statistic,
    arrangements: Arrangements,
    choose: Callable[[int], Rows],
    total: int,
    workers: int,
) -> Floats:
    """The whole method, as in lesson 5. `choose` gives the next so many arrangements."""
    if isinstance(arrangements, Allocations) and (
        of_rows := of_shuffles(statistic, arrangements.column, arrangements.units)
    ):
        sizes = map(len, batches_with_progress(total, statistic.samples.n_cells))
        return np.concatenate([of_rows(arrangements.giving_rows(choose(size))) for size in sizes])
    every_batch = batches(total, statistic.samples.n_cells)
    shuffled = (arrangements.apply(choose(len(batch))) for batch in every_batch)
    return evaluate(statistic, shuffled, total, workers)


class NullDistribution:
    """The statistic under every arrangement, or under `n_resamples` random ones.

    Attributes:
        exact: Whether the tails count every arrangement.
        is_counted: Whether a formula counted them, so that the tails need no replicates.
    """

    def __init__(
        self,
        statistic: Statistic,
        arrangements: Arrangements,
        n_resamples: int,
        exact: bool | None,
        workers: int,
        rng: np.random.Generator,
    ) -> None:
        self.statistic = statistic
        self.arrangements = arrangements
        self._n_resamples = n_resamples
        self._workers = workers
        self._rng = rng

        n_cells = statistic.samples.n_cells
        log10_total = arrangements.log10_total()
        most = min(QUICK_TO_LIST, QUICK_CELLS // n_cells)
        if exact:
            most = min(MAX_TO_LIST, MAX_CELLS // n_cells)
        may_be_exact = exact is None or bool(exact)
        self.is_listed = may_be_exact and log10_total <= math.log10(max(most, n_resamples))
        self._counted = exact_tails(statistic, arrangements, bool(exact)) if may_be_exact else None
        self.is_counted = self._counted is not None
        self.exact = self.is_counted or self.is_listed
        if self.is_counted:  # replicates are then only for a figure, and made if someone asks
            self.is_listed &= log10_total <= math.log10(QUICK_TO_LIST)
            self._rng = rng.spawn(1)[0]
        if exact and not self.exact:
            raise ValueError(
                f"There are {how_many(log10_total)} {arrangements.noun}, past the {most:,} "
                "that can be listed. Leave out exact=True to use random ones."
            )

    @cached_property
    def replicates(self) -> Floats:
        """A row for each arrangement, and a column for each entry of the statistic."""
        statistic = self.statistic
        arrangements = self.arrangements
        if self.is_listed:
            total = round(10 ** arrangements.log10_total())
            choose = partial(_next_ones, arrangements.every())
            return rearranged(statistic, arrangements, choose, total, self._workers)
        named = known.by_name(statistic)
        if isinstance(arrangements, Labels) and named and named.fast_shuffles:
            groups = statistic.samples.arrays
            return named.fast_shuffles(*groups, self._n_resamples, self._rng)[:, None]
        choose = partial(arrangements.random, rng=self._rng)
        return rearranged(statistic, arrangements, choose, self._n_resamples, self._workers)

    def first_groups(self) -> Iterator[Floats]:
        """For two groups: 1 for each row in the first, in batches. The data's own split leads."""
        k = self.statistic.samples.sizes[0]
        n = self.arrangements.n
        if self.is_listed:
            rows = np.array(list(itertools.combinations(range(n), k)))
            members = np.zeros((len(rows), n))
            np.put_along_axis(members, rows, 1, axis=1)
            yield members
            return
        yield np.array([np.arange(n) < k], dtype=float)
        for batch in batches(self._n_resamples, n):
            yield random_members(k, n, len(batch), self._rng)

    @property
    def may_be_one_sided(self) -> bool:
        """False for a counted difference, which is centred on zero and needs no replicates."""
        return not self.is_counted or isinstance(self.arrangements, Allocations)

    @property
    def with_data(self) -> Floats:
        """The replicates, with the data's own arrangement among them."""
        if self.is_listed:
            return self.replicates
        return np.vstack([self.replicates, self.statistic.estimate])

    @cached_property
    def tolerances(self) -> Floats:
        columns = zip(self.statistic.estimate, self.replicates.T, strict=True)
        amplified = self.arrangements.amplification
        return np.array([tie_tolerance(value, column, amplified) for value, column in columns])

    @cached_property
    def tails(self) -> list[Tails]:
        if self._counted is not None:
            return [self._counted]
        return list(map(count_tails, self.with_data.T, self.statistic.estimate, self.tolerances))


def _next_ones(every: Iterator[object], size: int) -> Rows:
    return np.array(list(itertools.islice(every, size)))


def how_many(log10_total: float) -> str:
    if log10_total < 12:
        return f"{round(10**log10_total):,}"
    return f"{10 ** (log10_total % 1):.1f} × 10^{int(log10_total)}"

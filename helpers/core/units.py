"""The independent units of a study: rows or clusters, within strata."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from helpers.core.arguments import Floats, Rows
from helpers.core.batches import batches
from helpers.core.labels import combined_codes
from helpers.core.samples import RowBatch

MAX_LEFT_OUT = 1000  # in each sample; beyond it, the jackknife behind an interval goes by groups


@dataclass(frozen=True)
class Units:
    """Which unit each row is in, and which stratum each unit is in. Both count from 0.

    The rows of separate samples are laid end to end, and each sample is a stratum.
    """

    of_row: Rows
    stratum: Rows
    sample_sizes: tuple[int, ...]

    @classmethod
    def rows_of(cls, sample_sizes: Sequence[int]) -> "Units":
        """Every row is a unit of its own."""
        stratum = np.repeat(np.arange(len(sample_sizes)), sample_sizes)
        return cls(np.arange(len(stratum)), stratum, tuple(sample_sizes))

    @classmethod
    def nested(cls, clusters: Rows, strata: Rows) -> "Units":
        """From each row's labels. The same cluster label in two strata means two clusters."""
        of_row = combined_codes(strata, clusters)
        stratum = np.zeros(of_row.max() + 1, dtype=np.intp)
        stratum[of_row] = strata
        return cls(of_row, stratum, (len(of_row),))

    def __len__(self) -> int:
        return len(self.stratum)

    @property
    def are_rows(self) -> bool:
        return len(self) == len(self.of_row)

    @cached_property
    def stratum_sizes(self) -> Rows:
        return np.bincount(self.stratum)

    @cached_property
    def cluster_sizes(self) -> Rows:
        return np.bincount(self.of_row)

    @cached_property
    def by_stratum(self) -> Rows:
        """The units, sorted by stratum."""
        return np.argsort(self.stratum, kind="stable")

    @cached_property
    def members(self) -> list[Rows]:
        """The units of each stratum."""
        return np.split(self.by_stratum, np.cumsum(self.stratum_sizes)[:-1])

    @cached_property
    def _by_unit(self) -> Rows:
        return np.argsort(self.of_row, kind="stable")

    def draw(self, n_resamples: int, rng: np.random.Generator) -> Rows:
        """For each resample, put in each unit's place one that is drawn from its own stratum."""
        shape = (n_resamples, len(self))
        sizes = self.stratum_sizes
        if len(sizes) == 1:
            return rng.integers(len(self), size=shape)
        starts = np.cumsum(sizes) - sizes
        return self.by_stratum[starts[self.stratum] + rng.integers(sizes[self.stratum], size=shape)]

    def rows(self, drawn: Rows) -> RowBatch:
        """All the rows of the drawn units, for each resample."""
        sizes = self.cluster_sizes
        starts = np.cumsum(sizes) - sizes
        lengths = sizes[drawn.ravel()]
        ends = np.cumsum(lengths)
        # Laid end to end, the rows count up by one, with a jump at the start of each unit.
        jumps = np.repeat(starts[drawn.ravel()] - (ends - lengths), lengths)
        rows = self._by_unit[np.arange(ends[-1]) + jumps]
        if np.ptp(sizes) == 0:
            return rows.reshape(len(drawn), -1)
        return np.split(rows, ends.reshape(drawn.shape)[:-1, -1])

    def left_out(self, n_cells: int) -> Iterator[NDArray[np.bool_]]:
        """The jackknife's samples, in batches: for each unit in turn, the rows that remain."""
        for batch in batches(len(self), n_cells):
            yield self.of_row != batch[:, None]

    def remaining_rows(self, remain: NDArray[np.bool_]) -> list[RowBatch]:
        """A batch from `left_out` as row numbers, for each sample."""
        found: list[RowBatch] = []
        for part in np.split(remain, np.cumsum(self.sample_sizes)[:-1], axis=1):
            if np.ptp(part.sum(axis=1)) == 0:
                found.append(np.nonzero(part)[1].reshape(len(part), -1))
            else:
                found.append([np.flatnonzero(one) for one in part])
        return found

    def split(self, values: Floats) -> list[Floats]:
        """One value per unit, sorted into strata."""
        return [values[members] for members in self.members]

    def totals(self, values: Floats) -> Floats:
        """From a value for each row, along the last axis, to each unit's total."""
        if self.are_rows:  # they are numbered in order
            return values
        starts = np.cumsum(self.cluster_sizes) - self.cluster_sizes
        return np.add.reduceat(values[..., self._by_unit], starts, axis=-1)

    def variance(self, totals: Floats, times: Floats) -> Floats:
        """The variance of a sum of the units' totals, each drawn so many `times`, as in a survey.

        Each stratum of n units adds n/(n − 1) times its sum of squares about its own mean.
        """
        sizes = self.stratum_sizes
        starts = np.cumsum(sizes) - sizes
        totals = totals[..., self.by_stratum]
        times = times[..., self.by_stratum]
        means = np.add.reduceat(times * totals, starts, axis=-1) / sizes
        squares = times * (totals - np.repeat(means, sizes, axis=-1)) ** 2
        return squares @ np.repeat(sizes / np.maximum(sizes - 1, 1), sizes)

    def merged(self) -> "Units":
        """Many units put into random groups, so that the cost of a jackknife grows only as n."""
        limit = MAX_LEFT_OUT * len(self.sample_sizes)
        if len(self) <= limit:
            return self
        rng = np.random.default_rng(0)
        group = np.zeros(len(self), dtype=np.intp)
        for members in self.members:
            n_groups = max(2, round(limit * len(members) / len(self)))
            group[members] = rng.permutation(len(members)) % n_groups
        merged = Units.nested(group[self.of_row], self.stratum[self.of_row])
        return replace(merged, sample_sizes=self.sample_sizes)

    def within(self, groups: Rows) -> "Units":
        """These units with each row's group as a stratum, if every group is two or more of them."""
        split = Units.nested(self.of_row, groups)
        suits = len(split) == len(self) and split.stratum_sizes.min() > 1
        return split if suits and len(self.stratum_sizes) == 1 else self

"""Schemes for a series: resample runs of neighbouring rows, which keeps their dependence."""

from dataclasses import replace

import numpy as np

from helpers.core.arguments import Rows, count, real, warn
from helpers.core.samples import Samples
from helpers.core.units import Units
from helpers.resampling.schemes.scheme import DrawRows, Scheme

ENOUGH_STRETCHES = 10


class Blocks(Scheme):
    methods = (*Scheme.methods, "jackknife_t")

    def __init__(self, length: int) -> None:
        self.length: float = count("The block length", length)

    def rows(self, n: int, n_resamples: int, rng: np.random.Generator) -> Rows:
        """A batch of row numbers; those past the end wrap round to the start."""
        raise NotImplementedError

    def units(self, samples: Samples) -> Units:
        """Stretches of two blocks, or of one in a short series.

        Every join between blocks loses some dependence, so blocks give too small a standard
        error. A jackknife of longer stretches loses less.
        """
        stretches = []
        for n in samples.sizes:
            n_blocks = int(n / self.length)
            n_stretches = max(n_blocks // 2, min(n_blocks, ENOUGH_STRETCHES))
            stretches.append(np.arange(n) * n_stretches // n)
        series = Units.rows_of(samples.sizes)
        units = Units.nested(np.concatenate(stretches), series.stratum)
        return replace(units, sample_sizes=series.sample_sizes)

    def n_units(self, samples: Samples) -> int:
        return int(min(samples.sizes) / self.length)

    def details(self, samples: Samples) -> str:
        return f"block length {self.length:g}"

    def row_sampler(self, samples: Samples) -> DrawRows:
        sizes = samples.sizes
        if (n := min(sizes)) < 2 * self.length:
            raise ValueError(
                f"Blocks of {self.length:g} are too long for {n} rows: the resamples would barely "
                f"differ. The limit is {n // 2}, and a tenth of the rows or less works better."
            )
        if samples.n_dropped and self.length > 1:
            kept = np.flatnonzero(samples.kept if samples.kept is not None else [])
            if not samples.paired or np.ptp(kept) >= len(kept):
                warn(
                    "Dropping missing rows has joined parts of the series that were apart. To "
                    "leave the gaps in place, pass missing='keep' and use np.nanmean or the like."
                )
        return lambda n_resamples, rng: [self.rows(n, n_resamples, rng) for n in sizes]

    def _joined(self, n_starts: int, n: int, n_resamples: int, rng: np.random.Generator) -> Rows:
        length = int(self.length)
        n_blocks = int(np.ceil(n / length))
        starts = rng.integers(n_starts, size=(n_resamples, n_blocks, 1))
        return (starts + np.arange(length)).reshape(n_resamples, -1)[:, :n]


class MovingBlocks(Blocks):
    """Join runs of `length` neighbouring rows, each lying wholly within the series."""

    description = "resamples by moving blocks"

    def rows(self, n: int, n_resamples: int, rng: np.random.Generator) -> Rows:
        return self._joined(n - int(self.length) + 1, n, n_resamples, rng)


class CircularBlocks(Blocks):
    """Join runs of `length` rows that may wrap round, so every row is equally likely."""

    description = "resamples by circular blocks"

    def rows(self, n: int, n_resamples: int, rng: np.random.Generator) -> Rows:
        return self._joined(n, n, n_resamples, rng)


class StationaryBlocks(Blocks):
    """Join wrapping runs of random (geometric) length, `length` on average."""

    description = "resamples by stationary blocks"

    def __init__(self, length: float) -> None:
        self.length = real("The mean block length", length, at_least=1)

    def n_units(self, samples: Samples) -> int:
        # Long blocks hold more rows, so a typical row lies in a block of 2·length − 1.
        return max(2, int(min(samples.sizes) / (2 * self.length - 1)))

    def rows(self, n: int, n_resamples: int, rng: np.random.Generator) -> Rows:
        # The batch is laid end to end. A block begins at each resample's start, and after
        # every geometric gap.
        total = n_resamples * n
        begins = np.zeros(total + 1, dtype=bool)
        begins[::n] = True
        reached = 0
        while reached < total:
            gaps = rng.geometric(1 / self.length, int(total / self.length) + 9)
            places = reached + gaps.cumsum()
            begins[places[places < total]] = True
            reached = int(places[-1])
        edges = np.flatnonzero(begins)
        jumps = rng.integers(n, size=len(edges) - 1) - edges[:-1]
        return (np.repeat(jumps, np.diff(edges)) + np.arange(total)).reshape(n_resamples, n)

"""The ways in which a null hypothesis lets samples be rearranged."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats, Rows, one_of
from helpers.core.calling import Function
from helpers.core.samples import Batch, Sample, Samples, take_rows, with_column
from helpers.core.ties import ROUNDING, amplification, is_two_valued, merge_near_ties
from helpers.intervals import statistics


class Arrangements:
    """An arrangement is a row of whole numbers, which `apply` turns into samples."""

    noun: str
    details = ""  # what a paper must add about the design

    def __init__(self, samples: Samples) -> None:
        self.samples = samples
        self.n = sum(samples.sizes)
        self.amplification = amplification(samples.values)

    def log10_total(self) -> float:
        """The logarithm of how many arrangements there are."""
        raise NotImplementedError

    def every(self) -> Iterator[Sequence[int]]:
        raise NotImplementedError

    def random(self, size: int, rng: np.random.Generator) -> Rows:
        return rng.permuted(np.broadcast_to(np.arange(self.n), (size, self.n)), axis=1)

    def apply(self, arrangements: Rows) -> list[Batch]:
        raise NotImplementedError

    def mirrored(self, arrangements: Rows) -> list[Batch] | None:
        """As `apply`, with the groups swapped, which reverses an effect; None if they can't be."""
        return None

    def default_statistics(self) -> tuple[Function, Function]:
        """The effect to report, and the statistic to test it with."""
        raise ValueError("Give the statistic: a function of the table that returns a number.")

    def with_samples(self, samples: Samples) -> "Arrangements":
        """The same arrangements of other values."""
        return type(self)(samples)

    def shifted(self, shift: float, outcome: Any) -> "Arrangements":
        """The same arrangements of the data, with `shift` taken from one group's outcomes."""
        raise ValueError(
            "An interval from a test needs two groups, or pairs of measurements. Use hp.bootstrap."
        )

    def outcomes(self, outcome: Any) -> Floats:
        """The values that `shifted` moves, of all groups."""
        return _outcomes(self.samples.pooled(), outcome)


class Labels(Arrangements):
    """Deal the pooled rows out again into groups of the same sizes."""

    noun = "splits"

    def __init__(self, samples: Samples) -> None:
        if len(samples.values) < 2:
            raise ValueError(
                "Shuffling labels needs two or more groups. To test whether one sample is "
                "centred on zero, use scheme='signs'. To shuffle a column of a table, use "
                "scheme=hp.Shuffle(column)."
            )
        kinds = {(s.shape[1:], frozenset(getattr(s, "columns", ()))) for s in samples.values}
        if len(kinds) > 1:
            found = [list(getattr(sample, "columns", ())) for sample in samples.values]
            raise ValueError(
                "The groups must be of one kind, with the same columns, to be pooled."
                + (f" Their columns are {found}." if any(found) else "")
            )
        super().__init__(samples)
        self.pooled = samples.pooled()
        self.amplification = amplification([self.pooled]) * np.sqrt(self.n)

    def log10_total(self) -> float:
        return log10_splits(self.samples.sizes)

    def every(self) -> Iterator[Sequence[int]]:
        return splits(tuple(range(self.n)), self.samples.sizes)

    def apply(self, arrangements: Rows) -> list[Batch]:
        groups = np.split(arrangements, np.cumsum(self.samples.sizes)[:-1], axis=1)
        return [take_rows(self.pooled, rows) for rows in groups]

    def mirrored(self, arrangements: Rows) -> list[Batch]:
        return self.apply(arrangements)[::-1]

    def default_statistics(self) -> tuple[Function, Function]:
        if not self.samples.one_dimensional:
            return super().default_statistics()
        # Two values have one spread for each mean, and a group of one has no spread at all.
        if is_two_valued(np.asarray(self.pooled)) or min(self.samples.sizes) < 2:
            return statistics.mean_difference, statistics.mean_difference
        return statistics.mean_difference, statistics.welch_t

    def shifted(self, shift: float, outcome: Any) -> Arrangements:
        if len(self.samples.values) != 2:
            return super().shifted(shift, outcome)
        first, second = self.samples.values
        moved = with_column(first, outcome, _outcomes(first, outcome) - shift)
        return Labels(replace(self.samples, values=[moved, second], as_given=None))


class Signs(Arrangements):
    """Give each value, or each pair's difference, either sign."""

    noun = "sign patterns"

    def __init__(self, samples: Samples) -> None:
        if len(samples.values) > 2 or not samples.one_dimensional:
            raise ValueError("scheme='signs' takes one column of numbers, or two paired columns.")
        first, *second = samples.arrays
        values = first - second[0] if second else first
        largest = max(float(np.nanmax(np.abs(sample), initial=0)) for sample in samples.arrays)
        # Subtraction blurs equal differences, which a statistic of ranks or signs would notice.
        sizes = merge_near_ties(np.append(np.abs(values), 0), ROUNDING / 4 * largest)[:-1]
        super().__init__(Samples([np.sign(values) * sizes], True, samples.n_dropped))
        largest_difference = np.nanmax(np.abs(values), initial=0) or 1
        self.amplification = largest / largest_difference * np.sqrt(self.n)
        flipped = "pair's difference" if second else "value"
        self.details = f", flipping the sign of each {flipped}"

    def log10_total(self) -> float:
        return self.n * math.log10(2)

    def every(self) -> Iterator[Sequence[int]]:
        return itertools.product((1, -1), repeat=self.n)

    def random(self, size: int, rng: np.random.Generator) -> Any:
        return 2 * rng.integers(2, size=(size, self.n), dtype=np.int8) - 1

    def apply(self, arrangements: Rows) -> list[Batch]:
        return [arrangements * self.samples.arrays[0]]

    def mirrored(self, arrangements: Rows) -> list[Batch]:
        return self.apply(-arrangements)

    def default_statistics(self) -> tuple[Function, Function]:
        return np.mean, np.mean  # flips keep Σd², so the mean orders them just as t does

    def shifted(self, shift: float, outcome: Any) -> Arrangements:
        return Signs(replace(self.samples, values=[self.outcomes(outcome) - shift]))


class Pairings(Arrangements):
    """Hold the first sample still and reorder the second."""

    noun = "pairings"

    def __init__(self, samples: Samples) -> None:
        if len(samples.values) != 2:
            raise ValueError("scheme='pairings' tests the association of exactly two samples.")
        super().__init__(samples)

    def log10_total(self) -> float:
        return _log10_factorial(self.n)

    def every(self) -> Iterator[Sequence[int]]:
        return itertools.permutations(range(self.n))

    def apply(self, arrangements: Rows) -> list[Batch]:
        first, second = self.samples.values
        unmoved = np.broadcast_to(np.arange(self.n), arrangements.shape)
        return [take_rows(first, unmoved), take_rows(second, arrangements)]

    def mirrored(self, arrangements: Rows) -> list[Batch] | None:
        if not self.samples.one_dimensional:
            return None
        first, second = self.apply(arrangements)
        values = self.samples.arrays[1].astype(float)
        return [first, values.min() + values.max() - np.asarray(second)]

    def default_statistics(self) -> tuple[Function, Function]:
        if not self.samples.one_dimensional:
            return super().default_statistics()
        if all(map(is_two_valued, self.samples.arrays)):
            return statistics.correlation, statistics.correlation
        return statistics.correlation, statistics.studentized_correlation


def splits(rows: tuple[int, ...], sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Every way to deal the rows into groups of these sizes, with the groups laid end to end."""
    if len(sizes) == 1:
        yield rows
        return
    for first in itertools.combinations(rows, sizes[0]):
        rest = tuple(row for row in rows if row not in first)
        for others in splits(rest, sizes[1:]):
            yield first + others


def log10_splits(sizes: Sequence[int]) -> float:
    return _log10_factorial(sum(sizes)) - sum(map(_log10_factorial, sizes))


def _log10_factorial(n: int) -> float:
    return math.lgamma(n + 1) / math.log(10)


def _outcomes(sample: Sample, outcome: Any) -> Floats:
    if not isinstance(sample, pd.DataFrame):
        if outcome is not None or sample.ndim > 1:
            raise ValueError("outcome names a column, so it goes with a DataFrame and only so.")
        return np.asarray(sample, dtype=float)
    numeric = [name for name in sample if sample[name].dtype.kind in "fiub"]
    one_of("outcome=, the column that a treatment would shift,", outcome, numeric)
    return sample[outcome].to_numpy(float, na_value=np.nan)

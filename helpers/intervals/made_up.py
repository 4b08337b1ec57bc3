"""Made-up data, on which a caller's statistic shows what it computes."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats
from helpers.core.samples import Column, Sample, Values, get_column, with_columns
from helpers.core.statistic import Statistic
from helpers.core.ties import agree

MAX_LEVELS = 6  # a column of numbers with no more values than this may be labels
MAX_LABELS = 50
MAX_COLUMNS = 1000
MOST_READ = 3  # a statistic that reads more columns than this reads "many"
N_TRIALS = 8

# Versions of the data, each with its statistic.
Trials: TypeAlias = list[tuple[list[Sample], Floats]]


class MadeUp:
    """Data of the caller's form, in which a column is drawn without regard to the others."""

    def __init__(self, statistic: Statistic) -> None:
        self.statistic = statistic
        self.samples = statistic.samples
        self._rng = np.random.default_rng(0)
        self._levels: dict[Column, Values] = {}

    def levels(self, column: Column) -> Values:
        """The few values that a column can take, or none if it is a measurement."""
        if column not in self._levels:
            self._levels[column] = _levels(self._pooled(column))
        return self._levels[column]

    @cached_property
    def reads(self) -> list[list[Column]]:
        """For each entry of the statistic, the columns that it depends on, or some of many."""
        columns = self.samples.columns
        if len(columns) == 1 or len(columns) > MAX_COLUMNS:
            return [columns] * len(self.statistic.estimate)
        columns = self._read_by_any
        # The real data may have no events, which would hide that the groups matter.
        starts = self.trials(set(columns), 2)
        found: list[list[Column]] = [[] for _ in self.statistic.estimate]
        suspects = [columns] if columns else []
        while suspects:  # halve each set of columns that matters to an entry still in doubt
            some = suspects.pop()
            matters = np.zeros(len(found), dtype=bool)
            for start, at_start in starts if len(columns) > 2 else 4 * starts:
                value = self.statistic.try_on(self._made_up(start, some))
                matters |= value is None or ~np.isclose(value, at_start, 1e-12, 0, equal_nan=True)
            in_doubt = [found[i] for i in np.flatnonzero(matters) if len(found[i]) <= MOST_READ]
            if len(some) == 1:
                for read in in_doubt:
                    read += some
            elif in_doubt:
                suspects += [some[len(some) // 2 :], some[: len(some) // 2]]
        return found

    def trials(self, columns: set[Column], n_trials: int = N_TRIALS) -> Trials:
        """The data and several made-up versions of these columns, each with its statistic."""
        found = [(self.samples.values, self.statistic.estimate)]
        for _ in range(n_trials):
            values = self._made_up(self.samples.values, sorted(columns, key=str))
            if (value := self.statistic.try_on(values)) is not None:
                found.append((values, value))
        return found

    def cut_off(self, trials: Trials, entry: int, columns: Sequence[Column]) -> Any:
        """The lowest value at which these columns can be capped with no effect on an entry.

        For a count of cases on one side of a cut-off, that is the first value above it.
        """

        def has_no_effect(cap: Any) -> bool:
            for values, expected in trials:
                capped = {column: np.minimum(get_column(values, column), cap) for column in columns}
                found = self.statistic.try_on(with_columns(values, capped))
                if found is None or not agree(found[[entry]], expected[[entry]]):
                    return False
            return True

        caps = np.unique(np.concatenate([get_column(self.samples.values, c) for c in columns]))
        if len(caps) < 2 or not has_no_effect(caps[-2]):
            return caps[-1]
        return caps[bisect_left(caps, True, hi=len(caps) - 2, key=has_no_effect)]

    def counts_something(self, entry: int) -> bool:
        """Whether an entry that no resample moves is a count of cases that the data happen to lack.

        One odd case changes such a count, by an amount that doesn't depend on how odd it is.
        A tied median doesn't change at all, and an extreme follows the odd case.
        """
        estimate = self.statistic.estimate[entry : entry + 1]
        for column in self.samples.columns[:MAX_COLUMNS]:
            real = get_column(self.samples.values, column)
            has_one_label = len(self.levels(column)) == 1
            if has_one_label and estimate == 0 and self.statistic.needs([column.key]):
                return True  # the label for an event is nowhere in the data
            for odd, odder in self._odd_values(column):
                for row in {0, len(real) - 1, *self._rng.integers(len(real), size=6).tolist()}:
                    first = self._with_one_cell(column, row, odd)
                    if first is None or agree(first[entry : entry + 1], estimate):
                        continue
                    second = self._with_one_cell(column, row, odder)
                    if second is not None and first[entry] == second[entry]:
                        return True
        return False

    @cached_property
    def with_empty_cells_filled(self) -> Floats:
        """The statistic, for each group that has no events, when one of its cases is given one.

        A group is a label in one column. An event is either level of another, or a value above 0.
        """
        can_tell = self.samples.paired and 1 < len(self.samples.columns) <= MAX_COLUMNS
        groups = []
        events = []
        for column in self._read_by_any[:MAX_LABELS] if can_tell else []:
            values = get_column(self.samples.values, column)
            levels = self.levels(column)
            if len(levels) <= (2 if values.dtype.kind in "fiu" else MAX_LEVELS):  # not a score
                groups += [(column, has_level(level, values)) for level in levels]
            if len(levels) == 2:
                events += [(column, level, has_level(level, values)) for level in levels]
            elif values.dtype.kind in "fiu" and values.min() == 0:
                events.append((column, values[values > 0].min(initial=values.max()), values > 0))
        found = [
            self._with_one_cell(column, members.argmax(), event)
            for (by, members), (column, event, has_event) in itertools.product(groups, events)
            if by != column and members.any() and not (members & has_event).any()
        ]
        usable = [value for value in found if value is not None]
        return np.reshape(usable, (len(usable), len(self.statistic.estimate)))

    def is_untied_extreme(self, entry: int, value: float, side: int, column: Column) -> bool:
        """Whether this value of an entry is one case's own, with none beyond it on that `side`.

        A column filled with that case then gives the value, and so do the cases from that one
        outwards. A column filled with something further out doesn't, as a limit of the scale would.
        """
        real = get_column(self.samples.values, column)
        if real.dtype.kind not in "fiu":
            return False

        def of(values: list[Sample]) -> float:
            found = self.statistic.try_on(values)
            return np.nan if found is None else side * found[entry]

        def filled(with_value: float) -> float:
            return of(with_columns(self.samples.values, {column: np.full(len(real), with_value)}))

        cases = np.unique(real[~np.isnan(real)])
        outwards = 1 if filled(cases[-1]) > filled(cases[0]) else -1
        cases = cases[::outwards]
        case = cases[bisect_right(cases, side * value, key=filled) - 1]
        if filled(case) != side * value or np.count_nonzero(real == case) != 1:
            return False
        outer = list(self.samples.values)
        for place in range(len(outer)) if self.samples.paired else [column.sample]:
            outer[place] = outer[place][outwards * real >= outwards * case]
        return of(outer) == side * value != filled(case + outwards * (abs(case) / 2 or 1))

    @cached_property
    def _read_by_any(self) -> list[Column]:
        return self._needed(self.samples.columns)

    def _needed(self, columns: list[Column]) -> list[Column]:
        """Dropping half of a wide table at a time is quicker than making its columns up."""
        if len(columns) <= MOST_READ or not isinstance(self.samples.values[0], pd.DataFrame):
            return columns
        halves = columns[: len(columns) // 2], columns[len(columns) // 2 :]
        needed = [half for half in halves if self.statistic.needs([c.key for c in half])]
        return [column for half in needed for column in self._needed(half)]

    @cached_property
    def _columns(self) -> set[Column]:
        return set(self.samples.columns)

    def _pooled(self, column: Column) -> Values:
        """Separate groups pool their values, since one of them may have no events."""
        places = [column.sample] if self.samples.paired else range(len(self.samples.values))
        alike = [Column(place, column.key) for place in places]
        values = self.samples.values
        return np.concatenate([get_column(values, c) for c in alike if c in self._columns])

    def _made_up(self, values: list[Sample], columns: list[Column]) -> list[Sample]:
        return with_columns(values, {column: self._made_up_column(column) for column in columns})

    def _made_up_column(self, column: Column) -> Values:
        """Its own values in new proportions, so that a filter which they all pass stays idle."""
        rng = self._rng
        real = get_column(self.samples.values, column)
        if len(levels := self.levels(column)):
            chosen = rng.choice(len(levels), len(real), p=rng.dirichlet([2] * len(levels)))
            if len(real) > 2 * len(levels):
                chosen[: len(levels)] = np.arange(len(levels))  # each turns up
            return levels[rng.permutation(chosen)]
        if real.dtype.kind not in "fiu":
            return rng.choice(real, len(real))
        if (real == real[0]).all():
            return real + rng.normal(size=len(real))
        pooled = self._pooled(column)
        ordered = np.sort(pooled if pooled.dtype.kind in "fiu" else real)
        places = rng.beta(rng.uniform(0.3, 1.5), rng.uniform(0.3, 1.5), len(real)) * len(ordered)
        return ordered.take(places.astype(int), mode="clip")

    def _odd_values(self, column: Column) -> list[tuple[Any, Any]]:
        if len(levels := self.levels(column)) == 2:
            return [(level, level) for level in levels]
        real = get_column(self.samples.values, column)
        if real.dtype.kind not in "fiu":
            return []
        far = 1e6 * (1 + np.nanmax(np.abs(real), initial=0))
        return [(far, 2 * far), (-far, -2 * far)]

    def _with_one_cell(self, column: Column, row: int, value: Any) -> Floats | None:
        real = get_column(self.samples.values, column)
        new = np.where(np.arange(len(real)) == row, value, real)
        return self.statistic.try_on(with_columns(self.samples.values, {column: new}))


def has_level(level: Any, values: Any) -> Any:
    if values.dtype != object:
        return values == level
    return pd.Index(values, dtype=object).isin([level])


def _levels(values: Values) -> Values:
    try:
        levels = pd.unique(values[~pd.isna(values)])
    except TypeError:  # a column of lists
        return values[:0]
    if values.dtype.kind not in "fiub":
        return levels if len(levels) <= MAX_LABELS else levels[:0]
    if np.isin(levels, (0, 1)).all():
        return np.array([0, 1]).astype(values.dtype)
    return levels if 1 < len(levels) <= MAX_LEVELS else levels[:0]

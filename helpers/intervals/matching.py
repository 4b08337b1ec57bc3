"""Knowing a statistic by what it computes, however it was written.

An entry of a caller's statistic matches a known one if it equals a + b·f(that statistic of some
columns), for one of the functions f in `LINKS`. So a percentage, a reversed difference, a standard
deviation and a log risk ratio all have a match.
"""

import itertools
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats
from helpers.core.samples import Column, Sample, get_column
from helpers.intervals.findings import Rescale
from helpers.intervals.known import KNOWN, Known
from helpers.intervals.made_up import MAX_LEVELS, MadeUp, Trials, has_level

MATCH = 1e-7  # how far two ways of computing one statistic may differ, for the range of its values
FEWEST_DISTINCT = 3  # any two points lie on a line
MAX_ENTRIES = 100


@dataclass(frozen=True)
class Part:
    """One argument of a known statistic: a column, or a yes/no version of it, in some rows."""

    column: Column
    is_event: Callable[[Any], Any] | None = None  # if given, the part is 1 where this holds
    group: tuple[Column, Any] | None = None  # if given, only rows where that column has that value

    def of(self, values: Sequence[Sample]) -> Floats:
        """A value for every row, with NaN outside the group."""
        part = get_column(values, self.column)
        part = (self.is_event(part) if self.is_event else part).astype(float)
        if self.group is None:
            return part
        column, level = self.group
        return np.where(has_level(level, get_column(values, column)), part, np.nan)


@dataclass(frozen=True)
class Match:
    """The known statistic that one entry of the caller's statistic is."""

    known: Known
    parts: tuple[Part, ...]
    rescale: Rescale = field(default_factory=Rescale)

    def arguments(self, values: Sequence[Sample]) -> list[Floats]:
        return [part.of(values) for part in self.parts]

    def gives(self, found: Floats, values: Floats) -> bool:
        """Whether the caller's function found what these values of the known statistic imply.

        Where they imply no finite value, the function may have none in its own way.
        """
        expected = self.rescale(values)
        finite = np.isfinite(expected)
        spread = np.ptp(expected[finite]) if finite.any() else 0
        close = np.isclose(found[finite], expected[finite], 1e-11, MATCH * spread).all()
        return bool(close and not np.isfinite(found[~finite]).any())


def find_matches(made_up: MadeUp) -> list[Match | None]:
    """The match of each entry, as far as the data and made-up data can tell."""
    if (n_entries := len(made_up.statistic.estimate)) > MAX_ENTRIES:
        return [None] * n_entries
    simple = [columns if len(columns) <= 2 else [] for columns in made_up.reads]
    if not any(simple):
        return [None] * n_entries
    trials = made_up.trials({column for columns in simple for column in columns})
    return [_match(made_up, trials, entry, columns) for entry, columns in enumerate(simple)]


def _match(made_up: MadeUp, trials: Trials, entry: int, columns: list[Column]) -> Match | None:
    """A share of deaths is better described as that, than as 1 minus the share of survivors."""
    backwards = None
    for match in _matches(made_up, trials, entry, columns):
        is_plain = match.parts[0] == Part(match.parts[0].column) and not match.rescale.intercept
        if match.rescale.slope > 0 or is_plain:
            return match
        backwards = backwards or match
    return backwards


def _matches(made_up: MadeUp, trials: Trials, entry: int, columns: list[Column]) -> Iterator[Match]:
    found = np.array([value[entry] for _, value in trials])
    for takes, parts in _candidates(made_up, columns, partial(_events, made_up, trials, entry)):
        arguments = [np.array([part.of(values) for values, _ in trials]) for part in parts]
        if any(np.isnan(argument[0]).all() for argument in arguments):
            continue
        for known in KNOWN:
            if known.takes != takes:
                continue
            with np.errstate(all="ignore"):
                values = known.value(*arguments)
            for link in known.links:
                rescale = _fit_line(link, values, found)
                if rescale and (match := Match(known, parts, rescale)).gives(found, values):
                    yield match


def _fit_line(link: str, values: Floats, found: Floats) -> Rescale | None:
    linked = Rescale(link)(values)
    usable = np.isfinite(linked) & np.isfinite(found)
    x = linked[usable]
    y = found[usable]
    if len(np.unique(y)) < FEWEST_DISTINCT or y[x.argmax()] == y[x.argmin()]:
        return None
    slope = (y[x.argmax()] - y[x.argmin()]) / np.ptp(x)
    if abs(abs(slope) - 1) < MATCH:
        slope = np.sign(slope)
    nearest = np.abs(x).argmin()
    intercept = y[nearest] - slope * x[nearest]
    is_zero = abs(intercept) < 1e-12 * np.abs(y).max()
    return Rescale(link, 0.0 if is_zero else float(intercept), float(slope))


def _candidates(
    made_up: MadeUp, columns: list[Column], events: Callable[..., Iterator[Any]]
) -> Iterator[tuple[str, tuple[Part, ...]]]:
    """Every way in which one or two columns can be the arguments of a known statistic."""
    values = made_up.samples.values
    if len(columns) == 1:
        for event in events(columns[0]):
            yield "one", (Part(columns[0], event),)
    if len(columns) != 2:
        return
    first, second = columns
    paired = made_up.samples.paired or first.sample == second.sample
    # With missing="keep", a gap is outside its group, as for np.nanmean. Pairs must be whole.
    has_gaps = any(pd.isna(get_column(values, column)).any() for column in columns)
    if len({get_column(values, c).dtype.kind in "fiub" for c in columns}) == 1:
        for event in [] if paired and has_gaps else events(first, second):
            both = (Part(first, event), Part(second, event))
            yield "pairs" if paired else "groups", both
            yield "pairs" if paired else "groups", both[::-1]
    if not paired or max(len(made_up.levels(column)) for column in columns) > MAX_LEVELS:
        return
    for outcome, by in itertools.permutations(columns):
        groups = [(by, level) for level in made_up.levels(by)]
        for event in events(outcome):
            for group in groups:
                yield "one", (Part(outcome, event, group),)
            for two in itertools.permutations(groups, 2):
                yield "groups", tuple(Part(outcome, event, group) for group in two)


def _events(made_up: MadeUp, trials: Trials, entry: int, *columns: Column) -> Iterator[Any]:
    """The ways to read columns: as numbers (None), as having one level, or against a cut-off."""
    levels = made_up.levels(columns[0])
    is_numeric = get_column(made_up.samples.values, columns[0]).dtype.kind in "fiub"
    if is_numeric:
        yield None
    for level in levels:
        yield partial(has_level, level)
    if is_numeric and len(levels) != 2:
        cut_off = made_up.cut_off(trials, entry, columns)
        yield partial(operator.le, cut_off)
        yield partial(operator.gt, cut_off)

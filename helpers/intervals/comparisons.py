"""Differences between groups as a statistic of a table, with strata and clusters allowed for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from helpers._fast.cells import Cells, CodedTable
from helpers.core.arguments import Floats, Rows
from helpers.core.statistic import Statistic
from helpers.core.units import Units
from helpers.intervals import mantel_haenszel
from helpers.intervals.formulas import normal_quantile

POOLED = ["difference", "low", "high", "p", "ratio", "ratio_low", "ratio_high"]


@dataclass(frozen=True)
class Comparisons:
    """Comparisons of groups. Each method takes a table, and gives a value for each pair.

    That is a number if there is one pair, and otherwise an array.

    With strata, groups are compared within each stratum, and the results are averaged with the
    weights n₁n₂ / (n₁ + n₂) of Mantel and Haenszel.

    Args:
        outcome: A column of numbers, or of 1 and 0 for yes and no.
        group: The column of labels.
        pairs: The pairs of labels to compare, first against second.
        strata: The column of strata, if any.
        clusters: The column of clusters, if any. It bears only on the standard errors. The same
            label in two strata means two clusters.

    >>> table = pd.DataFrame({"arm": ["a", "a", "b", "b"], "y": [5, 7, 1, 3]})
    >>> Comparisons("y", "arm", [("a", "b")]).differences(table)
    4.0
    """

    outcome: Any
    group: Any
    pairs: Sequence[tuple[Any, Any]]
    strata: Any = None
    clusters: Any = None

    def differences(self, table: pd.DataFrame) -> Any:
        """The differences in means, or in risks."""
        return _shaped(self._coded(table).cells().differences()[0])

    def log_ratios(self, table: pd.DataFrame) -> Any:
        """The logarithms of the ratios of means, or of risks, which suit an interval better."""
        return _shaped(self._coded(table).cells().log_ratios()[0])

    def median_differences(self, table: pd.DataFrame) -> Any:
        """The differences in medians, with no allowance for strata."""
        coded = self._coded(table)
        groups = (coded.y[coded.group == code] for code in range(coded.shape[1]))
        first, second = np.array([np.median(y) if len(y) else np.nan for y in groups])[coded.pairs]
        return _shaped(first - second)

    def t_values(self, table: pd.DataFrame) -> Any:
        """Each difference over its standard error. With no strata or clusters, it is Welch's t."""
        return _shaped(self._coded(table).cells().t_values()[0])

    def by_formula(self, table: pd.DataFrame, level: float, null: float = 0) -> Floats:
        """A row for each pair: the difference, the ends of its t interval, and its p-value."""
        cells = self._coded(table).cells()
        difference = cells.differences()
        variance, degrees_of_freedom = cells.variances()
        margin = stdtrit(degrees_of_freedom, (1 + level) / 2) * np.sqrt(variance)
        with np.errstate(divide="ignore", invalid="ignore"):
            p = 2 * stdtr(degrees_of_freedom, -abs(difference - null) / np.sqrt(variance))
        return np.vstack([difference, difference - margin, difference + margin, p]).T

    def pooled_risks(
        self, table: pd.DataFrame, level: float = 0.95, null: float = 0
    ) -> pd.DataFrame:
        """A row for each pair: the risk difference and the risk ratio, for when events are few.

        The difference has Klingenberg's (2014) interval and test, and the ratio has Greenland and
        Robins' (1985) interval. Clusters widen both, by the difference's design effect.
        """
        coded = self._coded(table)
        if not np.isin(coded.y, (0, 1)).all():
            raise ValueError(f"Column {self.outcome!r} must hold only 1 and 0, for yes and no.")
        cells = coded.cells()
        inflation = np.ones(len(self.pairs))
        if coded.clusters:
            ignoring = replace(coded, clusters=None).cells().variances()[0]
            with np.errstate(divide="ignore", invalid="ignore"):
                inflation = np.fmax(1, cells.variances()[0] / ignoring)[0]
        events = cells.paired(cells.sums)[:, 0]
        sizes = cells.paired(cells.sizes)[:, 0]
        z = normal_quantile(level)
        columns = mantel_haenszel.risk_difference(events, sizes, z, null, inflation)
        columns += mantel_haenszel.risk_ratio(events, sizes, z, inflation)
        return pd.DataFrame(dict(zip(POOLED, columns, strict=True)))

    def _coded(self, table: pd.DataFrame) -> CodedTable:
        group, labels = pd.factorize(table[self.group], use_na_sentinel=False)
        code_of = {label: code for code, label in enumerate(labels.tolist())}
        pairs = [[code_of.get(label, len(labels)) for label in pair] for pair in self.pairs]
        stratum = _codes(table, self.strata)
        clusters = None
        if self.clusters is not None:
            clusters = Units.nested(_codes(table, self.clusters), stratum)
        y = table[self.outcome].to_numpy(float)
        return CodedTable(y, group, stratum, clusters, np.transpose(pairs))


def of_resamples(statistic: Statistic) -> Callable[[Any], Floats] | None:
    """For a method of `Comparisons`: its values from a batch of row numbers, with no tables."""
    method = _in_batches(statistic, ("differences", "log_ratios"))
    if method is None:
        return None
    coded = _owner(statistic)._coded(statistic.samples.table)
    return lambda rows: method(coded.resampled(rows))


def of_shuffles(statistic: Statistic, column: Any, units: Units) -> Callable[[Rows], Floats] | None:
    """The same, from the rows whose `column` each row receives. Clusters must stay whole."""
    method = _in_batches(statistic, ("differences", "log_ratios", "t_values"))
    if method is None or _owner(statistic).group != column:
        return None
    coded = _owner(statistic)._coded(statistic.samples.table)
    clusters = coded.clusters
    if clusters and len(Units.nested(clusters.of_row, units.of_row)) > len(clusters):
        return None
    return lambda givers: method(coded.dealt(givers))


def _in_batches(statistic: Statistic, names: Sequence[str]) -> Callable[[Cells], Floats] | None:
    if type(_owner(statistic)) is not Comparisons or statistic.function.__name__ not in names:
        return None
    return getattr(Cells, statistic.function.__name__)


def _owner(statistic: Statistic) -> Any:
    return getattr(statistic.function, "__self__", None)


def _codes(table: pd.DataFrame, name: Any) -> Rows:
    if name is None:
        return np.zeros(len(table), np.intp)
    return pd.factorize(table[name], use_na_sentinel=False)[0]


def _shaped(values: Floats) -> Any:
    return float(values[0]) if len(values) == 1 else values

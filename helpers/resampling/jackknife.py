"""The jackknife: leave out one case at a time, and see how far the estimate moves."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.core import report
from helpers.core.arguments import Floats, Rows, warn
from helpers.core.batches import batches, evaluate
from helpers.core.calling import Function
from helpers.core.inputs import check_samples, where
from helpers.core.labels import RowLabels, check_labels
from helpers.core.samples import Data, Samples
from helpers.core.statistic import Statistic
from helpers.core.ties import amplification, n_distinct, tie_tolerance
from helpers.core.units import Units
from helpers.intervals.comparisons import of_resamples
from helpers.intervals.known import by_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_JACKKNIFE_CELLS = 10**10
ROUGH_VALUES = 3  # the most that the leave-one-out values of a median take


def leave_out(statistic: Statistic, samples: Samples, units: Units, workers: int = 1) -> Floats:
    """The whole method: the statistic without each unit in turn."""
    if units.are_rows and samples.paired and samples.one_dimensional:
        every_batch = batches(len(units), samples.n_cells)
        shortened = ([_without(x, batch) for x in samples.arrays] for batch in every_batch)
        return evaluate(statistic, shortened, len(units), workers)
    remaining = (units.remaining_rows(remain) for remain in units.left_out(samples.n_cells))
    if of_rows := of_resamples(statistic):
        return np.concatenate([of_rows(rows) for (rows,) in remaining])
    return evaluate(statistic, map(samples.take, remaining), len(units), workers)


def _without(values: Floats, rows: Rows) -> Floats:
    """The values without each of these consecutive rows. Copying runs beats picking by number."""
    shortened = np.empty((len(rows), len(values) - 1), values.dtype)
    shortened[:, : rows[0]] = values[: rows[0]]
    shortened[:, rows[-1] :] = values[rows[-1] + 1 :]
    between = values[rows[0] : rows[-1] + 1]
    comes_before = np.tri(len(rows), len(rows) - 1, -1, dtype=bool)
    shortened[:, rows[0] : rows[-1]] = np.where(comes_before, between[:-1], between[1:])
    return shortened


def variance(strata: list[Floats]) -> Floats:
    """Σ (n − 1)/n · Σ(T₍ᵢ₎ − T₍.₎)², where the outer sum is over strata or separate groups."""
    return np.sum([(len(values) - 1) * values.var(axis=0) for values in strata], axis=0)


def jackknife(
    *samples: Data,
    statistic: Function | None = None,
    paired: bool | None = None,
    groups: RowLabels = None,
    missing: str = "raise",
) -> "JackknifeResult":
    """Estimate a statistic's standard error and bias by leaving out each case in turn.

    With T₍ᵢ₎ the statistic without case i, and T₍.₎ their mean, the bias is (n − 1)(T₍.₎ − T)
    and the variance is (n − 1)/n · Σ(T₍ᵢ₎ − T₍.₎)² (Efron and Tibshirani, 1993, chapter 11).
    Separate groups add their parts.

    `groups` gives one label per row, or names a column, and whole groups are then left out. The
    other arguments are those of `bootstrap`.

    >>> jackknife([9, 4, 7, 5, 15], statistic=np.mean).replicates.tolist()
    [7.75, 9.0, 8.25, 8.75, 6.25]
    """
    data = check_samples(samples, paired, missing, may_keep=True)
    measure = Statistic(statistic, data)
    measure.require_estimate()
    if np.isinf(measure.estimate).any():
        raise ValueError(
            "The statistic of the data is infinite. Use hp.bootstrap, which allows it."
        )
    units = Units.rows_of(data.sizes)
    if groups is not None:
        codes = check_labels(groups, data, "groups")
        units = Units.nested(codes, np.zeros_like(codes))
    replicates = _in_closed_form(measure, units)
    if replicates is None:
        if len(units) * data.n_cells > MAX_JACKKNIFE_CELLS:
            raise ValueError(
                f"Leaving out each of {len(units):,} cases would take too long. Pass groups= to "
                "leave out a few hundred random groups in turn, or use hp.bootstrap."
            )
        replicates = leave_out(measure, measure.samples, units)
    return JackknifeResult(measure, units.split(replicates), "case" if groups is None else "group")


def by_stratum(statistic: Statistic, units: Units | None, workers: int) -> list[Floats]:
    """The leave-one-out values behind a bootstrap interval, as one array for each stratum."""
    if units is None:
        return []
    replicates = _in_closed_form(statistic, units)
    if replicates is None:
        units = units.merged()
        replicates = leave_out(statistic, statistic.samples, units, workers)
    return units.split(replicates)


def _in_closed_form(statistic: Statistic, units: Units) -> Floats | None:
    known = by_name(statistic)
    if known is None or known.fast_leave_one_out is None or not units.are_rows:
        return None
    return known.fast_leave_one_out(*statistic.samples.arrays)[:, None]


class JackknifeResult(report.Printable):
    """What `jackknife` found.

    Attributes:
        estimate: The statistic of the whole sample.
        replicates: The statistic without each case, in the order of the data.
        standard_error: The jackknife's standard error. It is infinite if the statistic has no
            finite value without some case.
        bias: The jackknife's estimate of bias; subtract it from `estimate` to correct for it.
        pseudo_values: n·T − (n − 1)·T₍ᵢ₎, each case's contribution to the estimate.
        n_undefined: How many replicates are NaN.
    """

    def __init__(self, statistic: Statistic, strata: list[Floats], unit: str) -> None:
        estimate = statistic.estimate
        replicates = np.concatenate(strata)
        finite = np.isfinite(replicates)
        if finite.sum(axis=0).max() < 2:
            cause = statistic.why_undefined("too few data")
            raise ValueError(f"The statistic is undefined once a {unit} is left out. {cause}")
        amplified = amplification(statistic.samples.values)
        tolerances = [
            tie_tolerance(value, column, amplified)
            for value, column in zip(estimate, replicates.T, strict=True)
        ]
        with np.errstate(invalid="ignore"):
            error = np.where(np.ptp(replicates, axis=0) > tolerances, np.sqrt(variance(strata)), 0)
            bias = np.sum([(len(s) - 1) * (s - estimate).mean(axis=0) for s in strata], axis=0)
        pseudo_values = np.concatenate([estimate + (len(s) - 1) * (estimate - s) for s in strata])

        self._name = statistic.name
        self._labels = statistic.labels
        self._description = f"{statistic.samples.describe()}, leaving out one {unit} at a time"
        self._estimate = estimate
        self._replicates = replicates
        self._error = np.where(finite.all(axis=0), error, np.inf)
        self._bias = bias
        self.estimate = report.shaped(estimate, self._labels)
        self.replicates = report.shaped(replicates, self._labels)
        self.standard_error = report.shaped(self._error, self._labels)
        self.bias = report.shaped(bias, self._labels)
        self.pseudo_values = report.shaped(pseudo_values, self._labels)
        self.n_undefined = int(np.isnan(replicates).any(axis=1).sum())
        self._caution = self._find_caution(statistic.samples, tolerances, unit)
        if self._caution:
            warn(self._caution)

    def _find_caution(self, samples: Samples, tolerances: list[float], unit: str) -> str:
        if len(needed := np.flatnonzero(~np.isfinite(self._replicates).all(axis=1))):
            return (
                f"The statistic is undefined without the {unit} at {where(needed)}, so the "
                "jackknife can put no limit on its error. Look at it, or collect more data."
            )
        if not self._error.all():
            return (
                "Every leave-one-out value is the same, so the jackknife's standard error is zero "
                "and is not to be trusted. Unless the data are constant, use hp.bootstrap."
            )
        fewest = min(map(n_distinct, self._replicates.T, tolerances))
        in_data = min(len(np.unique(s)) if s.ndim == 1 else len(s) for s in samples.values)
        if fewest <= ROUGH_VALUES and min(in_data, len(self._replicates)) > 2 * fewest:
            return (
                f"The leave-one-out values take only {fewest} different values, as for a median "
                "or a maximum. The jackknife is unreliable for such a statistic."
            )
        return ""

    def to_frame(self) -> pd.DataFrame:
        """A row for each entry, with its estimate, standard error and bias."""
        columns = {"estimate": self._estimate, "standard_error": self._error, "bias": self._bias}
        return report.frame(columns | {"method": "jackknife"}, self._labels, self._name)

    def methods(self) -> str:
        """What was done, in sentences for a paper."""
        return (
            "The standard error and the bias came from the jackknife (Efron and Tibshirani, 1993), "
            f"of {self._description}. {report.software()}"
        )

    def lines(self) -> list[str]:
        quantities = {"estimate": self._estimate, "standard error": self._error, "bias": self._bias}
        columns = report.rounded_columns(quantities, self._error / 100)
        lines = [f"Jackknife of the {self._name}: {self._description}"]
        lines += report.table(columns, self._labels)
        if self._caution:
            lines.append(f"  Caution: {self._caution}")
        return lines

    def plot(self, term: object = None, **labels: Any) -> "Axes":
        """Draw each leave-one-out value. Takes `title`, `xlabel`, `ylabel` and `ax`."""
        from helpers.teaching.result_plots import plot_jackknife

        column = report.column_of(term, self._labels)
        estimate = self._estimate[column]
        return plot_jackknife(self._replicates[:, column], estimate, self._name, **labels)

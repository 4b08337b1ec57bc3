"""What a bootstrap returns: its replicates, and the intervals that can be read from them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.core import report
from helpers.core.arguments import Floats, real, warn
from helpers.core.calling import Function
from helpers.core.undefined import leave_out_undefined
from helpers.intervals import cautions, describing
from helpers.intervals.evidence import Evidence
from helpers.intervals.findings import Design, Errors, Findings
from helpers.intervals.interval import Interval
from helpers.intervals.reading import Reading, check_null, lacks_replicates, p_value, read

if TYPE_CHECKING:
    from matplotlib.axes import Axes

REMEDY = "If they are many, merge rare groups, simplify the statistic, or collect more data."


class BootstrapResult(report.Printable):
    """What a bootstrap found. Print it for a summary.

    Attributes:
        estimate: The statistic of the data.
        replicates: The statistic of each resample in which it was defined. They may be infinite.
            Where only some entries of a vector were undefined, those are NaN.
        standard_error: The standard deviation of the replicates.
        bias: The mean of the replicates minus the estimate.
        n_undefined: How many resamples gave NaN for any entry.
        n_units: How many independent cases, clusters or blocks the interval rests on.
        cautions: What was warned of, as sentences.
    """

    def __init__(
        self,
        name: str,
        labels: report.Labels,
        estimate: Floats,
        replicates: Floats,
        design: Design,
        findings: Sequence[Findings],
        *,
        leave_one_out: Callable[[], list[Floats]] = list,
        find_errors: Callable[[Function | None], list[Errors]] | None = None,
        why_undefined: str = "The usual cause is a division of zero by zero.",
        more_cautions: Iterable[str] = (),
    ) -> None:
        self._name = name
        self._labels = labels
        self._leave_one_out = cache(leave_one_out)
        self._find_errors = find_errors and cache(find_errors)
        self.n_resamples = len(replicates)
        self.n_units = int(design.n_units)
        self.n_undefined = int(np.isnan(replicates).any(axis=1).sum())
        self._gather(estimate, replicates, design, findings)
        self.cautions: list[str] = []
        self._replicates = replicates
        self.estimate = self._shaped(estimate)
        self.replicates = self._shaped(
            self._defined(why_undefined) if self.n_undefined else replicates
        )
        self.standard_error = self._shaped([entry.standard_error for entry in self._entries])
        self.bias = self._shaped([entry.bias for entry in self._entries])
        self._caution(more_cautions)
        for entry in self._entries:
            if len(entry.replicates) > 1:
                self._caution(cautions.about_replicates(entry))

    def interval(
        self,
        method: str = "auto",
        confidence_level: float = 0.95,
        *,
        alternative: str = "two-sided",
        standard_error: Function | None = None,
        simultaneous: bool = False,
    ) -> Interval:
        """A confidence interval, with `.low`, `.high` and `.method`.

        Args:
            method: "auto" chooses one that suits the statistic. The textbook ones are "normal",
                "basic", "percentile", "expanded", "bca", "expanded_bca" and "studentized". The
                name that "auto" reports can be given too.
            confidence_level: 0.95 for a 95% interval.
            alternative: "greater" gives only a lower limit, as for non-inferiority when high
                values are good, and "less" only an upper one. The other end is infinite.
            standard_error: For "studentized": a function of the samples that gives the
                statistic's standard error. Without it, a jackknife runs in each resample.
            simultaneous: For a vector statistic. The intervals then hold all its entries at
                once, in that share of studies, and not just each entry on its own.
        """
        readings = self._read(method, confidence_level, alternative, standard_error, simultaneous)
        return self._interval(readings, confidence_level)

    def pvalue(self, null: float | None = None, alternative: str = "two-sided") -> Any:
        """The level at which the default interval just excludes `null`.

        `null` may be left out for a known comparison, or a plain mean or median: it is 1 for a
        ratio, and otherwise 0. The alternative "greater" is that the truth is above it, and "less"
        that it is below. If the interval rests on B resamples, a tail's p-value is at least
        1/(B + 1). With few units it may be unable to go nearly so low.
        """
        nulls = [e.findings.null if null is None else real("null", null) for e in self._entries]
        if np.isnan(nulls).any():
            raise ValueError(
                f"Say which value of the {self._name} would mean no effect, as in "
                ".pvalue(null=0) for a difference, or .pvalue(null=1) for a ratio."
            )
        for entry, value in zip(self._entries, nulls, strict=True):
            check_null(entry, value)
        self._read("auto", 0.95, alternative)  # it refuses too few resamples, and gives cautions
        each = partial(p_value, alternative=alternative)
        return self._shaped(list(map(each, self._entries, nulls)))

    def to_frame(
        self, method: str = "auto", confidence_level: float = 0.95, **options: Any
    ) -> pd.DataFrame:
        """A row for each entry: its estimate, standard error, limits and method.

        It takes the arguments of `interval`.
        """
        readings = self._read(method, confidence_level, **options)
        columns = {
            "estimate": [entry.estimate for entry in self._entries],
            "standard_error": [entry.standard_error for entry in self._entries],
            "low": [reading.ends[0] for reading in readings],
            "high": [reading.ends[1] for reading in readings],
            "method": [reading.choice.method for reading in readings],
        }
        return report.frame(columns, self._labels, self._name)

    def methods(self, method: str = "auto", confidence_level: float = 0.95, **options: Any) -> str:
        """How the interval was made, in sentences from which a reader can get it again.

        It takes the arguments of `interval`.
        """
        readings = self._read(method, confidence_level, **options)
        sentences = describing.describe(readings, self._labels, confidence_level)
        return f"{sentences} {report.software()}"

    def lines(self) -> list[str]:
        columns = describing.summary(self._entries)
        footer = ["There are too few resamples for an interval. Raise n_resamples."]
        if not lacks_replicates(self._entries, "auto", 0.95):
            readings = self._read()
            interval = self._interval(readings, 0.95)
            columns[interval.heading] = interval.ranges()
            footer = [*dict.fromkeys(describing.why(reading.choice) for reading in readings)]
            if any(errors := [reading.monte_carlo_error for reading in readings]):
                columns["Monte Carlo error"] = [report.rounded(error, error) for error in errors]
                footer.append("The Monte Carlo error is for the ends of the interval.")
        title = "Bootstrap" if self.n_units else "Simulation"
        return [
            f"{title} of the {self._name}: {self.n_resamples:,} {self._design.description}",
            *report.table(columns, self._labels),
            *(f"  {line}" for line in footer),
            *(f"  Caution: {caution}" for caution in self.cautions),
        ]

    def plot(self, term: object = None, *, method: str = "auto", **options: Any) -> "Axes":
        """Draw the replicates, the estimate and the interval. Takes `histogram`'s options."""
        from helpers.teaching.result_plots import plot_replicates

        column = report.column_of(term, self._labels)
        entry = self._entries[column]
        ends = self._read(method)[column].ends
        return plot_replicates(entry.replicates, entry.estimate, ends, self._name, term, **options)

    def _gather(
        self, estimate: Floats, replicates: Floats, design: Design, findings: Sequence[Findings]
    ) -> None:
        self._design = design
        self._entries = [
            Evidence(
                float(estimate[column]),
                values,
                design,
                findings[column],
                partial(_column, self._leave_one_out, column),
                self._find_errors and partial(_entry, self._find_errors, column),
            )
            for column, values in enumerate(np.ascontiguousarray(replicates.T))
        ]

    def _read(
        self,
        method: str = "auto",
        confidence_level: float = 0.95,
        alternative: str = "two-sided",
        standard_error: Function | None = None,
        simultaneous: bool = False,
    ) -> list[Reading]:
        readings = read(
            self._entries, method, confidence_level, alternative, standard_error, simultaneous
        )
        for reading in readings:
            self._caution(cautions.about_interval(reading.evidence, reading.choice, reading.both))
        return readings

    def _interval(self, readings: list[Reading], confidence_level: float) -> Interval:
        low, high = np.transpose([reading.ends for reading in readings])
        return Interval(
            self._shaped(low),
            self._shaped(high),
            report.listed([reading.choice.method for reading in readings]),
            float(confidence_level),
            np.array([reading.precision for reading in readings]),
            readings[0].kind + self._design.interval_name,
        )

    def _defined(self, why_undefined: str) -> Floats:
        """A score interval or an open one needs no replicates, so there they are only counted."""
        affected = [entry.findings for entry in self._entries if entry.n_undefined]
        harmless = all(findings.score or findings.is_unknowable for findings in affected)
        cause = f"{why_undefined} {REMEDY}"
        defined = leave_out_undefined(self._replicates, "resamples", cause, 0 if harmless else 2)
        self._caution([] if harmless else [defined.caution])
        return defined.values

    def _shaped(self, values: Floats | list[float]) -> Any:
        return report.shaped(np.asarray(values), self._labels)

    def _caution(self, messages: Iterable[str]) -> None:
        for message in messages:
            if message and message not in self.cautions:
                self.cautions.append(message)
                warn(message)

    def __getstate__(self) -> dict[str, Any]:
        """The caller's function is left out, so the jackknife is run now."""
        return super().__getstate__() | {
            "_design": asdict(self._design),
            "_entries": [asdict(entry.findings) for entry in self._entries],
            "_leave_one_out": self._leave_one_out(),
            "_find_errors": None,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._leave_one_out = cache(state["_leave_one_out"].copy)
        findings = list(map(Findings.from_dict, state["_entries"]))
        estimate = np.atleast_1d(self.estimate)
        self._gather(estimate, self._replicates, Design(**state["_design"]), findings)


def _column(leave_one_out: Callable[[], list[Floats]], column: int) -> list[Floats]:
    return [values[:, column] for values in leave_one_out()]


def _entry(find_errors: Callable[..., list[Errors]], column: int, own: Function | None) -> Errors:
    return find_errors(own)[column]

"""The result of a regression on a large source."""

from collections.abc import Sequence

import pandas as pd
from scipy.special import stdtrit

from helpers.core import report
from helpers.core.arguments import Floats, confidence
from helpers.intervals.interval import Interval


class RegressionResult(report.Printable):
    """Coefficients, each a Series by term.

    Attributes:
        estimate: The coefficients.
        standard_error: Their standard errors.
        n_rows: How many rows the source has.
        rows_read: How many of them went into the estimate, repeats included.
        n_undefined: How many small fits were singular, and were left out.
    """

    def __init__(
        self,
        terms: Sequence[str],
        estimate: Floats,
        error: Floats,
        *,
        degrees_of_freedom: int,
        n_rows: int,
        rows_read: int,
        heading: str,
        notes: Sequence[str],
        n_undefined: int = 0,
    ) -> None:
        self._terms = list(terms)
        self._estimate = estimate
        self._error = error
        self._degrees_of_freedom = degrees_of_freedom
        self._heading = heading
        self._notes = notes
        self.estimate = report.shaped(estimate, self._terms)
        self.standard_error = report.shaped(error, self._terms)
        self.n_rows = n_rows
        self.rows_read = rows_read
        self.n_undefined = n_undefined

    def interval(self, confidence_level: float = 0.95) -> Interval:
        """The confidence interval, estimate ± t·SE, with `.low` and `.high` by term."""
        level = confidence(confidence_level)
        margin = stdtrit(self._degrees_of_freedom, (1 + level) / 2) * self._error
        low = report.shaped(self._estimate - margin, self._terms)
        high = report.shaped(self._estimate + margin, self._terms)
        return Interval(low, high, "t", level, self._error / 10, name="CI")

    def to_frame(self, confidence_level: float = 0.95) -> pd.DataFrame:
        """A row for each term: its estimate, standard error, limits and method."""
        low, high = self.interval(confidence_level)
        columns = {"estimate": self.estimate, "standard_error": self.standard_error}
        return pd.DataFrame(columns | {"low": low, "high": high, "method": "t"})

    def methods(self) -> str:
        """What was done, in sentences for a paper."""
        return (
            f"{self._heading}. Each confidence interval is the estimate ± t × its standard error, "
            f"with {self._degrees_of_freedom:,} degrees of freedom. {report.software()}"
        )

    def lines(self) -> list[str]:
        interval = self.interval()
        quantities = {"estimate": self._estimate, "standard error": self._error}
        columns = report.rounded_columns(quantities, interval.precision)
        columns[interval.heading] = interval.ranges()
        notes = [f"  {note}" for note in self._notes]
        return [self._heading, *report.table(columns, self._terms), *notes]

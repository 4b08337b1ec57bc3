"""An interval, as every method returns it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers.core import report
from helpers.core.arguments import Floats


@dataclass(frozen=True, repr=False)
class Interval(report.Printable):
    """An interval from `low` to `high`, made by `method`. It unpacks as `low, high`.

    An end that the data can't locate is infinite.
    """

    low: Any  # a number, an array or a Series, as the estimate is
    high: Any
    method: str
    confidence_level: float
    precision: Floats = field(compare=False)  # the size of the last digit worth showing
    name: str = "CI"

    def __iter__(self) -> Iterator[Any]:
        return iter((self.low, self.high))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        """So that `np.exp(interval)` turns both ends back from the log scale."""
        return np.array([self.low, self.high], dtype=dtype)

    @property
    def heading(self) -> str:
        """The level and the kind of interval, such as "95% CI"."""
        return f"{report.percent(self.confidence_level)} {self.name}"

    def ranges(self) -> list[str]:
        """Each entry's interval in words, such as "2.5 to 15"."""
        ends = zip(np.atleast_1d(self.low), np.atleast_1d(self.high), self.precision, strict=True)
        return [_in_words(low, high, precision) for low, high, precision in ends]

    def lines(self) -> list[str]:
        heading = f"{self.heading} ({self.method})"
        if np.ndim(self.low) == 0:
            return [f"{heading}: {self.ranges()[0]}"]
        labels = getattr(self.low, "index", range(len(self.low)))
        return report.table({heading: self.ranges()}, labels)


def _in_words(low: float, high: float, precision: float) -> str:
    if low == -np.inf and high == np.inf:
        return "any value"
    if np.isfinite(low) and high == np.inf:
        return f"{report.significant(low, precision)} or more"
    if low == -np.inf and np.isfinite(high):
        return f"{report.significant(high, precision)} or less"
    return f"{report.significant(low, precision)} to {report.significant(high, precision)}"

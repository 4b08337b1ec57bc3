"""Simulated values along a curve, with a band around it."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.resampling.result import BootstrapResult

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class CurveResult(BootstrapResult):
    """A `BootstrapResult` whose estimates are indexed by the values of one variable.

    Its interval holds point by point; `interval(simultaneous=True)` holds the whole curve.
    """

    def plot(self, term: Any = None, *, method: str = "auto", **options: Any) -> "Axes":
        """Draw the curve and its band, or the replicates at the value `term`."""
        from helpers.teaching.plots import band, interval_plot
        from helpers.teaching.result_plots import as_text

        x = self._labels
        name = as_text(self._name)
        if not isinstance(x, pd.Index) or term is not None:
            return super().plot(term, method=method, **options)
        low, high = self.interval(method)
        title = f"How the {name} depends on {as_text(x.name)}"
        if x.dtype.kind in "iuf" and len(x) > 2:
            labels: dict[str, Any] = {"title": title, "xlabel": as_text(x.name), "ylabel": name}
            return band(x, low, high, estimate=self.estimate, **(labels | options))
        ends = dict(zip(map(as_text, x), np.column_stack([low, high]), strict=True))
        labels = {"title": title, "xlabel": name}
        return interval_plot(ends, estimate=self.estimate, **(labels | options))

"""Figures behind the `plot` methods of results."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from helpers.core.arguments import Floats
from helpers.teaching import style
from helpers.teaching.plots import axes, histogram


def as_text(name: object) -> str:
    """A name from the data, which Matplotlib must not take for a formula."""
    return str(name).replace("$", r"\$")


def plot_replicates(
    replicates: Floats, estimate: float, ends: Floats, name: str, term: object, **options: Any
) -> Axes:
    finite = replicates[np.isfinite(replicates)]
    if not len(finite):
        raise ValueError("No replicate is finite, so there is nothing to draw.")
    n_infinite = len(replicates) - len(finite)
    defaults: dict[str, Any] = {
        "title": f"The {as_text(name)} varies from resample to resample",
        "xlabel": as_text(name if term is None else term),
        "label": "resamples" + f" ({n_infinite:,} more are infinite)" * (n_infinite > 0),
        "estimate": estimate if np.isfinite(estimate) else None,
        # An open end is drawn as far as the replicates go.
        "interval": np.nan_to_num(ends, neginf=finite.min(), posinf=finite.max()),
    }
    return histogram(finite, **(defaults | options))


def plot_jackknife(replicates: Floats, estimate: float, name: str, **labels: Any) -> Axes:
    defaults: dict[str, Any] = {
        "title": f"How far the {name} moves when each case is left out",
        "xlabel": "case left out (counting from 0)",
        "ylabel": name,
    }
    ax, cases = axes(**(defaults | labels)), np.arange(len(replicates))
    ax.vlines(cases, estimate, replicates, color=style.RESAMPLES)
    ax.plot(cases, replicates, "o", color=style.RESAMPLES, label="without this case")
    ax.axhline(estimate, color=style.ESTIMATE, label="estimate")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return ax


def plot_coverage(
    low: Floats, high: Floats, covered: Any, truth: float, name: str, **labels: Any
) -> Axes:
    defaults: dict[str, Any] = {
        "title": f"{covered.sum()} of these {len(covered)} intervals hold the truth",
        "xlabel": "sample",
        "ylabel": name,
    }
    ax, number = axes(**(defaults | labels)), np.arange(1, len(covered) + 1)
    ends = np.append([low, high], truth)
    low, high = np.clip([low, high], ends[np.isfinite(ends)].min(), ends[np.isfinite(ends)].max())
    ax.vlines(
        number[covered], low[covered], high[covered], style.INTERVAL, lw=1.5, label="holds it"
    )
    ax.vlines(
        number[~covered], low[~covered], high[~covered], style.HIGHLIGHT, lw=3, label="misses"
    )
    ax.axhline(truth, color=style.TRUTH, linestyle="--", linewidth=1.5, label="truth")
    return ax


def plot_power(power: Any, **labels: Any) -> Axes:
    defaults: dict[str, Any] = {
        "title": "Larger groups detect the effect more often",
        "xlabel": "cases per group",
        "ylabel": "power",
    }
    ax = axes(**(defaults | labels))
    ax.plot(power.index, power, "o-", color=style.RESAMPLES, label="from the pilot")
    ax.set_ylim(0, 1.03)
    return ax

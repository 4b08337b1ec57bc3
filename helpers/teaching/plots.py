"""The figures that lessons draw again and again. Each returns its axes, for adding to."""

from collections.abc import Callable, Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from helpers.core.arguments import Floats
from helpers.core.inputs import check_vector
from helpers.core.ties import merge_near_ties
from helpers.teaching import style


def axes(
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    *,
    ax: Axes | None = None,
    height: float = 3.6,
) -> Axes:
    """Start a figure, or label the panel `ax`."""
    if ax is None:
        ax = plt.subplots(figsize=(7.5, height))[1]
    if title is not None:
        is_panel = bool(ax.figure.get_suptitle())
        ax.set_title(title, **({"fontsize": 10.5, "fontweight": "normal"} if is_panel else {}))  # type: ignore[arg-type]
    if xlabel is not None:
        ax.set_xlabel(xlabel)
    if ylabel is not None:
        ax.set_ylabel(ylabel)
    return ax


def panels(
    title: str, columns: int = 2, rows: int = 1, *, height: float | None = None, **sharing: Any
) -> list[Axes]:
    """Start a figure of several panels under one title. Takes `sharex` and `sharey`."""
    size = (7.5, height or 1.5 + 1.9 * rows)
    figure, grid = plt.subplots(
        rows, columns, figsize=size, squeeze=False, layout="constrained", **sharing
    )
    figure.suptitle(title, x=0.01, ha="left")
    return list(grid.flat)


def histogram(
    values: Any,
    title: str | None = None,
    xlabel: str | None = None,
    *,
    ylabel: str | None = None,
    color: str = style.RESAMPLES,
    label: str | None = None,
    bins: int = 50,
    limits: tuple[float, float] | None = None,
    density: bool = False,
    outline: bool = False,
    highlight: Any = None,
    estimate: float | None = None,
    truth: float | None = None,
    interval: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """A histogram, with the estimate, the truth and an interval in the course's colours.

    `limits` fixes the horizontal range; a density still counts the values outside it.
    `outline` draws no fill, for laying one histogram over another. `highlight` is a mask of
    values to colour as a tail.
    """
    numbers = check_vector(values, "the values to plot")
    ax = axes(
        title, xlabel, ylabel if ylabel is not None else "density" if density else "count", ax=ax
    )
    edges = _bin_edges(numbers, bins, limits)
    scale = len(numbers) * np.diff(edges) if density else 1
    heights = np.histogram(numbers, edges)[0] / scale
    ax.stairs(heights, edges, fill=not outline, color=color, label=label, linewidth=2 * outline)
    if highlight is not None:
        tail = np.histogram(numbers[np.asarray(highlight)], edges)[0] / scale
        ax.stairs(tail, edges, fill=True, color=style.HIGHLIGHT, label="as extreme")
    if limits:
        ax.set_xlim(limits)
    if not density:
        ax.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return mark(ax, estimate=estimate, truth=truth, interval=interval)


def mark(
    ax: Axes, *, estimate: float | None = None, truth: float | None = None, interval: Any = None
) -> Axes:
    """Add upright lines for the estimate and the truth, and a bar for an interval."""
    if estimate is not None:
        ax.axvline(estimate, color=style.ESTIMATE, label="estimate")
    if truth is not None:
        ax.axvline(truth, color=style.TRUTH, linestyle="--", linewidth=1.5, label="truth")
    if interval is not None:
        bar: dict[str, Any] = {
            "marker": "|",
            "markersize": 14,
            "markeredgewidth": 2.5,
            "linewidth": 3.5,
        }
        where = ax.get_xaxis_transform()
        ax.plot(
            list(interval),
            [0.04] * 2,
            color=style.INTERVAL,
            label="interval",
            transform=where,
            **bar,
        )
    return ax


def interval_plot(
    intervals: Mapping[str, Any],
    title: str | None = None,
    xlabel: str | None = None,
    *,
    estimate: Any = None,
    truth: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Named intervals, one above another. `estimate` is one number, or one per interval."""
    ax = axes(title, xlabel, ax=ax, height=1.5 + 0.4 * len(intervals))
    rows = np.arange(len(intervals))
    for row, ends in enumerate(intervals.values()):
        ax.plot(list(ends), [row, row], "|-", color=style.INTERVAL, lw=3.5, ms=12, mew=2.5)
    if estimate is not None:
        ax.plot(
            np.broadcast_to(estimate, rows.shape), rows, "o", color=style.ESTIMATE, label="estimate"
        )
    ax.set_yticks(rows, list(intervals))
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    return mark(ax, truth=truth)


def band(
    x: Any,
    low: Any,
    high: Any,
    title: str | None = None,
    xlabel: str | None = None,
    ylabel: str | None = None,
    *,
    estimate: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """An interval at each x, drawn as a band, with the estimated curve inside it."""
    ax, order = axes(title, xlabel, ylabel, ax=ax), np.argsort(np.asarray(x))
    x, low, high = (np.asarray(values)[order] for values in (x, low, high))
    ax.fill_between(x, low, high, color=style.INTERVAL, alpha=0.25, lw=0, label="interval")
    if estimate is not None:
        ax.plot(x, np.asarray(estimate)[order], color=style.ESTIMATE, label="estimate")
    return ax


def qq_plot(
    values: Any,
    inverse_cdf: Callable[[Any], Any],
    title: str | None = None,
    xlabel: str = "quantile of the model",
    ylabel: str = "quantile of the values",
    *,
    color: str = style.SIMULATED,
    ax: Axes | None = None,
) -> Axes:
    """The sorted values against where a model expects them. A match follows the dashed line."""
    ordered = np.sort(check_vector(values, "the values to plot"))
    expected = inverse_cdf((np.arange(len(ordered)) + 0.5) / len(ordered))
    ax = axes(title, xlabel, ylabel, ax=ax)
    ax.plot(expected, ordered, ".", color=color, markersize=5)
    ax.plot(expected[[0, -1]], expected[[0, -1]], "--", color=style.TRUTH, linewidth=1.2)
    return ax


def _bin_edges(values: Floats, bins: int, limits: tuple[float, float] | None) -> Floats:
    low, high = limits or (values.min(), values.max())
    if high - low <= 1e-12 * abs(high):
        return high + np.array([-0.5, 0.5]) * (abs(high) / 50 or 1)
    width, start = (high - low) / bins, low
    gaps = np.diff(np.unique(merge_near_ties(values, 1e-7 * width)))
    step = gaps.min(initial=high - low)
    if (
        len(gaps) > (1 if limits else 0)
        and step > width / 20
        and np.allclose(gaps / step, np.round(gaps / step), atol=1e-3)
    ):
        # Values on a grid get whole grid steps per bin, or the bars would form a false comb.
        width = step * max(1, round(width / step + 0.01))
        start = values.min() + step * (max(0, np.ceil((low - values.min()) / step - 1e-6)) - 0.5)
    else:
        start -= 0.0137 * width  # keeps round numbers off the edges, where rounding picks the bin
    return start + width * np.arange(max(0, int((high - start) / width + 1e-6)) + 2)

"""The figure of an analysis: the data on the left, and the replicates on the right."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers.own_data.designs import Request
from helpers.teaching import style
from helpers.teaching.plots import axes, histogram, panels


def draw(design: str, request: Request, ran: dict[str, Any], quantity: str) -> str:
    result = ran["result"]
    left, right = panels(_label(quantity[:1].upper() + quantity[1:], 70), height=3.9)
    axes("The data", ax=left)
    _draw_data(design, request, ran, left)
    term = result.estimate.index[1] if design == "regression" else None
    name = "coefficient" if design == "regression" else "value in a resample"
    result.plot(term, title="How far the estimate could be off", xlabel=name, ax=right)
    return f"Left: the data. Right: a histogram of replicates of the {quantity}, with its interval."


def _draw_data(design: str, request: Request, ran: dict[str, Any], ax: Axes) -> None:
    rows, outcome = ran["rows"], _label(request.outcome)
    if design in ("one sample", "pairs"):
        name = (
            outcome if design == "one sample" else _label(f"{request.second} − {request.outcome}")
        )
        histogram(ran["y"], None, name, color=style.DATA, bins=20, ax=ax)
    elif design == "association":
        axes(None, outcome, _label(request.second), ax=ax)
        ax.plot(ran["first"], ran["second"], ".", color=style.DATA)
    elif design == "series":
        axes(None, "row", outcome, ax=ax).plot(ran["y"].to_numpy(), ".-", color=style.DATA, lw=1)
    elif design == "regression":
        axes(None, _label([*request.predictors, *request.categories][0]), outcome, ax=ax)
        if request.predictors and rows.x1.dtype.kind in "iuf":
            ax.plot(rows.x1, rows.y, ".", color=style.DATA)
        else:
            _strips(ax, rows.y, rows.x1)
    else:
        by = request.group if design == "two groups" else request.cluster
        used = (
            ran["first"].index.union(ran["second"].index) if design == "two groups" else rows.index
        )
        _strips(axes(None, _label(by), outcome, ax=ax), ran["y"][used], rows[by][used])


def _strips(ax: Axes, values: Any, labels: Any) -> None:
    places, names = labels.factorize()
    jitter = np.random.default_rng(0).uniform(-0.15, 0.15, len(places))
    ax.plot(places + jitter, values, ".", color=style.DATA)
    shown = names if len(names) <= 5 else []
    ax.set_xticks(range(len(shown)), [_label(name, 36 // len(names)) for name in shown])
    ax.set_xlim(-0.6, len(names) - 0.4)


def _label(name: Any, width: int = 34) -> str:
    """Wrapped to fit, and with dollar signs escaped so that matplotlib sees no formula."""
    return textwrap.fill(str(name), width, max_lines=2, placeholder="…").replace("$", r"\$")

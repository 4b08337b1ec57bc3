"""The figure of an analysis: the data on the left, and how far the estimate could be off."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.own_data import wording
from helpers.own_data.request import Study
from helpers.teaching import style
from helpers.teaching.plots import axes, histogram, interval_plot, panels

MOST_LABELS = 10


def draw(study: Study) -> str:
    height = max(3.9, 1.6 + 0.3 * len(study.contrasts))
    left, right = panels(_label(study.aim[:1].upper() + study.aim[1:], 70), height=height)
    data = draw_data(study, left)
    answers = study.contrasts.values()
    # A formula's interval can't be drawn on the replicates, which would suggest another.
    if isinstance(study["result"], dict) or len(answers) > 1 or "pooled" in study.variables:
        ends = {_label(name, 30): (x.low, x.high) for name, x in study.contrasts.items()}
        title = "95% CI" if len(answers) == 1 else "Simultaneous 95% CIs"
        name = "difference"
        if study.request.design == "regression":
            title, name = "95% CIs", "standardised risk difference"
        interval_plot(ends, title, name, estimate=[x.estimate for x in answers], ax=right)
        right.axvline(0, color=style.DATA, linewidth=1)
        right.locator_params(axis="x", nbins=4)  # long names leave the axis little room
        return f"Left: {data}. Right: each {name}, with its interval."
    result = study["result"]
    term = None
    name = "value in a resample"
    if study.request.design == "regression":
        term = result.estimate.index[1]
        name = _label(study.findings[0].quantity)
    result.plot(term, title="How far the estimate could be off", xlabel=name, ax=right)
    quantity = study.findings[0].quantity
    return f"Left: {data}. Right: a histogram of replicates of the {quantity}, with its interval."


def draw_data(study: Study, panel: Axes | None = None, place: int = 0) -> str:
    """Returns what was drawn, in words. `place` chooses one of a regression's predictors."""
    ax = axes("The data", ax=panel, height=3)
    request = study.request
    rows = study["rows"]
    groups = study.groups
    name = study.axis_label or request.outcome
    if request.design == "association":
        return _scatter(ax, rows[request.outcome], rows[request.second])
    if request.design == "series":
        axes(None, "row", _label(name), ax=ax)
        ax.plot(study["y"].to_numpy(), ".-", color=style.DATA, lw=1)
        return "the values in order"
    if request.design == "regression":
        by = [*request.predictors, *request.categories][place]
        if (
            by in request.predictors
            and rows[by].dtype.kind in "iuf"
            and rows[by].nunique() > MOST_LABELS
        ):
            y = rows[name]
            if study.event is not None:
                # Spread out, so that cases of one age don't hide each other.
                y = y + np.random.default_rng(0).uniform(-0.15, 0.15, len(y))
                ax.set_yticks([0, 1], ["no event", "event"])
            return _scatter(ax, rows[by], y)
        groups = _split(rows[name], rows[by], ax)
    elif request.design == "clusters":
        groups = _split(study["y"], rows[request.cluster], ax)
    if study.event is not None:
        return _rates(ax, groups, wording.event(study, name))
    if request.design in ("one sample", "pairs"):
        name = " − ".join(reversed(groups))
        histogram(study["y"], None, _label(name), color=style.DATA, bins=20, ax=ax)
        return f"a histogram of {name}"
    return _strips(ax, groups, name)


def _split(values: "pd.Series[Any]", labels: "pd.Series[Any]", ax: Axes) -> dict[str, Any]:
    ax.set_xlabel(_label(labels.name))
    return {wording.label(key): part for key, part in values.groupby(labels, observed=True)}


def _scatter(ax: Axes, x: "pd.Series[Any]", y: "pd.Series[Any]") -> str:
    axes(None, _label(x.name), _label(y.name), ax=ax).plot(x, y, ".", color=style.DATA)
    return f"a scatter plot of {y.name} against {x.name}"


def _rates(ax: Axes, groups: dict[str, Any], event: str) -> str:
    bars = ax.bar(range(len(groups)), [y.mean() for y in groups.values()], 0.6, color=style.DATA)
    if len(groups) <= 5:
        ax.bar_label(bars, [f"{int(y.sum())}/{len(y)}" for y in groups.values()], padding=2)
    ax.margins(y=0.12)
    ax.set_ylim(bottom=0)
    ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    ax.set_ylabel(_label(f"share with {event}"))
    _name_groups(ax, list(groups))
    return f"bars for the share with {event}"


def _strips(ax: Axes, groups: dict[str, Any], name: Any) -> str:
    rng = np.random.default_rng(0)
    for place, values in enumerate(groups.values()):
        ax.plot(place + rng.uniform(-0.15, 0.15, len(values)), values, ".", color=style.DATA)
    ax.set_ylabel(_label(name))
    _name_groups(ax, list(groups))
    return f"a dot for each {name}, by group"


def _name_groups(ax: Axes, names: list[str]) -> None:
    ax.set_xlim(-0.6, len(names) - 0.4)
    if len(names) <= 2 or sum(len(name) + 2 for name in names) <= 24:
        ax.set_xticks(range(len(names)), [_label(name, 33 // len(names)) for name in names])
    elif len(names) <= MOST_LABELS:
        ax.set_xticks(
            range(len(names)), [_label(name, 14) for name in names], rotation=45, ha="right"
        )
    else:
        ax.set_xticks([])


def _label(name: Any, width: int = 34) -> str:
    """Wrapped to fit, and with dollar signs escaped so that matplotlib sees no formula."""
    return textwrap.fill(str(name), width, max_lines=2, placeholder="…").replace("$", r"\$")

"""An experiment laid out as plain lists and rounded numbers, the same on every machine.

A place is a fraction of its axis, from 0 to 1, so that one scene suits any width of page.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from matplotlib.ticker import MaxNLocator
from scipy.optimize import isotonic_regression

from helpers.core.arguments import Floats, Rows
from helpers.teaching import style
from helpers.teaching.animation.experiments import CURVE_POINTS, ROUND, Experiment, case_names
from helpers.teaching.plots import _bin_edges

Scene: TypeAlias = dict[str, Any]

# Tints of the course's colours, on which a letter can be read. The full colours mean statistics.
CASE = "#BDBDBD"
DARK_CASE = "#505050"
COPY = "#D9EEFA"
SAMPLED = "#CDEEE4"

MOST_COLUMNS = 20  # up to this many cases get a column each, so that copies stack on their own
ROWS_STORED = 2500  # about 8 KB. Later draws keep only their statistic.
MOST_NUDGE = 0.06  # of the axis. Cases that are moved further to get a column fan out from it.
WIDE_APART = 0.15  # of the axis. Ties at values so far apart can stand abreast.
MOST_STACKED = 4  # a group's lane holds this many lettered dots
N_BINS = 44  # across the whole axis


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def around(cls, *parts: Any) -> "Axis":
        values = np.concatenate([np.ravel(part) for part in parts])
        span = np.ptp(values)
        if span <= 1e-12 * np.abs(values).max():
            span = abs(values[0]) or 1.0
        return cls(float(values.min() - 0.06 * span), float(values.max() + 0.06 * span))

    @property
    def span(self) -> float:
        return self.high - self.low

    def place(self, values: Any) -> Any:
        return rounded((np.asarray(values) - self.low) / self.span, 3)

    def drawn(self, label: str) -> dict[str, Any]:
        locator = MaxNLocator(7, steps=[1, 2, 5, 10])
        ticks = np.asarray(locator.tick_values(self.low, self.high))
        decimals = max(0, math.ceil(-math.log10(ticks[1] - ticks[0]) - 0.01))
        inside = [tick for tick in ticks if self.low <= tick <= self.high]
        return {"label": label, "ticks": [[self.place(t), written(t, decimals)] for t in inside]}


def rounded(values: Any, decimals: int) -> Any:
    """Halves go up by a margin, so that rounding error can't send them either way."""
    return (np.floor(np.asarray(values) * 10.0**decimals + 0.500013) / 10.0**decimals).tolist()


def written(value: float, decimals: int) -> str:
    return f"{rounded(value, decimals):,.{decimals}f}".replace("-", "−")


def decimals_for(axis: Axis) -> int:
    """Enough to tell about 250 values apart along the axis."""
    if axis.span < 1e-12 or max(-axis.low, axis.high) > 1e14:
        raise ValueError(
            "The statistic is too large or too small to label an axis. Change the data's units."
        )
    return max(0, math.ceil(2.4 - math.log10(axis.span)))


def lay_out(experiment: Experiment, labels: list[str], statuses: Sequence[str] = ()) -> Scene:
    """`labels` names each column of the cases, and `statuses` the two values of a yes/no one."""
    cases = experiment.cases
    status = status_column(experiment)
    layout = experiment.layout if status is None else "line"
    column = -1 if status is None else 1 - status
    measured = cases if cases.ndim == 1 else cases[:, column]
    if experiment.method == "flips":
        measured = np.concatenate([cases, -cases])
    results = [experiment.values, experiment.reference]
    if experiment.intervals is not None:
        results.append(experiment.intervals)
    if experiment.method == "folds":
        results.append(0)
    if experiment.method == "shuffle":
        results.append(-experiment.reference)
    axis = Axis.around(measured, *(results if experiment.on_data_axis else []))
    pile_axis = Axis.around(*results)
    decimals = decimals_for(pile_axis)
    # On one axis a dot falls straight down. A histogram too narrow to have a shape is magnified.
    lined_up = experiment.on_data_axis and experiment.layout == "line"
    narrowest = 0.1 if experiment.method == "jackknife" else 0.4  # its point is that they huddle
    if lined_up and pile_axis.span > narrowest * axis.span:
        pile_axis = axis

    scene: Scene = {
        "method": experiment.method,
        "layout": layout,
        "noun": experiment.noun,
        "name": experiment.name,
        "opening": experiment.opening,
        "doing": experiment.doing,
        "titles": _titles(experiment),
        "fromPopulation": experiment.from_population,
        "colours": {
            "data": style.DATA,
            "drawn": style.SIMULATED if experiment.from_population else style.RESAMPLES,
            "copy": SAMPLED if experiment.from_population else COPY,
            "case": CASE,
            "darkCase": DARK_CASE,
            "estimate": style.ESTIMATE,
            "interval": style.INTERVAL,
            "highlight": style.HIGHLIGHT,
        },
        "n": len(cases),
        "names": case_names(len(experiment.cluster_starts) or len(cases)),
        "axis": axis.drawn(labels[column]),
        "places": axis.place(measured),
        "groups": list(experiment.groups.items()),
        "laneNames": list(experiment.groups),
        "clusterStarts": experiment.cluster_starts,
        "blockLength": experiment.block_length,
        "reference": {
            "text": f"{experiment.reference_name} {written(experiment.reference, decimals)}",
            "at": pile_axis.place(experiment.reference),
            **_marks(experiment, np.arange(len(cases)), experiment.reference, axis),
        },
        "pile": _pile(experiment, pile_axis, labels[-1], decimals),
        "draws": _stored_draws(experiment, axis, decimals),
        "endings": _endings(experiment, decimals),
    }
    if lined_up and pile_axis != axis:
        scene["magnified"] = axis.place([pile_axis.low, pile_axis.high])
        scene["pile"]["axis"]["label"] += ", magnified"
    if status is not None:
        scene |= _status_lanes(cases[:, status], labels[status], statuses)
    if layout == "line":
        scene |= _columns(scene, measured)
        _mark_among_cases(scene)
    if layout == "series":
        scene["seriesLabel"] = "cluster" if experiment.cluster_starts else "row of the series"
    if layout == "plane":
        across = Axis.around(cases[:, 0])
        scene["xAxis"] = across.drawn(labels[0])
        scene["columns"] = across.place(cases[:, 0])
    return scene


def status_column(experiment: Experiment) -> int | None:
    """A column of pairs that takes only two values, such as whether a time was censored."""
    if experiment.cases.ndim == 2 and experiment.method != "folds":
        for column in (1, 0):
            if len(np.unique(experiment.cases[:, column])) == 2:
                return column
    return None


def _status_lanes(values: Floats, label: str, statuses: Sequence[str]) -> Scene:
    """Each status gets a lane, the higher on top, where an axis would have nothing between them."""
    names = list(statuses) or [f"{label or 'status'} = {value:g}" for value in np.unique(values)]
    return {"laneNames": names[::-1], "lanes": (values < values.max()).astype(int).tolist()}


def value_text(scene: Scene, steps: int) -> str:
    decimals = scene["pile"]["decimals"]
    return written(steps / 10 ** (decimals + 1), decimals)


def _titles(experiment: Experiment) -> list[str]:
    n = len(experiment.cases)
    top = f"Our sample: {n} cases"
    if experiment.from_population:
        top = f"The population: {n:,} cases"
    elif experiment.cluster_starts:
        top = f"Our sample: {len(experiment.cluster_starts)} clusters, {n} rows"
    elif experiment.block_length:
        top = f"Our series: {n} rows, in order"
    if experiment.intervals is not None:
        return [top, "One line for each sample's interval"]
    owned = f"'s {experiment.name}" if len(experiment.name) <= 12 else ""
    return [top, f"One dot for each {experiment.noun}{owned}"]


def _columns(scene: Scene, values: Floats) -> Scene:
    """Where each case's stack stands, the gap between stacks, and a stack's width in dots."""
    places = np.array(scene["places"])
    n = scene["n"]
    gap = 1 / (64 if n > 60 else 36 if n > MOST_COLUMNS else 24)
    room = np.diff(np.unique(places)).min(initial=1)
    columns = places if room >= gap else np.floor(places / gap + 0.500013) * gap
    tallest = int(np.unique(columns, return_counts=True)[1].max())
    is_crowded = scene["method"] == "shuffle" and tallest > MOST_STACKED
    if n <= MOST_COLUMNS and (is_crowded or scene["method"] in ("bootstrap", "jackknife")):
        own = _own_columns(places, np.array(scene.get("lanes", [0] * n)))
        if not own["fanned"] or room < WIDE_APART:
            return own | {"written": [_short(value) for value in values]}
    # A few separate values, such as 0 and 1, keep their places, and their stacks are widened.
    across = max(1, min(int(min(0.8 * room, 0.11) / gap), tallest // 2))
    return {"columns": rounded(columns, 3), "gap": rounded(gap, 4), "across": across}


def _own_columns(places: Floats, lanes: Rows) -> Scene:
    """The nearest places, in the same order, that are a gap apart: an isotonic regression."""
    gap = min(0.065 if lanes.any() else 0.05, 0.85 / np.bincount(lanes).max())
    columns = np.empty(len(places))
    for lane in np.unique(lanes):
        members = np.flatnonzero(lanes == lane)
        order = members[np.argsort(places[members], kind="stable")]
        spacing = gap * np.arange(len(order))
        nearest = isotonic_regression(places[order] - spacing).x
        columns[order] = np.clip(nearest, gap / 2, 1 - gap / 2 - spacing[-1]) + spacing
    return {
        "columns": rounded(columns, 3),
        "gap": rounded(gap, 3),
        "across": 1,
        "fanned": rounded(np.abs(columns - places).max(), 3) > MOST_NUDGE,
    }


def _short(value: float) -> str:
    """A value to write above its case. A long one is rounded, but keeps its whole part."""
    text = f"{value:g}"
    if len(text.lstrip("-")) > 5:
        text = f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return text.replace("-", "−")


def _mark_among_cases(scene: Scene) -> None:
    """Where cases fan out, a statistic's mark goes with them, so a median stays in the middle."""
    if not scene.get("fanned") or scene["laneNames"]:
        return
    places, ties = np.unique(scene["places"], return_inverse=True)
    centres = np.bincount(ties, scene["columns"]) / np.bincount(ties)
    for draw in (scene["reference"], *scene["draws"].values()):
        if draw["marks"]:
            draw["among"] = rounded(np.interp(draw["marks"][0], places, centres), 3)


def _marks(experiment: Experiment, rows: Any, value: float, axis: Axis) -> Scene:
    """The places of what is marked among the cases: a statistic, one for each group, or a fit."""
    if not experiment.marks:
        return {"marks": axis.place([value]) if experiment.on_data_axis else []}
    places = axis.place(experiment.marks(rows))
    if experiment.method != "folds":
        return {"marks": places}
    places = np.clip(places, -0.03, 1.03).tolist()  # a wild curve stays in its panel
    held_out = np.setdiff1d(np.arange(len(experiment.cases)), rows)
    predicted = [[int(case), places[case]] for case in held_out]
    return {"marks": [], "curve": places[-CURVE_POINTS:], "predicted": predicted}


def _steps(values: Any, decimals: int) -> Any:
    """Values cut off one decimal past those shown, as whole numbers, which are short to store.

    Rounding them later gives what `rounded` gives now.
    """
    return np.floor(np.asarray(values) * 10.0 ** (decimals + 1) + 0.00013).astype(np.int64).tolist()


def _pile(experiment: Experiment, axis: Axis, label: str, decimals: int) -> Scene:
    edges = _bin_edges(experiment.values, N_BINS, (axis.low, axis.high))
    same_units = experiment.on_data_axis or experiment.groups
    title = f"{experiment.name} of each {experiment.noun}"
    if same_units and label:
        title = f"{experiment.name} of {label}"
    unit = 10.0 ** (decimals + 1)
    pile = {
        "axis": axis.drawn(title),
        "decimals": decimals,
        "low": rounded(axis.low * unit, 2),
        "span": rounded(axis.span * unit, 2),
        "firstEdge": rounded(edges[0] * unit, 2),
        "binWidth": rounded((edges[1] - edges[0]) * unit, 4),
        "values": _steps(experiment.values, decimals),
        "flaggedName": experiment.flagged_name,
        "flagged": [],
    }
    if experiment.flagged is not None:
        pile["flagged"] = np.flatnonzero(experiment.flagged).tolist()
    if experiment.intervals is not None:
        pile["intervals"] = _steps(experiment.intervals, decimals)
    return pile


def _stored_draws(experiment: Experiment, axis: Axis, decimals: int) -> dict[int, Scene]:
    """The draws that can be shown case by case, by their number from 1."""
    total = len(experiment.draws)
    first = int(np.clip(ROWS_STORED // len(experiment.draws[0]), 12, 100))
    numbers = [*range(1, first + 1), *range(ROUND, ROUND + first // 5 + 1), total]
    stored = {}
    for number in range(1, total + 1) if total < ROUND else numbers:
        if number > total:
            continue
        rows = experiment.draws[number - 1]
        value = experiment.values[number - 1]
        draw = {"rows": rows.tolist(), **_marks(experiment, rows, value, axis)}
        draw["told"] = experiment.tell(rows)
        if experiment.intervals is not None:
            ends = experiment.intervals[number - 1]
            draw["missed"] = bool(experiment.flagged[number - 1])
            verdict = "misses" if draw["missed"] else "holds"
            low, high = (written(end, decimals) for end in ends)
            draw["told"] = f"Its interval, {low} to {high}, {verdict} the truth."
            if experiment.on_data_axis:
                draw["interval"] = axis.place(ends)
        stored[number] = draw
    return stored


def _endings(experiment: Experiment, decimals: int) -> dict[int, Scene]:
    """What the histogram says after each thousand draws, or after the last."""
    total = len(experiment.draws)
    endings = {}
    for count in range(min(ROUND, total), total + 1, ROUND):
        values = experiment.values[:count]
        cut = count // 40  # 2.5% from each end
        middle = np.sort(values)[[cut, count - 1 - cut]]
        numbers = {
            "low": middle[0],
            "high": middle[1],
            "sd": values.std(ddof=1),
            "jackknife_se": values.std() * math.sqrt(count - 1),
            "reference": experiment.reference,
        }
        if experiment.method == "folds":
            sizes = [len(experiment.cases) - len(rows) for rows in experiment.draws]
            numbers["pooled"] = np.average(values, weights=sizes)
        fields = {name: written(number, decimals) for name, number in numbers.items()}
        if experiment.flagged is not None:
            flagged = int(experiment.flagged[:count].sum())
            fields["flagged"] = f"{flagged:,}"
            fields["unflagged"] = f"{count - flagged:,}"
            fields["unflagged_share"] = f"{1 - flagged / count:.1%}"
            p = min(1, experiment.n_tails * (flagged + 1) / (count + 1))
            fields["p"] = f"{p:.{3 if flagged else 4}f}"
        ending: Scene = {"text": experiment.ending.format(count=f"{count:,}", **fields)}
        if experiment.shows_middle:
            ending["middle"] = _steps(middle, decimals)
            ending["middleText"] = f"middle 95%: {fields['low']} to {fields['high']}"
        if "pooled" in numbers:
            ending["pooled"] = _steps(numbers["pooled"], decimals)
            ending["pooledText"] = f"cross-validated error {fields['pooled']}"
        endings[count] = ending
    return endings

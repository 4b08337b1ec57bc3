"""Noticing numbers in two units, such as metres among centimetres, or weeks and days."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.own_data.questions import Question, counted, listed
from helpers.own_data.reading.vocabulary import UNIT
from helpers.own_data.request import Request
from helpers.own_data.wording import label

FEWEST_VALUES = 12  # distinct ones; fewer may fall into two sets by chance
SMALLEST_STEP = 2.5  # the ratio across the gap
STEP_AMONG_FEW = 100  # as between doses in grams and in milligrams
NOTATIONS = [
    (10, 7, "34.5 means 34 weeks and 5 days"),
    (100, 60, "1.45 means 1 hour and 45 minutes"),
]
BY_CHANCE = 1e-3
AS_THEY_ARE = "take the numbers as they are"


def ask_about_two_scales(request: Request, column: "pd.Series[Any]") -> None:
    """On a logarithmic scale, the gap between two units is wider than the range of either."""
    values = np.unique(column[column > 0].to_numpy(float))
    if len(values) < 3 or (column < 0).any():
        return
    ratios = values[1:] / values[:-1]
    small, large = np.split(values, [ratios.argmax() + 1])
    are_many = len(values) >= FEWEST_VALUES and min(len(small), len(large)) > 1
    step = SMALLEST_STEP if are_many else STEP_AMONG_FEW
    widest = max(step, small[-1] / small[0], large[-1] / large[0])
    edges = [float(small[-1]), float(large[0])]
    if ratios.max() <= widest:
        return
    is_small = column.dropna() <= small[-1]
    if request.not_kept(column.name, edges) != edges or _is_an_effect(request, is_small):
        return
    choices = {}
    factor = 10 ** round(np.log10(np.median(large) / np.median(small)))
    if request.reading is not None and large[0] <= factor * np.median(small) <= large[-1]:
        entries = [(column.name, x, float(label(x * factor))) for x in small.tolist()]
        does = f"multiply the smaller by {factor:,}, if that is exact"
        choices[does] = request.correcting(entries)
    raise Question(
        f"Column {column.name!r} runs from {label(small[0])} to {label(small[-1])} in "
        f"{counted(int(is_small.sum()), 'row')}, and from {label(large[0])} to {label(large[-1])} "
        "in the others. If those are two units, convert it to one."
        + " A cell that shows 55% holds 0.55."
        * bool(small[-1] <= 1),
        choices | {AS_THEY_ARE: request.keeping(column.name, edges[:1])},
    )


def ask_about_notation(request: Request, column: "pd.Series[Any]") -> None:
    """Decimals that stop short of .7 may be days, and those that stop short of .60 minutes."""
    values = np.unique(column.dropna().to_numpy(float))
    for scale, base, example in NOTATIONS:
        parts = (np.abs(values) * scale).round(6) % scale
        is_too_regular = (base / scale) ** len(values) < BY_CHANCE and np.ptp(values) > 1
        is_like_it = len(np.unique(parts)) > 5 and not (parts % 1).any() and parts.max() < base
        are_quarters = set(parts) == {0, 15, 30, 45}
        if (are_quarters or (is_too_regular and is_like_it)) and request.not_kept(
            column.name, [float(values[0])]
        ):
            raise Question(
                f"No value of {column.name!r} has decimals of .{base} or more. If {example}, "
                "add a column with the true decimals.",
                {AS_THEY_ARE: request.keeping(column.name, [float(values[0])])},
            )


def ask_about_named_units(request: Request, column: "pd.Series[Any]", units: list[Any]) -> None:
    """They are a chosen column's units if its values are far larger in one than in another."""
    if len(units) < 2 or not all(UNIT.fullmatch(str(unit)) for unit in units):
        return
    for name, numbers in request.table[request.chosen].select_dtypes("number").items():
        by_unit = numbers.groupby(column, observed=True)
        if by_unit.quantile(0.25).max() > 1.5 * by_unit.quantile(0.75).min() > 0:
            raise Question(
                f"Column {column.name!r} holds {listed(map(repr, units))}, and {name!r} differs "
                "widely between them. If those are its units, convert it to one unit first.",
                {AS_THEY_ARE: request.keeping(column.name, units)},
            )


def _is_an_effect(request: Request, is_small: "pd.Series[bool]") -> bool:
    """Whether each group lies wholly on one side of the gap."""
    if request.group is None:
        return False
    return bool(is_small.groupby(request.table[request.group], observed=True).nunique().max() == 1)

"""Entries that were typed once, for the rows beneath them too."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.arguments import Rows
from helpers.own_data.reading.cells import Cells, Mask, as_shown
from helpers.own_data.reading.values import Column

FEWEST_RUNS = 4
DITTOS = {'"', "''", "”", "“", "„", "″", "〃", '-"-', "-//-", "ditto", "idem"}


def without_dittos(cells: Cells) -> Cells:
    """A ditto mark stands for the cell above it."""
    if DITTOS.isdisjoint(cells.spellings):
        return cells
    is_ditto = np.isin(cells.spellings, list(DITTOS))
    sources = np.maximum.accumulate(np.arange(len(cells.lines))[:, None] * ~is_ditto[cells.keys])
    places = sources, np.arange(sources.shape[1])
    return replace(cells, keys=cells.keys[places], numbers=cells.numbers[places])


def heads(column: Column, earlier: list[Column]) -> Rows:
    """For each row, the one whose entry it takes. A new patient never takes the last one's."""
    is_head = column.is_filled
    for other in earlier:
        ids = pd.Series(as_shown(other.spellings[other.keys], other.numbers))
        starts = run_starts(ids.where(other.is_filled))
        if is_typed_once_for_each(column.is_filled, starts):
            is_head = is_head | starts
    return np.maximum.accumulate(np.arange(len(is_head)) * is_head)


def run_starts(ids: "pd.Series[Any]") -> Mask:
    return np.diff(pd.factorize(ids.ffill())[0], prepend=-2) != 0


def is_typed_once_for_each(is_filled: Mask, starts: Mask) -> bool:
    """Whether entries stand only where a run starts, and most runs have one."""
    are_runs = FEWEST_RUNS <= starts.sum() <= 0.7 * len(starts)
    return bool(are_runs and starts[is_filled].all() and is_filled[starts].mean() >= 0.7)

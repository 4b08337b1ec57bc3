"""A header that comes again further down, as when one site's table is pasted below another's."""

from dataclasses import replace

import numpy as np

from helpers.core.arguments import Rows
from helpers.own_data.reading.cells import Cells


def without_repeats(below: Cells, header: Cells, kept: list[int], skipped: list[int]) -> Cells:
    """If a repeat has the names in another order, its columns are put in the first one's."""
    is_data = np.ones(len(below.lines), bool)
    for names, line in zip(header.keys, header.lines, strict=True):
        is_name = np.isin(np.arange(len(below.spellings)), names[names > 0])
        n_names = is_name[below.keys[:, names > 0]].sum(axis=1, dtype=np.int32)
        is_header = (2 * n_names > np.count_nonzero(names)) & ~np.isin(below.lines, kept)
        places = np.flatnonzero(is_header)
        for place, end in zip(places, [*places[1:], len(is_data)], strict=False):
            keys = below.keys[place]
            is_moved = is_name[keys] & (keys != names) & (names > 0)
            if not is_moved.any():
                is_data[place] &= below.row(below.lines[place]) != header.row(line)
            elif len({*keys[is_name[keys]]}) == n_names[place] > 1:
                is_data[place] = False
                below = _in_order(below, names, slice(place, end), skipped)
    return below.only(is_data)


def _in_order(cells: Cells, names: Rows, rows: slice, skipped: list[int]) -> Cells:
    found = cells.keys[rows.start]
    if sorted(found) != sorted(names):
        if np.isin(cells.lines[rows][1:], skipped).all():
            return cells
        raise ValueError(
            f"The names in {cells.quote(cells.lines[rows.start])} stand in other columns than "
            "the header's. Give both tables the same columns, in the same order, or leave one "
            "table out, under `skip_rows`."
        )
    order = found.argsort(kind="stable")[names.argsort(kind="stable").argsort()]
    moved = replace(cells, keys=cells.keys.copy(), numbers=cells.numbers.copy())
    for grid in (moved.keys, moved.numbers):
        grid[rows] = grid[rows][:, order]
    return moved

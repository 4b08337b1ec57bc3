"""The cells of an Excel or OpenDocument workbook."""

import functools
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from helpers.own_data.questions import Question, listed
from helpers.own_data.reading.cells import Cells, check_size, keyed
from helpers.own_data.reading.formatting import Merge, last_cells, marked_rows, ods_merges
from helpers.own_data.reading.values import is_number

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_workbook(path: Path, sheet: str | None) -> tuple[Cells, list[str]]:
    """One sheet's cells, and the names of all the sheets."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_path(path) as book:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            if sheet is not None and sheet not in book.sheet_names:
                raise _which_sheet(f"{path.name} has no sheet named {sheet!r}.", book.sheet_names)
            found = {name: _cells(path, book, name) for name in ([sheet] if sheet else names)}
    except PasswordError:
        raise ValueError(
            f"{path.name} is protected by a password. Open it in your spreadsheet program, and "
            "save a copy without one."
        ) from None
    except (CalamineError, KeyError, zipfile.BadZipFile, ElementTree.ParseError) as error:
        cause = f"it lacks the part {error}" if isinstance(error, KeyError) else error
        raise ValueError(
            f"{path.name} can't be opened as a workbook ({cause}). Open it in your spreadsheet "
            "program, and save it again as .xlsx."
        ) from None
    with_numbers = [
        name
        for name, cells in found.items()
        if np.isfinite(cells.numbers).any() or any(map(is_number, cells.spellings))
    ]
    filled = with_numbers or [name for name, cells in found.items() if cells.keys.any()]
    if len(filled) > 1:
        sheets = listed(map(repr, filled))
        raise _which_sheet(
            f"{path.name} has data on the sheets {sheets}. Only one is read, so if several hold "
            "cases, copy those onto one.",
            filled,
        )
    return found[[*filled, *found][0]], names


def _which_sheet(problem: str, names: list[str]) -> Question:
    return Question(problem, {f"read the sheet {name!r}": {"sheet": name} for name in names})


def _cells(path: Path, book: Any, name: str) -> Cells:
    suffix = path.suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        _refuse_far_cells(path, name)
    is_ods = suffix == ".ods"  # calamine knows merges only in Excel's formats
    sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
    check_size(f"The sheet {name!r}", (sheet.total_height + 1) * (sheet.total_width + 1))
    grid = np.array(sheet.to_python(skip_empty_area=False), object, ndmin=2)
    is_filled = grid != ""

    # A cell merged down a column, such as a patient's number, belongs to each of its rows.
    merges: list[Merge] = ods_merges(path, name) if is_ods else sheet.merged_cell_ranges or []
    for (top, left), (bottom, right) in merges:
        if left == right < grid.shape[1] and top < len(grid):
            below = slice(top + 1, bottom + 1)
            grid[below, left][is_filled[below].any(axis=1)] = grid[top, left]

    is_used = is_filled.any(axis=0)
    grid = grid[:, is_used | np.roll(is_used, 1)]  # one empty column is enough to show a gap
    lines = np.arange(1, len(grid) + 1)
    is_stored = np.frompyfunc(lambda cell: type(cell) in (int, float), 1, 1)(grid).astype(bool)
    keys, spellings = keyed(list(map(str, grid[~is_stored])))
    cells = Cells.empty(lines, grid.shape[1], spellings, marked=dict(marked_rows(path, name)))
    cells.numbers[is_stored] = grid[is_stored]
    cells.keys[~is_stored] = keys
    return cells


def _refuse_far_cells(path: Path, name: str) -> None:
    """calamine makes room for every cell up to the last, so the limit is checked first."""
    if cells := last_cells(path, name):
        (_, height), (letters, _) = cells
        width = functools.reduce(lambda total, letter: 26 * total + ord(letter) - 64, letters, 0)
        places = listed(dict.fromkeys(f"{column}{row}" for column, row in cells))
        advice = f"It reaches to {places}: if that is a stray entry, delete it. "
        check_size(f"The sheet {name!r}", height * width, advice)

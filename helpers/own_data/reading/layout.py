"""Finding where the table starts, below any title, and what its columns are called."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from helpers.own_data.questions import Question, compact
from helpers.own_data.reading.cells import Cells
from helpers.own_data.reading.values import is_missing, is_name, is_number, is_numeric
from helpers.own_data.reading.vocabulary import UNKNOWN

SEARCHED_ROWS = 200

Header = int | bool | Sequence[int] | None


@dataclass(frozen=True)
class Layout:
    header: list[int]  # the lines that name the columns
    names: list[str]  # empty for a column that has none
    start: int  # the first line that may be data


def find_layout(
    cells: Cells, header: Header, settled: Collection[int], blocks: int | None
) -> Layout:
    """`settled` are the lines of which the user has said whether they are data."""
    start = 0
    if header is None:
        top = _Top(cells, settled)
        header = top.find_header()
        start = top.start
    if isinstance(header, bool):
        header = int(cells.lines[0]) if header else []
    lines = list(header) if isinstance(header, Sequence) else [header]
    if not np.isin(lines, cells.lines).all():
        raise ValueError(
            f"`header` must be the number of a {cells.unit} with text, not {header!r}."
        )
    start = max(start, max(lines, default=0) + 1)
    if isinstance(header, Sequence):
        used = cells.only(cells.lines >= start).filled(axis=0).tolist()
        return Layout(lines, _numbered(_joined(list(map(cells.row, lines)), used)), start)
    if (twice := _repeated(cells.row(header))) and blocks in (None, 1):
        choices: dict[str, dict[str, object]] = {}
        names = list(filter(None, cells.row(header)))
        n_blocks = names.count(names[0])
        if len(set(names)) > 1 and names == list(dict.fromkeys(names)) * n_blocks:
            choices["put the blocks one below another"] = {"blocks": n_blocks}
        raise Question(
            f"Two columns in {cells.unit} {header} are named {twice[0]!r}.",
            choices | {"number the columns that share a name": {"header": lines}},
        )
    return Layout(lines, cells.row(header), start)


def complete_header(cells: Cells, row_names: bool | None) -> Cells:
    """R's write.table starts each row with its name, and has no field for that in the header."""
    width = cells.widths[0]
    if len(cells.lines) < 2 or (cells.widths[1:] != width + 1).any():
        return cells
    quotes_first_field = bool(cells.quoted) and not re.search(r'(?m)^[^"\r\n]', cells.quoted)
    names, *below = map(cells.row, cells.lines[:SEARCHED_ROWS])
    is_one_short = (
        width > 1 - quotes_first_field
        and all(names[:width])
        and cells.is_filled[1:, width].all()
        and len({row[0] for row in below}) == len(below)
        and not all(map(is_name, below[0]))
    )
    if not is_one_short:
        return cells
    if row_names is None and not quotes_first_field:
        raise Question(
            f"The header, {cells.quote(cells.lines[0])}, has one field fewer than every line below "
            "it. (If decimal commas have split the numbers, save the file again with semicolons.)",
            {
                "take the first field as the row's name, as R writes it": {"row_names": True},
                "leave the last column without a name": {"row_names": False},
            },
        )
    shifted = replace(cells, keys=cells.keys.copy(), widths=np.maximum(cells.widths, width + 1))
    shifted.keys[0] = np.roll(cells.keys[0], 0 if row_names is False else 1)
    return shifted


class _Top:
    """The first rows of a file, whose lower half shows which columns hold numbers."""

    def __init__(self, cells: Cells, settled: Collection[int]) -> None:
        self.cells = cells
        self.settled = settled
        self.start = 0  # of the data, if there is no header to mark it
        self.rows = {line: cells.row(line) for line in cells.lines[:SEARCHED_ROWS].tolist()}
        with_numbers = [row for row in self.rows.values() if any(map(is_number, row))]
        data = with_numbers or list(self.rows.values())
        lower = list(zip(*data[len(data) // 3 :], strict=True))
        used = [i for i, column in enumerate(lower) if 3 * sum(map(bool, column)) > len(column)]
        self.used = used or list(range(len(lower)))
        self.numeric = [i for i in self.used if is_numeric(lower[i])]

    def find_header(self) -> int | list[int]:
        rows = self.rows
        wide = [line for line in rows if 2 * self._filled(line) > len(self.used)] or list(rows)
        if not self.numeric:
            return wide[0]
        names = list(itertools.takewhile(self._only_names, wide))
        numbers = [line for line in rows if any(is_number(rows[line][i]) for i in self.numeric)]
        first = names[-1] if names else numbers[0]
        for line in wide:
            if max(first, numbers[0]) < line < numbers[-1] and self._starts_another_table(
                line, first
            ):
                raise self._which_table(first, line)
        if names:
            return self._among_names(names)
        if self._is_header(first):
            return first
        above = [line for line in rows if line < first]
        if above and sum(map(bool, rows[above[-1]])) > 1:
            raise self._sparse(above[-1], {"take it for a title": {"skip_rows": above}})
        self.start = first
        return []

    def _filled(self, line: int) -> int:
        """An unnamed first column is usual, so it isn't counted against a line."""
        spare = self.used[0] if len(self.used) > 1 else None
        return sum(bool(self.rows[line][i]) or i == spare for i in self.used)

    def _recurs(self, line: int, column: int) -> bool:
        cell = self.rows[line][column]
        below = (row for n, row in self.rows.items() if n > line and row != self.rows[line])
        return any(row[column] == cell and any(map(is_number, row)) for row in below)

    def _only_names(self, line: int) -> bool:
        """A row with words where numbers belong is still data if its labels come again below.

        That doesn't hold for the first such row, as a column named Drug may hold Drug and Placebo.
        """
        row = self.rows[line]
        cells = [row[i] for i in self.numeric]
        if not any(map(is_name, cells)) or any(map(is_number, cells)):
            return False
        labels = [i for i in self.used if i not in self.numeric and row[i]]
        above = (self.rows[n][i] for n in self.rows if n < line for i in self.numeric)
        is_first = not any(above) and all(is_name(x) and not UNKNOWN.fullmatch(x) for x in cells)
        return is_first or not any(self._recurs(line, i) for i in labels)

    def _starts_another_table(self, line: int, first: int) -> bool:
        if line in self.settled or sorted(self.rows[line]) == sorted(self.rows[first]):
            return False
        follows_data = any(map(is_number, self.rows.get(line - 1, [])))
        leads_data = any(map(is_number, self.rows.get(line + 1, [])))
        return leads_data and not follows_data and self._only_names(line)

    def _among_names(self, names: list[int]) -> int | list[int]:
        *titles, last = names
        row = self.rows[last]
        if _repeated(row) and last - 1 in self.rows:
            joined = _joined([self.rows[last - 1], row], [bool(cell) for cell in row])
            if not _repeated(joined):
                return [last - 1, last]
        titles = [line for line in titles if not self.rows[line][0].startswith("#")]
        if (
            titles
            and last - 1 in self.rows
            and self._filled(last) <= max(map(self._filled, titles))
        ):
            upper = titles[-1]
            raise Question(
                f"The header could be {' or '.join(map(self.cells.quote, [*titles, last]))}.",
                {
                    f"join {upper} and {last}, as for a row of units": {"header": [upper, last]},
                }
                | {
                    f"take the names from {self.cells.unit} {line}": {"header": line}
                    for line in [last, *titles[::-1]]
                },
            )
        if sum(bool(row[i - 1]) and not row[i] for i in self.numeric if i) > 1:
            raise self._sparse(last, {"leave the others unnamed": {"header": last}})
        return last

    def _is_header(self, line: int) -> bool:
        """Judge a first row with numbers in it, which may be names such as years or doses."""
        cells = {i: cell for i, cell in enumerate(self.rows[line]) if not is_missing(cell)}
        if any(is_name(cell) for i, cell in cells.items() if i in self.numeric):
            return True
        if all(i in self.numeric or self._recurs(line, i) for i in cells):
            return False
        choices: dict[str, dict[str, object]] = {
            "take it for names": {"header": line},
            "take it for data": self._as_data(line),
        }
        if sum(map(bool, self.rows.get(line - 1, []))) > 1:
            choices[f"take it for data, under the names in {self.cells.quote(line - 1)}"] = {
                "header": [line - 1]
            }
        raise Question(
            f"The first row, {self.cells.quote(line)}, could be column names or data.", choices
        )

    def _as_data(self, line: int) -> dict[str, object]:
        titles = [n for n in self.rows if n < line]
        return {"header": False, "skip_rows": titles} if titles else {"header": False}

    def _sparse(self, line: int, otherwise: dict[str, dict[str, object]]) -> Question:
        return Question(
            f"Only some of the columns have a name in {self.cells.quote(line)}.",
            {"let each name cover the columns to its right": {"header": [line]}} | otherwise,
        )

    def _which_table(self, first: int, second: int) -> Question:
        end = max(n for n, row in self.rows.items() if n < second and any(map(is_number, row)))
        lower = compact(range(end + 1, self.cells.lines[-1] + 1))
        return Question(
            f"There seem to be two tables: one from {self.cells.quote(first)}, and one from "
            f"{self.cells.quote(second)}.",
            {
                "read the lower table": {"skip_rows": compact(range(1, second))},
                "read the upper table": {"skip_rows": lower},
                "read them as one, column under column": {"skip_rows": [second]},
            },
        )


def _joined(rows: list[list[str]], used: list[bool]) -> list[str]:
    """One name from several rows. In the top one, a name covers the empty cells to its right."""
    parts: list[list[str]] = [[] for _ in used]
    for row in rows:
        name = ""
        for i, cell in enumerate(row):
            name = cell or (name if used[i] and row is rows[0] else "")
            if name.strip("-–") and name not in parts[i]:
                parts[i].append(name)
    return [" ".join(words) for words in parts]


def _repeated(names: list[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if name and count > 1]


def _numbered(names: list[str]) -> list[str]:
    repeated = _repeated(names)
    return [
        f"{name} {names[: i + 1].count(name)}" if name in repeated else name
        for i, name in enumerate(names)
    ]

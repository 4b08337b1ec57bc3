"""The rows below a header: which are cases, which are left out, and which must be asked about."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.arguments import Rows
from helpers.own_data.questions import MOST_NAMED, Question, counted, listed
from helpers.own_data.reading.cells import Cells, Mask
from helpers.own_data.reading.filling import heads, without_dittos
from helpers.own_data.reading.layout import Header, Layout, complete_header, find_layout
from helpers.own_data.reading.missing import empty_usual_codes
from helpers.own_data.reading.repeats import without_repeats
from helpers.own_data.reading.strays import Doubt, Strays
from helpers.own_data.reading.values import Column, is_number, parse


@dataclass(frozen=True)
class Options:
    """The arguments of `read_table`, which describes them."""

    header: Header
    delimiter: str | None
    decimal: str | None
    sheet: str | None
    n_rows: int | None
    skip_rows: list[int]
    skip_cells: list[tuple[str, int]]
    keep_rows: list[int]
    only: list[tuple[str, Any]]
    missing: list[Any]
    keep_labels: list[str]
    replace: list[tuple[str, Any, Any]]
    fill_down: list[str]
    blocks: int | None
    counts: str | None
    row_names: bool | None
    value_labels: bool
    weights: str | None
    encoding: str | None


@dataclass
class Body:
    columns: dict[str, Column]
    lines: Rows
    every_line: Rows  # below the header, with those that were left out
    file: Cells | None = None  # all of it, unless it is a statistics program's
    places: dict[str, int] = field(default_factory=dict)  # of the columns in the file
    doubts: dict[int, Doubt] = field(default_factory=dict)
    n_excluded: int = 0  # rows that the user left out, and that are no summaries or notes
    asides: dict[int, str] = field(default_factory=dict)  # titles and notes, by line
    unmatched: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))

    def amend(self, options: Options, stacks: dict[str, list[str]]) -> None:
        """What is said of a column holds for those in its stack, which will be put below it."""

        def matches(name: str | None, value: Any) -> list[tuple[Column, Mask]]:
            if name is not None and name not in stacks:
                raise ValueError(f"There is no column {name!r}. The columns are {list(stacks)}.")
            columns = [self.columns[each] for each in (stacks if name is None else stacks[name])]
            return [(column, rows) for column in columns if (rows := column.matches(value)).any()]

        unmatched = self.unmatched
        unmatched["fill_down"] = [name for name in options.fill_down if name not in stacks]
        for name, line in options.skip_cells:
            if name in self.columns and line in self.lines:
                self.columns[name].empty(self.lines == line, as_coded=False)
            else:
                unmatched["skip_cells"].append((name, line))
        # All are found before any is changed, so that two labels can trade places.
        for entry, found in [(entry, matches(*entry[:2])) for entry in options.replace]:
            unmatched["replace"] += [] if found else [entry]
            for column, rows in found:
                column.put(rows, entry[2])
        codes = [code if isinstance(code, tuple) else (None, code) for code in options.missing]
        for code, found in zip(options.missing, [matches(*x) for x in codes], strict=True):
            unmatched["missing"] += [] if found else [code]
            for column, rows in found:
                column.empty(rows)

    def question(self) -> Question | None:
        """Hidden or coloured rows are asked about first, since they may well be cases."""
        if not self.doubts or self.file is None:
            return None
        marks = {
            line: mark
            for line, mark in self.file.marked.items()
            if self.doubts.get(line) == Doubt(f"is {mark}")
        }
        if marks:
            mark = min(marks.values())
            lines = sorted(line for line in marks if marks[line] == mark)
            verb = "is" if len(lines) == 1 else "are"
            problem = f"{counted(len(lines), 'row')} of the sheet {verb} {mark}: {listed(lines)}."
            return _keep_or_skip(problem, {line: self.doubts[line] for line in lines})
        several = len(self.doubts) > 1
        findings = ["Some rows may not be cases." if several else "One row may not be a case."]
        for line, (reason, columns, _) in list(self.doubts.items())[:MOST_NAMED]:
            quote = self.file.quote(line)
            where = f", so it would lose only its cells in {listed(map(repr, columns))}"
            findings.append(f"{quote[0].upper()}{quote[1:]} {reason}{where * bool(columns)}.")
        if len(self.doubts) > MOST_NAMED:
            findings.append(f"{len(self.doubts) - MOST_NAMED:,} more are in doubt.")
        under = {
            int(below): Doubt("")
            for line, doubt in self.doubts.items()
            if doubt.n_under
            for below in self.lines[self.lines > line][: doubt.n_under]
            if below not in self.doubts
        }
        if not under or len(under) + len(self.doubts) == len(self.lines):
            return _keep_or_skip("\n".join(findings), self.doubts)
        rows = counted(len(under), "row")
        findings.append(
            f"A heading may also set apart the {rows} beneath it, from {min(under)} on."
        )
        question = _keep_or_skip("\n".join(findings), self.doubts)
        question.choices[f"leave out the {rows} beneath as well"] = _skipping(self.doubts | under)
        return question


def find_body(file: Cells, options: Options) -> Body:
    file = without_dittos(file.only(file.filled(axis=1)))
    cells = file.only(~np.isin(file.lines, options.skip_rows))
    if not len(cells.lines):
        raise ValueError("The file is empty. Check that it was saved with its data.")
    cells = complete_header(cells, options.row_names)
    layout = find_layout(cells, options.header, options.keep_rows, options.blocks)
    header = cells.only(np.isin(cells.lines, layout.header))
    below = file.only(file.lines >= layout.start)
    unread = below.lines[options.n_rows or len(below.lines) :].tolist()
    below = without_repeats(below, header, options.keep_rows, options.skip_rows + unread)
    is_wanted = ~np.isin(below.lines, options.skip_rows)
    if not is_wanted.any():
        raise ValueError("The file has a header but no rows of data beneath it.")
    is_wanted &= np.cumsum(is_wanted) <= (options.n_rows or len(is_wanted))
    rows = below.only(is_wanted)
    body, strays = _tabulate(file, rows, layout, options)
    if notes := np.setdiff1d(rows.lines[strays.notes()], options.keep_rows).tolist():
        rows = rows.only(~np.isin(rows.lines, notes))
        body, strays = _tabulate(file, rows, layout, options)

    doubts = _shifted(rows, layout) | _wrong_widths(cells, rows, layout)
    doubts |= {int(rows.lines[row]): doubt for row, doubt in strays.doubts().items()}
    for line in rows.lines[::-1].tolist() if options.n_rows else []:
        if not doubts.pop(line, None):  # the user has said where the table ends
            break
    for line in rows.lines[np.isin(rows.lines, list(file.marked))].tolist():
        doubts.setdefault(line, Doubt(f"is {file.marked[line]}"))
    settled = {*options.keep_rows, *(line for _, line in options.skip_cells)}
    body.doubts = {line: doubts[line] for line in sorted(doubts.keys() - settled)}
    if not is_wanted.all():
        body.n_excluded = int((_may_be_cases(file, below, layout, options) & ~is_wanted).sum())
    is_aside = file.lines < min(layout.header, default=layout.start)
    is_gone = np.isin(file.lines, [*options.skip_rows, *notes])
    is_aside[is_gone] = file.only(is_gone).is_filled.sum(axis=1) == 1
    body.asides = {line: " ".join(filter(None, file.row(line))) for line in file.lines[is_aside]}
    for name in ("skip_rows", "keep_rows"):
        body.unmatched[name] = [row for row in getattr(options, name) if row > file.lines[-1]]
    return body


def _may_be_cases(file: Cells, below: Cells, layout: Layout, options: Options) -> Mask:
    try:
        _, strays = _tabulate(file, below, layout, options)
    except Question:  # about rows that were left out, which can't be judged then
        return below.filled(axis=1)
    return strays.may_be_cases()


def _tabulate(file: Cells, rows: Cells, layout: Layout, options: Options) -> tuple[Body, Strays]:
    places: dict[str, int] = {}
    is_used = rows.filled(axis=0)
    for place, name in enumerate(layout.names):
        if name or is_used[place]:
            name = name or f"column {len(places) + 1}"
            while name in places:
                name += "'"
            places[name] = place
    width = max(1, len(places) // (options.blocks or 1))
    stacks = {name: list(places)[start::width] for start, name in enumerate(places)}
    to_fill = {name for given in options.fill_down for name in stacks.get(given, [])}
    columns = {
        name: _filled_down(file, rows, place, options.skip_rows)
        if name in to_fill
        else _column(rows, place)
        for name, place in places.items()
    }
    parse(columns, options.decimal, file)
    below = file.lines[file.lines > max(layout.header, default=0)]
    body = Body(columns, rows.lines, below, file, places)
    body.amend(options, stacks)
    body.unmatched["keep_labels"] = [x for x in options.keep_labels if x not in rows.spellings]
    empty_usual_codes(body.columns, options.missing, options.keep_labels)
    # A row that is left out leaves no gap.
    n_empty_above = rows.lines - file.lines.searchsorted(rows.lines)
    after_gap = np.diff(n_empty_above, prepend=n_empty_above[0]) > 0
    return body, Strays(body.columns, after_gap, np.diff(rows.lines, prepend=0) > 1)


def _column(rows: Cells, place: int) -> Column:
    in_file = rows.keys[:, place]
    keys, distinct = pd.factorize(in_file)
    return Column(keys, rows.spellings[distinct], rows.numbers[:, place].copy(), in_file > 0)


def _filled_down(file: Cells, rows: Cells, place: int, skipped: list[int]) -> Column:
    """A row that is left out may still hold the id of those beneath it."""
    sources = file.only(np.isin(file.lines, [*rows.lines, *skipped]))
    *earlier, column = (_column(sources, each) for each in range(place + 1))
    return column.take(heads(column, earlier)[sources.lines.searchsorted(rows.lines)])


def _shifted(rows: Cells, layout: Layout) -> dict[int, Doubt]:
    """A few rows that have a gap, and a number just beyond the last name."""
    width = max((place + 1 for place, name in enumerate(layout.names) if name), default=0)
    if width in (0, len(layout.names)):
        return {}
    spills = rows.is_filled[:, width]
    if spills.sum() > len(spills) / 6:
        return {}
    lines = rows.lines[spills & ~rows.is_filled[:, :width].all(axis=1)].tolist()
    reason = "has a gap, and a number beyond the last name, so its cells may have slipped"
    return {line: Doubt(reason) for line in lines if is_number(rows.row(line)[width])}


def _wrong_widths(cells: Cells, rows: Cells, layout: Layout) -> dict[int, Doubt]:
    """A row of the wrong length has its values under the wrong names, or was cut short."""
    first = layout.header[-1] if layout.header else rows.lines[0]
    needed = np.flatnonzero(list(map(bool, cells.row(first))))[-1] + 1
    allowed = cells.widths[cells.lines == first][0]
    is_wrong = (rows.widths < needed) | rows.is_filled[:, allowed:].any(axis=1)
    return {
        int(line): Doubt(
            f"has {counted(width, 'field')}, but line {first} has {needed}"
            + " (a decimal comma between commas needs quotes)" * bool(width > needed)
        )
        for line, width in zip(rows.lines[is_wrong], rows.widths[is_wrong], strict=True)
    }


def _keep_or_skip(problem: str, doubts: dict[int, Doubt]) -> Question:
    them = "it" if len(doubts) == 1 else "them"
    keep = {"keep_rows": list(doubts)}
    return Question(problem, {f"leave {them} out": _skipping(doubts), f"keep {them} as data": keep})


def _skipping(doubts: dict[int, Doubt]) -> dict[str, list[Any]]:
    skip: dict[str, list[Any]] = {
        "skip_rows": [line for line, doubt in doubts.items() if not doubt.columns],
        "skip_cells": [(name, line) for line, doubt in doubts.items() for name in doubt.columns],
    }
    return {name: items for name, items in skip.items() if items}

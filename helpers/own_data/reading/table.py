"""`read_table`: a researcher's file as a DataFrame, or an error that says what is unclear."""

import os
import zipfile
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.arguments import count, one_of, warn
from helpers.own_data.questions import Question, compact, listed
from helpers.own_data.reading.body import Body, Options, find_body
from helpers.own_data.reading.cells import MAX_BYTES
from helpers.own_data.reading.filling import heads
from helpers.own_data.reading.layout import Header
from helpers.own_data.reading.reshaping import counts_from_weights, each_case, stacked
from helpers.own_data.reading.statistical import READERS, Labels, label_corrected, read_statistical
from helpers.own_data.reading.text import read_text
from helpers.own_data.reading.values import Column
from helpers.own_data.reading.vocabulary import MENTIONS_EXCLUSION
from helpers.own_data.reading.workbooks import WORKBOOKS, read_workbook

EXAMPLES = {"skip_cells": ("Drug", 16), "only": ("visit", 2), "replace": ("sex", "W", "F")}


def read_table(
    path: str | os.PathLike[str],
    *,
    header: Header = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    n_rows: int | None = None,
    skip_rows: Collection[int] = (),
    skip_cells: Collection[tuple[str, int]] = (),
    keep_rows: Collection[int] = (),
    only: Sequence[tuple[str, Any]] = (),
    missing: Sequence[Any] = (),
    keep_labels: Sequence[str] = (),
    replace: Sequence[tuple[str, Any, Any]] = (),
    fill_down: Sequence[str] | None = None,
    blocks: int | None = None,
    counts: str | None = None,
    row_names: bool | None = None,
    value_labels: bool = True,
    weights: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, text, Excel, OpenDocument, SPSS, Stata or SAS file of up to 10 million cells.

    Titles, footnotes, empty rows, stray spaces, semicolons and decimal commas need no arguments.
    Where a file could be read in two ways, the error names the arguments that settle it. Rows are
    numbered as the spreadsheet or a text editor shows them, from 1. A code or a row that you name,
    and that the file lacks, gets a warning.

    Args:
        path: The file.
        header: The row that names the columns; a list of rows, whose names are joined; or False.
        delimiter: The character between columns.
        decimal: "." or ",".
        sheet: The name of a workbook's sheet.
        n_rows: How many rows of data to read.
        skip_rows: Rows to leave out, such as those that hold a mean.
        skip_cells: Cells to leave out, each as (column, row), where columns end separately.
        keep_rows: Rows that are cases, although they are hidden or look like something else.
        only: Pairs such as ("visit", "week 12"). Only the rows that match them all are read.
        missing: Codes that mean "missing", as in [999, "lost"]. A pair such as ("age", 99) is a
            code in that column alone.
        keep_labels: Words such as "NA" that are labels, and don't mean "missing".
        replace: Corrections, each as (column, what it holds, what was meant), such as
            ("arm", "Plcebo", "Placebo").
        fill_down: Columns in which an entry holds for the empty cells beneath it too.
        blocks: For a table that goes on to the right, how many blocks of columns it has.
        counts: The column that says how many cases each row stands for.
        row_names: Whether a header that is one field short lacks its first field or its last.
        value_labels: False keeps the numbers of an SPSS, Stata or SAS file's labelled columns.
        weights: For an SPSS file whose cases are weighted. "counts" repeats each row, and
            "ignore" reads each once.
        encoding: For text that is not UTF-8, UTF-16 or Western Windows, such as "cp1251".
    """
    reading = Reading(**locals())
    if reading.question:
        raise reading.question
    for notice in reading.notices:
        warn(notice)
    return reading.table.reset_index(drop=True)


class Reading:
    """What `read_table` finds, with all that the form and `analyse` say about it.

    Attributes:
        table: It is indexed by the file's own row numbers.
        coded: True where a cell of the table held a code for missing.
        body: Where it lies in the file, and which rows are in doubt.
        question: About those rows. The table isn't to be analysed while there is one.
        labels: By column, the labels that the file gives to codes.
        notices: On whatever the user named that matches nothing, and on remarks that exclude cases.
        n_others: How many rows `only` has left out.
        sheets: The names of a workbook's sheets.
    """

    def __init__(self, path: str | os.PathLike[str], **given: Any) -> None:
        options = _checked(given)
        file = _existing(path)
        self.labels: dict[str, Labels] = {}
        self.sheets: list[str] = []
        weight = None
        try:
            if file.suffix.lower() in READERS:
                found = read_statistical(file, options.encoding, options.value_labels)
                columns, self.labels, weight = found
                self.body = _cases(columns, options)
                for name, column in self.body.columns.items() if options.value_labels else ():
                    label_corrected(column, self.labels[name])
            elif file.suffix.lower() in WORKBOOKS:
                cells, self.sheets = read_workbook(file, options.sheet)
                self.body = find_body(cells, options)
            else:
                cells = read_text(file, options.encoding, options.delimiter, options.decimal)
                self.body = find_body(cells, options)
        except Question as question:
            raise _adding_to(options, question) from None
        self.question = _adding_to(options, asked) if (asked := self.body.question()) else None
        finished = {name: column.finished() for name, column in self.body.columns.items()}
        self.table = pd.DataFrame(finished).set_axis(self.body.lines)
        coded = {name: column.is_coded for name, column in self.body.columns.items()}
        self.coded = pd.DataFrame(coded, self.table.index)
        self.n_others = self._keep_only(options.only)
        self._give_each_case_a_row(options, weight)
        unmatched = self.body.unmatched | {"sheet": [] if self.sheets else [options.sheet]}
        self.notices = [
            f"`{name}` names {listed(map(repr, items))}, which the table doesn't have."
            for name, items in unmatched.items()
            if items and items != [None]
        ]
        legends = [name for name in finished if "=" in name and np.all(pd.isna(finished[name]))]
        self.notices += [
            f"The file says {remark!r}. Check that you have left out every case that it means."
            for remark in filter(MENTIONS_EXCLUSION.search, [*self.body.asides.values(), *legends])
        ]

    def _keep_only(self, conditions: list[tuple[str, Any]]) -> int:
        is_wanted = np.ones(len(self.table), bool)
        for name, value in conditions:
            is_wanted &= name in self.table and self.body.columns[name].matches(value)
            if not is_wanted.any():
                raise ValueError(f"`only` leaves no row, as none has {value!r} in {name!r}.")
        if conditions:
            self.table, self.coded = self.table[is_wanted], self.coded[is_wanted]
        return int((~is_wanted).sum())

    def _give_each_case_a_row(self, options: Options, weight: str | None) -> None:
        if options.blocks not in (None, 1):
            table, coded = (stacked(part, options.blocks or 1) for part in (self.table, self.coded))
            is_used = (table.notna() | coded).any(axis=1).to_numpy()
            self.table, self.coded = table[is_used], coded[is_used]
        counts = options.counts
        if weight is not None and counts is None:
            counts = counts_from_weights(self.table, weight, options.weights)
        if counts is not None:
            rows = each_case(self.table, counts)
            self.table = self.table.iloc[rows].drop(columns=counts)
            self.coded = self.coded.iloc[rows]


def _checked(given: dict[str, Any]) -> Options:
    defaults = read_table.__kwdefaults__ or {}
    for name in given.keys() - defaults.keys():
        raise ValueError(f"read_table has no argument {name!r}.")
    options = defaults | given
    one_of("decimal", options["decimal"], (None, ".", ","))
    one_of("weights", options["weights"], (None, "counts", "ignore"))
    for name in ("skip_rows", "keep_rows", "missing", "keep_labels", *EXAMPLES):
        options[name] = as_list(options[name])
    for name in ("skip_rows", "keep_rows"):
        options[name] = [count(name, row, at_most=10**9) for row in options[name]]
    for name, example in EXAMPLES.items():
        if not all(isinstance(x, tuple) and len(x) == len(example) for x in options[name]):
            raise ValueError(f"`{name}` takes a list of entries such as {example!r}.")
    for name in ("n_rows", "blocks"):
        if options[name] is not None:
            options[name] = count(name, options[name], at_most=10**9)
    options["fill_down"] = as_list(options["fill_down"] or [])
    return Options(**options)


def as_list(given: Any) -> list[Any]:
    if isinstance(given, dict):
        return [(name, code) for name, codes in given.items() for code in as_list(codes)]
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _existing(given: Any) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise ValueError(
            f"Give the file's name in quotes, as in 'trial.csv', not a {type(given).__name__}."
        )
    path = Path(given).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {str(path)!r}. Check its name and folder.")
    size = path.stat().st_size
    if path.suffix.lower() in WORKBOOKS and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = max(size, sum(part.file_size for part in archive.infolist()))
    if size >= MAX_BYTES:
        raise ValueError(
            f"{path.name} holds {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES // 10**6} MB. "
            "Save only the rows and columns that you need, or use hp.regression_streaming."
        )
    return path


def _adding_to(options: Options, question: Question) -> Question:
    """An answer adds to the rows and cells that were named already."""
    for settings in question.choices.values():
        for name in settings.keys() & {"skip_rows", "keep_rows"}:
            settings[name] = compact([*getattr(options, name), *settings[name]])
        if "skip_cells" in settings:
            settings["skip_cells"] = options.skip_cells + settings["skip_cells"]
    return question


def _cases(columns: dict[str, Column], options: Options) -> Body:
    """Every row of a statistics program's file is a case, and they are numbered from 1."""
    every = np.arange(1, 1 + max((len(column.keys) for column in columns.values()), default=0))
    kept = np.flatnonzero(~np.isin(every, options.skip_rows))[: options.n_rows]
    if not len(kept):
        raise ValueError("The file has no cases.")
    cases = {}
    for place, (name, column) in enumerate(columns.items()):
        rows = kept
        if name in options.fill_down:
            rows = heads(column, list(columns.values())[:place])[kept]
        cases[name] = column.take(rows)
    body = Body(cases, every[kept], every)
    body.n_excluded = len(every) - len(kept)
    body.unmatched["skip_rows"] = np.setdiff1d(options.skip_rows, every).tolist()
    body.amend(options, {name: [name] for name in cases})
    return body

"""What columns that weren't chosen say of the rows: that some are excluded, or in other units."""

from typing import Any

import pandas as pd

from helpers.own_data.outcomes import NO, YES, casefolded, distinct
from helpers.own_data.questions import Question, listed, with_rows
from helpers.own_data.reading.vocabulary import EXCLUDED, INCLUDED, MENTIONS_EXCLUSION, UNIT
from helpers.own_data.request import Request


def ask_about_other_columns(request: Request) -> None:
    has_values = request.table[request.chosen].notna()
    is_used = has_values.any(axis=1) if request.columns else has_values.all(axis=1)
    table = request.table[is_used | bool(request.empty_means_no)]
    for name, column in table.drop(columns=request.chosen).items():
        values = request.not_kept(name, distinct(column))
        if marks := _marks_of_exclusion(column, values):
            raise _about_exclusions(request, column, marks)
        if len(values) > 1 and all(UNIT.fullmatch(str(value)) for value in values):
            _ask_about_units(request, column, values)


def _marks_of_exclusion(column: "pd.Series[Any]", values: list[Any]) -> list[Any]:
    name = str(column.name).replace("_", " ")
    if MENTIONS_EXCLUSION.search(name):
        marks = [value for value in values if casefolded(value) not in (*NO, "none", "-")]
        # A column that marks every row says that something was checked.
        return [] if column.isin(marks).all() else marks
    if INCLUDED.search(name) and any(casefolded(value) in YES for value in values):
        return [value for value in values if casefolded(value) in NO]
    return [value for value in values if isinstance(value, str) and EXCLUDED.match(value)]


def _about_exclusions(request: Request, column: "pd.Series[Any]", marks: list[Any]) -> Question:
    marked = column[column.isin(marks)]
    problem = f"Column {column.name!r} holds {with_rows(marked)}. Are those rows to be left out?"
    others = column[~column.isin(marks)].dropna()
    others = others[others.map(others.value_counts()).astype(int) <= len(column) / 10]
    if 0 < len(others) < len(column) / 2 and others.dtype.kind == "O":
        problem += f" It also holds {with_rows(others)}, which stay unless you leave them out too."
    keep = {"keep them as data": request.keeping(column.name, marks)}
    if reading := request.reading_without(marked.index.tolist()):
        return Question(problem, {"leave out the marked rows": {"reading": reading}, **keep})
    return Question(f"{problem} If so, delete them first.", keep)


def _ask_about_units(request: Request, column: "pd.Series[Any]", units: list[Any]) -> None:
    """They are a chosen column's units if its values are far larger in one than in another."""
    for name, numbers in request.table[request.chosen].select_dtypes("number").items():
        by_unit = numbers.groupby(column, observed=True)
        if by_unit.quantile(0.25).max() > 1.5 * by_unit.quantile(0.75).min() > 0:
            raise Question(
                f"Column {column.name!r} holds {listed(map(repr, units))}, and {name!r} differs "
                "widely between them. If those are its units, convert it to one unit first.",
                {"take the numbers as they are": request.keeping(column.name, units)},
            )

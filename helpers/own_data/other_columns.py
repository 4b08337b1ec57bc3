"""What columns that weren't chosen say of the rows: remarks, hidden gaps, or ids out of step."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from helpers.own_data.outcomes import NO, YES, casefolded
from helpers.own_data.questions import Question, all_or_each, counted, listed, with_rows
from helpers.own_data.reading.vocabulary import EXCLUDED, INCLUDED, LEGEND, MENTIONS_EXCLUSION
from helpers.own_data.request import Request, Study
from helpers.own_data.units import ask_about_named_units
from helpers.own_data.wording import label

MOST_SET_APART = 8  # rows; more are just a small category
ANNOTATED = re.compile(rf"[(*†]|{MENTIONS_EXCLUSION.pattern}", re.IGNORECASE)  # "Ann (withdrew)"


def ask_about_other_columns(study: Study) -> None:
    request = study.request
    has_values = request.table[request.chosen].notna()
    is_used = has_values.any(axis=1) if request.columns else has_values.all(axis=1)
    table = request.table[is_used | bool(request.empty_means_no)]
    _ask_about_formulas(request, table)
    _ask_about_two_ids(request, table)
    for name, column in table.drop(columns=request.chosen).items():
        counts = column.value_counts(sort=False, dropna=False)
        values = request.not_kept(name, counts.index[counts > 0].dropna().tolist())
        unusual = _unusual(counts, values)
        marks = _marks_of_exclusion(column, values)
        are_few = 0 < column.isin(unusual).sum() <= _few(column)
        are_remarks = any(len(str(text).split()) > 2 and counts[text] <= 2 for text in unusual)
        if marks or are_remarks or (are_few and column.count() <= _few(column)):
            raise _about_remarks(request, column, marks, unusual)
        ask_about_named_units(request, column, values)
        if are_few:
            study.cautions.append(
                f"Column {name!r} sets a few rows apart, and they are analysed with the rest: "
                f"{with_rows(column[column.isin(unusual)])}."
            )


def _few(column: "pd.Series[Any]") -> float:
    return min(MOST_SET_APART, len(column) / 6)


def _unusual(counts: "pd.Series[int]", values: list[Any]) -> list[Any]:
    """The other words of a column that is mostly empty or one word, or a no among many yeses."""
    if 2 * counts.max() <= counts.sum():
        return []
    usual = counts.idxmax()
    if len(values) == 2 and casefolded(usual) in YES:
        return [value for value in values if casefolded(value) in NO]
    words = [value for value in values if isinstance(value, str) and value != usual]
    return [x for x in words if casefolded(x) not in (*YES, *NO) and not LEGEND.match(x)]


def _marks_of_exclusion(column: "pd.Series[Any]", values: list[Any]) -> list[Any]:
    name = str(column.name).replace("_", " ")
    if MENTIONS_EXCLUSION.search(name):
        marks = [value for value in values if casefolded(value) not in (*NO, "none", "-")]
        # A column that marks every row says that something was checked.
        return [] if column.isin(marks).all() else marks
    # REDCap's columns such as visit_complete hold 2 for yes, and 0 for no.
    if INCLUDED.search(name) and any(casefolded(value) in (*YES, 2) for value in values):
        return [value for value in values if casefolded(value) in NO]
    texts = [value for value in values if isinstance(value, str)]
    annotated = [*filter(ANNOTATED.search, texts)]
    are_few = column.isin(annotated).sum() <= _few(column)
    return [*filter(EXCLUDED.match, texts), *(annotated if are_few else [])]


def _about_remarks(
    request: Request, column: "pd.Series[Any]", marks: list[Any], unusual: list[Any]
) -> Question:
    """Only the user understands a remark, so each can be answered for itself."""
    entries = list(dict.fromkeys([*marks, *unusual]))
    marked = column[column.isin(entries)]
    problem = f"Column {column.name!r} holds {with_rows(marked)}. Should any of those rows go?"
    keeping = request.keeping(column.name, entries)
    keep = {"keep them as data": keeping}
    if all("=" in str(entry) for entry in entries):
        return Question(
            f"Column {column.name!r} holds {with_rows(marked)}. If that is a legend, first leave "
            "out any rows that it means.",
            {"go on with the rows that are left": keeping},
        )
    if request.reading_without([]) is None:
        return Question(f"{problem} If so, delete them first.", keep)
    ways = all_or_each(entries, "leave out the marked rows", "leave out only the rows with")
    choices = {
        does: {"reading": request.reading_without(marked.index[marked.isin(gone)].tolist())}
        for does, gone in ways.items()
    }
    return Question(problem, choices | keep)


def _ask_about_two_ids(request: Request, table: pd.DataFrame) -> None:
    """A list that is pasted beside another, with its own ids, may be out of step with it."""
    if request.columns or not table.columns.is_unique:
        return
    names = list(table)
    places = [names.index(name) for name in request.chosen]
    between = [name for name in names[min(places) : max(places)] if name not in request.chosen]
    for second in (name for name in between if table[name].is_unique):
        for first in (name for name in names[: names.index(second)] if table[name].is_unique):
            ids = table[[first, second]].dropna().astype(object)
            odd = ids[ids[first] != ids[second]]
            are_shared = len(ids) > 4 and ids[second].isin(request.table[first]).mean() > 0.8
            if are_shared and len(odd) and request.not_kept(second, odd[second].tolist()[:1]):
                one, other = map(label, odd.iloc[0])
                raise Question(
                    f"{first!r} and {second!r} hold the same ids, but differ in "
                    f"{counted(len(odd), 'row')}: row {odd.index[0]} has {one} beside {other}. "
                    "If a row mixes two people, line the lists up in your spreadsheet.",
                    {
                        "take the rows as they are": request.keeping(
                            second, odd[second].tolist()[:1]
                        )
                    },
                )


def _ask_about_formulas(request: Request, table: pd.DataFrame) -> None:
    """A spreadsheet adds or subtracts an empty cell as if it held 0."""
    numbers = table.loc[:, ~table.columns.duplicated()].select_dtypes([int, float])
    if request.outcome not in numbers or numbers[request.outcome].isna().any():
        return
    for kind, terms in _formulas(numbers, request.outcome):
        is_empty = numbers[terms].isna()
        name = is_empty.any().idxmax()
        if rows := request.not_kept(name, numbers.index[is_empty.any(axis=1)].tolist()):
            reading = request.reading_without(rows)
            raise Question(
                f"{request.outcome!r} is the {kind} of {listed(map(repr, terms))}. In "
                f"{counted(len(rows), 'row')} ({listed(rows)}), an empty cell was taken for 0. "
                "Should those be left out?",
                ({"leave them out": {"reading": reading}} if reading else {})
                | {"keep them, since empty means 0": request.keeping(name, rows)},
            )


def _formulas(numbers: pd.DataFrame, outcome: Any) -> Iterator[tuple[str, list[Any]]]:
    """It may be the sum of the columns on its left, or the difference of any two."""
    size = numbers[outcome].abs()
    items = numbers.iloc[:, : list(numbers).index(outcome)].iloc[:, ::-1].fillna(0)
    for place, (_, total) in enumerate(items.cumsum(axis=1).items()):
        if place and size.nunique() > 2 and np.allclose(total, size, atol=1e-6):
            yield "sum", list(items)[place::-1]
            break
    for name in numbers.columns[numbers.isna().any() & (numbers.count() > 3)]:
        first = numbers.iloc[int(numbers[name].isna().argmax())].abs()
        for other in first.index[np.isclose(first, first[outcome])].drop(outcome):
            differences = (numbers[name] - numbers[other]).abs().dropna()
            if np.allclose(differences, size[differences.index], atol=1e-6):
                yield "difference", [name, other]

"""What columns that weren't chosen say of the rows: remarks, exclusions, or other units."""

import re
from typing import Any

import pandas as pd

from helpers.own_data.outcomes import NO, YES, casefolded
from helpers.own_data.questions import Question, all_or_each, with_rows
from helpers.own_data.reading.vocabulary import EXCLUDED, INCLUDED, MENTIONS_EXCLUSION
from helpers.own_data.request import Request, Study
from helpers.own_data.units import ask_about_named_units

MOST_SET_APART = 8  # rows; more are just a small category
ANNOTATED = re.compile(rf"[(*†]|{MENTIONS_EXCLUSION.pattern}", re.IGNORECASE)  # "Ann (withdrew)"


def ask_about_other_columns(study: Study) -> None:
    request = study.request
    has_values = request.table[request.chosen].notna()
    is_used = has_values.any(axis=1) if request.columns else has_values.all(axis=1)
    table = request.table[is_used | bool(request.empty_means_no)]
    for name, column in table.drop(columns=request.chosen).items():
        counts = column.value_counts(sort=False, dropna=False)
        values = request.not_kept(name, counts.index[counts > 0].dropna().tolist())
        unusual = _unusual(counts, values)
        marks = _marks_of_exclusion(column, values)
        if marks or any(_is_a_remark(text) and counts[text] <= 2 for text in unusual):
            raise _about_remarks(request, column, marks, unusual)
        ask_about_named_units(request, column, values)
        if unusual and counts.loc[unusual].sum() <= _few(column):
            study.cautions.append(
                f"Column {name!r} sets a few rows apart, and they are analysed with the rest: "
                f"{with_rows(column[column.isin(unusual)])}."
            )


def _few(column: "pd.Series[Any]") -> float:
    return min(MOST_SET_APART, len(column) / 6)


def _unusual(counts: "pd.Series[int]", values: list[Any]) -> list[str]:
    """The other words of a column that is mostly empty, or mostly holds one word."""
    if 2 * counts.max() <= counts.sum():
        return []
    words = [value for value in values if isinstance(value, str) and value != counts.idxmax()]
    return [word for word in words if casefolded(word) not in (*YES, *NO)]


def _is_a_remark(text: str) -> bool:
    return len(text.split()) > 2


def _marks_of_exclusion(column: "pd.Series[Any]", values: list[Any]) -> list[Any]:
    name = str(column.name).replace("_", " ")
    if MENTIONS_EXCLUSION.search(name):
        marks = [value for value in values if casefolded(value) not in (*NO, "none", "-")]
        # A column that marks every row says that something was checked.
        return [] if column.isin(marks).all() else marks
    if INCLUDED.search(name) and any(casefolded(value) in YES for value in values):
        return [value for value in values if casefolded(value) in NO]
    texts = [value for value in values if isinstance(value, str)]
    annotated = [*filter(ANNOTATED.search, texts)]
    are_few = column.isin(annotated).sum() <= _few(column)
    return [*filter(EXCLUDED.match, texts), *(annotated if are_few else [])]


def _about_remarks(
    request: Request, column: "pd.Series[Any]", marks: list[Any], unusual: list[str]
) -> Question:
    """Only the user understands a remark, so each can be answered for itself."""
    entries = list(dict.fromkeys([*marks, *unusual]))
    marked = column[column.isin(entries)]
    problem = f"Column {column.name!r} holds {with_rows(marked)}. Should any of those rows go?"
    if any("=" in str(entry) for entry in entries):
        problem += " A legend isn't about its own row, and colours aren't seen: name those rows."
    keep = {"keep them as data": request.keeping(column.name, entries)}
    if request.reading_without([]) is None:
        return Question(f"{problem} If so, delete them first.", keep)
    ways = all_or_each(entries, "leave out the marked rows", "leave out only the rows with")
    choices = {
        does: {"reading": request.reading_without(marked.index[marked.isin(gone)].tolist())}
        for does, gone in ways.items()
    }
    return Question(problem, choices | keep)

"""Noticing rows that the table itself marks as excluded, in a column that wasn't chosen."""

from helpers.own_data.outcomes import YES, distinct
from helpers.own_data.questions import Question, with_rows
from helpers.own_data.reading.vocabulary import EXCLUDED
from helpers.own_data.request import Request


def ask_about_exclusions(request: Request) -> None:
    has_values = request.table[request.chosen].notna()
    is_used = has_values.any(axis=1) if request.columns else has_values.all(axis=1)
    for name, column in request.table[is_used | bool(request.empty_means_no)].items():
        is_a_flag = bool(EXCLUDED.match(str(name)))
        if name in request.chosen or not (is_a_flag or column.dtype.kind == "O"):
            continue
        marks = [
            value
            for value in distinct(column)
            if (EXCLUDED.match(str(value)) or (is_a_flag and _is_ticked(value)))
            and value not in request.keep_values
            and (name, value) not in request.keep_values
        ]
        if not marks:
            continue
        marked = column[column.isin(marks)]
        problem = f"Column {name!r} holds {with_rows(marked)}. Are those rows to be left out?"
        kept = [*request.keep_values, *((name, value) for value in marks)]
        keep = {"keep them as data": {"keep_values": kept}}
        if reading := request.reading_without(marked.index.tolist()):
            raise Question(problem, {"leave them out": {"reading": reading}, **keep})
        raise Question(f"{problem} If so, delete them first.", keep)


def _is_ticked(value: object) -> bool:
    return (value.casefold() if isinstance(value, str) else value) in (*YES, "x")

"""Noticing that a table's rows aren't whole cases: they count cases, or share labels or a line."""

import math
from typing import Any

import numpy as np
import pandas as pd

from helpers.own_data.identifiers import CODE
from helpers.own_data.questions import Question, listed
from helpers.own_data.reading.filling import is_typed_once_for_each, run_starts
from helpers.own_data.reading.reshaping import are_counts
from helpers.own_data.reading.table import as_list
from helpers.own_data.request import Request

MOST_COMBINATIONS = 200  # rows, in a table of counts
MOST_CATEGORIES = 12  # of one of its margins


def ask_about_arrangement(request: Request) -> None:
    if not request.table.columns.is_unique or request.design == "series":
        return
    reading = request.reading or {}
    filled = reading.get("fill_down")
    already = as_list(filled or [])
    typed_once = _typed_once(request) if filled is None or filled else []
    if names := [name for name in typed_once if name not in already]:
        copy = {"copy each entry down": {"fill_down": [*already, *names]}}
        raise _question(
            request,
            f"Most entries of {listed(map(repr, names))} are followed by empty cells. Was each "
            "typed once, for the rows beneath it too, or are those values missing?",
            copy | ({} if filled else {"count the empty cells as missing": {"fill_down": []}}),
            "Fill them with .ffill(), or drop what you don't need.",
        )
    if request.reading is not None and reading.get("blocks") is None:
        _ask_about_blocks(request)


def doubt_about_counts(request: Request) -> Question | None:
    """A table of counts has each combination of its labels once, and whole numbers beside them."""
    factors = _margins(request.table)
    if not factors or not set(request.chosen) <= set(factors):
        return None
    table = request.table
    for name in table.columns.difference(factors, sort=False):
        if are_counts(table[name]):
            question = _question(
                request,
                f"Each combination of {listed(map(repr, factors))} has just one row. Does "
                f"{name!r} say how many cases that row stands for?",
                {f"count each row {name} times": {"counts": name}},
                f"If so, use table.loc[table.index.repeat(table[{name!r}])].",
            )
            question.choices["treat every row as one case"] = {}
            for settings in question.choices.values():
                settings["independent"] = True
            return question
    return None


def doubt_about_tallies(request: Request) -> Question | None:
    """In a cross-table the outcomes themselves are counts, and their mean would be nonsense."""
    names = list(request.columns) or [request.outcome]
    tallies = request.table[names]
    if not request.design.endswith("groups") or not all(are_counts(tallies[x]) for x in names):
        return None
    factors = _margins(request.table.drop(columns=names))
    if not factors or tallies.isna().any(axis=None):
        return None
    if request.table[factors].nunique().max() > MOST_CATEGORIES:
        return None
    numbers = tallies.to_numpy(float)
    if numbers.max() <= max(1, 2 * numbers.min()) and numbers.size > 6:
        return None  # too even to be counts, as blood pressures are
    return Question(
        f"The whole numbers in {listed(map(repr, names))} have one row for each "
        f"{listed(map(repr, factors))}. Do they count cases? Then their mean is of no use. Give "
        "the table a column for the group, one for the outcome and one for the number of cases, "
        "as in the rows 'drug, died, 12' and 'drug, lived, 88', and read it with `counts`.",
        {"treat each number as one case's outcome": {"independent": True}},
    )


def _margins(table: pd.DataFrame) -> list[Any]:
    """The columns of labels, if each combination of them has one row, and few are lacking."""
    if len(table) > MOST_COMBINATIONS or not table.columns.is_unique:
        return []
    factors = [name for name in table if _is_factor(table[name])]
    labels = table[factors]
    is_full = len(table) >= 0.75 * math.prod(labels.nunique().tolist())
    return factors if is_full and not labels.astype("string").ffill().duplicated().any() else []


def _question(
    request: Request, problem: str, choices: dict[str, dict[str, Any]], in_pandas: str = ""
) -> Question:
    if request.reading is None:
        return Question(f"{problem} {in_pandas}", {})
    return Question(
        problem, {does: {"reading": request.reading | x} for does, x in choices.items()}
    )


def _is_factor(column: "pd.Series[Any]") -> bool:
    if column.dtype.kind not in "iuf":
        return True
    values = np.unique(column.dropna())
    return bool((np.diff(values) == 1).all() or (len(values) == 2 and values.max() <= 2))


def _typed_once(request: Request) -> list[Any]:
    """Columns of labels or ids with an entry at the top of each block, and any that match them."""
    table = request.table
    outcomes = [name for name in (request.outcome, request.second) if name is not None]
    has_outcome = table[[*outcomes, *request.columns]].notna().any(axis=1)
    is_filled = table.notna()
    is_settled = request.independent or request.cluster is not None
    labels = [request.group, request.pair, request.cluster, request.strata, *request.categories]
    found = []
    matters = False
    for name in table.columns[is_filled.iloc[0] & (is_filled[has_outcome].mean() < 0.7)]:
        entries = table[name].dropna()
        heads_gap = ~is_filled[name].shift(-1, fill_value=True)[is_filled[name]]
        if entries.nunique() < 2 or heads_gap.mean() < 0.7:
            continue
        # An entry is typed again only for a new patient, which another column must show.
        is_typed_again = (entries == entries.shift()).any()
        if is_typed_again and not _changes_at(table.drop(columns=name), is_filled[name]):
            continue
        is_text = entries.dtype.kind == "O" and name not in outcomes
        is_needed = name in labels or (is_text and name in request.predictors)
        is_needed |= not is_settled and _are_ids(entries, name == table.columns[0])
        matters |= is_needed
        found += [is_filled[name]] * (is_needed or is_text)
    return [name for name in table if matters and any(map(is_filled[name].equals, found))]


def _changes_at(table: pd.DataFrame, rows: "pd.Series[bool]") -> bool:
    is_filled = rows.to_numpy(bool)
    return any(is_typed_once_for_each(is_filled, run_starts(ids)) for _, ids in table.items())


def _are_ids(entries: "pd.Series[Any]", is_first_column: bool) -> bool:
    if entries.dtype.kind in "iuf":
        is_numbered = are_counts(entries) and entries.is_monotonic_increasing
    else:
        is_numbered = all(CODE.fullmatch(str(entry)) for entry in entries[:100].tolist())
    return entries.is_unique and len(entries) > 2 and (is_first_column or is_numbered)


def _ask_about_blocks(request: Request) -> None:
    """A table that goes on to the right has the same groups again, and columns of like kinds."""
    table = request.table
    if request.group is None or table[request.group].dtype.kind != "O":
        return
    names = list(table)
    is_text = np.array([dtype.kind == "O" for dtype in table.dtypes])
    groups = set(table[request.group].dropna())
    for width in (width for width in range(2, len(names)) if not len(names) % width):
        kinds = is_text.reshape(-1, width)
        twins = names[names.index(request.group) % width :: width]
        is_in_one_block = len({names.index(name) // width for name in request.chosen}) == 1
        if not is_in_one_block or (kinds != kinds[0]).any():
            continue
        if all(set(table[twin].dropna()) <= groups for twin in twins):
            raise _question(
                request,
                f"The columns {listed(map(repr, twins))} hold the same groups. Does the table go "
                "on to the right, with more cases in each block of columns?",
                {
                    "put the blocks one below another": {"blocks": len(twins)},
                    "use only the chosen columns": {"blocks": 1},
                },
            )

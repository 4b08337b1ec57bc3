"""A file or a DataFrame as `analyse` needs it: the table, and what a paper must say of it."""

import os
import re
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from helpers.own_data.questions import Question, as_arguments, counted, listed
from helpers.own_data.reading.body import Body
from helpers.own_data.reading.table import Reading, as_list
from helpers.own_data.reading.vocabulary import LEGEND, MENTIONS_EXCLUSION, WORD

ADDED_TO = {"missing", "replace", "only"}  # by the answers to questions


@dataclass
class Loaded:
    """`Request` describes the first five."""

    table: pd.DataFrame
    reading: dict[str, Any] | None = None
    labels: dict[Any, dict[Any, str]] = field(default_factory=dict)
    coded: pd.DataFrame = field(default_factory=pd.DataFrame)
    legend: dict[float, str] = field(default_factory=dict)
    code: list[str] = field(default_factory=list)
    exclusions: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)


def load(source: Any, reading: dict[str, Any]) -> Loaded:
    if isinstance(source, pd.DataFrame):
        if reading:
            raise ValueError("`reading` is for a file. Change the DataFrame itself instead.")
        return Loaded(_unique(source), code=["# First give your DataFrame the name `table`."])
    try:
        found = Reading(source, **reading)
        if found.question:
            raise found.question
    except Question as question:
        choices = {does: {"reading": reading | new} for does, new in question.choices.items()}
        raise Question(question.problem, choices) from None
    arguments = filter(None, [repr(os.fspath(source)), as_arguments(reading)])
    exclusions = []
    notices = found.notices
    if found.body.n_excluded:
        rows = counted(found.body.n_excluded, "row")
        exclusions.append(f"{rows} of the file")
        notices.append(f"You left out {rows}, besides any summaries. Say why in your paper.")
    reading = reading | {name: as_list(reading[name]) for name in reading.keys() & ADDED_TO}
    if found.n_others:
        others = " or ".join(f"{name} was not {value}" for name, value in reading["only"])
        exclusions.append(f"{counted(found.n_others, 'row')} whose {others}")
    if corrections := reading.get("replace"):
        changes = (f"{old!r} to {new!r} in column {name!r}" for name, old, new in corrections)
        notices.append(f"You corrected {listed(changes)}.")
    if unread := [name for name in found.sheets if name != reading.get("sheet", name)]:
        notices.append(f"Only one sheet was read, and not {listed(map(repr, unread))}.")
    if asides := _asides(found.body):
        notices.append(
            f"Beside its table, the file says {listed(map(repr, asides))}. Check that this "
            "doesn't change which rows or values count."
        )
    return Loaded(
        _unique(found.table),
        reading,
        dict(found.labels),
        _unique(found.coded),
        _legend(found.body),
        [f"table = hp.read_table({', '.join(arguments)})"],
        exclusions,
        notices,
        [
            f"In {name}, {old} was replaced by {new}."
            for name, old, new in reading.get("replace", ())
            if str(old).startswith(tuple("<>≤≥"))  # a referee must be told of these
        ],
    )


def _asides(body: Body) -> list[str]:
    """Notes, and subtitles that may name a case or a code. `read_table` has quoted some already."""
    return [
        text
        for line, text in body.asides.items()
        if line > body.lines[0] or (line > 1 and re.search(r"\d", text))
        if WORD.search(text) and not MENTIONS_EXCLUSION.search(text)
    ]


def _legend(body: Body) -> dict[float, str]:
    texts = "\n".join(body.file.spellings) if body.file else ""
    return {float(code): meaning.strip() for code, meaning in LEGEND.findall(texts)}


def _unique(table: pd.DataFrame) -> pd.DataFrame:
    return table if table.index.is_unique else table.reset_index(drop=True)

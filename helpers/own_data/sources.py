"""A file or a DataFrame as `analyse` needs it: the table, and what a paper must say of it."""

import os
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from helpers.own_data.questions import Question, as_arguments, counted, listed
from helpers.own_data.reading.table import Reading, as_list


@dataclass
class Loaded:
    """`Request` describes the first four."""

    table: pd.DataFrame
    reading: dict[str, Any] | None = None
    labels: dict[Any, dict[Any, str]] = field(default_factory=dict)
    coded: pd.DataFrame = field(default_factory=pd.DataFrame)
    code: list[str] = field(default_factory=list)
    exclusions: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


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
    n_cells = len(as_list(reading.get("skip_cells", ())))
    left_out = {"row": found.body.n_skipped, "cell": n_cells}
    exclusions = [f"{counted(n, noun)} of the file" for noun, n in left_out.items() if n]
    notices = found.notices + [
        f"You left out {listed(exclusions)}. In your paper, count only those that were cases, and "
        "say why they went."
    ] * bool(exclusions)
    return Loaded(
        _unique(found.table),
        reading | {name: as_list(reading[name]) for name in reading.keys() & {"missing"}},
        dict(found.labels),
        _unique(found.coded),
        [f"table = hp.read_table({', '.join(arguments)})"],
        exclusions,
        notices,
    )


def _unique(table: pd.DataFrame) -> pd.DataFrame:
    return table if table.index.is_unique else table.reset_index(drop=True)

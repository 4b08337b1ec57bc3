"""An error that is a question, with answers that code can pass and the form can offer."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

MOST_NAMED = 30
MOST_OFFERED = 8  # items, each with an answer of its own


class Question(ValueError):
    """Something that only the user knows.

    Attributes:
        problem: What is unclear, in words that suit both code and the form.
        choices: For each answer, such as "leave it out", the arguments that give it.
    """

    def __init__(self, problem: str, choices: dict[str, dict[str, Any]]) -> None:
        super().__init__(problem, choices)
        self.problem = problem
        self.choices = choices

    def __str__(self) -> str:
        ways = [f"{as_arguments(settings)} to {does}" for does, settings in self.choices.items()]
        return f"{self.problem} Pass {', or '.join(ways)}." if ways else self.problem


def all_or_each(items: list[Any], whole: str, part: str) -> dict[str, list[Any]]:
    """The answers to a question about several items: `whole` for all, and `part` for just one."""
    each = {f"{part} {item!r}": [item] for item in items[:MOST_OFFERED]}
    return {whole: items} | (each if len(items) > 1 else {})


def as_arguments(settings: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in settings.items())


def compact(lines: Iterable[int]) -> Sequence[int]:
    """Line numbers as an argument: a list, or a range if they are many and unbroken."""
    ordered = sorted(set(lines))
    if len(ordered) > 4 and ordered[-1] - ordered[0] < len(ordered):
        return range(ordered[0], ordered[-1] + 1)
    return ordered


def listed(items: Iterable[Any]) -> str:
    """As in "a, b and c"."""
    words = [str(item) for item in items]
    if len(words) > MOST_NAMED:
        words = [*words[:MOST_NAMED], f"{len(words) - MOST_NAMED:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def with_rows(values: "pd.Series[Any]") -> str:
    """Each distinct value with where it stands, as in "'lost' (rows 4 and 9)"."""
    places = values.astype(str).groupby(values.astype(str), sort=False).groups
    return listed(
        f"{value!r} (row{'s' * (len(rows) > 1)} {listed(rows)})" for value, rows in places.items()
    )

"""The form's boxes and menus. Each stands for one argument, and can be read, set and cleared."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets

from helpers.own_data.questions import compact
from helpers.own_data.reading.values import readings
from helpers.own_data.wording import label

WIDE = {"style": {"description_width": "16em"}, "layout": {"width": "42em", "max_width": "98%"}}


class Control:
    """Its `value` is None while the user has left it alone."""

    def __init__(self, widget: Any) -> None:
        self.widget = widget

    @property
    def label(self) -> str:
        return str(self.widget.description)

    @property
    def value(self) -> Any:
        return self.widget.value

    def set(self, value: Any) -> None:
        self.widget.value = value

    def clear(self) -> None:
        self.set(None)

    def show(self, shown: bool) -> None:
        self.widget.layout.display = None if shown else "none"


class Quiet:
    """Inside `with`, the form changes its own controls without reacting to each change."""

    depth = 0

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(self, *_: object) -> None:
        self.depth -= 1

    def watch(self, controls: Iterable[Control], react: Callable[[Control], None]) -> None:
        for control in controls:
            control.widget.observe(partial(self._react, react, control), "value")

    def _react(self, react: Callable[[Control], None], control: Control, _: object) -> None:
        if not self.depth:
            react(control)


class Menu(Control):
    """The first option is the default. A choice outlasts a change in the other options."""

    def __init__(self, label: str, options: dict[str, Any] | None = None) -> None:
        super().__init__(widgets.Dropdown(description=label, **WIDE))
        self.offer(options or {"": None})

    def offer(self, options: dict[str, Any]) -> None:
        if self.widget.options != tuple(options.items()):
            values = list(options.values())
            place = values.index(self.value) if self.value in values else 0
            self.widget.options = tuple(options.items())
            self.widget.index = place

    def clear(self) -> None:
        self.widget.index = 0


def choices(labels: Iterable[Any], blank: str = "") -> dict[str, Any]:
    """A menu's options, the first of which is no answer."""
    return {blank: None} | {label(each): each for each in labels}


class Ticks(Control):
    """Several of the columns, or of the groups."""

    def __init__(self, label: str) -> None:
        tip = "Hold Ctrl, or ⌘ on a Mac, to choose several"
        super().__init__(widgets.SelectMultiple(description=label, tooltip=tip, **WIDE))

    @property
    def value(self) -> Any:
        return list(self.widget.value) or None

    def set(self, value: Any) -> None:
        self.widget.value = tuple(value or ())

    def offer(self, names: Sequence[Any]) -> None:
        if self.widget.options != tuple(names):
            self.widget.options = tuple(names)


class Box(Control):
    """Typed text. `parse` raises a ValueError that completes "The box ... must be"."""

    def __init__(
        self,
        label: str,
        hint: str = "",
        parse: Callable[[str], Any] = str,
        write: Callable[[Any], str] = str,
    ) -> None:
        box = widgets.Text(description=label, placeholder=hint, continuous_update=False, **WIDE)
        super().__init__(box)
        self._parse = parse
        self._write = write

    @property
    def value(self) -> Any:
        typed = self.widget.value.strip()
        try:
            return self._parse(typed) if typed else None
        except ValueError as error:
            raise ValueError(f"“{self.label}” must be {error}, not {typed!r}.") from None

    def set(self, value: Any) -> None:
        self.widget.value = "" if value is None else self._write(value)


def whole_number(typed: str) -> int:
    if not typed.isdecimal():
        raise ValueError("a whole number")
    return int(typed)


def number(typed: str) -> float:
    values = readings(typed)
    if not values or (len(set(values)) > 1 and "," in typed):
        raise ValueError("a number, with a decimal point and no thousands separator")
    return values[0]


def row_numbers(typed: str) -> Sequence[int]:
    rows: list[int] = []
    for part in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", typed))):
        if not (ends := re.fullmatch(r"(\d{1,7})(?:-(\d{1,7}))?", part)):
            raise ValueError("row numbers, such as 5, 48-52")
        first, last = sorted([int(ends[1]), int(ends[2] or ends[1])])
        rows += range(first, last + 1)
    return compact(rows)


def write_rows(rows: Sequence[int]) -> str:
    runs = itertools.groupby(enumerate(rows), lambda pair: pair[1] - pair[0])
    spans = [[row for _, row in run] for _, run in runs]
    return ", ".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)


def header(typed: str) -> Any:
    """3 is a row; "3+4" joins two; "3+" lets the names of one row cover several columns."""
    if typed.lower() in ("none", "false"):
        return False
    if not re.fullmatch(r"\d+( ?\+ ?\d*)*", typed):
        raise ValueError("a row's number, two joined as in 3+4, or none")
    return list(map(int, re.findall(r"\d+", typed))) if "+" in typed else int(typed)


def write_header(value: Any) -> str:
    if isinstance(value, list):
        return "+".join(map(str, value)) + "+" * (len(value) == 1)
    return "none" if value is False else str(value)


def codes(typed: str) -> list[Any]:
    """As in "999; lost; age = 99", where the last is a code in one column."""
    entries = []
    for part in filter(None, map(str.strip, re.split(r";|, ", typed))):
        name, _, code = part.rpartition("=")
        entries.append((name.strip(), code.strip()) if name else part)
    return entries


def corrections(typed: str) -> list[tuple[str, ...]]:
    """As in "arm: Plcebo = Placebo; age: 540 = 54"."""
    parts = [re.fullmatch(r"(.+?): (.+)=(.+)", part) for part in typed.split(";") if part.strip()]
    if not all(parts):
        raise ValueError("a column, a value and what was meant, as in arm: Plcebo = Placebo")
    return [tuple(map(str.strip, part.groups())) for part in filter(None, parts)]


def reading_controls() -> dict[str, Control]:
    """By the names of `read_table`'s arguments. The others come up only as answers."""
    marks = {"automatic": None, ",": ",", ";": ";", "|": "|", "tab": "\t", "space": " "}
    return {
        "sheet": Menu("Sheet"),
        "missing": Box("Codes for missing", "such as 999; lost; age = 99", codes),
        "replace": Box("Corrections", "such as arm: Plcebo = Placebo; age: 540 = 54", corrections),
        "skip_rows": Box("Rows to leave out", "such as 5, 48-52", row_numbers, write_rows),
        "header": Box("Header row", "such as 3, or 3+4, or none", header, write_header),
        "decimal": Menu("Decimal mark", {"automatic": None, "point": ".", "comma": ","}),
        "delimiter": Menu("Between columns", marks),
        "value_labels": Menu(
            "SPSS, Stata, SAS", {"read the labels": None, "read the codes": False}
        ),
        "encoding": Box("Encoding", "such as cp1250"),
    }


def role_controls() -> dict[str, Control]:
    """By the names of `analyse`'s arguments, except that two `levels` take a menu each."""
    kinds = {"": None, "a measurement": "measurement", "a score": "score", "yes or no": "yes/no"}
    return {
        "outcome": Menu("Outcome"),
        "second": Menu("Second column"),
        "columns": Ticks("Groups' columns"),
        "kind": Menu("The outcome is", kinds),
        "event": Menu("The event is"),
        "group": Menu("Groups are in"),
        "pair": Menu("Pairs are named in"),
        "first_level": Menu("Compare"),
        "second_level": Menu("with the reference"),
        "levels": Ticks("Only these groups"),
        "predictors": Ticks("Predictors"),
        "categories": Ticks("Coded categories"),
        "reference": Menu("Reference group"),
        "independent": Menu(
            "Is each row a different person?", {"": None, "yes": True, "no": False}
        ),
        "cluster": Menu("Clusters are in"),
        "strata": Menu("Strata are in"),
        "block_length": Box("Block length", "automatic", whole_number),
        "statistic": Menu("Statistic", {"mean, or proportion": None, "median": "median"}),
        "null": Box("Test against", "optional; 0 for a difference", number),
    }

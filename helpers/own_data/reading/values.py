"""From cells of text to columns of numbers, however a country or a spreadsheet writes them."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats, Rows
from helpers.own_data.questions import Question
from helpers.own_data.reading.cells import Cells, Mask, Texts, spelt, tidy

FORMULA_ERROR = r"#\D\S*[!?]|#N/?[A-Z]|Err:\d+"  # #DIV/0!, #WERT!, #N/A, Err:502
MISSING = re.compile(rf"(?i:\.|na|n/a|nan|null)|{FORMULA_ERROR}")
MEASUREMENT = re.compile(r"[<>≤≥~(]? ?[-+]?[\d.,]+ ?(\S{1,5})?")
SPELLINGS = {
    point: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)(?:[{point}]\d*)?"
        rf"|[{point}]\d+)(?:[eE][-+]?\d+)?"
    )
    for point, thousands in (".,", ",.")
}
PLAIN_SIGNS = str.maketrans("−–－．，", "---.,")
SWAPPED_MARKS = str.maketrans(".,", ",.")
PADDED = r"\n0\d+(?=\n|$)"
EXACT_BELOW = 2**53  # larger whole numbers lose digits as floats
SAMPLED_CELLS = 100
BOOLEANS = ("true", "false")


@dataclass
class Column:
    """A cell that is neither a word nor a number is empty. A labelled code is both."""

    keys: Rows  # each cell's place among the spellings
    spellings: Texts
    numbers: Floats
    is_word: Mask
    kind: str = ""  # or "text", "whole numbers" or "seconds"
    is_coded: Mask = field(init=False)  # it held a code for missing

    def __post_init__(self) -> None:
        self.is_coded = np.zeros_like(self.is_word)

    @classmethod
    def of_words(cls, cells: Texts, kind: str = "") -> "Column":
        keys, spellings = pd.factorize(cells)
        return cls(keys, spellings, np.full(len(cells), np.nan), cells.astype(bool), kind)

    def cells(self, rows: Mask) -> list[str]:
        """As they were written."""
        return self.spellings[self.keys[rows]].tolist()

    def sample_of_words(self) -> list[str]:
        keys = self.keys[self.is_word]
        return self.spellings[keys[:: len(keys) // SAMPLED_CELLS + 1]].tolist()

    @property
    def is_filled(self) -> Mask:
        return self.is_word | ~np.isnan(self.numbers)

    def words(self) -> tuple[list[str], Rows]:
        """The distinct words, and how often each occurs."""
        counts = np.bincount(self.keys[self.is_word], minlength=len(self.spellings))
        used = slice(None) if counts.all() else counts > 0  # a slice needs no copy
        return self.spellings[used].tolist(), counts[used]

    def holds(self, words: Iterable[str]) -> Mask:
        return self.is_word & pd.Index(self.spellings, dtype=object).isin(list(words))[self.keys]

    def matches(self, value: Any) -> Mask:
        """Numbers match by value, and words in either case."""
        (spelling,) = tidy([str(value)])
        numbers = readings(spelling)[: 1 if isinstance(value, float) else None]
        words = [word for word in self.words()[0] if word.casefold() == spelling.casefold()]
        is_close = np.isclose(self.numbers[:, None], numbers, rtol=1e-14, atol=0)  # as it is shown
        return self.holds(words) | is_close.any(axis=1)

    def put(self, rows: Mask, value: Any) -> None:
        (spelling,) = tidy([str(value)])
        if spelling not in self.spellings:
            self.spellings = np.append(self.spellings, np.array([spelling], object))
        numbers = readings(spelling)
        self.keys[rows] = self.spellings.tolist().index(spelling)
        self.numbers[rows] = numbers[0] if numbers else np.nan
        self.is_word[rows] = bool(spelling) and not numbers
        if self.kind == "whole numbers" and numbers and numbers[0] % 1:
            self.kind = ""

    def each_word(self, rows: Mask) -> list[Mask]:
        """The rows of each word that is found in these rows."""
        keys = pd.unique(self.keys[rows & self.is_word])
        return [self.is_word & (self.keys == key) for key in keys]

    def take(self, rows: Rows) -> "Column":
        taken = self.numbers[rows], self.is_word[rows]
        return Column(self.keys[rows], self.spellings, *taken, self.kind)

    def empty(self, rows: Mask, as_coded: bool = True) -> None:
        self.is_coded |= rows & as_coded
        self.numbers[rows] = np.nan
        self.is_word[rows] = False

    def finished(self) -> Any:
        """Text among numbers stays, so that whatever needs the numbers can name its row."""
        is_filled = self.is_filled
        if self.kind == "seconds":
            return pd.to_timedelta(self.numbers, unit="s")
        if self.kind != "text" and not self.is_word.any():
            is_whole = self.kind == "whole numbers" and is_filled.all()
            return self.numbers.astype(np.int64) if is_whole else self.numbers
        is_boolean = self.kind != "text" and self.is_word.all()
        if is_boolean and all(self.spellings[key].lower() in BOOLEANS for key in self.keys):
            return [word.lower() == "true" for word in self.cells(is_filled)]
        is_number = is_filled & ~self.is_word
        written = zip(self.cells(is_number), self.numbers[is_number].tolist(), strict=True)
        numbers = [cell if cell and self.kind == "text" else spelt(x) for cell, x in written]
        keys = np.where(self.is_word, self.keys, -1)
        keys[is_number] = len(self.spellings) + np.arange(len(numbers))
        texts = np.append(self.spellings, np.array(numbers, object))
        return pd.Series(texts).array.take(keys, allow_fill=True)


def as_number(cell: str, point: str) -> float | None:
    """The cell's value, if it is a number when `point` is the decimal mark."""
    cell = cell.translate(PLAIN_SIGNS)
    if not SPELLINGS[point].fullmatch(cell):
        return None
    return float(re.sub(rf"[^-+\deE{point}]", "", cell).replace(point, "."))


def readings(cell: str) -> list[float]:
    """Its values with a decimal point and with a decimal comma, as far as it has any."""
    return [value for point in ".," if (value := as_number(cell, point)) is not None]


@functools.lru_cache(4096)
def is_number(cell: str) -> bool:
    cell = cell.translate(PLAIN_SIGNS)
    return any(spelling.fullmatch(cell) for spelling in SPELLINGS.values())


@functools.lru_cache(4096)
def is_missing(cell: str) -> bool:
    return not cell or bool(MISSING.fullmatch(cell))


def is_name(cell: str) -> bool:
    """Text, unless it looks like a measurement gone wrong, such as <0.5 or 12 kg."""
    return not (is_missing(cell) or is_number(cell) or MEASUREMENT.fullmatch(cell))


def is_numeric(cells: Iterable[str]) -> bool:
    """Whether at least half of the cells that hold anything are numbers."""
    verdicts = [is_number(cell) for cell in cells if not is_missing(cell)]
    return 2 * sum(verdicts) >= len(verdicts) > 0


def parse(columns: dict[str, Column], decimal: str | None, file: Cells) -> None:
    """Turn the words that are numbers into numbers, in the columns that hold any number of them."""
    written = {
        name: column.cells(column.is_word)
        for name, column in columns.items()
        if _has_numbers(column)
    }
    by_column = {name: votes(cells) for name, cells in written.items()}
    in_file = set().union(*(marks for marks, _ in by_column.values()))
    for name, (marks, doubtful) in by_column.items():
        # Beside 874, 1.185 may be a number of thousands, whatever parts the columns.
        has_hundreds = doubtful and any(re.fullmatch(r"\d{3}", cell) for cell in written[name])
        is_continental = file.delimiter == ";" or bool(has_hundreds and not marks)
        point = decimal or _decimal_mark(name, marks or in_file, doubtful, is_continental)
        column = columns[name]
        was_word = column.is_word.copy()
        column.numbers[was_word] = _numbers(written[name], point)
        column.is_word &= np.isnan(column.numbers)
        column.kind = _kind(column, was_word & ~column.is_word, point, file)


def _has_numbers(column: Column) -> bool:
    """A short column of numbers may be outnumbered by the labels of its summaries."""
    if not np.isnan(column.numbers).all():
        return True
    sample = column.sample_of_words()
    verdicts = [is_number(cell) for cell in set(sample) if not is_missing(cell)]
    return 3 * sum(verdicts) >= len(verdicts) or is_numeric(sample)


def votes(cells: list[str]) -> tuple[set[str], str | None]:
    """The decimal marks that some cell insists on, and a cell such as 1,234 that allows both."""
    possible = {mark for mark in ".," if mark in "".join(cells)}
    marks: set[str] = set()
    doubtful = None
    for cell in cells:
        if marks >= possible and (doubtful or len(possible) < 2):
            break
        values = readings(cell) if "." in cell or "," in cell else []
        if len(values) == 1:
            marks.add("," if as_number(cell, ".") is None else ".")
        elif values:
            doubtful = cell if "," in cell else doubtful or cell
    return marks, doubtful


def _decimal_mark(name: str, marks: set[str], doubtful: str | None, is_continental: bool) -> str:
    if len(marks) == 1:
        return next(iter(marks))
    if doubtful and (marks or "," in doubtful or is_continental):
        raise Question(
            f"In column {name!r}, {doubtful!r} could be a decimal or a number of thousands.",
            {f"read it as {as_number(doubtful, mark):.15g}": {"decimal": mark} for mark in ".,"},
        )
    return "," if marks and is_continental else "."


def _numbers(cells: list[str], point: str) -> Floats:
    """pandas reads the plain spellings all at once, which leaves few to be read one by one."""
    plain = cells if point == "." else [cell.translate(SWAPPED_MARKS) for cell in cells]
    numbers = pd.to_numeric(np.array(plain, object), errors="coerce").astype(float)
    others = np.flatnonzero(~np.isfinite(numbers))
    numbers[others] = [as_number(cells[place], point) for place in others]
    return numbers


def _kind(column: Column, was_text: Mask, point: str, file: Cells) -> str:
    """Codes stay text where numbers would spoil them: 007, 1.1 beside 1.10, or twenty digits."""
    cells = column.cells(was_text)
    joined = "\n".join(["", *cells])
    is_whole = point not in joined and not (column.numbers > np.floor(column.numbers)).any()
    if is_whole and (np.abs(column.numbers) >= EXACT_BELOW).any():
        return "text" if cells else ""
    is_padded = is_whole and re.search(PADDED, joined)
    is_declared = cells and file.declares_text(cells[0]) and file.declares_text(cells[-1])
    would_merge = (is_padded or is_declared) and len({*cells}) > len({*column.numbers[was_text]})
    if would_merge or (is_padded and is_declared):
        return "text"
    return "whole numbers" if is_whole else ""

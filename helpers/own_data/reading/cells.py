"""What a sheet or a text file becomes first: a grid, with the row numbers its user sees."""

import math
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.core.arguments import Floats, Rows

MAX_BYTES = 500 * 10**6
MAX_CELLS = 10**7  # which take about 1 GB while they are read
INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
BY_ROW = ("lines", "keys", "numbers", "widths")

Texts: TypeAlias = NDArray[np.object_]
Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class Cells:
    """Each text is kept once, in `spellings`, and a cell's key is its place there.

    The key 0 is no text. Such a cell is empty, or is known to be a number and is in `numbers`.
    """

    lines: Rows
    keys: Rows
    spellings: Texts
    numbers: Floats
    widths: Rows  # how many fields each line has
    delimiter: str | None = None  # None unless the file is text
    quoted: str = ""  # the text of such a file, if it has any quotation marks
    marked: dict[int, str] = field(default_factory=dict)  # by row, such as "hidden"

    @classmethod
    def empty(cls, lines: Rows, width: int, spellings: Texts, **more: Any) -> "Cells":
        shape = len(lines), width
        keys = np.zeros(shape, np.intp, "F")
        numbers = np.full(shape, np.nan, float, "F")
        return cls(lines, keys, spellings, numbers, np.full(len(lines), width), **more)

    @property
    def unit(self) -> str:
        return "line" if self.delimiter else "row"

    @property
    def is_filled(self) -> Mask:
        return (self.keys > 0) | ~np.isnan(self.numbers)

    def filled(self, axis: int) -> Mask:
        """Which columns hold anything, for axis 0, or which rows, for axis 1."""
        return np.asarray(self.is_filled.any(axis=axis))

    def only(self, rows: Mask) -> "Cells":
        start = int(rows.argmax()) if len(rows) else 0
        unbroken = slice(start, start + int(rows.sum()))  # which needs no copy
        chosen = unbroken if rows[unbroken].all() else rows
        return replace(self, **{name: getattr(self, name)[chosen] for name in BY_ROW})

    def row(self, line: int) -> list[str]:
        place = self.lines.searchsorted(line)
        return as_shown(self.spellings[self.keys[place]], self.numbers[place])

    def quote(self, line: int) -> str:
        """As in "row 49 (Mean | Drug | 129.8)"."""
        filled = [cell[:100] + "…" * (len(cell) > 100) for cell in self.row(line) if cell]
        return f"{self.unit} {line} ({' | '.join(filled[:5])}{' …' * (len(filled) > 5)})"

    def declares_text(self, cell: str) -> bool:
        """A cell with a comma may be in quotes for that reason alone."""
        return "," not in cell and (not self.delimiter or f'"{cell}"' in self.quoted)


def check_size(name: str, n_cells: int, advice: str = "") -> None:
    if n_cells > MAX_CELLS:
        raise ValueError(
            f"{name} spans {n_cells:,} cells, and the limit is {MAX_CELLS:,}. {advice}"
            "Save only the rows and columns that you need, or use hp.regression_streaming."
        )


def tidy(cells: list[str]) -> list[str]:
    """Text that looks the same is the same, whatever its spaces or its way to write an accent."""
    joined = text = "\0".join(cells)  # all at once, which is far quicker than cell by cell
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
        for character in INVISIBLE:
            text = text.replace(character, "")
    text = " ".join(text.split()).replace(" \0", "\0").replace("\0 ", "\0")
    return cells if text == joined else text.split("\0")


def keyed(cells: list[str]) -> tuple[Rows, Texts]:
    """The cells' keys, and their tidied spellings, of which the first is the empty one."""
    keys, spellings = pd.factorize(np.fromiter(tidy(["", *cells]), object))
    return keys[1:], spellings


def as_shown(texts: Texts, numbers: Floats) -> list[str]:
    cells = zip(texts.tolist(), numbers.tolist(), strict=True)
    return [text if math.isnan(number) else spelt(number) for text, number in cells]


def spelt(number: float) -> str:
    return f"{number:.15g}"

"""Tables that pass through a spreadsheet, in whatever locale."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

MAX_BYTES = 50 * 10**6
WORKBOOKS = (".xlsx", ".xls", ".ods")
# A cell may also start after a semicolon, a tab or a line break, where that is the separator.
FORMULA_START = re.compile(r"^(?=\s*[-=+@]|[\t\r])|(?<=[;\t\r\n])(?= *(?:[=+@]|-\S))")


def read_sheet(path: Path) -> tuple[list[list[str]], str]:
    """The cells as text, and their separator."""
    import pandas as pd

    from helpers.own_data.reading.formatting import percentage_cells
    from helpers.own_data.reading.text import read_rows

    if not path.is_file():
        raise ValueError(f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a class's table.")
    if path.suffix.lower() not in WORKBOOKS:
        return read_rows(path)
    try:
        tabs = pd.read_excel(path, None, engine="calamine", header=None, dtype=str, na_filter=False)
        percentages = {name: list(percentage_cells(path, str(name))) for name in tabs}
    except Exception as error:  # each format has errors of its own
        raise ValueError(
            f"{path} can't be read as a table ({error}). Save it as 'CSV UTF-8'."
        ) from None
    filled = {name: table for name, table in tabs.items() if not table.empty}
    if len(filled) > 1:
        raise ValueError(
            f"{path} has {len(filled)} tabs with entries: {', '.join(map(str, filled))}. Put its "
            "rows in one tab and delete the others, or save each tab as a CSV file."
        )
    lines: list[list[str]] = []
    for name, table in filled.items():
        lines = table.to_numpy().tolist()
        for row, column in percentages[name]:
            is_inside = row < table.shape[0] and column < table.shape[1]
            if is_inside and (number := to_number(lines[row][column])) is not None:
                lines[row][column] = f"{100 * number:.12g}%"
    return lines, ","


def western_word(path: Path, texts: Iterable[str]) -> str | None:
    """A word that was read as Western Windows text, which other code pages can pass for."""
    word = next((word for text in texts for word in text.split() if not word.isascii()), None)
    if word is None or path.suffix.lower() in WORKBOOKS:
        return None
    return word if word.encode("cp1252", "xmlcharrefreplace") in path.read_bytes() else None


def csv_bytes(
    rows: Iterable[Sequence[str]], separator: str = ",", encoding: str = "utf-8-sig"
) -> bytes:
    """By default with a byte-order mark, which Excel needs for accents."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding, errors="replace")


def as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running the cell as a formula."""
    return FORMULA_START.sub("'", cell)


def to_number(cell: str) -> float | None:
    """A number with a decimal point or comma, or None. Thousands may be set off, if it has one."""
    cell = cell.strip()
    if grouped := re.fullmatch(r"[-+]?\d{1,3}([.,'\u2019\s])\d{3}(\1\d{3})*(?!\1)[.,]\d+", cell):
        cell = cell.replace(grouped[1], "")
    return (
        float(cell.replace(",", ".")) if re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)", cell) else None
    )


def from_number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2):z.12g}"

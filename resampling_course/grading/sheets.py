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

    from helpers.own_data.reading.text import read_rows

    if not path.is_file():
        raise ValueError(f"There is no file {path}.")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is over {MAX_BYTES // 10**6} MB, too large for a class's table.")
    if path.suffix.lower() not in WORKBOOKS:
        return read_rows(path)
    try:
        tabs = pd.read_excel(path, None, engine="calamine", header=None, dtype=str, na_filter=False)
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
    return [line for table in filled.values() for line in table.to_numpy().tolist()], ","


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

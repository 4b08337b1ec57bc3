"""The one reader of CSV, TSV and other delimited text. Grading uses it too."""

import contextlib
import csv
import io
import itertools
import re
import statistics
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import chardet
import numpy as np

from helpers.own_data.questions import Question
from helpers.own_data.reading.cells import MAX_BYTES, MAX_CELLS, Cells, check_size, keyed
from helpers.own_data.reading.long_files import read_long

DELIMITERS = "\t;|,"  # a tie goes to the first, as a comma is the likeliest to be part of a cell
NO_DELIMITER = "\x1f"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
COMMA_NUMBER = re.compile(r"[-+−]?\d[\d. ]*,\d+([eE][-+]?\d+)?")
SAMPLED_LINES = 100
SAMPLED_CHARACTERS = 50_000


def read_rows(path: Path) -> tuple[list[list[str]], str]:
    """Every cell just as it is written, and the delimiter."""
    text, hint = _decode(path, None)
    delimiter = hint or _steadiest_delimiter(text) or ","
    return [row for _, row in _records(path, text, delimiter, False)], delimiter


def read_text(
    path: Path, encoding: str | None, delimiter: str | None, decimal: str | None
) -> Cells:
    text, hint = _decode(path, encoding)
    delimiter = delimiter or hint or _find_delimiter(text, decimal, path.suffix.lower() != ".csv")
    if not isinstance(delimiter, str) or len(delimiter) != 1:
        raise ValueError(f"delimiter must be one character, such as ';', not {delimiter!r}.")
    if delimiter == " ":
        text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    else:  # a space after a closing quote is harmless, but the strict reader would refuse it
        text = re.sub(rf'" +(?=[{re.escape(delimiter)}\r\n]|$)', '"', text)
    quoted = text if '"' in text else ""
    if len(text) > MAX_CELLS:
        check_size(path.name, text.count(delimiter) + (text.count("\n") or text.count("\r")))
    read = partial(_cells, path, delimiter=delimiter, quoted=quoted)
    with contextlib.suppress(ValueError):  # then the file is short, or its middle is irregular
        return read_long(text, read, decimal)
    return read(text)


def _cells(path: Path, text: str, delimiter: str, quoted: str) -> Cells:
    lines = []
    widths = []
    fields: list[str] = []
    for line, row in _records(path, text, delimiter, True):
        lines.append(line)
        widths.append(len(row))
        fields += row
    check_size(path.name, len(lines) * max(widths, default=0))
    keys, spellings = keyed(fields)
    cells = Cells.empty(np.array(lines, int), max(widths, default=0), spellings)
    cells.keys[np.arange(cells.keys.shape[1]) < np.array(widths)[:, None]] = keys
    return replace(cells, widths=np.array(widths), delimiter=delimiter, quoted=quoted)


def _decode(path: Path, encoding: str | None) -> tuple[str, str | None]:
    """The text, and the delimiter if a first line names it in Excel's way."""
    raw = path.read_bytes()
    try:
        found = (
            encoding
            or chardet.detect(raw, max_bytes=MAX_BYTES, include_encodings=ENCODINGS)["encoding"]
        )
        text = raw.decode(found or "utf-8").removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise ValueError(
            f"{path.name} can't be read as text. Save it as 'CSV UTF-8' or .xlsx. `read_table` "
            "also takes an `encoding`, such as 'cp1250'."
        ) from None
    if "\0" in text:
        raise ValueError(f"{path.name} isn't plain text. Save it as CSV or as an .xlsx workbook.")
    if hint := re.match(r'"?sep=(.)"?(?=[\r\n])', text):
        return text[hint.end() :], hint[1]
    return text, None


def _records(
    path: Path, text: str, delimiter: str, skip_spaces: bool
) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=skip_spaces, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"Line {line} of {path.name} has a quotation mark that isn't closed at the end of "
            "its field. Correct or remove it."
        ) from None


def _find_delimiter(text: str, decimal: str | None, spaces_may_separate: bool) -> str:
    """A file of one column gets a delimiter that it doesn't contain."""
    start = text[:SAMPLED_CHARACTERS]
    filled = (line.strip(" ") for line in start.splitlines() if line.strip())
    lines = list(itertools.islice(filled, SAMPLED_LINES))
    body = [i for i, line in enumerate(lines) if COMMA_NUMBER.fullmatch(line)]
    if body and not any(mark in lines[body[0] - 1] for mark in ";\t|"):
        # Lines such as 4,17 are one column if the line above them has no comma.
        above = re.sub('".*?"', "name", lines[body[0] - 1]) if body[0] else ""
        if decimal == "," or (above and "," not in above and decimal is None):
            return NO_DELIMITER
        if not above and decimal is None and all(line.count(",") <= 1 for line in lines):
            raise Question(
                f"The line {lines[0]!r} could be one number or two.",
                {"read one column": {"decimal": ","}, "read two columns": {"delimiter": ","}},
            )
    words = [line.split() for line in lines[len(lines) // 2 :]]
    if spaces_may_separate and not set(";\t|") & set("".join(lines)) and _are_columns(words):
        return " "
    return _steadiest_delimiter(start) or NO_DELIMITER


def _steadiest_delimiter(start: str) -> str | None:
    """The one that puts the most lines into rows of the width that the lower rows have."""
    scores = {}
    for mark in DELIMITERS:
        lines = filter(str.strip, io.StringIO(start, newline=""))
        rows = csv.reader(lines, delimiter=mark, skipinitialspace=True)
        widths: list[int] = []
        ends = [0]  # a row with line breaks in its cells has several lines
        with contextlib.suppress(csv.Error):  # the wrong mark can leave a quotation open
            for row in itertools.islice(rows, SAMPLED_LINES):
                widths.append(len(row))
                ends.append(rows.line_num)
        usual = max(statistics.multimode(widths[len(widths) // 2 :]), default=1)
        if usual > 1:
            scores[mark] = np.diff(ends)[np.equal(widths, usual)].sum() / rows.line_num
    return max(scores, key=scores.__getitem__, default=None)


def _are_columns(words: list[list[str]]) -> bool:
    has_number = any(re.fullmatch(r"[-\d.,]*\d", word) for line in words for word in line)
    has_commas = any("," in w and not COMMA_NUMBER.fullmatch(w) for line in words for w in line)
    return has_number and not has_commas and sum(len(line) > 1 for line in words) > len(words) / 2

"""A faster route for long text files. pandas reads the middle, where no title or note stands."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.own_data.reading.cells import Cells, check_size, tidy
from helpers.own_data.reading.values import EXACT_BELOW, PADDED, is_name, is_numeric, votes

N_FIRST = 200  # lines
N_LAST = 20
NO_MARK = "\x1e"


def read_long(text: str, read: Callable[[str], Cells], decimal: str | None) -> Cells:
    """What `read` would give. It raises a ValueError unless every middle line is one full row."""
    *first, rest = text.split("\n", N_FIRST)
    middle, *last = rest.rsplit("\n", N_LAST)
    n_middle = middle.count("\n") + 1
    if n_middle < N_FIRST:
        raise ValueError("too short")
    top = read("\n".join(first))
    bottom = read("\n".join(last))
    width = top.widths[-1]
    delimiter = str(top.delimiter)

    samples = [column[column != ""].tolist() for column in top.texts[N_FIRST // 2 :, :width].T]
    plain = [place for place, sample in enumerate(samples) if _are_plain_numbers(sample, top)]
    codes = [
        place for place in range(width) if place not in plain and not _are_words(samples[place])
    ]
    marks = set().union(*(votes(samples[place])[0] for place in plain))
    point = decimal or (marks.pop() if len(marks) == 1 else NO_MARK)
    options: dict[str, Any] = {
        "dtype": dict.fromkeys(codes, object) or None,  # naming a type slows pandas down
        "na_values": {place: ["", "NA"] for place in plain},
    }
    table = pd.read_csv(
        io.BytesIO(raw := middle.encode()),
        sep=delimiter,
        decimal=point,
        header=None,
        keep_default_na=False,
        skipinitialspace=True,
        low_memory=False,
        **options,
    )
    if table.shape != (n_middle, width):
        raise ValueError("a line is empty, or a cell has several")

    n_top = len(top.lines)
    lines = [top.lines, N_FIRST + 1 + np.arange(n_middle), N_FIRST + n_middle + bottom.lines]
    widest = max(top.texts.shape[1], bottom.texts.shape[1])
    check_size("The file", widest * n_middle)
    cells = Cells.empty(np.concatenate(lines), widest)
    rows = slice(n_top, n_top + n_middle)
    for part, own in (top, slice(n_top)), (bottom, slice(rows.stop, None)):
        cells.texts[own, : part.texts.shape[1]] = part.texts
        cells.is_text[own, : part.texts.shape[1]] = part.is_text
    n_delimiters, n_padded = _count_fields(raw, delimiter)
    for place in range(width):
        column = table[place]
        if place in plain and column.dtype.kind in "iuf" and not column.abs().max() >= EXACT_BELOW:
            cells.numbers[rows, place] = column
            continue
        if pd.api.types.infer_dtype(column) != "string":
            raise ValueError("a cell would lose its digits or its spelling")
        which, distinct = pd.factorize(column.fillna("") if place in plain else column)
        texts = distinct.tolist()
        times = np.bincount(which)
        if top.quoted:
            n_delimiters -= int(times @ [text.count(delimiter) for text in texts])
        if n_padded:
            n_padded -= int(times @ [bool(re.match(r"0\d", text)) for text in texts])
        tidied = np.fromiter(tidy(texts), object)
        cells.texts[rows, place] = tidied[which]
        cells.is_text[rows, place] = tidied.astype(bool)[which]
    if n_padded > 0:
        raise ValueError("a code such as 007 would become a number")
    if n_delimiters != n_middle * (width - 1):
        raise ValueError("a line is cut short")
    widths = np.concatenate([top.widths, np.full(n_middle, width), bottom.widths])
    return replace(cells, widths=widths, delimiter=delimiter, quoted=top.quoted)


def _count_fields(raw: bytes, delimiter: str) -> tuple[int, int]:
    """How many delimiters there are, and how many fields start as 007 does."""
    text = np.frombuffer(raw, np.uint8)
    zeros = np.flatnonzero(text[:-1] == ord("0"))
    starts = np.isin(text[zeros - 1], [ord(delimiter), ord("\n")]) | (zeros == 0)
    n_padded = np.count_nonzero(text[zeros[starts] + 1] - ord("0") < 10)
    return int(np.count_nonzero(text == ord(delimiter))), int(n_padded)


def _are_words(sample: list[str]) -> bool:
    return any(is_name(cell) and cell.lower() not in ("true", "false") for cell in sample)


def _are_plain_numbers(sample: list[str], top: Cells) -> bool:
    is_code = re.search(PADDED, "\n".join(["", *sample]))
    return is_numeric(sample) and not is_code and not top.declares_text(sample[0])

"""A faster route for long text files. pandas reads the middle, where no title or note stands."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.own_data.reading.cells import Cells, check_size, keyed
from helpers.own_data.reading.values import (
    EXACT_BELOW,
    PADDED,
    is_name,
    is_numeric,
    votes,
)

N_FIRST = 200  # lines
N_LAST = 20
NO_MARK = "\x1e"


def read_long(text: str, read: Callable[[str], Cells], decimal: str | None) -> Cells:
    """What `read` would give. It raises a ValueError unless every middle line is one full row."""
    *first, rest = text.split("\n", N_FIRST)
    middle, *last = rest.rsplit("\n", N_LAST)
    raw = np.frombuffer(middle.encode(), np.uint8)
    n_middle = np.count_nonzero(raw == ord("\n")) + 1
    if n_middle < N_FIRST:
        raise ValueError("too short")
    top = read("\n".join(first))
    bottom = read("\n".join(last))
    width = top.widths[-1]
    delimiter = str(top.delimiter)

    samples = [top.spellings[x[x > 0]].tolist() for x in top.keys[N_FIRST // 2 :, :width].T]
    plain = [place for place, sample in enumerate(samples) if _are_plain_numbers(sample, top)]
    types = {place: _type_of(samples[place]) for place in range(width) if place not in plain}
    marks = set().union(*(votes(samples[place])[0] for place in plain))
    point = decimal or (marks.pop() if len(marks) == 1 else NO_MARK)
    options: dict[str, Any] = {
        "dtype": {place: kind for place, kind in types.items() if kind} or None,
        "na_values": {place: ["", "NA"] for place in plain},
    }
    table = pd.read_csv(
        io.BytesIO(raw.data),
        sep=delimiter,
        decimal=point,
        header=None,
        keep_default_na=False,
        skipinitialspace='"' in middle,
        low_memory=False,
        **options,
    )
    if table.shape != (n_middle, width):
        raise ValueError("a line is empty, or a cell has several")

    widest = max(top.keys.shape[1], bottom.keys.shape[1])
    check_size("The file", widest * n_middle)
    spellings = [*top.spellings, *bottom.spellings]
    n_delimiters, n_padded = _count_fields(raw, delimiter)
    words = {}  # by column, each cell's place among the spellings
    for place, column in enumerate(table[name] for name in table):
        if place in plain and column.dtype.kind in "iuf" and not column.abs().max() >= EXACT_BELOW:
            continue
        which, distinct = pd.factorize(column.fillna("") if place in plain else column)
        if pd.api.types.infer_dtype(distinct) not in ("string", "categorical"):
            raise ValueError("a cell would lose its digits or its spelling")
        texts = distinct.to_numpy(object).tolist()
        times = np.bincount(which)
        if top.quoted:
            n_delimiters -= int(times @ [text.count(delimiter) for text in texts])
        if n_padded:
            n_padded -= int(times @ [bool(re.match(r"0\d", text)) for text in texts])
        words[place] = len(spellings) + which
        spellings += texts
    if n_padded > 0:
        raise ValueError("a code such as 007 would become a number")
    if n_delimiters != n_middle * (width - 1):
        raise ValueError("a line is cut short")

    keys, tidied = keyed(spellings)
    lines = [top.lines, N_FIRST + 1 + np.arange(n_middle), N_FIRST + n_middle + bottom.lines]
    cells = Cells.empty(np.concatenate(lines), widest, tidied)
    rows = slice(len(top.lines), len(top.lines) + n_middle)
    cells.keys[: rows.start, : top.keys.shape[1]] = keys[top.keys]
    cells.keys[rows.stop :, : bottom.keys.shape[1]] = keys[len(top.spellings) + bottom.keys]
    for place in range(width):
        if place in words:
            cells.keys[rows, place] = keys[words[place]]
        else:
            cells.numbers[rows, place] = table[place]
    widths = np.concatenate([top.widths, np.full(n_middle, width), bottom.widths])
    return replace(cells, widths=widths, delimiter=delimiter, quoted=top.quoted)


def _count_fields(raw: NDArray[np.uint8], delimiter: str) -> tuple[int, int]:
    """How many delimiters there are, and how many fields start as 007 does."""
    zeros = np.flatnonzero(raw[:-1] == ord("0"))
    before = raw[zeros - 1]
    starts = (before == ord(delimiter)) | (before == ord("\n")) | (zeros == 0)
    n_padded = np.count_nonzero(raw[zeros[starts] + 1] - ord("0") < 10)
    return int(np.count_nonzero(raw == ord(delimiter))), int(n_padded)


def _type_of(sample: list[str]) -> str | None:
    """Words that don't repeat are read quickest if pandas is told nothing."""
    if 2 * len(set(sample)) <= len(sample):
        return "category"
    return None if any(map(is_name, sample)) else "object"


def _are_plain_numbers(sample: list[str], top: Cells) -> bool:
    is_code = re.search(PADDED, "\n".join(["", *sample]))
    return is_numeric(sample) and not is_code and not top.declares_text(sample[0])

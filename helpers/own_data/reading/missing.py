"""The usual ways to write "missing", which need no argument unless they stand among words."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.own_data.questions import Question
from helpers.own_data.reading.values import FORMULA_ERROR, MISSING, Column

MISSING_LINE = re.compile(rf"\n(?=[.nN#E])({MISSING.pattern})(?=\n)")


def empty_usual_codes(
    columns: dict[str, Column], missing: Sequence[Any], keep_labels: Sequence[str]
) -> None:
    """Among words, NA may be missing, or noradrenaline. A file that has it among numbers tells."""
    found = {}
    among_numbers = set()
    for name, column in columns.items():
        words, _ = column.words()
        matches = MISSING_LINE.findall("\n".join(["", *words, ""]))
        found[name] = set(matches)
        if not np.isnan(column.numbers).all() or len(matches) == len(words):
            among_numbers |= found[name]
        else:
            found[name] -= set(keep_labels)
    for name, codes in found.items():
        for code in sorted(codes - among_numbers):
            if not re.fullmatch(FORMULA_ERROR, code):
                raise Question(
                    f"Column {name!r} holds {code!r} among its words. That may mean 'missing', or "
                    "it may be a label like the others.",
                    {
                        "count it as missing": {"missing": [*missing, code]},
                        "keep it as a label": {"keep_labels": [*keep_labels, code]},
                    },
                )
        if codes:
            columns[name].empty(columns[name].holds(codes))

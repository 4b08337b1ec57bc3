"""What a careful colleague would point out about an analysis."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from helpers.own_data.designs import Request

FEW_UNITS = 10


def cautions_for(request: Request, rows: pd.DataFrame, n_units: int, answer: Any) -> Iterator[str]:
    if n_missing := len(request.table) - len(rows):
        yield (
            f"{n_missing:,} row(s) with a missing value were left out. If they differ from the "
            "rest, the estimate is biased, and the interval doesn't show it."
        )
    if n_units < FEW_UNITS:
        pieces = "independent pieces of data" if request.cluster is None else "clusters"
        yield (
            f"The interval rests on only {n_units} {pieces}, so it may hold the truth less often "
            "than it promises."
        )
    for name in filter(None, [request.outcome, request.second, *request.predictors]):
        for code in _unknown_codes(request.table[name]):
            yield (
                f"Column {name!r} holds {code:g}, far from its other values. If that is a code "
                "for 'unknown', empty those cells and analyse again."
            )
    holds_null = answer.low <= (request.null or 0) <= answer.high
    if pd.notna(answer.p) and holds_null != (answer.p > 0.05):
        yield (
            "The interval and the test fall on different sides of the 5% level. They are "
            "different methods, and the evidence is borderline: report both."
        )


def _unknown_codes(column: "pd.Series[Any]") -> list[float]:
    """Rows of nines that lie further from the other values than those lie from each other."""
    if column.dtype.kind not in "iuf":
        return []
    extremes = {column.min(), column.max()}
    nines = [value for value in extremes if re.fullmatch(r"-9|-?9\.?9[9.]*", f"{value:g}")]
    rest = column[~column.isin(nines)]
    spread = rest.max() - rest.min()
    return sorted(v for v in nines if v > rest.max() + spread or v < rest.min() - spread)

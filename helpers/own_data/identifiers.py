"""Noticing that one patient has several rows, when the analysis takes each row for a patient."""

import re
from typing import Any

import numpy as np
import pandas as pd

from helpers.own_data.questions import Question
from helpers.own_data.request import Request

UNITS = "patient|subject|participant|person|child|animal|mouse|rat|litter|cage|donor|cluster"
ID_NAME = re.compile(rf"(.*[\W_])?id|id[\W_].*|({UNITS})[\W_]*(id|no\.?|nr|number|code)?", re.I)
CODE = re.compile(r"[^\W\d_]{1,10}[\W_]?\d[\w-]*")  # P001, rat 7
FEWEST = 6  # distinct values; with fewer, a column that isn't named as an identifier is a factor


def ask_about_repeats(request: Request) -> None:
    if request.independent or request.cluster is not None or request.design == "series":
        return
    table = request.table.dropna(subset=request.chosen, how="all" if request.columns else "any")
    if request.levels and request.group is not None:
        table = table[table[request.group].isin(request.levels)]
    if request.pair is not None:
        table = table.drop_duplicates(request.pair)
    groups = None if request.group is None else table[request.group]
    unused = table.loc[:, ~table.columns.isin(request.chosen) & ~table.columns.duplicated()]
    found = [name for name in unused if _is_repeated_identifier(unused[name].dropna(), groups)]
    if not found:
        return
    name = max(found, key=lambda name: (bool(ID_NAME.fullmatch(str(name))), table[name].nunique()))
    ids = table[name].dropna()
    raise Question(
        f"Column {name!r} looks like an identifier, and it repeats: {len(ids):,} rows hold "
        f"{ids.nunique():,} different values, such as {str(ids[ids.duplicated()].iloc[0])!r}. Rows "
        "from one patient or unit are alike, so counting them as separate cases gives a wrong "
        "interval. Do these rows belong together?",
        _choices(request, table, name)
        | {"treat every row as a separate case": {"independent": True}},
    )


def _choices(request: Request, table: pd.DataFrame, name: Any) -> dict[str, dict[str, Any]]:
    together = f"keep the rows of each {name} together"
    if request.design == "one sample":
        return {together: {"design": "clusters", "cluster": name}}
    if request.design == "two groups" and request.group is not None and request.strata is None:
        rows = table.dropna(subset=[name])
        if not rows.duplicated([name, request.group]).any():
            return {f"compare the two rows of each {name}": {"design": "pairs", "pair": name}}
    return {together: {"cluster": name}}


def _is_repeated_identifier(ids: "pd.Series[Any]", groups: "pd.Series[Any] | None") -> bool:
    counts = ids.astype(str).value_counts()
    if len(counts) < 2 or counts.max() == 1:
        return False
    if ID_NAME.fullmatch(str(ids.name)):
        return True
    if len(counts) < FEWEST or (counts > 1).mean() < 0.5:
        return False
    is_balanced = counts.value_counts(normalize=True).max() >= 0.8
    is_nested = (
        groups is not None and groups[ids.index].groupby(ids.astype(str)).nunique().max() == 1
    )
    if ids.dtype.kind in "iuf":  # numbered from 1, or from 101, with few gaps
        is_serial = (ids % 1 == 0).all() and ids.min() % 100 <= 1
        is_serial &= np.ptp(ids) < 1.5 * len(counts) or ids.min() > 100
        in_runs = (ids != ids.shift()).sum() == len(counts)
        return bool(is_serial and (is_balanced or (is_nested and in_runs)))
    is_coded = all(CODE.fullmatch(label) for label in counts.index)
    is_words = not any(re.search(r"\d", label) for label in counts.index)
    return is_coded or (is_words and bool(is_balanced or is_nested))

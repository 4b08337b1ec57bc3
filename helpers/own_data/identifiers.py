"""Noticing, from values alone, that one patient has several rows, or that there were centres."""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from helpers.own_data.questions import Question, listed, with_rows
from helpers.own_data.request import Request
from helpers.own_data.wording import label

CODE = re.compile(r"[^\W\d_]{1,10}[\W_]{0,2}\d[\w./-]*|\d{6,}|\d+[-/_]\d+")  # P001, rat 7, 02-114
MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# 101L, P07_V2, P07-2, Mouse 1 rep 2
SIDED = re.compile(
    rf"(?i)^(\D{{0,12}}\d+)(?!\W?(?:{MONTH}))([\W_]?[^\W\d_]{{1,10}} ?\d*|[\W_]\d|)$"
)
FEWEST = 6  # distinct values; a column with fewer is a factor, unless its rows are alike
BY_CHANCE = 1e-4


def doubt_about_repeats(request: Request) -> Question | None:
    table = request.analysed
    used = table[[name for name in request.chosen if name not in (request.strata, request.pair)]]
    found = {}
    for name, ids in _unused(request, table).items():
        if _may_identify(ids):
            is_alike = are_alike(ids, used)
            restarts = request.strata is not None and _is_unique_within(ids, table[request.strata])
            groups = None if request.group is None else table[request.group][ids.index]
            looks_like_ids = _looks_numbered(ids, groups) or _is_nearly_unique(ids, len(table))
            if is_alike or (looks_like_ids and not restarts):
                found[name] = ids.nunique(), is_alike
    if not found:
        return doubt_about_sides(_unused(request, table))
    name = max(found, key=lambda name: found[name][::-1])
    ids = table[name].dropna()
    is_copy = table.duplicated()
    if table.loc[~is_copy, name].dropna().is_unique and len(table.columns) > 2:
        return _about_copies(request, table.index[is_copy].tolist(), name)
    repeats = ids[ids.duplicated(keep=False)].map(label)
    is_seldom = ids.nunique() >= 0.8 * len(ids)
    examples = repeats[repeats.isin(repeats.unique()[: FEWEST if is_seldom else 1])]
    problem = (
        f"Column {name!r} looks like an identifier, and it repeats: {len(ids):,} rows hold "
        f"{ids.nunique():,} different values, such as {with_rows(examples)}. Rows from one "
        "patient or unit are alike, so counting them as separate cases gives a wrong interval. Do "
        "these rows belong together?"
    )
    fewer = {}
    for keep in ("first", "last") if is_seldom else ():
        if reading := request.reading_without(ids.index[ids.duplicated(keep=keep)].tolist()):
            fewer[f"keep only the {keep} row of each"] = {"reading": reading}
    if (visit := visit_column(request, name)) is not None:
        problem += f" They differ in {visit!r}, and would all count alike, unless you choose one."
        fewer |= _each_visit(request, visit)
    # Rows of one patient have like outcomes. Those that only share a number may share an arm.
    outcomes = used.drop(columns=[request.group], errors="ignore")
    centres = [] if are_alike(ids, outcomes) else _centres(request, table)
    centres = [centre for centre in centres if is_in_runs(table[centre].dropna())]
    as_strata = {
        f"compare within each {centre}, if its numbers start again for other people": {
            "strata": centre,
            "independent": True,
        }
        for centre in [x for x in centres if _is_unique_within(ids, table[x])][:1]
    }
    if request.strata is not None and _is_unique_within(ids, table[request.strata]):
        problem += f" They don't, if the numbers start again in each {request.strata}."
    separate = {"treat every row as a separate case": {"independent": True}}
    return Question(problem, _ways_to_join(request, table, name) | fewer | as_strata | separate)


def doubt_about_visits(request: Request) -> Question | None:
    """To name the patient's column isn't to say that every visit counts alike."""
    if request.cluster is None or (visit := visit_column(request, request.cluster)) is None:
        return None
    if not (visits := request.not_kept(visit, request.analysed[visit].unique().tolist())):
        return None
    return Question(
        f"The rows of each {request.cluster} differ in {visit!r}. Should they all count alike?",
        _each_visit(request, visit) | {"pool them all": request.keeping(visit, visits)},
    )


def _each_visit(request: Request, visit: Any) -> dict[str, dict[str, Any]]:
    visits = [] if request.reading is None else map(label, request.analysed[visit].unique())
    return {
        f"use only {visit} = {each}": {"reading": request.reading_with("only", [(visit, each)])}
        for each in visits
    }


def visit_column(request: Request, name: Any) -> Any:
    """An unused column that tells apart the rows of each id, as the visit or the eye does."""
    table = request.analysed
    ids = table[name].dropna()
    for visit, labels in _unused(request, table).items():
        is_a_factor = 1 < labels.nunique() <= FEWEST and ids.nunique() < 0.7 * len(ids)
        if is_a_factor and len(labels) == len(table) and _is_unique_within(ids, table[visit]):
            return visit
    return None


def doubt_about_sides(columns: dict[Any, "pd.Series[Any]"]) -> Question | None:
    """101L and 101R may be the eyes of one patient."""
    for name, ids in columns.items():
        if ids.dtype.kind != "O" or not all(SIDED.fullmatch(str(x)) for x in ids[:FEWEST]):
            continue
        stems = ids.astype(str).str.extract(SIDED)[0].dropna()
        shared = stems[stems.duplicated(keep=False)]
        if stems.nunique() >= FEWEST and ids[shared.index].nunique() > shared.nunique():
            examples = ids[stems.index[stems == shared.iloc[0]]].unique()
            return Question(
                f"Column {name!r} has ids that differ only in their endings, such as "
                f"{listed(map(repr, examples))}. Are those rows from one patient? Then add a "
                "column that holds only the patient's number, and name it as the cluster.",
                {"treat every row as a separate case": {"independent": True}},
            )
    return None


def _about_copies(request: Request, rows: list[Any], name: Any) -> Question:
    problem = f"Some rows are exact copies of earlier ones, even in {name!r}: {listed(rows)}."
    keep: dict[str, dict[str, Any]] = {"keep them as separate cases": {"independent": True}}
    if reading := request.reading_without(rows):
        return Question(problem, {"leave out the copies": {"reading": reading}} | keep)
    return Question(f"{problem} If they were entered twice, delete them.", keep)


def caution_about_centres(request: Request) -> list[str]:
    """A file that is laid out centre by centre may be of a trial that was randomised so."""
    table = request.analysed
    return [
        f"The rows come in {table[name].nunique():,} blocks, by {name!r}. If the groups were "
        "randomised within those, name that column under `strata`."
        for name in _centres(request, table)
        if is_in_runs(table[name].dropna()) and request.cluster is None
    ][:1]


def are_alike(ids: "pd.Series[Any]", table: pd.DataFrame) -> bool:
    """Whether rows of one id agree more than rows of neighbouring ids do, in any column.

    Neighbours are the yardstick because rows of one age are alike too, but no more than those of
    the next age. Ties are put in random order, so that the order of the file counts for nothing.
    """
    order = ids.dropna().sample(frac=1, random_state=0)
    order = order.sort_values(kind="stable", key=None if ids.dtype.kind in "iuf" else _as_text)
    is_same = (order.to_numpy()[1:] == order.to_numpy()[:-1]).astype(bool)
    for _, column in table.loc[order.index].items():
        if column.dtype.kind in "iuf":
            steps = np.abs(np.diff(column.to_numpy(float)))
        else:
            steps = (np.diff(pd.factorize(column)[0]) != 0).astype(float)
        within, between = (steps[rows & ~np.isnan(steps)] for rows in (is_same, ~is_same))
        if min(len(within), len(between)) < FEWEST - 1 or not np.nanmax(steps):
            continue
        # A band of age changes between a few ages only, where an arm changes between many ids.
        is_a_band = not within.any() and np.count_nonzero(between) < column.nunique()
        test = stats.mannwhitneyu(within, between, alternative="less", method="asymptotic")
        if test.pvalue < BY_CHANCE and not is_a_band:
            return True
    return False


def _unused(request: Request, table: pd.DataFrame) -> dict[Any, "pd.Series[Any]"]:
    return {name: table[name].dropna() for name in table if name not in request.chosen}


def _may_identify(ids: "pd.Series[Any]") -> bool:
    if ids.dtype.kind in "iuf" and ((ids < 0).any() or (ids % 1).any()):
        return False
    return ids.dtype.kind in "iufO" and 2 < ids.nunique() < len(ids)


def _looks_numbered(ids: "pd.Series[Any]", groups: "pd.Series[Any] | None") -> bool:
    """Codes; serial numbers; or labels that come in runs, in pairs, or with as many rows each."""
    counts = ids.value_counts()
    counts = counts[counts > 0]
    most_repeat = (counts > 1).mean() >= 0.5
    share_coded = np.mean([bool(CODE.fullmatch(str(x))) for x in counts.index[:1000]])
    are_codes = ids.dtype.kind == "O" and share_coded > 0.9
    if groups is not None and most_repeat:
        n_groups = groups.groupby(ids, observed=True).nunique()
        is_nested = n_groups.max() == 1 and len(counts) >= 2 * groups.nunique()
        are_pairs = (counts > 1).mean() > 0.6 and _is_unique_within(ids, groups)
        if are_pairs or (is_nested and is_in_runs(ids)):
            return True
    if len(counts) < FEWEST:
        return bool(are_codes and groups is None and is_in_runs(ids))
    if are_codes:
        return True
    is_balanced = counts.value_counts(normalize=True).max() >= 0.8
    if most_repeat and (is_balanced or is_in_runs(ids)):
        return True
    if ids.dtype.kind == "O":
        return False
    steps = np.diff(ids.to_numpy(float))
    counts_up = np.count_nonzero(steps == 1) >= max(FEWEST - 1, 0.7 * np.count_nonzero(steps))
    is_full = len(counts) >= max(0.8 * len(ids), 0.9 * (np.ptp(ids) + 1), 2 * FEWEST)
    return bool(counts_up or is_full)


def _is_nearly_unique(ids: "pd.Series[Any]", n_rows: int) -> bool:
    """Names, or numbers so thinly spread that two would hardly tie by chance."""
    if ids.nunique() < max(0.6 * n_rows, 2 * FEWEST):
        return False
    if ids.dtype.kind == "O":
        return not ids.astype(str).str.contains(r"\d").any()
    numbers = np.unique(ids.to_numpy(np.int64))
    n_possible = 2 * stats.iqr(numbers) / np.gcd.reduce(numbers)
    expected_ties = len(ids) ** 2 / 2 / n_possible
    chance = stats.poisson.sf(len(ids) - len(numbers) - 1, expected_ties)
    return bool(ids[ids.duplicated()].min() >= 10_000 and chance < 0.01)


def is_in_runs(labels: "pd.Series[Any]") -> bool:
    return bool(np.count_nonzero(np.diff(pd.factorize(labels)[0])) < labels.nunique())


def _is_unique_within(ids: "pd.Series[Any]", strata: "pd.Series[Any]") -> bool:
    return not pd.DataFrame({"id": ids, "stratum": strata[ids.index]}).duplicated().any()


def _centres(request: Request, table: pd.DataFrame) -> list[Any]:
    """Columns that could be strata: most of their values have many rows, of several groups."""
    if request.group is None or request.strata is not None or request.design == "pairs":
        return []
    return [
        name
        for name, labels in _unused(request, table).items()
        if 1 < labels.nunique() <= len(labels) / 4
        and (table[request.group].groupby(labels, observed=True).nunique() > 1).mean() > 0.5
    ]


def _ways_to_join(request: Request, table: pd.DataFrame, name: Any) -> dict[str, dict[str, Any]]:
    together = f"keep the rows of each {name} together"
    if request.design == "one sample":
        return {together: {"design": "clusters", "cluster": name}}
    may_be_pairs = request.design == "two groups" and request.group is not None
    may_be_pairs &= request.strata is None
    if may_be_pairs and _is_unique_within(table[name].dropna(), table[request.group]):
        return {f"compare the two rows of each {name}": {"design": "pairs", "pair": name}}
    within = {f"compare the groups within each {name}": {"strata": name}}
    return (within if name in _centres(request, table) else {}) | {together: {"cluster": name}}


def _as_text(ids: "pd.Series[Any]") -> "pd.Series[str]":
    return ids.astype(str)

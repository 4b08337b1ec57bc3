"""From the chosen columns to `rows`: labels made uniform, outcomes made numbers, gaps counted."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from helpers.own_data.codes import ask_about_codes, ask_about_unknowns
from helpers.own_data.identifiers import doubt_about_sides
from helpers.own_data.outcomes import NO, YES, distinct, read_ticks, settle_numbers, settle_outcomes
from helpers.own_data.questions import Question, counted, listed
from helpers.own_data.request import Study
from helpers.own_data.spellings import ask_about_spellings
from helpers.own_data.wording import label

MOST_ANSWERS = 10  # ways to write yes and no


def select(study: Study, outcomes: Sequence[Any] = (), numbers: Sequence[Any] = ()) -> None:
    """Leave the chosen columns in `rows`. `outcomes` may be yes/no, and `numbers` may not."""
    request = study.request
    study.run(f"rows = table[{request.chosen!r}].copy()")
    for name in request.chosen:
        if name not in [*outcomes, *numbers]:
            _as_labels(study, name)
            _settle_spellings(study, [name])
    if request.cluster is not None and not request.columns:
        _check_that_clusters_join(study)
    if outcomes:
        _settle_spellings(study, list(outcomes), are_outcomes=True)
    read_ticks(study, outcomes)
    if outcomes:
        settle_outcomes(study, outcomes)
    for name in numbers:
        settle_numbers(study, name)
    labels = [request.strata, None if request.levels else request.group, *request.categories]
    for name in request.chosen:
        column = study["rows"][name]
        if column.dtype.kind in "iuf" and name in labels:
            ask_about_codes(request, column)
        elif column.dtype.kind == "O" and name in [*labels, *request.predictors]:
            ask_about_unknowns(request, column)


def drop_missing(study: Study, noun: str = "row", by: Any = None) -> None:
    """`by` names a column of groups, for each of which the loss is counted."""
    rows = study["rows"]
    lost = rows[rows.isna().any(axis=1)]
    study.run("rows = rows.dropna()")
    in_groups = {}
    if by is not None:
        counts = lost[by].value_counts()
        in_groups = {f"{by} = {label(x)}": counts.get(x, 0) for x in distinct(rows[by])}
        in_groups |= {f"no {by}": n for n in [lost[by].isna().sum()] if n}
    if study.request.pair is not None and len(lost):
        study.cautions.append(f"These pairs lack a value: {listed(map(label, lost.index))}.")
    report_missing(study, len(lost), noun, {f"with {name}": n for name, n in in_groups.items()})
    if study["rows"].empty:
        raise ValueError(f"No {noun} has a value in every chosen column. Check the choices.")


def report_missing(study: Study, number: int, noun: str, parts: Mapping[str, int]) -> None:
    if number:
        each = f" ({listed(f'{n:,} {where}' for where, n in parts.items())})" if parts else ""
        study.exclusions.append(f"{counted(number, noun)} with missing data{each}")
        study.cautions.append(
            f"Missing data cost {counted(number, noun)}. If those differ from the rest, the "
            "estimate is biased, and the interval doesn't show it."
        )


def _check_that_clusters_join(study: Study) -> None:
    request = study.request
    ids = request.table[request.cluster].dropna()
    if not ids.is_unique:
        return
    if request.not_kept(request.cluster, ids[:1].tolist()) and (
        sides := doubt_about_sides({request.cluster: ids})
    ):
        keep = request.keeping(request.cluster, ids[:1].tolist())
        raise Question(sides.problem, dict.fromkeys(sides.choices, keep))
    study.cautions.append(f"No value of {request.cluster!r} repeats, so `cluster` joins no rows.")


def _as_labels(study: Study, name: Any) -> None:
    """Dates and the intervals of pd.cut have no plain spelling in code, so they become text."""
    column = study["rows"][name]
    if not all(isinstance(text, str | int | float) for text in distinct(column)):
        study.run(f"rows[{name!r}] = rows[{name!r}].astype(str).where(rows[{name!r}].notna())")
    elif isinstance(column.dtype, pd.CategoricalDtype) and name not in study.request.predictors:
        study.run(f"rows[{name!r}] = rows[{name!r}].astype(object)")


def _settle_spellings(study: Study, names: list[Any], are_outcomes: bool = False) -> None:
    _merge_cases(study, names)
    labels = pd.concat([study["rows"][name] for name in names])
    is_measured = are_outcomes and labels.nunique() > MOST_ANSWERS
    if labels.dtype.kind == "O" and not is_measured:
        ask_about_spellings(study.request, labels, names)


def _merge_cases(study: Study, names: Sequence[Any]) -> None:
    """Drug and drug are one label. The genotypes AA, Aa and aa are not."""
    counts = pd.concat([study["rows"][name] for name in names]).value_counts(sort=False)
    texts = counts.sort_values(ascending=False, kind="stable").index
    meaning = {text: text.casefold() for text in texts if isinstance(text, str)}
    usual: dict[str, str] = {}
    for text, word in meaning.items():
        usual.setdefault(word, text)
    merged = {
        text: usual[meaning[text]]
        for text in counts.index
        if text in meaning and text != usual[meaning[text]]
    }
    asked_apart = any({old, new} <= set(study.request.levels) for old, new in merged.items())
    is_one_word = len(usual) == 1 and not usual.keys() <= {*YES, *NO, "x"}
    if not merged or is_one_word or asked_apart:
        return
    for name in names:
        study.run(f"rows[{name!r}] = rows[{name!r}].astype(object).replace({merged!r})")
    changes = listed(f"{old!r} as {new!r}" for old, new in merged.items())
    study.cautions.append(
        f"Spellings in {listed(map(repr, names))} were merged, reading {changes}."
    )

"""The designs that compare two or more separate groups."""

import itertools
from functools import partial
from typing import Any

import numpy as np

from helpers.intervals.comparisons import Comparisons
from helpers.intervals.recognising import FEW_EVENTS
from helpers.own_data import wording
from helpers.own_data.contrasts import (
    Grouping,
    clusters_span_groups,
    compare_few_events,
    compare_in_table,
    compare_pair_by_pair,
    compare_two_samples,
    contrast,
)
from helpers.own_data.identifiers import are_alike
from helpers.own_data.outcomes import distinct, find_label
from helpers.own_data.preparation import drop_missing, report_missing, select
from helpers.own_data.questions import Question, counted, listed
from helpers.own_data.reading.vocabulary import NO_SAMPLE
from helpers.own_data.request import Answer, Estimation, Finding, Study

MOST_GROUPS = 10


def groups_in_rows(study: Study) -> Estimation:
    request = study.request
    select(study, outcomes=[request.outcome])
    levels = choose_levels(study, request.group, request.design == "two groups")
    keep_levels(study, request.group, levels)
    drop_missing(study, by=request.group)
    if request.cluster is not None:
        _settle_restarts(study)
    return _prepare(study, request.outcome, request.group, levels)


def groups_in_columns(study: Study) -> Estimation:
    request = study.request
    select(study, outcomes=request.columns)
    levels = _ordered(study, list(request.columns), request.design == "two groups", "`columns`")
    if others := [name for name in request.columns if name not in levels]:
        n_values = int(study["rows"][others].count().sum())
        study.exclusions.append(f"{counted(n_values, 'value')} in {listed(others)}")
    # The empty cells below a shorter group's last value aren't missing patients.
    gaps = {}
    for name in levels:
        is_empty = study["rows"][name].isna()
        has_patient = ~is_empty | request.coded.get(name, False)
        gaps[f"in {name}"] = int((is_empty & has_patient[::-1].cummax()).sum())
    group, outcome = (name + "_" * (name in request.chosen) for name in ("group", "value"))
    kept = "" if request.cluster is None else f"id_vars={request.cluster!r}, "
    melt = f"{kept}value_vars={levels!r}, var_name={group!r}, value_name={outcome!r}"
    study.run(f"rows = rows.melt({melt}).dropna(subset={outcome!r})")
    report_missing(study, sum(gaps.values()), "cell", gaps)
    if request.cluster is not None:
        drop_missing(study, "value")
    elif len({study.request.table[name].last_valid_index() for name in levels}) == 1:
        study.cautions.append(
            "The columns were taken for separate groups. If each row is one patient, or one "
            "matched set, use the design 'pairs'."
        )
    return _prepare(study, outcome, group, levels)


def _settle_restarts(study: Study) -> None:
    """Mice or wards may be numbered afresh in each group."""
    request = study.request
    cluster, group = request.cluster, request.group
    keys = [name for name in (request.strata, group, cluster) if name is not None]
    has_replicates = study["rows"].duplicated(keys).any()
    if request.restarts is None and has_replicates and clusters_span_groups(study, group):
        raise Question(
            f"Some values of {cluster!r} occur in more than one group. Are those the same "
            "cluster, or does the numbering start again in each group?",
            {
                "take them for the same cluster": {"restarts": False},
                "take them for different clusters": {"restarts": True},
            },
        )
    if request.restarts:
        study.run(f"rows[{cluster!r}] = rows.groupby({[group, cluster]!r}).ngroup()")


def choose_levels(study: Study, group: Any, exactly_two: bool) -> list[Any]:
    return _ordered(study, distinct(study["rows"][group]), exactly_two, f"Column {group!r}")


def _ordered(study: Study, found: list[Any], exactly_two: bool, source: str) -> list[Any]:
    """The groups to compare, with the reference last."""
    request = study.request
    levels = [find_label(level, found, "levels") for level in request.levels] or found
    if len(set(levels)) < max(2, len(levels)):
        raise ValueError(
            f"Choose two different groups. So far there is {listed(map(repr, levels))}."
        )
    blanks = request.not_kept(request.group, [x for x in found if NO_SAMPLE.fullmatch(str(x))])
    if blanks and not request.levels and len(found) - len(blanks) > 1:
        them = listed(map(repr, blanks))
        raise Question(
            f"{source} holds {them}. Is that a group to compare, or a check of the assay?",
            {
                f"leave out {them}": {"levels": [x for x in found if x not in blanks]},
                "compare it too": request.keeping(request.group, blanks),
            },
        )
    if exactly_two and len(levels) > 2:
        can_compare_all = request.design == "two groups" and len(levels) <= MOST_GROUPS
        remedy = "If two labels mean the same, say so under `replace`."
        if request.columns:
            remedy = "If some are replicates, add a column with each group's mean of them."
        raise Question(
            f"{source} holds the groups {listed(map(repr, found))}. Choose two of them, as "
            f"`levels`. {remedy}",
            {"compare them all": {"design": "several groups"}} if can_compare_all else {},
        )
    if len(levels) > MOST_GROUPS:
        raise ValueError(
            f"{source} holds {len(levels):,} groups, and the limit is {MOST_GROUPS}. If it is a "
            "quantity, such as a dose, use the design 'regression'."
        )
    if request.reference is not None:
        reference = find_label(request.reference, levels, "reference")
        levels = [*(level for level in levels if level != reference), reference]
    return levels


def keep_levels(study: Study, group: Any, levels: list[Any]) -> None:
    labels = study["rows"][group]
    others = labels[labels.notna() & ~labels.isin(levels)]
    if len(others):
        unwanted = distinct(others)
        study.run(f"rows = rows[~rows[{group!r}].isin({unwanted!r})]")
        study.exclusions.append(f"{counted(len(others), 'row')} in other groups")
        study.cautions.append(f"Rows labelled {listed(map(repr, unwanted))} were left out.")


def _prepare(study: Study, outcome: Any, group: Any, levels: list[Any]) -> Estimation:
    request = study.request
    pairs = list(itertools.combinations(levels, 2))
    if request.reference is not None:
        pairs = [(level, levels[-1]) for level in levels[:-1]]
    grouping = Grouping(outcome, group, pairs)
    if request.strata is not None:
        _keep_mixed_strata(study, grouping)
    _describe_groups(study, grouping, levels)
    if request.cluster is not None:
        _check_clusters(study, grouping)
    return partial(_compare, study, grouping)


def _compare(study: Study, grouping: Grouping) -> None:
    request = study.request
    outcome, group, pairs = grouping.outcome, grouping.group, grouping.pairs
    has_design = request.cluster is not None or request.strata is not None
    if request.strata is not None and _has_few_events(study):
        answers = compare_few_events(study, grouping)
    elif has_design or (len(pairs) > 1 and study.event is None and request.statistic == "mean"):
        answers = compare_in_table(study, grouping)
    elif len(pairs) > 1:
        answers = compare_pair_by_pair(study, grouping)
    else:
        answers = compare_two_samples(study, grouping)

    comparisons = Comparisons(outcome, group, pairs, request.strata, request.cluster)
    by_formula = comparisons.by_formula(study["rows"], grouping.level, request.null or 0)
    quantity = f"difference in {wording.measure(study, outcome)}"
    if study.event is not None:
        quantity = f"risk difference for {wording.event(study, outcome)}"
    findings = []
    for pair, answer, (*usual, p) in zip(pairs, answers, by_formula, strict=True):
        study.contrasts[" − ".join(map(wording.label, pair))] = answer
        parametric = Answer(usual[0], usual[1], usual[2], min(1, p * len(pairs)))
        name = f"{quantity} ({contrast(study, pair, 'minus')})"
        findings.append(Finding(name, answer, parametric))
    study.findings[:0] = findings
    study.aim = findings[0].quantity
    study.formula = (
        "a t test with robust standard errors" if has_design else "Welch's t test of the means"
    )
    if len(pairs) > 1:
        study.aim = f"{quantity}, in {len(pairs)} comparisons of groups"
        study.formula += ", with Bonferroni's correction"
        study.overall_p = study["p"]
        study.methods.append("The overall p-value is the smallest of the adjusted ones.")


def _has_few_events(study: Study) -> bool:
    if study.event is None:
        return False
    counts = [(y.sum(), len(y) - y.sum()) for y in study.groups.values()]
    if not np.all(np.sum(counts, axis=0)):
        raise ValueError(
            "Every row has the same outcome, so leave out `strata`, which add nothing."
        )
    return bool(np.min(counts) < FEW_EVENTS)


def _check_clusters(study: Study, grouping: Grouping) -> None:
    """A label that is in two groups is one cluster, and one that is in two strata is two."""
    request = study.request
    cluster = request.cluster
    rows = study["rows"]
    keys = [cluster] if request.strata is None else [request.strata, cluster]
    if request.restarts is None and clusters_span_groups(study, grouping.group):
        study.cautions.append(
            f"Some values of {cluster!r} occur in more than one group, and each was kept "
            "together. If the numbering starts again in each group, give every cluster its own."
        )
    if study.n_clusters(rows.index) > rows[cluster].nunique():
        each = rows.drop_duplicates(keys)
        if are_alike(each[cluster], each[[grouping.outcome, grouping.group]]):
            raise ValueError(
                f"The same {cluster} seems to appear in several values of {request.strata!r}, and "
                "a cluster must lie within one stratum. Leave out `strata`."
            )
        study.cautions.append(
            f"The numbers in {cluster!r} were taken to start again in each {request.strata}. If "
            "the same number is the same cluster, leave out `strata`."
        )


def _describe_groups(study: Study, grouping: Grouping, levels: list[Any]) -> None:
    rows = study["rows"]
    cluster = study.request.cluster
    for level in levels:
        members = rows[rows[grouping.group] == level]
        n_units = len(members) if cluster is None else study.n_clusters(members.index)
        if n_units < 2:
            units = counted(n_units, "case" if cluster is None else "cluster")
            raise ValueError(
                f"The group {level!r} has {units} with data, and a comparison needs at least 2. "
                "If its label is a slip, correct it under `replace`."
            )
        name = wording.label(level)
        title = name if study.request.columns else f"{grouping.group} = {name}"
        study.groups[name] = members[grouping.outcome]
        study.descriptions[title] = wording.describe(study, study.groups[name])
        if cluster is not None:
            study.descriptions[title] += f", in {n_units:,} clusters"
    study.axis_label = str(grouping.outcome)
    study.cases = counted(len(rows), "observation")


def _keep_mixed_strata(study: Study, grouping: Grouping) -> None:
    """A stratum that holds one group alone says nothing about a difference."""
    strata = study.request.strata
    if study.request.statistic == "median":
        raise ValueError("Medians can't be pooled over strata. Set `statistic` to 'mean'.")
    is_mixed = study["rows"].groupby(strata)[grouping.group].transform("nunique") > 1
    if not is_mixed.any():
        raise ValueError(
            f"No {strata} holds more than one group, so there is nothing to compare within it. If "
            f"each {strata} was assigned as a whole, name it under `cluster`, not `strata`."
        )
    held = study["rows"].groupby(grouping.group)[strata].agg(set)
    for first, second in grouping.pairs:
        if not held.get(first, set()) & held.get(second, set()):
            raise ValueError(
                f"No {strata} holds both {first!r} and {second!r}, so they can't be compared "
                "within strata. Name as `reference` a group that shares strata with all the "
                "others, or choose fewer under `levels`."
            )
    if not is_mixed.all():
        lost = listed(map(wording.label, distinct(study["rows"][strata][~is_mixed])))
        study.cautions.append(
            f"Rows whose {strata} is {lost} were left out, since no other group shares it. Check "
            "that the label isn't a slip."
        )
        count = f"rows.groupby({strata!r})[{grouping.group!r}].transform('nunique')"
        study.run(f"rows = rows[{count} > 1]")
        study.exclusions.append(
            f"{counted((~is_mixed).sum(), 'row')} in strata with only one group"
        )
    levels = [wording.label(level) for level in distinct(study["rows"][strata])]
    which = listed(levels) if len(levels) <= MOST_GROUPS else f"{len(levels):,} strata"
    study.methods.append(
        f"Groups were compared within each {strata} ({which}), and pooled with Mantel-Haenszel "
        "weights."
    )

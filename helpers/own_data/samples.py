"""The designs with one sample: of cases, of clusters, of pairs, or in time."""

from functools import partial
from typing import Any

import numpy as np

from helpers.own_data import wording
from helpers.own_data.groups import choose_levels, keep_levels
from helpers.own_data.preparation import drop_missing, select
from helpers.own_data.questions import Question, counted, listed
from helpers.own_data.request import Answer, Estimation, Finding, Study


def one_sample(study: Study) -> Estimation:
    _one_column(study)
    return partial(_estimate, study, _cluster_scheme(study))


def series(study: Study) -> Estimation:
    request = study.request
    _one_column(study)
    n = len(study["y"])
    length = request.block_length or max(1, min(round(2 * n ** (1 / 3)), n // 4))
    study.formula += " that ignores the dependence"
    study.cautions.append("The rows must be in time order, with no trend. Try other block lengths.")
    if np.ptp(np.flatnonzero(request.table[request.outcome].notna())) >= n:
        study.cautions.append("Leaving out missing rows has joined parts that were apart in time.")
    return partial(_estimate, study, f"scheme=hp.CircularBlocks({length})")


def pairs_in_columns(study: Study) -> Estimation:
    request = study.request
    select(study, outcomes=[request.outcome, request.second])
    return _prepare_pairs(study, request.second, request.outcome)


def pairs_in_rows(study: Study) -> Estimation:
    request = study.request
    select(study, outcomes=[request.outcome])
    levels = choose_levels(study, request.group, exactly_two=True)
    keep_levels(study, request.group, levels)
    keys = [request.pair, request.group]
    unnamed = study["rows"][keys].isna().any(axis=1)
    if unnamed.any():
        study.run(f"rows = rows.dropna(subset={keys!r})")
        study.exclusions.append(f"{counted(unnamed.sum(), 'row')} with no {keys[0]} or {keys[1]}")
    twice = study["rows"][study["rows"].duplicated(keys, keep=False)]
    if len(twice):
        raise ValueError(
            f"A pair has one row for each {request.group}, but rows {listed(twice.index)} repeat "
            f"the same {request.pair} and {request.group}. Correct or average them, or leave "
            "one out, under `skip_rows`."
        )
    _ask_about_lone_rows(study)
    shape = f"index={request.pair!r}, columns={request.group!r}, values={request.outcome!r}"
    if request.cluster is None:
        study.run(f"rows = rows.pivot({shape})")
    else:
        if study["rows"].groupby(request.pair)[request.cluster].nunique().max() > 1:
            raise ValueError("Both rows of a `pair` must be in the same `cluster`.")
        study.run(
            f"clusters = rows.groupby({request.pair!r})[{request.cluster!r}].first()",
            f"rows = rows.pivot({shape}).join(clusters)",
        )
    return _prepare_pairs(study, levels[0], levels[1], request.outcome)


def _ask_about_lone_rows(study: Study) -> None:
    """A row that lacks its partner, and has an id unlike the others, may have been mistyped."""
    request = study.request
    ids = study["rows"][request.pair]
    forms = ids.map(wording.label).str.replace(r"\d+", "0", regex=True)
    odd = request.not_kept(request.pair, ids[~forms.duplicated(keep=False)].tolist())
    if odd and 2 * forms.value_counts().max() > len(ids):
        lone = listed(map(repr, ids.drop_duplicates(keep=False)))
        raise Question(
            f"Column {request.pair!r} has only one row for {lone}. If one patient has two ids, "
            "correct one under `replace`.",
            {"leave them out, as incomplete pairs": request.keeping(request.pair, odd)},
        )


def association(study: Study) -> Estimation:
    request = study.request
    select(study, numbers=[request.outcome, request.second])
    drop_missing(study)
    study.groups = {str(name): study["rows"][name] for name in (request.outcome, request.second)}
    study.descriptions = {name: wording.describe(study, y) for name, y in study.groups.items()}
    study.cases = counted(len(study["rows"]), "pair")
    return partial(_correlate, study)


def _correlate(study: Study) -> None:
    request = study.request
    scheme = _cluster_scheme(study)
    bootstrap = study.call(
        "bootstrap", "first, second", "statistic=hp.correlation", "paired=True", scheme
    )
    study.run(
        f"first = rows[{request.outcome!r}]",
        f"second = rows[{request.second!r}]",
        f"result = {bootstrap}",
    )
    wording.say(study, study["result"].methods())
    if scheme:
        _test_by_interval(study)
    else:
        _permute(study, "first, second, scheme='pairings'")
    study.run("usual = stats.pearsonr(first, second)")
    usual = study["usual"]
    low, high = usual.confidence_interval()
    study.aim = f"correlation of {request.outcome} and {request.second}"
    study.formula = "Pearson's test and Fisher's z interval"
    study.formula += ", ignoring the clusters" * bool(scheme)
    parametric = Answer(usual.statistic, low, high, usual.pvalue)
    study.findings.append(Finding(study.aim, _answer(study), parametric))


def _cluster_scheme(study: Study) -> str:
    cluster = study.request.cluster
    return "" if cluster is None else f"scheme=hp.Clusters(rows[{cluster!r}])"


def _test_by_interval(study: Study) -> None:
    study.run(f"p = result.pvalue({study.request.null or 0!r})")
    wording.say_inverted(study)


def _one_column(study: Study) -> None:
    name = study.request.outcome
    select(study, outcomes=[name])
    drop_missing(study)
    study.run(f"y = rows[{name!r}]")
    study.aim = wording.measure(study, name)
    study.cases = counted(len(study["y"]), "observation")
    study.groups[str(name)] = study["y"]
    study.axis_label = str(name)
    title = name if study.event is None else wording.event(study, name)
    study.descriptions[title] = wording.describe(study, study["y"])


def _estimate(study: Study, scheme: str) -> None:
    statistic = f"statistic=np.{study.request.statistic}"
    study.run(f"result = {study.call('bootstrap', 'y', statistic, scheme)}")
    wording.say(study, study["result"].methods())
    if study.request.null is None:
        study.run("p = None  # no value to test against was given")
    else:
        _test_by_interval(study)
    study.findings.append(Finding(study.aim, _answer(study), _t_test(study)))


def _prepare_pairs(study: Study, later: Any, earlier: Any, outcome: Any = None) -> Estimation:
    drop_missing(study, "pair")
    study.run(f"second = rows[{later!r}]", f"first = rows[{earlier!r}]", "y = second - first")
    later_name, earlier_name = map(wording.label, (later, earlier))
    contrast = f"({later_name} minus {earlier_name})"
    study.groups = {earlier_name: study["first"], later_name: study["second"]}
    study.descriptions = {name: wording.describe(study, y) for name, y in study.groups.items()}
    study.axis_label = "outcome" if outcome is None else str(outcome)
    study.cases = counted(len(study["y"]), "pair")
    of_what = "" if outcome is None else f" in {outcome}"
    study.aim = f"{study.request.statistic} difference{of_what} {contrast}"
    if study.event is not None:
        study.aim = f"risk difference for {wording.event(study, study.axis_label)} {contrast}"
    return partial(_compare_pairs, study, later_name, earlier_name)


def _compare_pairs(study: Study, later: str, earlier: str) -> None:
    request = study.request
    scheme = _cluster_scheme(study)
    samples = "y, statistic=np.median"
    if request.statistic == "mean":
        samples = "second, first, statistic=hp.mean_difference, paired=True"
    study.run(f"result = {study.call('bootstrap', samples, scheme)}")
    wording.say(study, study["result"].methods())
    if request.statistic == "median" or request.null or scheme:
        _test_by_interval(study)
    else:
        _permute(study, "second, first, paired=True")
    study.formula = "a paired t test of the mean"
    study.findings.append(Finding(study.aim, _answer(study), _t_test(study)))
    if study.event is not None:
        _add_paired_ratio(study, later, earlier)


def _add_paired_ratio(study: Study, later: str, earlier: str) -> None:
    study.descriptions["discordant pairs"] = (
        f"{(study['y'] > 0).sum():,} with the event in {later} only, and "
        f"{(study['y'] < 0).sum():,} in {earlier} only"
    )
    has_events = [study[name].any() for name in ("first", "second")]
    scheme = _cluster_scheme(study)
    if not (all if scheme else any)(has_events):
        study.cautions.append("No risk ratio is given, because a column has no events.")
        return
    samples = "second, first, statistic=hp.risk_ratio, paired=True"
    study.run(f"ratio = {study.call('bootstrap', samples, scheme)}")
    answer = Answer.of(study["ratio"])
    wording.say(study, study["ratio"].methods(), "the risk ratio")
    study.printing.append("print(ratio)")
    study.findings.append(Finding(f"risk ratio ({later} over {earlier})", answer))


def _permute(study: Study, arguments: str) -> None:
    study.run(f"test = {study.call('permutation_test', arguments)}", "p = test.pvalue")
    wording.say_test(study)


def _answer(study: Study) -> Answer:
    return Answer.of(study["result"], study["p"])


def _t_test(study: Study) -> Answer:
    sample = "y"
    if study.request.cluster is not None:
        sample = f"y.groupby(rows[{study.request.cluster!r}]).mean()"
        study.formula = "a t test of the cluster means, all weighted alike"
    study.run(f"usual = stats.ttest_1samp({sample}, {study.request.null or 0!r})")
    low, high = study["usual"].confidence_interval()
    return Answer(
        (low + high) / 2, low, high, None if study["p"] is None else study["usual"].pvalue
    )

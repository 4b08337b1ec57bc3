"""Four ways to compare separate groups: two samples, pair by pair, one table, or by formula."""

import contextlib
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.own_data import wording
from helpers.own_data.questions import as_arguments
from helpers.own_data.request import Answer, Finding, Study

TABLE_RESAMPLES = 2_000
MEDIAN_DIFFERENCE = "lambda a, b, axis: np.median(a, axis) - np.median(b, axis)"


@dataclass(frozen=True)
class Grouping:
    """Two columns of `rows`, and the pairs of labels to compare."""

    outcome: Any
    group: Any
    pairs: list[tuple[Any, Any]]

    @property
    def level(self) -> float:
        """Bonferroni's level for each interval, so that all hold together 95% of the time."""
        return 1 - 0.05 / len(self.pairs)

    @property
    def names(self) -> list[str]:
        return [" against ".join(map(wording.label, pair)) for pair in self.pairs]


def compare_two_samples(study: Study, grouping: Grouping) -> list[Answer]:
    request = study.request
    for name, level in zip(("first", "second"), grouping.pairs[0], strict=True):
        study.run(f"{name} = rows.loc[rows[{grouping.group!r}] == {level!r}, {grouping.outcome!r}]")
    study.run(f"result = {_bootstrap_samples(study, _difference(study))}")
    wording.say(study, study["result"].methods())
    if request.statistic == "median" or (request.null and study.event is not None):
        study.run(f"p = result.pvalue({request.null or 0!r})")
        wording.say_inverted(study)
    else:
        shifted = f"first - {request.null!r}" if request.null else "first"
        test = study.call("permutation_test", f"{shifted}, second, paired=False")
        study.run(f"test = {test}", "p = test.pvalue")
        wording.say_test(study)
    if _can_have_ratios(study, grouping, by_score=True):
        study.run(f"ratio = {_bootstrap_samples(study, 'hp.risk_ratio')}")
        _add_ratios(study, grouping, [Answer.of(study["ratio"])])
        wording.say(study, study["ratio"].methods(), "the risk ratio")
        study.printing.append("print(ratio)")
    return [Answer.of(study["result"], study["p"])]


def compare_pair_by_pair(study: Study, grouping: Grouping) -> list[Answer]:
    """Risks keep their score intervals, which stay right when a group has no events."""
    p = "result[a, b].pvalue(0)"
    if study.event is not None:
        p = study.call("permutation_test", "groups[a], groups[b], paired=False") + ".pvalue"
    samples = "groups[a], groups[b]"
    study.run(
        f"groups = dict(list(rows.groupby({grouping.group!r})[{grouping.outcome!r}]))",
        f"pairs = {grouping.pairs!r}",
        "level = 1 - 0.05 / len(pairs)  # Bonferroni's correction",
        "result = {}",
        "adjusted = {}",
        "for a, b in pairs:",
        f"    result[a, b] = {_bootstrap_samples(study, _difference(study), samples)}",
        f"    adjusted[a, b] = min(1, len(pairs) * {p})",
        "p = min(adjusted.values())",
    )
    study.printing = [
        "for pair in pairs:",
        "    print(pair, result[pair].interval(confidence_level=level), 'p:', adjusted[pair])",
    ]
    _say_each(study, grouping, "result", "difference")
    if study.event is None:
        wording.say_inverted(study)
    else:
        study.methods.append("Each pair had a permutation test, doubling the smaller tail.")
    if _can_have_ratios(study, grouping, by_score=True):
        study.run(
            "ratio = {}",
            "for a, b in pairs:",
            f"    ratio[a, b] = {_bootstrap_samples(study, 'hp.risk_ratio', samples)}",
        )
        ratios = study["ratio"].values()
        _add_ratios(study, grouping, [Answer.of(ratio, level=grouping.level) for ratio in ratios])
        _say_each(study, grouping, "ratio", "risk ratio")
        study.printing.append(
            "    print(pair, 'ratio', ratio[pair].interval(confidence_level=level))"
        )
    _say_bonferroni(study, grouping)
    return [
        Answer.of(study["result"][pair], study["adjusted"][pair], grouping.level)
        for pair in grouping.pairs
    ]


def compare_in_table(study: Study, grouping: Grouping) -> list[Answer]:
    """Resample the table as it was sampled, and shuffle its labels as they were randomised."""
    request = study.request
    is_median = request.statistic == "median"
    spans_groups = _bootstrap_table(study, grouping)
    several = len(grouping.pairs) > 1
    joint = {"simultaneous": True} if several else {}
    wording.say(study, study["result"].methods(**joint), entries=grouping.names)

    # A shuffle of several groups' risks would test that all are alike, and not that two are.
    if is_median or request.null or spans_groups or (several and study.event is not None):
        study.run(f"adjusted = result.pvalue({request.null or 0!r})")
        wording.say_inverted(study)
        if several:
            study.run(f"adjusted = np.minimum(1, {len(grouping.pairs)} * adjusted)")
            study.methods.append("The p-values have Bonferroni's correction.")
    else:
        shuffle = f"hp.Shuffle({', '.join([repr(grouping.group), *_design(study)])})"
        statistic = "t_values" if study.event is None else "differences"
        study.run(
            f"test = {_call(study, 'permutation_test', statistic, shuffle, TABLE_RESAMPLES - 1)}",
            f"adjusted = test.{'adjusted_pvalue' if several else 'pvalue'}",
        )
        wording.say_test(study)
        if study.event is None:
            study.methods.append("A t value is a difference over its robust standard error.")
    study.run("p = np.min(adjusted)")
    study.printing = [
        "print(comparisons.pairs)",
        "print(result.estimate)",
        f"print(result.interval({as_arguments(joint)}))",
        "print('p:', adjusted)",
    ]

    if _can_have_ratios(study, grouping, by_score=False):
        study.run(f"log_ratio = {_call(study, 'bootstrap', 'log_ratios')}")
        logarithms = Answer.each(study["log_ratio"], **joint)
        _add_ratios(study, grouping, [answer.exponentiated() for answer in logarithms])
        subject = "the logarithm of the risk ratio"
        wording.say(study, study["log_ratio"].methods(**joint), subject, grouping.names)
        ends = f"*log_ratio.interval({as_arguments(joint)})"
        study.printing.append(f"print('ratio', np.exp([log_ratio.estimate, {ends}]))")
    answers = Answer.each(study["result"], study["adjusted"], **joint)
    return answers if study.event is None else [answer.within(-1, 1) for answer in answers]


def compare_few_events(study: Study, grouping: Grouping) -> list[Answer]:
    """Within strata, resamples of a few events are too coarse to give an interval."""
    request = study.request
    _bootstrap_table(study, grouping, quietly=True)
    study.run(
        f"pooled = comparisons.pooled_risks(rows, {grouping.level!r}, {request.null or 0!r})",
        "pooled['p'] = np.minimum(1, len(pooled) * pooled['p'].fillna(1))",
        "p = pooled['p'].min()",
    )
    pooled = study["pooled"]
    study.printing = ["print(comparisons.pairs)", "print(pooled)"]
    study.methods.append(
        "Events were few, so no resamples were used. The risk difference has Klingenberg's (2014) "
        "95% confidence interval, and the two-sided p-value of the test that it inverts, for a "
        f"null value of {request.null or 0:g}."
    )
    ratios = pooled[["ratio", "ratio_low", "ratio_high"]].to_numpy()
    if np.isfinite(ratios).all():
        _add_ratios(study, grouping, [Answer(*row).by("Greenland-Robins") for row in ratios])
        study.methods.append("The risk ratio has Greenland and Robins' (1985) interval.")
    else:
        study.cautions.append("No risk ratio is given, because a group has no events.")
    if request.cluster is not None:
        study.methods.append("Variances were multiplied by the design effect of the clusters.")
    _say_bonferroni(study, grouping)
    differences = pooled[["difference", "low", "high", "p"]].to_numpy()
    return [Answer(*row).by("Klingenberg") for row in differences]


def _bootstrap_table(study: Study, grouping: Grouping, quietly: bool = False) -> bool:
    """Returns whether some cluster holds several groups."""
    names = [repr(grouping.outcome), repr(grouping.group), repr(grouping.pairs)]
    spans_groups = clusters_span_groups(study, grouping.group)
    statistic = "median_differences" if study.request.statistic == "median" else "differences"
    with warnings.catch_warnings(action="ignore") if quietly else contextlib.nullcontext():
        study.run(
            f"comparisons = hp.Comparisons({', '.join(names + _design(study))})",
            f"scheme = {_scheme(study, grouping, spans_groups)}",
            f"result = {_call(study, 'bootstrap', statistic)}",
        )
    return spans_groups


def _design(study: Study) -> list[str]:
    design = {"strata": study.request.strata, "clusters": study.request.cluster}
    return [as_arguments({name: value}) for name, value in design.items() if value is not None]


def _call(
    study: Study,
    function: str,
    statistic: str,
    scheme: str = "scheme",
    count: int = TABLE_RESAMPLES,
) -> str:
    arguments = f"rows, statistic=comparisons.{statistic}, scheme={scheme}"
    return study.call(function, arguments, n_resamples=count)


def clusters_span_groups(study: Study, group: Any) -> bool:
    request = study.request
    if request.cluster is None:
        return False
    keys = [name for name in (request.strata, request.cluster) if name is not None]
    return bool(study["rows"].groupby(keys)[group].nunique().max() > 1)


def _scheme(study: Study, grouping: Grouping, spans_groups: bool) -> str:
    """The bootstrap's scheme, as code."""
    request = study.request
    within = [request.strata, None if spans_groups else grouping.group]
    strata = [name for name in within if name is not None]
    if request.strata is not None:
        cells = study["rows"].groupby(strata)
        sizes = cells.size() if request.cluster is None else cells[request.cluster].nunique()
        if 2 * (sizes == 1).sum() >= len(sizes):  # matched sets, too small to resample within
            return f"hp.Clusters({request.strata!r})"
    if request.cluster is None:
        return f"hp.Strata({strata!r})"
    return f"hp.Clusters({request.cluster!r}{f', strata={strata!r}' if strata else ''})"


def _say_each(study: Study, grouping: Grouping, variable: str, noun: str) -> None:
    for name, result in zip(grouping.names, study[variable].values(), strict=True):
        wording.say(study, result.methods(confidence_level=grouping.level), f"the {noun}, {name}")


def _say_bonferroni(study: Study, grouping: Grouping) -> None:
    if len(grouping.pairs) > 1:
        study.methods.append(
            "The p-values and the intervals' levels have Bonferroni's correction, so that the "
            "intervals are simultaneous 95% ones."
        )


def _difference(study: Study) -> str:
    return MEDIAN_DIFFERENCE if study.request.statistic == "median" else "hp.mean_difference"


def _bootstrap_samples(study: Study, statistic: str, samples: str = "first, second") -> str:
    return study.call("bootstrap", samples, f"statistic={statistic}", "paired=False")


def _can_have_ratios(study: Study, grouping: Grouping, by_score: bool) -> bool:
    """A score interval needs an event in one group of each pair, and a bootstrap in both."""
    if study.event is None:
        return False
    has_events = study["rows"].groupby(grouping.group)[grouping.outcome].any().to_dict()
    enough = any if by_score else all
    if all(enough(has_events[level] for level in pair) for pair in grouping.pairs):
        return True
    study.cautions.append("No risk ratio is given, because a group has no events.")
    return False


def _add_ratios(study: Study, grouping: Grouping, answers: list[Answer]) -> None:
    for pair, answer in zip(grouping.pairs, answers, strict=True):
        study.findings.append(Finding(f"risk ratio ({contrast(study, pair, 'over')})", answer))


def contrast(study: Study, pair: tuple[Any, Any], word: str) -> str:
    prefix = "" if study.request.columns else f"{study.request.group}: "
    return prefix + f" {word} ".join(map(wording.label, pair))

"""Three ways to compare separate groups: as two samples, pair by pair, and as one table."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.own_data import wording
from helpers.own_data.questions import as_arguments, listed
from helpers.own_data.request import Answer, Finding, Study

TABLE_RESAMPLES = 2_000  # a statistic of a table is computed one resample at a time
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


def compare_two_samples(study: Study, grouping: Grouping) -> list[Answer]:
    request = study.request
    for name, level in zip(("first", "second"), grouping.pairs[0], strict=True):
        study.run(f"{name} = rows.loc[rows[{grouping.group!r}] == {level!r}, {grouping.outcome!r}]")
    study.run(f"result = {_bootstrap_samples(study, _difference(study))}")
    wording.say_intervals(study, "the cases within each group")
    if request.statistic == "median" or (request.null and study.event is not None):
        study.run(f"p = result.pvalue({request.null or 0!r})")
        wording.say_test(study)
    else:
        shifted = f"first - {request.null!r}" if request.null else "first"
        test = study.call("permutation_test", f"{shifted}, second, paired=False")
        study.run(f"test = {test}", "p = test.pvalue")
        of_what = "Welch's t" if study.event is None else "the risk difference"
        wording.say_test(study, f"a permutation test of {of_what}, doubling the smaller tail")
    if _can_have_ratios(study, grouping, by_score=True):
        study.run(f"ratio = {_bootstrap_samples(study, 'hp.risk_ratio')}")
        ratio = study["ratio"]
        _add_ratios(study, grouping, [Answer.of(ratio)])
        study.methods.append(f"Risk ratios have {wording.interval_name(ratio, 'the cases')}.")
        study.printing.append("print(ratio)")
    return [Answer.of(study["result"], study["p"])]


def compare_pair_by_pair(study: Study, grouping: Grouping) -> list[Answer]:
    """Risks keep their score intervals, which stay right when a group has no events."""
    p = "result[a, b].pvalue(0)"
    test = "inverting the confidence intervals"
    if study.event is not None:
        p = study.call("permutation_test", "groups[a], groups[b], paired=False") + ".pvalue"
        test = "permutation tests of the risk differences, doubling the smaller tail"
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
    resampled = "the cases within each group"
    name = wording.interval_name(study["result"][grouping.pairs[0]], resampled)
    study.methods += [
        f"The simultaneous 95% confidence intervals (CI) are {name}.",
        f"Two-sided p-values came from {test}. Both have Bonferroni's correction.",
    ]

    if _can_have_ratios(study, grouping, by_score=True):
        study.run(
            "ratio = {}",
            "for a, b in pairs:",
            f"    ratio[a, b] = {_bootstrap_samples(study, 'hp.risk_ratio', samples)}",
        )
        ratios = list(study["ratio"].values())
        _add_ratios(study, grouping, [Answer.of(ratio, level=grouping.level) for ratio in ratios])
        study.methods.append(f"Risk ratios have {wording.interval_name(ratios[0], resampled)}.")
        study.printing.append(
            "    print(pair, 'ratio', ratio[pair].interval(confidence_level=level))"
        )
    return [
        Answer.of(study["result"][pair], study["adjusted"][pair], grouping.level)
        for pair in grouping.pairs
    ]


def compare_in_table(study: Study, grouping: Grouping) -> list[Answer]:
    """Resample the table as it was sampled, and shuffle its labels as they were randomised."""
    request = study.request
    is_median = request.statistic == "median"
    design = {"strata": request.strata, "clusters": request.cluster}
    options = [as_arguments({name: value}) for name, value in design.items() if value is not None]
    names = [repr(grouping.outcome), repr(grouping.group), repr(grouping.pairs)]
    spans_groups = _clusters_span_groups(study, grouping)
    scheme, resampled = _scheme(study, grouping, spans_groups)

    def resample(function: str, statistic: str, scheme: str, count: int) -> str:
        arguments = f"rows, statistic=comparisons.{statistic}, scheme={scheme}"
        return study.call(function, arguments, n_resamples=count)

    statistic = "median_differences" if is_median else "differences"
    study.run(
        f"comparisons = hp.Comparisons({', '.join(names + options)})",
        f"scheme = {scheme}",
        f"result = {resample('bootstrap', statistic, 'scheme', TABLE_RESAMPLES)}",
    )
    several = len(grouping.pairs) > 1
    joint = {"simultaneous": True} if several else {}
    name = wording.interval_name(study["result"], resampled, **joint)
    study.methods.append(
        f"The {'simultaneous ' * several}95% confidence intervals (CI) are {name}."
    )

    if is_median or request.null or spans_groups:  # shuffling would test something else
        study.run(f"adjusted = result.pvalue({request.null or 0!r})")
        wording.say_test(study)
        if several:
            study.run(f"adjusted = np.minimum(1, {len(grouping.pairs)} * adjusted)")
            study.methods.append("They have Bonferroni's correction.")
    else:
        shuffle = f"hp.Shuffle({', '.join([repr(grouping.group), *options])})"
        statistic = "t_values" if study.event is None else "differences"
        study.run(
            f"test = {resample('permutation_test', statistic, shuffle, TABLE_RESAMPLES - 1)}",
            f"adjusted = test.{'adjusted_pvalue' if several else 'pvalue'}",
        )
        wording.say_test(study, _describe_shuffle(study, several))
    study.run("p = np.min(adjusted)")
    study.printing = [
        "print(comparisons.pairs)",
        "print(result.estimate)",
        f"print(result.interval({as_arguments(joint)}))",
        "print('p:', adjusted)",
    ]

    if _can_have_ratios(study, grouping, by_score=False):
        study.run(f"log_ratio = {resample('bootstrap', 'log_ratios', 'scheme', TABLE_RESAMPLES)}")
        ratios = np.exp([study["log_ratio"].estimate, *study["log_ratio"].interval(**joint)])
        _add_ratios(study, grouping, [Answer(*row) for row in np.column_stack([*ratios])])
        name = wording.interval_name(study["log_ratio"], resampled, **joint)
        study.methods.append(f"Risk ratios have {name}.")
        ends = f"*log_ratio.interval({as_arguments(joint)})"
        study.printing.append(f"print('ratio', np.exp([log_ratio.estimate, {ends}]))")
    limit = np.inf if study.event is None else 1  # two risks can differ by no more
    ends = np.clip(list(study["result"].interval(**joint)), -limit, limit)
    columns = (study["result"].estimate, *ends, study["adjusted"])
    return [Answer(*row) for row in np.column_stack(columns)]


def _clusters_span_groups(study: Study, grouping: Grouping) -> bool:
    request = study.request
    if request.cluster is None:
        return False
    keys = [name for name in (request.strata, request.cluster) if name is not None]
    spans = bool(study["rows"].groupby(keys)[grouping.group].nunique().max() > 1)
    if spans:
        study.cautions.append(
            f"Some values of {request.cluster!r} occur in more than one group, and each was kept "
            "together. If the numbering starts again in each group, give every cluster its own."
        )
    return spans


def _scheme(study: Study, grouping: Grouping, spans_groups: bool) -> tuple[str, str]:
    """The bootstrap's scheme as code, and what it resamples."""
    request = study.request
    within = {"stratum": request.strata, "group": None if spans_groups else grouping.group}
    within = {noun: name for noun, name in within.items() if name is not None}
    strata = list(within.values())
    where = f" within each {listed(within)}" if within else ""
    if request.strata is not None and not spans_groups:
        cells = study["rows"].groupby(strata)
        sizes = cells.size() if request.cluster is None else cells[request.cluster].nunique()
        if 2 * (sizes == 1).sum() >= len(sizes):  # matched sets, too small to resample within
            return f"hp.Clusters({request.strata!r})", "whole strata"
    if request.cluster is None:
        return f"hp.Strata({strata!r})", f"the cases{where}"
    option = f", strata={strata!r}" if strata else ""
    return f"hp.Clusters({request.cluster!r}{option})", f"whole clusters{where}"


def _describe_shuffle(study: Study, several: bool) -> str:
    request = study.request
    statistic = "the studentized difference" if study.event is None else "the risk difference"
    dealt = "the group labels" if request.cluster is None else "the labels of whole clusters"
    text = f"a permutation test of {statistic} that shuffles {dealt}"
    text += " within strata" * (request.strata is not None)
    return text + ", with the step-down max-T adjustment" * several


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

"""Numbers and methods in the words of a paper."""

from typing import Any

import pandas as pd

from helpers.core import report
from helpers.intervals.formulas import NAMES, uses_resamples
from helpers.own_data.questions import counted, listed
from helpers.own_data.request import Answer, Study


def interval_name(result: Any, resampled: str, **options: Any) -> str:
    """As in "studentized bootstrap intervals, from 10,000 resamples of the pairs"."""
    methods = list(result.to_frame(**options)["method"])
    name = report.listed([NAMES[method][0] for method in methods])
    if "design effect" in result.methods(**options):
        return f"{name} intervals, with a design effect for the clusters"
    if not any(map(uses_resamples, methods)):
        return f"{name} intervals"
    return f"{name} intervals, from {result.n_resamples:,} resamples of {resampled}"


def say_intervals(study: Study, resampled: str) -> None:
    name = interval_name(study["result"], resampled)
    study.methods.append(f"The 95% confidence intervals (CI) are {name}.")


def say_test(study: Study, test: str | None = None) -> None:
    """`test` describes the permutation test. With none, the p-value is the interval's."""
    how = "inverting the confidence interval"
    if test:
        count = f"{len(study['test'].replicates):,} random permutations"
        how = f"{test} ({'exact' if study['test'].exact else count})"
        if "interval" in study["test"].methods():
            how += ", or from inverting the confidence interval if that gave the larger tail"
    null = study.request.null or 0
    study.methods.append(f"Two-sided p-values, for a null value of {null:g}, came from {how}.")


def describe(study: Study, values: "pd.Series[float]") -> str:
    """A group's size and summary."""
    if study.event is not None:
        return f"{int(values.sum()):,} of {len(values):,} ({100 * values.mean():.1f}%)"
    if study.request.statistic == "median":
        quartiles = values.quantile([0.25, 0.5, 0.75])
        precision = min(1, (quartiles.max() - quartiles.min()) / 100)
        low, middle, high = (report.rounded(value, precision) for value in quartiles)
        return f"n = {len(values):,}, median {middle} (IQR {low} to {high})"
    precision = min(1, values.std() / 30)
    mean, sd = (report.rounded(value, precision) for value in (values.mean(), values.std()))
    return f"n = {len(values):,}, mean {mean} (SD {sd})"


def measure(study: Study, name: Any) -> str:
    if study.event is not None:
        return f"proportion with {event(study, name)}"
    return f"{study.request.statistic} {name}"


def event(study: Study, name: Any) -> str:
    return f"{name} = {label(study.event)}"


def label(value: Any) -> str:
    """A code read as 1.0, because its column has gaps, is 1."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {report.rounded(p, 0.01 if p > 0.1 else 0.001)}"


def in_words(answer: Answer, beside: Answer | None = None) -> tuple[str, list[str]]:
    """The estimate; then the interval and the p-value. Digits follow the narrower interval."""
    width = _width(answer)
    estimate = report.rounded(answer.estimate, min(width, _width(beside or answer)) / 100)
    low, high = (
        report.rounded(end, width / 100).replace("inf", "infinity")
        for end in (answer.low, answer.high)
    )
    details = [f"95% CI {low} to {high}"]
    return estimate, details if answer.p is None else [*details, p_value(answer.p)]


def _width(answer: Answer) -> float:
    """A ratio's upper end may be far off or open, which mustn't cost the lower end its digits."""
    arms = [answer.estimate - answer.low, answer.high - answer.estimate]
    shorter = min((arm for arm in arms if 0 < arm < float("inf")), default=0.0)
    return min(answer.high - answer.low, 4 * shorter) if shorter else answer.high - answer.low


def paragraph(study: Study) -> str:
    cases = study.cases
    if (cluster := study.request.cluster) is not None:
        cases += f" in {counted(study['rows'][cluster].nunique(), 'cluster')} ({cluster})"
    if study.exclusions:
        cases += f", after excluding {listed(study.exclusions)}"
    sentences = [f"We estimated the {study.aim}, from {cases}.", *study.methods]
    sentences.append(f"The random seed was {study.request.seed}.")
    sentences += [f"For {name}: {text}." for name, text in study.descriptions.items()]
    if study.overall_p is not None:
        sentences.append(f"The overall test of no difference gave {p_value(study.overall_p)}.")
    for finding in study.findings:
        estimate, details = in_words(finding.resampling, finding.parametric)
        sentences.append(f"The {finding.quantity} was {estimate} ({'; '.join(details)}).")
    return " ".join(sentences)

"""Numbers and methods in the words of a paper."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from helpers.core import report
from helpers.own_data.questions import counted, listed
from helpers.own_data.reading.values import is_numeric
from helpers.own_data.request import Answer, Study

MOST_LABELS = 6
LONGEST_CELL = 80  # characters


def say(study: Study, methods: str, subject: str = "", entries: Sequence[str] = ()) -> None:
    """Add what a result's `methods()` said. `entries` names those of a vector."""
    text = methods.removesuffix(report.software()).strip()
    if len(entries) > 1:
        text = re.sub(r"(?<=[ ])entry (\d+)", lambda match: entries[int(match[1])], text)
    study.methods.append(f"For {subject}, {text[0].lower()}{text[1:]}" if subject else text)


def say_test(study: Study) -> None:
    say(study, study["test"].methods())
    if null := study.request.null:
        study.methods.append(f"It tested a difference of {null:g}, which was first subtracted.")


def say_inverted(study: Study) -> None:
    study.methods.append(
        f"Two-sided p-values, for a null value of {study.request.null or 0:g}, came from inverting "
        "the confidence interval."
    )


def describe(study: Study, values: "pd.Series[float]") -> str:
    """A group's size and summary."""
    if study.event is not None:
        return f"{int(values.sum()):,} of {len(values):,} ({100 * values.mean():.1f}%)"
    parts = [f"n = {len(values):,}"]
    precision = min(1, values.std() / 30)
    if study.request.statistic == "mean":
        mean, sd = (report.rounded(value, precision) for value in (values.mean(), values.std()))
        parts.append(f"mean {mean} (SD {sd})")
    if study.request.statistic == "median" or study.is_score:
        quartiles = values.quantile([0.25, 0.5, 0.75])
        finer = min(1, (quartiles.max() - quartiles.min()) / 100)
        low, middle, high = (report.rounded(value, finer) for value in quartiles)
        parts.append(f"median {middle} (IQR {low} to {high})")
    # The ends are where a code or a slip shows.
    low, high = (report.significant(end, precision) for end in (values.min(), values.max()))
    return ", ".join([*parts, f"range {low} to {high}"])


def measure(study: Study, name: Any) -> str:
    if study.event is not None:
        return f"proportion with {event(study, name)}"
    return f"{study.request.statistic} {name}"


def event(study: Study, name: Any) -> str:
    return f"{name} = {label(study.event)}"


def label(value: Any) -> str:
    """A code read as 1.0, because its column has gaps, is 1."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def cell_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    return text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"


def contents(column: "pd.Series[Any]") -> str:
    present = column.dropna()
    if present.empty:
        return "nothing"
    if column.dtype.kind in "iufm":
        return f"numbers from {cell_text(present.min())} to {cell_text(present.max())}"
    counts = present.astype(object).value_counts(sort=False)
    counts.index = counts.index.map(cell_text)
    if column.dtype != "category" and is_numeric(counts.index[:1000].tolist()):
        text = counts.index[pd.to_numeric(counts.index.to_series(), errors="coerce").isna()]
        return f"numbers, and the text {', '.join(text[:MOST_LABELS])}"
    if len(counts) > MOST_LABELS:
        return f"{len(counts):,} labels, such as {', '.join(counts.index[:3])}"
    return ", ".join(f"{label} ({count:,})" for label, count in counts.items())


def p_value(p: float) -> str:
    if p == 0.001:  # the smallest that a table's shuffles can give
        return "p ≤ 0.001"
    return "p < 0.001" if p < 0.001 else f"p = {report.rounded(p, 0.01 if p > 0.1 else 0.001)}"


def in_words(answer: Answer, beside: Answer | None = None) -> tuple[str, list[str]]:
    """The estimate; then the interval and the p-value. Digits follow the narrower interval."""
    width = _width(answer)
    estimate = report.rounded(answer.estimate, min(width, _width(beside or answer)) / 100)
    low, high = (
        _limit(end, width / 100, 1 if answer.low > 0 else 0) for end in (answer.low, answer.high)
    )
    details = [f"95% CI {low} to {high}"]
    return estimate, details if answer.p is None else [*details, p_value(answer.p)]


def _limit(end: float, precision: float, null: float) -> str:
    """It keeps the digit that shows on which side of 0 it lies, or of 1 if it may be a ratio."""
    nearness = min(abs(end), abs(end - null))
    if precision / 1000 < nearness < precision:
        precision = nearness
    return report.rounded(end, precision).replace("inf", "infinity")


def _width(answer: Answer) -> float:
    """A ratio's upper end may be far off or open, which mustn't cost the lower end its digits."""
    arms = [answer.estimate - answer.low, answer.high - answer.estimate]
    shorter = min((arm for arm in arms if 0 < arm < float("inf")), default=0.0)
    return min(answer.high - answer.low, 4 * shorter) if shorter else answer.high - answer.low


def cases(study: Study) -> str:
    if (cluster := study.request.cluster) is None:
        return study.cases
    sizes = study.cluster_sizes(study["rows"].index)
    each = " to ".join(f"{size:,}" for size in sorted({sizes.min(), sizes.max()}))
    return f"{study.cases} in {counted(len(sizes), 'cluster')} ({cluster}) of {each} each"


def paragraph(study: Study) -> str:
    source = cases(study)
    if study.exclusions:
        source += f", after excluding {listed(study.exclusions)}"
    sentences = [f"We estimated the {study.aim}, from {source}.", *study.methods]
    sentences.append(f"{report.software()[:-1]}, with the random seed {study.request.seed}.")
    sentences += [f"For {name}: {text}." for name, text in study.descriptions.items()]
    if study.overall_p is not None:
        sentences.append(f"The overall test of no difference gave {p_value(study.overall_p)}.")
    within = "" if study.request.strata is None else f", adjusted for {study.request.strata},"
    for finding in study.findings:
        estimate, details = in_words(finding.main, finding.parametric)
        sentences.append(f"The {finding.quantity}{within} was {estimate} ({'; '.join(details)}).")
    return " ".join(sentences)

"""What to tell the reader when replicates, or an interval, shouldn't be taken at face value."""

from collections.abc import Iterator

import numpy as np

from helpers.core.arguments import Floats
from helpers.intervals.choose import Choice, highest_level
from helpers.intervals.evidence import Evidence
from helpers.intervals.formulas import T_INTERVALS, quantiles, t_interval

WILD = 5  # how many times its usual length a tail or a side must be to need explaining
LARGE_BIAS = 0.7  # in standard errors
SMALL_STRATA = 1.1  # the factor by which they may shrink the standard error without a word
FOR_YES_NO = (
    "Give the yes/no values themselves to np.mean, hp.mean_difference, hp.risk_ratio or "
    "hp.odds_ratio."
)


def about_replicates(evidence: Evidence) -> Iterator[str]:
    findings = evidence.findings
    if findings.score:
        if not evidence.varies:
            yield (
                "Every resample gave the same value, so the standard error of zero means nothing. "
                "The default interval treats the data as yes/no outcomes, and doesn't resample."
            )
    elif findings.is_unknowable:
        if findings.has_few_events or not findings.t_formula:
            yield (
                "A group seems to have no events, nothing but events, or only one case. Resamples "
                "can't show how far that may be from the truth, so what rests on it is left open. "
                f"Merge a tiny group with another. {FOR_YES_NO}"
            )
    elif not evidence.varies:
        yield (
            "Every resample gave the same value for an estimate, so its interval has no width. "
            "Unless it is fixed by definition, that shows too little variety in the data, and not "
            "certainty."
        )
    else:
        yield _about_shape(evidence) or _about_strata(evidence)


def about_interval(evidence: Evidence, choice: Choice, ends: Floats) -> Iterator[str]:
    findings = evidence.findings
    if all(choice.open_ends) and evidence.is_unknowable:
        if not findings.is_unknowable:
            yield (
                "The statistic has no value without one particular case or cluster, whose own "
                "variability no resample can show. So its interval is left open. Merge that "
                "group with another, or collect more of it."
            )
    elif choice.stands_in_for == choice.method:
        yield (
            f"These replicates support a level of up to {100 * highest_level(evidence):.4g}%, so a "
            "higher one is left open. Lower the level, or raise n_resamples. With few units, only "
            "more data will help."
        )
    elif any(choice.open_ends):
        if not evidence.is_one_sided:
            yield (
                "An end of the interval would be the most extreme value in the data. The truth "
                "may lie any distance beyond that, so the end is left open. Collect more data."
            )
    elif findings.rescale.link == "reciprocal" and np.isinf(ends).all():
        yield (
            "The statistic divides by a difference that may be zero, as a number needed to treat "
            "does, so it has no limits. Find the interval for the difference, and invert its ends."
        )
    elif "studentized" in choice.method:
        yield from _about_studentized(evidence, ends)
    elif choice.method in T_INTERVALS:
        if ends[0] < evidence.ordered[0] or ends[1] > evidence.ordered[-1]:
            cause = "At so high a level" if choice.stands_in_for else "With so few units"
            yield (
                f"{cause}, the t interval reaches beyond every replicate. It rests on a "
                "bell-shaped error, which the data can't confirm, and may hold impossible values. "
                "For a ratio, bootstrap its logarithm."
            )
    elif _has_large_bias(evidence):
        yield (
            "The bias is about as large as the standard error, or larger, as happens for an R² or "
            "any fit that is judged on its own data. No resample can then reach some values that "
            "may be the truth, such as zero. Use hp.cross_validate, or a permutation test."
        )
    elif evidence.varies and np.isfinite(ends).all() and ends[1] - ends[0] <= evidence.tolerance:
        yield (
            "The interval has no width, because nearly all replicates are tied. That shows "
            "coarse data, not certainty. Use a statistic that ties less, such as the mean."
        )


def _about_shape(evidence: Evidence) -> str:
    findings = evidence.findings
    side = "above" if evidence.n_below else "below"
    if evidence.is_one_sided and any(evidence.unlocated_ends(0.95)):
        return (
            f"No resample gave a value {side} the estimate, as happens for a maximum or minimum. "
            "The truth may lie any distance beyond it, so the default interval is open on that "
            "side. To close it, you need a model for the tail."
        )
    if findings.has_few_events:
        return (
            "The events seem few, or many resamples reach an end of the scale. Resamples then miss "
            "values that the data can't rule out, and the interval may be too short. "
            f"{FOR_YES_NO} With cases, strata or clusters, they get an interval that suits few "
            "events."
        )
    if evidence.is_one_sided:
        return (
            f"No resample gave a value {side} the estimate, because many are tied with it. The "
            "interval takes that value to be a limit of the scale. If it isn't one, the truth may "
            "lie beyond it."
        )
    if _has_wild_tail(evidence):
        return (
            "Some resamples gave values far from the rest. That happens for a ratio whose "
            "denominator may be near zero, and for a logistic model under separation, when a "
            "predictor splits a resample's outcomes perfectly. The standard error and the bias "
            "then mean little, and the interval may mislead. Report a difference or a score "
            "interval, or fit fewer terms."
        )
    return ""


def _about_strata(evidence: Evidence) -> str:
    sizes = evidence.design.stratum_sizes
    if not evidence.design.pools_strata:
        return ""
    factor = np.sqrt(sum(sizes) / (sum(sizes) - len(sizes)))
    if factor < SMALL_STRATA:
        return ""
    return (
        "The strata hold so few units that the standard error is too small. Multiply it by about "
        f"{factor:.2f} before you report it. The default interval already allows for this."
    )


def _about_studentized(evidence: Evidence, ends: Floats) -> Iterator[str]:
    if n_without_error := evidence.t_values.n_without_error:
        yield (
            f"The standard error was undefined in {n_without_error:,} resamples, which the "
            "studentized interval leaves out. If they are many, use 'expanded_bca'."
        )
    if np.isinf(ends).any():
        yield (
            "The studentized interval is endless, because ties give many resamples a standard "
            "error of zero. Use 'expanded_bca'."
        )
    elif evidence.findings.errors and _reaches_far(evidence, ends):
        yield (
            "A few extreme values dominate this statistic. Resamples that lack them have a "
            "tiny standard error, which makes the interval reach very far on one side. Check "
            "those values; if they are real, the data say little about the truth's size."
        )


def _reaches_far(evidence: Evidence, ends: Floats) -> bool:
    usual = 2 * evidence.standard_error
    if evidence.findings.t_formula:
        usual = np.ptp(t_interval(evidence, 0.95)) / 2
    return bool(np.abs(ends - evidence.estimate).max() > WILD * usual + evidence.tolerance)


def _has_wild_tail(evidence: Evidence) -> bool:
    """In a bell-shaped histogram, the middle 95% spans four standard deviations, and not two."""
    findings = evidence.findings
    if findings.errors or findings.t_formula or not findings.is_smooth:
        return False
    finite = evidence.finite
    if len(finite) < 100:  # too few to show a tail
        return False
    low, lower, upper, high = quantiles(finite, np.array([0.025, 0.25, 0.75, 0.975]))
    with np.errstate(over="ignore"):
        spread = evidence.standard_error if evidence.is_finite else finite.std()
    is_tied = len(np.unique(finite[: len(finite) // 2])) <= len(finite) / 10
    if evidence.tolerance < high - low < (1 if is_tied else 2) * spread:
        return True
    if is_tied:
        return False
    # Where more than a few are far out, they dwarf the middle half, or a gap cuts them off.
    if evidence.tolerance < WILD * (upper - lower) < max(high - upper, lower - low):
        return True
    middle = finite[(low <= finite) & (finite <= high)]
    middle = np.log(middle) if low > 0 and high > 1e3 * low else middle
    return not findings.noun and bool(np.diff(middle).max(initial=0) > np.ptp(middle) / 2)


def _has_large_bias(evidence: Evidence) -> bool:
    if evidence.findings.noun or evidence.findings.is_random or not evidence.design.n_units:
        return False
    is_tied = evidence.n_below + evidence.n_above < 0.9 * len(evidence.replicates)
    return not is_tied and abs(evidence.bias) > LARGE_BIAS * evidence.standard_error

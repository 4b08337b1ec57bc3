"""Reading intervals and p-values from the evidence: on one side or two, singly or all at once."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri

from helpers.core.arguments import Floats, confidence, one_of
from helpers.core.calling import Function
from helpers.intervals import formulas
from helpers.intervals.choose import Choice, choose, default_limits, highest_level
from helpers.intervals.evidence import Evidence
from helpers.intervals.formulas import SIDES, limits, quantiles

# Which ends each alternative leaves open.
OPEN_ENDS = {"two-sided": (False, False), "greater": (False, True), "less": (True, False)}
REMOVED = {
    "widened_percentile": "expanded",
    "widened_bca": "expanded_bca",
    "widened_studentized": "studentized",
}
HALVINGS = 24
SMALLEST_P = 1e-12  # 1 − p has few digits left below this


@dataclass(frozen=True)
class Reading:
    """One entry's interval. A one-sided one is an end of the two-sided interval at `level`."""

    evidence: Evidence
    choice: Choice
    level: float
    both: Floats
    alternative: str
    is_joint: bool

    @property
    def ends(self) -> Floats:
        return np.where(OPEN_ENDS[self.alternative], SIDES * np.inf, self.both)

    @property
    def kind(self) -> str:
        return "simultaneous " * self.is_joint + "one-sided " * (self.alternative != "two-sided")

    @property
    def precision(self) -> float:
        """The last digit of an end that is worth showing."""
        if self.monte_carlo_error:
            return self.monte_carlo_error
        finite = self.both[np.isfinite(self.both)]
        return float(np.ptp(finite) if len(finite) == 2 else np.abs(finite).sum()) / 100

    @cached_property
    def monte_carlo_error(self) -> float:
        """About how far another seed would move an end. It is the larger of the two."""
        evidence = self.evidence
        method = self.choice.method
        if all(self.choice.open_ends) or not formulas.uses_resamples(method) or not evidence.varies:
            return 0.0
        n = len(evidence.replicates)
        by_percentiles = method in formulas.BY_PERCENTILES
        tails = formulas.percentiles(evidence, method if by_percentiles else "", self.level)
        # The count of replicates beyond an end is binomial, and BCa's z₀ varies too.
        z = ndtri(np.clip(tails, 1 / n, 1 - 1 / n))
        variance = ndtr(z) * ndtr(-z) * 2 * np.pi * np.exp(z**2) + 2 * np.pi * ("bca" in method)
        step = 2 * np.sqrt(variance / n)
        if by_percentiles:
            ends = [quantiles(evidence.ordered, ndtr(z + side * step)) for side in SIDES]
        else:
            levels = np.clip(1 - 2 * ndtr(z[0] + SIDES * step), 0.01, 1)
            ends = [limits(evidence, method, level) for level in levels]
        with np.errstate(invalid="ignore"):
            moves = np.abs(ends[1] - ends[0]) / 4
        return float(moves[np.isfinite(moves)].max(initial=evidence.typical_spread / np.sqrt(n)))


def read(
    entries: list[Evidence],
    method: str,
    confidence_level: float,
    alternative: str = "two-sided",
    standard_error: Function | None = None,
    simultaneous: bool = False,
) -> list[Reading]:
    """The arguments are those of `BootstrapResult.interval`."""
    one_of("alternative", alternative, OPEN_ENDS)
    one_of("simultaneous", simultaneous, (True, False))
    level = confidence(confidence_level)
    if alternative != "two-sided" and level <= 0.5:
        raise ValueError("A one-sided interval needs a confidence_level above 0.5.")
    if method == "wilson" and all(entry.offers("newcombe") for entry in entries):
        method = "newcombe"  # which is made of two of Wilson's
    if method != "auto":
        _check_method(entries, method)
    if standard_error is not None:
        if method != "studentized":
            raise ValueError("standard_error is used only by method='studentized'. Name that too.")
        entries = [replace(entry, own_error=standard_error) for entry in entries]
    each_level = level if alternative == "two-sided" else 2 * level - 1
    is_joint = simultaneous and len(entries) > 1
    if lacks_replicates(entries, "percentile" if is_joint else method, each_level):
        raise ValueError(
            f"{max(len(entry.replicates) for entry in entries):,} replicates are too few to locate "
            f"the ends of a {100 * level:g}% interval. Raise n_resamples."
        )
    if is_joint:
        each_level = max(each_level, _level_for_each(entries, level, alternative))

    readings = []
    for entry in entries:
        choice = choose(entry, each_level) if method == "auto" else Choice(method, "")
        if method == "auto":
            ends = default_limits(entry, choice, each_level)
        else:
            ends = limits(entry, method, each_level)
        readings.append(
            Reading(entry, choice, each_level, entry.cleaned(ends), alternative, is_joint)
        )
    return readings


def lacks_replicates(entries: list[Evidence], method: str, level: float) -> bool:
    """A score interval or a t interval needs none."""
    if formulas.enough(max(len(entry.replicates) for entry in entries), level):
        return False
    methods = [choose(entry).method if method == "auto" else method for entry in entries]
    return any(map(formulas.uses_resamples, methods))


def p_value(evidence: Evidence, null: float, alternative: str) -> float:
    """Halve the range of levels, until the default interval only just excludes `null`."""
    usual = choose(evidence)
    holds = SMALLEST_P
    if formulas.uses_resamples(usual.method):
        holds = min(1, 2 / (len(evidence.replicates) + 1))
    if "expanded" in usual.method and not evidence.findings.noun:
        # Further out a t interval stands in, and it may be on the wrong scale for this statistic.
        holds = max(holds, 1 - highest_level(evidence))
    excludes = 1.0
    side = ""  # the alternative that the data favour
    for _ in range(HALVINGS):
        alpha = np.sqrt(holds * excludes)
        choice = choose(evidence, 1 - alpha)
        low, high = evidence.cleaned(default_limits(evidence, choice, 1 - alpha))
        if low - evidence.tolerance <= null <= high + evidence.tolerance:
            holds = alpha
        else:
            excludes = alpha
            side = "greater" if null < low else "less"
    excludes = float(f"{excludes:.5g}")  # the halving found no more digits than these
    if alternative == "two-sided" or (not side and any(usual.open_ends)):
        return float(excludes)
    return float(excludes / 2 if alternative == side else 1 - excludes / 2)


def check_null(evidence: Evidence, null: float) -> None:
    """A value that no interval can hold would always be rejected."""
    if null == 0 and evidence.stops_at_zero:
        raise ValueError(
            "The replicates come up to 0 but never pass it, as for an R² or an absolute value. "
            "No interval of theirs can hold 0, even with no effect, so it gives no p-value. "
            "Use hp.permutation_test, or bootstrap a statistic that can have either sign."
        )
    score = evidence.findings.score
    if not score or score.method != "wilson":
        return
    low, high = np.sort(evidence.findings.rescale(score.values))
    if not low < null < high:
        raise ValueError(
            "The data are yes/no, and the interval supposes that no other value is possible, so "
            f"one case can rule out a mean of {null:g}. Give a null that lies between the two "
            "values. If these are changes, use hp.permutation_test with scheme='signs'."
        )


def check_name(method: object) -> None:
    if isinstance(method, str) and method in REMOVED:
        raise ValueError(
            f"There is no longer a {method!r} interval. Leave the method out for the default, or "
            f"name {REMOVED[method]!r}, from which it was made."
        )
    if isinstance(method, float):
        raise ValueError(f"The first argument is the method. Write confidence_level={method}.")
    one_of("method", method, ("auto", *formulas.NAMES))


def _check_method(entries: list[Evidence], method: str) -> None:
    check_name(method)
    if not all(entry.offers(method) for entry in entries):
        allowed = [name for name in formulas.NAMES if all(e.offers(name) for e in entries)]
        raise ValueError(
            f"The {method} interval isn't valid for {entries[0].design.description}, with this "
            f"statistic. Use 'auto' or one of {', '.join(map(repr, allowed))}."
        )


def _level_for_each(entries: list[Evidence], level: float, alternative: str) -> float:
    """The two-sided level that each interval needs for all to hold together.

    In each resample, take the largest |replicate − estimate| / SE. That percentile of these
    maxima replaces 1.96 (the max-T method; Westfall and Young, 1993).
    """
    is_any_defined = np.logical_or.reduce([~np.isnan(entry.in_each_resample) for entry in entries])
    largest = np.zeros(is_any_defined.sum())
    n_unscaled = 0
    for entry in entries:
        if entry.is_finite and entry.varies:
            t = (entry.in_each_resample[is_any_defined] - entry.estimate) / entry.standard_error
            largest = np.fmax(largest, {"greater": t, "less": -t}.get(alternative, np.abs(t)))
        elif entry.findings.score or not entry.is_finite:
            n_unscaled += 1
    # An entry with no usable standard error gets an equal share of the misses (Bonferroni).
    share = (1 - level) / len(entries)
    multiplier = np.quantile(largest, level + n_unscaled * share)
    for_unscaled = 1 - share * (1 if alternative == "two-sided" else 2) if n_unscaled else 0
    return float(max(1 - 2 * ndtr(-multiplier), for_unscaled))

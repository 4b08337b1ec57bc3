"""Which interval is the default, and why. Everything that prints or tests one asks `choose`."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, stdtr

from helpers.core.arguments import Floats
from helpers.intervals.evidence import Evidence
from helpers.intervals.formulas import SIDES, T_INTERVALS, limits

FEW_DEGREES_OF_FREEDOM = 5 - 1e-9  # under 5, but for rounding
USUAL_LEVEL = 0.95  # the method is chosen at this one, so that intervals of all levels nest
OFF_CENTRE = 0.42  # the share of replicates on the thinner side of the estimate


class Choice(NamedTuple):
    method: str
    because: str
    open_ends: tuple[bool, bool] = (False, False)  # whether the data can't locate each end
    stands_in_for: str = ""  # the usual method, at a level that its replicates don't reach


def choose(evidence: Evidence, level: float = USUAL_LEVEL) -> Choice:
    """The usual method, as far out as its replicates reach."""
    usual = _usual(evidence, level)
    if level <= USUAL_LEVEL or "expanded" not in usual.method or all(usual.open_ends):
        return usual
    if level <= highest_level(evidence):
        return usual
    because = "the replicates don't reach this level"
    if _has_t_interval(evidence):
        return Choice(evidence.t_method, because, usual.open_ends, usual.method)
    return Choice(usual.method, because, (True, True), usual.method)


def _usual(evidence: Evidence, level: float) -> Choice:
    """The first rule that applies decides."""
    findings = evidence.findings
    design = evidence.design
    if findings.score:
        return Choice(findings.score.method, findings.score.because)
    if evidence.is_unknowable:
        return Choice(design.default_method, "no resample can show the uncertainty", (True, True))

    open_ends = evidence.unlocated_ends(level)
    if not any(evidence.unlocated_ends(USUAL_LEVEL)) and _has_few_units(evidence):
        return Choice(evidence.t_method, "there are too few units to resample", open_ends)
    if findings.has_lopsided_error:
        if np.isfinite(limits(evidence, "studentized", USUAL_LEVEL)).all():
            return Choice("studentized", f"the error of {findings.noun} is often skewed")
        return Choice("expanded_bca", "too many resamples have a standard error of zero")
    if _is_off_centre(evidence):
        return Choice("expanded_bca", "most replicates lie on one side of the estimate", open_ends)
    if design.default_method == "expanded":
        return Choice("expanded", "it allows for the size of the sample", open_ends)
    return Choice(design.default_method, "it suits this way of drawing", open_ends)


def default_limits(evidence: Evidence, choice: Choice, level: float) -> Floats:
    """The chosen interval, with its open ends, and kept to the values that are possible."""
    if all(choice.open_ends):
        return SIDES * np.inf
    ends = limits(evidence, choice.method, level)
    if choice.stands_in_for:  # it must hold the intervals of lower levels
        usual = limits(evidence, choice.stands_in_for, level)
        ends = np.array([min(ends[0], usual[0]), max(ends[1], usual[1])])
    if choice.method in (*T_INTERVALS, "studentized"):
        ends = np.clip(ends, *evidence.findings.bounds)
    return np.where(choice.open_ends, SIDES * np.inf, ends)


def highest_level(evidence: Evidence) -> float:
    """Past this level, an expanded interval is too short.

    Its percentiles then lie beyond the last replicate. More replicates don't help a small sample,
    whose resamples have too thin a tail unless there are 1.2·z² degrees of freedom: 8 for 99%.
    """
    last_z = -ndtri(1 / (len(evidence.replicates) + 1))
    below = stdtr(evidence.degrees_of_freedom, last_z / evidence.inflation)
    if evidence.findings.is_smooth:
        below = min(below, ndtr(np.sqrt(_degrees_of_freedom(evidence) / 1.2)))
    return max(USUAL_LEVEL, float(2 * below - 1))


def _degrees_of_freedom(evidence: Evidence) -> float:
    formula = evidence.findings.t_formula
    return formula.degrees_of_freedom if formula else evidence.t_degrees_of_freedom


def _has_t_interval(evidence: Evidence) -> bool:
    """A median has none, as the jackknife can't find its standard error."""
    if not evidence.t_method or not evidence.findings.is_smooth:
        return False
    return bool(evidence.findings.t_formula) or evidence.t_formula.error > 0


def _has_few_units(evidence: Evidence) -> bool:
    if not evidence.t_method or not evidence.findings.is_smooth:
        return False
    return _degrees_of_freedom(evidence) < FEW_DEGREES_OF_FREEDOM and _has_t_interval(evidence)


def _is_off_centre(evidence: Evidence) -> bool:
    """A statistic that imputes is off-centre by chance. An infinite one has no skew to measure."""
    findings = evidence.findings
    if findings.noun or findings.is_random or not evidence.is_finite:
        return False
    if evidence.stops_at_zero and abs(evidence.estimate) < evidence.standard_error:
        return False  # a square that is nearly 0 has no room below it, and BCa would shrink to it
    thinner_side = min(evidence.share_below, 1 - evidence.share_below)
    return thinner_side < OFF_CENTRE and "expanded_bca" in evidence.design.methods

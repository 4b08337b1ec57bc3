"""Which interval is the default, and why. Everything that prints or tests one asks `choose`."""

from typing import NamedTuple

import numpy as np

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


def choose(evidence: Evidence, level: float = USUAL_LEVEL) -> Choice:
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
    if choice.method in (*T_INTERVALS, "studentized"):
        ends = np.clip(ends, *evidence.findings.bounds)
    return np.where(choice.open_ends, SIDES * np.inf, ends)


def _has_few_units(evidence: Evidence) -> bool:
    """A median has no t interval, as the jackknife can't find its standard error."""
    if not evidence.t_method or not evidence.findings.is_smooth:
        return False
    if formula := evidence.findings.t_formula:
        return formula.degrees_of_freedom < FEW_DEGREES_OF_FREEDOM
    return evidence.t_degrees_of_freedom < FEW_DEGREES_OF_FREEDOM and evidence.t_formula.error > 0


def _is_off_centre(evidence: Evidence) -> bool:
    """A statistic that imputes is off-centre by chance. An infinite one has no skew to measure."""
    findings = evidence.findings
    if findings.noun or findings.is_random or not evidence.is_finite:
        return False
    thinner_side = min(evidence.share_below, 1 - evidence.share_below)
    return thinner_side < OFF_CENTRE and "expanded_bca" in evidence.design.methods

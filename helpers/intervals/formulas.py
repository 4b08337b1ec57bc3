"""The textbook intervals. Each bootstrap one follows Efron and Tibshirani (1993), chapters 12-14.

Each takes the evidence about one estimate and a confidence level, and returns a low and a high end.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from helpers.core.arguments import Floats

if TYPE_CHECKING:
    from helpers.intervals.evidence import Evidence

EFRON = "Efron and Tibshirani, 1993"
# Each method's name, and where it was published.
NAMES = {
    "normal": ("normal bootstrap", EFRON),
    "basic": ("basic bootstrap", "Davison and Hinkley, 1997"),
    "percentile": ("percentile", EFRON),
    "expanded": ("expanded percentile bootstrap", "Hesterberg, 2015"),
    "bca": ("BCa bootstrap", EFRON),
    "expanded_bca": ("expanded BCa bootstrap", f"{EFRON}; Hesterberg, 2015"),
    "studentized": ("studentized bootstrap", EFRON),
    "symmetric_studentized": ("symmetric studentized bootstrap", "Hall, 1988"),
    "student": ("Student t", "Student, 1908"),
    "welch": ("Welch t", "Welch, 1947"),
    "jackknife_t": ("jackknife t", "Tukey, 1958"),
    "rescaled_t": ("bootstrap-SE t", f"{EFRON}; Rao and Wu, 1988"),
    "bell_mccaffrey": ("Bell-McCaffrey t", "Bell and McCaffrey, 2002"),
    "wilson": ("Wilson score", "Wilson, 1927"),
    "newcombe": ("Newcombe hybrid score", "Newcombe, 1998"),
    "tango": ("Tango score", "Tango, 1998"),
    "koopman": ("Koopman score", "Koopman, 1984"),
    "nam_blackwelder": ("Nam-Blackwelder score", "Nam and Blackwelder, 2002"),
    "cornfield": ("Cornfield score", "Cornfield, 1956"),
}
SIDES = np.array([-1.0, 1.0])
T_INTERVALS = ("student", "welch", "bell_mccaffrey", "jackknife_t", "rescaled_t")


def normal_quantile(level: float) -> float:
    """1.96 for a level of 0.95."""
    return float(ndtri((1 + level) / 2))


def t_quantile(level: float, degrees_of_freedom: float) -> float:
    return float(stdtrit(degrees_of_freedom, (1 + level) / 2))


def satterthwaite(variances: Floats, sizes: Floats) -> float:
    """The degrees of freedom of a sum of variances v: (Σv)² / Σ(v²/(n − 1))."""
    shares = variances / variances.sum()
    return float(1 / np.sum(shares**2 / (sizes - 1)))


def expanded_quantile(evidence: "Evidence", level: float) -> float:
    """What replaces 1.96 in a small sample: √(n/(n − 1)) times Student's t (Hesterberg, 2015)."""
    return evidence.inflation * t_quantile(level, evidence.degrees_of_freedom)


def percentiles(evidence: "Evidence", method: str, level: float) -> Floats:
    """Where the ends of a percentile or BCa interval lie among the replicates, from 0 to 1.

    They are Φ(−z) and Φ(z), which for z = 1.96 are 2.5% and 97.5%. BCa moves them to
    Φ(z₀ + (z₀ ± z) / (1 − a(z₀ ± z))). Its z₀ corrects for bias, and its acceleration a for skew.
    """
    z = expanded_quantile(evidence, level) if "expanded" in method else normal_quantile(level)
    if "bca" not in method:
        return ndtr(SIDES * z)
    half_step = 0.5 / len(evidence.replicates)
    z0 = ndtri(np.clip(evidence.share_below, half_step, 1 - half_step))
    shifted = z0 + SIDES * z
    # Past its pole the formula would jump to the other tail; the last replicate is its limit.
    divisor = np.maximum(1 - evidence.jackknife.acceleration * shifted, 1e-12)
    return ndtr(z0 + shifted / divisor)


def normal(evidence: "Evidence", level: float) -> Floats:
    """estimate ± z·SE, where SE is the standard deviation of the replicates."""
    return around(evidence.estimate, normal_quantile(level) * evidence.standard_error)


def basic(evidence: "Evidence", level: float) -> Floats:
    """The percentile interval, mirrored about the estimate."""
    with np.errstate(invalid="ignore"):
        return 2 * evidence.estimate - limits(evidence, "percentile", level)[::-1]


def studentized(evidence: "Evidence", level: float) -> Floats:
    """From estimate − t*(97.5%)·SE to estimate − t*(2.5%)·SE, for a level of 0.95.

    Each t* is (replicate − estimate) / SE*, where SE* is that resample's own standard error.
    """
    t = evidence.t_values
    rank = rank_of_tail(len(t.ordered), level)
    return t.limits(t.ordered[[-rank, rank - 1]])


def symmetric_studentized(evidence: "Evidence", level: float) -> Floats:
    """estimate ± SE times the 95th percentile of |t*|, for a level of 0.95."""
    t = evidence.t_values
    rank = rank_of_tail(len(t.ordered), 2 * level - 1)
    return t.limits(-SIDES * t.sizes[-rank])


def t_interval(evidence: "Evidence", level: float) -> Floats:
    """The interval of a first course: estimate ± t·SE."""
    formula = evidence.t_formula
    margin = t_quantile(level, formula.degrees_of_freedom) * formula.error
    return evidence.from_t_scale(around(formula.estimate, margin))


FORMULAS: dict[str, Callable[["Evidence", float], Floats]] = {
    "normal": normal,
    "basic": basic,
    "studentized": studentized,
    "symmetric_studentized": symmetric_studentized,
    **dict.fromkeys(T_INTERVALS, t_interval),
}
BY_PERCENTILES = ("percentile", "expanded", "bca", "expanded_bca")
TEXTBOOK_METHODS = ("normal", "basic", *BY_PERCENTILES, "studentized")


def limits(evidence: "Evidence", method: str, level: float) -> Floats:
    """The ends of the interval of this name."""
    score = evidence.findings.score
    if score and method == score.method:
        return evidence.findings.rescale.ends(score.ends(level))
    if len(evidence.replicates) < 2:
        return SIDES * np.inf
    if method in BY_PERCENTILES:
        return quantiles(evidence.ordered, percentiles(evidence, method, level))
    return FORMULAS[method](evidence, level)


def uses_resamples(method: str) -> bool:
    return method in (*TEXTBOOK_METHODS, "symmetric_studentized", "rescaled_t")


def quantiles(ordered: Floats, shares: Floats) -> Floats:
    """As `np.quantile`, for sorted values, which may be infinite."""
    found = []
    for position in (shares * (len(ordered) - 1)).tolist():
        lower = float(ordered[int(position)])
        upper = float(ordered[int(position) + (position % 1 > 0)])
        found.append(lower if abs(lower) == np.inf else lower + position % 1 * (upper - lower))
    return np.array(found)


def rank_of_tail(n_values: int, level: float) -> int:
    """250 for 10,000 values at a level of 0.95. There is no interpolation, as t can be infinite."""
    return int((n_values - 1) * (1 - level) / 2) + 1


def around(estimate: float, margin: float) -> Floats:
    return estimate + SIDES * margin if np.isfinite(margin) else SIDES * np.inf


def enough(n_replicates: int, level: float) -> bool:
    """Whether at least one replicate is expected beyond each end."""
    return (n_replicates + 1) * (1 - level) / 2 >= 1 - 1e-9

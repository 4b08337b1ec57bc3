"""One estimate with its replicates, and what the formulas ask of them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from helpers.core.arguments import Floats
from helpers.core.calling import Function
from helpers.core.ties import tie_tolerance
from helpers.intervals.findings import Design, Errors, Findings, Rescale, TFormula
from helpers.intervals.formulas import T_INTERVALS
from helpers.intervals.influence import Influence

# An untied maximum is in at most 75% of resamples, and a tied one in at least 86%.
TIED_SHARE = 0.8
FITTING_ERROR = 1e-9  # in standard errors: how far from 0 a solver may leave a true 0
LARGEST_REAL_T = 1e6  # only a standard error that is a rounded zero gives a larger t
# Each scale for a jackknife's t interval, and the way back from it.
SCALES = {"log": (np.log, np.exp), "fisher": (np.arctanh, np.tanh)}


@dataclass
class Evidence:
    """The two functions run the statistic again, so they are called only if an interval must."""

    estimate: float
    in_each_resample: Floats  # NaN where it was undefined
    design: Design
    findings: Findings
    leave_one_out: Callable[[], list[Floats]] = list  # an array for each stratum
    find_errors: Callable[[Function | None], Errors] | None = None
    own_error: Function | None = None  # the caller's formula for a standard error

    @cached_property
    def replicates(self) -> Floats:
        undefined = np.isnan(self.in_each_resample)
        return self.in_each_resample[~undefined] if undefined.any() else self.in_each_resample

    @property
    def n_undefined(self) -> int:
        return len(self.in_each_resample) - len(self.replicates)

    @cached_property
    def ordered(self) -> Floats:
        return np.sort(self.replicates)

    @cached_property
    def finite(self) -> Floats:
        """The finite replicates, in order."""
        return self.ordered if self.is_finite else self.ordered[np.isfinite(self.ordered)]

    @cached_property
    def tolerance(self) -> float:
        """How far a replicate can be from the estimate through rounding alone."""
        return tie_tolerance(self.estimate, self.replicates, self.design.amplification)

    def cleaned(self, values: Floats | float) -> Floats:
        """With 0 for what only rounding keeps from it. A ratio's tiny limit is real, and stays."""
        may_be_zero = (self.ordered[:1] <= 0).any() or self.findings.null == 0
        slack = max(self.tolerance, FITTING_ERROR * self.typical_spread)
        return np.where(may_be_zero & (np.abs(values) <= slack), 0.0, values)

    @cached_property
    def n_below(self) -> int:
        return int(np.count_nonzero(self.replicates < self.estimate - self.tolerance))

    @cached_property
    def n_above(self) -> int:
        return int(np.count_nonzero(self.replicates > self.estimate + self.tolerance))

    @property
    def share_below(self) -> float:
        """The share of replicates below the estimate, with ties counted half."""
        return 0.5 + (self.n_below - self.n_above) / (2 * len(self.replicates))

    @property
    def varies(self) -> bool:
        return self.n_below + self.n_above > 0

    @cached_property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.estimate) and np.isfinite(self.replicates).all())

    @cached_property
    def standard_error(self) -> float:
        if len(self.replicates) < 2:
            return np.nan
        if not self.varies:
            return 0.0
        with np.errstate(invalid="ignore", over="ignore"):
            spread = float(self.replicates.std(ddof=1))
        return spread if spread < np.inf else np.inf

    @cached_property
    def typical_spread(self) -> float:
        """The standard error that the middle half of the replicates implies."""
        finite = self.finite
        if not self.varies or not len(finite):
            return 0.0
        middle_half = finite[3 * len(finite) // 4] - finite[len(finite) // 4]
        return float(middle_half / 1.35 or finite.std())

    @cached_property
    def bias(self) -> float:
        if len(self.replicates) < 2 or not self.varies:
            return self.standard_error
        with np.errstate(invalid="ignore", over="ignore"):
            return float(self.replicates.mean() - self.estimate)

    @cached_property
    def jackknife(self) -> Influence:
        return self._influence(self.leave_one_out())

    @property
    def degrees_of_freedom(self) -> float:
        if len(self.design.stratum_sizes) > 1:
            return self.jackknife.degrees_of_freedom
        return self.design.n_units - 1

    @property
    def t_degrees_of_freedom(self) -> float:
        return min(self.degrees_of_freedom, self.findings.most_degrees_of_freedom)

    @property
    def inflation(self) -> float:
        """What restores the standard error, since resampling gives (n − 1)/n of the variance."""
        if len(self.design.stratum_sizes) > 1:
            return self.jackknife.inflation
        return (self.design.n_units / (self.design.n_units - 1)) ** 0.5

    @property
    def is_unknowable(self) -> bool:
        """A statistic that needs one particular unit is undefined in a quarter of resamples."""
        if self.findings.is_unknowable or len(self.replicates) < 2:
            return True
        if self.findings.t_formula or not self.has_jackknife:
            return False
        return 5 * self.n_undefined > len(self.replicates) and self.jackknife.rests_on_one_unit

    @property
    def has_jackknife(self) -> bool:
        return "jackknife_t" in self.design.methods and bool(self.design.stratum_sizes)

    @property
    def t_method(self) -> str:
        """The name of its t interval, if it has one."""
        if self.findings.t_formula:
            return self.findings.t_formula.method
        if not self.has_jackknife or not np.isfinite(self.estimate):
            return ""
        # Where strata are pooled, leaving out a unit would change its stratum's weight.
        return "rescaled_t" if self.design.pools_strata else "jackknife_t"

    def offers(self, method: str) -> bool:
        if method in T_INTERVALS:
            return method == self.t_method
        score = self.findings.score
        own = score.method if score else "studentized" if self.findings.errors else ""
        return method in (*self.design.methods, own)

    @property
    def is_one_sided(self) -> bool:
        """Whether it is like a maximum or minimum, which no resample can pass."""
        if self.findings.noun or self.design.default_method == "percentile" or not self.is_finite:
            return False
        return self.varies and min(self.n_below, self.n_above) == 0

    @property
    def stops_at_zero(self) -> bool:
        """Whether 0 is near, and yet no replicate reaches it, as for a square."""
        if self.findings.noun or not self.is_finite or not self.varies:
            return False
        sizes = np.sign(self.estimate) * self.replicates
        is_near = abs(self.estimate) < 2.5 * self.standard_error
        return is_near and bool(0 < sizes.min() < 0.1 * np.median(sizes))

    def unlocated_ends(self, level: float) -> tuple[bool, bool]:
        """Whether each end is an untied extreme, beyond which the truth may lie at any distance."""
        low, high = (share > (1 - level) / 2 for share in self.findings.at_extremes)
        # An estimate of exactly 0, as for an I², is at the end of its scale.
        if not self.is_one_sided or not self.estimate:
            return low, high
        if self.n_below + self.n_above > (1 - TIED_SHARE) * len(self.replicates):
            return low or not self.n_below, high or not self.n_above
        return low, high

    @cached_property
    def t_formula(self) -> TFormula:
        """The statistic's own, or else Tukey's, from the jackknife."""
        if self.findings.t_formula:
            return self.findings.t_formula
        estimate = float(self._to_t_scale(self.estimate))
        if self.t_method == "rescaled_t":
            with np.errstate(invalid="ignore"):
                spread = self.inflation * self._to_t_scale(self.replicates).std(ddof=1)
            return TFormula("rescaled_t", estimate, spread, self.t_degrees_of_freedom)
        error = self._influence(list(map(self._to_t_scale, self.leave_one_out()))).standard_error
        return TFormula("jackknife_t", estimate, error, self.t_degrees_of_freedom)

    def from_t_scale(self, ends: Floats) -> Floats:
        rescale = self.findings.rescale
        if self.findings.t_formula:
            return rescale.ends(ends)
        if scale := SCALES.get(self.findings.jackknife_scale):
            return np.sort(rescale.intercept + rescale.slope * scale[1](ends))
        return ends

    @cached_property
    def t_values(self) -> "TValues":
        if (errors := self.findings.errors) and not self.own_error:
            return TValues(errors, self.design, self.findings.rescale, self.findings.lowest)
        if self.find_errors is None:
            raise ValueError(
                "This result was pickled or copied, so it doesn't hold the statistic that "
                "this interval needs. Run the bootstrap again."
            )
        lowest = self.findings.bounds[0] if errors and self.findings.lowest == 0 else -np.inf
        return TValues(self.find_errors(self.own_error), self.design, Rescale(), lowest)

    def _to_t_scale(self, values: Floats | float) -> Floats:
        rescale = self.findings.rescale
        if scale := SCALES.get(self.findings.jackknife_scale):
            with np.errstate(divide="ignore", invalid="ignore"):
                return scale[0]((np.asarray(values) - rescale.intercept) / rescale.slope)
        return np.asarray(values)

    def _influence(self, strata: list[Floats]) -> Influence:
        sizes = np.array(self.design.stratum_sizes)
        return Influence(strata, sizes, self.tolerance, self.findings.compares_groups)


class TValues:
    """t* = (replicate − estimate) / SE* for each resample, in order."""

    def __init__(self, errors: Errors, design: Design, rescale: Rescale, lowest: float) -> None:
        self.errors = errors
        self.rescale = rescale
        self._lowest = lowest
        tolerance = tie_tolerance(errors.estimate, errors.replicates, design.amplification)
        with np.errstate(divide="ignore", invalid="ignore"):
            moves = errors.replicates - errors.estimate
            t = moves / np.where(errors.of_resamples <= tolerance, 0, errors.of_resamples)
        t[np.abs(t) > LARGEST_REAL_T] *= np.inf
        t[np.abs(moves) <= tolerance] = 0
        self.ordered = np.sort(t[~np.isnan(t)])
        self.n_without_error = int((np.isnan(t) & ~np.isnan(errors.replicates)).sum())
        if len(self.ordered) < 2 or not np.isfinite(errors.of_data):
            raise ValueError(
                "The statistic's standard error is undefined for these data, so there is no "
                "studentized interval. Use method='expanded_bca'."
            )

    @cached_property
    def sizes(self) -> Floats:
        return np.sort(np.abs(self.ordered))

    def limits(self, t: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            ends = self.errors.estimate - np.where(np.isinf(t), t, t * self.errors.of_data)
        return self.rescale.ends(np.maximum(ends, self._lowest))

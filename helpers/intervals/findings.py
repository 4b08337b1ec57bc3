"""Plain records of how replicates were made, and of what is known about their statistic."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.core.arguments import Floats
from helpers.intervals.scores import Score

LINKS: dict[str, Callable[[Floats], Floats]] = {
    "identity": np.asarray,
    "log": np.log,
    "root": np.sqrt,
    "reciprocal": np.reciprocal,
}


@dataclass(frozen=True)
class Design:
    """How the replicates were made. The defaults suit draws from a fitted model."""

    description: str  # of the resamples
    n_units: int = 0
    methods: tuple[str, ...] = ("percentile",)
    default_method: str = "percentile"
    stratum_sizes: tuple[int, ...] = ()  # in units. Groups that are compared count as strata.
    pools_strata: bool = False  # whether the statistic may add up strata, and not compare them
    amplification: float = 1.0  # of rounding error
    interval_name: str = "CI"
    details: str = ""  # what a paper must add to the description


@dataclass(frozen=True)
class Rescale:
    """From a known statistic to the caller's: intercept + slope · link(value)."""

    link: str = "identity"
    intercept: float = 0.0
    slope: float = 1.0

    def __call__(self, values: Any) -> Floats:
        with np.errstate(all="ignore"):
            return self.intercept + self.slope * LINKS[self.link](np.asarray(values, float))

    def ends(self, ends: Floats) -> Floats:
        """An interval on the new scale. The reciprocal of one that holds zero has no limits."""
        if self.link == "reciprocal" and ends[0] <= 0 <= ends[1]:
            return np.array([-np.inf, np.inf])
        return np.sort(self(ends))


@dataclass(frozen=True)
class TFormula:
    """What a t interval is made from."""

    method: str
    estimate: float
    error: float
    degrees_of_freedom: float


@dataclass(frozen=True)
class Errors:
    """What a studentized interval is made from."""

    estimate: float
    of_data: float  # the standard error
    replicates: Floats
    of_resamples: Floats  # the standard error within each resample


@dataclass(frozen=True)
class Findings:
    """What is known of one entry of a statistic, beyond its replicates."""

    noun: str = ""  # such as "a mean". It is empty if the statistic isn't a known one.
    null: float = np.nan  # its value when there is no effect
    bounds: tuple[float, float] = (-np.inf, np.inf)  # of the values that it can take
    is_smooth: bool = True  # whether a small change in the data changes it a little
    compares_groups: bool = False
    keeps_strata_apart: bool = False  # whether each of its groups lies in one stratum
    most_degrees_of_freedom: float = np.inf  # where only some of the units bear on it
    has_lopsided_error: bool = False
    has_few_events: bool = False
    is_random: bool = False  # whether two calls give two values
    is_unknowable: bool = False  # whether no resample can show how much it varies
    # The shares of replicates that equal the data's own lowest and highest value, if it is untied.
    at_extremes: tuple[float, float] = (0.0, 0.0)
    jackknife_scale: str = ""  # "log" or "fisher" where its t interval needs that scale
    # The rest are on the scale of the known statistic, which `rescale` turns into the entry's.
    rescale: Rescale = Rescale()
    lowest: float = -np.inf
    score: Score | None = None
    t_formula: TFormula | None = None
    errors: Errors | None = None

    @classmethod
    def from_dict(cls, fields: dict[str, Any]) -> "Findings":
        """The reverse of `dataclasses.asdict`."""
        kinds = {"rescale": Rescale, "score": Score, "t_formula": TFormula, "errors": Errors}
        nested = {name: kind(**fields[name]) for name, kind in kinds.items() if fields[name]}
        return cls(**(fields | nested))

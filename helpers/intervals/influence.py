"""What the jackknife says about one estimate: its skew, and each stratum's part in its variance."""

import numpy as np

from helpers.core.arguments import Floats, Rows
from helpers.intervals.formulas import satterthwaite

TINY_GROUP = 5


class Influence:
    """`strata` holds the leave-one-out values of each stratum, which has `sizes` units.

    Attributes:
        standard_error: The jackknife's. It is infinite if some value isn't finite.
        acceleration: BCa's a = Σd³ / (6(Σd²)^1.5), where d is each unit's pull on the estimate.
        degrees_of_freedom: Satterthwaite's, which follow each stratum's share of the variance.
        inflation: √(n/(n − 1)), averaged over the strata by those shares.
        rests_on_one_unit: Whether the statistic has no value without some particular unit.
    """

    def __init__(
        self, strata: list[Floats], sizes: Rows, tolerance: float, compares_groups: bool = False
    ) -> None:
        strata = [values for values, size in zip(strata, sizes, strict=True) if size > 1]
        n = sizes[sizes > 1].astype(float)
        every = np.concatenate(strata)
        self.rests_on_one_unit = bool(0 < np.isnan(every).mean() < 0.5)

        pulls = [_pulls(values, tolerance) for values in strata]
        largest = max(np.abs(own).max() for own in pulls)
        pulls = [own / (largest or 1) for own in pulls]  # so that the cubes can't overflow
        d = np.concatenate(pulls)
        self.acceleration = float((d**3).sum() / (6 * max(float(d @ d), 1.0) ** 1.5))

        variances = np.array([own @ own * len(own) / (len(own) - 1) for own in pulls])
        is_finite = np.isfinite(every).all()
        self.standard_error = float(largest * np.sqrt(variances.sum())) if is_finite else np.inf
        # Where the jackknife sees nothing, the strata are taken to count alike.
        shares = variances / variances.sum() if largest else np.full(len(n), 1 / len(n))
        self.degrees_of_freedom = satterthwaite(shares, n)
        if compares_groups and len(sizes) == 2 and n.min() < TINY_GROUP:
            # A group of two or three often shows far too little spread, hiding what rests on it.
            self.degrees_of_freedom = min(self.degrees_of_freedom, satterthwaite(1 / n, n))
        # A stratum of one unit never varies in a resample, and is taken to vary as the others do.
        self.inflation = float(np.sqrt(sizes.sum() / n.sum() / np.sum(shares * (n - 1) / n)))


def _pulls(values: Floats, tolerance: float) -> Floats:
    """d = (n − 1)/n · (mean leave-one-out value − the value without this unit)."""
    is_finite = np.isfinite(values)
    finite = values[is_finite]
    pulls = np.zeros(len(values))
    if len(finite) and np.ptp(finite) > tolerance:
        pulls[is_finite] = (finite.mean() - finite) * (len(values) - 1) / len(values)
    return pulls

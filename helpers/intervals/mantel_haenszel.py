"""Published intervals for risks that are pooled over strata. They hold when events are few.

`events` and `sizes` have the first group and the second along their first axis, and the strata
along their second. Each variance is multiplied by `inflation`, which allows for clusters.
"""

import numpy as np
from scipy.special import ndtr

from helpers.core.arguments import Floats


def risk_difference(
    events: Floats, sizes: Floats, z: float, null: float, inflation: Floats
) -> list[Floats]:
    """The estimate, Klingenberg's (2014) limits, and the p-value of the test that they invert.

    If the true difference is δ, the estimate's variance is slope·δ + intercept (Sato, 1989).
    """
    x1, x2 = events
    n1, n2 = sizes
    n = np.maximum(n1 + n2, 1)
    weight = (n1 * n2 / n).sum(axis=0)
    estimate = ((x1 * n2 - x2 * n1) / n).sum(axis=0) / weight
    scale = inflation / weight**2
    slope = scale * ((n1**2 * x2 - n2**2 * x1 + n1 * n2 * (n2 - n1) / 2) / n**2).sum(axis=0)
    intercept = scale * ((x1 * (n2 - x2) + x2 * (n1 - x1)) / (2 * n)).sum(axis=0)
    middle = estimate + z**2 * slope / 2
    margin = np.sqrt(middle**2 - estimate**2 + z**2 * intercept)
    with np.errstate(divide="ignore", invalid="ignore"):
        distance = np.abs(estimate - null) / np.sqrt(np.maximum(slope * null + intercept, 0))
    return [estimate, *np.clip([middle - margin, middle + margin], -1, 1), 2 * ndtr(-distance)]


def risk_ratio(events: Floats, sizes: Floats, z: float, inflation: Floats) -> list[Floats]:
    """The estimate, and its limits from Greenland and Robins' (1985) variance of the logarithm."""
    x1, x2 = events
    n1, n2 = sizes
    n = np.maximum(n1 + n2, 1)
    above = (x1 * n2 / n).sum(axis=0)
    below = (x2 * n1 / n).sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = ((n1 * n2 * (x1 + x2) - x1 * x2 * n) / n**2).sum(axis=0) / (above * below)
        factor = np.exp(z * np.sqrt(inflation * variance))
        estimate = above / below
        return [estimate, estimate / factor, estimate * factor]

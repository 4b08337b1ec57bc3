"""From a null distribution to p-values. A tie counts as at least as extreme as the data."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.core.arguments import Floats

ALTERNATIVES = {
    "two-sided": "two-sided: twice the smaller tail",
    "absolute": "two-sided: at least as far from zero",
    "greater": "one-sided: at least as large",
    "less": "one-sided: at least as small",
}


class Tails(NamedTuple):
    """The shares of arrangements at least as large as the data, as small, and as far from zero."""

    greater: float
    less: float
    absolute: float


def count_tails(null: Floats, observed: float, tolerance: float) -> Tails:
    """`null` includes the data's own arrangement, which gives (k + 1)/(B + 1) for random ones."""
    n_defined = len(null) - np.count_nonzero(np.isnan(null))
    tails = in_tails(null, observed, tolerance)
    return Tails(**{name: np.count_nonzero(tail) / n_defined for name, tail in tails.items()})


def in_tails(null: Floats, observed: float, tolerance: float) -> dict[str, NDArray[np.bool_]]:
    """Which values lie in each tail."""
    return {
        "greater": null >= observed - tolerance,
        "less": null <= observed + tolerance,
        "absolute": np.abs(null) >= abs(observed) - tolerance,
    }


def counted_tail(null: Floats, observed: float, tolerance: float, alternative: str) -> Any:
    """Which values a p-value counts. For a two-sided one, they are the smaller tail."""
    tails = in_tails(null, observed, tolerance)
    return tails.get(alternative, min(tails["greater"], tails["less"], key=np.count_nonzero))


def p_value(tails: Tails, alternative: str) -> float:
    if alternative == "two-sided":
        return min(1.0, 2 * min(tails.greater, tails.less))
    return tails._asdict()[alternative]


def step_down_max_t(null: Floats, observed: Floats, tolerances: Floats, alternative: str) -> Floats:
    """P-values that allow for testing every entry (Westfall and Young, 1993).

    Each entry is centred and scaled by its own null distribution. The most extreme is compared
    with the largest entry of each arrangement. It is then set aside, and the next is compared
    with the largest of the rest. `null` has a column per entry, and includes the data.
    """
    finite = np.ma.masked_invalid(null)
    centre = finite.mean(axis=0).filled(0)
    scale = finite.std(axis=0).filled(0)
    scale = np.where(scale > tolerances, scale, np.inf)  # an entry that never varies scores 0

    def extremeness(values: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            z = np.where(np.isinf(values), values, (values - centre) / scale)
        return {"greater": z, "less": -z}.get(alternative, np.abs(z))

    scores = extremeness(null)
    thresholds = extremeness(observed) - tolerances / scale
    adjusted = np.empty(len(observed))
    largest = np.full(len(null), -np.inf)
    weakest_first = np.argsort(thresholds)
    for entry in weakest_first:
        largest = np.fmax(largest, scores[:, entry])
        adjusted[entry] = np.mean(largest >= thresholds[entry])
    # A weaker entry never gets a smaller p-value than a stronger one.
    strongest_first = weakest_first[::-1]
    adjusted[strongest_first] = np.maximum.accumulate(adjusted[strongest_first])
    return adjusted

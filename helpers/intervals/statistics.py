"""Statistics of two samples that the lessons use often."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.core.arguments import Floats


def mean_difference(x: ArrayLike, y: ArrayLike, axis: int = -1) -> Any:
    """The mean of `x` minus the mean of `y`. For yes/no data it is the risk difference.

    >>> float(mean_difference([4, 6], [1, 2, 3]))
    3.0
    """
    return np.asanyarray(x, float).mean(axis) - np.asanyarray(y, float).mean(axis)


def welch_t(x: ArrayLike, y: ArrayLike, axis: int = -1) -> Any:
    """The difference of means, over a standard error that lets each group have its own spread.

    Welch's t = (x̄ − ȳ) / √(s₁²/n₁ + s₂²/n₂).

    >>> round(float(welch_t([4, 6], [1, 2, 3])), 2)
    2.6
    """
    variance = 0
    for group in (x, y):
        deviations = _deviations(group, axis)
        n = deviations.shape[-1]
        variance += np.vecdot(deviations, deviations) / (n - 1) / n
    return mean_difference(x, y, axis) / np.sqrt(variance)


def correlation(x: ArrayLike, y: ArrayLike, axis: int = -1) -> Any:
    """Pearson's correlation of `x` and `y`; NaN where either has no spread.

    >>> round(float(correlation([1, 2, 3], [1, 3, 2])), 2)
    0.5
    """
    dx = _deviations(x, axis)
    dy = _deviations(y, axis)
    if dx.shape[-1] != dy.shape[-1]:
        raise ValueError(
            f"A correlation needs pairs, but x has {dx.shape[-1]} values and y has {dy.shape[-1]}."
        )
    with np.errstate(invalid="ignore", divide="ignore"):
        spread = np.sqrt(np.vecdot(dx, dx)) * np.sqrt(np.vecdot(dy, dy))
        return np.clip(np.vecdot(dx, dy) / spread, -1, 1)


def studentized_correlation(x: ArrayLike, y: ArrayLike, axis: int = -1) -> Any:
    """Fisher's z of the correlation, over its standard error by the delta method.

    That standard error lets the spread of y change with x, as Welch's does between groups.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        deviations = _deviations(x, axis), _deviations(y, axis)
        u, v = (d / np.sqrt(np.vecdot(d, d))[..., None] for d in deviations)
        r = np.vecdot(u, v)
        influence = u * v - r[..., None] * (u**2 + v**2) / 2
        t = np.arctanh(r) * (1 - r**2) / np.sqrt(np.vecdot(influence, influence))
        return np.where(np.abs(r) > 1 - 1e-12, r * np.inf, np.where(np.abs(r) > 1e-12, t, 0))[()]


def risk_ratio(x: ArrayLike, y: ArrayLike, axis: int = -1) -> Any:
    """The share of events in `x` over that in `y`. An event is 1 or True, and none is 0 or False.

    >>> float(risk_ratio([1, 1, 0, 0], [1, 0, 0, 0]))
    2.0
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        return _risk(x, axis) / _risk(y, axis)


def odds_ratio(x: ArrayLike, y: ArrayLike, axis: int = -1) -> Any:
    """The odds of an event in `x` over those in `y`. The data are as for `risk_ratio`.

    >>> float(odds_ratio([1, 1, 0, 0], [1, 0, 0, 0]))
    3.0
    """
    return odds_ratio_of_risks(_risk(x, axis), _risk(y, axis))


def odds_ratio_of_risks(first: Floats, second: Floats) -> Floats:
    with np.errstate(invalid="ignore", divide="ignore"):
        return first * (1 - second) / (second * (1 - first))


def is_yes_no(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _risk(outcomes: ArrayLike, axis: int) -> Floats:
    events = np.asarray(outcomes, dtype=float)
    other = (events != 0) & (events != 1) & ~np.isnan(events)
    if other.any():
        raise ValueError(
            f"A risk needs yes/no data, as 1 and 0 or True and False, but these hold "
            f"{events[other][0]:g}. Say which value is the event, as in `status == 2`."
        )
    return events.mean(axis)


def _deviations(values: ArrayLike, axis: int) -> Floats:
    array = np.moveaxis(np.ma.filled(np.asanyarray(values, float), np.nan), axis, -1)
    # Taking off one of the values first leaves exact zeros when they are all equal.
    array = array - array[..., :1]
    return array - array.mean(axis=-1, keepdims=True)

"""Score intervals for yes/no data, where a small sample has too few distinct resamples to go on.

A score interval holds every true value from which the data lie within z standard errors, each
standard error being the one that the true value implies. So it doesn't vanish with the events.
Throughout, a group has x events among n cases.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import SupportsInt

import numpy as np

from helpers.core.arguments import Floats
from helpers.intervals.formulas import normal_quantile

LOG_RATIO_LIMIT = 40.0  # a ratio beyond e^40 is as good as infinite
HALVINGS = 60


def wilson(x: int, n: int, z: float) -> Floats:
    """Every p with |p̂ − p| ≤ z·√(p(1 − p)/n) (Wilson, 1927)."""
    risk = x / n
    pull = z**2 / n
    centre = (risk + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * risk * (1 - risk) + pull**2 / 4) / (1 + pull)
    return np.array([centre - margin if x else 0.0, centre + margin if x < n else 1.0])


def newcombe(x1: int, n1: int, x2: int, n2: int, z: float) -> Floats:
    """For p₁ − p₂: each group's Wilson margins, added in squares (Newcombe, 1998)."""
    first_down, first_up = wilson(x1, n1, z) - x1 / n1
    second_down, second_up = wilson(x2, n2, z) - x2 / n2
    margins = np.array([-np.hypot(first_down, second_up), np.hypot(first_up, second_down)])
    return x1 / n1 - x2 / n2 + margins


def tango(only_first: int, only_second: int, n: int, z: float) -> Floats:
    """For a difference of paired proportions, from the two counts of pairs that disagree.

    With b and c those counts, it holds every δ with |b − c − nδ| ≤ z·√(n(2q + δ(1 − δ))), where
    q is the likeliest chance of a pair of the second kind, given δ (Tango, 1998).
    """

    def holds(difference: float) -> bool:
        linear = (2 * n - only_first + only_second) * difference - only_first - only_second
        constant = -only_second * difference * (1 - difference)
        q = _quadratic_roots(2 * n, linear, constant)[1]
        variance = n * (2 * q + difference * (1 - difference))
        return (only_first - only_second - n * difference) ** 2 <= z**2 * variance

    estimate = (only_first - only_second) / n
    return np.array([_last_held(holds, estimate, -1), _last_held(holds, estimate, 1)])


def koopman(x1: int, n1: int, x2: int, n2: int, z: float) -> Floats:
    """For p₁/p₂: every ratio at which Pearson's χ² is at most z² (Koopman, 1984).

    The expected counts come from the likeliest two risks that have that ratio.
    """

    def holds(log_ratio: float) -> bool:
        ratio = np.exp(log_ratio)
        risk = _quadratic_roots(ratio * (n1 + n2), -(ratio * (n1 + x2) + x1 + n2), x1 + x2)[0]
        return _chi_square(x1, n1, ratio * risk) + _chi_square(x2, n2, risk) <= z**2

    return _ratios_held(holds, x1 / n1, x2 / n2)


def nam_blackwelder(both: int, only_first: int, only_second: int, z: float) -> Floats:
    """For a ratio of paired proportions: every φ with |x₁ − φx₂| ≤ z·√(φ(b + c)).

    The x are the two counts of events. The b and c are the likeliest counts of the two kinds of
    pair that disagree, given φ (Nam and Blackwelder, 2002).
    """
    first = both + only_first
    second = both + only_second

    def holds(log_ratio: float) -> bool:
        ratio = np.exp(log_ratio)
        root = np.sqrt((first - ratio**2 * second) ** 2 + 4 * ratio**2 * only_first * only_second)
        b = (ratio**2 * (second + 2 * only_first) - first + root) / (2 * ratio * (ratio + 1))
        c = ratio * b - (ratio - 1) * (first + only_second)
        return bool((first - ratio * second) ** 2 <= z**2 * ratio * (b + c))

    return _ratios_held(holds, first, second)


def cornfield(x1: int, n1: int, x2: int, n2: int, z: float) -> Floats:
    """For an odds ratio: that of every table with these margins at which χ² is at most z².

    This is Cornfield's interval, with no continuity correction.
    """
    events = x1 + x2

    def holds(in_first: float) -> bool:
        chi_square = _chi_square(x1, n1, in_first / n1)
        return chi_square + _chi_square(x2, n2, (events - in_first) / n2) <= z**2

    def end(limit: int, open_end: float) -> float:
        if x1 == limit:
            return open_end
        in_first = _last_held(holds, x1, limit)
        in_second = events - in_first
        return in_first * (n2 - in_second) / (in_second * (n1 - in_first))

    return np.array([end(max(0, events - n2), 0.0), end(min(n1, events), np.inf)])


# Each interval, and the statistic that it is for.
SCORES: dict[str, tuple[Callable[..., Floats], str]] = {
    "wilson": (wilson, "a proportion"),
    "newcombe": (newcombe, "a difference of proportions"),
    "tango": (tango, "a difference of paired proportions"),
    "koopman": (koopman, "a risk ratio"),
    "nam_blackwelder": (nam_blackwelder, "a ratio of paired proportions"),
    "cornfield": (cornfield, "an odds ratio"),
}


@dataclass(frozen=True)
class Score:
    """A score interval that is ready to be read at any level."""

    method: str
    counts: tuple[int, ...]  # its function's arguments
    values: tuple[float, float] = (0.0, 1.0)  # what the data have for no and for yes
    design_effect: float = 1.0  # clusters divide every count by it (Rao and Scott, 1992)

    @classmethod
    def of(cls, method: str, groups: list[Floats], values: tuple[float, float]) -> "Score":
        events = [group == values[1] for group in groups]
        counts: list[SupportsInt]
        if method in ("tango", "nam_blackwelder"):
            x, y = events
            disagree = [(x & ~y).sum(), (~x & y).sum()]
            counts = [*disagree, len(x)] if method == "tango" else [(x & y).sum(), *disagree]
        else:
            counts = [count for group in events for count in (group.sum(), len(group))]
        return cls(method, tuple(map(int, counts)), values)

    @property
    def rarest(self) -> int:
        """The smallest count of events or of non-events, or of a kind of pair that disagrees."""
        if self.method in ("tango", "nam_blackwelder"):
            return min(self.counts[:2] if self.method == "tango" else self.counts[1:])
        return min(min(x, n - x) for x, n in zip(self.counts[::2], self.counts[1::2], strict=True))

    @property
    def because(self) -> str:
        if self.values == (0, 1):
            return f"the statistic is {SCORES[self.method][1]}"
        return "the data have only two values, {:g} and {:g}".format(*self.values)

    def ends(self, level: float) -> Floats:
        z = normal_quantile(level) * np.sqrt(self.design_effect)
        ends = SCORES[self.method][0](*self.counts, z)
        no, yes = self.values
        if self.method == "wilson":
            return no + (yes - no) * ends
        return (yes - no) * ends if self.method in ("newcombe", "tango") else ends


def _chi_square(x: int, n: int, risk: float) -> float:
    gap = x - n * risk
    if abs(gap) < 1e-9:
        return 0.0
    variance = n * risk * (1 - risk)
    return gap**2 / variance if variance > 0 else np.inf


def _quadratic_roots(a: float, b: float, c: float) -> list[float]:
    """Both roots of ax² + bx + c, in order, by the form that loses no digits to subtraction."""
    half_sum = -(b + np.copysign(np.sqrt(max(b * b - 4 * a * c, 0)), b)) / 2
    return sorted([half_sum / a, c / half_sum if half_sum else 0.0])


def _ratios_held(holds: Callable[[float], bool], top: float, bottom: float) -> Floats:
    """With a zero count the estimate is zero or infinite, and the interval reaches it."""
    start = np.log((top or 1e-15) / (bottom or 1e-15))
    low = np.exp(_last_held(holds, start, -LOG_RATIO_LIMIT)) if top else 0.0
    high = np.exp(_last_held(holds, start, LOG_RATIO_LIMIT)) if bottom else np.inf
    return np.array([low, high])


def _last_held(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """The end of the interval that lies between a value inside it and one outside."""
    for _ in range(HALVINGS):
        middle = (inside + outside) / 2
        if holds(middle):
            inside = middle
        else:
            outside = middle
    return inside

"""A default test's tails at any shift of the data, from sums that are found only once."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

import numpy as np

from helpers._fast.permutation import subset_sums
from helpers.core.arguments import Floats

# From a shift, to pairs of sorted arrays. An arrangement takes one value from each of a pair, and
# is at least as large as the data if the first value is at most the second.
Halves: TypeAlias = Callable[[float], Iterable[tuple[Floats, Floats]]]


def swaps(x: Floats, y: Floats) -> Halves:
    """Every split swaps some k of x for k of y."""
    centre = y.mean()
    given = [np.sort(sums) for sums in subset_sums(x - centre, len(x))]
    taken = [np.sort(sums) for sums in subset_sums(y - centre, len(y))]
    return lambda shift: ((sums - k * shift, taken[k]) for k, sums in enumerate(given))


def flips(values: Floats) -> Halves:
    """Every pattern flips some of one half of the values, and some of the other."""
    by_size = [subset_sums(half, len(half)) for half in (values[::2], values[1::2])]
    sums = [np.concatenate(own) for own in by_size]
    sizes = [np.repeat(np.arange(len(own)), list(map(len, own))) for own in by_size]
    return lambda shift: [
        (np.sort(sums[0] - shift * sizes[0]), np.sort(shift * sizes[1] - sums[1]))
    ]


def share_of_tail(halves: Iterable[tuple[Floats, Floats]], side: str, tolerance: float) -> float:
    total = in_tail = 0
    for first, second in halves:
        total += len(first) * len(second)
        low, high = (first, second) if side == "greater" else (second, first)
        in_tail += int(low.searchsorted(high + tolerance, "right").sum())
    return in_tail / total


def welch_t(x: Floats, y: Floats, members: Iterator[Floats]) -> Callable[[float], Floats]:
    """From a shift of x, to Welch's t of each split. `members` has 1 for the first group's rows."""
    residuals = np.concatenate([x - x.mean(), y - y.mean()])
    in_x = np.arange(len(residuals)) < len(x)
    terms = np.column_stack([residuals, residuals**2, in_x, residuals * in_x])
    of_first = np.concatenate([batch @ terms for batch in members])
    of_second = terms.sum(axis=0) - of_first
    sums, squares, from_x, sums_from_x = np.stack([of_first.T, of_second.T], axis=1)
    sizes = np.array([[len(x)], [len(y)]])
    # With a gap g between the groups, a difference is a + b·g, and its variance c + d·g + e·g².
    a, b = (np.subtract(*(values / sizes)) for values in (sums, from_x))
    within = [
        squares - sums**2 / sizes,
        2 * (sums_from_x - sums * from_x / sizes),
        from_x - from_x**2 / sizes,
    ]
    c, d, e = (np.sum(values / (sizes * (sizes - 1)), axis=0) for values in within)

    def at(shift: float) -> Floats:
        gap = x.mean() - y.mean() - shift
        with np.errstate(divide="ignore", invalid="ignore"):
            return (a + b * gap) / np.sqrt(np.maximum(c + gap * (d + gap * e), 0))

    return at

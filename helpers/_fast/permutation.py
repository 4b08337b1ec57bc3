"""Permutation tests of means, which depend only on sums over one group."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, softmax

from helpers.core.arguments import Floats, Rows
from helpers.core.batches import batches_with_progress
from helpers.core.ties import ROUNDING

QUICK_SUMS = 2**20
MAX_SUMS = 2**24
SAFE_SHARE = 0.05  # with less of the variance than this left within groups, digits would cancel

Shares: TypeAlias = tuple[float, float, float]  # at least as large, as small, as far from zero


def random_members(k: int, n: int, size: int, rng: np.random.Generator) -> Floats:
    """For each of `size` splits, 1 for k of the n rows: those with the smallest random keys."""
    words = rng.integers(2**64, size=(size, (n + 1) // 2), dtype=np.uint64)
    keys = words.view(np.uint32)[:, :n]
    ordered = np.partition(keys, k - 1, axis=1)
    members = (keys <= ordered[:, k - 1, None]).astype(float)
    if (tied := ordered[:, k:].min(axis=1) == ordered[:, k - 1]).any():  # two keys at the cut
        members[tied] = random_members(k, n, int(tied.sum()), rng)
    return members


def shuffled_differences(x: Floats, y: Floats, total: int, rng: np.random.Generator) -> Floats:
    pooled = np.concatenate([x, y])
    centred = pooled - pooled.mean()
    sums = np.empty(total)
    for batch in batches_with_progress(total, len(pooled)):
        sums[batch] = random_members(len(x), len(pooled), len(batch), rng) @ centred
    return sums / len(x) - (centred.sum() - sums) / len(y)


def shuffled_welch_t(x: Floats, y: Floats, total: int, rng: np.random.Generator) -> Floats:
    """Each group's sum and sum of squares give its mean and its variance."""
    pooled = np.concatenate([x, y])
    centred = pooled - pooled.mean()
    terms = np.column_stack([centred, centred**2])
    totals = terms.sum(axis=0)
    sizes = np.array([[len(x)], [len(y)]])
    replicates = np.empty(total)
    for batch in batches_with_progress(total, len(pooled)):
        members = random_members(len(x), len(pooled), len(batch), rng)
        of_first = members @ terms
        sums, squares = np.transpose([of_first, totals - of_first], (2, 0, 1))
        within = squares - sums**2 / sizes
        for b in np.flatnonzero(within.sum(axis=0) < SAFE_SHARE * totals[1]):
            groups = centred[members[b] == 1], centred[members[b] == 0]
            within[:, b] = [(group - group[0]).var() * len(group) for group in groups]
        means = sums / sizes
        with np.errstate(divide="ignore", invalid="ignore"):
            error = np.sqrt(np.sum(within / (sizes * (sizes - 1)), axis=0))
            replicates[batch] = (means[0] - means[1]) / error
    return replicates


def all_signs(values: Floats, amplified: float, budget: int) -> Shares | None:
    terms = values[values != 0]
    if len(terms) > 2 * math.log2(budget):
        return None
    halves = [(signed_sums(terms[::2]), signed_sums(terms[1::2]))]
    return _meet_in_the_middle(halves, terms.sum(), ROUNDING * amplified * np.abs(values).max())


def all_splits(pooled: Floats, n_first: int, budget: int) -> Shares | None:
    terms = pooled - pooled.mean()
    k = n_first
    half = (len(pooled) + 1) // 2
    if k >= half:  # the smaller group has fewer subsets, and its sum is minus the other's
        terms = -terms[::-1]
        k = len(pooled) - k
    if k > math.log2(budget) or sum(math.comb(half, j) for j in range(k + 1)) > budget:
        return None
    left = subset_sums(terms[:half], k)
    right = subset_sums(terms[half:], k)
    halves = list(zip(left, right[::-1], strict=True))
    return _meet_in_the_middle(halves, terms[:k].sum(), ROUNDING * k * np.abs(pooled).max())


def signed_sums(values: Floats) -> Floats:
    sums = np.zeros(1)
    for value in values:
        sums = np.concatenate([sums - value, sums + value])
    return sums


def subset_sums(values: Floats, largest: int) -> list[Floats]:
    """For each size up to `largest`, the sums of all subsets of that size."""
    by_size = [np.zeros(1)]
    ends = np.ones(len(values), dtype=int)
    for _ in range(largest):
        # `ends[i]` counts the subsets of the last size that use only values before i.
        last = by_size[-1]
        by_size.append(np.concatenate([last[:e] + v for v, e in zip(values, ends, strict=True)]))
        ends = np.cumsum(ends) - ends
    return by_size


def _meet_in_the_middle(
    halves: list[tuple[Floats, Floats]], observed: float, tolerance: float
) -> Shares:
    """Every arrangement's sum is one sum from each half of the data, so sort and search."""
    far = abs(observed) - tolerance
    total = greater = less = beyond = 0
    for left, right in halves:
        descending = np.sort(left)[::-1]
        ascending = np.sort(right)
        n_sums = len(left) * len(right)
        total += n_sums
        greater += n_sums - int(ascending.searchsorted(observed - tolerance - descending).sum())
        less += int(ascending.searchsorted(observed + tolerance - descending, "right").sum())
        beyond += n_sums - int(ascending.searchsorted(far - descending).sum())
        beyond += int(ascending.searchsorted(-far - descending, "right").sum())
    return greater / total, less / total, min(1, beyond / total)


def two_valued(is_high: NDArray[np.bool_], n_first: int) -> Shares:
    """With two values, the number of high ones in the first group is hypergeometric."""
    n = len(is_high)
    n_high = int(is_high.sum())
    observed = int(is_high[:n_first].sum())
    counts, chances = _hypergeometric(n, n_high, n_first)
    distances = np.abs(counts * n - n_first * n_high)
    return (
        share(chances, counts >= observed),
        share(chances, counts <= observed),
        share(chances, distances >= abs(observed * n - n_first * n_high)),
    )


def stratified_counts(
    is_event: NDArray[np.bool_], in_first: NDArray[np.bool_], strata: list[Rows]
) -> tuple[Rows, Floats]:
    """The possible numbers of events in the first arm, and their chances: a sum over strata."""
    fewest = 0
    chances = np.ones(1)
    for rows in strata:
        n_events = int(is_event[rows].sum())
        counts, own = _hypergeometric(len(rows), n_events, int(in_first[rows].sum()))
        fewest += counts[0]
        chances = np.convolve(chances, own)
    return fewest + np.arange(len(chances)), chances


def share(chances: Floats, tail: NDArray[np.bool_]) -> float:
    """A tail's chance, which rounding must not take to 0 or past 1."""
    return float(np.clip(chances[tail].sum(), 1e-300, 1))


def _hypergeometric(n: int, n_events: int, n_first: int) -> tuple[Rows, Floats]:
    counts = np.arange(max(0, n_first + n_events - n), min(n_first, n_events) + 1)
    cells = np.array([counts, n_events - counts, n_first - counts, n - n_events - n_first + counts])
    return counts, softmax(-gammaln(cells + 1).sum(axis=0))

"""Tests whose arrangements can be counted without listing them, as the statistic is known."""

import numpy as np

from helpers._fast import permutation as fast
from helpers.core.samples import Column
from helpers.core.statistic import Statistic
from helpers.core.ties import is_two_valued
from helpers.intervals import known
from helpers.intervals.made_up import MadeUp
from helpers.intervals.matching import Match, Part, find_matches
from helpers.intervals.statistics import is_yes_no
from helpers.permutation.arrangements import Arrangements, Labels, Signs
from helpers.permutation.p_values import Tails
from helpers.permutation.shuffle import Allocations

N_CONFIRMED = 100  # the real arrangements on which a caller's function must agree


def exact_tails(statistic: Statistic, arrangements: Arrangements, patient: bool) -> Tails | None:
    """The exact tails, or None where they can't be counted in time."""
    if len(statistic.estimate) > 1 or not (match := _confirmed_match(statistic, arrangements)):
        return None
    if isinstance(arrangements, Allocations):
        return _within_strata(match, arrangements)
    rescale = match.rescale
    samples = statistic.samples
    groups = match.arguments(samples.values)
    is_whole = match.parts == tuple(map(Part, samples.columns))
    has_gaps = any(np.isnan(group).any() for group in groups)
    if not is_whole or has_gaps or (rescale.link, rescale.intercept) != ("identity", 0):
        return None
    budget = fast.MAX_SUMS if patient else fast.QUICK_SUMS
    # In groups of one size, Welch's t rises and falls with the difference of means.
    like_difference = match.known is known.MEAN_DIFFERENCE or (
        match.known is known.WELCH_T and len(groups[0]) == len(groups[1])
    )
    shares = None
    if isinstance(arrangements, Signs) and match.known is known.MEAN:
        shares = fast.all_signs(groups[0], arrangements.amplification, budget)
    elif isinstance(arrangements, Labels) and like_difference:
        pooled = np.concatenate(groups)
        if is_two_valued(pooled):
            shares = fast.two_valued(pooled == pooled.max(), len(groups[0]))
        else:
            shares = fast.all_splits(pooled, len(groups[0]), budget)
    if shares is None:
        return None
    greater, less, absolute = shares
    return Tails(greater, less, absolute) if rescale.slope > 0 else Tails(less, greater, absolute)


def _confirmed_match(statistic: Statistic, arrangements: Arrangements) -> Match | None:
    if named := known.by_name(statistic):
        return Match(named, tuple(map(Part, statistic.samples.columns)))
    if (match := find_matches(MadeUp(statistic))[0]) is None:
        return None
    shuffled = arrangements.apply(arrangements.random(N_CONFIRMED, np.random.default_rng(0)))
    arguments = [
        np.array([part.of(values) for values in zip(*shuffled, strict=True)])
        for part in match.parts
    ]
    with np.errstate(all="ignore"):
        values = match.known.value(*arguments)
    return match if match.gives(statistic(shuffled)[:, 0], values) else None


def _within_strata(match: Match, allocations: Allocations) -> Tails | None:
    """With a yes/no outcome and two arms, all that varies is how many events the first arm gets."""
    samples = allocations.samples
    arm_column = Column(0, allocations.column)
    by_arm = all(part.group and part.group[0] == arm_column for part in match.parts)
    if not (by_arm and len(match.parts) == 2 and match.known.score and allocations.units.are_rows):
        return None
    first, second = match.arguments(samples.values)
    in_first = ~np.isnan(first)
    events = np.where(in_first, first, second)
    if not is_yes_no(events):  # a third arm shows up here, as NaN
        return None
    counts, chances = fast.stratified_counts(events == 1, in_first, allocations.units.members)
    risks = counts / in_first.sum(), (events.sum() - counts) / (~in_first).sum()
    with np.errstate(all="ignore"):
        null = match.rescale(match.known.value(*(risk[:, None] for risk in risks)))
    observed = null[counts == events[in_first].sum()][0]
    tails = null >= observed, null <= observed, np.abs(null) >= abs(observed) * (1 - 1e-12)
    return Tails(*(fast.share(chances, tail) for tail in tails))

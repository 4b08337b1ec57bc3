"""Checks for the exercises on resampling and simulation."""

from bisect import bisect_left

import numpy as np
from scipy import stats

from helpers.teaching.judging import (
    Answer,
    Generator,
    check,
    compare,
    need,
    number,
    numbers,
    uses_rng,
)


def _share(value: object) -> float:
    found = number(value)
    need(
        0 <= found <= 1,
        f"It returns {found:g} here. Return a share between 0 and 1, not a count or a percentage.",
    )
    return found


def _room(share: float, n_rehearsals: int) -> float:
    return 6 * np.sqrt(share * (1 - share) / n_rehearsals)


@check
def share_below(answer: Answer, rng: Generator) -> None:
    limit = 100 * rng.integers(26, 35)
    for below, equal, above in rng.integers([3, 2, 15], [9, 6, 25], (2, 3)).tolist():
        n = below + equal + above
        sides = np.repeat([-1, 0, 1], [below, equal, above])
        found = answer(rng.permutation(limit + sides * rng.integers(1, 90, n)), limit)
        need(
            numbers(found).size == 1,
            "It returns a whole array. Turn the Trues and Falses into one number, their share.",
        )
        compare(
            _share(found),
            below / n,
            mistakes={
                "A value equal to the limit is being counted. It isn't below.": (below + equal) / n,
                "That is the share above the limit. Turn the comparison round.": above / n,
                "That is the share that are not below the limit.": 1 - below / n,
                "It finds nothing below the limit. Use `limit`, not a fixed number.": 0,
            },
            otherwise="Count the values below `limit`, and divide by how many values there are.",
        )


@check
def pick_for_treatment(answer: Answer, rng: Generator) -> None:
    patients, n = np.sort(1000 + rng.choice(9000, 30, replace=False)), int(rng.integers(11, 15))
    groups = [numbers(answer(patients, n, rng)) for _ in range(150)]
    need(all(g.shape == (n,) for g in groups), "It should return exactly n patients.")
    need(
        np.isin(groups, patients).all(),
        "Return the patients' own ID numbers, not their positions in the array.",
    )
    need(
        all(len(set(g)) == n for g in groups),
        "The same patient is sometimes picked twice. Draw without replacement.",
    )
    need(
        len({frozenset(g) for g in groups}) > 140,
        "The same group keeps coming up. Pick at random, using the `rng` that you are given, and "
        "don't seed a new one.",
    )
    uses_rng(lambda own: answer(patients, n, own), rng)
    counts = np.bincount(np.searchsorted(patients, np.ravel(groups)), minlength=len(patients))
    need(
        stats.chisquare(counts).pvalue > 1e-7,
        "Some patients are picked more often than others. All, the last too, need the same chance.",
    )


@check
def chance_of_seeing(answer: Answer, rng: Generator) -> None:
    n, b = int(rng.integers(40, 80)), 3000
    for at_least, expected in (2, rng.uniform(1.25, 1.45)), (4, rng.uniform(5, 6)):
        risk = expected / n
        found = _share(answer(risk, n, at_least, b, rng))
        need(
            0 < found < 1,
            "Every trial ends the same way. Each needs a fresh count of affected patients, so "
            "simulate n_rehearsals of them, and don't seed a generator inside a loop.",
        )
        right, more, any_at_all = stats.binom.sf([at_least - 1, at_least, 0], n, risk)
        compare(
            found,
            right,
            _room(right, b),
            mistakes={
                "A trial with exactly `at_least` affected patients should count too.": more,
                "Trials with more than `at_least` affected patients should count too.": (
                    right - more
                ),
                "That is the share of trials that see too few. Turn it round.": 1 - right,
                "It counts every trial with any affected patient. Use `at_least`.": any_at_all,
                "That is far too small. Use `risk`, and take a share of trials, not of patients.": (
                    risk
                ),
            },
            otherwise="Count the affected patients in each trial, then the trials with enough.",
        )
    uses_rng(lambda own: answer(risk, n, 1, 5, own), rng)


@check
def rehearsals_needed(answer: Answer, rng: Generator) -> None:
    def search(spread: float, error: float) -> int:
        return 1 + bisect_left(range(1, 10**7), True, key=lambda b: spread / b**0.5 <= error)

    for p, error in rng.uniform([0.1, 0.002], [0.4, 0.01], (8, 2)).tolist():
        found, right = number(answer(p, error)), search(stats.bernoulli.std(p), error)
        need(
            found > right / 20,
            "That is far too few. B is under a square root in the formula, so something must be "
            "squared to get it out.",
        )
        need(found.is_integer(), "Rehearsals come in whole numbers. Round the result up.")
        compare(
            found,
            right,
            mistakes={
                "That is one too few, so the error is just over the limit. Round up.": right - 1,
                "That is one more than is needed.": right + 1,
                "The formula's 1 − p has gone missing.": search(p**0.5, error),
                "That is the answer for a share of a half. Use `p`.": search(0.5, error),
            },
            otherwise="Put your B back into the formula: it should give just under `error`.",
        )


@check
def two_readings(answer: Answer, rng: Generator) -> None:
    n, mean, sd = 10_000, rng.uniform(70, 110), rng.uniform(5, 12)
    for rho in rng.uniform(0.5, 0.7), rng.uniform(0.1, 0.3):
        found = numbers(answer(n, mean, sd, rho, rng))
        need(
            found.shape in {(2, n), (n, 2)},
            "It should return two arrays, the first and second readings, each of n values.",
        )
        first, second = found if len(found) == 2 else found.T
        for reading in first, second:
            compare(
                reading.mean(),
                mean,
                6 * sd / np.sqrt(n),
                otherwise="Both readings should centre on the `mean` that you are given.",
            )
        room, draft = 6 * sd / np.sqrt(2 * n), np.hypot(rho, 1 - rho)
        compare(first.std(), sd, room, otherwise="The first reading's SD should be `sd`.")
        compare(
            second.std(),
            sd,
            room,
            mistakes={
                "The second SD is still too small. It is the weights' squares that must add up "
                "to 1, whatever the correlation.": sd * draft,
                "The second SD is closer, but too small. The weight on z2 needs both a square "
                "and a square root.": sd * np.sqrt(rho**2 + 1 - rho),
            },
            otherwise="The second reading's SD should be `sd` too. Check the weights on z1 and z2.",
        )
        compare(
            np.corrcoef(first, second)[0, 1],
            rho,
            6 * (1 - rho**2) / np.sqrt(n),
            mistakes={
                "The two readings are unrelated. They must share some of their randomness.": 0,
                "The SDs are right, but the correlation is too high. The weight on z1 should be "
                "the correlation itself.": rho / draft,
            },
            otherwise="The means and SDs are right, but the correlation isn't the one asked for.",
        )
    uses_rng(lambda own: answer(5, mean, sd, rho, own), rng)


@check
def success_rate(answer: Answer, rng: Generator) -> None:
    values, b = rng.normal(rng.uniform(50, 90), rng.uniform(5, 15), 100), 1000
    need(
        _share(answer(values, 20, 1e-9, 30, rng)) < 1,
        "Every study succeeds, even with a tiny margin. Draw n values, compare their mean with "
        "the mean of all the values, and count the studies that land close.",
    )
    need(
        _share(answer(values, len(values), 1e-9, 30, rng)) < 1,
        "A study as large as the data always hits the truth exactly. Draw with replacement.",
    )
    n = int(rng.integers(12, 18))
    for z in rng.uniform(0.5, 0.7), rng.uniform(1.2, 1.5):
        found = _share(answer(values, n, z * values.std() / np.sqrt(n), b, rng))
        need(
            0 < found < 1,
            "Every study ends the same way. Draw n values afresh for each, and don't reseed.",
        )
        right, whole, single = stats.halfnorm.cdf(z * np.sqrt([1, len(values) / n, 1 / n]))
        compare(
            found,
            right,
            _room(right, b),
            mistakes={
                "Only one side is tested. An estimate can be too low or too high.": (1 + right) / 2,
                "Each study should hold n values, not as many as the data.": whole,
                "It compares single values with the truth. Take each study's mean first.": single,
            },
            otherwise="Count the studies whose mean is within `margin` of the mean of all values.",
        )
    uses_rng(lambda own: answer(values, n, 1.0, 5, own), rng)
    # The truth is 55, and a mean of five of these values is 50, or else at least 70.
    need(
        _share(answer(np.repeat([50.0, 150.0], [95, 5]), 5, 4.0, 200, rng)) == 0,
        "It goes wrong on skewed values. Draw from the values themselves, with no normal model.",
    )

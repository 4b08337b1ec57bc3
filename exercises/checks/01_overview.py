"""Checks for the exercises on resampling and simulation."""

from bisect import bisect_left

import numpy as np
from scipy import stats

import helpers as hp
from helpers.teaching.judging import (
    Answer,
    Generator,
    blank_page,
    check,
    choice,
    compare,
    need,
    number,
    numbers,
    reading,
    uses_rng,
)


def _proportion(value: object) -> float:
    found = number(value)
    need(
        0 <= found <= 1,
        f"It returns {found:g} here. Return a proportion from 0 to 1, not a count or percentage.",
    )
    return found


def _room(p: float, n_rehearsals: int) -> float:
    return 6 * np.sqrt(p * (1 - p) / n_rehearsals)


population_or_sample_letter = choice(
    "d76feb",
    a="The population is everyone whom the hospital wants to know about, measured or not.",
    b="The 80 are the sample, and their mean estimates the mean of all 6,000.",
    c="A sampling distribution holds the means of many samples, and not the ages in one.",
    d="The sample is the people who were measured, and only 80 records were read.",
)


@check
def one_median(answer: Answer, rng: Generator) -> None:
    population = rng.exponential(rng.uniform(5, 15), 25)
    found = np.array([number(answer(population, 5, rng)) for _ in range(400)])
    need(
        np.ptp(found) > 0,
        "Every study gives the same result. Take the median of the sample, and not of the "
        "population, and don't seed a new generator.",
    )
    need(
        np.isin(found, population).all(),
        "The median of five values is one of them, but this result isn't. Is it still a mean?",
    )
    uses_rng(lambda own: answer(population, 5, own), rng)
    n = 9
    medians = np.array([number(answer(population, n, rng)) for _ in range(1000)])
    for rank in 9, 16:
        # A median is at or below a value if more than half of the draws are.
        right = stats.binom.sf(n // 2, n, rank / len(population))
        compare(
            np.mean(medians <= np.sort(population)[rank - 1]),
            right,
            _room(right, len(medians)),
            otherwise="Draw `n` values with replacement, and return their median.",
        )


@check
def share_below(answer: Answer, rng: Generator) -> None:
    limit = 100 * rng.integers(26, 35)
    for below, equal, above in rng.integers([3, 2, 15], [9, 6, 25], (2, 3)).tolist():
        n = below + equal + above
        sides = np.repeat([-1, 0, 1], [below, equal, above])
        found = answer(rng.permutation(limit + sides * rng.integers(1, 90, n)), limit)
        need(
            numbers(found).size == 1,
            "It returns a whole array. Turn the Trues and Falses into their proportion.",
        )
        compare(
            _proportion(found),
            below / n,
            mistakes={
                "A value equal to the limit is being counted. It isn't below.": (below + equal) / n,
                "That is the proportion above the limit. Turn the comparison round.": above / n,
                "That is the proportion that are not below the limit.": 1 - below / n,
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


what_a_seed_does_letter = choice(
    "03ee64",
    a="Then our preferences would decide who is treated, which randomising is meant to prevent.",
    b="A seed only says where the calculation starts. All seeds are equally random.",
    c="A generator follows a fixed calculation, so every seed repeats its own draws.",
    d="The same seed and the same code give the same draws, so the choice can be repeated.",
)


below_2500_letter = choice(
    "0dba8c",
    a="You found in problem 3 that nearly a third do. This histogram shows means, not babies.",
    b="The small babies are in the samples. A mean that low needs most of the 25 to be small.",
    c="Each value in the histogram is a study's mean, and means vary much less than babies do.",
    d="Nearly every study includes some small babies. The larger ones balance them in the mean.",
)


@check
def success_rate(answer: Answer, rng: Generator) -> None:
    values, b = rng.normal(rng.uniform(50, 90), rng.uniform(5, 15), 100), 1000
    need(
        _proportion(answer(values, 20, 1e-9, 30, rng)) < 1,
        "Every study succeeds, even with a tiny margin. Draw n values, compare their mean with "
        "the mean of all the values, and count the studies that land close.",
    )
    need(
        _proportion(answer(values, len(values), 1e-9, 30, rng)) < 1,
        "A study as large as the data always hits the truth exactly. Draw with replacement.",
    )
    n = int(rng.integers(12, 18))
    for z in rng.uniform(0.5, 0.7), rng.uniform(1.2, 1.5):
        found = _proportion(answer(values, n, z * values.std() / np.sqrt(n), b, rng))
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
        _proportion(answer(np.repeat([50.0, 150.0], [95, 5]), 5, 4.0, 200, rng)) == 0,
        "It goes wrong on skewed values. Draw from the values themselves, with no normal model.",
    )


babies_needed = reading(
    "01c92e",
    {
        (20, 119): "With that many, the curve is still below the dotted line.",
        (120, 175): "That is about where the curve crosses the dotted line.",
        (176, 450): "That many would do, but the curve reaches the dotted line sooner.",
    },
    otherwise="Find where the curve crosses the dotted line, and read the number below it.",
)


@check
def chance_of_seeing(answer: Answer, rng: Generator) -> None:
    n, b = int(rng.integers(40, 80)), 3000
    for at_least, expected in (2, rng.uniform(1.25, 1.45)), (4, rng.uniform(5, 6)):
        risk = expected / n
        found = _proportion(answer(risk, n, at_least, b, rng))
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
                "That is the proportion of trials that see too few. Turn it round.": 1 - right,
                "It counts every trial with any affected patient. Use `at_least`.": any_at_all,
                "That is far too small. Use `risk`, and count trials, not patients.": (risk),
            },
            otherwise="Count the affected patients in each trial, then the trials with enough.",
        )
    uses_rng(lambda own: answer(risk, n, 1, 5, own), rng)


none_seen_letter = choice(
    "cc6e09",
    a="Over a third of such trials see nothing. It takes about 600 patients to be 95% sure of "
    "seeing even one case.",
    b="A simulation uses the risk that we give it. Only real patients can tell us the real risk.",
    c="A trial can miss a rare harm. With a risk of one in 200, over a third of such trials do.",
    d="That risk gives one case on average. Some trials see two or three, and many see none.",
)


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
        need(found.is_integer(), "Studies come in whole numbers. Round the result up.")
        compare(
            found,
            right,
            mistakes={
                "That is one too few, so the error is just over the limit. Round up.": right - 1,
                "That is one more than is needed.": right + 1,
                "The formula's 1 − p has gone missing.": search(p**0.5, error),
                "That is the answer for a proportion of a half. Use `p`.": search(0.5, error),
            },
            otherwise="Put your B back into the formula: it should give just under `error`.",
        )


halve_the_error_letter = choice(
    "91e80f",
    a="That simulates a different study. Monte Carlo error comes from the number of studies.",
    b="B is under a square root, so doubling it leaves about seven tenths of the error.",
    c="The error falls with the square root of B, so half the error takes four times the work.",
    d="The same seed gives the same answer again, so the average would be no better.",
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
        for visit in first, second:
            compare(
                visit.mean(),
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


why_pressure_fell_letter = choice(
    "467306",
    a="In the whole population, both readings have a mean of 130. Think about who was enrolled.",
    b="Their next reading tends to be more ordinary. This is called regression to the mean, and "
    "a trial with no control group would credit it to the drug.",
    c="About 900 people were enrolled, so Monte Carlo error is under 1 mmHg. The fall would stay.",
    d="That can happen in real life, but we put nothing of the kind into the simulation.",
)


@blank_page
def psa_study(true_median: float, chance_with_15: float, chance_with_45: float) -> None:
    recorded = hp.load_data("prostate_surgery_cohort")["psa_ng_ml"]
    psa = recorded.dropna().to_numpy()
    median = np.median(psa)
    compare(
        true_median,
        median,
        0.05,
        mistakes={"That is the mean PSA. The hospital wants the median.": psa.mean()},
        otherwise="`true_median` should be the median of all 313 values of PSA.",
    )
    chances = np.array([chance_with_15, chance_with_45])
    need(
        np.all((chances >= 0) & (chances <= 1)),
        "Store each chance as a proportion from 0 to 1, and not as a count or a percentage.",
    )
    need(
        not np.isin(chances, [0, 1]).all(),
        "Every study ends the same way. Draw new men for each study, and make your generator "
        "once, before the loop.",
    )
    # The median of an odd number of draws is beyond a limit if more than half of the draws are.
    sizes = np.array([15, 45])
    too_low = stats.binom.sf(sizes // 2, sizes, np.mean(psa < median - 0.75))
    too_high = stats.binom.sf(sizes // 2, sizes, np.mean(psa > median + 0.75))
    right = 1 - too_low - too_high
    compare(
        chances,
        right,
        # Five Monte Carlo errors of 1,000 studies, plus rounding or drawing without replacement.
        5 * np.sqrt(right * (1 - right) / 1000) + np.array([0.01, 0.025]),
        mistakes={
            "Only one side is tested. An estimate can be too low or too high.": (
                1 - (too_low + too_high) / 2
            ),
            "Studies that drew a missing value are counted as failures. Remove the missing "
            "values before you draw.": right * recorded.notna().mean() ** sizes,
            "Those are the chances of failure. Count the studies that succeed.": 1 - right,
            "The two chances are swapped. Which study is the larger?": right[::-1],
            "It compares single men with the truth. Take each study's median first.": (
                np.mean(np.abs(psa - median) <= 0.75)
            ),
            # These two come from 200,000 simulated studies of each size.
            "Those are the chances for a mean. Use medians, for the studies and the truth.": (
                np.array([0.36, 0.60])
            ),
            "Each study's mean is compared with the true median. Take each study's median.": (
                np.array([0.22, 0.07])
            ),
        },
        otherwise="The true median is right, but a chance isn't. For each size, count the studies "
        "whose median is within 0.75 of it. Simulate at least 1,000.",
    )

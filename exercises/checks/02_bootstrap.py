"""Checks for the exercises on the bootstrap."""

import numpy as np
import pandas as pd
from scipy import stats

import helpers as hp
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

NO_SPREAD = (
    "Every replicate is the same. Either you draw without replacement, or the loop reseeds its "
    "generator or reuses one resample."
)


@check
def resample(answer: Answer, rng: Generator) -> None:
    sample = np.sort(rng.normal(120, 15, rng.integers(30, 50)))
    draws = [numbers(answer(sample, rng)) for _ in range(100)]
    need(
        all(len(d) == len(sample) for d in draws), "A resample must be the same size as the sample."
    )
    need(np.isin(draws, sample).all(), "A resample holds only values that are in the sample.")
    need(
        any(len(set(d)) < len(d) for d in draws),
        "No value ever comes up twice, so this is a shuffle. Draw with replacement.",
    )
    uses_rng(lambda own: answer(sample, own), rng)
    counts = np.bincount(np.searchsorted(sample, np.ravel(draws)), minlength=len(sample))
    need(
        stats.chisquare(counts).pvalue > 1e-7,
        "Some cases are drawn more often than others. All, the last too, need the same chance.",
    )


@check
def standard_error(answer: Answer, rng: Generator) -> None:
    sample, b = rng.uniform(0, rng.uniform(300, 900), rng.integers(20, 40)), 600
    n, of_mean = len(sample), sample.std() / np.sqrt(len(sample))
    for statistic, right in (np.mean, of_mean), (np.sum, n * of_mean):
        compare(
            number(answer(sample, statistic, b, rng)),
            right,
            6 * right / np.sqrt(2 * b),
            mistakes={
                NO_SPREAD: 0,
                "That is the variance of the replicates. Take its square root.": right**2,
                "The replicates' SD is the standard error already: don't divide it by √B or √n.": (
                    right / np.sqrt(b)
                ),
                "It always resamples the mean. Call the `statistic` that you are given.": of_mean,
            },
            otherwise="The spread is wrong. Draw resamples of size n, and don't divide their SD.",
        )
    uses_rng(lambda own: answer(sample, np.mean, 5, own), rng)


@check
def percentile_interval(answer: Answer, rng: Generator) -> None:
    replicates = rng.gamma(2, rng.uniform(5, 50), 20_000)
    grid = np.quantile(replicates, np.linspace(0, 1, 2001))

    def at(*shares: float) -> np.ndarray:
        return np.interp(shares, np.linspace(0, 1, 2001), grid)

    for level in (0.8, 0.9, 0.95):
        out = 1 - level
        ends = at(out / 2, 1 - out / 2)
        compare(
            numbers(answer(replicates, level), 2),
            ends,
            0.02 * replicates.std(),  # allows any convention for a quantile
            mistakes={
                "Each tail should hold half of what is left out, and yours hold all of it.": at(
                    out, level
                ),
                "It always gives the 95% interval. Use `level`.": at(0.025, 0.975),
                "np.percentile counts from 0 to 100, and you gave it shares.": at(
                    out / 200, 0.01 - out / 200
                ),
                "The ends are the wrong way round. Return the low one first.": ends[::-1],
            },
            otherwise="Read both ends from the sorted replicates; they needn't be symmetric.",
        )


@check
def gain_replicates(answer: Answer, rng: Generator) -> None:
    n, b = rng.integers(15, 30), 600
    first = rng.normal(0, 8, n)
    second = first + rng.normal(rng.uniform(2, 6), 1, n)
    found, error = numbers(answer(first, second, b, rng), b), (second - first).std() / np.sqrt(n)
    compare(
        found.std(),
        error,
        6 * error / np.sqrt(2 * b),
        mistakes={
            NO_SPREAD: 0,
            "The pairs are still broken: each patient's two values must be drawn together.": (
                np.sqrt((first.var() + second.var()) / n)
            ),
        },
        otherwise="The spread is wrong. Draw n whole pairs, with replacement.",
    )
    gain = (second - first).mean()
    compare(
        found.mean(),
        gain,
        6 * error / np.sqrt(b),
        mistakes={"The sign is reversed. The gain is second minus first.": -gain},
        otherwise="The replicates should centre on the mean gain of the data.",
    )
    uses_rng(lambda own: answer(first, second, 5, own), rng)


@check
def coverage(answer: Answer, rng: Generator) -> None:
    population, n, total = rng.normal(rng.uniform(50, 90), 10, 400), rng.integers(8, 16), 300
    seen: list[np.ndarray] = []

    def make_interval(sample: np.ndarray) -> tuple[float, float]:
        seen.append(np.array(sample))
        return np.mean(sample) - 1.5, np.mean(sample) + 5

    found = number(answer(population, n, make_interval, total, rng))
    need(len(seen) == total, "Call make_interval once for each of the n_samples samples.")
    need(all(s.shape == (n,) for s in seen), "Each sample should hold n values.")
    means = np.mean(seen, axis=1)
    need(np.ptp(means) > 0, "Every sample is the same. Draw inside the loop, and don't reseed.")
    low_enough, high_enough = means - 1.5 <= population.mean(), means + 5 >= population.mean()
    share = np.mean(low_enough & high_enough)
    compare(
        found,
        share,
        mistakes={
            "Every interval counts as a hit. Compare it with the population's mean, not its "
            "own sample's, and join the two conditions with `and`.": 1,
            "Only the low end is tested. An interval can miss on either side.": low_enough.mean(),
            "Only the high end is tested. An interval can miss on either side.": high_enough.mean(),
            "That is the share of misses.": 1 - share,
            "That is a count. Divide it by n_samples.": share * total,
            "That is a percentage. Return a share between 0 and 1.": 100 * share,
        },
        otherwise="Count the intervals that hold the population's mean between their ends.",
    )


@check
def smoking_gap(answer: Answer, rng: Generator) -> None:
    # Few, skewed cases, for which the default and the percentile interval differ clearly.
    shape = np.array([0, 1, 2, 3, 5, 8, 13, 30.0])
    groups = rng.uniform(1000, 2000) + rng.uniform(50, 70) * shape, 3200 + 10 * shape
    table = pd.DataFrame({"smoker": np.repeat([1, 0], 8), "birth_weight_g": np.concatenate(groups)})
    estimate, low, high = numbers(answer(table.sample(frac=1, random_state=rng), rng), 3)
    right = hp.bootstrap(
        *groups, statistic=hp.mean_difference, paired=False, n_resamples=4000, rng=rng
    )
    compare(
        estimate,
        right.estimate,
        mistakes={"The sign is reversed. Take smokers minus non-smokers.": -right.estimate},
        otherwise="The first number should be the difference between the two groups' means.",
    )
    compare(
        [low, high],
        list(right.interval()),
        np.array([0.5, 2.0]) * right.standard_error,
        mistakes={
            "That is the percentile interval, which is too narrow in a small sample. Report the "
            "default.": list(right.interval("percentile"))
        },
        otherwise="The estimate is right, but the ends aren't those of the default 95% interval.",
    )

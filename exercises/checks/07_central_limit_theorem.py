"""Checks for the exercises on the central limit theorem."""

import numpy as np
import pandas as pd
from scipy import stats

from helpers.teaching.hidden_truths import counterexample, hidden_truth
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
    uses_rng,
)


def allowance(share: float | np.ndarray, total: int) -> float | np.ndarray:
    """Six Monte Carlo errors of a proportion, and a few counts more for the skew of a small one."""
    return 6 * np.sqrt(share * (1 - share) / total) + 5 / total


what_turns_normal_letter = choice(
    "959b8a",
    a="That is one very large sample, and so an even better picture of the skewed population.",
    b="Each of these rests on one case. Nothing is averaged, so the theorem doesn't apply.",
    c="A sample looks like its population, so it has the same long tail.",
    d="These form the sampling distribution of a mean, which is what the theorem is about.",
)


@check
def cases_needed(answer: Answer, rng: Generator) -> None:
    for short_by in (0.8, 0.3):
        right, target = int(rng.integers(20, 400)), rng.uniform(1.5, 4)
        ratio = np.sqrt(right - short_by)
        found = number(answer(ratio * target, target))
        need(
            abs(found - ratio) > 1,
            "The standard error falls with the square root of n, so something needs squaring.",
        )
        need(found == round(found), "Patients come in whole numbers. Round your answer up.")
        compare(
            found,
            right,
            mistakes={
                "One too few: that standard error is just above the target. Round up.": right - 1,
                "The ratio is upside down. A smaller target should need more cases.": 1,
                "The target is a standard error, so 1.96 isn't needed.": (
                    np.ceil((1.96 * ratio) ** 2)
                ),
            },
            otherwise="Put your n into σ/√n. It should meet the target, and n − 1 shouldn't.",
        )
    compare(
        number(answer(12.0, 2.0)),
        36,
        otherwise="If a whole number of cases meets the target exactly, don't add another.",
    )


@check
def normal_chance(answer: Answer, rng: Generator) -> None:
    population, n = rng.gamma(2, rng.uniform(2, 5), 4000), int(rng.integers(15, 60))
    for z in rng.uniform(0.7, 1.5), rng.uniform(-1.5, -0.7):
        limit = n * (population.mean() + z * stats.sem(population) * np.sqrt(4000 / n))
        right = stats.norm.sf(z)
        compare(
            number(answer(population, n, limit)),
            right,
            0.001,  # allows either divisor in the SD
            mistakes={
                "That is the chance of staying within the limit.": 1 - right,
                "The SD of a total isn't n times that of one case. It is the variances that add.": (
                    stats.norm.sf(z / np.sqrt(n))
                ),
                "You give the normal curve the total's variance, and it needs the SD.": (
                    stats.norm.sf(z / np.sqrt(n * population.var()))
                ),
                "Your curve is far too narrow or too low. Use the mean and SD of a total of n, "
                "not those of one case or of a mean.": 0,
                "That is a percentage. Return a chance between 0 and 1.": 100 * right,
            },
            otherwise="Work out the mean and SD of the total, and take the area above the limit.",
        )


@check
def simulated_chance(answer: Answer, rng: Generator) -> None:
    # Two values only, so that the chance is known exactly and totals often equal the limit.
    n, large, total = int(rng.integers(8, 11)), int(rng.integers(3, 8)), 4000
    population = np.repeat([1, large], [8, 4])
    for most in (2, 4):
        limit = n + most * (large - 1)
        found = number(answer(population, n, limit, total, rng))
        need(0 <= found <= 1, "Return a proportion between 0 and 1, not a count or a percentage.")
        need(
            0 < found < 1,
            "Every sample gives the same verdict. Compare each sample's total, not its mean, with "
            "the limit. Draw with replacement, and don't reseed.",
        )
        right = stats.binom.sf(most, n, 1 / 3)
        compare(
            found,
            right,
            allowance(right, total),
            mistakes={
                "Either totals that equal the limit are counted, or you draw without "
                "replacement.": stats.binom.sf(most - 1, n, 1 / 3),
                "Draw with replacement, and don't count totals that equal the limit.": (
                    stats.hypergeom.sf(most, 12, 4, n)
                ),
                "That is the proportion that stay within the limit.": 1 - right,
            },
            otherwise="Add up n cases for each sample, and count the totals above the limit.",
        )
    uses_rng(lambda own: answer(population, n, limit, 5, own), rng)


blood_to_stock_letter = choice(
    "79a4a4",
    a="A stock that covers the average week runs out in every busy one: here, about a quarter "
    "of them.",
    b="They agree that it runs out several times in a hundred weeks.",
    c="Only this stock runs out in under one week in a hundred in the simulation.",
    d="The normal curve says that this is enough. The simulation, which keeps the long tail, "
    "says that it isn't.",
)


@check
def reference_range(answer: Answer, rng: Generator) -> None:
    values = rng.uniform(20, 90) + rng.gamma(2, rng.uniform(5, 30), 4000)
    low, high = numbers(answer(values), 2)
    need(low < high, "Return the low limit first, and then the high one.")

    def outside(low: float, high: float) -> np.ndarray:
        return np.array([np.mean(values < low), np.mean(values > high)])

    found = outside(low, high)
    need(
        found.min() < 0.3,
        "Most cases lie outside it. It still describes the mean, and it should describe people.",
    )
    compare(
        found,
        [0.025, 0.025],
        0.003,  # allows any convention for a quantile
        mistakes={
            "That assumes that single cases are normal. These are skewed, however many there "
            "are, so the two tails come out unequal.": outside(
                *stats.norm.interval(0.953, values.mean(), values.std())
            ),
            "That leaves 5% on each side, and it should leave 2.5%.": [0.05, 0.05],
            "np.percentile counts from 0 to 100, and you gave it proportions.": [0, 0.99],
        },
        otherwise=f"Your limits leave {found[0]:.1%} of a skewed sample below and {found[1]:.1%} "
        "above. Both should be 2.5%, without assuming a shape.",
    )


more_mothers_letter = choice(
    "c00d09",
    a="The standard error shrinks like that. But mothers don't become more alike when you weigh"
    " more of them.",
    b="The lightest and heaviest weights do move outwards, but the percentiles stay. And the "
    "mean becomes more precise.",
    c="The range describes how mothers differ. The CI describes how well we know their mean.",
    d="Single weights stay skewed in a sample of any size. Only means become normal.",
)


@check
def precision_gain(answer: Answer, rng: Generator) -> None:
    population = rng.uniform(10, 50) * np.linspace(1, 2, 5000)
    n, total = int(rng.integers(5, 12)), 3000
    # The maximum of uniform values has a beta distribution.
    of_maximum = stats.beta.std(n, 1) / stats.beta.std(4 * n, 1)
    for statistic, right, error in (np.mean, 2, 1), (np.max, of_maximum, 1.8):
        compare(
            number(answer(population, n, statistic, total, rng)),
            right,
            6.5 * right * error / np.sqrt(total),
            mistakes={
                "The ratio is upside down. The smaller sample's error goes on top.": 1 / right,
                "That is twice too large. Either you compare variances, or you divide the SDs by "
                "√n, although they are standard errors already.": 2 * right,
                "That is the mean's gain. Simulate the `statistic` that you are given.": 2,
                "Nothing is gained. The second samples need 4n cases each, and each sample gives "
                "one value of the statistic.": 1,
            },
            otherwise="Take the SD of the statistic over many samples, one value from each "
            "sample, first with n cases in a sample and then with 4n.",
        )
    uses_rng(lambda own: answer(population, n, np.mean, 5, own), rng)


which_gain_letter = choice(
    "483228",
    a="In the flat population the maximum gains more, because it is pressed against the upper "
    "limit.",
    b="Look at the maximum, and at the median of the two humps.",
    c="The square-root rule is for means. For another statistic, simulate before you plan a study.",
    d="It gains as much in the skewed population. The formula for its standard error holds for "
    "any shape.",
)


slowest_calls_letter = choice(
    "a80475",
    a="A percentile isn't smooth. The jackknife's replicates depend only on two or three "
    "neighbouring times, so its standard error can be far out.",
    b="The bootstrap repeats the study on paper. It works for a percentile that has plenty of "
    "cases on each side.",
    c="Every such draw holds the same 400 calls in a new order, and has the same 90th percentile.",
    d="That is the standard error of the mean time. A 90th percentile is another statistic, and "
    "is usually less precise.",
)


@counterexample(
    quantity="mean",
    otherwise="Make a population in which much of the mean comes from patients whom a sample of "
    "40 often lacks.",
)
def awkward_population(population: object, rng: Generator) -> tuple[float, np.ndarray]:
    values = numbers(population, finite=False)
    need(values.ndim == 1, "Return a plain array, with one number for each patient.")
    need(np.isfinite(values).all(), "Every patient needs a value, and not NaN or infinity.")
    need(
        len(values) >= 100,
        f"A population needs at least 100 patients here, and yours has {len(values)}. Return "
        "every patient's value, and we will draw the samples.",
    )
    need(
        np.ptp(values) > 1e-9 * np.abs(values).max(),
        "All your patients have the same value, so every sample finds the true mean. Let some "
        "of them differ.",
    )
    samples = rng.choice(values, (10_000, 40))
    margins = 1.96 * samples.std(axis=1, ddof=1) / np.sqrt(40)
    means = samples.mean(axis=1)
    return values.mean(), np.column_stack([means - margins, means + margins])


@hidden_truth(
    quantity="risk of a reaction",
    truths=(0.02, 0.0275),
    widest=0.19,
    too_narrow="Look at the studies with no reactions. Their SD is zero, and so is every one of "
    "their resamples, but the risk isn't. Which interval is made for yes/no data?",
    too_wide="The interval is for the risk. It needn't hold single patients' 0s and 1s, or risks "
    "that would have given far more reactions.",
    too_high="What does it give for a study with no reactions? And return proportions, not counts.",
    too_low="A study with no reactions doesn't show that the risk is zero. Which interval is made "
    "for yes/no data?",
)
def reaction_risk(truth: float, rng: Generator) -> pd.DataFrame:
    # Every study expects 1.1 reactions, so a third have none. With one fixed size, the textbook
    # interval would work for the higher truths, or twin studies would seldom differ.
    n = round(1.1 / truth)
    n_reactions = stats.binom.ppf(rng.random(), n, truth)
    places = rng.permutation(100)  # the same random numbers, whatever the size
    return pd.DataFrame({"reaction": (places[places < n] < n_reactions).astype(int)})


@blank_page
def psa_misses(below_with_20: float, above_with_20: float, below_with_100: float) -> None:
    # All the values come from 50,000 studies. The margins suit a run of 10,000 or a little less.
    found = [below_with_20, above_with_20]
    need(
        max(*found, below_with_100) <= 1,
        "Store proportions between 0 and 1, and not counts or percentages.",
    )
    compare(
        found,
        [0.123, 0.003],
        np.array([0.031, 0.01]),
        mistakes={
            "The sides are swapped. An interval lies below the truth when even its upper end is "
            "below it.": [0.003, 0.123],
            "Those intervals use the population's SD, which a clinic doesn't know. Give each "
            "study its own.": [0.002, 0.031],
            "You judge the intervals against the median. The truth is the mean of the 313 men.": [
                0.002,
                0.177,
            ],
            "None of your intervals miss. Remove the missing values, divide the SD by the square "
            "root of n, and judge against the mean of all 313 men.": [0, 0],
            "Those intervals reach only one standard error each way. They need the t multiplier.": [
                0.260,
                0.105,
            ],
        },
        otherwise="The proportions for 20 men aren't right. Give each study its own t interval, "
        "and compare its two ends with the mean of all 313 men.",
    )
    compare(
        below_with_100,
        0.057,
        0.017,
        mistakes={
            "Too few of the studies of 100 miss. Draw with replacement, since the 313 men stand "
            "for many more, and use the new size in the standard error too.": 0.02
        },
        otherwise="The proportions for 20 men are right, but `below_with_100` isn't. Change the "
        "size in the draw, in the standard error and in the multiplier.",
    )

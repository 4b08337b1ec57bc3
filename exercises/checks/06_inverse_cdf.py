"""Checks for the exercises on sampling with the inverse CDF."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy import stats

from helpers.teaching.judging import (
    Answer,
    Generator,
    Mistake,
    among,
    blank_page,
    check,
    choice,
    compare,
    need,
    number,
    numbers,
    uses_rng,
)

CDF = Callable[[np.ndarray], np.ndarray]

# (n, shape, p): the p-value of n evenly spaced Weibull quantiles, from a million simulations.
KNOWN_P_VALUES = [
    [(12, 2.03, 0.131), (16, 1.85, 0.131), (20, 1.74, 0.131)],
    [(12, 1.52, 0.559), (16, 1.46, 0.558), (20, 1.41, 0.57)],
]


def follows(draws: np.ndarray, cdf: CDF, mistakes: Mapping[str, CDF], otherwise: str) -> None:
    """Pass if the draws could come from `cdf`, and otherwise name the mistake that they fit."""
    need(np.ptp(draws) > 0, "Every draw is the same. Each needs its own uniform number.")

    def fits(candidate: CDF) -> bool:
        return stats.kstest(draws, candidate, method="asymp").pvalue > 1e-7

    if not fits(cdf):
        raise Mistake(next((text for text, wrong in mistakes.items() if fits(wrong)), otherwise))


read_the_cdf_letter = choice(
    "b6af12",
    a="A CDF counts the values at or below a point. One minus the CDF counts those above.",
    b="A CDF is cumulative. It counts every stay up to that length.",
    c="One point of a CDF doesn't give the mean, which depends on the whole curve.",
    d="So 10 days is the 0.9 quantile, and a uniform draw of 0.9 would give a stay of 10 days.",
)


@check
def log_logistic_inverse(answer: Answer, rng: Generator) -> None:
    u, median, shape = rng.uniform(0.02, 0.98, 20), rng.uniform(3, 30), rng.uniform(1.5, 3)
    right = stats.fisk.ppf(u, shape, scale=median)
    compare(
        numbers(answer(u, median, shape), 20),
        right,
        mistakes={
            "A larger u gives an earlier time. You have swapped u and 1 − u.": (
                stats.fisk.isf(u, shape, scale=median)
            ),
            "You raise to the power k. Undoing that power takes a root.": (
                stats.fisk.ppf(u, 1 / shape, scale=median)
            ),
            "That is the CDF itself. Solve u = F(t) for t.": stats.fisk.cdf(u, shape, scale=median),
            "The median is missing: u = 0.5 should give it.": right / median,
            "The root is taken of the median too, but u = 0.5 should give the median itself.": (
                right * median ** (1 / shape - 1)
            ),
        },
        otherwise="Putting your times into F doesn't give u back. Go over the algebra.",
    )


@check
def banded_inverse(answer: Answer, rng: Generator) -> None:
    bands = int(rng.integers(4, 8))
    edges = 15 + np.cumsum(rng.integers(4, 15, bands + 1))
    counts, u = rng.choice(np.arange(5, 90), bands, replace=False), rng.uniform(0.001, 0.999, 200)
    found = numbers(answer(u, edges, counts), len(u))
    need(
        len(np.unique(found)) > bands + 1,
        "Everyone in a band gets the same age. Spread them evenly across it.",
    )

    def quantiles(heights: np.ndarray, at: np.ndarray, density: bool = False) -> np.ndarray:
        return stats.rv_histogram((heights, edges), density=density).ppf(at)

    compare(
        found,
        quantiles(counts, u),
        mistakes={
            "The running total is still in patients. Make it a proportion, which ends at 1.": (
                quantiles(counts, u / counts.sum())
            ),
            "Every band gets the same proportion of patients. Use `counts`.": (
                quantiles(np.ones(bands), u)
            ),
            "Wide bands get too many patients. A band's proportion depends only on its count.": (
                quantiles(counts, u, density=True)
            ),
            "Nobody falls inside the first band. The CDF starts from 0 at the first edge.": (
                np.maximum(quantiles(counts, u), edges[1])
            ),
        },
        otherwise="The CDF should be 0 at the first edge, and rise by each band's part of the "
        "patients across that band. Try the example in the problem.",
    )


read_the_gap_letter = choice(
    "8931ed",
    a="The curves meet at the edges of the bands, so each band gets the right proportion.",
    b="More draws follow the rebuilt curve more closely. They don't move it towards the real one.",
    c="The height of a CDF is the proportion at or below that age. An even spread puts too many"
    " at the young end of the first band.",
    d="A higher CDF means that more patients have been counted by that age. Read across from "
    "one height to both curves.",
)


@check
def years_left(answer: Answer, rng: Generator) -> None:
    model, size = stats.weibull_min(rng.uniform(2, 3), scale=rng.uniform(5, 30)), 3000
    dead = rng.uniform(0.4, 0.7)
    survived = float(model.ppf(dead))
    found = numbers(answer(model, survived, size, rng), size)
    need(found.min() > -1e-9, "Some times are negative: those patients would have died already.")
    need(
        np.mean(found < 1e-9) < 0.01,
        "Many patients have no time left at all. Those who died earlier must be left out, and "
        "you have moved their deaths to today.",
    )
    need(
        found.min() < survived or np.ptp(found) == 0,
        "No patient has less time left than they have survived. Count from today, not from "
        "diagnosis.",
    )
    follows(
        found,
        lambda t: 1 - model.sf(survived + t) / (1 - dead),
        {"These are newly diagnosed patients. Use what `survived` tells you.": model.cdf},
        "The times have the wrong distribution. Every place in the queue beyond those who have "
        "died should be equally likely.",
    )
    uses_rng(lambda own: answer(model, survived, 5, own), rng)


five_years_on_letter = choice(
    "cefb22",
    a="Compare the two numbers in each row. Only one row rises.",
    b="Its hazard rises, so its survivors face the most dangerous years.",
    c="Its early years are the most dangerous, and she has come through them.",
    d="That holds when the hazard rises. With a constant hazard, the years already lived make "
    "no difference.",
)


planning_range_letter = choice(
    "e744fb",
    a="That checks your code. It can't show whether the curve is right for the patients.",
    b="That reduces the Monte Carlo error, which is already small. Every run would still use "
    "the same curve.",
    c="That range treats the pilot's curve as the truth. With 25 patients, the curve could be "
    "far off.",
    d="The range then allows for the luck of the pilot too, and will be much wider.",
)


@check
def stays(answer: Answer, rng: Generator) -> None:
    share, short, size = rng.uniform(0.2, 0.33), rng.uniform(1, 15), int(rng.integers(5000, 7000))
    long = short * rng.uniform(8, 12)

    def mixed(weight: float, first: float, second: float) -> CDF:
        return lambda t: (
            (1 - weight) * stats.expon.cdf(t, scale=first)
            + weight * stats.expon.cdf(t, scale=second)
        )

    def one_u(cut: float, front: float, back: float) -> CDF:
        return lambda t: (
            np.minimum(stats.expon.cdf(t, scale=front), cut)
            + np.maximum(stats.expon.cdf(t, scale=back) - cut, 0)
        )

    def blend_of_two(t: np.ndarray) -> np.ndarray:
        a, b = (1 - share) * short, share * long
        return 1 - (b * np.exp(-t / b) - a * np.exp(-t / a)) / (b - a)

    blended = "Each stay is still a blend of a short and a long one. A patient is of one kind only."
    reused = "The same u chooses the kind of patient and the stay. Each needs its own."
    follows(
        numbers(answer(share, short, long, size, rng), size),
        mixed(share, short, long),
        {
            blended: mixed(0, (1 - share) * short + share * long, long),
            f"{blended} New uniform numbers don't correct that.": blend_of_two,
            reused: one_u(share, long, short),
            f"{reused} Your long stays are all very long.": one_u(1 - share, short, long),
            "The two kinds are swapped: share_long is the chance of the long mean.": (
                mixed(share, long, short)
            ),
            "You use the means as rates. A rate is 1 over the mean.": (
                mixed(share, 1 / short, 1 / long)
            ),
            "Every stay is of the short kind. Choose the kind for each patient.": (
                mixed(0, short, long)
            ),
            "Every stay is of the long kind. Choose the kind for each patient.": (
                mixed(1, short, long)
            ),
        },
        "The stays don't follow the mixture's CDF. Compare them with it in a plot.",
    )
    uses_rng(lambda own: answer(share, short, long, 5, own), rng)


catch_the_bug_letter = choice(
    "8a8f17",
    a="It compares every quantile, so the missing long stays would bend it away from the diagonal.",
    b="The draft's mean is exactly right, so more draws would only agree more closely.",
    c="Every stay in the draft is a possible one. It is their proportions that are wrong.",
    d="Both runs would follow the same wrong distribution.",
)


@check
def exponential_p_value(answer: Answer, rng: Generator) -> None:
    total = 600
    for choices in KNOWN_P_VALUES:
        n, shape, right = choices[rng.integers(len(choices))]
        places = (rng.permutation(n) + 0.5) / n
        values = stats.weibull_min.ppf(places, shape, scale=rng.uniform(20, 200))
        found = number(answer(values, total, rng))
        need(0 <= found <= 1, "A p-value lies between 0 and 1. Divide k + 1 by n_samples + 1.")
        unfitted = stats.kstest(values, "expon", args=(0, values.mean())).pvalue
        compare(
            found,
            right,
            6.5 * np.sqrt(right * (1 - right) / total),
            mistakes={
                "That is about SciPy's p-value. Fit an exponential afresh to each simulated "
                "sample, as we did to the real one.": unfitted,
                "Either you count the smaller gaps, or you resample the data. Draw from the fitted "
                "exponential, and count the gaps at least as large.": 1 - right,
                "No simulated gap reaches the real one. Draw a new sample each time, of the same "
                "size as the data.": 0,
                "Every simulated gap reaches the real one. Don't reseed, and don't mix up the "
                "mean and the rate.": 1,
            },
            otherwise="The p-value is wrong. Draw from the fitted exponential, not from the data, "
            "and measure each sample against its own fit.",
        )
    uses_rng(lambda own: answer(values, 5, own), rng)


constant_rate_letter = choice(
    "b18e97",
    a="A p-value is worked out by supposing that the model is true. It isn't the chance that it"
    " is.",
    b="A test that doesn't reject leaves the question open. Twelve values would fit many other "
    "models too.",
    c="The gap is ordinary for an exponential sample, and so small a sample would seldom reveal"
    " a modest change in the rate.",
    d="Both p-values are large. About half of truly exponential samples have a gap as large as "
    "ours.",
)


@blank_page
def daily_cost(cost_per_day: float, cost_error: float) -> None:
    among(
        cost_per_day,
        [96_900 / 118],
        2,
        mistakes={
            "That is the mean of each admission's own cost per day, in which short stays count "
            "too much. Divide one total by the other.": 1145,
            "That is the cost of a whole admission. Divide by the days.": 96_900 / 20,
        },
        otherwise="`cost_per_day` should be the total cost divided by the total days.",
    )
    # By the ratio's formula, the jackknife, and 20,000 resamples of the admissions.
    among(
        cost_error,
        [55.7, 58.2, 60.3],
        9,
        mistakes={
            "That standard error is far too large. Keep each admission's cost with its own days, "
            "and compute the ratio of the totals each time.": 155,
            "That standard error is far too small. The SD of bootstrap replicates needs no "
            "dividing, and that of jackknife replicates needs multiplying.": 13.4,
        },
        otherwise="The estimate is right, but its standard error isn't. How much would the ratio "
        "of the totals vary between samples of 20 admissions?",
    )


@blank_page
def recurrences(expected_men: float, fewest_men: float, most_men: float) -> None:
    # With a constant rate, a Weibull and the Kaplan-Meier curve, each refitted 20,000 times.
    among(
        expected_men,
        [217.8, 214.7, 227.8],
        5,
        mistakes={
            "That counts the censored men as free of recurrence for all four years. Many were "
            "followed for a much shorter time.": 152.4,
            "That is the proportion who were ever seen to have a recurrence. The men were "
            "followed for different times, and the new study lasts 48 months.": 168.3,
            "That is the rate times the time. A man who has had a recurrence is no longer at "
            "risk, so use the CDF.": 245.3,
            "That leaves out the men who were censored early. Their months without a recurrence "
            "count too.": 358.2,
            "That treats the end of every man's follow-up as a recurrence. Most of the times are "
            "censored.": 767.3,
            "That is a proportion. Give the number of men, out of 1,000.": 0.22,
        },
        otherwise="`expected_men` should be the mean number, out of 1,000, with a recurrence "
        "within 48 months. Allow for censoring, and keep all your times in months.",
    )
    among(
        [fewest_men, most_men],
        [(160, 279), (159, 274), (164, 296)],
        10,
        mistakes={
            "That range allows for chance in the new study only. Your curve came from 315 men, "
            "and other men would have given another curve.": (expected_men - 26, expected_men + 26),
            "That range is for the mean of your runs. The team will do only one study, so keep "
            "the middle 95% of the counts.": (expected_men, expected_men),
        },
        otherwise="The expected number is right, but the range isn't. It should hold the middle "
        "95% of the counts, and allow for chance in both the old men and the new ones.",
    )

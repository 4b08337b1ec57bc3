"""Checks for the exercises on resampling a whole analysis."""

import numpy as np
import pandas as pd
from scipy import stats

import helpers as hp
from helpers.teaching.hidden_truths import hidden_truth
from helpers.teaching.judging import (
    Answer,
    Generator,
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

step_inside_letter = choice(
    "b1e3d3",
    a="That uses only the patient's own row, so it comes out the same in every resample.",
    b="That mean depends on who is in the sample, so it would differ in a new study.",
    c="That rule was fixed beforehand. It says who counts as a case, and estimates nothing.",
    d="A patient's height in centimetres is the same whoever else is in the sample.",
)


@check
def filled_replicates(answer: Answer, rng: Generator) -> None:
    n_resamples = 800
    for spread in rng.uniform(5, 10), rng.uniform(30, 50):
        measured = rng.normal(130, spread, 40)
        values = rng.permutation(np.append(measured, np.full(60, np.nan)))
        found = numbers(answer(values, n_resamples, rng), n_resamples)
        error = measured.std() / np.sqrt(40)
        compare(
            found.mean(),
            measured.mean(),
            6 * error / np.sqrt(n_resamples),
            otherwise="The replicates should centre on the mean of the measured values.",
        )
        compare(
            found.std(),
            error,
            6.5 * error / np.sqrt(2 * n_resamples),
            mistakes={
                "The gaps still get the same value every time. Fill each resample from its own "
                "mean.": 0.4 * error,
                "Each resample holds too many measured values. Draw from the array with its "
                "gaps.": np.sqrt(0.4) * error,
            },
            otherwise="The spread is wrong. Draw as many values as there are, gaps included.",
        )
    uses_rng(lambda own: answer(values, 5, own), rng)


gain_from_filling_letter = choice(
    "7a5861",
    a="The mean of the filled array is exactly the mean of the complete cases. One estimate has "
    "one standard error.",
    b="With 80 hidden, the estimate is a mean of 20 values, and is as uncertain as any such mean.",
    c="Filling from something that predicts the value, such as an earlier measurement, can reduce "
    "both the bias and the standard error.",
    d="More resamples would only make the two standard errors agree more exactly.",
)


reason_for_gaps_letter = choice(
    "766e58",
    a="Age is in the model, so the filling allows for having lost more of the young.",
    b="These gaps depend on the missing score itself, beyond what the three known facts predict. "
    "They are not missing at random.",
    c="Gaps that are due to pure chance cost some precision, and cause no bias.",
    d="The first score is known and is in the model, so the filling allows for it.",
)


@check
def acceptability(answer: Answer, rng: Generator) -> None:
    for willingness in 20_000, rng.uniform(40_000, 60_000):
        qalys = rng.normal(rng.uniform(0.005, 0.015), 0.02, 2000)
        cost = rng.normal(600, 400, 2000)
        proportion = np.mean(cost < willingness * qalys)
        compare(
            number(answer(qalys, cost, willingness)),
            proportion,
            mistakes={
                "That tests the ratio, which misleads when the QALYs are negative.": (
                    np.mean(cost / qalys < willingness)
                ),
                "That is the proportion with a negative net benefit.": 1 - proportion,
                "It always values a QALY at 20,000. Use `willingness`.": (
                    np.mean(cost < 20_000 * qalys)
                ),
                "That is a percentage. Return a proportion, from 0 to 1.": 100 * proportion,
            },
            otherwise="Count the resamples in which the QALYs are worth more than they cost.",
        )


negative_ratio_letter = choice(
    "4eb60f",
    a="The net benefit depends on how many QALYs are gained, and the ratio doesn't say.",
    b="That would give a negative ratio. So would a treatment that costs more and does harm.",
    c="That would give a negative ratio. So would a treatment that saves money and does good.",
    d="A negative ratio comes from the best case and from the worst. The extra cost and the extra "
    "QALYs tell them apart.",
)


@check
def eye_drop_effect(answer: Answer, rng: Generator) -> None:
    new_drops = rng.permutation(40) < 18
    # Evenly spread people leave every sound method with nearly the same interval.
    means = np.empty(40)
    means[new_drops] = rng.uniform(14, 18) + np.linspace(-5, 5, 18)
    means[~new_drops] = 20 + np.linspace(-5, 5, 22)
    left_minus_mean = rng.normal(0, 0.3, 40)
    table = pd.DataFrame(
        {
            "person": np.repeat(np.arange(1, 41), 2),
            "eye": ["left", "right"] * 40,
            "new_drops": np.repeat(new_drops, 2),
            "pressure": np.ravel([means + left_minus_mean, means - left_minus_mean], order="F"),
        }
    )
    estimate, low, high = numbers(answer(table, rng), 3)
    ends = stats.ttest_ind(means[new_drops], means[~new_drops], equal_var=False)
    right_low, right_high = ends.confidence_interval()
    effect = (right_low + right_high) / 2
    width = right_high - right_low
    compare(
        estimate,
        effect,
        mistakes={"The sign is reversed. Take the new drops minus the usual ones.": -effect},
        otherwise="The first number should be the difference in mean pressure, using both eyes.",
    )
    need(low < estimate < high, "Return the estimate, then the low end, then the high end.")
    need(
        high - low > 0.8 * width,
        "The interval is too narrow. Are a person's two eyes two independent pieces of evidence?",
    )
    need(high - low < 1.35 * width, "The interval is too wide for a 95% CI from 40 people.")


one_eye_each_letter = choice(
    "4ef75d",
    a="Each person is now a stratum, with one eye in each arm. This is the sign-flip test of "
    "each person's difference.",
    b="Everyone now uses both kinds of drops, so no person belongs to one arm.",
    c="That could give someone the same drops in both eyes, which this design never does.",
    d="The coin chose between one person's eyes. It never chose among the left eyes of different "
    "people.",
)


def back_pain_trial(z: float, rng: Generator) -> pd.DataFrame:
    """The arms have equal means in seven weeks, and are `z` standard errors apart in one."""
    pain = rng.normal(size=(3, 2, 20, 8))  # clinics, arms, patients, weeks
    pain = (pain - pain.mean(axis=2, keepdims=True)) / pain.std(axis=2, keepdims=True)
    pain[:, 0, :, rng.integers(8)] += z * np.sqrt(4 / 114)
    pain = 5 * pain + np.reshape([20, 50, 80], (3, 1, 1, 1))
    table = pd.DataFrame(pain.reshape(120, 8), columns=[f"week_{week}" for week in range(1, 9)])
    table.insert(0, "exercise", np.tile(np.repeat([True, False], 20), 3))
    table.insert(0, "clinic", np.repeat(["north", "east", "west"], 40))
    return table


@check
def best_week_pvalue(answer: Answer, rng: Generator) -> None:
    # This week has a p-value of 0.02 alone, and of about 0.15 as the best of eight.
    found = number(answer(back_pain_trial(2.35, rng), rng))
    need(
        found > 0.055,
        "That p-value is too small. Chance should get to pick its own best week, as she did.",
    )
    need(
        found < 0.4,
        "That p-value is too large. Could the trial have put most of one clinic in one arm? And "
        "does your statistic use the widest gap?",
    )
    need(
        number(answer(back_pain_trial(-5, rng), rng)) < 0.05,
        "It misses a very large gap in which the class has the lower mean. Count both directions.",
    )


best_week_sentence_letter = choice(
    "50dc8d",
    a="A p-value is the chance of such a gap if the class does nothing. It isn't the chance that "
    "the class does nothing.",
    b="It says how the result was found, and gives the p-value that allows for that. The paper "
    "should show all eight weeks too.",
    c="The trial hasn't shown an effect, which is not the same as showing that there is none.",
    d="That hides the search. The best of eight weeks often looks this good by chance.",
)


two_coverages_letter = choice(
    "e502e5",
    a="Two methods with the same coverage often differ by 4 in 100 studies, through chance alone.",
    b="From 100 studies, each coverage has a Monte Carlo error of about 2 percentage points. Both "
    "methods could have a coverage of 95%.",
    c="That tests the methods at another sample size, and with just as much Monte Carlo error.",
    d="That would move each interval's ends only slightly. The coverage would still be a "
    "proportion of 100 studies.",
)


@hidden_truth(
    quantity="mean distance after a year (metres)",
    truths=(390, 430),
    widest=42,
    too_narrow="Filled values are not measurements. Every step that looked at the data would come "
    "out differently in a new study, and your interval must allow for that.",
    too_wide="The interval is for a mean, and needn't hold single patients. The first walk also "
    "tells you a good deal about the missing distances.",
    too_high="Those who came back were the stronger walkers. Use what you know about the patients "
    "who stayed away.",
    too_low="Don't assume that the missing patients stayed as they were, or that they changed as "
    "much as the others. How does the second walk depend on the first?",
)
def distance_after_a_year(truth: float, rng: Generator) -> pd.DataFrame:
    before = rng.uniform(200, 500, 300).round()
    after = (truth + 0.5 * (before - 350) + rng.normal(0, 70, 300)).round()
    came_back = rng.random(300) < 1 / (1 + np.exp(0.5 - (before - 350) / 110))
    return pd.DataFrame(
        {"metres_before": before, "metres_after": np.where(came_back, after, np.nan)}
    )


@blank_page
def psa_test(
    psa_limit: float, reassured: float, reassured_low: float, reassured_high: float
) -> None:
    men = hp.load_data("prostate_surgery_cohort").dropna(subset="psa_ng_ml")
    psa = men.groupby("organ_confined")["psa_ng_ml"]
    spread = psa.get_group(0)
    confined = psa.get_group(1)
    limits = [spread.quantile(0.2, interpolation=rule) for rule in ("lower", "higher")]
    among(
        psa_limit,
        limits,
        0.09,
        mistakes={
            "That limit has 80% of the spread tumours below it. A positive test is at or above "
            "the limit.": spread.quantile(0.8),
            "That limit comes from the men with a confined tumour. Set it among those whose "
            "tumour had spread, where `organ_confined` is 0.": confined.quantile(0.2),
            "That limit comes from all of the men. Set it among those whose tumour had spread.": (
                men["psa_ng_ml"].quantile(0.2)
            ),
        },
        otherwise="`psa_limit` should have 80% of the men whose tumour had spread at or above it. "
        "Leave out only the three men who have no PSA.",
    )
    negative = np.mean(confined < limits[0])
    among(
        reassured,
        [np.mean(confined < limit) for limit in limits],
        0.006,
        mistakes={
            "That is the proportion who test positive.": 1 - negative,
            "A man whose PSA is exactly at the limit tests positive.": (
                np.mean(confined <= limits[1])
            ),
        },
        otherwise="`reassured` should be the proportion of the men with a confined tumour whose "
        "PSA is below the limit.",
    )
    ends = [reassured_low, reassured_high]
    need(
        not 0.09 < reassured_high - reassured_low < 0.15,
        "That interval is too narrow, as if the limit were known beforehand. It came from these "
        "men, and another sample would give another limit.",
    )
    # The percentile, basic and BCa intervals, from 20,000 resamples. The last two are percentile
    # intervals with other rules for rounding the limit and for ties.
    valid = [(0.171, 0.376), (0.18, 0.385), (0.185, 0.395), (0.166, 0.366), (0.185, 0.4)]
    among(
        ends,
        valid,
        0.03,
        otherwise="The estimate is right, but the interval isn't. Resample the men of both "
        "groups, and repeat both steps in each resample.",
    )

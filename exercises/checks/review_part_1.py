"""Checks for the review of Part I."""

import numpy as np
import pandas as pd

import helpers as hp
from helpers.teaching.hidden_truths import hidden_truth
from helpers.teaching.judging import Generator, among, blank_page, choice, need

ambulance_letter = choice(
    "fd0c9a",
    a="That is the standard error of a mean. A percentile has a different one.",
    b="A new order leaves every percentile as it was. A shuffle needs groups to mix.",
    c="The spread of the replicates shows how much the percentile would vary from sample to "
    "sample.",
    d="That measures the error in predicting one call. The manager asks about the error of a "
    "percentile.",
)


sepsis_letter = choice(
    "8bd18a",
    a="That gives an interval for the training errors, which favour the more flexible score.",
    b="Both scores may beat chance. That doesn't say which has the smaller error for new patients.",
    c="Each patient is then predicted by scores that never saw them, as a new patient would be.",
    d="The finished scores were built from every fold, so no patient is new to them.",
)


splint_letter = choice(
    "0da52c",
    a="That gives the error of a prediction, in days. The reviewer asks for a p-value.",
    b="Those replicates gather around 6 days, so about half would count, however strong the "
    "evidence.",
    c="No child changes arm, so the gap is 6 days every time.",
    d="If the splint makes no difference, each shuffle is a result that the trial could have had.",
)


one_village_letter = choice(
    "6435c6",
    a="That tests whether there is any link. One unusual village can give a small p-value, and "
    "the test doesn't name it.",
    b="This is the jackknife. A replicate that stands apart points to the village that was left "
    "out.",
    c="The interval shows how uncertain the correlation is. Its ends name no village.",
    d="Simulated villages follow the model, and tell you nothing about any real one.",
)


app_letter = choice(
    "539f27",
    a="The overall mean doesn't compare the arms, so it says nothing about the fall.",
    b="That p-value is about no effect at all. In a large trial, even a fall of 1 mmHg can give a"
    " tiny one.",
    c="That measures how well single adults are predicted. The decision depends on the mean "
    "effect.",
    d="The interval shows which sizes of effect fit the data, and the service can compare it with"
    " 3 mmHg.",
)


planning_letter = choice(
    "9fea08",
    a="That asks about the shape of the curve. It gives no count for a study of 80 patients.",
    b="Uniform numbers put into the inverse CDF give simulated patients, so you can rehearse the "
    "study.",
    c="This study has no arms, and no outcomes yet that a shuffle could move.",
    d="The points of a curve are not patients. A bootstrap needs a sample of cases.",
)


proteins_letter = choice(
    "145411",
    a="Picking the proteins is a step in building the model, so it belongs inside each fold.",
    b="Every one of those misses comes from a patient whom the model was built to fit.",
    c="The held-out patients helped to pick the five, so the error would look too small.",
    d="A p-value is not an error in days. This one would also ignore the search among 2,000.",
)


website_letter = choice(
    "3b7fbd",
    a="Poor sleepers may be keener to reply. Reusing the same replies can't measure or remove "
    "that bias.",
    b="The interval would be very narrow, and centred on the mean of the kind of people who reply.",
    c="Both halves come from the same readers, so they would agree and share the same bias.",
    d="A random sample of the replies stands for those who replied, and not for the country.",
)


@blank_page
def laboratory(variation_error: float) -> None:
    # By 100,000 resamples, by the jackknife, and by the formula for normal readings.
    among(
        variation_error,
        [0.53, 0.58, 0.62],
        0.11,
        mistakes={
            "That is the standard error of the mean reading. The question is about the "
            "coefficient of variation.": 1.75,
            "That is the coefficient of variation itself. How much would it vary?": 4.27,
            "That is far too small. The SD of bootstrap replicates needs no dividing, and the SD "
            "of jackknife replicates must be scaled up.": 0.12,
        },
        otherwise="Find how much `variation` differs between resamples of the 24 readings.",
    )


@blank_page
def scales(chance_of_alarm: float) -> None:
    # From a million simulated years. The margin is five Monte Carlo errors of 10,000, and rounding.
    among(
        chance_of_alarm,
        [0.36],
        0.035,
        mistakes={
            "That is the chance for the last week alone. A weight can cross the limit earlier, "
            "and then fall back.": 0.2,
            "Only a gain leads to a call. You may be counting losses too, or finding the chance of "
            "no call.": 0.67,
            "One week's change is almost never 3 kg. The changes add up from week to week.": 0,
        },
        otherwise="Build each year from 52 changes that add up, and see whether its highest "
        "weight reaches the limit. Then find the proportion of years in which it does.",
    )


@blank_page
def midwife(expected_miss: float) -> None:
    # By leave-one-out, by five folds, and out of bag. Five folds have a Monte Carlo error of 7.5.
    among(
        expected_miss,
        [270, 274, 293],
        40,
        mistakes={
            "That is the mean size of the misses. Square them before you take the mean.": 215,
            "That is the training error: each baby is one of its own two neighbours. Predict each "
            "baby from records that don't include it.": 152,
            "That is the error of giving every baby the mean weight. Use the midwife's rule.": 395,
        },
        otherwise="Predict each baby from records that don't include it. Square the misses, take "
        "their mean, and then take its square root.",
    )


@hidden_truth(
    quantity="ratio of the bills",
    truths=(0.6, 0.8),
    widest=0.38,
    n_resamples=300,
    too_narrow="Both arms' costs are uncertain, and those at home most of all. If you resample, "
    "the spread of the replicates needs no dividing.",
    too_wide="The interval is for the ratio of two bills, and needn't hold ratios of single "
    "patients' costs.",
    too_high="Divide home by hospital, for equal numbers of patients. The arms differ in size, and "
    "their patients are not in pairs.",
    too_low="The few costly patients are part of the bill, and a median or a logarithm hides them. "
    "Which summary gives a total? Return the ratio itself, home divided by hospital.",
)
def bill_ratio(truth: float, rng: Generator) -> pd.DataFrame:
    # Both have a mean of exactly 1, but costs at home are far more skewed.
    home = 0.2 + 0.8 * rng.gamma(0.7, 1 / 0.7, 150)
    hospital = rng.gamma(4, 1 / 4, 120)
    patients = pd.DataFrame(
        {
            "care": np.repeat(["home", "hospital"], [150, 120]),
            "cost": (4000 * np.append(truth * home, hospital)).round(),
        }
    )
    return patients.sample(frac=1, random_state=rng, ignore_index=True)


@blank_page
def polyps(polyp_ratio: float, ratio_low: float, ratio_high: float, polyp_p: float) -> None:
    trial = hp.load_data("polyps_trial")
    after = trial["polyps_3_months"]
    relative = after / trial["polyps_baseline"]

    def mean_ratio(values: pd.Series) -> float:
        means = values.groupby(trial["treatment"]).mean()
        return means["sulindac"] / means["placebo"]

    def geometric_means(values: pd.Series) -> pd.Series:
        return np.exp(np.log(values).groupby(trial["treatment"]).mean())

    drug, placebo = geometric_means(relative)[["sulindac", "placebo"]]
    drug_count, placebo_count = geometric_means(after)[["sulindac", "placebo"]]
    among(
        polyp_ratio,
        [drug / placebo],
        0.01,
        mistakes={
            "That is the sulindac arm alone. Divide it by the same figure for the placebo.": drug,
            "That is a ratio of ordinary means. The plan asks for geometric means.": (
                mean_ratio(relative)
            ),
            "That ignores the baselines, and the arms began unequal. Divide each patient's count "
            "by their own baseline first.": drug_count / placebo_count,
            "That is the logarithm of the ratio. Turn it back with `np.exp`.": (
                np.log(drug / placebo)
            ),
            "The ratio is upside down. Divide sulindac by placebo.": placebo / drug,
        },
        otherwise="`polyp_ratio` should be the geometric mean of the relative counts with "
        "sulindac, divided by that with placebo. Keep all 22 patients, and give two decimals.",
    )
    # From 50,000 resamples: the percentile, expanded, BCa, basic and studentized intervals of the
    # logarithm, and the basic and studentized ones of the ratio itself. The last is Welch's.
    valid = [
        (0.339, 0.701),
        (0.318, 0.724),
        (0.308, 0.671),
        (0.365, 0.755),
        (0.239, 0.7),
        (0.311, 0.673),
        (0.171, 0.712),
        (0.333, 0.77),
    ]
    need(
        ratio_low > 0,
        "A ratio of counts is above zero. If your ends are logarithms, turn them back with "
        "`np.exp`.",
    )
    need(
        ratio_low > 0.3 or ratio_high < 1.1,
        "That interval is far too wide. Keep each patient's two counts together.",
    )
    among(
        [ratio_low, ratio_high],
        valid,
        0.06,
        mistakes={
            "Your interval lies around 1, as if the arms were mixed. For an interval, keep each "
            "patient in their own arm.": (0.62, 1.6),
            "That interval is far too narrow. The spread of the replicates needs no dividing.": (
                polyp_ratio,
                polyp_ratio,
            ),
        },
        otherwise="The ratio is right, but the interval isn't. Resample whole patients within each "
        "arm, and compute the ratio again from each resample.",
    )
    need(0 <= polyp_p <= 1, "`polyp_p` should be a p-value, between 0 and 1.")
    need(
        polyp_p > 0,
        "A p-value from shuffles can't be zero. Count the data as one more shuffle, and don't "
        "round the result.",
    )
    # The exact p-value is 0.00005, and 1,000 shuffles seldom give more than 0.004. Welch's t test
    # gives 0.004, and `hp` gives 0.003 with a Monte Carlo error of 0.001.
    need(
        polyp_p <= 0.008,
        "`polyp_p` is too large. Test the logarithms of the relative counts, and not the counts or "
        "their changes. Shuffle between the arms at least 1,000 times. If your statistic is a "
        "ratio, remember that no effect gives 1, and not 0.",
    )

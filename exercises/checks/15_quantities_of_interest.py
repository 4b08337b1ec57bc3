"""Checks for the exercises on quantities of interest."""

import numpy as np
import pandas as pd
from scipy import stats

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
    numbers,
    uses_rng,
)

chance = stats.logistic.cdf
ENDS = np.array([0.025, 0.975])
# An even spread of 10,946 points over two independent normals, in place of random draws.
LATTICE = stats.norm.ppf((np.outer([1, 6765], np.arange(10_946)) % 10_946 + 0.5) / 10_946)


def pair_of_risks(centre: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The distribution of two risks whose log odds are bivariate normal."""
    values, vectors = np.linalg.eigh(spread)
    return 0.5 + 0.5 * np.tanh((centre[:, None] + vectors * np.sqrt(values) @ LATTICE) / 2)


def ends_and_room(values: np.ndarray, n_draws: int) -> tuple[np.ndarray, np.ndarray]:
    """The middle 95%, and how far six Monte Carlo errors could move each end outwards."""
    shift = 6 * np.sqrt(ENDS.prod() / n_draws) * np.array([-1, 1])
    ends, furthest = np.quantile(values, [ENDS, ENDS + shift])
    return ends, np.abs(furthest - ends)


sign_of_log_odds_letter = choice(
    "75ca73",
    a="Log odds aren't a percentage. Try expit(-2).",
    b="These log odds describe one patient. They make no comparison with anyone else.",
    c="Log odds can be any number. It is only the risk that must lie between 0 and 1.",
    d="Log odds of 0 mean odds of 1, which is a risk of a half. Log odds of −2 are a risk of "
    "about 12 in 100.",
)


@check
def exposed_risk(answer: Answer, rng: Generator) -> None:
    for risk, ratio in rng.uniform([0.2, 2], [0.6, 4], (2, 2)):
        log_odds = stats.logistic.ppf(risk) + np.log(ratio)
        compare(
            numbers(answer(risk, ratio), 1),
            chance(log_odds),
            mistakes={
                "That multiplies the risk. An odds ratio multiplies the odds.": risk * ratio,
                "Those are the new odds. Turn them back into a risk.": np.exp(log_odds),
                "`expit` takes log odds, and those were odds.": chance(np.exp(log_odds)),
            },
            otherwise="Find the odds, multiply them, and divide the result by one plus itself.",
        )


@check
def scenario_risks(answer: Answer, rng: Generator) -> None:
    for k in (3, 2):
        draws, scenario = rng.normal(0, 0.5, (12, k + 1)), rng.uniform(0.5, 2, k)
        log_odds = np.inner(draws, np.r_[1, scenario])
        compare(
            numbers(answer(draws, scenario), 12),
            chance(log_odds),
            mistakes={
                "Those are log odds. Turn them into risks.": log_odds,
                "Those are odds, which can exceed 1. Turn them into risks.": np.exp(log_odds),
                "The intercept is left out.": chance(log_odds - draws[:, 0]),
                "The intercept comes first in each row, not last.": chance(
                    np.inner(draws, np.r_[scenario, 1])
                ),
                "That is the chance of not having the outcome.": chance(-log_odds),
            },
            otherwise="Add the intercept to each coefficient times its predictor, then use expit.",
        )


risk_in_clinic_letter = choice(
    "be910c",
    a="The interval allows for chance. It doesn't allow for a file with several times the usual "
    "rate.",
    b="A risk that is several times too high causes fear, and can lead to needless treatment.",
    c="A model's risks reflect how its people were chosen. Correcting the intercept would give "
    "only a rough figure.",
    d="Every resample has about the same high rate of underweight babies as the file.",
)


@check
def risk_ratio_interval(answer: Answer, rng: Generator) -> None:
    # Few cases are unexposed, which links the exposure's coefficient closely to the intercept.
    design = np.column_stack([np.ones(120), np.arange(120) % 8 > 0, np.linspace(0, 4, 120)])
    covariance, total = np.linalg.inv(design.T @ design), 8000
    estimates = np.array([rng.uniform(-1.8, -1.2), rng.uniform(0.6, 1.4), 0.2])
    rows = np.array([[1, 0, 3.5], [1, 1, 3.5]])
    centre, spread = rows @ estimates, rows @ covariance @ rows.T
    first, second = pair_of_risks(centre, spread)
    right, room = ends_and_room(second / first, total)

    def ends_with(other: np.ndarray) -> np.ndarray:
        under, over = pair_of_risks(centre, other)
        return np.quantile(over / under, ENDS)

    root = np.linalg.cholesky(covariance)
    compare(
        numbers(answer(estimates, covariance, rows[0, 1:], rows[1, 1:], total, rng), 2),
        right,
        room,
        mistakes={
            "The coefficients are drawn separately. Their errors are linked, so use the whole "
            "covariance matrix.": ends_with(rows * covariance.diagonal() @ rows.T),
            "The Cholesky factor is the wrong way round. Check whether it needs transposing.": (
                ends_with(rows @ root.T @ root @ rows.T)
            ),
            "Each scenario has draws of its own. Use the same draws for both.": ends_with(
                np.diag(spread.diagonal())
            ),
            "That is the odds ratio. Divide the risks themselves.": np.exp(
                stats.norm.ppf(ENDS, estimates[1], np.sqrt(covariance[1, 1]))
            ),
            "The ratio is upside down. `before` goes underneath.": 1 / right[::-1],
            "That is the difference between the risks. Divide them.": np.quantile(
                second - first, ENDS
            ),
            "That divides the ends of two intervals. Divide within each draw, and take "
            "percentiles last.": np.quantile(second, ENDS) / np.quantile(first, ENDS[::-1]),
        },
        otherwise="Draw the coefficients together, divide the two risks within each draw, and "
        "take the middle 95% of the ratios.",
    )
    compare(
        numbers(answer(estimates, covariance, rows[1, 1:], rows[1, 1:], 50, rng), 2),
        [1, 1],
        otherwise="Two identical scenarios should have a ratio of 1 in every draw. Use `before` "
        "and `after` as they are given, with the same draws for both.",
    )
    uses_rng(lambda own: answer(estimates, covariance, rows[0, 1:], rows[1, 1:], 50, own), rng)


why_ratios_differ_letter = choice(
    "66ef69",
    a="Having few mothers makes an estimate less certain. Think about how high their risk is "
    "without smoking.",
    b="With 10,000 draws, another seed would give nearly the same ends.",
    c="Odds can always double, but a risk of over a half can't. The two ratios are close only "
    "when the outcome is rare.",
    d="The model gives every mother the same odds ratio, so it couldn't show such a thing.",
)


@check
def average_added_risk(answer: Answer, rng: Generator) -> None:
    for column in (1, 2):
        mothers = np.column_stack([rng.normal(0, 2, 20), np.arange(20) % 2, np.arange(20) < 6])
        draws = rng.normal([-1, 0.8, 1, 1.5], 0.2, (15, 4))
        has, slope = mothers[:, column] == 1, draws[:, [column + 1]]
        actual = np.inner(draws, np.insert(mothers, 0, 1, axis=1))
        without = actual - slope * has
        gaps, middle = chance(without + slope) - chance(without), without.mean(1, keepdims=True)
        found = numbers(answer(draws, mothers, column))
        need(
            found.shape != (20,),
            "That is one number for each mother. Average over the mothers, and keep the draws.",
        )
        compare(
            numbers(found, 15),
            gaps.mean(axis=1),
            mistakes={
                "Every difference is zero, so the two scenarios are one array. Change copies.": 0,
                "That is the added risk for one average mother. Find each mother's first, and "
                "then average.": (chance(middle + slope) - chance(middle)).ravel(),
                "That compares the mothers who have the predictor with those who don't. Use "
                "every mother in both scenarios.": (
                    chance(actual[:, has]).mean(axis=1) - chance(actual[:, ~has]).mean(axis=1)
                ),
                "One scenario leaves the mothers as they are. Set the predictor for all of them "
                "in both.": (gaps * ~has).mean(axis=1),
                "The sign is reversed. Take the risk at 1 minus the risk at 0.": -gaps.mean(axis=1),
                "That is a difference of log odds. Subtract risks.": slope.ravel(),
            },
            otherwise="Set position `column` to 1 and to 0 for every mother, subtract her two "
            "risks, and average within each draw.",
        )


which_difference_letter = choice(
    "ab2ac8",
    a="Smoking wasn't randomised. The model compares groups, and can't say how much stopping "
    "would change.",
    b="That would be a risk ratio of 1.14. The output is a difference between two risks.",
    c="The difference depends on the scenario. For a mother of 200 lb it is less than half of "
    "that.",
    d="It names the people over whom the mean was taken, and leaves the cause open.",
)


@check
def simulate_counts(answer: Answer, rng: Generator) -> None:
    # Two very different models take turns, so each row's count shows which model made it.
    n, half = int(rng.integers(40, 60)), 400
    mothers = np.column_stack([np.linspace(-1, 1, n), np.arange(n) % 2])
    models = np.array([[rng.uniform(-2.4, -2), 2, 0.5], [rng.uniform(0, 0.6), 2, 0.5]])
    draws = np.tile(models, (half, 1))
    found = numbers(answer(draws, mothers, rng), 2 * half).reshape(half, 2)
    need(
        np.allclose(found, found.round()),
        "Those aren't whole numbers. Give each mother a random 0 or 1, and count the 1s; adding "
        "up risks gives only the expected count.",
    )
    need(
        np.ptp(found, axis=0).all(),
        "The same model always gives the same count. Each birth must be left to chance, even when "
        "its risk is above a half, with new random numbers for every draw.",
    )
    risks = chance(np.inner(models, np.insert(mothers, 0, 1, axis=1)))
    mean, sd = risks.sum(axis=1), np.sqrt(np.sum(risks * (1 - risks), axis=1))
    need(
        np.all(found.std(axis=0) < 2 * sd),
        "The counts vary too much. Each mother needs a random number of her own, and each count "
        "should use the model in its own row.",
    )
    compare(
        found.mean(axis=0),
        mean,
        6 * sd / np.sqrt(half),
        mistakes={
            "That counts the babies who are not underweight.": n - mean,
            "Every count comes from one average model. Use each row of `draws` in turn.": chance(
                np.inner(models.mean(axis=0), np.insert(mothers, 0, 1, axis=1))
            ).sum(),
        },
        otherwise="The counts are off centre. Use each mother's own risk under each draw.",
    )
    compare(
        found.std(axis=0),
        sd,
        6.5 * sd / np.sqrt(2 * half),
        otherwise="The counts' spread is wrong. Draw every birth separately, at its own risk.",
    )
    uses_rng(lambda own: numbers(answer(draws[:4], mothers, own), 4), rng)


range_for_planning_letter = choice(
    "40974e",
    a="The coefficients are uncertain, and each birth is a matter of chance as well.",
    b="More draws reduce only the Monte Carlo error. The first range leaves out a real source "
    "of doubt.",
    c="They are the best guess, and they still have an error, which pushes every mother's risk "
    "the same way.",
)


@check
def walk(answer: Answer, rng: Generator) -> None:
    peak, sd, total = rng.uniform(-50, 50), rng.uniform(0.1, 0.3), 5000

    def log_height(position: float) -> float:
        return -20 - 0.5 * ((position - peak) / sd) ** 2

    found = numbers(answer(log_height, peak + sd, 2.5 * sd, total, rng))
    need(
        found.shape == (total,),
        "It should return n_steps positions: one for every proposal, whether it is taken or not.",
    )
    moves, scores = np.diff(found) != 0, (found - peak) / sd
    need(moves.any(), "The walker never moves. When a proposal is accepted, go there.")
    need(
        np.abs(scores).max() < 7 or not moves.all(),
        "The positions stray far from the peak, and never repeat. Record where the walker is, "
        "not what was proposed, and let it refuse some steps downhill.",
    )
    need(
        not moves.all(),
        "No position is ever repeated. When a proposal is refused, the walker stays, and that "
        "counts as another visit.",
    )
    need(
        np.any(np.diff(np.abs(scores)) > 0),
        "The walker only ever climbs. It must sometimes accept a step downhill.",
    )
    # Neighbouring positions are alike, so the errors are those of far fewer independent draws.
    compare(
        [scores.mean(), scores.std()],
        [0, 1],
        np.array([6.5, 4.8]) * np.sqrt(4.5 / total),
        otherwise="The positions don't follow the likelihood. Accept a step with probability new "
        "height over old, which is a difference when both are logarithms.",
    )
    compare(
        moves.mean(),
        2 / np.pi * np.arctan(2 / 2.5),
        7 * 0.5 / np.sqrt(total),
        otherwise="The walker moves too often or too seldom. Propose normal steps with SD "
        "`step_sd`, and record every step.",
    )
    uses_rng(lambda own: answer(log_height, peak, sd, 5, own), rng)


none_in_twenty_letter = choice(
    "11cb77",
    a="With a risk of 1 in 10, about one such study in eight would see no side effect at all.",
    b="That standard error comes from a normal approximation, which fails when a count is zero.",
    c="That is the upper limit. Much smaller risks fit the data better.",
)


@blank_page
def theatre_list(overrun_chance: float) -> None:
    minutes = np.array([50, 55, 55, 60, 60, 65, 70, 75, 80, 90, 150, 230])
    pairs = np.add.outer(minutes, minutes)
    exact = np.mean(np.add.outer(pairs, pairs) > 360)
    among(
        overrun_chance,
        [exact],
        0.03,  # five Monte Carlo errors of 10,000 days, and rounding
        mistakes={
            "A total of only four skewed times is far from normal. Simulate it.": 0.45,
            "That gives all four operations the same length. Each has a length of its own.": (
                np.mean(4 * minutes > 360)
            ),
            "That is the chance of finishing on time.": 1 - exact,
            "Some lists do run late. Compare each list's total with 360, and not its mean.": 0,
        },
        otherwise="Pick four of the twelve times, with replacement, and add them. How often is "
        "the total above 360?",
    )


@hidden_truth(
    quantity="change in the risk of death",
    truths=(-0.125, -0.055),
    widest=0.21,
    too_narrow="Allow for chance in the deaths of both groups, at every grade. The answer is an "
    "average over all the patients, and not the difference for one typical patient.",
    too_wide="Give a difference in risk, and not in log odds, and use the patients of every grade. "
    "Take percentiles of that difference, and not of each risk.",
    too_high="The sickest patients got the drug most often. Which patients can be compared fairly? "
    "Then give a difference in risk, and not a ratio. Average it over all the patients, since one "
    "typical patient may gain less.",
    too_low="The question asks for a difference in risk, and not in log odds. Average it over all "
    "the patients, since the sickest may gain more than the others.",
)
def sepsis_effect(truth: float, rng: Generator) -> pd.DataFrame:
    grade = np.digitize(rng.random(600), [0.5, 0.75])
    drug = rng.random(600) < np.array([0.2, 0.6, 0.8])[grade]
    change = truth * np.array([0.4, 1.6, 1.6])  # its mean over all patients is the truth
    died = rng.random(600) < np.array([0.1, 0.55, 0.85])[grade] + change[grade] * drug
    names = np.array(["moderate", "severe", "critical"])
    return pd.DataFrame({"grade": names[grade], "drug": 1 * drug, "died": 1 * died})


@blank_page
def therapy_first(
    confined_without: float, confined_change: float, change_low: float, change_high: float
) -> None:
    # The valid results are from a logistic model with PSA or with its logarithm, a linear model,
    # a logistic model for each group, and weighting by the chance of therapy.
    among(
        confined_change,
        [-0.051, -0.064, -0.058, 0.008, 0.002],
        0.01,
        mistakes={
            "That allows for the grade alone. Allow for PSA too.": -0.077,
            "That allows for PSA alone. Allow for the grade too.": -0.19,
            "That is the crude difference, or else the coefficient of therapy, which happens to "
            "be close to it. Compare men of the same grade and PSA, as chances and not as log "
            "odds.": -0.256,
            "That is an odds ratio. The question asks for a difference between two chances.": 0.77,
            "The sign is reversed. Take the chance with therapy minus that without it.": 0.055,
        },
        otherwise="For `confined_change`, find each man's chance with therapy and without it, "
        "given his grade and PSA. Then average the differences.",
    )
    among(
        confined_without,
        [0.661, 0.663],
        0.008,
        mistakes={
            "That is the chance for one typical man, with the commonest grade. Average over all "
            "313 men, each with his own grade and PSA.": 0.791,
            "That is the chance for one man with average predictors, or the crude proportion "
            "among men who had no therapy. Average the chances of all 313 men.": 0.683,
        },
        otherwise="For `confined_without`, find each man's chance without therapy, given his "
        "grade and PSA. Then take the mean over all 313.",
    )
    # The logistic model's delta method, and the extremes of the five methods' percentile and basic
    # intervals from 5,000 resamples.
    valid = [(-0.215, 0.112), (-0.243, 0.083), (-0.22, 0.17), (-0.149, 0.229)]
    among(
        [change_low, change_high],
        valid,
        0.045,
        mistakes={
            "That interval is for the coefficient, in log odds. Turn each draw into a difference "
            "between two chances.": (-1.07, 0.55),
            "That interval is for the odds ratio, and not for a difference.": (0.34, 1.73),
            "That interval is for the crude difference. Allow for grade and PSA in it too.": (
                -0.42,
                -0.08,
            ),
        },
        otherwise="The estimates are right, but the interval isn't. Compute the average "
        "difference afresh for each draw or resample, and keep the middle 95%.",
    )

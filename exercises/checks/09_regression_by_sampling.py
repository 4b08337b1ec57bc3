"""Checks for the exercises on regression by sampling."""

import numpy as np
import pandas as pd
from scipy import stats

import helpers as hp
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


def slope_of(x: np.ndarray, y: np.ndarray) -> float:
    return float(np.polyfit(x, y, 1)[0])


def centre_and_margin(ends: np.ndarray) -> tuple[float, float]:
    need(ends[0] < ends[1], "Return the low end first, and then the high end.")
    return float(ends.mean()), float(np.ptp(ends) / 2)


rows_for_half_letter = choice(
    "228e90",
    a="Twice as many rows divide the margin by the square root of 2.",
    b="That is twice as many rows, which takes off less than a third of the margin.",
    c="The margin falls with the square root of the rows read, so halving it takes four times "
    "as many.",
    d="That reads the same number of rows, and so gives about the same margin.",
)


@check
def population_interval(answer: Answer, rng: Generator) -> None:
    estimate, margin = rng.uniform(2, 9), rng.uniform(0.1, 0.5)
    n_rows, times = int(rng.integers(500, 3000)), int(rng.integers(3, 20))
    found = answer(estimate - margin, estimate + margin, times * n_rows, n_rows)
    centre, widened = centre_and_margin(numbers(found, 2))
    compare(centre, estimate, otherwise="The estimate has moved. Widen only the margin around it.")
    compare(
        (widened / margin) ** 2,
        1 + times,
        mistakes={
            "It is the variances that add, so the factor needs a square root.": (1 + times) ** 2,
            "The ratio is upside down. Drawing more rows should need more widening.": 1 + 1 / times,
            "The factor has lost its 1, which stands for the error of the draws.": times,
            "It is twice too wide. The margin is half the distance between the ends.": (
                4 * (1 + times)
            ),
        },
        otherwise="The margin is wrong. Multiply it by sqrt(1 + rows drawn / rows in the file).",
    )


@check
def run_slopes(answer: Answer, rng: Generator) -> None:
    n, size, runs, slope = 3000, int(rng.integers(25, 50)), 400, rng.uniform(2, 6)
    x = rng.uniform(10, 20, n)
    y = 40 + slope * x + rng.normal(0, 1.5 * slope, n)
    x, y = x[np.argsort(y)], np.sort(y)
    found, full = numbers(answer(x, y, runs, size, rng), runs), stats.linregress(x, y)
    need(
        np.ptp(found) > 1e-9,
        "Every run gives the same slope. Draw new rows for each, and don't reseed.",
    )
    need(
        not np.allclose(found, slope_of(y, x), rtol=0.9),
        "Those are slopes of x on y. Exchange the two.",
    )
    error = full.stderr * np.sqrt(n / (size - 2))
    compare(
        found.mean(),
        full.slope,
        7 * error / np.sqrt(runs),
        mistakes={
            "That is the intercept. np.polyfit returns the slope first.": full.intercept,
            "The line needs an intercept.": x @ y / (x @ x),
        },
        otherwise="The slopes miss the table's own. Keep each x with its y, and draw rows from "
        "all over the table, which is sorted.",
    )
    compare(
        found.std(),
        error,
        7 * error / np.sqrt(2 * runs),
        mistakes={"The slopes vary too little. Draw sample_size rows, not all n.": full.stderr},
        otherwise="The slopes vary by the wrong amount. Each run needs sample_size rows.",
    )
    uses_rng(lambda own: answer(x, y, 3, size, own), rng)
    need(
        np.ptp(numbers(answer(x[::100], y[::100], 5, n // 100, rng))) > 1e-9,
        "Runs as large as the table all give the same slope. Draw the rows with replacement.",
    )


@check
def mean_outcome_interval(answer: Answer, rng: Generator) -> None:
    for n_slopes in (2, 3):
        runs, patient = int(rng.integers(5, 10)), rng.uniform(20, 70, n_slopes)
        # Built backwards from each run's prediction, so that the coefficients' errors are linked.
        predictions, slopes = rng.normal(130, 2, runs), rng.normal(0.5, 0.2, (runs, n_slopes))
        fits = np.column_stack([predictions - np.dot(slopes, patient), slopes])
        centre, margin = centre_and_margin(numbers(answer(fits, patient), 2))
        compare(
            centre,
            predictions.mean(),
            mistakes={"The intercept is missing.": (predictions - fits[:, 0]).mean()},
            otherwise="The centre should be the mean of the runs' predictions for this patient.",
        )
        right = np.ptp(stats.ttest_1samp(predictions, 0).confidence_interval()) / 2
        t = right / stats.sem(predictions)
        parts = t * stats.sem(fits) * np.append(1, patient)
        separate = "You combine the coefficients' separate margins, but their errors are linked."
        compare(
            margin,
            right,
            0.002 * right,
            mistakes={
                "With so few runs, 1.96 is too small. Use t.": right * 1.96 / t,
                "That is the spread of single runs. Their mean is steadier, by √runs.": (
                    right * np.sqrt(runs)
                ),
                "The SD should have the divisor runs − 1.": right * np.sqrt(1 - 1 / runs),
                "t needs runs − 1 degrees of freedom.": right * stats.t.isf(0.025, runs) / t,
                "That t leaves 5% in each tail.": right * stats.t.isf(0.05, runs - 1) / t,
                f"{separate} Make a prediction from each run first.": parts.sum(),
                f"{separate} Variances add only for independent errors.": np.linalg.norm(parts),
            },
            otherwise="The margin should be t times the standard error of the runs' predictions.",
        )


why_intercept_is_wide_letter = choice(
    "f28dd4",
    a="Every run has an intercept and two slopes, so all ten give an answer for any patient.",
    b="The simulation gives everyone the same noise. The interval is about a mean, too.",
    c="A line is best known near the middle of its data, and this scenario lies far outside them.",
)


@check
def one_pass_slope(answer: Answer, rng: Generator) -> None:
    sizes = rng.permutation([8, 15, 30, 60])
    x = rng.uniform(40, 90, sizes.sum())
    y = 100 + rng.uniform(2, 6) * x + rng.normal(0, 60, len(x))
    x, y, cuts = x[np.argsort(y)], np.sort(y), np.cumsum(sizes)[:-1]
    pieces = list(zip(np.split(x, cuts), np.split(y, cuts), strict=True))
    slopes = [slope_of(*piece) for piece in pieces]
    compare(
        number(answer(pieces)),
        slope_of(x, y),
        mistakes={
            "That is still the mean of the pieces' slopes. Add up sums, and fit once.": (
                np.mean(slopes)
            ),
            "Weighting the slopes doesn't bring back the differences between the pieces.": (
                np.average(slopes, weights=sizes)
            ),
            "Each piece is centred on its own mean, which loses the differences between them.": (
                np.average(slopes, weights=[len(part) * part.var() for part, _ in pieces])
            ),
            "That is the last piece alone. Add to the totals; don't replace them.": slopes[-1],
            "The line needs an intercept.": x @ y / (x @ x),
            "That is the intercept. Return the slope.": np.polyfit(x, y, 1)[1],
        },
        otherwise="It should equal the slope of one fit to all the rows. Compare with np.polyfit.",
    )


@check
def averaging_coverage(answer: Answer, rng: Generator) -> None:
    # With a straight line the promise is kept, even by three runs.
    x = rng.uniform(0, 10, 2000)
    y = rng.uniform(1, 5) * x + rng.normal(0, 3, len(x))
    found = number(answer(x, y, 3, 20, 800, rng))
    need(0 <= found <= 1, "Return a proportion between 0 and 1, not a count or a percentage.")
    compare(
        found,
        0.95,
        0.052,
        mistakes={
            "With few runs the intervals are too short. Use t in place of 1.96.": 0.8,
            "That is the proportion of misses, or the truth isn't the full-data slope.": 0.03,
        },
        otherwise="On straight-line data the coverage should be near 95%. Check the margin: t "
        "times the SD of the runs' slopes, with `ddof=1`, over √runs.",
    )
    need(
        found < 1, "No interval ever misses. Draw new runs each time, and use the full-data slope."
    )
    # With a sharp bend, small fits are so biased that hardly any interval holds the truth.
    x = stats.expon.ppf((np.arange(2000) + 0.5) / 2000)
    for sign in (1, -1):
        need(
            number(answer(x, sign * x**2 + rng.normal(0, 0.3, len(x)), 80, 8, 25, rng)) < 0.3,
            "On curved data these intervals should nearly always miss. Compare them with the "
            "full-data slope, test both ends, and divide the SD by √runs.",
        )
    # One far row pulls the full-data slope to where two runs reach it about half of the time.
    # There the coverage is most sensitive to the length of the margin.
    x = np.r_[np.linspace(-5, 5, 1999), 10_000]
    y = np.r_[rng.normal(0, 3, 1999), 18_000]
    rows = rng.integers(len(x), size=(10_000, 2, 20))
    centred = x[rows] - x[rows].mean(axis=2, keepdims=True)
    slopes = np.sum(centred * y[rows], axis=2) / np.sum(centred**2, axis=2)
    distances = np.abs(slopes.mean(axis=1) - slope_of(x, y)) / stats.sem(slopes, axis=1)
    multiplier = stats.t.ppf(0.975, 1)
    compare(
        number(answer(x, y, 2, 20, 1500, rng)),
        np.mean(distances <= multiplier),
        0.072,
        mistakes={
            "The margins are a little too short. The SD of the runs should divide by runs - 1, "
            "so give it `ddof=1`.": np.mean(distances <= multiplier / np.sqrt(2))
        },
        otherwise="With two runs the coverage is off. The multiplier t has runs - 1 degrees of "
        "freedom, and the SD of the runs needs `ddof=1`.",
    )
    uses_rng(lambda own: answer(x, y, 3, 20, 2, own), rng)


mend_the_coverage_letter = choice(
    "c1dda3",
    a="A large sample holds its fair share of rare households, so pooling removes nearly all of "
    "the bias.",
    b="Their interval is only too wide to show the bias clearly. The estimate is as biased as "
    "before.",
    c="Chance errors cancel. A bias that the runs share stays, and the interval shrinks around it.",
    d="That changes the question. The full-data fit includes that household.",
)


@check
def food_slope(answer: Answer, rng: Generator) -> None:
    # One very rich household, which most runs lack, makes averaging and pooling differ clearly.
    n, runs, trend = 200, 400, rng.uniform(0.4, 0.9)
    income = np.append(rng.permutation(np.linspace(400, 1600, n - 1)), 6000)
    food = 100 + trend * np.minimum(income, 1600) + rng.normal(0, 30, n)
    table = pd.DataFrame({"income_francs": income, "food_francs": food})
    found = numbers(answer(table, runs, rng), 3)
    centre, margin = centre_and_margin(found[1:])
    full, widening = stats.linregress(income, food), np.sqrt(1 + 100 * runs / n)
    weights = (income - income.mean()) / (n * income.var())
    error = np.linalg.norm(weights * (food - full.intercept - full.slope * income))
    error *= np.sqrt(n / (100 * runs))
    compare(
        found[0],
        full.slope,
        6.5 * error,
        mistakes={
            "That is the average of small fits, which is biased here. Pool the rows.": (
                0.56 * full.slope + 0.44 * trend
            ),
            "That is the intercept. Pick out the term income_francs.": full.intercept,
            "The formula is the wrong way round. The outcome goes before the ~.": (
                slope_of(food, income)
            ),
        },
        otherwise="The first number should be the pooled slope of food_francs on income_francs.",
    )
    compare(centre, found[0], otherwise="The interval should be centred on the estimate.")
    # On the log scale, so that a margin several times too small is far from the right one.
    compare(
        np.log(margin / (1.96 * error * widening)),
        0,
        0.3,
        mistakes={
            "That interval is for the table's own fit. Widen it for the population, counting the "
            "rows of all the runs.": np.log(1.1 / widening),
            "That is a classical interval, or it is widened too little. Use robust errors, and "
            "count 100 rows for each run.": np.log(1.8 / widening),
            "It is widened far too much. The factor needs a square root.": np.log(widening),
        },
        otherwise="The margin is wrong. Take the pooled, robust interval and widen it once.",
    )
    need(
        not np.isclose(found[0], full.slope, rtol=1e-12, atol=0),
        "That is the full-data fit. Estimate it from rows drawn at random.",
    )
    uses_rng(lambda own: answer(table, 20, own), rng)
    # A much larger table, which needs far less widening.
    income = rng.uniform(400, 1600, 3000)
    food = 100 + trend * income + rng.normal(0, 30, 3000)
    found = numbers(answer(pd.DataFrame({"income_francs": income, "food_francs": food}), 30, rng))
    compare(
        np.log(np.ptp(found[1:]) / 2),
        np.log(1.96 * np.sqrt(2) * stats.linregress(income, food).stderr),
        0.3,
        otherwise="It goes wrong on a larger table. Count the rows of the `table` that you are "
        "given.",
    )


why_no_narrower_letter = choice(
    "89917e",
    a="These rows were pooled. And a bias moves an interval, without widening it.",
    b="It falls to a tenth. The factor for the population grows by about as much.",
    c="More draws locate the table's own slope. Only more households would say more about the "
    "population.",
    d="The estimate hardly changes between the last two lines. The error of the draws is tiny "
    "by then.",
)


flaw_in_registry_study_letter = choice(
    "53866c",
    a="Drawing with replacement is what the method assumes, and does no harm.",
    b="Drawing rows at random isn't assigning medicines at random. No number of rows turns a "
    "slope into a cause.",
    c="Precision depends on the number of rows that were read, and 100,000 is plenty.",
    d="They drew one row in 400, so the factor is almost exactly 1.",
)


@blank_page
def early_walking(by_chance: float) -> None:
    # Of the 3,432 ways to split the patients, 1,112 give a gap of four days or more.
    among(
        by_chance,
        [1112 / 3432],
        0.042,
        mistakes={
            "That is about half of the answer. Compare the medians, count both directions, and "
            "count a gap of exactly four days too.": 0.16,
            "Your groups keep their real difference. If walking does nothing, any patient's stay "
            "could have been in either group.": 0.6,
        },
        otherwise="Split the same 14 stays at random into two groups of seven, many times. Count "
        "the splits whose medians are at least four days apart.",
    )


@blank_page
def reading_notes(registry_slope: float, close_separate: float, close_together: float) -> None:
    cohort = hp.load_data("prostate_surgery_cohort").dropna(subset="psa_ng_ml")
    psa = cohort["psa_ng_ml"].to_numpy()
    confined = 100 * cohort["organ_confined"].to_numpy()
    need(
        abs(registry_slope - slope_of(confined, psa)) > 0.004,
        "That line predicts PSA from the tumour. It should predict the tumour from PSA.",
    )
    among(
        registry_slope,
        [slope_of(psa, confined)],
        0.05,
        otherwise="`registry_slope` should be the slope of one line through all 313 men, for "
        "predicting 100 times `organ_confined` from PSA.",
    )
    found = [close_separate, close_together]
    need(max(found) <= 1, "Store proportions between 0 and 1, and not counts or percentages.")
    # All the values come from 100,000 projects. The margins suit a run of 1,000.
    compare(
        found,
        [0.481, 0.823],
        np.array([0.085, 0.065]),
        mistakes={
            "The two plans are swapped. `close_separate` is for the mean of 40 slopes.": [
                0.823,
                0.481,
            ],
            "You judge each student's slope on its own. The registry reports the mean of the 40.": [
                0.116,
                0.823,
            ],
            "You count a miss on only one side. An estimate can be too high or too low.": [
                0.74,
                0.91,
            ],
            "Those are the proportions that miss. Count the projects that come close.": [
                0.519,
                0.177,
            ],
        },
        otherwise="The slope is right, but the proportions aren't. Each project needs 400 new "
        "rows, in 40 groups of 10, and gives one estimate for each plan.",
    )

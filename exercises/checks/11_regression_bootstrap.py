"""Checks for the exercises on bootstrapping a regression."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

import helpers as hp
from helpers.teaching.judging import (
    Answer,
    Generator,
    check,
    choice,
    compare,
    need,
    number,
    numbers,
    uses_rng,
)

NO_SPREAD = "Every replicate is the same. Draw afresh for each one, and refit to what you drew."


class Line:
    """A least-squares line, measured from x_new, so that its intercept is its height there."""

    def __init__(self, x: np.ndarray, y: np.ndarray, x_new: float) -> None:
        design = np.c_[np.ones(len(x)), x - x_new]
        self.weights = np.linalg.pinv(design)  # of each outcome, in the height and in the slope
        self.height, self.slope = self.weights @ y
        self.residuals = y - design @ self.weights @ y
        self.one_minus_leverage = 1 - np.diag(design @ self.weights)

    def hc3_errors(self) -> np.ndarray:
        return np.linalg.norm(self.weights * self.residuals / self.one_minus_leverage, axis=1)


most_leverage_letter = choice(
    "707d2b",
    a="At the mean age, a patient can lift the line a little, and can't tilt it.",
    b="Leverage doesn't depend on the outcome, so the residual doesn't tell you.",
    c="Leverage depends only on the distance from the mean age. Such a patient may have pulled "
    "the line to where it is.",
    d="This patient is 20 years from the mean age. Is anyone further from it?",
)


@check
def measured_leverage(answer: Answer, rng: Generator) -> None:
    x = np.r_[rng.uniform(20, 50, 7), 85]
    y = rng.normal(100 + 0.5 * x, 5)
    weights = (x - x.mean()) / np.sum((x - x.mean()) ** 2)
    for i in (7, 2):
        leverage = 1 / len(x) + weights[i] * (x[i] - x.mean())
        compare(
            number(answer(x, y, i)),
            leverage,
            mistakes={
                "The line didn't move. Change a copy of `y`, and compare it with the original.": 0,
                "The whole line rose by 1. Raise only case `i`.": 1,
                "That is the change in the slope. Compare the line's heights.": weights[i],
                "The sign is reversed. Take the new height minus the old.": -leverage,
            },
            otherwise="Fit the line before and after raising y[i], and compare them at x[i].",
        )


@check
def lost_dose_share(answer: Answer, rng: Generator) -> None:
    b = 1000
    for counts in np.array([1, 2, 2, 2, 2, 2]), rng.permutation([2, 3, 4, 5]):
        levels, n = np.cumsum(rng.integers(1, 9, len(counts))) / 2, counts.sum()
        doses = rng.permutation(np.repeat(levels, counts))
        right = sum(
            (-1) ** (k + 1) * (1 - sum(lost) / n) ** n
            for k in range(1, len(counts))
            for lost in combinations(counts, k)
        )
        found = number(answer(doses, b, rng))
        need(found <= 1, "Return a proportion between 0 and 1, not a count or a percentage.")
        need(found > 0, "No resample loses a dose. Draw afresh each time, with replacement.")
        need(
            found < 0.99,
            "Nearly every resample counts as incomplete. Count different doses, not animals, and "
            "draw as many animals as the experiment had.",
        )
        compare(
            found,
            right,
            6 * np.sqrt(right * (1 - right) / b),
            mistakes={
                "That is the proportion of resamples that keep every dose.": 1 - right,
                "That counts the loss of one particular dose. Any dose counts.": (
                    (1 - counts[-1] / n) ** n
                ),
            },
            otherwise="Draw n animals with replacement, and ask whether any dose is absent.",
        )
    uses_rng(lambda own: answer(doses, 5, own), rng)


scheme_for_doses_letter = choice(
    "19d878",
    a="It keeps the doses that the design fixed, and leaves the large residuals at the high doses.",
    b="About one resample in eight would lose a whole dose, which the experimenter would never do.",
    c="It keeps the doses, and assumes the same spread at all of them.",
    d="That parts each response from its dose, so the slopes would be centred on zero.",
)


@check
def height_replicates(answer: Answer, rng: Generator) -> None:
    # The noise is largest where it hardly moves the line at x_new, so
    # pooling the residuals overstates the error.
    x, b = np.linspace(60, 140, 120), 800
    noise = np.resize([1, -1, -1, 1], len(x)) * (1 + 9 * np.exp(-(((x - 87) / 9) ** 2)))
    y, x_new = rng.uniform(20, 90) + rng.uniform(1, 2) * x + noise, rng.uniform(122, 126)
    order = rng.permutation(len(x))
    found = numbers(answer(x[order], y[order], x_new, b, rng), b)
    fit = Line(x, y, x_new)
    estimate = fit.height
    weights = fit.weights[0]
    error, slope_error = fit.hc3_errors()
    need(np.ptp(found) > 1e-9, NO_SPREAD)
    compare(
        found.mean(),
        estimate,
        0.1 * (estimate - y.mean()),
        mistakes={
            "The lines are flat on average. Keep each x with its own y, and predict at x_new.": (
                y.mean()
            ),
            "Those are slopes. Return each line's height at x_new.": fit.slope,
            "The intercept is missing from the height.": fit.slope * x_new,
        },
        otherwise="The replicates should centre on the fitted line's height at x_new.",
    )
    compare(
        found.std(),
        error,
        7 * error / np.sqrt(2 * b),
        mistakes={
            "That spread comes from pooling the residuals. Resample whole cases.": (
                noise.std() * np.linalg.norm(weights)
            ),
            "Only the slope varies. Each resample needs its own intercept too.": (
                slope_error * x_new
            ),
        },
        otherwise="The spread is wrong. Draw n whole cases, and refit the whole line to them.",
    )
    uses_rng(lambda own: answer(x, y, x_new, 5, own), rng)


beyond_the_data_letter = choice(
    "8fd6e3",
    a="Every resample has its own slope. That is why the standard error grows away from the "
    "middle.",
    b="Every resample has its own intercept, as well as its own slope.",
    c="Every replicate comes from a straight line, and no baby shows whether the relation is "
    "still straight out there.",
)


@check
def albumin_per_doubling(answer: Answer, rng: Generator) -> None:
    # One influential patient, so that the schemes and the intervals differ clearly.
    logs = np.r_[np.linspace(-1, 1, 19), 4]
    age = 50 + 2 * logs + np.resize([9, 3, -3, -9], 20)
    noise = np.r_[np.resize([0.1, -0.1, 0], 19), 0.6] * rng.uniform(0.5, 1)
    albumin = 5 - rng.uniform(0.2, 0.4) * logs - 0.02 * age + noise
    table = pd.DataFrame({"bilirubin_mg_dl": 2**logs, "age_years": age, "albumin_g_dl": albumin})
    estimate, *ends = numbers(answer(table.sample(frac=1, random_state=rng), rng), 3)
    fit = hp.bootstrap_regression(
        "y ~ x + z", pd.DataFrame({"y": albumin, "x": logs, "z": age}), n_resamples=4000, rng=rng
    )
    right = fit.estimate["x"]
    compare(
        estimate,
        right,
        mistakes={
            "That is for the natural logarithm. A doubling needs base 2.": right / np.log(2),
            "That is for a tenfold rise. A doubling needs base 2.": right / np.log10(2),
            "Age is missing from the formula.": np.polyfit(logs, albumin, 1)[0],
            "That is for 1 mg/dl more bilirubin. Take its logarithm first.": np.linalg.lstsq(
                np.c_[np.ones(20), 2**logs, age], albumin
            )[0][1],
        },
        otherwise="The first number should be the coefficient of the logarithm of bilirubin.",
    )
    default, percentile, studentized = (
        np.array([end["x"] for end in fit.interval(method)])
        for method in ("auto", "percentile", "studentized")
    )
    if (np.abs(ends - studentized) < 0.3 * np.abs(studentized - right)).all():
        return  # it too allows for the few cases that set the slope
    compare(
        ends,
        default,
        0.3 * np.abs(default - right),
        mistakes={
            "That is the percentile interval, which is too narrow when a few cases set the "
            "slope. Report the default.": percentile
        },
        otherwise="The estimate is right, but the ends aren't. Nobody fixed these predictors, so "
        "resample cases, and report the default 95% interval.",
    )


sentence_on_albumin_letter = choice(
    "f3543f",
    a="Bilirubin wasn't assigned. The severity of the disease affects both measurements, so it "
    "is a confounder.",
    b="Their interval is wide. It allows a link in either direction, including one nearly as "
    "strong as in the whole group.",
    c="The trial randomised a drug, after these blood tests. Nobody randomised bilirubin.",
    d="It compares patients of the same age, and claims no cause.",
)


@check
def dose_replicates(answer: Answer, rng: Generator) -> None:
    # Two noisy patients at the top dose carry nearly all the error.
    x, b = np.repeat([0.0, 10, 20, 60], [8, 8, 8, 2]), 2000
    noise = np.resize([0.05, -0.05], len(x)) * np.where(x == 60, 12, 1) * rng.uniform(0.5, 1)
    start, gradient, dose = rng.uniform(1, 9), rng.uniform(0.5, 1), rng.uniform(40, 58)
    y, target = start + gradient * x + noise, start + gradient * dose
    found = numbers(answer(x, y, target, b, rng), b)
    fit = Line(x, y, dose)
    weights = fit.weights[0]
    error = np.linalg.norm(weights * noise / np.sqrt(fit.one_minus_leverage)) / gradient
    compare(
        found.mean(),
        dose,
        error,
        mistakes={"Those are slopes. Return the dose that reaches the target.": gradient},
        otherwise="The replicates should centre on the estimated dose. Add the noise to the line.",
    )
    need(
        np.ptp(found) > 1e-9,
        "Every replicate is the same. Each patient needs a coin of their own in every resample.",
    )
    compare(
        found.std(),
        error,
        6 * error / np.sqrt(2 * b),
        mistakes={
            "The residuals are still pooled. Each must stay with its own patient.": (
                np.std(noise / np.sqrt(fit.one_minus_leverage)) * np.linalg.norm(weights) / gradient
            ),
            "Raw residuals are too small where the leverage is high. Use the adjusted ones.": (
                np.linalg.norm(weights * noise) / gradient
            ),
        },
        otherwise="The spread is wrong. Keep x, and give each adjusted residual a sign of ±1.",
    )
    uses_rng(lambda own: answer(x, y, target, 5, own), rng)


which_error_is_right_letter = choice(
    "e984b1",
    a="The noise is normal, and its spread is unequal. The classical formula needs equal spread.",
    b="The highest dose has both a high leverage and the most noise, which one shared SD can't "
    "describe.",
    c="The estimate is the same with both. Only the claim about its precision differs.",
)


@check
def prediction_errors(answer: Answer, rng: Generator) -> None:
    b = 3000
    # Many cases with skewed noise, then so few that the adjustment for leverage shows.
    for shape, reach in (np.tile([-1, -1, 4, -1, -1], 8), 4.4), (np.array([1, -1, 0, -1, 1]), 2):
        x = np.linspace(70, 130, len(shape))
        y = rng.uniform(50, 90) + rng.uniform(1, 2) * x + rng.uniform(2, 20) * shape
        x_new = x.mean() + reach * x.std()
        found = numbers(answer(x, y, x_new, b, rng), b)
        fit = Line(x, y, x_new)
        weights = fit.weights[0]
        pool, of_line = fit.residuals / np.sqrt(fit.one_minus_leverage), np.linalg.norm(weights)
        both = np.hypot(1, of_line)
        right = pool.std() * both
        need(np.ptp(found) > 1e-9, NO_SPREAD)
        need(
            abs(found.mean()) < 6 * found.std() / np.sqrt(b),
            "The errors should centre on zero. Centre the pool, and return each new outcome "
            "minus its prediction, both at x_new.",
        )
        mistakes = {
            "The new case has no noise of its own. Give it a draw from the pool.": (
                pool.std() * of_line
            ),
            "The line's own error is missing. The new case comes from the original line, and the "
            "prediction from the refitted one.": pool.std(),
        }
        raw = {"Raw residuals are too small. Use the adjusted ones.": fit.residuals.std() * both}
        compare(
            found.std(),
            right,
            6.5 * right / np.sqrt(2 * b),
            mistakes=mistakes if len(x) > 5 else raw,
            otherwise="The spread is wrong. Add the noise to the fitted line, and give every "
            "outcome a separate draw from the pool.",
        )
        skew = stats.skew(pool) * (1 - np.sum(weights**3)) / both**3
        compare(
            stats.skew(found),
            skew,
            6 * np.sqrt(6 / b),
            mistakes={
                "The sign is reversed. Take the outcome minus the prediction.": -skew,
                "The errors have lost the residuals' skew. Draw the noise from the pool, with no "
                "normal curve and no random signs.": 0,
            },
            otherwise="The errors should be skewed as the residuals are.",
        )
    uses_rng(lambda own: answer(x, y, x_new, 5, own), rng)


bands_with_more_babies_letter = choice(
    "00c181",
    a="Measuring other babies doesn't make the next baby any less variable.",
    b="The line would be known almost exactly, and single babies would still differ from it as "
    "much as ever.",
    c="Single babies do. But the mean of many babies is known better than the mean of a few.",
)

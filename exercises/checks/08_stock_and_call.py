"""Checks for the exercises on the stock and the call."""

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
    uses_rng,
)

SAME_RUNS = "Every run is the same. Each needs its own draws, so don't reseed or reuse them."
FRESH_DRAWS = "Each day forgets the one before. Add a new step to yesterday's total."
ONE_Z = "One draw serves for a whole run. Each day needs a new step."


after_a_climb_letter = choice(
    "54d0d2",
    a="A random walk has no pull towards its start. Each step begins from the day before.",
    b="A level that a body regulates might do that. In a random walk, later steps don't undo "
    "earlier ones.",
    c="The new steps are as likely to add up to a rise as to a fall.",
    d="With no drift, the rise so far was chance, and says nothing about the next steps.",
)


@check
def per_day(answer: Answer, rng: Generator) -> None:
    drift, sigma, days = rng.uniform(0.03, 0.15), rng.uniform(0.2, 0.5), int(rng.integers(250, 366))
    found = numbers(answer(drift, sigma, days), 2)
    need(found[0] < drift, "A day's drift should be smaller than a year's.")
    compare(
        found[0] * days,
        drift,
        mistakes={
            "The drift adds up in proportion to time, with no square root.": drift * days**0.5,
            "Return the drift first, and then the volatility.": sigma * days**0.5,
        },
        otherwise="The drifts of `days_in_year` days should add up to the yearly drift.",
    )
    compare(
        found[1] ** 2 * days,
        sigma**2,
        mistakes={
            "The volatility is too small. Variances add up over the days; SDs don't.": (
                sigma**2 / days
            ),
            "That is the daily variance. The volatility is an SD.": sigma**4 / days,
        },
        otherwise="The daily variances of a year should add up to the yearly variance.",
    )


@check
def simulate_paths(answer: Answer, rng: Generator) -> None:
    start, drift, sigma = rng.uniform(20, 90), rng.uniform(0.1, 0.2), rng.uniform(0.35, 0.5)
    days, runs = int(rng.integers(10, 16)), 600
    paths = numbers(answer(start, drift, sigma, days, runs, rng))
    need(paths.shape != (runs, days + 1), "There is one column too many. Leave out day 0.")
    need(paths.shape == (runs, days), "Return a row for each run, and a column for each day.")
    need(not np.allclose(paths[:, 0], start), "The first column is day 0. It should be day 1.")
    need(np.ptp(paths[:, -1]) > 0, SAME_RUNS)
    need(
        abs(paths[:, 0].mean() - np.log(start)) > 1,
        "Those are the logarithms. Turn them back into levels.",
    )
    need(
        paths.min() > 0,
        "Some levels aren't positive. Add the steps on the log scale, and then undo the logarithm.",
    )
    logs = np.log(paths) - np.log(start)
    need(
        np.corrcoef(logs[1:, 0], logs[:-1, 0])[0, 1] < 0.5,
        "Each run carries on from the run before. The running total should go along the days.",
    )
    steps = np.diff(logs, axis=1, prepend=0)
    link = np.corrcoef(steps[:, -1], steps[:, -2])[0, 1]
    need(link > -0.26, FRESH_DRAWS)
    need(link < 0.26, ONE_Z)
    compare(
        steps.std(axis=0).mean(),
        sigma,
        7 * sigma / np.sqrt(2 * steps.size),
        mistakes={"The steps' SD is sigma squared. It should be sigma.": sigma**2},
        otherwise="Each day's step in the logarithm should have the SD sigma, with no √t.",
    )
    need(
        abs(steps[:, 0].mean()) < 1,
        "The paths don't set out from `start`. Multiply it by the growth so far.",
    )
    compare(
        steps.mean(),
        drift,
        6 * sigma / np.sqrt(steps.size),
        mistakes={
            "Don't subtract σ²/2: this drift already belongs to the logarithm.": (
                drift - sigma**2 / 2
            ),
            "The drift is missing, or is added only once. Every step has it as its mean.": 0,
        },
        otherwise="Each day's step in the logarithm should have the mean `drift`.",
    )
    uses_rng(lambda own: answer(start, drift, sigma, 3, 2, own), rng)


@check
def shares_above(answer: Answer, rng: Generator) -> None:
    start, sigma, runs = rng.uniform(20, 90), rng.uniform(0.3, 0.5), 1500
    days = int(rng.integers(15, 25))

    def shares(drift: float, strike: float) -> np.ndarray:
        found = numbers(answer(start, drift, sigma, strike, days, runs, rng))
        need(found.size != days, "That is one proportion for each day. Return one for each run.")
        need(found.shape == (runs,), "Return an array with one proportion for each run.")
        need(found.max() <= 1, "Return proportions between 0 and 1, not counts or percentages.")
        need(
            np.allclose(found * days, np.round(found * days)),
            "Each proportion should be out of n_days days. Leave out day 0.",
        )
        return found

    # From the strike, with no drift, the shares follow the discrete arcsine law.
    compare(
        shares(0.0, start).std(),
        np.sqrt((days + 1) / (8 * days)),
        0.04,
        mistakes={SAME_RUNS: 0, FRESH_DRAWS: 0.5 / np.sqrt(days), ONE_Z: 0.5},
        otherwise="The proportions vary by the wrong amount. Use random walks, as before.",
    )
    for drift, ratio in (rng.uniform(0.15, 0.2), 1.3), (rng.uniform(0.02, 0.05), 4):

        def expected(v: float, strike: float) -> float:
            return hp.expected_share_above(start, v, sigma, strike, n_steps=days)

        right = expected(drift, start * ratio)
        compare(
            shares(drift, start * ratio).mean(),
            right,
            6 * 0.33 / np.sqrt(runs),
            mistakes={
                "That is the proportion of days below the strike.": 1 - right,
                "The drift is missing from the paths.": expected(0, start * ratio),
                "Don't subtract σ²/2: this drift already belongs to the logarithm.": (
                    expected(drift - sigma**2 / 2, start * ratio)
                ),
                "You compare with the start. Use `strike`.": expected(drift, start),
            },
            otherwise="The mean proportion is wrong. Compare each day's level with the strike.",
        )
    uses_rng(lambda own: answer(start, 0.0, sigma, start, 3, 2, own), rng)


five_students_letter = choice(
    "4a2e9f",
    a="A path that strays to one side tends to stay there, so few runs are near the expected "
    "proportion.",
    b="With one seed they would agree, but only about one run, which may be far from the "
    "expected proportion.",
    c="The exact answer is the mean over all possible runs. These five came from one correct "
    "function.",
    d="The volatility is part of the problem, and here it already swamps the drift. A walk "
    "still stays on one side for long spells.",
)


@check
def two_parameter_sets(answer: Answer, rng: Generator) -> None:
    for growth, days in (rng.uniform(2, 5), rng.integers(20, 60)), (1.1, rng.integers(200, 400)):
        start, factor = rng.uniform(20, 90), rng.uniform(3, 20)
        level = start * growth
        found = numbers(answer(start, level, factor, int(days))).ravel()
        need(len(found) == 4, "Return four numbers: a drift and a volatility for each series.")
        need(found[1] > 0 and found[3] > 0, "Both volatilities must be above zero.")
        steady, wild = (stats.norm(v * days, s * np.sqrt(days)) for v, s in found.reshape(2, 2))
        tried = f"With start {start:.0f}, level {level:.0f}, factor {factor:.1f} and {days} days,"

        under, over = steady.cdf(np.log(growth)), steady.sf(np.log(1.5 * growth))
        if abs(steady.mean() - np.log(growth)) < 1e-6:
            advice = "Your drift aims at the level itself, so half fall short. Aim inside the band."
        elif not growth < np.exp(min(steady.mean(), 50)) < 1.5 * growth:
            advice = "The median path misses the band, so correct the drift, which acts every day."
        else:
            advice = "The median is in the band, so lower the volatility. Noise grows as √days."
        need(
            under + over <= 0.0505,
            f"{tried} {under:.0%} of steady paths end too low and {over:.0%} too high. {advice}",
        )

        tails = np.array([wild.cdf(-np.log(factor)), wild.sf(np.log(factor))])
        if tails.sum() < 0.499:
            advice = "They scatter too little. Raise the volatility."
        elif tails.sum() > 0.801:
            advice = "They scatter too much. Lower the volatility: noise grows as √days."
        else:
            advice = "The drift tips them to one side."
        need(
            np.all((tails >= 0.2495) & (tails <= 0.4005)),
            f"{tried} {tails[0]:.0%} of wild paths end below the lower target and {tails[1]:.0%} "
            f"above the upper. {advice}",
        )


steady_or_wild_letter = choice(
    "32f70b",
    a="The noise is larger on day 1. But the trend grows with the time, and the noise only with "
    "its square root.",
    b="Work out both for day 1, and for day 100. Which has grown faster?",
    c="On day 25 both are 0.05, and from then on the trend is the larger. So a slow trend needs"
    " a long record.",
    d="On day 5 the trend is 0.01, but the noise has grown too, to about 0.022.",
)


million_runs_letter = choice(
    "147a39",
    a="With a million runs, the Monte Carlo error is far below one in a hundred.",
    b="That would cut the link between days, and greatly overstate the chance of ever crossing "
    "a limit.",
    c="Matching a known truth is a good test of the code. It tests nothing else.",
    d="Runs and formula both follow from the guesses. Only data can show whether the guesses "
    "fit real kidneys.",
)


@check
def put_premium(answer: Answer, rng: Generator) -> None:
    start, rate, sigma = rng.uniform(20, 90), rng.uniform(0.04, 0.06), rng.uniform(0.3, 0.4)
    strike, years, runs = start * rng.uniform(1, 1.1), rng.uniform(3, 4), 40_000
    discount = np.exp(-rate * years)

    def put(mean: float, volatility: float) -> float:
        """By put-call parity, for a stock whose discounted mean is `mean`."""
        call = hp.black_scholes_call(mean, strike, rate, volatility, years)
        return call - mean + strike * discount

    right = put(start, sigma)
    compare(
        number(answer(start, strike, rate, sigma, years, runs, rng)),
        right,
        6 * 0.25 * strike / np.sqrt(runs),
        mistakes={
            "That is still the payoff at the mean price. Find each run's payoff first.": 0,
            "One bug is left: the spread should grow with the square root of the time.": put(
                start * np.exp(sigma**2 * years * (years - 1) / 2), sigma * np.sqrt(years)
            ),
            "The payoff comes later, so discount it to today's money.": right / discount,
            "For pricing, the drift needs its −σ²/2.": (
                put(start * np.exp(sigma**2 * years / 2), sigma)
            ),
            "That is a call. A put pays when the price ends below the strike.": (
                hp.black_scholes_call(start, strike, rate, sigma, years)
            ),
        },
        otherwise="Simulate the final prices, find each run's payoff, and discount their mean.",
    )
    uses_rng(lambda own: answer(start, strike, rate, sigma, years, 5, own), rng)


average_day_letter = choice(
    "3617df",
    a="That is Monte Carlo error, which more runs would reduce. More runs didn't help the draft.",
    b="The shortage on an average day is zero. The average shortage isn't, because some days "
    "need more than 30.",
    c="That chooses another summary of the cases. It doesn't replace them by an average before "
    "a calculation.",
    d="This looks at each run first and summarises last, as the corrected function does.",
)


def on_a_ladder(moves: np.ndarray, rungs: int, days: int) -> tuple[float, float]:
    """For whole-number moves, the exact chances of being `rungs` down: ever, and at the end."""
    reach = int(np.abs(moves).max())
    step = np.bincount(moves + reach, minlength=2 * reach + 1) / len(moves)
    safe = free = np.ones(1)
    for day in range(1, days + 1):
        safe, free = np.convolve(safe, step), np.convolve(free, step)
        down = np.arange(len(safe)) - reach * day <= -rungs
        safe[down] = 0
    return 1 - safe.sum(), free[down].sum()


@check
def chance_of_fall(answer: Answer, rng: Generator) -> None:
    runs = 4000

    def attempt(moves: np.ndarray, unit: float, days: int) -> float:
        prices = rng.uniform(50, 500) * np.exp(unit * np.cumsum([0, *rng.permutation(moves)]))
        fall = 1 - np.exp(-4.5 * unit)
        uses_rng(lambda own: answer(prices, fall, days, 5, own), rng)
        found = number(answer(prices, fall, days, runs, rng))
        need(0 <= found <= 1, "Return a proportion between 0 and 1, not a count or a percentage.")
        return found

    def reaches(steps: float) -> bool:
        """Do 20 days of a steady slide get as far down as this many steps?"""
        prices = 100 * np.exp(-0.3 * np.arange(40))
        return number(answer(prices, 1 - np.exp(-0.3 * steps), 20, 5, rng)) == 1

    if reaches(12):
        need(
            reaches(18.5),
            "You add up percentage changes as if they were steps in the logarithm. Take the "
            "returns from the logarithms of the prices.",
        )
        need(reaches(19.5), "The paths are a day short. Each needs n_days steps after its start.")

    moves, days = np.repeat([1, -1], [24, 26]), int(rng.integers(22, 32))
    right, at_the_end = on_a_ladder(moves, 5, days)
    compare(
        attempt(moves, 0.12, days),
        right,
        3 / np.sqrt(runs),
        mistakes={
            "You look only at the last day. A path that dips and recovers counts too.": at_the_end,
            "No path gets there. Add up the returns along each path: a fall can take many days.": 0,
            "The fall is a proportion of the level, and you compare it with a logarithm.": (
                on_a_ladder(moves, 4, days)[0]
            ),
            "Every path counts. Resample the returns, not the prices, and measure each fall from "
            "the path's own start.": 1,
        },
        otherwise="Draw log returns with replacement, add them up along each path, and count the "
        "paths that are ever below the line.",
    )
    # Quiet days and one crash, where normal steps go far wrong.
    moves, days = np.repeat([1, 0, -40], [40, 59, 1]), int(rng.integers(8, 14))
    right = on_a_ladder(moves, 5, days)[0]
    compare(
        attempt(moves, 0.01, days),
        right,
        7 * np.sqrt(right * (1 - right) / runs),
        otherwise="It goes wrong on prices with a rare crash. Draw the observed returns "
        "themselves, not normal steps.",
    )


halves_disagree_letter = choice(
    "6625c0",
    a="The first half was once the most recent, and it predicted the second badly.",
    b="With 10,000 runs, the Monte Carlo error is about half a percentage point.",
    c="Resampling needs no normal curve. It still assumes that future steps are like past ones.",
    d="The uncertainty about the model is far larger than the Monte Carlo error, and the fund "
    "should see it.",
)


@blank_page
def weight_rule(weight_error: float) -> None:
    generator = np.random.default_rng(8)
    ages = generator.uniform(1, 10, size=120)
    weights = (8 + 2.5 * ages) * np.exp(generator.normal(0, 0.15, size=120))
    by_nearness = weights[np.argsort(abs(ages[:, None] - ages))]  # each child comes first
    left_out = weights - by_nearness[:, 1:3].mean(axis=1)
    left_in = weights - by_nearness[:, :2].mean(axis=1)
    rmse = np.sqrt(np.mean(left_out**2))
    compare(
        weight_error,
        rmse,
        0.2 * rmse,  # five times the SD between random assignments to five folds
        mistakes={
            "That is the mean size of the misses. Square them before you take the mean, and take "
            "one square root at the end.": abs(left_out).mean(),
            "That is the rule's error on the children in its own records. Each of them is one of "
            "their own two neighbours, and a new child won't be.": np.sqrt(np.mean(left_in**2)),
            "That is the mean squared error. Take its square root.": rmse**2,
            "That is the error of giving every child the same weight. Use the nurse's rule.": (
                weights.std()
            ),
        },
        otherwise="Guess each child's weight from records that don't hold that child. Square the "
        "errors, take their mean, and then take its square root.",
    )


@blank_page
def referrals(referred_monthly: float, referred_once: float) -> None:
    found = [referred_monthly, referred_once]
    need(max(found) <= 1, "Store proportions between 0 and 1, and not counts or percentages.")
    need(
        referred_monthly >= referred_once,
        "A patient who is above 3 at month 24 is referred under both plans, so the monthly plan "
        "can't refer fewer. Count patients, and not readings.",
    )
    # All the values come from 50,000 patients. The margins suit a run of 10,000.
    compare(
        found,
        [0.179, 0.071],
        np.array([0.023, 0.017]),
        mistakes={
            "Your readings have too little scatter, or none. Each reading gets scatter with an "
            "SD of 0.24, however short the gap between visits.": [0.084, 0.058],
            "Your scatter adds up, as steps do. It should affect one reading, and be gone by the "
            "next.": [0.356, 0.227],
            "Each of your months takes a whole year's step. Turn the drift and the volatility "
            "into those of a month.": [0.927, 0.858],
            "Your steps are too small. Divide the volatility by the square root of 12, and not "
            "by 12.": [0.085, 0.017],
            "Each month forgets the level of the month before. Add up the steps, and don't draw "
            "a new Z for the whole time since the start.": [0.340, 0.073],
            "Your patients start from all the readings on entry. Keep only those below 2.": [
                0.515,
                0.377,
            ],
            "Your patients all start at the same level. Pick a starting level for each one.": [
                0.124,
                0.044,
            ],
        },
        otherwise="Give each patient a start, 24 monthly steps that add up, and new scatter in "
        "each reading. Then compare the highest reading, and the last one, with 3.",
    )

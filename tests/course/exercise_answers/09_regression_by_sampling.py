import numpy as np
from scipy import stats

import helpers as hp
from tests.course.exercise_answers import right, wrong


def stretched(low, high, factor):
    extra = (factor - 1) * (high - low) / 2
    return [low - extra, high + extra]


right("population_interval")(lambda a, b, k, n: stretched(a, b, ((k + n) / n) ** 0.5))
wrong("population_interval", "square root")(lambda a, b, k, n: stretched(a, b, 1 + k / n))
wrong("population_interval", "upside")(lambda a, b, k, n: stretched(a, b, (1 + n / k) ** 0.5))
wrong("population_interval", "moved")(lambda a, b, k, n: np.array([a, b]) * (1 + k / n) ** 0.5)


@right("run_slopes")
def _(x, y, runs, sample_size, rng):
    samples = (rng.choice(len(x), sample_size) for _ in range(runs))
    return [np.polyfit(x[rows], y[rows], 1)[0] for rows in samples]


def slopes(x, y):
    return ((x * y).mean(axis=-1) - x.mean(axis=-1) * y.mean(axis=-1)) / x.var(axis=-1)


def drawn(x, y, shape, rng):
    rows = rng.integers(len(x), size=shape)
    return slopes(x[rows], y[rows])


wrong("run_slopes", "x on y")(lambda x, y, runs, n, rng: drawn(y, x, (runs, n), rng))
wrong("run_slopes", "too little")(lambda x, y, runs, n, rng: drawn(x, y, (runs, len(x)), rng))


@wrong("run_slopes", "each x with its y")
def _(x, y, runs, n, rng):
    return slopes(rng.choice(x, (runs, n)), rng.choice(y, (runs, n)))


@wrong("run_slopes", "all over the table")
def _(x, y, runs, n, rng):
    rows = rng.integers(len(x) - n, size=(runs, 1)) + np.arange(n)
    return slopes(x[rows], y[rows])


@right("mean_outcome_interval")
def _(fits, patient):
    row, runs = np.array([1, *patient]), len(fits)
    error = np.sqrt(row @ np.cov(fits.T) @ row / runs)
    return stats.t.interval(0.95, runs - 1, fits.mean(axis=0) @ row, error)


@wrong("mean_outcome_interval", "Use t")
def _(fits, patient):
    predictions = fits @ [1, *patient]
    return stats.norm.interval(0.95, predictions.mean(), stats.sem(predictions))


@wrong("mean_outcome_interval", "errors are linked")
def _(fits, patient):
    ends = stats.t.interval(0.95, len(fits) - 1, fits.mean(axis=0), stats.sem(fits))
    return np.array(ends) @ [1, *patient]


@wrong("mean_outcome_interval", "single runs")
def _(fits, patient):
    predictions = fits @ [1, *patient]
    return stats.t.interval(0.95, len(fits) - 1, predictions.mean(), predictions.std(ddof=1))


@right("one_pass_slope")
def _(pieces):
    xx, xy = 0, 0
    for x, y in pieces:
        design = np.column_stack([np.ones(len(x)), x])
        xx, xy = xx + design.T @ design, xy + design.T @ y
    return np.linalg.solve(xx, xy)[1]


wrong("one_pass_slope", "still the mean")(lambda pieces: np.mean([slopes(*p) for p in pieces]))
wrong("one_pass_slope", "Weighting")(
    lambda pieces: np.average([slopes(*p) for p in pieces], weights=[len(x) for x, _ in pieces])
)
wrong("one_pass_slope", "needs an intercept")(
    lambda pieces: sum(x @ y for x, y in pieces) / sum(x @ x for x, _ in pieces)
)


@right("averaging_coverage")
def _(x, y, runs, sample_size, n_replications, rng):
    found = [drawn(x, y, (runs, sample_size), rng) for _ in range(n_replications)]
    return np.mean(stats.ttest_1samp(found, slopes(x, y), axis=1).pvalue > 0.05)


@wrong("averaging_coverage", "in place of 1.96")
def _(x, y, runs, n, total, rng):
    found = drawn(x, y, (runs, total, n), rng)
    return np.mean(abs(found.mean(axis=0) - slopes(x, y)) <= 1.96 * stats.sem(found))


@wrong("averaging_coverage", "ddof=1")
def _(x, y, runs, n, total, rng):
    found = drawn(x, y, (runs, total, n), rng)
    margins = stats.t.ppf(0.975, runs - 1) * stats.sem(found, ddof=0)
    return np.mean(abs(found.mean(axis=0) - slopes(x, y)) <= margins)


@wrong("averaging_coverage", "Compare them with the full-data slope")
def _(x, y, runs, n, total, rng):
    found = drawn(x, y, (runs, total, n), rng)
    return np.mean(stats.ttest_1samp(found, found.mean()).pvalue > 0.05)


@right("food_slope")
def _(table, runs, rng):
    rows = table.sample(100 * runs, replace=True, random_state=rng)
    x, y = (rows[name].to_numpy() - rows[name].mean() for name in ("income_francs", "food_francs"))
    slope = x @ y / (x @ x)
    variance = np.sum((x * (y - slope * x)) ** 2) / (x @ x) ** 2 * (1 + len(rows) / len(table))
    return slope, *stats.norm.interval(0.95, slope, variance**0.5)


def reported(table, runs, rng, factor, combine="pool"):
    formula = "food_francs ~ income_francs"
    result = hp.regression_by_sampling(formula, table, runs=runs, combine=combine, rng=rng)
    ends = result.interval()
    return result.estimate.iloc[1], *stretched(ends.low.iloc[1], ends.high.iloc[1], factor)


wrong("food_slope", "Widen it")(lambda table, runs, rng: reported(table, runs, rng, 1))
wrong("food_slope", "square root")(
    lambda table, runs, rng: reported(table, runs, rng, 1 + 100 * runs / len(table))
)
wrong("food_slope", "Pool the rows")(
    lambda table, runs, rng: reported(table, runs, rng, 1, "average")
)


wrong("food_slope", "Count the rows")(
    lambda table, runs, rng: reported(table, runs, rng, np.sqrt(1 + 100 * runs / 235))
)


@wrong("run_slopes", "with replacement")
def _(x, y, runs, n, rng):
    rows = np.array([rng.choice(len(x), n, replace=False) for _ in range(runs)])
    return slopes(x[rows], y[rows])


WALKED = np.array([3, 4, 5, 7, 8, 10, 13])
RESTED = np.array([5, 6, 9, 11, 12, 15, 41])


def median_gap(first, second, axis=None):
    return np.median(first, axis=axis) - np.median(second, axis=axis)


def shuffled_gaps(rng):
    stays = rng.permuted(np.tile(np.append(WALKED, RESTED), (10_000, 1)), axis=1)
    return median_gap(stays[:, :7], stays[:, 7:], axis=1)


right("early_walking")(lambda rng: {"by_chance": np.mean(abs(shuffled_gaps(rng)) >= 4).round(2)})
right("early_walking")(
    lambda rng: {"by_chance": stats.permutation_test((WALKED, RESTED), median_gap, rng=rng).pvalue}
)
wrong("early_walking", "both directions")(
    lambda rng: {"by_chance": np.mean(shuffled_gaps(rng) >= 4)}
)
wrong("early_walking", "exactly four")(
    lambda rng: {"by_chance": np.mean(abs(shuffled_gaps(rng)) > 4)}
)
wrong("early_walking", "Compare the medians")(
    lambda rng: {"by_chance": stats.ttest_ind(WALKED, RESTED).pvalue}
)


@wrong("early_walking", "keep their real difference")
def _(rng):
    gaps = median_gap(rng.choice(WALKED, (2000, 7)), rng.choice(RESTED, (2000, 7)), axis=1)
    return {"by_chance": np.mean(abs(gaps) >= 4)}


COHORT = hp.load_data("prostate_surgery_cohort").dropna(subset="psa_ng_ml")
PSA = COHORT["psa_ng_ml"].to_numpy()
CONFINED = 100 * COHORT["organ_confined"].to_numpy()
FULL_SLOPE = stats.linregress(PSA, CONFINED).slope


def errors_of(rows):
    centred = PSA[rows] - PSA[rows].mean(axis=-1, keepdims=True)
    return np.sum(centred * CONFINED[rows], axis=-1) / np.sum(centred**2, axis=-1) - FULL_SLOPE


def projects(rng):
    rows = rng.choice(len(PSA), (1000, 40, 10))
    return errors_of(rows), errors_of(rows.reshape(1000, 400))


def reading_notes(separate, together, slope=FULL_SLOPE, distance=abs):
    return {
        "registry_slope": slope,
        "close_separate": np.mean(distance(separate) <= 0.5).round(2),
        "close_together": np.mean(distance(together) <= 0.5).round(2),
    }


def by_plan(**changes):
    def answer(rng):
        students, together = projects(rng)
        return reading_notes(students.mean(axis=1), together, **changes)

    return answer


right("reading_notes")(by_plan(slope=round(FULL_SLOPE, 1)))


@right("reading_notes")
def _(rng):
    slopes = errors_of(rng.choice(len(PSA), (200_000, 10)))
    together = errors_of(rng.choice(len(PSA), (2000, 400)))
    return reading_notes(rng.choice(slopes, (2000, 40)).mean(axis=1), together)


wrong("reading_notes", "on its own")(lambda rng: reading_notes(*projects(rng)))
wrong("reading_notes", "only one side")(by_plan(distance=np.positive))
wrong("reading_notes", "100 times too small")(by_plan(slope=FULL_SLOPE / 100))
wrong("reading_notes", "predicts PSA")(by_plan(slope=stats.linregress(CONFINED, PSA).slope))

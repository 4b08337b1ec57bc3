import numpy as np
import pandas as pd
from scipy import stats

import helpers as hp
from tests.course.exercise_answers import right, wrong

right("hidden_value")(lambda whole, rest, n: rest + n * (whole - rest))
wrong("hidden_value", "one patient fewer")(lambda whole, rest, n: n * (whole - rest))
wrong("hidden_value", "before the withdrawal")(lambda whole, rest, n: (n + 1) * whole - n * rest)
wrong("hidden_value", "Work with totals")(lambda whole, rest, n: whole - rest)


def left_out(sample, statistic):
    return np.array([statistic(np.delete(sample, i, axis=0)) for i in range(len(sample))])


@right("error_and_bias")
def _(sample, statistic):
    values, n = list(sample), len(sample)
    estimate = statistic(values)
    pseudo = [n * estimate - (n - 1) * statistic(values[:i] + values[i + 1 :]) for i in range(n)]
    return [stats.sem(pseudo), estimate - np.mean(pseudo)]


@wrong("error_and_bias", "own SD")
def _(sample, statistic):
    replicates = left_out(sample, statistic)
    return replicates.std(), replicates.mean() - statistic(sample)


@wrong("error_and_bias", "divisor n here")
def _(sample, statistic):
    return np.sqrt(len(sample) - 1) * left_out(sample, statistic).std(ddof=1), 0


@wrong("error_and_bias", "wrong sign")
def _(sample, statistic):
    result = hp.jackknife(sample, statistic=statistic)
    return result.standard_error, -result.bias


@wrong("error_and_bias", "values repeat")
def _(sample, statistic):
    replicates, n = np.array([statistic(sample[sample != x]) for x in sample]), len(sample)
    return np.sqrt(n - 1) * replicates.std(), (n - 1) * (replicates.mean() - statistic(sample))


@right("delete_d_error")
def _(sample, statistic, d, n_replicates, rng):
    orders = rng.random((n_replicates, len(sample))).argsort(axis=1)
    replicates = [statistic(np.delete(sample, order[:d])) for order in orders]
    return np.sqrt((len(sample) / d - 1) * np.var(replicates, ddof=1))


def delete_d(pick, multiplier=lambda n, d: np.sqrt((n - d) / d)):
    def error(sample, statistic, d, b, rng):
        replicates = [statistic(pick(sample, d, rng)) for _ in range(b)]
        return multiplier(len(sample), d) * np.std(replicates)

    return error


def drop(sample, d, rng):
    return rng.permutation(sample)[d:]


wrong("delete_d_error", "needs a multiplier")(delete_d(drop, lambda n, d: 1))
wrong("delete_d_error", "upside down")(delete_d(drop, lambda n, d: np.sqrt(d / (n - d))))
wrong("delete_d_error", "depend on d")(delete_d(drop, lambda n, d: np.sqrt(n - 1)))
wrong("delete_d_error", "keeps d")(delete_d(lambda x, d, rng: rng.permutation(x)[:d]))
wrong("delete_d_error", "picked twice")(delete_d(lambda x, d, rng: rng.choice(x, len(x) - d)))
wrong("delete_d_error", "picked twice")(
    delete_d(lambda x, d, rng: np.delete(x, rng.choice(len(x), d)))
)


@right("group_error")
def _(rows, groups, statistic):
    table = pd.DataFrame(rows, index=groups)
    replicates = pd.Series([statistic(table.drop(g).to_numpy()) for g in set(groups)])
    return (len(replicates) - 1) * replicates.sem()


@wrong("group_error", "still counts rows")
def _(rows, groups, statistic):
    return np.sqrt(len(groups) - 1) * np.std([statistic(rows[groups != g]) for g in set(groups)])


@wrong("group_error", "one row at a time")
def _(rows, groups, statistic):
    return np.sqrt(len(rows) - 1) * left_out(rows, statistic).std()


@right("most_influential")
def _(rows, statistic):
    changes = (left_out(rows, statistic) - statistic(rows)) ** 2
    position = max(range(len(rows)), key=changes.__getitem__)
    rest = np.vstack([rows[:position], rows[position + 1 :]])
    return [position, statistic(rest), np.sqrt(len(rest) - 1) * left_out(rest, statistic).std()]


@wrong("most_influential", "other direction")
def _(rows, statistic):
    position = left_out(rows, statistic).argmax()
    rest = hp.jackknife(np.delete(rows, position, axis=0), statistic=statistic)
    return position, rest.estimate, rest.standard_error


@wrong("most_influential", "standard error still includes")
def _(rows, statistic):
    whole = hp.jackknife(rows, statistic=statistic)
    position = abs(whole.replicates - whole.estimate).argmax()
    return position, whole.replicates[position], whole.standard_error


wrong("most_influential", "largest values")(lambda rows, f: (rows[:, 1].argmax(), f(rows), 0))


def influential(rows, statistic, axis=0):
    position = abs(left_out(rows, statistic) - statistic(rows)).argmax()
    rest = hp.jackknife(np.delete(rows, position, axis=axis), statistic=statistic)
    return position, rest.estimate, rest.standard_error


wrong("most_influential", "which axis")(lambda rows, statistic: influential(rows, statistic, None))
wrong("most_influential", "always be a slope")(
    lambda rows, _: influential(rows, lambda kept: np.polyfit(*kept.T, 1)[0])
)


@wrong("group_error", "n − 1 in it")
def _(rows, groups, statistic):
    replicates = [statistic(rows[groups != group]) for group in set(groups)]
    return np.sqrt(len(replicates)) * np.std(replicates)


MINUTES = np.array([9, 9, 10, 10, 11, 12, 13, 15, 16, 18, 26, 43])


def late(totals):
    return {"late_mornings": np.mean(np.array(totals) > 180).round(2)}


right("late_clinic")(lambda rng: late([sum(rng.choice(MINUTES, 10)) for _ in range(10_000)]))
right("late_clinic")(lambda rng: late(rng.multinomial(10, [1 / 12] * 12, 5000) @ MINUTES))


@right("late_clinic")
def by_normal_curve(rng):
    return {"late_mornings": stats.norm.sf(180, 10 * MINUTES.mean(), 10**0.5 * MINUTES.std(ddof=1))}


wrong("late_clinic", "several long")(
    lambda rng: late([rng.permutation(MINUTES)[:10].sum() for _ in range(1000)])
)
wrong("late_clinic", "has ten")(lambda rng: late(rng.choice(MINUTES, (1000, 12)).sum(axis=1)))

TRIAL = hp.load_data("polyps_trial")
TREATED = (TRIAL["treatment"] == "sulindac").to_numpy()
COUNTS = TRIAL["polyps_3_months"].to_numpy()
ROWS = np.column_stack([TREATED, COUNTS])


def gap(rows, summary=np.mean):
    return summary(rows[rows[:, 0] == 1, 1]) - summary(rows[rows[:, 0] == 0, 1])


def influence(with_all, without_one, row):
    baseline = TRIAL["polyps_baseline"][row]
    return {"gap_with_all": with_all, "gap_without_one": without_one, "their_baseline": baseline}


def by_leaving_out(statistic, pick=lambda changes: abs(changes).argmax()):
    replicates = left_out(ROWS, statistic)
    row = pick(replicates - statistic(ROWS))
    return influence(round(statistic(ROWS)), round(replicates[row]), row)


right("polyps_influence")(lambda rng: by_leaving_out(gap))


@right("polyps_influence")
def by_residuals(rng):
    line = stats.linregress(TREATED.astype(float), COUNTS)
    residuals = COUNTS - line.intercept - line.slope * TREATED
    row = abs(residuals).argmax()
    return influence(
        line.slope, line.slope + residuals[row] / 10 * (-1 if TREATED[row] else 1), row
    )


wrong("polyps_influence", "sign is reversed")(lambda rng: by_leaving_out(lambda rows: -gap(rows)))
wrong("polyps_influence", "other direction")(lambda rng: by_leaving_out(gap, np.argmin))
wrong("polyps_influence", "the medians")(
    lambda rng: by_leaving_out(lambda rows: gap(rows, np.median))
)
wrong("polyps_influence", "Two patients")(
    lambda rng: influence(gap(ROWS), gap(ROWS[COUNTS < 100]), COUNTS.argmax())
)
wrong("polyps_influence", "row's number")(lambda rng: by_leaving_out(gap) | {"their_baseline": 9})

wrong("late_clinic", "ten lengths")(lambda rng: late(10 * MINUTES))

import numpy as np
from scipy import optimize, stats

import helpers as hp
from tests.course.exercise_answers import right, wrong

right("log_logistic_inverse")(lambda u, m, k: [m * np.exp(stats.logistic.ppf(p) / k) for p in u])
wrong("log_logistic_inverse", "swapped")(lambda u, m, k: m * (1 / u - 1) ** (1 / k))
wrong("log_logistic_inverse", "takes a root")(lambda u, m, k: m * (u / (1 - u)) ** k)
wrong("log_logistic_inverse", "CDF itself")(lambda u, m, k: u**k / (m**k + u**k))
wrong("log_logistic_inverse", "median too")(lambda u, m, k: (m * u / (1 - u)) ** (1 / k))


@right("banded_inverse")
def _(u, edges, counts):
    ages = []
    for place in u * sum(counts):
        band = 0
        while place > counts[band]:
            place, band = place - counts[band], band + 1
        ages.append(edges[band] + place / counts[band] * (edges[band + 1] - edges[band]))
    return ages


@wrong("banded_inverse", "same age")
def _(u, edges, counts):
    return hp.discrete_inverse_cdf((edges[1:] + edges[:-1]) / 2, counts / counts.sum())(u)


@wrong("banded_inverse", "still in patients")
def _(u, edges, counts):
    return np.interp(u, [0, *np.cumsum(counts)], edges)


@wrong("banded_inverse", "first band")
def _(u, edges, counts):
    return np.interp(u, np.cumsum(counts) / counts.sum(), edges[1:])


@right("years_left")
def _(model, survived, size, rng):
    kept = []
    while len(kept) < size:
        kept += [t - survived for t in model.rvs(size, random_state=rng) if t > survived]
    return kept[:size]


wrong("years_left", "negative")(lambda m, s, n, rng: m.ppf(rng.random(n)) - s)
wrong("years_left", "no time left")(lambda m, s, n, rng: np.maximum(m.ppf(rng.random(n)) - s, 0))
wrong("years_left", "from today")(lambda m, s, n, rng: m.ppf(rng.uniform(m.cdf(s), 1, n)))
wrong("years_left", "newly diagnosed")(lambda m, s, n, rng: m.ppf(rng.random(n)))


@right("stays")
def _(share, short, long, size, rng):
    def cdf(t):
        t = np.maximum(t, 0)
        return 1 - (1 - share) * np.exp(-t / short) - share * np.exp(-t / long)

    return hp.inverse_cdf_sample(hp.numerical_inverse_cdf(cdf), size, rng=rng)


@right("stays")
def _(share, short, long, size, rng):
    n_long = rng.binomial(size, share)
    return [*rng.exponential(long, n_long), *rng.exponential(short, size - n_long)]


@wrong("stays", "still a blend")
def _(share, short, long, size, rng):
    return -((1 - share) * short + share * long) * np.log(1 - rng.random(size))


@wrong("stays", "New uniform numbers")
def _(share, short, long, size, rng):
    return (1 - share) * rng.exponential(short, size) + share * rng.exponential(long, size)


@wrong("stays", "same u")
def _(share, short, long, size, rng):
    u = rng.random(size)
    return -np.where(u < share, long, short) * np.log(1 - u)


@wrong("stays", "swapped")
def _(share, short, long, size, rng):
    return rng.exponential(np.where(rng.random(size) > share, long, short))


def gaps(samples, means):
    heights, n = 1 - np.exp(-np.sort(samples) / means), samples.shape[-1]
    return np.abs(heights - (np.arange(n) + 0.5) / n).max(axis=-1) + 0.5 / n


def as_large(values, n_samples, rng, refit=True):
    samples = rng.exponential(size=(n_samples, len(values)))
    means = samples.mean(axis=1, keepdims=True) if refit else 1
    return gaps(samples, means) >= gaps(values, values.mean())


right("exponential_p_value")(lambda v, b, rng: (as_large(v, b, rng).sum() + 1) / (b + 1))
right("exponential_p_value")(lambda v, b, rng: as_large(v, b, rng).mean())  # as it was released
wrong("exponential_p_value", "afresh")(lambda v, b, rng: as_large(v, b, rng, False).mean())
wrong("exponential_p_value", "smaller gaps")(lambda v, b, rng: 1 - as_large(v, b, rng).mean())
wrong("exponential_p_value", "Divide")(lambda v, b, rng: as_large(v, b, rng).sum())


@wrong("exponential_p_value", "from the fitted exponential")
def _(values, n_samples, rng):
    samples = rng.choice(values, (n_samples, len(values)))
    found = gaps(samples, samples.mean(axis=1, keepdims=True))
    return np.mean(found >= gaps(values, values.mean()))


DAYS = np.array([2, 9, 1, 4, 14, 3, 1, 6, 11, 2, 5, 8, 1, 13, 3, 7, 2, 10, 4, 12])
COSTS = 100 * np.array(
    [31, 66, 24, 35, 88, 38, 19, 52, 64, 22, 49, 51, 28, 95, 27, 61, 35, 59, 42, 83]
)
LEFT_OUT = (COSTS.sum() - COSTS) / (DAYS.sum() - DAYS)


def ratio(costs, days, axis=None):
    return costs.sum(axis=axis) / days.sum(axis=axis)


def daily_cost(error, estimate=None):
    return {"cost_per_day": estimate or ratio(COSTS, DAYS), "cost_error": error}


right("daily_cost")(lambda rng: daily_cost(round(LEFT_OUT.std() * np.sqrt(19)), 820))
wrong("daily_cost", "too small")(lambda rng: daily_cost(LEFT_OUT.std()))
wrong("daily_cost", "short stays count")(
    lambda rng: daily_cost(stats.sem(COSTS / DAYS), np.mean(COSTS / DAYS))
)
wrong("daily_cost", "its own days")(lambda rng: daily_cost(stats.sem(COSTS / DAYS)))


@right("daily_cost")
def _(rng):
    result = stats.bootstrap((COSTS, DAYS), ratio, paired=True, n_resamples=1000, rng=rng)
    return daily_cost(result.standard_error)


@wrong("daily_cost", "its own days")
def _(rng):
    return daily_cost(stats.bootstrap((COSTS, DAYS), ratio, rng=rng).standard_error)


COHORT = hp.load_data("prostate_surgery_cohort").dropna(subset="follow_up_months")
MONTHS = COHORT["follow_up_months"].to_numpy()
RECURRED = COHORT["recurred"].to_numpy() == 1


def constant_rate(months, recurred):
    return stats.expon.cdf(48, scale=months.sum() / recurred.sum())


def weibull(months, recurred):
    logs = np.log(months)
    mean_log = logs[recurred].mean()

    def slope(shape):
        return 1 / shape + mean_log - np.average(logs, weights=np.exp(shape * logs))

    shape = optimize.brentq(slope, 0.3, 2, xtol=1e-3)
    return 1 - np.exp(-(48**shape) * recurred.sum() / np.sum(months**shape))


def kaplan_meier(months, recurred):
    order = np.lexsort((~recurred, months))
    hazards = recurred[order] / np.arange(len(months), 0, -1)
    return 1 - np.prod(1 - hazards[months[order] <= 48])


def rehearsed(risk_of, refit=True):
    def answer(rng):
        risks = risk_of(MONTHS, RECURRED)
        if refit:
            resamples = rng.choice(len(MONTHS), (4000, len(MONTHS)))
            risks = [risk_of(MONTHS[rows], RECURRED[rows]) for rows in resamples]
        counts = rng.binomial(1000, risks, 4000)
        low, high = np.percentile(counts, [2.5, 97.5]).round()
        return {"expected_men": counts.mean().round(), "fewest_men": low, "most_men": high}

    return answer


for model in constant_rate, weibull, kaplan_meier:
    right("recurrences")(rehearsed(model))
    wrong("recurrences", "new study only")(rehearsed(model, refit=False))
for message, model in {
    "free of recurrence": lambda months, recurred: np.mean(recurred & (months <= 48)),
    "ever seen": lambda months, recurred: recurred.mean(),
    "rate times the time": lambda months, recurred: 48 * recurred.sum() / months.sum(),
    "Most of the times": lambda months, recurred: constant_rate(months, months > 0),
}.items():
    wrong("recurrences", message)(rehearsed(model, refit=False))

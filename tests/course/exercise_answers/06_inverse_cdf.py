import numpy as np
from scipy import stats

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


right("days_to_infection")(lambda u, rate: [np.log(1 / (1 - height)) / rate for height in u])
wrong("days_to_infection", "Divide by the rate")(lambda u, rate: -np.log(1 - u) * rate)
wrong("days_to_infection", "from the back")(lambda u, rate: -np.log(u) / rate)

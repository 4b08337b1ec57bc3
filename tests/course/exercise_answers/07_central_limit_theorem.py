import itertools
import math

import numpy as np
from scipy import stats

import helpers as hp
from tests.course.exercise_answers import right, wrong

right("cases_needed")(lambda sd, se: next(n for n in itertools.count(1) if sd / n**0.5 <= se))
wrong("cases_needed", "One too few")(lambda sd, se: round((sd / se) ** 2))
wrong("cases_needed", "squaring")(lambda sd, se: math.ceil(sd / se))
wrong("cases_needed", "whole numbers")(lambda sd, se: (sd / se) ** 2)
wrong("cases_needed", "don't add another")(lambda sd, se: int((sd / se) ** 2) + 1)


@right("normal_chance")
def _(population, n, limit):
    z = (limit / n - population.mean()) / (population.std(ddof=1) / n**0.5)
    return math.erfc(z / 2**0.5) / 2


def above(limit, population, n, sd):
    return stats.norm.sf(limit, n * population.mean(), sd)


wrong("normal_chance", "variances that add")(lambda p, n, x: above(x, p, n, n * p.std()))
wrong("normal_chance", "needs the SD")(lambda p, n, x: above(x, p, n, n * p.var()))
wrong("normal_chance", "too narrow")(lambda p, n, x: above(x, p, n, p.std() / n**0.5))
wrong("normal_chance", "within")(lambda p, n, x: 1 - above(x, p, n, p.std() * n**0.5))


@right("simulated_chance")
def _(population, n, limit, n_samples, rng):
    totals = hp.sampling_distribution(population, n, statistic=np.sum, n_samples=n_samples, rng=rng)
    return sum(total > limit for total in totals) / n_samples


@wrong("simulated_chance", "equal the limit")
def _(population, n, limit, b, rng):
    return np.mean(rng.choice(population, (b, n)).sum(axis=1) >= limit)


@wrong("simulated_chance", "replacement")
def _(population, n, limit, b, rng):
    return np.mean(rng.permuted(np.tile(population, (b, 1)), axis=1)[:, :n].sum(axis=1) > limit)


@wrong("simulated_chance", "not its mean")
def _(population, n, limit, b, rng):
    return np.mean(rng.choice(population, (b, n)).mean(axis=1) > limit)


@right("reference_range")
def _(values):
    ordered, cut = sorted(values), len(values) // 40
    return ordered[cut], ordered[-cut - 1]


wrong("reference_range", "describes the mean")(
    lambda v: stats.norm.interval(0.95, v.mean(), stats.sem(v))
)
wrong("reference_range", "single cases are normal")(
    lambda v: (v.mean() - 1.96 * v.std(), v.mean() + 1.96 * v.std())
)
wrong("reference_range", "leaves 5%")(lambda v: np.percentile(v, [5, 95]))


@right("precision_gain")
def _(population, n, statistic, n_samples, rng):
    samples = population[rng.integers(len(population), size=(n_samples, 4 * n))]
    small, large = np.transpose([(statistic(s[:n]), statistic(s)) for s in samples])
    return np.sqrt(small.var(ddof=1) / large.var(ddof=1))


def gain(population, n, statistic, b, rng):
    small, large = (statistic(rng.choice(population, (b, k)), axis=1).std() for k in (n, 4 * n))
    return small / large


wrong("precision_gain", "upside down")(lambda *given: 1 / gain(*given))
wrong("precision_gain", "variances")(lambda *given: gain(*given) ** 2)
wrong("precision_gain", "mean's gain")(lambda p, n, _, b, rng: gain(p, n, np.mean, b, rng))


def misses(risk, n, b, rng, variance_to_se):
    share = rng.binomial(n, risk, b) / n
    margin = 1.96 * variance_to_se(share * (1 - share) / n)
    return np.mean(share + margin < risk), np.mean(share - margin > risk)


right("awkward_population")(lambda rng: rng.lognormal(0, 3, 100_000))
right("awkward_population")(lambda rng: [*rng.normal(120, 5, 990), *[2000] * 10])
right("awkward_population")(lambda rng: rng.random(5000) < 0.99)
wrong("awkward_population", "not under 80%")(lambda rng: rng.exponential(size=1000))
wrong("awkward_population", "not under 80%")(lambda rng: [0, 1] * 500)
wrong("awkward_population", "same value")(lambda rng: np.full(1000, 0.1))
wrong("awkward_population", "at least 100")(lambda rng: rng.lognormal(0, 3, 40))
wrong("awkward_population", "NaN")(lambda rng: [*range(200), np.nan])
wrong("awkward_population", "plain array")(lambda rng: rng.random((200, 40)))


def by_binomial(method):
    def answer(study, n_resamples, rng):
        return stats.binomtest(study["reaction"].sum(), len(study)).proportion_ci(method=method)

    return answer


for method in "exact", "wilson", "wilsoncc":
    right("reaction_risk")(by_binomial(method))


@right("reaction_risk")
def with_four_more_patients(study, n_resamples, rng):
    padded = np.append(study["reaction"], [0, 0, 1, 1])
    return stats.norm.interval(0.95, padded.mean(), stats.sem(padded, ddof=0))


@right("reaction_risk")
def by_jeffreys(study, n_resamples, rng):
    events = study["reaction"].sum()
    return stats.beta.interval(0.95, events + 0.5, len(study) - events + 0.5)


@wrong("reaction_risk", "no reactions")
def by_textbook(study, n_resamples, rng):
    margin = 1.96 * study["reaction"].sem()
    return study["reaction"].mean() - margin, study["reaction"].mean() + margin


@wrong("reaction_risk", "no reactions")
def by_percentiles(study, n_resamples, rng):
    resamples = rng.choice(study["reaction"], (n_resamples, len(study)))
    return np.percentile(resamples.mean(axis=1), [2.5, 97.5])


@wrong("reaction_risk", "far more reactions")
def as_if_the_risk_were_a_half(study, n_resamples, rng):
    return stats.norm.interval(0.95, study["reaction"].mean(), 0.5 / np.sqrt(len(study)))


PSA = hp.load_data("prostate_surgery_cohort")["psa_ng_ml"].dropna().to_numpy()


def psa_misses(misses_of):
    def answer(rng):
        below, above = misses_of(20, rng)
        return {
            "below_with_20": below,
            "above_with_20": above,
            "below_with_100": misses_of(100, rng)[0],
        }

    return answer


def by_scipy(n, rng, truth=None):
    truth = truth or PSA.mean()
    lows, highs = stats.ttest_1samp(rng.choice(PSA, (10_000, n)), 0, axis=1).confidence_interval()
    return np.array([np.mean(highs < truth), np.mean(lows > truth)])


def by_t_statistics(n, rng):
    samples = PSA[rng.integers(len(PSA), size=(n, 10_000))]
    tails = stats.t.cdf((samples.mean(axis=0) - PSA.mean()) / stats.sem(samples), n - 1)
    return np.mean(tails < 0.025), np.mean(tails > 0.975)


def with_known_sd(n, rng):
    errors = rng.choice(PSA, (10_000, n)).mean(axis=1) - PSA.mean()
    margin = stats.t.ppf(0.975, n - 1) * PSA.std() / np.sqrt(n)
    return np.mean(errors < -margin), np.mean(errors > margin)


def without_replacement(n, rng):
    samples = rng.permuted(np.tile(PSA, (10_000, 1)), axis=1)[:, :n]
    lows, highs = stats.ttest_1samp(samples, 0, axis=1).confidence_interval()
    return np.mean(highs < PSA.mean()), np.mean(lows > PSA.mean())


right("psa_misses")(psa_misses(lambda n, rng: by_scipy(n, rng).round(2)))
right("psa_misses")(psa_misses(by_t_statistics))
wrong("psa_misses", "swapped")(psa_misses(lambda n, rng: by_scipy(n, rng)[::-1]))
wrong("psa_misses", "percentages")(psa_misses(lambda n, rng: 100 * by_scipy(n, rng)))
wrong("psa_misses", "median")(psa_misses(lambda n, rng: by_scipy(n, rng, np.median(PSA))))
wrong("psa_misses", "missing values")(psa_misses(lambda n, rng: by_scipy(n, rng, np.nan)))
wrong("psa_misses", "population's SD")(psa_misses(with_known_sd))
wrong("psa_misses", "with replacement")(psa_misses(without_replacement))

import math

import numpy as np

import helpers as hp
from tests.course.exercise_answers import right, wrong


@right("one_median")
def _(population, n, rng):
    return np.quantile(population[rng.integers(len(population), size=n)], 0.5)


wrong("one_median", "still a mean")(lambda values, n, rng: np.mean(rng.choice(values, n)))
wrong("one_median", "not of the population")(lambda values, n, rng: np.median(values))
wrong("one_median", "Draw `n` values")(lambda values, n, rng: np.median(rng.choice(values, 25)))


@right("share_below")
def _(values, limit):
    count = 0
    for value in values:
        if value < limit:
            count += 1
    return count / len(values)


wrong("share_below", "equal to the limit")(lambda values, limit: np.mean(values <= limit))
wrong("share_below", "not a count")(lambda values, limit: np.sum(values < limit))
wrong("share_below", "whole array")(lambda values, limit: values < limit)
wrong("share_below", "proportion above")(lambda values, limit: np.mean(values > limit))
wrong("share_below", "fixed number")(lambda values, limit: np.mean(values < 2500))


@right("pick_for_treatment")
def _(patients, n, rng):
    rng.shuffle(patients)
    return sorted(patients[:n])


wrong("pick_for_treatment", "picked twice")(lambda ids, n, rng: rng.choice(ids, n))
wrong("pick_for_treatment", "same group")(lambda ids, n, rng: ids[:n])
wrong("pick_for_treatment", "exactly n")(lambda ids, n, rng: rng.permutation(ids))
wrong("pick_for_treatment", "positions")(lambda ids, n, rng: rng.permutation(len(ids))[:n])


@right("chance_of_seeing")
def _(risk, n_patients, at_least, n_rehearsals, rng):
    affected = (rng.random((n_rehearsals, n_patients)) < risk).sum(axis=1)
    return 1 - np.count_nonzero(affected < at_least) / n_rehearsals


@wrong("chance_of_seeing", "exactly `at_least`")
def _(risk, n, at_least, b, rng):
    return np.mean(rng.binomial(n, risk, b) > at_least)


@wrong("chance_of_seeing", "more than `at_least`")
def _(risk, n, at_least, b, rng):
    return np.mean(rng.binomial(n, risk, b) == at_least)


@wrong("chance_of_seeing", "ends the same way")
def _(risk, n, at_least, b, rng):
    return np.mean(rng.binomial(n, risk) >= at_least)


@right("rehearsals_needed")
def _(p, error):
    b = max(1, int((math.sqrt(p - p * p) / error) ** 2) - 5)
    while math.sqrt(p * (1 - p) / b) > error:
        b += 1
    return b


wrong("rehearsals_needed", "one too few")(lambda p, error: int(p * (1 - p) / error**2))
wrong("rehearsals_needed", "whole numbers")(lambda p, error: p * (1 - p) / error**2)
wrong("rehearsals_needed", "squared")(lambda p, error: math.ceil(p * (1 - p) / error))
wrong("rehearsals_needed", "gone missing")(lambda p, error: math.ceil(p / error**2))


@right("two_readings")
def _(n, mean, sd, correlation, rng):
    usual = rng.normal(mean, sd * correlation**0.5, n)
    return [usual + rng.normal(0, sd * (1 - correlation) ** 0.5, n) for _ in range(2)]


@right("two_readings")
def _(n, mean, sd, correlation, rng):
    return hp.bivariate_normal(
        n, means=(mean, mean), sds=(sd, sd), correlation=correlation, rng=rng
    )


def mixed(weights):
    def readings(n, mean, sd, correlation, rng):
        z = rng.standard_normal((2, n))
        return mean + sd * z[0], mean + sd * (np.array(weights(correlation)) @ z)

    return readings


wrong("two_readings", "still too small")(mixed(lambda r: (r, 1 - r)))
wrong("two_readings", "both a square")(mixed(lambda r: (r, (1 - r) ** 0.5)))
wrong("two_readings", "both a square")(mixed(lambda r: (r, 1 - r**2)))
wrong("two_readings", "unrelated")(mixed(lambda r: (0, 1)))
wrong("two_readings", "too high")(mixed(lambda r: np.array([r, 1 - r]) / np.hypot(r, 1 - r)))


@right("success_rate")
def _(values, n, margin, n_rehearsals, rng):
    means = np.array([sum(rng.choice(values, n)) / n for _ in range(n_rehearsals)])
    return np.mean((values.mean() - margin < means) & (means < values.mean() + margin))


@wrong("success_rate", "with replacement")
def _(values, n, margin, b, rng):
    means = np.array([rng.choice(values, n, replace=False).mean() for _ in range(b)])
    return np.mean(abs(means - values.mean()) <= margin)


@wrong("success_rate", "Only one side")
def _(values, n, margin, b, rng):
    return np.mean(rng.choice(values, (b, n)).mean(axis=1) - values.mean() <= margin)


@wrong("success_rate", "should hold n values")
def _(values, n, margin, b, rng):
    return np.mean(abs(rng.choice(values, (b, len(values))).mean(axis=1) - values.mean()) <= margin)


@wrong("success_rate", "no normal model")
def _(values, n, margin, b, rng):
    means = rng.normal(values.mean(), values.std(), (b, n)).mean(axis=1)
    return np.mean(abs(means - values.mean()) <= margin)


@wrong("chance_of_seeing", "Use `risk`")
def _(risk, n, at_least, b, rng):
    return np.mean(rng.binomial(n, 0.005, b) >= at_least)


RECORDED = hp.load_data("prostate_surgery_cohort")["psa_ng_ml"]
PSA = RECORDED.dropna().to_numpy()
MEDIAN = np.median(PSA)


def psa_study(chance, true_median=MEDIAN):
    return {"true_median": true_median, "chance_with_15": chance(15), "chance_with_45": chance(45)}


def close(estimates, truth=MEDIAN):
    return np.mean(np.abs(np.array(estimates) - truth) <= 0.75)


def medians(values, n, rng):
    return np.median(rng.choice(values, (1000, n)), axis=1)


right("psa_study")(lambda rng: psa_study(lambda n: close(medians(PSA, n, rng)).round(2)))


@right("psa_study")
def without_replacement(rng):
    return psa_study(lambda n: close([np.median(rng.permutation(PSA)[:n]) for _ in range(1000)]))


@right("psa_study")
def with_pandas(rng):
    def chance(n):
        studies = (RECORDED.sample(n, replace=True, random_state=rng) for _ in range(1000))
        return close([study.median() for study in studies])

    return psa_study(chance, RECORDED.median())


def mistaken(message, chance, true_median=MEDIAN):
    wrong("psa_study", message)(lambda rng: psa_study(lambda n: chance(n, rng), true_median))


def means(n, rng):
    return rng.choice(PSA, (1000, n)).mean(axis=1)


mistaken("mean PSA", lambda n, rng: close(means(n, rng), PSA.mean()), PSA.mean())
mistaken("chances for a mean", lambda n, rng: close(means(n, rng), PSA.mean()))
mistaken("mean is compared", lambda n, rng: close(means(n, rng)))
mistaken("missing value", lambda n, rng: close(medians(RECORDED, n, rng)))
mistaken("Only one side", lambda n, rng: np.mean(medians(PSA, n, rng) - MEDIAN <= 0.75))
mistaken("single men", lambda n, rng: close(rng.choice(PSA, (1000, n))))
mistaken("percentage", lambda n, rng: 100 * close(medians(PSA, n, rng)))
mistaken("same way", lambda n, rng: close(medians(PSA, n, rng)[0]))

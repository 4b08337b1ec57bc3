"""Simulated observational studies, whose statistics fit a model, weight, impute or read a tail."""

import numpy as np
from scipy import special, stats

from benchmarks.health_studies import SIDES, Study, Z, t_interval


def logistic(x, y):
    """Coefficients and their covariance, by Newton's method. It stops short under separation."""
    coefficients = np.zeros(x.shape[1])
    for _ in range(25):
        risks = special.expit(x @ coefficients)
        covariance = np.linalg.inv(x.T * (risks * (1 - risks)) @ x)
        step = covariance @ x.T @ (y - risks)
        coefficients += step
        if np.abs(step).max() < 1e-6:
            break
    return coefficients, covariance


def with_intercept(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


def adjusted_odds_ratio(n, n_exposed, truth):
    exposed = 1.0 * (np.arange(n) < n_exposed)

    def draw(rng):
        age = rng.normal(0.5 * exposed)
        risks = special.expit(-1 + np.log(truth) * exposed + 0.5 * age)
        return (np.column_stack([1.0 * (rng.random(n) < risks), exposed, age]),), truth

    def odds_ratio(rows):
        return np.exp(logistic(with_intercept(rows[:, 1:]), rows[:, 0])[0][1])

    def wald(rows):
        coefficients, covariance = logistic(with_intercept(rows[:, 1:]), rows[:, 0])
        return np.exp(coefficients[1] + SIDES * Z * np.sqrt(covariance[1, 1]))

    return Study(draw, odds_ratio, "Wald", wald, null=1)


def rate_ratio():
    def draw(rng):
        years = rng.uniform(0.5, 2, (2, 60))
        events = rng.poisson(years * [[0.45], [0.18]])
        return tuple(map(np.column_stack, zip(events, years, strict=True))), 2.5

    def ratio(exposed, unexposed):
        return np.divide(*exposed.sum(axis=0)) / np.divide(*unexposed.sum(axis=0))

    def wald(exposed, unexposed):
        error = np.sqrt(1 / exposed[:, 0].sum() + 1 / unexposed[:, 0].sum())
        return ratio(exposed, unexposed) * np.exp(SIDES * Z * error)

    return Study(draw, ratio, "Wald, log scale", wald, {"paired": False}, null=1)


def inverse_probability_weights():
    def draw(rng):
        severity = rng.normal(size=200)
        treated = 1.0 * (rng.random(200) < special.expit(0.8 * severity))
        y = 0.4 * treated + severity + rng.normal(size=200)
        return (np.column_stack([y, treated, severity]),), 0.4

    def weighted_arms(rows):
        y, treated, severity = rows.T
        x = with_intercept(severity)
        chances = special.expit(x @ logistic(x, treated)[0])
        return [(y, w / w.sum()) for w in (treated / chances, (1 - treated) / (1 - chances))]

    def effect(rows):
        return np.subtract(*(w @ y for y, w in weighted_arms(rows)))

    def sandwich(rows):
        variance = sum(w**2 @ (y - w @ y) ** 2 for y, w in weighted_arms(rows))
        return effect(rows) + SIDES * Z * np.sqrt(variance)

    return Study(draw, effect, "sandwich, weights as known", sandwich, null=0)


def imputed_mean():
    own = np.random.default_rng(3)

    def draw(rng):
        baseline = rng.normal(size=80)
        y = 0.35 + 0.7 * baseline + rng.normal(0, 0.7, 80)
        y[rng.random(80) < special.expit(baseline - 1)] = np.nan
        return (np.column_stack([y, baseline]),), 0.35

    def filled(rows, is_proper):
        y = rows[:, 0].copy()
        gaps = np.isnan(y)
        x = with_intercept(rows[:, 1])
        coefficients, squares = np.linalg.lstsq(x[~gaps], y[~gaps])[:2]
        spare = (~gaps).sum() - 2
        variance = squares.sum() / (own.chisquare(spare) if is_proper else spare)
        if is_proper:
            covariance = variance * np.linalg.inv(x[~gaps].T @ x[~gaps])
            coefficients = own.multivariate_normal(coefficients, covariance)
        y[gaps] = own.normal(x[gaps] @ coefficients, np.sqrt(variance))
        return y

    def rubin(rows):
        versions = np.array([filled(rows, True) for _ in range(20)])
        between = 1.05 * versions.mean(axis=1).var(ddof=1)
        total = versions.var(axis=1, ddof=1).mean() / len(rows) + between
        return t_interval(versions.mean(), np.sqrt(total), min(79, 19 * (total / between) ** 2))

    def mean(rows):
        return filled(rows, False).mean()

    return Study(draw, mean, "Rubin's rules, 20 imputations", rubin, {"missing": "keep"}, null=0)


def tail_centile(n):
    def draw(rng):
        return (rng.lognormal(size=n),), np.exp(Z)

    def centile(x, axis):
        return np.quantile(x, 0.975, axis)

    def order_statistics(x):
        ranks = stats.binom.ppf([0.025, 0.975], n, 0.975).astype(int)
        return np.append(np.sort(x), np.inf)[ranks - [1, 0]]

    return Study(draw, centile, "order statistics", order_statistics)


COHORTS = {
    "adjusted odds ratio of 4, 40 exposed among 120": adjusted_odds_ratio(120, 40, 4),
    "adjusted odds ratio of 6, 12 exposed among 189": adjusted_odds_ratio(189, 12, 6),
    "rate ratio of 2.5, 60 and 60": rate_ratio(),
    "inverse-probability weights, n = 200": inverse_probability_weights(),
    "a mean that imputes 30% of 80 values": imputed_mean(),
    "97.5th centile, lognormal, n = 40": tail_centile(40),
    "97.5th centile, lognormal, n = 120": tail_centile(120),
    "97.5th centile, lognormal, n = 400": tail_centile(400),
}

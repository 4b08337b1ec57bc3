"""Simulated studies of the kinds that health researchers run, each with its textbook formula.

Every statistic is written out as a user would write it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

import helpers as hp

Z = stats.norm.ppf(0.975)
SIDES = np.array([-1, 1])


@dataclass
class Study:
    draw: Callable  # from a generator to the samples and the truth
    statistic: Callable
    formula_name: str
    formula: Callable
    options: dict = field(default_factory=dict)
    built_in: Callable | None = None  # the same analysis by `helpers`' own function
    null: float | None = None  # no effect, where the truth lies above it


def known(statistic, paired):
    def analyse(*samples, **options):
        return hp.bootstrap(*samples, statistic=statistic, paired=paired, **options).interval()

    return analyse


def t_interval(estimate, error, degrees_of_freedom):
    return estimate + SIDES * stats.t.ppf(0.975, degrees_of_freedom) * error


def difference(x, y, axis):
    return x.mean(axis) - y.mean(axis)


def welch(x, y):
    return stats.ttest_ind(x, y, equal_var=False).confidence_interval()


def costs(sizes, ratio):
    def draw(rng):
        groups = ratio * rng.lognormal(size=sizes[0]), rng.lognormal(size=sizes[1])
        return groups, (ratio - 1) * np.exp(0.5)

    built_in = known(hp.mean_difference, False)
    null = 0 if ratio > 1 else None
    return Study(draw, difference, "Welch's t", welch, {"paired": False}, built_in, null)


def normal_groups(n, gap):
    def draw(rng):
        return (rng.normal(gap, 1, n), rng.normal(0, 1, n)), gap

    return Study(draw, difference, "Welch's t", welch, {"paired": False}, null=0)


def variance(shape):
    def chi_square(x):
        return 19 * x.var(ddof=1) / stats.chi2.ppf([0.975, 0.025], 19)

    def draw(rng):
        return (getattr(rng, shape)(size=20),), 1

    def sample_variance(x, axis):
        return ((x - x.mean(axis, keepdims=True)) ** 2).sum(axis) / 19

    return Study(
        draw, sample_variance, "χ²", chi_square, built_in=known(partial(np.var, ddof=1), None)
    )


def slope(x, y, axis):
    dx = x - x.mean(axis, keepdims=True)
    return (dx * y).sum(axis) / (dx * dx).sum(axis)


def hc3(x, y):
    dx = x - x.mean()
    estimate = slope(x, y, -1)
    left_out = (y - y.mean() - estimate * dx) / (1 - 1 / len(x) - dx**2 / (dx @ dx))
    return t_interval(estimate, np.linalg.norm(dx * left_out) / (dx @ dx), len(x) - 2)


def regression(n, shape, unequal, truth):
    def draw(rng):
        x = getattr(rng, shape)(size=n)
        return (x, truth * x + rng.normal(size=n) * (np.abs(x) if unequal else 1)), truth

    def built_in(x, y, **options):
        fit = hp.bootstrap_regression("y ~ x", pd.DataFrame({"x": x, "y": y}), **options)
        return [end["x"] for end in fit.interval()]

    return Study(draw, slope, "HC3 t", hc3, {"paired": True}, built_in, 0)


def correlation():
    def draw(rng):
        return tuple(hp.bivariate_normal(15, correlation=0.5, rng=rng).T), 0.5

    def pearson(x, y, axis):
        return slope(x, y, axis) * x.std(axis) / y.std(axis)

    def fisher(x, y):
        return stats.pearsonr(x, y).confidence_interval()

    built_in = known(hp.correlation, True)
    return Study(draw, pearson, "Fisher's z", fisher, {"paired": True}, built_in, 0)


def rare_events(of_odds):
    def scale(risk):
        return risk / (1 - risk) if of_odds else risk

    def draw(rng):
        risks = rng.uniform(0.01, 0.03, 2)
        return tuple(1.0 * (rng.random(200) < p) for p in risks), scale(risks[0]) / scale(risks[1])

    def ratio(x, y, axis):
        return scale(x.mean(axis)) / scale(y.mean(axis))

    def on_log_scale(x, y):
        events = np.array([x.sum(), y.sum()])
        added = 0.5 * (events == 0).any()
        events += added
        n = 200 + 2 * added
        variance = np.sum(1 / events + (1 / (n - events) if of_odds else -1 / n))
        return scale(events[0] / n) / scale(events[1] / n) * np.exp(SIDES * Z * np.sqrt(variance))

    built_in = known(hp.odds_ratio if of_odds else hp.risk_ratio, False)
    return Study(draw, ratio, "Wald, log scale", on_log_scale, {"paired": False}, built_in)


def proportion():
    def draw(rng):
        risk = rng.uniform(0.01, 0.1)
        return (1.0 * (rng.random(50) < risk),), risk

    def share(x, axis):
        return x.sum(axis) / 50

    def wald(x):
        return x.mean() + SIDES * Z * x.std() / np.sqrt(len(x))

    return Study(draw, share, "Wald", wald, built_in=known(np.mean, None))


def paired_yes_no():
    def draw(rng):
        only_first, only_second = rng.uniform(0.01, 0.15, 2)
        kind = rng.choice(4, 40, p=[only_first, only_second, 0.5, 0.5 - only_first - only_second])
        return (1.0 * np.isin(kind, (0, 2)), 1.0 * np.isin(kind, (1, 2))), only_first - only_second

    def wald(x, y):
        return (x - y).mean() + SIDES * Z * (x - y).std() / np.sqrt(len(x))

    return Study(draw, difference, "Wald", wald, {"paired": True}, known(hp.mean_difference, True))


def kaplan_meier(days, died):
    order = np.argsort(days, axis=-1)
    deaths = np.take_along_axis(died, order, -1)
    at_risk = np.arange(days.shape[-1], 0, -1)
    return (
        np.take_along_axis(days, order, -1),
        np.cumprod(1 - deaths / at_risk, -1),
        deaths,
        at_risk,
    )


def first_time(days, reached):
    return np.where(reached, days, np.inf).min(axis=-1)


def median_survival():
    def draw(rng):
        lives = rng.exponential(1500 / np.log(2), 60)
        follow_up = rng.uniform(1100, 2200, 60)
        return (np.minimum(lives, follow_up), 1.0 * (lives <= follow_up)), 1500

    def median(days, died, axis):
        days, survival, *_ = kaplan_meier(days, died)
        return first_time(days, survival <= 0.5 + 1e-9)

    def greenwood(days, died):
        days, survival, deaths, at_risk = kaplan_meier(days, died)
        error = np.sqrt(np.cumsum(deaths / (at_risk * np.maximum(at_risk - deaths, 1))))
        return [first_time(days, survival * np.exp(side * Z * error) <= 0.5) for side in SIDES]

    return Study(draw, median, "Greenwood, log scale", greenwood, {"paired": True})


def auc(sizes, truth):
    def draw(rng):
        gap = np.sqrt(2) * stats.norm.ppf(truth)
        return (rng.normal(gap, 1, sizes[0]), rng.normal(0, 1, sizes[1])), truth

    def area(ill, well, axis):
        return (ill[..., :, None] > well[..., None, :]).mean(axis=(-2, -1))

    def delong(ill, well):
        wins = ill[:, None] > well
        variance = wins.mean(1).var(ddof=1) / len(ill) + wins.mean(0).var(ddof=1) / len(well)
        return wins.mean() + SIDES * Z * np.sqrt(variance)

    return Study(draw, area, "DeLong", delong, {"paired": False}, null=0.5)


def arm_difference(y, treated, axis):
    return (y * treated).sum(axis) / treated.sum(axis) - (y * (1 - treated)).sum(axis) / (
        1 - treated
    ).sum(axis)


def stratified_trial(n_sites, per_arm, yes_no):
    cell = np.arange(2 * n_sites).repeat(per_arm)
    treated = cell % 2 * 1.0

    def draw(rng):
        if yes_no:
            risks = rng.uniform(0.1, 0.4, n_sites)[cell // 2] - 0.05 * treated
            return (1.0 * (rng.random(len(cell)) < risks), treated), -0.05
        return (
            rng.normal(0, 2, n_sites)[cell // 2] + treated + rng.normal(size=len(cell)),
            treated,
        ), 1

    def within_cells(y, treated):
        variance = 4 * y.reshape(-1, per_arm).var(axis=1, ddof=1).mean() / len(y)
        return t_interval(arm_difference(y, treated, -1), np.sqrt(variance), len(y) - 2 * n_sites)

    options = {"paired": True, "scheme": hp.Strata(cell)}
    return Study(
        draw, arm_difference, "stratified t", within_cells, options, null=None if yes_no else 0
    )


def cluster_trial(sizes, n_treated, effect, risk=None, by_arm=True):
    cluster = np.arange(len(sizes)).repeat(sizes)
    treated = 1.0 * (cluster < n_treated)

    def draw(rng):
        if risk:
            means = risk + effect * (np.arange(len(sizes)) < n_treated)
            risks = rng.beta(9 * means, 9 * (1 - means))  # a correlation of 0.1 within clusters
            return (1.0 * (rng.random(len(cluster)) < risks[cluster]), treated), effect
        noise = rng.normal(0, 0.5, len(sizes))[cluster] + rng.normal(size=len(cluster))
        return (effect * treated + noise, treated), effect

    def of_cluster_means(y, treated):
        means = np.bincount(cluster, y) / sizes
        return welch(means[:n_treated], means[n_treated:])

    def built_in(y, treated, **options):
        table = pd.DataFrame({"y": y, "treated": treated, "cluster": cluster})
        fit = hp.bootstrap_regression("y ~ treated", table, clusters="cluster", **options)
        return [end["treated"] for end in fit.interval()]

    def by_rows(y, treated):
        return y @ treated / treated.sum() - y @ (1 - treated) / (1 - treated).sum()

    options = {"paired": True, "scheme": hp.Clusters(cluster, strata=treated if by_arm else None)}
    statistic = arm_difference if np.ptp(sizes) == 0 else by_rows
    formula = "Welch's t of cluster means"
    return Study(draw, statistic, formula, of_cluster_means, options, built_in, 0)


STUDIES = {
    "difference, normal, 8 and 8": normal_groups(8, 1.3),
    "difference in lognormal costs, 25 and 25": costs((25, 25), 1),
    "the same, with one group's costs 1.5 times as high, 50 and 50": costs((50, 50), 1.5),
    "the same, 15 and 60, the small group 2.5 times as high": costs((15, 60), 2.5),
    "variance, normal, n = 20": variance("normal"),
    "variance, exponential, n = 20": variance("exponential"),
    "slope, n = 14": regression(14, "normal", False, 0.8),
    "slope, unequal spread, n = 50": regression(50, "normal", True, 0.5),
    "slope, unequal spread, lognormal x, n = 50": regression(50, "lognormal", True, 1.2),
    "correlation, normal, n = 15": correlation(),
    "proportion, risks of 1% to 10%, n = 50": proportion(),
    "risk ratio, risks of 1% to 3%, 200 and 200": rare_events(False),
    "odds ratio, the same": rare_events(True),
    "paired yes/no, 40 pairs": paired_yes_no(),
    "median survival that may not be reached, n = 60": median_survival(),
    "AUC of 0.75, 20 and 40": auc((20, 40), 0.75),
    "AUC of 0.9, 20 and 20": auc((20, 20), 0.9),
    "stratified trial, 10 sites with 2 in each arm": stratified_trial(10, 2, False),
    "stratified trial, yes/no, 4 sites with 20 in each arm": stratified_trial(4, 20, True),
    "cluster trial, 4 and 4 clusters of 10": cluster_trial([10] * 8, 4, 1),
    "cluster trial, yes/no, 8 and 8 clusters of 5 to 40": cluster_trial(
        [5, 10, 20, 40] * 4, 8, 0.2, 0.24
    ),
    "2 treated clusters among 20": cluster_trial([5] * 20, 2, 1, by_arm=False),
    "5 treated clusters among 20": cluster_trial([5] * 20, 5, 1, by_arm=False),
    "cluster trial, few events, 8 and 8 clusters of 20": cluster_trial([20] * 16, 8, 0.06, 0.02),
}

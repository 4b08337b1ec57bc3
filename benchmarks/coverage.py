"""How often the default intervals hold a known truth. All populations are simulated."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
from scipy import signal, stats

import helpers as hp
from benchmarks.measuring import heading, row

N_SAMPLES = 4000
N_RESAMPLES = 2000


def skewed_pairs(rng, n):
    shared, own_x, own_y = rng.exponential(size=(3, n))
    return shared + own_x, shared + own_y


def two_groups(rng, n):
    return rng.exponential(2, n), rng.exponential(1, 2 * n)


def autocorrelated(rho, rng, n):
    return signal.lfilter([1], [1, -rho], rng.normal(size=n + 100))[100:]


def clustered(rng, n):
    return rng.normal(size=n // 5).repeat(5) + rng.normal(size=n)


def line(unequal, rng, n, x_shape="normal"):
    x = getattr(rng, x_shape)(size=n)
    return pd.DataFrame({"x": x, "y": x + rng.normal(size=n) * (np.abs(x) if unequal else 1)})


def clustered_line(rng, n):
    x = clustered(rng, n)
    return pd.DataFrame({"x": x, "y": x + clustered(rng, n), "ward": np.arange(n) // 5})


def mediated(a, b, rng, n):
    x = rng.normal(size=n)
    m = a * x + rng.normal(size=n)
    return pd.DataFrame({"x": x, "m": m, "y": b * m + rng.normal(size=n)})


def case(population, n, truth, statistic=np.mean, **options):
    return {"population": population, "n": n, "truth": truth, "statistic": statistic, **options}


def own_method(population, n, truth, analyse, term):
    rng = np.random.default_rng(2)

    def method(table):
        return [end[term] for end in analyse(table, n_resamples=N_RESAMPLES, rng=rng).interval()]

    return case(population, n, truth, None, method=method)


def slope(population, n=50, **options):
    return own_method(population, n, 1, partial(hp.bootstrap_regression, "y ~ x", **options), "x")


def indirect(a, b):
    analyse = partial(hp.mediation, exposure="x", mediators="m", outcome="y")
    return own_method(partial(mediated, a, b), 50, a * b, analyse, "via m")


PANEL = {
    "mean, exponential, n = 10": case(stats.expon(), 10, 1),
    "mean, exponential, n = 20": case(stats.expon(), 20, 1),
    "mean, lognormal, n = 20": case(stats.lognorm(1), 20, np.exp(0.5)),
    "difference of exponential means, 10 and 20": case(
        two_groups, 10, 1, hp.mean_difference, paired=False
    ),
    "median, lognormal, n = 15": case(stats.lognorm(1), 15, 1, np.median),
    "correlation of skewed pairs, n = 15": case(skewed_pairs, 15, 0.5, hp.correlation, paired=True),
}
HARDER = {
    "proportion 0.1, n = 20": case(stats.bernoulli(0.1), 20, 0.1),
    "proportion 0.02, n = 50": case(stats.bernoulli(0.02), 50, 0.02),
    "proportion 0.5, n = 20": case(stats.bernoulli(0.5), 20, 0.5),
    "mean, lognormal with σ = 2, n = 20": case(stats.lognorm(2), 20, np.exp(2)),
    "variance, exponential, n = 20": case(stats.expon(), 20, 1, np.var),
    "maximum, uniform, n = 20": case(stats.uniform(), 20, 1, np.max),
}
BLOCKS = {
    "moving": hp.MovingBlocks,
    "circular": hp.CircularBlocks,
    "stationary": hp.StationaryBlocks,
}
SCHEMES = {
    "slope, cases, unequal spread, n = 50": slope(partial(line, True)),
    "slope, wild, unequal spread, n = 50": slope(partial(line, True), scheme="wild"),
    "slope, residual, n = 50": slope(partial(line, False), scheme="residual"),
    "slope, parametric, n = 50": slope(partial(line, False), scheme="parametric"),
    "slope, cases, unequal spread, lognormal x, n = 50": slope(
        partial(line, True, x_shape="lognormal")
    ),
    "slope, cases, 10 clusters of 5": slope(clustered_line, clusters="ward"),
    "slope, wild, 10 clusters of 5": slope(clustered_line, clusters="ward", scheme="wild"),
    "mean, 10 clusters of 5": case(clustered, 50, 0, scheme=hp.Clusters(np.arange(50) // 5)),
    **{
        f"mean, {name} blocks of 10, AR(1) ρ = 0.5, n = 200": case(
            partial(autocorrelated, 0.5), 200, 0, scheme=blocks(10)
        )
        for name, blocks in BLOCKS.items()
    },
    "mean, circular blocks of 10, AR(1) ρ = 0.9, n = 200": case(
        partial(autocorrelated, 0.9), 200, 0, scheme=hp.CircularBlocks(10)
    ),
    "mean, fitted exponential, n = 12": case(
        stats.expon(), 12, 1, scheme=hp.Parametric(stats.expon)
    ),
    "median, smooth, lognormal, n = 15": case(
        stats.lognorm(1), 15, 1, np.median, scheme=hp.Smooth()
    ),
    "mean, Bayesian, exponential, n = 20": case(stats.expon(), 20, 1, scheme=hp.Bayesian()),
    "indirect effect, a = b = 0.4, n = 50": indirect(0.4, 0.4),
    "indirect effect, a = 0, b = 0.6, n = 50": indirect(0, 0.6),
}


def students_t(x):
    margin = stats.t.ppf(0.975, len(x) - 1) * x.std(ddof=1) / np.sqrt(len(x))
    return x.mean() - margin, x.mean() + margin


def order_statistics(x):
    rank = int(stats.binom.ppf(0.025, len(x), 0.5))
    return np.sort(x)[[rank - 1, -rank]]


def wald(x):
    margin = 1.96 * x.std() / np.sqrt(len(x))
    return x.mean() - margin, x.mean() + margin


FORMULAS = {
    "mean": students_t,
    "difference": lambda x, y: stats.ttest_ind(x, y, equal_var=False).confidence_interval(),
    "median": order_statistics,
    "correlation": lambda x, y: stats.pearsonr(x, y).confidence_interval(),
    "proportion": wald,
    "variance": lambda x: len(x) * x.var() / stats.chi2.ppf([0.975, 0.025], len(x) - 1),
    "maximum": lambda x: (x.max(), x.max() / 0.05 ** (1 / len(x))),  # if known to be uniform
}


def measure(setting, n_samples=N_SAMPLES):
    return hp.coverage(**setting, n_samples=n_samples, n_resamples=N_RESAMPLES, rng=1)


def with_misses(result):
    shares = 100 * np.array([result.coverage, result.too_low, result.too_high])
    return "{:.1f} ({:.1f}, {:.1f})".format(*shares)


def beside_scipy(setting):
    rng = np.random.default_rng(2)

    def scipy_default(*samples):
        options = {"paired": bool(setting.get("paired")), "n_resamples": N_RESAMPLES, "rng": rng}
        with warnings.catch_warnings(action="ignore"):
            return stats.bootstrap(samples, setting["statistic"], **options).confidence_interval

    return measure(setting), measure(setting | {"method": scipy_default})


def main():
    for title, cases in ("Small, skewed samples", PANEL), ("Proportions and harder cases", HARDER):
        heading(
            title, "Default", "Formula", "SciPy's default", "Width / formula's", "Width / SciPy's"
        )
        figures = []
        for name, setting in cases.items():
            ours, scipys = beside_scipy(setting)
            formula = measure(setting | {"method": FORMULAS[name.split(",")[0].split()[0]]})
            results = ours, formula, scipys
            ratios = [ours.median_width / other.median_width for other in (formula, scipys)]
            shares = list(map(with_misses, results))
            row(name, *shares, *("open" if np.isinf(r) else f"{r:.2f}" for r in ratios))
            figures.append([100 * abs(result.coverage - 0.95) for result in results] + ratios)
        if cases is PANEL:
            *distances, by_formula, by_scipy = np.mean(figures, axis=0)
            points = [f"{distance:.1f} points" for distance in distances]
            row(
                "mean distance from 95%, and mean width",
                *points,
                f"{by_formula:.2f}",
                f"{by_scipy:.2f}",
            )
    heading("Other schemes", "Default")
    for name in SCHEMES:
        row(name, with_misses(measure(SCHEMES[name], N_SAMPLES // 2)))

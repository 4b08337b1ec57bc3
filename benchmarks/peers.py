"""Each race sets `helpers` against its fastest Python peer, on the same simulated data."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import resample.bootstrap
import statsmodels.formula.api as smf
from arch.bootstrap import StationaryBootstrap
from scipy import signal, stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score

import helpers as hp

B = 10_000
BATCHES = (32, 100, 1000, None)  # SciPy is timed at each, and its best time counts


@dataclass
class Race:
    work: str
    peer: str
    ours: Callable
    theirs: list[Callable]
    tolerance: float  # about five Monte Carlo errors of the difference between the answers


def scipy_bootstrap(data, statistic, method="percentile", **options):
    def run(batch):
        result = stats.bootstrap(
            data, statistic, n_resamples=B, batch=batch, method=method, rng=2, **options
        )
        return tuple(result.confidence_interval)

    return [partial(run, batch) for batch in BATCHES if batch or len(data[0]) <= 1000]


def our_bootstrap(*samples, method="percentile", **options):
    return lambda: tuple(hp.bootstrap(*samples, rng=1, **options).interval(method))


def difference(x, y, axis):
    return x.mean(axis) - y.mean(axis)


def welch(x, y, axis):
    error = np.sqrt(sum(group.var(axis, ddof=1) / group.shape[axis] for group in (x, y)))
    return difference(x, y, axis) / error


def pearson(x, y, axis):
    x, y = x - x.mean(axis, keepdims=True), y - y.mean(axis, keepdims=True)
    return np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))


def permutation_race(work, x, y, tolerance, studentized):
    exact = len(x) <= 10

    def ours():
        statistic = None if studentized else hp.mean_difference
        return hp.permutation_test(x, y, statistic=statistic, rng=1).pvalue

    def theirs(batch):
        options = {"n_resamples": np.inf if exact else B - 1, "batch": batch, "rng": 2}
        return stats.permutation_test(
            (x, y), welch if studentized else difference, **options
        ).pvalue

    peers = [partial(theirs, batch) for batch in (BATCHES[2:] if exact else BATCHES[:3])]
    return Race(work, "SciPy", ours, peers, tolerance)


def workers_race():
    x = np.random.default_rng(0).normal(size=150)

    def slow(values):
        """The Hodges-Lehmann estimate, in plain Python: about 3 ms."""
        return statistics.median((a + b) / 2 for a in values.tolist() for b in values.tolist())

    def run(workers):
        return hp.bootstrap(
            x, statistic=slow, n_resamples=2000, workers=workers, rng=1
        ).standard_error

    work = "a slow statistic on two workers, B = 2,000"
    return Race(work, "one worker", partial(run, 2), [partial(run, 1)], 0)


def linear_data(n, n_terms, rng):
    x = rng.normal(size=(n, n_terms - 1))
    table = pd.DataFrame(x).add_prefix("x").assign(y=x.sum(axis=1) + rng.normal(size=n))
    return "y ~ " + " + ".join(table.columns[:-1]), table


def regression_race(rng):
    formula, table = linear_data(1000, 4, rng)
    columns = np.column_stack([np.ones(1000), table])

    def coefficients(rows, axis):
        drawn = columns.take(rows.astype(int, copy=False), axis=0)
        products = drawn.mT @ drawn
        return np.linalg.solve(products[..., :-1, :-1], products[..., :-1, -1:])[..., 0].T

    def ours():
        return tuple(hp.bootstrap_regression(formula, table, rng=1).interval("percentile"))

    theirs = scipy_bootstrap((np.arange(1000),), coefficients)
    return Race("least squares by cases, n = 1,000, 4 terms", "SciPy", ours, theirs, 0.007)


def leave_one_out_race(rng):
    formula, table = linear_data(2000, 10, rng)
    x, y = table.drop(columns="y").to_numpy(), table.y.to_numpy()

    def theirs():
        scoring = "neg_mean_squared_error"
        return -cross_val_score(LinearRegression(), x, y, cv=LeaveOneOut(), scoring=scoring).mean()

    def ours():
        return hp.cross_validate(formula, table, folds="loo").mse

    return Race("leave-one-out, n = 2,000, 10 terms", "scikit-learn", ours, [theirs], 1e-9)


def coverage_race():
    def theirs(batch):
        samples = np.random.default_rng(2).exponential(size=(2000, 20))
        low, high = stats.bootstrap(
            (samples,), np.mean, axis=-1, n_resamples=B, batch=batch, method="percentile", rng=2
        ).confidence_interval
        return np.mean((low <= 1) & (high >= 1))

    def ours():
        options = {"method": "percentile", "n_samples": 2000, "n_resamples": B}
        return hp.coverage(stats.expon(), 20, truth=1, rng=1, **options).coverage

    peers = [partial(theirs, batch) for batch in (8, 100)]
    return Race("coverage, 2,000 samples of 20", "SciPy", ours, peers, 0.05)


def table_race(n, n_resamples, rng):
    """A cohort's table of 70 columns, of which the statistic reads two."""
    kinds = [
        lambda: rng.normal(size=n),
        lambda: rng.integers(100, size=n),
        lambda: rng.choice(["low", "middle", "high"], n),
        lambda: rng.random(n) < 0.5,
        lambda: pd.Categorical(rng.choice(["a", "b"], n)),
    ]
    table = pd.DataFrame({f"c{i}": kinds[i % 5]() for i in range(70)})

    def statistic(rows):
        return rows["c0"].corr(rows["c5"] ** 2)

    def ours():
        result = hp.bootstrap(table, statistic=statistic, n_resamples=n_resamples, rng=1)
        repr(result)
        return tuple(result.interval())

    def loop():
        draws = np.random.default_rng(2)
        resamples = (table.sample(n, replace=True, random_state=draws) for _ in range(n_resamples))
        replicates = list(map(statistic, resamples))
        return np.percentile(replicates, [2.5, 97.5])

    work = f"a pandas statistic of 70 columns, n = {n:,}, B = {n_resamples:,}, printed"
    return Race(work, "a pandas loop", ours, [loop], 0.6 / n**0.5)


def quantities_race(n_values, rng):
    table = pd.DataFrame({"x": rng.normal(size=500), "z": rng.normal(size=500)})
    table["y"] = 1 * (rng.random(500) < 1 / (1 + np.exp(-table.x)))
    fit = smf.logit("y ~ x + z", table).fit(disp=0)
    grid = np.linspace(-2, 2, n_values)

    def ours():
        result = hp.quantities_of_interest(fit, vary={"x": grid}, rng=1)
        repr(result)
        return tuple(result.interval())

    def loop():
        draws = np.random.default_rng(2).multivariate_normal(fit.params, fit.cov_params(), B)
        cases = np.array([np.ones(n_values), grid, np.full(n_values, table.z.mean())])
        risks = [1 / (1 + np.exp(-coefficients @ cases)) for coefficients in draws]
        return np.percentile(risks, [2.5, 97.5], axis=0)

    work = f"`quantities_of_interest` at {n_values} values, printed"
    return Race(work, "a NumPy loop", ours, [loop], 0.007)


def jackknife_race(n, rng):
    values = rng.lognormal(size=n)

    def statistic(x):
        return x.std() / x.mean()

    def ours():
        return hp.jackknife(values, statistic=statistic).standard_error

    def loop():
        return np.sqrt((n - 1) * np.var([statistic(np.delete(values, i)) for i in range(n)]))

    return Race(f"jackknife of a plain function, n = {n:,}", "a NumPy loop", ours, [loop], 1e-9)


def races():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 1000))
    y, small, series = x + noise, x[:100], signal.lfilter([1], [1, -0.5], noise)

    def plain(values):
        return values.sum() / len(values)

    def by_resample():
        options = {"ci_method": "percentile", "size": B, "random_state": 2}
        return resample.bootstrap.confidence_interval(plain, small, **options)

    def by_arch():
        blocks = StationaryBootstrap(10, series, seed=2)
        return blocks.conf_int(np.mean, B, method="percentile")[:, 0]

    for n in (100, 1000, 10_000):
        values = np.random.default_rng(n).normal(size=n)
        ours = our_bootstrap(values, statistic=np.mean, method="auto")
        theirs = scipy_bootstrap((values,), np.mean, "BCa")
        yield Race(f"mean, n = {n:,}, each one's default", "SciPy", ours, theirs, 0.25 / n**0.5)
    for n in (100, 1000, 10_000):
        values = 10 + np.random.default_rng(n).normal(size=n)
        ours = our_bootstrap(values, statistic=np.mean, method="auto")
        theirs = scipy_bootstrap((values,), np.mean, "BCa")
        yield Race(f"the same, never negative, n = {n:,}", "SciPy", ours, theirs, 0.25 / n**0.5)
    for n in (100, 1000, 10_000):
        groups = np.split(np.random.default_rng(n).normal(size=n), [2 * n // 5])
        yield permutation_race(f"default permutation test, n = {n:,}", *groups, 0.07, True)
    for name, statistic, tolerance in ("mean", np.mean, 0.006), ("median", np.median, 0.015):
        ours, theirs = our_bootstrap(x, statistic=statistic), scipy_bootstrap((x,), statistic)
        yield Race(f"{name}, n = 1,000, percentile", "SciPy", ours, theirs, tolerance)
    ours = our_bootstrap(small, statistic=plain)
    yield Race("a Python statistic, n = 100", "resample", ours, [by_resample], 0.02)
    ours = our_bootstrap(x, y, statistic=hp.correlation, paired=True, method="bca")
    theirs = scipy_bootstrap((x, y), pearson, "BCa", paired=True)
    yield Race("BCa of a correlation, n = 1,000", "SciPy", ours, theirs, 0.004)
    yield regression_race(rng)
    yield permutation_race("plain permutation, 500 vs 500", x[:500], x[500:], 0.07, False)
    yield permutation_race("exact permutation, 10 vs 10", x[:10], x[10:20], 1e-12, False)
    yield leave_one_out_race(rng)
    ours = our_bootstrap(series, statistic=np.mean, scheme=hp.StationaryBlocks(10))
    yield Race("stationary blocks, n = 1,000", "arch", ours, [by_arch], 0.012)
    yield coverage_race()
    yield table_race(200, B, rng)
    yield table_race(5000, 2000, rng)
    for n_values in (5, 200):
        yield quantities_race(n_values, rng)
    for n in (100, 1000, 10_000):
        yield jackknife_race(n, rng)

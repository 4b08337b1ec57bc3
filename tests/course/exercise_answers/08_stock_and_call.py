import numpy as np
from scipy import stats

import helpers as hp
from tests.course.exercise_answers import right, wrong

right("per_day")(lambda v, sigma, days: [v * (1 / days), (sigma**2 / days) ** 0.5])
wrong("per_day", "SDs don't")(lambda v, sigma, days: (v / days, sigma / days))
wrong("per_day", "no square root")(lambda v, sigma, days: np.array([v, sigma]) / days**0.5)


def brownian(start, drift, sigma, days, runs, rng):
    return hp.gbm_paths(start, drift, sigma, n_steps=days, n_paths=runs, rng=rng)[:, 1:]


def by_formula(start, drift, sigma, days, z):
    t = np.arange(1, days + 1)
    return start * np.exp(drift * t + sigma * np.sqrt(t) * z)


def fresh(start, drift, sigma, days, runs, rng):
    return by_formula(start, drift, sigma, days, rng.standard_normal((runs, days)))


def one_z(start, drift, sigma, days, runs, rng):
    return by_formula(start, drift, sigma, days, rng.standard_normal((runs, 1)))


@right("simulate_paths")
def _(start, drift, sigma, n_days, n_runs, rng):
    levels = [np.full(n_runs, start)]
    for _ in range(n_days):
        levels.append(levels[-1] * rng.lognormal(drift, sigma, n_runs))
    return np.transpose(levels[1:]).tolist()


right("simulate_paths")(brownian)
wrong("simulate_paths", "forgets")(fresh)
wrong("simulate_paths", "One draw")(one_z)
wrong("simulate_paths", "Don't subtract")(lambda s, v, sd, *a: brownian(s, v - sd**2 / 2, sd, *a))
wrong("simulate_paths", "set out from")(lambda _, *rest: brownian(1, *rest))


@wrong("simulate_paths", "along the days")
def _(start, drift, sigma, days, runs, rng):
    return start * np.exp(rng.normal(drift, sigma, (runs, days)).cumsum(axis=0))


def sets(start, level, factor, days, aim=1.2, noise=0.01, spread=1.6):
    steady = np.log(aim * level / start) / days, noise / days**0.5
    return steady, (0.01 / days, spread * np.log(factor) / days**0.5)


right("two_parameter_sets")(sets)
right("two_parameter_sets")(lambda *given: sets(*given, aim=1.45, noise=1e-6, spread=3.5))
wrong("two_parameter_sets", "level itself")(lambda *given: sets(*given, aim=1))
wrong("two_parameter_sets", "lower the volatility")(lambda *given: sets(*given, noise=0.3))
wrong("two_parameter_sets", "too little")(lambda *given: sets(*given, spread=1))
wrong("two_parameter_sets", "too much")(lambda *given: sets(*given, spread=20))
wrong("two_parameter_sets", "correct the drift")(lambda *_: (0.001, 0.02, 0.01, 2))


@right("shares_above")
def _(start, drift, sigma, strike, n_days, n_runs, rng):
    logs, count = np.full(n_runs, np.log(start)), np.zeros(n_runs)
    for _ in range(n_days):
        logs += drift + sigma * rng.standard_normal(n_runs)
        count += logs >= np.log(strike)
    return list(count / n_days)


def shares(paths, axis=1):
    return lambda s, v, sigma, strike, *rest: (paths(s, v, sigma, *rest) > strike).mean(axis=axis)


wrong("shares_above", "forgets")(shares(fresh))
wrong("shares_above", "One draw")(shares(one_z))
wrong("shares_above", "each day")(shares(brownian, axis=0))
wrong("shares_above", "below the strike")(lambda *given: 1 - shares(brownian)(*given))


@wrong("shares_above", "day 0")
def _(start, drift, sigma, strike, days, runs, rng):
    paths = hp.gbm_paths(start, drift, sigma, n_steps=days, n_paths=runs, rng=rng)
    return (paths > strike).mean(axis=1)


@right("put_premium")
def _(start, strike, rate, sigma, years, n_runs, rng):
    today = stats.lognorm(sigma * years**0.5, scale=start * np.exp(-(sigma**2) * years / 2))
    gains = strike * np.exp(-rate * years) - today.rvs(n_runs, random_state=rng)
    return gains[gains > 0].sum() / n_runs


def ends(start, rate, sigma, years, runs, rng, power=0.5):
    return start * rng.lognormal((rate - sigma**2 / 2) * years, sigma * years**power, runs)


@wrong("put_premium", "at the mean price")
def _(start, strike, rate, sigma, years, runs, rng):
    final = ends(start, rate, sigma, years, runs, rng)
    return np.exp(-rate * years) * max(strike - final.mean(), 0)


@wrong("put_premium", "One bug is left")
def _(start, strike, rate, sigma, years, runs, rng):
    final = ends(start, rate, sigma, years, runs, rng, power=1)
    return np.exp(-rate * years) * np.maximum(strike - final, 0).mean()


@wrong("put_premium", "discount it")
def _(start, strike, rate, sigma, years, runs, rng):
    return np.maximum(strike - ends(start, rate, sigma, years, runs, rng), 0).mean()


@right("chance_of_fall")
def _(prices, fall, n_days, n_runs, rng):
    ratios, level, sold = prices[1:] / prices[:-1], prices[-1], False
    for _ in range(n_days):
        level = level * ratios[rng.integers(len(ratios), size=n_runs)]
        sold = sold | (level < prices[-1] * (1 - fall))
    return sold.sum() / n_runs


def drawn(prices, days, runs, rng):
    return rng.choice(np.diff(np.log(prices)), (runs, days))


@wrong("chance_of_fall", "only at the last day")
def _(prices, fall, *rest):
    return np.mean(drawn(prices, *rest).sum(axis=1) < np.log(1 - fall))


@wrong("chance_of_fall", "many days")
def _(prices, fall, *rest):
    return np.mean(drawn(prices, *rest).min(axis=1) < np.log(1 - fall))


@wrong("chance_of_fall", "with a logarithm")
def _(prices, fall, *rest):
    return np.mean(drawn(prices, *rest).cumsum(axis=1).min(axis=1) < -fall)


@wrong("chance_of_fall", "not normal steps")
def _(prices, fall, *rest):
    returns = np.diff(np.log(prices))
    return np.mean(brownian(1, returns.mean(), returns.std(), *rest).min(axis=1) < 1 - fall)


@wrong("chance_of_fall", "percentage changes")
def _(prices, fall, days, runs, rng):
    changes = rng.choice(prices[1:] / prices[:-1] - 1, (runs, days))
    return np.mean(np.exp(changes.cumsum(axis=1)).min(axis=1) < 1 - fall)


@wrong("chance_of_fall", "a day short")
def _(prices, fall, days, runs, rng):
    return np.mean(drawn(prices, days - 1, runs, rng).cumsum(axis=1).min(axis=1) < np.log(1 - fall))


wrong("simulate_paths", "Those are the logarithms")(lambda *given: np.log(brownian(*given)))


generator = np.random.default_rng(8)
AGES = generator.uniform(1, 10, size=120)
WEIGHTS = (8 + 2.5 * AGES) * np.exp(generator.normal(0, 0.15, size=120))


def squared_error(folds=None):
    distances = abs(AGES[:, None] - AGES)
    if folds is not None:
        distances[folds[:, None] == folds] = np.inf
    return np.mean((WEIGHTS - WEIGHTS[np.argsort(distances)[:, :2]].mean(axis=1)) ** 2)


right("weight_rule")(lambda rng: {"weight_error": round(squared_error(np.arange(120)) ** 0.5, 1)})
right("weight_rule")(lambda rng: {"weight_error": squared_error(rng.permutation(120) % 5) ** 0.5})
wrong("weight_rule", "its own records")(lambda rng: {"weight_error": squared_error() ** 0.5})
wrong("weight_rule", "mean squared")(lambda rng: {"weight_error": squared_error(np.arange(120))})

ON_ENTRY = hp.load_data("liver_trial")["bilirubin_mg_dl"].to_numpy()
STARTS = ON_ENTRY[ON_ENTRY < 2]
YEARS = np.arange(1, 25) / 12


def referred(readings):
    above = readings > 3
    return {"referred_monthly": above.any(axis=1).mean(), "referred_once": above[:, -1].mean()}


def clinic(starts=STARTS, drift=0.13 / 12, sigma=0.34 / 12**0.5, scatter=0.24):
    def answer(rng):
        levels = brownian(1, drift, sigma, 24, 10_000, rng) * rng.choice(starts, (10_000, 1))
        return referred(levels * rng.lognormal(0, scatter, levels.shape))

    return answer


right("referrals")(clinic())


@right("referrals")
def _(rng):
    covariance = 0.34**2 * np.minimum.outer(YEARS, YEARS) + 0.24**2 * np.eye(24)
    logs = rng.multivariate_normal(0.13 * YEARS, covariance, 10_000)
    found = referred(rng.choice(STARTS, (10_000, 1)) * np.exp(logs))
    return {name: round(share, 2) for name, share in found.items()}


wrong("referrals", "too little scatter")(clinic(scatter=0))
wrong("referrals", "too little scatter")(clinic(scatter=0.24 / 12**0.5))
wrong("referrals", "adds up")(clinic(sigma=np.hypot(0.34 / 12**0.5, 0.24), scatter=0))
wrong("referrals", "whole year's step")(clinic(drift=0.13, sigma=0.34))
wrong("referrals", "square root of 12")(clinic(sigma=0.34 / 12))
wrong("referrals", "below 2")(clinic(starts=ON_ENTRY))
wrong("referrals", "same level")(clinic(starts=[STARTS.mean()]))


@wrong("referrals", "forgets")
def _(rng):
    logs = rng.normal(0.13 * YEARS, np.sqrt(0.34**2 * YEARS + 0.24**2), (10_000, 24))
    return referred(rng.choice(STARTS, (10_000, 1)) * np.exp(logs))

"""The claims of lesson 8, checked in its kernel."""

import numpy as np
from scipy import stats

import helpers as hp

# With one seed, the lesson's walk and helpers draw the same path.
by_helpers = hp.gbm_paths(36, 0.01, 0.02, n_steps=50, n_paths=1, rng=1)
assert np.allclose(walk(36, 0.01, 0.02, 50, np.random.default_rng(1)), by_helpers[0, 1:])

# The first path falls five times, and the spread grows with the square root of time.
assert np.all(np.diff([1, *walk(1, 0, 0.2, 5, np.random.default_rng(8))]) < 0)
assert np.allclose(np.log(walks).std(axis=0), 0.2 * np.sqrt(np.arange(1, 17)), rtol=0.05)

# The patients, and the plain walk. The long decimals were computed in R.
assert [patient.nunique(), len(followed), change.count()] == [312, 285, 1633]
assert round(gap.min() * 365.25) == 48
assert np.isclose(fitted_drift, 0.136152862998)
assert np.isclose(np.sqrt(np.mean(scaled**2)), 0.536518469915)
assert abs(scaled.std() - 0.536518469915) < 0.001  # std centres, and divides by n - 1
real_correlation, real_sd = describe(logs)
assert np.isclose(real_correlation, -0.1367438527)
assert np.mean(abs(scaled) > 3 * scaled.std()) > 3 * 2 * stats.norm.sf(3)  # heavy tails

# A set point: the chosen fall back to everyone's mean, and the spread doesn't grow.
assert [round(first[tea].mean()), round(second[tea].mean())] == [44, 30]
assert abs(second[tea].mean() - second.mean()) < 3 * stats.sem(second[tea])
assert np.isclose(np.log(stable[:, :8]).std(), np.log(stable[:, 8:]).std(), rtol=0.25)

# The three models. Each has a row of low ends and one of high ends, for the correlation and SD.
checking = np.random.default_rng(0)
plain, set_point, both = (
    np.percentile([describe(simulate_study(*model, checking)) for _ in range(200)], [2.5, 97.5], 0)
    for model in [(0.14, 0.54, 0), (0, 0, 0.3), (0.13, 0.34, 0.24)]
)
assert real_correlation < plain[0, 0] < 0 < plain[1, 0]
assert set_point[0, 0] < -0.5 < set_point[1, 0] < real_correlation
assert set_point[1, 1] < real_sd < plain[0, 1]
assert both[0, 1] < real_sd < both[1, 1]
assert set_point[1, 0] < both[0, 0] < both[1, 0] < real_correlation

# The walk with scatter. R maximised the likelihood of the changes, and agrees to 0.0001.
settings = fit_with_scatter(logs)
assert np.allclose(settings, [0.13289, 0.33956, 0.24125], rtol=0, atol=1e-4)
assert np.allclose(fit_with_scatter(known), [0.1, 0.4, 0.2], rtol=0, atol=0.03)
assert round(2 * settings[2] ** 2 / (2 * settings[2] ** 2 + settings[1] ** 2), 1) == 0.5

# One drift doesn't suit everyone, and those who climb fast leave early.
lowest, highest = np.percentile(drifts, [2.5, 97.5])
by_outcome = change.groupby(visits["outcome"]).sum() / gap.groupby(visits["outcome"]).sum()
assert by_outcome["censored"] < lowest - 0.05 < highest + 0.05 < by_outcome["died"]
is_long = times > 8
assert rises[is_long].sum() / times[is_long].sum() < rises[~is_long].sum() / times[~is_long].sum()

# The stock: with one drift, gentle paths all climb, and wild ones end at both extremes.
assert np.all(last_day > 40)
assert min(np.mean(prices[:, -1] > 1e6), np.mean(prices[:, -1] < 1e-3)) > 0.25

# The call, by simulation, by the lesson's formula and by SciPy's lognormal.
assert np.allclose([price.sf(40).mean(), expected_proportion(days, 0.01, 2)], exact)
for proportions in in_the_money, *by_link.values():
    assert abs(np.mean(proportions) - exact) < 2.5 * stats.sem(proportions)
assert np.mean(abs(np.array(in_the_money) - exact) < 0.1) < 0.15
assert np.mean(abs(np.array(in_the_money) - 0.5) > 0.4) > 0.35
assert np.all(abs(by_link["a new Z each day"] - 0.5) < 0.15)

# The mean and the median.
assert abs(last_day.mean() - true_mean) < 2.5 * stats.sem(last_day)
assert np.isclose(np.median(last_day), true_median, rtol=0.02)
assert log_true_mean[-1] > np.log10(np.finfo(float).max)
assert log_true_mean[-1] - log_simulated_mean[-1] > 200

# The premium.
assert abs(gains.mean() - premium) < stats.sem(gains)
assert np.isclose(hp.monte_carlo_call(36, 40, 0.01, 0.2, years=1, rng=40).estimate, gains.mean())
mirrored = hp.monte_carlo_call(36, 40, 0.01, 0.2, years=1, antithetic=True, rng=40)
assert np.isclose(mirrored.estimate, pair_means.mean())
assert 0.85 < stats.sem(pair_means) / stats.sem(gains) < 0.95

# Real steps.
assert round(260 * returns.mean(), 2) == 0.17
by_normal, by_resampling, happened = bad_days["total"]
assert 3 * by_normal < by_resampling < happened == 22
assert returns[930:].std() > returns[:930].std()
assert np.allclose(bands["normal"][:, -1], bands["resampled"][:, -1], rtol=0.03)
assert 0.3 < np.mean(next_year["resampled"].min(axis=1) < np.log(0.96)) < 0.38
assert np.mean(next_year["normal"].min(axis=1) < np.log(0.96)) < 0.02

# statsmodels, which divides by n - 1, and R, which prints three decimals.
assert np.isclose(line.params["gap"], fitted_drift)
assert np.isclose(line.scale, np.sum(scaled**2) / 1632)
assert np.isclose(correlation, real_correlation)
assert abs(in_r["drift"] - fitted_drift) <= 0.0005
assert abs(in_r["volatility"] - scaled.std()) <= 0.0005
assert abs(in_r["correlation"] - real_correlation) <= 0.0005
assert abs(in_r["in_the_money"] - exact) <= 0.0005

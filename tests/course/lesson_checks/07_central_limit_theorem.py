"""The claims of lesson 7, checked in its kernel."""

import numpy as np
from scipy import stats

import helpers as hp

# The loop agrees with theory: a mean of exponential values follows a gamma distribution.
by_loop = sample_means(populations["skewed"], 25, np.random.default_rng(1))
exact = stats.gamma(25, loc=40, scale=10 / 25).ppf([0.05, 0.5, 0.95])
assert np.allclose(np.percentile(by_loop, [5, 50, 95]), exact, atol=0.25)
assert np.isclose(means.std(), bilirubin.std() / np.sqrt(30), rtol=0.04)
assert round(stats.skew(populations["skewed"])) == 2
assert abs(stats.skew(many_means) - skewness / np.sqrt(30)) < 0.03

# The slider: with 100 cases, the median of the two humps is still widely spread.
humps = hp.sampling_distribution(populations["two humps"], 100, statistic=np.median, rng=1)
assert humps.std() > 3 * 10 / np.sqrt(100)

# Thirty is not enough.
assert abs(np.mean(too_low) - 0.1) < 0.015
assert np.mean(too_high) < 0.01
assert 0.4 < contest[30, "auto"].too_low / contest[30, "student"].too_low < 0.65
assert contest[30, "auto"].too_low > 0.04
assert contest[30, "auto"].median_width > contest[30, "student"].median_width
assert contest[100, "auto"].too_low < 0.03
assert 0.04 < contest[300, "student"].too_low < 0.05
for size in 30, 100, 300:
    one_study = np.random.default_rng(size).choice(bilirubin, size=size)
    assert hp.bootstrap(one_study, statistic=np.mean, rng=1).interval().method == "studentized"

# The geometric mean.
assert np.isclose(true_geometric, stats.gmean(bilirubin))
assert true_geometric - np.median(bilirubin) < (bilirubin.mean() - np.median(bilirubin)) / 3
assert 0.5 < true_geometric / bilirubin.mean() < 0.6
assert 0 < np.mean(below) + np.mean(above) - 0.05 < 3 * np.sqrt(0.05 * 0.95 / 4000)
assert np.mean(above) < np.mean(below) < np.mean(too_low) / 2

# Other statistics.
gains = results[25].std() / results[400].std()
assert np.allclose(gains[["mean", "median", "variance"]], 4, rtol=0.1)
assert np.allclose(gains[["range", "maximum"]], 1, rtol=0.1)
assert (results[400][["range", "maximum"]].skew() > 0.9).all()

# Normal theory beside resampling.
assert np.isclose(resampled.std(), formula_error, rtol=0.05)
assert stats.skew(resampled) > 0.2
assert 4 <= 1000 * np.mean(many_means > high) <= 5

# The Cauchy distribution.
assert cauchy["mean", 400].median_width > 0.8 * cauchy["mean", 25].median_width
assert cauchy["median", 400].median_width < 0.3 * cauchy["median", 25].median_width
for n in 25, 400:
    assert cauchy["mean", n].coverage < 0.92
    assert abs(cauchy["median", n].coverage - 0.95) < 0.04

# SciPy and R. Two simulations may differ by three standard errors of their difference.
half_width = multiplier * clinics.std(axis=1, ddof=1) / np.sqrt(30)
assert np.allclose(highs, clinics.mean(axis=1) + half_width)
for ours, others in [
    (np.mean(too_low), [np.mean(highs < truth), in_r["too_low"] / 100]),
    (np.mean(too_high), [np.mean(lows > truth), in_r["too_high"] / 100]),
]:
    assert np.allclose(others, ours, atol=3 * np.sqrt(2 * ours * (1 - ours) / 4000))
assert abs(in_r["geometric_mean"] - true_geometric) < 0.005

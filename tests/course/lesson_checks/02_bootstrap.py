"""The claims of lesson 2, checked in its kernel."""

import numpy as np
from scipy import stats

import helpers as hp

# With one seed, the lesson's loop, helpers and SciPy draw the same resamples.
by_scipy = stats.bootstrap(
    (lsat, gpa), hp.correlation, paired=True, n_resamples=10_000, method="percentile", rng=15
)
assert np.allclose(by_scipy.bootstrap_distribution, correlations)
assert np.allclose(result.replicates, correlations)

# The mice: whole numbers that the prose quotes, and what the interval holds.
assert abs(means.std() / (days.std() / np.sqrt(7)) - 1) < 0.03
assert [round(means.std()), round(s / np.sqrt(7))] == [23, 25]
assert [round(low), round(high)] == [44, 134]
assert np.sum((low <= days) & (days <= high)) == 2
assert np.allclose(np.percentile(more_means, [2.5, 97.5]), [low, high], atol=2)
assert ci.high - ci.low > 1.3 * (high - low)
assert "studentized" in str(survival).lower()

# The slider: one sample's standard error is fairly near the truth, except with seven patients.
for n, is_close in [(7, False), (30, True), (100, True)]:
    spreads = [np.random.default_rng(seed).choice(albumin, n).std() for seed in range(1, 11)]
    assert np.allclose(spreads, albumin.std(), rtol=0.35) == is_close

# "About one in eight" percentile intervals miss.
assert round(2000 / (2000 - hits)) == 8

# The contest.
percentile, t, default = (contest["albumin (g/dl)", 7, name] for name in methods)
assert abs(t.coverage - 0.95) < 0.015
assert percentile.coverage < 0.9
assert percentile.median_width < t.median_width < default.median_width
percentile, t, default = (contest["bilirubin (mg/dl)", 7, name] for name in methods)
assert percentile.coverage < t.coverage < default.coverage - 0.05
assert default.coverage < 0.94
assert default.median_width > 1.5 * t.median_width
for measurement in populations:
    large = [contest[measurement, 100, name] for name in methods]
    widths = [test.median_width for test in large]
    assert all(abs(test.coverage - 0.95) < 0.03 for test in large)
    assert max(widths) < 1.25 * min(widths)

# The median.
assert set(medians) == set(days)
assert [round(medians.std()), round(medians.mean() - np.median(days))] == [38, -14]

# Each broken rule.
width_of = {way: np.ptp(ends) for way, ends in middles.items()}
assert width_of["without replacement"] < 1e-9
assert np.isclose(width_of["size 300"], width_of["by the rules"] / np.sqrt(10), rtol=0.15)
assert np.isclose(width_of["dependent draws"], width_of["by the rules"] * np.sqrt(5), rtol=0.15)
assert middles["unequal chances"][0] > thirty.mean()

# The law schools. Efron and Tibshirani's standard error is 0.133.
assert abs(correlations.std() - 0.133) < 0.005
assert np.allclose(
    fisher_interval(lsat, gpa), stats.pearsonr(lsat, gpa).confidence_interval(), atol=1e-4
)
assert result.interval().method == "expanded"
assert result.interval().high - result.interval().low > max(
    np.ptp(fisher_interval(lsat, gpa)), np.ptp(np.percentile(correlations, [2.5, 97.5]))
)
for lower, upper in result.interval(), result.interval("percentile"), fisher_interval(lsat, gpa):
    assert 0 < lower < true_correlation < upper
percentile, fisher, default = law_contest.values()
assert abs(percentile.coverage - 0.9) < 0.015
assert np.mean(percentile.low > true_correlation) > np.mean(percentile.high < true_correlation)
assert abs(fisher.coverage - 0.95) < 0.02
assert abs(default.coverage - 0.95) < 0.02
assert fisher.median_width < default.median_width

# Aspirin: the counts typed into the lesson are the file's, and the two methods agree.
arms = hp.load_data("aspirin_trial").set_index("group")
assert np.array_equal(aspirin, np.repeat([1, 0], arms.loc["aspirin"]))
assert np.array_equal(placebo, np.repeat([1, 0], arms.loc["placebo"]))
assert [round(1 / odds(aspirin)), round(1 / odds(placebo))] == [105, 57]
assert np.allclose(np.percentile(ratios, [2.5, 97.5]), by_formula, atol=0.01)

# The maximum.
assert abs(np.mean(maxima == waits.max()) - (1 - (29 / 30) ** 30)) < 0.02
assert wait_coverage["maximum"] == 0
assert wait_coverage["upper quartile"] > 0.92

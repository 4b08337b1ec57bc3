"""The claims of lesson 2, checked in its kernel."""

import numpy as np
from scipy import stats

import helpers as hp

# With one seed, the lesson's loop, helpers and SciPy draw the same resamples.
law_by_scipy = stats.bootstrap(
    (lsat, gpa), hp.correlation, paired=True, n_resamples=10_000, method="percentile", rng=15
)
assert np.allclose(law_by_scipy.bootstrap_distribution, correlations)
for_law = hp.bootstrap(lsat, gpa, statistic=hp.correlation, paired=True, rng=15)
assert np.allclose(for_law.replicates, correlations)

# The mice: whole numbers that the prose quotes, and what the interval holds.
assert abs(means.std() / (days.std() / np.sqrt(7)) - 1) < 0.03
assert [round(means.std()), round(stats.sem(days))] == [23, 25]
assert [round(low), round(high)] == [44, 134]
assert np.sum((low <= days) & (days <= high)) == 2
for_mice = hp.bootstrap(days, statistic=np.mean, rng=1).interval()
assert (for_mice.method, round(for_mice.low), round(for_mice.high)) == ("studentized", 33, 165)
assert for_mice.high - days.mean() > days.mean() - for_mice.low

# The bootstrap works with 100 patients, fails with seven, and is corrected.
for population, n, statistic, percentiles, least, most in [
    (bilirubin, 100, np.median, [2.5, 97.5], 93, 97),
    (bilirubin, 100, quartile_ratio, [2.5, 97.5], 93, 98),
    (albumin, 7, np.mean, [2.5, 97.5], 85, 90),
    (albumin, 7, np.mean, expanded_percentiles(7), 92, 96),
]:
    assert least <= int(measure_coverage(population, n, statistic, percentiles)[:-1]) <= most
assert abs(stats.skew(albumin)) < 1 < stats.skew(bilirubin)
assert expanded_percentiles(312)[0] > 2.4
for_median = hp.bootstrap(bilirubin, statistic=np.median, rng=1).interval()
assert for_median.method == "expanded"
assert np.allclose([*for_median], [1.2, 1.8])
for_seven = hp.bootstrap(days, statistic=np.mean, rng=1)
by_hand = np.percentile(for_seven.replicates, expanded_percentiles(7))
assert np.allclose([*for_seven.interval("expanded")], by_hand)

# The slider: one sample's standard error is fairly near the truth, except with seven patients.
for n, is_close in [(7, False), (30, True), (100, True)]:
    spreads = [np.random.default_rng(seed).choice(albumin, n).std() for seed in range(1, 11)]
    assert np.allclose(spreads, albumin.std(), rtol=0.35) == is_close

# "About one in eight" percentile intervals miss.
assert round(1 / (1 - contest["albumin", "percentile"].coverage)) == 8

# The contest.
names = ["percentile", "expanded", "student", "studentized"]
percentile, expanded, t, studentized = (contest["albumin", name] for name in names)
assert abs(t.coverage - 0.95) < 0.015
assert abs(t.coverage - expanded.coverage) < 0.02
assert percentile.median_width < t.median_width < studentized.median_width
*others, studentized = (contest["bilirubin", name] for name in names)
assert max(other.coverage for other in others) + 0.05 < studentized.coverage < 0.94
assert studentized.median_width > 1.5 * max(other.median_width for other in others)
assert np.isclose(geometric_mean(bilirubin), stats.gmean(bilirubin))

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
assert np.allclose(np.percentile(odds_ratios, [2.5, 97.5]), by_formula, atol=0.01)

# The maximum.
assert abs(np.mean(maxima == waits.max()) - (1 - (29 / 30) ** 30)) < 0.02
assert wait_coverage["maximum"] == 0
assert wait_coverage["upper quartile"] > 0.92

# SciPy and R. Between seeds, each end moves by up to about 0.1.
ours = hp.bootstrap(bilirubin, statistic=quartile_ratio, rng=1)
assert np.allclose(by_scipy.confidence_interval, [*ours.interval("percentile")])
assert abs(in_r["estimate"] - ours.estimate) < 0.005
assert np.allclose([in_r["low"], in_r["high"]], [*ours.interval("percentile")], atol=0.1)

# The steps of the expansion, for seven cases.
assert np.round(stats.t.ppf(0.975, 6) * np.sqrt([1, 7 / 6]), 2).tolist() == [2.45, 2.64]

"""The claims of lesson 10, checked in its kernel."""

import numpy as np
from scipy import stats

import helpers as hp

# The intervals made by hand are those of helpers and SciPy.
t_ends = t_interval(hours)
assert np.allclose(t_ends, stats.ttest_1samp(hours, 0).confidence_interval())
assert np.allclose([*result.interval("expanded")], expanded)
assert np.allclose([*result.interval("studentized")], [low, high], rtol=0.01)
assert np.allclose([*result.interval()], [low, high], rtol=0.01)
assert result.interval().method == "studentized"
assert np.round([*result.interval()]).tolist() == [47, 292]
assert 90 < high - result.interval("percentile").high < 110
for name, by_hand in [("normal", normal), ("basic", basic), ("expanded_bca", expanded_bca)]:
    assert np.allclose([*result.interval(name)], by_hand, rtol=0.005)
by_scipy = stats.bootstrap((hours,), np.mean, n_resamples=10_000, method="bca", rng=10)
assert np.allclose(by_scipy.confidence_interval, plain_bca, rtol=0.005)
assert np.allclose([*spread.interval("bca")], variance_bca, rtol=0.005)
assert spread.interval().method == "studentized"
assert spread.interval().high > variance_bca[1]

# The percentile and t intervals miss on the low side.
assert 0.08 < 1 - test.coverage < 0.12
assert test.too_low > 4 * test.too_high
assert np.mean(centres[missed] < 100) > 0.85

# The contest.
coverages = [{name: held for name, (held, _) in row.items()} for row in contest.values()]
widths = [{name: width for name, (_, width) in row.items()} for row in contest.values()]
on_normal, on_exponential, on_lognormal, on_difference = coverages
assert np.allclose([on_normal["t"], on_normal["expanded"]], 0.95, atol=0.015)
assert [name for name, held in on_exponential.items() if held > 0.935] == ["studentized", "default"]
assert max(on_lognormal.values()) < 0.9
assert on_difference["studentized"] < 0.925
assert on_difference["t"] > 0.95
assert 0.93 < on_difference["default"] == on_difference["expanded"] < on_difference["t"]
assert widths[0]["t"] < widths[0]["default"]
assert max(widths[-1], key=widths[-1].get) == "studentized"
assert abs(widths[-1]["t"] / widths[-1]["default"] - 1) < 0.05

# The slider, with 200 cases.
for found in laboratory(populations["normal"], 200).values():
    assert abs(found.coverage - 0.95) < 0.02
for name, found in laboratory(populations["lognormal"], 200).items():
    assert found.too_low > 0.045
    assert found.coverage > on_lognormal[name]

# No events.
assert round(1 / 0.9**20) == 8
assert np.allclose(wilson(0, 20), stats.binomtest(0, 20).proportion_ci(method="wilson"), atol=1e-4)
assert round(1 / wilson(0, 20)[1]) == 6
assert true_risks[risk_coverage["Wilson"].argmin()] < 0.02

# The table of defaults.
generator = np.random.default_rng(1)
x = generator.normal(size=30)
y = x + generator.normal(size=30)
for samples, options, method in [
    ((x, y), {"statistic": hp.mean_difference, "paired": False}, "expanded"),
    ((x, y), {"statistic": hp.correlation, "paired": True}, "expanded"),
    ((x,), {"statistic": np.median}, "expanded"),
    ((x[:5],), {"statistic": np.mean}, "student"),
    ((hours,), {"statistic": stats.variation}, "expanded_bca"),
    ((x > 0,), {"statistic": np.mean}, "wilson"),
]:
    assert hp.bootstrap(*samples, **options, n_resamples=2000, rng=1).interval().method == method

# Going further.
assert min(simple, key=lambda name: simple[name].coverage) == "basic"
assert abs(with_bca["bca"].coverage - with_bca["percentile"].coverage) < 0.015
assert np.all(np.diff([with_bca[name].too_low for name in names]) < 0)
assert with_bca["expanded_bca"].coverage > with_bca["bca"].coverage + 0.015
assert other_coverage["variance of waits"] < 0.925 < other_coverage["median cost"]
alike, unequal = rejections.values()
assert abs(alike["permutation test"] - 0.05) < 0.015
assert min(alike["bootstrap test"], alike["ordinary t test"]) > 0.07
assert np.allclose(list(unequal.values()), 0.05, atol=0.015)

# SciPy and R. Allow three SDs of the difference between two runs of 10,000 resamples.
runs = [[*hp.bootstrap(hours, statistic=np.mean, rng=seed).interval()] for seed in range(30)]
allowed = 3 * np.sqrt(2) * np.std(runs, axis=0)
for theirs in scipy_ends, np.array([in_r["low"], in_r["high"]]):
    assert np.all(np.abs(theirs - [low, high]) < allowed)
assert allowed[1] > 2 * allowed[0]
assert np.allclose(scipy_risk, wilson(0, 20), atol=1e-4)
assert abs(in_r["highest_risk"] - wilson(0, 20)[1]) < 0.005

"""The claims of lesson 6, checked in its kernel."""

import numpy as np
from scipy import stats

import helpers as hp

# The inverses written by hand are SciPy's, and so is the fit.
assert np.allclose(lifetimes, exponential.ppf(u))
assert np.allclose(weibull_inverse(u, shape, scale), survival.ppf(u))
by_scipy = stats.weibull_min.fit(stats.CensoredData.right_censored(years, ~died), floc=0)
assert np.allclose([shape, scale], by_scipy[::2], rtol=1e-3)
assert (liver["outcome"] == "transplant").sum() == 19

# The slider's axis holds all ten draws at its most spread-out setting.
assert weibull_inverse(heights, 0.75, 12).max() < times.max()

# The error gives 73 early deaths for 54. It is a Weibull whose shape is 1 / shape.
early = [np.sum(way(places, shape, scale) <= 3) for way in (weibull_inverse, wrong_inverse)]
exact = 300 * stats.weibull_min.cdf(3, [shape, 1 / shape], scale=scale)
assert early == list(exact.round()) == [54, 73]
assert abs(early[1] / early[0] - 4 / 3) < 0.03

# The patients give 57, by SciPy and by hand. The Weibull is within their chance error.
death_times = np.unique(years[died & (years <= 3)])
alive = np.prod([1 - np.sum(died & (years == t)) / np.sum(years >= t) for t in death_times])
assert np.isclose(kaplan_meier.evaluate(3), 1 - alive)
assert round(300 * (1 - alive)) == 57
assert abs(1 - alive - survival.cdf(3)) < np.sqrt(alive * (1 - alive) / 312)
gaps = kaplan_meier.evaluate(followed) - survival.cdf(followed)
assert np.abs(gaps[followed <= 3]).max() < 0.02
widest_at = followed[np.abs(gaps).argmax()]
assert widest_at > 10
assert np.mean(years > widest_at) < 0.1
assert np.sum(np.diff(np.sign(gaps)) != 0) > 3

# The rehearsals: a known curve gives a binomial count, and refitting widens its range.
known = np.percentile(deaths, [2.5, 97.5])
refitted = np.percentile(deaths_refitted, [2.5, 97.5])
assert np.allclose(known, stats.binom.ppf([0.025, 0.975], 300, survival.cdf(3)), atol=1)
assert round(np.mean(deaths)) == 54
assert np.allclose(refitted, [37, 71], atol=1)
assert 1.25 < np.ptp(refitted) / np.ptp(known) < 1.42

# The table is the file's, and the loop draws what rng.choice and helpers draw.
assert np.allclose(chances, np.histogram(liver["age_years"], [0, 45, 55, 65, 75, 120])[0] / 312)
uniform = np.random.default_rng(60).random(500)
by_loop = [table_inverse(height, groups, chances) for height in uniform]
assert by_loop == list(np.random.default_rng(60).choice(groups, size=500, p=chances))
assert by_loop == list(hp.discrete_inverse_cdf(groups, chances)(uniform))
by_loop = [table_inverse(height, mice, [1 / 7] * 7) for height in uniform]
assert by_loop == list(hp.empirical_inverse_cdf(mice)(uniform))
assert len(set(resample)) < 7

# The search, and the gamma's poor fit.
for model in normal, gamma:
    assert np.isclose(invert(model.cdf, 0.9, 0, 200), model.ppf(0.9))
assert np.allclose([gamma.mean(), gamma.std()], [bilirubin.mean(), bilirubin.std()])
assert abs(gamma.cdf(bilirubin.min()) - 0.25) < 0.03

# The KS test.
assert stats.kstest(wrong, meant.cdf).pvalue < 0.05 < stats.kstest(correct, meant.cdf).pvalue
assert all(abs(rejected[n, "correct"] - 0.05) < 0.03 for n in (50, 1000))
assert rejected[50, "wrong"] < 0.25
assert rejected[1000, "wrong"] > 0.98

# The rounded table never reaches its last group, and the corrected one does.
assert table_inverse(0.999999, groups, printed) == "65 to 74"
assert abs(np.mean(ages == "75 and over") - chances[4]) < 0.002

assert abs(new_link - link) < 0.04

# SciPy and R. The ends are whole numbers, which can move by one between seeds.
assert np.allclose([its_shape, its_scale], [shape, scale], rtol=1e-3)
assert np.allclose([in_r["shape"], in_r["scale"]], [shape, scale], rtol=0, atol=0.005)
assert abs(in_r["kaplan_meier"] - 300 * kaplan_meier.evaluate(3)) < 0.005
for mean in counts.mean(), in_r["mean"]:
    assert abs(mean - np.mean(deaths)) < 3 * np.std(deaths) * np.sqrt(2 / 4000)
for ends in np.percentile(counts, [2.5, 97.5]), [in_r["low"], in_r["high"]]:
    assert np.allclose(ends, known, atol=1)

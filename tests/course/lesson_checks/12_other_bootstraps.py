"""The claims of lesson 12, checked in its kernel."""

import numpy as np
from scipy import stats

import helpers as hp

# The model's interval agrees with the formula and with helpers.
assert np.allclose(by_model, by_formula, rtol=0.01)
assert np.allclose([*studentized], by_formula, rtol=0.03)
assert fitted.interval().method == "expanded"
assert fitted.interval().high < by_formula[1]
assert np.round([*ordinary.interval(), *by_model]).tolist() == [47, 292, 66, 210]
assert 0.5 < np.ptp(by_model) / np.ptp([*ordinary.interval()]) < 0.6

# The contest, with the right family and with the wrong one.
model, default, t = (contest["exponential", 12, name] for name in methods)
assert abs(model.coverage - 0.95) < 0.015
assert model.median_width < default.median_width
assert t.coverage < 0.92
large = [contest["exponential", 100, name] for name in methods]
assert all(abs(test.coverage - 0.95) < 0.015 for test in large)
assert np.allclose([test.median_width for test in large], large[0].median_width, rtol=0.1)
for name, improves in [("model", False), ("default", True), ("t", True)]:
    few, many = (contest["lognormal", n, name].coverage for n in [12, 100])
    assert (many > few) == improves
assert contest["lognormal", 12, "model"].coverage < 0.85

# The slider: only the exponential has an SD equal to its mean.
assert [np.sign(round(p.std() / p.mean() - 1, 9)) for p in shapes.values()] == [1, 0, -1]

# The check of the model.
assert 0.05 < p_value < 0.25
assert caught[12] < 0.4 < 0.8 < caught[100]

# The maximum, and the long tail.
assert abs(longest["uniform"].coverage - 0.95) < 0.02
assert abs(longest["long waits are rarer"].coverage - 1 / 3) < 0.04
assert abs(for_costs["model"].coverage - 0.95) < 0.02
assert for_costs["default"].coverage < 0.92
assert for_costs["model"].median_width > for_costs["default"].median_width

# The Bayesian bootstrap.
credible = np.percentile(risks, [2.5, 97.5])
assert np.allclose(credible, stats.beta(2, 20).ppf([0.025, 0.975]), atol=0.01)
weighted = hp.bootstrap(ill, statistic=np.mean, scheme=hp.Bayesian(), rng=4)
assert np.allclose(weighted.replicates, risks)
assert round(1 / (20 / 22) ** 22) == 8
assert copies.interval().high > credible[1]
assert max(with_seven["copies"], with_seven["weights"]) < 0.9 < with_seven["t interval"]

# The smooth bootstrap.
plain, gentle, heavy = (smooth_medians(ages, h, np.random.default_rng(122)) for h in [0, 0.5, 5])
assert len(np.unique(plain)) == 4
assert np.isclose(gentle.std(), smooth.standard_error, rtol=0.1)
assert heavy.std() > gentle.std()
assert heavy.mean() > gentle.mean() + 0.25
assert round(1 / np.mean(smoothed[0].low == smoothed[0].high)) == 7
assert smoothed[0].coverage < 0.9 < 0.94 < smoothed[5].coverage
assert smoothed[30].median_width > 2 * smoothed[5].median_width

# SciPy and R. An end has a Monte Carlo error of up to 0.6 hours, and a gap between two runs of 0.8.
assert np.allclose(by_scipy, by_model, rtol=0, atol=2.4)
assert in_r["estimate"] == round(estimate)
assert np.allclose([in_r["low"], in_r["high"]], by_model, rtol=0, atol=2.4 + 0.5)

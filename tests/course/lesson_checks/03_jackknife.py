"""The claims of lesson 3, checked in its kernel."""

import numpy as np
from scipy import stats

import helpers as hp

# For a mean, the jackknife gives the usual formula.
assert np.isclose(jackknife_se(jackknife(effects, np.mean)), stats.sem(effects))

# The patches: the lesson's loop agrees with helpers, and only the interval crosses a limit.
by_helpers = hp.jackknife(volunteers, statistic=ratio)
assert np.allclose(by_helpers.replicates, replicates)
assert np.allclose(by_helpers.pseudo_values, pseudo_values)
assert np.isclose(by_helpers.standard_error, se)
assert np.isclose(pseudo_values.mean(), estimate - by_helpers.bias)
assert np.isclose(stats.sem(pseudo_values), se)
assert np.all(np.abs(replicates) < 0.2)
assert estimate - margin < -0.2
assert abs(by_helpers.bias) < se / 4
assert round(effects.mean()) == 6342
assert round(volunteers[:, 0].mean()) == -452
assert estimate + margin < 0.2
assert round(-1 / estimate) == 14

# The simulated population resembles the volunteers, and the interval covers as it claims.
assert np.allclose(volunteers.mean(axis=0), [-450, 6300], rtol=0.02)
assert np.allclose(volunteers.std(axis=0, ddof=1), [2000, 2800], rtol=0.02)
assert round(hp.correlation(*volunteers.T), 1) == -0.6
assert abs(hits / 2000 - 0.9) < 0.02

# The contest.
assert np.isclose(contest["formula"][1], contest["jackknife"][1], rtol=0.05)
assert abs(contest["jackknife"][0] - 0.9) < 0.02
assert abs(contest["formula"][0] - 0.9) < 0.02
assert contest["percentile"][0] < 0.86
assert contest["percentile"][1] < contest["jackknife"][1]

# The babies, and the slider.
without_each = jackknife(babies, slope)
assert np.abs(without_each - slope(babies)).argmax() == babies[:, 0].argmin() == 0
assert 0.5 < without_each[0] / slope(babies) < 0.6
with_invented = {weight: slope(np.vstack([babies, [weight, 318]])) for weight in [71, 105, 160]}
assert with_invented[71] < 0
assert abs(with_invented[105] - slope(babies)) < 0.05
assert with_invented[160] > slope(babies) + 0.5

# The median.
assert set(jackknife(effects, np.median)) == set(np.sort(effects)[3:5])
middle_gaps = np.diff(np.sort(studies)[:, 49:51]).ravel()
assert np.allclose(by_jackknife, np.sqrt(99) * middle_gaps / 2)
assert max(by_jackknife) > 3 * true_se
assert abs(np.mean(np.abs(np.log2(by_jackknife / true_se)) > 1) - 0.5) < 0.07
assert np.mean(np.abs(np.log2(by_bootstrap / true_se)) > 1) < 0.03
assert abs(np.mean((by_jackknife / true_se) ** 2) - 2) < 0.6
assert np.ptp(ranges["leave out half"]) < 1.2 * np.ptp(ranges["bootstrap"])
assert np.ptp(ranges["leave out half"]) < np.ptp(ranges["leave out one"]) / 2

# The correction for bias.
assert np.isclose(corrected(scores, np.var), np.var(scores, ddof=1))
assert abs(np.mean(after_correction) - ratio(cities)) < (np.mean(plain) - ratio(cities)) / 2

# Extremes and tiny samples.
# The top two gaps of a uniform sample are exchangeable, which gives the exact coverage.
for size, coverage in of_maximum.items():
    gaps_reached = stats.t.ppf(0.975, size - 1) * (size - 1) / size
    exact = gaps_reached / (1 + gaps_reached)
    assert abs(exact - 2 / 3) < 0.04
    assert abs(coverage - exact) < 3 * np.sqrt(exact * (1 - exact) / 2000)
assert of_variance[4] < of_variance[10] < of_variance[50]
assert of_variance[50] > 0.9

# Several rows for each child.
assert np.isclose(children_out[-1], stats.sem(x_rays.mean(axis=1)))
assert max(rows_out) < se_of_design
assert abs(np.mean(children_out) / se_of_design - 1) < 0.03

# The libraries and R use no random numbers, and R rounds to three decimals.
ours = [estimate - margin, estimate + margin]
assert np.allclose(by_scipy, ours)
assert np.allclose([in_r["estimate"], in_r["se"]], [estimate, se], atol=0.0005)
assert np.allclose([in_r["low"], in_r["high"]], ours, atol=0.0005)

"""The claims of lesson 14, checked in its kernel."""

import numpy as np
from scipy import stats
from statsmodels.stats.power import TTestIndPower

# The noise has the pilot's variance, and none of its effect.
assert np.allclose([treated_noise.mean(), treated_noise.std()], [0, treated.std(ddof=1)])

# Two worlds: the critical values, the power and the winner's curse.
assert np.allclose([-lower, upper], 1.96 * pilot_sd * np.sqrt(2 / 30), rtol=0.05)
assert round(10 * (1 - significant.mean())) == 7
assert abs(significant.mean() - plan.power[30]) < 0.04
assert 1.7 < with_effect[significant].mean() / 20 < 2

# The slider: half the effect needs four times the mice.
generator = np.random.default_rng(1)
for effect, n in [(40, 30), (20, 125), (10, 500)]:
    null = simulate(0, n, generator)
    assert abs(np.mean(null + effect > np.percentile(null, 97.5)) - 0.8) < 0.04

# The simulation, the rule of 16 and the theory agree.
assert plan.sample_size(0.8) == 130
by_theory = TTestIndPower().solve_power(20 / pilot_sd, power=0.8, alpha=0.05)
assert abs(size_needed(20, pilot_sd) - by_theory) < 3
for effect, power in simulated_power.items():
    assert np.allclose(power, true_power(effect, power.index), atol=0.03)

# Planning for the pilot's effect.
assert 0.2 < 1 - goes_on.mean() < 0.25
assert 28 <= size_needed(40, 56) <= 33
trusting, choosing = map(real_power, plans.values())
assert abs(np.mean(trusting < 0.5) - 0.5) < 0.03
assert np.mean(choosing < 0.5) < 0.1

# The cautious SD.
assert np.allclose([*reached.values()], [0.5, 0.8], atol=0.05)
assert abs(1 / shortfall**2 - 1.5) < 0.1

# Cages.
at_icc = iccs.index(0.2)
assert round(rates[every_mouse, 0][at_icc] / 0.05) == 3
assert rates[cage_means, 20][at_icc] < 0.65 < rates[every_mouse, 20][at_icc]
assert np.allclose([rates[cage_means, 0], rates[mixed_cages, 0]], 0.05, atol=0.015)
assert rates[mixed_cages, 20].min() > 0.78

# Three analyses of bilirubin.
assert np.all(np.diff([*curves.values()], axis=0) < 0)
for prepare in logarithms, raw_levels, high_or_not:
    assert abs(liver_power(prepare, 1, 150) - 0.05) < 0.015

# The pilot leaves the question open.
assert [len(treated), len(control)] == [7, 9]
assert stats.ttest_ind(treated, control, equal_var=False).pvalue > 0.2

# SciPy and R. Two powers from 4,000 studies each differ by about 0.009.
by_scipy = np.mean(tests.pvalue <= 0.05)
assert abs(by_scipy - plan.power[130]) < 0.027
assert abs(in_r["power"] - plan.power[130]) < 0.027 + 0.005
assert min(by_scipy, in_r["power"]) > 0.8
assert round(pilot_sd) == 56
assert abs(in_r["size"] - by_statsmodels) < 0.01
assert np.ceil(by_statsmodels) == 125 == size_needed(20, pilot_sd) - 1

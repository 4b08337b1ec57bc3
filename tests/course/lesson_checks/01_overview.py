"""The claims of lesson 1, checked in its kernel."""

import numpy as np
import pandas as pd

import helpers as hp

generator = np.random.default_rng(0)


def chance_of_success(n):
    return success_rate(generator.choice(albumin, size=(20_000, n)).mean(axis=1))


# The population, and the advice to the clinic.
assert np.mean((albumin >= 3) & (albumin <= 4)) > 0.7
assert abs(means.mean() - truth) < 0.005
assert abs(means.std() / (albumin.std() / np.sqrt(30)) - 1) < 0.03
assert abs(chance_of_success(30) - 0.81) < 0.01
assert chance_of_success(40) < 0.9 < chance_of_success(50)
assert np.ptp(rates) < 0.03

# The patients who walk in.
assert abs(len(walk_in) / len(albumin) - 0.8) < 0.02
assert np.mean(small > truth) > 0.99
assert abs(small.mean() - large.mean()) < 0.005
assert success_rate(large) < success_rate(small) < 0.2
assert success_rate(fair) > 0.9

# Drawing with replacement holds about two thirds of the patients.
assert abs(np.mean(proportions) - (1 - np.exp(-1))) < 0.005

# Models of bilirubin.
assert 1.8 < np.mean(normal >= 3.5) / np.mean(bilirubin >= 3.5) < 2
assert 0.2 < np.mean(normal < 0) < 0.25
assert abs(np.mean(lognormal >= 3.5) - np.mean(bilirubin >= 3.5)) < 0.02
assert np.allclose([np.mean(by_counting), np.mean(by_model)], np.mean(lognormal >= 3.5), atol=0.01)
assert np.std(by_model) < 0.9 * np.std(by_counting)

# The simulated tables.
assert patients["y"].isna().sum() == 2000
assert abs(patients["y"].mean() - 0.25) < 3 * np.sqrt(0.25 * 0.75 / 8000)
by_helpers = hp.bivariate_normal(10_000, means=(0, 10), sds=(1, 4), correlation=0.5, rng=10)
assert np.allclose(pairs, by_helpers)
pd.testing.assert_frame_equal(read_back, pairs)

# The recall question on Python.
pulse = np.array([72, 104, 88, 110])
assert [np.mean(pulse[pulse > 100]), np.mean(pulse > 100), np.sum(pulse > 100)] == [107, 0.5, 2]

# SciPy and R. Two simulations may differ by three standard errors of their difference.
allowed = 3 * np.sqrt(2 * 0.81 * 0.19 / 10_000)
for answer in simulated, by_formula, in_r["success"]:
    assert abs(answer - success_rate(means)) < allowed
assert abs(in_r["truth"] - truth) < 0.0005
assert abs(in_r["standard_error"] - means.std()) < 0.0005 + 3 * means.std() / np.sqrt(10_000)

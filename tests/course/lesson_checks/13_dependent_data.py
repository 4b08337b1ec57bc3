"""The claims of lesson 13, checked in its kernel."""

import numpy as np

import helpers as hp

# Children: the loop, helpers and the formula for a mean of 27 means agree.
assert (child.reshape(27, 4) == child[::4, None]).all()
assert dental.groupby("sex")["child"].nunique().to_dict() == {"female": 11, "male": 16}
by_formula = each_child.mean(axis=1).std() / np.sqrt(27)
assert np.allclose([np.std(replicates), by_children.standard_error], by_formula, rtol=0.05)
assert 1.4 < np.std(replicates) / by_rows.standard_error < 1.6
for size in "27 children", "100 children":
    assert abs(contest[size, "single rows"]["coverage"] - 5 / 6) < 0.03
    for method in "whole children", "t on children's means":
        assert abs(contest[size, method]["coverage"] - 0.95) < 0.025

# Blocks: the loop agrees with the slider's formula, whose curve peaks between 4 and 6.
assert np.isclose(np.std(block_means), block_error(hormone, 6), rtol=0.05)
assert 4 <= max(LENGTHS, key=lambda length: block_error(hormone, length)) <= 6
assert block_error(hormone, 48) < 1e-12
for size in "48 readings", "480 readings":
    for method in "single rows", "t interval":
        assert abs(series_contest[size, method]["coverage"] - 2 / 3) < 0.06
assert 0.8 < series_contest["48 readings", "blocks of 6"]["coverage"] < 0.92
assert abs(series_contest["480 readings", "blocks of 20"]["coverage"] - 0.95) < 0.02

# Between and within.
ratio = fit_by_children.standard_error / fit_by_rows.standard_error
assert ratio["age_years"] < 0.9
assert ratio["sex[T.male]"] > 1.4
assert np.allclose(fit_by_children.standard_error[list(terms)], robust.bse[list(terms)], rtol=0.06)

# The kinds of block.
generator = np.random.default_rng(3)
by_hand = [hormone[stationary_rows(48, 6, generator)].mean() for _ in range(2000)]
assert np.isclose(np.std(by_hand), result.standard_error, rtol=0.06)
moving = hp.bootstrap(hormone, statistic=np.mean, scheme=schemes["moving"], rng=130)
assert moving.replicates.mean() < hormone.mean() - 0.02
assert np.isclose(newey_west.bse[0], block_error(hormone, 6), rtol=0.05)

# What a series is worth.
assert abs((0.55 / true_error(48, 0.6)) ** 2 - 12) < 0.6
assert max(worth) > 2 * min(worth)

# Rough stretches.
assert rough["single days"] < proportion_rough(large) / 5
assert np.isclose(rough["blocks of 60"], proportion_rough(large), rtol=0.2)

# The Gaussian process, written out, is that of helpers.
assert np.allclose(fitted, curves.estimate, atol=0.1)
assert np.allclose(fitted_sd, curves.standard_error, rtol=0.1)
assert list(np.percentile(depths, [2.5, 97.5]).round(-1)) == [-130, -110]
early = [bands[name, "before 14 ms"]["typical width"] for name in ("one SD", "two SDs")]
assert 6 <= early[0] / early[1] <= 8
assert all(abs(bands["two SDs", p]["coverage"] - 0.95) < 0.03 for p in ("before 14 ms", "after"))

# The defaults that the text names.
assert by_children.interval().method == "studentized"
assert ci.method == "expanded"

# SciPy and R. Between two runs, an SE differs by about 1% and an end by about 0.016.
plain = [*by_children.interval("percentile")]
ends_in_r = [in_r["low"], in_r["high"]]
assert np.isclose(by_scipy.standard_error, by_children.standard_error, rtol=0.03)
assert np.allclose(by_scipy.confidence_interval, plain, rtol=0, atol=0.05)
assert np.isclose(in_r["se_children"], by_children.standard_error, rtol=0.03, atol=0.005)
assert np.allclose(ends_in_r, plain, rtol=0, atol=0.055)
assert np.isclose(in_r["se_blocks"], block_error(hormone, 6), rtol=0.03, atol=0.005)
for ends in by_scipy.confidence_interval, ends_in_r:
    assert 0.85 < np.ptp(ends) / np.ptp([*by_children.interval()]) < 1

"""The claims of lesson 5, checked in its kernel."""

import numpy as np
from scipy import stats

import helpers as hp

# The mice: the loop agrees with SciPy's count of every split.
by_scipy = stats.permutation_test((treated, control), hp.mean_difference, n_resamples=np.inf)
assert abs(p_value - by_scipy.pvalue) < 0.03
assert abs(differences.mean()) < 1
assert round(2 / by_scipy.pvalue) == 7
assert [round(observed), *np.round([*gain.interval()])] == [31, -30, 96]
assert np.isclose(
    hp.permutation_test(treated, control).test_statistic,
    stats.ttest_ind(treated, control, equal_var=False).statistic,
)

# The cards.
assert sorted(treated) == [16, 23, 38, 94, 99, 141, 197]
assert sorted(control) == [10, 27, 31, 40, 46, 50, 52, 104, 146]
assert days.sum() == 1114
assert np.abs(differences).max() < 90

# The contest. Each row holds the plain shuffle, the shuffle of Welch's t, and the ordinary test.
alike, unequal, skewed = (np.array([*row.values()]) for row in contest.values())
assert np.allclose(alike[:2], 0.05, atol=0.015)
assert alike[2] > 0.09
assert round(1 / unequal[0]) == 4
assert unequal[2] < unequal[1] < 0.12
assert abs(unequal[2] - 0.05) < 0.015
assert skewed.min() > 0.08

# The slider: the ratio of the shuffles' SD to the real one.
for patient_sd, n_patients, expected in [(3, 20, 0.6), (1, 20, 1), (3, 50, 1), (3, 80, 1.7)]:
    generator = np.random.default_rng(5)
    patients = generator.normal(0, patient_sd, (3000, n_patients))
    controls = generator.normal(0, 1, (3000, 100 - n_patients))
    pooled_sd = np.append(patients[0], controls[0]).std(ddof=1)
    shuffled_sd = pooled_sd * np.sqrt(1 / n_patients + 1 / (100 - n_patients))
    assert np.isclose(shuffled_sd / hp.mean_difference(patients, controls).std(), expected, 0.15)

# Sleep: only all-plus is as high, and it counts twice because one gain is zero.
assert gains.min() == 0
assert np.isclose(flips.pvalue, 2 * 2 / 1024)

# The heights.
assert [len(splits), np.sum(splits >= gap), np.sum(splits > gap)] == [1716, 17, 13]
assert [far_out.sum(), doubled] == [30, 34]
assert np.isclose(stats.permutation_test((men, women), hp.mean_difference).pvalue, 34 / 1716)
no_effect, with_effect = rejected.values()
assert no_effect["absolute value"] < no_effect["doubling"]
assert with_effect["absolute value"] < 0.5 < with_effect["doubling"]

# Adding one.
assert np.mean((counts + 1) / 21 <= 0.05) <= 0.05
assert np.mean(counts / 20 <= 0.05) > 0.085

# The familiar tests, and the association.
assert np.isclose(by_ranks.pvalue, stats.mannwhitneyu(treated, control).pvalue)
assert np.isclose(smoking.pvalue, fisher.pvalue)
assert as_large < 30
assert hp.permutation_test(lsat, gpa, scheme="pairings", rng=1).pvalue < 0.05

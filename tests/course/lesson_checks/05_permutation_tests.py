"""The claims of lesson 5, checked in its kernel."""

import numpy as np
from scipy import stats

import helpers as hp

# The trial. Under shuffling, the number of ill patients in the drug's arm is hypergeometric.
assert [drug.sum(), len(drug), placebo.sum(), len(placebo)] == [27, 295, 52, 307]
assert [trial["site"].nunique(), len(site), round(100 * observed)] == [4, 164, -8]
assert 0.5 < ratio.estimate < 0.6
exact_tail = stats.hypergeom.cdf(27, 602, 79, 295)
p_error = 2 * np.sqrt(exact_tail * (1 - exact_tail) / 9999)
assert np.isclose(hp.permutation_test(drug, placebo).pvalue, 2 * exact_tail)
assert round(2000 * exact_tail) == 6
assert abs(p_value - 2 * exact_tail) < 3 * p_error
assert abs(differences.mean()) < 3 * differences.std() / 100
for arm in [drug, placebo]:
    wilson = stats.binomtest(arm.sum(), len(arm)).proportion_ci(method="wilson")
    assert np.allclose([*hp.bootstrap(arm, statistic=np.mean, rng=1).interval()], wilson)

# A useless drug: three standard errors of a count of 50 are about 21.
assert 50 - 21 < sum(by_shuffles) < sum(by_formula) <= 50

# The test and the interval.
assert effect.interval().high < 0
assert ratio.interval().high < 1
assert np.allclose([*effect.interval()], [*effect.interval("percentile")], atol=0.003)
assert np.allclose([*ratio.interval()], [*ratio.interval("percentile")], atol=0.02)
assert observed < np.percentile(differences, 2.5)
assert np.percentile(effect.replicates, 97.5) < 0
assert np.isclose(differences.std(), effect.standard_error, rtol=0.05)

# The mice.
welch_test = stats.ttest_ind(treated, control, equal_var=False)
assert np.isclose(hp.welch_t(treated, control), welch_test.statistic)
every_split = stats.permutation_test((treated, control), hp.welch_t, n_resamples=np.inf)
assert np.isclose(mouse_test.pvalue, every_split.pvalue)
assert [round(end / 30) for end in gain.interval()] == [-1, 3]
assert treated.std() > 1.5 * control.std()
assert 0 < hp.permutation_test(treated, control, rng=1).pvalue - mouse_test.pvalue < 0.05

# The cards.
assert sorted(treated) == [16, 23, 38, 94, 99, 141, 197]
assert sorted(control) == [10, 27, 31, 40, 46, 50, 52, 104, 146]
assert days.sum() == 1114
card_splits = stats.permutation_test((treated, control), hp.mean_difference, n_resamples=np.inf)
assert round(2 / card_splits.pvalue) == 7
assert np.mean(np.abs(card_splits.null_distribution) < 90) > 0.999
assert n_beyond == 1

# The contest. Each row holds the plain shuffle, the shuffle of Welch's t, and the ordinary test.
alike, unequal, skewed = (np.array(row) for row in contest.values())
assert np.allclose(alike[:2], 0.05, atol=0.015)
assert alike[2] > 0.09
assert round(1 / unequal[0]) == 4
assert unequal[2] < unequal[1] < 0.12
assert abs(unequal[2] - 0.05) < 0.015
assert skewed.min() > 0.08
assert abs(with_safeguard - 0.05) < 0.015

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
no_effect, with_effect = rejected.values()  # each is doubling, and then absolute value
assert no_effect[1] < no_effect[0]
assert with_effect[1] < 0.5 < with_effect[0]

# Adding one. The true rate is 1/21, which is below 5%.
assert abs(np.mean((counts + 1) / 21 <= 0.05) - 1 / 21) < 3 * np.sqrt(0.05 * 0.95 / 20_000)
assert np.mean(counts / 20 <= 0.05) > 0.085

# The familiar tests, and the association.
assert np.isclose(by_ranks.pvalue, stats.mannwhitneyu(treated, control).pvalue)
assert np.isclose(smoking.pvalue, fisher.pvalue)
assert as_large < 30
assert hp.permutation_test(lsat, gpa, scheme="pairings", rng=1).pvalue < 0.05

# SciPy and R. R's interval is the estimate, give or take 1.96 standard errors.
assert np.isclose(by_scipy.statistic, observed)
assert abs(by_scipy.pvalue - 2 * exact_tail) < 3 * p_error
assert np.isclose(scipy_ratio.relative_risk, ratio.estimate)
assert np.allclose(scipy_ratio.confidence_interval(), [*ratio.interval()], atol=0.01)
assert abs(in_r["difference"] - observed) < 0.00005
assert abs(in_r["p"] - 2 * exact_tail) < 3 * p_error
margin = 1.96 * np.sqrt(np.var(drug) / 295 + np.var(placebo) / 307)
ends_in_r = [in_r["low"], in_r["high"]]
assert np.allclose(ends_in_r, [observed - margin, observed + margin], atol=0.0001)
assert np.allclose(ends_in_r, [*effect.interval()], atol=0.001)

"""The claims of lesson 11, checked in its kernel."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

import helpers as hp

# Leverage and both standard errors are those of statsmodels.
textbook = smf.ols(formula, babies).fit()
influence = textbook.get_influence()
assert np.allclose(leverage(birth), influence.hat_matrix_diag)
assert np.allclose(residuals(birth, later) / (1 - leverage(birth)), influence.resid_press)
classical, robust = standard_errors(birth, later)
assert np.allclose([classical, robust], [textbook.bse.iloc[1], textbook.HC3_se.iloc[1]])
assert np.isclose(follows, 10 * leverage(ages)[4])
assert np.isclose(miss / (1 - leverage(ages)[4]), miss_without)

# Baby A is the lightest, has the most leverage and a large residual, and steepens the line.
assert birth.argmin() == leverage(birth).argmax() == 0
assert abs(residuals(birth, later)[0]) > residuals(birth, later).std(ddof=2)
assert slope(birth[1:], later[1:]) < slope(birth, later)

# The lesson's bootstraps are those of helpers.
assert np.isclose(np.std(case_slopes), by_scheme["case"].std(), rtol=0.04)
assert np.isclose(np.std(wild_slopes), by_scheme["wild"].std(), rtol=0.05)
assert classical < np.std(wild_slopes) < robust
own = np.random.default_rng(0)
for scheme, outcomes in {"residual": residual_outcomes, "parametric": parametric_outcomes}.items():
    slopes = [slope(birth, outcomes(birth, later, own)) for _ in range(1000)]
    assert np.isclose(np.std(slopes), by_scheme[scheme].std(), rtol=0.08)
    assert by_scheme[scheme].std() < min(by_scheme["case"].std(), by_scheme["wild"].std())

# The slider.
_, true_error, errors = noisy_study("at both ends", 1)
assert np.allclose(errors, true_error, rtol=0.15)
for noisiest, direction in [("at both ends", -1), ("in the middle", 1)]:
    _, true_error, errors = noisy_study(noisiest, 10)
    off_by = np.array(errors) - true_error
    assert direction * off_by[0] > np.abs(off_by[1:]).max()

# The contest's fast "default" is the interval of helpers.
for x, y in zip(at_birth[:6], afterwards[:6]):
    study = pd.DataFrame({"x": x, "y": y})
    default = hp.bootstrap_regression("y ~ x", study, n_resamples=4000, rng=1).interval()
    ends = five_intervals(x, y, np.random.default_rng(1), 4000)["default"]
    assert np.allclose(ends, [default.low["x"], default.high["x"]], atol=0.01 * np.ptp(ends))
assert abs(contest["equal spread", "classical t"][0] - 0.95) < 0.015
assert contest["lighter babies vary more", "classical t"][0] < 0.9
for world in ["equal spread", "lighter babies vary more"]:
    assert contest[world, "case, percentile"][0] < 0.92
    assert contest[world, "wild, percentile"][0] < 0.92
    assert abs(contest[world, "robust (HC3) t"][0] - 0.95) < 0.02
    assert 0.92 < contest[world, "default"][0] < contest[world, "robust (HC3) t"][0]
    assert contest[world, "default"][1] < contest[world, "robust (HC3) t"][1]

# The confounder.
for terms, grams in [("", -265), (" + race", -387)]:
    model = "birth_weight_g ~ smoker + mother_weight_lb + hypertension" + terms
    assert round(smf.ols(model, births).fit().params["smoker"]) == grams
assert set(births.groupby("race")[["smoker", "birth_weight_g"]].mean().idxmax()) == {"white"}

# The households.
assert round(food_errors["wild"] / food_errors["residual"]) == 4
assert np.isclose(food_errors["residual"], food_errors["classical"], rtol=0.05)
by_residuals, by_signs, by_formula = food_coverage.values()
assert abs(by_residuals - 0.5) < 0.07
assert 0.8 < by_signs < 0.92 < by_formula

# The strange baby, and the studentized interval.
assert np.mean(~has_strange) > 1 / 3
assert strange["case"][~has_strange].mean() > 0.5 > 0 > strange["case"][has_strange].mean()
assert round(np.ptp(studentized) / np.ptp(np.percentile(case_slopes, [2.5, 97.5]))) == 2
assert np.mean(np.array(has_lightest)[np.array(t_values) < multipliers[1]]) < 0.1
assert births["low_birth_weight"].mean() > 0.3

# statsmodels and R agree with the robust t interval by hand. R rounds to two decimals.
by_hand = slope(birth, later) + stats.t.ppf([0.025, 0.975], 12) * standard_errors(birth, later)[1]
assert np.allclose(by_statsmodels, by_hand)
assert abs(in_r["slope"] - slope(birth, later)) < 0.005
assert np.allclose([in_r["robust_low"], in_r["robust_high"]], by_hand, atol=0.005)

# Each end has a Monte Carlo error of about 0.009, so two runs differ by under 0.04.
for theirs in by_scipy.confidence_interval, [in_r["case_low"], in_r["case_high"]]:
    assert np.allclose(theirs, np.percentile(case_slopes, [2.5, 97.5]), atol=0.04)

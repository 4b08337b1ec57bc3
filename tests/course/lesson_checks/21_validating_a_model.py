"""The claims of lesson 21, checked in its kernel."""

import json

import numpy as np
import pytest
import statsmodels.api as sm

import helpers as hp
from helpers.core.datasets import COURSE_ROOT

entries = json.loads((COURSE_ROOT / "tests/reference/clinical.json").read_text("utf-8"))["entries"]
clinical = {entry["id"]: entry for entry in entries}


def assert_agrees_with_r(entry, n_resamples=None, **found):
    """R's values are exact, or have tolerances for 10,000 resamples."""
    for name, value in found.items():
        tolerance = None
        if n_resamples:
            tolerance = clinical[entry]["tolerance"][name] * np.sqrt(10_000 / n_resamples)
        expected = float(clinical[entry]["values"][name])
        assert value == pytest.approx(expected, abs=tolerance), (entry, name, value)


# The quick fit is statsmodels' fit.
assert model == pytest.approx(sm.Logit(y, sm.add_constant(x)).fit(disp=False).params, abs=1e-6)
for function, predictors in (fit_logistic, x), (auc, x[:, 1]):
    with pytest.raises(ValueError, match="outcome must be"):
        function(predictors, y + 1)
assert calibration_slope(model, x, y) == pytest.approx(1)
assert_agrees_with_r(
    "pancreatitis_model", apparent_c=c_statistic(model, x, y), tenfold_c=ten_fold_c(x, y)
)

# The slider, which starts at a sample of middling slope.
assert smokers_x.shape == (1613, 10)
gaps = {100: [], 1600: []}
true_slopes = {100: [], 1600: []}
for n in gaps:
    for seed in range(1, 9):
        rows = np.random.default_rng(seed).choice(1613, size=n)
        sample = smokers_x[rows], smokers_y[rows]
        built = fit_logistic(*sample)
        gaps[n].append(c_statistic(built, *sample) - c_statistic(built, smokers_x, smokers_y))
        true_slopes[n].append(calibration_slope(built, smokers_x, smokers_y))
assert np.median(gaps[100]) > 0.05 > np.abs(gaps[1600]).max()
assert np.median(true_slopes[100]) < 0.7 < 0.9 < np.median(true_slopes[1600])
assert true_slopes[100][3] == pytest.approx(np.median(true_slopes[100]), abs=0.05)

# The optimism bootstrap, and the choice of predictors.
assert c_statistic(refitted, x[drawn], y[drawn]) < c_statistic(refitted, x, y)
assert_agrees_with_r("pancreatitis_optimism", 1000, c=fixed_c)
assert_agrees_with_r("pancreatitis_optimism", 500, slope=slopes.replicates.mean())
assert_agrees_with_r("pancreatitis_optimism_with_selection", 1000, c=repeated_c)
assert once_c > fixed_c + 0.02
assert abs(repeated_c - fixed_c) < 0.01
assert candidates.shape[1] == 20
assert same_five < 0.2
assert picks.mean(axis=0)[ours].min() > picks.mean(axis=0)[~ours].max()
assert quick_choose_and_fit(candidates, y) == pytest.approx(choose_and_fit(candidates, y))
apparent, once, repeated = (np.mean(values) - 0.5 for values in no_signal.values())
assert 0 < repeated < apparent / 2 < once < apparent

# Another hospital.
assert [home.sum(), away.sum(), len(y) - home.sum() - away.sum()] == [413, 164, 25]
assert_agrees_with_r(
    "pancreatitis_model",
    external_c=ranking.estimate,
    external_predicted=risks.mean(),
    external_observed=y[away].mean(),
    external_slope=calibration_slope(indiana_model, x[away], y[away]),
)
shift = clinical["pancreatitis_model"]["values"]["external_intercept"]
assert updated[0] - indiana_model[0] == pytest.approx(shift, abs=0.001)
assert ratio.interval().low > 1

# Cross-validation.
# Heavy weights leave the penalty no say, in every version of scikit-learn.
unpenalised = LogisticRegression(solver="newton-cholesky", class_weight={0: 1e9, 1: 1e9})
in_turn = hp.cross_validate(unpenalised, (x, y), folds=np.arange(len(y)) % 10)
assert auc(in_turn.predictions, y) == pytest.approx(ten_fold_c(x, y), abs=0.001)
assert set(SelectKBest(k=5).fit(candidates, y).get_support(True)) == set(best_five(candidates, y))
by_plan = [np.mean(scores) for scores in by_folds.values()]
assert by_plan == pytest.approx([fixed_c, once_c, repeated_c], abs=0.02)
assert by_plan[1] > by_plan[2]
bias = misses.mean()
assert -bias["apparent"] / 2 < bias["cross-validation"] < 0 < bias["optimism bootstrap"]
assert bias["optimism bootstrap"] < bias["apparent"] / 2

# Pooling the folds is the main reason why cross-validation is too low.
replay = np.random.default_rng(2)
lost_by_pooling = []
fold = np.arange(150) % 10
for _ in range(150):
    rows = replay.choice(1613, size=150)
    some_x, some_y = smokers_x[rows], smokers_y[rows]
    within_folds = []
    for k in range(10):
        if np.ptp(some_y[fold == k]) > 0:
            built = fit_logistic(some_x[fold != k], some_y[fold != k])
            within_folds.append(c_statistic(built, some_x[fold == k], some_y[fold == k]))
    lost_by_pooling.append(np.mean(within_folds) - ten_fold_c(some_x, some_y))
assert np.mean(lost_by_pooling) > -bias["cross-validation"] / 2

# The slider's first sample holds few deaths, and all of its dots lie above the diagonal.
rows = np.random.default_rng(4).choice(1613, size=100)
assert smokers_y[rows].mean() < smokers_y.mean() - 0.03
predicted = expit(log_odds(fit_logistic(smokers_x[rows], smokers_y[rows]), smokers_x))
for fifth in np.array_split(np.argsort(predicted, kind="stable"), 5):
    assert smokers_y[fifth].mean() > predicted[fifth].mean()

# The standard tools, within rounding and four Monte Carlo errors of a mean.
assert apparent_c == pytest.approx(c_statistic(model, x, y))
assert in_r["apparent"] == pytest.approx(apparent_c, abs=0.0005)
assert abs(apparent_c - np.mean(c_gaps) - fixed_c) < 4 * np.std(c_gaps) * np.sqrt(1 / 300 + 0.001)
assert abs(in_r["corrected"] - fixed_c) < 0.0005 + 4 * np.std(c_gaps) * np.sqrt(2 / 1000)
allowed = 0.0005 + 4 * slopes.standard_error * np.sqrt(1 / 500 + 1 / 1000)
assert abs(in_r["slope"] - slopes.replicates.mean()) < allowed

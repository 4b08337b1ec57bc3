"""The claims of lesson 4, checked in its kernel."""

import numpy as np
from sklearn.neighbors import KNeighborsRegressor

import helpers as hp

assert (len(study), len(future)) == (200, 1366)

# With no ties among the distances, the lesson's loop agrees with helpers and scikit-learn.
untied = first + np.random.default_rng(0).uniform(0, 0.001, 200)
by_helpers = hp.cross_validate(KNeighborsRegressor(5), (untied, later), folds=folds)
assert np.isclose(cross_validate(untied, later, 5, folds) ** 2, by_helpers.mse)
assert rmse(later, predict(untied, later, untied, 1)) == 0

# In the doctor's study, one neighbour overfits, and 10 to 20 are best.
own_training = [rmse(later, predict(first, later, first, k)) for k in ks]
own_held_out = [cross_validate(first, later, k, folds) for k in ks]
assert np.all(np.diff(own_training) > 0)
assert round(rmse(future_later, predict(first, later, future_first, 1)) / own_training[0]) == 2

# Over many studies, cross-validation follows the future error, and the training error is too low.
assert np.all(np.diff(training) > 0)
for errors in own_held_out, held_out, in_future:
    assert {ks[i] for i in np.argsort(errors)[:2]} == {10, 20}
    assert min(errors[0], errors[-1]) > 1.25 * min(errors)
assert np.all(training < in_future)
assert np.argmax(in_future - training) == 0
assert np.allclose(held_out, in_future, rtol=0.05)
assert np.all(np.abs(held_out - in_future)[:5] < (in_future - training)[:5])
assert held_out[-1] > in_future[-1]

# The line has the lowest score, but neither paired interval is clear of zero.
assert round(np.sqrt(line.mse)) == 8
assert 0.95 * rmse(later, first) < np.sqrt(line.mse) < min(*own_held_out, rmse(later, first))
assert gap.interval().low < 0 < gap.interval().high
against_neighbours = hp.bootstrap(
    later, line.predictions, neighbours, statistic=difference, paired=True, rng=1
)
assert against_neighbours.interval().low < 0 < against_neighbours.interval().high
assert np.corrcoef((later - line.predictions) ** 2, (later - neighbours) ** 2)[0, 1] > 0.5

# Risks from age.
brier = {k: cross_validate(age, died, k, folds) ** 2 for k in [1, 5, 20, 150]}
assert min(brier, key=brier.get) == 20
assert brier[20] < 0.85 * died.var() < died.var() < brier[1]

# Leakage.
assert max(with_leak) < baseline < min(np.mean(repaired), np.median(repaired))
assert np.mean(with_leak) < 0.8 * baseline

# The classifier: its predictions are risks, and a deep tree loses to the baseline.
assert (len(deaths), deaths.sum()) == (1629, 318)
by_depth = {
    depth: hp.cross_validate(tree.set_params(max_depth=depth), (predictors, deaths), rng=1)
    for depth in [1, 2, 3, 5, 10]
}
assert set(sorted(by_depth, key=lambda depth: by_depth[depth].mse)[:2]) == {2, 3}
assert by_depth[10].mse > deaths.var()
assert np.all((by_depth[2].predictions > 0) & (by_depth[2].predictions < 1))

# The bootstrap's two scores agree with cross-validation.
honest = [training_error + np.mean(optimism), np.mean(out_of_bag), np.sqrt(line.mse)]
assert np.ptp(honest) < 0.1
assert 0 < min(honest) - training_error < 0.2

# Ten folds remove most of the luck of one split.
assert np.std(by_folds) < np.std(by_split) / 5

# Leverage.
assert np.isclose(residual / (1 - leverage), 130 - predict_at_80(ages[:4], pressures[:4]))
assert round(residual / (1 - leverage)) == -10

# The crash: degrees 8 and 15 win only by their luck with the last row.
mean_squares = measures["mean squared error"]
assert degrees[mean_squares[:12].argmin()] == 8
assert degrees[mean_squares.argmin()] == 15
last_miss = dict(zip(degrees, sizes[:, -1]))
for degree in 8, 15:
    assert 2 * last_miss[degree] < min(last_miss[degree - 1], last_miss[degree + 1])
assert measures["mean absolute error"][:12].argmin() + 1 == 12

# Sorted rows, and another population.
assert cross_validate(first[order], later[order], 10, np.sort(folds)) > 1.1 * own_held_out[3]
assert older["weight_change_kg"].mean() < 0 < younger["weight_change_kg"].mean()
assert np.mean(borrowed - older["later_kg"]) > 5

# scikit-learn and R choose other folds. Allow three SDs of the difference between two choices.
shuffler = np.random.default_rng(0)
other_folds = [shuffler.permutation(folds) for _ in range(50)]
of_line = [hp.cross_validate("later_kg ~ weight_kg", study, folds=f).mse for f in other_folds]
of_neighbours = [cross_validate(first, later, 20, f) for f in other_folds]
for theirs in by_sklearn["line"], in_r["line"]:
    assert abs(theirs - np.sqrt(line.mse)) < 3 * np.sqrt(2) * np.std(np.sqrt(of_line))
assert abs(by_sklearn["20 neighbours"] - own_held_out[4]) < 3 * np.sqrt(2) * np.std(of_neighbours)
assert abs(in_r["baseline"] - rmse(later, first)) < 0.005

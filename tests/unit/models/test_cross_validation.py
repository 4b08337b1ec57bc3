import pickle
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers as hp
from helpers.models import cross_validation
from helpers.models.least_squares import LeastSquares

BIRTHS = hp.load_data("low_birth_weight")


def test_cross_validation_of_a_model_object_matches_scikit_learn():
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    x, y, folds = (
        BIRTHS[["mother_age_years", "smoker"]],
        BIRTHS.hypertension | BIRTHS.low_birth_weight,
        np.arange(189) % 5,
    )
    model = LogisticRegression()
    ours = hp.cross_validate(model, (x, y), folds=folds)
    risks = cross_val_predict(model, x, y, cv=PredefinedSplit(folds), method="predict_proba")[:, 1]
    assert ours.predictions == approx(risks)
    assert ours.mse == approx(np.mean((y - risks) ** 2))
    calls = cross_val_predict(model, x, y, cv=PredefinedSplit(folds))
    assert ours.error_rate == approx(np.mean(calls != y))
    assert not hasattr(model, "coef_")


def test_a_row_that_cannot_be_predicted_is_counted():
    table = pd.DataFrame({"g": list("aaabbbc"), "y": [1, 2, 3, 5, 6, 7, 20]})
    with pytest.warns(hp.ResamplingWarning, match="1 of 7 predictions"):
        assert hp.cross_validate("y ~ g", table, folds="loo").mse == approx(1.5)


def test_leave_one_out_r_squared():
    table = pd.DataFrame({"x": range(1, 7), "y": [5, 1, 4, 2, 6, 3]})
    result = hp.cross_validate("y ~ x", table, folds="loo")
    assert (result.mse, result.r2) == approx((6.974, -1.391), abs=5e-4)


def test_sorted_rows_are_shuffled_into_folds():
    result = hp.cross_validate(
        "y ~ 1", pd.DataFrame({"y": range(1, 7)}), folds=3, repeats=1000, rng=1
    )
    assert result.mse == approx(35 / 8, abs=5 * result.mse_by_repeat.std() / np.sqrt(1000))


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_leave_one_out_by_leverage(rng):
    from sklearn.linear_model import LinearRegression

    table = pd.DataFrame({"x": [*rng.normal(size=11), 1e5], "y": rng.normal(size=12)})
    fast = hp.cross_validate("y ~ x", table, folds="loo")
    plain = hp.cross_validate(LinearRegression(), table, response="y", folds="loo")
    assert fast.predictions == approx(plain.predictions)


@pytest.mark.parametrize(("case", "folds"), [("loocv", "loo"), ("tenfold", np.arange(133) % 10)])
def test_cross_validation(case, folds, agrees):
    crash = hp.load_data("helmet_crash")
    errors = {
        f"degree_{k}": hp.cross_validate(
            f"acceleration_g ~ poly(time_ms, {k})", crash, folds=folds
        ).mse
        for k in range(1, 13)
    }
    agrees(f"helmet_{case}", errors)


@pytest.fixture
def noise(rng):
    columns = {"y": rng.normal(size=30), "x": rng.exponential(size=30), "a b": rng.normal(size=30)}
    return pd.DataFrame(columns).assign(g=np.arange(30) // 2)


def by_hand(terms, table, folds):
    """`terms(rows, training)` gives the columns for some rows, as learnt from the training rows."""
    predictions = np.empty(len(table))
    for fold in np.unique(folds):
        training, held_out = table[folds != fold], table[folds == fold]
        coefficients = np.linalg.lstsq(np.column_stack(terms(training, training)), training.y)[0]
        predictions[folds == fold] = np.column_stack(terms(held_out, training)) @ coefficients
    return predictions


def cubic_spline(rows, training):
    knots = training.x.quantile([1 / 3, 2 / 3])
    return [rows.x**k for k in range(4)] + [np.maximum(rows.x - knot, 0) ** 3 for knot in knots]


@pytest.mark.parametrize("folds", [np.arange(30), np.arange(30) % 3], ids=["loo", "3 folds"])
@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("poly(x, 3)", lambda new, old: [new.x**k for k in range(4)]),
        ("bs(x, df=5)", cubic_spline),
        ("0 + center(x)", lambda new, old: [new.x - old.x.mean()]),
        ("center(x):g", lambda new, old: [new.x**0, (new.x - old.x.mean()) * new.g]),
        ("C(x > x.median())", lambda new, old: [new.x**0, new.x > old.x.median()]),
        ("I(x > x[y > 0].mean())", lambda new, old: [new.x**0, new.x > old.x[old.y > 0].mean()]),
        (
            "I((`a b` - `a b`.min())**2)",
            lambda new, old: [new.x**0, (new["a b"] - old["a b"].min()) ** 2],
        ),
    ],
)
def test_terms_are_learnt_from_the_training_rows_alone(formula, terms, folds, noise):
    result = hp.cross_validate(f"y ~ {formula}", noise, folds=folds)
    assert result.predictions == approx(by_hand(terms, noise, folds))


@pytest.mark.parametrize("formula", ["y ~ poly(x, 3)", "scale(y) ~ center(x) * scale(g)", "y ~ x"])
def test_leave_one_out_needs_no_refit_where_leverage_is_exact(formula, noise):
    with mock.patch.object(cross_validation, "LeastSquares", wraps=LeastSquares) as fit:
        hp.cross_validate(formula, noise, folds="loo")
    assert fit.call_count == 1


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ I(y.groupby(g).transform('mean'))",
        "y ~ center(g.map(y.groupby(g).mean()))",
        "y ~ x.rank()",
        "y.rank() ~ x",
        "I(y > y.median()) ~ x",
    ],
)
def test_a_term_that_a_new_row_cannot_have_is_refused(formula, noise):
    with pytest.raises(ValueError, match="depends on other rows"):
        hp.cross_validate(formula, noise)


def test_a_natural_spline_predicts_beyond_its_training_rows(noise):
    result = hp.cross_validate("I(2 * x) ~ cr(x, df=3, constraints='center')", noise, rng=1)
    assert result.predictions == approx(2 * noise.x.to_numpy())


def test_a_fitted_model_forgets_the_held_out_rows(rng):
    from sklearn.ensemble import RandomForestRegressor

    x, y = rng.normal(size=(100, 3)), rng.normal(size=100)
    forest = RandomForestRegressor(10, warm_start=True, random_state=0).fit(x, y)
    assert hp.cross_validate(forest, (x, y), folds=3, rng=1).r2 < 0


def test_a_classifier_is_scored_alike_however_its_two_classes_are_coded(noise):
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import SVC

    event = noise.y > 0
    for model, score in ((LogisticRegression(), "Brier score"), (SVC(), "proportion wrong")):
        results = [
            hp.cross_validate(model, (noise.x, y), folds=3, rng=1) for y in (event, 1 + 4 * event)
        ]
        assert results[0].mse == approx(results[1].mse)
        assert score in repr(pickle.loads(pickle.dumps(results[1])))
        with pytest.raises(ValueError, match="only on a yes/no outcome"):
            hp.cross_validate(model, (noise.x, noise.g % 3))


def test_an_event_that_training_never_saw_has_no_risk(noise):
    from sklearn.tree import DecisionTreeClassifier

    result = hp.cross_validate(DecisionTreeClassifier(), (noise.x, noise.g == 0), folds=noise.g)
    assert result.predictions[:2].tolist() == [0, 0]


@pytest.fixture
def visits(rng):
    table = pd.DataFrame({"patient": np.arange(120) // 3, "x": rng.normal(size=120)})
    return table.assign(y=1 * (table.x + rng.logistic(size=120) > 0))


@pytest.mark.parametrize("by_name", [True, False])
def test_groups_lie_whole_in_a_fold_and_the_auc_is_averaged_within_folds(by_name, visits):
    from sklearn.linear_model import LogisticRegression

    held_out = []

    class Spy(LogisticRegression):
        def predict_proba(self, x):
            assert list(x) == ["x"]
            held_out.append(visits[visits.x.isin(x.x)].assign(risk=super().predict_proba(x)[:, 1]))
            return super().predict_proba(x)

    data, groups = (visits, "patient") if by_name else (visits[["x", "y"]], visits.patient)
    result = hp.cross_validate(Spy(), data, response="y", groups=groups, folds=5, repeats=2, rng=1)
    assert [fold.patient.value_counts().tolist() for fold in held_out] == [[3] * 8] * 10
    pairs = [fold.merge(fold, how="cross").query("y_x > y_y") for fold in held_out]
    pairs = [own[own.patient_x != own.patient_y] for own in pairs]
    assert result.auc == approx(np.mean([np.mean(own.risk_x > own.risk_y) for own in pairs]))
    assert result.to_frame()["auc"].item() == result.auc
    assert "40 whole groups" in result.methods()


def test_a_formula_takes_groups_too(visits):
    by_group = hp.cross_validate("y ~ x", visits, groups="patient", folds="loo")
    assert by_group.mse == hp.cross_validate("y ~ x", visits, folds=visits.patient).mse
    assert hp.cross_validate("y ~ x", visits, folds="loo").auc is None
    with pytest.raises(ValueError, match="write groups='patient'"):
        hp.cross_validate("y ~ x", visits, folds="patient")
    with pytest.raises(ValueError, match="40 groups can't fill 41"):
        hp.cross_validate("y ~ x", visits, groups="patient", folds=41)


def test_folds_spread_the_events(rng):
    from sklearn.linear_model import LogisticRegression

    x = rng.normal(size=60)
    for seed in range(25):
        result = hp.cross_validate(LogisticRegression(), (x, np.arange(60) < 2), folds=5, rng=seed)
        assert result.n_undefined == 0
    with pytest.raises(ValueError, match="at least two folds"):
        hp.cross_validate(LogisticRegression(), (x, np.arange(60) < 1), folds=5)


def test_the_auc_of_groups_counts_only_pairs_from_different_groups(rng):
    ward = np.arange(600) // 30
    x = np.linspace(-2, 2, 20)[ward]
    wards = pd.DataFrame({"x": x, "y": 1 * (rng.random(600) < 1 / (1 + np.exp(-1.5 * x)))})
    gaps = x[wards.y == 1, None] - x[wards.y == 0]
    result = hp.cross_validate("y ~ x", wards, groups=ward, folds=5, repeats=20, rng=1)
    assert result.auc == approx(np.mean(gaps[gaps != 0] > 0), abs=0.03)
    assert hp.cross_validate("y ~ x", wards, groups=ward, folds="loo").auc is None


@pytest.mark.parametrize("option", ["groups", "folds"])
def test_a_column_that_is_given_as_labels_is_not_an_input(option, visits):
    from sklearn.linear_model import LinearRegression

    options = {"response": "y", option: visits.patient.to_numpy(), "rng": 1}
    with_id = hp.cross_validate(LinearRegression(), visits, **options)
    assert with_id.mse == hp.cross_validate(LinearRegression(), visits[["x", "y"]], **options).mse

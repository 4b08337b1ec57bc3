from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import helpers as hp
from helpers.models.least_squares import LeastSquares

X = np.array([3.0, 1, 4, 1, 5, 9, 2, 6, 5, 3])


BABIES = hp.load_data("baby_weights").set_axis(["x", "gain", "y"], axis=1)


LINES = {
    "baby": BABIES,
    "baby_outlier": pd.concat([BABIES, pd.DataFrame({"x": [71], "y": [318]})], ignore_index=True),
    "food": hp.load_data("food_spending").set_axis(["x", "y"], axis=1),
}


B = 20_000


def ideal(value):
    return pytest.approx(value, rel=0.04)


def test_a_row_with_no_cluster_can_be_dropped():
    table = pd.DataFrame({"y": X, "ward": [None, *"aaabbbccc"]})
    result = hp.bootstrap_regression("y ~ 1", table, clusters="ward", missing="drop", rng=1)
    assert (result.estimate["Intercept"], result.n_units) == (approx(X[1:].mean()), 3)


@pytest.mark.filterwarnings("ignore:With so few units")
def test_a_rare_level_is_reported():
    table = pd.DataFrame({"g": list("aaaabbbc"), "y": [1, 2, 3, 2, 5, 6, 7, 20]})
    with pytest.warns(hp.ResamplingWarning):
        result = hp.bootstrap_regression("y ~ g", table, rng=1)
    assert result.estimate["g[T.c]"] == approx(18)
    assert result.n_undefined / 10_000 == approx(0.370, abs=0.025)  # a or b can be absent too
    # The effect is 20 minus a mean of values from 1 to 3, never the 0 of a dropped term.
    assert result.replicates["g[T.c]"].dropna().between(17 - 1e-9, 19 + 1e-9).all()
    low, high = (end["g[T.c]"] for end in result.interval())
    assert (low, high) == (-np.inf, np.inf)
    assert "g[T.c] is absent from 34%" in repr(result)
    assert "rests on a single row" in repr(result)


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_a_large_offset_costs_no_digits(tmp_path):
    table = pd.DataFrame({"x": 1.7e9 + np.arange(6), "y": [1, 3, 2, 5, 4, 6]})
    np.save(tmp_path / "rows.npy", table.to_records(index=False))
    for source in (table, tmp_path / "rows.npy"):
        assert hp.regression_streaming("y ~ x", source).estimate["x"] == approx(31 / 35, rel=1e-12)
        sampled = hp.regression_by_sampling("y ~ x", source, rng=1)
        assert sampled.estimate["x"] == approx(31 / 35, abs=0.03)
    assert hp.bootstrap_regression("y ~ x", table, rng=1).estimate["x"] == approx(
        31 / 35, rel=1e-12
    )
    near_zero = table.assign(x=np.arange(6))
    errors = [hp.cross_validate("y ~ x", t, folds=3, rng=1).mse for t in (table, near_zero)]
    assert errors[0] == approx(errors[1], rel=1e-9)


@pytest.mark.parametrize("case", LINES)
def test_least_squares(case, agrees):
    fit = hp.regression_streaming("y ~ x", LINES[case])
    x = np.column_stack([np.ones(len(LINES[case])), LINES[case].x])
    found = {
        "intercept": fit.estimate["Intercept"],
        "slope": fit.estimate["x"],
        "intercept_se": fit.standard_error["Intercept"],
        "slope_se": fit.standard_error["x"],
        "t_low": fit.interval().low["x"],
        "t_high": fit.interval().high["x"],
        "slope_se_hc3": LeastSquares(x, LINES[case].y.to_numpy()).robust_errors()[1],
    }
    agrees(f"{case}_ols", found)


@pytest.mark.parametrize("case", LINES)
@pytest.mark.parametrize("scheme", ["case", "residual", "parametric", "wild"])
def test_regression_bootstrap(case, scheme, agrees):
    result = hp.bootstrap_regression(
        "y ~ x", LINES[case], scheme=scheme, residuals="raw", n_resamples=B, rng=1
    )
    low, high = result.interval("percentile")
    found = {
        "se": result.standard_error["x"],
        "percentile_low": low["x"],
        "percentile_high": high["x"],
    }
    agrees(f"{case}_{scheme}", found)


@pytest.mark.parametrize("case", LINES)
@pytest.mark.parametrize(
    ("scheme", "name"), [("residual", "residual_leverage_adjusted"), ("wild", "wild_hc2")]
)
def test_adjusted_residuals(case, scheme, name, reference):
    result = hp.bootstrap_regression("y ~ x", LINES[case], scheme=scheme, n_resamples=B, rng=1)
    assert result.standard_error["x"] == ideal(reference[f"{case}_ideal"]["values"][name])


def test_parametric_interval_with_the_smaller_divisor(reference):
    result = hp.bootstrap_regression("y ~ x", BABIES, scheme="parametric", n_resamples=B, rng=1)
    published = reference["baby_parametric_lecture_ideal"]["values"]
    width = 2 * stats.norm.ppf(0.975) * result.standard_error["x"] * np.sqrt(12 / 13)
    assert width == ideal(published["high"] - published["low"])


def test_clusters(agrees, reference):
    teeth, options = hp.load_data("dental_growth"), {"n_resamples": B, "rng": 1}
    mean = hp.bootstrap(
        teeth.distance_mm, statistic=np.mean, scheme=hp.Clusters(teeth.child), **options
    )
    options |= {"formula": "distance_mm ~ age_years", "data": teeth, "clusters": "child"}
    slope = hp.bootstrap_regression(**options).standard_error["age_years"]
    agrees("dental_cluster_bootstrap", {"mean_se": mean.standard_error, "slope_se": slope})
    wild = hp.bootstrap_regression(**options, scheme="wild", residuals="raw")
    robust = reference["dental_cluster_robust"]["values"]["slope_se_cluster"]
    assert wild.standard_error["age_years"] == ideal(robust)


HERE = Path(__file__).parent


@pytest.mark.parametrize("scheme", ["case", "wild"])
def test_one_treated_cluster_is_refused(scheme):
    table = pd.read_csv(HERE / "one_treated_site.csv")
    with pytest.raises(ValueError, match="'t' rests on a single cluster"):
        hp.bootstrap_regression("y ~ t", table, clusters="site", scheme=scheme)


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@pytest.mark.parametrize("scheme", ["case", "wild"])
def test_two_treated_clusters_give_about_one_degree_of_freedom(scheme, rng):
    means = np.array([9.0, 5, *rng.normal(size=18)])
    table = pd.DataFrame({"site": range(20), "t": np.arange(20) < 2, "y": means}).loc[
        np.arange(60) // 3
    ]
    fit = hp.bootstrap_regression(
        "y ~ t", table, clusters="site", scheme=scheme, n_resamples=400, rng=1
    )
    low, high = fit.interval()
    welch = stats.ttest_ind(means[:2], means[2:], equal_var=False).confidence_interval()
    assert 0.6 < (high["t"] - low["t"]) / np.ptp(welch) < 1.1


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_a_term_for_each_cluster_leaves_the_slope_its_interval():
    table = pd.read_csv(HERE / "site_terms.csv")
    fit = hp.bootstrap_regression("y ~ x + site", table, clusters="site", n_resamples=1500, rng=1)
    low, high = fit.interval()
    assert (fit.estimate["x"], fit.standard_error["x"]) == approx((1.875, 0.21), abs=0.015)
    assert 1.2 < low["x"] < high["x"] < 2.6
    assert high["site[T.B]"] == np.inf


def test_a_term_that_uses_other_rows_is_refused_by_cases():
    with pytest.raises(ValueError, match="depends on all the rows"):
        hp.bootstrap_regression("y ~ center(x)", BABIES)


@pytest.mark.parametrize(
    "scheme", [hp.Strata("sex"), hp.Clusters("child", strata="sex"), hp.CircularBlocks(4)]
)
def test_a_scheme_draws_the_same_rows_for_every_method(scheme):
    teeth = hp.load_data("dental_growth").eval("squared = age_years ** 2")
    options = {"scheme": scheme, "n_resamples": 50, "rng": 1}
    plain = hp.bootstrap(
        teeth, statistic=lambda t: np.polyfit(t.age_years, t.distance_mm, 1)[0], **options
    )
    fit = hp.bootstrap_regression("distance_mm ~ age_years", teeth, **options)
    paths = hp.mediation(
        teeth, exposure="age_years", mediators="squared", outcome="distance_mm", **options
    )
    assert list(fit.replicates["age_years"]) == approx(plain.replicates)
    assert list(paths.replicates["total"]) == approx(plain.replicates)

"""The methods of lessons 10-17 against values computed independently in R."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import helpers as hp

B = 20_000
BABIES = hp.load_data("baby_weights").set_axis(["x", "gain", "y"], axis=1)
LINES = {
    "baby": BABIES,
    "baby_outlier": pd.concat([BABIES, pd.DataFrame({"x": [71], "y": [318]})], ignore_index=True),
    "food": hp.load_data("food_spending").set_axis(["x", "y"], axis=1),
}


def ideal(value):
    return pytest.approx(value, rel=0.04)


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
        "slope_se_hc3": hp.least_squares.LeastSquares(x, LINES[case].y.to_numpy()).robust_errors()[
            1
        ],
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


@pytest.mark.parametrize(
    ("name", "scheme"),
    [
        ("ordinary", None),
        ("bayesian", hp.Bayesian()),
        ("smooth", hp.Smooth(20)),
        ("exponential", hp.Parametric(stats.expon)),
        ("exponential", hp.Parametric(lambda x, rng: rng.exponential(x.mean(), len(x)))),
    ],
)
def test_other_schemes(name, scheme, reference):
    expected = reference["aircondit_mean_ideal"]["values"]
    hours = hp.load_data("aircondit").interval_hours
    result = hp.bootstrap(hours, statistic=np.mean, scheme=scheme, n_resamples=B, rng=1)
    assert result.standard_error == ideal(expected[f"{name}_se"])
    if name == "exponential":
        ends = expected["exponential_low"], expected["exponential_high"]
        assert tuple(result.interval("percentile")) == ideal(ends)


@pytest.mark.parametrize("length", [3, 6])
@pytest.mark.parametrize(
    ("name", "blocks"),
    [
        ("moving", hp.MovingBlocks),
        ("circular", hp.CircularBlocks),
        ("stationary", hp.StationaryBlocks),
    ],
)
def test_blocks(length, name, blocks, agrees, reference):
    series = hp.load_data("luteinizing_hormone").hormone_level
    result = hp.bootstrap(series, statistic=np.mean, scheme=blocks(length), n_resamples=B, rng=1)
    agrees(f"hormone_mean_block{length}", {f"{name}_se": result.standard_error})
    limit = reference[f"hormone_mean_block{length}_ideal"]["values"][f"{name}_se"]
    assert result.standard_error == ideal(limit)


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


def test_gaussian_process(agrees, reference):
    crash, expected = hp.load_data("helmet_crash"), reference["helmet_gaussian_process"]["values"]
    settings = {"length_scale": 5, "signal_sd": 45, "noise_sd": 22, "prior_mean": 0}
    result = hp.gaussian_process_bootstrap(
        crash.time_ms,
        crash.acceleration_g,
        at=expected["time_ms"],
        n_resamples=B,
        rng=1,
        **settings,
    )
    found = {
        "mean": list(result.estimate),
        "log_marginal_likelihood": result.log_marginal_likelihood,
    }
    agrees("helmet_gaussian_process", found)
    assert list(result.standard_error) == ideal(expected["sd"])


def test_quantities_of_interest(agrees):
    terms = "mother_age_years + mother_weight_lb + smoker + hypertension + uterine_irritability"
    fit = smf.logit(f"low_birth_weight ~ {terms}", hp.load_data("low_birth_weight")).fit(disp=0)
    agrees("birth_weight_logistic", {"coefficients": list(fit.params), "se": list(fit.bse)})
    found = {}
    for name, setting in (
        ("smoker", {"at": {"smoker": 1}}),
        ("difference", {"change": {"smoker": (0, 1)}}),
    ):
        result = hp.quantities_of_interest(fit, n_draws=B, rng=1, **setting)
        found[f"{name}_mean"] = result.replicates.mean()
        found[f"{name}_low"], found[f"{name}_high"] = result.interval()
    agrees("birth_weight_simulated_risk", found)


def beyond_30_weeks(weeks, relapsed, axis=-1):
    survival = np.ones(weeks.shape[:-1])
    for week in np.unique(weeks[weeks <= 30]):
        at_risk = np.maximum((weeks >= week).sum(axis), 1)
        survival *= 1 - ((weeks == week) * relapsed).sum(axis) / at_risk
    return survival


def test_censored_times(agrees):
    trial = hp.load_data("leukaemia_remission")
    for name, arm in trial.groupby("group"):
        result = hp.bootstrap(
            arm.remission_weeks,
            arm.relapsed,
            statistic=beyond_30_weeks,
            paired=True,
            n_resamples=B,
            rng=1,
        )
        agrees("leukaemia_survival", {f"{name}_s30": result.estimate})
        agrees("leukaemia_bootstrap", {f"{name}_se": result.standard_error})


def test_log_rank_permutation(agrees):
    trial = hp.load_data("leukaemia_remission")
    weeks, relapsed = trial.remission_weeks.to_numpy(), trial.relapsed.to_numpy()
    by_then = weeks[:, None] >= weeks
    scores = relapsed - by_then @ (relapsed / by_then.sum(axis=0))
    treated = trial.group == "maintained"
    result = hp.permutation_test(scores[treated], scores[~treated], alternative="absolute")
    agrees("leukaemia_logrank_permutation", {"p_two_sided_abs": result.pvalue})


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("indirect_influence", "via presumed_influence"),
        ("indirect_importance", "via issue_importance"),
        ("indirect_total", "total indirect"),
        ("contrast", "presumed_influence minus issue_importance"),
    ],
)
def test_mediation(name, label, agrees):
    result = hp.mediation(
        hp.load_data("media_influence"),
        exposure="front_page",
        mediators=["presumed_influence", "issue_importance"],
        outcome="reaction",
        n_resamples=B,
        rng=1,
    )
    agrees(
        "mediation_paths", {name: result.estimate[label], **result.estimate[["direct", "total"]]}
    )
    found = {"se": result.standard_error[label]}
    for method in ("percentile", "bca"):
        found[f"{method}_low"], found[f"{method}_high"] = (
            end[label] for end in result.interval(method)
        )
    agrees(f"mediation_{name}", found)

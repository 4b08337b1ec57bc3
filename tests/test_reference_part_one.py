"""The methods of lessons 1-9 against values computed independently in R."""

import numpy as np
import pytest
from scipy import stats

import helpers as hp
from helpers import intervals

B = 20_000  # the size of run that the stored tolerances are for


def ratio(y, z, axis=-1):
    return y.mean(axis) / z.mean(axis)


def ratio_error(y, z, axis=-1):
    residuals = y - ratio(y, z)[..., None] * z
    return np.sqrt((residuals**2).sum(axis)) / np.abs(z.sum(axis))


def variance_error(x, axis=-1):
    squares = (x - x.mean(axis, keepdims=True)) ** 2
    return squares.std(axis) / np.sqrt(x.shape[-1])


def correlation_error(x, y, axis=-1):
    u, w = ((v - v.mean(axis, keepdims=True)) / v.std(axis, keepdims=True) for v in (x, y))
    r = (u * w).mean(axis, keepdims=True)
    return np.sqrt(((u * w - r * (u**2 + w**2) / 2) ** 2).sum(axis)) / x.shape[-1]


def columns(name, *expressions):
    table = hp.load_data(name)
    return [table.eval(expression) for expression in expressions]


def groups(name, by, column):
    return [values for _, values in hp.load_data(name).groupby(by, sort=False)[column]]


PATCH = columns("hormone_patch", "new_patch - old_patch", "old_patch - placebo")
CASES = {
    "law_correlation": (columns("law_school", "lsat", "gpa"), hp.correlation, correlation_error),
    "aircondit_mean": (columns("aircondit", "interval_hours"), np.mean, None),
    "spatial_variance": (columns("spatial_test", "score_a"), np.var, variance_error),
    "patch_ratio": (PATCH, ratio, ratio_error),
    "city_ratio": (columns("city", "pop_1930_thousands", "pop_1920_thousands"), ratio, ratio_error),
    "bilirubin_mean": (columns("liver_trial", "bilirubin_mg_dl"), np.mean, None),
}
MICE = groups("mouse_survival", "group", "survival_days")
HEIGHTS = groups("heights", "sex", "height_cm")


def summary(result, level, standard_error=None):
    found = {"se": result.standard_error, "bias": result.bias}
    for method in ("percentile", "basic", "normal", "bca", "studentized"):
        options = {"standard_error": standard_error} if method == "studentized" else {}
        found[f"{method}_low"], found[f"{method}_high"] = result.interval(method, level, **options)
    return found


@pytest.mark.parametrize("case", CASES)
def test_jackknife(case, agrees):
    samples, statistic, _ = CASES[case]
    result = hp.jackknife(*samples, statistic=statistic, paired=True)
    found = {
        "estimate": result.estimate,
        "jackknife_bias": result.bias,
        "jackknife_se": result.standard_error,
        "acceleration": intervals.acceleration([result.replicates[:, None]], np.zeros(1))[0],
    }
    agrees(f"{case}_jackknife", found)


@pytest.mark.parametrize(
    ("case", "percent"),
    [*((case, 95) for case in CASES), ("law_correlation", 90), ("spatial_variance", 90)],
)
def test_bootstrap_intervals(case, percent, agrees):
    samples, statistic, error = CASES[case]
    result = hp.bootstrap(*samples, statistic=statistic, paired=True, n_resamples=B, rng=1)
    agrees(f"{case}_bootstrap_{percent}", summary(result, percent / 100, error))


def test_population_correlation(agrees):
    agrees(
        "law_population",
        {"correlation": hp.correlation(*columns("law_school_population", "lsat", "gpa"))},
    )


def test_two_groups(agrees):
    options = {"statistic": hp.mean_difference, "paired": False}
    result = hp.bootstrap(*MICE, **options, n_resamples=B, rng=1)
    agrees("mouse_difference_bootstrap_95", summary(result, 0.95))
    jackknife = hp.jackknife(*MICE, **options)
    parts = np.split(jackknife.replicates[:, None], [7])
    found = {
        "estimate": result.estimate,
        "welch_se": jackknife.standard_error,
        "acceleration": intervals.acceleration(parts, np.zeros(1))[0],
    }
    agrees("mouse_difference_ideal", found)


@pytest.mark.parametrize(("name", "days"), [("treatment", MICE[0]), ("control", MICE[1])])
def test_median(name, days, agrees, reference):
    with pytest.warns(hp.ResamplingWarning, match="as for a median"):
        jackknife = hp.jackknife(days, statistic=np.median)
    agrees("mouse_median_ideal", {f"{name}_jackknife_se": jackknife.standard_error})
    ideal = reference["mouse_median_ideal"]["values"][f"{name}_bootstrap_se"]
    result = hp.bootstrap(days, statistic=np.median, n_resamples=B, rng=1)
    assert result.standard_error == pytest.approx(ideal, rel=0.07)


def ranked(x, y):
    return np.split(stats.rankdata(np.concatenate([x, y])), [len(x)])


TESTS = {
    "mouse_permutation": (MICE, "labels"),
    "mouse_mann_whitney": (ranked(*MICE), "labels"),
    "heights_permutation": (HEIGHTS, "labels"),
    "heights_mann_whitney": (ranked(*HEIGHTS), "labels"),
    "sleep_sign_flip": (
        columns("sleep_drugs", "extra_sleep_drug2_hours", "extra_sleep_drug1_hours"),
        "signs",
    ),
}
TAILS = {
    "p_greater": "greater",
    "p_less": "less",
    "p_two_sided_abs": "absolute",
    "p_two_sided_doubled": "two-sided",
}


@pytest.mark.parametrize("case", TESTS)
@pytest.mark.parametrize("name", TAILS)
def test_permutation(case, name, agrees, reference):
    samples, scheme = TESTS[case]
    options = {"scheme": scheme, "alternative": TAILS[name]}
    own = {"labels": lambda x, y: x.mean() - y.mean(), "signs": lambda d: d.mean()}[scheme]
    for statistic in (None, own):
        result = hp.permutation_test(*samples, statistic=statistic, **options)
        assert result.exact
        agrees(case, {name: result.pvalue, "arrangements": len(result.replicates)})
    simulated = hp.permutation_test(*samples, **options, exact=False, n_resamples=B, rng=1)
    entry = reference[case]
    assert abs(simulated.pvalue - entry["values"][name]) <= entry["tolerance_if_simulated"][name]


ASPIRIN = [np.repeat([1, 0], row) for row in hp.load_data("aspirin_trial").iloc[:, 1:].to_numpy()]
SMOKING = groups("low_birth_weight", "smoker", "low_birth_weight")[::-1]


@pytest.mark.parametrize(("case", "samples"), [("aspirin", ASPIRIN), ("smoking", SMOKING)])
def test_fisher_is_a_permutation_test(case, samples, reference):
    for side in ("less", "greater"):
        expected = reference[f"{case}_fisher"]["values"][f"p_{side}"]
        assert hp.permutation_test(*samples, alternative=side).pvalue == pytest.approx(
            expected, rel=1e-6
        )


def test_risk_ratio(agrees):
    result = hp.bootstrap(*ASPIRIN, statistic=ratio, paired=False, n_resamples=B, rng=1)
    low, high = result.interval("percentile")
    found = {"se": result.standard_error, "percentile_low": low, "percentile_high": high}
    agrees("aspirin_risk_ratio", found)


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


def test_days_above_the_strike(agrees):
    found = {
        "sigma_2_days_1_to_356": hp.expected_share_above(36, 0.01, 2, 40, n_steps=356),
        "sigma_2_days_1_to_365": hp.expected_share_above(36, 0.01, 2, 40, n_steps=365),
        "sigma_2_years_365_steps": hp.expected_share_above(
            36, 0.01, 2, 40, n_steps=365, dt=1 / 365
        ),
        "sigma_0_02_days_1_to_365": hp.expected_share_above(36, 0.01, 0.02, 40, n_steps=365),
    }
    agrees("call_option_days", found)


def test_index_returns(agrees):
    returns = np.diff(np.log(hp.load_data("stock_indices").dax_close))
    agrees("dax_returns", {"mean": returns.mean(), "sd": returns.std(ddof=1)})

"""Each method against a closed form or a known truth."""

import doctest
import importlib
import pkgutil

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats

import helpers as hp
from helpers import _batches, _report

X = np.array([3.0, 1, 4, 1, 5, 9, 2, 6, 5, 3])
BIRTHS = hp.load_data("low_birth_weight")


@pytest.mark.parametrize(
    "name", [m.name for m in pkgutil.iter_modules(hp.__path__) if not m.ispkg and m.name[0] != "_"]
)
def test_docstring_examples(name):
    assert doctest.testmod(importlib.import_module(f"helpers.{name}")).failed == 0


def test_a_table_reaches_the_statistic_as_a_table():
    def by_race(table):
        return table.groupby("race").birth_weight_g.mean()

    result = hp.bootstrap(BIRTHS, statistic=by_race, n_resamples=400, rng=1)
    errors = BIRTHS.groupby("race").birth_weight_g.sem()
    assert result.standard_error.to_dict() == approx(errors.to_dict(), rel=0.2)
    assert list(result.interval().low.index) == ["black", "other", "white"]


@pytest.mark.parametrize(
    "statistic",
    [
        lambda x, axis: np.quantile(x, [0.3, 0.6], axis=axis),
        lambda x, axis: np.moveaxis(np.quantile(x, [0.3, 0.6], axis=axis), 0, -1),
        lambda x, axis=None: np.quantile(x, [0.3, 0.6]),
        lambda x, axis=None: np.quantile(x - x.mean(), [0.3, 0.6], axis=axis) + x.mean(axis),
    ],
    ids=["first", "last", "axis ignored", "axis half honoured"],
)
def test_a_vector_statistic_gives_the_loops_result_however_it_treats_axis(statistic):
    plain = hp.bootstrap(X, statistic=lambda x: np.quantile(x, [0.3, 0.6]), n_resamples=200, rng=1)
    assert hp.bootstrap(X, statistic=statistic, n_resamples=200, rng=1).replicates == approx(
        plain.replicates
    )


def test_undefined_replicates_are_counted():
    with pytest.warns(hp.ResamplingWarning, match="undefined in"):
        result = hp.bootstrap([0, 0, 1, 2], statistic=lambda x: 1 / float(x.sum()), rng=1)
    assert result.n_undefined + len(result.replicates) == 10_000
    assert result.n_undefined == approx(10_000 / 16, abs=120)


def test_a_resample_that_lacks_a_group_is_counted_with_its_error():
    table = pd.DataFrame({"g": list("aaaaabbb"), "y": X[:8]})
    with pytest.warns(hp.ResamplingWarning, match="raises KeyError: 'b'"):
        result = hp.bootstrap(
            table, statistic=lambda t: t.groupby("g").y.mean()["b"], n_resamples=400, rng=1
        )
    assert result.n_undefined == approx(400 * (5 / 8) ** 8, abs=12)


@pytest.mark.parametrize(
    "scheme",
    [
        hp.MovingBlocks(3),
        hp.CircularBlocks(3),
        hp.StationaryBlocks(3),
        hp.Clusters(list("aabbbcddee")),
    ],
)
def test_every_scheme_gives_a_table_the_rows_that_it_gives_a_column(scheme):
    options = {"scheme": scheme, "n_resamples": 50, "rng": 1}
    of_table = hp.bootstrap(pd.DataFrame({"x": X}), statistic=lambda t: t.x.mean(), **options)
    assert of_table.replicates == approx(hp.bootstrap(X, statistic=np.mean, **options).replicates)


@pytest.mark.parametrize(
    ("blocks", "n_units"), [(hp.CircularBlocks, 20), (hp.StationaryBlocks, 10)]
)
def test_blocks_count_as_units(blocks, n_units):
    assert (
        hp.bootstrap(range(200), statistic=np.mean, scheme=blocks(10), n_resamples=9).n_units
        == n_units
    )


def test_a_row_with_no_cluster_can_be_dropped():
    table = pd.DataFrame({"y": X, "ward": [None, *"aaabbbccc"]})
    result = hp.bootstrap_regression("y ~ 1", table, clusters="ward", missing="drop", rng=1)
    assert (result.estimate["Intercept"], result.n_units) == (approx(X[1:].mean()), 3)


def test_a_test_is_exact_by_default_only_when_listing_is_quick():
    assert not hp.permutation_test(
        [1], range(20_000), statistic=lambda a, b: a[0], n_resamples=99, rng=1
    ).exact


def test_no_events_still_give_an_interval():
    with pytest.warns(hp.ResamplingWarning, match="yes/no"):
        assert "0.000 to 0.161\n" in repr(hp.bootstrap(np.zeros(20), statistic=np.mean, rng=1))


def test_a_minimum_is_warned_of():
    with pytest.warns(hp.ResamplingWarning, match="No resample gave a value below"):
        hp.bootstrap(X, statistic=np.min, rng=1)


def test_missing_pairs_are_dropped_whole_and_cluster_labels_follow():
    x, y, ids = [1, 2, None, 4, 5, 7], [2, 1, 9, None, 8, 3], list("aabbcc")
    options = {"statistic": hp.mean_difference, "paired": True, "n_resamples": 99, "rng": 1}
    dropped = hp.bootstrap(x, y, scheme=hp.Clusters(ids), missing="drop", **options)
    clean = hp.bootstrap([1, 2, 5, 7], [2, 1, 8, 3], scheme=hp.Clusters(list("aacc")), **options)
    assert dropped.replicates.tolist() == clean.replicates.tolist()


def test_unequal_clusters_are_drawn_whole():
    scheme = hp.Clusters(["b", "a", "b", "b"])
    result = hp.bootstrap([1, 100, 2, 4], statistic=np.sum, scheme=scheme, n_resamples=99, rng=1)
    assert set(result.replicates) == {14, 107, 200}


def test_the_expanded_interval_of_a_normal_model_is_students():
    result = hp.bootstrap(
        X, statistic=np.mean, scheme=hp.Parametric(stats.norm), n_resamples=200_000, rng=1
    )
    assert tuple(result.interval()) == approx(
        stats.t.interval(0.95, 9, X.mean(), stats.sem(X)), abs=0.03
    )


def test_smoothing_restores_the_sample_variance_and_keeps_a_correlation():
    result = hp.bootstrap(X, statistic=np.mean, scheme=hp.Smooth(), n_resamples=100_000, rng=1)
    assert result.standard_error == approx(stats.sem(X), rel=0.012)
    pairs = hp.bootstrap(
        X,
        9 * X + np.arange(10) / 9,
        statistic=hp.correlation,
        paired=True,
        scheme=hp.Smooth(),
        rng=1,
    )
    assert pairs.interval().low > 0.999


def test_a_bayesian_proportion_has_a_beta_posterior():
    for statistic in (np.mean, np.average):
        result = hp.bootstrap([1] * 3 + [0] * 7, statistic=statistic, scheme=hp.Bayesian(), rng=1)
        assert stats.kstest(result.replicates, stats.beta(3, 7).cdf).pvalue > 1e-4
    assert "credible" in repr(result.interval())


def test_bayesian_forms_of_the_known_statistics():
    y, options = X[::-1] ** 2, {"scheme": hp.Bayesian(), "n_resamples": 200, "rng": 1}

    def by_numpy(x, y, weights):
        covariance = np.cov(x, y, aweights=weights)
        return covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])

    def median(x, weights):
        return np.quantile(x, 0.5, weights=weights, method="inverted_cdf")

    def difference(x, y, weights):
        return x @ weights[0] - y @ weights[1]

    for samples, paired, known, own in [
        ((X, y), True, hp.correlation, by_numpy),
        ((X,), None, np.median, median),
        ((X, y[:6]), False, hp.mean_difference, difference),
    ]:
        ours, theirs = (
            hp.bootstrap(*samples, statistic=s, paired=paired, **options) for s in (known, own)
        )
        assert ours.replicates == approx(theirs.replicates)
        assert ours.estimate == approx(known(*samples))


def test_a_jackknife_of_groups_gives_the_error_of_group_means():
    result = hp.jackknife(X, statistic=np.mean, groups=np.arange(10) // 2)
    assert result.standard_error == approx(stats.sem(X.reshape(5, 2).mean(axis=1)))


def test_three_groups():
    def spread(*groups):
        return np.var([group.mean() for group in groups])

    result = hp.permutation_test([1, 2], [3, 4], [5, 6], statistic=spread, alternative="greater")
    assert (result.pvalue, len(result.replicates)) == (approx(6 / 90), 90)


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
    assert (
        ours.predictions.tolist()
        == cross_val_predict(model, x, y, cv=PredefinedSplit(folds)).tolist()
    )
    assert not hasattr(model, "coef_")


def test_a_row_that_cannot_be_predicted_is_counted():
    table = pd.DataFrame({"g": list("aaabbbc"), "y": [1, 2, 3, 5, 6, 7, 20]})
    with pytest.warns(hp.ResamplingWarning, match="1 of 7 predictions"):
        assert hp.cross_validate("y ~ g", table, folds="loo").mse == approx(1.5)


def test_formulas_take_odd_names_and_ignore_unused_gaps():
    table = pd.DataFrame({"poids (é)": X, "a b": np.arange(10), "k": [1, 2] * 5, "unused": np.nan})
    fit = hp.regression_streaming("`poids (é)` ~ np.sqrt(`a b`) + C(k)", table)
    expected = sm.OLS(X, np.column_stack([np.ones(10), np.arange(10) ** 0.5, table.k == 2])).fit()
    assert list(fit.estimate) == approx(list(expected.params))
    assert fit.estimate.index[-1] == "C(k)[T.2]"


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_labels_of_any_type_are_categories(dtype):
    fit = hp.regression_streaming("birth_weight_g ~ race", BIRTHS.astype({"race": dtype}))
    assert fit.estimate["Intercept"] == approx(BIRTHS.birth_weight_g[BIRTHS.race == "black"].mean())


@pytest.mark.parametrize("distribution", [stats.norm(1e4, 3), stats.gamma(0.3, scale=1e-6)])
def test_numerical_inverse(distribution):
    u = np.array([1e-9, 0.3, 0.5, 0.999])
    assert hp.numerical_inverse_cdf(distribution.cdf)(u) == approx(
        distribution.ppf(u), rel=1e-9, abs=0
    )


def test_inverse_cdf_samples_have_the_distribution():
    draws = hp.inverse_cdf_sample(stats.weibull_min(2).ppf, 5000, rng=1)
    assert stats.kstest(draws, stats.weibull_min(2).cdf).pvalue > 1e-4
    resample = hp.inverse_cdf_sample(hp.empirical_inverse_cdf([5, 1, 1, 1]), 10_000, rng=1)
    assert np.mean(resample == 5) == approx(0.25, abs=0.02)


def test_bivariate_normal():
    pairs = hp.bivariate_normal(200_000, means=(0, 10), sds=(1, 4), correlation=0.5, rng=1)
    assert pairs.mean(axis=0) == approx([0, 10], abs=0.04)
    assert np.cov(pairs.T) == approx(np.array([[1, 2], [2, 16]]), rel=0.025)


@pytest.mark.parametrize(
    "population", [stats.uniform(), np.linspace(0, 1, 1001), lambda rng, n: rng.random(n)]
)
def test_sampling_distribution(population):
    maxima = hp.sampling_distribution(population, 4, statistic=np.max, n_samples=4000, rng=1)
    assert stats.kstest(maxima, stats.beta(4, 1).cdf).pvalue > 1e-4


def test_coverage_of_an_interval_whose_coverage_is_known():
    def z_interval(x):
        return x.mean() - 0.5, x.mean() + 1

    result = hp.coverage(stats.norm(), 4, truth=0, method=z_interval, n_samples=5000, rng=1)
    assert (result.too_low, result.too_high) == approx(stats.norm.sf([2, 1]), abs=0.02)
    assert result.coverage + result.too_low + result.too_high == approx(1)
    same_samples = hp.coverage(
        stats.norm(), 4, truth=0, method="normal", n_samples=5000, n_resamples=50, rng=1
    )
    assert same_samples.estimates.tolist() == result.estimates.tolist()


def test_paths_and_the_share_above_the_strike():
    paths = hp.gbm_paths(36, 0.3, 0.4, n_steps=8, dt=0.25, n_paths=20_000, rng=1)
    assert stats.kstest(np.log(paths[:, -1] / 36), stats.norm(0.6, 0.4 * 2**0.5).cdf).pvalue > 1e-4
    expected = hp.expected_share_above(36, 0.3, 0.4, 40, n_steps=8, dt=0.25)
    assert (paths[:, 1:] > 40).mean() == approx(expected, abs=0.012)


def test_call_prices():
    payoff = stats.lognorm(0.2, scale=36 * np.exp(0.01 - 0.02)).expect(lambda s: s - 40, lb=40)
    price = hp.black_scholes_call(36, 40, 0.01, 0.2, 1)
    assert price == approx(np.exp(-0.01) * payoff)
    plain, mirrored = (
        hp.monte_carlo_call(36, 40, 0.01, 0.2, 1, antithetic=a, rng=1) for a in (False, True)
    )
    assert all(abs(run.estimate - price) < 4 * run.monte_carlo_error for run in (plain, mirrored))
    assert mirrored.monte_carlo_error < plain.monte_carlo_error


@pytest.mark.parametrize("n_groups", [1, 2])
def test_power_on_normal_data_matches_the_formula(n_groups):
    from statsmodels.stats.power import TTestIndPower, TTestPower

    pilot = stats.zscore(stats.norm.ppf((np.arange(400) + 0.5) / 400), ddof=1)
    result = hp.power_from_pilot(*[pilot + 9, pilot][:n_groups], effect=0.5, n=[20, 50], rng=1)
    formula = (TTestPower, TTestIndPower)[n_groups - 1]()
    assert list(result.power) == approx([formula.power(0.5, n, 0.05) for n in (20, 50)], abs=0.03)


def test_quantities_match_the_models_own_predictions():
    terms = "race + C(first_trimester_visits > 0) + np.log(mother_weight_lb) + smoker"
    fit = smf.glm(f"low_birth_weight ~ {terms}", BIRTHS, family=sm.families.Binomial()).fit()
    curve = hp.quantities_of_interest(fit, vary={"mother_weight_lb": [100, 150]}, rng=1)
    assert (curve.held_at["race"], curve.held_at["smoker"]) == ("white", 0)
    expected = fit.get_prediction(pd.DataFrame({"mother_weight_lb": [100, 150], **curve.held_at}))
    assert list(curve.estimate) == approx(expected.predicted_mean)
    assert np.column_stack(list(curve.interval())) == approx(expected.conf_int(), abs=0.01)
    odds = hp.quantities_of_interest(fit, change={"smoker": (0, 1)}, contrast="odds_ratio", rng=1)
    assert odds.estimate == approx(np.exp(fit.params["smoker"]))


def test_quantities_of_a_small_linear_model_get_students_interval():
    fit = smf.ols("birth_weight_g ~ mother_weight_lb", BIRTHS[::27]).fit()
    result = hp.quantities_of_interest(fit, at={"mother_weight_lb": 150}, n_draws=200_000, rng=1)
    expected = fit.get_prediction(pd.DataFrame({"mother_weight_lb": [150]}))
    assert tuple(result.interval()) == approx(expected.conf_int()[0], abs=expected.se_mean[0] / 15)


def test_mediation_with_covariates_splits_the_total_effect():
    result = hp.mediation(
        BIRTHS,
        exposure="smoker",
        mediators="mother_weight_lb",
        outcome="birth_weight_g",
        covariates=["race", "mother_age_years"],
        n_resamples=99,
        rng=1,
    )
    total = smf.ols("birth_weight_g ~ smoker + race + mother_age_years", BIRTHS).fit()
    assert result.estimate["total"] == approx(total.params["smoker"])


def test_a_fitted_gaussian_process_finds_a_known_curve():
    x = np.linspace(0, 10, 80)
    y = 100 + np.sin(x) + np.random.default_rng(1).normal(0, 0.2, 80)
    result = hp.gaussian_process_bootstrap(x, y, at=[2, 5, 8], rng=1)
    assert (abs(result.estimate - 100 - np.sin([2, 5, 8])) < 4 * result.standard_error).all()
    assert result.settings["noise_sd"] == approx(0.2, rel=0.3)


@pytest.mark.parametrize(
    ("value", "error", "shown"),
    [
        (1.23456, 0.02, "1.23"),
        (12345.6, 300, "12,300"),
        (-0.0004, 0.01, "0.00"),
        (1.234e-9, 2e-11, "1.23e-09"),
        (7, 0, "7"),
    ],
)
def test_digits_stop_where_the_error_starts(value, error, shown):
    assert _report.rounded(value, error) == shown


def test_a_long_run_shows_progress_and_loses_nothing(monkeypatch):
    import tqdm

    bars = []
    monkeypatch.setattr(tqdm, "tqdm", lambda items, **options: bars.append(options) or items)
    assert (list(_batches.with_progress(range(5), 5)), bars) == ([0, 1, 2, 3, 4], [])
    monkeypatch.setattr(_batches, "QUIET_SECONDS", -1)
    assert list(_batches.with_progress(range(5), 5)) == [0, 1, 2, 3, 4]
    assert [(bar["initial"], bar["total"]) for bar in bars] == [(1, 5)]

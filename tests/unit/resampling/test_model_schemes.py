import numpy as np
import pytest
from pytest import approx
from scipy import stats

import helpers as hp

X = np.array([3.0, 1, 4, 1, 5, 9, 2, 6, 5, 3])


B = 20_000


def ideal(value):
    return pytest.approx(value, rel=0.04)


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


@pytest.mark.filterwarnings("ignore:The events seem few")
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

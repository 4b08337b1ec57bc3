"""Bad input is refused at once, in words that name the cause."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import helpers as hp

X = np.array([3.0, 1, 4, 1, 5, 9, 2, 6])
TABLE = pd.DataFrame({"x": X, "y": X[::-1] ** 2, "g": list("aabbaabb")})
LINE = smf.ols("y ~ x + g", TABLE).fit()


def boot(*samples, statistic=np.mean, **options):
    return hp.bootstrap(*samples, statistic=statistic, **{"n_resamples": 99, "rng": 1} | options)


CASES = [
    (lambda: boot([]), "too few data"),
    (lambda: boot([1]), "at least 2"),
    (lambda: boot(5), "not as int"),
    (lambda: boot("heights"), "not as str"),
    (lambda: boot({1, 2, 3}), "not as set"),
    (lambda: boot((X,)), "separate arguments"),
    (lambda: boot([X, X[:5]]), "separate arguments"),
    (lambda: boot([1, "two", 3]), "'two' at row 1"),
    (lambda: boot([1, None, 3]), "missing.*position 1"),
    (lambda: boot(pd.Series([1, pd.NA, 3], list("abc"), "Int64", "age")), "column 'age' at row b"),
    (lambda: boot([1, np.inf, 3], missing="drop"), "infinite value.*position 1"),
    (lambda: boot(X * 1e200), "take logarithms"),
    (lambda: boot(X, statistic=lambda x: x.median()), "NumPy array, which has no .median"),
    (lambda: boot([0, 1, 1], scheme=hp.Smooth()), "can't be smoothed"),
    (lambda: boot(X * 1j), "complex"),
    (lambda: boot(pd.date_range("2020", periods=4)), "dates"),
    (lambda: boot(np.zeros((3, 3, 3))), "3 dimensions"),
    (lambda: boot(TABLE.assign(g=[None, *"abababa"])), "column 'g' at row 0"),
    (lambda: hp.bootstrap(X, np.mean), "statistic=np.mean"),
    (lambda: boot(X, statistic="mean"), "no quotes"),
    (lambda: boot(X, statistic=lambda x: None), "must return a number"),
    (lambda: boot(X, statistic=np.unique), "same quantities"),
    (lambda: boot(X, statistic=lambda x: np.log(x.min() - 2)), "undefined for the data"),
    (lambda: boot(X, X), "paired=True if"),
    (lambda: boot(X, X, paired=True), "takes 1 sample"),
    (lambda: boot(X, X, statistic=np.corrcoef, paired=True), "table of shape"),
    (lambda: boot(X, X[:5], statistic=hp.correlation, paired=True), "equally long"),
    (lambda: boot(X, X, statistic=hp.correlation, paired=False), "stay paired"),
    (lambda: boot(X, n_resamples=10**7 + 1), "limit of 10,000,000"),
    (lambda: boot(X, n_resamples=99.5), "whole number"),
    (lambda: boot(X, rng=-1), "rng must be"),
    (lambda: boot(X, missing="omit"), "'raise', 'drop'"),
    (lambda: boot(X).interval(0.9), "Write confidence_level=0.9"),
    (lambda: boot(X).interval("best"), "method must be"),
    (lambda: boot(X).interval(alternative="above"), "alternative must be"),
    (lambda: boot(X).interval("welch"), "isn't valid for"),
    (lambda: boot(X).interval(confidence_level=95), "0.95 for 95%"),
    (lambda: boot(X).interval(confidence_level=0.999), "Raise n_resamples"),
    (lambda: boot(X, scheme="blocks"), "scheme object"),
    (lambda: boot(X, scheme=hp.MovingBlocks(2)).interval("bca"), "isn't valid for"),
    (lambda: boot(X, scheme=hp.Bayesian()).interval("normal"), "isn't valid for"),
    (lambda: boot(X, statistic=lambda x: np.sort(x)[1], scheme=hp.Bayesian()), "`weights`"),
    (lambda: boot(X, scheme=hp.Clusters([1, 2])), "one label for each of the 8"),
    (lambda: boot(X, scheme=hp.Clusters([1] * 8)), "one group"),
    (lambda: boot(X, scheme=hp.Clusters([1, 1, 2, 2, 3, 3, 4, None])), "no label at position 7"),
    (lambda: boot(TABLE.x, scheme=hp.Clusters(TABLE.g[::-1])), "different indexes"),
    (lambda: boot(X - 2, scheme=hp.Parametric(stats.gamma)), "can't produce"),
    (lambda: boot(X, scheme=hp.Parametric(lambda x, rng: x[:3])), "same shape"),
    (lambda: hp.Parametric(stats.norm(0, 1)), "no brackets"),
    (lambda: hp.jackknife(np.arange(200_000), statistic=np.std), "groups="),
    (lambda: hp.permutation_test(X), "scheme='signs'"),
    (lambda: hp.permutation_test(X, X, X), "three or more"),
    (lambda: hp.permutation_test(X, X, statistic=stats.ttest_ind), r"\.statistic"),
    (lambda: hp.permutation_test(X, X, alternative="two.sided"), "alternative must be"),
    (lambda: hp.permutation_test(range(100), range(100), exact=True), "Leave out exact"),
    (lambda: hp.cross_validate("y ~ x", TABLE), "8 rows can't fill 10"),
    (lambda: hp.cross_validate("y ~ x", TABLE, folds="loo", repeats=2), "aren't random"),
    (lambda: hp.cross_validate("y ~ g", TABLE, folds=TABLE.g), "No row could be predicted"),
    (lambda: hp.cross_validate(object(), TABLE), "fit and predict"),
    (lambda: hp.bootstrap_regression("y ~ z", TABLE), "names 'z', but the columns"),
    (lambda: hp.bootstrap_regression("y ~ np.log(z)", TABLE), "spelling.*z"),
    (lambda: hp.bootstrap_regression("y ~ x +* g", TABLE), "can't be used"),
    (lambda: hp.bootstrap_regression("g ~ x", TABLE), "one column of numbers"),
    (lambda: hp.bootstrap_regression("y ~ x + I(2 * x)", TABLE), "combination of other terms"),
    (lambda: hp.bootstrap_regression("y ~ x", TABLE.assign(x=0.1)), "'x' is constant"),
    (lambda: hp.bootstrap_regression("y ~ np.log(x - 1)", TABLE), "undefined at row 1, 3"),
    (lambda: hp.bootstrap_regression("y ~ poly(x, 2)", TABLE.replace(9, np.nan)), "'x' at row 5"),
    (lambda: hp.bootstrap_regression("y ~ x", TABLE[:2]), "exactly"),
    (lambda: hp.bootstrap_regression("y ~ x", TABLE, clusters="ward"), "name of a column"),
    (
        lambda: hp.bootstrap_regression("y ~ x", TABLE, clusters="g", scheme="residual"),
        "independent",
    ),
    (
        lambda: hp.regression_by_sampling("y ~ x", TABLE, sample_size=2, combine="average"),
        "sample_size",
    ),
    (lambda: hp.discrete_inverse_cdf("ab", [0.5, 0.5]), "one probability per value"),
    (lambda: hp.discrete_inverse_cdf([1, 2], [40, 60]), "sum to 100"),
    (lambda: hp.empirical_inverse_cdf(X)(1.5), "from 0 to 1"),
    (lambda: hp.numerical_inverse_cdf(stats.norm.pdf)(0.9), "density"),
    (lambda: hp.inverse_cdf_sample(lambda u: np.log(u - 0.5), 50, rng=1), "must be finite"),
    (lambda: hp.bivariate_normal(5, correlation=1.2), "between -1 and 1"),
    (lambda: hp.gbm_paths(-1, 0, 1, n_steps=3), "s0 must be above 0"),
    (lambda: hp.gbm_paths(1, 9, 1, n_steps=365), "log=True"),
    (lambda: hp.gbm_paths(1, 0, 1, n_steps=10**6, n_paths=10**6), "past the limit"),
    (lambda: hp.monte_carlo_call(36, 40, 0.01, 20, 1), "0.2 for 20%"),
    (lambda: hp.coverage(X, 5, truth=3, method=lambda x: (1, 0)), "low end above"),
    (lambda: hp.power_from_pilot([0, 1, 1, 0], effect=1, n=9), "yes/no"),
    (lambda: hp.power_from_pilot(X, effect=0.1, n=9, rng=1).sample_size(), "larger values of n"),
    (lambda: hp.quantities_of_interest(TABLE), "statsmodels fit"),
    (lambda: hp.quantities_of_interest(LINE, at={"z": 1}), "one of 'x', 'g'"),
    (lambda: hp.quantities_of_interest(LINE, at={"g": "c"}), "can't take those values"),
    (
        lambda: hp.quantities_of_interest(LINE, change={"x": (1, 2)}, contrast="odds_ratio"),
        "yes/no",
    ),
    (
        lambda: hp.mediation(
            TABLE.assign(g=[1, "a"] * 4), exposure="g", mediators="x", outcome="y"
        ),
        "'a' at row 1",
    ),
    (lambda: hp.mediation(TABLE, exposure="x", mediators="x", outcome="y"), "two roles"),
    (lambda: hp.load_data("height"), "'heights'"),
]


@pytest.mark.parametrize(("call", "cause"), CASES, ids=[cause for _, cause in CASES])
def test_the_error_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()

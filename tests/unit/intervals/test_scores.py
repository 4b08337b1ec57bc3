import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import helpers as hp
from tests.unit.resampling.cases import ratio

B = 20_000  # the size of run that the stored tolerances are for


ASPIRIN = [np.repeat([1, 0], row) for row in hp.load_data("aspirin_trial").iloc[:, 1:].to_numpy()]


def test_no_events_still_give_an_interval():
    with pytest.warns(hp.ResamplingWarning, match="yes/no"):
        assert "0.000 to 0.161\n" in repr(hp.bootstrap(np.zeros(20), statistic=np.mean, rng=1))


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@given(st.integers(3, 40), st.data())
def test_a_proportion_gets_wilsons_interval(n, data):
    from scipy.stats import binomtest

    k = data.draw(st.integers(0, n))
    interval = hp.bootstrap(np.arange(n) < k, statistic=np.mean, n_resamples=99, rng=1).interval()
    assert 0 <= interval.low <= k / n <= interval.high <= 1
    assert tuple(interval) == approx(tuple(binomtest(k, n).proportion_ci(method="wilson")))


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_two_proportions_get_newcombes_interval():
    from statsmodels.stats.proportion import confint_proportions_2indep

    groups = np.arange(20) < 3, np.arange(25) < 11
    interval = hp.bootstrap(*groups, statistic=hp.mean_difference, paired=False, rng=1).interval()
    assert tuple(interval) == approx(confint_proportions_2indep(3, 20, 11, 25, method="newcomb"))


def test_risk_ratio(agrees):
    result = hp.bootstrap(*ASPIRIN, statistic=ratio, paired=False, n_resamples=B, rng=1)
    low, high = result.interval("percentile")
    found = {"se": result.standard_error, "percentile_low": low, "percentile_high": high}
    agrees("aspirin_risk_ratio", found)


def events(k, n):
    return np.arange(n) < k


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@pytest.mark.parametrize(("first", "second"), [(6, 1), (0, 6), (6, 0)])
def test_koopmans_interval_with_few_events(first, second, agrees):
    groups = events(first, 100), events(second, 100)
    low, high = hp.bootstrap(*groups, statistic=hp.risk_ratio, paired=False, rng=1).interval()
    name = f"events_{first}_{second}_ratio"
    agrees("sparse_tables", {f"{name}_low": low, f"{name}_high": high})


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@pytest.mark.parametrize("statistic", [hp.risk_ratio, hp.odds_ratio])
def test_no_events_at_all_allow_any_ratio(statistic):
    result = hp.bootstrap(events(0, 50), events(0, 60), statistic=statistic, paired=False, rng=1)
    assert tuple(result.interval()) == (0, np.inf)
    assert "0 or more" in repr(result)


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@pytest.mark.parametrize(
    ("name", "counts"), [("three_of_43", (33, 30, 43)), ("none_of_50", (9, 9, 50))]
)
def test_tangos_interval(name, counts, agrees):
    first, second = events(counts[0], counts[2]), events(counts[1], counts[2])
    for statistic in (hp.mean_difference, lambda a, b: np.mean(a - b)):
        low, high = hp.bootstrap(first, second, statistic=statistic, paired=True, rng=1).interval()
        agrees("sparse_pairs", {f"{name}_low": low, f"{name}_high": high})


def test_the_odds_ratio_is_rejected_by_the_score_test_at_its_ends():
    from statsmodels.stats.proportion import score_test_proportions_2indep

    result = hp.bootstrap(
        events(6, 40), events(2, 55), statistic=hp.odds_ratio, paired=False, rng=1
    )
    for end in result.interval():
        test = score_test_proportions_2indep(6, 40, 2, 55, end, "odds-ratio", correction=False)
        assert test.pvalue == approx(0.05)


def test_a_risk_ratio_refuses_other_codings():
    with pytest.raises(ValueError, match="which value is the event"):
        hp.risk_ratio([1, 2, 2], [1, 1, 2])


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_a_ratio_of_paired_proportions_is_rejected_by_chi_square_at_its_ends():
    from scipy.optimize import minimize_scalar

    kinds = np.array([7, 5, 2])  # pairs with both events, only the first, and only the second
    first, second = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [*kinds, 20], axis=0).T
    ends = hp.bootstrap(first, second, statistic=hp.risk_ratio, paired=True, rng=1).interval()
    for end in ends:

        def expected(only_first, end=end):
            only_second = end * only_first - (end - 1) * 14
            return np.array([14 - only_first - only_second, only_first, only_second])

        bounds = max(0, 14 * (end - 1) / end), 14 * end / (1 + end)
        best = minimize_scalar(lambda b: -kinds @ np.log(expected(b)), bounds=bounds).x
        chi_square = np.sum((kinds - expected(best)) ** 2 / expected(best))
        assert chi_square == approx(1.959964**2, rel=1e-3)


def test_the_paired_ratio_reaches_one_where_mcnemar_does():
    from scipy.stats import chi2

    x = np.repeat([1, 1, 0, 0], [9, 2, 8, 11])
    y = np.repeat([1, 0, 1, 0], [9, 2, 8, 11])
    level = chi2.cdf((2 - 8) ** 2 / (2 + 8), 1)
    result = hp.bootstrap(x, y, statistic=hp.risk_ratio, paired=True, rng=1)
    assert result.interval(confidence_level=level).high == approx(1)

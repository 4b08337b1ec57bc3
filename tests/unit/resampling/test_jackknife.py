import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import helpers as hp
from helpers.intervals.influence import Influence
from tests.unit.resampling.cases import (
    CASES,
    MICE,
)

X = np.array([3.0, 1, 4, 1, 5, 9, 2, 6, 5, 3])


varied = st.lists(st.integers(0, 60), min_size=6, max_size=12, unique=True).map(np.array)


B = 20_000  # the size of run that the stored tolerances are for


def test_a_jackknife_of_groups_gives_the_error_of_group_means():
    result = hp.jackknife(X, statistic=np.mean, groups=np.arange(10) // 2)
    assert result.standard_error == approx(stats.sem(X.reshape(5, 2).mean(axis=1)))


def test_flat_jackknife():
    values = [1, 2, 3, 3, 3, 4, 9]
    assert tuple(hp.bootstrap(values, statistic=np.median, rng=1).interval("bca")) == (2, 4)
    with pytest.warns(hp.ResamplingWarning, match="zero and is not to be trusted"):
        assert hp.jackknife(values, statistic=np.median).standard_error == 0


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@given(varied, st.randoms(use_true_random=False))
def test_row_order_does_not_matter_to_exact_methods(y, random):
    table = pd.DataFrame({"x": np.arange(len(y)) ** 2, "y": y})
    shuffled = table.iloc[random.sample(range(len(y)), len(y))]
    for measure in (
        lambda t: hp.jackknife(t.x, t.y, statistic=hp.correlation, paired=True).standard_error,
        lambda t: hp.cross_validate("y ~ x", t, folds="loo").mse,
        lambda t: hp.regression_streaming("y ~ x", t).estimate["x"],
    ):
        assert measure(shuffled) == approx(measure(table))


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@given(varied)
def test_the_jackknife_makes_the_plug_in_variance_unbiased(x):
    result = hp.jackknife(x, statistic=np.var)
    assert result.estimate - result.bias == approx(np.var(x, ddof=1))
    assert result.pseudo_values.mean() == approx(np.var(x, ddof=1))


@pytest.mark.parametrize("case", CASES)
def test_jackknife(case, agrees):
    samples, statistic, _ = CASES[case]
    result = hp.jackknife(*samples, statistic=statistic, paired=True)
    found = {
        "estimate": result.estimate,
        "jackknife_bias": result.bias,
        "jackknife_se": result.standard_error,
        "acceleration": Influence([result.replicates], np.array([len(samples[0])]), 0).acceleration,
    }
    agrees(f"{case}_jackknife", found)


@pytest.mark.parametrize(("name", "days"), [("treatment", MICE[0]), ("control", MICE[1])])
def test_median(name, days, agrees, reference):
    with pytest.warns(hp.ResamplingWarning, match="as for a median"):
        jackknife = hp.jackknife(days, statistic=np.median)
    agrees("mouse_median_ideal", {f"{name}_jackknife_se": jackknife.standard_error})
    ideal = reference["mouse_median_ideal"]["values"][f"{name}_bootstrap_se"]
    result = hp.bootstrap(days, statistic=np.median, n_resamples=B, rng=1)
    assert result.standard_error == pytest.approx(ideal, rel=0.07)

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import helpers as hp
from helpers.intervals.formulas import TEXTBOOK_METHODS as METHODS
from tests.unit.resampling.cases import (
    CASES,
    summary,
)

varied = st.lists(st.integers(0, 60), min_size=6, max_size=12, unique=True).map(np.array)


shifts = st.sampled_from([0, 0.1, -1000.3, 1e6 + 0.7])


scales = st.sampled_from([1, 0.1, 1e-9, 7e8])


B = 20_000  # the size of run that the stored tolerances are for


def test_bca_counts_ties_half():
    result = hp.bootstrap([1] * 6 + [0] * 2, statistic=np.mean, rng=1)
    assert tuple(result.interval("bca")) == (0.375, 1)


@pytest.mark.parametrize("value", [7, 0.1])
@pytest.mark.parametrize("method", ["auto", *METHODS])
def test_constant_data(value, method):
    with pytest.warns(hp.ResamplingWarning, match="same value"):
        result = hp.bootstrap([value] * 6, statistic=np.mean, rng=1)
    assert tuple(result.interval(method)) == approx((value, value))


@pytest.mark.parametrize("shift", [0, 0.1, 1000.1])
def test_zero_standard_error_in_a_resample(shift):
    result = hp.bootstrap(np.array([0, 0, 0, 0, 1, 5]) + shift, statistic=np.mean, rng=1)
    assert np.isfinite(tuple(result.interval())).all()
    with pytest.warns(hp.ResamplingWarning, match="standard error of zero"):
        low, high = result.interval("studentized")
    assert (low - shift, high) == (approx(-0.29, abs=0.005), np.inf)


def test_bca_of_many_values_needs_little_memory():
    values = np.arange(100_000)
    tracemalloc.start()
    result = hp.bootstrap(values, statistic=np.mean, n_resamples=2000, rng=1)
    low, high = result.interval("bca")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert result.standard_error == approx(91.3, rel=5 / np.sqrt(2 * 2000))
    assert low < 49_999.5 < high


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@given(
    varied,
    shifts,
    scales,
    st.sampled_from([np.mean, np.median]),
    st.sampled_from(METHODS),
)
def test_intervals_follow_a_change_of_units(x, shift, scale, statistic, method):
    plain, moved = (
        hp.bootstrap(data, statistic=statistic, n_resamples=400, rng=1).interval(method)
        for data in (x, (x + shift) * scale)
    )
    assert np.array(tuple(moved)) / scale - shift == approx(tuple(plain), abs=1e-5)


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@given(varied, st.sampled_from(METHODS))
def test_intervals_mirror(x, method):
    plain, mirrored = (
        hp.bootstrap(data, statistic=np.mean, n_resamples=400, rng=1).interval(method)
        for data in (x, -x)
    )
    assert (-mirrored.high, -mirrored.low) == approx(tuple(plain))


@pytest.mark.parametrize(
    ("case", "percent"),
    [*((case, 95) for case in CASES), ("law_correlation", 90), ("spatial_variance", 90)],
)
def test_bootstrap_intervals(case, percent, agrees):
    samples, statistic, error = CASES[case]
    result = hp.bootstrap(*samples, statistic=statistic, paired=True, n_resamples=B, rng=1)
    agrees(f"{case}_bootstrap_{percent}", summary(result, percent / 100, error))


def test_numpy_turns_both_ends_of_an_interval_back_from_logarithms():
    interval = hp.bootstrap(np.log([2, 3, 5, 8, 13, 21]), statistic=np.mean, rng=1).interval()
    assert list(np.exp(interval)) == [np.exp(interval.low), np.exp(interval.high)]

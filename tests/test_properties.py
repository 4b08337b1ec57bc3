"""Shift, scale, mirror, row order and dtype change nothing that they shouldn't."""

import itertools
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import helpers as hp
from helpers.bootstrap_result import METHODS

pytestmark = pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")

tied = st.lists(st.integers(-4, 4), min_size=1, max_size=5).map(np.array)
varied = st.lists(st.integers(0, 60), min_size=6, max_size=12, unique=True).map(np.array)
shifts = st.sampled_from([0, 0.1, -1000.3, 1e6 + 0.7])
scales = st.sampled_from([1, 0.1, 1e-9, 7e8])
alternatives = st.sampled_from(["greater", "less", "absolute", "two-sided"])


def counted_p(null, observed, alternative):
    """The p-value in exact arithmetic."""
    shares = {
        "greater": np.mean([t >= observed for t in null]),
        "less": np.mean([t <= observed for t in null]),
        "absolute": np.mean([abs(t) >= abs(observed) for t in null]),
    }
    return shares.get(alternative, min(1, 2 * shares["greater"], 2 * shares["less"]))


@given(tied, tied, shifts, scales, alternatives)
def test_label_p_values_match_exact_arithmetic(x, y, shift, scale, alternative):
    total = int(x.sum() + y.sum())

    def difference(first):
        return Fraction(int(sum(first)), len(x)) - Fraction(total - int(sum(first)), len(y))

    null = [difference(c) for c in itertools.combinations([*x, *y], len(x))]
    moved = [(sample / 10 + shift) * scale for sample in (x, y)]
    for statistic in (None, lambda a, b: a.mean() - b.mean()):
        result = hp.permutation_test(*moved, statistic=statistic, alternative=alternative)
        assert result.pvalue == approx(counted_p(null, difference(x), alternative))


@given(tied, shifts, scales, alternatives)
def test_sign_p_values_match_exact_arithmetic(d, shift, scale, alternative):
    null = [np.dot(signs, d) for signs in itertools.product((1, -1), repeat=len(d))]
    before = shift + 0.3 * np.arange(len(d))
    pair = (before + d / 10) * scale, before * scale
    for statistic in (None, lambda v: v.sum()):
        result = hp.permutation_test(
            *pair, statistic=statistic, scheme="signs", alternative=alternative
        )
        assert result.pvalue == approx(counted_p(null, d.sum(), alternative))


@given(st.permutations([0, 1, 1, 2, 5]), shifts, scales, alternatives)
def test_pairing_p_values_match_exact_arithmetic(y, shift, scale, alternative):
    x = np.array([-2, -1, 0, 0, 3])
    null = [x @ order for order in itertools.permutations(y)]
    moved = (x / 10 + shift) * scale, np.array(y) / 10 - shift
    result = hp.permutation_test(*moved, scheme="pairings", alternative=alternative)
    assert result.pvalue == approx(counted_p(null, x @ y, alternative))


@given(
    varied,
    shifts,
    scales,
    st.sampled_from([np.mean, np.median]),
    st.sampled_from(["auto", *METHODS[:-1]]),
)
def test_intervals_follow_a_change_of_units(x, shift, scale, statistic, method):
    plain, moved = (
        hp.bootstrap(data, statistic=statistic, n_resamples=400, rng=1).interval(method)
        for data in (x, (x + shift) * scale)
    )
    assert np.array(tuple(moved)) / scale - shift == approx(tuple(plain), abs=1e-5)


@given(varied, st.sampled_from(["auto", *METHODS]))
def test_intervals_mirror(x, method):
    plain, mirrored = (
        hp.bootstrap(data, statistic=np.mean, n_resamples=400, rng=1).interval(method)
        for data in (x, -x)
    )
    assert (-mirrored.high, -mirrored.low) == approx(tuple(plain))


@pytest.mark.parametrize(
    "convert",
    [
        list,
        tuple,
        iter,
        np.float32,
        np.float16,
        np.ma.array,
        lambda x: x.astype(object),
        lambda x: x.astype(">f8"),
        lambda x: list(np.float32(x)),
        lambda x: pd.Series(x, index=list("abcde")),
        lambda x: pd.Series(x, dtype="Float32"),
        lambda x: pd.Series(x, dtype="category"),
    ],
)
def test_the_container_and_dtype_do_not_matter(convert):
    x = np.array([0.1, 0.3, 0.3, 2.5, 7.0])
    plain, other = (
        hp.bootstrap(v, statistic=np.mean, n_resamples=50, rng=1) for v in (x, convert(x))
    )
    assert other.replicates.tolist() == plain.replicates.tolist()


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


@given(varied)
def test_the_jackknife_makes_the_plug_in_variance_unbiased(x):
    result = hp.jackknife(x, statistic=np.var)
    assert result.estimate - result.bias == approx(np.var(x, ddof=1))
    assert result.pseudo_values.mean() == approx(np.var(x, ddof=1))


@given(st.integers(3, 40), st.data())
def test_a_proportion_gets_wilsons_interval(n, data):
    from scipy.stats import binomtest

    k = data.draw(st.integers(0, n))
    interval = hp.bootstrap(np.arange(n) < k, statistic=np.mean, n_resamples=99, rng=1).interval()
    assert 0 <= interval.low <= k / n <= interval.high <= 1
    assert tuple(interval) == approx(tuple(binomtest(k, n).proportion_ci(method="wilson")))


def test_two_proportions_get_newcombes_interval():
    from statsmodels.stats.proportion import confint_proportions_2indep

    groups = np.arange(20) < 3, np.arange(25) < 11
    interval = hp.bootstrap(*groups, statistic=hp.mean_difference, paired=False, rng=1).interval()
    assert tuple(interval) == approx(confint_proportions_2indep(3, 20, 11, 25, method="newcomb"))


@pytest.mark.parametrize(
    "scheme", [None, hp.Smooth(), hp.CircularBlocks(2), hp.Clusters([1, 1, 2, 3, 3, 4])]
)
def test_a_statistic_that_spoils_its_argument_changes_nothing(scheme):
    def spoiling(x, y, axis=-1):
        value = (x * y).mean(axis)
        x[...], y[...] = 0, 0
        return value

    x, y = np.arange(6.0), np.array([3.0, 1, 4, 1, 5, 9])
    options = {"paired": True, "scheme": scheme, "n_resamples": 200, "rng": 1}
    spoilt, kind = (
        hp.bootstrap(x, y, statistic=s, **options) for s in (spoiling, lambda x, y: x @ y / len(x))
    )
    assert tuple(spoilt.interval()) == approx(tuple(kind.interval()))
    assert x.tolist() == list(range(6))


def test_a_seed_is_all_that_matters_and_no_global_state_is_touched():
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    first, second = (
        hp.bootstrap(range(9), statistic=np.mean, rng=r) for r in (4, np.random.default_rng(4))
    )
    assert repr(first) == repr(second) == repr(first)
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


def test_importing_helpers_loads_nothing_heavy():
    heavy = {"matplotlib", "ipywidgets", "formulaic", "scipy.stats", "sklearn", "statsmodels"}
    script = "import sys, helpers; print(*sys.modules)"
    assert not heavy & set(
        subprocess.check_output([sys.executable, "-c", script], text=True).split()
    )

"""Small inputs on which well-known tools go wrong. The right values come from enumeration."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers as hp


def own_difference(x, y):
    return x.mean() - y.mean()


@pytest.mark.parametrize("statistic", [None, own_difference])
@pytest.mark.parametrize(
    ("x", "y", "alternative", "p"),
    [
        ([1000.1, 1000.3, 1000.1, 1000.3], [1000.9, 1000.5, 1000.7, 1000.3], "two-sided", 6 / 70),
        (
            np.float32([1000.1, 1000.3, 1000.1, 1000.3]),
            [1000.9, 1000.5, 1000.7, 1000.3],
            "two-sided",
            6 / 70,
        ),
        (np.arange(11, 15) * 1e-9, np.arange(15, 19) * 1e-9, "two-sided", 2 / 70),
        ([9, 20], range(1, 8), "two-sided", 2 / 36),
        ([9, 20], range(1, 8), "absolute", 1 / 36),
    ],
)
def test_ties_units_and_two_sided_rules(x, y, alternative, p, statistic):
    assert hp.permutation_test(x, y, alternative=alternative, statistic=statistic).pvalue == approx(
        p
    )


def test_a_t_statistic_that_blows_up_does_not_make_everything_a_tie():
    def welch(x, y):
        return (x.mean() - y.mean()) / np.sqrt(x.var() + y.var())

    result = hp.permutation_test(
        [0.1, 0.1, 0.7], [0.1, 0.7, 0.7], statistic=welch, alternative="less"
    )
    assert result.pvalue == approx(10 / 20)


def test_p_is_never_zero():
    options = {"alternative": "less", "n_resamples": 999, "exact": False, "rng": 1}
    assert hp.permutation_test(range(1, 16), range(101, 116), **options).pvalue == approx(0.001)


def test_nan_is_refused_or_dropped():
    groups = [4, np.nan, 6, 5], [5, 4, 6, 5]
    with pytest.raises(ValueError, match=r"sample 1 at position 1.*missing='drop'"):
        hp.permutation_test(*groups)
    result = hp.permutation_test(*groups, missing="drop")
    assert result.pvalue == 1
    assert "dropping 1" in repr(result)


def test_a_mask_is_respected():
    values = np.ma.masked_equal([4, -999, 6, 5], -999)
    with pytest.raises(ValueError, match=r"masked.*position 1"):
        hp.bootstrap(values, statistic=np.mean)
    result = hp.bootstrap(values, statistic=np.mean, missing="drop", rng=1)
    assert (result.estimate, result.replicates.min()) == (5, 4)


def test_small_integers_do_not_wrap():
    a, b = np.uint8([10, 20, 30, 40, 50, 60]), np.uint8([12, 23, 31, 44, 55, 59])
    result = hp.bootstrap(a, b, statistic=lambda a, b: np.mean(a - b), paired=True, rng=1)
    assert result.estimate == approx(-7 / 3)


def test_bca_counts_ties_half():
    result = hp.bootstrap([1] * 6 + [0] * 2, statistic=np.mean, rng=1)
    assert tuple(result.interval("bca")) == (0.375, 1)


def test_flat_jackknife():
    values = [1, 2, 3, 3, 3, 4, 9]
    assert tuple(hp.bootstrap(values, statistic=np.median, rng=1).interval("bca")) == (2, 4)
    with pytest.warns(hp.ResamplingWarning, match="zero and is not to be trusted"):
        assert hp.jackknife(values, statistic=np.median).standard_error == 0


@pytest.mark.parametrize("value", [7, 0.1])
@pytest.mark.parametrize("method", ["auto", *hp.bootstrap_result.METHODS])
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


def test_a_statistic_that_sorts_in_place_harms_nothing():
    def median(values):
        values.sort()
        return np.median(values)

    values = np.array([9.0, 4, 7, 5, 12])
    assert hp.jackknife(values, statistic=median).replicates.tolist() == [6, 8, 7, 8, 6]
    assert values.tolist() == [9, 4, 7, 5, 12]


def test_pairs_out_of_order_are_refused():
    x, y = pd.Series(range(5), index=range(1, 6)), pd.Series(range(5), index=range(5, 0, -1))
    with pytest.raises(ValueError, match="different indexes"):
        hp.bootstrap(x, y, statistic=hp.correlation, paired=True)


def test_clusters_are_drawn_whole():
    scheme = hp.Clusters(["a", "a", "b", "b", "c", "c"])
    result = hp.bootstrap([1, 3, 5, 7, 9, 11], statistic=np.mean, scheme=scheme, rng=1)
    assert result.standard_error**2 == approx(32 / 9, rel=0.06)


def test_a_rare_level_is_reported():
    table = pd.DataFrame({"g": list("aaaabbbc"), "y": [1, 2, 3, 2, 5, 6, 7, 20]})
    with pytest.warns(hp.ResamplingWarning):
        result = hp.bootstrap_regression("y ~ g", table, rng=1)
    assert result.estimate["g[T.c]"] == approx(18)
    assert result.n_undefined / 10_000 == approx(0.370, abs=0.025)  # a or b can be absent too
    # The effect is 20 minus a mean of values from 1 to 3, never the 0 of a dropped term.
    assert result.replicates["g[T.c]"].between(17 - 1e-9, 19 + 1e-9).all()
    low, high = (end["g[T.c]"] for end in result.interval())
    assert (low, high) == approx((18, 18), abs=3)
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


@pytest.mark.parametrize("blocks", [hp.MovingBlocks, hp.CircularBlocks, hp.StationaryBlocks])
def test_a_block_as_long_as_the_series_is_refused(blocks):
    with pytest.raises(ValueError, match="too long for 6 rows"):
        hp.bootstrap(range(6), statistic=np.mean, scheme=blocks(6))


def test_leave_one_out_r_squared():
    table = pd.DataFrame({"x": range(1, 7), "y": [5, 1, 4, 2, 6, 3]})
    result = hp.cross_validate("y ~ x", table, folds="loo")
    assert (result.mse, result.r2) == approx((6.974, -1.391), abs=5e-4)


def test_sorted_rows_are_shuffled_into_folds():
    result = hp.cross_validate(
        "y ~ 1", pd.DataFrame({"y": range(1, 7)}), folds=3, repeats=1000, rng=1
    )
    assert result.mse == approx(35 / 8, abs=5 * result.mse_by_repeat.std() / np.sqrt(1000))


def test_edges_of_a_discrete_inverse_cdf():
    assert hp.discrete_inverse_cdf(range(10), [0.1] * 10)(np.nextafter(1, 0)) == 9
    assert hp.discrete_inverse_cdf(["a", "b", "c"], [0, 0.5, 0.5])(0) == "b"
    assert hp.discrete_inverse_cdf(["a", "b", "c"], [0.5, 0.5, 0])(1) == "b"


@pytest.mark.parametrize("s0", [36, 0.1, 1e6 / 3])
def test_paths_start_exactly_at_s0(s0):
    paths = hp.gbm_paths(s0, 0.01, 2, n_steps=5, n_paths=3, rng=1)
    assert paths.shape == (3, 6)
    assert (paths[:, 0] == s0).all()

"""What the default interval does, where the textbook's intervals mislead."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers as hp


def median_survival(days, died):
    order = np.lexsort((-died, days))
    survival = np.cumprod(1 - died[order] / np.arange(len(days), 0, -1))
    return np.append(days[order], np.inf)[np.append(survival <= 0.5 + 1e-9, True).argmax()]


def test_a_median_that_is_not_reached(agrees):
    arm = hp.load_data("colon_cancer_trial").query("treatment == 'levamisole_fluorouracil'")
    columns = arm.follow_up_days.to_numpy(), arm.died.to_numpy()
    result = hp.bootstrap(*columns, statistic=median_survival, paired=True, rng=1)
    for method in ("auto", "percentile"):
        low, high = result.interval(method)
        found = {"percentile_low": low, "percentile_high": high}
        agrees(
            "colon_median_bootstrap",
            found | {"share_not_reached": np.isinf(result.replicates).mean()},
        )
    assert " or more" in repr(result)


@pytest.mark.filterwarnings("ignore:.*many are tied")
def test_an_untied_extreme_has_an_open_end_and_a_tied_one_does_not():
    with pytest.warns(hp.ResamplingWarning, match="open on that side"):
        low, high = hp.bootstrap(np.arange(20), statistic=np.max, rng=1).interval()
    assert (low < 19, high) == (True, np.inf)
    for statistic in (np.median, lambda x: np.quantile(x, 0.4)):
        assert np.isfinite(
            tuple(hp.bootstrap([1] * 7 + [2, 3, 4], statistic=statistic, rng=1).interval())
        ).all()


def test_a_count_of_what_the_data_lack_is_unknown_and_not_zero():
    with pytest.warns(hp.ResamplingWarning, match="left open"):
        result = hp.bootstrap(np.arange(20), statistic=lambda x: np.mean(x > 50), rng=1)
    assert tuple(result.interval()) == (-np.inf, np.inf)


def test_a_group_of_one_cluster_leaves_the_interval_open():
    table = pd.DataFrame({"site": np.arange(16) // 2, "y": np.arange(16) % 5})
    table["treated"] = table.site == 0
    with pytest.warns(hp.ResamplingWarning) as caught:
        found = hp.bootstrap(
            table,
            statistic=lambda t: t.y[t.treated].mean() - t.y[~t.treated].mean(),
            scheme=hp.Clusters("site"),
            n_resamples=200,
            rng=1,
        ).interval()
    assert tuple(found) == (-np.inf, np.inf)
    assert "one particular case or cluster" in str(caught[-1].message)


def test_a_wild_interval_is_explained():
    result = hp.bootstrap([0] * 16 + [10, 12, 15, 5000], statistic=np.mean, rng=1)
    result.interval("percentile")  # that one isn't wild, so it isn't warned of
    with pytest.warns(hp.ResamplingWarning, match="extreme values dominate"):
        result.interval()
    top, bottom = np.random.default_rng(0).normal([[3], [0.2]], 1, (2, 30))
    with pytest.warns(hp.ResamplingWarning, match="denominator may be near zero"):
        hp.bootstrap(top, bottom, statistic=lambda a, b: a.mean() / b.mean(), paired=True, rng=1)


def test_simultaneous_intervals(agrees):
    trial = hp.load_data("licorice_gargle_trial").filter(regex="treatment|cough|pain").dropna()
    arms = [rows.drop(columns="treatment").to_numpy() for _, rows in trial.groupby("treatment")]
    result = hp.bootstrap(*arms, statistic=lambda a, b: a.mean(0) - b.mean(0), paired=False, rng=1)
    low, high = result.interval("normal", simultaneous=True)
    multipliers = (high - low) / 2 / result.standard_error
    assert len(multipliers) == 10
    for multiplier in multipliers:
        agrees("licorice_simultaneous", {"multiplier": multiplier})
    for alternative in ("two-sided", "greater"):
        low, high = result.interval(simultaneous=True, alternative=alternative)
        all_inside = ((low <= result.replicates) & (result.replicates <= high)).all(axis=1)
        assert all_inside.mean() == approx(0.95, abs=0.01)


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_a_tail_centile_is_open_beyond_the_data(rng):
    values = rng.lognormal(size=40)
    options = {"n_resamples": 400, "rng": 1}
    for share, is_open in (0.975, [False, True]), (0.025, [True, False]), (0.6, [False, False]):
        result = hp.bootstrap(values, statistic=lambda x, q=share: np.quantile(x, q), **options)
        assert np.isinf(tuple(result.interval())).tolist() == is_open
    table = pd.DataFrame({"sex": np.repeat(["f", "m"], 40), "value": np.r_[values, 9 * values]})
    by_sex = hp.bootstrap(
        table, statistic=lambda t: t.groupby("sex").value.quantile(0.975), **options
    )
    assert np.isinf(by_sex.interval().high).all()


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_the_range_of_six_values_holds_the_median_and_that_of_five_may_not():
    values = [16, 23, 38, 94, 99, 141]
    assert tuple(hp.bootstrap(values, statistic=np.median, rng=1).interval()) == (16, 141)
    assert np.isinf(tuple(hp.bootstrap(values[:5], statistic=np.median, rng=1).interval())).all()


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_a_limit_of_the_scale_is_not_an_extreme_of_the_data(rng):
    table = pd.DataFrame({"row": np.arange(20), "y": rng.normal(size=20)})

    def excess(t):
        return max(0, (t.y - table.y.mean() + 1e-9 * t.row).mean() - 0.01)

    assert hp.bootstrap(table, statistic=excess, n_resamples=200, rng=1).interval().low == 0


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_a_range_is_open_above():
    assert hp.bootstrap(np.arange(20), statistic=np.ptp, rng=1).interval().high == np.inf


def test_a_label_that_the_data_lack_leaves_its_share_open():
    table = pd.DataFrame({"ill": ["no"] * 20})
    with pytest.warns(hp.ResamplingWarning, match="left open"):
        result = hp.bootstrap(table, statistic=lambda t: (t.ill == "yes").mean(), n_resamples=50)
    assert result.interval().high == np.inf


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@pytest.mark.parametrize("convert", [lambda x: 88.4 * x, np.log, lambda x: 1 / x, np.float16])
@pytest.mark.parametrize("share", [0.025, 0.6, 0.975])
def test_a_tail_centile_is_open_on_any_scale(convert, share, rng):
    values = rng.lognormal(size=40)
    plain, converted = (
        hp.bootstrap(values, statistic=statistic, n_resamples=400, rng=1).interval()
        for statistic in (lambda x: np.quantile(x, share), lambda x: convert(np.quantile(x, share)))
    )
    step = 1 if convert(2) > convert(1) else -1
    assert np.isinf(list(converted)).tolist() == np.isinf(list(plain)).tolist()[::step]


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@pytest.mark.parametrize("scheme", [hp.Bayesian(), hp.CircularBlocks(2)])
def test_a_tail_centile_is_open_in_other_schemes(scheme, rng):
    options = {"scheme": scheme, "n_resamples": 400, "rng": 1}
    values = rng.lognormal(size=40)
    result = hp.bootstrap(values, statistic=lambda x: np.quantile(x, 0.975), **options)
    assert np.isinf(tuple(result.interval())).tolist() == [False, True]

"""The sentence for a paper is enough to get our limits again in R."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers as hp
from helpers.intervals.formulas import NAMES
from tests.reference.recipes import ANALYSES, HOURS, MICE, run


@pytest.mark.parametrize("name", ANALYSES)
def test_r_gets_our_limits_from_the_sentence(name, reference, agrees):
    result, sentence, row = run(name)
    assert row["method"] == ANALYSES[name][0]
    assert sentence == reference[f"recipe_{name}"]["sentence"]
    ends = {f"{way}_{end}": row[end] for way in ("recipe", "own") for end in ("low", "high")}
    agrees(f"recipe_{name}", ends)
    if name == "odds_ratio":
        assert row["low"] > 1
        assert result.pvalue(null=1) < 0.05


def test_every_default_has_a_recipe():
    assert {method for method, _ in ANALYSES.values()} == set(NAMES) - {"normal", "basic", "bca"}


@pytest.mark.filterwarnings("ignore:A few extreme values")
def test_a_frame_has_a_row_for_each_entry():
    result = hp.bootstrap(HOURS, statistic=lambda x: {"mean": x.mean(), "sd": x.std()}, rng=1)
    frame = result.to_frame("percentile", 0.9)
    assert frame.index.tolist() == ["mean", "sd"]
    assert frame["low"].tolist() == result.interval("percentile", 0.9).low.tolist()
    assert frame["standard_error"].tolist() == result.standard_error.tolist()
    assert hp.__version__ in result.methods()


def test_a_test_and_a_jackknife_have_a_frame_and_a_sentence():
    test = hp.permutation_test(*MICE, statistic=hp.mean_difference)
    assert test.to_frame().loc["mean difference", "pvalue"] == test.pvalue
    assert "exact, over all 11,440 splits" in test.methods()
    jackknife = hp.jackknife(HOURS, statistic=np.mean)
    assert jackknife.to_frame().loc["mean", "standard_error"] == jackknife.standard_error
    assert "12 values" in jackknife.methods()


@pytest.mark.parametrize("data", [HOURS, HOURS - 100, HOURS > 90])
def test_a_one_sided_interval_is_one_end_at_twice_the_miss_rate(data):
    result = hp.bootstrap(data, statistic=np.mean, rng=1)
    low, high = result.interval(confidence_level=0.9)
    assert tuple(result.interval(alternative="greater")) == (approx(low), np.inf)
    assert tuple(result.interval(alternative="less")) == (-np.inf, approx(high))
    assert "lower limit of the two-sided interval at 90%" in result.methods(alternative="greater")
    assert result.pvalue(low, "greater") == approx(0.05, abs=0.001)
    assert result.pvalue(low, "less") == approx(0.95, abs=0.001)
    assert result.pvalue(high, "less") == approx(0.05, abs=0.001)


@pytest.mark.parametrize("method", ["widened_bca", "widened_percentile", "widened_studentized"])
def test_a_removed_method_names_what_replaces_it(method):
    with pytest.raises(ValueError, match=r"or name '(expanded|expanded_bca|studentized)'"):
        hp.bootstrap(HOURS, statistic=np.mean, rng=1).interval(method)


def test_the_monte_carlo_error_is_how_far_other_seeds_move_an_end():
    for statistic in np.mean, lambda x, axis: np.log(x).mean(axis):
        results = [hp.bootstrap(HOURS, statistic=statistic, rng=seed) for seed in range(60)]
        spread = np.std([tuple(result.interval()) for result in results], axis=0).max()
        stated = np.mean([result.interval().precision for result in results])
        assert stated == approx(spread, rel=0.4)  # four standard errors of an SD of 60 values


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_a_recipe_has_enough_digits_far_from_zero():
    result = hp.bootstrap(1e6 + np.array([0.11, 0.14, 0.2, 0.26]), statistic=np.mean, rng=1)
    assert "1000000.1775 ± t" in result.methods()


def test_a_wild_recipe_says_that_its_errors_allow_for_clusters(rng):
    table = {"x": rng.normal(size=40), "y": rng.normal(size=40), "ward": np.arange(40) // 2}
    options = {"scheme": "wild", "clusters": "ward", "n_resamples": 99}
    result = hp.bootstrap_regression("y ~ x", pd.DataFrame(table), **options)
    assert "summed within any clusters" in result.methods()


def test_a_recipe_counts_the_event_that_was_asked_about():
    table = pd.DataFrame({"outcome": ["lived"] * 112 + ["died"] * 8})
    result = hp.bootstrap(table, statistic=lambda t: (t.outcome == "died").mean(), n_resamples=99)
    assert ": 8 of 120." in result.methods()


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_a_recipe_says_that_the_jackknife_keeps_groups_apart():
    result = hp.bootstrap(
        [1, 2, 19], [4, 5, 9], statistic=lambda x, y: x.mean() / y.mean(), paired=False, rng=1
    )
    assert "found within each group or stratum" in result.methods()


def test_a_recipe_names_the_groups_in_the_order_that_they_are_compared():
    table = pd.DataFrame({"arm": [0] * 50 + [1] * 50, "y": [1] * 2 + [0] * 95 + [1] * 3})
    result = hp.bootstrap(
        table, statistic=lambda t: t.y[t.arm == 1].mean() - t.y[t.arm == 0].mean(), n_resamples=99
    )
    assert ": 3 of 50 against 2 of 50." in result.methods()

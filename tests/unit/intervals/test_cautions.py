"""A caution is given where an interval can't be taken at face value, and not elsewhere."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import special

import helpers as hp
from tests.reference.recipes import BIRTHS, events, odds_ratio_for_hypertension

pytestmark = pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")


def cautions(*samples, **options):
    result = hp.bootstrap(*samples, **({"n_resamples": 400, "rng": 1} | options))
    result.interval()
    return " ".join(result.cautions)


def trial(first, second, n=60):
    ill = np.r_[events(first, n), events(second, n)]
    return pd.DataFrame({"treated": np.arange(2 * n) < n, "ill": ill, "site": np.arange(2 * n) % 3})


def rounded_ratio(table):
    return round(table.ill[table.treated].mean() / table.ill[~table.treated].mean(), 2)


def test_few_events_in_a_statistic_that_is_not_recognised():
    assert "hp.risk_ratio" in cautions(trial(1, 5), statistic=rounded_ratio)
    assert "hp.risk_ratio" in cautions(trial(8, 20), statistic=rounded_ratio)
    assert cautions(trial(15, 25), statistic=rounded_ratio) == ""


@pytest.mark.parametrize(("n_events", "is_few"), [(2, True), (4, True), (20, False)])
def test_few_events_in_a_rate_or_a_weighted_share(n_events, is_few):
    table = pd.DataFrame({"ill": events(n_events, 200), "years": np.linspace(1, 9, 200)})
    for statistic in (
        lambda t: t.ill.sum() / t.years.sum(),
        lambda t: np.average(t.ill, weights=t.years),
    ):
        assert ("seem few" in cautions(table, statistic=statistic)) == is_few


def test_few_events_in_blocks():
    options = {"statistic": np.mean, "scheme": hp.MovingBlocks(3)}
    assert "seem few" in cautions(events(3, 60), **options)
    assert "left open" in cautions(events(0, 60), **options)


def r_squared(rows):
    x = np.column_stack([np.ones(len(rows)), rows[:, 1:]])
    return 1 - np.var(rows[:, 0] - x @ np.linalg.lstsq(x, rows[:, 0])[0]) / np.var(rows[:, 0])


def test_a_bias_as_large_as_the_standard_error(rng):
    assert "The bias" in cautions(rng.normal(size=(40, 7)), statistic=r_squared)
    related = rng.normal(size=(200, 2)) + rng.normal(size=(200, 1))
    assert cautions(related, statistic=r_squared) == ""


def test_a_t_limit_beyond_every_replicate():
    assert "beyond every replicate" in cautions([3, 4, 6], statistic=np.mean)
    assert cautions([1, 10, 11, 12, 21], statistic=np.mean, n_resamples=10_000) == ""


@pytest.mark.parametrize("on_log_scale", [False, True])
def test_separation_is_named_and_costs_no_digits(on_log_scale):
    rows = np.vstack([BIRTHS[BIRTHS[:, 1] == 1][2:9], BIRTHS[BIRTHS[:, 1] == 0][::4]])

    def statistic(rows):
        ratio = odds_ratio_for_hypertension(rows)
        return np.log(ratio) if on_log_scale else ratio

    result = hp.bootstrap(rows, statistic=statistic, n_resamples=1000, rng=1)
    assert "separation" in " ".join(result.cautions)
    shown = re.search(r"estimate +(\S+)\n.*CI +(\S+) to (\S+)", repr(result), re.DOTALL).groups()
    exact = [result.estimate, *result.interval()]
    assert [float(text.replace(",", "")) for text in shown] == pytest.approx(exact, rel=0.05)


def adjusted(first, second, convert):
    ages = np.random.default_rng(0).normal(size=200)
    treated = np.arange(200) < 100
    rows = np.column_stack([np.r_[events(first, 100), events(second, 100)], treated, ages])

    def statistic(rows):
        x = np.column_stack([np.ones(len(rows)), rows[:, 1:]])
        b = np.zeros(3)
        for _ in range(20):
            risks = special.expit(x @ b)
            b += np.linalg.lstsq(x.T * risks * (1 - risks) @ x, x.T @ (rows[:, 0] - risks))[0]
        return convert(b[1])

    return hp.bootstrap(rows, statistic=statistic, n_resamples=300, rng=1)


@pytest.mark.parametrize("convert", [np.exp, float])
def test_a_model_with_few_events_in_one_arm(convert):
    for counts in (0, 6), (10, 0):
        assert tuple(adjusted(*counts, convert).interval()) == (-np.inf, np.inf)
    for counts in (1, 6), (2, 10), (6, 1):
        assert "separation" in " ".join(adjusted(*counts, convert).cautions)
    assert adjusted(12, 25, convert).cautions == []


def test_an_empty_cell_that_does_no_harm(rng):
    rows = np.column_stack([np.ones(90), events(60, 90), events(30, 90), rng.normal(size=90)])
    assert cautions(rows, statistic=lambda r: np.linalg.lstsq(r[:, :3], r[:, 3])[0][1]) == ""


@pytest.mark.parametrize("whole", [1, 100])
def test_few_non_events_in_a_weighted_share(whole):
    table = pd.DataFrame({"weight": np.linspace(1, 3, 80), "y": 1 - events(2, 80)})
    found = cautions(table, statistic=lambda t: whole * np.average(t.y, weights=t.weight))
    assert "seem few" in found


def test_a_rate_with_no_events_is_left_open():
    table = pd.DataFrame({"years": np.linspace(0.5, 5, 100), "ill": 0})
    assert "left open" in cautions(table, statistic=lambda t: 1000 * t.ill.sum() / t.years.sum())


def test_an_sd_whose_limit_reaches_zero():
    assert "extreme values" in cautions(np.r_[np.linspace(1, 5, 14), 40], statistic=np.std)


def uneven_trial(first, most=1):
    ill = np.r_[events(first, 20), most * events(2, 20), events(18, 180)]
    years = np.random.default_rng(0).uniform(0.5, 2, 220)
    return pd.DataFrame({"ill": ill, "treated": 1 * (np.arange(220) < 20), "years": years})


@pytest.mark.parametrize("most", [1, 2])
@pytest.mark.parametrize("formula", ["ill ~ treated", "ill ~ treated + years"])
def test_a_regression_in_which_a_small_arm_has_few_events(formula, most):
    none, few = (
        hp.bootstrap_regression(formula, uneven_trial(n, most), n_resamples=400, rng=1)
        for n in (0, 2)
    )
    assert none.interval().high["treated"] == np.inf
    assert np.isfinite(none.interval().high["Intercept"])
    assert "no events" in " ".join(none.cautions)
    assert np.isfinite(few.interval().high["treated"])
    assert "seem few" in " ".join(few.cautions)


@pytest.mark.parametrize("most", [1, 2])
def test_a_difference_of_rates_or_counts_with_no_events_in_a_small_arm(most):
    def difference(table):
        totals = table.groupby("treated").sum()
        return totals.ill[1] / totals.years[1] - totals.ill[0] / totals.years[0]

    assert "left open" in cautions(uneven_trial(0, most), statistic=difference)
    assert cautions(uneven_trial(8, most), statistic=difference) == ""
    ill = uneven_trial(0, 2).ill.to_numpy()
    assert "seem few" in cautions(ill[:20], ill[20:], statistic=hp.mean_difference, paired=False)


@pytest.mark.parametrize("counts", [(0, 3), (3, 0), (1, 3)])
def test_a_regression_of_rare_events_keeps_its_ties_with_zero(counts):
    result = hp.bootstrap_regression("ill ~ treated", trial(*counts), rng=1)
    assert result.pvalue().iloc[1] > 0.02
    assert "seem few" in " ".join(result.cautions)
    if 0 in counts:
        assert 0 in [end.iloc[1] for end in result.interval()]


def test_a_regression_of_enough_events():
    assert hp.bootstrap_regression("ill ~ treated", trial(10, 20), rng=1).cautions == []


def test_a_regression_of_costs_that_are_mostly_zero():
    table = uneven_trial(0).eval("cost = ill * years * 900")
    result = hp.bootstrap_regression("cost ~ treated", table, n_resamples=400, rng=1)
    assert result.interval().high["treated"] == np.inf


def test_a_cell_that_the_design_leaves_empty_is_not_a_rare_one(rng):
    offered, willing, ill = 1.0 * (rng.random((3, 2000)) < [[0.5], [0.8], [0.3]])

    def complier_effect(offered, treated, ill):
        return np.cov(offered, ill)[0, 1] / np.cov(offered, treated)[0, 1]

    assert cautions(offered, offered * willing, ill, statistic=complier_effect, paired=True) == ""


def test_a_quartile_of_whole_years_has_no_wild_tail():
    ages = np.random.default_rng(2).normal(60, 10, 800).round()
    assert cautions(ages, statistic=lambda x: np.percentile(x, 25), n_resamples=10_000) == ""

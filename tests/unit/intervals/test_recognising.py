"""A statistic is known by what it computes, and not by its name."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers as hp

pytestmark = pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")

HOURS = hp.load_data("aircondit").interval_hours
SIX, ONE = np.arange(100) < 6, np.arange(100) < 1
TRIAL = pd.DataFrame(
    {"arm": np.repeat(["drug", "placebo"], 100), "ill": np.where([*SIX, *ONE], "yes", "no")}
).assign(age=np.arange(200) % 37)


def interval(*samples, statistic, **options):
    options = {"paired": len(samples) == 1, "n_resamples": 400, "rng": 1} | options
    return hp.bootstrap(*samples, statistic=statistic, **options).interval()


def risk(table, arm):
    return (table.ill[table.arm == arm] == "yes").mean()


@pytest.mark.parametrize("data", [HOURS, np.zeros(20), [7.0] * 5, [1, 2, 2, 1, 1, 1]])
@pytest.mark.parametrize(
    "statistic", [np.nanmean, np.average, lambda x: x.mean(), lambda x: sum(x) / len(x)]
)
def test_a_mean_by_any_name(data, statistic):
    own, known = interval(data, statistic=statistic), interval(data, statistic=np.mean)
    assert (own.method, *own) == (known.method, approx(known.low), approx(known.high))


@pytest.mark.parametrize(
    ("statistic", "convert"),
    [
        (lambda x, y: x.mean() / y.mean(), lambda ratio: ratio),
        (lambda x, y: np.log(x.mean() / y.mean()), np.log),
        (lambda x, y: 100 * (1 - x.mean() / y.mean()), lambda ratio: 100 * (1 - ratio)),
        (lambda x, y: np.count_nonzero(y) / np.count_nonzero(x), lambda ratio: 1 / ratio),
    ],
)
def test_a_function_of_a_risk_ratio(statistic, convert):
    expected = sorted(convert(np.array([0.97385130043, 37.6322279495])))
    assert list(interval(SIX, ONE, statistic=statistic)) == approx(expected)


@pytest.mark.parametrize("scheme", [None, hp.Strata("arm"), hp.Strata(TRIAL.age % 3)])
def test_a_risk_ratio_of_a_table(scheme):
    found = interval(TRIAL, statistic=lambda t: risk(t, "drug") / risk(t, "placebo"), scheme=scheme)
    assert tuple(found) == approx((0.97385130043, 37.6322279495))


def test_rare_events_in_clusters_get_a_longer_score_interval():
    scheme = hp.Clusters(np.arange(200) // 10, strata="arm")
    found = interval(TRIAL, statistic=lambda t: risk(t, "placebo") - risk(t, "drug"), scheme=scheme)
    unclustered = interval(ONE, SIX, statistic=hp.mean_difference)
    assert found.low < unclustered.low < unclustered.high <= found.high


def test_a_standard_deviation_is_the_root_of_a_variance():
    variance = interval(HOURS, statistic=lambda x: np.var(x, ddof=1))
    assert list(interval(HOURS, statistic=lambda x: x.std())) == approx(np.sqrt(list(variance)))


@pytest.mark.parametrize(
    "statistic",
    [
        lambda x: np.minimum(x, 400).mean(),
        lambda x: min(x.mean(), 200),
        lambda x: np.sort(x)[1:-1].mean(),
        lambda x: x.mean() + 50 * (len(np.unique(x)) < 6),
    ],
    ids=["capped values", "capped result", "trimmed", "differs only in real resamples"],
)
def test_what_only_resembles_a_mean_is_not_taken_for_one(statistic):
    assert interval(HOURS, statistic=statistic).method.startswith("expanded")


def test_the_printout_says_why():
    result = hp.bootstrap(SIX, statistic=lambda x: 100 * x.mean(), rng=1)
    assert "wilson, because the statistic is a proportion" in repr(result)


def test_an_entry_is_unchanged_by_the_entry_beside_it():
    options = {"paired": False, "rng": 1}
    groups = np.arange(100) < 5, ONE
    both = hp.bootstrap(
        *groups, statistic=lambda x, y: [x.mean() - y.mean(), x.mean() / y.mean()], **options
    )
    alone = hp.bootstrap(*groups, statistic=hp.mean_difference, **options)
    for method in ("auto", "percentile"):
        assert [end[0] for end in both.interval(method)] == approx(list(alone.interval(method)))
    assert tuple(alone.interval("percentile")) == approx((0, 0.09), abs=0.0101)


def test_the_null_value_is_known_or_asked_for():
    options = {"paired": False, "n_resamples": 999, "rng": 1}
    assert hp.bootstrap(SIX, SIX, statistic=hp.risk_ratio, **options).pvalue() == approx(1)
    assert (
        hp.bootstrap(HOURS, HOURS, statistic=lambda x, y: x.mean() / y.mean(), **options).pvalue()
        > 0.8
    )
    unknown = hp.bootstrap(HOURS, HOURS, statistic=lambda x, y: x.std() / y.std(), **options)
    with pytest.raises(ValueError, match="null=1"):
        unknown.pvalue()
    assert unknown.pvalue(null=1) > 0.8


def test_a_mean_by_hand_can_be_reweighted():
    known, own = (
        interval(HOURS, statistic=statistic, scheme=hp.Bayesian())
        for statistic in (np.mean, lambda x: x.sum() / len(x))
    )
    assert tuple(own) == approx(tuple(known), rel=0.002)  # 2,000 rows stand for the weights


def test_reweighting_runs_the_callers_own_function():
    def corrected(x):
        return max(0, (x.mean() - 0.01) / 0.89)

    options = {"scheme": hp.Bayesian(), "n_resamples": 400, "rng": 1}
    assert hp.bootstrap(np.arange(100) < 2, statistic=corrected, **options).replicates.min() == 0
    total, mean = (hp.bootstrap(HOURS, statistic=f, **options) for f in (np.sum, np.mean))
    assert total.replicates == approx(12 * mean.replicates, rel=0.01)


def test_a_number_needed_to_treat_has_no_limits_if_the_difference_may_be_zero():
    def needed(x, y):
        return 1 / (x.mean() - y.mean())

    assert tuple(interval(SIX, ONE, statistic=needed)) == (-np.inf, np.inf)
    clear = np.arange(100) < 30, SIX
    low, high = interval(*clear, statistic=hp.mean_difference)
    assert tuple(interval(*clear, statistic=needed)) == approx((1 / high, 1 / low))


def test_a_mean_that_skips_gaps():
    found = interval([np.nan] + [0] * 20, statistic=np.nanmean, missing="keep")
    assert tuple(found) == approx((0, 0.161), abs=0.001)


@pytest.mark.parametrize(
    "statistic", [lambda x: x.mean() - 37, lambda x: x.sum() / 20, lambda x: np.median(x) - 37]
)
def test_a_shifted_or_scaled_average_has_no_null_of_its_own(statistic, rng):
    result = hp.bootstrap(rng.normal(37, 0.4, 30), statistic=statistic, n_resamples=99, rng=1)
    with pytest.raises(ValueError, match="null=0"):
        result.pvalue()


def test_a_difference_less_a_margin_has_no_null_of_its_own():
    options = {"paired": False, "n_resamples": 99, "rng": 1}
    result = hp.bootstrap(HOURS, HOURS, statistic=lambda x, y: x.mean() - y.mean() - 5, **options)
    with pytest.raises(ValueError, match="null=0"):
        result.pvalue()


@pytest.mark.parametrize("n_more", [0, 150])
def test_an_idle_filter_and_unread_columns_hide_nothing(n_more, rng):
    table = TRIAL.join(pd.DataFrame(rng.normal(size=(200, n_more))).add_prefix("x"))

    def ratio(t):
        return risk(t[t.age >= 0], "drug") / risk(t[t.age >= 0], "placebo")

    found = interval(table, statistic=ratio, n_resamples=50)
    assert tuple(found) == approx((0.97385130043, 37.6322279495))


@pytest.mark.parametrize("statistic", [lambda x: np.mean(x > 140), lambda x: np.mean(x <= 82.5)])
def test_a_share_beyond_a_cut_off_is_a_proportion(statistic):
    found = interval(np.arange(80.0, 144), statistic=statistic)
    assert tuple(found) == approx(tuple(interval(np.arange(64) < 3, statistic=np.mean)))


def test_a_category_that_a_resample_lacks_has_a_share_of_zero():
    table = pd.DataFrame({"grade": list("a" * 20 + "b" * 18 + "cc")})
    shares = interval(table, statistic=lambda t: t.grade.value_counts(normalize=True))
    assert (shares.low["c"], shares.high["c"]) == approx((0.014, 0.165), abs=0.001)


def test_a_trimmed_mean_far_from_zero_is_not_a_mean(rng):
    found = interval(1e6 + rng.normal(size=12), statistic=lambda x: np.sort(x)[1:-1].mean())
    assert found.method.startswith("expanded")


def test_printing_runs_the_statistic_only_for_a_jackknife(rng):
    calls = []

    def statistic(x):
        calls.append(1)
        return np.sort(x)[1:-1].mean()

    result = hp.bootstrap(rng.normal(size=40), statistic=statistic, rng=1)
    calls.clear()
    assert "expanded," in repr(result)
    assert not calls


@pytest.mark.parametrize("tops", [(143, 150), (150, 150), (143, 138)])
@pytest.mark.parametrize("is_event", [lambda x: x > 140, lambda x: x <= 140])
def test_groups_compared_beyond_a_cut_off(tops, is_event):
    pressures = [np.linspace(80, top, 60) for top in tops]
    table = pd.DataFrame({"arm": np.repeat(["a", "b"], 60), "sbp": np.concatenate(pressures)})
    expected = list(interval(*map(is_event, pressures), statistic=hp.mean_difference))

    def difference(x, y):
        return np.mean(is_event(x)) - np.mean(is_event(y))

    def of_table(t):
        return difference(t.sbp[t.arm == "a"], t.sbp[t.arm == "b"])

    assert list(interval(*pressures, statistic=difference)) == approx(expected)
    assert list(interval(table, statistic=of_table)) == approx(expected)


@pytest.mark.parametrize("n_found", [29, 30])
def test_a_sensitivity_at_a_cut_off(n_found):
    marker = np.r_[np.arange(30) + n_found - 20.0, np.linspace(0, 14, 70)]
    table = pd.DataFrame({"ill": np.arange(100) < 30, "marker": marker})
    found = interval(table, statistic=lambda t: np.mean(t.marker[t.ill] >= 10))
    assert list(found) == approx(list(interval(np.arange(30) < n_found, statistic=np.mean)))


@pytest.mark.parametrize("margin", [1, 100, 2])
def test_a_difference_plus_a_margin_has_no_null_value(margin):
    def shifted(x, y):
        return x.mean() - y.mean() + margin

    result = hp.bootstrap(HOURS, HOURS[:7], statistic=shifted, paired=False, n_resamples=99)
    with pytest.raises(ValueError, match="would mean no effect"):
        result.pvalue()


def test_a_match_must_hold_on_every_real_resample():
    def nearly_a_mean(x):
        return x.mean() + (x[:3] == 85).all()

    result = hp.bootstrap(HOURS.to_numpy(), statistic=nearly_a_mean, rng=1)
    assert result.interval().method != "studentized"

"""Each rule for the default interval, on data where it alone decides."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import helpers as hp
from tests.reference.recipes import HOURS, events, gini

pytestmark = pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")

NORMAL = np.random.default_rng(0).normal(size=40)
SKEWED = np.exp(NORMAL)
IN_PAIRS = np.arange(40) // 2


def boot(*samples, statistic=np.mean, **options):
    options = {"paired": len(samples) == 1, "n_resamples": 2000, "rng": 1} | options
    return hp.bootstrap(*samples, statistic=statistic, **options)


def trimmed(x):
    return np.sort(x)[1:-1].mean()


RULES = {
    "a proportion": ("wilson", lambda: boot(events(15, 40))),
    "a proportion of four": ("wilson", lambda: boot(events(1, 4))),
    "many events in clusters": (
        "expanded",
        lambda: boot(events(15, 40), scheme=hp.Clusters(IN_PAIRS)),
    ),
    "few events in clusters": ("wilson", lambda: boot(events(5, 40), scheme=hp.Clusters(IN_PAIRS))),
    "a change in yes/no, in one column": ("expanded", lambda: boot([-1, 0, 0, 1, 1, 0, 1, 0])),
    "five values": ("student", lambda: boot(SKEWED[:5])),
    "six values": ("studentized", lambda: boot(SKEWED[:6])),
    "five values, unknown": ("jackknife_t", lambda: boot(SKEWED[:5], statistic=stats.gmean)),
    "six values, unknown": ("expanded", lambda: boot(SKEWED[:6], statistic=stats.gmean)),
    "five tied values": ("expanded", lambda: boot([1, 1, 2, 2, 2], statistic=lambda x: x.max())),
    "the largest of five": ("expanded_bca", lambda: boot(SKEWED[:5], statistic=lambda x: x.max())),
    "three values, unknown": (
        "jackknife_t",
        lambda: boot([1, 2, 4], statistic=lambda x: np.sqrt(np.mean(x**2))),
    ),
    "medians of few": (
        "expanded",
        lambda: boot(SKEWED[:4], SKEWED[4:8], statistic=lambda x, y: np.median(x) - np.median(y)),
    ),
    "four blocks": ("jackknife_t", lambda: boot(NORMAL, scheme=hp.MovingBlocks(10))),
    "a model of five values": (
        "expanded",
        lambda: boot(SKEWED[:5], scheme=hp.Parametric(stats.norm)),
    ),
    "a mean that may be negative": ("expanded", lambda: boot(SKEWED - 1)),
    "a mean in strata": ("studentized", lambda: boot(SKEWED, scheme=hp.Strata(IN_PAIRS % 2))),
    "a mean in clusters": ("studentized", lambda: boot(SKEWED, scheme=hp.Clusters(IN_PAIRS))),
    "a stratum of one": (
        "expanded",
        lambda: boot(SKEWED, scheme=hp.Strata([0] + [1] * 19 + [2] * 20)),
    ),
    "a variance": ("studentized", lambda: boot(NORMAL, statistic=np.var)),
    "a variance of yes/no": ("expanded", lambda: boot(events(15, 40), statistic=np.var)),
    "many zeros": ("expanded_bca", lambda: boot([0] * 17 + [3, 4, 9])),
    "off-centre": ("expanded_bca", lambda: boot(HOURS, statistic=gini)),
    "off-centre in blocks": (
        "expanded",
        lambda: boot(HOURS, statistic=gini, scheme=hp.CircularBlocks(2)),
    ),
    "off-centre and infinite": (
        "expanded",
        lambda: boot(HOURS, statistic=lambda x: gini(x) / (np.sum(x == 487) < 4)),
    ),
    "off-centre but known": (
        "expanded",
        lambda: boot(
            np.r_[NORMAL[:8], 9], np.r_[NORMAL[8:16], 9], statistic=hp.correlation, paired=True
        ),
    ),
    "centred": ("expanded", lambda: boot(NORMAL, statistic=trimmed)),
    "a difference": ("expanded", lambda: boot(SKEWED, HOURS, statistic=hp.mean_difference)),
    "Bayesian": ("percentile", lambda: boot(SKEWED, scheme=hp.Bayesian())),
}


@pytest.mark.parametrize("case", RULES)
def test_the_default(case):
    method, run = RULES[case]
    result = run()
    assert result.interval().method == method
    assert f"Interval method: {method}, because" in repr(result)
    assert ("uses no resamples" in repr(result)) == (method in ("wilson", "student", "jackknife_t"))
    if np.isfinite(tuple(result.interval())).all() and case != "five values":
        assert tuple(result.interval(method)) == tuple(result.interval())


def test_a_statistic_that_imputes_is_as_wide_as_its_replicates(rng):
    first_call = iter([1.0])

    def imputing(x):
        return x.mean() + next(first_call, 0) / 10 + rng.normal(0, 0.01)

    result = boot(NORMAL, statistic=imputing)
    assert np.mean(result.replicates > result.estimate) < 0.35
    assert tuple(result.interval()) == tuple(result.interval("expanded"))


def test_a_mean_of_values_that_are_never_negative_has_no_negative_limit():
    assert boot([0.5, 0.6, 1.1, 2.3, 3.1, 8.4, 21.6]).interval().low > 0
    result = boot([0.5, 0.6, 1.1, 21.6])
    assert result.interval("student").low < 0 == result.interval().low
    assert "cut at 0" in result.methods()


@pytest.mark.parametrize(
    ("statistic", "samples", "least", "most"),
    [
        (np.std, [[16, 38, 94, 197]], 0, np.inf),
        (hp.correlation, [[1, 2, 3, 4, 5], [1, 3, 2, 5, 9]], -1, 1),
        (lambda x, y: x.mean() / y.mean(), [[1, 2, 19], [4, 5, 9]], 0, np.inf),
    ],
)
def test_a_known_statistic_of_few_units_keeps_to_possible_values(statistic, samples, least, most):
    found = boot(*samples, statistic=statistic, paired=True).interval()
    assert found.method == "jackknife_t"
    assert least < found.low < found.high < most


def test_a_regression_counts_the_units_of_each_coefficient(rng):
    table = pd.DataFrame({"ward": np.arange(100) // 5, "y": rng.normal(size=100)})
    table["treated"] = 1 * (table.ward < 2)
    fit = hp.bootstrap_regression("y ~ treated", table, clusters="ward", rng=1)
    assert fit.to_frame()["method"].tolist() == ["expanded", "bell_mccaffrey"]


def gap(table):
    return table.y[table.treated].mean() - table.y[~table.treated].mean()


@pytest.mark.parametrize(
    ("statistic", "methods"),
    [
        (gap, ["jackknife_t"]),
        (lambda t: {"gap": gap(t), "mean": t.y.mean()}, ["jackknife_t", "expanded"]),
        (lambda t: [t.y[t.treated == arm].mean() for arm in (1, 0)], ["jackknife_t", "expanded"]),
    ],
)
def test_two_treated_clusters_are_few_however_many_controls(statistic, methods, rng):
    table = pd.DataFrame({"ward": np.arange(60) // 3, "y": rng.normal(size=60)})
    table["treated"] = table.ward < 2
    result = boot(table, statistic=statistic, scheme=hp.Clusters("ward"), n_resamples=100)
    assert result.to_frame()["method"].tolist() == methods
    assert "with 1" in result.methods()  # degrees of freedom


@pytest.mark.parametrize(("n_treated", "method"), [(2, "jackknife_t"), (10, "expanded")])
def test_mediation_counts_the_clusters_that_were_exposed(n_treated, method, rng):
    table = pd.DataFrame(rng.normal(size=(60, 2)), columns=["m", "y"])
    table["ward"] = np.arange(60) // 3
    table["x"] = 1 * (table.ward < n_treated)
    roles = {"exposure": "x", "mediators": "m", "outcome": "y"}
    result = hp.mediation(table, **roles, scheme=hp.Clusters("ward"), rng=1)
    assert result.interval().method == method


@pytest.mark.parametrize("n_values", [3, 4, 5, 6])
def test_intervals_nest_and_agree_with_the_p_value_at_every_level(n_values):
    result = boot([0] * 17 + [3, 4, 9, 20, 6, 2][:n_values])
    levels = [0.5, 0.8, 0.9, 0.95, 0.99, 0.998]
    found = [result.interval(confidence_level=level) for level in levels]
    assert len({interval.method for interval in found[:4]}) == 1
    assert [one.high for one in found] == sorted(one.high for one in found)
    limit = found[2].high
    assert result.pvalue(1.001 * limit, "less") <= 0.05 <= result.pvalue(0.999 * limit, "less")


def test_small_strata_have_the_standard_error_of_a_survey():
    scheme = hp.Clusters(np.arange(12), strata=np.arange(12) // 2)
    result = boot([3, 5, 8, 4, 6, 7, 2, 5, 9, 6, 4, 8], scheme=scheme, n_resamples=10_000)
    low, high = result.interval()
    assert (high - low) / 2 == approx(0.618 * stats.t.ppf(0.975, 55**2 / 691), rel=0.03)
    assert "too small. Multiply it by about 1.41" in result.cautions[0]


def test_clusters_lengthen_a_score_interval_by_their_design_effect():
    """Five copies of each person tell no more than the person does."""
    people = events(1, 30)[:, None].repeat(5, axis=1)
    found = boot(people.ravel(), scheme=hp.Clusters(np.arange(150) // 5)).interval()
    assert tuple(found) == approx(tuple(boot(events(1, 30)).interval()), rel=0.03)


def test_two_values_are_yes_and_no_on_their_own_scale():
    result = boot([0] * 11 + [5200])
    assert list(result.interval()) == approx(5200 * np.array(list(boot(events(1, 12)).interval())))
    assert "because the data have only two values, 0 and 5200" in repr(result)


STATISTICS = [np.mean, np.median, np.std, trimmed, lambda x: np.quantile(x, 0.8)]


@given(
    st.lists(st.integers(-3, 30), min_size=3, max_size=14).filter(lambda x: len(set(x)) > 1),
    st.sampled_from([2, 0.1, 1e-9, 7e8]),
    st.sampled_from(STATISTICS),
)
def test_the_default_follows_a_change_of_units(values, scale, statistic):
    plain, scaled = (
        boot(factor * np.array(values, float), statistic=statistic, n_resamples=400).interval()
        for factor in (1, scale)
    )
    assert (scaled.method, scaled.low / scale, scaled.high / scale) == (
        plain.method,
        approx(plain.low, abs=1e-6),
        approx(plain.high, abs=1e-6),
    )


def auc(ill, well):
    return (ill[:, None] > well).mean()


def kaplan_meier(days, died):
    order = np.lexsort((-died, days))
    return np.prod(1 - (died * (days <= 6))[order] / np.arange(len(days), 0, -1))


def i_squared(effects, errors):
    weights = errors**-2.0
    q = weights @ (effects - np.average(effects, weights=weights)) ** 2
    return max(0, 1 - (len(effects) - 1) / q) if q > 1e-9 else 0


BOUNDED = {
    "AUC": lambda rng, n: boot(
        rng.normal(2, 1, n), rng.normal(size=30), statistic=auc, n_resamples=300
    ),
    "Kaplan-Meier": lambda rng, n: boot(
        rng.exponential(6, n),
        rng.random(n) < 0.8,
        statistic=kaplan_meier,
        paired=True,
        n_resamples=300,
    ),
    "I²": lambda rng, n: boot(
        rng.normal(size=n),
        rng.uniform(0.3, 1, n),
        statistic=i_squared,
        paired=True,
        n_resamples=300,
    ),
    "proportion": lambda rng, n: boot(rng.random(n) < 0.1, n_resamples=300),
}


@pytest.mark.parametrize("name", BOUNDED)
@given(st.integers(0, 10**6), st.integers(6, 12))
def test_a_share_stays_between_0_and_1(name, seed, n):
    result = BOUNDED[name](np.random.default_rng(seed), n)
    for method in ("auto", "percentile", "expanded", "bca", "expanded_bca"):
        ends = np.array(tuple(result.interval(method)))
        assert (np.isinf(ends) | (np.abs(ends - 0.5) <= 0.5)).all()


def test_a_percentile_interval_of_an_odds_ratio_is_that_of_its_logarithm():
    ratio, log = (
        boot(SKEWED, statistic=f).interval() for f in (stats.gmean, lambda x: np.log(x).mean())
    )
    assert np.log(list(ratio)) == approx(list(log), abs=1e-5)


SEVEN = [-0.3, 2, 4, 9, 12, 3, 1]


@pytest.mark.parametrize("n_resamples", [1000, 200_000])
def test_seven_values_are_too_few_for_the_far_tail(n_resamples):
    result = boot(SEVEN, n_resamples=n_resamples)
    by_t = stats.ttest_1samp(SEVEN, 0)
    assert result.interval().method == "expanded"
    assert result.interval(confidence_level=0.99).low == approx(by_t.confidence_interval(0.99).low)
    assert by_t.pvalue / 2 < result.pvalue() < 0.05
    assert result.pvalue(-3) == approx(stats.ttest_1samp(SEVEN, -3).pvalue, rel=1e-3)


def test_a_percentile_beyond_the_last_replicate_gives_way_to_t():
    few, many = (boot(NORMAL[:12], n_resamples=n) for n in (500, 10_000))
    assert few.interval(confidence_level=0.99).method == "student"
    assert many.interval(confidence_level=0.99).method == "expanded"


def test_the_far_tail_of_a_statistic_with_no_t_interval_is_left_open():
    result = boot(NORMAL[:5] + 9, NORMAL[5:10], statistic=lambda x, y: np.median(x) - np.median(y))
    assert np.isfinite([*result.interval()]).all()
    assert np.isinf([*result.interval(confidence_level=0.99)]).all()
    assert "Lower the level" in result.cautions[-1]
    assert 2 / 252 < result.pvalue() < 0.05  # the chance that two such groups don't overlap


def test_an_unknown_statistic_has_the_jackknife_for_its_far_tail():
    assert boot(SEVEN, statistic=trimmed).interval(confidence_level=0.99).method == "jackknife_t"


def test_a_t_limit_that_was_moved_out_is_said_to_be():
    result = boot([0] * 17 + [3, 4, 20])
    high = result.interval(confidence_level=0.998).high
    assert high == result.interval("expanded_bca", 0.998).high
    assert "upper limit moved out to the 100% percentile" in result.methods("auto", 0.998)


@pytest.mark.parametrize("values", [events(3, 200), [50, 51, 53, 56]])
def test_a_formula_owes_nothing_to_the_number_of_resamples(values):
    few, many = (boot(values, n_resamples=n) for n in (20, 2000))
    assert few.interval(confidence_level=0.9999) == many.interval(confidence_level=0.9999)
    assert few.pvalue(0.5) == many.pvalue(0.5) < 1e-4
    assert "95% CI" in str(few)


@pytest.mark.parametrize(
    "statistic, words",
    [
        (lambda x, y: 100 * (x.mean() / y.mean() - 1), "turned into -100 + 100 × exp(x)"),
        (lambda x, y: x.mean() / y.mean(), "turned into exp(x)"),
    ],
)
def test_the_sentence_gives_the_way_back_from_the_log_scale(statistic, words):
    assert words in boot(SKEWED[:3], SKEWED[20:], statistic=statistic).methods()


@pytest.mark.parametrize("fold", [np.square, np.abs])
def test_a_statistic_that_cannot_pass_zero_has_no_p_value_against_it(fold, rng):
    x, y = rng.normal(size=(2, 80))

    def folded(x, y):
        return fold(np.corrcoef(x, y)[0, 1])

    with pytest.raises(ValueError, match="never pass it"):
        boot(x, y, statistic=folded, paired=True).pvalue(0)
    assert boot(x, x + y, statistic=folded, paired=True).pvalue(0) < 0.01


@pytest.mark.parametrize(
    "compare, method", [(np.subtract, "tango"), (np.divide, "nam_blackwelder")]
)
def test_pairs_in_long_form_keep_their_pairing(compare, method):
    before, after = events(12, 40), events(5, 40)
    long = pd.DataFrame({"id": np.arange(80) % 40, "visit": np.arange(80) // 40})
    long = long.assign(y=np.append(before, after)).sample(frac=1, random_state=0)

    def of_table(rows):
        return compare(rows.y[rows.visit == 0].mean(), rows.y[rows.visit == 1].mean())

    found = boot(long, statistic=of_table, scheme=hp.Clusters("id"), n_resamples=200).interval()
    wide = boot(before, after, statistic=lambda x, y: compare(x.mean(), y.mean()), paired=True)
    assert found.method == method
    assert tuple(found) == approx(tuple(wide.interval()))


def test_with_no_events_each_cluster_counts_once():
    in_clusters = boot(np.zeros(150), scheme=hp.Clusters(np.arange(150) // 10))
    assert in_clusters.interval().high == approx(boot(np.zeros(15)).interval().high)


@pytest.mark.parametrize("n, of_ranks", [(3, 2 / 20), (4, 2 / 70)])
def test_two_medians_claim_no_more_than_their_ranks_can(n, of_ranks):
    result = boot(SKEWED[:n] + 40, SKEWED[-n:], statistic=lambda x, y: np.median(x) - np.median(y))
    assert result.pvalue() >= 0.999 * of_ranks
    assert (result.interval().low > 0) == (result.pvalue() <= 0.05) == (n == 4)


def test_changes_that_happen_to_take_two_values_are_no_sure_effect():
    low, high = boot([-1] + [0] * 29).interval()
    assert low < 0 <= high
    with pytest.raises(ValueError, match="no other value is possible"):
        boot([1, 1] + [0] * 28).pvalue()


def test_the_p_value_of_a_ratio_does_not_depend_on_which_group_is_on_top():
    titres = [80, 160, 320, 640, 1280, 2560], [10, 20, 20, 20, 40, 40]
    up = boot(*titres, statistic=lambda x, y: stats.gmean(x) / stats.gmean(y))
    down = boot(*titres, statistic=lambda x, y: stats.gmean(y) / stats.gmean(x))
    assert up.pvalue(1) == approx(down.pvalue(1), rel=0.3)


def test_a_median_claims_no_more_than_its_signs_can():
    assert boot(SKEWED[:6], statistic=np.median).pvalue(0) == approx(2 / 2**6, rel=1e-3)


def test_a_square_near_zero_keeps_the_upper_limit_of_what_was_squared():
    x, y = np.random.default_rng(46).multivariate_normal([0, 0], [[1, 0.2], [0.2, 1]], 60).T
    squared = boot(x, y, statistic=lambda x, y: np.corrcoef(x, y)[0, 1] ** 2, paired=True)
    assert squared.interval().high > 0.04


def test_a_few_rounded_readings_are_not_yes_and_no():
    assert boot([5.1, 5.1, 5.4]).interval().method == "student"
    with pytest.raises(ValueError, match="no other value is possible"):
        boot([120, 130] * 6).pvalue(119)

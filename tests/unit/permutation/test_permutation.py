import itertools
import statistics
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

import helpers as hp
from tests.unit.resampling.cases import MICE, columns, groups


def own_difference(x, y):
    return x.mean() - y.mean()


tied = st.lists(st.integers(-4, 4), min_size=1, max_size=5).map(np.array)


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


B = 20_000  # the size of run that the stored tolerances are for


HEIGHTS = groups("heights", "sex", "height_cm")


def ranked(x, y):
    return np.split(stats.rankdata(np.concatenate([x, y])), [len(x)])


TESTS = {
    "mouse_permutation": (MICE, "labels"),
    "mouse_mann_whitney": (ranked(*MICE), "labels"),
    "heights_permutation": (HEIGHTS, "labels"),
    "heights_mann_whitney": (ranked(*HEIGHTS), "labels"),
    "sleep_sign_flip": (
        columns("sleep_drugs", "extra_sleep_drug2_hours", "extra_sleep_drug1_hours"),
        "signs",
    ),
}


TAILS = {
    "p_greater": "greater",
    "p_less": "less",
    "p_two_sided_abs": "absolute",
    "p_two_sided_doubled": "two-sided",
}


ASPIRIN = [np.repeat([1, 0], row) for row in hp.load_data("aspirin_trial").iloc[:, 1:].to_numpy()]


SMOKING = groups("low_birth_weight", "smoker", "low_birth_weight")[::-1]


def test_a_test_is_exact_by_default_only_when_listing_is_quick():
    assert not hp.permutation_test(
        [1], range(20_000), statistic=lambda a, b: a[0], n_resamples=99, rng=1
    ).exact


def test_three_groups():
    def spread(*groups):
        return np.var([group.mean() for group in groups])

    result = hp.permutation_test([1, 2], [3, 4], [5, 6], statistic=spread, alternative="greater")
    assert (result.pvalue, len(result.replicates)) == (approx(6 / 90), 90)


@pytest.mark.parametrize("statistic", [hp.mean_difference, own_difference])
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


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@given(tied, tied, shifts, scales, alternatives)
def test_label_p_values_match_exact_arithmetic(x, y, shift, scale, alternative):
    total = int(x.sum() + y.sum())

    def difference(first):
        return Fraction(int(sum(first)), len(x)) - Fraction(total - int(sum(first)), len(y))

    null = [difference(c) for c in itertools.combinations([*x, *y], len(x))]
    moved = [(sample / 10 + shift) * scale for sample in (x, y)]
    for statistic in (hp.mean_difference, lambda a, b: a.mean() - b.mean()):
        result = hp.permutation_test(*moved, statistic=statistic, alternative=alternative)
        assert result.pvalue == approx(counted_p(null, difference(x), alternative))


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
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


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@given(st.permutations([0, 1, 1, 2, 5]), shifts, scales, alternatives)
def test_pairing_p_values_match_exact_arithmetic(y, shift, scale, alternative):
    x = np.array([-2, -1, 0, 0, 3])
    null = [x @ order for order in itertools.permutations(y)]
    moved = (x / 10 + shift) * scale, np.array(y) / 10 - shift
    options = {"scheme": "pairings", "alternative": alternative}
    result = hp.permutation_test(*moved, statistic=hp.correlation, **options)
    assert result.pvalue == approx(counted_p(null, x @ y, alternative))

    def from_fractions(order):
        v = 5 * np.array(order) - 9
        xy, xx, yy = (Fraction(int(a @ b)) for a, b in ((x, v), (x, x), (v, v)))
        influence = x * v - xy * (x**2 / xx + v**2 / yy) / 2
        r = xy / float(xx * yy) ** 0.5
        return np.arctanh(r) * (1 - r**2) / float(influence @ influence / (xx * yy)) ** 0.5

    studentized = counted_p(
        [*map(from_fractions, itertools.permutations(y))], from_fractions(y), alternative
    )
    assert hp.permutation_test(*moved, **options).pvalue == approx(studentized)


@given(
    st.lists(st.integers(-4, 4), min_size=3, max_size=5)
    .map(lambda v: [*v, -5, 0, 5])
    .flatmap(st.permutations),
    shifts,
    scales,
    alternatives,
)
def test_welch_p_values_match_exact_arithmetic(values, shift, scale, alternative):
    def signed_square(rows):
        groups = [
            [Fraction(v) for i, v in enumerate(values) if (i in rows) == first]
            for first in (True, False)
        ]
        gap = statistics.mean(groups[0]) - statistics.mean(groups[1])
        return gap * abs(gap) / sum(statistics.variance(g) / len(g) for g in groups)

    null = [*map(signed_square, itertools.combinations(range(len(values)), 3))]
    moved = (np.array(values) / 10 + shift) * scale
    result = hp.permutation_test(moved[:3], moved[3:], alternative=alternative)
    assert result.pvalue == approx(counted_p(null, null[0], alternative))


@pytest.mark.parametrize("case", TESTS)
@pytest.mark.parametrize("name", TAILS)
def test_permutation(case, name, agrees, reference):
    samples, scheme = TESTS[case]
    options = {"scheme": scheme, "alternative": TAILS[name]}
    own = {"labels": lambda x, y: x.mean() - y.mean(), "signs": lambda d: d.mean()}[scheme]
    known = {"labels": hp.mean_difference, "signs": None}[scheme]
    for statistic in (known, own):
        result = hp.permutation_test(*samples, statistic=statistic, **options)
        assert result.exact
        agrees(case, {name: result.pvalue, "arrangements": len(result.replicates)})
    simulated = hp.permutation_test(
        *samples, statistic=known, **options, exact=False, n_resamples=B, rng=1
    )
    entry = reference[case]
    assert abs(simulated.pvalue - entry["values"][name]) <= entry["tolerance_if_simulated"][name]


@pytest.mark.parametrize(("case", "samples"), [("aspirin", ASPIRIN), ("smoking", SMOKING)])
def test_fisher_is_a_permutation_test(case, samples, reference):
    for side in ("less", "greater"):
        expected = reference[f"{case}_fisher"]["values"][f"p_{side}"]
        assert hp.permutation_test(*samples, alternative=side).pvalue == pytest.approx(
            expected, rel=1e-6
        )


def test_log_rank_permutation(agrees):
    trial = hp.load_data("leukaemia_remission")
    weeks, relapsed = trial.remission_weeks.to_numpy(), trial.relapsed.to_numpy()
    by_then = weeks[:, None] >= weeks
    scores = relapsed - by_then @ (relapsed / by_then.sum(axis=0))
    treated = trial.group == "maintained"
    result = hp.permutation_test(
        scores[treated], scores[~treated], statistic=hp.mean_difference, alternative="absolute"
    )
    agrees("leukaemia_logrank_permutation", {"p_two_sided_abs": result.pvalue})


def test_the_default_is_studentized_and_reports_the_effect(rng):
    x, y = rng.normal(0, 3, 4), rng.normal(size=9)
    test = hp.permutation_test(x, y)
    assert test.estimate == approx(x.mean() - y.mean())
    assert test.pvalue == approx(stats.permutation_test((x, y), hp.welch_t).pvalue)


@pytest.mark.parametrize("scheme", ["labels", "pairings"])
def test_unequal_spread_does_not_fool_the_default(scheme, rng):
    def study():
        x = rng.normal(size=80)
        return (rng.normal(0, 3, 20), x) if scheme == "labels" else (x, x * rng.normal(size=80))

    options = {"scheme": scheme, "n_resamples": 199, "rng": rng}
    rejected = sum(hp.permutation_test(*study(), **options).pvalue <= 0.05 for _ in range(500))
    assert stats.binomtest(rejected, 500, 0.09, "greater").pvalue > 0.001  # the plain test: 24%


def test_yes_no_data_keep_the_exact_test():
    test = hp.permutation_test(np.arange(10) < 3, np.arange(90) < 2)
    one_sided = stats.fisher_exact([[3, 7], [2, 88]], alternative="greater").pvalue
    assert (test.exact, test.pvalue) == (True, approx(2 * one_sided))


def test_two_columns_of_one_table_are_asked_about():
    sleep = hp.load_data("sleep_drugs")
    columns = sleep.extra_sleep_drug2_hours, sleep.extra_sleep_drug1_hours
    with pytest.raises(ValueError, match="paired=True if"):
        hp.permutation_test(*columns)
    assert hp.permutation_test(*columns, paired=True).pvalue == approx(4 / 1024)
    assert hp.permutation_test(*columns, paired=False).pvalue == approx(0.081, abs=0.001)


@pytest.mark.parametrize(
    ("statistic", "scheme"),
    [
        (lambda a, b: (a.mean() - b.mean()) ** 2, "labels"),
        (lambda a, b: stats.ks_2samp(a, b).statistic, "labels"),
        (lambda d: abs(d.mean()), "signs"),
        (lambda a, b: hp.correlation(a, b) ** 2, "pairings"),
    ],
)
def test_a_statistic_with_no_direction_needs_its_alternative(statistic, scheme):
    with pytest.raises(ValueError, match="alternative='greater'"):
        hp.permutation_test(np.arange(20), np.arange(20) + 0.01, statistic=statistic, scheme=scheme)


@pytest.mark.parametrize("statistic", [hp.risk_ratio, lambda a, b: a.mean() / b.mean()])
def test_a_ratio_has_no_distance_from_zero(statistic):
    groups = np.arange(295) < 27, np.arange(307) < 52
    with pytest.raises(ValueError, match="one side of zero"):
        hp.permutation_test(*groups, statistic=statistic, alternative="absolute", n_resamples=99)


def test_tables_with_different_columns_cannot_be_pooled():
    tables = pd.DataFrame({"y": [1, 2, 3]}), pd.DataFrame({"Y": [4, 5, 6]})
    with pytest.raises(ValueError, match="same columns"):
        hp.permutation_test(
            *tables, statistic=lambda a, b: a.iloc[:, 0].mean() - b.iloc[:, 0].mean()
        )


def test_a_statistics_own_error_is_named():
    def fussy(a, b):
        if a[0] > 4:
            raise ValueError("the model didn't converge")
        return a.max() - b.mean()

    with pytest.warns(hp.ResamplingWarning, match="raises ValueError: the model didn't converge"):
        hp.permutation_test([1, 2, 3, 4], [5, 6, 7, 8], statistic=fussy, exact=False, rng=1)

"""The default test of two groups, and its interval."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import helpers as hp
from helpers.core.statistic import Statistic
from helpers.permutation.inversion import Inversion


def groups(sizes, sds, gap=0.0):
    drawn = [np.random.default_rng(n).normal(size=n + place)[:n] for place, n in enumerate(sizes)]
    first, second = (sd * (x - x.mean()) / x.std(ddof=1) for x, sd in zip(drawn, sds, strict=True))
    return first + gap, second


@pytest.mark.parametrize(
    ("sizes", "sds", "is_checked"),
    [
        ((8, 30), (1.6, 1), True),
        ((30, 8), (1, 1.6), True),
        ((8, 30), (1.4, 1), False),
        ((8, 30), (1, 4), False),
        ((8, 8), (1, 1.6), True),
        ((8, 8), (1.6, 1), True),
    ],
)
def test_the_interval_has_a_say_only_where_the_smaller_group_varies_more(sizes, sds, is_checked):
    result = hp.permutation_test(*groups(sizes, sds), rng=1)
    assert ("larger of two p-values" in repr(result)) == is_checked
    assert ("1.5 times" in result.methods()) == is_checked


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
@pytest.mark.parametrize("sizes", [(3, 30), (10, 100)])
def test_each_tail_is_the_larger_of_the_two(sizes, alternative):
    x, y = groups(sizes, (8, 1), gap=18 / sizes[0] ** 0.5)
    options = {"alternative": alternative, "rng": 1}
    default = hp.permutation_test(x, y, **options)
    shuffled = hp.permutation_test(x, y, statistic=hp.welch_t, **options)
    assert default.pvalue > shuffled.pvalue
    assert default.interval().low < shuffled.interval().low
    assert default.interval(1 - default.pvalue).low == approx(0, abs=0.02)
    assert repr(pickle.loads(pickle.dumps(default))) == repr(default)


def test_the_shuffle_keeps_its_say_where_it_is_the_more_cautious():
    x, y = groups((3, 3), (2, 1), gap=50)
    assert hp.permutation_test(x, y, rng=1).pvalue == approx(2 / 20)


def test_yes_no_data_and_the_absolute_test_have_the_shuffle_alone():
    assert "larger of two" not in repr(hp.permutation_test([1, 0, 1, 0], [1] + [0] * 40))
    unequal = groups((8, 30), (4, 1))
    assert "larger of two" not in repr(hp.permutation_test(*unequal, alternative="absolute"))


def test_the_level_holds_when_a_small_group_varies_more(rng):
    studies = [(4 * rng.normal(size=6), rng.normal(size=30)) for _ in range(600)]
    pvalues = [hp.permutation_test(*s, n_resamples=199, rng=rng).pvalue for s in studies]
    assert np.mean(np.array(pvalues) <= 0.05) < 0.06 + 3 * 0.01  # the shuffle alone gives 0.15


@pytest.mark.parametrize("alternative", ["two-sided", "less", "absolute"])
@pytest.mark.parametrize("sizes", [(5, 7), (8, 8), (15, 25), (9,)])
def test_the_interval_from_sums_is_that_from_reruns(sizes, alternative, monkeypatch, rng):
    samples = [1000 + rng.exponential(size=n).round(1) for n in sizes]
    scheme, statistic = ("labels", hp.welch_t) if len(sizes) == 2 else ("signs", np.mean)
    options = {"scheme": scheme, "statistic": statistic, "alternative": alternative}
    result = hp.permutation_test(*samples, **options, n_resamples=999, rng=1)
    with monkeypatch.context() as patch:
        patch.setattr(Statistic, "__call__", None)
        fast = result.interval()
    monkeypatch.setattr(Inversion, "_by_sums", lambda self, step: None)
    assert tuple(fast) == approx(tuple(result.interval()), abs=1e-4, rel=0)


def test_an_outcome_that_never_varies_is_named(rng):
    first, second = ({"pain": rng.normal(size=9), "falls": np.zeros(9)} for _ in range(2))
    with pytest.raises(ValueError, match=r"entries \['falls'\]"):
        hp.permutation_test(
            pd.DataFrame(first),
            pd.DataFrame(second),
            statistic=lambda a, b: (a.mean() - b.mean()) / np.sqrt(a.var() + b.var()),
        )


def test_an_exact_test_gives_one_answer_with_no_seed():
    x, y = groups((7, 9), (3, 1), gap=1)
    assert len({repr(hp.permutation_test(x, y)) for _ in range(3)}) == 1


@pytest.mark.parametrize("alternative", ["two-sided", "greater"])
@pytest.mark.parametrize("n_events", [0, 5])
def test_yes_no_data_get_a_score_interval_and_are_never_shifted(alternative, n_events):
    groups = np.arange(20) < n_events, np.arange(200) < 10
    test = hp.permutation_test(*groups, alternative=alternative)
    by_score = hp.bootstrap(*groups, statistic=hp.mean_difference, paired=False, rng=1)
    assert tuple(test.interval()) == approx(tuple(by_score.interval(alternative=alternative)))
    assert test.interval().method == "newcombe"
    with pytest.raises(ValueError, match="yes/no"):
        hp.permutation_test(*groups, statistic=lambda a, b: a.sum() - b.sum(), rng=1).interval()


def test_counts_that_are_nearly_all_zero_are_not_shifted():
    with pytest.raises(ValueError, match="nearly always"):
        hp.permutation_test([0] * 50, [0] * 47 + [1, 1, 2], rng=1).interval()


def test_the_sentence_does_not_pass_off_the_second_interval_as_the_tests_own():
    sentence = hp.permutation_test([2.1, 3.4, 2.8], [1, 1.3, 0.8]).methods()
    assert "the Welch t interval (Welch, 1947)" in sentence
    assert "95%" not in sentence


def test_a_small_group_that_varies_more_gives_no_tiny_p_value():
    groups = [0.5, 1, 2, 3, 4, 9, 12], np.linspace(-1.5, 1.5, 30)
    result = hp.permutation_test(*groups, rng=1)
    assert result.pvalue > stats.ttest_ind(*groups, equal_var=False).pvalue / 2
    assert "Welch t interval" in result.methods()


def test_the_sentence_says_that_pairs_were_kept():
    result = hp.permutation_test([1, 4, 6, 9], [0, 2, 7, 3], paired=True)
    assert "flipping the sign of each pair's difference" in result.methods()


def test_the_interval_of_any_statistic_says_that_it_is_for_a_shift():
    result = hp.permutation_test(*groups((9, 9), (1, 1), 2), statistic=lambda x, y: x.sum(), rng=1)
    assert str(result.interval()).startswith("95% CI for the shift")


@pytest.mark.parametrize("noise", [0, 0.05])
def test_a_close_relation_is_found_though_one_case_lies_far_out(noise, rng):
    x = np.array([2, 3, 3, 4, 5, 6, 8, 9, 12, 15, 18, 25, 40, 150.0])
    y = x * np.exp(rng.normal(0, noise, len(x)))
    assert hp.permutation_test(x, y, scheme="pairings", rng=1).pvalue < 0.01


def test_yes_and_no_are_not_shifted_under_another_code():
    with pytest.raises(ValueError, match="yes/no outcome"):
        hp.permutation_test([1, 2, 2, 1, 2], [1, 1, 1, 2, 1]).interval()

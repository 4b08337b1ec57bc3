"""Tests of a trial as it was randomised, of many outcomes, and the intervals that they give."""

import itertools

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import helpers as hp

SCHOOLS = hp.load_data("school_awards_trial")
SMALL = pd.DataFrame(
    {
        "site": list("aaaabbbbb"),
        "treated": [1, 1, 0, 0, 1, 0, 0, 0, 1],
        "y": [5, 7, 2, 6, 14, 9, 11, 12, 10],
    }
)


def risk_difference(trial):
    treated = trial.treatment == "indomethacin"
    return trial.pancreatitis[treated].mean() - trial.pancreatitis[~treated].mean()


def difference(table):
    y, treated = table.y.to_numpy(), table.treated.to_numpy() == 1
    return y[treated].mean() - y[~treated].mean()


@pytest.mark.parametrize(
    ("alternative", "name"),
    [(None, "p_two_sided_doubled"), ("less", "p_less"), ("greater", "p_greater")],
)
def test_a_stratified_trial(alternative, name, agrees):
    test = hp.permutation_test(
        hp.load_data("pancreatitis_trial"),
        statistic=risk_difference,
        scheme=hp.Shuffle("treatment", strata="site"),
        alternative=alternative,
    )
    agrees("pancreatitis_stratified_test", {"observed": test.estimate, name: test.pvalue})


def test_every_allocation_is_listed_and_random_ones_match():
    scheme = hp.Shuffle("treated", strata="site")
    expected = [
        difference(SMALL.assign(treated=np.isin(range(9), a + b)))
        for a in itertools.combinations(range(4), 2)
        for b in itertools.combinations(range(4, 9), 2)
    ]
    listed = hp.permutation_test(SMALL, statistic=difference, scheme=scheme)
    assert sorted(listed.replicates) == approx(sorted(expected))
    options = {"scheme": scheme, "exact": False, "n_resamples": 1500, "rng": 1}
    drawn = hp.permutation_test(SMALL, statistic=difference, **options).replicates
    values, counts = np.unique(np.round(expected, 9), return_counts=True)
    seen = [np.isclose(drawn, value).sum() for value in values]
    assert stats.chisquare(seen, counts / 60 * 1500).pvalue > 1e-4


def test_a_cluster_trial_and_its_interval(reference):
    shares = SCHOOLS.groupby(["school", "pair", "treatment"], as_index=False).certificate.mean()
    table = shares.assign(treated=shares.treatment == "awards", y=shares.certificate)
    test = hp.permutation_test(
        table[["pair", "treated", "y"]],
        statistic=difference,
        scheme=hp.Shuffle("treated", strata="pair"),
        rng=1,
    )
    low, high = test.interval(outcome="y")
    for name, found in [
        ("school_cluster_test_school_means", {"p_two_sided_doubled": test.pvalue}),
        ("school_inverted_interval", {"shift_low": low, "shift_high": high}),
    ]:
        entry = reference[name]
        for key, value in found.items():
            assert value == approx(entry["values"][key], abs=entry["tolerance_if_simulated"][key])


def test_whole_clusters_are_dealt(reference):
    table = SCHOOLS[["school", "pair"]].assign(
        treated=SCHOOLS.treatment == "awards", y=SCHOOLS.certificate
    )
    scheme = hp.Shuffle("treated", strata="pair", clusters="school")
    test = hp.permutation_test(table, statistic=difference, scheme=scheme, rng=1)
    entry = reference["school_cluster_test_pooled"]
    tolerance = entry["tolerance_if_simulated"]["p_two_sided_doubled"]
    assert test.pvalue == approx(entry["values"]["p_two_sided_doubled"], abs=tolerance)


def test_step_down_max_t(agrees):
    trial = hp.load_data("licorice_gargle_trial").filter(regex="treatment|cough|pain").dropna()
    outcomes = trial.columns.drop("treatment")
    arms = [rows[outcomes].to_numpy() for _, rows in trial.groupby("treatment")]

    def pooled_t(a, b):
        pooled = (len(a) * a.var(0) + len(b) * b.var(0)) / (len(a) + len(b) - 2)
        return (a.mean(0) - b.mean(0)) / np.sqrt(pooled * (1 / len(a) + 1 / len(b)))

    test = hp.permutation_test(*arms, statistic=pooled_t, alternative="absolute", rng=1)
    agrees("licorice_max_t_step_down", dict(zip(outcomes, test.adjusted_pvalue, strict=True)))
    assert (test.adjusted_pvalue >= test.pvalue).all()


def test_max_t_does_not_depend_on_the_units_of_an_entry(rng):
    a, b = rng.normal(size=(2, 12, 3)) + np.array([[[1, 0.5, 0]], [[0, 0, 0]]])
    found = [
        hp.permutation_test(
            a,
            b,
            statistic=lambda a, b, s=scale: s * (a.mean(0) - b.mean(0) + 3),
            n_resamples=499,
            rng=1,
        ).adjusted_pvalue
        for scale in (1, np.array([1, 1000, 0.001]))
    ]
    assert found[0] == approx(found[1])


@pytest.mark.parametrize(
    ("statistic", "scheme"),
    [(None, "labels"), (lambda a, b: np.median(a) - np.median(b), "labels"), (None, "signs")],
)
def test_an_interval_ends_where_the_test_begins_to_reject(statistic, scheme):
    a = np.array([5.1, 7.3, 6.2, 9.9, 8.4, 7.0])
    b = np.array([2.2, 4.5, 6.6, 3.1, 1.0, 5.8])[: 6 if scheme == "signs" else 5]
    options = {"statistic": statistic, "scheme": scheme}
    low, high = hp.permutation_test(a, b, **options).interval(0.8)
    shifts = low - 0.001, low + 0.001, high - 0.001, high + 0.001
    held = [hp.permutation_test(a - shift, b, **options).pvalue > 0.2 for shift in shifts]
    assert held == [False, True, True, False]


def test_an_interval_follows_the_sign_of_the_statistic_and_may_be_open():
    options = {"scheme": hp.Shuffle("treated", strata="site")}
    test = hp.permutation_test(SMALL, statistic=difference, **options)
    reversed_ = hp.permutation_test(SMALL, statistic=lambda t: -difference(t), **options)
    low, high = test.interval(0.8, outcome="y")
    assert low < test.estimate < high
    assert tuple(reversed_.interval(0.8, outcome="y")) == approx((-high, -low), abs=1e-3)
    assert tuple(test.interval(0.99, outcome="y")) == (-np.inf, np.inf)


@pytest.mark.parametrize(
    ("scheme", "cause"),
    [
        (hp.Shuffle("treated", clusters="site"), "varies within a cluster"),
        (hp.Shuffle("treated", strata=["site", "treated"]), "only one value in each stratum"),
        (hp.Shuffle("arm"), "one of the columns"),
        (hp.Shuffle("treated", strata="ward"), "name of a column"),
        (hp.Strata("site"), "hp.Shuffle"),
    ],
)
def test_a_design_that_cannot_be_is_refused(scheme, cause):
    with pytest.raises(ValueError, match=cause):
        hp.permutation_test(SMALL, statistic=difference, scheme=scheme)

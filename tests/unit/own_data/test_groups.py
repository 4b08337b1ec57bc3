"""Comparing groups and pairs: layouts, yes/no outcomes, strata and clusters."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.contingency_tables import StratifiedTable

import helpers as hp
from helpers.own_data.questions import Question
from helpers.teaching.showing import finish_figure
from tests.unit.own_data import FILES

QUICK = {"n_resamples": 499}


def counts(**groups):
    rows = [(name, "yes" if i < k else "no") for name, (k, n) in groups.items() for i in range(n)]
    return pd.DataFrame(rows, columns=["arm", "ill"])


def ours(analysis):
    return analysis.summary.xs("resampling", level="method").to_numpy()


def test_a_rare_event_in_unequal_groups():
    found = hp.analyse(counts(a=(3, 10), b=(2, 90)), "two groups", outcome="ill", group="arm")
    fisher = stats.fisher_exact([[3, 7], [2, 88]], alternative="greater").pvalue
    assert found.pvalue == approx(2 * fisher)
    difference, ratio = ours(found)
    assert (difference[0], ratio[0]) == approx((0.3 - 2 / 90, 13.5))
    assert difference[1] > 0
    assert ratio[1] > 1
    assert "arm = a: 3 of 10 (30.0%). For arm = b: 2 of 90 (2.2%)." in found.paragraph
    assert "share with ill = yes" in finish_figure(found.plot())[0]["text/plain"]


@pytest.mark.parametrize("layout", ["wide", "long"])
def test_paired_yes_no_with_few_discordant_pairs(layout):
    table = pd.DataFrame({"before": np.arange(43) < 30, "after": np.arange(43) < 33})
    if layout == "wide":
        found = hp.analyse(table, "pairs", outcome="before", second="after")
    else:
        table = table.rename_axis("id").reset_index().melt("id").sample(frac=1, random_state=0)
        roles = {"outcome": "value", "group": "variable", "pair": "id", "reference": "before"}
        found = hp.analyse(table, "pairs", **roles)
    difference, ratio = ours(found)
    assert difference == approx([3 / 43, -0.018, 0.186, 0.25], abs=0.001)
    assert ratio[1] < 1 < ratio[0] == approx(1.1)


def test_paired_yes_no_from_a_file():
    table = hp.read_table(FILES / "yn_pairs.csv")
    found = hp.analyse(FILES / "yn_pairs.csv", "pairs", outcome="before", second="after")
    gained = ((table.before == "no") & (table.after == "yes")).sum()
    lost = ((table.before == "yes") & (table.after == "no")).sum()
    assert found.result.estimate == approx((gained - lost) / 40)
    assert found.pvalue == approx(stats.binomtest(gained, gained + lost).pvalue)


def test_pairs_in_rows_count_the_pairs_that_are_lost():
    table = pd.DataFrame({"id": [*"abcde", *"abcdf"], "visit": [1] * 5 + [2] * 5})
    table["y"] = [10, 20, 30, 40, 50, 12, 23, 31, 46, 70]
    with pytest.raises(Question, match="design='pairs', pair='id'"):
        hp.analyse(table, "two groups", outcome="y", group="visit")
    found = hp.analyse(table, "pairs", outcome="y", group="visit", pair="id", levels=[2, 1])
    assert found.result.estimate == 3
    assert "4 pairs, after excluding 2 pairs with missing data" in found.paragraph
    with pytest.raises(ValueError, match="rows 0 and 1 repeat"):
        hp.analyse(table.replace("b", "a").drop(6), "pairs", outcome="y", group="visit", pair="id")


def test_groups_side_by_side_have_no_missing_patients():
    table = hp.read_table(FILES / "wide.xlsx")
    found = hp.analyse(FILES / "wide.xlsx", "two groups", columns=["Drug", "Placebo"], **QUICK)
    assert found.result.estimate == approx(table.Drug.mean() - table.Placebo.mean())
    assert "Drug: n = 24" in found.paragraph
    assert "Placebo: n = 22" in found.paragraph
    assert "excluding" not in found.paragraph
    table.loc[3, "Placebo"] = np.nan
    found = hp.analyse(table, "two groups", columns=["Drug", "Placebo"], **QUICK)
    assert "excluding 1 cell with missing data" in found.paragraph


def test_several_groups():
    path = FILES / "three.xlsx"
    with pytest.raises(Question, match="design='several groups'"):
        hp.analyse(path, "two groups", outcome="pain", group="arm")
    found = hp.analyse(path, "several groups", outcome="pain", group="arm", **QUICK)
    tukey = stats.tukey_hsd(*(y for _, y in hp.read_table(path).groupby("arm", sort=False).pain))
    low, high = tukey.confidence_interval()
    upper = np.triu_indices(3, 1)
    expected = np.transpose([tukey.statistic[upper], low[upper], high[upper]])
    assert ours(found)[:, :3] == approx(expected, abs=0.25)
    assert found.pvalue == ours(found)[:, 3].min() < 0.05
    assert "The overall test" in found.paragraph


def test_several_risks_against_a_reference_with_no_events():
    table = counts(none=(0, 30), low=(0, 30), high=(9, 30))
    found = hp.analyse(table, "several groups", outcome="ill", group="arm", reference="none")
    low, high = ours(found)
    assert low[1] < -0.1 < 0.1 < low[2]
    assert high[3] == approx(2 * stats.fisher_exact([[9, 21], [0, 30]]).pvalue)


def test_visits_are_asked_about_and_then_kept_together():
    path = FILES / "visits.csv"
    with pytest.raises(Question, match="cluster='patient'"):
        hp.analyse(path, "two groups", outcome="high", group="arm")
    with pytest.raises(Question, match="cluster='patient'"):
        hp.analyse(path, "regression", outcome="high", predictors=["arm"])
    roles = {"outcome": "high", "group": "arm", "cluster": "patient", "reference": "Placebo"}
    found = hp.analyse(path, "two groups", n_resamples=999, **roles)
    assert ours(found)[0, 1:3] == approx([-0.35, 0.49], abs=0.06)
    assert found.pvalue > 0.5
    assert 0.1 < ours(found)[1, 1] < 1 < ours(found)[1, 2]


def test_strata_undo_an_unequal_allocation():
    sites = [counts(a=(32, 40), b=(8, 10)), counts(a=(2, 10), b=(9, 40)), counts(a=(1, 3))]
    table = pd.concat(sites, keys=[1, 2, 3], names=["site"]).reset_index("site")
    found = hp.analyse(table, "two groups", outcome="ill", group="arm", strata="site", **QUICK)
    difference, ratio = ours(found)
    assert difference[0] == approx(-0.0125)  # the crude difference is 0.34
    pooled = StratifiedTable([[[32, 8], [8, 2]], [[2, 8], [9, 31]]])
    assert ratio[0] == approx(pooled.riskratio_pooled)
    assert found.pvalue > 0.5
    assert "excluding 3 rows in strata with only one group" in found.paragraph


def test_matched_pairs_as_strata_and_clusters_as_strata():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"set": np.arange(24) // 2, "arm": ["a", "b"] * 12})
    table["y"] = 5 * table.set + rng.normal(size=24)
    found = hp.analyse(table, "two groups", outcome="y", group="arm", strata="set", **QUICK)
    paired = stats.ttest_rel(table.y[::2], table.y[1::2])
    assert ours(found)[0, 1:3] == approx(paired.confidence_interval(), abs=0.2)
    assert found.pvalue == approx(paired.pvalue, abs=0.15)
    assert found.summary.p.iloc[1] == approx(paired.pvalue)
    with pytest.raises(ValueError, match="under `cluster`, not `strata`"):
        hp.analyse(
            table.assign(arm=table.set % 2), "two groups", outcome="y", group="arm", strata="set"
        )


def test_comparisons_agree_with_welch_and_with_regression():
    dental = hp.load_data("dental_growth").iloc[3:]
    pairs = [("male", "female")]
    welch = stats.ttest_ind(*(y for _, y in dental.groupby("sex").distance_mm), equal_var=False)
    plain = hp.Comparisons("distance_mm", "sex", pairs)
    assert plain.t_values(dental) == approx(-welch.statistic)
    assert plain.by_formula(dental, 0.95)[0, 3] == approx(welch.pvalue)
    by_age = hp.Comparisons("distance_mm", "sex", pairs, strata="age_years")
    fit = ols("distance_mm ~ sex + C(age_years)", dental).fit()
    assert by_age.differences(dental) == approx(fit.params["sex[T.male]"])
    whole = dental.iloc[1:]
    means = whole.groupby(["child", "sex"], as_index=False).distance_mm.mean()
    by_child = hp.Comparisons("distance_mm", "sex", pairs, clusters="child")
    assert by_child.by_formula(whole, 0.95) == approx(plain.by_formula(means, 0.95))


def test_labels_that_differ_in_case_are_merged_but_genotypes_are_not():
    found = hp.analyse(FILES / "case_label.csv", "two groups", outcome="y", group="arm", **QUICK)
    assert "arm = drug: n = 5" in found.paragraph
    assert "reading 'Drug' as 'drug'" in " ".join(found.cautions)
    table = pd.DataFrame({"gene": ["AA", "Aa", "aa"] * 5, "y": np.arange(15) ** 1.5})
    found = hp.analyse(table, "several groups", outcome="y", group="gene", n_resamples=199)
    assert len(ours(found)) == 3


@pytest.mark.parametrize("kind", ["intervals", "dates", "booleans"])
def test_groups_that_are_not_words(kind):
    age = np.arange(20, 60)
    labels = {
        "intervals": pd.cut(age, [0, 39, 99]),
        "dates": pd.to_datetime(np.where(age < 40, "2024-01-01", "2024-06-01")),
        "booleans": age >= 40,
    }[kind]
    table = pd.DataFrame({"band": labels, "y": age / 2, "age": age})
    levels = [labels[-1], labels[0]]
    found = hp.analyse(table, "two groups", outcome="y", group="band", levels=levels, **QUICK)
    assert found.result.estimate == 10


@pytest.mark.parametrize("design", [{"strata": "site"}, {"cluster": "ward"}])
def test_a_risk_difference_stays_within_its_range(design):
    table = counts(a=(2, 4), b=(2, 4)).assign(site=[1, 2] * 4, ward=np.arange(8) // 2)
    roles = {"outcome": "ill", "group": "arm", "independent": True, **design}
    _, low, high, _ = ours(hp.analyse(table, "two groups", **roles, **QUICK))[0]
    assert -1 <= low < -0.5 < 0.5 < high <= 1


def test_the_paragraph_names_the_interval_of_a_ratio_in_clusters():
    table = counts(a=(2, 60), b=(7, 60)).assign(ward=np.arange(120) // 6)
    found = hp.analyse(table, "two groups", outcome="ill", group="arm", cluster="ward", **QUICK)
    ratio = found.paragraph.partition("For the logarithm of the risk ratio")[2]
    assert "Koopman score interval" in ratio
    assert "design effect" in ratio


def test_few_events_within_strata_claim_no_benefit():
    roles = {"outcome": "died", "group": "arm", "strata": "centre"}
    found = hp.analyse(FILES / "rare_deaths.csv", "two groups", **roles)
    difference, ratio = ours(found)
    assert ratio[1:3] == approx([0.04, 1.24], abs=0.01)
    assert difference[1] < 0 < difference[2]
    assert found.pvalue > 0.05
    assert "Greenland and Robins" in found.paragraph
    assert "bootstrap" not in found.paragraph
    assert "resampling" not in repr(found)


def test_the_pooled_difference_has_the_test_that_its_interval_inverts():
    table = hp.read_table(FILES / "rare_deaths.csv").eval("died = died == 'yes'")
    comparisons = hp.Comparisons("died", "arm", [("Drug", "Placebo")], strata="centre")
    pooled = comparisons.pooled_risks(table).iloc[0]
    assert pooled.difference == approx(comparisons.differences(table))
    for end in (pooled.low, pooled.high):
        assert comparisons.pooled_risks(table, null=end).p[0] == approx(0.05)
    # For matched pairs, it is McNemar's test.
    pairs = pd.DataFrame({"set": np.arange(40) // 2, "arm": ["a", "b"] * 20})
    pairs["ill"] = [1, 0] * 7 + [0, 1] * 2 + [0, 0] * 11
    found = hp.Comparisons("ill", "arm", [("a", "b")], strata="set").pooled_risks(pairs)
    assert found.p[0] == approx(stats.chi2.sf((7 - 2) ** 2 / 9, 1))


def test_groups_that_share_no_stratum_are_named():
    roles = {"outcome": "stay", "group": "arm", "strata": "centre"}
    with pytest.raises(ValueError, match="No centre holds both 'Drug' and 'Other'"):
        hp.analyse(FILES / "three_disjoint.csv", "several groups", **roles)
    found = hp.analyse(FILES / "three_disjoint.csv", "several groups", reference="Placebo", **roles)
    assert len(ours(found)) == 2


@pytest.mark.parametrize(
    "design", [{}, {"strata": "site"}, {"clusters": "ward"}, {"strata": "site", "clusters": "ward"}]
)
@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_the_quick_route_gives_what_the_plain_loop_gives(design):
    rng = np.random.default_rng(0)
    ward = rng.integers(24, size=150)
    table = pd.DataFrame({"ward": ward, "arm": ward % 3, "site": ward // 12})
    table["y"] = rng.exponential(size=150)
    comparisons = hp.Comparisons("y", "arm", [(0, 1), (2, 1)], **design)
    scheme = hp.Clusters("ward", "arm") if "clusters" in design else hp.Strata(["site", "arm"])
    shuffle = hp.Shuffle("arm", **design)
    options = {"n_resamples": 199, "rng": 1}
    for method in (comparisons.differences, comparisons.log_ratios, comparisons.t_values):
        both = method, lambda rows, method=method: method(rows)
        quick, plain = (hp.bootstrap(table, statistic=f, scheme=scheme, **options) for f in both)
        assert quick.replicates == approx(plain.replicates)
        assert np.array([*quick.interval()]) == approx(np.array([*plain.interval()]))
        quick, plain = (
            hp.permutation_test(table, statistic=f, scheme=shuffle, **options) for f in both
        )
        assert quick.replicates == approx(plain.replicates)


def test_clusters_that_hold_both_groups_give_the_paired_t_test():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"id": np.arange(24) // 2, "arm": ["a", "b"] * 12})
    table["y"] = table.id + rng.normal(size=24)
    found = hp.Comparisons("y", "arm", [("a", "b")], clusters="id").by_formula(table, 0.95)
    assert found[0, 3] == approx(stats.ttest_rel(table.y[::2], table.y[1::2]).pvalue)


def test_two_strata_do_not_make_events_seem_few(tidy, answered):
    roles = {"design": "two groups", "outcome": "died", "group": "arm", "strata": "diabetes"}
    assert answered(tidy, **roles).cautions == []


def test_cluster_numbers_that_start_again_in_each_group(tidy, answered):
    mice = tidy.assign(id=tidy.index // 5, arm=np.repeat(["KO", "WT"], 30))
    roles = {"design": "two groups", "outcome": "sbp", "group": "arm", "cluster": "id"}
    again = mice.assign(id=mice.id % 6)
    found = answered(again, "take them for different clusters", **roles)
    assert "in 12 clusters" in found.paragraph
    assert found.pvalue == answered(mice, **roles).pvalue
    assert "in 6 clusters" in answered(again, "take them for the same cluster", **roles).paragraph


def test_villages_that_are_numbered_afresh_in_each_arm(tidy, answered):
    tidy["village"] = tidy.index // 10
    roles = {"design": "two groups", "outcome": "sbp", "group": "arm", "cluster": "village"}
    found = answered(tidy, "take them for different clusters", **roles)
    assert "in 12 clusters" in found.paragraph

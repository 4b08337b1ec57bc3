"""From a file to a paragraph, by `analyse`."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import helpers as hp
from helpers.own_data.questions import Question
from helpers.own_data.request import Answer
from helpers.own_data.wording import in_words
from helpers.teaching.showing import finish_figure
from tests.unit.own_data import FILES

Y, X, G = 'poids "né" $a_$ <b>&', "`x1` + it's {0}\\", "__import__('os') ~ <script>"
A, B = "O'Neill <i>", "$\\frac$ x1]"
DESIGNS = [
    ("one sample", {"null": 5}),
    ("two groups", {"group": G}),
    ("two groups", {"group": G, "strata": "ward"}),
    ("two groups", {"group": G, "cluster": "ward", "restarts": False}),
    ("several groups", {"group": "ward", "reference": 0}),
    ("several groups", {"group": "ward", "reference": 0, "statistic": "median"}),
    ("pairs", {"second": X}),
    ("association", {"second": X}),
    ("regression", {"predictors": [X, G], "categories": ["ward"]}),
    ("clusters", {"cluster": "ward", "statistic": "median"}),
    ("series", {}),
]


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    x, first = rng.normal(size=60), np.arange(60) % 2 == 0
    columns = {
        Y: (5 + x + first + rng.normal(size=60)).round(2),
        X: x.round(2),
        G: np.where(first, A, B),
    }
    return pd.DataFrame(columns).assign(ward=np.arange(60) // 15)


@pytest.fixture
def path(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table.to_csv("it's mine.csv", sep=";", decimal=",", index=False, encoding="cp1252")
    return "it's mine.csv"


@pytest.mark.parametrize(("design", "roles"), DESIGNS)
@pytest.mark.filterwarnings("ignore:.*beyond every replicate", "ignore:These replicates support")
def test_the_code_reproduces_the_result_and_names_stay_text(design, roles, path):
    found = hp.analyse(path, design, outcome=Y, n_resamples=199, **roles)
    again = {}
    exec(found.code, again)
    assert repr(again["result"]) == repr(found.result)
    assert np.all(again["p"] == found.pvalue)
    assert Y in found.paragraph
    assert "poids" in finish_figure(found.plot())[0]["text/plain"]
    assert not plt.get_fignums()


def test_the_numbers_are_the_right_ones(table):
    first, second = table[Y][table[G] == B], table[Y][table[G] == A]
    found = hp.analyse(table, "two groups", outcome=Y, group=G, levels=[B, A], null=-1)
    ours, usual = found.summary.to_numpy()
    assert ours[0] == approx(first.mean() - second.mean())
    assert usual[1:3] == approx(
        stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    )
    assert usual[3] == approx(stats.ttest_ind(first + 1, second, equal_var=False).pvalue)
    assert ours == approx(usual, abs=0.05)
    assert f"{B} minus {A}" in found.paragraph


def test_regression_terms_get_their_own_names_back(table):
    found = hp.analyse(table, "regression", outcome=Y, predictors=[X, G])
    assert [
        name.removeprefix("coefficient of ") for name in found.summary.index.unique("quantity")
    ] == [X, f"{G}: {A} against {B}"]


def test_missing_rows_and_other_groups_are_reported(table):
    table.loc[:2, Y], table.loc[3, G] = np.nan, "other"
    found = hp.analyse(table, "two groups", outcome=Y, group=G, levels=[A, B])
    excluded = "56 observations, after excluding 1 row in other groups and 3 rows with missing data"
    assert excluded in found.paragraph
    assert found.paragraph.count("n = 28, mean") == 2
    assert "Rows labelled 'other' were left out." in found.cautions


def test_a_yes_no_outcome_is_a_proportion():
    found = hp.analyse(
        pd.DataFrame({"cured": ["yes"] * 3 + ["no"] * 17}), "one sample", outcome="cured"
    )
    assert "proportion with cured = yes was 0.150" in found.paragraph
    assert "Wilson" in found.paragraph


def test_there_is_no_test_of_a_value_that_nobody_named(table):
    found = hp.analyse(table, "one sample", outcome=Y)
    assert (found.pvalue, "p-value" in found.paragraph) == (None, False)


def test_a_p_value_agrees_with_its_interval():
    result = hp.bootstrap(np.arange(12) ** 2, statistic=np.mean, rng=1)
    for level in (0.8, 0.95):
        assert [result.pvalue(end) for end in result.interval("auto", level)] == approx(
            [1 - level] * 2, abs=0.001
        )


@pytest.mark.parametrize(
    ("design", "options", "cause"),
    [
        ("two groups", {"group": "ward"}, "Choose two"),
        ("two groups", {}, "needs a column for `group`"),
        ("one sample", {"cluster": "ward"}, "designs that take it are .*'clusters'"),
        ("pairs", {"second": G}, "has just two labels"),
        ("pairs", {"second": Y}, "chosen twice"),
        ("regression", {}, "at least one predictor"),
    ],
)
def test_a_wrong_choice_is_explained(table, design, options, cause):
    with pytest.raises(ValueError, match=cause):
        hp.analyse(table, design, outcome=Y, **options)


def test_the_formula_keeps_the_names_that_it_can():
    births = hp.load_data("low_birth_weight").rename(columns={"mother_age_years": "Âge (years)"})
    roles = {"outcome": "birth_weight_g", "predictors": ["Âge (years)", "race"]}
    found = hp.analyse(births, "regression", reference="white", n_resamples=199, **roles)
    assert "birth_weight_g ~ Age_years + race" in found.code
    assert "coefficient of race: black against white was -3" in found.paragraph


def test_every_bad_value_is_named_with_the_row_that_the_spreadsheet_shows(tmp_path):
    path = tmp_path / "crp.csv"
    path.write_text("Title\n\nid,y\n1,4\n2,lost\n3,<0.5\n4,7\n5,lost\n6,9\n7,3\n")
    with pytest.raises(Question, match=r"'lost' \(rows 5 and 8\) and '<0.5' \(row 6\)") as asked:
        hp.analyse(path, "one sample", outcome="y", reading={"missing": [999]})
    # A value below a limit is never offered as missing.
    assert list(asked.value.choices.values()) == [{"reading": {"missing": [999, ("y", "lost")]}}]


def test_a_question_about_the_file_is_answered_through_reading():
    with pytest.raises(Question, match=r"reading={'skip_rows': \[7, 8]}"):
        hp.analyse(FILES / "stats_below.csv", "one sample", outcome="weight")


def test_every_exclusion_is_counted_and_the_methods_are_the_results_own(tmp_path):
    rows = ["a,1", "a,999", "a,4", "a,2", "a,8", "b,", "b,999", "b,7", "b,9", "b,3", ",5", "c,6"]
    path = tmp_path / "trial.csv"
    path.write_text("\n".join(["arm,y", *rows]))
    reading = {"skip_rows": [2], "missing": [999, 888]}
    roles = {"outcome": "y", "group": "arm", "levels": ["a", "b"]}
    found = hp.analyse(path, "two groups", reading=reading, **roles)
    assert (
        "from 6 observations, after excluding 1 row of the file, 1 row in other groups and "
        "4 rows with missing data (1 with arm = a, 2 with arm = b and 1 with no arm)."
    ) in found.paragraph
    assert found.result.methods().partition(" The software")[0] in found.paragraph
    assert "`missing` names 888, which the table doesn't have." in found.cautions


def test_durations_are_in_hours():
    found = hp.analyse(FILES / "durations.sav", "one sample", outcome="stay")
    hours = hp.read_table(FILES / "durations.sav").stay / pd.Timedelta(hours=1)
    assert 26 in hours.tolist()
    assert found.result.estimate == approx(hours.mean())
    assert "in hours" in found.paragraph


@pytest.mark.parametrize(
    "source", [FILES / "float_ties.dta", pd.read_stata(FILES / "float_ties.dta")]
)
def test_single_precision_keeps_its_ties(source):
    assert hp.analyse(source, "two groups", outcome="y", group="arm").pvalue == approx(16 / 252)


def test_weighted_cases_are_counted():
    reading = {"weights": "counts"}
    found = hp.analyse(
        FILES / "weight_by.sav", "two groups", outcome="ill", group="arm", reading=reading
    )
    assert "30 of 100" in found.paragraph
    assert "10 of 100" in found.paragraph


@pytest.mark.parametrize(
    ("numbers", "interval"),
    [
        ((6, -0.049, 12), "-0.05 to 12.0"),
        ((1.9, 0.996, 3.6), "0.996 to 3.60"),
        ((6, 0, 12), "0.0 to 12.0"),
    ],
)
def test_a_limit_is_not_rounded_onto_no_effect(numbers, interval):
    assert in_words(Answer(*numbers))[1] == [f"95% CI {interval}"]


def test_the_printout_shows_what_the_form_would_confirm(tidy):
    tidy.loc[0, "sbp"] = np.nan
    found = hp.analyse(tidy, "regression", outcome="died", predictors=["sbp", "arm"])
    printed = " ".join(repr(found).split())
    assert f"sbp: numbers from {tidy.sbp.min():g} to {tidy.sbp.max():g} " in printed
    assert "Left out: 1 row with missing data." in printed
    alone = repr(hp.analyse(tidy, "one sample", outcome="sbp"))
    assert f"range {tidy.sbp.min():.1f} to {tidy.sbp.max():.1f}" in alone


def test_the_printout_says_that_visits_were_pooled():
    found = hp.analyse(
        FILES / "patid.csv", "two groups", outcome="sbp", group="arm", cluster="PatID"
    )
    assert any("every visit" in caution for caution in found.cautions)

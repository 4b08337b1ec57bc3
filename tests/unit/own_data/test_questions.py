"""What `analyse` asks before it starts: about the outcome, about codes, and about repeats."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import helpers as hp
from helpers.core.datasets import COURSE_ROOT
from helpers.own_data.analysis import prepare
from helpers.own_data.questions import Question
from tests.unit.own_data import FILES, studies

BY_ARM = {"outcome": "died", "group": "arm"}


def asked(source, design="two groups", **roles):
    with pytest.raises(Question) as caught:
        prepare(FILES / source if isinstance(source, str) else source, design, **roles)
    return caught.value


def answered(name, *answers, design="two groups", **roles):
    for answer in answers:
        roles |= asked(name, design, **roles).choices[answer]
    return hp.analyse(FILES / name, design, **roles)


def test_codes_for_yes_and_no_give_the_result_of_the_words():
    by_codes = answered("coded_1_2.csv", "count 1 as the event", **BY_ARM)
    by_ticks = answered("ticked.csv", "read an empty cell as no", **BY_ARM)
    assert by_codes.result.estimate == by_ticks.result.estimate == approx(26 / 118 - 46 / 132)
    with_unknown = answered("coded_0_1_9.csv", "count 9 as missing", **BY_ARM)
    fisher = stats.fisher_exact([[26, 90], [46, 85]], alternative="less").pvalue
    assert with_unknown.pvalue == approx(2 * fisher)


def test_a_code_for_missing_does_not_become_a_no(tmp_path):
    path = tmp_path / "ticks.csv"
    path.write_text("id,died\n1,x\n2,\n3,?\n4,\n5,x\n")
    roles = {"event": "x", "empty_means_no": True, "reading": {"missing": ["?"]}}
    assert "2 of 4" in hp.analyse(path, "one sample", outcome="died", **roles).paragraph


def test_the_user_names_the_event():
    table = pd.DataFrame({"state": ["improved"] * 6 + ["worse"] * 4, "code": [1] * 6 + [2] * 4})
    for name, event in [("state", "improved"), ("code", 1)]:
        assert "which is the event" in str(asked(table, "one sample", outcome=name))
        assert hp.analyse(table, "one sample", outcome=name, event=event).result.estimate == 0.6
    assert hp.analyse(table, "one sample", outcome="code", kind="score").result.estimate == 1.4
    with pytest.raises(ValueError, match="labels are 'improved' and 'worse'"):
        hp.analyse(table, "one sample", outcome="state", event="better")


def test_na_from_r_is_not_a_third_answer():
    path = FILES / "r_na_outcome.csv"
    found = hp.analyse(path, "one sample", outcome="relapse", reading={"missing": ["NA"]})
    assert "relapse = yes: 2 of 5" in found.paragraph
    assert "excluding 1 row with missing data" in found.paragraph


def test_three_codes_are_not_averaged_unasked():
    table = pd.DataFrame({"y": [1, 2, 3] * 4})
    assert list(asked(table, "one sample", outcome="y").choices.values()) == [{"kind": "score"}]


def test_a_labelled_scale_keeps_its_numbers():
    (as_score,) = asked("likert.sav", "one sample", outcome="q").choices.values()
    found = hp.analyse(FILES / "likert.sav", "one sample", outcome="q", **as_score)
    codes = hp.read_table(FILES / "likert.sav", value_labels=False).q
    assert found.result.estimate == approx(codes.mean())
    assert "1 = never" in found.paragraph
    assert (
        "from 60 observations."
        in hp.analyse(FILES / "labelled_ends.sav", "one sample", outcome="nrs").paragraph
    )


def test_a_code_is_asked_about_and_its_label_is_quoted():
    assert "100, labelled 'never removed'" in str(
        asked("labelled_code.sav", "one sample", outcome="days")
    )
    roles = {"design": "pairs", "outcome": "Walk before (m)", "second": "Walk after (m)"}
    found = answered("walk_999.csv", "count 999 as missing", "count 999 as missing", **roles)
    assert "from 27 pairs" in found.paragraph
    found = answered("walk_999.csv", "keep 999 as data", "keep 999 as data", **roles)
    assert "from 30 pairs" in found.paragraph


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*range(110, 150), -999], [-999]),
        ([*range(110, 150), 888, 999], [888, 999]),
        ([*range(110, 150), 0], [0]),
        ([*range(1, 6)] * 3 + [9], [9]),
        ([*range(11)] * 2 + [-1, -1], [-1]),
        ([*range(30, 60), 99], [99]),
        ([*range(35, 85), 124, 124, 124], [124]),
        ([*range(110, 150), 13.2, 1320], [13.2, 1320]),
        ([*range(5, 55, 3), 77, 160, 318], []),
        ([*range(20, 96), 99, 99, 99], [99]),
        ([1, 2] * 40 + [7, 7, 9, 9], [7, 9]),
        ([*range(1, 6)] * 9 + [8, 8, 9], [8, 9]),
        ([*range(1, 8)] * 5, []),
        ([*range(28, 71), 77, 77, 88], []),
        ([*range(110, 150), 99], []),
        ([*range(90, 100)] * 3, []),
        ([*range(11)] * 2, []),
        ([*range(-9, 10)], []),
    ],
)
def test_which_numbers_look_like_codes(values, codes):
    table = pd.DataFrame({"y": values})
    if codes:
        (keep,) = asked(table, "one sample", outcome="y").choices.values()
        assert keep == {"keep_values": [("y", code) for code in codes]}
    study, _ = prepare(table, "one sample", outcome="y", keep_values=codes)
    assert len(study["rows"]) == len(values)


@pytest.mark.parametrize(
    "ids",
    [
        [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 15],
        [f"K{i // 2}" for i in range(16)],
        [f"m{i // 4}" for i in range(16)],
        np.arange(16) // 2 + 1,
        np.repeat(["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"], 2),
    ],
)
def test_an_identifier_that_repeats_is_asked_about(ids):
    table = pd.DataFrame({"x": ids, "y": np.arange(16) ** 1.5})
    together, apart = asked(table, "one sample", outcome="y").choices.values()
    assert together == {"design": "clusters", "cluster": "x"}
    assert hp.analyse(table, "one sample", outcome="y", **apart).result.n_units == 16


@pytest.mark.parametrize(
    ("name", "column"), [("study_number.csv", "Study number"), ("patid.csv", "PatID")]
)
def test_visits_are_found_by_their_values(name, column):
    found = answered(name, f"keep the rows of each {column} together", outcome="sbp", group="arm")
    assert found.pvalue == approx(0.21, abs=0.04)


def test_centres_are_offered_as_strata():
    found = hp.analyse(FILES / "siteid.csv", "two groups", **BY_ARM)
    assert "by 'site_id'" in found.cautions[0]
    assert "`strata`" in found.cautions[0]
    restart = "compare within each centre, if its numbers start again for other people"
    assert "from 250 observations." in answered("centre_restart.csv", restart, **BY_ARM).paragraph
    both = {"strata": "centre", "cluster": "patient"}
    assert "in 250 clusters" in answered("centre_restart.csv", **BY_ARM, **both).paragraph


def test_visits_as_strata_do_not_hide_the_patients():
    roles = {"outcome": "sbp", "group": "arm", "strata": "visit"}
    assert "'PatID' looks like an identifier" in str(asked("patid.csv", **roles))
    with pytest.raises(ValueError, match="Leave out `strata`"):
        hp.analyse(FILES / "patid.csv", "two groups", cluster="PatID", **roles)


@pytest.mark.parametrize(
    ("flaw", "least", "most"),
    [({}, 0, 0.03), ({"repeats": True}, 0.97, 1), ({"coded": True}, 0.97, 1)],
)
def test_both_errors_are_rare_in_simulated_studies(flaw, least, most):
    rng = np.random.default_rng(0)
    share = np.mean([studies.is_questioned(studies.study(rng, **flaw)) for _ in range(150)])
    assert least <= share <= most


@pytest.mark.parametrize("name", sorted(file.stem for file in (COURSE_ROOT / "data").glob("*.csv")))
def test_no_measurement_in_the_course_is_taken_for_a_code(name):
    table = hp.load_data(name).select_dtypes("number")
    for column in table.columns[table.nunique() > 3]:
        study, _ = prepare(table, "one sample", outcome=column, independent=True)
        assert len(study["rows"]) == table[column].count()

"""One label that was typed in two ways, and the corrections that mend it."""

import numpy as np
import pandas as pd
import pytest

import helpers as hp
from helpers.own_data.analysis import prepare
from helpers.own_data.questions import Question
from tests.unit.own_data.test_arrangement import BY_ARM, assert_same

SAME = "read them as the same"


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("Ward 1", "Ward1"),
        ("P07", "P7"),
        ("P13", "p-13"),
        ("St Mary", "St. Mary's"),
        ("Zürich", "Zurich"),
        ("Łódź", "Lodz"),
        ("Leeds", "Leds"),
        ("York", "Yrok"),
        ("Bath", "B"),
        ("F", "W"),
        ("Leeds", "Leeds (LGI)"),
        ("Royal Infirmary", "Royal Inf."),
        ("Ward A", "A"),
        ("Göteborg", "Gbg"),
    ],
)
def test_once_answered_it_is_the_tidy_file(tidy, answered, usual, other):
    tidy["site"] = np.resize([usual, "Hull", "Kiel"], 60)
    slipped = tidy.assign(site=tidy.site.mask(tidy.index.isin([3, 6]), other))
    roles = BY_ARM | {"strata": "site", "reference": "placebo"}
    assert_same(answered(slipped, SAME, **roles), answered(tidy, **roles))


@pytest.mark.parametrize(
    "labels",
    [
        ["ER+", "ER-", "ER"],
        ["I", "II", "III", "IV", "VIII", "VII"],
        ["A", "B", "AB", "O"],
        ["Drug A", "Drug B", "Drug C"],
        ["treated", "untreated", "male", "female"],
        ["0.5 mg", "5 mg", "50 mg"],
        ["<5", "5", ">5"],
        ["1-11", "11-1", "111"],
        ["north", "south", "east", "west"],
        ["week 1", "week -1", "week 10"],
        ["+", "++", "+++"],
    ],
)
def test_labels_that_differ_are_not_asked_about(tidy, labels):
    tidy["arm"] = np.resize(labels, 60)
    study, _ = prepare(tidy, "several groups", outcome="sbp", group="arm")
    assert list(study.groups) == labels


def test_each_pair_can_be_answered_for_itself(tidy, answered):
    tidy["arm"] = np.resize(["ileum", "ilium", "colon", "ileum", "colon", "colno"], 60)
    roles = BY_ARM | {"design": "several groups"}
    found = answered(tidy, "correct only 'colno'", "keep them apart", **roles)
    assert "For arm = colon: n = 30" in found.paragraph
    assert "For arm = ilium: n = 10" in found.paragraph


@pytest.mark.parametrize(
    ("yes", "no", "answers"),
    [
        (["Yes", "Y", "1"], ["No", "N", "0"], [SAME]),
        (["x", "X", "✓"], [""], [SAME, "read an empty cell as no"]),
    ],
)
def test_many_ways_to_say_yes(tidy, answered, yes, no, answers):
    mixed = tidy.assign(died=np.where(tidy.died == "yes", np.resize(yes, 60), np.resize(no, 60)))
    roles = BY_ARM | {"outcome": "died"}
    assert answered(mixed, *answers, **roles).pvalue == answered(tidy, **roles).pvalue


def test_a_dataframe_is_told_how_to_mend_itself(tidy):
    tidy.loc[3, "arm"] = "plcebo"
    with pytest.raises(Question, match=r"\.replace\({'plcebo': 'placebo'}\)"):
        hp.analyse(tidy, **BY_ARM)


def test_corrections(read):
    text = "id,arm,y,z\n1,a,4,31.40*\n2,b,57,2.5\n3,a,6,3\n4,b,5,1\n"
    replace = [("y", 57, 5.7), ("z", "31.40*", 31.4), ("arm", "a", "b"), ("arm", "B", "a")]
    expected = {"id": [1, 2, 3, 4], "arm": [*"baba"], "y": [4, 5.7, 6, 5], "z": [31.4, 2.5, 3, 1]}
    pd.testing.assert_frame_equal(read(text, replace=replace), pd.DataFrame(expected))
    with pytest.warns(hp.ResamplingWarning, match="`replace` names"):
        read(text, replace=[("arm", "c", "a")])
    with pytest.raises(ValueError, match="no column 'group'"):
        read(text, replace=[("group", "a", "b")])


def test_a_number_is_corrected_as_it_is_shown(read):
    assert read(f"y\n0.5\n{0.57 * 100!r}\n0.6\n", replace=[("y", 57, 0.57)]).y[1] == 0.57


def test_an_id_that_splits_a_pair(tidy, answered):
    visits = tidy.assign(id=[f"P{10 + i // 2}" for i in range(60)], arm=["pre", "post"] * 30)
    roles = {"design": "pairs", "outcome": "sbp", "group": "arm", "pair": "id"}
    assert "from 29 pairs" in answered(visits[:-1], **roles).paragraph
    visits.loc[3, "id"] = "P1l"
    with pytest.raises(Question, match="only one row for 'P11' and 'P1l'"):
        answered(visits, **roles)


def test_a_correction_that_is_itself_a_slip(tidy, answered):
    slipped = tidy.assign(arm=tidy.arm.where((tidy.arm == "drug") | (tidy.index < 50), "control"))
    reading = {"replace": [("arm", "control", "plcebo")]}
    assert_same(answered(slipped, SAME, reading=reading, **BY_ARM), answered(tidy, **BY_ARM))


def test_a_site_with_a_longer_name(tidy, answered):
    tidy["site"] = ["Leeds", "York", "Leeds", "York", "Leeds General"] * 12
    roles = {"design": "two groups", "outcome": "sbp", "group": "arm", "strata": "site"}
    assert "site: Leeds (36), York (24)" in repr(answered(tidy, "read them as the same", **roles))


def test_a_ward_that_is_cut_short(tidy, answered):
    tidy["ward"] = [f"Ward {row // 5 + 1}" for row in range(60)]
    tidy.loc[6, "ward"] = "W2"
    roles = {"design": "clusters", "outcome": "sbp", "cluster": "ward"}
    merged = answered(tidy, "read them as the same", **roles)
    assert "12 clusters (ward) of 5 each" in merged.paragraph
    assert "(ward) of 1 to 5 each" in answered(tidy, "keep them apart", **roles).paragraph

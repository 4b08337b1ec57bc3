"""What columns that were not chosen say of the rows."""

import numpy as np
import pandas as pd
import pytest

import helpers as hp
from helpers.own_data.questions import Question
from tests.unit.own_data.test_arrangement import BY_ARM, assert_same


@pytest.mark.parametrize(
    ("column", "mark", "other"),
    [
        ("comment", "EXCLUDE - withdrew consent", None),
        ("notes", "test record, do not use", "infection excluded by culture"),
        ("filter_$", "Not Selected", "Selected"),
        ("Exclude?", "yes", "no"),
        ("excluded", 1, 0),
        ("Reason for exclusion", "wrong cuff", None),
        ("Include", "N", "Y"),
        ("eligible", 0, 1),
        ("In analysis", "N", "Y"),
        ("Complete?", "Incomplete", "Complete"),
        ("followup_complete", 0, 2),
        ("Einschluss", 0, 1),
        ("filter_$", 0, 1),
        ("excl_flag", 1, 0),
        ("screen_fail", 1, 0),
        ("Does the patient meet all inclusion criteria?", "No", "Yes"),
        ("comment", "EXAMPLE ROW - delete", None),
        ("status", "consent withdrawn", "completed"),
    ],
)
def test_rows_that_the_file_marks_as_excluded(tidy, answered, column, mark, other):
    marked = tidy.assign(**{column: [mark if row in (4, 30) else other for row in tidy.index]})
    without = answered(marked, "leave out the marked rows", **BY_ARM)
    assert_same(without, answered(tidy.drop([4, 30]), **BY_ARM))
    assert_same(answered(marked, "keep them as data", **BY_ARM), answered(tidy, **BY_ARM))


def test_the_other_remarks_are_shown_beside_those_that_exclude(tidy, answered):
    tidy.loc[[3, 8], "notes"] = ["Excl.", "wrong cuff"]
    with pytest.raises(Question, match=r"'Excl.' \(row 5\).*'wrong cuff' \(row 10\)"):
        answered(tidy, **BY_ARM)


def test_a_remark_in_any_language_is_asked_about(tidy, answered):
    tidy.loc[[3, 8], "remarques"] = ["retrait du consentement", "vu en retard"]
    answers = "leave out only the rows with 'retrait du consentement'", "keep them as data"
    assert_same(answered(tidy, *answers, **BY_ARM), answered(tidy.drop(3).iloc[:, :-1], **BY_ARM))


def test_a_word_that_sets_a_few_rows_apart_is_shown(tidy, answered):
    tidy["statut"] = np.where(tidy.index == 3, "abandon", "suivi")
    assert "'abandon' (row 5)" in answered(tidy, **BY_ARM).cautions[0]


def test_a_footnote_in_any_language_is_quoted(tidy, tmp_path):
    path = tmp_path / "trial.csv"
    path.write_text(f"Studie\n\n{tidy.to_csv(index=False)}\nNr. 7: falsche Manschette\n")
    (caution,) = hp.analyse(path, **BY_ARM).cautions
    assert "the file says 'Nr. 7: falsche Manschette'." in caution


def test_a_remark_beside_a_name(tidy, answered):
    names = ["".join(np.random.default_rng(i).choice([*"aeiklmnors"], 7)) for i in range(60)]
    tidy["name"] = [name + " (verstorben)" * (i == 7) for i, name in enumerate(names)]
    found = answered(tidy, "leave out the marked rows", **BY_ARM)
    assert_same(found, answered(tidy.drop(7), **BY_ARM))


def test_a_change_from_an_empty_cell(tidy, answered):
    tidy["after"] = (tidy.sbp - np.arange(60) * 1.7).round(1).mask(tidy.index.isin([6, 25]))
    roles = BY_ARM | {"outcome": "change"}
    right = tidy.assign(change=(tidy.after - tidy.sbp).round(1))
    wrong = tidy.assign(change=(tidy.after.fillna(0) - tidy.sbp).round(1))
    assert_same(answered(wrong, "leave them out", **roles), answered(right, **roles))
    assert "from 60 " in answered(wrong, "keep them, since empty means 0", **roles).paragraph


def test_a_flag_with_any_name_is_shown(tidy, answered):
    tidy["mukana"] = (tidy.index != 4).astype(int)
    assert "'0' (row 6)" in answered(tidy, **BY_ARM).cautions[0]


def test_a_legend_does_not_offer_its_own_row(tidy, answered):
    tidy.loc[0, "key"] = "red = withdrawn"
    with pytest.raises(Question, match="If that is a legend") as asked:
        answered(tidy, **BY_ARM)
    assert [*asked.value.choices] == ["go on with the rows that are left"]


def test_a_few_words_in_an_empty_column(tidy, answered):
    tidy.loc[[3, 8], "obs"] = ["hémolysé", "doublon"]
    found = answered(tidy, "leave out the marked rows", **BY_ARM)
    assert_same(found, answered(tidy.drop([3, 8]), **BY_ARM))


def test_a_total_that_took_an_empty_item_for_0(tidy, answered):
    items = pd.DataFrame(np.random.default_rng(0).integers(4, size=(60, 5)), columns=[*"abcde"])
    items.loc[7, "b"] = items.loc[9, "e"] = None
    table = tidy.join(items).assign(total=items.sum(axis=1))
    roles = {"design": "one sample", "outcome": "total"}
    found = answered(table, "leave them out", **roles)
    assert found.result.estimate == pytest.approx(table.total.drop([7, 9]).mean())
    assert "from 60 " in answered(table, "keep them, since empty means 0", **roles).paragraph


def test_a_legend_beside_the_header(read):
    with pytest.warns(UserWarning, match="red = excluded"):
        read("id,y,red = excluded\n1,4,\n2,7,\n3,5,\n")


@pytest.mark.parametrize("form", [int, "P{}".format])
def test_a_follow_up_that_is_out_of_step(tidy, answered, form):
    table = tidy[["id", "sbp"]].assign(id=tidy.id.map(form))
    later = table.assign(sbp=(table.sbp * 0.97).round(1)).add_suffix(" later")
    roles = {"design": "pairs", "outcome": "sbp", "second": "sbp later"}
    assert "from 60 pairs" in answered(table.join(later), **roles).paragraph
    slipped = table.join(later.drop(7).reset_index(drop=True))
    with pytest.raises(Question, match=f"row 9 has {form(8)} beside {form(9)}"):
        answered(slipped, **roles)
    assert "from 59 pairs" in answered(slipped, "take the rows as they are", **roles).paragraph


def test_knees_are_not_patients_even_as_clusters(tidy, answered):
    tidy["id"] = [f"P{row // 2}{'LR'[row % 2]}" for row in range(60)]
    with pytest.raises(Question, match="'P0L' and 'P0R'"):
        answered(tidy, cluster="id", **BY_ARM)
    found = answered(tidy, "treat every row as a separate case", cluster="id", **BY_ARM)
    assert "60 clusters" in found.paragraph


def test_sheets_that_were_not_read_are_named(tidy, tmp_path):
    with pd.ExcelWriter(tmp_path / "sites.xlsx") as book:
        for site in ("Hull", "York"):
            tidy.to_excel(book, sheet_name=site, index=False)
    found = hp.analyse(tmp_path / "sites.xlsx", reading={"sheet": "Hull"}, **BY_ARM)
    assert found.cautions == ["Only one sheet was read, and not 'York'."]

"""Files whose rows aren't whole cases. Once answered, each gives the tidy file's result."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import helpers as hp
from helpers.own_data.questions import Question
from helpers.own_data.reading.table import Reading

BY_ARM = {"design": "two groups", "outcome": "sbp", "group": "arm"}


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found.summary, expected.summary)


@pytest.mark.parametrize("tick", ["yes", "x", ["Yes", "yes"]])
def test_a_ticked_predictor_and_an_outcome_with_gaps(tidy, answered, tick):
    tidy.loc[[3, 9], "died"] = None  # these stay missing
    roles = {"design": "regression", "outcome": "died", "predictors": ["arm", "diabetes"]}
    ticked = tidy.assign(diabetes=np.where(tidy.diabetes == "yes", np.resize(tick, 60), ""))
    assert_same(answered(ticked, "read an empty cell as no", **roles), answered(tidy, **roles))
    with pytest.raises(ValueError, match=r"'diabetes' is '.+' in every complete row"):
        answered(ticked, "count an empty cell as missing", **roles)


def test_ticks_in_both_cases_are_all_events(tidy, answered):
    roles = BY_ARM | {"outcome": "died"}
    ticked = tidy.assign(died=np.where(tidy.died == "yes", np.resize(["Yes", "yes"], 60), ""))
    found = answered(ticked, "read an empty cell as no", **roles)
    assert found.pvalue == answered(tidy, **roles).pvalue


@pytest.mark.parametrize("skipped", [[], [5]])
def test_an_id_typed_once_for_each_patient(tidy, answered, skipped):
    visits = tidy.assign(id=[f"P{i // 3}" for i in range(60)], arm=tidy.arm[tidy.index // 3].array)
    once = visits.assign(id=visits.id.mask(visits.id.duplicated()))
    roles = BY_ARM | {"reading": {"skip_rows": skipped}}  # row 5 holds the second patient's id
    found = answered(once, "copy each entry down", "keep the rows of each id together", **roles)
    assert_same(found, answered(visits, cluster="id", **roles))


def test_an_arm_typed_once_for_each_block(tidy, answered):
    tidy = tidy.sort_values("arm")
    once = tidy.assign(arm=tidy.arm.mask(tidy.arm.duplicated()))
    assert_same(answered(once, "copy each entry down", **BY_ARM), answered(tidy, **BY_ARM))


@pytest.mark.parametrize("names", [["id", "arm", "sbp"], ["patient", "group", "pressure"]])
def test_a_table_that_goes_on_to_the_right(tidy, answered, names):
    tidy = tidy[["id", "arm", "sbp"]]
    right = tidy[35:].reset_index(drop=True).set_axis(names, axis=1)
    right.iloc[4, 2] = 999
    answers = "put the blocks one below another", "count 999 as missing"
    found = answered(pd.concat([tidy[:35], right], axis=1), *answers, **BY_ARM)
    assert_same(found, answered(tidy.drop(index=39), **BY_ARM))
    assert "after excluding 1 row with missing data" in found.paragraph


def test_a_table_of_counts(answered):
    counts = pd.DataFrame({"arm": [*"aabb"], "died": ["yes", "no"] * 2, "n": [12, 88, 25, 75]})
    found = answered(counts, "count each row n times", **BY_ARM | {"outcome": "died"})
    assert "For arm = a: 12 of 100 (12.0%). For arm = b: 25 of 100" in found.paragraph


def test_separation_names_its_level(tidy, answered):
    tidy.loc[tidy.diabetes == "no", "died"] = "no"
    with pytest.raises(ValueError, match="No case with diabetes = no has the event"):
        answered(tidy, design="regression", outcome="died", predictors=["arm", "diabetes"])


def test_a_column_that_holds_its_own_name(tidy, tmp_path):
    tidy = tidy[["id", "arm", "sbp"]].rename(columns={"arm": "drug"})
    tidy.to_csv(tmp_path / "trial.csv", index=False)
    assert hp.read_table(tmp_path / "trial.csv").to_dict() == tidy.to_dict()


def test_a_row_that_is_struck_through(tidy, tmp_path):
    book = openpyxl.Workbook()
    for row in [list(tidy), *tidy.itertuples(index=False)]:
        book.active.append(row)
    book.active["C7"].font = openpyxl.styles.Font(strike=True)
    book.active["C9"].font = openpyxl.styles.Font(strike=False, bold=True)
    book.active.row_dimensions[12].hidden = True
    book.save(tmp_path / "trial.xlsx")
    with pytest.raises(ValueError, match=r"is hidden: 12\. Pass skip_rows=\[12]"):
        hp.read_table(tmp_path / "trial.xlsx")
    with pytest.raises(ValueError, match=r"is struck through: 7\. Pass skip_rows=\[7]"):
        hp.read_table(tmp_path / "trial.xlsx", keep_rows=[12])


def typed_once(table, *names):
    """Each column is typed when it, or one on its left, changes."""
    once = {x: table[x].mask(table.duplicated(list(names[: i + 1]))) for i, x in enumerate(names)}
    return table.assign(**once)


@pytest.mark.parametrize("reading", [{}, {"fill_down": ["arm"]}])
def test_a_centre_and_an_arm_each_typed_once(tidy, answered, reading):
    tidy = tidy.assign(centre=np.repeat([*"ABC"], 20)).sort_values(["centre", "arm"])
    roles = BY_ARM | {"strata": "centre"}
    once = typed_once(tidy, "centre", "arm")
    found = answered(once, "copy each entry down", reading=reading, **roles)
    assert_same(found, answered(tidy, **roles))


def test_counts_under_a_label_that_is_typed_once(answered):
    labels = pd.MultiIndex.from_product([["young", "adult", "old"], [*"ab"], ["yes", "no"]])
    counts = labels.to_frame(name=["age", "arm", "died"]).assign(n=[2, 9, 5, 14] * 3)
    answers = "copy each entry down", "count each row n times"
    found = answered(typed_once(counts, "age", "arm"), *answers, **BY_ARM | {"outcome": "died"})
    assert "For arm = a: 6 of 33" in found.paragraph


@pytest.mark.parametrize(
    ("table", "roles"),
    [
        ({"mRS": range(5), "a": [9, 21, 14, 6, 3], "b": [4, 12, 18, 11, 8]}, {"columns": [*"ab"]}),
        ({"died": ["yes", "no"], "a": [42, 58], "b": [55, 45]}, {"columns": [*"ab"]}),
        ({"arm": [*"ab"], "y": [12, 25], "no": [88, 75]}, {"outcome": "y", "group": "arm"}),
        (
            {"site": [*"AABBCC"], "arm": [*"ab"] * 3, "y": [3, 8, 5, 11, 2, 6], "of": [40] * 6},
            {"outcome": "y", "group": "arm"},
        ),
    ],
)
def test_tallies_are_not_averaged(answered, table, roles):
    with pytest.raises(Question, match="Do they count cases"):
        answered(pd.DataFrame(table), design="two groups", **roles)


@pytest.mark.parametrize(("no", "yes"), [(0, 1), ("No", "Yes")])
@pytest.mark.parametrize("counts_yes", [True, False])
def test_a_no_that_was_seldom_typed(tidy, answered, no, yes, counts_yes):
    tidy["died"] = [yes, no, no, no, no] * 12
    roles = BY_ARM | {"outcome": "died", "event": yes if counts_yes else no}
    seldom = tidy.assign(died=tidy.died.where((tidy.died == yes) | (tidy.index < 3)))
    found = answered(seldom, "read an empty cell as no", **roles)
    assert found.summary.to_numpy() == pytest.approx(
        answered(tidy, **roles).summary.to_numpy(), nan_ok=True
    )


def test_an_arm_typed_only_at_each_patients_first_visit(tidy, answered):
    visits = tidy.assign(id=tidy.index // 3, arm=tidy.arm[tidy.index // 3].array)
    once = visits.assign(arm=visits.arm.mask(visits.id.duplicated()))
    roles = BY_ARM | {"cluster": "id"}
    assert_same(answered(once, "copy each entry down", **roles), answered(visits, **roles))


def test_rows_that_were_pasted_twice(tidy, answered):
    twice = pd.concat([tidy, tidy[4:7]])
    assert_same(answered(twice, "leave out the copies", **BY_ARM), answered(tidy, **BY_ARM))


def test_clusters_that_join_no_rows(tidy, answered):
    assert "joins no rows" in answered(tidy, cluster="id", **BY_ARM).cautions[0]


def test_times_are_refused_with_a_remedy(tidy, answered):
    with pytest.raises(ValueError, match="column of minutes"):
        answered(tidy.assign(sbp=[f"01:{n:02}:00" for n in range(60)]), **BY_ARM)


@pytest.mark.parametrize("kind", ["hospital numbers", "names"])
@pytest.mark.parametrize("n_repeats", [1, 8])
def test_a_few_patients_who_came_back(tidy, answered, kind, n_repeats):
    rng = np.random.default_rng(4)
    names = ["".join(rng.choice([*"aeiklmnors"], 7)).title() + " X" for _ in range(60)]
    tidy["id"] = names if kind == "names" else rng.integers(10**6, 10**7, 60)
    answered(tidy, **BY_ARM)
    again = pd.concat([tidy, tidy[:n_repeats].assign(sbp=tidy.sbp + 3)])
    with pytest.raises(Question, match="'id' looks like an identifier"):
        answered(again.sample(frac=1, random_state=rng), **BY_ARM)


def test_large_measurements_that_tie_are_no_ids(tidy, answered):
    rng = np.random.default_rng(4)
    more = tidy.assign(
        platelets=1000 * rng.integers(150, 450, 60), grams=[3000, *range(3000, 4180, 20)]
    )
    assert_same(answered(more, **BY_ARM), answered(tidy, **BY_ARM))


@pytest.mark.parametrize(
    "sides", [["L", "R"], ["-OD", "-OS"], ["_V1", "_V2"], ["-1", "-2"], [" rep 1", " rep 2"]]
)
def test_ids_that_differ_only_by_a_side(tidy, answered, sides):
    eyes = tidy.assign(id=[f"{101 + row // 2}{sides[row % 2]}" for row in tidy.index])
    with pytest.raises(Question, match=f"'101{sides[0]}' and '101{sides[1]}'"):
        answered(eyes, **BY_ARM)


def test_initials_beside_the_words_that_they_stand_for(tidy, answered):
    tidy["sex"] = np.resize(["female", "male", "male"], 60)
    mixed = tidy.copy()
    for name in ("died", "sex"):
        mixed.loc[mixed.index % 5 < 3, name] = mixed[name].str[0].str.upper()
    roles = {"design": "regression", "outcome": "died", "predictors": ["sex"]}
    same = ["read them as the same"] * 2
    assert_same(answered(mixed, *same, **roles), answered(tidy, **roles))


def test_visits_that_would_be_pooled_are_named(tidy, answered):
    visits = tidy.assign(id=tidy.index // 2, visit=["baseline", "week 12"] * 30)
    visits["arm"] = tidy.arm[visits.id].array
    with pytest.raises(Question, match="differ in 'visit'"):
        answered(visits, **BY_ARM)


def test_a_few_ids_with_a_suffix(tidy, answered):
    tidy["id"] = [f"P{row:03}" for row in range(57)] + ["P003b", "P010b", "P044b"]
    with pytest.raises(Question, match="'P003' and 'P003b'"):
        answered(tidy, **BY_ARM)


def test_a_stratum_that_is_dropped_is_named(tidy, answered):
    tidy["site"] = np.resize(["York", "Hull"], 60)
    tidy.loc[tidy.index[tidy.arm == "drug"][:3], "site"] = "Bath"
    assert any("Bath" in caution for caution in answered(tidy, strata="site", **BY_ARM).cautions)


def test_a_patients_details_typed_once_are_no_summaries(answered):
    rng = np.random.default_rng(8)
    details = {"id": range(30), "arm": rng.choice([*"ab"], 30), "age": rng.integers(40, 80, 30)}
    table = pd.DataFrame(details | {"sex": rng.choice([*"FM"], 30)}, range(0, 90, 3))
    table = table.reindex(range(90)).assign(sbp=rng.integers(128, 133, 90))
    found = answered(table, "copy each entry down", independent=True, **BY_ARM)
    assert "90 observations" in found.paragraph


@pytest.mark.parametrize("is_id_typed_once", [False, True])
def test_a_patient_with_no_arm_doesnt_get_the_last_ones(tidy, answered, is_id_typed_once):
    visits = tidy.assign(id=tidy.index // 3, arm=tidy.arm[tidy.index // 3].array)
    visits.loc[visits.id == 7, "arm"] = None
    is_later = visits.id.duplicated()
    once = visits.assign(
        arm=visits.arm.mask(is_later), id=visits.id.mask(is_later & is_id_typed_once)
    )
    roles = BY_ARM | {"cluster": "id"}
    assert_same(answered(once, "copy each entry down", **roles), answered(visits, **roles))


def test_an_arm_typed_once_for_many_patients_still_reaches_them_all(tidy, answered):
    visits = tidy.assign(id=tidy.index // 3, arm=np.repeat(["drug", "placebo"], 30))
    once = visits.assign(arm=visits.arm.mask(visits.arm.duplicated()))
    roles = BY_ARM | {"cluster": "id"}
    assert_same(answered(once, "copy each entry down", **roles), answered(visits, **roles))


def test_dates_are_not_ids_with_a_suffix(tidy, answered):
    dates = pd.date_range("2024-01-01", periods=60, freq="3D").strftime("%d%b%Y")
    assert_same(answered(tidy.assign(seen=dates), **BY_ARM), answered(tidy, **BY_ARM))


def test_one_visit_can_be_chosen_and_pooling_is_stated(tidy, answered):
    visits = tidy.assign(id=tidy.index // 2, visit=["baseline", "week 12"] * 30)
    visits["arm"] = tidy.arm[visits.id].array
    found = answered(visits, "use only visit = week 12", **BY_ARM)
    assert_same(found, answered(visits[1::2], **BY_ARM))
    assert "30 rows whose visit was not week 12" in found.paragraph
    pooled = answered(visits, cluster="id", **BY_ARM)
    assert "every visit (baseline and week 12) were pooled" in pooled.paragraph


def test_a_patient_who_was_entered_again(tidy, answered):
    again = pd.concat([tidy, tidy[4:6].assign(sbp=140)])
    found = answered(again, "keep only the first row of each", **BY_ARM)
    assert_same(found, answered(tidy, **BY_ARM))


def test_replicates_under_the_names_of_their_groups(read):
    text = ",Control,,Treated,\nExp 1,4,5,7,9\nExp 2,3,6,8,8\nExp 3,5,4,9,6\n"
    with pytest.raises(Question) as asked:
        read(text)
    assert {"header": [1]} in asked.value.choices.values()


@pytest.mark.parametrize("ditto", ['"', "〃"])
def test_ditto_marks(tidy, answered, ditto):
    eyes = tidy.assign(id=tidy.index // 2, arm=tidy.arm[tidy.index // 2].array)
    marked = eyes.astype({"id": object})
    marked.loc[1::2, ["id", "arm"]] = ditto
    roles = BY_ARM | {"cluster": "id"}
    assert_same(answered(marked, **roles), answered(eyes, **roles))


def test_filling_down_is_asked_about_only_once(tidy, answered):
    tidy = tidy.sort_values("arm", ignore_index=True)
    tidy["arm"] = tidy.arm.mask(tidy.arm.duplicated(), "-")
    with pytest.raises(ValueError, match="has 1 case with data"):
        answered(tidy, "copy each entry down", reading={"missing": ["-"]}, **BY_ARM)


def test_only_some_rows_are_read(read):
    text = "id,visit,y\n1,1,4\n1,2,6\n2,1,3\n2,2,9\n"
    assert read(text, only=[("visit", 2)]).y.tolist() == [6, 9]
    with pytest.raises(ValueError, match="none has 3 in 'visit'"):
        read(text, only=[("visit", 3)])


def test_copies_whose_ids_differ_in_case(tidy, answered):
    tidy["id"] = [f"H{n * 7919}" for n in tidy.id]
    twice = pd.concat([tidy, tidy[4:6].assign(id=tidy.id.str.lower())])
    assert_same(answered(twice, "leave out the copies", **BY_ARM), answered(tidy, **BY_ARM))


def test_columns_that_are_chosen_and_not_compared_are_counted(tidy, answered):
    wide = pd.DataFrame(tidy.sbp.to_numpy().reshape(20, 3), columns=[*"abc"])
    found = answered(wide, design="two groups", columns=[*"abc"], levels=[*"ab"])
    assert "after excluding 20 values in c." in found.paragraph


def test_a_few_coloured_rows_are_asked_about_and_decoration_is_not(tidy, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [list(tidy), *tidy.itertuples(index=False)]:
        sheet.append(row)
    for cell in [*sheet[1], *sheet["A"][::2]]:
        cell.fill = openpyxl.styles.PatternFill("solid", fgColor="DDDDDD")
    sheet["B4"].font = openpyxl.styles.Font(color="000000")
    book.save(tmp_path / "trial.xlsx")
    assert len(hp.read_table(tmp_path / "trial.xlsx")) == 60
    sheet.append(["Mean", None, 131.2])
    for place in ("C8", "C62"):
        sheet[place].font = openpyxl.styles.Font(color="FF0000")
    sheet["D20"].fill = openpyxl.styles.PatternFill("solid", fgColor="FFFF00")
    book.save(tmp_path / "trial.xlsx")
    with pytest.raises(ValueError, match=r"are coloured: 8 and 20\."):
        hp.read_table(tmp_path / "trial.xlsx")
    with pytest.raises(ValueError, match="Mean"):
        hp.read_table(tmp_path / "trial.xlsx", keep_rows=[8, 20])


def test_records_that_were_entered_again(tidy, answered):
    table = pd.concat([tidy, tidy[:3].assign(sbp=[121.5, 140.2, 133.3])])
    found = answered(table, "keep only the last row of each", design="one sample", outcome="sbp")
    assert found.result.estimate == pytest.approx(table.sbp.iloc[3:].mean())


@pytest.mark.parametrize(("n_colours", "is_asked"), [(1, True), (3, False)])
def test_colour_on_a_third_of_the_rows_or_on_every_group(tidy, tmp_path, n_colours, is_asked):
    book = openpyxl.Workbook()
    for row in [list(tidy), *tidy.itertuples(index=False)]:
        book.active.append(row)
    for place, cell in enumerate(book.active["B"][1 : 1 + 20 * n_colours]):
        cell.fill = openpyxl.styles.PatternFill("solid", fgColor=f"FF{place // 20}000")
    book.save(tmp_path / "trial.xlsx")
    assert bool(Reading(tmp_path / "trial.xlsx").question) == is_asked

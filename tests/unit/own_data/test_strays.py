"""Rows that aren't cases: notes are left out, and summaries are asked about."""

import itertools

import numpy as np
import pytest

import helpers as hp
from helpers.own_data.questions import Question
from helpers.own_data.reading.table import Reading
from tests.unit.own_data import FILES, sheets


def doubted(read_it, *arguments):
    try:
        read_it(*arguments)
    except Question as question:
        return next(iter(question.choices.values()))["skip_rows"]
    return []


@pytest.mark.parametrize(
    ("name", "rows", "n_cases"),
    [
        ("stats_below.csv", [7, 8], 4),
        ("stats_below_unlabelled.csv", [7], 4),
        ("group_means.xlsx", [49, 50, 51, 52], 46),
    ],
)
def test_summaries_are_refused_with_both_choices(name, rows, n_cases):
    with pytest.raises(ValueError, match=rf"(Line|Row) {rows[0]} ") as asked:
        hp.read_table(FILES / name)
    assert list(asked.value.choices.values()) == [{"skip_rows": rows}, {"keep_rows": rows}]
    assert len(hp.read_table(FILES / name, skip_rows=rows)) == n_cases
    assert len(hp.read_table(FILES / name, n_rows=n_cases)) == n_cases
    assert len(hp.read_table(FILES / name, keep_rows=rows)) == n_cases + len(rows)


@pytest.mark.parametrize(
    ("name", "n_cases", "left_out"),
    [("note_below.csv", 4, [7]), ("trial_foot.xlsx", 46, [53, 54])],
)
def test_notes_are_not_patients(name, n_cases, left_out):
    body = Reading(FILES / name).body
    assert len(body.lines) == n_cases
    assert sorted({*body.every_line} - {*body.lines}) == left_out


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("id,y\na,1\nb,2\nc,4\nMean (SD),2.3\n", [5]),
        ("id,y\na,1\nb,2\nc,4\n,7\n", [5]),
        ("name,y\nAnn,20\nBob,22\nCem,24\nDee,27\nOrtalama,23.25\nEn az,20\n", [6, 7]),
        ("id,y\n1,20\n2,22\n3,27\n平均,23 ± 3.6\n", [5]),
        ("arm,y\nDrug,4\nDrug,6\nDrug,9\nNone,3\nNone,5\nNone,8\nMedian,5.5\n", [8]),
        ("id,y\nDrug,\nm1,4\nm2,6\nm3,9\nPlacebo,\nm4,3\nm5,5\n", [2, 6]),
        ("id,arm,pain,site\n,,0-10,\n1,a,4,1\n2,a,6,2\n3,b,9,1\n", [2]),
        ("id,arm,pain,site\n,,-,\n1,a,4,1\n2,a,6,2\n3,b,9,1\n", [2]),
        ("y\n20.1\n22.4\n27.3\n21.2\n25.5\n23.3\n3.0\n", [7, 8]),
    ],
)
def test_other_rows_that_are_in_doubt(read, text, rows):
    assert doubted(read, text) == rows


@pytest.mark.parametrize(
    ("text", "n_cases"),
    [
        ("arm,y\ndrug,4\ndrug,6\ndrug,8\ndrug,7\n\nnone,5\nnone,3\nnone,2\n", 7),
        ("dose,y\n1 mg,4\n1 mg,6\n5 mg,8\n5 mg,7\nPlacebo,5\nPlacebo,3\n", 6),
        ("id,y\nP1,4\nP2,6\nP3,9\nP4,\nP5,\n", 5),
        ("id,y\nP1,4\nP2,6\n\nid,y\nP3,9\nP4,2\n", 4),
        ("id,y,note\nP1,4,\nP2,,moved to another town\nP3,9,\n", 3),
        ("y\n1\n2\n3\n", 3),
    ],
)
def test_cases_are_kept(read, text, n_cases):
    assert len(read(text)) == n_cases


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("group_no_mean_sd.xlsx", [28, 29, 30, 31]),
        ("group_patient_mean_sd.xlsx", [28, 29, 30, 31]),
        ("merged_group.xlsx", [16, 17, 28, 29]),
        ("names_median.xlsx", [16, 17]),
        ("mean_sd_under_each_group.xlsx", [16, 17, 18, 31, 32, 33]),
        ("n_nolabel.xlsx", [16, 17, 18]),
    ],
)
def test_every_summary_of_a_workbook_is_found(name, rows):
    assert doubted(hp.read_table, FILES / name) == rows


def test_no_labelled_summary_is_missed_in_generated_sheets(tmp_path):
    rng = np.random.default_rng(0)
    assert not any(sheets.errors(rng, "labelled", tmp_path / "a.csv")[1] for _ in range(200))


def test_clean_sheets_are_seldom_asked_about(tmp_path):
    rng = np.random.default_rng(0)
    assert sum(sheets.errors(rng, None, tmp_path / "a.csv")[0] for _ in range(400)) < 2


def test_an_answer_adds_to_the_rows_already_named():
    with pytest.raises(Question, match=r"skip_rows=\[7, 8]"):
        hp.read_table(FILES / "stats_below.csv", skip_rows=[7])


def doubted_rows(read, rows, **options):
    with pytest.raises(Question) as asked:
        read("\n".join(",".join(map(str, row)) for row in rows), **options)
    return list(next(iter(asked.value.choices.values()))["skip_rows"])


@pytest.mark.parametrize("label", ["Year {}", "{}", ""])
@pytest.mark.parametrize("skipped", [[], [14]])
def test_a_total_after_each_year(read, label, skipped):
    rows = [["month", "falls"]]
    for year, falls in enumerate(np.random.default_rng(1).poisson(9, (3, 12)), start=2020):
        rows += [[f"{year}-{month:02}-01", n] for month, n in enumerate(falls, start=1)]
        rows.append([label.format(year), falls.sum()])
    assert doubted_rows(read, rows, skip_rows=skipped) == [14, 27, 40]


def test_a_word_among_dates(read):
    rows = [[f"2020-{month:02}-01", month % 5] for month in range(1, 13)]
    assert doubted_rows(read, [["month", "falls"], *rows, ["Year 2020", 2], *rows]) == [14]


def test_a_rounded_mean_with_no_id_below_each_arm(read):
    rows = [["id", "arm", "pain"]]
    for start, arm in [(1, "drug"), (13, "placebo")]:
        rows += [[start + i, arm, i * 5 % 9] for i in range(12)] + [["", arm, 5]]
    assert doubted_rows(read, rows) == [14, 27]


def test_means_with_one_more_decimal_than_the_data(read):
    values = np.random.default_rng(3).normal(20, 4, (18, 2)).round(1)
    assert doubted_rows(read, [["a", "b"], *values, values.mean(axis=0).round(2)]) == [20]


def test_many_spellings_of_yes_are_not_ids(read):
    answers = ["Y", "N", "y", "n", "Y", "N", "yes", "no"] * 10
    assert (
        len(read("x,died\n" + "\n".join(f"{i * 7 % 13},{x}" for i, x in enumerate(answers)))) == 80
    )


def test_the_rows_under_a_heading_that_excludes_them(read):
    cases = [[101 + i, "ab"[i % 2], 120 + i * 7 % 23] for i in range(26)]
    rows = [["id", "arm", "sbp"], *cases[:20], [""] * 3, ["Excluded patients", "", ""], *cases[20:]]
    assert doubted_rows(read, rows) == list(range(23, 30))


def test_a_rounded_mean_below_a_gap_in_the_shorter_column(read):
    long, short = np.random.default_rng(3).normal(25, 3, (2, 14)).round(1)
    short = [*short[:9], "", short[:9].mean().round(1), "", "", ""]
    with pytest.raises(Question) as asked:
        read("a,b\n" + "\n".join(f"{a},{b}" for a, b in zip(long, short, strict=True)))
    assert asked.value.choices["leave it out"] == {"skip_cells": [("b", 12)]}


def test_a_footnote_that_excludes_cases_is_not_dropped_unread(read):
    cases = [[101 + i, "ab"[i % 2], 120 + i * 7 % 23] for i in range(20)]
    note = ["NB patients 108 and 113 to be excluded", "", ""]
    assert doubted_rows(read, [["id", "arm", "sbp"], *cases, [""] * 3, note]) == [23]


@pytest.mark.parametrize("heading", ["Withdrawn", "Lost to follow-up", "Pilot phase"])
def test_any_heading_can_take_its_rows_with_it(read, heading):
    cases = [f"{101 + i},{'ab'[i % 2]},{120 + i * 7 % 23}" for i in range(26)]
    with pytest.raises(Question) as asked:
        read("\n".join(["id,arm,sbp", *cases[:20], ",,", f"{heading},,", *cases[20:]]))
    assert {"skip_rows": range(23, 30)} in asked.value.choices.values()


def test_a_title_that_excludes_cases_is_quoted(read):
    cases = [f"{101 + i},{'ab'[i % 2]},{120 + i * 7 % 23}" for i in range(20)]
    with pytest.warns(hp.ResamplingWarning, match="105 and 118 excluded"):
        read("\n".join(["NB 105 and 118 excluded,,", ",,", "id,arm,sbp", *cases]))


@pytest.mark.parametrize("odd_id", ["e.g. 100", "106 (excl)", "106*"])
def test_any_text_among_serial_numbers(read, odd_id):
    cases = [[101 + i, "ab"[i % 2], 120 + i * 7 % 23] for i in range(20)]
    cases[5][0] = odd_id
    assert doubted_rows(read, [["id", "arm", "sbp"], *cases]) == [7]


@pytest.mark.parametrize("seed", range(10))
def test_details_that_are_filled_only_at_baseline(read, seed):
    rng = np.random.default_rng(seed)
    rows = [["id", "visit", "age", "sex", "smoker", "sbp"]]
    for patient in range(25):
        details = [rng.integers(40, 80), rng.choice([*"FM"]), rng.choice(["never", "current"])]
        for visit in ("baseline", "week 4", "week 8"):
            own = details if visit == "baseline" else [""] * 3
            rows.append([patient + 1, visit, *own, rng.integers(120, 150)])
    assert len(read("\n".join(",".join(map(str, row)) for row in rows))) == 75


@pytest.mark.parametrize("seed", range(5))
def test_values_that_were_converted_and_not_rounded(read, seed):
    rng = np.random.default_rng(seed)
    glucose = np.r_[rng.normal(6, 1, 45).round(1), rng.integers(80, 140, 15) / 18]
    others = rng.normal([62, 138], [11, 15], (60, 2)).round()
    rows = [f"{101 + i},{age},{sbp},{glucose[i]}" for i, (age, sbp) in enumerate(others)]
    assert len(read("\n".join(["id,age,sbp,glucose", *rows]))) == 60


def test_a_footnote_is_quoted_after_it_is_skipped(read):
    cases = [f"{101 + i},{'ab'[i % 2]},{120 + i * 7 % 23}" for i in range(20)]
    with pytest.warns(hp.ResamplingWarning, match="105 and 118 excluded"):
        read("\n".join(["id,arm,sbp", *cases, ",,", "NB 105 and 118 excluded,,"]), skip_rows=[23])


@pytest.mark.parametrize("ids", [range(1001, 1041), range(5_000_000, 9_000_000, 100_003)])
def test_a_row_with_no_id_among_ids_that_are_out_of_order(read, ids):
    ids = np.random.default_rng(2).permutation(ids).tolist()
    rows = [["id", "arm", "sbp"]]
    for arm in ("drug", "placebo"):
        rows += [[ids.pop(), arm, 120 + i * 7 % 23] for i in range(20)] + [["", arm, 125]]
    assert doubted_rows(read, rows) == [22, 43]


def test_summaries_level_with_the_end_of_a_longer_column(read):
    short, long = np.random.default_rng(3).normal([[18], [26]], 3, (2, 11)).round(1)
    short = [*short[:8], "", short[:8].mean().round(2), short[:8].std(ddof=1).round(2)]
    with pytest.raises(Question) as asked:
        read("a,b\n" + "\n".join(f"{a},{b}" for a, b in zip(short, long, strict=True)))
    assert asked.value.choices["leave them out"] == {"skip_cells": [("a", 11), ("a", 12)]}


@pytest.mark.parametrize(
    ("name", "reading", "excluded"),
    [
        ("group_no_mean_sd.xlsx", {"skip_rows": [28, 29, 30, 31]}, ""),
        ("group_no_mean_sd.xlsx", {"n_rows": 24}, ""),
        ("group_no_mean_sd.xlsx", {"n_rows": 22}, "2 rows of the file"),
        ("group_no_mean_sd.xlsx", {"skip_rows": [5, 28, 29, 30, 31]}, "1 row of the file"),
    ],
)
def test_only_cases_count_as_exclusions(name, reading, excluded):
    found = hp.analyse(FILES / name, "two groups", outcome="SBP", group="Group", reading=reading)
    first_sentence = found.paragraph.partition(".")[0]
    assert first_sentence.partition(", after excluding ")[2] == excluded


def test_the_rows_under_a_heading_are_exclusions_and_the_heading_is_not(tmp_path):
    cases = [f"{101 + i},{120 + i * 7 % 23}" for i in range(26)]
    path = tmp_path / "trial.csv"
    path.write_text("\n".join(["id,sbp", *cases[:20], ",", "Excluded patients,", *cases[20:]]))
    found = hp.analyse(path, "one sample", outcome="sbp", reading={"skip_rows": range(23, 30)})
    assert "from 20 observations, after excluding 6 rows of the file." in found.paragraph


def test_a_summary_below_one_column_is_no_exclusion():
    with pytest.raises(Question) as asked:
        hp.read_table(FILES / "stagger.xlsx")
    reading = asked.value.choices["leave them out"]
    roles = {"design": "two groups", "columns": ["Placebo", "Drug"], "reading": reading}
    assert "excluding" not in hp.analyse(FILES / "stagger.xlsx", **roles).paragraph
    reading["skip_cells"].append(("Drug", 5))
    paragraph = hp.analyse(FILES / "stagger.xlsx", **roles).paragraph
    assert "after excluding 1 cell with missing data (0 in Placebo and 1 in Drug)." in paragraph


@pytest.mark.parametrize("n_long", range(8, 14))
def test_each_column_has_its_summaries_below_a_gap(read, n_long):
    rng = np.random.default_rng(n_long)
    short, long = (rng.normal(55, 8, n).round(1) for n in (7, n_long))
    cells = ([*x, "", x.mean(), x.std(ddof=1)] for x in (short, long))
    text = "a,b\n" + "\n".join(f"{a},{b}" for a, b in itertools.zip_longest(*cells, fillvalue=""))
    with pytest.raises(Question) as asked:
        read(text)
    table = read(text, **asked.value.choices["leave them out"])
    assert [table[name].dropna().tolist() for name in "ab"] == [[*short], [*long]]


def test_a_row_that_has_slipped_to_the_right(read):
    rows = [[101 + i, 40 + i * 3 % 29, 60 + i * 7 % 23, ""] for i in range(20)]
    rows[5] = [106, "", *rows[5][1:3]]
    assert doubted_rows(read, [["id", "age", "pulse", ""], *rows]) == [7]


def test_an_unlisted_label_below_a_summary_is_no_exclusion(tmp_path):
    cases = [f"{101 + i},{120 + i * 7 % 23}" for i in range(20)]
    path = tmp_path / "trial.csv"
    path.write_text("\n".join(["id,sbp", *cases, "Promedio,130", "Desv. est.,7"]))
    found = hp.analyse(path, "one sample", outcome="sbp", reading={"skip_rows": [22, 23]})
    assert "from 20 observations." in found.paragraph


def test_rounded_means_beneath_every_column(read):
    cases = np.random.default_rng(0).normal(55, 10, (20, 2)).round(1)
    rows = [*cases, cases.mean(axis=0).round(1)]
    with pytest.raises(ValueError, match=r"skip_rows=\[22]"):
        read("a,b\n" + "".join(f"{a},{b}\n" for a, b in rows))

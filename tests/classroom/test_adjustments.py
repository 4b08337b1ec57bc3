"""Adjustments, marks for a whole set, and what becomes of a merged row. The class is made up."""

import shutil

import openpyxl
import pytest

from tests.classroom.made_up import (
    answered,
    edit,
    grade,
    hand_out,
    merge,
    reports_in,
    solutions,
    table,
    write_course,
    write_files,
    write_sheet,
)

WRONG = "def double(x):\n    return 0"
ROSTER = """Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)
Participant 1,Ann,Submitted,,32.00,-
Participant 2,Bob,Submitted,,32.00,-
Participant 3,Cy,Submitted,,32.00,-
Participant 4,Dee,No submission,,32.00,-
"""
UNTOUCHED = {"Ann": "32", "Bob": "30", "Cy": "", "Dee": ""}


def file_of(name, which="a"):
    return f"{name}_{list(UNTOUCHED).index(name) + 1}_assignsubmission_file/{which}.ipynb"


class Week:
    """Two sets of 8 checked points, scaled to 32. Bob has one wrong, and Cy a damaged file."""

    def __init__(self, folder, first):
        self.folder = folder
        self.first = first
        self.out = folder / "out"

    def grade(self, files):
        inbox = write_files(self.folder / "in", files)
        options = ["--roster", self.folder / "roster.csv", "--sets", "30", "31"]
        assert grade(self.folder / "course", inbox, self.out, *options) == 0

    def merge(self, *lines, sheet="late.csv", options=()):
        return merge(self.out, write_sheet(self.folder / sheet, *lines), *options)

    @property
    def grades(self):
        return {row["Full name"]: row["Grade"] for row in table(self.out / "upload/roster.csv")}

    def page(self, name):
        return (self.out / name).read_text("utf-8")


@pytest.fixture(scope="module")
def graded(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("week")
    own = write_course(write_course(folder / "course"), "31_more")
    first = hand_out(own, folder / "first")
    second = answered(hand_out(own, folder / "second", "31_more"))
    files = {file_of(name, "b"): second for name in ("Ann", "Bob", "Cy")}
    files[file_of("Ann")] = answered(first)
    files[file_of("Bob")] = answered(first, double=WRONG)
    files[file_of("Cy")] = "damaged"
    (folder / "roster.csv").write_text(ROSTER)
    week = Week(folder, first)
    week.grade(files)
    return week


@pytest.fixture
def week(graded, tmp_path):
    return Week(shutil.copytree(graded.folder, tmp_path / "week"), graded.first)


@pytest.mark.parametrize(
    ("lines", "changed"),
    [
        (["Bob,30,adjustment,-2"], {"Bob": "26"}),
        (["Bob,,Adjustment,\N{MINUS SIGN}1.5"], {"Bob": "27"}),
        (["Bob,,adjustment,-25%"], {"Bob": "22"}),
        (['Bob,31,adjustment,"-25,0 %"'], {"Bob": "26"}),
        (["Bob,,adjustment,-2,Late.", "Bob,,adjustment,+0.5,Found a typo."], {"Bob": "27"}),
        (["Bob,,adjustment,-99", "Ann,,adjustment,5"], {"Bob": "0"}),
        (["Cy,,adjustment,-1", "Dee,,adjustment,1"], {}),
        (["Cy,30,,0"], {"Cy": "16"}),
        (["Cy,30,,5", "Cy,30,adjustment,-1", "Dee,31,,6"], {"Cy": "24", "Dee": "12"}),
    ],
)
def test_the_grades_that_rows_give(week, lines, changed):
    assert week.grades == UNTOUCHED
    assert week.merge(*lines) == 0
    assert week.grades == UNTOUCHED | changed


def test_an_adjustment_has_its_own_line_and_leaves_the_problems_alone(week, capsys):
    statistics = week.page("summary.html").split("Before you upload")[0]
    problems = table(week.out / "scores.csv")
    assert week.merge("Bob,,adjustment,-25%,=Late <b>") == 0
    assert "changed:\n  Bob: 15 of 16 (grade 30) -> 11 of 16 (grade 22)\nAbsent" in (
        capsys.readouterr().out
    )
    assert week.page("summary.html").startswith(statistics)
    assert [r for r in table(week.out / "scores.csv") if r["problem"] != "adjustment"] == problems
    for report in "grades.csv", "scores.csv":
        (line,) = [r for r in table(week.out / report) if "adjustment" in r.values()]
        assert {"Bob", "-4", "'=Late <b> (-25% of 16 points)"} < set(line.values())
    page = week.page("feedback/Bob.html")
    for words in "Total: 11 of 16", "Grade: 22 of 32", "Adjustment: -4.</b> =Late &lt;b&gt;":
        assert words in page


def test_an_adjustment_outlasts_new_work_and_an_absence(week):
    assert week.merge("Bob,30,adjustment,-2", "Dee,,adjustment,-1") == 0
    week.grade({file_of("Bob"): answered(week.first), "dee/a.ipynb": answered(week.first)})
    assert week.grades == UNTOUCHED | {"Bob": "28", "Dee": "14"}
    shutil.rmtree(week.folder / "in" / "dee")
    week.grade({})
    week.grade({file_of("Dee"): answered(week.first)})
    assert week.grades["Dee"] == "14"


def test_a_mark_stands_while_the_work_that_it_judged_is_the_same(week, capsys):
    lines = ["Ann,30,why,1", "Ann,30,total-test,2", "Bob,30,,3"]
    assert week.merge(*lines) == 0
    marked = week.grades

    def saved_again(**changes):
        notebook = answered(week.first, **changes)
        cells = [cell | {"id": f"new-{n}"} for n, cell in enumerate(notebook["cells"])]
        return notebook | {"cells": cells}

    week.grade({file_of("Ann"): saved_again(), file_of("Bob"): saved_again(double=WRONG)})
    assert week.grades == marked
    assert "lapsed" not in capsys.readouterr().out
    assert not (week.out / "marks-2.csv").exists()

    week.grade({file_of("Ann"): saved_again(double=WRONG)})
    assert "Ann, 30_spread, total-test: 2\n" in capsys.readouterr().out.split("lapsed")[1]
    assert table(week.out / "grades.csv")[0]["score"] == "8"  # 7, and the written answer's 1
    assert week.merge(*lines, options=["--replace"]) == 0
    assert table(week.out / "grades.csv")[0]["score"] == "8"
    assert week.merge(*lines, sheet="saved again.csv") == 1
    assert week.merge(*lines, sheet="saved again.csv", options=["--moved"]) == 0
    assert table(week.out / "grades.csv")[0]["score"] == "8"
    assert week.merge(lines[1], sheet="renewed.csv", options=["--new"]) == 0
    assert "Withdrawn" not in capsys.readouterr().out
    assert table(week.out / "grades.csv")[0]["score"] == "6"


@pytest.mark.parametrize("about", ["30,total-test", "30,why", "30,", ",adjustment"])
@pytest.mark.parametrize("ending", [None, ",,", ",,Only a comment."])
def test_a_deleted_or_blanked_row_withdraws_its_mark(week, capsys, about, ending):
    assert week.merge("Cy,30,,0", sheet="other.csv") == 0
    before = week.grades
    assert week.merge(f"Bob,{about},1") == 0
    assert week.grades != before
    assert week.merge(*[f"Bob,{about}{ending}"] * bool(ending)) == 0
    assert week.grades == before
    assert "no longer gives them:\n  Bob" in capsys.readouterr().out


def test_a_sheet_is_still_itself_after_the_folders_move(week, tmp_path):
    assert week.merge("Bob,,adjustment,-2") == 0
    moved = Week(week.folder.rename(tmp_path / "moved"), week.first)
    assert moved.merge() == 0
    assert moved.grades == UNTOUCHED


def test_a_sheet_that_moved_alone_is_asked_about(week, capsys):
    assert week.merge("Bob,30,total-test,1") == 0
    (week.folder / "late.csv").unlink()
    (week.folder / "done").mkdir()
    penalty = "Bob,,adjustment,-2"
    assert week.merge(penalty, sheet="done/late.csv") == 1
    assert "add --moved" in capsys.readouterr().err
    assert week.merge(penalty, sheet="done/late.csv", options=["--moved"]) == 0
    assert week.grades["Bob"] == "26"


@pytest.mark.parametrize(("answer", "expected"), [("--moved", "32"), ("--new", "28")])
def test_a_renamed_sheet_is_asked_about(week, answer, expected):
    assert week.merge("Bob,,adjustment,-2", "Ann,,adjustment,-2") == 0
    (week.folder / "late.csv").unlink()
    assert week.merge("Bob,,adjustment,-2", sheet="week 1.csv") == 1
    assert week.merge("Bob,,adjustment,-2", sheet="week 1.csv", options=[answer]) == 0
    assert (week.grades["Ann"], week.grades["Bob"]) == (expected, "26")


def test_a_correction_that_comes_too_late_is_named(week, capsys):
    sheet = [row for row in table(week.out / "marks.csv") if row["exercise"] == "30_spread"]
    assert week.merge(*(f"{row['student']},30,why,1" for row in sheet)) == 0
    week.grade({file_of("Ann"): answered(week.first, why="By chance.")})
    assert "Ann: 17 of 18 (grade 30.22) -> no total" in capsys.readouterr().out
    assert week.merge("Ann,30,why,2", sheet="second.csv") == 0
    assert week.merge(*(f"{row['student']},30,why,0.5" for row in sheet)) == 0
    assert "has been replaced:\n  Ann, 30_spread, why: 0.5\n" in capsys.readouterr().out


def test_a_sheet_beside_a_copy_of_the_folder_is_asked_about(week, tmp_path):
    assert week.merge("Bob,,adjustment,-2") == 0
    copy = Week(week.folder / "copy", week.first)
    shutil.copytree(week.out, copy.out)
    state = next(path for path in (copy.out / ".grading").glob("*.json"))
    # As the released version did, it now names the original sheet.
    state.write_text(state.read_text().replace('"../late.csv"', '"../../late.csv"'))
    assert copy.merge() == 1
    assert copy.merge(options=["--moved"]) == 0
    assert copy.grades == UNTOUCHED


def test_replacing_one_mark_leaves_another_sheet_its_others(week, capsys):
    shared = "Bob,30,total-test,1"
    assert week.merge(shared, "Ann,30,total-test,1", sheet="first.csv") == 0
    marked = week.grades["Bob"]
    assert week.merge(shared, "Ann,30,total-test,2", options=["--replace"]) == 0
    assert "ithdrawn" not in capsys.readouterr().out
    assert week.merge("Ann,30,total-test,2") == 0
    assert week.grades["Bob"] == marked != UNTOUCHED["Bob"]


def test_a_copy_of_a_sheet_never_doubles_a_penalty(week, capsys):
    assert week.merge("Bob,,adjustment,-2,Late.") == 0
    assert week.merge("Bob,,adjustment,-2,Late.", sheet="copy.csv") == 0
    assert week.grades["Bob"] == "26"
    assert week.merge("Bob,,adjustment,-3,Late.", sheet="copy.csv") == 1
    assert "put them in one sheet" in capsys.readouterr().err
    assert week.merge(sheet="copy.csv") == 0
    assert week.grades["Bob"] == "26"
    assert "gives them too:\n  Bob, adjustment: -2, in " in capsys.readouterr().out
    assert week.merge("Bob,,adjustment,-3", sheet="copy.csv", options=["--replace"]) == 0
    assert week.grades["Bob"] == "24"


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["Bob,,adjustment,two"], "-2, +1.5 or -10%"),
        (["Bob,,adjustment,-inf"], "-2, +1.5 or -10%"),
        (["Bob,32,adjustment,-1"], "no set '32'"),
        (["Bob,,,3"], "names no set"),
        (["Bob,30,,-2"], "write adjustment"),
        (["Bob,30,,+2,A bonus."], "write adjustment"),
        (["Bob,,adjustment,-1,5"], "decimal comma"),
        (["Bob,30,,11"], "from 0 to 10"),
        (["Bob,,adjustment,-1"] * 2, "repeats"),
    ],
)
def test_a_bad_row_is_refused_by_its_students_name(week, capsys, lines, words):
    before = reports_in(week.out)
    assert week.merge(*lines) == 1
    error = capsys.readouterr().err
    assert words in error
    assert "(Bob)" in error
    assert reports_in(week.out) == before


def test_a_workbooks_percentage_is_not_taken_for_points(week, capsys):
    book = openpyxl.Workbook()
    book.active.append(["student", "exercise", "problem", "points"])
    book.active.append(["Bob", None, "adjustment", -0.25])
    book.active["D2"].number_format = "0%"
    book.save(sheet := week.folder / "late.xlsx")
    assert merge(week.out, sheet) == 0
    assert week.grades["Bob"] == "22"


@pytest.mark.parametrize(
    ("tabs", "words"),
    [
        ([["Bob", 30, "why", 1], ["Ann", 30, "why", 2]], "2 tabs"),
        ([["Bob", 30, "why", 0.5]], "50%"),
    ],
)
def test_a_workbook_that_could_be_misread_is_refused(week, capsys, tabs, words):
    book = openpyxl.Workbook()  # its first tab stays empty
    for line in tabs:
        tab = book.create_sheet()
        tab.append(["student", "exercise", "problem", "points"])
        tab.append(line)
        tab["D2"].number_format = "0%"
    book.save(sheet := week.folder / "late.xlsx")
    assert merge(week.out, sheet) == 1
    assert words in capsys.readouterr().err


def test_the_marks_of_a_set_that_is_left_out_wait_for_it(week, capsys):
    assert week.merge("Ann,31,adjustment,-2") == 0
    options = ["--roster", week.folder / "roster.csv", "--sets", "30"]
    assert grade(week.folder / "course", week.folder / "in", week.out, *options) == 0
    assert week.merge("Ann,31,adjustment,-4") == 0
    said = capsys.readouterr().out
    assert "return with --sets:\n  31_more" in said
    assert "lapsed" not in said
    assert "no effect" not in said
    assert week.grades["Ann"] == "32"
    week.grade({})
    assert week.grades["Ann"] == "24"


def test_a_sheet_that_was_renamed_and_edited_doesnt_adjust_twice(week):
    assert week.merge("Ann,,adjustment,-2") == 0
    (week.folder / "late.csv").unlink()
    assert week.merge("Ann,30,adjustment,-2", sheet="later.csv") == 1
    assert week.merge("Ann,30,adjustment,-2", sheet="later.csv", options=["--moved"]) == 0
    assert week.grades["Ann"] == "28"


def test_a_copy_takes_the_place_of_a_sheet_that_is_still_there(week):
    assert week.merge("Ann,,adjustment,-2", "Bob,,adjustment,-2") == 0
    assert week.merge("Ann,,adjustment,-2", sheet="copy.csv", options=["--was", "late.csv"]) == 0
    assert (week.grades["Ann"], week.grades["Bob"]) == ("28", "30")


def test_a_sheet_with_no_row_in_common_must_be_named(week, capsys):
    assert week.merge("Ann,,adjustment,-2") == 0
    for options in (["--moved"], ["--was", "early.csv"]):
        assert week.merge("Bob,,adjustment,-1", sheet="other.csv", options=options) == 1
        assert "late.csv" in capsys.readouterr().err
    options = ["--was", week.folder / "late.csv"]
    assert week.merge("Bob,,adjustment,-1", sheet="other.csv", options=options) == 0
    assert (week.grades["Ann"], week.grades["Bob"]) == ("32", "28")


def test_moved_means_the_sheet_that_was_asked_about(week, capsys):
    assert week.merge("Ann,30,adjustment,-3", "Bob,30,adjustment,1", sheet="bonus.csv") == 0
    assert week.merge("Dee,,adjustment,-2") == 0
    (week.folder / "late.csv").unlink()
    lines = ["Dee,,adjustment,-2", "Ann,,adjustment,-1", "Bob,,adjustment,-1"]
    assert week.merge(*lines, sheet="later.csv", options=["--moved"]) == 0
    assert f"later.csv, for {week.folder / 'late.csv'}" in capsys.readouterr().out
    assert (week.grades["Ann"], week.grades["Bob"]) == ("24", "30")


def test_points_in_the_wrong_column_and_a_misspelt_name(week, capsys):
    assert week.merge("Ann,,adjustment,,-10%", "bob,,adjustment,-1") == 1
    error = capsys.readouterr().err
    assert "under points" in error
    assert "'Bob'" in error


def test_a_mark_above_a_problems_lowered_points_doesnt_count(week, capsys):
    assert week.merge("Bob,30,spread,3", "Ann,30,,10") == 0
    edit(solutions(week.folder / "course"), '"points": 3', '"points": 1')
    week.grade({})
    listed = capsys.readouterr().out.split("above the present points")[1]
    assert "Bob, 30_spread, spread-test: 3" in listed
    assert "Ann, 30_spread: 10" in listed
    assert float(week.grades["Bob"]) == pytest.approx(32 * 13 / 14, abs=0.01)


def test_what_replace_overrules_is_listed(week, capsys):
    assert week.merge("Ann,,adjustment,-2") == 0
    assert week.merge("Ann,,adjustment,1", sheet="bonus.csv", options=["--replace"]) == 0
    assert "Overruled:\n  Ann, adjustment: -2" in capsys.readouterr().out


def test_a_copy_that_lacks_an_adjustment_is_asked_about(week, capsys):
    assert week.merge("Ann,,adjustment,-2", "Bob,,adjustment,-2") == 0
    assert week.merge("Ann,,adjustment,-2", sheet="copy.csv") == 1
    assert week.merge("Ann,,adjustment,-2", sheet="copy.csv", options=["--new"]) == 0
    assert week.merge("Ann,,adjustment,-2", sheet="copy.csv", options=["--moved"]) == 1
    assert "late.csv" in capsys.readouterr().err.split("--was")[1]

"""The markers' sheet, and their marks coming back."""

import csv
import io
import shutil

import openpyxl
import pytest

from resampling_course.grading import saved_runs
from resampling_course.grading.merging import NEEDED
from resampling_course.grading.sheets import read_sheet
from tests.classroom.made_up import answered, grade, merge, notes, scores, table, write_files
from tests.unit.own_data import FILES

TEXTS = {
    "ann": 'Chance; and "bias",\nin two lines. Très bien.',
    "bob": '=HYPERLINK("http://example.edu");=1+1',
    "cy": "1/2",
    "dee": "long " * 10_000,
    "eve": "",
}
COMMENT = "Très clair, à développer; <b>merci</b>"


@pytest.fixture(scope="module")
def graded(course, blank, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    write_files(folder / "in", {f"{n}.ipynb": answered(blank, why=t) for n, t in TEXTS.items()})
    (folder / "class.csv").write_text("name\n" + "\n".join(TEXTS))
    assert grade(course, folder / "in", folder / "out", "--roster", folder / "class.csv") == 0
    return folder


@pytest.fixture
def out(graded, tmp_path, monkeypatch):
    monkeypatch.setattr(saved_runs, "run", None)  # nothing may be run again
    return shutil.copytree(graded / "out", tmp_path / "out")


def filled(out, **points):
    """The sheet's rows, with points for these students, found by how their answers start."""
    rows = table(out / "marks.csv")
    for name, value in points.items():
        (row,) = [row for row in rows if row["answer"].lstrip("'").startswith(TEXTS[name][:3])]
        row.update(points=value, comment=COMMENT)
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def save(path, rows, separator=",", encoding="utf-8-sig"):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(rows)
        path.write_bytes(text.getvalue().encode(encoding))
    return path


def totals(out):
    return [(row["score"], row["max_score"]) for row in table(out / "upload" / "class.csv")]


def test_the_sheet_is_anonymous_shuffled_and_safe_to_open(out):
    rows = table(out / "marks.csv")
    assert len({row["student"] for row in rows} - TEXTS.keys()) == 5
    assert [row["student"] for row in rows] == sorted(row["student"] for row in rows)
    for row in rows:
        assert (row["points"], row["comment"], row["max_points"]) == ("", "", "2")
        assert row["question"] == "Why do estimates differ?"
        assert row["mark_scheme"] == "A model answer.\nOne point for chance."
        assert len(row["answer"]) < 32_767
    answers = {row["answer"] for row in rows}
    assert {TEXTS["ann"], "'1/2", "(none)", "'=HYPERLINK(\"http://example.edu\");'=1+1"} < answers


@pytest.mark.parametrize(
    ("name", "separator", "encoding", "half"),
    [
        ("marks.csv", ",", "utf-8-sig", "1.5"),
        ("marks.csv", ",", "utf-8", "1.5"),
        ("marks.csv", ";", "cp1252", "1,5"),
        ("marks.txt", "\t", "utf-16", "1,50"),
        ("marks.xlsx", "", "", 1.5),
    ],
)
def test_a_sheet_survives_excel(out, tmp_path, name, separator, encoding, half):
    heading, *rows = filled(out, ann=half, bob="0", cy="2", dee="1")
    assert merge(out, save(tmp_path / name, [heading, *rows[::-1], []], separator, encoding)) == 0
    assert scores(out) == {"ann": "9.5", "bob": "8", "cy": "10", "dee": "9", "eve": "8"}
    assert totals(out) == [(score, "10") for score in scores(out).values()]
    page = (out / "feedback" / "ann.html").read_text("utf-8")
    assert "Très clair, à développer; &lt;b&gt;merci" in page
    assert "1.5 of 2" in page


def test_markers_share_the_work_and_no_total_goes_up_half_done(out, tmp_path):
    assert totals(out) == [("8", "8")] * 5
    first = save(tmp_path / "first.csv", filled(out, ann="2"))
    second = save(tmp_path / "second.csv", filled(out, ann="2", bob="1"))
    assert merge(out, first, second) == 0
    assert [score for score, _ in totals(out)] == ["10", "9", "", "", "8"]
    assert "Still to be marked" in notes(out)["cy"]
    assert merge(out, save(tmp_path / "third.csv", filled(out, cy="0", dee="0"))) == 0
    assert [score for score, _ in totals(out)] == ["10", "9", "8", "8", "8"]


def test_a_conflict_is_refused_and_a_correction_is_not(out, tmp_path, capsys):
    first = save(tmp_path / "first.csv", filled(out, ann="2"))
    second = save(tmp_path / "second.csv", filled(out, ann="1", bob="1"))
    assert merge(out, first, second) == 1
    assert "first.csv, row" in capsys.readouterr().err
    assert scores(out)["bob"] == "8"
    assert merge(out, first) == 0
    assert merge(out, second) == 1
    assert "--replace" in capsys.readouterr().err
    assert merge(out, save(first, filled(out, ann="0.5"))) == 0
    assert scores(out)["ann"] == "8.5"
    assert merge(out, second, "--replace") == 0
    assert scores(out)["ann"] == "9"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("ann,30,why,2.5", "from 0 to 2"),
        ("ann,30,why,-1", "from 0 to 2"),
        ("ann,30,why,nan", "from 0 to 2"),
        ("ann,30,why,01. Mai", "from 0 to 2"),
        ("ann,30,why,1,5", "more cells than headings"),
        ("ann,30,wy,1", "There are: double-test"),
        ("ann,31,why,1", "no set"),
        ("anne,30,why,1", "nobody is called"),
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(out, tmp_path, capsys, line, words):
    before = {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}
    (sheet := tmp_path / "a.csv").write_text(
        f"student,exercise,problem,points\nbob,30,why,1\n{line}"
    )
    assert merge(out, sheet) == 1
    error = capsys.readouterr().err
    assert words in error
    assert "row 3" in error
    assert before == {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}


def test_a_row_for_a_checked_problem_overrides_it(out, tmp_path):
    rows = [["student", "exercise", "problem", "points", "comment"]]
    rows += [["ann", "30_spread", "total-test", "2", "Two days late."]]
    assert merge(out, save(tmp_path / "late.csv", rows)) == 0
    assert totals(out)[:2] == [("6", "8"), ("8", "8")]
    assert "Two days late." in (out / "feedback" / "ann.html").read_text("utf-8")
    assert "Marked by hand: 3. The total" in notes(out)["ann"]


def test_grading_again_keeps_the_markers_work(course, blank, graded, out, tmp_path, capsys):
    sheet = save(out / "marks.csv", filled(out, ann="2", bob="1")).read_bytes()
    assert merge(out, out / "marks.csv") == 0
    inbox = shutil.copytree(graded / "in", tmp_path / "in")
    write_files(inbox, {"bob.ipynb": answered(blank, why="New."), "fay.ipynb": answered(blank)})
    assert grade(course, inbox, out) == 0
    assert (out / "marks.csv").read_bytes() == sheet
    assert {row["answer"] for row in table(out / "marks-2.csv")} == {
        "New.",
        "Because samples vary.",
    }
    assert (scores(out)["ann"], scores(out)["bob"]) == ("10", "8")
    assert "bob, 30_spread, why: 1" in capsys.readouterr().out.split("lapsed")[1]
    assert not list((out / "upload").iterdir())
    assert merge(out, out / "marks.csv") == 0  # it still holds a mark for Bob's old answer
    assert (scores(out)["ann"], scores(out)["bob"]) == ("10", "8")


def test_a_blank_answer_scores_0_once_its_question_counts(out, tmp_path):
    def eves():
        return [row["score"] for row in table(out / "scores.csv") if row["student"] == "eve"][-1]

    assert eves() == ""
    assert merge(out, save(tmp_path / "first.csv", filled(out, ann="2"))) == 0
    assert eves() == "0"
    assert "1&nbsp;of&nbsp;2" in (out / "summary.html").read_text("utf-8")


def test_a_lost_sheet_is_issued_again_without_withdrawing_its_marks(course, graded, out):
    assert merge(out, save(out / "marks.csv", filled(out, ann="2"))) == 0
    (out / "marks.csv").unlink()
    assert grade(course, graded / "in", out) == 0
    assert not (out / "marks.csv").exists()
    assert len(table(out / "marks-2.csv")) == 4
    assert merge(out, out / "marks-2.csv") == 0
    assert scores(out)["ann"] == "10"


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbooks_percentages_are_read_as_they_are_shown(suffix):
    lines, _ = read_sheet(FILES / f"percentages.{suffix}")  # as LibreOffice saves them
    assert lines[2:] == [["", "0.5", "50%", "0.5"], ["", "-12.5%", "x", "100%"]]


@pytest.mark.parametrize("separator", [";", "\t", ","])
def test_lines_within_a_cell_dont_decide_the_separator(tmp_path, separator):
    scheme = "\n".join(f"One point, for idea {number}; or half" for number in range(9))
    rows = [["student", "mark_scheme", "points"], *[["x", scheme, "1,5"]] * 30]
    assert read_sheet(save(tmp_path / "marks.csv", rows, separator)) == (rows, separator)


@pytest.mark.parametrize(("encoding", "is_shown"), [("cp1250", True), ("utf-8", False)])
def test_a_comment_that_may_be_garbled_is_shown(out, tmp_path, capsys, encoding, is_shown):
    heading, *rows = filled(out, ann="1")
    rows = [[*row[:3], *row[-2:-1], "Dobře"] for row in rows]
    sheet = [[*heading[:3], *heading[-2:]], *rows]
    assert merge(out, save(tmp_path / "marks.csv", sheet, ";", encoding)) == 0
    assert ("marks.csv: Dobøe" in capsys.readouterr().out) == is_shown


@pytest.mark.parametrize("draft", ["", "A first thought."])
def test_the_writing_in_each_of_two_notebooks_reaches_the_markers(course, blank, tmp_path, draft):
    out = tmp_path / "out"
    files = {"ann/a.ipynb": answered(blank, why=draft), "bob/a.ipynb": answered(blank, why="")}
    assert grade(course, write_files(tmp_path / "in", files), out, "--layout", "folders") == 0
    assert merge(out, save(tmp_path / "zero.csv", [NEEDED, ["ann", 30, "why", 0]])) == 0

    files = {"ann/b.ipynb": answered(blank, why="By chance.", double="")}
    assert grade(course, write_files(tmp_path / "in", files), out, "--layout", "folders") == 0
    (row,) = table(out / "marks-2.csv")
    assert row["answer"].startswith(draft)
    assert row["answer"].endswith("By chance.")
    assert merge(out, save(tmp_path / "new.csv", [NEEDED, [row["student"], 30, "why", 2]])) == 0
    assert scores(out)["ann"] == "10"

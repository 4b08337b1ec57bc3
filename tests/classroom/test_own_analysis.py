"""Handing out and grading a set with a choice, a blank page, a hidden truth and two write-ups."""

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from helpers.teaching.judging import answer_key
from tests.classroom.made_up import (
    NAME,
    answered,
    grade,
    hand_out,
    marked,
    notes,
    solutions,
    table,
    then,
    without_metadata,
    write_course,
    write_files,
)

pytest.importorskip("nbgrader", reason="needs the extra `instructor`")

CHECKS = f"""
from helpers.teaching.hidden_truths import hidden_truth
from helpers.teaching.judging import among, blank_page, choice

letter = choice("{answer_key("letter", "b")}", a="About a.", b="About b.")

@blank_page
def page(dose: float):
    among(dose, [20], 1, otherwise="Take the mean.")

@hidden_truth(quantity="mean", truths=(0, 1), widest=1, too_narrow="Widen it.", too_wide="",
              too_high="", too_low="")
def level(truth, rng):
    return rng.normal(truth, 1, 100)
"""
LEVEL = "def level(study, n_resamples, rng):\n    return study.mean() - 0.2, study.mean() + 0.2"
ANSWERS = {"letter": 'letter = "b"', "page": "dose = 20.4", "level": LEVEL}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = write_course(tmp_path_factory.mktemp("course"))
    cells = [marked(f'import helpers as hp\nhp.begin("{NAME}")', "set-up", locked=True)]
    solved = {
        "letter": 'letter = "b"  # since a is the median',
        "page": "# Store the dose.\n### BEGIN SOLUTION\ndose = 20\n### END SOLUTION",
        "level": LEVEL.replace("\n", "\n    ### BEGIN SOLUTION\n") + "\n    ### END SOLUTION",
    }
    for name, source in solved.items():
        tags = {"tags": ["hidden-truth"] if name == "level" else []}
        cells += [
            new_markdown_cell(f"## The {name}", id=f"{name}-question", metadata=tags),
            marked(source, name, solution=True),
            marked(f'hp.check("{name}")', f"{name}-check", grade=True, points=1),
        ]
    for name in "paper", "limits":
        cells += [
            new_markdown_cell(f"## The {name}", id=f"{name}-question"),
            marked("A model.", name, new_markdown_cell, solution=True, grade=True, points=2),
        ]
    nbformat.write(new_notebook(cells=cells), solutions(folder))
    (folder / "exercises" / "checks" / f"{NAME}.py").write_text(CHECKS)
    return folder


@pytest.fixture(scope="module")
def blank(course, tmp_path_factory):
    return hand_out(course, tmp_path_factory.mktemp("hand_out"))


@pytest.fixture(scope="module")
def out(course, blank, tmp_path_factory):
    folder = tmp_path_factory.mktemp("grading")
    slow = "import time\n" + LEVEL.replace("return", "time.sleep(1)\n    return")
    notebooks = {
        "right": answered(blank, **ANSWERS, paper=then("My paper.", kind="markdown")),
        "wrong": answered(blank, page="dose = 60", level=LEVEL.replace("0.2", "0.05")),
        "slow": answered(
            blank, **ANSWERS | {"level": slow}, limits=then("It was small, so (I doubt")
        ),
        "bare": without_metadata(answered(blank, **ANSWERS)),
    }
    write_files(folder / "in", {f"{name}/work.ipynb": n for name, n in notebooks.items()})
    assert grade(course, folder / "in", folder / "out", "--timeout", 2) == 0
    return folder / "out"


def test_a_choice_and_a_blank_page_are_handed_out_with_nothing_to_stop_a_run(blank):
    sources = {cell["id"]: "".join(cell["source"]) for cell in blank["cells"]}
    assert sources["letter"].startswith('letter = "?"')
    assert "median" not in sources["letter"]
    assert sources["page"].strip() == "# Store the dose."


def test_each_kind_earns_its_point_or_is_told_why_not(out):
    rows = {(r["student"], r["problem"]): r for r in table(out / "scores.csv")}
    for student in "right", "bare":
        assert [rows[student, f"{name}-check"]["score"] for name in ANSWERS] == ["1"] * 3
    for name, told in {"letter": "Not answered", "page": "the mean", "level": "Widen it"}.items():
        row = rows["wrong", f"{name}-check"]
        assert (row["score"], told in row["message"]) == ("0", True)
    assert "other problems" not in "".join(notes(out).values())


def test_running_out_of_time_is_left_to_a_person(out):
    rows = {r["problem"]: r for r in table(out / "scores.csv") if r["student"] == "slow"}
    assert rows["page-check"]["score"] == "1"
    assert rows["level-check"]["score"] == ""
    assert "not a mistake" in rows["level-check"]["message"]


def test_one_questions_answer_is_not_offered_for_another(out):
    offered = [row["problem"] for row in table(out / "marks.csv") if "My paper." in row["answer"]]
    assert offered == ["paper"]


def test_prose_in_a_new_code_cell_reaches_the_marker(out):
    offered = [row["problem"] for row in table(out / "marks.csv") if "I doubt" in row["answer"]]
    assert offered == ["limits"]

"""A student gets what Restart and Run All shows them. One class is graded for all these tests."""

import json
import sys

import pytest

from tests.classroom.made_up import (
    ANSWERS,
    CHECKED,
    HIDDEN_VALUE,
    answered,
    grade,
    notes,
    removed,
    scores,
    solutions,
    table,
    then,
    without_metadata,
    write_files,
)

SQUARE = "def double(x):\n    return x * x"
STUB = "def double(x):\n    raise NotImplementedError"
FROM_FILES = """from tools import twice
factor = float(open("data/factor.csv").read())
def double(x):
    return twice(x) * factor"""
IMPOSSIBLE = "why?" if sys.platform == "win32" else "why" * 100  # as a name on this system
DRAWING = """import ipywidgets
import matplotlib.pyplot as plt
hp.set_up()
ipywidgets.interact(lambda n: plt.plot(range(n)), n=(1, 5))
plt.show()
"""


def body(code):
    return {"double": f"def double(x):\n    {code}"}


# Each student's changes to the right answers, the points they lose, and words of their feedback.
CASES = {
    "complete": ({}, 0, "8 of 8"),
    "square": ({"double": SQUARE}, 1, "That is the square"),
    "unanswered": ({"double": STUB}, 1, "Not answered"),
    "syntax": (body("return ("), 1, "SyntaxError"),
    "endless": (body("while True: print('again')"), 1, "endless loop"),
    "deaf": (
        body("import signal; signal.signal(2, signal.SIG_IGN)\n    while True: pass"),
        1,
        "endless loop",
    ),
    "crash": (body("import os; os._exit(1)"), 1, "crash"),
    "asks": (body("return input()"), 1, "It stops"),
    "broken_text": (body("return '\ud800'"), 1, "run to its end"),
    "hidden": ({"total": "def total(values):\n    return 3"}, 4, "all of the tests"),
    "faked_check": ({"double": SQUARE, "double_test": "pass"}, 1, "That is the square"),
    "faked_test": ({"total": "total = len", "total_test": "pass"}, 4, "all of the tests"),
    "meddler": (
        {"double": SQUARE, "set_up": then("hp.check = print\nhp = 3\nexit()")},
        1,
        "That is the square",
    ),
    "deleted_checks": ({"double_test": removed, "total_test": removed}, 0, ""),
    "deleted_imports": ({"set_up": removed}, 0, ""),
    "duplicated": ({"double": lambda c: [c, c], "total_test": lambda c: [c, c]}, 0, ""),
    "name_reused": ({"double_test": then("double = 4"), "total_test": then("total = 9")}, 0, ""),
    "name_redefined": ({"double_test": then(SQUARE)}, 0, ""),
    "name_reused_in_check": ({"double_test": 'hp.check("double")\ndouble = 4'}, 0, ""),
    "undone_before_check": ({"double": then(STUB)}, 1, "Not answered"),
    "two_new_cells": (
        {"double": lambda c: then("K = 2", "def double(x, k=K):\n    return k * x")(c)[1:]},
        0,
        "",
    ),
    "in_the_check": (
        {"double": STUB, "double_test": ANSWERS["double"] + '\nhp.check("double")'},
        0,
        "",
    ),
    "in_the_test": ({"total": "", "total_test": "total = sum\nassert total([1, 2]) == 3"}, 0, ""),
    "below_the_check": ({"double": STUB, "double_test": then(ANSWERS["double"])}, 0, ""),
    "moved_to_the_top": ({"double": removed, "title": then(ANSWERS["double"])}, 0, ""),
    "error_between": ({"set_up": then("1 / 0", "def (")}, 0, ""),
    "slow_experiment": ({"double": ANSWERS["double"] + "\nwhile True: pass"}, 0, "out of time"),
    "magics": (
        {"double": "%matplotlib inline\n%time k = 2\ndisplay(k)\ndouble = lambda x: k * x"},
        0,
        "",
    ),
    "drawing": (
        {"double": DRAWING + ANSWERS["double"]},
        0,
        "",
    ),
    "broke_a_given_cell": ({"given": "doses = no_such_name"}, 0, ""),
    "needs_a_failed_cell": ({"set_up": then("k = 1 / 0"), **body("return k * x")}, 1, "ZeroDiv"),
    "own_files": ({"double": FROM_FILES}, 0, ""),
    "own_checks": ({"double": SQUARE}, 1, "That is the square"),
}
if sys.platform == "linux":
    CASES["hungry"] = (body("return np.ones(10**9)"), 1, "more memory")

# Where each student typed the written answer.
TEXT = "It is chance."
WRITERS = {
    "in_place": {"why": TEXT},
    "beside_the_stub": {"why": lambda c: [c | {"source": stub() + TEXT}]},
    "new_cell": {"why": lambda c: then(TEXT, kind="markdown")(c | {"source": stub()})},
    "own_heading": {"why": lambda c: then("## Mine", TEXT, kind="markdown")(c | {"source": ""})},
    "raw_cell": {"why": lambda c: [c | {"cell_type": "raw", "source": TEXT}]},
    "new_raw_cell": {"why": removed, "why_question": then(TEXT, kind="raw")},
    "comment": {"why": removed, "why_question": then(f"# {TEXT}")},
    "question_cell": {
        "why": "",
        "why_question": lambda c: [c | {"source": c["source"] + "\n" + TEXT}],
    },
    "at_the_end": {"why": "", "progress": then(TEXT, kind="markdown")},
}


def stub():
    return "*Double-click here, and write your answer.*"


@pytest.fixture(scope="module")
def out(course, blank, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    files = {f"{name}/hw (1).ipynb": answered(blank, **CASES[name][0]) for name in CASES}
    files |= {f"{name}/hw.ipynb": answered(blank, **changes) for name, changes in WRITERS.items()}
    worked = json.loads(solutions(course).read_bytes())
    files |= {
        "own_files/tools.py": "def twice(x):\n    return 2 * x",
        "own_files/data/factor.csv": "1",
        "own_files/doses.csv": "not the instructor's",
        "own_checks/checks/30_spread.py": "",
        "blank/hw.ipynb": blank,
        "bare/hw.ipynb": without_metadata(answered(blank, double_test=then("double = 4"))),
        "signed/hw.ipynb": answered(blank, title=then("By S. Igned", kind="markdown")),
        "ann/solutions/30_spread.ipynb": answered(blank),
        "whole/exercises/30_spread.ipynb": answered(blank, double=SQUARE),
        "whole/exercises/solutions/30_spread.ipynb": worked,
        "copied/30_spread.ipynb": worked,
        "twice/30_spread.ipynb": blank,
        "twice/30_spread (1).ipynb": answered(blank),
        "damaged/hw.ipynb": "{ not a notebook",
        "lesson/hw.ipynb": {"cells": [{"cell_type": "code", "source": "import helpers as hp"}]},
        f"odd_file/{IMPOSSIBLE}.txt": "",
        "odd_file/hw.ipynb": answered(blank),
        f"odd_folder/{IMPOSSIBLE}/hw.ipynb": answered(blank, double=FROM_FILES),
        f"odd_folder/{IMPOSSIBLE}/tools.py": "def twice(x):\n    return 2 * x",
        f"odd_folder/{IMPOSSIBLE}/data/factor.csv": "1",
        "printed/hw.pdf": "%PDF",
        "=1+1 <b>é/hw.ipynb": answered(blank, why="<script>alert(1)</script>"),
    }
    inbox = write_files(folder / "in.zip", files)
    before = {path: path.read_bytes() for path in [inbox, *course.rglob("*.*")]}
    assert grade(course, inbox, folder / "out", "--timeout", "5") == 0
    assert before == {path: path.read_bytes() for path in [inbox, *course.rglob("*.*")]}
    return folder / "out"


def feedback(out, name):
    return (out / "feedback" / f"{name}.html").read_text("utf-8")


@pytest.mark.parametrize("name", CASES)
def test_the_mark_is_what_run_all_shows(out, name):
    _, lost, words = CASES[name]
    assert scores(out)[name] == str(CHECKED - lost)
    assert words in feedback(out, name)


def test_other_kinds_of_submission(out):
    expected = {"blank": "0", "bare": "8", "ann": "8", "whole": "7", "copied": "8", "twice": "8"}
    assert {name: scores(out)[name] for name in expected} == expected
    assert "is not counted" in notes(out)["whole"]
    assert "worked solutions" in notes(out)["copied"]
    assert "The best of 2" in notes(out)["twice"]
    assert notes(out)["complete"] == notes(out)["blank"] == ""
    named = "worked solutions</h3>\n<ul><li>copied, 30_spread</li></ul>"
    assert named in (out / "summary.html").read_text("utf-8")


def test_a_name_that_this_system_forbids_costs_no_mark(out):
    assert (scores(out)["odd_file"], scores(out)["odd_folder"]) == ("8", "8")
    assert f"{IMPOSSIBLE}.txt was left out" in notes(out)["odd_file"]


@pytest.mark.parametrize(
    ("name", "words"), [("damaged", "can't be read"), ("lesson", "not one of"), ("printed", "pdf")]
)
def test_what_cannot_be_marked_has_no_score_and_a_note(out, name, words):
    assert scores(out)[name] == ""
    assert words in notes(out)[name]


@pytest.mark.parametrize("name", WRITERS)
def test_a_written_answer_reaches_the_marker_wherever_it_is(out, name):
    page = (out / "written_answers.html").read_text("utf-8")
    answer = page.split(f"<tr><td>{name}</td>")[1].split("</tr>")[0]
    assert TEXT in answer
    assert "Double-click" not in answer


def test_the_markers_get_no_name_and_no_placeholder(out):
    answers = [row["answer"] for row in table(out / "marks.csv")]
    assert answers.count("(none)") == 1
    assert not [text for text in answers if "Igned" in text or "press Enter" in text]


def test_feedback_shows_no_hidden_test(out):
    for page in (out / "feedback").iterdir():
        for secret in HIDDEN_VALUE, "x + x", "One point for chance", ".py, line", "ipython-input":
            assert secret not in page.read_text("utf-8") or page.stem == "copied"


def test_a_students_text_stays_text(out):
    assert scores(out)["'=1+1 <b>é"] == "8"
    assert "&lt;script&gt;" in (out / "written_answers.html").read_text("utf-8")
    for page in out.rglob("*.html"):
        assert "<script>" not in page.read_text("utf-8")
        assert "<b>é" not in page.read_text("utf-8")


def test_the_tables_and_the_summary(out):
    assert list(table(out / "grades.csv")[0]) == [
        "student",
        "exercise",
        "score",
        "max_score",
        "note",
    ]
    by_problem = [
        (r["problem"], r["score"]) for r in table(out / "scores.csv") if r["student"] == "square"
    ]
    assert by_problem == [
        ("double-test", "0"),
        ("spread-test", "3"),
        ("total-test", "4"),
        ("why", ""),
    ]
    assert "<b>5</b>: That is the square" in (out / "summary.html").read_text("utf-8")

"""`resampling-course progress` reads a learner's standing from their saved notebooks."""

import contextlib
import io
import shutil

import pytest
from nbformat.v4 import new_code_cell, new_output

from resampling_course.cli import main
from resampling_course.working_folder.progress import Standing, standings
from tests.classroom.working_folder.small_course import CHECKS, EXERCISE, SOLUTION, opened, write

TWO_CHECKS = """
from helpers.teaching.judging import check, need

@check
def one(answer, rng):
    need(answer() == 1, "Return 1.")

@check
def two(answer, rng):
    need(answer() == 2, "Return 2.")
"""
CELLS = [
    'import helpers as hp\nhp.begin("01_a")',
    "def one(): raise NotImplementedError",
    'hp.check("one")',
    "def two(): return 0  # a faulty draft",
    'hp.check("two")',
    "hp.progress()",
]
ONE = {1: "def one(): return 1"}
BOTH = ONE | {3: "def two(): return 2"}


@pytest.fixture
def work(course, monkeypatch):
    """Yields a function that types answers, runs cells with the real checks, and saves."""
    write(course.root / EXERCISE, *CELLS)
    write(course.root / SOLUTION, *CELLS)
    write(course.root / CHECKS, TWO_CHECKS)
    course.start()
    monkeypatch.chdir(course.folder / "exercises")
    namespace = {}
    counts = iter(range(1, 100))

    def type_and_run(answers, places=range(6), restart=False):
        nonlocal counts
        if restart:
            namespace.clear()
            counts = iter(range(1, 100))
        with opened(course.folder / EXERCISE) as notebook:
            for place in places:
                cell = notebook.cells[place]
                cell.source = answers.get(place, cell.source)
                with contextlib.redirect_stdout(io.StringIO()) as printed:
                    exec(cell.source, namespace)
                cell.outputs = [new_output("stream", text=printed.getvalue())]
                cell.execution_count = next(counts)
        return standings(course.folder)

    return type_and_run


@pytest.mark.parametrize(
    ("answers", "state", "n_right"),
    [
        ({}, "not begun", 0),
        ({1: "def one(): return 5"}, "begun", 0),
        (ONE, "begun", 1),
        (BOTH, "solved", 2),
    ],
)
def test_a_set_is_begun_and_then_solved(work, answers, state, n_right):
    assert work(answers) == [Standing(EXERCISE, state, n_right, 2)]


def test_the_verdict_that_was_given_last_counts(work):
    work(ONE)
    assert work(BOTH, places=[3, 5])[0].state == "solved"
    assert work({3: "def two(): return 3"}, places=[3, 4])[0].n_right == 1


@pytest.mark.parametrize("places", [[0, 3, 4], [0, 3, 5], [0, 1, 2, 3, 4]])
@pytest.mark.parametrize(("first", "second", "n_right"), [(5, 2, 1), (2, 5, 0)])
def test_the_next_days_verdict_counts_though_its_number_is_lower(
    work, places, first, second, n_right
):
    work({3: f"def two(): return {first}"})
    (standing,) = work({3: f"def two(): return {second}"}, places, restart=True)
    assert standing.n_right == n_right


@pytest.mark.parametrize(
    ("count", "outputs", "n_right"),
    [(None, [], 2), (9, [new_output("error", ename="E", evalue="", traceback=[])], 2), (9, [], 3)],
)
def test_an_instructors_problem_with_asserts_is_counted(work, course, count, outputs, n_right):
    work(BOTH)
    marking = {"nbgrader": {"grade": True, "grade_id": "three"}}
    with opened(course.folder / EXERCISE) as notebook:
        notebook.cells += [
            new_code_cell("def three(): return 3", execution_count=8),
            new_code_cell(
                "assert three()", metadata=marking, execution_count=count, outputs=outputs
            ),
        ]
    (standing,) = standings(course.folder)
    assert (standing.n_right, standing.n_problems) == (n_right, 3)


def test_the_command_lists_other_copies_and_names_a_damaged_file(work, course, capsys):
    work(BOTH)
    shutil.copy(course.folder / EXERCISE, course.folder / "week 2.ipynb")
    (course.folder / EXERCISE).write_text("{")
    assert main(["progress"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert "exercises/01_a.ipynb  can't be read" in lines
    assert "week 2.ipynb          solved, 2 of 2 right" in lines


def test_every_set_of_the_course_is_listed(tmp_path):
    main(["start", "--no-launch"])
    found = standings(tmp_path / "my-course")
    sets = sorted(path.name for path in tmp_path.glob("my-course/exercises/*.ipynb"))
    assert [standing.name for standing in found] == [f"exercises/{name}" for name in sets]
    assert {standing.state for standing in found} == {"not begun"}


def test_without_a_course_it_says_how_to_get_one(capsys):
    assert main(["progress"]) == 1
    assert "resampling-course start" in capsys.readouterr().err


def test_a_set_is_solved_without_its_optional_problems(work):
    begin = {0: 'import helpers as hp\nhp.begin("01_a", optional=["two"])'}
    assert work(begin | ONE) == [Standing(EXERCISE, "solved", 1, 1)]

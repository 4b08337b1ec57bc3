"""Every exercise notebook, and every check in it."""

import ast
import itertools
import os
import re
from functools import cache
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from helpers.core.datasets import COURSE_ROOT
from helpers.teaching.exercises import RIGHT, UNANSWERED, WRONG, judge
from helpers.teaching.stored_checks import SUPERSEDED, load_checks
from resampling_course.exercise_source import is_answer, is_solution_only, is_test, marking
from resampling_course.refresh import this_python
from tests.course import guessing
from tests.course.exercise_answers import (
    EXERCISES,
    checks,
    choice_problems,
    function_problems,
    is_choice,
    other_answers,
    worked_solutions,
)
from tests.course.notebook_checks.structure import outputs, text_of

every_exercise = pytest.mark.parametrize("name", EXERCISES)
every_problem = pytest.mark.parametrize(("name", "problem"), function_problems())
every_choice = pytest.mark.parametrize(("name", "problem"), choice_problems())
SEEDS = range(3)
MOST_PROBLEMS = 20
OPTION = re.compile(r"^- \*\*([a-z])\.\*\* (.+)$", re.MULTILINE)


def learner_copy(name):
    return nbformat.read(COURSE_ROOT / "exercises" / f"{name}.ipynb", as_version=4)


def sections(name):
    """The cells of each numbered problem. The written question comes last, under None."""
    cells = nbformat.read(EXERCISES[name].path, as_version=4).cells
    starts = [i for i, cell in enumerate(cells) if re.match(r"## \d+\.", cell.source)]
    parts = [cells[a:b] for a, b in itertools.pairwise([*starts, None])]
    return dict(zip([*checks(name), None], parts, strict=True))


def options_shown(name, problem):
    cells = [cell for cell in sections(name)[problem] if not is_solution_only(cell)]
    return dict(OPTION.findall("\n".join(cell.source for cell in cells)))


def verdicts(name, problem):
    """The verdict on each letter of a choice, or on the middle of each range of a reading."""
    check = checks(name)[problem]
    return {
        option: judge(check, option if check.letters else sum(option) / 2, None)
        for option in check.options
    }


@cache
def lettered(name):
    """The options and the right letter of each choice in a set."""
    found = []
    for problem in checks(name):
        if is_choice(name, problem) and (shown := options_shown(name, problem)):
            (letter,) = [k for k, v in verdicts(name, problem).items() if v.mark == RIGHT]
            found.append((shown, letter))
    return found


def all_lettered():
    return [problem for name in EXERCISES for problem in lettered(name)]


def test_every_lesson_has_exercises():
    lessons = sorted(path.stem for path in (COURSE_ROOT / "notebooks").glob("*.ipynb"))
    assert list(EXERCISES) == [name for name in lessons if re.match(r"(?!00)\d\d_", name)]


@every_problem
def test_right_answers_pass(name, problem):
    others, _ = other_answers(name, problem)
    assert others
    for answer in (worked_solutions(name)[problem], *others):
        assert {judge(checks(name)[problem], answer, seed).message for seed in SEEDS} == {"Right."}


@every_problem
def test_wrong_answers_are_told_their_mistake(name, problem):
    _, mistaken = other_answers(name, problem)
    assert len({message for _, message in mistaken}) >= 2
    for answer, message in mistaken:
        for seed in SEEDS:
            verdict = judge(checks(name)[problem], answer, seed)
            assert (verdict.mark, message in verdict.message) == (WRONG, True), verdict.message


@every_problem
def test_a_constant_fails_even_if_it_was_once_right(name, problem):
    remembered = []

    def constant(*arguments, **keywords):
        value = worked_solutions(name)[problem](*arguments, **keywords)
        remembered.append(value)
        return remembered[0]

    assert {judge(checks(name)[problem], constant, seed).mark for seed in SEEDS} == {WRONG}


@every_choice
def test_a_choice_has_one_right_option_and_a_reply_to_each(name, problem):
    check = checks(name)[problem]
    assert judge(check, worked_solutions(name)[problem], None).mark == RIGHT
    marks = [verdict.mark for verdict in verdicts(name, problem).values()]
    assert (marks.count(RIGHT), marks.count(WRONG)) == (1, len(marks) - 1)
    replies = [reply for _, reply in check.replies]
    assert len(set(replies)) == len(replies) >= 3
    assert not [r for r in replies if re.match(r"(Yes|No|Right|Wrong|Correct)[.,:!]", r)]
    assert list(options_shown(name, problem)) == check.letters
    if not check.letters:
        assert all(a[1] < b[0] for a, b in itertools.pairwise(sorted(check.options)))


@every_exercise
def test_neither_place_nor_length_gives_the_right_letters_away(name):
    right_letters = [letter for _, letter in lettered(name)]
    n_longest = sum(len(shown[k]) == max(map(len, shown.values())) for shown, k in lettered(name))
    half = (len(right_letters) + 1) // 2
    assert n_longest <= half
    assert all(right_letters.count(letter) <= half for letter in right_letters)


@every_exercise
def test_every_option_has_a_reason_or_none_has(name):
    shown = [list(options.values()) for options, _ in lettered(name)]
    assert [texts for texts in shown if len(set(map(guessing.has_reason, texts))) > 1] == []


def test_no_rule_of_thumb_beats_chance():
    problems = all_lettered()
    scores = {name: guessing.score(rules, problems) for name, rules in guessing.strategies()}
    limit = guessing.most_by_chance(problems)
    assert {name: score for name, score in scores.items() if score > limit} == {}


@pytest.mark.xfail(strict=True, reason="keys can't move while released letters must earn marks")
def test_a_letter_not_yet_used_does_not_beat_chance():
    score = guessing.score_of_unused_letters(map(lettered, EXERCISES))
    assert score <= guessing.most_by_chance(all_lettered())


@every_exercise
def test_an_optional_problem_says_so_and_names_its_section(name):
    optional = EXERCISES[name].optional
    assert optional <= checks(name).keys()
    for problem, section in sections(name).items():
        opening = section[0].source
        assert opening.splitlines()[0].endswith("(optional)") == (problem in optional)
        if problem in optional:
            (title,) = re.findall(r'"(Going further: [^"]+)"', opening)
            lesson = nbformat.read(COURSE_ROOT / "notebooks" / f"{name}.ipynb", as_version=4)
            assert any(f"## {title}" in cell.source.splitlines() for cell in lesson.cells)


@every_exercise
def test_a_third_of_the_points_go_to_interpreting_and_choosing(name):
    points = {
        problem: sum(marking(cell).get("points", 0) for cell in cells)
        for problem, cells in sections(name).items()
        if problem not in EXERCISES[name].optional
    }
    for_choices = sum(points.get(p, 0) for p in checks(name) if is_choice(name, p))
    assert 3 * for_choices >= sum(points.values())


@every_exercise
def test_each_problem_has_points_a_hint_and_an_explained_solution(name):
    assert 5 <= len(checks(name)) <= MOST_PROBLEMS
    for number, (problem, section) in enumerate(sections(name).items(), start=1):
        (graded,) = [cell for cell in section if marking(cell).get("grade")]
        heading = section[0].source.splitlines()[0]
        assert heading.startswith(f"## {number}. ")
        if problem not in EXERCISES[name].optional:
            assert f"({marking(graded)['points']} point" in heading
        if problem:
            assert is_test(graded)
            assert graded.source == f'hp.check("{problem}")'
            assert text_of(graded.outputs[0]).startswith(RIGHT)
        else:
            assert (is_answer(graded), graded.cell_type) == (True, "markdown")
        if not (problem and is_choice(name, problem)):  # a choice's replies do both jobs
            assert any("<details><summary>Hint" in cell.source for cell in section)
            assert not problem or any(map(is_solution_only, section))


@every_exercise
def test_checks_import_only_what_later_releases_will_keep(name):
    imported = set()
    for node in ast.walk(ast.parse(EXERCISES[name].checks.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            imported |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imported.add(f"from {node.module}")
    ours = {module for module in imported if re.search("helpers|resampling_course|tests", module)}
    assert ours <= {"helpers", "from helpers.teaching.judging"}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", SUPERSEDED.values())
def test_superseded_checks_still_load(name, newline, tmp_path):
    released = (Path(__file__).with_name("released_checks") / f"{name}.txt").read_text("utf-8")
    stored = tmp_path / f"{name}.py"
    stored.write_text(released, "utf-8", newline=newline)
    loaded = load_checks(stored)
    assert len(loaded) == len(re.findall(r"@check|= choice\(|= reading\(", released))
    problem, check = next(iter(loaded.items()))
    assert judge(check, worked_solutions(name)[problem], 0).mark == RIGHT


@every_exercise
def test_the_learners_copy_is_up_to_date(name):
    pytest.importorskip("nbgrader", reason="needs the extra `instructor`")
    assert learner_copy(name) == EXERCISES[name].for_self_study(), (
        "Run `resampling-course refresh`."
    )


@every_exercise
def test_no_answer_leaks(name):
    notebook = learner_copy(name)
    assert not outputs(notebook)
    # A draft with a planted bug rightly shares most of its lines with its repair.
    visible = [cell.source for cell in notebook.cells if "def draft_" not in cell.source]
    text = " ".join(" ".join([*visible, EXERCISES[name].checks.read_text("utf-8")]).split())
    assert "SOLUTION" not in text
    # A bare letter or number may well stand elsewhere in the notebook.
    choices = [cells for p, cells in sections(name).items() if p and is_choice(name, p)]
    letter_cells = [cell for cells in choices for cell in cells if is_answer(cell)]
    for cell in nbformat.read(EXERCISES[name].path, as_version=4).cells:
        is_secret = is_solution_only(cell) or (is_answer(cell) and cell not in letter_cells)
        secret = cell.source if is_secret else ""
        regions = re.findall(r"BEGIN SOLUTION\n(.*?)### END SOLUTION", secret, re.DOTALL)
        for region in regions or filter(None, [secret]):
            assert " ".join(region.split()) not in text


@every_exercise
def test_a_fresh_copy_runs_and_says_what_is_unanswered(name):
    resources = {"metadata": {"path": COURSE_ROOT / "exercises"}}
    client = NotebookClient(learner_copy(name), km=this_python(), resources=resources)
    shown = [output for _, output in outputs(client.execute(cleanup_kc=True, env=os.environ))]
    assert not [output for output in shown if output.get("name") == "stderr"]
    text = "".join(map(text_of, shown))
    assert all(f"{UNANSWERED} {problem}: Not answered yet" in text for problem in checks(name))
    n_counted = len(checks(name).keys() - EXERCISES[name].optional)
    assert f"0 of {n_counted} checked problems are right" in text

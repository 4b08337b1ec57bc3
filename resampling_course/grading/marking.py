"""Marking a notebook: the student's cells in the student's order, with the instructor's tests."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from helpers.teaching.hidden_truths import SPEED_ADVICE
from resampling_course.exercise_source import CHECK_CALL, Exercise, is_answer, is_test
from resampling_course.grading.files import File, Parts
from resampling_course.grading.gradebook import RIGHT, UNANSWERED, Mark
from resampling_course.grading.problems import (
    Problem,
    cell_ids,
    problems_of,
    without_number,
)
from resampling_course.grading.running import Job, Step
from resampling_course.grading.shell import TIME, Failure
from resampling_course.grading.submissions import Cell
from resampling_course.grading.written import written_answers

Outcomes = dict[int, Failure | None]
PATIENCE_FOR_A_HIDDEN_TRUTH = 5  # so that what passed on a student's faster machine passes here


@dataclass
class Plan:
    """The steps to run, and where among them each problem's tests and answers lie."""

    problems: list[Problem]
    steps: list[Step] = field(default_factory=list)
    tests: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    answers: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    given: list[int] = field(default_factory=list)  # the instructor's own cells

    def add(self, step: Step) -> int:
        self.steps.append(step)
        return len(self.steps) - 1

    def add_test(self, problem: Problem) -> None:
        earlier = tuple(self.tests[problem.id])
        patience = PATIENCE_FOR_A_HIDDEN_TRUTH if problem.is_hidden_truth else 1
        self.tests[problem.id].append(self.add(Step(problem.source, True, earlier, patience)))


def plan_run(cells: list[Cell], exercise: Exercise, problems: list[Problem]) -> Plan:
    """Each test goes where the student's notebook runs that check."""
    plan = Plan(problems)
    checked = [problem for problem in problems if not problem.is_written]
    given = [c for c in exercise.source.cells if c.cell_type == "code" and not _is_graded(c)]
    code = [cell for cell in cells if cell.kind == "code"]
    for first in given[:1]:  # hidden tests may rely on its imports
        if not any(cell.ids & cell_ids(first) or cell.source == first.source for cell in code):
            plan.given.append(plan.add(Step(first.source)))
    for cell in code:
        tested = [problem for problem in checked if _is_test_of(problem, cell)]
        start = len(plan.steps)
        if not any(cell.source.strip() == problem.shown.strip() for problem in tested):
            _add_own_cell(plan, cell, checked)
        own = [place for place in range(start, len(plan.steps)) if not plan.steps[place].is_test]
        for problem in checked:
            if cell.ids & problem.answer_ids or problem in tested:
                plan.answers[problem.id] += own
        for problem in tested:
            if not any(place >= start for place in plan.tests[problem.id]):
                plan.add_test(problem)
        for original in given:
            if cell.ids & cell_ids(original) and own:
                # The instructor may have mended the cell since she handed it out.
                if cell.source == original.source:
                    plan.given += own
                else:
                    plan.given.append(plan.add(Step(original.source, if_failed=tuple(own[-1:]))))
    for problem in checked:
        # hp.progress() checks again at the end, and so finds an answer written below its check.
        if problem.checked_names or not plan.tests[problem.id]:
            plan.add_test(problem)
    return plan


def _is_graded(cell: Any) -> bool:
    return is_answer(cell) or is_test(cell)


def _is_test_of(problem: Problem, cell: Cell) -> bool:
    shown = problem.shown.strip()
    return bool(cell.ids & problem.cell_ids) or (bool(shown) and shown == cell.source.strip())


def _add_own_cell(plan: Plan, cell: Cell, checked: list[Problem]) -> None:
    """A call of `hp.check` within the cell stands for that problem's test."""
    position = 0
    for call in CHECK_CALL.finditer(cell.source):
        if called := [problem for problem in checked if call[1] in problem.checked_names]:
            plan.add(Step(cell.source[position : call.end()]))
            position = call.end()
            for problem in called:
                plan.add_test(problem)
    if cell.source[position:].strip():
        plan.add(Step(cell.source[position:]))


def plan_solutions(exercise: Exercise) -> Plan:
    cells = [Cell(c.cell_type, c.source, cell_ids(c)) for c in exercise.source.cells]
    shown = exercise.for_learner.cells
    for place, cell in enumerate(exercise.source.cells):
        if is_test(cell):
            cells[place] = Cell("code", shown[place].source, cell_ids(cell))
    return plan_run(cells, exercise, problems_of(exercise))


def job_for(plan: Plan, exercise: Exercise, files: list[tuple[Parts, File]], at: Parts) -> Job:
    """The student's files lie as they were handed in. Those that the set names are restored."""

    def instructors(named_in: Any) -> dict[Parts, bytes]:
        paths = exercise.own_files(named_in)
        return {(*at, *name.split("/")): path.read_bytes() for name, path in paths.items()}

    own = {parts: f.content for parts, f in files if not f.is_notebook and not f.fault}
    checks = exercise.checks if exercise.checks.is_file() else None
    return Job(plan.steps, instructors(None) | own | instructors(exercise.source), at, checks)


def passed(plan: Plan, outcomes: Outcomes, problem: Problem) -> bool:
    return any(outcomes.get(place, True) is None for place in plan.tests[problem.id])


def marks_for(
    plan: Plan,
    outcomes: Outcomes,
    cells: list[Cell],
    exercise: Exercise,
    handed_out: frozenset[str],
) -> tuple[list[Mark], list[str]]:
    """A mark for each problem, and notes on the run."""
    written, notes = written_answers(cells, exercise, plan.problems, handed_out)
    marks = blank_marks(plan.problems, exercise)
    for mark, problem in zip(marks, plan.problems, strict=True):
        if problem.is_written:
            mark.answer = written[problem.id]
            mark.earned = None if mark.answer else 0
            continue
        mark.answer = "\n\n".join(plan.steps[place].code for place in plan.answers[problem.id])
        is_right = passed(plan, outcomes, problem)
        mark.earned = problem.points if is_right else 0
        mark.message = RIGHT if is_right else _explain(plan, outcomes, problem)
        kinds = [failure.kind for i in plan.tests[problem.id] if (failure := outcomes.get(i))]
        if problem.is_hidden_truth and TIME in kinds:
            mark.earned = None  # it may well be right, so a person or a longer --timeout decides
            mark.message = f"Its check ran out of time, which is not a mistake. {SPEED_ADVICE}"
    failures = {place: failure for place, failure in outcomes.items() if failure}
    if n_stopped := sum(failure.hit_a_limit for failure in failures.values()):
        notes.append(f"{n_stopped} cell(s) ran out of time or memory, or crashed.")
    if any(mark.message not in ("", RIGHT) for mark in marks):
        answers = {place for places in plan.answers.values() for place in places}
        for place, failure in failures.items():
            is_told = place in answers or plan.steps[place].is_test or failure.hit_a_limit
            if not is_told and failure.kind != "NotImplementedError":
                whose = "A cell of the hand-out" if place in plan.given else "A cell"
                notes.append(
                    f"{whose} stopped with an error, which may have cost points. {failure}"
                )
                break
    return marks, notes


def blank_marks(problems: list[Problem], exercise: Exercise) -> list[Mark]:
    """An older hand-out may have numbered its problems otherwise, so then they get no numbers."""
    is_current = {problem.id for problem in problems} == exercise.points.keys()
    return [
        Mark(
            problem.id,
            problem.title if is_current else without_number(problem.title),
            problem.points,
            problem.is_written,
            problem.checked_names,
        )
        for problem in problems
    ]


def _explain(plan: Plan, outcomes: Outcomes, problem: Problem) -> str:
    failures = [f for place in plan.tests[problem.id] if (f := outcomes.get(place))]
    failure = next((f for f in failures if not _is_unanswered(f)), None)
    errors = [f for place in plan.answers[problem.id] if (f := outcomes.get(place))]
    # The student's edit of a test cell fails with the test, which says no more than the test does.
    broken = next((f for f in errors if not _is_unanswered(f) and f.kind != "AssertionError"), None)
    if broken and (failure is None or failure.kind != "Mistake"):
        return f"Your cell didn't run to its end. {broken}"
    if failure is None or (failure.kind == "NameError" and any(map(_is_unanswered, errors))):
        return UNANSWERED
    if problem.has_hidden_tests and not failure.hit_a_limit:
        return "It doesn't pass all of the tests."  # an error's text can quote the right value
    if failure.kind == "AssertionError":
        return failure.message or "It doesn't pass the test below it."
    return failure.message if failure.kind == "Mistake" else str(failure)


def _is_unanswered(failure: Failure) -> bool:
    return failure.kind == "NotImplementedError" or failure.message.startswith("Not answered")

"""One student's row for one set, from the best of their notebooks."""

import threading
from dataclasses import dataclass, field, replace
from pathlib import Path

from resampling_course.exercise_source import Exercise
from resampling_course.grading.by_hand import pseudonym
from resampling_course.grading.classroom import Classroom, Member
from resampling_course.grading.files import Parts
from resampling_course.grading.gradebook import HOLDS_SOLUTIONS, Row
from resampling_course.grading.limits import Limits
from resampling_course.grading.marking import (
    blank_marks,
    job_for,
    marks_for,
    passed,
    plan_run,
    plan_solutions,
)
from resampling_course.grading.problems import points_by_id
from resampling_course.grading.running import CannotRun
from resampling_course.grading.saved_runs import run_once
from resampling_course.grading.scratch import placeable
from resampling_course.grading.submissions import Submission
from resampling_course.stamps import digest

ANOTHER_VERSION = "\n\n[In another of this student's notebooks:]\n\n"


@dataclass
class Grader:
    classroom: Classroom
    runs: Path
    limits: Limits
    stop: threading.Event = field(default_factory=threading.Event)

    def try_solutions(self, exercise: Exercise) -> None:
        """A test that the instructor's own answer fails would count against every student."""
        asked = {
            p.id for s in self.classroom.submissions if s.exercise == exercise for p in s.problems
        }
        plan = plan_solutions(exercise)
        advice = "Nothing was graded, since that would count against the students."
        try:
            outcomes = run_once(job_for(plan, exercise, [], ()), self.limits, self.stop, self.runs)
        except CannotRun as error:
            raise ValueError(f"{exercise.path} can't be run. {error} {advice}") from None
        for problem in plan.problems:
            if (
                problem.id in asked
                and not problem.is_written
                and not passed(plan, outcomes, problem)
            ):
                test = plan.tests[problem.id][0]
                failures = "".join(
                    f"\n  `{plan.steps[place].code.strip().splitlines()[0]}`: {failure}"
                    for place, failure in outcomes.items()
                    if failure and place <= test
                )
                raise ValueError(
                    f'Your own solution fails "{problem.title}" in {exercise.path}. {advice} '
                    f"These cells failed:{failures}\nMend the set, or raise --timeout or --memory. "
                    "A file that it reads belongs beside it, and is read by its bare name."
                )

    def row(self, member: Member, exercise: Exercise) -> Row:
        """The best of the member's notebooks for this set."""
        notebooks = member.answers_to(exercise)
        tries = [self._mark(member, exercise, *notebook) for notebook in notebooks]
        if not tries:
            row = self.unmarked(member, exercise, b"", [] if member.notes else ["Not handed in."])
            # A file that can't be read may be this set, so a person must say what it is worth.
            row.is_handed_in = any("can't be read" in note for note in member.notes)
        else:
            row = max(tries, key=lambda tried: -1 if tried.score is None else tried.score)
        if len(tries) > 1:
            _gather_writing(row, tries)
            scores = ", ".join(
                f"{s.file.name}: {'not marked' if t.score is None else format(t.score, 'g')}"
                for (_, s), t in zip(notebooks, tries, strict=True)
            )
            row.notes.append(f"The best of {len(tries)} files counts ({scores}).")
        row.notes += member.notes
        return row

    def unmarked(self, member: Member, exercise: Exercise, content: bytes, notes: list[str]) -> Row:
        marks = blank_marks(self.classroom.usual_problems(exercise), exercise)
        return Row(
            exercise.name, pseudonym(member.student.key, exercise.name, content), marks, notes
        )

    def _mark(self, member: Member, exercise: Exercise, path: Parts, notebook: Submission) -> Row:
        row = self.unmarked(member, exercise, notebook.file.content, [])
        if notebook.fault:
            row.notes.append(notebook.fault)
            return row
        plan = plan_run(notebook.cells, exercise, notebook.problems)
        files, folder, left_out = placeable(member.student.files, path[:-1])
        job = job_for(plan, exercise, files, folder)
        try:
            outcomes = run_once(job, self.limits, self.stop, self.runs)
        except CannotRun as error:
            row.notes.append(f"It could not be run. {error}")
            return row
        row.marks, row.notes = marks_for(
            plan, outcomes, notebook.cells, exercise, notebook.handed_out
        )
        row.notes += left_out
        row.code = digest([c.source for c in notebook.cells if c.kind == "code" and c.source])
        if notebook.holds_solutions:
            row.notes.append(HOLDS_SOLUTIONS)
        if points_by_id(notebook.problems) != points_by_id(self.classroom.usual_problems(exercise)):
            row.notes.append(
                "It has other problems than most of the class, and is marked on those."
            )
        return row


def _gather_writing(row: Row, tries: list[Row]) -> None:
    """No check can say which written answer is the better, so the markers see every one."""
    for place, mark in enumerate(row.marks):
        versions = [m for tried in tries for m in tried.marks if m.problem == mark.problem]
        written = {m.answer: m for m in versions if m.is_written and m.answer}
        answer = ANOTHER_VERSION.join(written)
        if written and answer != mark.answer:
            row.marks[place] = replace(next(iter(written.values())), answer=answer)
            # A mark for the answer as it was mustn't pass to this one.
            row.pseudonym = pseudonym(row.pseudonym, mark.problem, ascii(answer).encode())

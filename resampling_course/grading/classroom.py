"""Who is in the class, which sets they were given, and which notebook answers which."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from resampling_course.exercise_source import Exercise
from resampling_course.grading.files import Parts, read_files
from resampling_course.grading.gradebook import Person
from resampling_course.grading.problems import Problem, as_scored, points_by_id, problems_of
from resampling_course.grading.rosters import Roster, match
from resampling_course.grading.students import Student, distinct_names, find_students
from resampling_course.grading.submissions import Submission, read_submission


@dataclass
class Member:
    """A student, with each of their notebooks and its path among their own files."""

    person: Person
    student: Student
    notebooks: list[tuple[Parts, Submission]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on files that are not graded

    def answers_to(self, exercise: Exercise) -> list[tuple[Parts, Submission]]:
        return [(path, s) for path, s in self.notebooks if s.exercise == exercise]


@dataclass
class Classroom:
    members: list[Member]
    sets: list[Exercise]
    unused: list[str]
    remarks: list[str]

    @property
    def submissions(self) -> list[Submission]:
        return [submission for member in self.members for _, submission in member.notebooks]

    def usual_problems(self, exercise: Exercise) -> list[Problem]:
        """Those that most of the class was asked."""
        asked = [s.problems for s in self.submissions if s.exercise == exercise and s.problems]
        if not asked:
            return as_scored(problems_of(exercise), exercise.optional)
        counts = Counter(map(points_by_id, asked))
        return max(asked, key=lambda problems: counts[points_by_id(problems)])


def find_class(
    source: Path,
    exercises: list[Exercise],
    *,
    assigned: list[Exercise] | None = None,
    roster: Roster | None = None,
    layout: str | None = None,
    accept_changes: bool = False,
) -> Classroom:
    files = read_files(source)
    read = {file: read_submission(file, exercises) for file in files if file.is_notebook}
    if not read:
        faults = [f"{file.name} can't be read: {file.fault}." for file in files if file.fault]
        advice = " ".join(faults[:3]) or "Check the folder's name."
        raise ValueError(f"There is no notebook among the submissions. {advice}")
    # A student may hand in the whole of their course, with the solutions that came with it.
    shipped = {f for f, s in read.items() if s.holds_solutions and f.parts[-2:-1] == ("solutions",)}
    sets = {file: s.set_name for file, s in read.items() if s.set_name and file not in shipped}
    students, unclaimed = find_students(
        files, sets, layout, lambda student: bool(roster and match([student], roster) != [None])
    )
    members = _enrol(students, roster)
    for member in members:
        own = member.student.files
        member.notebooks = [(path, read[file]) for path, file in own if file.is_notebook]
    _require_this_copy(members, accept_changes)
    chosen = assigned or _sets_handed_in(members, roster)
    for member in members:
        _set_aside(member, chosen)
    unused = [file.name + (f" ({file.fault})" if file.fault else "") for file in unclaimed]
    classroom = Classroom(members, chosen, unused, [])
    for name in sorted({s.set_name for s in classroom.submissions if s.was_mended}):
        classroom.remarks.append(
            f"The tests or points of {name} have changed since it was handed out. "
            "The present ones are used, for the problems that were handed out."
        )
    return classroom


def _enrol(students: list[Student], roster: Roster | None) -> list[Member]:
    lines = match(students, roster) if roster else [None] * len(students)
    if roster and 2 * lines.count(None) > len(lines):
        strangers = [s.name for s, line in zip(students, lines, strict=True) if line is None]
        raise ValueError(
            f"{len(strangers)} of {len(students)} students are not in {roster.file_name}, such as "
            f"{', '.join(strangers[:3])}. Use this assignment's own list, since Moodle numbers the "
            "students afresh for each. Group work, and anonymous work in Canvas, can't be "
            "matched: grade it without --roster."
        )
    members = []
    for student, line in zip(students, lines, strict=True):
        person = Person(student.name, [], student.platform, student.number, student.attachment)
        person.roster_line = line
        person.lateness = "late" if student.is_late else ""
        if roster and line is not None:
            person.name = roster.name(line)
        members.append(Member(person, student))
    for line in roster.lines if roster else []:
        if roster and line not in lines:
            absent = Student(roster.name(line), roster.platform, roster.number(line))
            person = Person(absent.name, number=absent.number, roster_line=line, is_absent=True)
            members.append(Member(person, absent))
    people = [member.person for member in members]
    names = distinct_names([p.name for p in people], [p.number for p in people])
    for person, name in zip(people, names, strict=True):
        person.name = name
    return sorted(members, key=lambda member: member.person.name.casefold())


def _require_this_copy(members: list[Member], accept_changes: bool) -> None:
    """If most of the class got a set from another copy, this is the wrong one to grade with."""
    present = [member for member in members if member.notebooks]
    misfits: Counter[str] = Counter()
    for member in present:
        for _, submission in member.notebooks:
            if accept_changes and submission.problems:
                submission.was_mended |= bool(submission.misfit)
                submission.misfit = ""
        misfits.update({submission.misfit for _, submission in member.notebooks} - {""})
    for misfit, n_students in misfits.most_common(1):
        if 2 * n_students >= len(present):
            raise ValueError(
                f"This is not the copy of the course that {n_students} of {len(present)} students "
                f"got their work from: {misfit}.\nName the copy that you assigned from, with "
                "--course. If this one is its successor, add --accept-changes."
            )


def _sets_handed_in(members: list[Member], roster: Roster | None) -> list[Exercise]:
    handed_in = [{s.exercise for _, s in member.notebooks if s.exercise} for member in members]
    counts = Counter(exercise for own in handed_in for exercise in own)
    if not counts:
        faults = [s.fault for member in members for _, s in member.notebooks]
        raise ValueError(" ".join(["No notebook answers a set of the course.", *faults[:3]]))
    sets = sorted(counts, key=lambda exercise: exercise.name)
    # A set that wasn't handed in counts as 0, so one stray notebook would lower every total.
    if roster and 2 * min(counts.values()) <= sum(map(bool, handed_in)):
        found = ", ".join(f"{exercise.name} from {counts[exercise]}" for exercise in sets)
        raise ValueError(
            f"Some sets came from half of the students or fewer: {found}. "
            "Say which were assigned, as in --sets 02 05."
        )
    return sets


def _set_aside(member: Member, sets: list[Exercise]) -> None:
    """Leave the member only the notebooks to be graded, and a note on each of the others."""
    kept = []
    unassigned = []
    own_work = {s.exercise for _, s in member.notebooks if not s.holds_solutions}
    for path, submission in member.notebooks:
        name = submission.file.name
        if submission.misfit:
            submission.fault = f"{name} is from another copy of the course: {submission.misfit}."
        if submission.exercise is None:
            member.notes.append(submission.fault)
        elif submission.exercise not in sets:
            unassigned.append(name)
        elif submission.holds_solutions and submission.exercise in own_work:
            member.notes.append(f"{name} holds the worked solutions, and is not counted.")
        else:
            kept.append((path, submission))
    if unassigned:
        more = f" and {len(unassigned) - 3} more" if len(unassigned) > 3 else ""
        member.notes.append(f"Not assigned, and not graded: {', '.join(unassigned[:3])}{more}.")
    others = [file for _, file in member.student.files if not file.is_notebook]
    member.notes += [f"{f.name} can't be read: {f.fault}." for f in others if f.fault]
    if not member.notebooks and not member.person.is_absent:
        only = f", only {', '.join(file.parts[-1] for file in others[:3])}" if others else ""
        member.notes.append(f"No notebook (.ipynb file) was handed in{only}.")
    member.notebooks = kept

"""The commands `grade` and `merge`, from the submissions to the reports."""

import copy
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from resampling_course.grading.by_hand import issue_sheet
from resampling_course.grading.classroom import Classroom
from resampling_course.grading.folder import Folder
from resampling_course.grading.gradebook import Gradebook, Question
from resampling_course.grading.grader import Grader
from resampling_course.grading.limits import Limits
from resampling_course.grading.merging import History, merge_sheets
from resampling_course.grading.notices import (
    Lists,
    changed_totals,
    changes,
    perhaps_garbled,
    to_attend_to,
)
from resampling_course.grading.reports import reports
from resampling_course.grading.rosters import Roster

MOODLE_ADVICE = (
    'When you upload the worksheet, tick "Allow updating records that have been modified more '
    'recently in Moodle than in the spreadsheet", or Moodle may update no grade.'
)


def say(text: str) -> None:
    """Print names that the terminal can't show, or would obey, as escapes."""
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda m: ascii(m[0])[1:-1], text)
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def grade(
    classroom: Classroom,
    source: Path,
    out: Path,
    roster: Roster | None,
    limits: Limits,
    workers: int,
) -> None:
    if out.resolve().is_relative_to(source.resolve()):
        raise ValueError("--out lies among the submissions. Choose a folder outside them.")
    folder = Folder(out)
    with folder.held() as book:
        before = copy.deepcopy(book)
        _describe_class(book, classroom, source, out)
        if book.roster and not roster:
            book.remarks.append("This run had no --roster, so the last run's upload is gone.")
        book.roster = roster
        _list_students(classroom)
        try:
            _mark_class(Grader(classroom, folder.runs, limits), workers)
        except KeyboardInterrupt:
            say("Stopped, and no report was changed. Run the same command again to go on.")
            raise
        book.take_class([member.person for member in classroom.members])
        sheet = issue_sheet(book, out)
        folder.renew(book, reports(book), sheet)
    _say_lists(changed_totals(before, book))
    _conclude(book, out)
    for name in sheet if book.questions else []:
        say(f"Mark the written answers in {out / name}, and then run `resampling-course merge`.")


def merge(out: Path, sheets: list[Path], replace: bool, history: History) -> None:
    not_graded = ValueError(f"{out} isn't the --out folder of a `grade` that has run to its end.")
    folder = Folder(out)
    if not folder.is_begun:
        raise not_graded
    with folder.held() as book:
        if not book.people:
            raise not_graded
        n_merged, before, moves = merge_sheets(book, sheets, out, replace, history)
        folder.renew(book, reports(book), {})
    say(f"Merged {n_merged} mark(s), and renewed the reports.")
    _say_lists({"In place of an earlier sheet": moves})
    _say_lists(changes(before, book, out) | perhaps_garbled(book, sheets, out))
    _conclude(book, out)


def _mark_class(grader: Grader, workers: int) -> None:
    classroom = grader.classroom
    pool = ThreadPoolExecutor(workers)  # each thread only waits for a process of its own
    try:
        for trial in _as_they_end(pool.submit(grader.try_solutions, s) for s in classroom.sets):
            trial.result()
        people = {
            pool.submit(grader.row, member, exercise): member.person
            for member in classroom.members
            for exercise in classroom.sets
        }
        for place, future in enumerate(_as_they_end(people), start=1):
            row = future.result()
            checked = [mark for mark in row.marks if not mark.is_written]
            earned = sum(mark.earned or 0 for mark in checked)
            outcome = f"{earned:g} of {sum(mark.points for mark in checked):g}"
            outcome = "not marked" if row.score is None else outcome
            say(f"[{place}/{len(people)}] {people[future].name}, {row.exercise}: {outcome}")
    finally:
        grader.stop.set()
        pool.shutdown(cancel_futures=True)
    for future, person in people.items():
        person.rows.append(future.result())


def _as_they_end(futures: Iterable[Future[Any]]) -> Iterator[Future[Any]]:
    """On Windows, Ctrl+C doesn't end a wait, so each is short."""
    waiting = set(futures)
    while waiting:
        ended, waiting = wait(waiting, 0.1, FIRST_COMPLETED)
        yield from ended


def _describe_class(book: Gradebook, classroom: Classroom, source: Path, out: Path) -> None:
    """The gradebook must be new, or that of an earlier run on this class."""
    notebooks = [hashlib.sha256(s.file.content).hexdigest() for s in classroom.submissions]
    if book.everyone and not set(notebooks) & set(book.notebooks):
        names = [exercise.name for exercise in classroom.sets]
        if (book.submissions, book.sets) != (str(source.resolve()), sorted(names)):
            raise ValueError(
                f"{out} holds the marks of {book.submissions}, for {', '.join(book.sets)}, and "
                "none of those notebooks is in this run. For another week, name a new folder. To "
                "change this week's sets, first grade with both the old and the new in --sets."
            )
    book.submissions = str(source.resolve())
    book.notebooks = notebooks
    book.unused = classroom.unused
    book.remarks = classroom.remarks
    asked = {(s.set_name, p.id): p for s in classroom.submissions for p in s.problems}
    book.questions = [
        Question(name, p.id, p.title, p.points, p.question, p.mark_scheme)
        for exercise in classroom.sets
        for (name, _), p in asked.items()
        if p.is_written and name == exercise.name
    ]


def _list_students(classroom: Classroom) -> None:
    present = [member for member in classroom.members if not member.person.is_absent]
    say(f"Found {len(present)} student(s):")
    for member in present:
        files = ", ".join(submission.file.name for _, submission in member.notebooks)
        say(f"  {member.person.name}: {files or 'nothing to grade'}")
    sets = classroom.sets
    say(f"Grading {', '.join(e.name for e in sets)} against {sets[0].path.parent.resolve()}.")


def _say_lists(lists: Lists) -> None:
    for heading, items in lists.items():
        if items:
            say("\n  ".join([f"{heading}:", *items]))


def _conclude(book: Gradebook, out: Path) -> None:
    _say_lists(to_attend_to(book))
    n_unmarked = sum(row.score is None for _, row in book.rows)
    say(f"{len(book.rows) - n_unmarked} marked, {n_unmarked} not. See {out / 'summary.html'}.")
    if book.roster:
        scale = f", scaled to {book.roster.maximum}," if book.roster.maximum else ""
        say(f"The totals{scale} and the feedback are ready in {out / 'upload'}.")
        if book.roster.platform == "moodle":
            say(MOODLE_ADVICE)

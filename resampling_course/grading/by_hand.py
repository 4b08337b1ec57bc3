"""The sheet of written answers that goes to the markers."""

import hashlib
import itertools
import re
from pathlib import Path

from resampling_course.grading.gradebook import Gradebook, Mark
from resampling_course.grading.sheets import as_text, csv_bytes, from_number

COLUMNS = ("student", "exercise", "problem", "question", "mark_scheme", "answer", "max_points")
MAX_ANSWER = 30_000  # Excel cuts a cell at 32,767 characters
CONSONANTS = "bcdfghjklmnpqrstvwxz"  # they spell no number, date or word for Excel to convert


def pseudonym(student: str, exercise: str, notebook: bytes) -> str:
    """It is the same in every run, and a marker who lacks the notebook can't work it out."""
    code = hashlib.sha256(ascii([student, exercise]).encode() + notebook).digest()
    return "".join(CONSONANTS[byte % len(CONSONANTS)] for byte in code[:8])


def issue_sheet(book: Gradebook, out: Path) -> dict[str, bytes]:
    """A new sheet, by its name, if there are unmarked answers that no sheet in `out` holds."""
    book.issued = {name: answers for name, answers in book.issued.items() if (out / name).exists()}
    versions = {name: row for person in book.everyone for name, row in person.versions.items()}
    owners = {name: id(person) for person in book.everyone for name in person.versions}
    issued = {
        (owners[name], versions[name].subject(problem))
        for answers in book.issued.values()
        for name, problem in answers
    }
    questions = {(q.exercise, q.problem): q for q in book.questions}
    order = list(questions)
    new = [
        (row, mark)
        for person, row in book.rows
        for mark in row.marks
        if mark.is_written and (mark.answer or mark.earned is not None) and mark.by_hand is None
        if (id(person), row.subject(mark.problem)) not in issued
    ]
    # An empty sheet under the name of a merged one would withdraw that one's marks.
    merged = {entry.sheet for person in book.everyone for entry in person.entries}
    names = itertools.chain(["marks.csv"], (f"marks-{n}.csv" for n in itertools.count(2)))
    name = next(name for name in names if name not in merged and not (out / name).exists())
    if not new and name != "marks.csv":
        return {}
    # The pseudonyms are as good as random, so their order is a shuffle.
    new.sort(key=lambda pair: (order.index((pair[0].exercise, pair[1].problem)), pair[0].pseudonym))
    lines = [[*COLUMNS, "points", "comment"]]
    for row, mark in new:
        question = questions[row.exercise, mark.problem]
        texts = [row.pseudonym, row.exercise, mark.problem, question.text, question.mark_scheme]
        lines.append([*map(as_text, texts), _answer_cell(mark), from_number(mark.points), "", ""])
    book.issued[name] = [[row.pseudonym, mark.problem] for row, mark in new]
    return {name: csv_bytes(lines)}


def _answer_cell(mark: Mark) -> str:
    text = as_text(mark.answer or "(none)")
    if len(text) > MAX_ANSWER:
        return text[:MAX_ANSWER] + "\n[Cut short. The whole is in written_answers.html.]"
    return f"'{text}" if re.fullmatch(r"[\d(.$][^\n]{0,20}", mark.answer) else text  # such as 1/2

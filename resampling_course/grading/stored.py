"""The gradebook as JSON, in today's format and in that of version 0.1.0."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from resampling_course.grading.gradebook import Entry, Gradebook, Mark, Person, Question, Row
from resampling_course.grading.rosters import Roster, as_moodle
from resampling_course.grading.sheet_names import sheet_name

FORMAT = 2


def to_json(book: Gradebook) -> bytes:
    return json.dumps({"format": FORMAT, "gradebook": asdict(book)}).encode()


def read_gradebook(path: Path, out: Path) -> Gradebook:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == 1:
            return _from_format_1(stored["gradebook"], out)
        if stored["format"] == FORMAT:
            return _gradebook(stored["gradebook"])
    except (ValueError, LookupError, TypeError):
        raise ValueError(
            f"{path} is damaged. Grade into a new folder, and merge your marks there."
        ) from None
    raise ValueError(f"A newer version of the course wrote {out}. Use that version.")


def _gradebook(fields: dict[str, Any]) -> Gradebook:
    for name in "people", "former":
        fields[name] = list(map(_person, fields.get(name, [])))
    fields["questions"] = [Question(**question) for question in fields["questions"]]
    fields["roster"] = fields["roster"] and Roster(**fields["roster"])
    return Gradebook(**fields)


def _person(fields: dict[str, Any]) -> Person:
    for name in "rows", "replaced":
        fields[name] = list(map(_row, fields.get(name, [])))
    fields["entries"] = [Entry(**entry) for entry in fields.get("entries", [])]
    return Person(**fields)


def _row(fields: dict[str, Any]) -> Row:
    fields["marks"] = [Mark(**mark) for mark in fields["marks"]]
    return Row(**fields)


def _from_format_1(fields: dict[str, Any], out: Path) -> Gradebook:
    """It kept marks by "pseudonym problem", and forgot whose a replaced notebook was."""
    by_hand = fields.pop("by_hand")
    issued = fields.pop("issued")
    is_complete = fields.pop("is_complete")
    book = _gradebook(fields)
    book.issued = {"marks.csv": [key.split(" ", 1) for key in issued]}
    if book.roster and book.roster.platform == "moodle":
        as_moodle(book.roster)
    for _, row in book.rows:
        if any(mark.earned is not None for mark in row.marks):
            for mark in row.marks:
                if mark.is_written and not mark.answer:
                    mark.earned = 0
    owners = {row.pseudonym: person for person, row in book.rows}
    for key in [*issued, *by_hand]:
        pseudonym, problem = key.split(" ", 1)
        if pseudonym not in owners:
            owners[pseudonym] = Person(pseudonym, replaced=[_forgotten(book, pseudonym, problem)])
            book.former.append(owners[pseudonym])
    for key, given in by_hand.items():
        pseudonym, problem = key.split(" ", 1)
        exercise = owners[pseudonym].versions[pseudonym].exercise
        sheet = sheet_name(Path(given["sheet"]), out)
        entry = Entry(sheet, pseudonym, exercise, problem, given["points"], given["comment"])
        owners[pseudonym].entries.append(entry)
    if not is_complete:  # its rows are no marks to merge into, so it waits for `grade`
        book.take_class([])
    book.apply_entries()
    return book


def _forgotten(book: Gradebook, pseudonym: str, problem: str) -> Row:
    """A stand-in for a replaced notebook, with the problems of the set that it answered."""
    for _, row in book.rows:
        if any(mark.problem == problem for mark in row.marks):
            marks = [Mark(m.problem, m.title, m.points, m.is_written) for m in row.marks]
            return Row(row.exercise, pseudonym, marks)
    return Row("", pseudonym, [])

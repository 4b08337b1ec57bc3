"""The roster with its grades filled in, and the feedback zip, in the form each platform takes."""

import io
import re
import zipfile
from collections.abc import Callable

import nbformat

from resampling_course.grading.gradebook import Gradebook, Person
from resampling_course.grading.rosters import Roster
from resampling_course.grading.sheets import as_text, csv_bytes, from_number, to_number
from resampling_course.grading.students import CANVAS


def filled_roster(book: Gradebook, roster: Roster) -> bytes:
    """It leaves alone the grade of a student with no total, whatever the platform has by now."""
    people = {person.roster_line: person for person in book.people}
    if not roster.platform:
        lines = [[*map(as_text, roster.cells[0]), "score", "max_score"]] * (0 not in roster.lines)
        for line in roster.lines:
            scores = map(from_number, (people[line].total, people[line].max_total))
            lines.append([*map(as_text, roster.cells[line]), *scores])
        return csv_bytes(lines, roster.separator)
    lines = [list(cells) for cells in roster.cells]
    column = roster.grade_column
    for line in roster.lines:
        grade = from_number(scaled(people[line], roster))
        lines[line][column] = grade.replace(".", _decimal_mark(roster))
    if roster.platform == "moodle":  # it skips an empty grade, but an old comment erases a newer
        return csv_bytes([cells[: roster.n_before_feedback] for cells in lines], roster.separator)
    # Canvas takes an empty grade, and the other columns of an old export, for changes.
    lines = [
        [*cells[: roster.n_identifying], cells[column]]
        for line, cells in enumerate(lines)
        if cells[column] or line not in roster.lines
    ]
    return csv_bytes(lines, roster.separator, "utf-8")  # a byte-order mark hides its first heading


def scaled(person: Person, roster: Roster | None) -> float | None:
    """The grade that goes to the platform, if any."""
    if not roster or not roster.platform or person.roster_line is None or person.total is None:
        return None
    if is_excused(person, roster):
        return None
    maximum = to_number(roster.maximum)
    if not maximum or not person.max_total:
        return person.total
    return min(maximum, round(person.total / person.max_total * maximum, 2))


def is_excused(person: Person, roster: Roster | None) -> bool:
    if not roster or not roster.platform or person.roster_line is None:
        return False
    return roster.cells[person.roster_line][roster.grade_column].strip().upper() == "EX"


def _decimal_mark(roster: Roster) -> str:
    return "," if re.search(r",\d*$", roster.maximum.strip()) else "."


def feedback_zip(
    book: Gradebook, roster: Roster, page: Callable[[Person, str], str], names: list[str]
) -> bytes:
    """`page` renders a person with a template, and `names` are the people's file names."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for person, name in zip(book.people, names, strict=True):
            if person.roster_line is None or not person.gets_feedback:
                continue
            text = page(person, "feedback.html")
            if roster.platform == "moodle":
                # Moodle splits the path at underscores. Its older importer needs the last one.
                shown = " ".join(re.findall(r"[^\W_]+", roster.name(person.roster_line))) or "x"
                number = roster.number(person.roster_line)
                name = f"{shown}_{number}_assignsubmission_file_/feedback.html"
            elif roster.platform == "canvas":
                attachment = CANVAS.fullmatch(person.attachment)
                if attachment is None:  # Canvas takes feedback only on a file that it holds
                    continue
                name = attachment["prefix"] + "feedback.html"
                # Canvas may show the file under its original name, so a notebook gets a notebook.
                if person.attachment.lower().endswith(".ipynb"):
                    name = person.attachment
                    text = _as_notebook(page(person, "verdicts.html"))
            archive.writestr(name, text.encode(errors="replace"))
    return content.getvalue()


def _as_notebook(html: str) -> str:
    """On one line and without dollar signs, Jupyter reads none of it as Markdown or a formula."""
    one_line = html.replace("$", "&#36;").replace("\r", "").replace("\n", "&#10;")
    cell = nbformat.v4.new_markdown_cell(f"<div>{one_line}</div>", id="feedback")
    return nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))

"""The class list: Moodle's grading worksheet, Canvas's gradebook export, or a plain list."""

import itertools
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from resampling_course.grading.sheets import WORKBOOKS, read_sheet, to_number
from resampling_course.grading.students import Student

MOODLE_ID = re.compile(r"\D+(\d+)")  # "Participant 4102", in the teacher's language
MOODLE_DATE = re.compile(r"[(（]\D+[)）]$")  # the form of "Last modified (grade)", in any language
CANVAS_ASSIGNMENT = re.compile(r"(.+) \((\d+)\)")
HEADING_WORDS = {"name", "names", "surname", "student", "students", "id", "email", "mail", "e"}
HEADING_WORDS |= {"nom", "nombre", "nome", "naam", "nachname", "vorname", "matrikelnummer"}
HEADING_WORDS |= {"first", "last", "full", "number", "user", "username", "login", "address"}


@dataclass
class Roster:
    file_name: str
    platform: str  # "moodle", "canvas", or "" for a plain list
    cells: list[list[str]]
    separator: str
    lines: list[int]  # those that are students
    n_identifying: int  # how many columns, from the left, say who a student is
    grade_column: int = 0
    maximum: str = ""  # as the platform writes it
    status_column: int | None = None

    def number(self, line: int) -> str:
        if self.platform == "moodle":
            return re.sub(r"^\D+", "", self.cells[line][0].strip())
        return self.cells[line][self.cells[0].index("ID")].strip() if self.platform else ""

    def name(self, line: int) -> str:
        cells = [cell.strip() for cell in self.cells[line][: self.n_identifying]]
        if self.platform == "moodle":
            return cells[1] if len(cells) > 1 and cells[1] else cells[0]  # blind marking has none
        if self.platform == "canvas":
            return ", ".join(cells[: self.cells[0].index("ID")])
        named = [
            c for c, title in zip(cells, self.cells[0], strict=True) if "name" in title.lower()
        ]
        if 0 not in self.lines and any(named):
            cells = named
        words = [cell for cell in cells if "@" not in cell and not re.search(r"\d", cell)]
        words = list(filter(None, words)) or [next(filter(None, cells))]
        return words[0] if " " in words[0] and cells is not named else " ".join(words[:2])

    @property
    def n_before_feedback(self) -> int:
        """Moodle's columns up to "Last modified (grade)", which follows that of the submission."""
        dates = [c for c, title in enumerate(self.cells[0]) if MOODLE_DATE.search(title)]
        dates = [column for column in dates if column > self.grade_column]
        return max(dates[:2], default=self.grade_column + 1) + 1


def read_roster(path: Path, assignment: str | None) -> Roster:
    cells, separator = read_sheet(path)
    cells = [row for row in cells if any(cell.strip() for cell in row)]
    if not cells:
        raise ValueError(f"{path} is empty.")
    # A title may stand above the headings, and a plain list may have no headings at all.
    top, platform = _find_headings(cells)
    cells = cells[top:]
    if top is not None:
        cells[0] = [cell.strip() for cell in cells[0]]
    width = max(map(len, cells))
    cells = [row + [""] * (width - len(row)) for row in cells]
    file_name = path.stem + ".csv" if path.suffix.lower() in WORKBOOKS else path.name
    lines = list(range(top is not None, len(cells)))
    roster = Roster(file_name, "", cells, separator, lines, width)
    if platform == "canvas":
        _as_canvas(roster, assignment)
    elif platform == "moodle" and any(MOODLE_ID.fullmatch(row[0].strip()) for row in cells):
        as_moodle(roster)
    if assignment and roster.platform != "canvas":
        raise ValueError(f"--assignment names a column of Canvas's export, and {path} isn't one.")
    if not roster.lines:
        raise ValueError(f"{path} lists no students.")
    if twice := [n for n, k in Counter(map(roster.number, roster.lines)).items() if n and k > 1]:
        raise ValueError(f"{path} lists number {twice[0]} twice. Download it again.")
    return roster


def _find_headings(cells: list[list[str]]) -> tuple[int | None, str]:
    """The row of headings, if there is one, and the platform whose headings they are."""
    for top, row in enumerate(cells[:10]):
        row = [cell.strip() for cell in row]
        is_named = row[:2] == ["Student", "ID"] or row[:3] == ["LastName", "FirstName", "ID"]
        if is_named and "Section" in row:
            return top, "canvas"
        n_dates = sum(bool(MOODLE_DATE.search(cell)) for cell in row)
        if {"Identifier", "Grade"} <= set(row) or (n_dates >= 2 and len(row) >= 7):
            return top, "moodle"
        # A word such as "student" that is in other rows too is somebody's role, and no heading.
        others = {cell.strip() for other in cells[:top] + cells[top + 1 :] for cell in other}
        words = [set(_words(cell)) for cell in row if len(cell) > 1 and cell not in others]
        if any(own and own <= HEADING_WORDS for own in words):
            return top, ""
    return None, ""


def as_moodle(roster: Roster) -> None:
    """Headings are translated, but the grade always comes just before the maximum."""
    heading, *rows = roster.cells
    for row in rows:
        if not MOODLE_ID.fullmatch(row[0].strip()):
            raise ValueError(
                f"{roster.file_name} has a row that starts with {row[0]!r} where Moodle names a "
                "participant. Use the grading worksheet as it was downloaded."
            )
    constant = [
        column
        for column in range(2, len(heading))
        if len({row[column] for row in rows}) == 1 and to_number(rows[0][column])
    ]
    if "Maximum Grade" in heading:
        constant = [heading.index("Maximum Grade")]
    if not constant or not to_number(rows[0][constant[-1]]):
        raise ValueError(
            f"{roster.file_name} gives no maximum grade. In Moodle, set the assignment's grade "
            "to the type 'Point', and download the worksheet again."
        )
    roster.platform = "moodle"
    roster.maximum = rows[0][constant[-1]]
    roster.grade_column = heading.index("Grade") if "Grade" in heading else constant[-1] - 1
    statuses = [heading.index("Status")] if "Status" in heading else _like_a_status(roster)
    roster.status_column = statuses[0] if len(statuses) == 1 else None
    roster.n_identifying = statuses[0]


def _like_a_status(roster: Roster) -> list[int]:
    """Columns before the grade that hold no dates, addresses or IDs. A group's is one, too."""
    columns = []
    for column in range(1, roster.grade_column):
        cells = [row[column].strip() for row in roster.cells[1:]]
        n_different = len(set(cells))
        is_name = column == 1 and 2 * n_different > len(cells)  # blind marking has none
        is_id = n_different == len(cells) > 1 and not any(" " in cell for cell in cells)
        has_prose = any(not re.search(r"\d{4}|@|^-$", cell) for cell in cells)
        if all(cells) and has_prose and not is_name and not is_id:
            columns.append(column)
    return columns or [1]


def _as_canvas(roster: Roster, assignment: str | None) -> None:
    heading = roster.cells[0]
    roster.platform = "canvas"
    roster.n_identifying = heading.index("Section") + 1
    roster.lines = [line for line in roster.lines if roster.number(line)]
    titles = {c: m for c, cell in enumerate(heading) if (m := CANVAS_ASSIGNMENT.fullmatch(cell))}
    chosen = [c for c, match in titles.items() if assignment in (None, match[0], *match.groups())]
    if len(chosen) != 1:
        choices = "; ".join(match[0] for match in titles.values())
        raise ValueError(
            f"Say which assignment of {roster.file_name} this is, with --assignment and its title "
            f"or number. There are: {choices or 'none. Create it in Canvas, and export again'}."
        )
    roster.grade_column = chosen[0]
    for row in roster.cells:
        if row[0].strip() == "Points Possible":
            roster.maximum = row[roster.grade_column]
    if roster.maximum and to_number(roster.maximum) is None:
        raise ValueError(
            f"{roster.file_name} gives {roster.maximum!r} as the points possible. "
            "Write them as a plain number, such as 1000."
        )


def match(students: list[Student], roster: Roster) -> list[int | None]:
    """Each student's line. No line is given to two, and nobody gets one of several that fit."""
    spellings = {line: _spellings(roster, line) for line in roster.lines}
    lines: list[int | None] = []
    for student in students:
        named = {line for line, known in spellings.items() if _words(student.name) in known}
        if roster.platform and student.platform == roster.platform:
            fits = {line for line in roster.lines if roster.number(line) == student.number}
            fits = {line for line in fits if _names_agree(student, roster, line)}
        elif roster.platform:
            fits = named
        else:
            numbered = {line for line, known in spellings.items() if (student.number,) in known}
            fits = named & numbered if named and numbered else named | numbered
        lines.append(fits.pop() if len(fits) == 1 else None)
    by_number = [bool(roster.platform) and s.platform == roster.platform for s in students]
    claims = Counter(lines)
    sure = Counter(line for line, is_sure in zip(lines, by_number, strict=True) if is_sure)
    return [
        line if (sure if is_sure else claims)[line] == 1 else None
        for line, is_sure in zip(lines, by_number, strict=True)
    ]


def _names_agree(student: Student, roster: Roster, line: int) -> bool:
    """A group's work has the group's name, with a number that is or may be one student's."""
    letters = re.sub(r"[\W_]", "", _plain(student.name))  # a file's name lacks some punctuation
    name = roster.name(line)
    if roster.platform == "canvas":
        # It may drop letters beyond ASCII too, and a sortable name may lack a middle name.
        forms = _words(name), _words(name.encode("ascii", "ignore").decode())
        counts = [(sum(word in letters for word in words), len(words)) for words in forms if words]
        return not letters or any(n_found >= min(2, n_words) for n_found, n_words in counts)
    if name == roster.cells[line][0].strip():
        return True
    in_file = set(_words(student.name))
    if in_file <= set(_words(roster.cells[line][0])):  # "Participant", under blind marking
        return True
    return all(word in letters for word in _words(name))


def _spellings(roster: Roster, line: int) -> set[tuple[str, ...]]:
    """Each cell, each pair of neighbours such as a first and a last name, and an email's user."""
    cells = roster.cells[line][: roster.n_identifying]
    texts = [*cells, *(cell.split("@")[0] for cell in cells)]
    texts += [f"{a} {b}" for a, b in itertools.pairwise(cells)]
    texts += [re.sub(r"[\W_]", "", text) for text in texts]  # as Canvas writes a name in a file
    return set(map(_words, texts)) - {()}


def _plain(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter))


def _words(text: str) -> tuple[str, ...]:
    return tuple(sorted(re.findall(r"[^\W_]+", _plain(text))))

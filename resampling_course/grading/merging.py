"""Marks coming back from sheets. Merging a sheet replaces all that the same sheet gave before."""

import copy
import itertools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from resampling_course.grading.gradebook import (
    ADJUSTMENT,
    WHOLE_SET,
    Entry,
    Gradebook,
    Person,
    Row,
    Subject,
)
from resampling_course.grading.sheet_names import (
    earlier_name,
    named_sheet,
    paths,
    rename,
    sheet_name,
    sheet_path,
)
from resampling_course.grading.sheets import as_text, read_sheet, to_number

NEEDED = ("student", "exercise", "problem", "points")
AMOUNT = re.compile(r"'?(?P<number>.*?)\s*(?:(?P<percentage>%|percent)|points?)?", re.S)
MOST_FAULTS = 20

Cells = dict[str, str]
History = Path | bool | None  # a sheet's earlier name; or whether it had one, if that was said


@dataclass(frozen=True)
class Line:
    person: Person
    entry: Entry
    place: str
    is_by_name: bool = False  # a pseudonym would have said which notebook


def merge_sheets(
    book: Gradebook, files: list[Path], out: Path, overrule: bool, history: History
) -> tuple[int, Gradebook, list[str]]:
    """Put the sheets' rows in the gradebook, which is spoilt if this raises.

    Gives the number of marks, a copy of the gradebook from before they went in, and the moves.
    """
    sheets = {sheet_name(path, out): path for path in files}
    lines, faults = _read(book, sheets)
    moves = _follow_moves(book, sheets, lines, out, history)
    before = copy.deepcopy(book)
    lines = [_as_first_merged(line) if line.is_by_name else line for line in lines]
    for person in book.everyone:
        person.entries = [entry for entry in person.entries if entry.sheet not in sheets]
    groups: dict[tuple[int, Subject], list[Line]] = defaultdict(list)
    for line in lines:
        if line.entry.points is not None:
            groups[id(line.person), line.person.subject(line.entry)].append(line)
    for (_, subject), group in groups.items():
        person = group[0].person
        if overrule:
            _overrule(person, subject, [line.entry for line in group])
        earlier = [
            Line(person, entry, f"{sheet_path(entry.sheet, out)}, merged earlier,")
            for entry in person.entries_on(subject)
            if entry.points is not None
        ]
        faults += _conflicts([*earlier, *group])
    if faults:
        more = [f"and {len(faults) - MOST_FAULTS} more."] * (len(faults) > MOST_FAULTS)
        is_revision = any("merged earlier" in fault for fault in faults)
        advice = [
            "To let these marks overrule earlier ones, add --replace. If this is a copy of an "
            "earlier sheet, add --was and that one's name."
        ] * is_revision
        raise ValueError(
            "\n  ".join(["Nothing was merged.", *faults[:MOST_FAULTS], *more, *advice])
        )
    for line in lines:
        line.person.entries.append(line.entry)
    book.apply_entries()
    return sum(line.entry.points is not None for line in lines), before, moves


def _read(book: Gradebook, sheets: dict[str, Path]) -> tuple[list[Line], list[str]]:
    """The good lines, and what is wrong with the others."""
    lines = []
    faults = []
    for sheet, path in sheets.items():
        for number, cells in _filled_lines(path):
            place = f"{path}, row {number}"
            try:
                person, rows = _student(book, cells)
                place += f" ({person.name})"
                entry = _entry(sheet, rows, cells)
            except ValueError as error:
                faults.append(f"{place}: {error}")
                continue
            if entry.points is not None or not entry.is_adjustment:
                lines.append(Line(person, entry, place, cells["student"] not in person.versions))
    return lines, faults


def _follow_moves(
    book: Gradebook, sheets: dict[str, Path], lines: list[Line], out: Path, history: History
) -> list[str]:
    """Rename the sheets that these were before, and say which. --moved only answers a question."""
    entries = [entry for person in book.everyone for entry in person.entries]
    others: Counter[str] = Counter()
    for entry in entries:
        if entry.sheet not in sheets:
            others[entry.sheet] += entry.is_adjustment
    earlier = {}
    if isinstance(history, Path):
        if len(sheets) > 1:
            raise ValueError("Nothing was merged. With --was, merge one sheet at a time.")
        earlier = dict.fromkeys(sheets, named_sheet(history, others, out))
    elif history is not False:
        for name in sorted(sheets.keys() - {entry.sheet for entry in entries}):
            rows = [(line.person, line.entry) for line in lines if line.entry.sheet == name]
            if old := earlier_name(name, rows, others, out):
                earlier[name] = old
                del others[old]
    if earlier and history is None:
        questions = " ".join(
            f"Is {sheets[name]} a version of the sheet that was merged as {sheet_path(old, out)}?"
            for name, old in earlier.items()
        )
        raise ValueError(
            f"Nothing was merged. {questions} If so, or if the folder has moved, add --moved, and "
            "it takes that one's place. If not, add --new: that one's marks stay, and any lapsed "
            "mark that this one repeats is given for the new work."
        )
    if history is True and not earlier:
        raise ValueError(
            "Nothing was merged. No earlier sheet seems to have moved, so leave out --moved. If "
            f"this one replaces another, add --was and that one's name: {paths(others, out)}."
        )
    for name, old in earlier.items():
        rename(book, old, name)
    return [f"{sheets[name]}, for {sheet_path(old, out)}" for name, old in earlier.items()]


def _overrule(person: Person, subject: Subject, new: list[Entry]) -> None:
    """A sheet that agrees still gives its mark, so that it holds if the new row is deleted."""

    def claims(entries: list[Entry]) -> set[tuple[str, str]]:
        return {(entry.amount, entry.comment * entry.is_adjustment) for entry in entries}

    earlier = person.entries_on(subject)
    person.entries = [entry for entry in person.entries if entry not in earlier]
    for entry in earlier:
        if claims([other for other in earlier if other.sheet == entry.sheet]) == claims(new):
            person.entries.append(replace(entry, comment=entry.comment * entry.is_adjustment))


def _as_first_merged(line: Line) -> Line:
    """A row that was left in its sheet is still about the notebook that it was written for."""
    for old in line.person.entries:
        if old.sheet == line.entry.sheet and old.repeats(line.entry):
            return replace(line, entry=replace(line.entry, pseudonym=old.pseudonym))
    return line


def _conflicts(lines: list[Line]) -> Iterator[str]:
    """Among lines on one subject. Only the adjustments of a single sheet add up."""
    first = lines[0]
    if not first.entry.is_adjustment:
        for line in lines:
            if line.entry.points != first.entry.points:
                yield (
                    f"{line.place}: it gives {line.entry.amount} where {first.place} gives "
                    f"{first.entry.amount}, for {line.entry.problem or line.entry.exercise}."
                )
        return
    by_sheet: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for line in lines:
        adjustment = line.entry.amount, line.entry.comment
        if adjustment in by_sheet[line.entry.sheet]:
            yield f"{line.place}: it repeats an adjustment. If both count, vary their comments."
        by_sheet[line.entry.sheet].add(adjustment)
    for line in lines:
        if by_sheet[line.entry.sheet] != by_sheet[first.entry.sheet]:
            yield (
                f"{line.place}: it adjusts by {_with_reason(line.entry)}, and {first.place} by "
                f"{_with_reason(first.entry)}. If both count, put them in one sheet."
            )


def _with_reason(entry: Entry) -> str:
    return f"{entry.amount} ({entry.comment or 'with no comment'})"


def _filled_lines(path: Path) -> Iterator[tuple[int, Cells]]:
    lines, _ = read_sheet(path)
    headings = [[cell.strip().casefold() for cell in line] for line in lines[:10]]
    top = next((n for n, heading in enumerate(headings) if set(NEEDED) <= set(heading)), None)
    if top is None:
        raise ValueError(
            f"{path} needs a row of headings with {', '.join(NEEDED)}. If your spreadsheet shows "
            "marks.csv in one column, import it as comma-separated UTF-8 text."
        )
    heading = headings[top]
    if twice := [name for name in (*NEEDED, "comment") if heading.count(name) > 1]:
        raise ValueError(f"{path} has two columns headed {twice[0]}. Rename one.")
    for number, line in enumerate(lines[top + 1 :], start=top + 2):
        if any(cell.strip() for cell in line[len(heading) :]):
            raise ValueError(
                f"{path}, row {number}, has more cells than headings. "
                "Put quotation marks round a cell that holds a comma."
            )
        cells = dict(itertools.zip_longest(heading, map(str.strip, line), fillvalue=""))
        if cells["points"] or cells.get("comment"):
            yield number, cells


def _spells(cell: str, *texts: str) -> bool:
    return any(unicodedata.normalize("NFC", cell) in (text, as_text(text)) for text in texts)


def _student(book: Gradebook, cells: Cells) -> tuple[Person, list[Row]]:
    """Who is meant, and the work that the name or pseudonym stands for."""
    name = cells["student"]
    for person in book.everyone:
        if name in person.versions:
            return person, [person.versions[name]]
        if _spells(name, person.name):
            latest = {row.exercise: row for row in person.versions.values()}
            return person, list((latest | {row.exercise: row for row in person.rows}).values())
    close = [p.name for p in book.people if name and name.casefold() in p.name.casefold()][:3]
    hint = f", such as {' or '.join(map(repr, close))}" if close else ""
    raise ValueError(
        f"nobody is called {name!r}. Give a pseudonym, or a name exactly as in grades.csv{hint}."
    )


def _entry(sheet: str, rows: list[Row], cells: Cells) -> Entry:
    comment = cells.get("comment", "")
    if re.fullmatch(r"[-+]?\d+", cells["points"]) and re.fullmatch(r"\d+ ?%?", comment):
        raise ValueError(
            f"its comment is only {comment}. If that follows a decimal comma, use a decimal point."
        )
    if not cells["points"] and to_number(comment.removesuffix("%")) is not None:
        raise ValueError(f"its comment is only {comment}. If that is a mark, put it under points.")
    if cells["exercise"].casefold() == ADJUSTMENT:
        raise ValueError(f"write {ADJUSTMENT} under problem, and not under exercise.")
    row = _set(rows, cells["exercise"]) if cells["exercise"] else None
    problem = cells["problem"]
    is_own_problem = row and any(mark.problem == problem for mark in row.marks)
    if problem.casefold() == ADJUSTMENT and not is_own_problem:
        points, is_percentage = _amount(cells["points"])
        exercise = row.exercise if row else ""
        return Entry(sheet, "", exercise, ADJUSTMENT, points, comment, is_percentage)
    if row is None:
        raise ValueError(f"it names no set. Only an {ADJUSTMENT} can be for the whole week.")
    marks = row.marks
    if problem != WHOLE_SET:
        marks = [m for m in marks if _spells(problem, m.problem, m.title, *m.checked_names)]
        if len(marks) != 1:
            choices = ", ".join([*(mark.problem for mark in row.marks), ADJUSTMENT])
            raise ValueError(f"{problem!r} doesn't name one problem. There are: {choices}.")
        problem = marks[0].problem
    points = _points(cells["points"], sum(mark.points for mark in marks))
    return Entry(sheet, row.pseudonym, row.exercise, problem, points, comment)


def _set(rows: list[Row], cell: str) -> Row:
    number = cell.zfill(2)  # a spreadsheet makes 02 into 2
    rows = [r for r in rows if _spells(cell, r.exercise) or r.exercise.split("_")[0] == number]
    if len(rows) != 1:
        raise ValueError(f"this student has no set {cell!r}.")
    return rows[0]


def _points(cell: str, most: float) -> float | None:
    points = to_number(cell)
    if cell and (points is None or cell.startswith("+") or not 0 <= points <= most):
        raise ValueError(
            f"the points must be a number from 0 to {most:g}, not {cell!r}. "
            f"To add or take off points, write {ADJUSTMENT} as the problem."
        )
    return points


def _amount(cell: str) -> tuple[float | None, bool]:
    """An adjustment's size, and whether that is a percentage."""
    if not cell:
        return None, False
    parts = AMOUNT.fullmatch(re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", cell.casefold()))
    number = to_number(parts["number"]) if parts else None
    if parts is None or number is None:
        raise ValueError(f"an {ADJUSTMENT} is written as -2, +1.5 or -10%, not as {cell!r}.")
    return number, bool(parts["percentage"])

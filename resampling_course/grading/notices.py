"""What the instructor is told: who needs a look, and what a merge has changed."""

from collections import Counter
from pathlib import Path

from resampling_course.grading.gradebook import HOLDS_SOLUTIONS, Entry, Gradebook, Person
from resampling_course.grading.sheet_names import sheet_name, sheet_path
from resampling_course.grading.sheets import from_number, western_word
from resampling_course.grading.upload import is_excused, scaled

Lists = dict[str, list[str]]  # by their headings


def to_attend_to(book: Gradebook) -> Lists:
    """What the instructor should know before she uploads."""
    present = [person for person in book.people if not person.is_absent]
    no_total = [person for person in present if person.total is None]
    sets = ["", *book.sets]
    uncounted = {
        f"{row.exercise}, {mark.problem}"
        for _, row in book.rows
        for mark in row.marks
        if not mark.counts
    }
    lists = {
        "Remarks": book.remarks,
        "Absent": [person.name for person in book.people if person.is_absent],
        **_statuses(book, present),
        "Handed in the worked solutions": [
            f"{person.name}, {row.exercise}"
            for person, row in book.rows
            if HOLDS_SOLUTIONS in row.notes
        ],
        "Not matched to the roster, as with a group's work, so not in the upload": [
            person.name for person in present if book.roster and person.roster_line is None
        ],
        "Excused, so not in the upload": [p.name for p in present if is_excused(p, book.roster)],
        "No total yet, since something is unmarked": [p.name for p in no_total if _handed_in(p)],
        "No total, since none of these sets was handed in": [
            person.name for person in no_total if not _handed_in(person)
        ],
        "Files that are nobody's": book.unused,
        "Written questions that don't count until their marks are merged": sorted(uncounted),
        "Whole sets marked by hand, so that their problems' marks don't count": [
            f"{person.name}, {row.exercise}: {row.whole_mark}"
            for person, row in book.rows
            if row.by_hand is not None
        ],
        "Adjustments": [
            _describe(person, entry) + ("" if person.adjustments else ", once there is a score")
            for person in book.people
            for entry in person.entries
            if entry.is_adjustment and person.stands(entry)
        ],
        "Marks by hand that are above the present points, and don't count until you correct them": [
            _describe(person, entry)
            for person in book.people
            for entry in filter(person.is_too_high, person.entries)
        ],
        "Marks by hand that lapsed when the work changed or went (a --new sheet can renew one)": [
            _describe(person, entry)
            for person in book.everyone
            for entry in person.entries
            if entry.exercise in sets
            and not person.is_too_high(entry)
            and not any(map(person.stands, _on_the_same_problem(person, entry)))
        ],
        "Sets that aren't graded now, whose marks and adjustments return with --sets": sorted(
            {entry.exercise for person in book.everyone for entry in person.entries} - {*sets}
        ),
    }
    return {heading: list(dict.fromkeys(items)) for heading, items in lists.items() if items}


def _handed_in(person: Person) -> bool:
    return any(row.is_handed_in for row in person.rows)


def _statuses(book: Gradebook, present: list[Person]) -> Lists:
    """Moodle's status is translated prose, so only its being unusual can be told."""
    roster = book.roster
    if not roster or roster.platform != "moodle":
        return {"Late": [person.name for person in present if person.lateness]}
    if roster.status_column is None:
        advice = "Its status column can't be told from the others. Look in Moodle."
        return {"The worksheet doesn't show drafts or lateness": [advice]}
    statuses = {
        person.name: roster.cells[person.roster_line][roster.status_column].strip()
        for person in present
        if person.roster_line is not None
    }
    # A figure means lateness or more time, however many students share it.
    counts = Counter(status for status in statuses.values() if not any(map(str.isdigit, status)))
    commonest = [status for status, n in counts.items() if n == max(counts.values())]
    usual = commonest[0] if len(commonest) == 1 else None
    heading = f'Status in Moodle, if not "{usual}"' if usual else "Status in Moodle"
    return {heading: [f"{name}: {status}" for name, status in statuses.items() if status != usual]}


def changes(before: Gradebook, after: Gradebook, out: Path) -> Lists:
    """Between two states of the same class."""
    withdrawn = []
    upheld = []
    overruled = []
    too_late = []
    sets = ["", *after.sets]
    for old, new in zip(before.everyone, after.everyone, strict=True):
        too_late += [
            _describe(new, entry)
            for entry in new.entries
            if not new.stands(entry) and not any(map(entry.repeats, old.entries))
            if entry.exercise in sets
        ]
        for entry in old.entries:
            rest = [e for e in new.entries_on(old.subject(entry)) if e.points is not None]
            given = [e.sheet for e in _on_the_same_problem(new, entry) if e.points is not None]
            if entry.points is None or entry.sheet in given:
                continue
            if not rest and (old.stands(entry) or not given):
                withdrawn.append(_describe(old, entry))
            elif rest and rest[0] in old.entries:
                upheld.append(f"{_describe(old, rest[0])}, in {sheet_path(rest[0].sheet, out)}")
            elif rest and not any(map(entry.repeats, rest)):
                overruled.append(_describe(old, entry))
    return {
        "Withdrawn, since the sheet no longer gives them": withdrawn,
        "Overruled": overruled,
        "Not withdrawn, since another sheet gives them too": upheld,
        "Of no effect, since the work that they mark has been replaced": too_late,
        **changed_totals(before, after),
    }


def perhaps_garbled(book: Gradebook, sheets: list[Path], out: Path) -> Lists:
    entries = [entry for person in book.everyone for entry in person.entries]
    words = {}
    for path in sheets:
        name = sheet_name(path, out)
        words[path] = western_word(path, (e.comment for e in entries if e.sheet == name))
    heading = "Read as Western European text. If garbled, save as CSV UTF-8 and merge again"
    return {heading: [f"{path}: {word}" for path, word in words.items() if word]}


def changed_totals(before: Gradebook, after: Gradebook) -> Lists:
    old = {person.name: _total(person, before) for person in before.people}
    new = {person.name: _total(person, after) for person in after.people}
    changed = [name for name in new if name in old and old[name] != new[name]]
    return {"Totals that changed": [f"{name}: {old[name]} -> {new[name]}" for name in changed]}


def _on_the_same_problem(person: Person, entry: Entry) -> list[Entry]:
    return [e for e in person.entries if (e.exercise, e.problem) == (entry.exercise, entry.problem)]


def _describe(person: Person, entry: Entry) -> str:
    about = ", ".join(filter(None, [person.name, entry.exercise, entry.problem]))
    return f"{about}: {entry.amount}"


def _total(person: Person, book: Gradebook) -> str:
    if person.total is None:
        return "no total"
    grade = scaled(person, book.roster)
    total = f"{from_number(person.total)} of {from_number(person.max_total)}"
    return total if grade is None else f"{total} (grade {from_number(grade)})"

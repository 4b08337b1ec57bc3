"""What grading leaves behind: tables of marks, feedback, a summary, and the files to upload."""

import re
from collections import Counter, defaultdict
from functools import partial
from typing import Any

import jinja2

from resampling_course.grading.gradebook import ADJUSTMENT, RIGHT, UNANSWERED, Gradebook, Person
from resampling_course.grading.notices import to_attend_to
from resampling_course.grading.sheets import as_text, csv_bytes, from_number, to_number
from resampling_course.grading.upload import feedback_zip, filled_roster, scaled

TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("resampling_course"), autoescape=True)


def reports(book: Gradebook) -> dict[str, bytes]:
    """Every report, by its path in the grades folder."""
    files = {
        "grades.csv": _grades(book),
        "scores.csv": _scores(book),
        "summary.html": _summary(book),
        "written_answers.html": _written_answers(book),
    }
    names = _file_names(book.people)
    page = partial(_feedback, book)
    for person, name in zip(book.people, names, strict=True):
        if person.gets_feedback:
            files[f"feedback/{name}"] = page(person, "feedback.html").encode(errors="replace")
    if book.roster:
        files[f"upload/{book.roster.file_name}"] = filled_roster(book, book.roster)
        files["upload/feedback.zip"] = feedback_zip(book, book.roster, page, names)
    return files


def _grades(book: Gradebook) -> bytes:
    lines = [["student", "exercise", "score", "max_score", "note"]]
    for person in book.people:
        name = as_text(person.name)
        for row in person.rows:
            scores = map(from_number, (row.score, row.max_score))
            lines.append([name, as_text(row.exercise), *scores, as_text(" ".join(row.all_notes))])
        for line in person.adjustments:
            note = as_text(": ".join(filter(None, [line.exercise, line.reason])))
            lines.append([name, ADJUSTMENT, from_number(line.points), "0", note])
    return csv_bytes(lines)


def _scores(book: Gradebook) -> bytes:
    lines = [["student", "exercise", "problem", "title", "score", "max_points", "message"]]

    def add(texts: list[str], score: float | None, most: float, message: str) -> None:
        lines.append([*map(as_text, texts), *map(from_number, (score, most)), as_text(message)])

    for person in book.people:
        for row in person.rows:
            for mark in row.marks:
                texts = [person.name, row.exercise, mark.problem, mark.title]
                score = mark.final if row.by_hand is None else None
                add(texts, score, mark.points, mark.comment or mark.message)
            if row.by_hand is not None:
                texts = [person.name, row.exercise, "", "The whole set, in place of its problems"]
                add(texts, row.score, row.max_score, row.comment)
        for line in person.adjustments:
            add([person.name, line.exercise, ADJUSTMENT, "Adjustment"], line.points, 0, line.reason)
    return csv_bytes(lines)


def _summary(book: Gradebook) -> bytes:
    tallies: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    titles: dict[tuple[str, str], str] = {}
    for _, row in book.rows:
        for mark in row.marks:
            if mark.final is not None:
                titles.setdefault((row.exercise, mark.problem), mark.title)
                by_hand = f"Marked by hand as {mark.final:g} of {mark.points:g}."
                outcome = (mark.message or UNANSWERED) if mark.by_hand is None else by_hand
                is_right = mark.final == mark.points and (mark.points or outcome == RIGHT)
                tallies[row.exercise][mark.problem][RIGHT if is_right else outcome] += 1
    exercises = {
        name: sorted(
            ((titles[name, problem], tally) for problem, tally in problems.items()),
            key=lambda item: item[1][RIGHT] / item[1].total(),
        )
        for name, problems in sorted(tallies.items())
    }
    noted = [(person, row) for person, row in book.rows if row.all_notes and not person.is_absent]
    return _render(
        "summary.html",
        "How the class did",
        exercises=exercises,
        noted=noted,
        lists=to_attend_to(book),
    ).encode(errors="replace")


def _written_answers(book: Gradebook) -> bytes:
    answers = defaultdict(list)
    for person, row in book.rows:
        for mark in row.marks:
            if mark.is_written and row.is_handed_in:
                answers[row.exercise, mark.problem].append((person.name, mark))
    page = _render("written.html", "Written answers", questions=book.questions, answers=answers)
    return page.encode(errors="replace")


def _feedback(book: Gradebook, person: Person, template: str) -> str:
    return _render(
        template,
        f"Feedback for {person.name}",
        person=person,
        grade=scaled(person, book.roster),
        max_grade=book.roster and to_number(book.roster.maximum),
    )


def _file_names(people: list[Person]) -> list[str]:
    names = []
    taken = set()
    for person in people:
        stem = name = re.sub(r"[^\w-]+", "_", person.name).strip("_")[:60] or "student"
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}_{number}"
        taken.add(name.casefold())
        names.append(f"{name}.html")
    return names


def _render(template: str, title: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(title=title, **values)

"""Finding what a student wrote for each open question, wherever they typed it."""

import ast
import re

from resampling_course.exercise_source import CODE_STUB, LOCAL_LINK, TEXT_STUB, Exercise
from resampling_course.grading.problems import Problem, title_of, without_number
from resampling_course.grading.submissions import Cell
from resampling_course.stamps import digest

STUBS = (TEXT_STUB, CODE_STUB, "*Double-click here, and write your answer.*")  # the last is 0.1.0's


def written_answers(
    cells: list[Cell], exercise: Exercise, problems: list[Problem], handed_out: frozenset[str]
) -> tuple[dict[str, str], list[str]]:
    """Each question's answer, and notes.

    An answer is all that the student wrote under the question's heading. If that is nothing, the
    marker gets what they wrote elsewhere, except above the first problem, where names go.
    """
    originals = [cell.source for cell in exercise.for_self_study().cells]
    originals += [LOCAL_LINK.sub(r"\1", source) for source in originals]
    given_lines = {line.strip() for source in originals for line in source.splitlines()}
    titles = {title_of(source) for source in originals} - {""}
    written = [problem for problem in problems if problem.is_written]
    answer_ids = {i for problem in written for i in problem.cell_ids}

    def own_text(cell: Cell) -> str:
        if cell.ids & answer_ids:
            return _without_stubs(cell.source)
        if digest(cell.source) in handed_out or _is_program(cell):
            return ""
        lines = _without_stubs(cell.source).splitlines()
        return "\n".join(s for s in lines if not s.strip() or s.strip() not in given_lines).strip()

    sections: list[list[Cell]] = [[]]
    for cell in cells:
        title = title_of(cell.source) if cell.kind == "markdown" else ""
        is_given = title in titles or digest(cell.source) in handed_out
        if title and is_given and cell.source.startswith("##") and not cell.ids & answer_ids:
            sections.append([])
        sections[-1].append(cell)
    unasked = [s for s in sections if not any(_is_about(problem, s) for problem in written)]
    strays = [c for section in unasked for c in section if _is_prose(c) and own_text(c)]
    answers = {}
    notes = []
    for problem in written:
        others = answer_ids - problem.cell_ids
        own = [c for s in sections if _is_about(problem, s) for c in s if not c.ids & others]
        answers[problem.id] = "\n\n".join(filter(None, map(own_text, own)))
        if not answers[problem.id] and strays:
            below = "\n\n".join(own_text(cell) for cell in strays if cell not in sections[0])
            answers[problem.id] = below and f"[Written elsewhere in the notebook]\n{below}"
            notes.append(
                f'Nothing is written under "{without_number(problem.title)}", '
                "but there is text elsewhere in the notebook."
            )
    return answers, notes


def _is_program(cell: Cell) -> bool:
    """A new cell is a code cell by default, so students type sentences into those too."""
    try:
        statements = ast.parse(cell.source).body if cell.kind == "code" else []
    except (SyntaxError, ValueError):
        return False
    return not all(isinstance(getattr(s, "value", None), ast.Constant) for s in statements)


def _is_prose(cell: Cell) -> bool:
    return cell.kind != "code" or not re.search(r"(?m)^\s*[^#\s]", cell.source)


def _without_stubs(text: str) -> str:
    for stub in STUBS:
        text = text.replace(stub, "")
    return text.strip()


def _is_about(problem: Problem, section: list[Cell]) -> bool:
    if any(cell.ids & problem.cell_ids for cell in section):
        return True
    title = title_of(section[0].source) if section else ""
    return without_number(title) == without_number(problem.title)

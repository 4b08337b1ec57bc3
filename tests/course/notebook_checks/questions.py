"""Each question is well formed, and a notebook's right options can't be told by their looks."""

import html
import re
from collections import Counter

from resampling_course.questions import (
    CHECKSUM_KEY,
    RIGHT,
    WRONG,
    checksum,
    is_question,
    parse_question,
)

MATHS = re.compile(r"\$[^$]+\$")
MARKDOWN = re.compile(r"`|\*\S[^*]*\*|\]\(")
REASON = re.compile(r"\b(because|since)\b|, (as|for) ", re.IGNORECASE)
HEDGE = re.compile(
    r"\b(about|almost|could|may|might|mostly|nearly|often|probably|roughly|usually)\b",
    re.IGNORECASE,
)
FEWEST_FOR_A_PATTERN = 4


def question_cells(notebook):
    return [cell for cell in notebook.cells if is_question(cell)]


def parse_all(notebook):
    """The questions that can be read, and the reasons why the others can't."""
    questions = []
    problems = []
    for cell in question_cells(notebook):
        try:
            questions.append(parse_question(cell.source))
        except ValueError as error:
            problems.append(str(error))
    return questions, problems


def form_problems(notebook):
    questions, problems = parse_all(notebook)
    for cell in notebook.cells:
        if is_question(cell) and cell.cell_type != "markdown":
            problems.append("A cell tagged `question` must be a Markdown cell.")
        if not is_question(cell) and f"</summary>\n\n{RIGHT}" in cell.source:
            problems.append(f"This cell lacks the tag `question`: {cell.source[:80]}")
    for question in questions:
        if len({option.text for option in question.options}) < len(question.options):
            problems.append(f"Two options are the same in: {question.stem}")
        for option in question.options:
            if option.reply in (RIGHT, WRONG):
                problems.append(f"The reply gives no reason for: {option.text}")
            if MARKDOWN.search(MATHS.sub("", option.text)):
                problems.append(
                    f"JupyterLab shows no Markdown in an option. Use <code> or <em>: {option.text}"
                )
    return problems


def edit_problems(notebook):
    return [
        f"Check this edited question against the outputs, then `refresh`: {cell.source[:80]}"
        for cell in question_cells(notebook)
        if cell.metadata.get(CHECKSUM_KEY) != checksum(cell.source)
    ]


def shown_length(option):
    return len(html.unescape(re.sub(r"</?\w[^>]*>|\\[a-zA-Z]+(?=\w)|[${}]", "", option.text)))


def lengths(question):
    """The right option's length, and the wrong ones'."""
    wrong = [shown_length(option) for option in question.options]
    return wrong.pop(question.right_place), wrong


def winning_guesses(question):
    """The rules that find the right option without reading it."""
    right, wrong = lengths(question)
    rules = {
        f"option {question.right_place + 1}": True,
        "the last option": question.options[-1].is_right,
        "the longest option": right > max(wrong),
        "the shortest option": right < min(wrong),
        "the only hedged option": [bool(HEDGE.search(o.text)) for o in question.options]
        == [option.is_right for option in question.options],
    }
    return [rule for rule, wins in rules.items() if wins]


def guessing_problems(notebook):
    questions, _ = parse_all(notebook)
    problems = []
    for question in questions:
        right, wrong = lengths(question)
        if right > 1.5 * max(wrong) + 10:
            problems.append(f"The right option is far longer than the rest in: {question.stem}")
        if len({bool(REASON.search(option.text)) for option in question.options}) > 1:
            problems.append(f"Give every option a reason, or none, in: {question.stem}")
    if (total := len(questions)) >= FEWEST_FOR_A_PATTERN:
        allowed = min(total // 2, total // 3 + 2)  # chance alone wins about a third
        wins = Counter(rule for question in questions for rule in winning_guesses(question))
        problems += [
            f"Always choosing {rule} gets {count} of {total} right. At most {allowed} may be."
            for rule, count in wins.items()
            if count > allowed
        ]
    return problems

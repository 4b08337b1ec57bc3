"""The concept test. Its notebooks hold no replies: those are in forms/, in the lessons' format."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat

from resampling_course.questions import Question, parse_question, questions_in

LETTERS = "ABCD"
FORMS = {form: Path(__file__).with_name("forms") / f"{form.lower()}.md" for form in "AB"}


def score(
    answers: Mapping[int, str],
    notebook: str | None = None,
    *,
    form: str = "A",
    list_misses: bool = False,
    show_replies: bool = False,
) -> None:
    """Print how many answers are right. Only `list_misses` and `show_replies` say which.

    Copies of the earlier test, whose questions hold their own replies, name their `notebook`.
    """
    questions = dict(enumerate(_read(notebook, form), start=1))
    letters = {number: str(answer).strip(" ().").upper() for number, answer in answers.items()}
    for number, letter in letters.items():
        if number not in questions:
            raise ValueError(
                f"There is no question {number!r}. They run from 1 to {len(questions)}."
            )
        choices = list(LETTERS[: len(questions[number].options)])
        if letter and letter not in choices:
            raise ValueError(
                f"Question {number} needs one of the letters {', '.join(choices)}, "
                f"but has {answers[number]!r}."
            )
    blank = [number for number in questions if not letters.get(number)]
    if blank:  # a score after each single answer would give that answer away
        which = f"question{'s' * (len(blank) > 1)} {_listed(blank)}"
        print(f"You get a score once every question has a letter. Still to do: {which}.")
        return
    missed = [n for n, asked in questions.items() if letters[n] != LETTERS[asked.right_place]]
    print(f"Your score is {len(questions) - len(missed)} out of {len(questions)}.")
    if list_misses and missed:
        print(f"Read the replies to these questions: {_listed(missed)}.")
    if show_replies:
        from IPython.display import Markdown, display

        replies = [_reply(asked, letters[n]) for n, asked in questions.items()]
        display(Markdown("\n\n---\n\n".join(replies)))


def form_sources(form: str) -> list[str]:
    """Each question of a form, with its replies."""
    if form not in FORMS:
        raise ValueError(f'The form must be "A" or "B", but is {form!r}.')
    return re.split(r"\n\n(?=\*\*Question )", FORMS[form].read_text("utf-8").strip())


def without_replies(source: str) -> str:
    """A question as its notebook shows it."""
    question = parse_question(source)
    options = [f"- **{LETTERS[i]}.** {option.text}" for i, option in enumerate(question.options)]
    return f"**{question.lead}** {question.stem}\n\n" + "\n".join(options)


def held_back(cells: Sequence[Any]) -> list[str]:
    """The questions, with their replies, of the form that these cells ask, if they ask one."""
    shown = {cell.source for cell in cells}
    forms = map(form_sources, FORMS)
    return next((form for form in forms if shown.issuperset(map(without_replies, form))), [])


def _read(notebook: str | None, form: str) -> list[Question]:
    if notebook is None:
        return [parse_question(source) for source in form_sources(form)]
    if questions := questions_in(nbformat.read(notebook, as_version=4)):
        return questions
    raise ValueError(f"{notebook} holds no replies. Give the name of the notebook that you are in.")


def _reply(question: Question, letter: str) -> str:
    parts = [f"**{question.lead}** {question.stem}"]
    for place in dict.fromkeys([LETTERS.index(letter), question.right_place]):
        label = "You chose" if LETTERS[place] == letter else "The right answer is"
        option = question.options[place]
        parts += [f"{label} **{LETTERS[place]}.** {option.text}", f"> {option.reply}"]
    return "\n\n".join(parts)


def _listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))

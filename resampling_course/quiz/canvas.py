"""QTI for Canvas, through text2qti's plain-text form.

A Canvas question takes one number, and its random groups are drawn independently. So each part of
a problem is a question of its own, which repeats the story and the data.
"""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import indent

from text2qti.config import Config
from text2qti.err import Text2qtiError
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from resampling_course.questions import Question
from resampling_course.quiz.versions import Number, Problem


def quiz_zip(title: str, versions: Sequence[Sequence[Problem]]) -> bytes:
    entries = []
    for problems in zip(*versions, strict=True):
        for group in zip(*map(_parts, problems), strict=True):
            entries += ["GROUP", *group, "END_GROUP"]
    return _zipped(title, entries, points=entries.count("GROUP"))


def poll_zip(title: str, questions: Mapping[str, Sequence[Question]]) -> bytes:
    entries = [
        _stem(f"{notebook} question {number:02}", question.stem) + _options(question)
        for notebook, own in questions.items()
        for number, question in enumerate(own, start=1)
    ]
    return _zipped(title, entries, points=len(entries))


def _parts(problem: Problem) -> Iterator[str]:
    def stem(letter: str, prompt: str) -> str:
        data = "Copy these data into a text file, and read it with `pd.read_csv`."
        text = "\n\n".join([problem.story, prompt, data, indent(problem.csv, "    ")])
        return _stem(f"{problem.name} ({letter})", text)

    yield stem("a", problem.exact.prompt) + _range(problem.exact)
    yield stem("b", problem.simulated.prompt) + _range(problem.simulated)
    first = f"First work this out for yourself: {problem.simulated.question}"
    yield stem("c", f"{first}\n\n{problem.interpretation.stem}") + _options(problem.interpretation)


def _stem(title: str, text: str) -> str:
    return f"Title: {title}\n{_entry('1.', text)}"


def _range(number: Number) -> str:
    return f"= [{', '.join(number.ends)}]\n"


def _options(question: Question) -> str:
    return "".join(
        _entry("*" * option.is_right + "a)", option.markdown) + _entry("...", option.reply)
        for option in question.options
    )


def _entry(marker: str, text: str) -> str:
    """Indented lines are text to text2qti, whatever they start with."""
    return f"{marker:4}{indent(text, '    ').strip()}\n"


def _zipped(title: str, entries: Sequence[str], points: int) -> bytes:
    heading = [f"Quiz title: {' '.join(title.split())}", "Show correct answers: false"]
    try:
        quiz = Quiz("\n".join([*heading, *entries]), config=Config())
        quiz.points_possible = points  # text2qti would add up every version of a group
        return QTI(quiz).zip_bytes()
    except Text2qtiError as error:
        reason = str(error).splitlines()[-1]
        raise ValueError(f"These questions can't be written for Canvas: {reason}.") from None

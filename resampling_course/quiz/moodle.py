"""Moodle XML. A problem is one "cloze" question, so its three parts share one data file."""

import base64
import re
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from resampling_course.questions import Question
from resampling_course.quiz.markup import FOR_MOODLE
from resampling_course.quiz.versions import Number, Problem


def quiz_xml(title: str, versions: Sequence[Sequence[Problem]]) -> bytes:
    """Each lesson's versions go in one category, from which Moodle draws a random question."""
    root = Element("quiz")
    for problems in zip(*versions, strict=True):
        _add_category(root, title, f"Lesson {problems[0].template.lesson}")
        for problem in problems:
            _add_problem(root, problem)
    return _document(root)


def poll_xml(title: str, questions: Mapping[str, Sequence[Question]]) -> bytes:
    root = Element("quiz")
    for notebook, own in questions.items():
        _add_category(root, title, notebook)
        for number, question in enumerate(own, start=1):
            _add_choice(root, f"{notebook} question {number:02}", question)
    return _document(root)


def _add_category(root: Element, *names: str) -> None:
    path = "/".join(["$course$", *(name.replace("/", "//") for name in names)])
    _add_text(SubElement(root, "question", type="category"), "category", path)


def _add_problem(root: Element, problem: Problem) -> None:
    name = problem.file_name
    options = [
        "=" * option.is_right + f"{_in_cloze(option.markdown)}#{_in_cloze(option.reply)}"
        for option in problem.interpretation.options
    ]
    page = [
        FOR_MOODLE.render(problem.story),
        f'<p>Download your data: <a href="@@PLUGINFILE@@/{name}">{name}</a></p>',
        _numerical("a", problem.exact),
        _numerical("b", problem.simulated),
        FOR_MOODLE.render(f"**(c)** {problem.interpretation.stem}"),
        f"{{1:MULTICHOICE_V:{'~'.join(options)}}}",
    ]
    question = SubElement(root, "question", type="cloze")
    _add_text(question, "name", problem.name)
    text = _add_text(question, "questiontext", "\n".join(page), format="html")
    file = SubElement(text, "file", name=name, path="/", encoding="base64")
    file.text = base64.b64encode(problem.csv.encode()).decode()


def _numerical(letter: str, number: Number) -> str:
    key = f"{number.written(number.value)}:{number.written(number.tolerance, 1)}"
    return FOR_MOODLE.render(f"**({letter})** {number.prompt}") + f"<p>{{1:NUMERICAL:={key}}}</p>"


def _in_cloze(markdown: str) -> str:
    return re.sub(r"[}#~]", r"\\\g<0>", FOR_MOODLE.renderInline(markdown))


def _add_choice(root: Element, name: str, asked: Question) -> None:
    question = SubElement(root, "question", type="multichoice")
    _add_text(question, "name", name)
    _add_text(question, "questiontext", FOR_MOODLE.render(asked.stem), format="html")
    settings = {"single": "true", "shuffleanswers": "false", "answernumbering": "ABCD"}
    for setting, value in settings.items():  # the letters then match the slide's
        SubElement(question, setting).text = value
    for option in asked.options:
        text = FOR_MOODLE.renderInline(option.markdown)
        fraction = "100" if option.is_right else "0"
        answer = _add_text(question, "answer", text, fraction=fraction, format="html")
        _add_text(answer, "feedback", FOR_MOODLE.render(option.reply), format="html")


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _document(root: Element) -> bytes:
    indent(root)
    return tostring(root, encoding="UTF-8", xml_declaration=True)

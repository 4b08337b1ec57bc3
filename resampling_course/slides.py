"""A lesson as a reveal.js deck in one file, laid out by its cells' slide types."""

import html
import re
import sys
from dataclasses import dataclass, field
from importlib import resources, util
from pathlib import Path
from typing import Any

import nbformat
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from resampling_course.exercise_source import LOCAL_LINK
from resampling_course.grading.reports import TEMPLATES
from resampling_course.moving_sliders import is_controls, make_sliders_move
from resampling_course.questions import is_question
from resampling_course.refresh import FOLDED_TAG
from resampling_course.start import write_whole

REVEAL_FILES = {
    "css": "dist/reveal.css",
    "core": "dist/reveal.js",
    "notes": "plugin/notes/notes.js",
}
PICTURE_KINDS = ("image/png", "image/jpeg")
READING_TIME = re.compile(r"About \d+ minutes\.\s*")


@dataclass
class Slide:
    section: str
    is_question: bool = False
    headline: str = ""
    parts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def write_deck(lesson: Path, out: Path, *, moving_sliders: bool = True) -> Path:
    if not all(map(util.find_spec, ("sphinx_revealjs", "ziamath", "mdit_py_plugins"))):
        raise ValueError(
            "Decks need the extra `slides`: in the course's folder, run "
            "`uv sync --extra slides` or `pip install '.[slides]'`."
        )
    notebook = nbformat.read(lesson, as_version=4)
    slides = make_slides(notebook, lesson.name)  # any mistake is told before the slow part
    if moving_sliders:
        try:
            make_sliders_move(notebook, lesson)
        except ValueError as error:
            print(error, file=sys.stderr)
        slides = make_slides(notebook, lesson.name)
    reveal = resources.files("sphinx_revealjs") / "_static" / "revealjs"
    page = TEMPLATES.get_template("deck.html").render(
        title=lesson.stem.replace("_", " "),
        slides=slides,
        code_style=HtmlFormatter().get_style_defs(".highlight"),
        reveal={
            name: (reveal / file)
            .read_text("utf-8")
            .replace("</script", "<\\/script")
            .replace("<!--", "\\x3C!--")
            for name, file in REVEAL_FILES.items()
        },
    )
    write_whole(target := out / f"{lesson.stem}.html", page.encode())
    return target


def make_slides(notebook: Any, name: str) -> list[Slide]:
    slides: list[Slide] = []
    section = ""
    for number, cell in enumerate(notebook.cells, start=1):
        if (kind := _slide_type(cell)) == "skip":
            continue
        try:
            shown, spoken = _content(cell, kind)
        except ValueError as error:
            start = " ".join(cell.source.split())[:40]
            raise ValueError(f'{name}, cell {number} ("{start}"): {error}') from None
        headline = cell.metadata.get("headline", "")
        if not (shown or spoken or headline):
            continue
        if kind == "slide" and cell.cell_type == "markdown" and cell.source.startswith("#"):
            slides.append(Slide(""))
            section = cell.source.splitlines()[0].lstrip("# ")
        elif (
            headline
            or not slides
            or (shown and (kind in ("slide", "subslide") or slides[-1].is_question))
        ):
            slides.append(Slide(section, is_question(cell), headline))
        slides[-1].parts += [shown] if shown else []
        slides[-1].notes += [spoken] if spoken else []
    return slides


def _content(cell: Any, kind: str) -> tuple[str, str]:
    """What a cell puts on a slide, and what it puts in the speaker's notes."""
    points = "\n".join(f"- {point}" for point in cell.metadata.get("points", []))
    if cell.cell_type == "markdown":
        shown, spoken = ("", _text(cell, kind)) if kind == "notes" else (_text(cell, kind), "")
    elif kind != "notes":
        shown, spoken = _code(cell) + _outputs(cell), ""
    elif "headline" in cell.metadata:
        shown, spoken = _outputs(cell), _code(cell)
    else:
        shown, spoken = "", _code(cell) + _outputs(cell)
    return shown + (f'<div class="points">{_markdown(points)}</div>' if points else ""), spoken


def _slide_type(cell: Any) -> str:
    usual = "notes" if cell.cell_type == "markdown" else "subslide"
    kind = cell.metadata.get("slideshow", {}).get("slide_type", usual)
    return "subslide" if is_question(cell) and kind != "skip" else kind


def _text(cell: Any, kind: str) -> str:
    from resampling_course.static_cells import static_markdown

    # A deck travels without the other notebooks, and notes are read with nothing folded.
    text = LOCAL_LINK.sub(r"\1", static_markdown(cell))
    if kind == "notes":
        return _markdown(text.replace("<details>", "<details open>"))
    return _markdown(READING_TIME.sub("", text))


def _markdown(text: str) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    from resampling_course.maths import formula_html

    parser = MarkdownIt().enable("table")
    parser.use(
        dollarmath_plugin, renderer=lambda tex, how: formula_html(tex, not how["display_mode"])
    )
    return parser.render(text)


def _code(cell: Any) -> str:
    """Code that is folded, or that draws, isn't shown."""
    is_folded = FOLDED_TAG in cell.metadata.get("tags", [])
    if is_folded or any(map(_draws, cell.get("outputs", []))) or not cell.source:
        return ""
    return highlight(cell.source, PythonLexer(), HtmlFormatter())


def _outputs(cell: Any) -> str:
    return "".join(_output(output) for output in cell.get("outputs", []) if not is_controls(output))


def _draws(output: Any) -> bool:
    data = output.get("data", {})
    return any(kind in data for kind in PICTURE_KINDS) or "<script" in data.get("text/html", "")


def _output(output: Any) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return f'<div class="html-output" data-prevent-swipe>{data["text/html"]}</div>'
    if "text/markdown" in data:
        return _markdown(data["text/markdown"])
    for kind in PICTURE_KINDS:
        if kind in data:
            alt = html.escape(output.metadata.get(kind, {}).get("alt", ""))
            return f'<img alt="{alt}" src="data:{kind};base64,{html.escape(data[kind])}">'
    if text := output.get("text") or data.get("text/plain"):
        return f'<pre class="output">{html.escape(text.rstrip())}</pre>'
    return ""

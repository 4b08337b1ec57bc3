"""A Markdown cell as the site and the decks show it, away from JupyterLab."""

from typing import Any
from urllib.parse import quote

from resampling_course.maths import formula_html
from resampling_course.questions import Option, is_question, parse_question


def static_markdown(cell: Any) -> str:
    """The cell's Markdown, with its pasted images inside it and its question laid out."""
    text = _question(cell) if is_question(cell) else cell.source
    for name, bundle in cell.get("attachments", {}).items():
        kind, encoded = next(iter(bundle.items()))
        for spelling in (name, quote(name)):
            text = text.replace(f"attachment:{spelling}", f"data:{kind};base64,{encoded}")
    return text


def _question(cell: Any) -> str:
    question = parse_question(cell.source)
    options = [
        _option(option, letter) for option, letter in zip(question.options, "ABCD", strict=False)
    ]
    parts = ['<div class="question">', f"**{question.lead}** {question.stem}", *options, "</div>"]
    return "\n\n".join(parts)


def _option(option: Option, letter: str) -> str:
    # Markdown parsers pass a line of HTML through as it is, so its maths is drawn here.
    text = option.as_html(lambda latex: formula_html(latex, True)).replace("\n", " ")
    verdict = "right" if option.is_right else "wrong"
    return (
        f'<details class="{verdict}"><summary><b class="letter">{letter}</b> '
        f"<span>{text}</span></summary>\n\n{option.reply}\n\n</details>"
    )

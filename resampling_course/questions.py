"""The lessons' multiple-choice questions: Markdown cells tagged `question`.

**A bold lead.** The stem?

<details><summary>An option</summary>

**No.** Why not. The right option's reply starts with **Yes.**

</details>
"""

import hashlib
import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

RIGHT = "**Yes.**"
WRONG = "**No.**"
CHECKSUM_KEY = "question_checksum"
OPTION = re.compile(
    r"<details>\s*<summary>(?P<text>[^\n]+)</summary>\n\n(?P<reply>.+?)\n\n</details>\s*", re.DOTALL
)
# The parts of an option that are not plain words. No formula starts within <code>.
NOT_WORDS = re.compile(
    r"(?P<code><code>)(?P<inside>.*?)</code>|(?P<kept></?[a-zA-Z][^>]*>|&#?\w+;)"
    r"|\$(?P<maths>.+?)(?<!\\)\$|\\?(?P<dollar>\$)"
)
# What one Markdown parser or another would act on.
MARKDOWN_SIGN = re.compile(
    r"""&(?!#?\w+;)|[][\\`*_<>~|$'"]|^[#+-]|(?<=-)-|(?<=\d)[.)](?= )|(?<=\.)\."""
)


@dataclass(frozen=True)
class Option:
    text: str  # HTML with $maths$, since JupyterLab reads no Markdown within <summary>
    reply: str  # Markdown, from its **Yes.** or **No.** on

    @property
    def is_right(self) -> bool:
        return self.reply.startswith(RIGHT)

    def as_html(self, formula: Callable[[str], str]) -> str:
        """The text as HTML that a Markdown parser leaves alone. `formula` is given the LaTeX."""
        parts = []
        end = 0
        for found in NOT_WORDS.finditer(self.text):
            parts.append(_as_words(self.text[end : found.start()]))
            end = found.end()
            if found["maths"]:
                parts.append(formula(html.unescape(found["maths"])))
            elif found["code"]:
                parts.append(f"<code>{_as_words(found['inside'])}</code>")
            else:
                parts.append(found["kept"] or _as_words("$"))
        return "".join([*parts, _as_words(self.text[end:])])

    @property
    def markdown(self) -> str:
        return self.as_html(lambda latex: f"${latex}$")


def _as_words(text: str) -> str:
    return MARKDOWN_SIGN.sub(lambda sign: f"&#{ord(sign[0])};", text)


@dataclass(frozen=True)
class Question:
    lead: str  # such as "Choose one before you go on.", without its asterisks
    stem: str  # Markdown
    options: tuple[Option, ...]

    @property
    def right_place(self) -> int:
        """The index of the right option."""
        return [option.is_right for option in self.options].index(True)


def is_question(cell: Any) -> bool:
    return "question" in cell.metadata.get("tags", [])


def questions_in(notebook: Any) -> list[Question]:
    return [parse_question(cell.source) for cell in notebook.cells if is_question(cell)]


def parse_question(source: str) -> Question:
    """Raises a ValueError that quotes the question's start, and says what is wrong with it."""
    try:
        return _parse(source.strip())
    except ValueError as error:
        start = " ".join(source.split())[:80]
        raise ValueError(f'The question "{start}..." {error}') from None


def checksum(source: str) -> str:
    """`refresh` stores this beside a question, so that the tests notice a later edit."""
    return hashlib.sha256(source.encode()).hexdigest()[:8]


def _parse(source: str) -> Question:
    opening, *pieces = re.split(r"(?=<details>)", source)
    lead_and_stem = re.fullmatch(r"\*\*(.+?)\*\*\s+(\S.*)", opening, re.DOTALL)
    if not lead_and_stem:
        raise ValueError("must start with a bold lead, followed by its stem.")
    options = tuple(_parse_option(piece, place) for place, piece in enumerate(pieces, start=1))
    if len(options) not in (3, 4):
        raise ValueError(f"needs three or four options, but has {len(options)}.")
    if (n_right := sum(option.is_right for option in options)) != 1:
        raise ValueError(f"needs one reply that starts with {RIGHT}, but has {n_right}.")
    return Question(lead_and_stem[1], lead_and_stem[2].strip(), options)


def _parse_option(piece: str, place: int) -> Option:
    match = OPTION.fullmatch(piece)
    if not match:
        raise ValueError(
            f"must write option {place} as <details><summary>option</summary>, a blank line, "
            "the reply, a blank line and </details>, with no other text after it."
        )
    if not match["reply"].startswith((RIGHT, WRONG)):
        raise ValueError(f"must start the reply to option {place} with {RIGHT} or {WRONG}")
    return Option(match["text"].strip(), match["reply"].strip())

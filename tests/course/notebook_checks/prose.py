"""Every decimal and percentage in the prose must be a rounding of a number in the notebook.

A figure from the literature is marked: <span class="cited">0.9555</span>. A number that is made
up, as for a wrong option, is marked too: <span class="invented">0.5</span>.
"""

import re
from decimal import Decimal

from helpers.teaching.figure_text import CHECKSUM_PREFIX
from tests.course.notebook_checks.structure import alt_text, code_cells, outputs, text_of

NUMBER = re.compile(
    r"(?P<sign>(?<![\w)\]}%])-)?(?<![\d.])(?<![A-Za-z_])"
    r"(?P<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+)(?!\.?\d)"
    r"(?:e(?P<exponent>[-+]?\d+))?(?P<percent>\s?(?:%|per ?cent\b))?"
)
NOT_CLAIMS = re.compile(
    r'<span class="(?:cited|invented)">.*?</span>|\]\([^)]*\)|https?://\S+', re.DOTALL
)
FENCED = re.compile(r"```(?:r|text|python)\n.*?```", re.DOTALL)
POWER_OF_TEN = re.compile(r"\s*(?:×|\\times)\s*10\^\{?(-?\d+)\}?")
UNCOMPUTED = re.compile(rf"{CHECKSUM_PREFIX}|1\. What was random")  # the diagram is prose too
STRING_OR_COMMENT = re.compile(
    r"""'''.*?'''|\"\"\".*?\"\"\"|"[^"\n]*"|'[^'\n]*'|#[^\n]*""", re.DOTALL
)


def numbers_in(text):
    """Yield each number's match, its value, and the size of its last digit."""
    text = text.replace("−", "-").replace("\\%", "%").replace("{,}", ",")
    for match in NUMBER.finditer(POWER_OF_TEN.sub(r"e\1", text)):
        value = Decimal((match["sign"] or "") + match["digits"].replace(",", ""))
        value = value.scaleb(int(match["exponent"] or 0) - (2 if match["percent"] else 0))
        yield match, value, Decimal(1).scaleb(value.as_tuple().exponent)


def evidence(notebook):
    """Printed numbers with their precision, and the exact numbers of the code."""
    found = set()
    for _, output in outputs(notebook):
        lines = [line for line in text_of(output).splitlines() if not UNCOMPUTED.search(line)]
        found |= {(value, step) for _, value, step in numbers_in("\n".join(lines))}
    for cell in notebook.cells:  # another test holds that R printed these
        for block in FENCED.findall(cell.source):
            found |= {(value, step) for _, value, step in numbers_in(block)}
    for cell in code_cells(notebook):
        code = re.sub(r"(?<=\d)_(?=\d)", "", STRING_OR_COMMENT.sub("", cell.source))
        for match, value, _ in numbers_in(code.replace("%", "").replace(",", ", ")):
            found.add((value, Decimal(0)))
            if match["digits"] in ("2.5", "97.5"):  # np.percentile takes percentages
                found |= {(value / 100, Decimal(0)), (Decimal("0.95"), Decimal(0))}
    if any(value == Decimal("0.95") for value, _ in found):  # what a 95% interval leaves out
        found |= {(Decimal("0.05"), Decimal(0)), (Decimal("0.025"), Decimal(0))}
    return found


def unsupported_numbers(notebook):
    known = evidence(notebook)
    passages = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    passages += [alt_text(output) for _, output in outputs(notebook)]
    for cell in notebook.cells:
        passages += [cell.metadata.get("headline", ""), *cell.metadata.get("points", [])]
    problems = []
    for passage in passages:
        for match, value, step in numbers_in(NOT_CLAIMS.sub(" ", passage)):
            is_claim = "." in match["digits"] or match["percent"]
            if is_claim and not any(
                their_step <= step and abs(theirs - value) <= step / 2
                for theirs, their_step in known
            ):
                around = match.string[max(0, match.start() - 40) : match.end() + 20]
                problems.append(f"Nothing supports {match[0]} in: ...{' '.join(around.split())}...")
    return problems

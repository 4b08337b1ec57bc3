"""Which exercise sets a learner has begun and solved, read from their saved notebooks."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from helpers.teaching.assert_tests import CHECK_CALL, problem_asserted_by
from helpers.teaching.judging import RIGHT, TOO_SLOW, WRONG
from resampling_course.stamps import optional_in
from resampling_course.working_folder.finding import is_working_folder
from resampling_course.working_folder.record import Version, read_record

BEGIN = re.compile(r"^hp\.begin\(", re.MULTILINE)
# `hp.check` prints "✓ name: ...", and `hp.progress` prints "✓ 1. name: ...".
VERDICT = re.compile(rf"^([{RIGHT}{WRONG}{TOO_SLOW}]) (?:\d+\. )?([\w-]+):", re.MULTILINE)


@dataclass(frozen=True)
class Standing:
    name: str
    state: str  # "solved", "begun", "not begun" or "can't be read"
    n_right: int = 0
    n_problems: int = 0


def standings(folder: Path) -> list[Standing]:
    """One for each set, and for each other copy of a set, such as a hand-out, that holds work."""
    if not is_working_folder(folder):
        raise ValueError(
            f"There is no course in {folder}. Name your folder, or run `resampling-course start`."
        )
    handed_out = read_record(folder).files
    found = []
    for name in _notebook_names(folder):
        is_original = Path(name).parent == Path("exercises") and name in handed_out
        try:
            standing = _standing(name, (folder / name).read_bytes(), handed_out.get(name))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            found.append(Standing(name, "can't be read"))
            continue
        if standing and (is_original or standing.state != "not begun"):
            found.append(standing)
    return found


def report(found: list[Standing]) -> str:
    width = max((len(standing.name) for standing in found), default=0)
    lines = []
    for standing in found:
        line = f"{standing.name:<{width}}  {standing.state}"
        if standing.state in ("solved", "begun"):
            line += f", {standing.n_right} of {standing.n_problems} right"
        lines.append(line)
    states = [standing.state for standing in found]
    lines += [
        "",
        f"{states.count('solved')} solved, {states.count('begun')} begun, "
        f"{states.count('not begun')} not begun.",
        "This counts the checks as you last ran and saved them.",
        "Written answers and optional problems are not counted.",
    ]
    return "\n".join(lines)


def _notebook_names(folder: Path) -> Iterator[str]:
    for path in sorted(folder.rglob("*.ipynb")):
        name = path.relative_to(folder)
        if not any(part.startswith(".") or part == "solutions" for part in name.parts):
            yield name.as_posix()


def _standing(name: str, content: bytes, handed_out: Version | None) -> Standing | None:
    """None for a notebook that is no exercise set."""
    cells = [cell for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
    code = "\n".join("".join(cell["source"]) for cell in cells)
    problems = {problem for cell in cells for problem in _problems_of(cell)} - optional_in(code)
    if not problems or not BEGIN.search(code):
        return None
    marks = _latest_marks(cells)
    n_right = sum(marks.get(problem) == RIGHT for problem in problems)
    # Some sets begin with a faulty draft, whose check fails before the learner has touched it.
    begun = Version.of(content).source != handed_out.source if handed_out else bool(marks)
    if n_right == len(problems):
        state = "solved"
    elif begun or n_right:
        state = "begun"
    else:
        state = "not begun"
    return Standing(name, state, n_right, len(problems))


def _latest_marks(cells: list[Any]) -> dict[str, str]:
    """A problem has a verdict below its test, and may have another from `hp.progress`.

    Cells are numbered afresh at each restart, so the highest number may be yesterday's. The
    verdict that belongs to an answer is the first to come after the answer's own number.
    """
    verdicts: dict[str, list[tuple[int, str]]] = defaultdict(list)
    answered_at: dict[str, int] = {}
    previous = 0
    for cell in cells:
        number = cell.get("execution_count") or 0
        answered_at |= dict.fromkeys(_problems_of(cell), previous)
        previous = number
        for mark, problem in _verdicts_below(cell):
            verdicts[problem].append((number, mark))
    marks = {}
    for problem, given in verdicts.items():
        since = [verdict for verdict in given if verdict[0] > answered_at.get(problem, 0)]
        _, marks[problem] = min(since, default=max(given))
    return marks


def _problems_of(cell: Any) -> list[str]:
    asserted = problem_asserted_by(cell)
    return [asserted] if asserted else CHECK_CALL.findall("".join(cell["source"]))


def _verdicts_below(cell: Any) -> list[tuple[str, str]]:
    if (problem := problem_asserted_by(cell)) and cell.get("execution_count"):
        failed = any(output["output_type"] == "error" for output in cell["outputs"])
        return [(WRONG if failed else RIGHT, problem)]
    return VERDICT.findall("".join("".join(out.get("text", "")) for out in cell["outputs"]))

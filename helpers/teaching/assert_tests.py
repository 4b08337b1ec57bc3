"""An instructor's problems that are tested by `assert` lines in the notebook, with no check."""

import json
import os
import re
from pathlib import Path
from typing import Any

CHECK_CALL = re.compile(r"""^hp\.check\(\s*["'](\w+)["']\s*\).*$""", re.MULTILINE)
ASSERTION = re.compile(r"^[^#\n]*assert", re.MULTILINE)


def problem_asserted_by(cell: Any) -> str | None:
    """The ID of a test cell that has no check, but has asserts that the learner can see."""
    marking = cell.get("metadata", {}).get("nbgrader", {})
    code = "".join(cell["source"])
    is_test = cell["cell_type"] == "code" and marking.get("grade") and not marking.get("solution")
    if is_test and ASSERTION.search(code) and not CHECK_CALL.search(code):
        return marking.get("grade_id")
    return None


def saved_tests(set_name: str) -> dict[str, str | None]:
    """The open notebook's problems, in order, each with its asserts or else None.

    A kernel can't see its notebook's cells, so this reads the file. Jupyter says what that is
    called, in case the learner has renamed it.
    """
    names = Path(os.environ.get("JPY_SESSION_NAME", "")).name, f"{set_name}.ipynb"
    saved = [name for name in names if name.endswith(".ipynb") and os.path.isfile(name)]
    tests: dict[str, str | None] = {}
    for cell in json.loads(Path(saved[0]).read_bytes())["cells"] if saved else []:
        code = "".join(cell["source"])
        if problem := problem_asserted_by(cell):
            tests[problem] = code
        elif cell["cell_type"] == "code":
            tests |= dict.fromkeys(CHECK_CALL.findall(code))
    return tests

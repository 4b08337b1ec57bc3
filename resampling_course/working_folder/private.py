"""What a student may see of an instructor's private copy.

The wheel's build runs this file before anything is installed, so it imports no other package.
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import Any

HIDDEN_TESTS = b"BEGIN HIDDEN TESTS"
MARK_SCHEME = b"BEGIN MARK SCHEME"
# nbgrader's markers. A region that is never closed runs to the end, so that a slip hides too much.
PRIVATE_REGION = re.compile(
    r"^[^\n]*BEGIN (HIDDEN TESTS|MARK SCHEME).*?(END \1[^\n]*\n?|\Z)", re.DOTALL | re.MULTILINE
)
KEPT_BACK = (
    "# Solutions kept back\n\n"
    "This set counts for marks, so your instructor has not handed out its solutions."
)


def for_students(path: PurePath, content: bytes) -> bytes:
    """The file without hidden tests or mark schemes. Any other file is returned as it is."""
    if HIDDEN_TESTS not in content and MARK_SCHEME not in content:
        return content
    if path.suffix != ".ipynb":
        return PRIVATE_REGION.sub("", content.decode("latin-1")).encode("latin-1")
    try:
        notebook = json.loads(content)
    except ValueError as error:
        raise ValueError(f"{path} is damaged, so its private parts can't be removed.") from error
    if HIDDEN_TESTS in content and "solutions" in path.parts:
        # A hidden test is of no use to an instructor if the student can read the answer.
        notice = {"cell_type": "markdown", "id": "kept-back", "metadata": {}, "source": KEPT_BACK}
        notebook |= {"cells": [notice], "nbformat_minor": 5}
    for cell in notebook["cells"]:
        _clear_private_regions(cell)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def _clear_private_regions(cell: dict[str, Any]) -> None:
    cell["source"], n_regions = PRIVATE_REGION.subn("", "".join(cell["source"]))
    if not n_regions:
        return
    if "outputs" in cell:
        cell["outputs"] = []
    for name in list(cell.get("attachments", {})):
        if f"attachment:{name}" not in cell["source"]:
            del cell["attachments"][name]


def own_files(exercises: Path, named_in: str | None = None) -> dict[str, Path]:
    """The instructor's data and modules, by the path at which a notebook reads them.

    They lie beside the solutions, or else in `exercises/`. Given a text, only those that it
    names are returned, or whose folder or module it names.
    """
    files = {}
    for folder in exercises, exercises / "solutions":
        for path in sorted(folder.rglob("*")):
            parts = path.relative_to(folder).parts
            is_ours = parts[0] in ("checks", "solutions") or path.suffix == ".ipynb"
            is_litter = any(part.startswith((".", "__pycache__")) for part in parts)
            if path.is_file() and not is_ours and not is_litter:
                files["/".join(parts)] = path
    if named_in is None:
        return files
    return {name: path for name, path in files.items() if _is_named(name, named_in)}


def files_for_self_study(root: Path) -> dict[str, list[Path]]:
    """For each set whose questions students get, the instructor's files that those questions read.

    A set with no copy for self-study, such as an exam, brings none. Paths start from `root`.
    """
    exercises = root / "exercises"
    if not own_files(exercises):
        return {}
    found = {}
    for path in sorted(exercises.glob("*.ipynb")):
        notebook = json.loads(for_students(path.relative_to(root), path.read_bytes()))
        text = "\n".join("".join(cell["source"]) for cell in notebook["cells"])
        if (checks := exercises / "checks" / f"{path.stem}.py").is_file():
            text += for_students(checks, checks.read_bytes()).decode()
        found[path.stem] = copies_of(own_files(exercises, named_in=text), root)
    return found


def copies_of(names: Iterable[str], root: Path) -> list[Path]:
    """A file lies beside the solutions, beside the copy for self-study, or in both places."""
    folders = Path("exercises"), Path("exercises", "solutions")
    places = [folder / name for name in names for folder in folders]
    return [place for place in places if (root / place).is_file()]


def _is_named(file: str, text: str) -> bool:
    top = file.split("/")[0]
    patterns = [
        rf"(?<![\w-]){re.escape(file)}(?![\w-])",
        rf"""["']{re.escape(top)}(/?["']|/[^"']*[*{{])""",  # its folder, or a pattern in it
    ]
    if file.endswith(".py"):
        patterns.append(rf"(?m)^\s*(import|from) {re.escape(top.removesuffix('.py'))}\b")
    return any(re.search(pattern, text) for pattern in patterns)

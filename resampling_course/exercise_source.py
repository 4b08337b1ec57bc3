"""An exercise as its author wrote it, in nbgrader's format, and the learner's copy of it."""

import copy
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat

from helpers.teaching.assert_tests import CHECK_CALL as CHECK_CALL
from helpers.teaching.assert_tests import problem_asserted_by
from resampling_course.refresh import find_notebooks, write_notebook
from resampling_course.stamps import STAMP, digest, first_release, optional_in, text_digest
from resampling_course.start import write_whole
from resampling_course.working_folder.private import own_files

SOLUTION_ONLY = "solution-only"  # the tag of cells that explain a solution
CODE_STUB = "raise NotImplementedError  # replace this line with your code"
# A double-click opens the cell, but leaves JupyterLab taking keys as commands.
TEXT_STUB = "*Click here once, press Enter, and replace this line with your answer.*"
LETTER_STUB = '"?"  # put the letter of your choice between the quotes'
NUMBER_STUB = "...  # put your number in place of the dots"
ONE_ASSIGNMENT = re.compile(r"""(\w+) = (?:(?P<letter>["'][a-z]["'])|-?[\d_.]+)""")
LOCAL_LINK = re.compile(r"\[([^\]]*)\]\((?!https?:)[^)]*\.ipynb\)")
BEGIN_CALL = re.compile(r"""^hp\.begin\(\s*["']([^"']+)["']\s*[,)]""", re.MULTILINE)
# Looser than nbgrader's own markers, so that one with a slip in it is still noticed.
PRIVATE_MARKER = re.compile(
    r"^[ \t]*[#=]+\s*(begin|end)[\s_]*(hidden[\s_]*test|solution|mark[\s_]*scheme).*",
    re.IGNORECASE | re.MULTILINE,
)


def marking(cell: Any) -> dict[str, Any]:
    found = cell.get("metadata", {}).get("nbgrader")
    return found if isinstance(found, dict) else {}


def is_answer(cell: Any) -> bool:
    return bool(marking(cell).get("solution"))


def is_test(cell: Any) -> bool:
    return bool(marking(cell).get("grade")) and not is_answer(cell) and cell.cell_type == "code"


def is_solution_only(cell: Any) -> bool:
    return SOLUTION_ONLY in cell.get("metadata", {}).get("tags", [])


@dataclass(frozen=True)
class Exercise:
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def folder(self) -> Path:
        """`exercises/`, where the learner's copy lies."""
        return self.path.parent.parent

    @cached_property
    def checks(self) -> Path:
        """The file that the notebook's `hp.begin` names. A copied set may share its original's."""
        begun = BEGIN_CALL.search("\n".join(cell.source for cell in self.source.cells))
        return self.folder / "checks" / f"{begun[1] if begun else self.name}.py"

    @cached_property
    def source(self) -> Any:
        """The notebook without its explanations. Solutions and hidden tests are still in it."""
        notebook = nbformat.read(self.path, as_version=4)
        notebook.cells = [cell for cell in notebook.cells if not is_solution_only(cell)]
        ids = [
            marking(cell)["grade_id"] for cell in notebook.cells if marking(cell).get("grade_id")
        ]
        if twice := sorted({name for name in ids if ids.count(name) > 1}):
            raise ValueError(
                f"{self.path.name} uses the cell IDs {twice} twice. Give each its own."
            )
        return notebook

    @cached_property
    def points(self) -> dict[str, float]:
        """The points of each problem, checked or written, by its `grade_id`."""
        graded = [marking(cell) for cell in self.source.cells if marking(cell).get("grade")]
        return {marks["grade_id"]: marks.get("points", 0) for marks in graded}

    @cached_property
    def optional(self) -> frozenset[str]:
        """The checks that earn no points, except in a hand-out from before they were optional."""
        return optional_in("\n".join(c.source for c in self.source.cells if c.cell_type == "code"))

    @cached_property
    def version(self) -> str:
        """It changes with what decides a mark: the points, the tests and the checks."""
        tests = [cell.source for cell in self.source.cells if is_test(cell)]
        checks = self.checks.read_text("utf-8") if self.checks.is_file() else ""
        return digest([self.points, tests, checks, *sorted(self.optional)])

    def own_files(self, named_in: Any = None) -> dict[str, Path]:
        """Given a notebook, only those of the instructor's files that it or its checks name."""
        if named_in is None:
            return own_files(self.folder)
        text = "\n".join(cell.source for cell in named_in.cells)
        text += self.checks.read_text("utf-8") if self.checks.is_file() else ""
        return own_files(self.folder, named_in=text)

    @cached_property
    def for_learner(self) -> Any:
        try:
            from nbgrader import preprocessors
        except ImportError:
            raise ValueError(
                "This needs nbgrader. Install the extra `instructor`: in the course's folder, "
                "run `uv sync --extra instructor` or `pip install '.[instructor]'`."
            ) from None
        notebook = copy.deepcopy(self.source)
        for step in (
            preprocessors.ClearSolutions(code_stub={"python": CODE_STUB}, text_stub=TEXT_STUB),
            preprocessors.ClearHiddenTests(),
            preprocessors.ClearMarkScheme(),
            preprocessors.LockCells(),
            preprocessors.ClearOutput(),
        ):
            try:
                notebook, _ = step.preprocess(notebook, {})
            except RuntimeError as error:
                raise ValueError(f"{self.path.name} is marked up wrongly: {error}") from None
        _open_the_answers(self.source.cells, notebook.cells)
        for cell in notebook.cells:
            if marker := PRIVATE_MARKER.search(cell.source):
                raise ValueError(
                    f"{self.path.name} is marked up wrongly: students would see what goes with "
                    f"{marker[0].strip()!r}. Write each marker in capitals, as in "
                    "### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS."
                )
            if problem_asserted_by(cell):  # Run All must go on, as it does after a check
                cell.metadata["tags"] = [*cell.metadata.get("tags", []), "raises-exception"]
            if is_answer(cell):
                cell.pop("attachments", None)  # pictures pasted into a model answer
            if cell.cell_type == "markdown":  # the learner's copy lies one folder higher
                cell.source = cell.source.replace("](../", "](")
        notebook.cells[0].source = notebook.cells[0].source.replace("# Solutions", "# Exercises", 1)
        notebook.metadata[STAMP] = {"exercise": self.name, "problems": self.points}
        return notebook

    def for_self_study(self) -> Any:
        notebook = copy.deepcopy(self.for_learner)
        link = f"Once you have tried, read the [worked solutions](solutions/{self.path.name})."
        notebook.cells.append(nbformat.v4.new_markdown_cell(link, id="to-solutions"))
        notebook.metadata[STAMP]["text"] = text_digest(notebook)
        return notebook


def _open_the_answers(solved: list[Any], stubbed: list[Any]) -> None:
    """Outside a function a stub would stop Run All, and `hp.check` can say what is missing."""
    checked: list[str] = []  # by the next test
    for solution, cell in reversed(list(zip(solved, stubbed, strict=True))):
        if is_test(cell):
            checked = CHECK_CALL.findall(cell.source)
        elif checked and is_answer(cell) and cell.cell_type == "code":
            choice = ONE_ASSIGNMENT.fullmatch(re.sub("#.*", "", solution.source).strip())
            if choice and choice[1] in checked:
                cell.source = f"{choice[1]} = {LETTER_STUB if choice['letter'] else NUMBER_STUB}"
            else:
                cell.source = re.sub(f"(?m)^{re.escape(CODE_STUB)}", "", cell.source)


def find_exercises(course: Path, names: list[str] | None = None) -> list[Exercise]:
    folder = course / "exercises" / "solutions"
    if not folder.is_dir():
        raise ValueError(f"{course} has no exercises/solutions folder. Name a copy of the course.")
    paths = sorted(folder.glob("*.ipynb")) if names is None else find_notebooks(names, folder)
    return [Exercise(path) for path in paths]


def write_learner_copy(exercise: Exercise) -> Path:
    target = exercise.folder / exercise.path.name
    fresh = exercise.for_self_study()
    if target.exists():
        present = nbformat.read(target, as_version=4)
        stamp = present.metadata.get(STAMP) or first_release().get(exercise.name, {})
        if text_digest(present) not in (stamp.get("text"), text_digest(fresh)):
            raise ValueError(
                f"{target} was edited, and may hold someone's work. "
                "Rename or delete it to get a fresh copy."
            )
    write_notebook(fresh, target)
    for name, path in exercise.own_files(named_in=fresh).items():
        beside = exercise.folder / name
        if not beside.exists() or beside.stat().st_mtime < path.stat().st_mtime:
            write_whole(beside, path.read_bytes())
    return target

"""Adds the course's own checks to every notebook that nbval collects."""

import json
import os

import nbformat
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

from tests.course.notebook_checks import prose, questions, structure
from tests.reference.lessons_in_r import PAGE, stored_path

CHECKS = {
    "run in order": structure.order_problems,
    "no cell exempt": structure.exemption_problems,
    "clean outputs": structure.output_problems,
    "figures described": structure.figure_problems,
    "numbers in the prose": prose.unsupported_numbers,
    "cells folded": structure.folding_problems,
    "questions well formed": questions.form_problems,
    "questions unchanged": questions.edit_problems,
    "answers not guessable": questions.guessing_problems,
}
VERIFY_SLIDERS = "from helpers.teaching.sliders import verify_all; verify_all()"


def pytest_configure():
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests themselves fill the cores


class NotebookCheck(pytest.Item):
    def runtest(self):
        if problems := CHECKS[self.name](self.parent.nb):
            pytest.fail("\n".join(problems), pytrace=False)

    def reportinfo(self):
        return self.path, 0, f"{self.path.name}::{self.name}"


def lesson_checks(notebook_path):
    """Where the asserts of notebooks/NN_name.ipynb are kept, if it has any."""
    folder = notebook_path.parent.parent / "tests" / "course" / "lesson_checks"
    return folder / f"{notebook_path.stem}.py"


def last_cells(notebook_path):
    """The code to run in a notebook's kernel, in the state that a learner has after Run All."""
    sources = {"sliders": VERIFY_SLIDERS}
    checks = lesson_checks(notebook_path)
    if notebook_path.parent.name == "notebooks" and checks.exists():
        from_r = stored_path(notebook_path)
        in_r = json.loads(from_r.read_bytes())["values"] if from_r.exists() else {}
        sources["lesson checks"] = f"in_r = {in_r}\n{checks.read_text('utf-8')}"
    return sources


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        for name, source in last_cells(collector.path).items():
            must_be_silent = name == "sliders"  # what a redraw prints would reach nobody
            report.result.append(
                IPyNbCell.from_parent(
                    collector,
                    name=name,
                    cell_num=len(report.result),
                    cell=nbformat.v4.new_code_cell(source, execution_count=0),
                    options={"check": must_be_silent, "skip": False, "check_exception": False},
                )
            )
        if collector.path != PAGE:  # it repeats the lessons, whose outputs support its numbers
            report.result += [NotebookCheck.from_parent(collector, name=name) for name in CHECKS]
    return report

"""Each way of spoiling a notebook turns the tests red, and by the check meant for it."""

import copy
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.core.datasets import COURSE_ROOT
from helpers.teaching.figure_text import describe
from resampling_course.refresh import refresh
from tests.course.notebook_checks.prose import unsupported_numbers
from tests.course.test_questions import ask

CODE = [
    'import helpers as hp\nhp.set_up()\nlevel = 3\nprint(f"{2 / 3:.3f}")',
    'hp.axes("A line").plot([1, 2, 4, 8])\nhp.show("A rising line.")',
    'def draw(n=2):\n    hp.axes().plot([level, 1 / n])\nhp.slider(draw, "A line.", n=[1, 2, 3])',
    "unused = 0",
]
QUESTION = ask("It is 0.67.", 'It is <span class="invented">0.12</span>.', "It is more.")


def edit(place, old, new):
    def change(notebook):
        assert old in notebook.cells[place].source
        notebook.cells[place].source = notebook.cells[place].source.replace(old, new)

    return change


def clear(notebook):
    for cell in notebook.cells[: len(CODE)]:
        cell.update(outputs=[], execution_count=None)


SPOILERS = {
    "sound": (lambda _: None, set()),
    "printed_number": (lambda nb: nb.cells[0].outputs[0].update(text="0.668\n"), {"Cell 0"}),
    "cleared": (clear, {"run in order", "numbers in the prose"}),
    "lesson_assert": (edit(3, "unused = 0", "unused = 1"), {"lesson checks"}),
    "unfolded": (lambda nb: nb.cells[1].metadata.pop("jupyter"), {"cells folded"}),
    "question_reworded": (edit(5, "more", "less"), {"questions unchanged"}),
    "question_number": (edit(5, "0.67", "0.68"), {"questions unchanged", "numbers in the prose"}),
    "question_unanswerable": (
        edit(5, "**Yes.**", "**No.**"),
        {"questions unchanged", "questions well formed"},
    ),
    "out_of_order": (lambda nb: nb.cells[3].update(execution_count=9), {"run in order"}),
    "plotted_data": (edit(1, "2, 4", "2.1, 4"), {"Cell 1"}),
    "prose": (edit(4, "0.67", "0.66"), {"numbers in the prose"}),
    "slider_low_end": (edit(2, "1 / n", "0.5 + 0 / (n - 1)"), {"sliders"}),
    "slider_high_end": (edit(2, "1 / n", "0.5 + 0 / (n - 3)"), {"sliders"}),
    "slider_variable_reused": (edit(3, "unused", "level"), {"sliders"}),
    "exempted": (edit(3, "unused", "# NBVAL_SKIP\nunused"), {"no cell exempt"}),
    "picture_removed": (
        lambda nb: nb.cells[1].outputs[0].data.pop("image/png"),
        {"figures described"},
    ),
}


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    """The names of the failed checks of each spoilt notebook, from one real run of pytest."""
    root = tmp_path_factory.mktemp("spoilt")
    (folder := root / "notebooks").mkdir()
    (checks := root / "tests" / "course" / "lesson_checks").mkdir(parents=True)
    for name in ("sound", "lesson_assert"):
        (checks / f"{name}.py").write_text("assert level == 3\nassert unused == 0\n")
    cells = [*map(new_code_cell, CODE), new_markdown_cell("About 0.67, or 67%."), QUESTION]
    cells[1].metadata.tags = ["hide-input"]
    nbformat.write(new_notebook(cells=cells), folder / "sound.ipynb")
    refresh(folder / "sound.ipynb")
    sound = nbformat.read(folder / "sound.ipynb", as_version=4)
    for name, (spoil, _) in SPOILERS.items():
        spoil(notebook := copy.deepcopy(sound))
        nbformat.write(notebook, folder / f"{name}.ipynb")
    options = [
        "-c",
        COURSE_ROOT / "pyproject.toml",
        "-n0",
        "--rootdir",
        folder,
        "--junitxml",
        folder / "report.xml",
    ]
    subprocess.run(
        [sys.executable, "-m", "pytest", *options, folder], cwd=COURSE_ROOT, capture_output=True
    )
    found = {}
    for case in ElementTree.parse(folder / "report.xml").iter("testcase"):
        failed = found.setdefault(case.get("classname").removesuffix(".ipynb"), set())
        if case.find("failure") is not None or case.find("error") is not None:
            failed.add(case.get("name"))
    return found


@pytest.mark.parametrize("name", SPOILERS)
def test_a_spoilt_notebook_fails(name, failures):
    assert failures[name] == SPOILERS[name][1]


@pytest.mark.parametrize(
    ("prose", "supported"),
    [
        ("0.78 and 0.776 and 77.6% and 78%", True),
        ("0.7764", False),
        ("0.77", False),
        ("−0.78", False),
        ("from 0.78-0.78", True),
        ("1,234.5 and $-2.5\\%$", True),
        ("2.5%", False),
        ("12.5, from the code", True),
        ("9.9, from a comment", False),
        ("0.31, from a string", False),
        ("$3.1 \\times 10^{-4}$", True),
        ("61 per cent", False),
        ('<span class="cited">0.9555</span> and [a link](v1.5.html) and Python 3.11.7', True),
    ],
)
def test_what_counts_as_support(prose, supported):
    printed = new_output("stream", text="r=0.776, total 1234.50, change -0.025, p 3.12e-04")
    code = new_code_cell("x = 12.5  # 9.9\ny = '0.31'", outputs=[printed])
    assert (
        not unsupported_numbers(new_notebook(cells=[code, new_markdown_cell(prose)]))
    ) == supported


@pytest.mark.parametrize(
    "kind", ["plot", "scatter", "bar", "fill_between", "vlines", "semilogy", "imshow"]
)
def test_a_figures_text_follows_its_data_but_not_rounding(kind):
    def text(y):
        figure, ax = plt.subplots()
        arguments = {"vlines": (range(len(y)), 0, y), "imshow": ([y],)}.get(
            kind, (range(len(y)), y)
        )
        getattr(ax, kind)(*arguments)
        plt.close(figure)
        return describe(figure)

    y = np.random.default_rng(0).uniform(1, 2, 50).round(2)
    assert text(y) == text(y * (1 + 1e-13))
    assert text(y) != text(y + 0.01 * (np.arange(50) == 20))
    assert text(y) != text(y[::-1])


def test_a_run_slow_enough_for_a_progress_bar_passes_plain_nbval(tmp_path):
    source = (
        "from helpers.core import batches\nbatches.QUIET_SECONDS = -1\n"
        "print(1)\nprint(sum(batches.with_progress(range(3), 3)))"
    )
    cell = new_code_cell(source, execution_count=1, outputs=[new_output("stream", text="1\n3\n")])
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "slow.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "slow.ipynb"]
    subprocess.run(command, cwd=tmp_path, check=True)


def test_a_failing_notebook_is_left_as_it_was(tmp_path):
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), path := tmp_path / "a.ipynb")
    before = path.read_bytes()
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        refresh(path)
    assert path.read_bytes() == before

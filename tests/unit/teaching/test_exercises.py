"""What a learner is told by hp.check and hp.progress."""

import os
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest

import helpers as hp
from helpers.teaching.exercises import GRADING
from helpers.teaching.judging import Mistake, answer_key

CHECKS = f"""
from helpers.teaching.judging import check, choice, need, reading

@check
def double(answer, rng):
    need(answer(3) == 6, "Multiply by two.")

letter = choice("{answer_key("letter", "b")}", a="About a.", b="About b.", c="About c.")
height = reading(
    "{answer_key("height", (20, 30))}", {{(20, 30): "The SD.", (80, 95): "The mean."}},
    otherwise="Look again.",
)
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a cell of a notebook whose first cell has been run, and return what it prints."""
    (tmp_path / "checks").mkdir()
    (tmp_path / "checks" / "set.py").write_text(CHECKS)
    monkeypatch.chdir(tmp_path)
    hp.begin("set")
    namespace = {"hp": hp, "np": np}

    def run_cell(code):
        exec(code, namespace)
        return capsys.readouterr().out

    return run_cell


@pytest.mark.parametrize(
    ("cell", "told"),
    [
        ("letter = 'b'", "✓ letter: Right. About b."),
        ("letter = ' (B) '", "✓ letter: Right."),
        ("def letter(): return 'b'", "✓ letter: Right."),
        ("letter = 'c'", "✗ letter: Not this one. About c."),
        ("letter = 'abc'", "✗ letter: Answer with one letter"),
        ("letter = ['a', 'b']", "✗ letter: Answer with one letter"),
        ("letter = np.arange(3)", "✗ letter: Answer with one letter"),
        ("def letter(): return b", '✗ letter: Put the letter in quotes, as in "b".'),
        ("def letter(): return C", '✗ letter: Put the letter in quotes, as in "C".'),
        ("def letter(): return other", "✗ letter: It stops with NameError"),
        ("def letter(): print('b')", "b\n✗ letter: It returns nothing"),
        ("letter = '?'", "○ letter: Not answered yet"),
        ("def letter(): raise NotImplementedError", "○ letter: Not answered yet"),
        ("height = 20", "✓ height: Right. The SD."),
        ("height = np.float32(23.5)", "✓ height: Right."),
        ("height = 87", "✗ height: Not this one. The mean."),
        ("height = 50", "✗ height: Look again."),
        ("height = np.nan", "✗ height: Look again."),
        ("height = '23 days'", "✗ height: Answer with one number"),
        ("height = 23,5", "✗ height: Answer with one number"),
        ("height = ...", "○ height: Not answered yet"),
    ],
)
def test_each_answer_to_a_choice_gets_its_own_reply(run, cell, told):
    name = "letter" if "letter" in cell else "height"
    assert run(f"{cell}\nhp.check('{name}')").startswith(told)


def test_a_wrong_choice_fails_its_cell_when_graded(run, monkeypatch):
    monkeypatch.setenv(GRADING, "1")
    run("letter = 'b'; hp.check('letter')")
    with pytest.raises(Mistake, match="About a"):
        run("letter = 'a'; hp.check('letter')")


def test_an_author_is_told_the_missing_key(run, tmp_path):
    key = answer_key("letter", "b")
    (tmp_path / "checks" / "set.py").write_text(CHECKS.replace(key, ""))
    with pytest.raises(ValueError, match=f'"{key}" for b'):
        run("hp.begin('set'); letter = 'b'; hp.check('letter')")


def test_progress_gives_no_score_before_the_answers_are_run(run):
    told = run("hp.progress()")
    assert "Run All Cells" in told
    assert "0 of" not in told


def test_progress_sees_a_mended_function_that_an_answer_calls(run):
    run("def factor(): return 3\ndef double(x): return factor() * x\nletter = 'b'\nheight = 25")
    assert "2 of 3" in run("hp.check('double'); hp.progress()")
    assert "3 of 3" in run("def factor(): return 2\nhp.progress()")


def test_progress_leaves_optional_problems_out_of_its_total(run):
    run("hp.begin('set', optional=['height'])\ndef double(x): return 2 * x\nletter = 'b'")
    told = run("hp.progress()")
    assert "height: not run yet (optional)" in told
    assert "2 of 2" in told
    assert "2 of 2" in run("height = 25; hp.progress()")
    assert "3 of 3" in run("hp.begin('set'); hp.progress()")


def test_a_cell_that_stops_at_a_bare_letter_says_to_quote_it(run, tmp_path):
    script = (
        "from IPython import InteractiveShell; run = InteractiveShell.instance().run_cell; "
        "run('import helpers as hp; hp.begin(\"set\")'); run('letter = c'); run('other = b')"
    )
    environment = os.environ | {"IPYTHONDIR": str(tmp_path)}
    told = subprocess.check_output([sys.executable, "-c", script], text=True, env=environment)
    assert re.findall("Put the letter.*", told) == ['Put the letter in quotes, as in "c".']


@pytest.mark.parametrize("name", ["set.ipynb", "renamed.ipynb"])
@pytest.mark.parametrize(
    ("answer", "line", "total"),
    [
        ("def triple(x): return 3 * x", "✓ 2. triple: right", "4 of 4"),
        ("def triple(x): return x", "✗ 2. triple: not right yet", "3 of 4"),
        ("def triple(x): raise NotImplementedError", "○ 2. triple: not answered yet", "3 of 4"),
        ("", "○ 2. triple: not run yet", "Run All"),
    ],
)
def test_progress_counts_a_problem_with_asserts(run, monkeypatch, name, answer, line, total):
    tests = {
        "double": 'hp.check("double")',
        "triple": "letter = 2\nassert triple(letter) == 6",
        "all_hidden": "# The asserts are hidden.",
    }
    cells = [
        nbformat.v4.new_code_cell(code, metadata={"nbgrader": {"grade": True, "grade_id": problem}})
        for problem, code in tests.items()
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), name)
    if name != "set.ipynb":
        monkeypatch.setenv("JPY_SESSION_NAME", f"exercises/{name}")
    run(f"def double(x): return 2 * x\nletter = 'b'\nheight = 25\n{answer}")
    told = run("hp.progress()")
    assert line in told.splitlines()
    assert total in told

"""What a learner is told by hp.check and hp.progress."""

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
        ("def letter(): return b", "✗ letter: It stops with NameError"),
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

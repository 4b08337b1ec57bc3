"""Other answers to each problem: right ones written differently, and wrong ones.

Each file here is named after its exercise notebook, and marks functions with `right` and `wrong`.
A problem that is answered with a letter or a number needs no entry. The answer to a blank page is a
function of a generator, which returns the variables that a learner would store, as a dict.
"""

import contextlib
import io
import runpy
from functools import cache
from pathlib import Path

import numpy as np

from helpers.core.datasets import COURSE_ROOT
from helpers.teaching.choices import Choice
from helpers.teaching.hidden_truths import HiddenTruth
from helpers.teaching.judging import BlankPage
from helpers.teaching.stored_checks import load_checks
from helpers.teaching.verdicts import judge
from resampling_course.exercise_source import find_exercises, is_test

EXERCISES = {exercise.name: exercise for exercise in find_exercises(COURSE_ROOT)}
_collected = []


def right(problem):
    return wrong(problem, None)


def wrong(problem, message):
    """`message` is part of what the learner must be told."""

    def collect(answer):
        _collected.append((problem, answer, message))
        return answer

    return collect


@cache
def checks(name):
    return load_checks(EXERCISES[name].checks)


@cache
def other_answers(name, problem):
    """The right answers, and the wrong ones with their messages."""
    own = [(answer, message) for which, answer, message in _read(name) if which == problem]
    return [a for a, message in own if message is None], [pair for pair in own if pair[1]]


@cache
def _read(name):
    _collected.clear()
    runpy.run_path(str(Path(__file__).with_name(f"{name}.py")))
    assert {problem for problem, _, _ in _collected} <= checks(name).keys()
    return list(_collected)


@cache
def worked_solutions(name):
    """The answers of the solutions notebook, without running its checks or demonstrations."""
    namespace = {}
    for cell in EXERCISES[name].source.cells:
        if cell.cell_type == "code" and not is_test(cell):
            code = cell.source.replace("hp.set_up()", "").replace("hp.progress()", "")
            if "hp.once_answered" not in code and "hp.show" not in code:
                with contextlib.redirect_stdout(io.StringIO()):
                    exec(code, namespace)
    return namespace


def worked_solution(name, problem):
    namespace = worked_solutions(name)
    return (lambda rng: namespace) if is_blank_page(name, problem) else namespace[problem]


def right_answers(name, problem):
    return [worked_solution(name, problem), *other_answers(name, problem)[0]]


def verdict_on(name, problem, answer, seed):
    if is_blank_page(name, problem):
        answer = answer(np.random.default_rng(seed))
    return judge(checks(name)[problem], answer, seed)


def is_choice(name, problem):
    return isinstance(checks(name)[problem], Choice)


def is_blank_page(name, problem):
    return isinstance(checks(name)[problem], BlankPage)


def is_hidden_truth(name, problem):
    return isinstance(checks(name)[problem], HiddenTruth)


def problems(is_kind):
    return [(name, p) for name in EXERCISES for p in checks(name) if is_kind(name, p)]


def coded_problems():
    return problems(lambda name, problem: not is_choice(name, problem))

"""Checking a learner's answers in a notebook, and showing their progress."""

import contextlib
import inspect
import math
import os
import re
import textwrap
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython import get_ipython

from helpers.core.arguments import one_of
from helpers.teaching.assert_tests import saved_tests
from helpers.teaching.choices import Choice
from helpers.teaching.hidden_truths import (
    FEWEST_STUDIES,
    Counterexample,
    HiddenTruth,
    Pile,
    Verdict,
)
from helpers.teaching.judging import RIGHT, TOO_SLOW, UNANSWERED, WRONG, BlankPage, Mistake
from helpers.teaching.piles import show_pile
from helpers.teaching.stored_checks import COURSE_CHECKS, AnyCheck, load_checks, released_checks
from helpers.teaching.verdicts import judge, judge_asserts

GRADING = "NBGRADER_EXECUTION"  # set while a submission is graded, as nbgrader sets it
SECONDS_FOR_A_HIDDEN_TRUTH = 60
STATES = {
    RIGHT: "right",
    WRONG: "not right yet",
    UNANSWERED: "not answered yet",
    TOO_SLOW: "too slow to check",
}


@dataclass
class _Set:
    name: str
    checks: dict[str, AnyCheck]
    optional: frozenset[str]
    n_tries: Counter[str] = field(default_factory=Counter)

    @cached_property
    def released(self) -> dict[str, AnyCheck]:
        return released_checks(self.name)

    def check_of(self, name: str) -> AnyCheck:
        """A notebook that was saved from the last release may pose a problem that is retired."""
        if name not in self.checks and name in self.released:
            return self.released[name]
        one_of("The name of a problem", name, self.checks)
        return self.checks[name]

    def try_once(self, name: str, namespace: dict[str, Any]) -> Verdict:
        self.check_of(name)  # a mistyped name is no try
        self.n_tries[name] += 1
        return self.judge(name, namespace)

    def judge(self, name: str, namespace: dict[str, Any]) -> Verdict:
        problem = self.check_of(name)
        answer = namespace if isinstance(problem, BlankPage) else namespace.get(name)
        if GRADING in os.environ:  # grading twice must give one mark, and the grader keeps time
            return judge(problem, answer, zlib.crc32(name.encode()), math.inf)
        seed = None
        if isinstance(problem, HiddenTruth | Counterexample):
            # The first try meets the studies that grading will use, and each later one new studies.
            seed = zlib.crc32(name.encode()) + max(0, self.n_tries[name] - 1)
        return judge(problem, answer, seed, SECONDS_FOR_A_HIDDEN_TRUTH)


_begun: list[_Set] = []  # the set of the open notebook


def _open_set() -> _Set:
    if not _begun:
        raise ValueError("Run the notebook's first code cell, which calls hp.begin.")
    return _begun[0]


def begin(name: str, *, optional: Sequence[str] = ()) -> None:
    """Load the checks of an exercise notebook. Those that came with it are preferred.

    Args:
        name: The set's name.
        optional: The names of the problems that are checked, but are left out of every total.
    """
    for folder in Path("checks"), Path("..", "checks"), COURSE_CHECKS:
        if (path := folder / f"{name}.py").is_file():
            _begun[:] = [_Set(path.stem, load_checks(path), frozenset(optional))]
            if shell := get_ipython():
                shell.events.register("post_run_cell", _explain_bare_letter)
            return
    raise ValueError(f"There is no checks/{name}.py. Keep that folder beside this notebook.")


def _explain_bare_letter(result: Any) -> None:
    """`answer = c` stops its cell, so the advice can't wait for the check."""
    if not (result and result.error_in_exec):
        return
    for name in re.findall(r"^(\w+) *=", result.info.raw_cell, re.MULTILINE):
        problem = _open_set().checks.get(name)
        if isinstance(problem, Choice) and (advice := problem.advice_on(result.error_in_exec)):
            print(f"{WRONG} {name}: {advice}")


def check(name: str) -> None:
    """Say what is wrong with the answer `name`, if anything. A function gets fresh inputs."""
    verdict = _open_set().try_once(name, _callers_variables())
    if GRADING in os.environ and verdict.mark != RIGHT:
        raise Mistake(verdict.message)
    print(textwrap.fill(f"{verdict.mark} {name}: {verdict.message}", 90, subsequent_indent="  "))
    if verdict.pile and GRADING not in os.environ:
        show_pile(verdict.pile, "studies", FEWEST_STUDIES)


def progress() -> None:
    """Check every problem of this notebook again, and list the verdicts."""
    namespace = _callers_variables()
    problems = _open_set()
    posed = problems.checks
    if any(name in namespace and name not in posed for name in problems.n_tries):
        posed = problems.released
    tests = saved_tests(problems.name)
    names = _with_assert_tests(list(posed), tests)
    counted = set(names) - problems.optional
    not_run = set()
    n_right = 0
    for place, name in enumerate(names, start=1):
        if code := tests.get(name):
            mark = judge_asserts(code, namespace)
            was_run = mark is not None
        else:
            mark = problems.judge(name, namespace).mark
            was_run = name in namespace or problems.n_tries[name] > 0
        mark = mark or UNANSWERED
        if not was_run:
            not_run.add(name)
        n_right += mark == RIGHT and name in counted
        state = "not run yet" if name in not_run and mark == UNANSWERED else STATES[mark]
        print(f"{mark} {place}. {name}: {state}{'' if name in counted else ' (optional)'}")
    if not_run & counted:
        print(
            "Python knows an answer only once its cell has been run, and forgets it on a restart.\n"
            "Choose Run > Run All Cells to have all of your answers counted."
        )
    else:
        aside = " The optional ones are not counted." if problems.optional else ""
        print(f"{n_right} of {len(counted)} checked problems are right.{aside}")


def _with_assert_tests(checked: list[str], tests: dict[str, str | None]) -> list[str]:
    """Each problem with asserts comes after the problem that is above it in the notebook."""
    names = list(checked)
    place = 0
    for name, code in tests.items():
        if code and name not in names:
            names.insert(place, name)
        if name in names:
            place = names.index(name) + 1
    return names


def _callers_variables() -> dict[str, Any]:
    """Those of the notebook that called the function that calls this."""
    frame: Any = inspect.currentframe()
    return frame.f_back.f_back.f_globals


@contextlib.contextmanager
def once_answered() -> Iterator[None]:
    """Run a block that uses the learner's functions, or say that they aren't written yet."""
    try:
        yield
    except NotImplementedError:
        print(f"{UNANSWERED} This cell will show its result once the problem above is answered.")


def example_study(name: str, *, student: str = "") -> Any:
    """Return one simulated study of the hidden truth `name`. It is the same each time.

    Args:
        name: The name of the problem.
        student: Your name or student number, for a study of your own. All have the same truth.
    """
    return _hidden_truth(name).example(str(student))


def class_chart(name: str, intervals: Any) -> None:
    """Draw the intervals that a class got from their own studies, and reveal the truth.

    Args:
        name: The name of the hidden truth that `example_study` was given.
        intervals: A list of pairs (low, high), or a table of just those two columns.
    """
    problem = _hidden_truth(name)
    table = pd.DataFrame(intervals)
    if table.shape[1] != 2 or table.empty:
        raise ValueError("Give a list of pairs (low, high), or a table of just those two columns.")
    ends = table.apply(pd.to_numeric, errors="coerce").to_numpy(float)
    if len(faulty := np.flatnonzero(~(ends[:, 0] <= ends[:, 1]))):
        raise ValueError(
            f"Interval {faulty[0] + 1}, {table.iloc[faulty[0]].tolist()}, isn't a low number and "
            "then a high one. Correct it, or leave it out."
        )
    show_pile(Pile(problem.quantity, problem.example_truth, ends), "students")


def _hidden_truth(name: str) -> HiddenTruth:
    found = {k: v for k, v in _open_set().checks.items() if isinstance(v, HiddenTruth)}
    if not found:
        raise ValueError(f"The set {_open_set().name} has no hidden truth.")
    one_of("The name of a hidden truth", name, found)
    return found[name]

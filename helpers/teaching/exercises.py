"""Checking a learner's answers in a notebook, and showing their progress."""

import contextlib
import io
import os
import sys
import textwrap
import traceback
import warnings
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.arguments import one_of
from helpers.teaching.choices import Choice
from helpers.teaching.judging import Answer, Check, Mistake
from helpers.teaching.stored_checks import COURSE_CHECKS, load_checks

RIGHT, WRONG, UNANSWERED = "✓", "✗", "○"
ROUNDS = 2  # each on new inputs, so that one lucky or copied number can't pass
GRADING = "NBGRADER_EXECUTION"  # set while a submission is graded, as nbgrader sets it


@dataclass(frozen=True)
class Verdict:
    mark: str
    message: str


_checks: dict[str, Check | Choice] = {}  # those of the open notebook
_optional: set[str] = set()


def begin(name: str, *, optional: Sequence[str] = ()) -> None:
    """Load the checks of an exercise notebook. Those that came with it are preferred.

    Args:
        name: The set's name.
        optional: The names of the problems that are checked, but are left out of every total.
    """
    for folder in Path("checks"), Path("..", "checks"), COURSE_CHECKS:
        if (path := folder / f"{name}.py").is_file():
            _checks.clear()
            _checks.update(load_checks(path))
            _optional.clear()
            _optional.update(optional)
            return
    raise ValueError(f"There is no checks/{name}.py. Keep that folder beside this notebook.")


def check(name: str) -> None:
    """Say what is wrong with the answer `name`, if anything. A function gets fresh inputs."""
    verdict = _judge_now(name, sys._getframe(1).f_globals)
    if GRADING in os.environ and verdict.mark != RIGHT:
        raise Mistake(verdict.message)
    print(textwrap.fill(f"{verdict.mark} {name}: {verdict.message}", 90, subsequent_indent="  "))


def progress() -> None:
    """Check every problem of this notebook again, and list the verdicts."""
    namespace = sys._getframe(1).f_globals
    words = {RIGHT: "right", WRONG: "not right yet", UNANSWERED: "not answered yet"}
    counted = _checks.keys() - _optional
    n_right = 0
    for place, name in enumerate(_open_checks(), start=1):
        mark = _judge_now(name, namespace).mark
        n_right += mark == RIGHT and name in counted
        state = words[mark] if name in namespace else "not run yet"
        print(f"{mark} {place}. {name}: {state}{'' if name in counted else ' (optional)'}")
    if namespace.keys() >= counted:
        aside = " The optional ones are not counted." if _optional else ""
        print(f"{n_right} of {len(counted)} checked problems are right.{aside}")
    else:
        print(
            "Python knows an answer only once its cell has been run, and forgets it on a restart.\n"
            "Choose Run > Run All Cells to have all of your answers counted."
        )


@contextlib.contextmanager
def once_answered() -> Iterator[None]:
    """Run a block that uses the learner's functions, or say that they aren't written yet."""
    try:
        yield
    except NotImplementedError:
        print(f"{UNANSWERED} This cell will show its result once the problem above is answered.")


def judge(run_check: Check | Choice, answer: Any, seed: int | None) -> Verdict:
    if answer is None:
        return Verdict(
            UNANSWERED, "Not answered yet. Run the cell that defines it, and keep its name."
        )
    if isinstance(run_check, Choice):
        return _judge_choice(run_check, answer)
    if not callable(answer):
        return Verdict(WRONG, "This name should be a function. Has a later cell reused it?")
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            rng = np.random.default_rng(seed)
            for _ in range(ROUNDS):
                run_check(_guarded(answer), rng)
    except NotImplementedError:
        return Verdict(UNANSWERED, "Not answered yet.")
    except Mistake as mistake:
        return Verdict(WRONG, str(mistake))
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        return Verdict(WRONG, "What it returns doesn't have the form that the problem asks for.")
    return Verdict(RIGHT, "Right.")


def _judge_choice(problem: Choice, answer: Any) -> Verdict:
    """The answer is a letter or a number, or a function of no arguments that returns one."""
    try:
        chosen = _guarded(answer)() if callable(answer) else answer
    except NotImplementedError:
        chosen = ...
    except Mistake as mistake:
        return Verdict(WRONG, str(mistake))
    if chosen is ... or (isinstance(chosen, str) and chosen.strip() in ("", "?")):
        return Verdict(UNANSWERED, "Not answered yet.")
    is_right, reply = problem.reply_to(chosen)
    return Verdict(RIGHT if is_right else WRONG, reply)


def _open_checks() -> dict[str, Check | Choice]:
    if not _checks:
        raise ValueError("Run the notebook's first code cell, which calls hp.begin.")
    return _checks


def _judge_now(name: str, namespace: dict[str, Any]) -> Verdict:
    one_of("The name of a problem", name, _open_checks())
    # Fresh inputs for a learner; fixed ones for a mark, so that grading twice gives one result.
    seed = zlib.crc32(name.encode()) if GRADING in os.environ else None
    return judge(_checks[name], namespace.get(name), seed)


def _guarded(answer: Answer) -> Answer:
    """The answer gets copies of its inputs, and whatever goes wrong in it becomes a message."""

    def copied(value: Any) -> Any:
        return (
            value.copy()
            if isinstance(value, np.ndarray | pd.Series | pd.DataFrame | list)
            else value
        )

    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            value = answer(*map(copied, arguments), **{k: copied(v) for k, v in keywords.items()})
        except (NotImplementedError, Mistake, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            own = getattr(getattr(answer, "__code__", None), "co_filename", None)
            lines = [f.line for f in traceback.extract_tb(error.__traceback__) if f.filename == own]
            place = f" at `{lines[-1]}`" if lines and lines[-1] else ""
            raise Mistake(f"It stops{place} with {type(error).__name__}: {error}") from None
        if value is None:
            raise Mistake("It returns nothing. End it with `return`; printing is not enough.")
        return value

    return call

"""Running one check on one answer, whatever goes wrong in it."""

import contextlib
import io
import math
import traceback
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers.teaching.choices import Choice
from helpers.teaching.hidden_truths import Counterexample, HiddenTruth, TooSlow, Verdict
from helpers.teaching.judging import RIGHT, TOO_SLOW, UNANSWERED, WRONG, Answer, BlankPage, Mistake
from helpers.teaching.stored_checks import AnyCheck

ROUNDS = 2  # each on new inputs, so that one lucky or copied number can't pass
TEST_CELL = "<test cell>"


def judge(problem: AnyCheck, answer: Any, seed: int | None, seconds: float = math.inf) -> Verdict:
    """The answer to a blank page is the notebook's variables, by name."""
    if answer is None:
        return Verdict(
            UNANSWERED, "Not answered yet. Run the cell that defines it, and keep its name."
        )
    if isinstance(problem, Choice):
        return _judge_choice(problem, answer)
    if isinstance(problem, BlankPage):
        return _judge_blank_page(problem, answer)
    if not callable(answer):
        return Verdict(WRONG, "This name should be a function. Has a later cell reused it?")
    rng = np.random.default_rng(seed)
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            if isinstance(problem, HiddenTruth | Counterexample):
                return problem.try_out(_guarded(answer), rng, seconds)
            for _ in range(ROUNDS):
                problem(_guarded(answer), rng)
    except NotImplementedError:
        return Verdict(UNANSWERED, "Not answered yet.")
    except TooSlow as advice:
        return Verdict(TOO_SLOW, str(advice))
    except Mistake as mistake:
        return Verdict(WRONG, str(mistake))
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        return Verdict(WRONG, "What it returns doesn't have the form that the problem asks for.")
    return Verdict(RIGHT, "Right.")


def _judge_blank_page(problem: BlankPage, stored: Mapping[str, Any]) -> Verdict:
    if missing := [f"`{name}`" for name in problem.names if stored.get(name, ...) is ...]:
        return Verdict(UNANSWERED, f"Not answered yet. Nothing is stored in {', '.join(missing)}.")
    try:
        with warnings.catch_warnings(action="ignore"):
            problem.verify(stored)
    except Mistake as mistake:
        return Verdict(WRONG, str(mistake))
    return Verdict(RIGHT, "Right.")


def _judge_choice(problem: Choice, answer: Any) -> Verdict:
    """The answer is a letter or a number, or a function of no arguments that returns one."""
    try:
        chosen = _guarded(answer)() if callable(answer) else answer
    except NotImplementedError:
        chosen = ...
    except Mistake as mistake:
        return Verdict(WRONG, problem.advice_on(mistake.__context__) or str(mistake))
    if chosen is ... or (isinstance(chosen, str) and chosen.strip() in ("", "?")):
        return Verdict(UNANSWERED, "Not answered yet.")
    is_right, reply = problem.reply_to(chosen)
    return Verdict(RIGHT if is_right else WRONG, reply)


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


def judge_asserts(code: str, namespace: Mapping[str, Any]) -> str | None:
    """The mark that a test cell gives, or None if it names something that hasn't been run."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            exec(compile(code, TEST_CELL, "exec"), dict(namespace))
    except NotImplementedError:
        return UNANSWERED
    except Exception as error:
        is_in_the_test = traceback.extract_tb(error.__traceback__)[-1].filename == TEST_CELL
        return None if isinstance(error, NameError) and is_in_the_test else WRONG
    return RIGHT

"""The process that runs one notebook's cells: IPython, as in a Jupyter kernel, with no display."""

import _thread
import contextlib
import ctypes
import multiprocessing
import os
import random
import re
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import threadpoolctl

import helpers
from helpers.teaching.exercises import GRADING
from resampling_course.grading.folder import NO_ROOM

# The kinds of failure that are no exception of Python's.
TIME = "time"
MEMORY = "memory"
CRASH = "crash"
DISK = "disk"
ENVIRONMENT = {
    GRADING: "autograde",
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Failure:
    kind: str  # the exception's name, or one of those kinds
    message: str

    @property
    def hit_a_limit(self) -> bool:
        return self.kind in (TIME, MEMORY, CRASH)

    def __str__(self) -> str:
        return self.message if self.hit_a_limit else f"{self.kind}: {self.message}"


def out_of_time(seconds: float) -> Failure:
    return Failure(TIME, f"It was stopped after {seconds:g} seconds. Look for an endless loop.")


def serve(pipe: Any, scratch: Path, folder: Path, checks: str | None, megabytes: int) -> None:
    """Answer each (code, is_test, seconds) with a Failure or None. The first reply means ready."""
    try:
        _confine(scratch, megabytes)
        shell = _new_shell()
        # The instructor's checks are loaded before any of the student's code can change them.
        os.chdir(scratch)
        if checks:
            helpers.begin(checks)
        os.chdir(folder)
    except Exception as error:
        pipe.send(Failure(type(error).__name__, str(error)))
        return
    real_check = helpers.check
    # The student's own calls of these would only print, and would run every check twice.
    vars(helpers).update(begin=_do_nothing, check=_do_nothing, progress=_do_nothing)
    pipe.send(None)
    with contextlib.suppress(EOFError):
        while True:
            code, is_test, seconds = pipe.recv()
            with _checking(shell, real_check) if is_test else contextlib.nullcontext():
                pipe.send(_run_cell(shell, code, seconds))


def _do_nothing(*arguments: Any, **keywords: Any) -> None:
    pass


def _confine(scratch: Path, megabytes: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
    _answer_only_to_the_grader()
    if sys.platform != "win32":
        import resource

        for kind in resource.RLIMIT_DATA, resource.RLIMIT_FSIZE:
            with contextlib.suppress(ValueError, OSError):  # macOS refuses some limits
                resource.setrlimit(kind, (megabytes * 10**6, megabytes * 10**6))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ.update(ENVIRONMENT, IPYTHONDIR=str(scratch / "ipython"))
    threadpoolctl.threadpool_limits(1)
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002  (students use it, and grading twice should give one mark)


def _answer_only_to_the_grader() -> None:
    """The instructor's Ctrl+C is no error of the student's, and no code outlives the grader."""
    grader: Any = multiprocessing.parent_process()
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, True)

        def end_with_the_grader() -> None:
            grader.join()
            os._exit(1)

        threading.Thread(target=end_with_the_grader, daemon=True).start()
    else:
        os.setsid()  # so that whatever the student's code starts can be stopped with it
        # A thread would never get its turn beside a long calculation in C.
        subprocess.Popen(["/bin/sh", "-c", "read ended; kill -s KILL 0"], stdin=grader.sentinel)


def _new_shell() -> Any:
    import matplotlib.pyplot as plt
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    plt.switch_backend("agg")
    config = Config({"HistoryManager": {"enabled": False}})
    shell: Any = InteractiveShell.instance(config=config)
    shell.display_formatter.active_types = ["text/plain"]
    shell.showtraceback = shell.showsyntaxerror = _do_nothing
    shell.register_magic_function(_do_nothing, "line", "matplotlib")
    shell.register_magic_function(_do_nothing, "line", "pip")  # it would change the grader's own
    shell.events.register("post_run_cell", lambda _: plt.close("all"))
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    sys.path.insert(0, "")  # for the student's own modules
    return shell


@contextlib.contextmanager
def _checking(shell: Any, real_check: Any) -> Iterator[None]:
    """`hp.check` is the real one meanwhile, even if the student has reused either name."""
    students_hp = shell.user_ns.get("hp", helpers)
    shell.user_ns["hp"] = helpers
    vars(helpers)["check"] = real_check
    yield
    vars(helpers)["check"] = _do_nothing
    shell.user_ns["hp"] = students_hp


def _run_cell(shell: Any, code: str, seconds: float) -> Failure | None:
    """A slow cell is interrupted, as by Jupyter's stop button, so what it has defined remains."""
    interrupted = threading.Event()

    def interrupt() -> None:
        interrupted.set()
        if sys.platform == "win32":
            _thread.interrupt_main()
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    timer = threading.Timer(seconds, interrupt)
    timer.start()
    try:
        result = shell.run_cell(code, store_history=True)
        error = result.error_before_exec or result.error_in_exec
    except (Exception, KeyboardInterrupt) as outside_the_cell:
        error = outside_the_cell
    timer.cancel()
    if interrupted.is_set():
        return out_of_time(seconds)
    return None if error is None else _in_plain_words(error)


def _in_plain_words(error: BaseException) -> Failure:
    if isinstance(error, MemoryError):
        return Failure(MEMORY, "It asked for more memory than is allowed.")
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return Failure(DISK, "The disk of the temporary folder was full, so grade it again.")
    # Python's private name for an unfinished line, and IPython's for a cell, would only puzzle.
    kind = type(error).__name__.replace("_IncompleteInputError", "SyntaxError")
    return Failure(
        kind, re.sub(r"\((?:\d+\.py|<[\w-]+>), (line \d+)\)$", r"(\1)", str(error)[:500])
    )

"""The grades folder: one command holds it at a time, and changes all of it or nothing.

A renewal writes the new files aside, moves the old reports away, swaps the gradebook, and moves
the new reports in. The swap is the moment at which it has happened. `_settle` undoes a renewal
that stopped before that and completes one that stopped after, so old and new never stand together.
"""

import contextlib
import errno
import os
import shutil
import signal
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import filelock

from resampling_course.grading.files import LITTER
from resampling_course.grading.gradebook import Gradebook
from resampling_course.grading.stored import read_gradebook, to_json

STATE = ".grading"  # the folder, within the output, that holds what is no report
NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def is_begun(self) -> bool:
        return (self.path / STATE).is_dir()

    @property
    def runs(self) -> Path:
        return self.path / STATE / "runs"

    @property
    def gradebook(self) -> Path:
        return self.path / STATE / "gradebook.json"

    @property
    def _renewal(self) -> Path:
        return self.path / STATE / "renewal"

    @contextlib.contextmanager
    def held(self) -> Iterator[Gradebook]:
        """Lock the folder, and give its gradebook. Nothing is kept without `renew`."""
        if not self._is_usable():
            raise ValueError(
                f"{self.path} isn't an empty folder, and nothing is overwritten. Name a new one."
            )
        try:
            (self.path / STATE).mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self.path / STATE / "lock", timeout=0), _stopping_as_by_ctrl_c():
                self._settle()
                is_new = not self.gradebook.exists()
                yield Gradebook() if is_new else read_gradebook(self.gradebook, self.path)
        except filelock.Timeout:
            raise ValueError(
                f"Another `grade` or `merge` is using {self.path}. "
                "Nothing was changed. Run this again when that has ended."
            ) from None
        except OSError as error:
            if not error.filename and error.errno not in NO_ROOM:
                raise
            raise ValueError(self._advice(error)) from None

    def renew(self, book: Gradebook, reports: dict[str, bytes], sheet: dict[str, bytes]) -> None:
        """Keep the gradebook and its reports. A marking sheet is added, and never touched again."""
        standing = {name: self._read(name) for name in reports if name in book.reports}
        changed = {name: new for name, new in reports.items() if standing.get(name) != new} | sheet
        outdated = (set(book.reports) - reports.keys()) | changed.keys()
        book.reports = list(reports)
        draft = self._renewal / self.gradebook.name
        try:
            _write(draft, to_json(book))
            for name, content in changed.items():
                _write(self._renewal / "new" / name, content)
                (self.path / name).parent.mkdir(exist_ok=True)
            for name in sorted(outdated):
                if self._read(name) is not None:  # Windows won't move a file that is open
                    _move(self.path / name, self._renewal / "old" / name)
            draft.replace(self.gradebook)
            self._settle()
        finally:
            self._settle()

    def _settle(self) -> None:
        """It can be interrupted and repeated at any point."""
        if not self._renewal.exists():
            return
        has_happened = not (self._renewal / self.gradebook.name).exists()
        kept, dropped = ("new", "old") if has_happened else ("old", "new")
        for path in sorted((self._renewal / kept).rglob("*")):
            if path.is_file():
                _move(path, self.path / path.relative_to(self._renewal / kept))
        if (self._renewal / dropped).exists():  # before the draft, which says what to keep
            shutil.rmtree(self._renewal / dropped)
        shutil.rmtree(self._renewal)

    def _is_usable(self) -> bool:
        if not self.path.exists() or self.is_begun:
            return True
        return self.path.is_dir() and all(LITTER.fullmatch(p.name) for p in self.path.iterdir())

    def _read(self, name: str) -> bytes | None:
        return (self.path / name).read_bytes() if (self.path / name).exists() else None

    def _advice(self, error: OSError) -> str:
        path = error.filename or self.path
        if error.errno in NO_ROOM:
            return f"The disk is full, at {path}. Make room, and run this again."
        remedy = "Put that right, or name another --out."
        if isinstance(error, PermissionError):
            remedy = "If it is open in a program such as Excel, close it and run this again."
        return f"{path} can't be used ({error.strerror or error}). {remedy}"


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # a network drive may only now say that it is full


def _move(path: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    path.replace(target)


@contextlib.contextmanager
def _stopping_as_by_ctrl_c() -> Iterator[None]:
    """A closed terminal or a `kill` then tidies up too. Under `nohup`, the first stays ignored."""
    is_main = threading.current_thread() is threading.main_thread()
    endings = [s for s in signal.Signals if is_main and s.name in ("SIGHUP", "SIGTERM")]
    with contextlib.ExitStack() as stack:
        for ending in endings:
            if signal.getsignal(ending) == signal.SIG_DFL:
                stack.callback(signal.signal, ending, signal.SIG_DFL)
                signal.signal(ending, signal.default_int_handler)
        yield

"""Which sheet is which. A sheet is known by its path, and the user says when that has changed."""

import os
from dataclasses import replace
from pathlib import Path

from resampling_course.grading.gradebook import Gradebook


def sheet_name(path: Path, out: Path) -> str:
    """Its path from the grades folder, which stays the same when the two are moved together."""
    path = path.resolve()
    is_on_that_drive = path.drive == out.resolve().drive
    return Path(os.path.relpath(path, out.resolve()) if is_on_that_drive else path).as_posix()


def sheet_path(name: str, out: Path) -> str:
    return os.path.normpath(out / name)


def follow_moves(book: Gradebook, paths: list[Path], out: Path, have_moved: bool) -> None:
    """A sheet that was taken for a new one could never withdraw the marks that it gave before."""
    names = [sheet_name(path, out) for path in paths]
    known = {entry.sheet for person in book.everyone for entry in person.entries}
    for path, name in zip(paths, names, strict=True):
        candidates = [
            old for old in sorted(known - set(names)) if _may_have_been(path, old, out.resolve())
        ]
        if name in known or not candidates:
            continue
        old = max(candidates, key=lambda old: len(set(old.split("/")) & set(name.split("/"))))
        if not have_moved:
            raise ValueError(
                f"Nothing was merged. Is {path} the sheet that was merged as "
                f"{sheet_path(old, out)}? If so, add --moved. If not, give it another name."
            )
        known.remove(old)
        for person in book.everyone:
            person.entries = [
                replace(entry, sheet=name) if entry.sheet == old else entry
                for entry in person.entries
            ]


def _may_have_been(path: Path, old: str, out: Path) -> bool:
    """The old one has the same name, and is gone, or lies beside another copy of `out`."""
    place = Path(sheet_path(old, out))
    if place.name != path.name:
        return False
    twin = Path(sheet_path(sheet_name(out, path.parent), place.parent))
    return not place.exists() or (twin != out and (twin / "grades.csv").exists())

"""Which sheet is which. A sheet is known by its path, and the user says when that has changed."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from resampling_course.grading.gradebook import Entry, Gradebook, Person


def sheet_name(path: Path, out: Path) -> str:
    """Its path from the grades folder, which stays the same when the two are moved together."""
    path = path.resolve()
    is_on_that_drive = path.drive == out.resolve().drive
    return Path(os.path.relpath(path, out.resolve()) if is_on_that_drive else path).as_posix()


def sheet_path(name: str, out: Path) -> str:
    return os.path.normpath(out / name)


def earlier_name(
    name: str, rows: list[tuple[Person, Entry]], known: Counter[str], out: Path
) -> str | None:
    """The known sheet that a new one may be, under another name or in another place.

    If it were taken for new, it could never withdraw its marks, and would renew those that lapsed.
    `known` says how many adjustments each has. A copy that lacks some may mean to withdraw them.
    """
    shared: Counter[str] = Counter()
    renewed = set()
    copied: Counter[str] = Counter()
    for person, entry in rows:
        for old in person.entries:
            if entry.is_adjustment and old.is_adjustment:
                shared[old.sheet] += 1
            if entry.repeats(old):
                shared[old.sheet] += 1
                copied[old.sheet] += entry.is_adjustment
                if person.subject(old) != person.subject(entry) and not person.stands(old):
                    renewed.add(old.sheet)
    path = Path(sheet_path(name, out.resolve()))
    candidates = [
        old
        for old in sorted(known)
        if old in renewed
        or 0 < copied[old] < known[old]
        or (shared[old] and not Path(sheet_path(old, out.resolve())).exists())
        or _may_have_been(path, old, out.resolve())
    ]
    folders = set(name.split("/"))
    return max(
        candidates, key=lambda old: (shared[old], len(folders & set(old.split("/")))), default=None
    )


def named_sheet(path: Path, known: Collection[str], out: Path) -> str:
    """The known sheet at this path, or else the only one of this name."""
    found = [old for old in known if old == sheet_name(path, out)]
    found = found or [old for old in known if Path(old).name == str(path)]
    if len(found) != 1:
        raise ValueError(f"Nothing was merged. --was must name one of these: {paths(known, out)}.")
    return found[0]


def paths(names: Collection[str], out: Path) -> str:
    return ", ".join(sheet_path(name, out) for name in sorted(names)) or "(there are none)"


def rename(book: Gradebook, old: str, new: str) -> None:
    for person in book.everyone:
        person.entries = [
            replace(entry, sheet=new) if entry.sheet == old else entry for entry in person.entries
        ]


def _may_have_been(path: Path, old: str, out: Path) -> bool:
    """The old one has the same name, and is gone, or lies beside another copy of `out`."""
    place = Path(sheet_path(old, out))
    if place.name != path.name:
        return False
    twin = Path(sheet_path(sheet_name(out, path.parent), place.parent))
    return not place.exists() or (twin != out and (twin / "grades.csv").exists())

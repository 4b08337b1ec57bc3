"""Copying the course to a working folder, without ever losing a learner's work."""

import itertools
import os
from dataclasses import dataclass, field
from pathlib import Path

from helpers.core.datasets import COURSE_ROOT
from resampling_course.working_folder.private import (
    copies_of,
    files_for_self_study,
    for_students,
    own_files,
)
from resampling_course.working_folder.record import RECORD, Record, Version, read_record


@dataclass
class Copied:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    kept: dict[str, str | None] = field(default_factory=dict)  # and where a newer version lies
    private: list[str] = field(default_factory=list)  # handed out without their private parts
    untouched_notebooks: list[bytes] = field(default_factory=list)


def course_files(root: Path) -> list[Path]:
    patterns = ("notebooks/*.*", "exercises/**/*.ipynb", "exercises/checks/*.py")
    found = (path for pattern in patterns for path in root.glob(pattern))
    relative = (path.relative_to(root) for path in found)
    return sorted(path for path in relative if not any(p.startswith(".") for p in path.parts))


def copy_course(folder: Path, root: Path = COURSE_ROOT, *, for_instructor: bool = False) -> Copied:
    """Add what is missing, update what is unedited, and put newer versions beside the rest."""
    folder = folder.resolve()
    root = root.resolve()
    if folder == root or any(folder.is_relative_to(root / p) for p in ("notebooks", "exercises")):
        raise ValueError(
            f"{folder} holds the course's originals. Name another folder for your copy."
        )
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder. Choose another name.")
    folder.mkdir(parents=True, exist_ok=True)
    record = read_record(folder)
    record.for_instructor |= for_instructor
    upgrade = _Upgrade(folder, record)
    try:
        for paths in _belonging_together(root, record.for_instructor):
            upgrade.bring_in({path: upgrade.read_original(root, path) for path in paths})
        upgrade.withdraw_spare_offers()
    finally:
        upgrade.save_record()
    return upgrade.copied


def write_whole(path: Path, content: bytes) -> None:
    """Write beside the file and then swap, so that an interruption leaves no half file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _belonging_together(root: Path, for_instructor: bool) -> list[list[Path]]:
    """A set's exercises, checks, solutions and data fit only each other. The rest stand alone."""
    groups = files_for_self_study(root)
    if for_instructor:
        in_a_set = {path for paths in groups.values() for path in paths}
        own = copies_of(own_files(root / "exercises"), root)
        groups |= {path.as_posix(): [path] for path in own if path not in in_a_set}
    for path in course_files(root):
        group = path.stem if path.parts[0] == "exercises" else path.as_posix()
        groups.setdefault(group, []).append(path)
    return list(groups.values())


def _place(path: Path, attempt: int) -> str:
    """The file's own place, then newer-..., newer2-... if the learner has edited those too.

    A lesson stays in its folder, with its links and data. A set gets a folder of the same depth,
    where it finds its own checks.
    """
    prefix = {0: "", 1: "newer-"}.get(attempt, f"newer{attempt}-")
    if path.parts[0] == "exercises":
        return prefix + path.as_posix()
    return path.with_name(prefix + path.name).as_posix()


@dataclass
class _Upgrade:
    folder: Path
    record: Record
    copied: Copied = field(default_factory=Copied)
    placed: set[str] = field(default_factory=set)
    spare_offers: list[dict[str, Version]] = field(default_factory=list)

    def save_record(self) -> None:
        write_whole(self.folder / RECORD, self.record.to_bytes())

    def read_original(self, root: Path, path: Path) -> bytes:
        whole = (root / path).read_bytes()
        content = whole if self.record.for_instructor else for_students(path, whole)
        if content != whole:
            self.copied.private.append(path.as_posix())
        return content

    def bring_in(self, group: dict[Path, bytes]) -> None:
        """Put the group in the first place that holds no work on an earlier version of it."""
        latest = {path: Version.of(content) for path, content in group.items()}
        outdated: dict[str, Path] = {}
        for attempt in itertools.count():
            names = {_place(path, attempt): path for path in group}
            edited = {n: path for n, path in names.items() if self._is_edited(n, latest[path])}
            if all(self._began_as(name, latest[path]) for name, path in edited.items()):
                break
            outdated |= edited
        self.copied.kept |= {name: _place(path, attempt) for name, path in outdated.items()}
        for name, path in names.items():
            if name in edited:
                self.copied.kept[name] = None
            else:
                self._update(name, group[path], latest[path])
        self.placed.update(names)
        self.spare_offers.append({_place(path, attempt + 1): latest[path] for path in group})

    def _present(self, name: str) -> Version | None:
        target = self.folder / name
        return Version.of(target.read_bytes()) if target.is_file() else None

    def _began_as(self, name: str, version: Version) -> bool:
        handed_out = self.record.files.get(name)
        if handed_out is None:
            return False
        return handed_out.source == version.source or handed_out.content == version.content

    def _is_edited(self, name: str, latest: Version) -> bool:
        present = self._present(name)
        if present is None:
            return os.path.lexists(self.folder / name)  # a folder or a broken link is theirs too
        return present.source != latest.source and not self._began_as(name, present)

    def _update(self, name: str, content: bytes, latest: Version) -> None:
        """A notebook that was only run keeps its outputs, until the course's own copy changes."""
        present = self._present(name)
        handed_out = self.record.files.get(name, latest)
        if present is None or (present != latest and handed_out.content != latest.content):
            self.record.being_written = {name: latest.source}
            self.save_record()
            write_whole(self.folder / name, content)
            (self.copied.updated if present else self.copied.added).append(name)
            present = latest
        self.record.files[name] = latest
        self.record.being_written = {}
        if present == latest and name.endswith(".ipynb"):
            self.copied.untouched_notebooks.append(content)

    def withdraw_spare_offers(self) -> None:
        """Remove newer versions that we put aside earlier, if the learner never worked in them."""
        needed = set(self.placed)  # two sets may share a file of data
        for offer in self.spare_offers:
            if any(self._is_edited(name, latest) for name, latest in offer.items()):
                needed.update(offer)
        for name in {name for offer in self.spare_offers for name in offer} - needed:
            if self.record.files.pop(name, None):
                (self.folder / name).unlink(missing_ok=True)

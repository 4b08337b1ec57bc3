"""Putting a student's files in a scratch folder, on a system that may not allow their names."""

import tempfile
from pathlib import Path

from resampling_course.grading.files import File, Parts
from resampling_course.grading.folder import NO_ROOM

Files = list[tuple[Parts, File]]


def placeable(files: Files, folder: Parts) -> tuple[Files, Parts, list[str]]:
    """The files whose names this system allows, the notebook's folder, and notes on the others.

    The notebook's own folders are renamed if need be, since its code doesn't name them.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        trial = Path(temporary).resolve()
        for depth in range(len(folder)):
            if not _can_make(trial, (*folder[: depth + 1], ".trial")):
                old = folder[: depth + 1]
                new = (*folder[:depth], "renamed")
                files = [(_renamed(parts, old, new), file) for parts, file in files]
                folder = _renamed(folder, old, new)
        kept = []
        notes = []
        for parts, file in files:
            if file.is_notebook or file.fault or _can_make(trial, parts):
                kept.append((parts, file))
            else:
                notes.append(f"{file.name} was left out: this computer doesn't allow its name.")
    return kept, folder, notes


def write_within(root: Path, parts: Parts, content: bytes) -> Path:
    path = root.joinpath(*parts)
    # On Windows, a part such as C: starts a new path, and a name such as CON is a device.
    if any(Path(part).anchor for part in parts) or not path.resolve().is_relative_to(root):
        raise ValueError(f"{path} lies outside the notebook's folder")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.write_bytes(content)
    except OSError as error:
        error.filename = path  # a full disk doesn't say where
        raise
    return path


def _can_make(root: Path, parts: Parts) -> bool:
    try:
        return write_within(root, parts, b"").is_file()
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) in NO_ROOM:
            raise
        return False


def _renamed(parts: Parts, old: Parts, new: Parts) -> Parts:
    return new + parts[len(old) :] if parts[: len(old)] == old else parts

"""Reading a folder or zip file of submissions. Nothing is unpacked or changed."""

import contextlib
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

MAX_FILE_BYTES = 50 * 10**6
MAX_CLASS_BYTES = 2 * 10**9
TOO_LARGE = f"it is over {MAX_FILE_BYTES // 10**6} MB"
OVER_THE_LIMIT = f"over {MAX_CLASS_BYTES // 10**9} GB"
MAY_HOLD_WORK = re.compile(r"\.(ipynb(\.txt)?|json|zip)$", re.IGNORECASE)
UTF8_FLAG = 0x800  # of an entry in a zip
MOST_NESTED_ZIPS = 2  # the platform's download, perhaps, and a student's own inside it
# What operating systems and editors leave behind. Nobody hands these in.
LITTER = re.compile(r"\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini", re.IGNORECASE)
DAMAGED = (OSError, ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error)

Parts = tuple[str, ...]


class TooMuch(ValueError):
    """The class is too large, which is no sign of a damaged download."""


@dataclass(frozen=True)
class File:
    parts: Parts
    content: bytes = b""
    fault: str = ""  # why it can't be read
    is_folder: bool = False  # an empty one, which may stand for a student who handed in nothing

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def is_notebook(self) -> bool:
        """A browser may have added .txt or .json to the name, or put .json for .ipynb."""
        name = self.parts[-1].lower()
        if name.endswith(".json") and b'"cells"' in self.content:
            return True
        return not self.is_folder and bool(re.search(r"\.ipynb(\.txt|\.json)?$", name))


@dataclass(frozen=True)
class Listed:
    """A file that is not read yet."""

    file: File
    size: int = 0
    read: Callable[[], bytes] = bytes

    @property
    def is_zip(self) -> bool:
        return bool(self.size) and self.file.name.lower().endswith(".zip")

    def loaded(self) -> File:
        return replace(self.file, content=self.read())


def read_files(source: Path) -> list[File]:
    """Every file, with each zip that holds a notebook opened as if it were a folder."""
    if source.is_dir():
        return _read_class(list(_in_folder(source, ())), is_download=False)
    if not source.is_file():
        raise ValueError(f"There is no {source}. Name a folder or a zip file of submissions.")
    try:
        with zipfile.ZipFile(source) as archive:
            return _read_class(list(_in_zip(archive, ())), is_download=True)
    except TooMuch:
        raise
    except DAMAGED as error:
        raise ValueError(
            f"{source} can't be read as a zip file ({error}). Download it again, or name a folder."
        ) from None


def _read_class(listing: list[Listed], is_download: bool) -> list[File]:
    files: list[File] = []
    for listed in _within_limits(listing):
        try:
            files += _opened(listed.loaded(), MOST_NESTED_ZIPS)
        except OSError as error:
            if is_download:
                raise
            files.append(replace(listed.file, fault=error.strerror or "it can't be opened"))
    return sorted(files, key=lambda file: file.parts)


def _within_limits(listing: list[Listed]) -> list[Listed]:
    """Sizes come from the zips' tables of contents, before anything is kept in memory."""
    kept = []
    n_bytes = 0
    for listed in listing:
        size = _opened_size(listed, MOST_NESTED_ZIPS)
        if size > MAX_CLASS_BYTES:  # one student's zip doesn't stop the class
            kept.append(Listed(replace(listed.file, fault=f"it expands to {OVER_THE_LIMIT}")))
            continue
        kept.append(listed)
        n_bytes += size
        if n_bytes > MAX_CLASS_BYTES:
            raise TooMuch(
                f"The submissions hold {OVER_THE_LIMIT} in all, with their zips opened. "
                "Take out the largest files, or grade the class in parts."
            )
    return kept


def _opened_size(listed: Listed, depth: int) -> int:
    if not depth or not listed.is_zip:
        return listed.size
    try:
        members = list(_in_zip(zipfile.ZipFile(io.BytesIO(listed.read())), listed.file.parts))
    except DAMAGED:
        return listed.size
    if not any(MAY_HOLD_WORK.search(member.file.name) for member in members):
        return listed.size
    size = sum(member.size for member in members)
    for member in members:
        if size <= MAX_CLASS_BYTES:
            size += max(0, _opened_size(member, depth - 1) - member.size)
    return size


def _in_folder(folder: Path, above: Parts) -> Iterator[Listed]:
    paths = [path for path in folder.iterdir() if not LITTER.fullmatch(path.name)]
    if above and not paths:
        yield Listed(File(above, is_folder=True))
    for path in paths:
        parts = (*above, unicodedata.normalize("NFC", path.name))
        try:
            if path.is_symlink() and path.is_dir():
                yield Listed(File(parts, fault="it is a link to a folder"))
            elif path.is_dir():
                yield from _in_folder(path, parts)
            elif (size := path.stat().st_size) > MAX_FILE_BYTES:
                yield Listed(File(parts, fault=TOO_LARGE))
            else:
                yield Listed(File(parts), size, path.read_bytes)
        except OSError as error:
            yield Listed(File(parts, fault=error.strerror or "it can't be opened"))


def _in_zip(archive: zipfile.ZipFile, above: Parts) -> Iterator[Listed]:
    def read(entry: zipfile.ZipInfo) -> bytes:
        with archive.open(entry) as member:
            return member.read(MAX_FILE_BYTES)

    entries = [(_parts(entry), entry) for entry in archive.infolist()]
    entries = [(p, e) for p, e in entries if p and not any(map(LITTER.fullmatch, p))]
    parents = {parts[:n] for parts, _ in entries for n in range(len(parts))}
    for parts, entry in entries:
        if entry.file_size > MAX_FILE_BYTES:
            yield Listed(File(above + parts, fault=TOO_LARGE))
        elif not entry.is_dir():
            yield Listed(File(above + parts), entry.file_size, partial(read, entry))
        elif parts not in parents:
            yield Listed(File(above + parts, is_folder=True))


def _parts(entry: zipfile.ZipInfo) -> Parts:
    name = entry.filename
    if not entry.flag_bits & UTF8_FLAG:
        # macOS and several platforms write UTF-8 without saying so, and Python then reads cp437.
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name))
    return tuple(part for part in parts if part not in ("", ".", ".."))


def _opened(file: File, depth: int) -> Iterator[File]:
    if not depth or file.fault or file.is_folder or not file.name.lower().endswith(".zip"):
        yield file
        return
    try:
        listing = list(_in_zip(zipfile.ZipFile(io.BytesIO(file.content)), file.parts))
        may_hold_work = any(MAY_HOLD_WORK.search(listed.file.name) for listed in listing)
        members = [listed.loaded() for listed in listing if may_hold_work]
    except DAMAGED as error:
        yield File(file.parts, fault=str(error))
        return
    if any(member.is_notebook or member.name.lower().endswith(".zip") for member in members):
        for member in members:
            yield from _opened(member, depth - 1)
    else:
        yield file  # data, which the student's code may open itself

"""The record, in a working folder, of which version of each file was handed out."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

RECORD = ".course.json"
RECORD_FORMAT = 2
# Format 1 held only digests of bytes. This maps those of version 0.1.0's notebooks to their cells'.
FORMAT_1_NOTEBOOKS = Path(__file__).with_name("format_1_notebooks.json")


@dataclass(frozen=True)
class Version:
    """Two digests of a file. Opening, running and saving a notebook change only the first."""

    content: str
    source: str

    @classmethod
    def of(cls, content: bytes) -> "Version":
        digest = _digest(content)
        try:
            cells = [_as_written(cell) for cell in json.loads(content)["cells"]]
        except (ValueError, LookupError, TypeError, AttributeError):  # it is no notebook
            return cls(digest, digest)
        # Shift+Enter in the last cell adds an empty one.
        return cls(digest, _digest(json.dumps([cell for cell in cells if cell[0]]).encode()))


@dataclass
class Record:
    files: dict[str, Version] = field(default_factory=dict)
    for_instructor: bool = False
    # The source digest of a file, noted before it is replaced, in case `start` is then killed.
    being_written: dict[str, str] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        return json.dumps({"format": RECORD_FORMAT, **asdict(self)}, indent=1).encode()


def read_record(folder: Path) -> Record:
    """With no readable record, every file that differs from the course's is the learner's."""
    try:
        stored = json.loads((folder / RECORD).read_bytes())
        if stored["format"] <= RECORD_FORMAT:
            return (
                _from_format_1(stored) if stored["format"] == 1 else _from_format_2(stored, folder)
            )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return Record()
    raise ValueError(
        f"{folder} was last opened by a later release of the course. Install that release."
    )


def _from_format_1(stored: Any) -> Record:
    sources = json.loads(FORMAT_1_NOTEBOOKS.read_bytes())
    files = stored["files"].items()
    return Record({name: Version(digest, sources.get(digest, digest)) for name, digest in files})


def _from_format_2(stored: Any, folder: Path) -> Record:
    files = {name: Version(**digests) for name, digests in stored["files"].items()}
    for name, source in stored.get("being_written", {}).items():
        path = folder / name
        if path.is_file() and (present := Version.of(path.read_bytes())).source == source:
            files[name] = present
    return Record(files, stored["for_instructor"])


def _as_written(cell: Any) -> list[Any]:
    """What a person chose in a cell: its text and, as an instructor, its slide type and marking.

    Stored digests depend on this, so a change to it needs a new format of the record.
    """
    metadata = cell.get("metadata", {})
    marking = metadata.get("nbgrader", {})
    return [
        "".join(cell["source"]).rstrip(),
        cell["cell_type"],
        metadata.get("slideshow", {}).get("slide_type") or "",
        sorted(metadata.get("tags", [])),
        bool(marking.get("solution")),
        float(marking.get("points") or 0),
    ]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()

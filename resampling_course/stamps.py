"""The stamp in a learner's notebook, which says what set it is and which problems it asks."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

STAMP = "resampling_course"  # its key in a notebook's metadata
OPTIONAL = re.compile(r"^hp\.begin\([^)]*\boptional\s*=([^)]*)", re.MULTILINE)


@cache
def first_release() -> dict[str, Any]:
    """What the stamp of each set would have said in version 0.1.0, which wrote none."""
    return json.loads(Path(__file__).with_name("first_release.json").read_bytes())


@cache
def second_release() -> dict[str, Any]:
    """Each set's problems in that release, in order, and the digests of its prose."""
    return json.loads(Path(__file__).with_name("second_release.json").read_bytes())


def optional_in(code: str) -> frozenset[str]:
    """The problems that a notebook's `hp.begin` lists as optional."""
    listed = OPTIONAL.search(code)
    return frozenset(re.findall(r"""["'](\w+)["']""", listed[1]) if listed else ())


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def text_digest(notebook: Any) -> str:
    """It changes with anything that is typed, and not with running or saving the notebook."""
    return digest([cell.source for cell in notebook.cells if cell.source.strip()])

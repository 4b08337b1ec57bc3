"""Letting JupyterLab run the scripts in a notebook's stored outputs, for this user."""

import contextlib
import hashlib
from collections.abc import Sequence
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir

from resampling_course.start import write_whole

JUPYTERS_FILES = ("notebook_secret", "nbsignatures.db")
# A digest of each notebook that we signed last. Asking nbformat instead would take seconds.
SIGNED = "resampling_course_signed.txt"


def trust(notebooks: Sequence[bytes]) -> None:
    """A signature belongs to a notebook's content, so it is void for a file that differs at all."""
    folder = Path(jupyter_data_dir())
    if all((folder / name).is_file() for name in (*JUPYTERS_FILES, SIGNED)):
        signed = (folder / SIGNED).read_bytes().split()
        if set(_digests(notebooks, folder)).issubset(signed):
            return
    _sign(notebooks, folder)
    write_whole(folder / SIGNED, b"\n".join(_digests(notebooks, folder)))


def _digests(notebooks: Sequence[bytes], folder: Path) -> list[bytes]:
    """They change when Jupyter makes a new secret, which voids every signature."""
    secret = folder / JUPYTERS_FILES[0]
    return [
        hashlib.sha256(b"%d %b" % (secret.stat().st_mtime_ns, content)).hexdigest().encode()
        for content in notebooks
    ]


def _sign(notebooks: Sequence[bytes], folder: Path) -> None:
    import nbformat.reader
    from nbformat.sign import NotebookNotary

    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    notary = NotebookNotary(data_dir=str(folder))
    with contextlib.closing(notary.store):
        for content in notebooks:
            notary.sign(nbformat.reader.reads(content.decode()))

"""Running a notebook from the top, and storing outputs that hold nothing of this machine."""

import os
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from resampling_course.questions import CHECKSUM_KEY, checksum, is_question
from resampling_course.saving import WIDGET_VIEW
from resampling_course.start import write_whole

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
KEPT_CELL_METADATA = ("tags", "slideshow", "headline", "points", "nbgrader")
FOLDED_TAG = "hide-input"


def find_notebooks(names: list[str], folder: Path) -> list[Path]:
    """Each name is a path, or the start of the name of a notebook in `folder`, such as 05."""
    available = sorted(folder.glob("*.ipynb"))
    found = []
    for name in names:
        prefix = name.zfill(2)
        matches = [p for p in available if p.name.startswith(prefix)]
        matches = [p for p in matches if p.stem == name] or matches
        if Path(name).is_file():
            matches = [Path(name)]
        if len(matches) != 1:
            choices = ", ".join(path.stem for path in available) or "none"
            raise ValueError(
                f"{name!r} doesn't name one notebook in {folder}. There are: {choices}."
            )
        found += matches
    return list(dict.fromkeys(found))


def this_python() -> AsyncKernelManager:
    """A kernel from this environment, whatever other kernel the user has named python3."""
    return AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), transport_encryption="auto"
    )


def refresh(path: Path) -> None:
    """The file is left as it was if a cell fails."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        km=this_python(),
        timeout=600,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    )
    try:
        client.execute(env=os.environ | {"TQDM_DISABLE": "1"}, cleanup_kc=True)
    except CellExecutionError as error:
        raise ValueError(f"{path.name} is unchanged, because a cell failed.\n{error}") from None
    write_notebook(clean(notebook), path)


def clean(notebook: Any) -> Any:
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in KEPT_CELL_METADATA}
        if FOLDED_TAG in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}
        if is_question(cell):
            cell.metadata[CHECKSUM_KEY] = checksum(cell.source)
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)  # it would show "model not found"
    return notebook


def write_notebook(notebook: Any, path: Path) -> None:
    write_whole(path, (nbformat.writes(notebook) + "\n").encode())

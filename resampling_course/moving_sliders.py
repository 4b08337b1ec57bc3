"""Sliders that move with no kernel: a lesson is run once, and every setting's picture is kept."""

import hashlib
import json
import os
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat
import platformdirs
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

import helpers
from helpers.core.datasets import COURSE_ROOT
from resampling_course.grading.reports import TEMPLATES
from resampling_course.refresh import this_python
from resampling_course.start import write_whole

PICTURE_BYTES = 3_500_000  # for all of a page's sliders, which keeps the page under 5 MB
LIBRARIES = ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy", "statsmodels")


def is_controls(output: Any) -> bool:
    from helpers.teaching.sliders import CONTROLS_PREFIX

    return output.get("data", {}).get("text/plain", "").startswith(CONTROLS_PREFIX)


def make_sliders_move(notebook: Any, path: Path) -> None:
    """Replace each slider's two outputs, its controls and its still, with one in HTML.

    `path` is where the notebook was read from. If a cell fails, the notebook is left as it was.
    """
    cells = [cell for cell in notebook.cells if _count_sliders(cell)]
    if not cells:
        return
    recordings = iter(_recordings(notebook, path))
    template = TEMPLATES.get_template("slider.html")
    for cell in cells:
        stored = iter(cell.outputs)
        cell.outputs = []
        for output in stored:
            if is_controls(output):
                next(stored)  # the still
                html = template.render(next(recordings))
                output = nbformat.v4.new_output("display_data", {"text/html": html})
            cell.outputs.append(output)


def _count_sliders(cell: Any) -> int:
    return sum(map(is_controls, cell.get("outputs", [])))


def _recordings(notebook: Any, path: Path) -> list[dict[str, Any]]:
    """Each slider's controls and pictures, from the cache if nothing that draws them changed."""
    cells = _recording_cells(notebook)
    fingerprint = _fingerprint(cells)
    folder = platformdirs.user_cache_path("resampling-course") / "sliders" / path.stem
    cached = folder / f"{fingerprint}.json"
    if cached.exists():
        return json.loads(cached.read_bytes())
    recordings = _run(cells, path)
    for outdated in folder.glob("*.json"):
        outdated.unlink(missing_ok=True)
    write_whole(cached, json.dumps(recordings).encode())
    return recordings


def _recording_cells(notebook: Any) -> list[Any]:
    """The code up to the last slider, with a cell after each slider that prints its pictures."""
    remaining = sum(map(_count_sliders, notebook.cells))
    most_bytes = PICTURE_BYTES // remaining
    cells = []
    for cell in notebook.cells:
        if cell.cell_type == "code" and remaining:
            cells.append(nbformat.v4.new_code_cell(cell.source))
        if n_sliders := _count_sliders(cell):
            source = (
                "from helpers.teaching.slider_pictures import print_latest\n"
                f"print_latest({n_sliders}, {most_bytes})"
            )
            cells.append(nbformat.v4.new_code_cell(source, metadata={"records": n_sliders}))
            remaining -= n_sliders
    return cells


def _fingerprint(cells: list[Any]) -> str:
    """A digest of the cells, the code of `helpers`, the course's data and the libraries."""
    words = [cell.source for cell in cells] + [version(name) for name in LIBRARIES]
    digest = hashlib.sha256(json.dumps(words).encode())
    code = Path(helpers.__file__).parent.rglob("*.py")
    for file in sorted([*code, *(COURSE_ROOT / "data").glob("*.csv")]):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _run(cells: list[Any], path: Path) -> list[dict[str, Any]]:
    client = NotebookClient(
        nbformat.v4.new_notebook(cells=cells),
        km=this_python(),
        resources={"metadata": {"path": path.parent}},
    )
    try:
        executed = client.execute(env=os.environ | {"TQDM_DISABLE": "1"}, cleanup_kc=True)
    except CellExecutionError as error:
        raise ValueError(
            f"The sliders of {path.name} stay still, because a cell failed: "
            f"{error.ename}: {error.evalue}"
        ) from None
    recordings = []
    for cell in executed.cells:
        if n_sliders := cell.metadata.get("records"):
            printed = "".join(out.text for out in cell.outputs if out.get("name") == "stdout")
            recordings += (latest := json.loads(printed.splitlines()[-1]))
            if len(latest) != n_sliders:
                raise ValueError(
                    f"The sliders of {path.name} stay still, because its outputs are out of date. "
                    "Run it again, and save it."
                )
    return recordings

"""A Sphinx extension that brings the notebooks into the site, and draws their formulas."""

import html
import os
import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging

from resampling_course.maths import formula_html
from resampling_course.moving_sliders import make_sliders_move
from resampling_course.questions import is_question
from resampling_course.refresh import FOLDED_TAG
from resampling_course.static_cells import static_markdown
from resampling_course.working_folder.private import for_students

DOCS = Path(__file__).resolve().parent
NOTEBOOK_FOLDERS = ("notebooks", "exercises", "exercises/solutions")
SUBJECTS = tomllib.loads((DOCS / "subjects.toml").read_text("utf-8"))
ALIGNED = re.compile(r"\S {2,}\S")  # a printed line that belongs to a table
HEADING = re.compile(r"\s*#{1,6}\s")
LOG = logging.getLogger(__name__)


def copy_pages(app: Sphinx) -> None:
    """Sphinx reads only below docs/. Git ignores these copies."""
    pages = {DOCS / "data" / "SOURCES.md": (DOCS.parent / "data" / "SOURCES.md").read_text("utf-8")}
    paths = [path for name in NOTEBOOK_FOLDERS for path in (DOCS.parent / name).glob("*.ipynb")]
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:  # each waits on its own kernel
        notebooks = list(pool.map(lambda path: _read(path, app.config.moving_sliders), paths))
    for path, notebook in zip(paths, notebooks, strict=True):
        copy = DOCS / path.relative_to(DOCS.parent)
        _mark_ends_of_veils(notebook)
        for cell in notebook.cells:
            try:
                _for_static_view(cell)
            except ValueError as error:
                LOG.warning("%s: %s", path.name, error)
        pages[copy] = nbformat.writes(notebook)
    for folder in NOTEBOOK_FOLDERS:
        for stale in set((DOCS / folder).glob("*.*")) - set(pages):
            stale.unlink()
    for path, text in pages.items():
        if not path.exists() or path.read_text("utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")


def _read(path: Path, moving_sliders: str) -> Any:
    notebook = nbformat.reads(
        for_students(path.relative_to(DOCS.parent), path.read_bytes()).decode(), 4
    )
    if fnmatch(path.stem, moving_sliders):
        try:
            make_sliders_move(notebook, path)
        except ValueError as error:
            LOG.warning("%s", error)
    return notebook


def _mark_ends_of_veils(notebook: Any) -> None:
    """A veil ends at a cell that starts with a heading. The page keeps no trace of its cells."""
    follows_question = False
    for cell in notebook.cells:
        if follows_question and cell.cell_type == "markdown" and HEADING.match(cell.source):
            cell.source = f'<div class="veil-end"></div>\n\n{cell.source}'
            follows_question = False
        follows_question |= is_question(cell)


def _for_static_view(cell: Any) -> None:
    if cell.cell_type == "markdown":
        cell.source = static_markdown(cell)
    cell.metadata["tags"] = [tag for tag in cell.metadata.get("tags", []) if tag == FOLDED_TAG]
    for output in cell.get("outputs", []):
        if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
            cell.metadata["mystnb"] = {"image": {"alt": alt}}


def mend_links(_: Sphinx, page: str, source: list[str]) -> None:
    """In the checkout, the notebooks lie beside docs/; in the site, within it."""
    if "/" not in page:
        source[0] = source[0].replace("](../", "](")


def index_subjects(app: Sphinx, doctree: nodes.document) -> None:
    """Search ranks a main index entry above every title and every match in the text."""
    lesson = re.match(r"notebooks/(\d\d)_", app.env.docname)
    if lesson and (title := doctree.next_node(nodes.title)):
        subjects = [re.sub(r"^\d+\. ", "", title.astext()), *SUBJECTS.get(lesson[1], [])]
        spellings = {*subjects, *(subject.replace("-", " ") for subject in subjects)}
        entries = [("single", text, "", "main", None) for text in sorted(spellings)]
        doctree.append(addnodes.index(entries=entries))


def fit_printed_results(_: Sphinx, doctree: nodes.document, page: str) -> None:
    """Tell the style sheet how wide each printed table is, and which lines are its rows."""
    for block in list(doctree.findall(nodes.literal_block)):
        if "output" in block["classes"]:
            lines = [line.rstrip() for line in block.astext().rstrip().splitlines()]
            widths = {len(line) for line in lines if ALIGNED.search(line)}
            text = "".join(_printed_line(line, is_row=len(line) in widths) for line in lines)
            style = f"--columns:{max(widths, default=1)}"
            printed = f'<div class="printed"><pre style="{style}">{text}</pre></div>'
            block.replace_self([nodes.raw("", printed, format="html")])


def _printed_line(line: str, *, is_row: bool) -> str:
    kind = "aligned" if is_row else "sentence"
    return f'<span class="{kind}">{html.escape(line)}\n</span>'


def offer_originals(app: Sphinx, _: Exception | None) -> None:
    """A page's download button gives the notebook itself, not the copy that was made for show."""
    sources = Path(app.outdir, "_sources")
    for download in sources.rglob("*.ipynb"):
        if (original := DOCS.parent / download.relative_to(sources)).exists():
            download.write_bytes(for_students(download.relative_to(sources), original.read_bytes()))


def _draw(translator: Any, node: nodes.Element) -> None:
    try:
        translator.body.append(formula_html(node.astext(), isinstance(node, nodes.math)))
    except ValueError as error:
        LOG.warning("%s", error, location=node)
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("moving_sliders", "*", "env")  # a pattern for the notebooks' names
    app.connect("builder-inited", copy_pages)
    app.connect("source-read", mend_links)
    app.connect("doctree-read", index_subjects)
    app.connect("doctree-resolved", fit_printed_results)
    app.connect("build-finished", offer_originals)
    app.add_html_math_renderer("svg", (_draw, None), (_draw, None))
    return {"parallel_read_safe": True}

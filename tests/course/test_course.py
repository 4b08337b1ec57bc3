"""What every lesson has, and that the links between pages lead somewhere."""

import re

import nbformat
import pytest

import helpers as hp
from helpers.core.datasets import COURSE_ROOT
from resampling_course.start import copy_course, course_files
from tests.course.notebook_checks import minutes
from tests.course.notebook_checks.plugin import lesson_checks
from tests.course.notebook_checks.structure import code_cells, is_figure, outputs, text_of
from tests.reference.lessons_in_r import LESSONS

NOTEBOOKS = sorted((COURSE_ROOT / "notebooks").glob("*.ipynb"))
LONGEST_CORE_MINUTES = 50
ASSERT = re.compile(r"^\s*(assert\b|np\.testing\.assert)", re.MULTILINE)
PAGES = [
    *course_files(COURSE_ROOT),
    *(p.relative_to(COURSE_ROOT) for p in COURSE_ROOT.glob("docs/*.md")),
    "README.md",
]


@pytest.fixture(scope="module")
def working_folder(tmp_path_factory):
    copy_course(folder := tmp_path_factory.mktemp("my-course"))
    return folder


def each(paths):
    return pytest.mark.parametrize("notebook", paths, ids=lambda path: path.stem, indirect=True)


@pytest.fixture
def notebook(request):
    return nbformat.read(request.param, as_version=4)


@each(LESSONS)
def test_a_lesson_has_a_slider_with_a_picture_and_slide_types(notebook):
    shown = [output for _, output in outputs(notebook)]
    after_controls = [
        shown[i + 1] for i, o in enumerate(shown) if text_of(o).startswith("Controls:")
    ]
    assert after_controls
    assert all(map(is_figure, after_controls))
    assert all(cell.metadata.get("slideshow", {}).get("slide_type") for cell in notebook.cells)


def test_every_lesson_has_a_file_of_checks():
    assert not [path.stem for path in LESSONS if not lesson_checks(path).exists()]


@each(LESSONS)
def test_a_lesson_shows_no_assert(notebook):
    assert not [cell.source for cell in code_cells(notebook) if ASSERT.search(cell.source)]


@each(LESSONS)
def test_a_core_fits_a_class_and_takes_the_time_that_it_says(notebook):
    core = minutes.core(notebook)
    assert minutes.modelled_minutes(core) <= LONGEST_CORE_MINUTES
    assert not minutes.time_problems(core)


@each(LESSONS)
def test_going_further_takes_the_time_that_it_says(notebook):
    sections = minutes.further_sections(notebook)
    assert not [problem for section in sections for problem in minutes.time_problems(section)]


def test_every_file_of_checks_has_its_notebook_and_asserts_something():
    for path in (COURSE_ROOT / "tests" / "course" / "lesson_checks").glob("*.py"):
        assert path in map(lesson_checks, NOTEBOOKS)
        assert ASSERT.search(path.read_text("utf-8")), path.name


@pytest.mark.parametrize(
    "page", [str(p) for p in PAGES if str(p).endswith((".ipynb", ".md")) and "index" not in str(p)]
)
def test_links_lead_somewhere(page, working_folder):
    for root in (COURSE_ROOT, working_folder) if page.endswith(".ipynb") else (COURSE_ROOT,):
        for target in re.findall(
            r"\]\((?!https?:|#)([\w./-]+\.\w+)[)#]", (root / page).read_text("utf-8")
        ):
            assert ((root / page).parent / target).is_file(), target


def test_every_public_name_is_in_the_reference():
    reference = (COURSE_ROOT / "docs" / "reference.rst").read_text("utf-8")
    assert not [name for name in dir(hp) if not re.search(rf"\b{name}\b", reference)]

"""What follows a question is veiled until the learner chooses or skips."""

import json
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from resampling_course.refresh import refresh
from tests.system.browser.sample_lesson import QUESTION
from tests.system.browser.sites import build_page
from tests.system.browser.test_jupyterlab import run_all, save

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
expect.set_options(timeout=90_000)
SKIP = "Skip this question"
MARK_A_RUN = 'open("ran", "w").close()\nprint("An output" + " tells.")'


def question(stem):
    source = QUESTION.replace("What do more resamples do to the interval?", stem)
    return new_markdown_cell(source, metadata={"tags": ["question"]})


@pytest.fixture(scope="module")
def lesson(browser, tmp_path_factory):
    cells = [
        new_markdown_cell("# Veils"),
        new_code_cell("before = 1"),
        question("First stem?"),
        new_code_cell(MARK_A_RUN),
        new_markdown_cell('Prose tells. <a href="#veils">A link</a>\n\n## Within a cell'),
        question("Second stem?"),
        new_markdown_cell('<span id="deep">The end tells.</span>'),
        new_markdown_cell("## Next section"),
        new_markdown_cell("<details><summary>A hint</summary>\n\nTry it.\n\n</details>"),
        *(new_markdown_cell(f"Filler {number}." + "\n\nMore." * 5) for number in range(40)),
        new_markdown_cell("## Far below"),
        question("Third stem?"),
        new_markdown_cell("Far prose."),
        new_markdown_cell("## Last section\n\n" + "The last words.\n\n" * 3),
    ]
    path = tmp_path_factory.mktemp("veils") / "notebooks" / "98_veils.ipynb"
    path.parent.mkdir()
    nbformat.write(new_notebook(cells=cells), path)
    refresh(path)
    return path


@pytest.fixture(scope="module")
def windowing():
    """JupyterLab's own default, with which a learner meets it."""
    return {}


@pytest.fixture(scope="module")
def site_page(lesson):
    return build_page(lesson).as_uri()


@pytest.fixture
def in_lab(page, lab, home, lesson):
    """Opens a fresh copy of the lesson, and gives its path."""
    path = home / "my-course" / f"copy{len(list(home.glob('my-course/copy*')))}.ipynb"
    shutil.copy(lesson, path)
    path.with_name("ran").unlink(missing_ok=True)
    page.goto(lab(f"lab/tree/{path.name}"))
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    expect(page.get_by_role("button", name=SKIP).first).to_be_visible()
    return path


@pytest.fixture
def on_site(page, site_page):
    page.goto(site_page)


@pytest.fixture(params=["in_lab", "on_site"])
def either(request):
    request.getfixturevalue(request.param)


def shown(page, text):
    return page.locator(":is(p, pre):visible", has_text=text)


def option(page):
    return page.locator("summary:visible", has_text="Its ends settle down.").first


def expect_first_veil(page):
    expect(shown(page, "First stem?")).to_have_count(1)
    expect(page.get_by_text("hidden until you choose").first).to_be_visible()
    expect(shown(page, "tells.")).to_have_count(0)
    expect(shown(page, "Second stem?")).to_have_count(0)
    expect(page.get_by_role("heading", name="Within a cell")).to_have_count(0)
    expect(page.get_by_role("heading", name="Next section")).to_be_visible()


def expect_second_veil(page):
    for text in ("An output tells.", "Prose tells.", "Second stem?"):
        expect(shown(page, text)).to_have_count(1)
    expect(shown(page, "The end tells.")).to_have_count(0)


def test_an_option_lifts_one_veil_and_the_button_the_next(page, either):
    expect_first_veil(page)
    page.locator("summary", has_text="A hint").click()
    expect(shown(page, "Try it.")).to_have_count(1)
    expect_first_veil(page)
    option(page).click()
    expect_second_veil(page)
    page.get_by_role("button", name=SKIP).first.click()
    expect(shown(page, "The end tells.")).to_have_count(1)


def test_the_keyboard_skips_and_chooses_and_cannot_get_under_the_veil(page, either):
    option(page).focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    skip = page.get_by_role("button", name=SKIP).first
    expect(skip).to_be_focused()
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.closest('.veiled')") is None
    assert "tells." not in page.locator("body").aria_snapshot()
    skip.press("Enter")
    expect_second_veil(page)
    page.keyboard.press("Space")  # the button now asks again
    expect_first_veil(page)
    option(page).press("Enter")
    expect_second_veil(page)


def test_a_choice_is_remembered(page, either):
    address = page.url
    option(page).click()
    expect_second_veil(page)
    page.goto(address)
    expect_second_veil(page)


def test_everything_is_printed(page, either):
    expect_first_veil(page)
    page.emulate_media(media="print")
    expect(shown(page, "The end tells.")).to_have_count(1)
    expect(page.get_by_role("button", name=SKIP)).to_have_count(0)


def test_a_questions_source_opens_only_once_it_is_answered(page, in_lab):
    source = page.locator(".cm-content:visible", has_text="First stem?")
    editing = page.locator(".jp-Notebook.jp-mod-editMode")
    stem = shown(page, "First stem?")
    stem.dblclick()
    page.keyboard.press("Enter")
    expect(editing).to_have_count(0)
    page.locator(".cm-content", has_text="before = 1").click()
    page.keyboard.press("ArrowDown")  # from one editor into the next
    expect(editing).to_have_count(0)
    expect_first_veil(page)
    expect(source).to_have_count(0)
    option(page).dblclick(delay=50)
    expect_second_veil(page)
    expect(shown(page, "Only the Monte Carlo error falls.")).to_have_count(1)
    expect(source).to_have_count(0)
    stem.dblclick()
    expect(source).to_have_count(1)


def test_shift_and_enter_runs_a_veiled_cell_and_moves_on(page, in_lab):
    shown(page, "First stem?").click()
    for index in range(3, 8):
        page.keyboard.press("Shift+Enter")
        expect(page.locator(".jp-Cell").nth(index)).to_be_focused()
    expect(page.locator(".jp-InputPrompt", has_text="[1]")).to_have_count(2)
    assert in_lab.with_name("ran").exists()
    expect_first_veil(page)


def test_veils_outlast_run_all_and_scrolling_and_leave_the_file_alone(page, in_lab):
    before = nbformat.read(in_lab, 4)
    run_all(page)
    expect(page.locator(".jp-Cell").last).to_contain_class("jp-mod-active")
    shown(page, "The last words.").last.click()
    expect(shown(page, "Third stem?")).to_have_count(1)
    expect(shown(page, "Far prose.")).to_have_count(0)
    page.get_by_role("button", name=SKIP).last.click()
    expect(shown(page, "Far prose.")).to_have_count(1)
    shown(page, "First stem?").scroll_into_view_if_needed()
    expect_first_veil(page)
    after = nbformat.reads(json.dumps(save(page)), 4)
    assert in_lab.with_name("ran").exists()
    for cell in after.cells:
        cell.metadata.pop("trusted", None)  # the server takes this out
    assert after.cells == before.cells


def test_a_link_leads_past_a_veil_or_under_it(page, site_page):
    page.goto(f"{site_page}#far-below")
    expect(page.get_by_role("heading", name="Far below")).to_be_in_viewport()
    expect_first_veil(page)
    page.goto(f"{site_page}#within-a-cell")
    expect(page.get_by_role("heading", name="Within a cell")).to_be_in_viewport()
    page.goto("about:blank")
    page.goto(f"{site_page}#deep")
    expect(shown(page, "The end tells.")).to_be_in_viewport()
    expect(shown(page, "Far prose.")).to_have_count(0)


def test_the_site_veils_where_storage_is_forbidden(page, site_page):
    page.add_init_script("Storage.prototype.getItem = Storage.prototype.setItem = null")
    page.goto(site_page)
    expect_first_veil(page)
    option(page).click()
    expect_second_veil(page)


def test_the_site_shows_everything_without_scripts(browser, site_page):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(site_page)
        expect(shown(page, "The end tells.")).to_have_count(1)

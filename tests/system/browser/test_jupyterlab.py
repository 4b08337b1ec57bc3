"""The course as a learner meets it: started by its own command, in a real browser."""

import json
import re
import shutil

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from resampling_course.refresh import clean
from tests.system.browser.sample_lesson import skip_questions

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
expect.set_options(timeout=90_000)


def run_all(page):
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_role("menu").get_by_text("Run All Cells", exact=True).click()


def save(page):
    """Saves the notebook once every cell has run, and returns what the page sent to the server."""
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "/api/contents/" in response.url
    ) as saved:
        page.keyboard.press("ControlOrMeta+s")
    return saved.value.request.post_data_json["content"]


def test_it_opens_at_the_first_page_and_links_lead_on(page, lab):
    page.goto(lab())
    expect(page.get_by_role("heading", name="Start here")).to_be_visible()
    page.get_by_role("link", name="2. The bootstrap").click()
    page.get_by_role("link", name="exercises", exact=True).click()
    page.get_by_role("link", name="worked solutions").click()
    expect(page.get_by_role("heading", name="Solutions 2.")).to_be_visible()


def test_a_lessons_slider_redraws_its_picture(page, lab):
    page.goto(lab("lab/tree/notebooks/02_bootstrap.ipynb"))
    run_all(page)
    # The kernel answers a slider only when the whole lesson has run.
    expect(page.locator(".jp-InputPrompt", has_text="*").first).to_be_attached()
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, timeout=300_000)
    skip_questions(page)
    experiment = page.locator(".live-experiment").first
    before = experiment.locator("img").get_attribute("src")
    experiment.get_by_role("slider").first.press("ArrowRight")
    expect(experiment.locator("img")).not_to_have_attribute("src", before)
    expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)


@pytest.fixture
def sample(page, lab, home, sample_lesson, request):
    """Opens a fresh copy of the sample lesson, and gives its path."""
    path = home / "my-course" / f"{request.node.name}.ipynb"
    shutil.copy(sample_lesson, path)
    page.goto(lab(f"lab/tree/{path.name}"))
    return path


def slider_pictures(page):
    return page.locator(".jp-OutputArea", has=page.get_by_alt_text("A gentle line.")).locator(
        "img:visible"
    )


def test_a_stored_lesson_is_described_folded_and_asks_its_question(page, sample):
    expect(page.get_by_role("img", name="A rising line.")).to_be_visible()
    expect(page.get_by_text("secret_plumbing.plot")).to_be_hidden()
    expect(page.locator("summary mjx-container").first).to_be_visible()
    reply = page.get_by_text("Only the Monte Carlo error falls.").last
    expect(reply).to_be_hidden()
    page.locator("summary", has_text="Its ends settle down.").click()
    expect(reply).to_be_visible()


def test_a_sliders_picture_follows_it_after_a_reload(page, lab, home, sample):
    run_all(page)
    expect(page.locator(".noUi-handle")).to_be_visible()
    expect(slider_pictures(page)).to_have_count(1)
    # This is the file as a JupyterLab that wasn't opened by `start` saves it, with its widget.
    notebook = nbformat.reads(json.dumps(save(page)), as_version=4)
    with NotebookNotary(data_dir=str(home / "data")) as notary:
        notary.sign(notebook)
    nbformat.write(notebook, sample)
    page.goto(lab(f"lab/tree/{sample.name}"))
    page.locator(".noUi-handle").press("ArrowRight")
    expect(slider_pictures(page)).to_have_count(1)
    expect(slider_pictures(page)).to_have_attribute("alt", re.compile("with n = 4, .* 4 flat"))


def test_a_saved_lesson_shows_its_still_picture_with_the_settings_that_drew_it(page, lab, sample):
    run_all(page)
    page.locator(".noUi-handle").press("ArrowRight")
    expect(slider_pictures(page)).to_have_attribute("alt", re.compile("with n = 4"))
    save(page)
    # Under another name it has a new kernel, as it does after JupyterLab is stopped and started.
    page.goto(lab(f"lab/tree/{sample.rename(sample.with_name('reopened.ipynb')).name}"))
    expect(page.get_by_role("button", name="Draw 10", exact=True)).to_be_visible()  # so, trusted
    expect(page.get_by_text("Controls: n = 2, shape = flat. Run this cell")).to_be_visible()
    expect(slider_pictures(page)).to_have_attribute("alt", "A gentle line.")


def test_a_slider_that_no_kernel_can_answer_shows_no_picture_as_its_own(page, sample):
    run_all(page)
    picture = page.locator(".live-experiment img")
    page.locator(".noUi-handle").press("ArrowRight")
    expect(picture).to_have_attribute("alt", re.compile("with n = 4"))
    expect(picture).to_have_css("opacity", "1")
    page.locator(".cm-content", has_text="hp.set_up()").fill("import time; time.sleep(600)")
    page.keyboard.press("ControlOrMeta+Enter")
    expect(picture).to_have_css("opacity", "0.25")
    page.get_by_role("menuitem", name="Kernel", exact=True).click()
    page.get_by_role("menu").get_by_text("Restart Kernel…", exact=True).click()
    page.get_by_role("dialog").locator(".jp-mod-accept").click()
    expect(page.locator(".noUi-handle")).to_be_hidden()
    expect(slider_pictures(page)).to_have_attribute("alt", "A gentle line.")
    expect(page.get_by_text("| Idle")).to_be_visible()  # a server can't stop in mid-restart


SLOW_CELL = """
import pathlib, time
from helpers.core import batches
batches.QUIET_SECONDS = 0
print("be" + "fore")
for step in batches.with_progress(range(3), 3):
    while step == 2 and not pathlib.Path("go-on").exists():
        time.sleep(0.05)
print("af" + "ter")
"""


def test_a_progress_bar_shows_and_leaves_no_trace(page, lab, home):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SLOW_CELL)])
    nbformat.write(clean(notebook), home / "my-course" / "slow.ipynb")
    page.goto(lab("lab/tree/slow.ipynb"))
    run_all(page)
    outputs = page.locator(".jp-OutputArea-output:visible")
    expect(outputs).to_have_text(["before", re.compile("[12]/3")])
    (home / "my-course" / "go-on").touch()
    expect(outputs).to_have_text(["before", "after"])


def test_an_exercise_is_answered_wrongly_and_then_rightly(page, lab):
    page.goto(lab("lab/tree/exercises/02_bootstrap.ipynb"))
    run_all(page)
    expect(page.get_by_text(re.compile(r"\b0 of \d+ checked problems are right"))).to_be_visible()
    editor = page.locator(".jp-CodeCell .cm-content", has_text="def resample(")
    for body, verdict in [
        ("rng.permutation(sample)", "✗ resample: No value ever comes up twice"),
        ("rng.choice(sample, len(sample))", "✓ resample: Right."),
    ]:
        editor.click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(f"def resample(sample, rng):\n    return {body}")
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(page.get_by_text(verdict)).to_be_visible()

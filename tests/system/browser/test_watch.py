"""The animation in a real browser: on a plain page, in a deck and in JupyterLab."""

import os
import socket
import subprocess
import sys
import time

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from resampling_course.cli import main
from tests.unit.teaching.test_watch import AWKWARD, CALLS, DAYS, shown

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
PATIENCE = {"timeout": 90_000}
N_DOTS = "paths => paths.map(path => path.getAttribute('d')).join('').split('M').length - 1"
TEXT_OUTSIDE = """svg => [...svg.querySelectorAll("text")].filter(text => {
    const box = text.getBBox();
    return box.x < -1 || box.x + box.width > svg.viewBox.baseVal.width + 1;
}).map(text => text.textContent)"""

# A line of text has empty room above and below its letters, which may overlap.
OVERPRINTED = """svg => {
    const found = [];
    const texts = [...svg.querySelectorAll("text")].map(text => [text.textContent, text.getBBox()]);
    texts.forEach(([one, a], i) => texts.slice(0, i).forEach(([other, b]) => {
        const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
        const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
        if (across > 1 && down > 0.3 * Math.min(a.height, b.height)) found.push([one, other]);
    }));
    const dots = [...svg.querySelectorAll("circle[class]:not(.picked)")];
    const numbers = dots.map(dot => [dot.cx, dot.cy, dot.r].map(length => length.baseVal.value));
    numbers.forEach(([x, y, r], i) => numbers.slice(0, i).forEach(([u, v, s]) => {
        if (Math.hypot(x - u, y - v) < 0.95 * (r + s)) found.push([x, y]);
    }));
    return found;
}"""
SMALLEST_TEXT = """svg => svg.getScreenCTM().a * Math.min(
    ...[...svg.parentNode.querySelectorAll("text, p, button")]
        .map(text => parseFloat(getComputedStyle(text).fontSize)))"""
SENTENCE_FITS = """svg => {
    const title = [...svg.querySelectorAll(".bold")]
        .find(text => /^(One (dot|line)|The last)/.test(text.textContent));
    return svg.parentNode.querySelector("p").getBoundingClientRect().bottom
        <= title.getBoundingClientRect().top + 2;
}"""


@pytest.fixture(scope="module")
def mice():
    return shown(DAYS, label="survival (days)")


@pytest.fixture(autouse=True)
def _no_script_fails(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))
    yield
    assert not [error for error in errors if "/static/lab/" not in error]
    assert not page.outside


def open_page(page, *outputs, moving=False):
    page.emulate_media(reduced_motion="no-preference" if moving else "reduce")
    page.set_content("<!doctype html>" + "".join(output.data["text/html"] for output in outputs))


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def count_dots(where):
    return where.locator(".dots").evaluate_all(N_DOTS)


def test_copies_travel_and_stack_and_then_one_dot_lands(page, mice):
    page.clock.install(time=0)
    page.clock.pause_at(1)
    open_page(page, mice, moving=True)
    press(page, "Draw 1")
    page.clock.run_for(1300)
    copies = page.locator("circle.copy")
    expect(copies).to_have_count(3)
    height = float(copies.last.get_attribute("cy"))
    page.clock.run_for(200)
    assert float(copies.last.get_attribute("cy")) > height
    expect(page.get_by_text("So far: D, D, F.")).to_be_visible()
    assert count_dots(page) == 0

    page.clock.run_for(6000)
    places = copies.evaluate_all("all => all.map(c => [c.cx.baseVal.value, c.cy.baseVal.value])")
    assert len(places) == 7
    assert places[1][0] == places[0][0]  # the second D stands on the first
    assert places[1][1] < places[0][1]
    assert page.locator("circle.leftOut + text").all_text_contents() == ["C", "E"]
    assert count_dots(page) == 1
    told = "We drew D twice and F twice, and left out C and E. The mean is 100.9"
    expect(page.get_by_role("status")).to_contain_text(told)


def test_no_press_is_lost_while_a_draw_is_moving(page, mice):
    open_page(page, mice, moving=True)
    for name in ("Draw 1", "Draw 10", "Draw 1"):
        press(page, name)
    expect(page.get_by_role("status")).to_contain_text("Resample 12.", **PATIENCE)
    assert count_dots(page) == 12


def test_two_animations_keep_their_own_counts_to_the_end(page, mice):
    open_page(page, mice, mice)
    first, second = page.locator(".hp-watch").all()
    for name, expected in [("Draw 10", 10), ("Draw 1,000", 1000), ("Draw 1", 1001)]:
        press(first, name)
        assert count_dots(first) == expected  # at once, because motion is reduced
    press(first, "Draw 1,000")
    assert count_dots(first) == 2000
    expect(first.get_by_role("button", name="Draw 10")).to_be_disabled()
    assert count_dots(second) == 0
    press(first, "Reset")
    assert count_dots(first) == 0


@pytest.mark.parametrize("name", CALLS)
def test_each_method_fits_a_phone_and_ends_as_its_still_does(page, name):
    data, method, options = CALLS[name]
    output = shown(data, method, **options)
    page.set_viewport_size({"width": 360, "height": 740})
    page.clock.install()
    open_page(page, output, moving=True)
    buttons = page.get_by_role("button").all()
    for button in (buttons[0], buttons[-2]):
        button.click()
        page.clock.run_for(7000)
        assert "NaN" not in page.locator("svg").inner_html()
        assert page.locator("svg").evaluate(TEXT_OUTSIDE) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    said = page.get_by_role("status").text_content().removesuffix(" Reset to start again.")
    assert output.metadata["image/png"]["alt"].endswith(said)


def test_it_follows_a_page_that_follows_the_systems_dark_mode(page, mice):
    open_page(page, mice)
    page.add_style_tag(content=":root { color-scheme: light dark }")
    title = page.locator("svg").get_by_text("Our sample")
    expect(title).to_have_css("color", "rgb(0, 0, 0)")
    page.emulate_media(color_scheme="dark")
    expect(title).to_have_css("color", "rgb(255, 255, 255)")


def each_stage(page):
    """Presses the buttons, and pauses at the start, at each of the first draws, and at the end."""
    buttons = page.get_by_role("button").all()
    yield
    for button in [buttons[0]] * 4 + [buttons[-2]]:
        button.dispatch_event("click")
        yield


@pytest.mark.parametrize("width", [360, 780])
@pytest.mark.parametrize("name", AWKWARD)
def test_nothing_overprints_on_awkward_data(page, name, width):
    data, method, options = AWKWARD[name]
    page.set_viewport_size({"width": width, "height": 900})
    open_page(page, shown(data, method, **options))
    for _ in each_stage(page):
        assert page.locator("svg").evaluate(OVERPRINTED) == []
        assert page.locator("svg").evaluate(TEXT_OUTSIDE) == []


@pytest.mark.parametrize(("name", "label"), [("skewed", "value"), ("censored", "weeks")])
def test_every_case_has_its_letter_and_value_and_both_axes_a_label(page, name, label):
    data, method, options = AWKWARD[name]
    open_page(page, shown(data, method, **options))
    assert page.locator("circle.data + text").all_text_contents() == list(
        "ABCDEFGHIJK"[: len(data)]
    )
    assert page.locator("text.value").count() == len(data)
    assert page.locator("text.label").all_text_contents().count(label) == 2


def open_slide(page, output, folder):
    """Turns to the output, which is the second of three slides, under a headline of two lines."""
    slide = {"slideshow": {"slide_type": "slide"}}
    headline = {"headline": "Each resample gives one mean, and a thousand of them give a histogram"}
    cells = [
        nbformat.v4.new_markdown_cell("# Before", metadata=slide),
        nbformat.v4.new_code_cell("hp.watch(days)", outputs=[output], metadata=slide | headline),
        nbformat.v4.new_markdown_cell("## After", metadata=slide),
    ]
    (folder / "notebooks").mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "notebooks" / "99_mice.ipynb")
    assert main(["slides", "99", "--out", str(folder), "--course", str(folder)]) == 0
    page.set_viewport_size({"width": 1280, "height": 720})
    page.emulate_media(reduced_motion="reduce")
    page.goto((folder / "99_mice.html").as_uri())
    page.wait_for_function("Reveal.isReady()")
    page.locator(".hp-watch").evaluate(
        "e => Reveal.slide(Reveal.getIndices(e.closest('section')).h)"
    )
    page.wait_for_function("document.querySelector('.present .content').style.scale > 1")
    expect(page.locator("svg").get_by_text("Press “Draw 1”.")).to_be_visible(**PATIENCE)


@pytest.mark.parametrize("name", CALLS | AWKWARD)
def test_a_slide_can_be_read_from_the_back_of_a_room(page, name, tmp_path):
    data, method, options = (CALLS | AWKWARD)[name]
    open_slide(page, shown(data, method, **options), tmp_path)
    picture = page.locator(".hp-watch svg")
    expect(picture).to_be_in_viewport(ratio=1)
    for _ in each_stage(page):
        assert picture.evaluate(SMALLEST_TEXT) > 18  # a case's letter may be a little smaller
        assert picture.evaluate(OVERPRINTED) == []
        assert picture.evaluate(TEXT_OUTSIDE) == []
        assert picture.evaluate(SENTENCE_FITS)
    assert picture.evaluate("svg => 12 * svg.getScreenCTM().a") > 19.5


def test_a_deck_and_the_animation_share_the_keys(page, mice, tmp_path):
    open_slide(page, mice, tmp_path)
    present = page.locator("section.present")
    press(page, "Draw 1")
    for key in ("Space", "Enter"):
        page.keyboard.press(key)
    expect(present.get_by_role("status")).to_contain_text("Resample 3.")

    page.keyboard.press("ArrowLeft")
    expect(present.locator(".hp-watch")).to_have_count(0)
    page.keyboard.press("Space")  # turns the slide, though the focus was left on the button
    expect(present.locator(".hp-watch")).to_have_count(1)
    assert count_dots(page) == 3


@pytest.fixture(scope="module")
def lab(browser, mice, tmp_path_factory):
    """Yields the address of a folder with a trusted notebook and an untrusted one."""
    home = tmp_path_factory.mktemp("watching")
    for name in ("trusted", "untrusted"):
        source = f"import helpers as hp  # {name}\nhp.watch([1, 2, 6], 'jackknife')"
        cells = [nbformat.v4.new_code_cell(source, outputs=[mice]), nbformat.v4.new_code_cell()]
        kernel = {"name": "python3", "display_name": "Python 3"}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, home / f"{name}.ipynb")
    NotebookNotary(data_dir=str(home)).sign(nbformat.read(home / "trusted.ipynb", 4))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", f"--port={port}", "--expose-app-in-browser"]
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    folders = {"JUPYTER_CONFIG_DIR": str(home), "JUPYTER_DATA_DIR": str(home)}
    environment = os.environ | folders | {"JUPYTER_TOKEN": "test"}
    with (home / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in (home / "log").read_text():
            assert server.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}/lab/tree/{{}}.ipynb?token=test&reset"
    finally:
        server.terminate()
        server.wait(60)


def test_an_untrusted_notebook_shows_the_still_until_the_cell_is_run(page, lab):
    page.goto(lab.format("untrusted"))
    still = page.get_by_alt_text("Resample 1: mean 100.9")
    expect(still).to_have_js_property("naturalWidth", 700, **PATIENCE)
    expect(page.get_by_text("This is a still.")).to_be_visible()
    expect(page.get_by_text("use strict")).to_have_count(0)
    expect(page.get_by_text("| Idle")).to_be_visible(**PATIENCE)
    page.locator(".cm-content").first.press("Shift+Enter")
    press(page, "Draw all 3")
    expect(page.get_by_text("3 steps")).to_be_visible(**PATIENCE)


def test_a_trusted_notebook_plays_by_keyboard_and_follows_the_theme(page, lab):
    page.emulate_media(reduced_motion="reduce")
    page.goto(lab.format("trusted"))
    expect(page.get_by_text("| Idle")).to_be_visible(**PATIENCE)
    player = page.locator(".hp-watch")
    player.get_by_role("button", name="Draw 1", exact=True).focus()
    for key in ("Enter", "Space", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(player.get_by_role("status")).to_contain_text("Resample 12.")
    expect(player.get_by_role("button", name="Draw 10")).to_be_focused()
    expect(page.locator(".jp-Notebook.jp-mod-editMode")).to_have_count(0)

    page.keyboard.press("ArrowDown")  # JupyterLab's own keys still work
    expect(page.locator(".jp-Cell").last).to_contain_class("jp-mod-active")
    assert count_dots(player) == 12

    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    title = player.locator("svg").get_by_text("Our sample")
    expect(title).to_have_css("color", "rgb(255, 255, 255)", **PATIENCE)

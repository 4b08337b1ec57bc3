"""The book and the decks, opened with no network."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse
from urllib.request import url2pathname

import pytest

from helpers.core.datasets import COURSE_ROOT
from resampling_course.cli import main
from tests.system.browser.sample_lesson import skip_questions
from tests.system.browser.sites import build_page, build_site

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
expect.set_options(timeout=90_000)
FOR_LOOKING_UP = ("which_method", "in_python_and_r")
LESSONS = sorted(
    path.stem for path in COURSE_ROOT.glob("notebooks/*.ipynb") if path.stem[:2] != "00"
)
TOO_WIDE = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).length"
BROKEN_OR_TINY = """rows => rows.filter(row => {
    const size = parseFloat(getComputedStyle(row).fontSize);
    return size < 10 || row.offsetHeight > 2 * size;
}).length"""
POOR_IMAGES = (
    "images => images.filter(i => !i.naturalWidth || !i.alt || /\\.png$/.test(i.alt)).length"
)
CLIPPED = """() => {
    const frame = Reveal.getCurrentSlide().getBoundingClientRect();
    const content = Reveal.getCurrentSlide().querySelector(".content");
    const box = content.getBoundingClientRect();
    return box.top < frame.top - 1 || box.bottom > frame.bottom + 1
        || content.scrollWidth > content.offsetWidth + 1 || content.style.scale < 0.6;
}"""


@pytest.fixture(scope="module", autouse=True)
def _empty_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """The whole site. Drawing every slider's pictures takes minutes, so only lesson 5's move."""
    folder = tmp_path_factory.mktemp("site")
    return build_site(COURSE_ROOT / "docs", folder, "-D", "moving_sliders=05_*")


@pytest.fixture(scope="module")
def sample_page(sample_lesson):
    return build_page(sample_lesson)


@pytest.fixture(scope="module")
def sample_deck(sample_lesson):
    course = str(sample_lesson.parent.parent)
    assert main(["slides", "99", "--out", course, "--course", course]) == 0
    return Path(course, "99_sample.html")


@pytest.fixture(params=["sample_page", "sample_deck"])
def find(request, page):
    """Opens the sample. Gives a function that turns to the element that a selector names."""
    page.goto(request.getfixturevalue(request.param).as_uri())
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def turn_to(selector):
        element = page.locator(selector)
        if request.param == "sample_deck":
            page.wait_for_function("Reveal.isReady()")
            element.evaluate("e => Reveal.slide(Reveal.getIndices(e.closest('section')).h)")
        return element

    yield turn_to
    assert not errors
    assert not page.outside


def test_a_question_has_letters_and_maths_and_hides_its_replies(find):
    question = find(".question")
    expect(question.locator(".letter")).to_have_text(["A", "B", "C"])
    expect(question.locator("summary svg.formula")).to_have_count(2)
    expect(question.locator("details p:visible")).to_have_count(0)
    question.locator("summary").nth(1).press("Enter")
    expect(question.locator("details p:visible")).to_have_text(
        "Yes. Only the Monte Carlo error falls."
    )


def test_a_folded_cell_shows_what_it_prints_and_draws_but_not_its_code(page, find):
    expect(find("img[alt='A rising line.']")).to_be_visible()
    expect(page.locator("pre:visible", has_text="The slope is printed.")).to_have_count(1)
    expect(page.locator("pre:visible", has_text="secret_plumbing")).to_have_count(0)


def test_a_slider_and_a_menu_change_the_picture(find):
    experiment = find(".experiment")
    picture = experiment.locator("img")
    expect(picture).to_have_attribute("alt", "A gentle line.")
    before = picture.get_attribute("src")
    experiment.get_by_role("slider", name="n").press("ArrowRight")
    expect(experiment.locator("output")).to_have_text("4")
    expect(picture).to_have_attribute("alt", "The figure with n = 4, shape = flat. 4 flat")
    experiment.get_by_role("combobox", name="shape").select_option(label="steep")
    expect(picture).to_have_attribute("alt", "The figure with n = 4, shape = steep. 4 steep")
    expect(picture).not_to_have_attribute("src", before)
    expect(picture).to_have_js_property("naturalWidth", 750)
    expect(picture).to_be_visible()


def test_an_animation_plays(find):
    animation = find(":is(.text_html, .html-output):has(script):not(:has(.experiment))")
    animation.get_by_role("button", name="Draw 10", exact=True).click()
    expect(animation.get_by_role("status")).to_contain_text("Resample 10.")


def test_a_pasted_image_shows(find):
    expect(find("img[alt='A sketch']")).to_have_js_property("naturalWidth", 40)


def test_a_pages_download_is_the_notebook_itself(sample_page, sample_lesson):
    download = sample_page.parent.parent / "_sources" / "notebooks" / sample_lesson.name
    assert download.read_bytes() == sample_lesson.read_bytes()


def test_every_page_has_its_maths_images_and_links(page, site):
    @cache
    def text_at(path):
        with open(path, encoding="utf-8", errors="ignore") as file:
            return file.read()

    pages = [path for path in site.rglob("*.html") if "_static" not in path.parts]
    assert len(pages) > 3 * len(LESSONS)
    page.set_viewport_size({"width": 390, "height": 800})
    for path in pages:
        page.goto(path.as_uri())
        skip_questions(page)
        assert page.eval_on_selector_all("article img", POOR_IMAGES) == 0, path
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
        assert page.eval_on_selector_all(".printed .sentence", TOO_WIDE) == 0, path
        assert page.eval_on_selector_all(".printed .aligned", BROKEN_OR_TINY) == 0, path
        assert not any(
            "$" in text for text in page.locator("article p").all_inner_texts() if "\\" in text
        ), path
        for link in map(
            urlparse, set(page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"))
        ):
            if link.scheme == "file":
                target = text_at(url2pathname(link.path))
                assert not link.fragment or f'id="{unquote(link.fragment)}"' in target, (path, link)
    assert not page.outside


def test_a_lesson_shows_formulas(page, site):
    page.goto((site / "notebooks" / "03_jackknife.html").as_uri())
    skip_questions(page)
    expect(page.locator("svg.formula path").first).to_be_visible()


def test_a_lessons_slider_moves_on_a_page_of_modest_size(page, site):
    path = site / "notebooks" / "05_permutation_tests.html"
    page.goto(path.as_uri())
    skip_questions(page)
    experiment = page.locator(".experiment").first
    experiment.get_by_role("slider").first.press("Home")
    before = experiment.locator("img").get_attribute("src")
    experiment.get_by_role("slider").first.press("ArrowRight")
    expect(experiment.locator("img")).not_to_have_attribute("src", before)
    assert path.stat().st_size < 5_000_000


@pytest.mark.parametrize(
    ("words", "lesson"),
    [
        ("p-value", "05_"),
        ("P values", "05_"),
        ("confidence interval", "02_"),
        ("bootstrap", "02_"),
        ("jackknife", "03_"),
        ("cross-validation", "04_"),
        ("sample size", "14_"),
        ("mediation", "16_"),
    ],
)
def test_a_search_for_a_lessons_subject_finds_it_first(words, lesson, page, site):
    page.goto((site / "search.html").as_uri() + f"?q={words}")
    first = page.locator("#search-results li a").first
    expect(first).to_have_attribute("href", re.compile(f"^(\\./)?notebooks/{lesson}"))


def test_a_search_quotes_a_lessons_prose(page, site):
    def serve(route):
        route.fulfill(path=site / urlparse(route.request.url).path.lstrip("/"))

    page.route("http://site.test/**", serve)  # a page from a file may not fetch another
    page.goto("http://site.test/search.html?q=bootstrap")
    quoted = page.locator("#search-results li").first.locator(".context").inner_text().strip(". ")
    page.goto((site / "notebooks" / "02_bootstrap.html").as_uri())
    prose = " ".join(page.locator("article p").all_text_contents())
    assert len(quoted) > 100
    assert quoted[:100] in " ".join(prose.split())


@pytest.mark.parametrize("lesson", [name for name in LESSONS if name not in FOR_LOOKING_UP])
def test_no_slide_is_clipped_or_tiny(lesson, page, tmp_path):
    options = ["--still", "--out", str(tmp_path), "--course", str(COURSE_ROOT)]
    assert main(["slides", lesson, *options]) == 0
    page.goto((tmp_path / f"{lesson}.html").as_uri())
    page.wait_for_function("Reveal.isReady()")
    fewest_notes = 1 if lesson.startswith("concept_test") else 5  # it is nearly all questions
    assert page.locator("aside.notes p").count() >= fewest_notes
    assert page.eval_on_selector_all("img", POOR_IMAGES) == 0
    for number in range(page.evaluate("Reveal.getTotalSlides()")):
        page.evaluate(f"Reveal.slide({number})")
        assert not page.evaluate(CLIPPED), f"slide {number + 1}"
    assert not page.outside

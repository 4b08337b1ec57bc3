"""The files that `quiz` writes, read back as a platform or a marker would read them."""

import base64
import html
import re
import zipfile
from xml.etree import ElementTree

import nbformat
import pandas as pd
import pytest

from helpers.core.datasets import COURSE_ROOT
from resampling_course.cli import main
from resampling_course.static_cells import static_markdown

CLOZE_NUMBER = re.compile(r"\{1:NUMERICAL:=(-?[\d.]+):([\d.]+)\}")
CLOZE_CHOICE = re.compile(r"\{1:MULTICHOICE_V:([^}]+)\}")
QUESTION = """**Choose.** Is $x < 2$ when `a & b` costs \\$5?

1. a list

GROUP

<details><summary>Only if $y_1$ is <code>None</code></summary>

**No.** See [lesson 1](01_overview.ipynb).

</details>

<details><summary>Always ]]&gt;</summary>

**Yes.** Indeed.

</details>

<details><summary>Never</summary>

**No.** Sometimes.

</details>"""


def quiz(*arguments):
    return main(["quiz", *map(str, arguments)])


def key_of(exam):
    key = pd.read_csv(exam / "private" / "key.csv", dtype={"lesson": str})
    key["name"] = "version" + key["version"].map("{:03}".format) + "_lesson" + key["lesson"]
    return key.set_index(["name", "part"])


def assessment_in(folder):
    with zipfile.ZipFile(folder / "private" / "canvas.zip") as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        file = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file")
        return ElementTree.fromstring(archive.read(file.get("href")))


def right_place(item):
    (scoring,) = [c for c in item.iterfind(".//{*}respcondition") if c.findtext("{*}setvar")]
    labels = [label.get("ident") for label in item.iterfind(".//{*}response_label")]
    return labels.index(scoring.findtext(".//{*}varequal"))


def test_moodle_gets_a_category_for_each_lesson_with_the_data_and_the_key(exam):
    root = ElementTree.parse(exam / "private" / "moodle.xml").getroot()
    assert [question.get("type") for question in root] == ["category", *["cloze"] * 3] * 2
    assert root[0].findtext("category/text") == "$course$/exam & co/Lesson 02"
    key = key_of(exam)
    for question in root.iterfind("question[@type='cloze']"):
        name = question.findtext("name/text")
        text = question.findtext("questiontext/text")
        file = question.find("questiontext/file")
        assert f'href="@@PLUGINFILE@@/{file.get("name")}"' in text
        assert base64.b64decode(file.text) == (exam / "data" / f"{name}.csv").read_bytes()
        for part, found in zip("ab", CLOZE_NUMBER.findall(text), strict=True):
            value, tolerance = map(float, found)
            ends = key.loc[(name, part), ["low", "high"]].tolist()
            assert [value - tolerance, value + tolerance] == pytest.approx(ends)
        options = CLOZE_CHOICE.search(text)[1].split("~")
        right = [letter for letter, o in zip("ABCD", options, strict=True) if o.startswith("=")]
        assert right == [key.loc[(name, "c"), "answer"]]


def test_canvas_draws_one_version_of_each_part_with_the_data_and_the_key(exam):
    groups = assessment_in(exam).findall(".//{*}section/{*}section")
    assert [group.findtext(".//{*}selection_number") for group in groups] == ["1"] * 6
    items = [item for group in groups for item in group.iterfind("{*}item")]
    key = key_of(exam)
    assert len(items) == len(key) == 18
    for item in items:
        name, part = re.fullmatch(r"(\w+) \((.)\)", item.get("title")).groups()
        data = re.search(r"<pre><code>(.*)</code>", item.findtext(".//{*}mattext"), re.DOTALL)[1]
        assert data == (exam / "data" / f"{name}.csv").read_text()
        if part == "c":
            assert "ABCD"[right_place(item)] == key.loc[(name, part), "answer"]
        else:
            ends = [float(item.findtext(f".//{{*}}{end}")) for end in ("vargte", "varlte")]
            assert ends == key.loc[(name, part), ["low", "high"]].tolist()


def test_the_papers_name_their_data_and_hold_no_answer(exam):
    papers = (exam / "papers.html").read_text("utf-8")
    marking = (exam / "private" / "key.html").read_text("utf-8")
    assert "exam &amp; co: version 3" in papers
    assert "Yes." not in papers
    assert "ab" * 32 not in papers
    key = pd.read_csv(exam / "private" / "key.csv", dtype=str).query("part != 'c'")
    for value in key["answer"]:
        assert f"<b>{value}</b>" in marking
        assert value not in papers
    assert sorted(re.findall(r"version\w+\.csv", papers)) == sorted(
        path.name for path in (exam / "data").iterdir()
    )


def test_any_problem_that_can_start_a_sheet_has_a_name_line_and_the_version(exam):
    papers = (exam / "papers.html").read_text("utf-8").split("<article>")[1:]
    for version, paper in enumerate(papers, start=1):
        above_each_problem = paper.split("<h2>")[:-1]
        assert len(above_each_problem) == 2
        for text in above_each_problem:
            assert re.search(rf"[Vv]ersion {version}\b.*Name <span", text, re.DOTALL)


def test_only_the_same_secret_gives_the_same_version(exam, tmp_path):
    secret = exam / "private" / "secret.txt"
    assert quiz("02", "--versions", 1, "--out", tmp_path / "again", "--secret", secret) == 0
    assert quiz("02", "--versions", 1, "--out", tmp_path / "first") == 0
    assert quiz("02", "--versions", 1, "--out", tmp_path / "second") == 0
    folders = [exam, *(tmp_path / name for name in ("again", "first", "second"))]
    data = [(folder / "data" / "version001_lesson02.csv").read_text() for folder in folders]
    assert data[0] == data[1]
    assert len(set(data)) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["07", "--versions", 2], "The lessons that have one are 02, 03"),
        (["02", "--versions", 0], "at least 1"),
        (["02", "--versions", 501], "past the limit of 500"),
        (["02", "--versions", 1, "--secret", COURSE_ROOT / "README.md"], "holds no quiz's secret"),
        (["02", "--poll", "--secret", "x"], "leave out --secret"),
        ([COURSE_ROOT / "README.md", "--poll"], "can't be read as a notebook"),
        ([COURSE_ROOT / "exercises" / "02_bootstrap.ipynb", "--poll"], "tagged `question`"),
    ],
)
def test_a_bad_request_is_refused_and_writes_nothing(arguments, message, tmp_path, capsys):
    assert quiz(*arguments, "--out", tmp_path / "out") == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_key_is_never_replaced_or_put_where_students_get_it(exam, tmp_path, capsys):
    before = (exam / "private" / "key.csv").read_bytes()
    assert quiz("02", "--versions", 1, "--out", exam) == 1
    assert (exam / "private" / "key.csv").read_bytes() == before
    out = tmp_path / "exercises" / "exam"
    assert quiz("02", "--versions", 1, "--course", tmp_path, "--out", out) == 1
    assert "reaches students" in capsys.readouterr().err


def test_a_poll_keeps_its_text_its_maths_and_its_right_option(tmp_path):
    cell = nbformat.v4.new_markdown_cell(QUESTION, metadata={"tags": ["question"]})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "mine.ipynb")
    out = tmp_path / "poll"
    assert quiz(tmp_path / "mine.ipynb", "--poll", "--out", out) == 0

    question = ElementTree.parse(out / "private" / "moodle.xml").find("*[@type='multichoice']")
    stem = question.findtext("questiontext/text")
    assert r"\(x &lt; 2\)" in stem
    assert "<code>a &amp; b</code> costs $5" in stem
    assert [answer.get("fraction") for answer in question.iter("answer")] == ["0", "100", "0"]
    assert "See lesson 1." in question.findtext("answer/feedback/text")

    (item,) = assessment_in(out).iterfind(".//{*}item")
    assert right_place(item) == 1
    assert all(words in item.findtext(".//{*}mattext") for words in ("costs $5", "GROUP"))

    paper = html.unescape((out / "paper.html").read_text("utf-8"))
    assert "Always ]]>" in paper
    assert "Indeed" not in paper
    assert "Indeed" in (out / "private" / "key.html").read_text("utf-8")


def test_the_concept_test_and_a_lesson_are_exported(tmp_path):
    assert quiz("concept_test", "02", "--poll", "--out", tmp_path) == 0
    titles = [item.get("title") for item in assessment_in(tmp_path).iterfind(".//{*}item")]
    assert sum(title.startswith("concept_test") for title in titles) == 20
    assert "02_bootstrap question 04" in titles


@pytest.mark.parametrize(
    ("option", "shown"),
    [
        ("> 1", "> 1"),
        ("2*3*4", "2*3*4"),
        ("<code>df.__len__()</code>", "df.__len__()"),
        ("<code>a$b$c</code> or \\$5", "a$b$c or $5"),
        ("1. x < 2 &amp; `y` [a](b)", "1. x < 2 & `y` [a](b)"),
        ("- 3 -- 'a'... \\*", "- 3 -- 'a'... \\*"),
        ("# of cases", "# of cases"),
    ],
)
def test_an_option_reads_everywhere_as_it_does_in_jupyterlab(option, shown, tmp_path):
    source = QUESTION.replace("Never", option)
    cell = nbformat.v4.new_markdown_cell(source, metadata={"tags": ["question"]})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "mine.ipynb")
    out = tmp_path / "poll"
    assert quiz(tmp_path / "mine.ipynb", "--poll", "--out", out) == 0
    pages = [
        ElementTree.parse(out / "private" / "moodle.xml").findall(".//answer/text")[2].text,
        assessment_in(out).findall(".//{*}response_label//{*}mattext")[2].text,
        re.findall("<li>(.*)</li>", (out / "paper.html").read_text("utf-8"))[-1],
        re.findall("<span>(.*)</span></summary>", static_markdown(cell))[-1],
    ]
    assert [html.unescape(re.sub(r"</?\w[^>]*>", "", page)) for page in pages] == [shown] * 4


def test_canvas_is_told_the_points_of_one_version(exam):
    with zipfile.ZipFile(exam / "private" / "canvas.zip") as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("assessment_meta.xml"))
        settings = ElementTree.fromstring(archive.read(name))
    assert {float(points.text) for points in settings.iterfind(".//{*}points_possible")} == {6}

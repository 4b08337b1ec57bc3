"""A small made-up set, its made-up students, and ways to grade them and read the result."""

import copy
import csv
import json
import zipfile

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from resampling_course.cli import main

NAME = "30_spread"
CHECKED = 8  # points: 1 for double, 3 for spread and 4 for total. The written question has 2.
HIDDEN_VALUE = "987654"
CHECKS = """
from helpers.teaching.judging import check, compare

@check
def double(answer, rng):
    x = rng.uniform(1, 9)
    compare(answer(x), 2 * x, mistakes={"That is the square.": x**2}, otherwise="Add x to x.")

@check
def spread(answer, rng):
    values = rng.normal(size=5)
    compare(answer(values), values.max() - values.min(), otherwise="Largest minus smallest.")
"""
TOTAL_TEST = f"""assert total([1, 2]) == 3
### BEGIN HIDDEN TESTS
assert total([*doses, {HIDDEN_VALUE}]) == {HIDDEN_VALUE} + 60, {HIDDEN_VALUE}
### END HIDDEN TESTS"""
MODEL_ANSWER = "A model answer.\nOne point for chance."
ANSWERS = {
    "double": "def double(x):\n    return 2 * x",
    "spread": "def spread(values):\n    return np.ptp(values)",
    "total": "def total(values):\n    return sum(values)",
    "why": "Because samples vary.",
}


def marked(source, name, kind=new_code_cell, **flags):
    marks = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    return kind(source, id=name, metadata={"nbgrader": marks | flags | {"grade_id": name}})


def problem(number, name, solution, test, points):
    head, body = solution.split("\n")
    answer = f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
    return [
        new_markdown_cell(f"## {number}. The {name} ({points} points)", id=f"{name}-question"),
        marked(answer, name, solution=True),
        marked(test, f"{name}-test", grade=True, points=points),
    ]


def write_course(folder, name=NAME):
    """An instructor's copy, whose set has two checks, a hidden test, a data file and a question."""
    set_up = f'import numpy as np\nimport helpers as hp\nhp.begin("{name}")'
    question = "## 4. Say why (2 points)\n\nWhy do estimates differ?"
    cells = [
        new_markdown_cell(f"# Solutions to {name}\n\nSee [the lesson](../../x.ipynb).", id="title"),
        marked(set_up, "set-up", locked=True),
        *problem(1, "double", "def double(x):\n    return x + x", 'hp.check("double")', 1),
        new_markdown_cell("Why this works.", id="aside", metadata={"tags": ["solution-only"]}),
        *problem(2, "spread", ANSWERS["spread"], 'hp.check("spread")', 3),
        marked('doses = np.loadtxt("doses.csv")', "given", locked=True),
        *problem(3, "total", ANSWERS["total"], TOTAL_TEST, 4),
        new_markdown_cell(question, id="why-question"),
        marked(MODEL_ANSWER, "why", new_markdown_cell, solution=True, grade=True, points=2),
        new_markdown_cell("## Your progress", id="progress-heading"),
        new_code_cell("hp.progress()", id="progress"),
    ]
    for part in "solutions", "checks":
        (folder / "exercises" / part).mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells), solutions(folder, name))
    (folder / "exercises" / "checks" / f"{name}.py").write_text(CHECKS)
    (folder / "exercises" / "solutions" / "doses.csv").write_text("10\n20\n30\n")
    return folder


def solutions(course, name=NAME):
    return course / "exercises" / "solutions" / f"{name}.ipynb"


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def hand_out(course, out, name=NAME):
    assert main(["assign", name, "--out", str(out), "--course", str(course)]) == 0
    return json.loads((out / f"{name}.ipynb").read_bytes())


def answered(blank, **changes):
    """The hand-out with right answers. A change gives a cell a new source, or replaces it."""
    notebook = copy.deepcopy(blank)
    cells = []
    for cell in notebook["cells"]:
        cell["source"] = ANSWERS.get(cell["id"], "".join(cell["source"]))
        change = changes.get(cell["id"].replace("-", "_"), cell["source"])
        cells += [cell | {"source": change}] if isinstance(change, str) else change(cell)
    return notebook | {"cells": cells}


def then(*sources, kind="code"):
    """A change that adds cells below a cell."""
    return lambda cell: [cell, *({"cell_type": kind, "source": source} for source in sources)]


def removed(cell):
    return []


def without_metadata(notebook):
    cells = [{"cell_type": c["cell_type"], "source": c["source"]} for c in notebook["cells"]]
    return {"cells": cells}


def write_files(target, files):
    """A folder, or a zip if the name ends so. Each file is a notebook, a text or bytes."""
    contents = {}
    for name, content in files.items():
        text = json.dumps(content) if isinstance(content, dict) else content
        contents[name] = text.encode() if isinstance(text, str) else text
    if target.suffix == ".zip":
        with zipfile.ZipFile(target, "w") as archive:
            for name, content in contents.items():
                archive.writestr(name, content)
        return target
    for name, content in contents.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(content)
    return target


def grade(course, submissions, out, *options):
    arguments = ["grade", submissions, "--out", out, "--course", course, *options]
    return main([str(argument) for argument in arguments])


def merge(out, *arguments):
    return main(["merge", *map(str, arguments), "--out", str(out)])


def write_sheet(path, *lines):
    path.write_text("\n".join(["student,exercise,problem,points,comment", *lines]), "utf-8")
    return path


def reports_in(out):
    """Every file that the instructor sees. A zip stands for what it holds, without its dates."""
    found = {}
    for path in out.rglob("*.*"):
        name = path.relative_to(out).as_posix()
        if name.startswith("."):
            continue
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                found[name] = [(member, archive.read(member)) for member in archive.namelist()]
        else:
            found[name] = path.read_bytes()
    return found


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scores(out):
    return {row["student"]: row["score"] for row in table(out / "grades.csv")}


def notes(out):
    return {row["student"]: row["note"] for row in table(out / "grades.csv")}

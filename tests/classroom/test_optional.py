"""An optional problem earns no points, unless it was handed out before it became optional."""

from tests.classroom.made_up import (
    NAME,
    answered,
    edit,
    grade,
    hand_out,
    solutions,
    table,
    without_metadata,
    write_files,
)

WRONG = "def spread(values):\n    return 0"


def test_each_hand_out_is_graded_on_the_points_that_it_stated(own_course, tmp_path):
    old = hand_out(own_course, tmp_path / "old")
    begin = rf"hp.begin(\"{NAME}\""
    edit(solutions(own_course), begin, rf"{begin}, optional=[\"spread\"]")
    new = hand_out(own_course, tmp_path / "new")
    own_list = f'import numpy as np\nimport helpers as hp\nhp.begin("{NAME}", optional=["double"])'
    notebooks = {
        "old": answered(old),
        "old_wrong": answered(old, spread=WRONG),
        "old_edited": answered(old, set_up=own_list),
        "new": answered(new),
        "new_wrong": answered(new, spread=WRONG),
        "new_edited": answered(new, set_up=own_list),
        "new_bare": without_metadata(answered(new)),
    }
    write_files(tmp_path / "in", {f"{name}/work.ipynb": n for name, n in notebooks.items()})
    out = tmp_path / "out"
    assert grade(own_course, tmp_path / "in", out) == 0
    totals = {r["student"]: (r["score"], r["max_score"]) for r in table(out / "grades.csv")}
    assert totals == {
        "old": ("8", "8"),
        "old_wrong": ("5", "8"),
        "old_edited": ("8", "8"),
    } | {name: ("5", "5") for name in notebooks if name.startswith("new")}
    rows = {(row["student"], row["problem"]): row for row in table(out / "scores.csv")}
    assert rows["new_wrong", "spread-test"]["title"].endswith("(optional)")
    assert "Largest minus smallest" in rows["new_wrong", "spread-test"]["message"]
    for student, mark in ("new", "✓"), ("new_wrong", "✗"):
        feedback = (out / "feedback" / f"{student}.html").read_text("utf-8")
        assert f"{mark} 2. The spread (optional)</h3>" in feedback

"""The analysis form as a new user meets it: in a fresh kernel, with one file after another."""

import pytest

from tests.system.browser.test_jupyterlab import expect
from tests.unit.own_data import FILES

EACH_ROW = "Is each row a different person?"
PLAIN = {"The outcome is": "a measurement", EACH_ROW: "yes"}


@pytest.fixture
def form(page, lab):
    """Only the form's own cell is run."""
    page.goto(lab("lab/tree/notebooks/17_your_own_data.ipynb"))
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    cell = page.locator(".jp-CodeCell", has_text="hp.analysis_form(")
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+Enter")
    expect(cell.get_by_text("1,629 rows and 3 columns were read")).to_be_visible()
    return cell


def upload(form, file):
    with form.page.expect_file_chooser() as chooser:
        form.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(file)


def analyse(form, choices, first, reference, answers=()):
    order = {"Compare": first, "with the reference": reference}
    for label, choice in ({"Design": "two groups"} | choices | order).items():
        form.get_by_label(label, exact=True).select_option(label=choice)
    form.get_by_role("button", name="Check").click()
    for answer in answers:
        form.get_by_role("button", name=answer).click()
    expect(form.get_by_text("To be analysed")).to_be_visible()
    form.get_by_role("button", name="Analyse").click()


def test_untidy_files_one_after_another(form, tmp_path):
    upload(form, FILES / "group_means.xlsx")
    expect(form.get_by_role("alert")).to_contain_text("Row 49 (Mean | Drug | 129.8)")
    form.get_by_role("button", name="Leave them out").click()
    expect(form.get_by_text("46 rows and 3 columns were read")).to_be_visible()
    form.get_by_label("Use row 10", exact=True).uncheck()
    expect(form.get_by_text("45 rows and 3 columns were read")).to_be_visible()
    form.get_by_label("Use row 10", exact=True).check()
    expect(form.get_by_text("46 rows and 3 columns were read")).to_be_visible()
    analyse(form, {"Outcome": "SBP", "Groups are in": "Arm"} | PLAIN, "Drug", "Placebo")
    expect(form.get_by_text("(Arm: Drug minus Placebo) was -5.")).to_be_visible()
    expect(form.get_by_alt_text("Left:")).to_be_visible()

    # Jupyter's connection can't carry this file in one message.
    rows = "".join(f"{'ab'[i % 2]};{i},5;{'note ' * 2400}\n" for i in range(1000))
    large = tmp_path / "my trial.csv"
    large.write_text(f"Invented\n\narm;<b>é $x$;notes\n{rows}", "cp1252")
    assert large.stat().st_size > 11 * 2**20
    upload(form, large)
    expect(form.get_by_text("1,000 rows and 3 columns were read")).to_be_visible()
    expect(form.get_by_alt_text("Left:")).to_have_count(0)
    form.get_by_role("button", name="Last").click()
    expect(form.get_by_label("Use row 1003", exact=True)).to_be_checked()
    analyse(form, {"Outcome": "<b>é $x$", "Groups are in": "arm"} | PLAIN, "a", "b")
    expect(form.get_by_text("mean <b>é $x$ (arm: a minus b) was -1")).to_be_visible()
    expect(form.get_by_text("hp.read_table('uploads/my trial.csv')")).to_be_visible()

    upload(form, FILES / "visits.csv")
    expect(form.get_by_text("103 rows and 5 columns were read")).to_be_visible()
    outcome = {"Outcome": "high", "The outcome is": "yes or no", "The event is": "yes"}
    design = {"Groups are in": "arm", EACH_ROW: "no", "Clusters are in": "patient"}
    analyse(form, outcome | design, "Drug", "Placebo", ["Pool them all"])
    expect(form.get_by_text("We estimated the risk difference for high = yes")).to_be_visible()
    assert form.page.outside == []

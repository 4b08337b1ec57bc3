"""The form, driven through its controls with no browser."""

import html

import pytest

import helpers as hp
from helpers.core.datasets import COURSE_ROOT
from helpers.own_data.form.form import Form
from helpers.own_data.form.upload import save_upload
from helpers.own_data.questions import Question
from tests.unit.own_data import FILES

SMOKERS = COURSE_ROOT / "notebooks" / "smokers_untidy.csv"
PLAIN = {"kind": "measurement", "independent": True}


@pytest.fixture
def form(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Form()


def upload(form, name, content=None):
    content = (FILES / name).read_bytes() if content is None else content.encode()
    form.file.upload.receive({"name": name, "size": len(content), "start": 0}, content)


def choose(form, design, in_order=True, **roles):
    """With `in_order`, the first group in the file is compared with the second."""
    form.design.set(design)
    for role, value in roles.items():
        form.roles[role].set(value)
    if in_order and len(form.roles["first_level"].widget.options) > 2:
        form.roles["first_level"].widget.index = 1
        form.roles["second_level"].widget.index = 2
    form.check.click()


def click(panel, label):
    next(button for button in panel.buttons.children if label in button.description).click()


def text(panel):
    return html.unescape(panel.page.value)


def states(form):
    return {row["line"]: row["state"] for row in form.file.grid.page["rows"]}


def test_it_gives_what_analyse_gives_and_keeps_text_as_text(form):
    rows = "".join(f"{['<script>', 'b'][i % 2]},{i * i}\n" for i in range(12))
    upload(form, "my file.csv", f"<u>\n\narm,<b>\n{rows}")
    choose(form, "two groups", outcome="<b>", group="arm", **PLAIN)
    assert form.analysis is None
    assert "numbers from 0 to 100" in text(form.confirmation)
    assert "numbers from 1 to 121" in text(form.confirmation)
    click(form.confirmation, "Analyse")
    expected = hp.analyse("uploads/my file.csv", "two groups", outcome="<b>", group="arm")
    assert form.analysis.paragraph == expected.paragraph
    for panel in (form.file.overview, form.confirmation, form.report):
        assert "&lt;script&gt;" in panel.page.value
        assert not any(tag in panel.page.value for tag in ("<script>", "<u>"))
    form.roles["statistic"].set("median")
    assert form.report.page.value == form.confirmation.page.value == ""


def test_what_only_the_user_knows_has_no_default(form):
    upload(form, "coded_1_2.csv")
    steps = [
        ("Choose a column under “Outcome”", {"outcome": "died", "group": "arm"}),
        ("“The outcome is”", {"kind": "yes/no"}),
        ("“The event is”", {"event": 1}),
        ("“Is each row a different person?”", {"independent": False}),
        ("“Compare”", {"first_level": "Drug"}),
        ("“with the reference”", {"second_level": "Placebo"}),
        ("whose each row is", {"independent": True}),
    ]
    choose(form, "two groups")
    for asked, answer in steps:
        assert asked in text(form.confirmation)
        assert not form.confirmation.buttons.children
        choose(form, "two groups", in_order=False, **answer)
    assert "26 with the event (1)" in text(form.confirmation)
    form.roles["outcome"].set("stay")
    assert form.roles["kind"].value is None


def test_any_row_can_be_ticked_out_and_in(form):
    upload(form, "group_no_mean_sd.xlsx")
    assert [line for line, state in states(form).items() if state == "doubt"] == [28, 29, 30, 31]
    assert form.check.disabled
    for line in (5, 28, 29, 30, 31):
        form.file.grid.receive({"line": line, "use": False})
    assert (len(form.file.table), states(form)[5]) == (23, "out")
    form.file.grid.receive({"line": 5, "use": True})
    choose(form, "two groups", outcome="SBP", group="Group", **PLAIN)
    assert "Left out:</b> no case" in text(form.confirmation)
    click(form.confirmation, "Analyse")
    assert form.analysis.result.estimate == pytest.approx(23.9, abs=0.05)


def test_columns_that_end_separately_lose_no_patient(form):
    upload(form, "stagger.xlsx")
    click(form.file.question, "Leave them out")
    form.design.set("two groups")
    form.arrangement.widget.index = 1
    choose(form, "two groups", columns=["Placebo", "Drug"], **PLAIN)
    click(form.confirmation, "Analyse")
    assert form.analysis.result.estimate == pytest.approx(11.7, abs=0.05)


def test_nothing_of_the_first_file_touches_the_second(form):
    upload(form, "group_means.xlsx")
    assert "Row 49" in text(form.file.question)
    assert "skip_rows" not in text(form.file.question)
    click(form.file.question, "Leave them out")
    assert "46 rows and 3 columns" in text(form.file.overview)
    form.file.controls["decimal"].set(",")
    choose(form, "one sample", outcome="SBP", null=120, **PLAIN)
    upload(form, "next.csv", "SBP,x\n" + "".join(f"2.523,{i % 7}\n" for i in range(200)))
    assert (len(form.file.table), form.file.table.SBP.max()) == (200, 2.523)
    assert form.file.options == {}
    assert not any(control.value for control in form.roles.values())
    assert form.confirmation.page.value == ""


def test_nothing_of_the_first_sheet_touches_the_second(form):
    upload(form, "two_sheets.xlsx")
    click(form.file.question, "Pilot")
    click(form.file.question, "Leave them out")
    assert len(form.file.table) == 8
    form.file.controls["sheet"].set("Main")
    click(form.file.question, "Leave them out")
    assert len(form.file.table) == 20


def test_the_same_file_uploaded_again_starts_afresh(form):
    upload(form, "stats_below.csv")
    click(form.file.question, "Keep them")
    assert len(form.file.table) == 6
    upload(form, "stats_below.csv")
    assert form.file.table.empty


@pytest.mark.parametrize(
    "name",
    [
        "sparse_header.csv",
        "summary_then_raw.csv",
        "r_na_label.csv",
        "libreoffice.xlsx",
        "weight_by.sav",
    ],
)
def test_a_button_gives_what_its_arguments_give(form, name):
    with pytest.raises(Question) as asked:
        hp.read_table(FILES / name)
    for place, settings in enumerate(asked.value.choices.values()):
        upload(form, name)
        form.file.question.buttons.children[place].click()
        assert form.file.options == settings


def test_a_repeated_identifier_is_shown_to_one_who_denies_it(form):
    upload(form, "visits.csv")
    choose(
        form, "two groups", outcome="high", group="arm", kind="yes/no", event="no", independent=True
    )
    assert "Column 'patient' looks like an identifier" in text(form.confirmation)
    assert "Analyse" not in [button.description for button in form.confirmation.buttons.children]
    click(form.confirmation, "separate case")
    click(form.confirmation, "Analyse")
    choose(form, "two groups", independent=False, cluster="patient")
    click(form.confirmation, "Pool")
    assert "clusters (patient)" in text(form.confirmation)
    assert "looks like" not in text(form.confirmation)


@pytest.mark.parametrize("independent", [True, False])
def test_counts_are_asked_about_whether_or_not_a_row_is_called_a_person(form, independent):
    upload(form, "counts.csv", "arm,died,n\na,yes,12\na,no,88\nb,yes,25\nb,no,75\n")
    roles = {"outcome": "died", "group": "arm", "kind": "yes/no", "event": "yes"}
    choose(form, "two groups", independent=independent, **roles)
    click(form.confirmation, "Count each row n times")
    click(form.confirmation, "Analyse")
    assert "12 of 100" in form.analysis.paragraph


@pytest.mark.parametrize("ticks", ["xXX", "111"])
def test_ticks_as_the_outcome_and_as_the_groups(form, ticks):
    rows = "".join(
        f"{i},{ticks[i % 3] * (i % 4 == 0)},{ticks[i % 3] * (i < 9)}\n" for i in range(40)
    )
    upload(form, "ticks.csv", f"id,smoker,died\n{rows}")
    choose(form, "two groups", outcome="died", group="smoker", kind="yes/no", independent=True)
    form.roles["event"].widget.index = 1
    form.check.click()
    click(form.confirmation, "empty cell as no")
    click(form.confirmation, "Analyse")
    assert form.analysis.result.estimate == pytest.approx(3 / 10 - 6 / 30)


def test_words_and_codes_among_numbers_are_asked_about(form):
    upload(form, "days.csv", "id,days\n1,4\n2,lost\n3,7\n4,999\n5,9\n6,3\n")
    form.file.controls["missing"].widget.value = "999,888"
    assert "“Codes for missing” names '999,888'" in text(form.file.overview)
    choose(form, "one sample", outcome="days", **PLAIN)
    assert "'lost' (row 3)" in text(form.confirmation)
    click(form.confirmation, "'lost' as missing")
    click(form.confirmation, "999 as missing")
    assert "so far: count days = lost and days = 999 as missing." in text(form.file.overview)
    assert 'alt="a histogram of days"' in form.confirmation.page.value
    click(form.confirmation, "Analyse")
    assert "4 observations, after excluding 2 rows" in form.analysis.paragraph


def test_some_of_several_groups(form):
    upload(
        form, "wells.csv", "arm,y\n" + "".join(f"{'abcq'[i % 4]},{i * 5 % 13}\n" for i in range(20))
    )
    choose(form, "several groups", outcome="y", group="arm", levels=[*"abc"], **PLAIN)
    assert "5 rows in other groups" in text(form.confirmation)


def test_typed_corrections_and_answered_ones_add_up(form):
    arms = ["Drug", "Placebo"] * 5 + ["Plcebo", "D1"]
    upload(
        form, "slips.csv", "arm,y\n" + "".join(f"{x},{i * 5 % 13}\n" for i, x in enumerate(arms))
    )
    form.file.controls["replace"].widget.value = "arm: D1 = Drug"
    choose(form, "two groups", outcome="y", group="arm", **PLAIN)
    click(form.confirmation, "as the same")
    assert "To be analysed: 12 observations" in text(form.confirmation)


def test_a_slip_in_a_setting_names_its_box_and_loses_no_choice(form):
    form.file.name.set(SMOKERS)
    form.roles["outcome"].set("Quit?")
    form.file.controls["skip_rows"].widget.value = "last"
    assert "“Rows to leave out” must be row numbers" in text(form.file.question)
    form.file.controls["skip_rows"].widget.value = "5-7, 10"
    assert (len(form.file.table), form.roles["outcome"].value) == (1625, "Quit?")
    form.file.grid.receive({"start": 10**6})
    assert max(states(form)) == 1633


def test_an_upload_past_the_limit_is_refused_at_its_first_piece(form):
    upload(form, "wide.xlsx")
    form.file.upload.receive({"name": "big.csv", "size": 600 * 10**6, "start": 0}, b"x")
    assert "limit is 500 MB" in text(form.file.question)
    assert form.file.table.empty


def test_an_upload_replaces_nothing_and_stays_in_its_folder(form):
    saved = [save_upload("../a.csv", content).as_posix() for content in (b"1", b"2", b"1")]
    assert saved == ["uploads/a.csv", "uploads/a-2.csv", "uploads/a.csv"]


def test_one_who_names_the_cluster_is_still_offered_each_visit(form):
    rows = (f"{i // 2},{'ab'[i // 2 % 2]},{['pre', 'post'][i % 2]},{i * 7 % 23}" for i in range(40))
    upload(form, "long.csv", "\n".join(["id,arm,visit,y", *rows]))
    roles = {"outcome": "y", "group": "arm", "kind": "measurement", "cluster": "id"}
    choose(form, "two groups", independent=False, **roles)
    assert "Analyse" not in [button.description for button in form.confirmation.buttons.children]
    click(form.confirmation, "Pool")
    assert "To be analysed: 40 observations" in text(form.confirmation)
    choose(form, "two groups", statistic="median")
    click(form.confirmation, "only visit = post")
    assert "To be analysed: 20 observations" in text(form.confirmation)

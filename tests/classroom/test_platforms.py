"""There and back. The files, and the rules that read them, follow Moodle's and Canvas's source."""

import csv
import io
import json
import re
import zipfile

import nbformat
import pytest

from resampling_course.cli import main
from tests.classroom.made_up import (
    NAME,
    answered,
    grade,
    hand_out,
    table,
    write_course,
    write_files,
)

WRONG = "def double(x):\n    return 0"  # 7 of 8
ENGLISH = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"'
)
GERMAN = (
    'ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,"Bewertung änderbar",'
    '"Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)","Feedback als Kommentar"'
)
MOODLE = """
"{who} 11","Ann Lee",a@example.edu,"Submitted",,{top},Yes,"Monday, 8 March 2027, 9:00 AM",-,
"{who} 12","Ann Lee",b@example.edu,"Submitted - 2 hours late",,{top},Yes,-,-,"=Seen, <b>ok</b>"
"{who} 13","Zoë O'Neil_Ż",z@example.edu,"Submitted",,{top},Yes,-,-,
"{who} 14","Cy Absent",c@example.edu,"No submission",3,{top},Yes,-,-,
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (8811),Week 2 (8812),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,4.00,(read only)
"Lee, Ann",101,s01,al1,Biostatistics,9.00,,90
"Lee, Ann",102,s02,al2,Biostatistics,8.00,,80
"Ng, Bo",103,s03,bn3,Biostatistics,7.00,EX,70
"Absent, Cy",104,s04,ca4,Biostatistics,6.00,,60
"""


def cells(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def uploaded(out, name):
    return cells((out / "upload" / name).read_text("utf-8-sig"))


def moodle_takes(path):
    """The participant that Moodle's older and stricter importer gives a feedback file to."""
    pieces = path.split("/")[0].split("_", 4)
    assert len(pieces) == 5
    assert pieces[2:4] == ["assignsubmission", "file"]
    assert not path.startswith((".", "~"))
    return pieces[1]


def canvas_takes(name):
    """The user and the attachment: the first two pieces that are all digits."""
    return tuple(piece for piece in name.split("_") if piece.isdigit())[:2]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def moodle_zip(blank, tmp_path):
    files = {
        "Ann Lee_11_assignsubmission_file_/work.ipynb": answered(blank),
        "Ann Lee_12_assignsubmission_file/work.ipynb": answered(blank, double=WRONG),
        "Zoë ONeil Ż_13_assignsubmission_file_work.ipynb": blank,
        "Group B_14_assignsubmission_file/work.ipynb": answered(blank),
        "index.html": "",
    }
    return write_files(tmp_path / "download.zip", files)


@pytest.mark.parametrize(
    ("heading", "who", "top", "grades"),
    [
        (ENGLISH, "Participant", "20.00", ["20", "17.5", "0", ""]),
        (GERMAN, "Teilnehmer/in", '"20,00"', ["20", "17,5", "0", ""]),
    ],
)
def test_moodle(course, moodle_zip, tmp_path, out, capsys, heading, who, top, grades):
    text = heading + MOODLE.format(who=who, top=top)
    (roster := tmp_path / "Grades-Week 2.csv").write_text(text, "utf-8-sig")
    assert grade(course, moodle_zip, out, "--roster", roster) == 0
    expected = [row[:-1] for row in cells(text)]  # an old comment would erase a newer one
    for row, points in zip(expected[1:], grades, strict=True):
        row[4] = points
    assert uploaded(out, roster.name) == expected
    with zipfile.ZipFile(out / "upload" / "feedback.zip") as archive:
        pages = {moodle_takes(name): archive.read(name).decode() for name in archive.namelist()}
    assert sorted(pages) == ["11", "12", "13"]
    assert "Total: 7 of 8 points.\nGrade: 17.5 of 20." in pages["12"]
    listed = capsys.readouterr().out
    for words in "Absent:\n  Cy Absent", "Lee (12): Submitted - 2 hours late", "index.html":
        assert words in listed
    assert "not in the upload:\n  Group B" in listed
    assert 'tick "Allow updating records that have been modified more recently' in listed


DATES = '"1. März 2027, 00:00","8. März 2027, 12:00",,'
STATUSES = ["Zur Bewertung abgegeben"] * 2 + ["Entwurf", "Abgegeben - 2 Stunden zu spät"]


@pytest.mark.parametrize(
    ("titles", "between", "is_sure"),
    [
        ("", "", True),
        ("Beginn,Fällig,Ende,", DATES, True),
        ("Beginn,Fällig,Ende,Bewerter,", DATES + "Di Made-Up,", False),
    ],
)
def test_an_unusual_status_is_listed(
    course, blank, tmp_path, out, capsys, titles, between, is_sure
):
    lines = [GERMAN.replace("Status,", f"Stand,{titles}")]
    files = {}
    for n, (name, status) in enumerate(zip(["A A", "B B", "C C", "D D"], STATUSES, strict=True)):
        lines.append(f'Teilnehmer/in{n},{name},{n}@example.edu,{status},{between},"8,00",Ja,-,-,')
        files[f"{name}_{n}_assignsubmission_file/a.ipynb"] = blank
    (roster := tmp_path / "sheet.csv").write_text("\n".join(lines), "utf-8")
    assert grade(course, write_files(tmp_path / "in", files), out, "--roster", roster) == 0
    printed = capsys.readouterr().out.split("[4/4]")[1]
    listed = re.findall(r"(?m)^  (\w \w): (.*)", printed)
    assert listed == ([("C C", STATUSES[2]), ("D D", STATUSES[3])] if is_sure else [])
    assert ("Look in Moodle" in printed) != is_sure


def test_moodle_with_blind_marking(course, blank, tmp_path, out):
    text = 'Identifier,Status,Grade,"Maximum Grade","Grade can be changed","Last modified (grade)"'
    (roster := tmp_path / "blind.csv").write_text(text + "\nParticipant 7,Submitted,,16.00,Yes,-")
    files = {"Participant_7_assignsubmission_file/a.ipynb": answered(blank, double=WRONG)}
    assert grade(course, write_files(tmp_path / "in", files), out, "--roster", roster) == 0
    assert uploaded(out, "blind.csv")[1][2] == "14"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ENGLISH + MOODLE.format(who="Participant", top=20).replace(" 1", " 2"), "own list"),
        (ENGLISH.replace("Maximum Grade", "Scale") + MOODLE.format(who="P", top="A"), "'Point'"),
        (ENGLISH + MOODLE.format(who="Participant", top=20) + "Total,4", "as it was downloaded"),
        (CANVAS.replace(" (8811)", "").replace("4.00", "many"), "plain number"),
        (CANVAS, "Week 1 (8811); Week 2 (8812)"),
        ("", "empty"),
    ],
)
def test_a_roster_that_cannot_serve_is_refused(
    course, moodle_zip, tmp_path, out, capsys, text, words
):
    (roster := tmp_path / "roster.csv").write_text(text, "utf-8")
    assert grade(course, moodle_zip, out, "--roster", roster) == 1
    assert words in capsys.readouterr().err


def test_canvas(course, blank, tmp_path, out, capsys):
    own_zip = write_files(tmp_path / "own.zip", {"a.ipynb": blank}).read_bytes()
    files = {
        f"leeann_101_9001_{NAME}.ipynb": answered(blank, why="It costs $5\n\n<i>or</i> $6."),
        "leeann_101_9000_notes.txt": "",
        f"leeann_LATE_102_9002_{NAME}-1.ipynb": answered(blank, double=WRONG),
        "ngbo_103_9003_work.zip": own_zip,
    }
    (roster := tmp_path / "export.csv").write_text(CANVAS)
    options = ["--roster", roster, "--assignment", "Week 2"]
    assert grade(course, write_files(tmp_path / "in.zip", files), out, *options) == 0
    rows = uploaded(out, "export.csv")
    assert [row[:5] for row in rows] == [row[:5] for row in cells(CANVAS)[:5]]  # no grade, no row
    column = ["Week 2 (8812)", "Manual Posting", "4.00", "4", "3.5"]
    assert [row[5:] for row in rows] == [[cell] for cell in column]
    assert "Late:\n  Lee, Ann (102)\n" in capsys.readouterr().out
    with zipfile.ZipFile(out / "upload" / "feedback.zip") as archive:
        taken = sorted(map(canvas_takes, archive.namelist()))
        notebook = json.loads(archive.read(f"leeann_101_9001_{NAME}.ipynb"))
    assert taken == [("101", "9001"), ("102", "9002"), ("103", "9003")]
    nbformat.validate(notebook)
    page = "".join(notebook["cells"][0]["source"])
    assert "8 of 8" in page
    assert not [text for text in ("$", "\n", "<i>") if text in page]


@pytest.mark.parametrize(
    ("top", "expected"), [("1,000.00", "875"), ("1.001,00", "875,88"), ("1\xa0001,00", "875,88")]
)
def test_canvas_with_thousands_last_names_and_a_group(course, blank, tmp_path, out, top, expected):
    text = f"""LastName,FirstName,ID,Section,Week 2 (501)
Points Possible,,,,"{top}"
Roe,Ann,11,A,
Müller,Zoë Eva,12,A,
Li,Bo,13,A,
"""
    (roster := tmp_path / "export.csv").write_text(text, "utf-8-sig")
    names = "roeann_11_901_a.ipynb", "mllerzo_12_902_a.ipynb", "publichealth_13_903_a.ipynb"
    inbox = write_files(tmp_path / "in", dict.fromkeys(names, answered(blank, double=WRONG)))
    assert grade(course, inbox, out, "--roster", roster) == 0
    assert (out / "upload" / "export.csv").read_bytes().startswith(b"LastName,")
    grades = [(row[2], row[4]) for row in uploaded(out, "export.csv")[2:]]
    assert grades == [("11", expected), ("12", expected)]
    assert "publichealth" in (out / "summary.html").read_text("utf-8").split("group")[1]


@pytest.mark.parametrize(
    "text",
    [
        "Lee, Ann\ns02\nCy Absent\n",
        "Class of 2027\nGroup;Name;ID\nTue;Ann Lee;s01\nTue;Bo Ng;s02\nWed;Cy Absent;s03\n",
        "Ann Lee,s01,student,A\nBo Ng,s02,student,E\nCy Absent,s03,student,A\n",
        "Name;Student number\nAnn Lee;s01\nBo Ng;s02\nCy Absent;s03\n",
        "First name,Last name,Email\nAnn,Lee,a@x.edu\nBo,Ng,s02@x.edu\nCy,Absent,c@x.edu\n",
    ],
)
def test_a_plain_list(course, blank, tmp_path, out, capsys, text):
    files = {"ann_lee.ipynb": answered(blank), f"S02_{NAME}.ipynb": blank, "guest.ipynb": blank}
    (roster := tmp_path / "class.csv").write_text(text)
    assert grade(course, write_files(tmp_path / "in", files), out, "--roster", roster) == 0
    lines = (out / "upload" / "class.csv").read_text("utf-8-sig").splitlines()
    assert [line.replace(";", ",").split(",")[-2] for line in lines[-3:]] == ["8", "0", ""]
    listed = capsys.readouterr().out
    assert "Absent:\n  Cy Absent\n" in listed
    assert "not in the upload:\n  guest" in listed


def test_a_name_that_fits_two_lines_gets_neither(course, blank, tmp_path, out):
    (roster := tmp_path / "class.csv").write_text("name,id\nAnn Lee,1\nAnn Lee,2\nBo,3\n")
    inbox = write_files(tmp_path / "in", {"Ann Lee.ipynb": blank, "Bo.ipynb": blank})
    assert grade(course, inbox, out, "--roster", roster) == 0
    assert [row["score"] for row in table(out / "upload" / "class.csv")] == [
        "",
        "",
        "0",
    ]


def test_a_weeks_sets_are_added_up(own_course, tmp_path, out, capsys):
    write_course(own_course, "31_more")
    first = answered(hand_out(own_course, tmp_path / "first"))
    second = answered(hand_out(own_course, tmp_path / "second", "31_more"), double=WRONG)
    files = {
        "Ann Lee_11_assignsubmission_file/a.ipynb": first,
        "Ann Lee_11_assignsubmission_file/b.ipynb": second,
        "Ann Lee_12_assignsubmission_file/a.ipynb": first,
        "Zoë ONeil Ż_13_assignsubmission_file/a.ipynb": first,
        "Zoë ONeil Ż_13_assignsubmission_file/b.ipynb": "damaged",
    }
    inbox = write_files(tmp_path / "in", files)
    roster = tmp_path / "sheet.csv"
    roster.write_text(ENGLISH + MOODLE.format(who="Participant", top="100.00"), "utf-8")

    def grades():
        return [row[4] for row in uploaded(out, "sheet.csv")[1:4]]

    assert grade(own_course, inbox, out, "--roster", roster) == 1
    assert "--sets" in capsys.readouterr().err
    assert grade(own_course, inbox, out, "--roster", roster, "--sets", "30") == 0
    assert grades() == ["100", "100", "100"]
    assert "Not assigned" in table(out / "grades.csv")[0]["note"]
    assert grade(own_course, inbox, out, "--roster", roster, "--sets", "30", "31") == 0
    assert grades() == ["93.75", "50", ""]

    (sheet := tmp_path / "late.csv").write_text(
        "student,exercise,problem,points\nAnn Lee (12),30,spread,1"
    )
    assert main(["merge", str(sheet), "--out", str(out)]) == 0
    assert grades() == ["93.75", "37.5", ""]

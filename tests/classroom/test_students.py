"""Two people never become one, and no file is passed over in silence."""

import io
import tracemalloc
import zipfile

import pytest

from resampling_course.exercise_source import find_exercises
from resampling_course.grading import files as reading
from resampling_course.grading.classroom import find_class
from resampling_course.grading.rosters import read_roster
from tests.classroom.made_up import NAME, answered, grade, write_files

DATE = "2026-01-02-10-00-00"


@pytest.fixture(params=["in", "in.zip"])
def found(request, course, blank, tmp_path):
    """Finds the class among files of these names. Each notebook is somebody's own work."""

    def find(names, **options):
        files = {n: answered(blank, why=n) if n.endswith(".ipynb") else "text" for n in names}
        source = write_files(tmp_path / request.param, files)
        return find_class(source, find_exercises(course), **options)

    return find


def counts(classroom):
    return {member.person.name: len(member.notebooks) for member in classroom.members}


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["a/x.ipynb", "b/exercises/x.ipynb", "b/.ipynb_checkpoints/x.ipynb"], "a b"),
        (["class/a/x.ipynb", "class/b/x.ipynb", "__MACOSX/class/a/._x.ipynb"], "a b"),
        (["term/week 2/a/x.ipynb", "term/week 2/b/x.ipynb", "term/notes.pdf"], "a b"),
        (["class/a/x.ipynb", "class/b/x.ipynb", "readme.txt", "Thumbs.db"], "a b"),
        (["week_2_2026_submissions/a/x.ipynb", "week_2_2026_submissions/b/x.ipynb"], "a b"),
        (["week_2_2026_submissions/a.ipynb", "week_2_2026_submissions/b.ipynb"], "a b"),
        (["bio_2026_101_a/x.ipynb", "bio_2026_102_b/x.ipynb"], "bio_2026_101_a bio_2026_102_b"),
        (["bio_2026_001_x.ipynb", "bio_2026_002_x.ipynb"], "bio_2026_001_x bio_2026_002_x"),
        (["a/bio_2026_101_x.ipynb", "b/bio_2026_102_x.ipynb"], "a b"),
        ([f"class/s1_{NAME}.ipynb", f"class/{NAME}-s2.ipynb"], "s1 s2"),
        (["hw.ipynb", "hw (1).ipynb"], "hw|hw (1)"),
        ([f"a/{NAME}.ipynb"], "a"),
        (["a/solutions/x.ipynb", "b/x.ipynb"], "a b"),
        (
            [
                "Ann Lee_11_assignsubmission_file_/x.ipynb",
                "Ann Lee_12_assignsubmission_file_x.ipynb",
            ],
            "Ann Lee (11)|Ann Lee (12)",
        ),
        (
            [
                "tue/Ann L_11_assignsubmission_file/x.ipynb",
                "wed/Bo_12_assignsubmission_file/x.ipynb",
            ],
            "Ann L|Bo",
        ),
        (["leeann_101_5001_x.ipynb", f"leebob_LATE_102_5002_{NAME}-1.ipynb"], "leeann leebob"),
        (["anon_a1B2c_5001_x.ipynb", "LATE_anon_Zz9_5002_x.ipynb"], "anon_a1B2c anon_Zz9"),
        (
            [
                f"Week 2_{who}_attempt_{DATE}{end}"
                for who in ("ann_lee", "bob_lee")
                for end in ("_x.ipynb", ".txt")
            ],
            "ann_lee bob_lee",
        ),
        ([f"TP_2_{who}_Tentative_{DATE}_x.ipynb" for who in ("ann_lee", "bob")], "ann_lee bob"),
        ([f"bio_hw_{who}_{DATE}_x.ipynb" for who in ("ann", "bob")], "hw_ann hw_bob"),
        (["123-456 - Ann Lee - Jan 2, 2026 1000 AM - x.ipynb"], "Ann Lee|"),
        (
            [f"2026-01 - Week 2 - {who}.ipynb" for who in "ab"],
            "2026-01 - Week 2 - a|2026-01 - Week 2 - b",
        ),
    ],
)
def test_each_student_is_found_once(found, files, students):
    names = filter(None, students.split("|" if "|" in students else " "))
    assert counts(found(files)) == dict.fromkeys(names, 1)


@pytest.mark.parametrize(
    "files",
    [
        ["tue/ann.ipynb", "tue/bob.ipynb", "wed/cy.ipynb"],
        ["tue/ann/x.ipynb", "tue/bob/x.ipynb", "wed/cy/x.ipynb", "thu/dee/x.ipynb"],
        ["class/ann/x.ipynb", "class/bob/x.ipynb", f"{NAME}.ipynb"],
        ["class/ann/x.ipynb", "class/bob/x.ipynb", "other/notes.pdf"],
        ["bio_2026_101_x.ipynb", "bio_2026_102_x.ipynb"],
        ["bio_2025_101_x.ipynb", "bio_2025_102_x.ipynb", "chem_2026_103_x.ipynb"],
        [f"{course}_2026_10{n}_x.ipynb" for n, course in enumerate(["bio", "bio", "chem", "law"])],
        [f"mail/{NAME}.ipynb", f"mail/{NAME} (1).ipynb"],
        ["ann/x.ipynb", "ann.ipynb", "bob/x.ipynb"],
    ],
)
def test_a_doubtful_layout_is_refused_until_it_is_stated(found, files):
    with pytest.raises(ValueError, match=r"several people(.|\n)*\.ipynb(.|\n)*--layout files"):
        found(files)
    n_notebooks = sum(name.endswith(".ipynb") for name in files)
    assert list(counts(found(files, layout="files")).values()) == [1] * n_notebooks


def test_one_students_copies_stay_together(found):
    files = [f"ann/{NAME}.ipynb", f"ann/old/{NAME}_v2 (1).ipynb", f"ann/Ann {NAME} final.ipynb"]
    assert counts(found([*files, "bob/x.ipynb"])) == {"ann": 3, "bob": 1}


def test_stated_layouts_keep_them_together(found):
    files = ["ann/monday.ipynb", "ann/friday.ipynb", "bob/x.ipynb"]
    assert counts(found(files, layout="folders")) == {"ann": 2, "bob": 1}


def test_a_roster_vouches_for_a_folder(found, tmp_path):
    (tmp_path / "class.csv").write_text("ann\nbob")
    files = ["ann/monday.ipynb", "ann/friday.ipynb", "bob/x.ipynb"]
    roster = read_roster(tmp_path / "class.csv", None)
    assert counts(found(files, roster=roster)) == {"ann": 2, "bob": 1}


def test_a_stated_canvas_layout(found):
    files = ["leeann_101_5001_x.ipynb", "leeann_101_5002_y.ipynb"]
    assert counts(found(files, layout="canvas")) == {"leeann": 2}


def test_every_file_is_a_students_or_is_listed(found):
    classroom = found(["ann.ipynb", "ann_data.csv", "bob/x.pdf", "index.html", "bob/desktop.ini"])
    ann, bob = classroom.members
    assert [path for path, _ in ann.student.files] == [("ann.ipynb",), ("ann_data.csv",)]
    assert bob.notes == ["No notebook (.ipynb file) was handed in, only x.pdf."]
    assert classroom.unused == ["index.html"]


def test_a_platforms_prefix_is_taken_off_a_students_files(found):
    files = ["leeann_101_5001_x.ipynb", "leeann_101_5002_tools.py", "leebob_102_5003_x.ipynb"]
    paths = [path for path, _ in found(files).members[0].student.files]
    assert paths == [("x.ipynb",), ("tools.py",)]


def test_a_students_own_zip_is_opened(course, blank, tmp_path):
    own = write_files(tmp_path / "own.zip", {"work/a.ipynb": blank}).read_bytes()
    inbox = write_files(tmp_path / "in", {"s1.zip": own, "s2.zip": own[:99]})
    first, second = find_class(inbox, find_exercises(course)).members
    assert (first.person.name, len(first.notebooks), second.person.name) == ("s1", 1, "s2")
    assert "s2.zip can't be read" in second.notes[0]


def test_names_in_a_zip_that_does_not_say_they_are_utf8(course, blank, tmp_path):
    name = "Łukasz Żak".encode()
    inbox = write_files(tmp_path / "in.zip", {"x" * len(name) + "/a.ipynb": blank})
    inbox.write_bytes(inbox.read_bytes().replace(b"x" * len(name), name))
    assert counts(find_class(inbox, find_exercises(course))) == {"Łukasz Żak": 1}


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"PK\x01\x02", b"PK\x00\x00"),
        lambda content: content.replace(b"cell_type", b"cell_typo"),
    ],
)
def test_a_damaged_zip_is_an_error(course, blank, tmp_path, capsys, damage):
    inbox = write_files(tmp_path / "in.zip", {"a/x.ipynb": blank})
    inbox.write_bytes(damage(inbox.read_bytes()))
    assert grade(course, inbox, tmp_path / "out") == 1
    assert "Download it again" in capsys.readouterr().err


def test_a_file_past_the_limit_is_not_read(monkeypatch, tmp_path):
    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 1000)
    inner = io.BytesIO()
    with zipfile.ZipFile(inner, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("b.ipynb", " " * 5000)
    inbox = write_files(tmp_path / "in", {"a.ipynb": " " * 5000, "b.zip": inner.getvalue()})
    assert [(f.content, "over" in f.fault) for f in reading.read_files(inbox)] == [(b"", True)] * 2


def packed(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_zips_that_expand_too_far_are_refused_before_they_are_read(monkeypatch, tmp_path):
    monkeypatch.setattr(reading, "MAX_CLASS_BYTES", 20 * 10**6)
    own = packed({"a.ipynb": b" " * 10**7})
    (tmp_path / "in.zip").write_bytes(packed({f"{n}.zip": own for n in range(3)}))
    tracemalloc.start()
    with pytest.raises(ValueError, match="Take out the largest"):
        reading.read_files(tmp_path / "in.zip")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**7

    files = {"ann.zip": own, "bob.zip": (tmp_path / "in.zip").read_bytes()}
    ann, bob = reading.read_files(write_files(tmp_path / "in", files))
    assert (len(ann.content), bob.content) == (10**7, b"")
    assert "expands to over" in bob.fault

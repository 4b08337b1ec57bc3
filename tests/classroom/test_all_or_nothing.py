"""Commands that are killed, refused a file or overlapped, at any of their steps on the disk."""

import contextlib
import errno
import io
import itertools
import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import filelock
import pytest

from resampling_course.cli import main
from tests.classroom.made_up import (
    answered,
    grade,
    merge,
    reports_in,
    table,
    then,
    write_files,
    write_sheet,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it forks, to be quick")

NAMES = ["ann", "bob", "cy"]
STEPS = {"open", "os.rename", "os.mkdir", "os.rmdir", "shutil.rmtree"}
COMMAND = "import sys; from resampling_course.cli import main; sys.exit(main())"


def run_until(arguments, out, step, mishap, pipe):
    """Run a command in this process, with a mishap just before one of its steps in `out`."""
    counter = itertools.count()

    def watch(event, details):
        if event in STEPS and str(details[0]).startswith(str(out)) and next(counter) == step:
            pipe.send("reached")
            if mishap == "pause":
                pipe.recv()
            elif mishap == "full":
                raise OSError(errno.ENOSPC, "No space left on device", details[0])
            else:
                signal.raise_signal(signal.Signals[mishap])

    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.addaudithook(watch)
    with contextlib.redirect_stderr(io.StringIO()), contextlib.redirect_stdout(io.StringIO()):
        status = main([*map(str, arguments), "--out", str(out)])
    pipe.send("ended")
    sys.exit(status)


def run_with_mishap(arguments, out, step, mishap, meanwhile=lambda: None):
    """Whether the command got as far as that step, and its exit status."""
    context = multiprocessing.get_context("fork")
    pipe, far_end = context.Pipe()
    process = context.Process(target=run_until, args=(arguments, out, step, mishap, far_end))
    process.start()
    far_end.close()
    is_reached = pipe.recv() == "reached"
    if is_reached and mishap == "pause":
        meanwhile()
        pipe.send("go on")
    process.join()
    return is_reached, process.exitcode


@pytest.fixture(scope="module")
def graded(course, blank, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    write_files(folder / "in", {f"{name}.ipynb": answered(blank) for name in NAMES})
    (folder / "class.csv").write_text("name\n" + "\n".join(NAMES))
    assert grade(course, folder / "in", folder / "out", "--roster", folder / "class.csv") == 0
    return folder


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded / "out", tmp_path / "out")


@pytest.mark.parametrize("mishap", ["SIGKILL", "SIGHUP", "full"])
def test_the_reports_are_all_old_or_all_new(graded, out, tmp_path, mishap):
    sheet = write_sheet(tmp_path / "late.csv", "ann,,adjustment,-1")
    nothing = write_sheet(tmp_path / "nothing.csv")
    old = reports_in(out)
    assert merge(out, sheet) == 0
    new = reports_in(out)
    ends = set()
    for step in itertools.count():
        shutil.rmtree(out)
        shutil.copytree(graded / "out", out)
        is_reached, status = run_with_mishap(["merge", sheet], out, step, mishap)
        left = reports_in(out)
        if mishap == "SIGKILL":  # nothing can tidy up, so some may be missing
            assert any(left == {name: whole[name] for name in left} for whole in (old, new))
        else:
            assert left in (old, new)
        assert merge(out, nothing) == 0
        assert reports_in(out) in ([new] if status == 0 else [old, new])
        if not is_reached:
            break
        ends.add(reports_in(out) == new)
    assert ends == {False, True}


def test_every_merged_mark_outlasts_kills_and_overlaps(course, blank, graded, out, tmp_path):
    rng = random.Random(0)
    inbox = shutil.copytree(graded / "in", tmp_path / "in")
    merged = set()
    endings = set()

    def new_command():
        """Its arguments, and the row that it would add to grades.csv."""
        name = rng.choice(NAMES)
        label = f"note{rng.random():.9f}"
        if rng.random() < 0.4:
            write_files(inbox, {f"{name}.ipynb": answered(blank, why=label)})
            return ["grade", inbox, "--course", course, "--roster", graded / "class.csv"], None
        lines = [f"{name},30,double,,{label}"]  # comments of different sheets never conflict
        return ["merge", write_sheet(tmp_path / f"{label}.csv", *lines)], (name, label)

    def overlap():
        arguments, mark = new_command()
        status = main([*map(str, arguments), "--out", str(out)])
        endings.add(("second", status))
        if status == 0 and mark:
            merged.add(mark)

    for _ in range(80):
        arguments, mark = new_command()
        mishap = rng.choice(["SIGKILL", "SIGINT", "pause"])
        _, status = run_with_mishap(arguments, out, rng.randrange(70), mishap, overlap)
        endings.add((arguments[0], status))
        if status == 0 and mark:
            merged.add(mark)
    assert merge(out, write_sheet(tmp_path / "nothing.csv")) == 0
    rows = table(out / "scores.csv")
    found = {(row["student"], line) for row in rows for line in row["message"].split()}
    assert merged <= found
    assert endings >= {("second", 1), *itertools.product(["grade", "merge"], [0, 130, -9])}


def test_a_report_that_is_open_stops_the_whole_renewal(out, tmp_path, monkeypatch, capsys):
    before = reports_in(out)
    replace = os.replace

    def as_on_windows(source, target):
        if out / "upload" / "class.csv" in (source, target):
            raise PermissionError(errno.EACCES, "In use by another process", str(source))
        replace(source, target)

    sheet = write_sheet(tmp_path / "late.csv", "ann,,adjustment,-1")
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", as_on_windows)
        assert merge(out, sheet) == 1
    error = capsys.readouterr().err
    assert "class.csv" in error
    assert "close it and run this again" in error
    assert merge(out, write_sheet(tmp_path / "nothing.csv")) == 0
    assert reports_in(out) == before


@pytest.mark.parametrize("ending", ["SIGHUP", "SIGKILL"])
def test_no_loop_outlives_the_grader(course, blank, graded, out, tmp_path, ending):
    before = reports_in(out)
    alive = tmp_path / "alive"
    loop = f"""import filelock, pathlib
lock = filelock.FileLock({str(alive)!r})
lock.acquire()
pathlib.Path({str(tmp_path / "begun")!r}).touch()
sum(range(10**10))"""
    inbox = shutil.copytree(graded / "in", tmp_path / "in")
    write_files(inbox, {"bob.ipynb": answered(blank, set_up=then(loop))})
    arguments = ["grade", inbox, "--out", out, "--course", course, "--timeout", "600"]
    environment = os.environ | {"TMPDIR": str(tmp_path.parent)}
    with subprocess.Popen([sys.executable, "-c", COMMAND, *arguments], env=environment) as grader:
        while grader.poll() is None and not (tmp_path / "begun").exists():
            time.sleep(0.1)
        grader.send_signal(signal.Signals[ending])
    assert (tmp_path / "begun").exists()
    with filelock.FileLock(alive, timeout=20):  # which the student's process holds while it lives
        assert reports_in(out) == before

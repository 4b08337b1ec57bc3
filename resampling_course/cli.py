"""The `resampling-course` command line.

nbformat and pandas take seconds to load, so each command imports its own parts when it is run.
"""

import argparse
import io
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import helpers
from helpers.core.arguments import count, real
from helpers.core.datasets import COURSE_ROOT
from resampling_course.grading.limits import Limits
from resampling_course.grading.students import LAYOUTS
from resampling_course.working_folder.commands import show_progress, start_course


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows' code pages lack most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        return options.run(options) or 0
    except (ValueError, OSError) as error:
        print(f"resampling-course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="resampling-course", description="Resampling and simulation for the health sciences."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {helpers.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    folder = argparse.ArgumentParser(add_help=False)
    folder.add_argument(
        "folder", nargs="?", type=Path, help="default: the course that you are in, else my-course"
    )
    start = commands.add_parser(
        "start", parents=[folder], help="copy the course to a folder and open JupyterLab"
    )
    start.add_argument("--no-launch", action="store_true", help="only copy")
    start.add_argument(
        "--instructor", action="store_true", help="copy hidden tests and mark schemes too"
    )
    start.set_defaults(run=_start)

    progress = commands.add_parser(
        "progress", parents=[folder], help="show which exercise sets are begun and solved"
    )
    progress.set_defaults(run=lambda options: show_progress(options.folder))

    course = argparse.ArgumentParser(add_help=False)
    here = Path() if Path("exercises", "solutions").is_dir() else COURSE_ROOT
    course.add_argument(
        "--course",
        type=Path,
        default=here,
        metavar="FOLDER",
        help="a copy of the course; default: the current folder if it is one, else the original",
    )
    out = argparse.ArgumentParser(add_help=False)
    out.add_argument("--out", type=Path, required=True, metavar="FOLDER", help="where to write")
    lessons = argparse.ArgumentParser(add_help=False)
    lessons.add_argument("lessons", nargs="+", metavar="LESSON", help="a number, such as 05")

    hand_out = commands.add_parser(
        "assign", parents=[lessons, out, course], help="make a hand-out of exercises"
    )
    hand_out.set_defaults(run=_assign)

    mark = commands.add_parser("grade", parents=[out, course], help="grade a class's notebooks")
    mark.add_argument("submissions", type=Path, help="a folder or zip file")
    mark.add_argument(
        "--roster",
        type=Path,
        metavar="FILE",
        help="Moodle's grading worksheet, Canvas's gradebook export, or a list of students",
    )
    mark.add_argument("--assignment", metavar="TITLE", help="which column of Canvas's export")
    mark.add_argument(
        "--sets", nargs="+", metavar="LESSON", help="those assigned; default: those handed in"
    )
    mark.add_argument("--layout", choices=LAYOUTS, help="how to tell students apart, if asked")
    mark.add_argument(
        "--accept-changes",
        action="store_true",
        help="grade a hand-out that another version of this copy made",
    )
    mark.add_argument("--workers", type=int, help="notebooks at a time; default: one a core")
    mark.add_argument(
        "--timeout", type=float, default=Limits.seconds, help="seconds a cell; default: %(default)s"
    )
    mark.add_argument(
        "--memory", type=int, default=Limits.megabytes, help="MB a notebook; default: %(default)s"
    )
    mark.set_defaults(run=_grade)

    by_hand = commands.add_parser("merge", help="add marks given by hand, and renew the reports")
    by_hand.add_argument("sheets", nargs="+", type=Path, metavar="FILE", help="such as marks.csv")
    by_hand.add_argument(
        "--out", type=Path, required=True, metavar="FOLDER", help="the folder that `grade` wrote"
    )
    by_hand.add_argument(
        "--replace", action="store_true", help="let these marks replace those merged earlier"
    )
    history = by_hand.add_mutually_exclusive_group()
    history.add_argument(
        "--was",
        dest="history",
        type=Path,
        metavar="SHEET",
        help="the name under which this sheet was merged before, if you renamed or copied it",
    )
    history.add_argument(
        "--moved",
        dest="history",
        action="store_const",
        const=True,
        help="if asked: yes, it is that earlier sheet",
    )
    history.add_argument(
        "--new",
        dest="history",
        action="store_const",
        const=False,
        help="if asked: it is a separate sheet",
    )
    by_hand.set_defaults(run=_merge)

    quiz = commands.add_parser(
        "quiz", parents=[lessons, out, course], help="make a quiz, an exam or a poll"
    )
    kind = quiz.add_mutually_exclusive_group(required=True)
    kind.add_argument("--versions", type=int, metavar="N", help="each has its own data")
    kind.add_argument(
        "--poll", action="store_true", help="export the concept questions of lessons or notebooks"
    )
    quiz.add_argument(
        "--secret", type=Path, metavar="FILE", help="an earlier quiz's secret.txt, to repeat it"
    )
    quiz.set_defaults(run=_quiz)

    deck = commands.add_parser(
        "slides", parents=[lessons, out, course], help="turn lessons into slide decks"
    )
    deck.add_argument(
        "--still", action="store_true", help="run no code, and show each slider as one picture"
    )
    deck.set_defaults(run=_slides)

    rerun = commands.add_parser("refresh", help="run notebooks again and store their outputs")
    rerun.add_argument("notebooks", nargs="+", help="lesson numbers such as 05, or paths")
    rerun.set_defaults(run=_refresh)
    return parser


def _start(options: argparse.Namespace) -> int:
    return start_course(
        options.folder, launch=not options.no_launch, for_instructor=options.instructor
    )


def _assign(options: argparse.Namespace) -> None:
    from resampling_course.exercise_source import find_exercises
    from resampling_course.grading.commands import say
    from resampling_course.hand_out import assign

    files = assign(find_exercises(options.course, options.lessons), options.out)
    say("\n  ".join([f"Hand out the whole of {options.out}:", *files]))


def _grade(options: argparse.Namespace) -> None:
    import joblib

    from resampling_course.exercise_source import find_exercises
    from resampling_course.grading.classroom import find_class
    from resampling_course.grading.commands import grade
    from resampling_course.grading.rosters import read_roster

    limits = Limits(real("--timeout", options.timeout, above=0), count("--memory", options.memory))
    n_cores = joblib.cpu_count(only_physical_cores=True)
    workers = n_cores if options.workers is None else count("--workers", options.workers)
    if options.assignment and not options.roster:
        raise ValueError("--assignment names a column of Canvas's export. Give that as --roster.")
    roster = read_roster(options.roster, options.assignment) if options.roster else None
    classroom = find_class(
        options.submissions,
        find_exercises(options.course),
        assigned=options.sets and find_exercises(options.course, options.sets),
        roster=roster,
        layout=options.layout,
        accept_changes=options.accept_changes,
    )
    grade(classroom, options.submissions, options.out, roster, limits, workers)


def _merge(options: argparse.Namespace) -> None:
    from resampling_course.grading.commands import merge

    merge(options.out, options.sheets, options.replace, options.history)


def _quiz(options: argparse.Namespace) -> None:
    from resampling_course.quiz.commands import write_poll, write_quiz

    if not options.poll:
        write_quiz(options.lessons, options.versions, options.out, options.course, options.secret)
    elif options.secret:
        raise ValueError("A poll is the same for everyone, so leave out --secret.")
    else:
        write_poll(options.lessons, options.out, options.course)


def _slides(options: argparse.Namespace) -> None:
    from resampling_course.refresh import find_notebooks
    from resampling_course.slides import write_deck

    for lesson in find_notebooks(options.lessons, options.course / "notebooks"):
        print(f"Making the deck of {lesson.stem}...", flush=True)
        deck = write_deck(lesson, options.out, moving_sliders=not options.still)
        print(f"Open {deck} in a browser. Press S for the speaker's notes.")


def _refresh(options: argparse.Namespace) -> None:
    from resampling_course.exercise_source import Exercise, write_learner_copy
    from resampling_course.refresh import find_notebooks, refresh

    for path in find_notebooks(options.notebooks, Path("notebooks")):
        started = time.monotonic()
        refresh(path)
        print(f"Refreshed {path} in {time.monotonic() - started:.0f} s.")
        if path.resolve().parent.name == "solutions":
            print(f"Wrote the learner's copy, {write_learner_copy(Exercise(path.resolve()))}.")

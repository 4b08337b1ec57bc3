"""`resampling-course quiz`: checking what was asked for, and writing the folder."""

import re
import secrets
from collections.abc import Mapping, Sequence
from importlib import util
from pathlib import Path

import nbformat
from tqdm import tqdm

from helpers.core.arguments import count
from resampling_course.exercise_source import LOCAL_LINK
from resampling_course.grading.commands import say
from resampling_course.questions import Question, is_question, parse_question
from resampling_course.quiz.concept_test import held_back
from resampling_course.quiz.drafts import Template
from resampling_course.quiz.templates import TEMPLATES
from resampling_course.quiz.versions import make_problem
from resampling_course.refresh import find_notebooks
from resampling_course.start import write_whole

MOST_VERSIONS = 500
SECRET_BYTES = 32
# These reach students, through `start`, the wheel or the site.
SHARED_FOLDERS = ("notebooks", "exercises", "data", "docs", "helpers", "resampling_course")


def write_quiz(
    lessons: Sequence[str], n_versions: int, out: Path, course: Path, secret_file: Path | None
) -> None:
    _require_extras()
    from resampling_course.quiz import canvas, moodle, printing

    templates = _find_templates(lessons)
    n_versions = count("--versions", n_versions, at_most=MOST_VERSIONS)
    _check_folder(out, course)
    # A secret for each quiz, so that no practice quiz gives away the exam.
    secret = _read_secret(secret_file) if secret_file else secrets.token_bytes(SECRET_BYTES)
    versions = [
        [make_problem(template, version, secret) for template in templates]
        for version in tqdm(range(1, n_versions + 1), "versions", leave=False, disable=None)
    ]
    title = out.resolve().name
    data = {
        f"data/{problem.file_name}": problem.csv.encode() for paper in versions for problem in paper
    }
    _write(
        out,
        public={"papers.html": printing.quiz_page(title, versions, is_key=False), **data},
        private={
            "secret.txt": f"{secret.hex()}\n".encode(),
            "key.html": printing.quiz_page(title, versions, is_key=True),
            "key.csv": printing.key_table(versions),
            "moodle.xml": moodle.quiz_xml(title, versions),
            "canvas.zip": canvas.quiz_zip(title, versions),
        },
    )
    say(f"For a sitting on paper, print {out / 'papers.html'}, and share {out / 'data'}.")


def write_poll(names: Sequence[str], out: Path, course: Path) -> None:
    _require_extras()
    from resampling_course.quiz import canvas, moodle, printing

    notebooks = find_notebooks(list(names), course / "notebooks")
    questions = {path.stem: _read_questions(path) for path in notebooks}
    if len(questions) < len(notebooks):
        raise ValueError("Two of these notebooks have the same name. Export them one at a time.")
    _check_folder(out, course)
    title = out.resolve().name
    _write(
        out,
        public={"paper.html": printing.poll_page(title, questions, is_key=False)},
        private={
            "key.html": printing.poll_page(title, questions, is_key=True),
            "moodle.xml": moodle.poll_xml(title, questions),
            "canvas.zip": canvas.poll_zip(title, questions),
        },
    )
    say(f"To ask the questions on paper, print {out / 'paper.html'}.")


def _require_extras() -> None:
    if not all(map(util.find_spec, ("text2qti", "ziamath", "mdit_py_plugins"))):
        raise ValueError(
            "Quizzes need the extras `instructor` and `slides`: in the course's folder, run "
            "`uv sync --extra instructor --extra slides` or `pip install '.[instructor,slides]'`."
        )


def _find_templates(lessons: Sequence[str]) -> list[Template]:
    by_lesson = {template.lesson: template for template in TEMPLATES}
    numbers = [lesson.partition("_")[0].zfill(2) for lesson in lessons]
    for lesson, number in zip(lessons, numbers, strict=True):
        if number not in by_lesson:
            raise ValueError(
                f"{lesson!r} has no problem with data. The lessons that have one are "
                f"{', '.join(by_lesson)}. For concept questions, give --poll instead."
            )
    return [by_lesson[number] for number in dict.fromkeys(numbers)]


def _read_questions(path: Path) -> list[Question]:
    try:
        cells = nbformat.read(path, as_version=4).cells
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise ValueError(f"{path} can't be read as a notebook.") from None
    sources = [cell.source for cell in cells if is_question(cell)] or held_back(cells)
    if not sources:
        raise ValueError(f"{path.name} has no cell that is tagged `question`.")
    # A poll travels without the notebooks that its links lead to.
    return [parse_question(LOCAL_LINK.sub(r"\1", source)) for source in sources]


def _read_secret(path: Path) -> bytes:
    text = path.read_text("utf-8-sig", errors="replace").strip()
    if not re.fullmatch(f"[0-9a-f]{{{2 * SECRET_BYTES}}}", text):
        raise ValueError(f"{path} holds no quiz's secret. Name an earlier private/secret.txt.")
    return bytes.fromhex(text)


def _check_folder(out: Path, course: Path) -> None:
    for name in SHARED_FOLDERS:
        if out.resolve().is_relative_to((course / name).resolve()):
            raise ValueError(
                f"The course's folder {name} reaches students, and the key would go with it. "
                "Give --out a folder outside it."
            )
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ValueError(
            f"{out} exists, and may hold a key that you still need. Give --out a new folder."
        )


def _write(out: Path, public: Mapping[str, bytes], private: Mapping[str, bytes]) -> None:
    write_whole(out / ".gitignore", b"*\n")
    (out / "private").mkdir(mode=0o700)
    for name, content in private.items():
        write_whole(out / "private" / name, content)
    for name, content in public.items():
        write_whole(out / name, content)
    say(f"Keep {out / 'private'} from the students. Its files hold the answers:")
    say("  key.html to mark by, moodle.xml for Moodle, and canvas.zip for Canvas.")

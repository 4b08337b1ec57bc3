"""Building the site, or one page of it."""

import shutil
import subprocess
import sys

from helpers.core.datasets import COURSE_ROOT


def build_site(docs, folder, *options):
    subprocess.run([sys.executable, "-m", "sphinx", "-W", "-q", *options, docs, folder], check=True)
    return folder


def build_page(lesson):
    """A lesson, in a site of its own that is built by the course's own code."""
    course = lesson.parent.parent
    shutil.copytree(COURSE_ROOT / "docs" / "_static", (docs := course / "docs") / "_static")
    for name in ("conf.py", "course_pages.py", "subjects.toml"):
        shutil.copy(COURSE_ROOT / "docs" / name, docs)
    (course / "data").mkdir()
    (course / "data" / "SOURCES.md").write_text("# Data")
    contents = f"notebooks/{lesson.stem}\ndata/SOURCES"
    (docs / "index.md").write_text(f"# Book\n```{{toctree}}\n{contents}\n```")
    return build_site(docs, course / "site") / "notebooks" / f"{lesson.stem}.html"

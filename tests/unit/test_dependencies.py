"""What the packages import is declared, and not left to come with another library."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from helpers.core.datasets import COURSE_ROOT

OURS = ("helpers", "resampling_course")


def plain(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((COURSE_ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lists = [project["dependencies"], *project["optional-dependencies"].values()]
    declared = {plain(requirement) for listed in lists for requirement in listed}
    files = [path for package in OURS for path in (COURSE_ROOT / package).rglob("*.py")]
    imported = {name for path in files for name in imported_by(path)}
    libraries = imported - sys.stdlib_module_names - set(OURS)
    owners = packages_distributions()
    installed = libraries & owners.keys()  # an extra may not be
    assert "numpy" in installed
    assert {name for name in installed if declared.isdisjoint(map(plain, owners[name]))} == set()

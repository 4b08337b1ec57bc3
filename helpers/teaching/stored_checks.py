"""Loading a file of checks, including those that earlier releases left in learners' folders."""

import hashlib
import re
import runpy
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from helpers.core.datasets import COURSE_ROOT
from helpers.teaching.choices import Choice
from helpers.teaching.hidden_truths import Counterexample, HiddenTruth
from helpers.teaching.judging import BlankPage, Check

AnyCheck = Check | Choice | BlankPage | HiddenTruth | Counterexample

COURSE_CHECKS = COURSE_ROOT / "exercises" / "checks"
# A check for each problem of the last release, whether or not its set still poses it.
RELEASED_CHECKS = Path(__file__).with_name("released_checks.zip")
# These released files import inner modules that have since moved, or (05 and 18) would fail an
# answer that uses today's default. By SHA-256:
SUPERSEDED = {
    "fe26baf78c2d7bb77f3f4eddcf333763e4e8bb480c0d5288d616836bad59001c": "04_cross_validation",
    "d24a08d4e43d650e748ea25148737707a35a6cd08d2ea3c1514dc196f73df5df": "05_permutation_tests",
    "892b393507ecad1976b365a72f1f1ad481a4bafb2deefe91213b41120a96f1de": "10_better_intervals",
    "b67467b225477ef67db54723bc294b84eb6f98527f275e7b70c48068a3667fee": "11_regression_bootstrap",
    "d4eb1423dab4f22c7402f419be84e3c44183e691588bd16b24674f446c7533b0": "18_randomised_trials",
}


def load_checks(path: Path) -> dict[str, AnyCheck]:
    """Each problem's check, in the file's order."""
    source = path.read_text(encoding="utf-8")
    if name := SUPERSEDED.get(hashlib.sha256(source.encode()).hexdigest()):
        # The first release posed only some of the problems of the second.
        posed = re.findall(r"(?:@check\ndef |^(?=\w+ = (?:choice|reading)\())(\w+)", source, re.M)
        released = released_checks(name)
        return {problem: released[problem] for problem in posed}
    return _checks_among(runpy.run_path(str(path)))


def released_checks(name: str) -> dict[str, AnyCheck]:
    """The checks for that set as it was last released. An instructor's own set has none."""
    namespace: dict[str, Any] = {}
    with zipfile.ZipFile(RELEASED_CHECKS) as archive:
        if f"{name}.py" in archive.namelist():
            exec(archive.read(f"{name}.py"), namespace)
    return _checks_among(namespace)


def _checks_among(namespace: dict[str, Any]) -> dict[str, AnyCheck]:
    checks: dict[str, AnyCheck] = {}
    for name, value in namespace.items():
        if isinstance(value, Choice):
            checks[name] = replace(value, name=name)
        elif getattr(value, "is_check", None) is True:
            checks[name] = value
    return checks

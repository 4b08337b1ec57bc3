"""Loading a file of checks, including those that earlier releases left in learners' folders."""

import hashlib
import re
import runpy
from dataclasses import replace
from pathlib import Path

from helpers.core.datasets import COURSE_ROOT
from helpers.teaching.choices import Choice
from helpers.teaching.judging import Check

COURSE_CHECKS = COURSE_ROOT / "exercises" / "checks"
# These released files import inner modules that have since moved, or (05 and 18) would fail an
# answer that uses today's default. By SHA-256:
SUPERSEDED = {
    "fe26baf78c2d7bb77f3f4eddcf333763e4e8bb480c0d5288d616836bad59001c": "04_cross_validation",
    "d24a08d4e43d650e748ea25148737707a35a6cd08d2ea3c1514dc196f73df5df": "05_permutation_tests",
    "892b393507ecad1976b365a72f1f1ad481a4bafb2deefe91213b41120a96f1de": "10_better_intervals",
    "b67467b225477ef67db54723bc294b84eb6f98527f275e7b70c48068a3667fee": "11_regression_bootstrap",
    "d4eb1423dab4f22c7402f419be84e3c44183e691588bd16b24674f446c7533b0": "18_randomised_trials",
}


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_text(encoding="utf-8").encode()).hexdigest()


def load_checks(path: Path) -> dict[str, Check | Choice]:
    """Each problem's check, in the file's order."""
    if successor := SUPERSEDED.get(_digest(path)):
        source = path.read_text(encoding="utf-8")
        # A set keeps its problems but may gain others, which the stored notebook doesn't pose.
        current = load_checks(COURSE_CHECKS / f"{successor}.py")
        posed = re.findall(r"(?:@check\ndef |^(?=\w+ = (?:choice|reading)\())(\w+)", source, re.M)
        return {name: current[name] for name in posed}
    checks: dict[str, Check | Choice] = {}
    for name, value in runpy.run_path(str(path)).items():
        if isinstance(value, Choice):
            checks[name] = replace(value, name=name)
        elif getattr(value, "is_check", None) is True:
            checks[name] = value
    return checks

"""How often an exercise's check fails a right answer."""

import itertools
import multiprocessing
import time

from benchmarks.measuring import heading, row
from helpers.teaching.verdicts import RIGHT
from tests.course.exercise_answers import coded_problems, right_answers, verdict_on

MOST_SEEDS = 3000
FEWEST_SEEDS = 20
SECONDS_EACH = 2


def try_seeds(name, problem):
    """Each seed goes to the next of the problem's right answers, for as long as time allows."""
    answers = itertools.cycle(right_answers(name, problem))
    deadline, failures = time.monotonic() + SECONDS_EACH, []
    for tried in range(1, MOST_SEEDS + 1):
        verdict = verdict_on(name, problem, next(answers), 10**6 + tried)
        if verdict.mark != RIGHT:
            failures.append(f"{name}, {problem}, seed {10**6 + tried}: {verdict.message}")
        if tried >= FEWEST_SEEDS and time.monotonic() > deadline:
            break
    return tried, failures


def main():
    with multiprocessing.get_context("spawn").Pool() as pool:
        results = pool.starmap(try_seeds, coded_problems(), chunksize=1)
    tries, failures = zip(*results, strict=True)
    failures = [*itertools.chain(*failures)]
    heading("Problems", "Runs", "Fewest for a problem", "False failures")
    row(len(tries), f"{sum(tries):,}", min(tries), len(failures))
    print(*failures, sep="\n")

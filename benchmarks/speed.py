"""`helpers` beside its peers, and how its cost grows."""

import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

import helpers as hp
from benchmarks.measuring import best_seconds, heading, peak_megabytes, row
from benchmarks.peers import races, workers_race


def bca(statistic, n, n_resamples):
    values = np.random.default_rng(0).exponential(size=n)
    return lambda: hp.bootstrap(
        values, statistic=statistic, n_resamples=n_resamples, rng=1
    ).interval("bca")


def run_race(race):
    ours = best_seconds(race.ours)
    times = {peer: best_seconds(peer) for peer in race.theirs}
    best = min(times, key=times.get)
    np.testing.assert_allclose(race.ours(), best(), rtol=0, atol=race.tolerance, err_msg=race.work)
    memory = (f"{peak_megabytes(run):.1f}" for run in (race.ours, best))
    timing = f"{1000 * ours:,.1f}", f"{1000 * times[best]:,.1f}", f"{times[best] / ours:,.1f}×"
    return race.work, race.peer, *timing, *memory


def run_nth_race(place):
    return run_race(list(races())[place])


def against_peers():
    heading("Work (B = 10,000)", "Peer", "Ours, ms", "Peer, ms", "Ratio", "Ours, MB", "Peer, MB")
    # A new process for each, so that no race gains from what an earlier one left in memory.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for cells in pool.map(run_nth_race, range(len(list(races())))):
            row(*cells)
    # In this process, because one of a pool would wait at its end for joblib's idle workers.
    row(*run_race(workers_race()))


def interval_from_a_test():
    heading("The default test", "Test, ms", "Its `interval()`, ms", "Ratio")
    rng = np.random.default_rng(0)
    designs = [(7, 9), (10, 10), (20, 20), (40, 60), (400, 600), (4000, 6000), (15,), (40,), (500,)]
    for sizes in designs:
        samples = [rng.normal(0.3 * place, size=n) for place, n in enumerate(sizes, start=1)]
        scheme = "labels" if len(sizes) == 2 else "signs"
        test = partial(hp.permutation_test, *samples, scheme=scheme, rng=1)
        times = best_seconds(test), best_seconds(test().interval)
        name = "groups of {:,} and {:,}" if len(sizes) == 2 else "{:,} pairs"
        row(
            name.format(*sizes), *(f"{1000 * t:,.1f}" for t in times), f"{times[1] / times[0]:.1f}×"
        )


def growth():
    heading(
        "Time of a BCa interval, relative to n = 3,000 and B = 2,000",
        "10 × the data",
        "10 × the resamples",
    )
    for statistic in (np.mean, np.std):
        base, *more = (
            best_seconds(bca(statistic, *size))
            for size in [(3000, 2000), (30_000, 2000), (3000, 20_000)]
        )
        row(f"`np.{statistic.__name__}`", *(f"{seconds / base:.1f}×" for seconds in more))

    heading("Also", "Measured")
    start = partial(
        subprocess.run, [sys.executable, "-c", "from helpers import bootstrap"], check=True
    )
    row("starting Python and loading `hp.bootstrap`", f"{best_seconds(start, 4):.2f} s")
    row(
        "memory for BCa of the mean of 100,000 values",
        f"{peak_megabytes(bca(np.mean, 100_000, 10_000)):.0f} MB",
    )
    groups = np.random.default_rng(0).normal(size=(2, 20))
    row(
        "exact permutation test, 20 vs 20",
        f"{best_seconds(lambda: hp.permutation_test(*groups, exact=True)):.2f} s",
    )


def main():
    against_peers()
    interval_from_a_test()
    growth()

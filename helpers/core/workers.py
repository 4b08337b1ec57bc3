"""Sharing a slow statistic among processes. The caller makes every draw, so results don't vary."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from joblib import Parallel, delayed

from helpers.core.arguments import Floats
from helpers.core.samples import Batch
from helpers.core.statistic import Statistic

TASKS_PER_WORKER = 16  # enough that no worker stands idle for long at the end


def share(
    statistic: Statistic,
    resamples: Iterable[Sequence[Batch]],
    total: int,
    workers: int,
    count_done: Callable[[int], None],
) -> Iterator[Floats]:
    size = max(1, total // (workers * TASKS_PER_WORKER))
    tasks = (delayed(_task)(statistic, piece) for piece in _pieces(resamples, size))
    # With max_nbytes, joblib would hand out large arrays as read-only files.
    for values, error in Parallel(workers, return_as="generator", max_nbytes=None)(tasks):
        statistic.last_error = error or statistic.last_error
        count_done(len(values))
        yield values


def _pieces(resamples: Iterable[Sequence[Batch]], size: int) -> Iterator[list[Batch]]:
    for batches in resamples:
        for start in range(0, len(batches[0]), size):
            yield [batch[start : start + size] for batch in batches]


def _task(statistic: Statistic, resamples: list[Batch]) -> tuple[Floats, str]:
    # What arrives over a network may be read-only, and the function is free to spoil it.
    own = [batch.copy() for batch in resamples]
    return statistic(own), statistic.last_error

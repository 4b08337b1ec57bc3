"""The loop over batches of resamples, which keeps memory small however many there are."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any, TypeVar

import numpy as np

from helpers.core.arguments import Floats, Rows
from helpers.core.samples import Batch
from helpers.core.statistic import Statistic

BATCH_CELLS = 2**16  # small enough to stay in the processor's cache
QUIET_SECONDS = 2.0

Item = TypeVar("Item")


def batches(total: int, n_cells: int) -> Iterator[Rows]:
    """Split the numbers 0 to `total` − 1 into batches, for items of `n_cells` numbers each.

    The size of a batch depends on nothing but `n_cells`, so a seed gives one result everywhere.
    """
    size = max(1, BATCH_CELLS // n_cells)
    for start in range(0, total, size):
        yield np.arange(start, min(start + size, total))


def evaluate(
    statistic: Statistic, resamples: Iterable[Sequence[Batch]], total: int, workers: int = 1
) -> Floats:
    """The statistic of a stream of batches, which hold `total` resamples between them."""
    replicates = statistic.empty(total)
    values: Iterator[Floats]
    with Progress(total, "resample") as progress:
        if workers == 1:
            values = (statistic(batch, progress.advance) for batch in resamples)
        else:
            from helpers.core.workers import share

            values = share(statistic, resamples, total, workers, progress.advance)
        return np.concatenate(list(values), out=replicates)


def batches_with_progress(total: int, n_cells: int) -> Iterator[Rows]:
    """As `batches`, for a loop that has no `Statistic`."""
    with Progress(total, "resample") as progress:
        for batch in batches(total, n_cells):
            yield batch
            progress.advance(len(batch))


def with_progress(items: Iterable[Item], total: int | None) -> Iterator[Item]:
    with Progress(total, "step") as progress:
        for item in items:
            yield item
            progress.advance(1)


class Progress(ExitStack):
    """Counts the work done, and shows a bar once that has taken a noticeable time."""

    def __init__(self, total: int | None, unit: str) -> None:
        super().__init__()
        self._options: dict[str, Any] = {"total": total, "unit": unit}
        self._deadline = time.monotonic() + QUIET_SECONDS
        self._done = 0
        self._bar: Any = None

    def advance(self, amount: int) -> None:
        self._done += amount
        if self._bar is not None:
            self._bar.update(amount)
        elif time.monotonic() > self._deadline:
            from helpers.core.progress_bar import progress_bar

            self._bar = self.enter_context(progress_bar(initial=self._done, **self._options))

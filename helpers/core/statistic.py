"""A caller's statistic, made safe to run on batches of resamples."""

import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, cast

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats, check_size
from helpers.core.calling import (
    Function,
    as_row,
    axis_keyword,
    check_signature,
    choose_form,
    is_ours,
)
from helpers.core.report import Labels
from helpers.core.samples import Batch, Sample, Samples
from helpers.core.ties import agree

FEWEST_TRIAL_ROWS = 8


class Statistic:
    """Runs a function on resamples, always giving one row of numbers for each.

    Attributes:
        samples: The data, in the form in which the function gets them.
        estimate: The statistic of the data.
        labels: The names of its entries.
        last_error: What the function last raised in a resample, if anything.
    """

    def __init__(self, function: Function | None, samples: Samples) -> None:
        check_signature(function, len(samples.values))
        self.function = cast(Function, function)
        self.samples, value = choose_form(self.function, samples)
        value = pd.Series(value) if isinstance(value, Mapping) else value
        self.estimate = as_row(value)
        self.holds_pvalue = hasattr(value, "pvalue")
        self.labels: Labels = None
        if isinstance(value, pd.Series):
            self.labels = value.index
        elif np.ndim(value):
            self.labels = range(len(self.estimate))
        self.last_error = ""
        self._keywords = axis_keyword(self.function, self.samples)
        # Where a batched call puts the resamples in its result; None means one call for each.
        self._batch_axis = 0 if self._keywords else None
        self._needs_trial = bool(self._keywords) and not is_ours(self.function)
        if samples.n_dropped > sum(samples.sizes):
            self._refuse_needless_loss()

    @property
    def name(self) -> str:
        name = getattr(self.function, "__name__", "<lambda>")
        return "statistic" if name == "<lambda>" else name.replace("_", " ")

    @property
    def of_rows(self) -> "Statistic | None":
        """The statistic as a function of the data, for one that is otherwise of their weights."""
        return self

    @property
    def is_random(self) -> bool:
        """Whether it draws random numbers, as in imputing. A median of them may tie by chance."""
        reruns = (self.try_on(self.samples.values) for _ in range(3))
        return any(value is None or not agree(value, self.estimate) for value in reruns)

    def require_estimate(self) -> None:
        if not (undefined := np.isnan(self.estimate)).any():
            return
        entries = ""
        if self.labels is not None:
            entries = f" for the entries {pd.Index(self.labels)[undefined].tolist()}"
        raise ValueError(
            f"The statistic is undefined for the data themselves: it gives NaN{entries}. Look for "
            "a missing value, a division of zero by zero, or a column whose values are all the "
            "same, and leave out what it affects."
        )

    def needs(self, columns: list[Hashable]) -> bool:
        """Whether it reads any of these columns. Of samples that aren't tables, it may read all."""
        tables = [sample for sample in self.samples.values if isinstance(sample, pd.DataFrame)]
        if len(tables) < len(self.samples.values):
            return True
        value = self.try_on([table.drop(columns=columns, errors="ignore") for table in tables])
        return value is None or not agree(value, self.estimate)

    def _refuse_needless_loss(self) -> None:
        samples = self.samples
        if unread := [column for column in samples.with_gaps if not self.needs([column])]:
            raise ValueError(
                f"missing='drop' would lose {samples.n_dropped:,} rows and keep only "
                f"{sum(samples.sizes):,}, and some of the gaps are in columns that the statistic "
                f"never reads: {', '.join(map(repr, unread))}. Pass only the columns that it needs."
            )

    def why_undefined(self, usual_cause: str) -> str:
        """A sentence on why some replicates have no value."""
        if self.last_error:
            return f"There it raises {self.last_error.rstrip('.')}."
        return f"The usual cause is {usual_cause}."

    def empty(self, n_resamples: int) -> Floats:
        """Room for this many replicates."""
        check_size("The result", n_resamples * len(self.estimate))
        return np.empty((n_resamples, len(self.estimate)))

    def try_on(self, values: Sequence[Sample]) -> Floats | None:
        """The statistic of made-up data of the same form; None if it can't cope with them."""
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                copies = [sample.copy() for sample in values]
                return self._like_estimate(self.function(*copies, **self._keywords))
        except Exception:
            return None

    def __call__(
        self, resamples: Sequence[Batch], count_done: Callable[[int], None] = lambda n: None
    ) -> Floats:
        """Evaluate one batch per sample. The function is free to spoil the batches."""
        arrays = [batch for batch in resamples if isinstance(batch, np.ndarray)]
        with np.errstate(all="ignore"):
            if len(arrays) < len(resamples):
                return self._one_by_one(resamples, count_done)
            if self._needs_trial:
                self._batch_axis = self._try_batches(arrays)
                self._needs_trial = False
            if self._batch_axis is None:
                return self._one_by_one(arrays, count_done)
            replicates = self._all_at_once(arrays, self._batch_axis)
        count_done(len(replicates))
        return replicates

    def _try_batches(self, resamples: list[Floats]) -> int | None:
        """An `axis` argument may be ignored, or honoured in only part of the function.

        So a few of the real resamples are tried both ways. They are tried again with each one
        stretched differently, which shows whether one resample leaks into another's value.
        """
        size = max(FEWEST_TRIAL_ROWS, len(self.estimate) + 3)
        real = [batch[np.arange(size) % len(batch)] for batch in resamples]
        stretched = [batch * np.linspace(1, 2, size)[:, None] for batch in real]
        with warnings.catch_warnings(action="ignore"):
            for axis in (0, -1):
                verdicts = [self._matches_loop(trial, axis) for trial in (real, stretched)]
                if verdicts[0] and verdicts[1] is not False:
                    return axis
        return None

    def _matches_loop(self, trial: list[Floats], axis: int) -> bool | None:
        """None if the function can't take these values at all."""
        try:
            pieces = zip(*(batch.copy() for batch in trial), strict=True)
            expected = np.array([as_row(self.function(*one, axis=-1)) for one in pieces])
        except Exception:
            return None
        try:
            found = self._all_at_once([batch.copy() for batch in trial], axis)
        except (TypeError, ValueError, IndexError):
            return False
        tolerance = 1e-9 * np.abs(expected[np.isfinite(expected)]).max(initial=0)
        return bool(np.allclose(found, expected, rtol=0, atol=tolerance, equal_nan=True))

    def _all_at_once(self, resamples: Sequence[Floats], axis: int) -> Floats:
        values = np.asarray(self.function(*resamples, axis=-1), dtype=float)
        return (values.T if axis else values).reshape(len(resamples[0]), len(self.estimate))

    def _one_by_one(self, resamples: Sequence[Batch], count_done: Callable[[int], None]) -> Floats:
        replicates = np.full((len(resamples[0]), len(self.estimate)), np.nan)
        for b, resample in enumerate(zip(*resamples, strict=True)):
            count_done(1)
            try:
                value = self.function(*resample, **self._keywords)
            except (ArithmeticError, LookupError, ValueError) as error:
                # It worked on the data, so this resample lacks something, such as a group.
                self.last_error = f"{type(error).__name__}: {error}"
                continue
            if self.labels is None and isinstance(value, float):
                replicates[b, 0] = value
            else:
                replicates[b] = self._like_estimate(value)
        return replicates

    def _like_estimate(self, value: Any) -> Floats:
        if isinstance(value, pd.Series | Mapping) and isinstance(self.labels, pd.Index):
            value = self._in_order(pd.Series(value) if isinstance(value, Mapping) else value)
        row = as_row(value)
        if len(row) != len(self.estimate):
            raise ValueError(
                f"The statistic gave {len(self.estimate)} number(s) for the data but {len(row)} "
                "for a resample. It must always return the same quantities."
            )
        return row

    def _in_order(self, value: "pd.Series[Any]") -> "pd.Series[Any]":
        """A group that the resample lacks has no mean, but its count or its share is 0."""
        if len(value) >= len(self.estimate):
            return value.reindex(self.labels)
        are_counts = value.name == "count" or np.isclose(value.sum(), self.estimate.sum(), atol=0)
        return value.reindex(self.labels, fill_value=0 if are_counts else np.nan)

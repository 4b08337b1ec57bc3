"""The data once they are checked, and how rows and columns are taken from them."""

import itertools
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers.core.arguments import Floats, Rows

Data: TypeAlias = ArrayLike | pd.DataFrame  # one sample, as a caller gives it
Values: TypeAlias = NDArray[Any]  # one column, of numbers or of labels
Sample: TypeAlias = "Values | pd.Series[Any] | pd.DataFrame"
# Many resamples of one sample: the rows of an array, or a list if they are tables or ragged.
Batch: TypeAlias = "Values | list[Sample]"
RowBatch: TypeAlias = Rows | list[Rows]  # the same, as row numbers


class Column(NamedTuple):
    """Where a column is: in which sample, and under which name or number if that is a table."""

    sample: int
    key: Hashable = None


@dataclass(frozen=True)
class Samples:
    """Checked private copies of the data."""

    values: list[Sample]  # arrays of floats, or DataFrames
    paired: bool
    n_dropped: int = 0
    kept: NDArray[np.bool_] | None = None  # which of the first sample's rows remain
    index: "pd.Index[Any] | None" = None  # the caller's labels for those rows, dropped or not
    as_given: list[Sample] | None = None  # in the caller's own types, where those differ
    with_gaps: tuple[Hashable, ...] = ()  # the columns for whose gaps rows were dropped

    @property
    def sizes(self) -> list[int]:
        """The number of rows in each set that is resampled on its own."""
        return [len(sample) for sample in (self.values[:1] if self.paired else self.values)]

    @property
    def one_dimensional(self) -> bool:
        """Whether every sample is a plain array of one column."""
        return all(isinstance(sample, np.ndarray) and sample.ndim == 1 for sample in self.values)

    @property
    def arrays(self) -> list[Floats]:
        """The samples, for code that has made sure that none is a table."""
        return cast(list[Floats], self.values)

    @property
    def table(self) -> pd.DataFrame:
        """The one sample, for code that has made sure that it is a table."""
        return cast(pd.DataFrame, self.values[0])

    @property
    def n_cells(self) -> int:
        return sum(sample.size for sample in self.values)

    @property
    def columns(self) -> list[Column]:
        return [
            Column(place, key) for place, sample in enumerate(self.values) for key in _keys(sample)
        ]

    def take(self, rows: Sequence[RowBatch]) -> list[Batch]:
        """A batch of resamples per sample, from a batch of row numbers per entry of `sizes`."""
        if self.paired:
            return [take_rows(sample, rows[0]) for sample in self.values]
        return [take_rows(sample, own) for sample, own in zip(self.values, rows, strict=True)]

    def pooled(self) -> Sample:
        if isinstance(self.values[0], np.ndarray):
            return np.concatenate(self.arrays)
        tables = cast(list[pd.DataFrame], self.values)
        return pd.concat(tables, ignore_index=not has_labelled_rows(tables[0]))

    def describe(self) -> str:
        if len(self.sizes) > 1:
            text = "groups of " + " and ".join(f"{n:,}" for n in self.sizes)
        elif len(self.values) > 2 or any(sample.ndim > 1 for sample in self.values):
            text = f"{self.sizes[0]:,} rows"
        else:
            text = f"{self.sizes[0]:,} {'values' if len(self.values) == 1 else 'pairs'}"
        if self.n_dropped:
            text += f" (after dropping {self.n_dropped:,} with missing values)"
        return text


def has_labelled_rows(sample: Sample) -> bool:
    """Whether the index may carry information, as dates or names do, and not just count rows."""
    if isinstance(sample, np.ndarray):
        return False
    return sample.index.name is not None or sample.index.dtype.kind not in "iu"


def take_rows(sample: Sample, batch: RowBatch) -> Batch:
    """Row numbers past the end wrap round, as circular blocks need."""
    if isinstance(sample, np.ndarray):
        if isinstance(batch, list):
            return [sample[rows] for rows in batch]
        return sample.take(batch, axis=0, mode="wrap")
    # pandas slices a table much faster than it takes rows, so the whole batch is taken at once.
    taken = sample.take(np.concatenate(batch) % len(sample))
    resamples = [taken]
    if len(batch) > 1:
        edges = itertools.pairwise(itertools.accumulate(map(len, batch), initial=0))
        resamples = [taken.iloc[start:end] for start, end in edges]
    if not has_labelled_rows(sample):
        for resample in resamples:
            resample.index = pd.RangeIndex(len(resample))
    return list(resamples)


def get_column(values: Sequence[Sample], column: Column) -> Values:
    sample = values[column.sample]
    if isinstance(sample, pd.DataFrame):
        return sample[column.key].to_numpy()
    array = np.asarray(sample)
    return array if array.ndim == 1 else array[:, cast(int, column.key)]


def with_column(sample: Sample, key: Hashable, new: Any) -> Sample:
    """A copy of the sample in which one column holds `new`."""
    if isinstance(sample, pd.Series):
        return pd.Series(new, sample.index, name=sample.name)
    if isinstance(sample, pd.DataFrame):
        table = sample.copy()
        table[key] = new
        return table
    if sample.ndim == 1:
        return np.array(new)
    array = sample.astype(np.result_type(sample, new))
    array[:, cast(int, key)] = new
    return array


def with_columns(values: Sequence[Sample], new: dict[Column, Values]) -> list[Sample]:
    """Copies of the samples in which these columns hold new values. Labels keep their type."""
    changed: list[Any] = list(values)
    for column, content in new.items():
        sample = changed[column.sample]
        if isinstance(sample, pd.DataFrame):
            own_type = sample[column.key].dtype if content.dtype == object else None
            sample = changed[column.sample] = sample.copy(deep=False)
            sample[column.key] = pd.Series(content, sample.index, own_type)
        else:
            changed[column.sample] = with_column(sample, column.key, content)
    return changed


def _keys(sample: Sample) -> Sequence[Hashable]:
    if isinstance(sample, pd.DataFrame):
        return list(sample.columns)
    return [None] if sample.ndim == 1 else range(sample.shape[1])

"""The input gate: all data pass through here once, and go by position afterwards."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.core.arguments import Floats, Rows, one_of
from helpers.core.samples import Sample, Samples, has_labelled_rows


def check_samples(
    samples: Sequence[Any],
    paired: bool | None,
    missing: str | None = None,
    *,
    at_least: int = 2,
    may_keep: bool = False,
) -> Samples:
    """Check and copy the samples.

    `missing` is None where dropping rows is not on offer, and `may_keep` offers "keep" too.
    """
    if missing is not None:
        one_of("missing", missing, ("raise", "drop", "keep") if may_keep else ("raise", "drop"))
    _check_design(samples, paired)
    samples = [list(sample) if isinstance(sample, Iterator) else sample for sample in samples]
    names = [_name(sample, place, len(samples)) for place, sample in enumerate(samples)]
    values = [as_numbers(sample, name) for sample, name in zip(samples, names, strict=True)]
    together = bool(paired) or len(samples) == 1
    if together:
        _check_pairing(samples)

    keep = [
        complete_rows(numbers, name, missing, index_of(sample), may_keep=may_keep)
        for numbers, name, sample in zip(values, names, samples, strict=True)
    ]
    if together:
        keep = [np.logical_and.reduce(keep)] * len(keep)
    n_dropped = sum(int((~rows).sum()) for rows in (keep[:1] if together else keep))

    plain = []
    as_given = []
    for sample, numbers, rows, name in zip(samples, values, keep, names, strict=True):
        if rows.sum() < at_least:
            raise ValueError(
                f"There are too few data in {name}: {rows.sum()} usable row(s), and at least "
                f"{at_least} are needed. Check the selection or filter that made it."
            )
        kept = numbers[rows]
        _check_magnitude(kept, name)
        is_table = isinstance(kept, pd.DataFrame)
        plain.append(kept.reset_index(drop=True) if is_table else kept)
        as_given.append(_in_own_type(sample, kept, rows, plain[-1]))
    differs = any(own is not copy for own, copy in zip(as_given, plain, strict=True))
    tables = [table for table in values if n_dropped and isinstance(table, pd.DataFrame)]
    with_gaps = dict.fromkeys(key for table in tables for key in table if table[key].hasnans)
    index = index_of(samples[0])
    own = as_given if differs else None
    return Samples(plain, together, n_dropped, keep[0], index, own, tuple(with_gaps))


def check_vector(values: Any, name: str) -> Floats:
    """One non-empty list of finite numbers."""
    numbers = as_numbers(values, name)
    if numbers.ndim != 1 or not len(numbers):
        raise ValueError(f"Give {name} as one list or column that holds at least one number.")
    complete_rows(numbers, name, None, index_of(values))
    return numbers


def as_numbers(data: Any, name: str) -> Any:
    """A float64 copy, with NaN for whatever is missing. A table's columns keep their types."""
    if type(data) is np.ndarray and data.dtype == np.float64 and data.ndim in (1, 2):
        return data.copy()
    if isinstance(data, pd.DataFrame):
        if data.columns.has_duplicates:
            twice = data.columns[data.columns.duplicated()][0]
            raise ValueError(f"Two columns of {name} are named {twice!r}. Rename one of them.")
        table = data.copy()
        for key, column in data.items():
            if column.dtype in (np.float64, np.int64):
                continue
            if column.dtype.kind in "fc" or (column.dtype.kind in "iu" and column.hasnans):
                table[key] = _floats(column, f"column {key!r}")
            elif column.dtype.kind in "iu" and column.max() < 2**63:
                table[key] = column.astype(np.int64)  # in a narrower type, 10 − 12 can be 254
        return table
    if isinstance(data, Mapping) or not np.iterable(data) or isinstance(data, str | bytes | set):
        raise ValueError(
            f"Give {name} as a list, array, Series or DataFrame, not as {type(data).__name__}."
        )
    if not hasattr(data, "dtype"):
        data = _from_sequence(list(data), name)
    if np.ndim(data) > 2:
        raise ValueError(f"There are {np.ndim(data)} dimensions in {name}; give a list or a table.")
    if isinstance(data, np.ma.MaskedArray):
        hidden = np.ma.getmaskarray(data)
        return np.where(hidden, np.nan, as_numbers(data.filled(0), name))
    if np.ndim(data) == 2:
        columns = np.asarray(data).T
        return np.column_stack([_floats(pd.Series(column), name) for column in columns])
    if getattr(data, "dtype", None) == np.float16:  # pandas can't hold it as it stands
        data = pd.Series(np.asarray(data).astype(str), index_of(data))
    return _floats(pd.Series(data), name)


def complete_rows(
    values: Sample,
    name: str,
    missing: str | None,
    index: "pd.Index[Any] | None" = None,
    *,
    may_keep: bool = False,
) -> NDArray[np.bool_]:
    """Mark the rows to use, or refuse the data if `missing` doesn't say what to do with gaps."""
    if isinstance(values, pd.DataFrame):
        parts = {f"column {column!r}": values[column].to_numpy() for column in values}
    else:
        parts = {name: np.asarray(values)}
    gaps = {}
    for label, part in parts.items():
        other_axes = tuple(range(1, part.ndim))
        if part.dtype.kind == "f" and (infinite := np.isinf(part).any(axis=other_axes)).any():
            raise ValueError(
                f"There is an infinite value in {label} at "
                f"{where(np.flatnonzero(infinite), index)}. A division by zero or the logarithm "
                "of 0 is the usual cause; correct it first."
            )
        if (absent := pd.isna(part).any(axis=other_axes)).any():
            gaps[label] = absent
    if not gaps or missing == "keep":
        return np.ones(len(values), dtype=bool)
    incomplete = np.logical_or.reduce(list(gaps.values()))
    if missing == "drop":
        return ~incomplete

    label = next(iter(gaps))
    loss = f"{incomplete.sum():,} of its {len(values):,} rows"
    remedy = f"Fill the gaps, or remove those rows, which are {loss}."
    if missing is not None:
        remedy = f"Fill the gaps, or pass missing='drop', which would lose {loss}."
    if may_keep:
        remedy += (
            " If the statistic never reads the gaps, or fills them itself, pass missing='keep'."
        )
    raise ValueError(
        f"There is a missing (NaN or masked) value in {label} at "
        f"{where(np.flatnonzero(gaps[label]), index)}. {remedy}"
    )


def where(positions: Rows, index: "pd.Index[Any] | None" = None) -> str:
    """Name the first few rows in the way that the caller's own table shows them."""
    more = f" and {len(positions) - 5:,} more" if len(positions) > 5 else ""
    if index is None:
        return f"position {', '.join(map(str, positions[:5]))}{more} (counting from 0)"
    return f"row {', '.join(map(str, index[positions[:5]]))}{more}"


def _check_design(samples: Sequence[Any], paired: bool | None) -> None:
    one_of("paired", paired, (True, False, None))
    if not samples:
        raise ValueError("There are no data. Give at least one sample as the first argument.")
    if any(callable(sample) for sample in samples):
        raise ValueError("A function was given as a sample. Name it, as in statistic=np.mean.")
    if len(samples) > 1 and paired is None:
        raise ValueError(
            "With two or more samples, say how they belong together: paired=True if row i of "
            "each comes from the same person or unit, paired=False if they are separate groups."
        )


def _in_own_type(sample: Any, kept: Sample, rows: NDArray[np.bool_], plain: Sample) -> Sample:
    """The kept rows as the caller had them: True/False or whole numbers, a Series, an index."""
    if isinstance(kept, pd.DataFrame):
        return kept if has_labelled_rows(kept) else plain
    own = np.asarray(sample)[rows]
    if own.dtype.kind in "iu" and own.max() < 2**63:
        kept = own.astype(np.int64)
    elif own.dtype.kind == "b":
        kept = own
    if not isinstance(sample, pd.Series):
        return kept
    index = sample.index[rows] if has_labelled_rows(sample) else None
    return pd.Series(np.asarray(kept), index, name=sample.name)


def _floats(column: "pd.Series[Any]", name: str) -> Floats:
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = pd.Series(np.asarray(column), column.index)
    kind = column.dtype.kind
    if kind in "mMc":
        raise ValueError(
            f"There are dates, durations or complex numbers in {name}. Turn them into plain "
            "numbers first, such as days since the start of the study."
        )
    if kind == "f" and getattr(column.dtype, "itemsize", 8) < 8:
        # The shortest decimal form makes float32's 0.1 into 0.1, so that ties survive.
        return column.to_numpy(np.float32, na_value=np.nan).astype(str).astype(np.float64)
    if kind not in "fiub":
        numbers = pd.to_numeric(column.astype(object), errors="coerce")
        text = np.flatnonzero(numbers.isna().to_numpy() & column.notna().to_numpy())
        if len(text):
            raise ValueError(
                f"Numbers are needed, but {name} holds {column.iloc[text[0]]!r} at "
                f"{where(text[:1], column.index)}. Correct it, or leave it empty if it is missing. "
                "A statistic of labels takes them as the columns of one DataFrame."
            )
        column = numbers
    return column.to_numpy(np.float64, na_value=np.nan, copy=True)


def _from_sequence(items: list[Any], name: str) -> Any:
    lengths = {len(item) if np.ndim(item) else None for item in items if not np.isscalar(item)}
    if lengths <= {None}:
        return pd.Series([None if item is np.ma.masked else item for item in items])
    if len(lengths) > 1 or len(items) < len(items[0]) or isinstance(items[0], pd.Series):
        raise ValueError(
            f"It looks as if {name} is several samples in one bracket. Pass them as separate "
            "arguments, as in (x, y, ...), or pass a table as a DataFrame or NumPy array."
        )
    return np.array(items)


def _check_magnitude(sample: Any, name: str) -> None:
    """Squares of such numbers would overflow or vanish."""
    numbers = sample.select_dtypes("float").to_numpy() if hasattr(sample, "columns") else sample
    largest = np.fmax(np.fmax.reduce(numbers), -np.fmin.reduce(numbers))
    if ((largest > 1e100) | ((largest > 0) & (largest < 1e-100))).any():
        raise ValueError(
            f"The numbers in {name} reach past 10^100, or stay within 10^-100 of zero. Change "
            "their units, or take logarithms."
        )


def _check_pairing(samples: Sequence[Any]) -> None:
    lengths = [len(sample) for sample in samples if hasattr(sample, "__len__")]
    if len(set(lengths)) > 1:
        raise ValueError(
            f"Paired samples must be equally long, but their lengths are {lengths}. "
            "If they are separate groups, they aren't paired."
        )
    check_indexes([index_of(sample) for sample in samples])


def check_indexes(indexes: Sequence[Any]) -> None:
    given = [index for index in indexes if index is not None]
    if any(not index.equals(given[0]) for index in given[1:]):
        raise ValueError(
            "The paired columns have different indexes, so it is unclear which rows belong "
            "together. Take them from one table, or pass .to_numpy() to pair them by position."
        )


def index_of(sample: object) -> "pd.Index[Any] | None":
    return sample.index if isinstance(sample, pd.Series | pd.DataFrame) else None


def _name(sample: Any, position: int, n_samples: int) -> str:
    if isinstance(sample, pd.Series) and sample.name is not None:
        return f"column {sample.name!r}"
    return "the sample" if n_samples == 1 else f"sample {position + 1}"

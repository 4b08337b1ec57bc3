"""Calling a statistic on the data, so that the estimate is what `statistic(data)` gives."""

import inspect
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats
from helpers.core.samples import Sample, Samples, has_labelled_rows
from helpers.core.ties import agree

Function: TypeAlias = Callable[..., Any]

LARGEST_EXACT_FLOAT = 2**53

_remembered_signature = lru_cache(inspect.signature)


def is_ours(function: Function) -> bool:
    """Whether it is known to work on a batch of plain arrays, and needs no trial."""
    module = getattr(function, "__module__", None) or ""
    return function is np.mean or function is np.median or module.startswith("helpers.")


def parameters(function: Function) -> dict[str, inspect.Parameter]:
    read = _remembered_signature if is_ours(function) else inspect.signature
    try:
        return dict(read(function).parameters)
    except (TypeError, ValueError):  # some built-in functions have no signature
        return {}


def axis_keyword(function: Function, samples: Samples) -> dict[str, int]:
    return {"axis": -1} if samples.one_dimensional and "axis" in parameters(function) else {}


def check_signature(function: object, n_samples: int) -> None:
    if not callable(function):
        raise ValueError(
            "statistic must be a function, as in statistic=np.mean, with no quotes and no "
            f"brackets after its name; got {function!r}."
        )
    positional = [p for p in parameters(function).values() if p.kind < p.KEYWORD_ONLY]
    if not positional or any(p.kind == p.VAR_POSITIONAL for p in positional):
        return
    names = [parameter.name for parameter in positional]
    if "axis" in names:
        positional = positional[: names.index("axis")]
    fewest = sum(p.default is p.empty and p.name != "weights" for p in positional)
    if not fewest <= n_samples <= len(positional):
        raise ValueError(
            f"The statistic takes {fewest} sample(s) but would be given {n_samples}. It needs "
            "one argument for each: np.mean suits one sample, hp.mean_difference two."
        )


def as_row(value: Any) -> Floats:
    """What a statistic returned, as one row of numbers."""
    if isinstance(value, Mapping):
        value = list(value.values())
    try:
        row = np.array(np.nan if value is pd.NA else value, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        row = np.empty(0)
    if value is None or row.ndim > 1 or not row.size:
        found = f"a table of shape {row.shape}" if row.ndim > 1 else repr(value)
        raise ValueError(
            f"The statistic must return a number or a list of numbers, but it gave {found}. "
            "Check its `return` line, and pick out the entry that you want."
        )
    return row


def call(function: Function, samples: Samples) -> Any:
    copies = [sample.copy() for sample in samples.values]
    with np.errstate(all="ignore"):
        return function(*copies, **axis_keyword(function, samples))


def _try_call(function: Function, samples: Samples) -> Floats | None:
    """The statistic of data that the caller never asked about; None if it can't cope with them."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return as_row(call(function, samples))
    except Exception:
        return None


def choose_form(function: Function, samples: Samples) -> tuple[Samples, Any]:
    """The form in which to hand the data to the function, and what it gives for them.

    Arrays of floats are fastest, and can't overflow. The caller's own types are used wherever
    the function needs them, or would give another answer without them.
    """
    if samples.as_given is None or is_ours(function):
        return samples, _call_on_arrays(function, samples)
    given = samples.as_given
    if (axis := parameters(function).get("axis")) and axis.default is axis.empty:
        given = [s.to_numpy() if isinstance(s, pd.Series) else s for s in given]
    try:
        value = call(function, samples)
    except (AttributeError, LookupError, TypeError):
        own = _with_values(samples, given)
        return own, _call_on_arrays(function, own)

    own = _with_values(samples, [_small_integers_as_floats(sample) for sample in given])
    if all(isinstance(s, np.ndarray) and s.dtype.kind == "f" for s in own.values):
        return samples, value
    other = _try_call(function, own)
    if other is None or agree(other, as_row(value)):
        return samples, value
    if not agree(as_row(call(function, samples)), as_row(value)):  # it draws random numbers
        return samples, value
    _refuse_alignment(function, own, other)
    return own, call(function, own)


def _call_on_arrays(function: Function, samples: Samples) -> Any:
    try:
        return call(function, samples)
    except AttributeError as error:
        if not isinstance(error.obj, np.ndarray):
            raise
        raise ValueError(
            f"The statistic is given a NumPy array, which has no .{error.name}. Use NumPy's "
            "functions, as in np.median(x), or pass the sample as a Series or DataFrame."
        ) from None


def _with_values(samples: Samples, values: Sequence[Sample]) -> Samples:
    return replace(samples, values=list(values), as_given=None)


def _small_integers_as_floats(sample: Sample) -> Sample:
    if isinstance(sample, pd.DataFrame) or sample.dtype.kind != "i":
        return sample
    return (
        sample.astype(float) if np.abs(np.asarray(sample)).max() < LARGEST_EXACT_FLOAT else sample
    )


def _refuse_alignment(function: Function, own: Samples, value: Floats) -> None:
    """pandas lines up x[1:] and x[:-1] by their labels, where NumPy goes by position."""
    series = [sample for sample in own.values if isinstance(sample, pd.Series)]
    if len(series) < len(own.values) or any(map(has_labelled_rows, series)):
        return
    unlabelled = [sample.set_axis([0] * len(sample)) for sample in series]
    by_position = _try_call(function, _with_values(own, unlabelled))
    if by_position is not None and not agree(by_position, value):
        raise ValueError(
            "The statistic gives one value for a pandas Series and another for the same numbers "
            "in an array, because pandas lines up slices such as x[1:] and x[:-1] by their "
            "labels. Pass the column with .to_numpy(), so that it goes by position."
        )

"""Checks of single arguments, the stated limits, and the package's one warning."""

import inspect
import math
import numbers
import warnings
from collections.abc import Collection
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Rows: TypeAlias = NDArray[np.intp]
Seed: TypeAlias = int | np.random.Generator | None

MAX_RESAMPLES = 10**7
MAX_WORKERS = 10_000
MAX_SIMULATED_VALUES = 10**8


class ResamplingWarning(UserWarning):
    """A result was computed, but should not be taken at face value."""


def warn(message: str) -> None:
    """Warn at the caller's own line, however deep in the package the cause was found."""
    frame = inspect.currentframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("helpers."):
        frame = frame.f_back
        level += 1
    warnings.warn(message, ResamplingWarning, stacklevel=level)


def generator(rng: Seed | np.random.RandomState) -> np.random.Generator:
    if isinstance(rng, np.random.RandomState):  # it can't spawn independent streams
        rng = rng.randint(2**31 - 1)
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(
            f"rng must be a seed (a whole number from 0 up) or a NumPy Generator, not {rng!r}."
        ) from None


def real(
    name: str, value: object, *, above: float = -math.inf, at_least: float = -math.inf
) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be one finite number, not {value!r}.")
    if float(value) <= above:
        raise ValueError(f"{name} must be above {above:g}, but it is {value}.")
    if float(value) < at_least:
        raise ValueError(f"{name} must be at least {at_least:g}, but it is {value}.")
    return float(value)


def count(name: str, value: object, *, at_least: int = 1, at_most: float = MAX_RESAMPLES) -> int:
    number = real(name, value, at_least=at_least)
    if not number.is_integer():
        raise ValueError(f"{name} must be a whole number, not {value}.")
    if number > at_most:
        raise ValueError(f"{name} is {number:,.0f}, past the limit of {at_most:,}. Ask for fewer.")
    return int(number)


def check_size(what: str, n_values: int) -> None:
    if n_values > MAX_SIMULATED_VALUES:
        raise ValueError(
            f"{what} comes to {n_values:,} numbers, past the limit of {MAX_SIMULATED_VALUES:,}. "
            "Ask for fewer, or work in several parts and keep a summary of each."
        )


def one_of(name: str, value: object, choices: Collection[object]) -> None:
    if not isinstance(value, str | bool | np.bool_ | None) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def confidence(value: object) -> float:
    level = real("confidence_level", value)
    if not 0 < level < 1:
        raise ValueError(f"confidence_level must lie between 0 and 1 (0.95 for 95%), not {value}.")
    return level

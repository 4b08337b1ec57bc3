"""Results as a few plain lines, with no more digits than their error supports."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

import helpers
from helpers.core.arguments import Floats

# What names a statistic's entries: None for one number, a range for an array, or an index.
Labels: TypeAlias = "list[Any] | range | pd.Index[Any] | None"


PICKLE_FORMAT = 2  # format 1 stated no number, and named inner modules


class Printable:
    """A result whose `lines` are what a notebook or `print` shows.

    A pickle holds its public name and plain data, so that it outlives the package's layout.
    """

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("helpers."):
            cls.__module__ = "helpers"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"format": PICKLE_FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.pop("format", 1) > PICKLE_FORMAT:
            raise ValueError("A later version of the course saved this result. Install that one.")
        vars(self).update(state)

    def lines(self) -> list[str]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def rounded(value: float, error: float) -> str:
    """Show `value` down to the first digit that `error` touches."""
    if not math.isfinite(value) or not 1e-13 * abs(value) < error < math.inf:
        return f"{value + 0.0:.6g}"
    decimals = -math.floor(math.log10(error) + 1e-9)
    # The nudge sends an exact half the same way, whichever side rounding left it on.
    value = round(value + math.copysign(1e-7 * 10.0**-decimals, value), decimals) + 0.0
    if (decimals > 8 or (decimals < 0 and abs(value) >= 1e12)) and value:
        return f"{value:.{max(0, decimals + math.floor(math.log10(abs(value))))}e}"
    return f"{value:,.{min(max(decimals, 0), 8)}f}"


def significant(value: float, error: float) -> str:
    """As `rounded`, but with at least two significant figures, however large the error is."""
    return rounded(value, min(error, abs(value) / 10 or error))


def rounded_columns(quantities: dict[str, Floats], errors: Floats) -> dict[str, list[str]]:
    return {
        name: [rounded(value, error) for value, error in zip(values, errors, strict=True)]
        for name, values in quantities.items()
    }


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def table(columns: dict[str, list[str]], labels: Labels) -> list[str]:
    """A labelled line per quantity for one estimate, or a row per estimate for several."""
    if labels is None:
        width = max(map(len, columns))
        return [f"  {name:{width}}  {cells[0]}" for name, cells in columns.items()]
    text = pd.DataFrame(
        columns, index=[f"{x:g}" if isinstance(x, float) else x for x in labels]
    ).to_string(max_rows=30, min_rows=10)
    return [f"  {line}" for line in text.splitlines()]


def shaped(values: Floats, labels: Labels) -> Any:
    """Hand back the last axis as the statistic gave it: a number, an array or a Series."""
    if labels is None:
        return float(values[0]) if values.ndim == 1 else values[:, 0].copy()
    if isinstance(labels, range):
        return values.copy()
    if values.ndim == 1:
        return pd.Series(values, index=labels, copy=True)
    return pd.DataFrame(values, columns=labels, copy=True)


def frame(columns: dict[str, Any], labels: Labels, name: str) -> pd.DataFrame:
    """A row for each entry of a statistic. A single number's row has the statistic's name."""
    return pd.DataFrame(columns, index=pd.Index([name] if labels is None else labels))


def software() -> str:
    """The last sentence of a paper's methods."""
    return f"The software was resampling-course {helpers.__version__}."


def column_of(term: object, labels: Labels) -> int:
    """Find which of several estimates a figure should show."""
    names: list[object] = [None] if labels is None else list(labels)
    if term is None and len(names) == 1:
        return 0
    if term not in names:
        raise ValueError(f"Say which estimate to plot: term must be one of {names}.")
    return names.index(term)


def monte_carlo_error(share: float, n_draws: int) -> float:
    """The standard error of a share, kept above zero when every draw came out alike."""
    return float(np.sqrt(max(share * (1 - share), 1 / n_draws) / n_draws))


def listed(words: Sequence[str]) -> str:
    """Join the different words, as in "a, b and c"."""
    *others, last = dict.fromkeys(words)
    return f"{', '.join(others)} and {last}" if others else last

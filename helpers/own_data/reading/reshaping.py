"""Tables that don't have one row for each case, and how they come to."""

import numpy as np
import pandas as pd

from helpers.own_data.questions import Question
from helpers.own_data.reading.cells import check_size


def counts_from_weights(table: pd.DataFrame, weight: str, answer: str | None) -> str | None:
    """The column that counts the cases of a weighted SPSS file, if the user says that it does."""
    if answer is not None:
        return weight if answer == "counts" else None
    choices = {"count each row as that many cases": {"weights": "counts"}}
    raise Question(
        f"The file was saved with its cases weighted by {weight!r}. Counts of cases can be "
        "honoured, but a survey's weights can't, and ignoring them changes the answer.",
        (choices if are_counts(table[weight]) else {})
        | {"read each row once, unweighted": {"weights": "ignore"}},
    )


def are_counts(column: "pd.Series[float]") -> bool:
    return column.dtype.kind in "iuf" and not ((column < 0) | (column % 1 > 0)).any()


def each_case(table: pd.DataFrame, counts: str) -> "np.ndarray[tuple[int], np.dtype[np.intp]]":
    """The position of each row, as many times as it has cases."""
    if counts not in table or not are_counts(table[counts]):
        raise ValueError(
            f"{counts!r} must be a column of whole numbers, if it is to count cases. The columns "
            f"are {list(table)}."
        )
    times = table[counts].fillna(0).to_numpy(int)
    check_size("With a row for each case, the file", int(times.sum()) * table.shape[1])
    return np.arange(len(table)).repeat(times)


def stacked(table: pd.DataFrame, n_blocks: int) -> pd.DataFrame:
    """Blocks of columns, one below another, under the first block's names."""
    width, spare = divmod(table.shape[1], n_blocks)
    if spare:
        raise ValueError(f"The columns {list(table)} don't make {n_blocks} equal `blocks`.")
    blocks = (table.iloc[:, start : start + width] for start in range(0, table.shape[1], width))
    return pd.concat(block.set_axis(table.columns[:width], axis=1) for block in blocks)

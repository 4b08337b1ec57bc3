"""A simulated regression data set, written to disk without ever being held whole."""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from helpers.core.arguments import Seed, count, generator
from helpers.core.batches import with_progress
from helpers.core.inputs import check_vector
from helpers.large_data.sources import CHUNK_ROWS

MAX_ROWS = 10**10
BYTES_LEFT_FREE = 10**8  # a full disk would stop the notebook from being saved


def write_regression_file(
    path: str | os.PathLike[str],
    n_rows: int,
    *,
    coefficients: ArrayLike = (4, 3, 2, 1),
    rng: Seed = None,
) -> Path:
    """Write a structured .npy file with columns y, x1, x2, ... and return its path.

    By default y = 4 + 3·x1 + 2·x2 + x3 + noise; each x and the noise are standard normal.
    An existing file is never replaced, and an interrupted run leaves nothing behind.
    """
    target = Path(path).expanduser()
    rng = generator(rng)
    n_rows = count("n_rows", n_rows, at_most=MAX_ROWS)
    beta = check_vector(coefficients, "coefficients")
    if target.suffix != ".npy":
        raise ValueError(f"The file's name must end in .npy, and {target.name!r} doesn't.")
    if target.exists():
        raise FileExistsError(f"{target.name} exists already. Remove it, or choose another name.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {str(target.parent)!r}. Create it first.")
    dtype = np.dtype([("y", "<f8"), *((f"x{i}", "<f8") for i in range(1, len(beta)))])
    needed = n_rows * dtype.itemsize
    free = shutil.disk_usage(target.parent).free
    if needed + BYTES_LEFT_FREE > free:
        raise OSError(
            f"{n_rows:,} rows need {needed / 1e9:.1f} GB, and this disk has {free / 1e9:.1f} GB "
            "free. Ask for fewer rows, or choose a folder on another disk."
        )
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        partial = Path(scratch, target.name)
        with partial.open("wb") as file:
            header = {"descr": dtype.descr, "fortran_order": False, "shape": (n_rows,)}
            np.lib.format.write_array_header_1_0(file, header)
            starts = range(0, n_rows, CHUNK_ROWS)
            for start in with_progress(starts, len(starts)):
                rows = rng.standard_normal((min(CHUNK_ROWS, n_rows - start), len(beta)))
                rows[:, 0] += beta[0] + rows[:, 1:] @ beta[1:]
                file.write(rows.astype("<f8", copy=False).data)
        partial.rename(target)
    return target

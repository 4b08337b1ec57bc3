"""Random row numbers, which are most of a simple bootstrap's work."""

from typing import Any

import numpy as np


def random_rows(n: int, size: int, rng: np.random.Generator) -> Any:
    """`size` resamples of n row numbers, drawn with replacement.

    Small samples get the very draws of `rng.choice`, so a lesson's own loop can be checked
    against them. For middling ones, each random 64-bit word is cut into four draws.
    """
    if not 500 <= n <= 2048:
        return rng.integers(n, size=(size, n))
    words = rng.integers(2**64, size=(size * n + 3) // 4, dtype=np.uint64)
    rows = words.view(np.uint16)[: size * n] // np.uint16(2**16 // n)
    spare = np.flatnonzero(rows >= n)  # what is left over when 2^16 is cut into n equal parts
    rows[spare] = rng.integers(n, size=len(spare))
    return rows.reshape(size, n)

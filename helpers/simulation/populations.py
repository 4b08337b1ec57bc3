"""Drawing from a known population: correlated pairs, and sampling distributions."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.core import report
from helpers.core.arguments import Floats, Seed, count, generator, real, warn
from helpers.core.batches import batches_with_progress
from helpers.core.inputs import check_samples, check_vector
from helpers.core.samples import Batch, Samples
from helpers.core.statistic import Statistic
from helpers.core.undefined import leave_out_undefined


def bivariate_normal(
    n: int,
    *,
    means: ArrayLike = (0, 0),
    sds: ArrayLike = (1, 1),
    correlation: float = 0.0,
    rng: Seed = None,
) -> Floats:
    """Draw n normal pairs, as an array of two columns.

    From independent standard normals Z₁ and Z₂, the pair Z₁ and ρZ₁ + √(1 − ρ²)·Z₂ has
    correlation ρ. Each is then stretched and shifted.

    >>> bivariate_normal(500, means=(0, 10), sds=(1, 4), correlation=0.5, rng=1).shape
    (500, 2)
    """
    centre = check_vector(means, "means")
    spread = check_vector(sds, "sds")
    if len(centre) != 2 or len(spread) != 2 or (spread <= 0).any():
        raise ValueError("Give two means and two positive standard deviations, as in sds=(1, 4).")
    if abs(rho := real("correlation", correlation)) > 1:
        raise ValueError(f"A correlation lies between -1 and 1, but this one is {rho:g}.")
    z1, z2 = generator(rng).standard_normal((2, count("n", n)))
    return centre + spread * np.column_stack([z1, rho * z1 + np.sqrt(1 - rho**2) * z2])


class Population:
    """Something to draw samples of n from: a SciPy distribution, a function, or data."""

    def __init__(self, source: Any, n: int, paired: bool | None) -> None:
        self._source = source
        self._n = count("n", n)
        self._paired = paired
        self._data = None
        if not hasattr(source, "rvs") and not callable(source):
            columns = source if isinstance(source, tuple) and np.ndim(source[0]) else [source]
            self._data = check_samples(columns, paired, at_least=1)

    def one(self, rng: np.random.Generator) -> Samples:
        drawn = [batch[0] for batch in self.batch(1, rng)]
        return replace(check_samples(drawn, self._paired, at_least=1), as_given=None)

    def batch(self, size: int, rng: np.random.Generator) -> list[Batch]:
        shape = (size, self._n)
        if self._data is not None:
            return self._data.take([rng.integers(rows, size=shape) for rows in self._data.sizes])
        if hasattr(self._source, "rvs"):
            values = np.asarray(self._source.rvs(size=shape, random_state=rng), dtype=float)
            return [values.reshape(*shape, -1) if values.size > size * self._n else values]
        drawn = [self._source(rng, self._n) for _ in range(size)]
        samples = zip(*drawn, strict=True) if isinstance(drawn[0], tuple) else [drawn]
        return [_stacked(list(batch)) for batch in samples]


def _stacked(batch: list[Any]) -> Batch:
    if hasattr(batch[0], "columns"):
        return batch
    arrays = [np.array(sample, dtype=float) for sample in batch]
    return np.stack(arrays) if len({array.shape for array in arrays}) == 1 else list(arrays)


def sampling_distribution(
    population: Any,
    n: int,
    *,
    statistic: Callable[..., Any] = np.mean,
    paired: bool | None = None,
    n_samples: int = 10_000,
    rng: Seed = None,
) -> Any:
    """The statistic of each of many fresh samples of size n, as an array.

    Args:
        population: A SciPy distribution; data to draw from with replacement; or a function
            `simulate(rng, n)`. A tuple, given or returned, stands for several samples.
        n: The size of each sample.
        statistic: As for `bootstrap`.
        paired: Needed for several samples: whether their rows belong together.
        n_samples: How many samples to draw.
        rng: A seed or a NumPy Generator.

    >>> means = sampling_distribution([1, 2, 3, 4, 5, 6], 25, rng=1)
    >>> round(float(means.std()), 2)
    0.34
    """
    source = Population(population, n, paired)
    n_samples = count("n_samples", n_samples)
    rng = generator(rng)
    example = source.one(rng)
    measure = Statistic(statistic, example)
    values = measure.empty(n_samples)
    for batch in batches_with_progress(n_samples, example.n_cells):
        values[batch] = measure(source.batch(len(batch), rng))
    cause = measure.why_undefined("a sample that is too small for the statistic")
    defined = leave_out_undefined(values, "samples", cause)
    if defined.caution:
        warn(defined.caution)
    return report.shaped(defined.values, measure.labels)

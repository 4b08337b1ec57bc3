"""Power from a pilot: run the planned study many times on data shaped like the pilot's."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr

from helpers.core import report
from helpers.core.arguments import Floats, Seed, count, generator, real, warn
from helpers.core.batches import batches_with_progress
from helpers.core.inputs import check_samples, check_vector
from helpers.core.samples import Samples
from helpers.core.statistic import Statistic

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def t_test(*groups: Floats, axis: int = -1) -> Any:
    """The two-sided p-value of one mean against zero, or Welch's for two means."""
    n = groups[0].shape[axis]
    variances = np.array([group.var(axis=axis, ddof=1) / n for group in groups])
    gap = groups[0].mean(axis) - (groups[1].mean(axis) if len(groups) == 2 else 0)
    degrees_of_freedom = (n - 1) * variances.sum(0) ** 2 / (variances**2).sum(0)
    return 2 * stdtr(degrees_of_freedom, -np.abs(gap) / np.sqrt(variances.sum(0)))


def power_from_pilot(
    *pilot: ArrayLike,
    effect: float,
    n: Any,
    test: Callable[..., float] = t_test,
    alpha: float = 0.05,
    n_studies: int = 4_000,
    missing: str = "raise",
    rng: Seed = None,
) -> "PowerResult":
    """Estimate the chance that a study of n per group detects `effect`.

    The pilot supplies only the spread and shape: each group is centred, and stretched by
    √(m/(m − 1)) so that draws from its m values have its sample variance.

    Args:
        *pilot: Two separate groups, or one sample (such as the differences within pairs).
        effect: The smallest difference of means worth detecting, added to the first group.
            Don't use the pilot's own difference: it is far too uncertain.
        n: The size of each group, or a list of sizes.
        test: A function from the groups to a p-value. The default is a t test (Welch's).
        alpha: The p-value at or below which a study counts as detecting the effect.
        n_studies: How many studies to simulate at each size.
        missing: "raise" refuses missing values; "drop" leaves them out.
        rng: A seed or a NumPy Generator.

    >>> plan = power_from_pilot([3, 5, 4, 8, 6], [4, 7, 5, 2, 6], effect=2, n=[10, 20, 40], rng=1)
    >>> plan.sample_size(0.8)
    20
    """
    data = check_samples(pilot, False, missing, at_least=3)
    if len(pilot) > 2 or not data.one_dimensional:
        raise ValueError("Give the pilot as one column of numbers, or as two separate groups.")
    if any(len(np.unique(group)) <= 2 for group in data.values):
        raise ValueError(
            "A pilot group has only one or two different values, so shifting it would give "
            "impossible data. For a yes/no outcome, simulate counts with rng.binomial."
        )
    if not 0 < real("alpha", alpha) < 1:
        raise ValueError(f"alpha must lie between 0 and 1 (0.05 for 5%), not {alpha}.")
    sizes = sorted({count("n", m, at_least=2) for m in check_vector(np.atleast_1d(n), "n")})
    n_studies = count("n_studies", n_studies)
    rng = generator(rng)
    pools = [(g - g.mean()) * np.sqrt(len(g) / (len(g) - 1)) for g in data.arrays]
    pools[0] += real("effect", effect)

    def p_values(size: int) -> Floats:
        example = Samples([np.resize(pool, size) for pool in pools], len(pools) == 1)
        run = Statistic(test, example)
        if run.labels is not None:
            raise ValueError("test must return only a p-value. For a SciPy test, add .pvalue.")
        found = run.empty(n_studies)
        for batch in batches_with_progress(n_studies, example.n_cells):
            studies = [rng.choice(pool, (len(batch), size)) for pool in pools]
            found[batch] = run(studies)
        return found[:, 0]

    p = np.array([p_values(size) for size in sizes])
    if ((p < 0) | (p > 1)).any():
        raise ValueError("test must return a p-value, which lies between 0 and 1.")
    if n_undefined := int(np.isnan(p).sum()):
        warn(
            f"The test was undefined in {n_undefined:,} simulated studies, which count as "
            "missing the effect. Groups too small to vary are the usual cause; raise n."
        )
    power = pd.Series((p <= alpha).mean(axis=1), pd.Index(sizes, name="n"), name="power")
    return PowerResult(power, n_studies, f"an effect of {effect:g} at level {alpha:g}")


class PowerResult(report.Printable):
    """What `power_from_pilot` found.

    Attributes:
        power: The share of simulated studies that detected the effect, by group size.
        monte_carlo_error: Its standard error. It leaves out the pilot's own uncertainty.
    """

    def __init__(self, power: "pd.Series[float]", n_studies: int, aim: str) -> None:
        self.power = power
        self._n_studies = n_studies
        self._aim = aim
        self.monte_carlo_error = power.map(lambda p: report.monte_carlo_error(p, n_studies))

    def sample_size(self, power: float = 0.8) -> int:
        """The smallest group size tried from which the power stays at `power` or above."""
        if not 0 < real("power", power) < 1:
            raise ValueError(f"power must lie between 0 and 1 (0.8 for 80%), not {power}.")
        enough = self.power[::-1].cummin()[::-1] >= power
        if not enough.any():
            raise ValueError(
                f"Even n = {self.power.index[-1]} has a power of only {self.power.iloc[-1]:.0%}. "
                "Try larger values of n."
            )
        return int(self.power.index[enough][0])

    def lines(self) -> list[str]:
        errors = self.monte_carlo_error.to_numpy()
        quantities = {"power": self.power.to_numpy(), "Monte Carlo error": errors}
        columns = report.rounded_columns(quantities, np.full(len(errors), errors.max()))
        return [
            f"Power to detect {self._aim}: {self._n_studies:,} simulated studies of each size",
            *report.table(columns, [f"n = {size}" for size in self.power.index]),
        ]

    def plot(self, **labels: Any) -> "Axes":
        """Draw power against group size. Takes `title`, `xlabel`, `ylabel` and `ax`."""
        from helpers.teaching.result_plots import plot_power

        return plot_power(self.power, **labels)

"""Schemes that go beyond copies of the rows: added noise, and a fitted model."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats, real
from helpers.core.calling import parameters
from helpers.core.samples import Batch, Samples
from helpers.core.statistic import Statistic
from helpers.resampling.schemes.scheme import Cases, Draw, Scheme


class NewValues(Scheme):
    """A scheme that makes new numbers, and hands them over in the form that the data had."""

    def sampler_for(self, statistic: Statistic) -> Draw:
        given = statistic.samples.values
        plain = [s if isinstance(s, pd.DataFrame) else np.asarray(s, float) for s in given]
        draw = self.sampler(replace(statistic.samples, values=list(plain)))

        def in_given_form(n_resamples: int, rng: np.random.Generator) -> list[Batch]:
            resamples = draw(n_resamples, rng)
            for place, sample in enumerate(given):
                if isinstance(sample, pd.Series):
                    resamples[place] = [pd.Series(one, sample.index) for one in resamples[place]]
            return resamples

        return in_given_form


class Smooth(NewValues):
    """Resample cases, then blur each value with normal noise whose SD is `bandwidth`.

    The default, s/√n, adds back the variance that plain resampling loses. Paired samples get
    noise that is correlated as they are.
    """

    description = "smoothed resamples"

    def __init__(self, bandwidth: float | None = None) -> None:
        self.bandwidth = None if bandwidth is None else real("bandwidth", bandwidth, at_least=0)

    def details(self, samples: Samples) -> str:
        return f"normal noise with an SD of {'s/√n' if self.bandwidth is None else self.bandwidth}"

    def sampler(self, samples: Samples) -> Draw:
        if not all(isinstance(sample, np.ndarray) for sample in samples.values):
            raise ValueError("Only numbers can be smoothed. Pass the columns, not a DataFrame.")
        if any(np.isin(sample, (0, 1)).all() for sample in samples.arrays):
            raise ValueError("Yes/no data can't be smoothed. Use the ordinary bootstrap.")
        draw_cases = Cases().sampler(samples)
        sets = [samples.arrays] if samples.paired else [[sample] for sample in samples.arrays]
        factors = [self._factor(np.column_stack(columns)) for columns in sets]

        def draw(n_resamples: int, rng: np.random.Generator) -> list[Batch]:
            resamples = [np.asarray(batch) for batch in draw_cases(n_resamples, rng)]
            noises: list[Floats] = []
            for columns, factor, n in zip(sets, factors, samples.sizes, strict=True):
                noise = rng.standard_normal((n_resamples, n, len(factor))) @ factor
                widths = [sample[0].size for sample in columns]
                noises += np.split(noise, np.cumsum(widths)[:-1], axis=-1)
            return [
                batch + noise.reshape(batch.shape)
                for batch, noise in zip(resamples, noises, strict=True)
            ]

        return draw

    def _factor(self, columns: Floats) -> Floats:
        """A matrix that turns independent standard normals into the noise for these columns."""
        if np.isnan(columns).any():
            raise ValueError("Missing values can't be smoothed. Use the ordinary bootstrap.")
        n = len(columns)
        sd = columns.std(axis=0, ddof=1)
        standardised = (columns - columns.mean(axis=0)) / np.where(sd > 0, sd, 1)
        root = np.asarray(np.linalg.qr(standardised / np.sqrt(n - 1), mode="r"))
        root *= np.where(np.diag(root) < 0, -1, 1)[:, None]  # the signs vary between machines
        root = np.vstack([root, np.eye(len(sd))[sd == 0]])  # a constant column has no direction
        return root * (sd / np.sqrt(n) if self.bandwidth is None else self.bandwidth)


class Parametric(NewValues):
    """Simulate each resample from a model of the data.

    `family` is a SciPy family such as `scipy.stats.gamma`, fitted to each sample by maximum
    likelihood; one of positive values is fitted with its origin at zero. Or it is a function
    `simulate(*samples, rng)` that returns one new data set.
    """

    description = "simulated resamples"
    methods = (*Scheme.methods, "studentized")

    def __init__(self, family: Any) -> None:
        if hasattr(family, "dist") or not callable(family):
            raise ValueError(
                "Give a family to fit, such as stats.gamma with no brackets, or a function "
                "simulate(sample, rng)."
            )
        self.family = family

    def details(self, samples: Samples) -> str:
        if hasattr(self.family, "rvs"):
            return f"from a {self.family.name} distribution, fitted by maximum likelihood"
        return "from a model of our own"

    def sampler(self, samples: Samples) -> Draw:
        if not hasattr(self.family, "rvs"):
            return partial(self._by_function, samples)
        if not samples.one_dimensional or len(samples.sizes) < len(samples.values):
            raise ValueError(
                "A SciPy family describes one column, and would break up rows or pairs. Pass a "
                "function simulate(x, y, rng) that draws them together."
            )
        models = [(self._fit(sample), len(sample)) for sample in samples.arrays]
        return lambda n_resamples, rng: [
            model.rvs(size=(n_resamples, n), random_state=rng).astype(float) for model, n in models
        ]

    def _fit(self, sample: Floats) -> Any:
        family = self.family
        if family.name in ("poisson", "bernoulli"):
            model = family(sample.mean())
            possible = model.logpmf(sample) > -np.inf
        elif not hasattr(family, "fit") or np.ptp(sample) == 0:
            raise ValueError(
                f"The {family.name} family can't be fitted to these data. If they vary, pass a "
                "function simulate(sample, rng) instead."
            )
        else:
            # SciPy would otherwise slide the origin up to the smallest value.
            fixed = {"floc": 0} if (family.a, family.b) == (0, np.inf) else {}
            fixed = {"floc": 0, "fscale": 1} if family.name == "beta" else fixed
            possible = (sample > 0) & (sample < family.b) if fixed else np.isfinite(sample)
            possible |= (sample == 0) & (family.name == "expon")
            model = family(*family.fit(sample, **fixed)) if possible.all() else None
        if not possible.all():
            raise ValueError(
                f"The data hold {sample[~possible][0]:g}, which a {family.name} distribution "
                "can't produce. Choose another family."
            )
        return model

    def _by_function(
        self, samples: Samples, n_resamples: int, rng: np.random.Generator
    ) -> list[Batch]:
        drawn: list[list[Any]] = []
        for _ in range(n_resamples):
            copies = [sample.copy() for sample in samples.values]
            by_name = "rng" in parameters(self.family)
            new = self.family(*copies, rng=rng) if by_name else self.family(*copies, rng)
            new = new if isinstance(new, tuple) else (new,)
            if [np.shape(sample) for sample in new] != [c.shape for c in samples.values]:
                raise ValueError(
                    "The function must return data of the same shape as it was given, as a "
                    "tuple if there are several samples."
                )
            drawn.append([s.copy() if hasattr(s, "columns") else np.array(s, float) for s in new])
        batches = [list(batch) for batch in zip(*drawn, strict=True)]
        return [np.stack(b) if isinstance(b[0], np.ndarray) else b for b in batches]

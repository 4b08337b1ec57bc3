"""Fitting least squares again to resampled rows, given how often each row was drawn."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from helpers._fast.case_fits import CaseFits
from helpers._fast.moments import RowCounter, cells_to_count
from helpers.core.arguments import Floats, Rows, check_size
from helpers.core.batches import batches_with_progress
from helpers.core.labels import named_columns
from helpers.core.samples import Samples
from helpers.models.least_squares import LeastSquares, SingularFit
from helpers.resampling.schemes.scheme import Scheme

WHY_SINGULAR = "too few distinct rows for the terms, or a category that the resample lacks"
LEAST_EIGENVALUE = 1e-10  # on an orthonormal basis, a direction that the rows do hold has about 1


def refit(fit: LeastSquares, x: Floats, y: Floats, counts: Floats, with_errors: bool) -> Floats:
    """For each resample, a row of coefficients and, if asked, a row of their robust errors."""
    results = np.empty((len(counts), 1 + with_errors, x.shape[1]))
    for b, times in enumerate(counts.astype(int)):
        rows = np.repeat(np.arange(len(y)), times)
        try:
            again = LeastSquares(x[rows], y[rows])
            found = [again.coefficients, again.robust_errors()]
        except SingularFit:
            found = _what_can_be_estimated(fit, rows)
        results[b] = found[: 1 + with_errors]
    return results


def case_fits(fit: LeastSquares, x: Floats, y: Floats) -> CaseFits:
    return CaseFits(fit, partial(refit, fit, x, y))


def _what_can_be_estimated(fit: LeastSquares, rows: Rows) -> list[Floats]:
    """A resample that lacks a category still determines some coefficients. The rest are NaN."""
    basis = fit.basis[rows]
    eigenvalues, directions = np.linalg.eigh(basis.T @ basis)
    held = eigenvalues > LEAST_EIGENVALUE
    inverse = (directions[:, held] / eigenvalues[held]) @ directions[:, held].T
    influence = basis @ inverse @ fit.to_coefficients.T
    coefficients = fit.coefficients + fit.residuals[rows] @ influence

    residuals = fit.residuals[rows] - basis @ (inverse @ (basis.T @ fit.residuals[rows]))
    leverage = np.vecdot(basis @ inverse, basis)
    left_out = residuals / np.where(leverage < 1 - 1e-9, 1 - leverage, np.inf)
    errors = np.sqrt(left_out**2 @ influence**2)

    lost = np.linalg.norm(fit.to_coefficients @ directions[:, ~held], axis=1)
    is_lost = lost > 1e-7 * np.linalg.norm(fit.to_coefficients, axis=1)
    return [np.where(is_lost, np.nan, coefficients), np.where(is_lost, np.nan, errors)]


def columns_of(scheme: Scheme, data: pd.DataFrame) -> list[str]:
    """The columns in which a scheme finds its labels."""
    columns = list(getattr(data, "columns", []))
    for labels in scheme.labels:
        if np.isscalar(labels) and labels not in columns:
            raise ValueError(f"{labels!r} must be the name of a column, one of {columns}.")
    return [name for labels in scheme.labels for name in named_columns(labels, data)]


class RowCounts:
    """A scheme's resamples of one table, each as how often it drew each row."""

    def __init__(self, scheme: Scheme, rows: Samples) -> None:
        self._draw_rows = scheme.row_sampler(rows)
        self._n = rows.sizes[0]
        self._wraps_round = not scheme.draws_units  # as circular blocks do
        self._count = RowCounter()
        self.units = scheme.units(rows)

    def replicates(
        self, estimate: Callable[[Floats], Floats], n_resamples: int, rng: np.random.Generator
    ) -> Floats:
        found: list[Floats] = []
        for batch in batches_with_progress(n_resamples, cells_to_count(self._n)):
            found.append(estimate(self._draw(len(batch), rng)))
            check_size("The result", n_resamples * found[0][0].size)
        return np.concatenate(found)

    def jackknife(self, estimate: Callable[[Floats], Floats]) -> list[Floats]:
        """The jackknife as resamples: every row once, and the rows of one unit never."""
        if self.units is None:
            return []
        units = self.units.merged()
        found = [estimate(remain.astype(float)) for remain in units.left_out(self._n)]
        return units.split(np.concatenate(found))

    def _draw(self, n_resamples: int, rng: np.random.Generator) -> Floats:
        rows = self._draw_rows(n_resamples, rng)[0]
        if isinstance(rows, list):  # clusters of unequal size
            return np.array([np.bincount(one, minlength=self._n) for one in rows], dtype=float)
        return self._count(rows % self._n if self._wraps_round else rows)

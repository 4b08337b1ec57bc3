"""The t intervals of least-squares coefficients, for those that few units decide."""

import numpy as np

from helpers.core.arguments import Floats
from helpers.core.units import Units
from helpers.intervals.findings import TFormula
from helpers.models.least_squares import LeastSquares

FITTED_EXACTLY = 1e-9  # a leverage this close to 1 leaves no residual to learn from


def classical_formulas(fit: LeastSquares) -> list[TFormula]:
    """Least squares' own t intervals, which assume one spread for all rows."""
    n, n_terms = fit.basis.shape
    residual_sd = np.sqrt(fit.residuals @ fit.residuals / (n - n_terms))
    errors = residual_sd * np.linalg.norm(fit.influence, axis=0)
    return [
        TFormula("student", estimate, error, n - n_terms)
        for estimate, error in zip(fit.coefficients, errors, strict=True)
    ]


class RobustT:
    """Intervals that allow each row, or each cluster, a spread of its own.

    They follow Bell and McCaffrey (2002). Each unit's influence w on a coefficient is stretched
    to a = (I − H)^(−1/2)·w, where H is the unit's block of the hat matrix, and the variance is
    Σ(a·residuals)². Its degrees of freedom are few when few units decide the coefficient, as
    with two treated clusters among twenty.
    """

    def __init__(self, fit: LeastSquares, units: Units) -> None:
        self._fit = fit
        self._units = units
        self._stretched = np.empty_like(fit.influence)
        unseen = np.zeros(len(fit.coefficients))  # the influence of what is fitted exactly
        if units.are_rows:
            self._stretched = fit.influence / np.sqrt(fit.one_minus_leverage)[:, None]
            unseen = np.sum(fit.influence[fit.leverage > 1 - FITTED_EXACTLY] ** 2, axis=0)
        else:
            order = np.argsort(units.of_row)
            for rows in np.split(order, np.cumsum(units.cluster_sizes)[:-1]):
                unseen += self._stretch(rows)
        self.rests_on_one_unit = unseen > FITTED_EXACTLY * np.sum(fit.influence**2, axis=0)

    def formulas(self) -> list[TFormula]:
        fit = self._fit
        errors = np.linalg.norm(self._units.totals(self._stretched.T * fit.residuals), axis=1)
        return [
            TFormula("bell_mccaffrey", estimate, errors[term], self._degrees_of_freedom(term))
            for term, estimate in enumerate(fit.coefficients)
        ]

    def _stretch(self, rows: np.ndarray) -> Floats:
        directions, singular_values, _ = np.linalg.svd(self._fit.basis[rows], full_matrices=False)
        one_minus_leverage = 1 - singular_values**2
        exact = one_minus_leverage < FITTED_EXACTLY
        stretch = 1 / np.sqrt(np.where(exact, np.inf, one_minus_leverage))
        influence = self._fit.influence[rows]
        along = directions.T @ influence
        self._stretched[rows] = influence + directions @ ((stretch - 1)[:, None] * along)
        return np.sum(along[exact] ** 2, axis=0)

    def _degrees_of_freedom(self, term: int) -> float:
        """Satterthwaite's (trace S)² / trace S², where S is the covariance of the units' parts."""
        stretched = self._stretched[:, term]
        own = self._units.totals(stretched**2)
        fitted = self._units.totals(stretched * self._fit.basis.T).T
        lost = np.vecdot(fitted, fitted)
        trace_of_square = np.sum(own**2 - 2 * own * lost) + np.sum((fitted.T @ fitted) ** 2)
        if trace_of_square <= 0:
            return 1.0
        return float(max(1.0, np.sum(own - lost) ** 2 / trace_of_square))

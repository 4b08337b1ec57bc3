"""Regression by sampling: learn what the fit to all rows would be from a few of them."""

import contextlib

import numpy as np

from helpers.core.arguments import Floats, Seed, check_size, count, generator, one_of, warn
from helpers.core.batches import with_progress
from helpers.large_data.result import RegressionResult
from helpers.large_data.source_model import open_model
from helpers.large_data.sources import SourceLike
from helpers.models.least_squares import LeastSquares, SingularFit

# Above this leverage, a coefficient rests on fewer than five rows.
HIGH_LEVERAGE = 0.2


def small_fits(runs: Floats) -> Floats:
    """Fit each run of rows (the terms, then the response) on its own, if it can be fitted."""
    fits = []
    for rows in with_progress(runs, len(runs)):
        with contextlib.suppress(SingularFit):
            fits.append(LeastSquares(rows[:, :-1], rows[:, -1]).coefficients)
    return np.array(fits)


def regression_by_sampling(
    formula: str,
    source: SourceLike,
    *,
    runs: int = 100,
    sample_size: int = 100,
    combine: str = "pool",
    rng: Seed = None,
) -> RegressionResult:
    """Estimate a least-squares fit from rows drawn at random, with replacement.

    Pooled, the estimate is the least-squares fit to all the drawn rows, with HC3 standard errors.
    Averaged, it is the mean of the runs' coefficients, with standard error SD / √runs.

    The confidence interval is for the fit to all rows of the source. For the population behind
    them, widen it by √(1 + rows_read / n_rows).

    Args:
        formula: Such as "y ~ x1 + x2".
        source: A DataFrame, a Dask DataFrame, or the path of a structured .npy, CSV or
            Parquet file.
        runs: How many samples to draw.
        sample_size: Rows in each.
        combine: "pool" fits all the drawn rows together, with robust standard errors.
            "average" takes the mean of one fit per run, and keeps the bias of small fits.
        rng: A seed or a NumPy Generator.

    >>> from helpers import load_data
    >>> fit = regression_by_sampling("food_francs ~ income_francs", load_data("food_spending"))
    >>> fit.rows_read
    10000
    """
    one_of("combine", combine, ("pool", "average"))
    runs = count("runs", runs, at_least=2 if combine == "average" else 1)
    sample_size = count("sample_size", sample_size)
    rng = generator(rng)
    n_drawn = count("runs times sample_size", runs * sample_size)
    model = open_model(formula, source)
    n_terms = len(model.terms)
    if (n_drawn if combine == "pool" else sample_size) <= n_terms:
        raise ValueError(f"A fit of {n_terms} terms needs more rows than that. Raise sample_size.")
    check_size("Rows drawn times terms", n_drawn * n_terms)
    drawn = model.take(rng.integers(model.n_rows, size=n_drawn))
    try:
        pooled = LeastSquares(drawn[:, :-1], drawn[:, -1], model.terms)
    except SingularFit as error:
        raise SingularFit(
            f"In the rows drawn, {error} If it is a rare category, draw more rows or use "
            "hp.regression_streaming."
        ) from None
    remedy = "A rare category is the usual cause; raise sample_size or merge categories."
    cautions = []
    n_undefined = 0
    if combine == "pool":
        estimate = pooled.coefficients
        errors = pooled.robust_errors()
        degrees_of_freedom = n_drawn - n_terms
        if pooled.leverage.max() > HIGH_LEVERAGE:
            cautions.append(f"A term rests on a handful of rows, so its error is unsure. {remedy}")
    else:
        fits = small_fits(drawn.reshape(runs, sample_size, -1))
        if len(fits) < 2:
            raise SingularFit(f"Nearly all of the small fits were singular. {remedy}")
        n_undefined = runs - len(fits)
        if n_undefined:
            cautions.append(
                f"{n_undefined} of {runs} fits were singular and are left out. {remedy}"
            )
        estimate = fits.mean(axis=0)
        degrees_of_freedom = len(fits) - 1
        errors = fits.std(axis=0, ddof=1) / np.sqrt(len(fits))
    for caution in cautions:
        warn(caution)
    return RegressionResult(
        model.terms,
        estimate,
        errors,
        degrees_of_freedom=degrees_of_freedom,
        n_rows=model.n_rows,
        rows_read=n_drawn,
        n_undefined=n_undefined,
        heading=f"Regression by sampling of {formula}: {runs:,} runs of {sample_size:,} rows, "
        + ("pooled" if combine == "pool" else "averaged"),
        notes=[
            f"The intervals are for the fit to all {model.n_rows:,} rows, not for the population.",
            *(f"Caution: {caution}" for caution in cautions),
        ],
    )

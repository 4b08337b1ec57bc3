"""The Gaussian-process bootstrap: draw whole curves that could have made the data."""

from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.core.arguments import Floats, Seed, check_size, count, generator, real
from helpers.core.inputs import check_samples, check_vector
from helpers.intervals.findings import Design, Findings
from helpers.models.curves import CurveResult

MAX_POINTS = 2000
# A fitted setting lies between e⁻⁷ and e³ times its natural unit: the range of x, or the size of y.
LOG_BOUNDS = (-7.0, 3.0)
LOG_STEP = 0.4  # each value on the search's grid is about 1.5 times the last


class GaussianProcessResult(CurveResult):
    """A `CurveResult` whose replicates are curves, and whose band is a credible interval.

    Attributes:
        settings: The length scale, signal SD and noise SD that were used.
        log_marginal_likelihood: How probable the data are under those settings.
    """

    settings: dict[str, float]
    log_marginal_likelihood: float


def gaussian_process_bootstrap(
    x: ArrayLike,
    y: ArrayLike,
    *,
    at: ArrayLike | None = None,
    length_scale: float | None = None,
    signal_sd: float | None = None,
    noise_sd: float | None = None,
    prior_mean: float | None = None,
    n_resamples: int = 2_000,
    missing: str = "raise",
    rng: Seed = None,
) -> GaussianProcessResult:
    """Draw noise-free curves from a Gaussian process fitted to (x, y).

    Two points of the curve have covariance signal_sd² · exp(−(x − x′)² / (2·length_scale²)),
    and the noise is taken to be equal everywhere. Settings left out are fitted by maximum
    likelihood and then treated as known. With K the kernel among the data plus the noise's
    variance, and K* the kernel between `at` and the data, the curves are normal with mean
    K*·K⁻¹·y and covariance K** − K*·K⁻¹·K*ᵀ (Rasmussen and Williams, 2006, chapter 2).

    These are draws from a posterior distribution, so their band is a credible interval: it holds
    the curve at each point with 95% probability if the curve came from this process.

    Args:
        x: The times or doses, at most 2,000.
        y: The measurements.
        at: Where to evaluate the curves. The default is 100 points across the range of x.
        length_scale: How far along x the curve stays similar.
        signal_sd: How far the curve strays from `prior_mean`.
        noise_sd: How far a measurement strays from the curve.
        prior_mean: The curve's level far from any data. The default is the mean of y.
        n_resamples: How many curves to draw.
        missing: "raise" refuses missing values; "drop" leaves out their pairs.
        rng: A seed or a NumPy Generator.
    """
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    data = check_samples([x, y], True, missing, at_least=3)
    if not data.one_dimensional or not all(np.ptp(sample) > 0 for sample in data.arrays):
        raise ValueError("x and y must each be one column of numbers that aren't all the same.")
    xs, ys = data.arrays
    grid = np.linspace(xs.min(), xs.max(), 100) if at is None else check_vector(at, "at")
    if max(len(xs), len(grid)) > MAX_POINTS:
        raise ValueError(f"The limit is {MAX_POINTS:,} points. Average nearby ones first.")
    n_resamples = count("n_resamples", n_resamples, at_least=2)
    rng = generator(rng)
    check_size("n_resamples times points", n_resamples * len(grid))
    level = ys.mean() if prior_mean is None else real("prior_mean", prior_mean)
    given = {"length_scale": length_scale, "signal_sd": signal_sd, "noise_sd": noise_sd}
    fixed = {name: real(name, value, above=0) for name, value in given.items() if value is not None}
    settings = _most_likely_settings(xs, ys - level, fixed)

    kernel = settings["signal_sd"] ** 2 * kernels.RBF(settings["length_scale"])
    model = GaussianProcessRegressor(kernel, alpha=settings["noise_sd"] ** 2, optimizer=None)
    model.fit((xs - xs.min())[:, None], ys - level)
    mean, covariance = model.predict((grid - xs.min())[:, None], return_cov=True)
    # A smooth curve's covariance is too near singular for Cholesky; this root is unique too.
    variances, directions = np.linalg.eigh(covariance)
    root = directions * np.sqrt(np.maximum(variances, 0)) @ directions.T
    curves = mean + rng.standard_normal((n_resamples, len(grid))) @ root
    result = GaussianProcessResult(
        "curve",
        pd.Index(grid, name=getattr(x, "name", None) or "x"),
        level + mean,
        level + curves,
        Design(f"Gaussian-process draws from {data.describe()}", interval_name="credible interval"),
        [Findings()] * len(grid),
    )
    result.settings = settings
    result.log_marginal_likelihood = float(model.log_marginal_likelihood_value_)
    return result


def _most_likely_settings(x: Floats, y: Floats, fixed: dict[str, float]) -> dict[str, float]:
    """Maximise the marginal likelihood over the settings that aren't fixed."""
    if "length_scale" in fixed:
        length_scale = fixed["length_scale"]
    else:
        length_scale = _most_likely_length_scale(x, y, fixed)
    _, signal_sd, noise_sd = _most_likely_sds(x, y, length_scale, fixed)
    fitted = {"length_scale": length_scale, "signal_sd": signal_sd, "noise_sd": noise_sd}
    # Three digits, because the optimiser's later ones differ between machines.
    return {name: float(f"{value:.3g}") for name, value in fitted.items()} | fixed


def _most_likely_length_scale(x: Floats, y: Floats, fixed: dict[str, float]) -> float:
    """Search a grid first, because the likelihood has plateaus and may have several peaks."""
    from scipy.optimize import minimize_scalar

    def misfit(log_length_scale: float) -> float:
        return _most_likely_sds(x, y, np.exp(log_length_scale), fixed)[0]

    shortest, longest = np.log(np.ptp(x)) + np.array(LOG_BOUNDS)
    # A curve that turns between one point and the next can't be told from noise.
    usual_gap = np.median(np.diff(np.unique(x)))
    shortest = max(shortest, np.log(usual_gap / 2))
    grid = np.arange(shortest, longest, LOG_STEP)
    best = min(grid, key=misfit)
    bracket = (max(best - LOG_STEP, shortest), min(best + LOG_STEP, longest))
    return float(np.exp(minimize_scalar(misfit, bounds=bracket, method="bounded").x))


def _most_likely_sds(
    x: Floats, y: Floats, length_scale: float, fixed: dict[str, float]
) -> tuple[float, float, float]:
    """For one length scale: the least misfit, and the signal SD and noise SD that give it.

    Along the eigenvectors of the correlation matrix, y has independent parts z with variances
    v = signal_sd²·λ + noise_sd². Minus the log likelihood is ½·Σ(z²/v + log v), plus a constant.
    """
    from scipy.optimize import minimize

    correlation = np.exp(-0.5 * ((x[:, None] - x) / length_scale) ** 2)
    eigenvalues, eigenvectors = np.linalg.eigh(correlation)
    eigenvalues = np.maximum(eigenvalues, 0)
    size = np.sqrt(np.mean(y**2))
    squares = (eigenvectors.T @ y / size) ** 2

    def misfit(log_sds: Floats) -> float:
        signal_sd, noise_sd = np.exp(log_sds)
        variances = signal_sd**2 * eigenvalues + noise_sd**2
        return float(np.sum(squares / variances + np.log(variances)) / 2)

    bounds = [
        (np.log(fixed[name] / size),) * 2 if name in fixed else LOG_BOUNDS
        for name in ("signal_sd", "noise_sd")
    ]
    grids = [np.arange(low, high + 0.5) for low, high in bounds]
    start = min(np.array(list(product(*grids))), key=misfit)
    best = minimize(misfit, start, bounds=bounds, tol=1e-12)
    signal_sd, noise_sd = size * np.exp(best.x)
    return float(best.fun), float(signal_sd), float(noise_sd)

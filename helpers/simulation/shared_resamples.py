"""Intervals for the means of several samples at once, which makes a coverage experiment quick."""

import numpy as np

from helpers._fast.moments import RowCounter
from helpers.core.arguments import Floats
from helpers.core.samples import Batch
from helpers.intervals import formulas
from helpers.intervals.choose import choose, default_limits
from helpers.intervals.evidence import Evidence
from helpers.intervals.findings import Design, Errors, Findings
from helpers.intervals.recognising import of_one_mean
from helpers.resampling.schemes.scheme import Cases

SHARED_BY = 32
MAX_COUNTS = 2**21


def intervals_of_means(
    samples: Batch, method: str, level: float, n_resamples: int, rng: np.random.Generator
) -> Floats:
    """One row of (low, high) per sample, as `bootstrap` gives; NaN leaves a sample to it."""
    n = len(samples[0])
    ends = np.full((len(samples), 2), np.nan)
    suits = isinstance(samples, np.ndarray) and n > 1 and n * n_resamples <= MAX_COUNTS
    suits = suits and method in ("auto", *formulas.TEXTBOOK_METHODS)
    if not suits or not formulas.enough(n_resamples, level):
        return ends
    values = np.asarray(samples, dtype=float)
    if not np.isfinite(values).all():
        return ends
    means = values.mean(axis=1)
    centred = values - means[:, None]
    shares = RowCounter()(rng.integers(n, size=(n_resamples, n))).T / n
    moves = centred @ shares
    errors = moves
    if method in ("auto", "studentized"):
        squares = centred**2 @ shares
        variances = squares - moves**2
        errors = np.sqrt(np.where(variances > 1e-12 * squares, variances, 0) / (n - 1))
    spreads = centred.std(axis=1, ddof=1)
    amplified = np.abs(values).max(axis=1) / np.where(spreads > 0, spreads, np.inf)
    left_out = means[:, None] - centred / (n - 1)
    replicates = np.add(moves, means[:, None], out=moves)

    for i, sample in enumerate(values):
        found = Errors(means[i], spreads[i] / n**0.5, replicates[i], errors[i])
        findings = of_one_mean(sample, found) if method == "auto" else Findings(errors=found)
        design = Design("", n, Cases.methods, "expanded", (n,), amplification=amplified[i])
        evidence = Evidence(means[i], replicates[i], design, findings, [left_out[i]].copy)
        if method == "auto":
            ends[i] = default_limits(evidence, choose(evidence, level), level)
        else:
            ends[i] = formulas.limits(evidence, method, level)
    return ends

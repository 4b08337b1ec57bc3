"""Four bootstraps of a least-squares fit. Each mirrors one story of how the data arose."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats, Seed, check_size, count, generator, one_of
from helpers.core.batches import batches_with_progress
from helpers.core.calling import Function
from helpers.core.labels import RowLabels
from helpers.core.ties import amplification, is_two_valued
from helpers.core.units import Units
from helpers.intervals.findings import Errors, Findings
from helpers.models.formulas import Design, build_design
from helpers.models.least_squares import LeastSquares, SingularFit
from helpers.models.refitting import WHY_SINGULAR, RowCounts, case_fits, columns_of
from helpers.models.robust_t import RobustT, classical_formulas
from helpers.resampling.result import BootstrapResult
from helpers.resampling.schemes.scheme import Cases, Clusters, Scheme

# From a generator, and whether standard errors are wanted, to the fits of all the resamples.
Run: TypeAlias = Callable[[np.random.Generator, bool], Floats]

ADDED_NOISE = {
    "residual": "{} residuals, centred",
    "parametric": "normal noise with the residual SD",
    "wild": "{} residuals with random signs",
}
RESIDUALS = {"adjusted": "leverage-adjusted", "raw": "raw"}
WITH_FIXED_X = (*Scheme.methods, "studentized", "symmetric_studentized")


def bootstrap_regression(
    formula: str,
    data: pd.DataFrame,
    *,
    scheme: str | Scheme = "case",
    clusters: RowLabels = None,
    residuals: str = "adjusted",
    n_resamples: int = 10_000,
    missing: str = "raise",
    rng: Seed = None,
) -> BootstrapResult:
    """Bootstrap the coefficients of a least-squares fit. Results are Series by term.

    The four schemes are those of Davison and Hinkley (1997), chapter 6.

    Args:
        formula: Such as "weight ~ age + sex".
        data: A DataFrame.
        scheme: "case" resamples rows, and so do `Strata`, `Clusters` and the block schemes. The
            others keep x, and add to the fitted values: "residual" resampled residuals,
            "parametric" normal noise, and "wild" each row's own residual with a random sign.
            "residual" and "parametric" assume an equal spread.
        clusters: The name of a column whose labels mark rows that belong together. "case"
            then draws whole clusters, and "wild" gives each cluster one sign.
        residuals: "adjusted" divides by √(1 − leverage), which undoes the fit's pull toward
            each row. "raw" doesn't.
        n_resamples: At most 10,000,000.
        missing: "raise" refuses missing values in the formula's columns; "drop" omits the rows.
        rng: A seed or a NumPy Generator.

    >>> from helpers import load_data
    >>> fit = bootstrap_regression("gpa ~ lsat", load_data("law_school"), rng=1)
    >>> fit.estimate.round(4).to_dict()
    {'Intercept': 0.3794, 'lsat': 0.0045}
    """
    one_of("residuals", residuals, RESIDUALS)
    n_resamples = count("n_resamples", n_resamples, at_least=2)
    rng = generator(rng)
    rows_scheme = _scheme_of_rows(scheme, clusters)
    design = build_design(formula, data, missing, also=columns_of(rows_scheme, data))
    fit = _fit(design)
    counts = RowCounts(rows_scheme, design.rows)
    units = counts.units if rows_scheme.draws_units else None

    findings = _findings(fit, units, equal_spread=scheme in ("residual", "parametric"))
    drawn = rows_scheme.design(design.rows, counts.units, findings)
    drawn = replace(drawn, amplification=amplification([design.x, design.y]))

    run: Run
    leave_one_out: Callable[[], list[Floats]] = list
    if isinstance(scheme, str) and scheme in ADDED_NOISE and units is not None:
        draw_noise = _noise(scheme, fit, residuals == "adjusted", units)
        run = partial(_refit_to_noise, fit, draw_noise, units, n_resamples)
        noise = [ADDED_NOISE[scheme].format(RESIDUALS[residuals]), drawn.details]
        drawn = replace(
            drawn,
            description=f"{scheme} resamples of {design.rows.describe()}",
            methods=WITH_FIXED_X,
            default_method="symmetric_studentized" if scheme == "wild" else "expanded",
            details=", ".join(filter(None, noise)),
        )
    else:
        _refuse_terms_using_other_rows(design)
        refit = case_fits(fit, design.x, design.y)
        run = partial(_refit_to_rows, refit, counts, n_resamples)
        leave_one_out = partial(counts.jackknife, lambda times: refit(times)[:, 0])
    if units is not None and not units.are_rows:
        drawn = replace(drawn, description=f"{drawn.description} in {len(units):,} clusters")

    lone_terms = _lone_terms(design.terms, findings, units)
    if event := _size_of_an_event(design.y):
        findings = list(map(_given_the_events, findings, design.terms, event * fit.influence.T))
    start = copy.deepcopy(rng)
    results = run(rng, scheme == "wild")
    if scheme == "wild":
        errors = _errors(fit, units, results)
        findings = [replace(known, errors=own) for known, own in zip(findings, errors, strict=True)]

    def find_errors(standard_error: Function | None) -> list[Errors]:
        if standard_error is not None:
            raise ValueError("A regression uses its own robust errors; leave out standard_error.")
        return _errors(fit, units, run(copy.deepcopy(start), True))

    return BootstrapResult(
        f"coefficients of {formula}",
        design.terms,
        fit.coefficients,
        results[:, 0],
        drawn,
        findings,
        leave_one_out=leave_one_out,
        find_errors=find_errors,
        why_undefined=f"The usual cause is {WHY_SINGULAR}{_rarest_level(design, units)}.",
        more_cautions=lone_terms,
    )


def _scheme_of_rows(scheme: str | Scheme, clusters: RowLabels) -> Scheme:
    """What says which rows belong together, whether or not it draws them."""
    if isinstance(scheme, Scheme):
        if clusters is not None:
            raise ValueError("Give the clusters once: as hp.Clusters(ids), or as clusters=.")
        return scheme
    one_of("scheme, unless it is a scheme object,", scheme, ("case", *ADDED_NOISE))
    if clusters is None:
        return Cases()
    if scheme not in ("case", "wild"):
        raise ValueError(
            f"The {scheme} bootstrap treats rows as independent. With clusters, use "
            "scheme='case' or scheme='wild'."
        )
    return Clusters(clusters)


def _fit(design: Design) -> LeastSquares:
    fit = LeastSquares(design.x, design.y, design.terms)
    if len(design.y) == len(design.terms):
        raise SingularFit(
            f"{len(design.terms)} terms fit {len(design.y)} rows exactly, which leaves no "
            "variation to resample. Use fewer terms or more rows."
        )
    return fit


def _refit_to_rows(
    refit: Callable[[Floats, bool], Floats],
    counts: RowCounts,
    n_resamples: int,
    rng: np.random.Generator,
    with_errors: bool,
) -> Floats:
    return counts.replicates(lambda times: refit(times, with_errors), n_resamples, rng)


def _refit_to_noise(
    fit: LeastSquares,
    draw_noise: Callable[[int, np.random.Generator], Floats],
    units: Units,
    n_resamples: int,
    rng: np.random.Generator,
    with_errors: bool,
) -> Floats:
    """Refit to the fitted values plus noise. With x unchanged, the fit is linear in the noise."""
    n, n_terms = fit.basis.shape
    check_size("The result", n_resamples * n_terms)
    results = np.empty((n_resamples, 1 + with_errors, n_terms))
    for batch in batches_with_progress(n_resamples, n):
        noise = draw_noise(len(batch), rng)
        results[batch, 0] = fit.coefficients + noise @ fit.influence
        if with_errors:
            residuals = noise - noise @ fit.basis @ fit.basis.T
            results[batch, 1] = fit.robust_errors(residuals, _clusters(units))
    return results


def _noise(
    scheme: str, fit: LeastSquares, adjusted: bool, units: Units
) -> Callable[[int, np.random.Generator], Floats]:
    n, n_terms = fit.basis.shape
    residuals = fit.residuals / np.sqrt(fit.one_minus_leverage) if adjusted else fit.residuals

    def draw(size: int, rng: np.random.Generator) -> Floats:
        if scheme == "parametric":
            return rng.normal(0, np.sqrt(fit.residuals @ fit.residuals / (n - n_terms)), (size, n))
        if scheme == "residual":
            return rng.choice(residuals - residuals.mean(), (size, n))
        keeps_sign = rng.integers(2, size=(size, len(units)), dtype=bool)
        return np.where(keeps_sign[:, units.of_row], residuals, -residuals)

    return draw


def _errors(fit: LeastSquares, units: Units | None, results: Floats) -> list[Errors]:
    of_data = fit.robust_errors(groups=_clusters(units))
    return list(map(Errors, fit.coefficients, of_data, results[:, 0].T, results[:, 1].T))


def _clusters(units: Units | None) -> np.ndarray | None:
    return None if units is None or units.are_rows else units.of_row


def _findings(fit: LeastSquares, units: Units | None, equal_spread: bool) -> list[Findings]:
    coefficient = partial(Findings, noun="a least-squares coefficient", null=0)
    if units is None:
        return [coefficient()] * len(fit.coefficients)
    if equal_spread:
        return [coefficient(t_formula=formula) for formula in classical_formulas(fit)]
    robust = RobustT(fit, units)
    return [
        coefficient(t_formula=formula, is_unknowable=bool(is_lone))
        for formula, is_lone in zip(robust.formulas(), robust.rests_on_one_unit, strict=True)
    ]


def _size_of_an_event(y: Floats) -> float:
    """For an outcome that is yes/no or mostly zero. Any other has no events, and gets 0."""
    if is_two_valued(y):
        return float(np.ptp(y))
    return float(np.sqrt(np.mean(y[y != 0] ** 2))) if np.mean(y == 0) > 0.5 else 0.0


def _given_the_events(findings: Findings, term: str, influence: Floats) -> Findings:
    """A group's k events add about k times one event's squared influence to the variance."""
    if not findings.t_formula or findings.is_unknowable:
        return findings
    n_events = findings.t_formula.error**2 / np.average(influence**2, weights=influence**2)
    if n_events < 0.5:
        return replace(findings, has_few_events=True, is_unknowable=True)
    return replace(findings, has_few_events=term != "Intercept" and bool(n_events < 5))


def _lone_terms(terms: list[str], findings: list[Findings], units: Units | None) -> tuple[str, ...]:
    """A caution about coefficients that one unit decides, or a refusal if no other is left."""
    lone = [term for term, known in zip(terms, findings, strict=True) if known.is_unknowable]
    if not lone:
        return ()
    unit = "row" if _clusters(units) is None else "cluster"
    names = ", ".join(map(repr, lone[:5])) + (", ..." if len(lone) > 5 else "")
    cause = f"{names} {'rests' if len(lone) == 1 else 'each rest'} on a single {unit}, whose own "
    cause += "variability no resample can show"
    if set(terms) - {"Intercept"} <= set(lone):
        raise ValueError(
            f"{cause}. Collect more {unit}s in that category. If it varies as the others do, "
            + ("fit one mean for each cluster, and " if unit == "cluster" else "")
            + "use scheme='parametric'."
        )
    return (f"{cause}, so its interval is left open. Merge that category, or collect more of it.",)


def _refuse_terms_using_other_rows(design: Design) -> None:
    if found := design.terms_using_other_rows:
        raise ValueError(
            f"The term {found[0]} depends on all the rows, so it would mean something else in "
            "every resample. Write it with fixed numbers, as in I(x - 50) + I((x - 50)**2). Or "
            "give hp.bootstrap a statistic that makes the term and fits the model."
        )


def _rarest_level(design: Design, units: Units | None) -> str:
    of_row = np.arange(len(design.y)) if units is None else units.of_row
    n_units = of_row.max() + 1
    holders = np.array([np.count_nonzero(np.bincount(of_row, x != 0)) for x in design.x.T])
    absent = (1 - holders.min() / n_units) ** n_units
    term = design.terms[holders.argmin()]
    return f" ({term} is absent from {absent:.0%} of all resamples)" if absent > 0.005 else ""

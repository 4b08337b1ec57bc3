"""Mediation: how much of an exposure's effect on an outcome passes through other variables."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats, Seed, count, generator, one_of
from helpers.core.inputs import as_numbers, check_samples
from helpers.core.ties import amplification
from helpers.intervals.findings import Findings
from helpers.models.formulas import refuse_stray_text
from helpers.models.least_squares import LeastSquares
from helpers.models.refitting import WHY_SINGULAR, RowCounts, case_fits, columns_of
from helpers.models.robust_t import RobustT
from helpers.resampling.result import BootstrapResult
from helpers.resampling.schemes.scheme import Scheme, check_scheme


def effects(a: Floats, b: Floats, direct: Floats) -> Floats:
    """From the paths into (a) and out of (b) the mediators, one row of effects per resample."""
    indirect = a * b
    total = indirect.sum(axis=1)
    contrasts = [first - second for first, second in itertools.combinations(indirect.T, 2)]
    return np.column_stack([indirect, total, *contrasts, direct, direct + total])


def mediation(
    data: pd.DataFrame,
    *,
    exposure: str,
    mediators: str | Sequence[str],
    outcome: str,
    covariates: str | Sequence[str] = (),
    scheme: Scheme | None = None,
    n_resamples: int = 10_000,
    missing: str = "raise",
    rng: Seed = None,
) -> BootstrapResult:
    """Bootstrap the indirect effects of parallel mediators in Baron and Kenny's model.

    Each mediator is regressed on the exposure (path a), and the outcome on the exposure and all
    mediators (paths b). Covariates enter every fit. The estimates are a Series with entries
    "via M" (a·b) for each mediator M, "total indirect", "M1 minus M2" for each two mediators,
    "direct" and "total". Reading them as causal needs assumptions that no interval can check.

    A column of two labels counts as 0 and 1, in sorted order or in the order of its categories,
    and the result says which is which. `scheme` is `Strata`, `Clusters` or a block scheme; the
    default resamples cases.

    >>> from helpers import load_data
    >>> story = mediation(load_data("media_influence"), exposure="front_page",
    ...                   mediators="presumed_influence", outcome="reaction", rng=1)
    >>> round(float(story.estimate["via presumed_influence"]), 2)
    0.24
    """
    mediators = [mediators] if isinstance(mediators, str) else list(mediators)
    covariates = [covariates] if isinstance(covariates, str) else list(covariates)
    on_paths = [exposure, *mediators, outcome]
    _check_roles(data, mediators, on_paths + covariates)
    n_resamples = count("n_resamples", n_resamples, at_least=2)
    scheme = check_scheme(scheme)
    rng = generator(rng)

    refuse_stray_text(data[covariates], "")
    needed = list(dict.fromkeys([*on_paths, *covariates, *columns_of(scheme, data)]))
    rows = check_samples([data[needed]], None, missing, at_least=len(on_paths + covariates) + 1)
    table = rows.table
    numbers = {}
    names = {}
    for column in on_paths:
        numbers[column], names[column] = _as_numbers(data[column][np.asarray(rows.kept)], column)
    held = table[covariates].astype(dict.fromkeys(table[covariates].select_dtypes("category"), str))
    dummies = pd.get_dummies(held, drop_first=True, dtype=float) if covariates else held

    terms = ["Intercept", exposure, *dummies, *mediators]
    base = np.column_stack([np.ones(len(table)), numbers[exposure], dummies.to_numpy(float)])
    problems = [(base, numbers[name]) for name in mediators]
    problems.append((np.column_stack([base, *(y for _, y in problems)]), numbers[outcome]))
    of_data = [LeastSquares(x, y, terms) for x, y in problems]
    fits = [case_fits(fit, x, y) for fit, (x, y) in zip(of_data, problems, strict=True)]

    def estimate(counts: Floats) -> Floats:
        *into_mediators, into_outcome = (fit(counts)[:, 0] for fit in fits)
        a = np.column_stack([coefficients[:, 1] for coefficients in into_mediators])
        b = into_outcome[:, -len(mediators) :]
        return effects(a, b, direct=into_outcome[:, 1])

    counts = RowCounts(scheme, rows)
    contrasts = [f"{one} minus {other}" for one, other in itertools.combinations(mediators, 2)]
    labels = [*(f"via {m}" for m in mediators), "total indirect", *contrasts, "direct", "total"]
    most = np.inf
    if counts.units is not None:  # every effect rests on the units that tell exposures apart
        robust = RobustT(of_data[0], counts.units)
        most = robust.formulas()[1].degrees_of_freedom
    findings = [Findings(noun="an effect", null=0, most_degrees_of_freedom=most)] * len(labels)
    design = replace(
        scheme.design(rows, counts.units, findings),
        methods=tuple(method for method in scheme.methods if method != "studentized"),
        amplification=amplification(numbers.values()),
    )
    return BootstrapResult(
        f"effects of {names[exposure]} on {names[outcome]}",
        labels,
        estimate(np.ones((1, len(table))))[0],
        counts.replicates(estimate, n_resamples, rng),
        design,
        findings,
        leave_one_out=partial(counts.jackknife, estimate),
        why_undefined=f"The usual cause is {WHY_SINGULAR}.",
        more_cautions=[
            f"{names[name]} has two values, and the model is linear. So an effect on it is a "
            "difference in risk (a share of the gap between the values), not an odds ratio."
            for name in [*mediators, outcome]
            if len(np.unique(numbers[name])) == 2
        ],
    )


def _check_roles(data: pd.DataFrame, mediators: list[str], names: list[str]) -> None:
    if not isinstance(data, pd.DataFrame) or not mediators:
        raise ValueError("Give a DataFrame, and the name of at least one mediator in it.")
    for name in names:
        one_of("A column's name", name, list(data.columns))
        if names.count(name) > 1:
            raise ValueError(f"Column {name!r} is given two roles. Each can have only one.")


def _as_numbers(column: "pd.Series[Any]", name: str) -> tuple[Floats, str]:
    """A column on a path as numbers, and its name with the meaning of those numbers."""
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    is_text = column.dtype.kind == "O" and pd.to_numeric(column, errors="coerce").isna().all()
    if not is_category and not is_text:
        return as_numbers(column, f"column {name!r}"), name
    levels = list(pd.Categorical(column).remove_unused_categories().categories)
    if len(levels) != 2:
        raise ValueError(
            f"Column {name!r} has the categories {levels[:8]}, but a path needs numbers or two "
            "categories. Compare two at a time, by selecting their rows. If they are doses, "
            "turn them into numbers."
        )
    return (column == levels[1]).to_numpy(float), f"{name} ({levels[1]} against {levels[0]})"

"""Opening a pickled result of any release.

A pickle of format 1 names inner classes and functions that are gone. Each is read as a plain
record, and a bootstrap result is then built afresh from those records.
"""

import math
import os
import pickle
from dataclasses import replace
from typing import Any

import numpy as np

import helpers
from helpers.core.arguments import warn
from helpers.core.ties import n_distinct
from helpers.intervals.findings import Design, Errors, Findings, Rescale, TFormula
from helpers.intervals.influence import Influence
from helpers.intervals.known import KNOWN
from helpers.intervals.scores import Score
from helpers.resampling.result import BootstrapResult

NOTE = (
    "This result was saved with a widened interval, which the course no longer gives. Its interval "
    "is now the default one for the same replicates. A pickle lacks the data, which some rules "
    "need, as for open ends and few events. So run the analysis again before you quote it."
)
OF_OLD_DESIGN = ("_estimate", "_recipe", "_entries", "_replicates", "replicates", "cautions")


def load_result(path: str | os.PathLike[str]) -> Any:
    """Open what `pickle.dump` saved in any release: a result, or a list or dict of them.

    A pickle can run code, so never open one from someone you don't trust.
    """
    with open(path, "rb") as file:
        try:
            return _Reader(file).load()
        except (pickle.UnpicklingError, EOFError) as error:
            raise ValueError(f"{path} is not a whole pickle ({error}).") from None


class _Reader(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if not module.startswith("helpers."):
            return super().find_class(module, name)
        public = getattr(helpers, name) if name in dir(helpers) else None
        if isinstance(public, type) and issubclass(public, BootstrapResult):
            return type(name, (_OldResult,), {"public": public})
        if public or module.startswith("helpers.own_data."):
            return public or super().find_class(module, name)
        return type(name, (_Record,), {})


class _Record:
    """It holds an object's attributes, or a named tuple's `values`."""

    values: tuple[Any, ...]

    def __new__(cls, *values: Any) -> "_Record":
        record = super().__new__(cls)
        record.values = values
        return record


class _OldResult:
    public: type

    def __setstate__(self, state: dict[str, Any]) -> None:
        result: Any = self
        result.__class__ = self.public
        _rebuild(result, state)


def _rebuild(result: BootstrapResult, state: dict[str, Any]) -> None:
    recipe = state["_recipe"]
    jackknife = recipe.second_pass.jackknife
    sizes = () if recipe.stratum_sizes is None else tuple(recipe.stratum_sizes.tolist())
    methods = [method for method in recipe.methods if not method.startswith("widened")]
    widened = [_was_widened(entry, recipe) for entry in state["_entries"]]
    default = recipe.defaults[-1]
    if any(widened):
        default = "symmetric_studentized" if "wild" in recipe.description else "expanded"
        methods += [default, "jackknife_t"] if jackknife else [default]
    elif default == "widened_bca":
        is_finite = all(entry.is_finite for entry in state["_entries"])
        default = "expanded_bca" if is_finite else "expanded"
    design = Design(
        recipe.description,
        recipe.n_units,
        tuple(methods),
        default,
        sizes,
        pools_strata="strata" in recipe.description and not recipe.facts[0].compares_groups,
        amplification=recipe.amplification,
        interval_name=recipe.interval_name,
    )
    kept = state["_replicates"]
    wholly_undefined = np.full((state["n_resamples"] - len(kept), kept.shape[1]), np.nan)
    BootstrapResult.__init__(
        result,
        recipe.name,
        recipe.labels,
        state["_estimate"],
        np.vstack([kept, wholly_undefined]),
        design,
        [_findings(entry, recipe) for entry in state["_entries"]],
        leave_one_out=jackknife.copy,
        why_undefined=recipe.why_undefined,
        more_cautions=recipe.cautions,
    )
    vars(result).update({name: state[name] for name in state if name not in OF_OLD_DESIGN})
    if any(widened):
        result.cautions.append(NOTE)
        warn(NOTE)


def _was_widened(entry: Any, recipe: Any) -> bool:
    facts = entry.facts
    default = recipe.defaults[-1]
    if facts.score and facts.score_suffices:
        return False
    if default != "widened_bca" or facts.score or facts.formula or facts.errors:
        return default.startswith("widened")
    if facts.noun or not entry.is_finite:
        return bool(facts.is_smooth and entry.is_finite)
    # A statistic that moves in jumps, as a median does, was left as it was.
    strata = [values[:, entry._column] for values in recipe.second_pass.jackknife]
    error = Influence(strata, recipe.stratum_sizes, entry.tolerance).standard_error
    few_values = all(n_distinct(values, entry.tolerance) <= 3 for values in strata)
    is_off = abs(error - entry.standard_error) > entry.standard_error / 4
    return math.isfinite(error) and not (few_values and max(map(len, strata)) > 6 and is_off)


def _findings(entry: Any, recipe: Any) -> Findings:
    facts = entry.facts
    old = facts.rescale
    rescale = Rescale(old.link, old.intercept, old.slope)
    is_mean = facts.noun == "a mean"
    findings = Findings(
        facts.noun,
        np.nan if is_mean and rescale != Rescale() else facts.null,
        is_smooth=facts.is_smooth,
        compares_groups=facts.compares_groups,
        has_few_events=bool(facts.score),
        is_unknowable=facts.is_unknowable,
        jackknife_scale=_jackknife_scale(entry),
        rescale=rescale,
        lowest=facts.lowest,
        t_formula=_t_formula(facts),
    )
    if (score := facts.score) and facts.score_suffices:
        counts = [n for part in score.ends_at.args for n in getattr(part, "values", [part])]
        values = score.origin, score.origin + score.unit
        return replace(findings, score=Score(score.ends_at.func.__name__, tuple(counts), values))
    if facts.errors:
        estimate, of_data, *in_resamples = facts.errors.values
        errors = Errors(float(estimate), float(of_data), *in_resamples)
        # The data weren't saved, so a mean counts as never negative if no replicate is.
        if facts.lowest == 0 or (is_mean and errors.replicates.min() >= 0):
            low, high = rescale.ends(np.array([0, np.inf])).tolist()
            findings = replace(findings, has_lopsided_error=True, bounds=(low, high))
        return replace(findings, errors=errors)
    if every := recipe.second_pass._errors.get(None):
        columns = (values[..., entry._column] for values in every.values)
        return replace(findings, errors=Errors(*columns))
    return findings


def _jackknife_scale(entry: Any) -> str:
    facts = entry.facts
    if facts.rescale.link == "log" or (facts.is_ratio and (entry.replicates < 0).any()):
        return ""
    return next((known.jackknife_scale for known in KNOWN if known.noun == facts.noun), "")


def _t_formula(facts: Any) -> TFormula | None:
    kind = facts.formula.func.__name__ if facts.formula else ""
    if kind == "student":
        return TFormula("welch" if facts.compares_groups else "student", *facts.formula.args)
    if kind == "_widest_t":
        estimate, (first, _) = facts.formula.args
        return TFormula("bell_mccaffrey", estimate, *first)
    return None

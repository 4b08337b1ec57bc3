"""Quantities of interest: turn a model's coefficients into risks, differences and ratios."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.core.arguments import Floats, Seed, check_size, count, generator, one_of
from helpers.intervals.findings import Design, Findings
from helpers.models.coefficient_draws import draw_coefficients
from helpers.models.curves import CurveResult
from helpers.models.fitted_model import Case, FittedModel, Value

if TYPE_CHECKING:
    from statsmodels.base.model import LikelihoodModelResults

CONTRASTS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "difference": lambda before, after: after - before,
    "ratio": lambda before, after: after / before,
    "odds_ratio": lambda before, after: after / (1 - after) * (1 - before) / before,
}


class QuantityResult(CurveResult):
    """A `CurveResult` of simulated quantities.

    Attributes:
        held_at: The value at which each other variable was held.
    """

    held_at: Case

    def lines(self) -> list[str]:
        lines = super().lines()
        for name, value in self.held_at.items():
            shown = f"{value:.4g}" if isinstance(value, float) else value
            lines.append(f"  Held at: {name} = {shown}")
        return lines


def quantities_of_interest(
    fit: "LikelihoodModelResults",
    *,
    vary: Mapping[str, ArrayLike] | None = None,
    change: Mapping[str, tuple[Value, Value]] | None = None,
    contrast: str = "difference",
    at: Mapping[str, Value] | None = None,
    standardise: bool = False,
    n_draws: int = 10_000,
    rng: Seed = None,
) -> QuantityResult:
    """Simulate a model's expected outcome, or the effect of a change, with its uncertainty.

    Draw coefficients b* from the normal distribution that the fit gives them, or from Student's t
    for a linear model or cluster-robust errors. For a case with terms x, each draw gives an
    expected outcome g⁻¹(x·b*), where g is the model's link (King, Tomz and Wittenberg, 2000).

    Variables not mentioned are held at their mean, or at their mode if they are categories or
    yes/no. A row with a frequency weight, or of grouped counts, stands for that many cases.

    Args:
        fit: A statsmodels fit made from a formula: linear, logistic, probit, Poisson or GLM.
            With an outcome of labels, the event is True or "yes", or else the label that
            statsmodels models; the result names it. With an exposure, or its logarithm as the
            offset, the result is a rate per unit of exposure.
        vary: One variable and its values, as {"age": range(15, 46)}, to get a curve.
        change: Variables and their two values, as {"smoker": (0, 1)}, to get an effect.
        contrast: How to compare those two: "difference", "ratio" or "odds_ratio".
        at: Values at which to hold variables, in place of the mean or mode.
        standardise: True leaves the other variables as each case has them, and averages the
            expected outcome over the model's own cases.
        n_draws: How many sets of coefficients to draw.
        rng: A seed or a NumPy Generator.
    """
    one_of("contrast", contrast, CONTRASTS)
    n_draws = count("n_draws", n_draws, at_least=2)
    model = FittedModel(fit)
    typical = model.typical_case()
    _check_settings(typical, vary, change, at)
    varied = {name: pd.Series(values).to_list() for name, values in (vary or {}).items()}
    change = dict(change or {})
    held = ({} if standardise else typical) | dict(at or {})
    expected = model.averaged if standardise else model.expected
    if contrast != "difference" and not change:
        raise ValueError(f"A {contrast} compares two cases. Add change={{'name': (from, to)}}.")
    is_yes_no = model.is_binomial or np.isin(fit.model.endog, (0, 1)).all()
    if contrast == "odds_ratio" and not is_yes_no:
        raise ValueError("An odds ratio needs a yes/no outcome. Use 'ratio' instead.")
    cases = pd.DataFrame(held | varied, index=None if varied else [0])
    check_size("n_draws times values", n_draws * len(cases))

    # The first row holds the fit's own coefficients, and gives the estimate.
    draws = draw_coefficients(fit, model, n_draws, generator(rng))
    coefficients = np.vstack([np.asarray(fit.params), draws])
    with np.errstate(all="ignore"):
        if change:
            before = cases.assign(**{name: first for name, (first, _) in change.items()})
            after = cases.assign(**{name: second for name, (_, second) in change.items()})
            values = CONTRASTS[contrast](
                expected(coefficients, before), expected(coefficients, after)
            )
            name = f"{contrast.replace('_', ' ')} in {model.quantity}"
        else:
            values = expected(coefficients, cases)
            name = model.quantity
    name = "standardised " * bool(standardise) + name

    labels = pd.Index(cases[next(iter(varied))]) if varied else None
    no_effect = 0 if contrast == "difference" else 1
    null = no_effect if change else np.nan
    design = Design("draws of the coefficients", details="King, Tomz and Wittenberg, 2000")
    findings = [Findings(null=null)] * len(cases)
    result = QuantityResult(name, labels, values[0], values[1:], design, findings)
    result.held_at = {name: held[name] for name in held if name not in (*varied, *change)}
    return result


def _check_settings(typical: Case, vary: object, change: object, at: object) -> None:
    settings = []
    for setting in (vary, change, at):
        if setting is not None and not isinstance(setting, Mapping):
            raise ValueError("vary, change and at are dictionaries, as in vary={'age': [20, 30]}.")
        settings.append(dict(setting or {}))
    names = [name for setting in settings for name in setting]
    for name in names:
        one_of("A variable of the model", name, typical)
        if names.count(name) > 1:
            raise ValueError(f"{name!r} is set twice. Name it in only one of vary, change and at.")
    lists, pairs, values = (setting.values() for setting in settings)
    if len(lists) > 1 or any(np.ndim(steps) != 1 or not len(steps) for steps in lists):
        raise ValueError("vary takes one variable and a list of values. Set others with at.")
    if any(np.shape(pair) != (2,) for pair in pairs) or any(map(np.ndim, values)):
        raise ValueError("change takes two values per variable, as in (0, 1), and at takes one.")

"""A yes/no outcome with predictors: odds ratios, and risk differences that are standardised."""

from typing import Any

import numpy as np

from helpers.own_data import wording
from helpers.own_data.request import Answer, Finding, Study

EVENTS_PER_TERM = 10
LARGEST_CLUSTER = 5_000  # rows; the correction of its errors takes their square in memory


def fit_logistic(study: Study, names: dict[Any, str], baselines: dict[Any, Any]) -> None:
    """By column, `names` has its name in the formula, and `baselines` its reference level."""
    study.run("import statsmodels.api as sm", "import statsmodels.formula.api as smf")
    _refuse_separation(study, names, baselines)
    _fit(study)
    changes = _changes(study, names, baselines)
    draws = f", n_draws={study.request.n_resamples}" if study.request.n_resamples else ""
    study.run(
        "result = {}",
        f"for name, before, after in {[change for _, _, change in changes]!r}:",
        "    result[name, after] = hp.quantities_of_interest(",
        f"        fit, change={{name: (before, after)}}, standardise=True{draws},"
        f" rng={study.request.seed}",
        "    )",
        "p = 2 * law.sf(abs(fit.params / fit.bse))",
        "p = pd.Series(p, fit.params.index)",
        "margin = law.ppf(0.975) * fit.bse",
        "ends = dict(odds_ratio=fit.params, low=fit.params - margin, high=fit.params + margin)",
        "odds_ratios = np.exp(pd.DataFrame(ends)).assign(p=p).drop('Intercept')",
    )
    study.printing = [
        "print(odds_ratios)",
        "for change, difference in result.items():",
        "    print(change, difference.estimate, difference.interval())",
    ]
    for name, contrast, (variable, _, after) in changes:
        difference = Answer.of(study["result"][variable, after])
        study.contrasts[f"{name}: {contrast}"] = difference
        quantity = f"standardised risk difference for {name}: {contrast}"
        study.findings.append(Finding(quantity, difference))
    study.methods.append(
        "Each standardised risk difference compares the model's risks, averaged over all the "
        "cases, with one predictor set to each of two values: for a quantity, its quartiles."
    )
    wording.say(study, next(iter(study["result"].values())).methods(), "each")
    _caution_about_events(study)


def _refuse_separation(study: Study, names: dict[Any, str], baselines: dict[Any, Any]) -> None:
    """The fit would be refused too, but couldn't say which level is the cause."""
    rows = study["rows"]
    outcome = rows[study.request.outcome]
    if outcome.nunique() < 2:
        raise ValueError("A logistic regression needs cases both with the event and without it.")
    for name in (name for name in names if name in baselines or rows[name].nunique() == 2):
        risks = outcome.groupby(rows[name], observed=True).mean()
        for level, risk in risks[risks.isin([0, 1])].items():
            raise ValueError(
                f"{'Every' if risk else 'No'} case with {name} = {wording.label(level)} has the "
                "event, so an odds ratio is infinite. This is called separation. Merge that level "
                "with another, name it under `missing` if it means 'unknown', or leave the "
                "predictor out."
            )


def _fit(study: Study) -> None:
    cluster = study.request.cluster
    family = "family=sm.families.Binomial()"
    if cluster is None:
        study.run(f"fit = smf.glm(formula, data, {family}).fit()", "law = stats.norm")
        study.formula = "logistic regression, with Wald's intervals and tests"
    else:
        if study["rows"][cluster].value_counts().max() > LARGEST_CLUSTER:
            raise ValueError(
                f"A cluster of {cluster!r} has over {LARGEST_CLUSTER:,} rows, which is the limit. "
                "If these are centres, list the column under `categories` instead."
            )
        study.run(
            f"clusters = pd.factorize(data[{cluster!r}])[0]",
            f"fit = smf.gee(formula, clusters, data, {family}).fit(cov_type='bias_reduced')",
            "fit.df_resid_inference = clusters.max()  # the number of clusters, less one",
            "law = stats.t(fit.df_resid_inference)",
        )
        study.formula = (
            "logistic regression, with bias-reduced cluster-robust standard errors (GEE with "
            f"working independence), and t on {study['clusters'].max():,} degrees of freedom"
        )
    study.methods.append(f"The odds ratios and their p-values came from {study.formula}.")


def _changes(
    study: Study, names: dict[Any, str], baselines: dict[Any, Any]
) -> list[tuple[Any, str, tuple[str, Any, Any]]]:
    """For each contrast: the column, the contrast in words, and (variable, before, after)."""
    changes = []
    for name, variable in names.items():
        column = study["rows"][name]
        levels = column.drop_duplicates().sort_values().tolist()
        if name in baselines:
            ends = [(baselines[name], level) for level in levels if level != baselines[name]]
        else:
            low, high = np.quantile(column, [0.25, 0.75], method="inverted_cdf").tolist()
            ends = [(low, high) if low < high and len(levels) > 2 else (levels[0], levels[-1])]
        for before, after in ends:
            contrast = f"{wording.label(after)} against {wording.label(before)}"
            changes.append((name, contrast, (variable, before, after)))
    return changes


def _caution_about_events(study: Study) -> None:
    rarer = int(study["rows"][study.request.outcome].value_counts().min())
    if rarer < EVENTS_PER_TERM * (n_terms := len(study["odds_ratios"])):
        study.cautions.append(
            f"The rarer outcome has only {rarer:,} cases, for {n_terms} coefficient"
            f"{'s' * (n_terms > 1)}. With under {EVENTS_PER_TERM} for each, odds ratios tend to be "
            "too far from 1."
        )

"""The design "regression": a formula made of the file's own column names, where they allow it."""

import keyword
import re
import unicodedata
from functools import partial
from typing import Any

import pandas as pd
from scipy import stats

from helpers.own_data import wording
from helpers.own_data.codes import missing_or
from helpers.own_data.logistic import fit_logistic
from helpers.own_data.outcomes import distinct, find_label
from helpers.own_data.preparation import drop_missing, select
from helpers.own_data.questions import Question, counted, listed
from helpers.own_data.reading.values import is_numeric
from helpers.own_data.request import Answer, Estimation, Finding, Request, Study

MOST_CODES = 9  # a predictor with more steps is a quantity, unless it is listed as a category
RESERVED = {"C", "Intercept"}  # these mean something else in a formula
TERM = re.compile(r"(?:C\((\w+)\)|(\w+))(?:\[T\.(.*)\])?", re.DOTALL)


def regression(study: Study) -> Estimation:
    request = study.request
    inputs = [*request.predictors, *request.categories]
    if not inputs:
        raise ValueError("A regression needs at least one predictor, under `predictors`.")
    quantities = [name for name in request.predictors if _is_quantity(request, name)]
    labelled = [name for name in inputs if name not in quantities]
    select(study, outcomes=[request.outcome], numbers=quantities)
    drop_missing(study)
    _check_variation(study, inputs, quantities)
    baselines = _set_baselines(study, labelled)

    names = _formula_names([request.outcome, *inputs], taken=[request.cluster])
    renamed = {old: new for old, new in names.items() if old != new}
    coded = [name for name in labelled if request.table[name].dtype.kind != "O"]
    terms = [f"C({names[name]})" if name in coded else names[name] for name in inputs]
    study.run(
        f"data = rows.rename(columns={renamed!r})" if renamed else "data = rows",
        f"formula = {names.pop(request.outcome) + ' ~ ' + ' + '.join(terms)!r}",
    )
    rows = study["rows"]
    outcome = request.outcome if study.event is None else wording.event(study, request.outcome)
    kind = "linear" if study.event is None else "logistic"
    study.aim = f"{kind} regression of {outcome} on {listed(inputs)}"
    study.cases = counted(len(rows), "observation")
    if slopes := [name for name in quantities if rows[name].nunique() > 2]:
        study.methods.append(f"We treated {listed(slopes)} as quantitative, with a linear term.")
    study.descriptions[outcome] = wording.describe(study, rows[request.outcome])
    shown = rows.astype({name: "category" for name in inputs if name not in slopes})
    study.groups = {str(name): shown[name] for name in (request.outcome, *inputs)}
    return partial(_fit_line if study.event is None else _fit_odds, study, names, baselines)


def _fit_line(study: Study, names: dict[Any, str], baselines: dict[Any, Any]) -> None:
    cluster = study.request.cluster
    clusters = "" if cluster is None else f"clusters={cluster!r}"
    study.run(
        f"result = {study.call('bootstrap_regression', 'formula, data', clusters)}",
        "p = result.pvalue()",
        "usual = hp.regression_streaming(formula, data)",
    )
    wording.say(study, study["result"].methods())
    wording.say_inverted(study)
    study.formula = "least squares with classical standard errors"
    study.formula += ", which ignores the clusters" * bool(clusters)
    usual = study["usual"]
    t = (usual.estimate / usual.standard_error).abs()
    usual_p = 2 * stats.t.sf(t, usual.n_rows - len(t))
    ours = Answer.each(study["result"], study["p"])
    theirs = map(Answer, usual.estimate, *usual.interval(), usual_p)
    for term, *answers in list(zip(t.index, ours, theirs, strict=True))[1:]:
        study.findings.append(Finding(f"coefficient of {_named(term, names, baselines)}", *answers))


def _fit_odds(study: Study, names: dict[Any, str], baselines: dict[Any, Any]) -> None:
    fit_logistic(study, names, baselines)
    findings = []
    for term, *numbers in study["odds_ratios"].itertuples():
        name = _named(term, names, baselines)
        if term in study["data"]:
            values = sorted(distinct(study["data"][term]))
            if len(values) == 2 and values[1] - values[0] == 1:
                name += f": {wording.label(values[1])} against {wording.label(values[0])}"
            else:
                name = f"one more unit of {name}"
        findings.append(Finding(f"odds ratio for {name}", None, Answer(*numbers)))
    study.findings[:0] = findings


def _is_quantity(request: Request, name: Any) -> bool:
    """A code that lacks its label is still a code, and one stray word doesn't undo a number."""
    column = request.table[name]
    has_label = column.dropna().drop_duplicates().isin(list(request.labels.get(name, {})))
    if has_label.sum() > max(2, len(has_label) / 2):
        return False
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return column.dtype.kind != "O"
    return is_numeric(column.dropna().astype(str).tolist()[:1000])


def _check_variation(study: Study, inputs: list[Any], quantities: list[Any]) -> None:
    for name in inputs:
        values = sorted(distinct(study["rows"][name]), key=str)
        if len(values) == 1:
            raise ValueError(
                f"{name!r} is {values[0]!r} in every complete row, so it can't be a predictor."
            )
        is_coded = values in (list(range(start, start + len(values))) for start in (0, 1))
        if name in quantities and is_coded and 2 < len(values) <= MOST_CODES:
            _ask_whether_codes(study.request, name, [int(value) for value in values])


def _ask_whether_codes(request: Request, name: Any, values: list[int]) -> None:
    if request.not_kept(name, values[-1:]):
        raise missing_or(
            request,
            f"The predictor {name!r} holds only {listed(values)}. Is that a quantity, with equal "
            "steps, or are those codes, of which one may mean 'unknown'?",
            {str(code): [(name, code)] for code in values[2:] if len(values) == 3},
            {
                "take them for categories": {"categories": [*request.categories, name]},
                "take it for a quantity": request.keeping(name, values[-1:]),
            },
        )


def _ask_whether_quantity(request: Request, name: Any, levels: list[Any]) -> None:
    """Text such as 39+1, 120/80 or 6:45 stands for a number."""
    is_text = name in request.predictors and request.table[name].dtype != "category"
    numerals = [level for level in levels if isinstance(level, str) and level[:1].isdigit()]
    if is_text and len(numerals) > MOST_CODES:
        raise Question(
            f"The predictor {name!r} holds {len(levels):,} labels, such as {numerals[0]!r} and "
            f"{numerals[-1]!r}. If it is a quantity, add a column of plain numbers: 39 weeks and "
            "1 day, for example, are 39 + 1/7 weeks.",
            {"take them for categories": {"categories": [*request.categories, name]}},
        )


def _set_baselines(study: Study, labelled: list[Any]) -> dict[Any, Any]:
    """Each category is compared with its column's reference."""
    rows = study["rows"]
    levels = {}
    for name in labelled:
        levels[name] = pd.Categorical(rows[name]).remove_unused_categories().categories.tolist()
        if len(levels[name]) > max(2, len(rows) / 2):
            raise ValueError(
                f"Column {name!r} has a different label in most rows, so it can't be a category. "
                "If it holds dates, turn them into numbers, such as days since the start."
            )
        _ask_whether_quantity(study.request, name, levels[name])
    if study.request.reference is not None:
        if not levels:
            raise ValueError("`reference` needs a predictor of words, or one under `categories`.")
        everything = [level for found in levels.values() for level in found]
        reference = find_label(study.request.reference, everything, "reference")
        for name, found in levels.items():
            if reference in found:
                found.sort(key=lambda level: level != reference)
                column = f"rows[{name!r}]"
                study.run(f"{column} = {column}.astype('category').cat.set_categories({found!r})")
    return {name: found[0] for name, found in levels.items()}


def _formula_names(columns: list[Any], taken: list[Any]) -> dict[Any, str]:
    """A formula is code, so "Weight (kg)" enters it as Weight_kg."""
    names: dict[Any, str] = {}
    for column in columns:
        plain = unicodedata.normalize("NFKD", str(column)).encode("ascii", "ignore").decode()
        name = "_".join(re.findall(r"[^\W_]+", plain))
        if not name[:1].isalpha():
            name = f"x{name}"
        others = [*taken, *names.values(), *(other for other in columns if other != column)]
        while name in others or name in RESERVED or keyword.iskeyword(name):
            name += "_"
        names[column] = name
    return names


def _named(term: str, names: dict[Any, str], baselines: dict[Any, Any]) -> str:
    """A term of the formula, in the file's own words."""
    category, plain, level = TERM.fullmatch(term).groups()  # type: ignore[union-attr]
    name = next(name for name in names if names[name] == (category or plain))
    if level is None:
        return str(name)
    return f"{name}: {level.removesuffix('.0')} against {wording.label(baselines[name])}"

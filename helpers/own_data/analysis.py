"""`analyse`: from a table and a design to a result, a paragraph and the code behind them."""

import dataclasses
import difflib
import textwrap
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers.core import report
from helpers.core.arguments import ResamplingWarning, count, one_of, real
from helpers.own_data import wording
from helpers.own_data.arrangement import (
    ask_about_arrangement,
    doubt_about_counts,
    doubt_about_tallies,
)
from helpers.own_data.cautions import about_far_values, cautions_for
from helpers.own_data.designs import DESIGNS, Layout
from helpers.own_data.figures import draw
from helpers.own_data.identifiers import doubt_about_repeats, visit_column
from helpers.own_data.other_columns import ask_about_other_columns
from helpers.own_data.outcomes import KINDS, distinct
from helpers.own_data.questions import Question, listed
from helpers.own_data.request import IMPORTS, Answer, Estimation, Request, Study
from helpers.own_data.sources import load
from helpers.teaching.showing import show

WHERE_TO_RUN = "# Paste this into a new cell of the notebook that made it, and run it."
NUMBERS = ("estimate", "low", "high", "p")
FROM_FILE = ("table", "reading", "labels", "coded", "legend")
NOT_ROLES = (*FROM_FILE, "design", "seed", "n_resamples", "keep_values")


def analyse(
    source: Any,
    design: str,
    *,
    outcome: Any = None,
    second: Any = None,
    columns: Sequence[Any] = (),
    group: Any = None,
    pair: Any = None,
    levels: Sequence[Any] | None = None,
    reference: Any = None,
    kind: str | None = None,
    event: Any = None,
    empty_means_no: bool | None = None,
    keep_values: Sequence[Any] = (),
    predictors: Sequence[Any] = (),
    categories: Sequence[Any] = (),
    cluster: Any = None,
    restarts: bool | None = None,
    strata: Any = None,
    independent: bool = False,
    block_length: int | None = None,
    statistic: str = "mean",
    null: float | None = None,
    n_resamples: int | None = None,
    seed: int = 1,
    reading: Mapping[str, Any] | None = None,
) -> "Analysis":
    """Analyse a file or a DataFrame, and write a paragraph and the code that reproduces it.

    Where the data could mean two things, the error is a question, and names the arguments that
    answer it. Rows with a missing value in a chosen column are left out, and counted.

    Args:
        source: The name of a file that `read_table` can read, or a DataFrame.
        design: "one sample", "two groups", "several groups", "pairs", "association",
            "regression", "clusters" or "series".
        outcome: The column to analyse: numbers, or two labels such as yes and no.
        second: For association, or pairs with one row each, the other column. A pair's
            difference is `second` minus `outcome`.
        columns: For groups that stand side by side, their columns, in place of `outcome` and
            `group`.
        group: The column of group labels; for pairs with two rows each, of the two occasions.
        pair: For pairs with two rows each, the column that says whose they are.
        levels: The groups to compare, first minus second. The default is all, in the order found.
        reference: The group, or a predictor's category, with which each other one is compared.
        kind: What the outcome is: "measurement", "score" or "yes/no". You are asked if its values
            leave a doubt.
        event: The value to count in a yes/no outcome. It may be left out for 0 and 1, no and yes,
            or false and true.
        empty_means_no: For a column that was ticked for yes, whether an empty cell is a no.
        keep_values: Values that are real, although they look like codes for "unknown". A pair
            such as ("age", 99) holds for that column alone.
        predictors: For regression, columns of numbers or of words.
        categories: For regression, predictors whose numbers are only codes.
        cluster: The column that says which rows belong together, such as a patient or a clinic.
        restarts: True says that the numbers in `cluster` start again in each group.
        strata: For groups, the column within which they were randomised, such as a site.
        independent: True says that rows are separate cases, although an identifier repeats.
        block_length: For a series. The default is twice the cube root of the number of rows.
        statistic: "mean" or "median".
        null: The value that the p-value tests against. For a difference it is 0 unless given;
            for one sample, clusters or a series, there is no test without it.
        n_resamples: The default is 10,000, or 2,000 where groups are resampled as a table.
        seed: Any whole number.
        reading: Arguments for `read_table`, such as {"sheet": "Results", "missing": [999]}.
    """
    return Analysis(*prepare(**locals()))


def prepare(source: Any, design: str, **given: Any) -> tuple[Study, Estimation]:
    """All of `analyse` that comes before the first resample, with every question."""
    roles = (analyse.__kwdefaults__ or {}) | given
    one_of("design", design, DESIGNS)
    one_of("statistic", roles["statistic"], ("mean", "median"))
    one_of("kind", roles["kind"], (None, *KINDS))
    one_of("independent", roles["independent"], (True, False))
    for name in ("empty_means_no", "restarts"):
        one_of(name, roles[name], (None, True, False))
    for name in ("columns", "levels", "predictors", "categories", "keep_values"):
        roles[name] = () if roles[name] is None else _plain_tuple(roles[name])
    roles["predictors"] = tuple(x for x in roles["predictors"] if x not in roles["categories"])
    checks: dict[str, Callable[..., Any]] = {
        "n_resamples": partial(count, at_least=99),
        "block_length": count,
        "null": real,
    }
    roles |= {
        name: check(name, roles[name]) for name, check in checks.items() if roles[name] is not None
    }
    roles["seed"] = count("seed", roles["seed"], at_least=0, at_most=2**53)
    loaded = load(source, dict(roles.pop("reading") or {}))
    request = Request(design=design, **{name: getattr(loaded, name) for name in FROM_FILE}, **roles)
    layout = _find_layout(request)
    _check_columns(request)
    study = Study(request, loaded.code, exclusions=loaded.exclusions, cautions=loaded.notices)
    study.methods += loaded.methods
    ask_about_arrangement(request)
    ask_about_other_columns(study)
    is_settled = request.independent or request.cluster is not None or design == "series"
    if not is_settled and (question := doubt_about_rows(request)):
        raise question
    if request.cluster is not None and (visit := visit_column(request, request.cluster)):
        each = distinct(request.analysed[visit])
        visits = listed(map(wording.label, each))
        study.methods.append(f"The rows of every {visit} ({visits}) were pooled.")
        if request.not_kept(visit, each):
            study.cautions.append(f"The rows of every {visit} ({visits}) all count alike.")
    estimation = layout.prepare(study)
    study.cautions += about_far_values(study)
    return study, estimation


def doubt_about_rows(request: Request) -> Question | None:
    """Any reason to think that a row isn't one person."""
    if counts := doubt_about_counts(request):
        return counts
    tallies = doubt_about_tallies(request)
    repeats = doubt_about_repeats(request)
    if tallies and repeats:
        return Question(f"{tallies.problem}\nIf not: {repeats.problem}", repeats.choices)
    return tallies or repeats


def _plain_tuple(given: Any) -> tuple[Any, ...]:
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return tuple(item.item() if isinstance(item, np.generic) else item for item in items)


def _find_layout(request: Request) -> Layout:
    """The layout of the design that the given roles fit best."""
    given = {
        field.name
        for field in dataclasses.fields(request)
        if field.name not in NOT_ROLES and getattr(request, field.name) != field.default
    }
    layout = max(DESIGNS[request.design], key=lambda each: len(given & set(each.needs)))
    for role in layout.needs:
        if role not in given:
            raise ValueError(f"The design {request.design!r} needs a column for `{role}`.")
    for role in sorted(given - set(layout.roles)):
        suited = [name for name in DESIGNS if any(role in each.roles for each in DESIGNS[name])]
        if request.design in suited:
            needs = listed(f"`{name}`" for name in layout.needs)
            raise ValueError(f"`{role}` doesn't go with {needs}. It is for the other layout.")
        raise ValueError(
            f"The design {request.design!r} has no use for `{role}`. The designs that take it "
            f"are {listed(map(repr, suited))}."
        )
    return layout


def _check_columns(request: Request) -> None:
    names = list(request.table.columns)
    for name in request.chosen:
        if names.count(name) != 1:
            close = [each for each in map(str, names) if each.startswith(f"{name} ")]
            close += difflib.get_close_matches(str(name), list(map(str, names)), 1)
            hint = f" Did you mean {close[0]!r}?" if close else ""
            if not close and not str(names).isascii():
                hint = " If their letters are wrong, name the file's `encoding`."
            raise ValueError(f"{name!r} must name one of the columns {names}.{hint}")
        if request.table[name].isna().all():
            raise ValueError(
                f"Column {name!r} is empty. If it holds formulas, open the file in a spreadsheet "
                "program and save it, which stores their values. If its entries stand in rows that "
                "were left out, name it under `fill_down`."
            )
        if request.chosen.count(name) > 1:
            raise ValueError(f"Column {name!r} is chosen twice. Each can have only one role.")


class Analysis(report.Printable):
    """What `analyse` found. The resampling results come from running `code` itself.

    Attributes:
        result: The bootstrap's result. Where several groups are compared pair by pair, a dict of
            results; and for a logistic regression, a dict of its standardised risk differences.
        pvalue: The two-sided p-value, or None. For several groups it is the overall one, and for
            a regression a Series by term.
        summary: A DataFrame of the answers. Those under "resampling" are the default intervals,
            which for risks may be formulas, and those under "parametric" are the textbook ones.
        cautions: What to keep in mind, as sentences.
        paragraph: The methods and results, for a paper.
        code: Python that reproduces the numbers.
    """

    def __init__(self, study: Study, estimate: Estimation) -> None:
        self._study = study
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("ignore")
            warnings.simplefilter("always", ResamplingWarning)
            estimate()
            self.paragraph = wording.paragraph(study)
        self.result = study["result"]
        self.pvalue = study["p"]
        self.code = "\n".join([WHERE_TO_RUN, IMPORTS, *study.code, *study.printing])
        self.cautions = cautions_for(study, [str(warning.message) for warning in caught])
        answers = {
            (finding.quantity, method): {name: getattr(answer, name) for name in NUMBERS}
            for finding in study.findings
            for method, answer in finding.answers.items()
        }
        self.summary = pd.DataFrame(answers, dtype=float).T.rename_axis(["quantity", "method"])

    def lines(self) -> list[str]:
        study = self._study
        lines = [f"{name}: {text}" for name, text in study.descriptions.items()]
        others = {}
        if study.request.design == "regression":
            others = dict(list(study.groups.items())[1:])
        if (strata := study.request.strata) is not None:
            others[strata] = study["rows"][strata].astype("category")
        lines += [f"{name}: {wording.contents(values)}" for name, values in others.items()]
        if study.overall_p is not None:
            lines.append(f"overall test: {wording.p_value(study.overall_p)}")
        # Where risks have a published interval, a t interval adds nothing, and is often wrong.
        by_formula = study.event is not None and study.findings[0].main.method != Answer.method
        findings = [
            dataclasses.replace(x, parametric=None) if by_formula else x for x in study.findings
        ]
        for finding in findings:
            lines.append(finding.quantity)
            narrowest = min(finding.answers.values(), key=lambda answer: answer.high - answer.low)
            for method, answer in finding.answers.items():
                estimate, details = wording.in_words(answer, narrowest)
                name = method if answer.method == Answer.method else answer.method
                lines.append(f"  {name:10}  {', '.join([estimate, *details])}")
        notes = [f"Left out: {listed(study.exclusions)}."] if study.exclusions else []
        if any(finding.parametric for finding in findings):
            notes.append(f"The parametric answer is by {study.formula}.")
            if study.request.statistic == "median":
                notes[-1] += " It estimates a mean, so it needn't match the median."
        if study.overall_p is not None:
            notes.append("The intervals and p-values allow for the number of comparisons.")
        if self.pvalue is None:
            notes.append("For a p-value, give a value to test against, as `null`.")
        notes += [f"Caution: {caution}" for caution in self.cautions]
        return lines + [textwrap.fill(note, 90, subsequent_indent="  ") for note in notes]

    def plot(self) -> str:
        """Draw the data beside the estimate, and return the figure's alternative text."""
        return draw(self._study)

    def show(self) -> None:
        """Print the results and the paragraph, with the figure between them."""
        print(self)
        show(self.plot())
        print(textwrap.fill(self.paragraph, 90))

"""From a formula and a table to the arrays of a least-squares problem.

A formula is a sum of terms, and a term such as `np.log(x):sex` is a product of factors.
"""

import ast
import math
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats
from helpers.core.inputs import as_numbers, check_samples, where
from helpers.core.samples import Samples
from helpers.models import expressions

if TYPE_CHECKING:  # formulaic is slow to import, so it is loaded on first use
    from formulaic import ModelMatrices, ModelSpecs
    from formulaic.formula import StructuredFormula
    from formulaic.parser.types import Factor

TEXT_OR_QUOTED_NAME = re.compile(r"""(?P<text>"(\\.|[^"\\])*"|'(\\.|[^'\\])*')|`(?P<name>[^`]*)`""")
MAX_TERMS = 1000


@dataclass(frozen=True)
class Design:
    """A formula evaluated on a table."""

    x: Floats
    y: Floats
    terms: list[str]  # the names of the columns of x
    rows: Samples  # the checked columns that the formula uses
    spec: "ModelSpecs"  # formulaic's recipe, for building the same terms from other rows
    formula: str
    table: pd.DataFrame  # those columns as the formula saw them

    @property
    def terms_using_other_rows(self) -> list[str]:
        """The factors, on either side of ~, whose value in one row depends on other rows."""
        return terms_using_other_rows(self.formula, self.table)


def build_design(
    formula: str, data: pd.DataFrame, missing: str | None, also: Sequence[Hashable] = ()
) -> Design:
    """`also` names other columns that must have a value in every row that is used."""
    columns = used_columns(formula, data)
    refuse_stray_text(data[columns], formula)
    needed = list(dict.fromkeys([*columns, *also]))
    rows = check_samples([data[needed]], None, missing)
    table = data.loc[np.asarray(rows.kept), columns]
    for name in table.select_dtypes("category"):
        table[name] = table[name].cat.remove_unused_categories()
    table = with_float_columns(table, formula)
    _refuse_too_many_columns(formula, table)
    matrices = materialise(formula, table)
    x, y = as_arrays(matrices, table.index)
    return Design(x, y, list(matrices.rhs.columns), rows, matrices.model_spec, formula, table)


def with_float_columns(table: pd.DataFrame, formula: str) -> pd.DataFrame:
    """Make numbers into floats, since whole numbers overflow and True + True is True.

    Whole numbers inside C() keep their type, so that a level is named 2 and not 2.0.
    """
    table = table.copy()
    for name, dtype in table.dtypes.items():
        is_whole = dtype.kind in "iub" and not is_marked_categorical(name, formula)
        if is_whole or (dtype.kind in "fc" and dtype != np.float64):
            table[name] = as_numbers(table[name], f"column {name!r}")
    return table


def parse_formula(formula: str, data: pd.DataFrame) -> "StructuredFormula":
    if not isinstance(data, pd.DataFrame):
        raise ValueError(f"A formula needs its data as a DataFrame, not {type(data).__name__}.")
    if not isinstance(formula, str) or "~" not in formula:
        raise ValueError(f"Give a formula such as 'weight ~ age + sex', not {formula!r}.")
    return _parsed(formula, tuple(data.columns))


@lru_cache(maxsize=32)  # every check of a formula starts by parsing it
def _parsed(formula: str, columns: tuple[Hashable, ...]) -> "StructuredFormula":
    from formulaic import Formula
    from formulaic.errors import FormulaicError

    try:
        parsed: StructuredFormula = Formula.from_spec(
            formula, context={"__formulaic_variables_available__": list(columns)}
        )
        factors_of(parsed)  # fails unless there is one sum of terms on each side
    except (FormulaicError, SyntaxError, AttributeError) as error:
        raise _unusable(formula, error) from None
    return parsed


def factors_of(formula: "StructuredFormula") -> list["Factor"]:
    """Each factor on either side, once. The intercept's 1 is left out."""
    factors = [factor for term in (*formula.lhs, *formula.rhs) for factor in term.factors]
    return [factor for factor in dict.fromkeys(factors) if factor.eval_method.value != "literal"]


def as_python(factor: "Factor") -> ast.expr:
    """A factor as plain Python, in which Q("a b") stands for the column `a b`."""
    if factor.eval_method.value == "lookup":
        return expressions.parse(f"Q({factor.expr!r})")
    code = TEXT_OR_QUOTED_NAME.sub(
        lambda found: found["text"] or f"Q({found['name']!r})", factor.expr
    )
    return expressions.parse(code)


def used_columns(formula: str, data: pd.DataFrame) -> list[str]:
    """The columns that a formula names, including those inside a call such as poly(x, 2)."""
    names: set[str] = set()
    for factor in factors_of(parse_formula(formula, data)):
        if factor.eval_method.value == "lookup" and factor.expr not in data:
            raise ValueError(
                f"The formula names {factor.expr!r}, but the columns are {list(data)}. "
                "Put `backticks` around a name that has spaces or punctuation."
            )
        names.update(expressions.names_in(as_python(factor)))
    columns = [column for column in dict.fromkeys(data.columns) if column in names]
    if not columns:
        raise ValueError(f"The formula {formula!r} names none of the columns {list(data)}.")
    return columns


def terms_using_other_rows(formula: str, table: pd.DataFrame) -> list[str]:
    """The factors, on either side of ~, whose value in one row depends on other rows.

    Examples are `center(x)`, `poly(x, 2)`, `I(x - x.mean())`, a rank and a group's mean.
    Plain categories don't count.
    """
    from formulaic.transforms import TRANSFORMS

    return [
        factor.expr
        for factor in factors_of(parse_formula(formula, table))
        if factor.eval_method.value == "python"
        and expressions.uses_other_rows(as_python(factor), table, TRANSFORMS)
    ]


def categories(formula: str, table: pd.DataFrame) -> pd.DataFrame:
    """Each row's category, in a column for each factor that is categorical."""
    from formulaic.transforms import TRANSFORMS

    namespace = TRANSFORMS | {"C": lambda values, *_, **__: np.asarray(values, dtype=object)}
    found = {}
    for factor in factors_of(parse_formula(formula, table)):
        if factor.eval_method.value == "lookup" and table[factor.expr].dtype.kind == "f":
            continue
        values = expressions.evaluate(as_python(factor), table, namespace)
        is_column = isinstance(values, pd.Series | np.ndarray) and values.shape == (len(table),)
        if is_column and pd.Series(values).dtype.kind == "O":
            found[factor.expr] = np.asarray(values)
    return pd.DataFrame(found, index=table.index)


def _refuse_too_many_columns(formula: str, table: pd.DataFrame) -> None:
    """Count categories before a column is made for each, which could fill the memory."""
    parsed = parse_formula(formula, table)
    n_levels = categories(formula, table).nunique().to_dict()
    for term in (*parsed.lhs, *parsed.rhs):
        n_columns = math.prod(n_levels.get(factor.expr, 1) for factor in term.factors)
        check_categories(str(term), n_columns)


def check_categories(term: str, n_categories: int) -> None:
    if n_categories > MAX_TERMS:
        raise ValueError(
            f"The term {term} has at least {n_categories:,} categories, past the limit of "
            f"{MAX_TERMS:,}. Merge some, or leave the term out. If it identifies people, give it "
            "as the clusters or the folds instead."
        )


def is_marked_categorical(column: Hashable, formula: str) -> bool:
    return bool(re.search(rf"\bC\(\s*`?{re.escape(str(column))}`?\s*[,)]", formula))


def refuse_stray_text(table: pd.DataFrame, formula: str) -> None:
    """One 'n/a' among numbers would otherwise turn every number into a category of its own."""
    for column in table.select_dtypes(["object", "string"]):
        values = table[column].dropna()
        if values.nunique() > MAX_TERMS:
            raise ValueError(
                f"Column {column!r} holds over {MAX_TERMS:,} different pieces of text, too many "
                "for categories. If they are numbers, correct the entries that aren't."
            )
        numeric = pd.to_numeric(values.astype(object), errors="coerce").notna()
        if numeric.mean() > 0.5 and not is_marked_categorical(column, formula):
            hint = f"If its values are categories, write C({column}) in the formula."
            try:
                as_numbers(values, f"column {column!r}")
            except ValueError as error:
                raise ValueError(f"{error} {hint}") from None
            raise ValueError(
                f"Column {column!r} holds numbers stored as text. Convert it with "
                f"pd.to_numeric. {hint}"
            )


def materialise(formula: "str | ModelSpecs", table: pd.DataFrame) -> "ModelMatrices":
    """Evaluate a formula, or the spec of an earlier evaluation, on a table."""
    from formulaic import model_matrix
    from formulaic.errors import FormulaicError

    for column in table.select_dtypes(["datetime", "datetimetz", "timedelta"]):
        as_numbers(table[column], f"column {column!r}")
    # formulaic takes pandas' other string types for numbers.
    labels = [name for name, dtype in table.dtypes.items() if dtype.kind in "OU"]
    table = table.astype({name: object for name in labels if table[name].dtype != "category"})
    try:
        with np.errstate(all="ignore"):
            matrices = model_matrix(formula, table, context={}, na_action="ignore")
    except (FormulaicError, TypeError) as error:
        raise _unusable(formula, error) from None
    if matrices.lhs.shape[1] != 1:
        raise ValueError(
            "The left of ~ must be one column of numbers, but it gives "
            f"{list(matrices.lhs.columns)[:4]}. Code a yes/no outcome as 1 and 0."
        )
    if not matrices.rhs.shape[1]:
        raise ValueError("The formula has no terms. Write 'y ~ 1' to fit only a mean.")
    return matrices


def as_arrays(matrices: "ModelMatrices", index: pd.Index) -> tuple[Floats, Floats]:
    """The terms and the response, once each is known to be finite in every row."""
    for side in (matrices.lhs, matrices.rhs):
        undefined = ~np.isfinite(side.to_numpy(float))
        if undefined.any():
            column = undefined.any(axis=0).argmax()
            raise ValueError(
                f"The term {side.columns[column]!r} is undefined at "
                f"{where(undefined[:, column].nonzero()[0], index)}. The logarithm of zero or of "
                "a negative number is the usual cause; change the term or remove those rows."
            )
    return matrices.rhs.to_numpy(float), matrices.lhs.to_numpy(float)[:, 0]


def _unusable(formula: object, error: Exception) -> ValueError:
    cause = str(error).splitlines()[0]
    return ValueError(f"The formula {formula!r} can't be used. Check its spelling: {cause}")

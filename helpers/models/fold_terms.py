"""Terms that are learnt from the rows, such as a spline's knots, as each fold must learn them."""

import ast
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.core.arguments import Floats
from helpers.models import expressions
from helpers.models.formulas import Design, as_python, factors_of, materialise, parse_formula

if TYPE_CHECKING:
    from formulaic.parser.types import Factor

# With the lower terms beside them, these give the same fit whichever rows they were learnt from.
RESCALINGS = ("center", "scale", "standardize", "poly")
# formulaic's functions that remember what they learnt, and can apply it to new rows.
LEARNERS = (*RESCALINGS, "bs", "cc", "cr", "cs")


class FoldTerms:
    """The terms of a design, for every row, as learnt from the training rows alone.

    Attributes:
        same_in_every_fold: Whether the design's own terms give each fold's exact fit.
    """

    def __init__(self, design: Design) -> None:
        self._design = design
        self._formula = parse_formula(design.formula, design.table)
        self._table = design.table
        self._learnt: dict[Factor, ast.expr] = {
            factor: as_python(factor)
            for factor in factors_of(self._formula)
            if factor.expr in design.terms_using_other_rows
        }
        self._refuse_what_a_new_row_lacks()
        self.same_in_every_fold = all(map(self._only_rescales, self._learnt))

    def learnt_from(self, training: NDArray[np.bool_]) -> Floats:
        from formulaic import Formula, ModelSpec
        from formulaic.parser.types import Factor, Term
        from formulaic.transforms import TRANSFORMS

        if self.same_in_every_fold:
            return self._design.x
        rows = self._table[training]
        fixed = {}
        for factor, expression in self._learnt.items():
            code = _with_splines_extended(
                expressions.with_summaries_fixed(expression, rows, TRANSFORMS)
            )
            fixed[factor] = Factor(code, eval_method="python")
        terms = [
            Term([fixed.get(factor, factor) for factor in term.factors])
            for term in self._formula.rhs
        ]
        formula = Formula(lhs=self._formula.lhs, rhs=terms)
        memory = materialise(ModelSpec.from_spec(formula), rows).rhs.model_spec.transform_state
        spec = ModelSpec.from_spec(formula, transform_state=memory)
        return np.asarray(materialise(spec, self._table).rhs, dtype=float)

    def _refuse_what_a_new_row_lacks(self) -> None:
        from formulaic.transforms import TRANSFORMS

        outcome = [factor for term in self._formula.lhs for factor in term.factors]
        for factor, expression in self._learnt.items():
            if factor in outcome and not self._only_rescales(factor):
                raise ValueError(
                    f"The outcome {factor} depends on other rows, so it would mean something "
                    "else in each fold. Write it with fixed numbers, as in I(y > 2500)."
                )
            fixed = expressions.with_summaries_fixed(expression, self._table, TRANSFORMS)
            if uses_other_rows_once_learnt(fixed, self._table):
                raise ValueError(
                    f"The term {factor} depends on other rows, in a way that can't be learnt from "
                    "the training rows and applied to a new one. For a group's mean outcome, use "
                    "the group itself as a term. If the term will be known for a new case before "
                    "its outcome is, compute it first as a column of the table."
                )

    def _only_rescales(self, factor: "Factor") -> bool:
        """Whether learning the factor from other rows would leave the fitted values as they are.

        A new centre adds a multiple of 1 to `center(x)`, and so of `z` to `center(x):z`. The fit
        absorbs that if the model also holds each such term without the factor.
        """
        from formulaic.transforms import TRANSFORMS

        call = self._learnt[factor]
        if not isinstance(call, ast.Call) or ast.unparse(call.func) not in RESCALINGS:
            return False
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        if any(expressions.uses_other_rows(part, self._table, TRANSFORMS) for part in arguments):
            return False
        predictors = [set(term.factors) - {"1"} for term in self._formula.rhs]
        outcome = [set(term.factors) for term in self._formula.lhs]
        return all(term - {factor} in predictors for term in predictors + outcome if factor in term)


def uses_other_rows_once_learnt(expression: ast.expr, table: pd.DataFrame) -> bool:
    """Whether other rows still count after `center`, `bs` and their like have been learnt."""
    from formulaic.transforms import TRANSFORMS

    learnt = dict.fromkeys(LEARNERS, lambda values, *_, **__: values)
    return expressions.uses_other_rows(expression, table, TRANSFORMS | learnt)


def _with_splines_extended(expression: ast.expr) -> str:
    """A held-out row may lie beyond the training rows, where `bs` would raise an error."""
    for node in ast.walk(expression):
        if (
            isinstance(node, ast.Call)
            and ast.unparse(node.func) == "bs"
            and all(keyword.arg != "extrapolation" for keyword in node.keywords)
        ):
            node.keywords.append(ast.keyword("extrapolation", ast.Constant("extend")))
    return ast.unparse(expression)

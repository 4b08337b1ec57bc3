"""What a statsmodels fit says: its outcome, its typical case, and its terms for new cases."""

import ast
import re
from typing import TYPE_CHECKING, cast

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats, Rows
from helpers.core.batches import batches
from helpers.models import expressions
from helpers.models.fold_terms import uses_other_rows_once_learnt
from helpers.models.formulas import as_python, is_marked_categorical, used_columns

if TYPE_CHECKING:
    from patsy import DesignInfo
    from statsmodels.base.model import LikelihoodModelResults

Value = float | str  # of a variable: a number, True or False, or a label
Case = dict[str, Value]

SUPPORTED = ("OLS", "WLS", "GLS", "GLM", "GEE", "Logit", "Probit", "Poisson")
EVENT_LABELS = ("true", "yes", "y", "1", "1.0")


class FittedModel:
    """A statsmodels fit that was made from a formula.

    Attributes:
        is_binomial: Whether the model is one of risks.
        is_linear: Whether it is a model of means, with normal errors.
        quantity: The name of what `expected` gives.
    """

    def __init__(self, fit: "LikelihoodModelResults") -> None:
        model = getattr(fit, "model", None)
        kind = type(model).__name__
        if model is None or kind not in SUPPORTED or not getattr(model, "formula", ""):
            raise ValueError(
                "Give a statsmodels fit made from a formula, such as "
                f"smf.logit('y ~ x', data).fit(). The models supported are {', '.join(SUPPORTED)}."
            )
        if np.ndim(fit.params) != 1:
            raise ValueError("The fit has several outcomes. Code a yes/no outcome as 1 and 0.")
        self._model = model
        family = type(getattr(model, "family", None)).__name__
        self.is_binomial = kind in ("Logit", "Probit") or family == "Binomial"
        self.is_linear = kind in ("OLS", "WLS", "GLS") or family == "Gaussian"
        self._table = pd.DataFrame(model.data.frame)
        self._used_rows = self._find_used_rows()
        self.quantity, self._models_the_non_event = self._name_the_outcome()
        self._spec = model.data.model_spec  # from formulaic or patsy, whichever statsmodels used
        if hasattr(self._spec, "get_model_matrix"):
            for factor in self._spec.factors:
                if uses_other_rows_once_learnt(as_python(factor), self._table):
                    raise _depends_on_other_rows(factor.expr)
        else:
            self._spec = _with_summaries_fixed(self._spec, self._table)
        self._refuse_a_changed_table()

    @property
    def n_cases(self) -> Floats:
        """How many cases each row stands for. Weights that state a precision don't count."""
        cases = np.ones(len(self._used_rows)) * getattr(self._model, "freq_weights", 1)
        if self.is_binomial:  # grouped data: counts of events and non-events, or shares and totals
            cases *= getattr(self._model, "n_trials", 1) * getattr(self._model, "var_weights", 1)
        return cases

    def typical_case(self) -> Case:
        """Each variable's mean, or its mode if it is a category or has only two values."""
        table = self._table.iloc[self._used_rows].reset_index(drop=True)
        terms = self._model.formula.split("~", 1)[1]
        cases = pd.Series(self.n_cases)
        typical: Case = {}
        for name in used_columns(f"1 ~ {terms}", table):
            column = table[name]
            is_category = column.dtype.kind not in "iuf" or is_marked_categorical(name, terms)
            if is_category or column.nunique() <= 2:
                value = cases.groupby(column, observed=True).sum().idxmax()
            else:
                value = (column * cases).sum() / cases[column.notna()].sum()
            typical[name] = cast(Value, value.item() if isinstance(value, np.generic) else value)
        return typical

    def expected(self, coefficients: Floats, cases: pd.DataFrame) -> Floats:
        """The expected outcome, with a row per set of coefficients and a column per case."""
        return self._predicted(coefficients, self._terms(cases))

    def averaged(self, coefficients: Floats, settings: pd.DataFrame) -> Floats:
        """As `expected`, but averaged over the model's own cases, with each setting in turn."""
        table = self._table.iloc[self._used_rows]
        means = np.empty((len(coefficients), len(settings)))
        for place, setting in enumerate(settings.to_dict("index").values()):
            every = self._terms(table.assign(**cast(Case, setting)))
            terms, which = np.unique(every, axis=0, return_inverse=True)
            shares = np.bincount(which, self.n_cases) / self.n_cases.sum()
            for batch in batches(len(coefficients), len(terms)):
                means[batch, place] = self._predicted(coefficients[batch], terms) @ shares
        return means

    def _predicted(self, coefficients: Floats, terms: Floats) -> Floats:
        means = np.asarray(self._model.predict(coefficients.T, terms)).T
        return 1 - means if self._models_the_non_event else means

    def _terms(self, cases: pd.DataFrame) -> Floats:
        import patsy

        try:
            if isinstance(self._spec, patsy.DesignInfo):
                matrix = np.asarray(patsy.dmatrix(self._spec, cases), dtype=float)
            else:
                matrix = np.asarray(self._spec.get_model_matrix(cases), dtype=float)
        except patsy.PatsyError as error:
            raise ValueError(f"The model can't take those values: {error.message}") from None
        if len(matrix) != len(cases) or not np.isfinite(matrix).all():
            raise ValueError("A term of the model is undefined at those values. Choose others.")
        return matrix

    def _find_used_rows(self) -> Rows:
        dropped = getattr(self._model.data, "missing_row_idx", None) or []
        if not dropped and len(self._model.exog) < len(self._table):  # GEE keeps no such list
            columns = self._table[used_columns(self._model.formula, self._table)]
            return np.flatnonzero(columns.notna().all(axis=1))
        return np.setdiff1d(np.arange(len(self._table)), dropped)

    def _refuse_a_changed_table(self) -> None:
        """The fit holds the caller's own table, from which the means and modes are taken."""
        terms = self._terms(self._table.iloc[self._used_rows])
        if terms.shape != self._model.exog.shape or not np.allclose(terms, self._model.exog):
            raise ValueError("The table has changed since the model was fitted. Fit it again.")

    def _name_the_outcome(self) -> tuple[str, bool]:
        """The quantity's name, and whether it is 1 minus what statsmodels predicts.

        Given labels, statsmodels models the first in order, which is "False" or "no".
        """
        names = self._model.endog_names
        reverse = False
        if isinstance(names, str):
            quantity = f"expected {names}"
        elif all(levels := [re.fullmatch(r"(.+)\[(.+)\]", name) for name in names]):
            labels = [level[2] for level in levels if level]
            reverse = len(labels) == 2 and labels[1].casefold() in EVENT_LABELS
            outcome = self._model.formula.split("~")[0].strip()
            quantity = f"probability that {outcome} is {labels[1] if reverse else labels[0]}"
        else:
            quantity = f"expected proportion of {names[0]}"
        if getattr(self._model, "exposure", None) is not None:
            quantity += " per unit of exposure"
        if np.any(getattr(self._model, "offset", None)):
            quantity += " at an offset of 0"
        return quantity, reverse


def _with_summaries_fixed(spec: "DesignInfo", table: pd.DataFrame) -> "DesignInfo":
    """patsy would take `age.mean()` from the new cases, so put the data's own mean in its place."""
    from patsy import DesignInfo, FactorInfo

    factors = {}
    for factor, info in spec.factor_infos.items():
        expression = expressions.parse(info.state["eval_code"])
        scope = info.state["eval_env"].with_outer_namespace(info.state["transforms"]).namespace
        namespace = {name: scope.get(name) for name in expressions.names_in(expression)}
        namespace = {name: value for name, value in namespace.items() if value is not None}
        fixed = expressions.with_summaries_fixed(expression, table, namespace)
        if expressions.uses_other_rows(fixed, table, namespace):
            raise _depends_on_other_rows(factor.name())
        state = info.state | {"eval_code": ast.unparse(fixed)}
        factors[factor] = FactorInfo(factor, info.type, state, info.num_columns, info.categories)
    return DesignInfo(spec.column_names, factors, spec.term_codings)


def _depends_on_other_rows(term: str) -> ValueError:
    return ValueError(
        f"The term {term} depends on other rows, so it has no value for a new case. Write it with "
        "fixed numbers, as in I(age - 45), or compute it first as a column of the table, and refit."
    )

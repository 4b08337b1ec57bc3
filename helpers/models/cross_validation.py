"""Cross-validation: judge a model only on rows that it was not fitted to."""

import contextlib
from collections.abc import Callable
from typing import Any, Literal, Protocol, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from helpers.core import report
from helpers.core.arguments import Floats, Rows, Seed, check_size, count, generator, warn
from helpers.core.batches import with_progress
from helpers.core.inputs import as_numbers, check_samples
from helpers.core.labels import RowLabels, check_labels, named_columns
from helpers.core.samples import Samples
from helpers.models.fold_terms import FoldTerms
from helpers.models.formulas import Design, build_design
from helpers.models.least_squares import LeastSquares, SingularFit

Mask = NDArray[np.bool_]
Predictor = Callable[[Mask], Floats]  # from a mask of held-out rows to their predictions
Inputs = pd.DataFrame | Floats
Prediction = Literal["values", "risks", "calls"]

SCORE_NAMES = {"values": "mean squared error", "risks": "Brier score", "calls": "proportion wrong"}

# Below this, 1 − leverage has too few correct digits to divide by.
SMALLEST_ONE_MINUS_LEVERAGE = 1e-6


class Model(Protocol):
    """A model in scikit-learn's manner."""

    def fit(self, x: Inputs, y: Floats, /) -> object: ...

    def predict(self, x: Inputs, /) -> ArrayLike: ...


def predict_held_out(predict: Predictor, fold_of_row: Rows, folds: Rows | None = None) -> Floats:
    """The whole method: for each fold, fit to the other rows and predict this one."""
    predictions = np.full(len(fold_of_row), np.nan)
    folds = np.unique(fold_of_row) if folds is None else folds
    for fold in with_progress(folds, len(folds)):
        held_out = fold_of_row == fold
        with contextlib.suppress(SingularFit):
            predictions[held_out] = predict(held_out)
    return predictions


def cross_validate(
    model: str | Model,
    data: pd.DataFrame | tuple[ArrayLike, ArrayLike],
    *,
    response: str | None = None,
    folds: int | str | ArrayLike = 10,
    groups: RowLabels = None,
    repeats: int = 1,
    missing: str = "raise",
    rng: Seed = None,
) -> "CrossValidationResult":
    """Estimate how well a model predicts new cases.

    The mean squared error is the mean of (yᵢ − ŷᵢ)², where ŷᵢ comes from a model that never saw
    row i's fold. Whatever a term learns from the rows, such as the mean in `I(x - x.mean())` or a
    spline's knots, it learns again from each fold's training rows. A term that can't then be
    applied to a new row, such as a rank or a group's mean, is refused.

    Args:
        model: A formula such as "y ~ poly(x, 3)", fitted by least squares; or any object with
            `fit(X, y)` and `predict(X)`. Each fold gets its own copy, which for a scikit-learn
            model is unfitted. A classifier with `predict_proba` predicts the risk of the higher
            of two outcomes, so that its mean squared error is the Brier score.
        data: A DataFrame. For a model object it may also be a pair `(X, y)`.
        response: For a model object, the column to predict. All others are its inputs, but for
            one that holds the groups or the folds.
        folds: A number of folds, dealt at random; "loo" to leave out one row at a time; or
            one label per row, each label being a fold. For a classifier, random folds share out
            the events evenly.
        groups: A column's name, or one label per row, such as the patient. Each group then lies
            whole in one fold, and "loo" leaves out a group at a time. The column isn't an input.
        repeats: How many times to deal random folds afresh.
        missing: "raise" refuses missing values; "drop" leaves out their rows.
        rng: A seed or a NumPy Generator.

    >>> table = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6], "y": [5, 1, 4, 2, 6, 3]})
    >>> round(cross_validate("y ~ x", table, folds="loo").mse, 3)
    6.974
    """
    repeats = count("repeats", repeats)
    rng = generator(rng)
    if names := named_columns(groups, data):
        table = cast(pd.DataFrame, data)
        groups = table.groupby(names, sort=False).ngroup().where(table[names].notna().all(axis=1))
        data = table if isinstance(model, str) else table.drop(columns=set(names) - {response})
    if isinstance(data, pd.DataFrame) and not isinstance(model, str):
        # An id that was numbered by outcome would leak it.
        ids = [c for c in data if any(_holds(data[c], own) for own in (groups, folds))]
        data = data.drop(columns=[name for name in ids if name != response])
    learner: _Formula | _ModelObject
    if isinstance(model, str):
        if response is not None:
            raise ValueError("A formula names its response left of the ~, so leave out response=.")
        learner = _Formula(build_design(model, cast(pd.DataFrame, data), missing))
    else:
        learner = _ModelObject(model, _inputs_and_response(model, data, response, missing))

    n_rows = len(learner.y)
    check_size("repeats times rows", repeats * n_rows)
    unit_of_row = np.arange(n_rows)
    if groups is not None:
        if np.isscalar(groups):
            raise ValueError(f"groups must name a column of the data, or be labels: {groups!r}.")
        unit_of_row = check_labels(groups, learner.rows, "groups")
    is_event = np.zeros(n_rows) if learner.predicts == "values" else learner.y
    deals = _deal(folds, repeats, learner.rows, unit_of_row, is_event, rng)
    n_folds = deals[0].max() + 1
    if isinstance(learner, _Formula) and n_folds == n_rows:
        predictions = [learner.leave_one_out()] * repeats
    else:
        predictions = [
            predict_held_out(learner.predict, deal) for deal in with_progress(deals, repeats)
        ]

    scheme = "leave-one-out" if n_folds == n_rows else f"{n_folds} folds"
    if groups is not None:
        scheme += f" of {unit_of_row.max() + 1:,} whole groups"
    if repeats > 1:
        scheme += f", dealt {repeats} times"
    description = f"{learner.name}: {learner.rows.describe()}, {scheme}"
    return CrossValidationResult(
        learner.y, np.array(predictions), deals, unit_of_row, description, learner.predicts
    )


def _holds(column: "pd.Series[Any]", labels: Any) -> bool:
    if np.shape(labels) != column.shape:
        return False
    return all(str(value) == str(label) for value, label in zip(column, labels, strict=True))


class _Formula:
    """A formula, fitted by least squares."""

    predicts: Prediction = "values"

    def __init__(self, design: Design) -> None:
        self.name = design.formula
        self.rows = design.rows
        self.y = design.y
        self._fit = LeastSquares(design.x, design.y, design.terms)
        self._terms = FoldTerms(design)

    def predict(self, held_out: Mask) -> Floats:
        x = self._terms.learnt_from(~held_out)
        if not np.isfinite(x[~held_out]).all():
            raise SingularFit("A term is undefined in the training rows.")
        return LeastSquares(x[~held_out], self.y[~held_out]).predict(x[held_out])

    def leave_one_out(self) -> Floats:
        """Row i's held-out error is eᵢ / (1 − hᵢ), from its residual and leverage in one fit."""
        each_row = np.arange(len(self.y))
        if not self._terms.same_in_every_fold:
            return predict_held_out(self.predict, each_row)
        one_minus_leverage = 1 - self._fit.leverage
        safe = one_minus_leverage >= SMALLEST_ONE_MINUS_LEVERAGE
        predictions = predict_held_out(self.predict, each_row, folds=each_row[~safe])
        predictions[safe] = self.y[safe] - self._fit.residuals[safe] / one_minus_leverage[safe]
        return predictions


class _ModelObject:
    """An object with `fit` and `predict`. A classifier's outcome is scored as 0 or 1."""

    def __init__(self, model: Model, rows: Samples) -> None:
        from sklearn.base import is_classifier

        self.name = type(model).__name__
        self.rows = rows
        self._model = model
        x, self._response = rows.arrays
        self._x = x[:, None] if x.ndim == 1 else x
        self.y = self._response
        self.predicts: Prediction = "values"
        if hasattr(model, "predict_proba"):
            self.predicts = "risks"
        elif hasattr(model, "__sklearn_tags__") and is_classifier(model):
            self.predicts = "calls"
        if self.predicts != "values":
            classes = np.unique(self._response)
            if len(classes) != 2:
                raise ValueError(
                    f"{self.name} is a classifier, which can be scored only on a yes/no outcome, "
                    f"but the response has {len(classes):,} different value(s). Compare one class "
                    "with the rest, or use a regression model if the values are amounts."
                )
            self._event = classes[1]
            self.y = (self._response == self._event).astype(float)

    def predict(self, held_out: Mask) -> Floats:
        from sklearn.base import clone

        # A plain copy of a fitted model could start from what it learnt of the held-out rows.
        model = clone(self._model, safe=False)
        training_response = self._response[~held_out]
        try:
            model.fit(self._x[~held_out], training_response)
        except ValueError as error:
            if self.predicts == "values" or np.ptp(training_response) > 0:
                raise
            raise ValueError(
                "One fold holds all the cases of one outcome, so the model has none to learn "
                "from. It needs them in at least two folds. Collect more of the rarer outcome."
            ) from error
        if self.predicts == "risks":
            # There is a column per class in training, and a rare event may not be among them.
            is_event = np.unique(training_response) == self._event
            predictions = np.asarray(model.predict_proba(self._x[held_out])) @ is_event
        elif self.predicts == "calls":
            predictions = model.predict(self._x[held_out]) == self._event
        else:
            predictions = model.predict(self._x[held_out])
        return np.asarray(predictions, dtype=float).reshape(held_out.sum())


def _inputs_and_response(
    model: object, data: object, response: str | None, missing: str
) -> Samples:
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise ValueError(
            "model must be a formula such as 'y ~ x', or an object with fit and predict, such "
            f"as LinearRegression() with its brackets; got {model!r}."
        )
    if isinstance(data, pd.DataFrame) and response in data:
        data = data.drop(columns=response), data[response]
    elif not isinstance(data, tuple) or len(data) != 2 or response is not None:
        raise ValueError(
            "Say what the model is to predict: pass a DataFrame with response= naming one of "
            "its columns, or pass the data as a pair (X, y)."
        )
    if as_numbers(data[1], "the response").ndim != 1:
        raise ValueError("The response must be one column of numbers.")
    return check_samples(data, True, missing)


def _deal(
    folds: int | str | ArrayLike,
    repeats: int,
    rows: Samples,
    unit_of_row: Rows,
    is_event: Floats,
    rng: np.random.Generator,
) -> list[Rows]:
    """Each row's fold, once for each repeat. A unit is a row, or a group of rows."""
    n = unit_of_row.max() + 1
    units = "rows" if n == len(unit_of_row) else "groups"
    if not isinstance(folds, str) and np.ndim(folds) == 0:
        n_folds = count("folds", folds, at_least=2)
        if n_folds > n:
            raise ValueError(f"{n} {units} can't fill {n_folds} folds. Use fewer, or folds='loo'.")
        risks = np.bincount(unit_of_row, is_event) / np.bincount(unit_of_row)
        kinds = np.sign(risks) + (risks == 1)  # units with no events, some, or nothing else
        # Dealing the units like cards, one kind after another, spreads each kind over the folds.
        orders = (np.lexsort((rng.permutation(n), kinds)) for _ in range(repeats))
        return [order.argsort()[unit_of_row] % n_folds for order in orders]
    if repeats > 1:
        raise ValueError("These folds aren't random, so repeats would all be alike. Leave it out.")
    if isinstance(folds, str):
        if folds != "loo":
            raise ValueError(
                f"folds must be a number, 'loo' or a column of labels, not the text {folds!r}. To "
                f"keep the rows of each {folds} in one fold, write groups={folds!r}."
            )
        return [unit_of_row]
    if units == "groups":
        raise ValueError("With groups, give folds as a number, or as 'loo'.")
    return [check_labels(folds, rows, "folds")]


def _auc_within_folds(
    y: Floats, predictions: Floats, deals: list[Rows], unit_of_row: Rows
) -> float | None:
    """Pooling would bias it, as a fold with more events leaves its model fewer to learn from.

    Two rows of one group aren't compared: a fold has far more such pairs than a population has.
    """
    if unit_of_row.max() + 1 < 2 * (deals[0].max() + 1):
        return None
    areas = []
    for predicted, deal in zip(predictions, deals, strict=True):
        table = pd.DataFrame({"fold": deal, "unit": unit_of_row, "y": y, "risk": predicted})
        counts = _pairs(table.dropna(), ["fold"]) - _pairs(table.dropna(), ["fold", "unit"])
        areas += (counts["in order"] / counts["all"])[counts["all"] > 0].tolist()
    return float(np.mean(areas)) if areas else None


def _pairs(table: pd.DataFrame, within: list[str]) -> pd.DataFrame:
    """For each fold, its pairs of an event and a non-event, and those that are ranked rightly."""
    ranks = table.groupby(within)["risk"].rank()
    sums = table.assign(n=1, ranks=ranks * table["y"]).groupby(within).sum()
    k = sums["y"]
    pairs = pd.DataFrame({"all": k * (sums["n"] - k), "in order": sums["ranks"] - k * (k + 1) / 2})
    return pairs.groupby("fold").sum()


class CrossValidationResult(report.Printable):
    """What `cross_validate` found.

    Attributes:
        mse: The mean squared error of the held-out predictions. For risks it is the Brier score.
        error_rate: For a classifier, the proportion of wrong calls, where a risk above a half
            calls the event. Otherwise None.
        auc: For a yes/no outcome, the chance that an event gets a higher prediction than a
            non-event of another group, averaged over the folds that hold both. It is None with
            under two rows or groups to a fold, and for a classifier that gives no risks.
        r2: 1 − mse / (the variance of the response). Below 0, the overall mean does better.
        predictions: Each row's held-out prediction; with repeats, one row of them per repeat.
        mse_by_repeat: The mean squared error of each repeat.
        n_undefined: How many predictions could not be made. They are NaN, and aren't scored.
    """

    auc: float | None = None
    _ranks_groups = False

    def __init__(
        self,
        y: Floats,
        predictions: Floats,
        deals: list[Rows],
        unit_of_row: Rows,
        description: str,
        predicts: Prediction,
    ) -> None:
        self._description = description
        self._predicts = predicts
        made = np.isfinite(predictions)
        self.n_undefined = int((~made).sum())
        cause = (
            "the other rows couldn't determine the model, as when a rare category lies wholly "
            "in one fold, or left a term undefined. Merge rare categories, use fewer terms, or "
            "use more folds."
        )
        if not made.any(axis=1).all():
            raise ValueError(f"No row could be predicted, because {cause}")
        if self.n_undefined:
            warn(f"{self.n_undefined:,} of {made.size:,} predictions are left out, because {cause}")
        squares = (y - predictions) ** 2
        self.predictions = predictions[0] if len(predictions) == 1 else predictions
        self.mse_by_repeat = squares.mean(axis=1, where=made)
        self.mse = float(squares.mean(where=made))
        self.error_rate = None
        if predicts != "values":
            self.error_rate = float(np.mean((predictions > 0.5) != y, where=made))
        if predicts != "calls" and np.isin(y, (0, 1)).all():
            self.auc = _auc_within_folds(y, predictions, deals, unit_of_row)
            self._ranks_groups = bool(unit_of_row.max() + 1 < len(y))
        self.r2 = np.nan
        scored = np.broadcast_to(y, made.shape)[made]
        if np.ptp(scored) > 0:
            self.r2 = float(1 - self.mse / scored.var())
        else:
            warn(
                "The response never varies, so R² is undefined. Check that it is the right column."
            )

    def to_frame(self) -> pd.DataFrame:
        """One row, with each score that applies."""
        scores = {"mse": self.mse, "error_rate": self.error_rate, "auc": self.auc, "r2": self.r2}
        return pd.DataFrame([{name: s for name, s in scores.items() if s is not None}])

    def methods(self) -> str:
        """What was done, in sentences for a paper."""
        pairs = ", from pairs of rows in different groups" * self._ranks_groups
        auc = "" if self.auc is None else f" The AUC was averaged within folds{pairs}."
        return (
            f"We cross-validated (Stone, 1974) {self._description}. The "
            f"{SCORE_NAMES[self._predicts]} pools all the held-out predictions.{auc} "
            f"{report.software()}"
        )

    def lines(self) -> list[str]:
        score = SCORE_NAMES[self._predicts]
        precision = self.mse / 1000
        columns = {score: [report.rounded(self.mse, precision)]}
        repeats = len(self.mse_by_repeat)
        if repeats > 1:
            error = max(self.mse_by_repeat.std(ddof=1) / np.sqrt(repeats), precision)
            columns[score] = [report.rounded(self.mse, error)]
            columns["Monte Carlo error"] = [report.rounded(error, error)]
        if self._predicts == "risks":
            columns[SCORE_NAMES["calls"]] = [f"{self.error_rate:.3f}"]
        if self.auc is not None:
            columns["AUC, within folds"] = [f"{self.auc:.3f}"]
        elif self._ranks_groups:
            columns["AUC, within folds"] = ["needs two or more groups to a fold; use fewer folds"]
        columns["R²"] = [f"{self.r2:.3f}"]
        if self.n_undefined:
            columns["undefined, left out"] = [f"{self.n_undefined:,}"]
        return [f"Cross-validation of {self._description}", *report.table(columns, None)]

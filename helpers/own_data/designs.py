"""The study designs: for each way to lay one out, the roles that it takes and what analyses it."""

from collections.abc import Callable
from dataclasses import dataclass

from helpers.own_data import groups, samples
from helpers.own_data.regression import regression
from helpers.own_data.request import Estimation, Study

OUTCOME = ("kind", "event", "empty_means_no")
ESTIMATE = (*OUTCOME, "statistic", "null")
REPEATS = ("cluster", "independent")
COMPARE = (*OUTCOME, "statistic", "levels", "reference", *REPEATS)
IN_ROWS = (*COMPARE, "restarts", "strata")
ONE_COLUMN = "one column of outcomes, and one of group labels"
SIDE_BY_SIDE = "a column for each group, side by side"


@dataclass(frozen=True)
class Layout:
    prepare: Callable[[Study], Estimation]
    needs: tuple[str, ...]
    allows: tuple[str, ...]
    description: str = ""

    @property
    def roles(self) -> tuple[str, ...]:
        return self.needs + self.allows


DESIGNS = {
    "one sample": [Layout(samples.one_sample, ("outcome",), (*ESTIMATE, "independent"))],
    "two groups": [
        Layout(groups.groups_in_rows, ("outcome", "group"), (*IN_ROWS, "null"), ONE_COLUMN),
        Layout(groups.groups_in_columns, ("columns",), (*COMPARE, "null"), SIDE_BY_SIDE),
    ],
    "several groups": [
        Layout(groups.groups_in_rows, ("outcome", "group"), IN_ROWS, ONE_COLUMN),
        Layout(groups.groups_in_columns, ("columns",), COMPARE, SIDE_BY_SIDE),
    ],
    "pairs": [
        Layout(
            samples.pairs_in_columns,
            ("outcome", "second"),
            (*ESTIMATE, *REPEATS),
            "one row for each pair",
        ),
        Layout(
            samples.pairs_in_rows,
            ("outcome", "group", "pair"),
            (*COMPARE, "null"),
            "two rows for each pair",
        ),
    ],
    "association": [Layout(samples.association, ("outcome", "second"), REPEATS)],
    "regression": [
        Layout(
            regression, ("outcome",), ("predictors", "categories", "reference", *OUTCOME, *REPEATS)
        )
    ],
    "clusters": [Layout(samples.one_sample, ("outcome", "cluster"), ESTIMATE)],
    "series": [Layout(samples.series, ("outcome",), (*ESTIMATE, "block_length"))],
}

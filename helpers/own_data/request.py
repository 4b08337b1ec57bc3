"""What the user asked for, and the code that answers it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from helpers.intervals.formulas import NAMES, uses_resamples
from helpers.own_data.questions import compact
from helpers.own_data.reading.table import as_list

IMPORTS = """import numpy as np
import pandas as pd
from scipy import stats

import helpers as hp
"""

Estimation = Callable[[], None]  # what is left to do, once the rows are ready and have been shown


@dataclass(frozen=True)
class Request:
    """The arguments of `analyse`, which describes them."""

    table: pd.DataFrame
    reading: dict[str, Any] | None  # None if the table wasn't read from a file
    labels: dict[Any, dict[Any, str]]  # by column, those that the file gives to codes
    coded: pd.DataFrame  # True where a cell held a code for missing
    legend: dict[float, str]  # what any cell of the file says of a code, as in "99 = unknown"
    design: str
    seed: int
    n_resamples: int | None = None
    outcome: Any = None
    second: Any = None
    columns: tuple[Any, ...] = ()
    group: Any = None
    pair: Any = None
    levels: tuple[Any, ...] = ()
    reference: Any = None
    kind: str | None = None
    event: Any = None
    empty_means_no: bool | None = None
    keep_values: tuple[Any, ...] = ()
    predictors: tuple[Any, ...] = ()
    categories: tuple[Any, ...] = ()
    cluster: Any = None
    restarts: bool | None = None
    strata: Any = None
    independent: bool = False
    block_length: int | None = None
    statistic: str = "mean"
    null: float | None = None

    @property
    def chosen(self) -> list[Any]:
        """Every column that has a role."""
        single = [self.outcome, self.second, self.group, self.pair, self.cluster, self.strata]
        several = [*self.columns, *self.predictors, *self.categories]
        return [name for name in single if name is not None] + several

    @cached_property
    def analysed(self) -> pd.DataFrame:
        """The rows that have a part in the analysis, with every text in its first spelling."""
        table = self.table.loc[:, ~self.table.columns.duplicated()]
        if not self.empty_means_no:
            table = table.dropna(subset=self.chosen, how="all" if self.columns else "any")
        if self.levels and self.group is not None:
            table = table[table[self.group].isin(self.levels)]
        table = table.apply(_in_first_spelling) if len(table) else table
        return table if self.pair is None else table.drop_duplicates(self.pair)

    def not_kept(self, name: Any, values: list[Any]) -> list[Any]:
        """Those of a column's values that the user hasn't called real."""
        kept = self.keep_values
        return [value for value in values if value not in kept and (name, value) not in kept]

    def keeping(self, name: Any, values: list[Any]) -> dict[str, Any]:
        """The argument that calls these real too."""
        return {"keep_values": [*self.keep_values, *((name, value) for value in values)]}

    def reading_with(self, name: str, entries: list[Any]) -> dict[str, Any]:
        """The arguments, with these entries added to one of them."""
        reading = self.reading or {}
        return reading | {name: [*reading.get(name, ()), *entries]}

    def correcting(self, entries: list[tuple[Any, Any, Any]]) -> dict[str, Any]:
        """The argument that makes these corrections too, even of what was corrected before."""
        reading = self.reading or {}
        later = {(name, str(old)): new for name, old, new in entries}
        earlier = [
            (name, old, later.get((name, str(new)), new))
            for name, old, new in reading.get("replace", ())
        ]
        return {"reading": reading | {"replace": earlier + entries}}

    def reading_without(self, rows: list[Any]) -> dict[str, Any] | None:
        """The arguments that also skip these rows, if each is one row of a file."""
        if self.reading is None or self.reading.keys() & {"blocks", "counts", "weights"}:
            return None
        skipped = compact([*as_list(self.reading.get("skip_rows", ())), *rows])
        return self.reading | {"skip_rows": skipped}


def _in_first_spelling(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """H 353, h353 and H0353 are one id."""
    if pd.api.types.infer_dtype(column) != "string":
        return column
    texts = pd.Series(column.dropna().unique())
    plain = texts.str.lower().str.replace(" ", "")
    plain = plain.str.replace(r"^([^\d.]+)0+(\d)", r"\1\2", regex=True)
    if plain.is_unique:
        return column
    return column.map(dict(zip(texts, texts.groupby(plain).transform("first"), strict=True)))


@dataclass(frozen=True)
class Answer:
    estimate: float
    low: float
    high: float
    p: float | None = None
    method: str = "resampling"  # or the name of the formula that gave the interval

    @classmethod
    def each(cls, result: Any, p: Any = None, **options: Any) -> list["Answer"]:
        """From a bootstrap, an answer for each entry. The options are those of its interval."""
        table = result.to_frame(**options)
        methods = [
            cls.method if uses_resamples(method) else NAMES[method][0] for method in table["method"]
        ]
        p_values = [None] * len(table) if p is None else np.atleast_1d(p).tolist()
        return list(map(cls, table["estimate"], table["low"], table["high"], p_values, methods))

    @classmethod
    def of(cls, result: Any, p: float | None = None, level: float = 0.95) -> "Answer":
        return cls.each(result, p, confidence_level=level)[0]

    def by(self, method: str) -> "Answer":
        return replace(self, method=method)

    def exponentiated(self) -> "Answer":
        estimate, low, high = np.exp([self.estimate, self.low, self.high])
        return replace(self, estimate=estimate, low=low, high=high)

    def within(self, lowest: float, highest: float) -> "Answer":
        return replace(self, low=max(self.low, lowest), high=min(self.high, highest))


@dataclass(frozen=True)
class Finding:
    quantity: str
    resampling: Answer | None
    parametric: Answer | None = None

    @property
    def answers(self) -> dict[str, Answer]:
        both = {"resampling": self.resampling, "parametric": self.parametric}
        return {method: answer for method, answer in both.items() if answer}

    @property
    def main(self) -> Answer:
        return next(iter(self.answers.values()))


@dataclass
class Study:
    """An analysis under way. Its code runs as it is written, so the code shown is the code run.

    A column's name or a group's label enters the code only through `repr`, so it stays text.
    The code leaves `rows`, a bootstrap `result` and a `p`.
    """

    request: Request
    code: list[str] = field(default_factory=list)
    variables: dict[str, Any] = field(default_factory=dict)
    printing: list[str] = field(default_factory=lambda: ["print(result)", "print('p:', p)"])
    event: Any = None  # of a yes/no outcome
    is_score: bool = False
    # What the paragraph and the printout say.
    aim: str = ""
    cases: str = ""
    methods: list[str] = field(default_factory=list)
    exclusions: list[str] = field(default_factory=list)
    descriptions: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    overall_p: float | None = None
    formula: str = "a t test of the mean"
    cautions: list[str] = field(default_factory=list)
    # What the form asks to have confirmed, and the figure shows.
    groups: dict[str, "pd.Series[float]"] = field(default_factory=dict)
    contrasts: dict[str, Answer] = field(default_factory=dict)  # differences, by their names
    axis_label: str = ""

    def __post_init__(self) -> None:
        self.variables["table"] = self.request.table
        exec(IMPORTS, self.variables)

    def run(self, *lines: str) -> None:
        self.code += lines
        exec("\n".join(lines), self.variables)

    def __getitem__(self, name: str) -> Any:
        return self.variables[name]

    def cluster_sizes(self, index: "pd.Index[Any]") -> "pd.Series[int]":
        """Among these of `rows`. The same label in two strata means two clusters."""
        keys = [name for name in (self.request.strata, self.request.cluster) if name is not None]
        return pd.Series(self["rows"].loc[index].groupby(keys, observed=True).size())

    def n_clusters(self, index: "pd.Index[Any]") -> int:
        return len(self.cluster_sizes(index))

    def call(self, function: str, *arguments: str, n_resamples: int | None = None) -> str:
        """The code for a call that resamples."""
        number = self.request.n_resamples or n_resamples
        options = [f"n_resamples={number}" if number else "", f"rng={self.request.seed}"]
        return f"hp.{function}({', '.join(filter(None, [*arguments, *options]))})"

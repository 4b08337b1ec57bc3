"""Dealing a table's column again in the way that it was randomised."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.arguments import Rows
from helpers.core.labels import RowLabels, combined_codes, label_codes, label_columns
from helpers.core.samples import Batch, Samples, with_column
from helpers.core.units import Units
from helpers.permutation.arrangements import Arrangements, log10_splits, splits


class Shuffle:
    """For `permutation_test` on a table: deal `column` again, as a trial would have randomised it.

    Args:
        column: The name of the column that was randomised.
        strata: Values are dealt only within these. A label for each row, the name of a column,
            or a list of names.
        clusters: All the rows of one of these get the same value. Given as `strata` is.
    """

    def __init__(
        self, column: Hashable, *, strata: RowLabels = None, clusters: RowLabels = None
    ) -> None:
        self.column = column
        self.strata = strata
        self.clusters = clusters

    def arrangements(self, samples: Samples) -> "Allocations":
        table = samples.values[0]
        if len(samples.values) > 1 or not isinstance(table, pd.DataFrame):
            raise ValueError("Shuffle deals a column of one table. Pass a single DataFrame.")
        if not np.isscalar(self.column) or self.column not in table:
            raise ValueError(
                f"Shuffle needs one of the columns {list(table)}; got {self.column!r}."
            )
        arm = combined_codes(*label_columns(self.column, samples, f"Column {self.column!r}"))
        clusters = np.arange(len(table))
        if self.clusters is not None:
            clusters = label_codes(self.clusters, samples, "clusters")
        units = Units.nested(clusters, label_codes(self.strata, samples, "strata"))
        if combined_codes(units.of_row, arm).max() >= len(units):
            raise ValueError(
                f"Column {self.column!r} varies within a cluster, so it wasn't assigned to whole "
                "clusters. If it was randomised within them, pass them as strata instead."
            )
        allocations = Allocations(samples, self.column, units)
        if allocations.log10_total() == 0:
            raise ValueError(
                f"Column {self.column!r} has only one value in each stratum, so no shuffle could "
                "change it. The strata of a test must not include the column that is dealt."
            )
        return allocations


class Allocations(Arrangements):
    """An arrangement gives, for each unit, the unit whose value of the column it receives."""

    noun = "allocations"

    def __init__(self, samples: Samples, column: Hashable, units: Units) -> None:
        super().__init__(samples)
        self.column = column
        self.units = units
        self._first_row = np.unique(units.of_row, return_index=True)[1]
        self.arm = combined_codes(samples.table[column])[self._first_row]  # of each unit
        self.details = f", reassigning {column}"
        if not units.are_rows:
            self.details += f" to {len(units):,} whole clusters"
        if len(units.stratum_sizes) > 1:
            self.details += f" within {len(units.stratum_sizes):,} strata"

    def log10_total(self) -> float:
        return sum(log10_splits(self._arm_sizes(members)) for members in self.units.members)

    def every(self) -> Iterator[Sequence[int]]:
        dealt = [m for m in self.units.members if len(self._arm_sizes(m)) > 1]
        return self._deal(np.arange(len(self.units)), dealt)

    def random(self, size: int, rng: np.random.Generator) -> Rows:
        # Sorting by stratum, and then by a random key, shuffles within every stratum at once.
        order = np.argsort(self.units.stratum + rng.random((size, len(self.units))), axis=1)
        givers = np.empty_like(order)
        givers[:, self.units.by_stratum] = order
        return givers

    def giving_rows(self, arrangements: Rows) -> Rows:
        """For each row, one whose value of the column it receives."""
        return self._first_row[arrangements][:, self.units.of_row]

    def apply(self, arrangements: Rows) -> list[Batch]:
        table = self.samples.table
        values = table[self.column].array
        rows = self.giving_rows(arrangements)
        return [[with_column(table, self.column, values.take(own)) for own in rows]]

    def mirrored(self, arrangements: Rows) -> list[Batch]:
        one_of_each_arm = np.unique(self.arm, return_index=True)[1]
        return self.apply(np.roll(one_of_each_arm, 1)[self.arm[arrangements]])

    def with_samples(self, samples: Samples) -> Arrangements:
        return Allocations(samples, self.column, self.units)

    def shifted(self, shift: float, outcome: Any) -> Arrangements:
        if self.arm.max() != 1:
            return super().shifted(shift, outcome)
        moved = self.outcomes(outcome) - shift * (self.arm[self.units.of_row] == 0)
        table = with_column(self.samples.table, outcome, moved)
        return self.with_samples(replace(self.samples, values=[table], as_given=None))

    def _arm_sizes(self, members: Rows) -> list[int]:
        return np.unique(self.arm[members], return_counts=True)[1].tolist()

    def _deal(self, givers: Rows, strata: list[Rows]) -> Iterator[Sequence[int]]:
        if not strata:
            yield givers.tolist()
            return
        members = strata[0]
        by_arm = members[np.argsort(self.arm[members], kind="stable")]
        for receivers in splits(tuple(members.tolist()), self._arm_sizes(members)):
            givers[list(receivers)] = by_arm
            yield from self._deal(givers, strata[1:])

"""Groups within strata, from each cell's totals, for many resamples or shuffles at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from helpers.core.arguments import Floats, Rows
from helpers.core.samples import RowBatch
from helpers.core.units import Units


@dataclass(frozen=True)
class CodedTable:
    """Its groups and strata count from 0. `pairs` has a row of first groups, and one of second."""

    y: Floats
    group: Rows
    stratum: Rows
    clusters: Units | None
    pairs: Rows

    @cached_property
    def shape(self) -> tuple[int, int]:
        return int(self.stratum.max()) + 1, int(max(self.group.max(), self.pairs.max())) + 1

    def cells(self) -> "Cells":
        return self.dealt(np.arange(len(self.y))[None])

    def dealt(self, givers: Rows) -> "Cells":
        """For each shuffle, `givers` names the row whose group each row receives."""
        cell = self._cell(np.arange(len(givers))[:, None], self.stratum, self.group[givers])
        return Cells(self, len(givers), cell, np.broadcast_to(self.y, cell.shape))

    def resampled(self, batch: RowBatch) -> "Cells":
        resample = np.repeat(np.arange(len(batch)), list(map(len, batch)))
        rows = np.concatenate(batch)
        cell = self._cell(resample, self.stratum[rows], self.group[rows])
        return Cells(self, len(batch), cell, self.y[rows])

    def _cell(self, table: Rows, stratum: Rows, group: Rows) -> Rows:
        return (table * self.shape[0] + stratum) * self.shape[1] + group


class Cells:
    """Arrays run over tables, strata and groups. `paired` turns groups into (2, pairs)."""

    def __init__(self, table: CodedTable, n_tables: int, cell: Rows, y: Floats) -> None:
        self._table = table
        self._shape = n_tables, *table.shape
        self._cell = cell
        self._y = y
        self.sizes = self._totals(cell)
        self.sums = self._totals(cell, y)
        self._means = self.sums / np.maximum(self.sizes, 1)
        first, second = self.paired(self.sizes)
        weights = first * second / np.maximum(first + second, 1)
        with np.errstate(invalid="ignore"):
            self._weights = weights / weights.sum(axis=1, keepdims=True)
        self._pooled = (self._weights * self.paired(self._means)).sum(axis=2)

    def paired(self, values: Floats) -> Floats:
        return np.moveaxis(values[..., self._table.pairs], 2, 0)

    def differences(self) -> Floats:
        return self._pooled[0] - self._pooled[1]

    def log_ratios(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.log(self._pooled[0] / self._pooled[1])

    def t_values(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.differences() / np.sqrt(self.variances()[0])

    def variances(self) -> tuple[Floats, Floats]:
        """The sandwich variance, summed over each group in each stratum, and Satterthwaite's df."""
        cell = self._cell
        residuals = self._y - self._means.take(cell)
        if clusters := self._table.clusters:
            cell = cell[:, np.unique(clusters.of_row, return_index=True)[1]]
            if (cell[:, clusters.of_row] != self._cell).any():
                return self._across_groups(clusters, residuals[0])
            residuals = clusters.totals(residuals)
        n_units = self.paired(self._totals(cell) if clusters else self.sizes)
        spare = np.maximum(n_units - 1, 1)
        parts = self._row_weights() ** 2 * self.paired(self._totals(cell, residuals**2))
        parts *= n_units / spare
        variance = parts.sum(axis=(0, 2))
        with np.errstate(divide="ignore", invalid="ignore"):
            degrees_of_freedom = variance**2 / (parts**2 / spare).sum(axis=(0, 2))
        are_matched = 2 * (n_units == 1).sum(axis=(0, 2)) >= (n_units > 0).sum(axis=(0, 2))
        both = np.where(are_matched, self._between_strata(), [variance, degrees_of_freedom])
        return both[0], both[1]

    def _row_weights(self) -> Floats:
        return self._weights / np.maximum(self.paired(self.sizes), 1)

    def _between_strata(self) -> Floats:
        """For matched sets, whose groups have no spread within a stratum: as in a paired t test."""
        first, second = self.paired(self._means)
        shares = self._weights * (first - second - self.differences()[:, None])
        spare = np.maximum(np.count_nonzero(self._weights, axis=1) - 1, 1)
        return np.array([(shares**2).sum(axis=1) * (spare + 1) / spare, spare])

    def _across_groups(self, clusters: Units, residuals: Floats) -> tuple[Floats, Floats]:
        """For one table, in which some cluster holds several groups."""
        table = self._table
        is_member = table.group == table.pairs[..., None]
        weights = self._row_weights()[:, 0, table.stratum].transpose(0, 2, 1)
        first, second = clusters.totals(is_member * weights * residuals)
        n = np.count_nonzero(clusters.totals(is_member.any(axis=0).astype(float)), axis=1)
        spare = np.maximum(n - 1, 1)
        return (((first - second) ** 2).sum(axis=1) * n / spare)[None], spare[None]

    def _totals(self, cell: Rows, values: Floats | None = None) -> Floats:
        weights = None if values is None else values.ravel()
        totals = np.bincount(cell.ravel(), weights, int(np.prod(self._shape)))
        return totals.reshape(self._shape).astype(float)

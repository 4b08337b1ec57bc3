"""Ways of drawing resamples from independent units. A new way is one subclass of `Scheme`."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from helpers._fast.rows import random_rows
from helpers.core.calling import Function
from helpers.core.labels import RowLabels, combined_codes, label_codes, label_columns, named_columns
from helpers.core.samples import Batch, RowBatch, Samples
from helpers.core.statistic import Statistic
from helpers.core.ties import amplification
from helpers.core.units import Units
from helpers.intervals.findings import Design, Findings
from helpers.intervals.formulas import TEXTBOOK_METHODS
from helpers.resampling.schemes.cluster_ids import id_renewer

# From a number of resamples and a generator to a batch of them, for each sample.
Draw: TypeAlias = Callable[[int, np.random.Generator], list[Batch]]
DrawRows: TypeAlias = Callable[[int, np.random.Generator], list[RowBatch]]


class Scheme:
    """How the data are turned into resamples, and which intervals that allows.

    A subclass gives `row_sampler` if its resamples are rows of the data, and `sampler` if not.
    """

    description = "resamples"
    methods: tuple[str, ...] = ("normal", "basic", "percentile", "expanded")
    default_method = "expanded"
    interval_name = "CI"
    draws_units = False  # whether it draws its `units` with replacement, and does nothing else
    labels: tuple[RowLabels, ...] = ()  # what it was told about each row

    def row_sampler(self, samples: Samples) -> DrawRows:
        """Prepare to draw row numbers, or refuse the samples if they don't suit."""
        raise ValueError(
            f"This needs a scheme that draws rows, and {self.description} aren't rows. Use "
            "hp.Strata, hp.Clusters or blocks, or leave the scheme out."
        )

    def sampler(self, samples: Samples) -> Draw:
        """Prepare to draw resamples, or refuse the samples if they don't suit."""
        draw_rows = self.row_sampler(samples)
        return lambda n_resamples, rng: samples.take(draw_rows(n_resamples, rng))

    def sampler_for(self, statistic: Statistic) -> Draw:
        """As `sampler`, for a scheme whose resamples depend on what the statistic reads."""
        return self.sampler(statistic.samples)

    def statistic(self, function: Function | None, samples: Samples) -> Statistic:
        """The function, made ready for what `sampler` draws."""
        return Statistic(function, samples)

    def units(self, samples: Samples) -> Units | None:
        """What a jackknife leaves out in turn, and the strata; None if no jackknife suits."""
        return Units.rows_of(samples.sizes)

    def n_units(self, samples: Samples) -> int:
        """How many independent pieces the data hold, or the smallest of separate groups."""
        return min(samples.sizes)

    def details(self, samples: Samples) -> str:
        """What a paper must say of the scheme, beyond its description."""
        return ""

    def design(self, samples: Samples, units: Units | None, findings: list[Findings]) -> Design:
        """What the intervals need to know of it."""
        sizes = () if units is None else tuple(units.stratum_sizes.tolist())
        kept_apart = all(entry.keeps_strata_apart for entry in findings)
        return Design(
            f"{self.description} of {samples.describe()}",
            self.n_units(samples),
            self.methods,
            self.default_method,
            sizes,
            pools_strata=bool(self.labels) and len(sizes) > 1 and not kept_apart,
            amplification=amplification(samples.values),
            interval_name=self.interval_name,
            details=self.details(samples),
        )


class Cases(Scheme):
    """The ordinary bootstrap: draw n of the n rows, with replacement."""

    methods: tuple[str, ...] = (*TEXTBOOK_METHODS, "jackknife_t")
    draws_units = True

    def row_sampler(self, samples: Samples) -> DrawRows:
        sizes = samples.sizes
        return lambda n_resamples, rng: [random_rows(n, n_resamples, rng) for n in sizes]


class Strata(Cases):
    """Draw rows within each stratum (a site, an arm of a trial), so that its size stays fixed.

    `ids` is a label for each row, the name of a column, or a list of names.
    """

    description = "stratified resamples"

    def __init__(self, ids: RowLabels) -> None:
        self.ids = ids
        self.labels = (ids,)

    def units(self, samples: Samples) -> Units:
        strata = combined_codes(*label_columns(self.ids, samples, "Strata"))
        return _enough_in_each_stratum(Units.nested(np.arange(len(strata)), strata), "row")

    def details(self, samples: Samples) -> str:
        return f"{len(self.units(samples).stratum_sizes):,} strata{_by(self.ids, samples)}"

    def row_sampler(self, samples: Samples) -> DrawRows:
        units = self.units(samples)
        return lambda n_resamples, rng: [units.draw(n_resamples, rng)]


class Clusters(Cases):
    """Draw whole clusters (patients, wards, schools) with all their rows, within any `strata`.

    `ids` and `strata` are each a label for each row, the name of a column, or a list of names.
    The same id in two strata means two clusters. Each drawn copy of a cluster gets ids of its own,
    for itself and for what is nested in it, so a patient who is drawn twice counts as two.
    """

    description = "resamples by cluster"
    methods = tuple(method for method in Cases.methods if method != "studentized")

    def __init__(self, ids: RowLabels, strata: RowLabels = None) -> None:
        self.ids = ids
        self.strata = strata
        self.labels = (ids, strata)
        if strata is not None:
            self.description = "stratified resamples by cluster"

    def units(self, samples: Samples) -> Units:
        clusters = combined_codes(*label_columns(self.ids, samples, "Clusters"))
        units = Units.nested(clusters, label_codes(self.strata, samples, "strata"))
        if len(units) < 2:
            raise ValueError("Clusters puts all rows in one group, and at least two are needed.")
        return _enough_in_each_stratum(units, "cluster")

    def n_units(self, samples: Samples) -> int:
        return len(self.units(samples))

    def details(self, samples: Samples) -> str:
        units = self.units(samples)
        strata = f", in {len(units.stratum_sizes):,} strata{_by(self.strata, samples)}"
        clusters = f"{len(units):,} clusters{_by(self.ids, samples)}"
        return clusters if self.strata is None else clusters + strata

    def row_sampler(self, samples: Samples) -> DrawRows:
        units = self.units(samples)
        return lambda n_resamples, rng: [units.rows(units.draw(n_resamples, rng))]

    def sampler_for(self, statistic: Statistic) -> Draw:
        samples = statistic.samples
        units = self.units(samples)
        renew_ids = id_renewer(statistic, label_columns(self.ids, samples, "Clusters"), units)

        def draw(n_resamples: int, rng: np.random.Generator) -> list[Batch]:
            drawn = units.draw(n_resamples, rng)
            return renew_ids(samples.take([units.rows(drawn)]), drawn)

        return draw


def check_scheme(scheme: object) -> Scheme:
    if scheme is None:
        return Cases()
    if not isinstance(scheme, Scheme):
        raise ValueError(
            "scheme must be a scheme object, such as hp.Strata(ids) or hp.Bayesian() with its "
            f"brackets; got {scheme!r}. Leave it out to resample cases."
        )
    return scheme


def _by(labels: RowLabels, samples: Samples) -> str:
    names = named_columns(labels, samples.values[0])
    return f" by {' and '.join(map(str, names))}" if names else ""


def _enough_in_each_stratum(units: Units, noun: str) -> Units:
    sizes = units.stratum_sizes
    n_lone = int((sizes == 1).sum())
    if 2 * n_lone >= len(sizes):
        raise ValueError(
            f"{n_lone:,} of the {len(sizes):,} strata hold only one {noun}, which every resample "
            "would repeat, so the interval would be too narrow. If these are matched pairs, "
            "resample whole pairs, with hp.Clusters(pair). Otherwise merge similar strata."
        )
    return units

"""Giving each drawn copy of a cluster ids of its own, so that a `groupby` keeps copies apart."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from helpers.core.arguments import Rows
from helpers.core.calling import is_ours
from helpers.core.labels import combined_codes
from helpers.core.samples import Batch, Sample, get_column, with_column
from helpers.core.statistic import Statistic
from helpers.core.ties import agree
from helpers.core.units import Units

N_RERUNS = 5
MOST_STRAYS = 0.25  # of the rows; with more ids in several clusters, a column is not nested

# From resamples, and the clusters that each one drew, to the same resamples with new ids.
Renew: TypeAlias = Callable[[list[Batch], Rows], list[Batch]]
# How to make a copy of a sample with other ids.
Put: TypeAlias = Callable[[Sample, Any], Sample]
# Which sample holds some ids, the ids, and how to replace them.
Holder: TypeAlias = tuple[int, "pd.Series[Any]", Put]


def id_renewer(statistic: Statistic, labels: "list[pd.Series[Any]]", units: Units) -> Renew:
    """Ids are renewed wherever the data hold them, unless that would change the statistic.

    A column holds ids if it is the clusters' own, or if its values each lie in one cluster.
    """
    own = pd.Index(max(reversed(labels), key=pd.Series.nunique).to_numpy())
    renewed = []
    reads_no_ids = is_ours(statistic.function) and statistic.name != "t values"  # of `Comparisons`
    for place, ids, put in [] if reads_no_ids else _holders(statistic):
        is_own = own.equals(pd.Index(ids.to_numpy()))
        # Numbers that seldom repeat may be measurements, which noise must not hide.
        is_label = is_own or 2 * ids.nunique() <= len(ids)
        if not is_label and not _is_whole_or_text(ids):
            continue
        strays = pd.Series(units.of_row).groupby(ids, observed=True).transform("nunique") > 1
        if ids.isna().all() or (not is_own and strays.mean() > MOST_STRAYS):
            continue
        accepts = partial(_accepts, statistic, place, put, N_RERUNS * is_label)
        new_ids = _id_maker(ids, units)
        if accepts(new_ids(np.arange(len(ids)), units.of_row)):
            renewed.append((place, put, new_ids))
        elif is_label and strays.any() and accepts(_relabelled(ids)):
            raise ValueError(
                f"The statistic groups rows by {ids.name!r}, whose values nearly all lie in one "
                f"cluster each, but {ids[strays].iloc[0]} is in more than one. Correct that id, or "
                "group by the cluster too, so that the copies of a cluster can be kept apart."
            )

    def renew(resamples: list[Batch], drawn: Rows) -> list[Batch]:
        for place, put, new_ids in renewed:
            copies = [np.arange(len(units)).repeat(units.cluster_sizes[one]) for one in drawn]
            fresh = map(new_ids, units.rows(drawn), copies)
            resamples[place] = list(map(put, resamples[place], fresh))
        return resamples

    return renew


def _is_whole_or_text(ids: "pd.Series[Any]") -> bool:
    if ids.dtype.kind == "f":
        return bool((ids.dropna() % 1 == 0).all())
    return ids.dtype.kind in "iuO"


def _relabelled(ids: "pd.Series[Any]") -> Any:
    """Other ids, which group the rows in just the same way."""
    rows = np.arange(len(ids))
    return _id_maker(ids, Units.nested(0 * rows, 0 * rows))(rows, 0 * rows)


def _id_maker(ids: "pd.Series[Any]", units: Units) -> Callable[[Rows, Rows], Any]:
    """A function from rows, and the copy that each is in, to new ids of the old ones' kind."""
    gaps = ids.isna().to_numpy()
    old = np.where(gaps, "", ids.to_numpy(object))
    is_text = all(isinstance(label, str) for label in old)
    codes = pd.Series(combined_codes(ids))
    in_cluster = codes.groupby(units.of_row).rank(method="dense").to_numpy(int) - 1
    # Past the old ids and in no order, so that a statistic which uses an id as a number notices.
    shape = len(units), in_cluster.max() + 1
    numbers = np.random.default_rng(0).choice(2 * shape[0] * shape[1], shape, replace=False)
    numbers += 1 + (int(ids.max()) if ids.dtype.kind in "iuf" else 0)

    def new_ids(rows: Rows, copies: Rows) -> Any:
        made: Any = numbers[copies, in_cluster[rows]]
        if is_text:  # the old text stays in front, since a statistic may read its first letter
            made = old[rows] + np.char.add(" ", made.astype(str)).astype(object)
        if gaps.any():
            made = np.where(gaps[rows], np.nan, made)
        return pd.Categorical(made) if isinstance(ids.dtype, pd.CategoricalDtype) else made

    return new_ids


def _holders(statistic: Statistic) -> Iterator[Holder]:
    """Every column, and every level of an index."""
    values = statistic.samples.values
    for column in statistic.samples.columns:
        sample = values[column.sample]
        ids = sample[column.key] if isinstance(sample, pd.DataFrame) else get_column(values, column)
        yield (
            column.sample,
            pd.Series(ids).reset_index(drop=True),
            partial(_into_column, column.key),
        )
    for place, sample in enumerate(values):
        if not isinstance(sample, np.ndarray) and not isinstance(sample.index, pd.RangeIndex):
            for level in range(sample.index.nlevels):
                ids = pd.Series(sample.index.get_level_values(level))
                yield place, ids, partial(_into_index, level)


def _into_column(key: Any, sample: Sample, new: Any) -> Sample:
    return with_column(sample, key, new)


def _into_index(level: int, sample: Any, new: Any) -> Sample:
    levels = [sample.index.get_level_values(i) for i in range(sample.index.nlevels)]
    levels[level] = pd.Index(new, name=levels[level].name)
    return sample.set_axis(levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels))


def _accepts(statistic: Statistic, place: int, put: Put, n_reruns: int, new_ids: Any) -> bool:
    """Whether the statistic is the same with these ids."""
    values = list(statistic.samples.values)
    values[place] = put(values[place], new_ids)
    found = statistic.try_on(values)
    if found is None or agree(found, statistic.estimate):
        return found is not None
    # A statistic that draws random numbers, as in imputing, changes a little with any ids.
    reruns = [statistic.try_on(statistic.samples.values) for _ in range(n_reruns)]
    with np.errstate(invalid="ignore"):
        noise = np.ptp([statistic.estimate, *(run for run in reruns if run is not None)], axis=0)
        return bool(np.isclose(found, statistic.estimate, rtol=1e-9, atol=5 * noise).all())

"""A standard error inside every resample, for a studentized interval that is asked for by name."""

import copy
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from helpers.core.arguments import Floats
from helpers.core.batches import Progress
from helpers.core.calling import Function
from helpers.core.samples import Batch, Samples
from helpers.core.statistic import Statistic
from helpers.core.units import Units
from helpers.intervals.findings import Errors
from helpers.intervals.known import by_name
from helpers.resampling.jackknife import MAX_JACKKNIFE_CELLS, leave_out, variance


def errors_in_resamples(
    statistic: Statistic,
    units: Units | None,
    same_resamples: Callable[[], Iterable[Sequence[Batch]]],
    n_resamples: int,
    standard_error: Function | None,
) -> list[Errors]:
    """Draw the resamples again, and find each one's standard error, for each entry."""
    data = statistic.samples
    error_of = _error_function(statistic, units, n_resamples, standard_error)
    replicates = []
    errors = []
    with Progress(n_resamples, "resample") as progress:
        for resamples in same_resamples():
            errors.append(error_of(copy.deepcopy(resamples)))  # either function may spoil them
            replicates.append(statistic(resamples, progress.advance))
    of_data = error_of(data.take([np.arange(n)[None] for n in data.sizes]))[0]
    columns = (np.concatenate(replicates).T, np.concatenate(errors).T)
    return list(map(Errors, statistic.estimate, of_data, *columns))


def _error_function(
    statistic: Statistic, units: Units | None, n_resamples: int, standard_error: Function | None
) -> Callable[[Sequence[Batch]], Floats]:
    data = statistic.samples
    if standard_error is not None:
        errors = Statistic(standard_error, data)
        if errors.estimate.shape != statistic.estimate.shape or not (errors.estimate >= 0).all():
            raise ValueError("standard_error must give one positive number for each estimate.")
        return errors
    if (known := by_name(statistic)) and (by_formula := known.standard_error):
        return lambda resamples: by_formula(*resamples)[:, None]
    if units is None or n_resamples * len(units) * data.n_cells > MAX_JACKKNIFE_CELLS:
        raise ValueError(
            "A jackknife inside every resample would take too long for this many rows. "
            "Pass a standard_error function, or use the default interval."
        )
    return partial(_by_jackknife, statistic, units)


def _by_jackknife(statistic: Statistic, units: Units, resamples: Sequence[Batch]) -> Floats:
    variances = []
    for values in zip(*resamples, strict=True):
        resample = Samples(list(values), statistic.samples.paired)
        with np.errstate(invalid="ignore"):
            variances.append(variance(units.split(leave_out(statistic, resample, units))))
    return np.sqrt(variances)

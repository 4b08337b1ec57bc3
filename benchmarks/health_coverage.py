"""How often the default intervals miss the truth and find an effect, beside the usual formula."""

import warnings

import numpy as np

import helpers as hp
from benchmarks.cohort_studies import COHORTS
from benchmarks.health_studies import STUDIES
from benchmarks.measuring import heading, row

N_STUDIES = 2000
N_COHORTS = 1000
N_RESAMPLES = 1000


def measure(study, n_studies):
    """The truths, and the ends by the user's own function, by the built-in and by the formula."""
    for_data, for_resamples = np.random.default_rng(1).spawn(2)
    options = {"n_resamples": N_RESAMPLES, "rng": for_resamples}

    def own(*samples):
        result = hp.bootstrap(*samples, statistic=study.statistic, **study.options, **options)
        return result.interval()

    def built_in(*samples):
        return study.built_in(*samples, **options) if study.built_in else (np.nan, np.nan)

    ends = np.empty((n_studies, 3, 2))
    truths = np.empty(n_studies)
    with warnings.catch_warnings(action="ignore"):
        for i in range(n_studies):
            samples, truths[i] = study.draw(for_data)
            ends[i] = [tuple(method(*samples)) for method in (own, built_in, study.formula)]
    return truths, ends.transpose(1, 2, 0)


def cells(truths, ends, null):
    """Coverage with the misses below and above the truth, and then the power."""
    low, high = ends
    if np.isnan(low).all():
        return "", ""
    shares = [(low <= truths) & (truths <= high), high < truths, low > truths]
    covers = "{:.1f} ({:.1f}, {:.1f})".format(*100 * np.mean(shares, axis=1))
    return covers, "" if null is None else f"{100 * np.mean(low > null):.0f}"


def main():
    columns = ("Own function", "finds", "Built in", "finds", "Formula", "finds", "Which formula")
    for studies, n_studies in (STUDIES, N_STUDIES), (COHORTS, N_COHORTS):
        heading("Covers, % (too low, too high)", *columns)
        for name, study in studies.items():
            truths, every = measure(study, n_studies)
            found = [cell for ends in every for cell in cells(truths, ends, study.null)]
            row(name, *found, study.formula_name)

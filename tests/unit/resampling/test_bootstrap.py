import numpy as np
import pytest
from pytest import approx

import helpers as hp
from helpers.intervals.influence import Influence
from tests.unit.resampling.cases import MICE, columns, summary

X = np.array([3.0, 1, 4, 1, 5, 9, 2, 6, 5, 3])


B = 20_000  # the size of run that the stored tolerances are for


def beyond_30_weeks(weeks, relapsed, axis=-1):
    survival = np.ones(weeks.shape[:-1])
    for week in np.unique(weeks[weeks <= 30]):
        at_risk = np.maximum((weeks >= week).sum(axis), 1)
        survival *= 1 - ((weeks == week) * relapsed).sum(axis) / at_risk
    return survival


def test_undefined_replicates_are_counted():
    with pytest.warns(hp.ResamplingWarning, match="undefined in"):
        result = hp.bootstrap([0, 0, 1, 2], statistic=lambda x: 1 / float(x.sum()), rng=1)
    assert result.n_undefined + len(result.replicates) == 10_000
    assert result.n_undefined == approx(10_000 / 16, abs=120)


def test_a_minimum_is_warned_of():
    with pytest.warns(hp.ResamplingWarning, match="No resample gave a value below"):
        hp.bootstrap(X, statistic=np.min, rng=1)


def test_population_correlation(agrees):
    agrees(
        "law_population",
        {"correlation": hp.correlation(*columns("law_school_population", "lsat", "gpa"))},
    )


def test_two_groups(agrees):
    options = {"statistic": hp.mean_difference, "paired": False}
    result = hp.bootstrap(*MICE, **options, n_resamples=B, rng=1)
    agrees("mouse_difference_bootstrap_95", summary(result, 0.95))
    jackknife = hp.jackknife(*MICE, **options)
    parts = np.split(jackknife.replicates, [7])
    found = {
        "estimate": result.estimate,
        "welch_se": jackknife.standard_error,
        "acceleration": Influence(parts, np.array([7, 9]), 0).acceleration,
    }
    agrees("mouse_difference_ideal", found)


@pytest.mark.filterwarnings("ignore:.*many resamples give exactly zero")
@pytest.mark.filterwarnings("ignore:The events seem few")
def test_censored_times(agrees):
    trial = hp.load_data("leukaemia_remission")
    for name, arm in trial.groupby("group"):
        result = hp.bootstrap(
            arm.remission_weeks,
            arm.relapsed,
            statistic=beyond_30_weeks,
            paired=True,
            n_resamples=B,
            rng=1,
        )
        agrees("leukaemia_survival", {f"{name}_s30": result.estimate})
        agrees("leukaemia_bootstrap", {f"{name}_se": result.standard_error})

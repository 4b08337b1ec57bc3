"""The methods of the resampling course. Use it as `import helpers as hp`."""

import importlib
from typing import Any

from helpers._arguments import ResamplingWarning
from helpers.bootstrap import bootstrap
from helpers.bootstrap_regression import bootstrap_regression
from helpers.coverage import coverage
from helpers.cross_validation import cross_validate
from helpers.datasets import load_data
from helpers.gaussian_process import gaussian_process_bootstrap
from helpers.inverse_cdf import (
    discrete_inverse_cdf,
    empirical_inverse_cdf,
    inverse_cdf_sample,
    numerical_inverse_cdf,
)
from helpers.jackknife import jackknife
from helpers.mediation import mediation
from helpers.model_schemes import Bayesian, Parametric, Smooth
from helpers.permutation import permutation_test
from helpers.power import power_from_pilot
from helpers.quantities import quantities_of_interest
from helpers.reading.table import read_table
from helpers.regression_by_sampling import regression_by_sampling
from helpers.regression_file import write_regression_file
from helpers.regression_streaming import regression_streaming
from helpers.schemes import CircularBlocks, Clusters, MovingBlocks, Scheme, StationaryBlocks
from helpers.simulation import bivariate_normal, sampling_distribution
from helpers.statistics import correlation, mean_difference, welch_t
from helpers.stock import black_scholes_call, expected_share_above, gbm_paths, monte_carlo_call

__all__ = [
    "Bayesian",
    "CircularBlocks",
    "Clusters",
    "MovingBlocks",
    "Parametric",
    "ResamplingWarning",
    "Scheme",
    "Smooth",
    "StationaryBlocks",
    "bivariate_normal",
    "black_scholes_call",
    "bootstrap",
    "bootstrap_regression",
    "correlation",
    "coverage",
    "cross_validate",
    "discrete_inverse_cdf",
    "empirical_inverse_cdf",
    "expected_share_above",
    "gaussian_process_bootstrap",
    "gbm_paths",
    "inverse_cdf_sample",
    "jackknife",
    "load_data",
    "mean_difference",
    "mediation",
    "monte_carlo_call",
    "numerical_inverse_cdf",
    "permutation_test",
    "power_from_pilot",
    "quantities_of_interest",
    "read_table",
    "regression_by_sampling",
    "regression_streaming",
    "sampling_distribution",
    "welch_t",
    "write_regression_file",
]

# These need matplotlib or ipywidgets, which are slow to import, so they load on first use.
_TEACHING = {
    name: module
    for module, names in [
        ("teaching.style", "set_up TRUTH ESTIMATE RESAMPLES INTERVAL"),
        ("teaching.style", "DATA SIMULATED THEORY HIGHLIGHT"),
        ("teaching.plots", "axes panels histogram mark interval_plot band qq_plot"),
        ("teaching.showing", "show"),
        ("teaching.sliders", "slider"),
        ("teaching.exercises", "begin check progress once_answered"),
        ("own_data.analysis", "analyse"),
        ("own_data.form", "analysis_form"),
    ]
    for name in names.split()
}


def __getattr__(name: str) -> Any:
    if name not in _TEACHING:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    return getattr(importlib.import_module(f"helpers.{_TEACHING[name]}"), name)


def __dir__() -> list[str]:
    return sorted([*__all__, *_TEACHING])

"""The claims of lesson 20, checked in its kernel."""

import json

import numpy as np
import pytest

import helpers as hp
from helpers.core.datasets import COURSE_ROOT

entries = json.loads((COURSE_ROOT / "tests/reference/clinical.json").read_text("utf-8"))["entries"]
clinical = {entry["id"]: entry for entry in entries}


def assert_agrees_with_r(entry, n_resamples=None, **found):
    """R's values are exact, or have tolerances for 10,000 resamples."""
    for name, value in found.items():
        tolerance = None
        if n_resamples:
            tolerance = clinical[entry]["tolerance"][name] * np.sqrt(10_000 / n_resamples)
        expected = float(clinical[entry]["values"][name])
        assert value == pytest.approx(expected, abs=tolerance), (entry, name, value)


# One cut-point.
for name, result in {"sensitivity": sensitivity, "specificity": specificity}.items():
    low, high = result.interval()
    found = {name: result.estimate, f"{name}_low": low, f"{name}_high": high}
    assert_agrees_with_r("haemorrhage_accuracy", **found)
assert np.ptp(list(sensitivity.interval())) > np.ptp(list(specificity.interval()))

# The proportion of pairs won is the area under the curve.
for values in s100b, grade, ndka:
    alarms, hits = roc_curve(values)
    assert auc(values, poor) == pytest.approx(-np.trapezoid(hits, alarms))
with pytest.raises(ValueError, match="outcome must be"):
    auc(s100b, poor + 1)
low, high = delong_interval(wins_table(s100b, poor) - wins_table(ndka, poor))
assert_agrees_with_r(
    "haemorrhage_auc",
    s100b=area.estimate,
    difference=auc_difference(s100b, ndka, poor),
    difference_low=low,
    difference_high=high,
)
low, high = area.interval("percentile")
assert_agrees_with_r(
    "haemorrhage_auc_bootstrap",
    10_000,
    s100b_se=area.standard_error,
    s100b_percentile_low=low,
    s100b_percentile_high=high,
)
assert {result.interval().method for result in (area, grade_area, together)} == {"expanded"}

# Two tests: the intervals overlap, and only the paired difference leaves out zero.
assert 0.5 < area.interval().low < grade_area.interval().low < area.interval().high
assert np.percentile(separately, 2.5) < 0 < together.interval().low < 0.02
assert 0.6 < together.standard_error / separately.std() < 0.72
assert list(together.interval()) == pytest.approx(by_delong, abs=0.02)
assert contest["markers agree", "separate resamples"]["coverage"] > 0.98
assert contest["markers disagree", "separate resamples"]["coverage"] < 0.91
for markers in "markers agree", "markers disagree":
    assert contest[markers, "separate resamples"]["typical width"] == pytest.approx(0.24, abs=0.01)
    for method in "whole patients", "DeLong's formula":
        assert abs(contest[markers, method]["coverage"] - 0.95) < 0.02

# The best cut-point.
index = youden(ndka, poor, cut)
assert_agrees_with_r("haemorrhage_cut_point_optimism", 2000, ndka_corrected=corrected)
assert 0.4 < np.mean(by_luck) / index < 0.6
assert 0.28 < 1 - corrected / index < 0.4
assert really < mended < (looks + really) / 2
assert best_cut(s100b, poor) == 0.22

# Agreement and repeatability.
names = ["lower_limit", "bias", "upper_limit"]
assert_agrees_with_r(
    "peak_flow_agreement", icc=repeatability.estimate, **dict(zip(names, agreement(gap)))
)
people = by_people.interval("percentile")
for name, error, low, high in zip(names, by_people.standard_error, people.low, people.high):
    found = {f"{name}_se": error, f"{name}_percentile_low": low, f"{name}_percentile_high": high}
    assert_agrees_with_r("peak_flow_agreement_bootstrap", 4000, **found)
assert_agrees_with_r(
    "peak_flow_agreement_bootstrap",
    1000,
    icc_percentile_low=repeatability.interval("percentile").low,
    icc_percentile_high=repeatability.interval("percentile").high,
)
rows = by_rows.interval("percentile")
assert ((people.high - people.low) / (rows.high - rows.low))[1:] == pytest.approx(1.25, abs=0.1)
for n in 17, 100:
    methods = ["rows, percentile", "people, percentile", "people, jackknife t"]
    assert np.all(np.diff([limit_coverage[n, method] for method in methods]) > 0)
assert limit_coverage[17, "people, percentile"] < 0.89 < limit_coverage[100, "people, percentile"]
readings = hp.load_data("peak_flow").groupby("person")["mini_wright_l_min"]
assert round(np.sqrt(readings.var().mean())) == 20

# The standard tools. An end of an interval has a Monte Carlo error of 2.7 SEs / sqrt(resamples).
assert grade_minus_s100b(*by_outcome) == pytest.approx(together.estimate)
allowed = 4 * 2.7 * together.standard_error * np.sqrt(1 / 1000 + 1 / 10_000)
assert list(by_scipy.confidence_interval) == pytest.approx(
    list(together.interval("percentile")), abs=allowed
)
assert [in_r["grade"], in_r["s100b"], in_r["low"], in_r["high"]] == pytest.approx(
    [grade_area.estimate, area.estimate, *by_delong], abs=0.0005
)
assert np.mean(by_delong) == pytest.approx(together.estimate)

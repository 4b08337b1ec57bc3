"""The claims of lesson 18, checked in its kernel."""

import json

import numpy as np
import pytest

import helpers as hp
from helpers.core.datasets import COURSE_ROOT

entries = json.loads((COURSE_ROOT / "tests/reference/clinical.json").read_text("utf-8"))["entries"]
clinical = {entry["id"]: entry for entry in entries}


def agrees_with_r(entry, n_resamples, **found):
    """R's tolerances are for 10,000 resamples."""
    tolerances = clinical[entry].get("tolerance") or clinical[entry]["tolerance_if_simulated"]
    return all(
        abs(value - clinical[entry]["values"][name])
        < tolerances[name] * np.sqrt(10_000 / n_resamples)
        for name, value in found.items()
    )


# Pancreatitis. R's score interval for the difference is Miettinen and Nurminen's, a close relative.
risks = clinical["pancreatitis_risks"]["values"]
assert risk_difference(trial) == pytest.approx(risks["difference"])
assert list(difference.interval()) == pytest.approx(
    [risks["difference_low"], risks["difference_high"]], abs=0.001
)
assert [ratio.estimate, *ratio.interval()] == pytest.approx(
    [risks["ratio"], risks["ratio_low"], risks["ratio_high"]], rel=1e-4
)
assert [round(-1000 * difference.estimate), round(risks["nnt"])] == [78, 13]
assert by_site["risk"]["michigan"] > 2 * by_site["risk"]["indiana"]
assert shuffled.groupby("site")["treated"].sum().equals(trial.groupby("site")["treated"].sum())
assert test.pvalue == pytest.approx(
    clinical["pancreatitis_stratified_test"]["values"]["p_two_sided_doubled"]
)
assert agrees_with_r("pancreatitis_difference_by_site", 2000, se=within_sites.standard_error)
assert list(within_sites.interval()) == pytest.approx(list(difference.interval()), abs=0.005)

# The schools.
assert [len(students), len(schools), schools["pair"].nunique()] == [3821, 39, 19]
assert round(1000 * by_school.estimate) == 47
assert by_student.pvalue == pytest.approx(
    clinical["school_student_test"]["values"]["p_two_sided_doubled"]
)
assert agrees_with_r("school_cluster_test_pooled", 4999, p_two_sided_doubled=by_school.pvalue)
assert 3 < by_school.replicates.std() / by_student.replicates.std() < 4
assert agrees_with_r("school_cluster_bootstrap", 2000, pairs_se=pairs.standard_error)
assert agrees_with_r("school_cluster_bootstrap", 10_000, students_se=singly.standard_error)
assert round(3821 * (singly.standard_error / pairs.standard_error) ** 2, -2) == 400
assert pairs.interval().method == "expanded"
assert -pairs.interval().high / 2 < pairs.interval().low < 0 < 0.1 < pairs.interval().high

# The real trial's intracluster correlation, by analysis of variance, is close to 0.1.
sizes = schools["students"]
between = np.sum(sizes * (schools["outcome"] - students["outcome"].mean()) ** 2) / 38
within = np.sum(sizes * schools["outcome"] * (1 - schools["outcome"])) / (3821 - 39)
typical_size = (3821 - np.sum(sizes**2) / 3821) / 38
assert abs((between - within) / (between + (typical_size - 1) * within) - 0.1) < 0.03

# Trials with no effect, and what the slider is said to show.
assert rejected["shuffle students"] > 0.5
assert abs(rejected["shuffle schools"] - 0.05) < 0.015
assert abs(rejected["t test of schools"] - 0.05) < 0.015
independent, small, large = (
    trials_with_no_effect(*setting)[1]["shuffle students"]
    for setting in [(0, 100), (0.01, 10), (0.01, 100)]
)
assert independent < 0.06
assert small < 0.08
assert round(large / 0.05) == 3

# The men.
assert len(men) == 126
assert np.percentile(nnts, 2.5) < -1 < 1 < np.percentile(nnts, 97.5)
assert fall.interval().low < 0 < -difference.estimate < fall.interval().high

# The interval from a test, and the pairs' small part in it.
assert agrees_with_r(
    "school_inverted_interval", 1999, shift_low=inverted.low, shift_high=inverted.high
)
assert -0.15 < inverted.low < -0.05 < 0.15 < inverted.high < 0.25
unpaired = hp.permutation_test(*rates.values(), paired=False, rng=1)
assert abs(unpaired.pvalue - school_test.pvalue) < 0.1

# Standardisation.
assert adjusted.estimate == pytest.approx(
    clinical["pancreatitis_standardised"]["values"]["difference"]
)
assert agrees_with_r(
    "pancreatitis_standardised_bootstrap", 1000, difference_se=adjusted.standard_error
)
assert adjusted.standard_error == pytest.approx(within_sites.standard_error, rel=0.08)

# The standard tools. An end of an interval has a Monte Carlo error of 2.7 SEs / sqrt(resamples).
assert list(newcombe) == pytest.approx(list(difference.interval()))
assert by_formula.pvalue == pytest.approx(test.pvalue, abs=0.001)
assert in_r["p"] == pytest.approx(test.pvalue, abs=0.00005)
assert in_r["difference"] == pytest.approx(pairs.estimate, abs=0.00005)
assert difference_in_pairs(np.arange(19)) == pytest.approx(pairs.estimate)
allowed = 4 * 2.7 * pairs.standard_error * np.sqrt(1 / 2000 + 1 / 10_000)
for low, high in by_scipy.confidence_interval, (in_r["low"], in_r["high"]):
    assert [low, high] == pytest.approx(list(pairs.interval("percentile")), abs=allowed)
    assert pairs.interval().low < low < high < pairs.interval().high

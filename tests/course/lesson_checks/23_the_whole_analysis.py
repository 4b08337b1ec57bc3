"""The claims of lesson 23, checked in its kernel."""

import json

import numpy as np
import pytest

from helpers.core.datasets import COURSE_ROOT

entries = json.loads((COURSE_ROOT / "tests/reference/clinical.json").read_text("utf-8"))["entries"]
clinical = {entry["id"]: entry for entry in entries}


def agrees_with_r(entry, **found):
    """R's tolerances are for 10,000 resamples, and the lesson draws 2,000."""
    return all(
        abs(value - clinical[entry]["values"][name])
        < clinical[entry]["tolerance"][name] * np.sqrt(5)
        for name, value in found.items()
    )


# The gum trial.
assert {"complete_cases": complete.estimate, "imputed": inside.estimate} == pytest.approx(
    clinical["gum_imputation"]["values"]
)
assert once.estimate == pytest.approx(inside.estimate)
assert agrees_with_r(
    "gum_imputation_bootstrap", inside_se=inside.standard_error, once_se=once.standard_error
)
assert gaps["women"]["treated", "missing"] > gaps["women"]["control", "missing"]
assert gaps["mean bleeding before"].idxmax() == ("treated", "missing")
assert once.standard_error / complete.standard_error == pytest.approx(5 / 6, abs=0.04)
assert 659 * (complete.standard_error / once.standard_error) ** 2 > 659 + 200
assert inside.standard_error > (once.standard_error + complete.standard_error) / 2
assert inside.interval().method == "expanded"
assert regression.params.iloc[1] > -25  # so 25 points take away the whole benefit
assert regression.bse.iloc[1] < 0.9 * inside.standard_error
assert round(pessimistic.estimate) == -17
assert pessimistic.interval().high < -10

# The known truth, and what the slider is said to show.
assert len(smokers) == 1552
assert np.mean(np.where(ages >= 45, 0.7, 0.3)) == pytest.approx(0.5, abs=0.05)
assert contest["coverage"]["filled inside"] == pytest.approx(0.95, abs=0.02)
assert contest["coverage"][["complete cases", "filled once"]].max() < 0.8
assert contest["bias"]["complete cases"] < -2
assert contest["bias"][["filled once", "filled inside"]].abs().max() < 0.4
fewer_lost = score(studies_with_gaps(0.3, "older people"))
growth = contest["typical width"] / fewer_lost["typical width"]
assert growth["filled once"] < 1 < growth["filled inside"]
by_chance = score(studies_with_gaps(0.7, "anyone"))["coverage"]
assert by_chance["complete cases"] == pytest.approx(by_chance["filled inside"], abs=0.02)
assert score(studies_with_gaps(0.7, "high pressures"))["coverage"].max() < 0.5

# The simulation's short cut gives the mean of a filled sample.
some_seen = np.arange(len(ages)) % 3 == 0
line = np.polyfit(ages[some_seen], pressures[some_seen], 1)
assert np.where(some_seen, pressures, np.polyval(line, ages)).mean() == pytest.approx(
    np.polyval(line, ages.mean())
)

# Costs.
truth = clinical["simulated_costs_truth"]["values"]
net_benefits = 20_000 * gains - spending
assert abs(net_benefits.mean() - truth["net_benefit"]) < 4 * truth["net_benefit_se"] / np.sqrt(2000)
assert net_benefits.std() == pytest.approx(truth["net_benefit_se"], rel=0.06)
assert net.interval().low < truth["net_benefit"] < 0 < net.interval().high
assert list(np.round([net.estimate, *net.interval()], -2)) == [-500, -1400, 400]
assert 0.4 < np.mean(icers < 20_000) < 0.5
assert round(dearer_and_worse.mean(), 1) == 0.3
assert misled["ICER under £20,000"] == pytest.approx(0.5, abs=0.05)
assert misled["net benefit above zero"] < 0.25
assert t_coverage == pytest.approx(0.95, abs=0.015)

# The survey.
by_design = clinical["survey_prevalence"]["values"]
assert [prevalence(survey), prevalence(units)] == pytest.approx([by_design["weighted"]] * 2)
assert survey_formula == pytest.approx(by_design["se"])
assert agrees_with_r(
    "survey_bootstrap", rescaled_se=np.std(rescaled), naive_se=areas.standard_error
)
assert areas.standard_error < people.standard_error < survey_formula
assert national.high - national.low > 2 * 1.96 * survey_formula
assert [round(100 * national.low), round(100 * national.high)] == [12, 15]

# The standard tools. From B resamples, an SE has a Monte Carlo error of SE / sqrt(2B), and an end
# of an interval one of 2.7 SEs / sqrt(B). Two runs of 2,000 are compared.
assert fill_and_compare(*arms) == pytest.approx(inside.estimate)
assert in_r["estimate"] == pytest.approx(inside.estimate, abs=0.005)
for error in by_scipy.standard_error, in_r["se"]:
    assert error == pytest.approx(inside.standard_error, rel=4 / np.sqrt(2000))
allowed = 4 * 2.7 * inside.standard_error * np.sqrt(2 / 2000)
for ends in by_scipy.confidence_interval, (in_r["low"], in_r["high"]):
    assert list(ends) == pytest.approx(list(inside.interval("percentile")), abs=allowed)
assert list(inside.interval()) == pytest.approx(list(inside.interval("percentile")), abs=0.1)

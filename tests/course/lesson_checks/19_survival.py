"""The claims of lesson 19, checked in its kernel."""

import json

import numpy as np
import pytest
from scipy import stats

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


# The curve by hand.
assert kaplan_meier(weeks, relapsed)[1][:3] == pytest.approx(np.cumprod([10 / 11, 9 / 10, 7 / 8]))
assert round(survival_at(weeks, relapsed, 40), 2) == 0.37
assert weeks[relapsed == 0].tolist() == [13, 28, 45, 161]
assert [weeks[5], relapsed[5]] == [28, 0]
for statistic in five_year_survival, median_survival, restricted_mean:
    with pytest.raises(ValueError, match="status must be"):
        statistic(days, died + 1)
with pytest.raises(ValueError, match="status must be"):
    observed_minus_expected(table.assign(died=table["died"] + 1))
for n in range(2, 60, 2):  # an exact half counts, whatever the rounding
    assert median_survival(np.arange(1, n + 1), np.ones(n)) == n / 2

# The slider.
for percent in 25, 50, 75:
    time, status = study_with_leavers(percent, "anyone")
    assert abs(survival_at(time, status, 4) - np.exp(-1)) < 0.04
    assert max(np.mean(time > 4), np.mean(time[status == 1] > 4)) < np.exp(-1) - 0.04
    assert survival_at(*study_with_leavers(percent, "the sickest"), 4) > np.exp(-1) + 0.04

# The colon cancer trial.
for name, arm in colon.groupby("treatment"):
    pair = arm["follow_up_days"].to_numpy(), arm["died"].to_numpy()
    found = {
        f"{name}_survival": five_year_survival(*pair),
        f"{name}_restricted_mean": restricted_mean(*pair),
        f"{name}_median": median_survival(*pair),
    }
    assert_agrees_with_r("colon_kaplan_meier", **found)
greenwood = clinical["colon_kaplan_meier"]["values"]["levamisole_fluorouracil_survival_se"]
assert alive.standard_error == pytest.approx(greenwood, rel=0.08)
assert_agrees_with_r(
    "colon_median_bootstrap", 4000, share_not_reached=np.isinf(medians.replicates).mean()
)
assert list(medians.interval("percentile")) == [2725, np.inf]
assert np.percentile(finite, 97.5) == 2725
assert survival_at(days[treated], died[treated], 2725) > 0.5
low, high = gain.interval("percentile")
assert_agrees_with_r(
    "colon_restricted_mean_bootstrap",
    4000,
    se=gain.standard_error,
    percentile_low=low,
    percentile_high=high,
)
assert round(gain.estimate) == 111
assert gain.interval().method == alive.interval().method == "expanded"

# The simulation's quick routes give the lesson's curve, and the textbook's standard errors.
time, status = simulate_arm(60, 1096, 2192, np.random.default_rng(0))
copies = draw_copies(60, 1, np.random.default_rng(0))
resample = np.repeat(time, copies[0]), np.repeat(status, copies[0])
assert curves_from(copies, status)[0] == pytest.approx(survival_at(*resample, time))
order = np.lexsort([-died[treated], days[treated]])
survival, mean, median = by_formula(days[treated][order], died[treated][order])
assert median[1] == np.inf
assert_agrees_with_r(
    "colon_kaplan_meier",
    levamisole_fluorouracil_survival_se=np.ptp(np.log(survival)) / 3.92 * alive.estimate,
    levamisole_fluorouracil_restricted_mean=mean.mean(),
    levamisole_fluorouracil_restricted_mean_se=np.ptp(mean) / 3.92,
    levamisole_fluorouracil_median_low=median[0],
)
assert 0.87 < coverage.pop(("median", "bootstrap, infinities dropped")) < 0.92
assert all(abs(held - 0.95) < 0.02 for held in coverage.values())

# The log-rank test.
for drug, test in tests.items():
    found = {
        f"{drug}_observed_minus_expected": test.estimate,
        f"{drug}_chi_square": log_rank_chi_square(drug),
    }
    assert_agrees_with_r("colon_log_rank", **found)
    assert_agrees_with_r("colon_log_rank_permutation", 3999, **{drug: test.pvalue})
    assert abs(test.pvalue - stats.chi2.sf(log_rank_chi_square(drug), 1)) < 0.04
assert abs(upper_tail - tests["levamisole"].pvalue) < 0.04
assert 0.4 < 2 * (1 - upper_tail) / upper_tail < 0.6

# The band.
multiplier = np.percentile(largest, 95)
assert len(grid) == 55
assert_agrees_with_r(
    "colon_band",
    4000,
    multiplier=multiplier,
    share_inside_pointwise=np.mean(np.array(largest) <= 1.96),
)
in_errors = (band.high - band.low) / 2 / curves.standard_error
assert np.mean(in_errors) == pytest.approx(multiplier, rel=0.05)
assert np.mean(holds["pointwise intervals"]) < 0.8
assert abs(np.mean(holds["simultaneous band"]) - 0.95) < 0.04

# The small trial.
assert small.interval().low < -0.2 < 0.4 < small.interval().high
assert (hp.load_data("leukaemia_remission")["group"] != "maintained").sum() == 12

# Past the end of follow-up, the function repeats the curve's last value.
assert survival_at(weeks, relapsed, 1000) == kaplan_meier(weeks, relapsed)[1][-1]

# Censoring the deaths overstates relapse. At equal rates, half of the patients ever relapse.
relapse, death = np.random.default_rng(0).exponential(size=(2, 5000))
overstated = 1 - survival_at(np.minimum(relapse, death), relapse < death, 2)
assert np.mean(relapse < death) < 0.55 < 0.8 < overstated

# The standard tools. An end of an interval has a Monte Carlo error of 2.7 SEs / sqrt(resamples).
assert area_between(on_drugs, on_observation) == pytest.approx(gain.estimate)
assert in_r["gain"] == pytest.approx(gain.estimate, abs=0.05)
allowed = 4 * 2.7 * gain.standard_error / np.sqrt(4000)
assert [in_r["low"], in_r["high"]] == pytest.approx(list(gain.interval()), abs=allowed)
assert list(by_scipy.confidence_interval) == pytest.approx(
    list(gain.interval()), abs=allowed * np.sqrt(1 + 4000 / 2000)
)
assert list(gain.interval()) == pytest.approx(list(gain.interval("percentile")), abs=2)
by_arm = [
    stats.CensoredData.right_censored(follow_up[rows], censored[rows])
    for rows in (on_drugs, on_observation)
]
assert stats.logrank(*by_arm).statistic ** 2 == pytest.approx(
    log_rank_chi_square("levamisole_fluorouracil")
)

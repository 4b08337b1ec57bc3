"""The claims of lesson 22, checked in its kernel."""

import json

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy import stats

from helpers.core.datasets import COURSE_ROOT

entries = json.loads((COURSE_ROOT / "tests/reference/clinical.json").read_text("utf-8"))["entries"]
clinical = {entry["id"]: entry for entry in entries}

# R pools the two variances, which changes little in arms of 117 and 116.
t_tests = clinical["licorice_t_tests"]["values"]
assert observed == pytest.approx(stats.ttest_ind(licorice, sugar, equal_var=False).statistic)
assert observed == pytest.approx([t_tests[f"t_{name}"] for name in outcomes], rel=0.005)
assert holm == pytest.approx([t_tests[f"holm_{name}"] for name in outcomes], abs=0.001)
for entry, found in [
    (clinical["licorice_max_t_single_step"], max_t),
    (clinical["licorice_max_t_step_down"], step_down),
    (clinical["licorice_max_t_step_down"], by_hand),
    (clinical["licorice_simultaneous"], [multiplier, np.mean(worst <= 1.96)]),
]:
    assert list(entry["values"]) in (list(outcomes), ["multiplier", "share_inside_pointwise"])
    for name, value in zip(entry["values"], found, strict=True):
        assert abs(value - entry["values"][name]) < entry["tolerance"][name], name

# Eight outcomes pass unadjusted, and the same six pass every adjustment.
assert np.all(observed < 0)
assert np.sum(raw < 0.05) == np.sum(np.abs(observed) > 1.97) == 8
six = [name == "cough_extubation" or "pain" in name for name in outcomes]
for adjusted in bonferroni, holm, max_t, step_down, by_hand:
    assert list(np.less(adjusted, 0.05)) == six
assert list(together.high < 0) == six
assert np.sum(np.less(max_t, bonferroni)) > 5
assert np.mean(bonferroni - holm) > 3 * np.mean(holm - step_down) > 0
assert round(np.mean(largest > 1.97), 1) == 0.3
assert round(np.mean(worst <= 1.96), 1) == 0.7
assert np.mean((together.high - together.low) / (separate.high - separate.low)) == pytest.approx(
    1.4, abs=0.07
)
assert outcomes[5] == "throat_pain_30_min"

# The known truth. The quick t of the simulation is the lesson's own.
assert t_for_each_deal(scores, treated[None].astype(float))[0] == pytest.approx(np.abs(observed))
alarms = contest["any false alarm"]
power = contest["finds the real effect"]
assert alarms["Bonferroni"] < alarms["max-T"] == pytest.approx(0.05, abs=0.012)
assert 0 < power["max-T"] - power["Bonferroni"] < (power["unadjusted"] - power["max-T"]) / 4


def bars_of_slider(**settings):
    many_outcomes(**settings)
    lines = plt.gca().lines
    plt.close()
    return [line.get_xdata()[0] for line in lines], lines[0].get_label()


(usual, by_max_t, by_bonferroni), label = bars_of_slider(n_outcomes=100)
assert "99." in label
assert by_max_t == pytest.approx(by_bonferroni, abs=0.04)
(usual, by_max_t, by_bonferroni), _ = bars_of_slider(correlation=0.3)
assert by_bonferroni - by_max_t < 0.08
(usual, by_max_t, by_bonferroni), _ = bars_of_slider(correlation=0.99)
assert by_max_t - usual < (by_bonferroni - usual) / 3

# The standard tools, within rounding and four Monte Carlo errors of a proportion.
assert welch.pvalue == pytest.approx(raw)
assert by_holm == pytest.approx(holm)
assert [in_r["unadjusted"], in_r["holm"]] == pytest.approx([raw[0], holm[0]], abs=0.0005)
for theirs, ours, n_shuffles in [
    (cough_p, max_t[0], 1999),
    (in_r["max_t"], max_t[0], 9999),
]:
    error = np.sqrt(ours * (1 - ours) * (1 / n_shuffles + 1 / 9999))
    assert abs(theirs - ours) < 0.0005 + 4 * error

"""The claims of lesson 16, checked in its kernel."""

import json

import numpy as np

import helpers as hp
from helpers.core.datasets import COURSE_ROOT

# The effects, their standard errors and their percentile intervals are R's.
entries = json.loads((COURSE_ROOT / "tests/reference/clinical.json").read_text("utf-8"))["entries"]
reference = {entry["id"]: entry for entry in entries}
effects = reference["gum_mediation"]["values"]
resampled = reference["gum_mediation_bootstrap"]
low, high = adjusted.interval("percentile")
for name, route in zip(["plaque", "calculus", "direct", "total"], routes):
    assert np.isclose(adjusted.estimate[route], effects[name])
    assert np.isclose(unadjusted.estimate[route], effects[f"unadjusted_{name}"])
    ours = {"se": adjusted.standard_error, "percentile_low": low, "percentile_high": high}
    for quantity, values in ours.items():
        key = f"{name}_{quantity}"
        assert abs(values[route] - resampled["values"][key]) < resampled["tolerance"][key], key

# The women who are left out.
left_out = everyone.drop(gums.index)["treatment"].value_counts()
assert [left_out["during_pregnancy"], left_out["after_delivery"]] == [116, 86]

# One mediator by hand agrees with helpers, and shrinks when plaque joins it.
alone = hp.mediation(
    gums, exposure="treated", mediators="calculus", outcome="bleeding", n_resamples=2000, rng=1
)
assert np.allclose(alone.estimate[["via calculus", "direct"]], [a * b, direct])
assert np.isclose(a * b + direct, slope(bleeding, treated))
assert np.isclose(np.std(replicates), alone.standard_error["via calculus"], rtol=0.08)
assert a * b < unadjusted.estimate["via calculus"]

# Three quarters seem mediated, and then half. Whole numbers that the prose quotes.
for result, proportion in [(unadjusted, 0.75), (adjusted, 0.5)]:
    assert abs(result.estimate["total indirect"] / result.estimate["total"] - proportion) < 0.02
assert 1.8 < adjusted.estimate["direct"] / unadjusted.estimate["direct"] < 2
quoted = {"via calculus": [-11.5, -6], "via plaque": [-5.3, -2], "plaque minus calculus": [1, 9]}
for route, ends in quoted.items():
    assert np.allclose([end[route] for end in adjusted.interval()], ends, atol=0.5)

# The first slider: only the adjusted interval holds the truth, at any size.
for women in (600, 2400):
    ignored, held = analyse_twice(0.75, women).values()
    assert ignored[1] < -4
    assert held[0] < -4 < held[1]
assert np.allclose(*analyse_twice(0, 600).values(), atol=0.4)

# Sobel's formula does well in the large trial, and fails in the small ones.
assert np.allclose(sobel, [end["via calculus"] for end in adjusted.interval()], atol=0.35)
assert abs(first.tvalues["treated"]) > 15
by_formula = contest.loc["Sobel"]
lopsided = contest.drop("Sobel")
assert by_formula["coverage"] < 0.925
assert by_formula["too low"] > 10 * by_formula["too high"]
assert np.allclose(lopsided["coverage"], 0.95, atol=0.02)
assert np.all(lopsided["typical width"] > by_formula["typical width"])
assert np.all(lopsided["power"].between(2 * by_formula["power"], 0.25))

# The news story.
assert p_values["total effect"] > 0.05 > max(p_values["a"], p_values["b"])
assert np.allclose(story.interval().low.iloc[:2], 0, atol=0.02)
assert story.interval().low["total indirect"] > 0.05

# With the true correlation, the correction recovers a simulated trial's indirect effect.
simulated = confounded_trial(1, 20_000, np.random.default_rng(1))
assert corrected_indirect(simulated, [], 0) < -10
assert abs(corrected_indirect(simulated, [], 0.5) + 4) < 0.5

# The slope b in each group by itself.
own_slopes = [
    slope(arm["bleeding"], *arm[[*baselines, "plaque", "calculus"]].to_numpy().T)
    for _, arm in gums.groupby("treated")
]
assert np.round(own_slopes).tolist() == [5, 16]

# SciPy and R. An end from 2,000 resamples differs from ours by about 0.09.
plain = [end["via calculus"] for end in adjusted.interval("percentile")]
assert np.allclose(plain, [end["via calculus"] for end in adjusted.interval()], rtol=0, atol=0.05)
assert np.isclose(via_calculus(all_rows), adjusted.estimate["via calculus"])
assert np.allclose(by_scipy.confidence_interval, plain, rtol=0, atol=0.27)
assert abs(in_r["indirect"] - adjusted.estimate["via calculus"]) < 0.05
assert np.allclose([in_r["low"], in_r["high"]], plain, rtol=0, atol=0.27 + 0.05)

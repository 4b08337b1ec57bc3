"""The claims of lesson 17, checked in its kernel."""

import contextlib
import io

import numpy as np
from scipy import stats

import helpers as hp

# The untidy file holds the course's births, and three codes erase their difference.
assert np.allclose(1000 * weight, hp.load_data("low_birth_weight").birth_weight_g)
assert abs(miscoded[smoked].mean() - miscoded[~smoked].mean()) < 0.1 * abs(analysis.result.estimate)

# The code that is shown gives the same replicates, and SciPy the same standard error.
rerun = {}
with contextlib.redirect_stdout(io.StringIO()):
    exec(analysis.code, rerun)
assert np.array_equal(rerun["result"].replicates, analysis.result.replicates)
assert rerun["p"] == analysis.pvalue
samples = weight[smoked], weight[~smoked]
by_scipy = stats.bootstrap(samples, hp.mean_difference, method="percentile", rng=1)
assert np.isclose(by_scipy.standard_error, analysis.result.standard_error, rtol=0.05)

# The whole numbers in the paragraph for the paper.
assert [round(1000 * sample.mean()) for sample in samples] == [2772, 3056]
grams = [-1000 * value for value in (analysis.result.estimate, *analysis.result.interval())]
assert np.round(grams).tolist() == [284, 487, 78]

# The trial: 7 or 8 fewer cases in 100, a risk roughly halved, and neither interval holds no effect.
difference, ratio = prevention.summary.xs("resampling", level="method").itertuples()
assert -0.08 < difference.estimate < -0.07
assert 0.45 < ratio.estimate < 0.6
assert difference.high < 0
assert ratio.high < 1

# Resampling rows fails. Resampling patients is within Monte Carlo error of 95%, and twice as wide.
assert coverage["Rows"] < 0.75
assert abs(coverage["Patients"] - 0.95) < 2 * np.sqrt(0.95 * 0.05 / 200)
widths = [np.mean([high - low for low, high in intervals]) for intervals in (by_row, by_patient)]
assert widths[1] > 2 * widths[0]

# Only the white mothers' babies can be told from the others.
assert by_race.pvalue < 0.05
assert (by_race.summary.xs("resampling", level="method").high < 0).tolist() == [False, True, True]

# "About four in every ten" searches find something, and the adjustment removes our finding.
assert round(10 * np.mean(smallest < 0.05)) == 4
assert found.min() < 0.05 < adjusted

# Low birth weights are over-represented.
assert (weight < 2.5).sum() == 59

# SciPy and R. Between two runs, an end differs by about 4 g and the p-value by about 0.0018.
plain = 1000 * np.array([*analysis.result.interval("percentile")])
assert np.allclose(plain, 1000 * np.array([*analysis.result.interval()]), rtol=0, atol=5)
assert np.allclose(resampled.confidence_interval, plain, rtol=0, atol=12)
assert abs(permuted.pvalue - analysis.pvalue) < 0.0054
assert in_r["difference"] == round(1000 * analysis.result.estimate)
assert np.allclose([in_r["low"], in_r["high"]], plain, rtol=0, atol=12.5)
assert abs(in_r["p"] - analysis.pvalue) < 0.0054 + 0.0005

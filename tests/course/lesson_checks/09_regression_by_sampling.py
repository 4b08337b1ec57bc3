"""The claims of lesson 9, checked in its kernel."""

import numpy as np
import pandas as pd
import statsmodels.api as sm

import helpers as hp


def is_near(coverage, expected, n_studies):
    """Within three Monte Carlo errors."""
    return np.all(abs(coverage - expected) < 3 * np.sqrt(expected * (1 - expected) / n_studies))


# The lesson's fit and statsmodels agree, and the file is gone.
in_statsmodels = sm.OLS.from_formula("y ~ x1 + x2 + x3", pd.DataFrame(sample)).fit()
assert np.allclose(fit(sample), in_statsmodels.params.to_numpy())
assert not path.exists()

# With one seed, the lesson's runs are those of helpers.
own_runs = small_fits(clinic, 20, 50, np.random.default_rng(1))
by_helpers = hp.regression_by_sampling(
    "y ~ x1 + x2 + x3", pd.DataFrame(clinic), runs=20, sample_size=50, combine="average", rng=1
)
assert np.allclose(by_helpers.interval().high, own_runs.mean() + margin_of_error(own_runs))

# The registry. The exact intervals are "about 30 times narrower".
assert np.all(average_error < single_error / 4)
assert np.allclose(fits.std(), 0.1, atol=0.02)
assert np.allclose(margin_of_error(fits), 0.02, atol=0.004)
assert table["holds it"].all()
assert np.allclose(hits / 1000, 0.95, atol=2 * np.sqrt(0.95 * 0.05 / 1000))
assert np.allclose(exact.estimate, known, atol=0.001)
assert 25 < margin_of_error(fits).mean() / (1.96 * exact.standard_error.mean()) < 35

# The curve. The pooled interval is a little short, as the lesson says.
assert np.mean(np.array(small_lines) < true_slope) > 0.5
assert is_near(held.mean(), 1 / 3, 500)
assert abs(np.mean(pooled) - true_slope) < (true_slope - np.mean(averaged)) / 10
assert 0.9 < held_pooled / 500 < 0.95
default = hp.regression_by_sampling("y ~ x", curved, rng=4)
same_rows = np.random.default_rng(4).choice(len(x), size=10_000)
by_hand = sm.OLS(y[same_rows], sm.add_constant(x[same_rows])).fit(cov_type="HC3")
assert np.allclose(
    [default.estimate["x"], default.standard_error["x"]], [by_hand.params[1], by_hand.bse[1]]
)

# The clinics miss on both sides, and as often as theory says.
assert round(2 * stats.norm.cdf(1.96 / widening) - 1, 2) == 0.45
assert is_near(np.mean(from_clinic <= margin), 0.95, 500)
assert is_near(np.mean(from_population <= margin), 0.45, 500)
assert is_near(np.mean(from_population <= widening * margin), 0.95, 500)
assert is_near(below / 500, 0.5, 500)

# The slider: the margin follows the rows read, and the largest setting misses.
many_runs, large_runs, largest = (
    margin_of_error(simulate_slopes(*shape)) for shape in [(400, 25), (25, 400), (400, 400)]
)
assert np.isclose(many_runs, large_runs, rtol=0.25)
assert abs(simulate_slopes(400, 400).mean() - 3) > largest

# The other sections of "Going further".
assert abs(with_t / 1000 - 0.95) < 0.01
assert abs(with_normal / 1000 - 0.918) < 0.01
assert np.allclose(errors * np.sqrt(run_counts), errors[0], rtol=0.2)
assert np.isclose(one_pass, true_slope)
assert covered["nonrobust"] / 500 < 0.4
assert 0.9 < covered["HC3"] / 500 < 0.95
assert by_hand.bse[1] > 3 * by_hand.model.fit().bse[1]

# statsmodels and R. Each draws its own rows, so two slopes differ with an SD of 0.01 × √2.
# An SE from 100 runs has a relative error of 7%, so two of them differ by about 10%.
our_se = fits["x1"].std() / 10
their_slopes = [np.mean(slopes), one_fit.params["x1"], in_r["averaged"], in_r["pooled"]]
their_errors = [se, one_fit.bse["x1"], in_r["averaged_se"], in_r["pooled_se"]]
assert np.allclose(their_slopes, fits["x1"].mean(), rtol=0, atol=3 * 0.01 * np.sqrt(2))
assert np.allclose(their_errors, our_se, rtol=0.3)
assert abs(np.mean(slopes) - one_fit.params["x1"]) < se
assert abs(in_r["averaged"] - in_r["pooled"]) < in_r["pooled_se"]

import pandas as pd
from pytest import approx
from scipy import stats

import helpers as hp


def test_coverage_of_an_interval_whose_coverage_is_known():
    def z_interval(x):
        return x.mean() - 0.5, x.mean() + 1

    result = hp.coverage(stats.norm(), 4, truth=0, method=z_interval, n_samples=5000, rng=1)
    assert (result.too_low, result.too_high) == approx(stats.norm.sf([2, 1]), abs=0.02)
    assert result.coverage + result.too_low + result.too_high == approx(1)
    same_samples = hp.coverage(
        stats.norm(), 4, truth=0, method="normal", n_samples=5000, n_resamples=50, rng=1
    )
    assert same_samples.estimates.tolist() == result.estimates.tolist()


def test_a_method_of_ones_own_on_a_table_has_no_estimates_unless_a_statistic_is_named():
    def population(rng, n):
        return pd.DataFrame({"y": rng.normal(size=n), "arm": "control"})

    options = {"truth": 0, "method": lambda t: (t.y.min(), t.y.max()), "n_samples": 20, "rng": 1}
    assert hp.coverage(population, 10, **options).estimates is None
    named = hp.coverage(population, 10, statistic=lambda t: t.y.max(), **options)
    assert (named.estimates == named.high).all()

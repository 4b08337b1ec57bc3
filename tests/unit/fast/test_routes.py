"""Each faster route against the plain route that it stands in for.

Every comparison also counts the plain route's calls, so it fails if the fast one isn't taken.
"""

import itertools
import platform
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import helpers as hp
from helpers._fast.case_fits import CaseFits
from helpers._fast.moments import RowCounter
from helpers._fast.permutation import subset_sums
from helpers._fast.rows import random_rows
from helpers._fast.triangle import triangle_from_products
from helpers.core.statistic import Statistic
from helpers.intervals.formulas import TEXTBOOK_METHODS
from helpers.models import refitting
from helpers.models.least_squares import LeastSquares
from helpers.permutation import exact_tails
from helpers.resampling.schemes import scheme
from helpers.simulation import coverage
from helpers.simulation.shared_resamples import intervals_of_means

pytestmark = pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")


def written_out(statistic):
    """The same function, for which no route is taken on its name alone."""
    return lambda *samples, axis: statistic(*samples, axis=axis)


def spy_on(monkeypatch, owner, name):
    calls = []
    original = getattr(owner, name)

    def spy(*arguments, **keywords):
        calls.append(arguments)
        return original(*arguments, **keywords)

    monkeypatch.setattr(owner, name, spy)
    return calls


@pytest.fixture
def both_routes(monkeypatch):
    """Run a method with a known function and with a copy. Only the copy may be evaluated."""
    batches = spy_on(monkeypatch, Statistic, "__call__")

    def run(method, statistic, *samples, **options):
        fast = method(*samples, statistic=statistic, **options)
        assert not batches
        monkeypatch.setattr(exact_tails, "find_matches", lambda made_up: [None])
        plain = method(*samples, statistic=written_out(statistic), **options)
        assert batches
        return fast, plain

    return run


def same_distribution(first, second):
    values = np.unique(np.round(np.concatenate([first, second]), 9), return_inverse=True)[1]
    parts = np.split(values, [len(first)])
    counts = [np.bincount(part, minlength=values.max() + 1) for part in parts]
    return stats.chi2_contingency(counts).pvalue > 1e-4


@pytest.mark.parametrize("n", [500, 1025, 2048])
def test_rows_cut_from_words_are_uniform(n, rng):
    rows = random_rows(n, 4001, rng)
    counts = np.bincount(rows.ravel())
    assert (rows.dtype, len(counts)) == (np.uint16, n)
    assert stats.chisquare(counts).pvalue > 1e-4


@pytest.mark.parametrize("shift", [0, 1e9])
def test_a_mean_and_its_errors_need_one_pass(shift, monkeypatch, rng):
    values = shift + rng.exponential(size=9)
    draws = spy_on(monkeypatch, scheme, "random_rows")
    fast = hp.bootstrap(values, statistic=np.mean, n_resamples=500, rng=1)
    assert len(draws) == 1
    plain = hp.bootstrap(values, statistic=written_out(np.mean), n_resamples=500, rng=1)
    assert fast.replicates == approx(plain.replicates, rel=1e-12)
    assert tuple(fast.interval()) == approx(tuple(plain.interval()), rel=0, abs=1e-5)


@pytest.mark.parametrize("n", [2, 5, 6])
def test_medians(n, both_routes):
    fast, plain = both_routes(hp.bootstrap, np.median, np.arange(n) ** 2, n_resamples=50_000, rng=1)
    assert same_distribution(fast.replicates, plain.replicates)


@pytest.mark.parametrize("x", [[1, 1, 1, 2, 5], [1, 2, 3, 4, 1e9], 1e9 + np.arange(5)])
def test_correlations(x, both_routes):
    options = {"paired": True, "n_resamples": 2000, "rng": 1}
    fast, plain = both_routes(hp.bootstrap, hp.correlation, x, [2, 1, 4, 3, 7], **options)
    assert fast.n_undefined == plain.n_undefined > 0
    assert fast.replicates == approx(plain.replicates, abs=1e-12)


@pytest.mark.parametrize(
    ("statistic", "n_samples", "paired"),
    [
        (np.mean, 1, None),
        (hp.mean_difference, 2, True),
        (hp.mean_difference, 2, False),
        (hp.correlation, 2, True),
    ],
)
def test_leave_one_out(statistic, n_samples, paired, both_routes, rng):
    samples = rng.exponential(size=(n_samples, 9)) * [1, 1, 1, 1, 1, 1, 1, 1, 1e6]
    fast, plain = both_routes(hp.jackknife, statistic, *samples, paired=paired)
    assert fast.replicates == approx(plain.replicates)


def test_the_grouped_jackknife_gives_nearly_the_same_bca_interval(rng, monkeypatch):
    values = np.sort(rng.lognormal(sigma=1.5, size=3000))
    exact = hp.bootstrap(values, statistic=np.mean, n_resamples=2000, rng=1)
    grouped = hp.bootstrap(values, statistic=written_out(np.mean), n_resamples=2000, rng=1)
    batches = spy_on(monkeypatch, Statistic, "__call__")
    ends = tuple(grouped.interval("bca"))
    assert sum(len(resamples[0]) for _, resamples, _ in batches) == 1000
    assert ends == approx(tuple(exact.interval("bca")), abs=exact.standard_error / 20)


@pytest.mark.parametrize("paired", [True, False])
def test_the_error_of_a_mean_difference_is_its_jackknife_error(paired, rng):
    def by_jackknife(x, y):
        return hp.jackknife(x, y, statistic=hp.mean_difference, paired=paired).standard_error

    samples = rng.exponential(size=(2, 8))
    options = {"statistic": hp.mean_difference, "paired": paired, "n_resamples": 200, "rng": 1}
    result = hp.bootstrap(*samples, **options)
    plain = result.interval("studentized", standard_error=by_jackknife)
    assert tuple(result.interval("studentized")) == approx(tuple(plain))


def test_subset_sums(rng):
    values = rng.normal(size=6)
    for size, sums in enumerate(subset_sums(values, 7)):
        assert sorted(sums) == approx(sorted(map(sum, itertools.combinations(values, size))))


@pytest.mark.parametrize("statistic", [hp.mean_difference, hp.welch_t])
@pytest.mark.parametrize("groups", [([1, 2], [4, 8, 16]), ([0, 1e-3], [5, 5.001, 5.003])])
def test_shuffles_by_random_keys(statistic, groups, both_routes):
    fast, plain = both_routes(hp.permutation_test, statistic, *groups, exact=False, rng=1)
    assert same_distribution(np.log(abs(fast.replicates)), np.log(abs(plain.replicates)))


@pytest.mark.parametrize("alternative", ["greater", "less", "absolute"])
@pytest.mark.parametrize(
    ("statistic", "samples", "kind"),
    [
        (hp.mean_difference, ([3, 1, 4, 1], [5, 9, 2, 6, 5, 3]), "labels"),
        (hp.welch_t, ([3, 1, 4, 1, 5], [9, 2, 6, 5, 30]), "labels"),
        (hp.mean_difference, ([1, 1, 0], [0, 0, 1, 0, 0, 0]), "labels"),
        (np.mean, ([3, -1, 4, 1, 0, 9, -2],), "signs"),
    ],
)
def test_counted_tails(statistic, samples, kind, alternative, both_routes):
    options = {"scheme": kind, "alternative": alternative}
    fast, plain = both_routes(hp.permutation_test, statistic, *samples, **options)
    assert fast.pvalue == approx(plain.pvalue)


def test_twenty_against_twenty_is_exact(rng):
    ranks = rng.permutation(40)
    result = hp.permutation_test(ranks[:20], ranks[20:])
    assert result.exact
    assert result.pvalue == approx(
        stats.mannwhitneyu(ranks[:20], ranks[20:], method="exact").pvalue
    )


def test_case_fits_and_their_errors(rng):
    x = np.column_stack([np.ones(10), 1e6 + rng.normal(size=10), np.arange(10) < 2])
    y = rng.normal(size=10)
    counts = RowCounter()(random_rows(10, 300, rng))
    fit = LeastSquares(x, y)
    plain = refitting.refit(fit, x, y, counts, True)
    assert np.isnan(plain).any()
    fast = CaseFits(fit, partial(refitting.refit, fit, x, y))(counts, True)
    assert fast == approx(plain, rel=1e-6, abs=1e-7, nan_ok=True)


def test_a_regression_refits_no_ordinary_resample_one_by_one(monkeypatch):
    refits = spy_on(monkeypatch, refitting, "refit")
    hp.bootstrap_regression("gpa ~ lsat", hp.load_data("law_school_population"), rng=1).interval()
    assert not refits


def test_leave_one_out_by_leverage(rng, monkeypatch):
    from sklearn.linear_model import LinearRegression

    table = pd.DataFrame({"x": [*rng.normal(size=11), 1e5], "y": rng.normal(size=12)})
    fits = spy_on(monkeypatch, LeastSquares, "__init__")
    fast = hp.cross_validate("y ~ x", table, folds="loo")
    plain = hp.cross_validate(LinearRegression(), table, response="y", folds="loo")
    assert len(fits) <= 3
    assert fast.predictions == approx(plain.predictions)


@pytest.mark.parametrize("method", ["auto", *TEXTBOOK_METHODS])
def test_intervals_from_shared_resamples(method, rng):
    samples = rng.exponential(size=(4, 9))
    fast = intervals_of_means(samples, method, 0.9, 500, np.random.default_rng(1))
    for sample, ends in zip(samples, fast, strict=True):
        plain = hp.bootstrap(sample, statistic=np.mean, n_resamples=500, rng=1)
        assert ends == approx(tuple(plain.interval(method, 0.9)))


def test_the_coverage_of_a_mean_needs_no_separate_bootstraps(monkeypatch):
    bootstraps = spy_on(monkeypatch, coverage, "bootstrap")
    hp.coverage(stats.norm(), 10, truth=0, n_samples=40, rng=1)
    assert not bootstraps


@pytest.mark.parametrize("order", "CF")
def test_the_triangle_from_products(order, rng):
    rows = np.array(rng.normal(size=(20_000, 4)), order=order)
    assert np.abs(triangle_from_products(rows)) == approx(np.abs(np.linalg.qr(rows, mode="r")))
    rows[:, 3] = rows[:, 2] + 1e-6 * rows[:, 3]
    assert triangle_from_products(rows) is None


def test_a_streamed_fit_factorises_no_tall_matrix(monkeypatch):
    factorised = spy_on(monkeypatch, np.linalg, "qr")
    hp.regression_streaming("food_francs ~ income_francs", hp.load_data("food_spending"))
    assert all(len(matrix) < 10 for matrix, *_ in factorised)


@pytest.mark.parametrize("n", [1, 255, 256, 65_536])
def test_counts_hold_a_row_that_is_drawn_every_time(n):
    rows = np.stack([np.full(n, n - 1), np.random.default_rng(n).integers(n, size=n)])
    expected = [np.bincount(resample, minlength=n) for resample in rows]
    np.testing.assert_array_equal(RowCounter()(rows), expected)


PAGES_FETCHED = """
import resource, numpy as np
from helpers import bootstrap, correlation
x, y = np.random.default_rng(0).normal(size=(2, 1000))
before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
bootstrap(x, y, statistic=correlation, paired=True, rng=1)
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="concerns glibc's allocator")
def test_batches_reuse_their_memory_in_a_new_process():
    pages = int(subprocess.check_output([sys.executable, "-c", PAGES_FETCHED]))
    assert pages * 4096 < 20e6  # a batch holds about 5 MB, and there are 39 of them

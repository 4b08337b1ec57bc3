"""How often the default permutation tests reject, with no effect and with one."""

import numpy as np
from scipy import stats

import helpers as hp
from benchmarks.measuring import heading, row

N_STUDIES = 4000
N_RESAMPLES = 999


def unequal(shape, sd, sizes):
    return lambda rng: (sd * getattr(rng, shape)(size=sizes[0]), getattr(rng, shape)(size=sizes[1]))


def skewed(first, second):
    return lambda rng: (first * rng.lognormal(size=15), second * rng.lognormal(size=60))


def fan(n):
    return lambda rng: rng.normal(size=(2, n)).cumprod(axis=0)


def correlated(rho, n):
    return lambda rng: rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], n).T


GROUPS = {
    "no effect; normal, SDs 3 and 1, n = 15 and 15": unequal("normal", 3, (15, 15)),
    "no effect; normal, SDs 3 and 1, n = 20 and 80": unequal("normal", 3, (20, 80)),
    "no effect; normal, SDs 3 and 1, n = 15 and 60": unequal("normal", 3, (15, 60)),
    "no effect; normal, SDs 5 and 1, n = 15 and 60": unequal("normal", 5, (15, 60)),
    "no effect; long-tailed (Laplace), SDs 3 and 1, n = 15 and 60": unequal("laplace", 3, (15, 60)),
    "no effect; normal, SDs 6 and 1, n = 15 and 150": unequal("normal", 6, (15, 150)),
    "no effect; normal, SDs 4 and 1, n = 6 and 30": unequal("normal", 4, (6, 30)),
    "no effect; normal, SDs 2 and 1, n = 6 and 30": unequal("normal", 2, (6, 30)),
    "no effect; normal, SDs 1.5 and 1, n = 10 and 100": unequal("normal", 1.5, (10, 100)),
    "no effect; normal, SDs 3 and 1, n = 3 and 30": unequal("normal", 3, (3, 30)),
    "no effect; normal, SDs 10 and 1, n = 5 and 5": unequal("normal", 10, (5, 5)),
    "no effect; one lognormal population, n = 15 and 60": skewed(1, 1),
    "lognormal, n = 15 and 60; the small group is 2.5 times as high": skewed(2.5, 1),
    "the same; the large group is": skewed(1, 2.5),
}
PAIRS = {
    "no correlation; y = x · noise, n = 50": fan(50),
    "the same, n = 20": fan(20),
    "no correlation; normal, n = 15": correlated(0, 15),
    "a correlation of 0.6, normal, n = 15": correlated(0.6, 15),
}


def measure(draw, plain, formula, **options):
    rng = np.random.default_rng(1)
    options |= {"n_resamples": N_RESAMPLES, "exact": False, "rng": rng}
    pvalues = np.empty((N_STUDIES, 3))
    for i in range(N_STUDIES):
        samples = draw(rng)
        default = hp.permutation_test(*samples, **options)
        unstudentized = hp.permutation_test(*samples, statistic=plain, **options)
        pvalues[i] = default.pvalue, unstudentized.pvalue, formula(*samples).pvalue
    return [f"{share:.1%}" for share in (pvalues <= 0.05).mean(axis=0)]


def far_tail(name, draw, pvalue, formula):
    rng = np.random.default_rng(1)
    pvalues = np.empty((N_STUDIES, 2))
    for i in range(N_STUDIES):
        samples = draw(rng)
        pvalues[i] = pvalue(*samples, rng=rng), formula(*samples).pvalue
    shares = [np.mean(pvalues <= level, axis=0) for level in (0.05, 0.01, 0.001)]
    row(name, *(f"{ours:.2%} ({theirs:.2%})" for ours, theirs in shares))


def of_the_mean(x, rng):
    return hp.bootstrap(x, statistic=np.mean, rng=rng).pvalue()


def of_the_test(x, y, rng):
    return hp.permutation_test(x, y, exact=False, rng=rng).pvalue


def one_sample(n, mean=0):
    return lambda rng: (rng.normal(mean, size=n),)


def student(x):
    return stats.ttest_1samp(x, 0)


def welch(x, y):
    return stats.ttest_ind(x, y, equal_var=False)


def main():
    heading("Rejected at 5%", "Default", "Plain shuffle", "Welch's or Pearson's test")
    for name, draw in GROUPS.items():
        row(name, *measure(draw, hp.mean_difference, welch))
    for name, draw in PAIRS.items():
        row(name, *measure(draw, hp.correlation, stats.pearsonr, scheme="pairings"))

    heading("Rejected by the default (and by the t test)", "at 5%", "at 1%", "at 0.1%")
    for n in 7, 10, 20:
        far_tail(f"no effect; a normal mean, n = {n}", one_sample(n), of_the_mean, student)
    far_tail("a mean of 1 SD, n = 10", one_sample(10, 1), of_the_mean, student)
    name = "no effect; the default test, SDs 3 and 1, n = 7 and 30"
    far_tail(name, unequal("normal", 3, (7, 30)), of_the_test, welch)

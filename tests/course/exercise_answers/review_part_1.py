import numpy as np
from scipy import stats
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

import helpers as hp
from tests.course.exercise_answers import right, worked_solutions, wrong


def given(name):
    """What the notebook hands to the learner."""
    return worked_solutions("review_part_1")[name]


def resamples(values, n_resamples, rng):
    return rng.choice(values, (n_resamples, len(values)))


def middle(replicates):
    return np.percentile(replicates, [2.5, 97.5])


def left_out_spread():
    return np.std([given("variation")(np.delete(given("readings"), i)) for i in range(24)])


@right("laboratory")
def _(rng):
    replicates = 100 * stats.variation(resamples(given("readings"), 1000, rng), axis=1)
    return {"variation_error": round(replicates.std(), 1)}


@right("laboratory")
def _(rng):
    result = hp.bootstrap(given("readings"), statistic=given("variation"), rng=rng)
    return {"variation_error": result.standard_error}


right("laboratory")(lambda rng: {"variation_error": left_out_spread() * np.sqrt(23)})
wrong("laboratory", "scaled up")(lambda rng: {"variation_error": left_out_spread()})
wrong("laboratory", "mean reading")(lambda rng: {"variation_error": stats.sem(given("readings"))})


def changes(rng):
    return rng.normal(0, 0.5, (10_000, 52))


def alarms(gained):
    return {"chance_of_alarm": np.mean((gained >= 3).any(axis=1))}


@right("scales")
def _(rng):
    weeks = np.arange(1, 53)
    gained = stats.multivariate_normal(cov=0.25 * np.minimum.outer(weeks, weeks))
    return alarms(gained.rvs(10_000, random_state=rng))


right("scales")(lambda rng: alarms(changes(rng).cumsum(axis=1)))
wrong("scales", "last week alone")(lambda rng: alarms(changes(rng).sum(axis=1, keepdims=True)))
wrong("scales", "losses too")(lambda rng: alarms(abs(changes(rng).cumsum(axis=1))))
wrong("scales", "add up from week")(lambda rng: alarms(changes(rng)))


def miss(predicted):
    return {"expected_miss": np.sqrt(np.mean((given("weight_g") - predicted) ** 2))}


@right("midwife")
def _(rng):
    folds = KFold(5, shuffle=True, random_state=rng.integers(2**31))
    records = given("waist_cm")[:, None], given("weight_g")
    return miss(cross_val_predict(KNeighborsRegressor(2), *records, cv=folds))


def from_neighbours(ranks):
    by_distance = np.argsort(abs(given("waist_cm") - given("waist_cm")[:, None]), axis=1)
    return miss(given("weight_g")[by_distance[:, ranks]].mean(axis=1))


right("midwife")(lambda rng: from_neighbours([1, 2]))
wrong("midwife", "training error")(lambda rng: from_neighbours([0, 1]))
wrong("midwife", "the mean weight")(lambda rng: miss(given("weight_g").mean()))


def costs(study):
    return [study["cost"][study["care"] == care].to_numpy() for care in ("home", "hospital")]


def mean_ratio(first, second, axis=-1):
    return np.mean(first, axis=axis) / np.mean(second, axis=axis)


def ratio_of(summary):
    def analyse(study, n_resamples, rng):
        home, hospital = (summary(resamples(c, n_resamples, rng), axis=1) for c in costs(study))
        return middle(home / hospital)

    return analyse


@right("bill_ratio")
def _(study, n_resamples, rng):
    options = {"paired": False, "n_resamples": n_resamples, "rng": rng}
    return hp.bootstrap(*costs(study), statistic=mean_ratio, **options).interval()


@right("bill_ratio")
def _(study, n_resamples, rng):
    result = stats.bootstrap(costs(study), mean_ratio, n_resamples=n_resamples, rng=rng)
    return result.confidence_interval


@right("bill_ratio")
def by_delta_method(study, n_resamples, rng):
    error = np.hypot(*(stats.sem(arm) / arm.mean() for arm in costs(study)))
    return mean_ratio(*costs(study)) * np.exp([-1.96 * error, 1.96 * error])


wrong("bill_ratio", "a median or a logarithm")(ratio_of(np.median))
wrong("bill_ratio", "a median or a logarithm")(ratio_of(stats.gmean))
wrong("bill_ratio", "differ in size")(ratio_of(np.sum))


@wrong("bill_ratio", "Divide home by hospital")
def _(study, n_resamples, rng):
    return 1 / by_delta_method(study, n_resamples, rng)[::-1]


@wrong("bill_ratio", "single patients")
def _(study, n_resamples, rng):
    home, hospital = (rng.choice(arm, n_resamples) for arm in costs(study))
    return middle(home / hospital)


@wrong("bill_ratio", "Both arms' costs")
def _(study, n_resamples, rng):
    home, hospital = costs(study)
    return middle(mean_ratio(home, resamples(hospital, n_resamples, rng)))


TRIAL = hp.load_data("polyps_trial")
ARMS = [TRIAL[TRIAL["treatment"] == name] for name in ("sulindac", "placebo")]
BEFORE = [arm["polyps_baseline"].to_numpy() for arm in ARMS]
AFTER = [arm["polyps_3_months"].to_numpy() for arm in ARMS]
RELATIVE = np.divide(AFTER, BEFORE)
LOGS = np.log(RELATIVE)


def geometric_ratio(first, second, axis=-1):
    return stats.gmean(first, axis=axis) / stats.gmean(second, axis=axis)


def resampled_ratios(arms, rng):
    return geometric_ratio(*(resamples(arm, 1000, rng) for arm in arms))


def shuffled_ratios(rng):
    rows = rng.permuted(np.tile(RELATIVE.ravel(), (1000, 1)), axis=1)
    return geometric_ratio(rows[:, :11], rows[:, 11:])


def polyps(ends=(0.32, 0.72), p=0.001, estimate=None):
    low, high = ends
    estimate = geometric_ratio(*RELATIVE) if estimate is None else estimate
    return {"polyp_ratio": estimate, "ratio_low": low, "ratio_high": high, "polyp_p": p}


@right("polyps")
def _(rng):
    ratio = geometric_ratio(*RELATIVE)
    p = 2 * (np.sum(shuffled_ratios(rng) <= ratio) + 1) / 1001
    return polyps(middle(resampled_ratios(RELATIVE, rng)).round(2), round(p, 3), round(ratio, 2))


@right("polyps")
def _(rng):
    test = stats.ttest_ind(*LOGS, equal_var=False)
    return polyps(np.exp(test.confidence_interval()), test.pvalue)


@right("polyps")
def _(rng):
    method = rng.choice(["BCa", "percentile", "basic"])
    result = stats.bootstrap(tuple(RELATIVE), geometric_ratio, method=method, rng=rng)
    return polyps(result.confidence_interval, hp.permutation_test(*LOGS, rng=rng).pvalue)


wrong("polyps", "sulindac arm alone")(lambda rng: polyps(estimate=stats.gmean(RELATIVE[0])))
wrong("polyps", "ordinary means")(lambda rng: polyps(estimate=mean_ratio(*RELATIVE)))
wrong("polyps", "ignores the baselines")(lambda rng: polyps(estimate=geometric_ratio(*AFTER)))
wrong("polyps", "upside down")(lambda rng: polyps(estimate=geometric_ratio(*RELATIVE[::-1])))
wrong("polyps", "are logarithms")(
    lambda rng: polyps(np.log(middle(resampled_ratios(RELATIVE, rng))))
)
wrong("polyps", "arms were mixed")(lambda rng: polyps(middle(shuffled_ratios(rng))))
wrong("polyps", "not the counts")(lambda rng: polyps(p=stats.ttest_ind(*AFTER).pvalue))


@wrong("polyps", "two counts together")
def _(rng):
    return polyps(middle(resampled_ratios(AFTER, rng) / resampled_ratios(BEFORE, rng)))

import numpy as np
import pandas as pd
from scipy import stats

import helpers as hp
from tests.course.exercise_answers import right, wrong

right("p_value")(lambda null, seen: 1 - sum(value < seen for value in null) / (len(null) + 1))
wrong("p_value", "plain proportion")(lambda null, seen: np.mean(null >= seen))
wrong("p_value", "Ties")(lambda null, seen: (np.sum(null > seen) + 1) / (len(null) + 1))
wrong("p_value", "in the total")(lambda null, seen: (np.sum(null >= seen) + 1) / len(null))


def added(extreme):
    return (np.sum(extreme) + 1) / (len(extreme) + 1)


def absolute(null, seen):
    return added(abs(null) >= abs(seen))


def doubled(null, seen):
    return 2 * min(added(null <= seen), added(null >= seen))


def by_helpers(alternative):
    def test(first, second, statistic, b, rng):
        options = {"alternative": alternative, "n_resamples": b, "exact": False, "rng": rng}
        return hp.permutation_test(first, second, statistic=statistic, **options).pvalue

    return test


@right("shuffle_within")
def _(labels, hospital, rng):
    return pd.Series(labels).groupby(hospital).transform(rng.permutation)


@wrong("shuffle_within", "makes a copy")
def _(labels, hospital, rng):
    for name in set(hospital):
        rng.shuffle(labels[hospital == name])
    return labels


@wrong("shuffle_within", "its own rows")
def _(labels, hospital, rng):
    return np.concatenate([rng.permutation(labels[hospital == h]) for h in np.unique(hospital)])


wrong("shuffle_within", "between hospitals")(lambda labels, hospital, rng: rng.permutation(labels))
wrong("shuffle_within", "with replacement")(lambda labels, hospital, rng: rng.choice(labels, 36))


def gaps(count):
    def test(values, labels, b, rng):
        rows = np.vstack([values, rng.permuted(np.tile(values, (b, 1)), axis=1)])
        largest = np.ptp([rows[:, labels == name].mean(axis=1) for name in set(labels)], axis=0)
        return count(largest[1:], largest[0])

    return test


right("largest_gap_test")(gaps(absolute))
wrong("largest_gap_test", "Ties")(gaps(lambda null, seen: added(null > seen)))
wrong("largest_gap_test", "as zero")(gaps(lambda null, seen: np.mean(null >= seen)))


@wrong("largest_gap_test", "Only two groups")
def _(values, labels, b, rng):
    groups = sorted((values[labels == name] for name in set(labels)), key=np.mean)
    return by_helpers("absolute")(groups[0], groups[-1], hp.mean_difference, b, rng)


@right("sex_test")
def _(table, n_shuffles, rng):
    _, first_row, child = np.unique(table.child, return_index=True, return_inverse=True)
    distance, male = table.distance_mm.to_numpy(), (table.sex == "male").to_numpy()
    deals = [male, *(rng.permutation(male[first_row])[child] for _ in range(n_shuffles))]
    differences = np.array([distance[d].mean() - distance[~d].mean() for d in deals])
    return absolute(differences[1:], differences[0])


def sexes(table, b, rng, alternative):
    groups = [table.distance_mm[table.sex == sex] for sex in ("male", "female")]
    return by_helpers(alternative)(*groups, hp.mean_difference, b, rng)


wrong("sex_test", "one by one")(lambda table, b, rng: sexes(table, b, rng, "absolute"))
wrong("sex_test", "one tail")(
    lambda table, b, rng: sexes(
        table.groupby(["child", "sex"]).mean().reset_index(), b, rng, "greater"
    )
)


def welch(first, second, axis=-1):
    return stats.ttest_ind(first, second, axis=axis, equal_var=False).statistic


def weights(table, order=(1, 0)):
    return [table.birth_weight_g[table.hypertension == code].to_numpy() for code in order]


@right("hypertension_test")
def _(table, rng):
    groups = weights(table)
    test = stats.permutation_test(
        groups,
        lambda first, second, axis: welch(first, second, axis) ** 2,
        alternative="greater",
        n_resamples=1999,
        rng=rng,
    )
    return [hp.mean_difference(*groups), test.pvalue]


def compared(statistic, alternative, order=(1, 0)):
    def test(table, rng):
        groups = weights(table, order)
        return hp.mean_difference(*groups), by_helpers(alternative)(*groups, statistic, 1999, rng)

    return test


wrong("hypertension_test", "plain difference")(compared(hp.mean_difference, "absolute"))
wrong("hypertension_test", "plain difference")(compared(hp.mean_difference, "two-sided"))
right("hypertension_test")(compared(None, "absolute"))
right("hypertension_test")(compared(None, "two-sided"))
right("hypertension_test")(compared(welch, "two-sided"))
wrong("hypertension_test", "one tail")(compared(welch, "less"))
wrong("hypertension_test", "sign is reversed")(compared(welch, "absolute", (0, 1)))


@right("sex_test")
def _(table, b, rng):
    means = table.groupby(["sex", "child"]).distance_mm.mean()
    return hp.permutation_test(means["male"], means["female"], n_resamples=b, rng=rng).pvalue


@right("flipped_means")
def _(gains, n_flips, rng):
    return np.where(rng.random((n_flips, len(gains))) < 0.5, gains, -gains).mean(axis=1)


@wrong("flipped_means", "separate coin")
def _(gains, n_flips, rng):
    return rng.choice([-1, 1], n_flips) * gains.mean()


@wrong("flipped_means", "only its sign")
def _(gains, n_flips, rng):
    return rng.choice(np.append(gains, -gains), (n_flips, len(gains))).mean(axis=1)


right("small_survey")(lambda rng: {"chance_of_call": round(stats.binom.sf(7, 20, 0.3), 2)})


def survey_estimates(rng):
    city = np.repeat([1, 0], [30_000, 70_000])
    return rng.choice(city, (10_000, 20)).mean(axis=1)


right("small_survey")(lambda rng: {"chance_of_call": np.mean(survey_estimates(rng) >= 0.4)})
wrong("small_survey", "exactly 40%")(
    lambda rng: {"chance_of_call": np.mean(survey_estimates(rng) > 0.4)}
)
wrong("small_survey", "under 40%")(
    lambda rng: {"chance_of_call": np.mean(survey_estimates(rng) < 0.4)}
)


def by_patient(study):
    return study.pivot(index="patient", columns="drops", values="pressure_mmhg")


def by_row(study):
    return [study["pressure_mmhg"][study["drops"] == name].to_numpy() for name in ("new", "usual")]


@right("pressure_change")
def _(study, n_resamples, rng):
    eyes = by_patient(study)
    return stats.ttest_rel(eyes["new"], eyes["usual"]).confidence_interval()


@right("pressure_change")
def _(study, n_resamples, rng):
    eyes = by_row(study.sort_values("patient"))
    options = {"paired": True, "n_resamples": n_resamples, "rng": rng}
    return hp.bootstrap(*eyes, statistic=hp.mean_difference, **options).interval()


@right("pressure_change")
def _(study, n_resamples, rng):
    eyes = by_patient(study)
    changes = (eyes["new"] - eyes["usual"],)
    return stats.bootstrap(changes, np.mean, n_resamples=n_resamples, rng=rng).confidence_interval


@wrong("pressure_change", "two eyes are alike")
def _(study, n_resamples, rng):
    return stats.ttest_ind(*by_row(study), equal_var=False).confidence_interval()


@wrong("pressure_change", "their order doesn't")
def _(study, n_resamples, rng):
    return stats.ttest_rel(*by_row(study)).confidence_interval()


@wrong("pressure_change", "between two pressures")
def _(study, n_resamples, rng):
    return stats.ttest_1samp(by_patient(study)["new"], 0).confidence_interval()


@wrong("pressure_change", "sign is reversed")
def _(study, n_resamples, rng):
    eyes = by_patient(study)
    return stats.ttest_rel(eyes["usual"], eyes["new"]).confidence_interval()


@wrong("pressure_change", "no dividing")
def _(study, n_resamples, rng):
    changes = np.subtract(*by_row(study.sort_values("patient")))
    error = rng.choice(changes, (n_resamples, 50)).mean(axis=1).std() / np.sqrt(50)
    return changes.mean() - 2 * error, changes.mean() + 2 * error


TRIAL = hp.load_data("streptomycin_trial")
ARMS = [TRIAL[TRIAL["treatment"] == name] for name in ("streptomycin", "bed_rest")]
IMPROVED = [arm["improved"].to_numpy() for arm in ARMS]
DIED = [(arm["outcome_6_months"] == "death").to_numpy(int) for arm in ARMS]


def resampled_risks(arm, rng):
    return rng.choice(arm, (1000, len(arm))).mean(axis=1)


def resampled_gaps(arms, rng):
    return resampled_risks(arms[0], rng) - resampled_risks(arms[1], rng)


def shuffled_gaps(arms, rng):
    rows = rng.permuted(np.tile(np.concatenate(arms), (10_000, 1)), axis=1)
    return rows[:, :55].mean(axis=1) - rows[:, 55:].mean(axis=1)


def streptomycin(ends=(0.18, 0.52), p=0.013, estimate=None):
    low, high = ends
    return {
        "extra_improved": hp.mean_difference(*IMPROVED) if estimate is None else estimate,
        "improved_low": low,
        "improved_high": high,
        "death_p": p,
    }


@right("streptomycin")
def _(rng):
    ends = np.percentile(resampled_gaps(IMPROVED, rng), [2.5, 97.5]).round(2)
    p = doubled(shuffled_gaps(DIED, rng), hp.mean_difference(*DIED))
    return streptomycin(ends, round(p, 3), round(hp.mean_difference(*IMPROVED), 2))


@right("streptomycin")
def _(rng):
    method = rng.choice(["BCa", "percentile", "basic"])
    result = stats.bootstrap(IMPROVED, hp.mean_difference, method=method, rng=rng)
    p = stats.fisher_exact([np.bincount(arm) for arm in DIED]).pvalue
    return streptomycin(result.confidence_interval, p)


@right("streptomycin")
def _(rng):
    error = np.sqrt(sum(arm.var() / len(arm) for arm in IMPROVED))
    ends = stats.norm.interval(0.95, hp.mean_difference(*IMPROVED), error)
    test = stats.chi2_contingency([np.bincount(arm) for arm in DIED], correction=False)
    return streptomycin(ends, test.pvalue)


@wrong("streptomycin", "proportion alone")
def _(rng):
    return streptomycin(np.percentile(resampled_risks(IMPROVED[0], rng), [2.5, 97.5]))


@wrong("streptomycin", "centred on zero")
def _(rng):
    return streptomycin(np.percentile(shuffled_gaps(IMPROVED, rng), [2.5, 97.5]))


@wrong("streptomycin", "That is a ratio")
def _(rng):
    return streptomycin(estimate=hp.risk_ratio(*IMPROVED))


@wrong("streptomycin", "100 times too large")
def _(rng):
    return streptomycin((18, 52), estimate=36)


@wrong("streptomycin", "not the improvements")
def _(rng):
    return streptomycin(p=hp.permutation_test(*IMPROVED).pvalue)


@wrong("streptomycin", "keep the arms apart")
def _(rng):
    return streptomycin(p=absolute(resampled_gaps(DIED, rng), hp.mean_difference(*DIED)))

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


def by_labels(count, deal=lambda labels, rng: rng.permutation(labels)):
    def test(first, second, statistic, b, rng):
        pooled = np.append(first, second)
        deals = [deal(np.arange(len(pooled)) < len(first), rng) for _ in range(b)]
        null = np.array([statistic(pooled[d], pooled[~d]) for d in deals])
        return count(null, statistic(first, second))

    return test


right("shuffle_test")(by_helpers("absolute"))
right("shuffle_test")(by_labels(absolute))
right("shuffle_test")(by_helpers("two-sided"))
right("shuffle_test")(by_labels(lambda null, seen: min(1, doubled(null, seen))))
wrong("shuffle_test", "above 1")(by_labels(doubled))
wrong("shuffle_test", "one tail")(by_labels(lambda null, seen: doubled(null, seen) / 2))
wrong("shuffle_test", "is smaller")(by_labels(lambda null, t: min(1, 2 * added(null <= t))))
wrong("shuffle_test", "is smaller")(by_labels(lambda null, t: min(1, 2 * absolute(null, t))))
wrong("shuffle_test", "Ties")(by_labels(lambda null, t: 2 * min(added(null < t), added(null > t))))
wrong("shuffle_test", "Ties")(by_labels(lambda null, seen: added(abs(null) > abs(seen))))
wrong("shuffle_test", "as zero")(by_labels(lambda null, seen: np.mean(abs(null) >= abs(seen))))
wrong("shuffle_test", "for the data as well")(by_labels(lambda null, t: added(abs(null) >= t)))
wrong("shuffle_test", "original sizes")(by_labels(absolute, lambda x, rng: rng.choice(x, len(x))))
wrong("shuffle_test", "one tail")(
    by_labels(lambda null, seen: added(null <= seen if seen < 0 else null <= abs(seen)))
)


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


@wrong("shuffle_test", "one tail")
def _(first, second, statistic, b, rng):
    pooled = np.append(first, second)
    null = [statistic(*np.split(rng.permutation(pooled), [len(first)])) for _ in range(b)]
    return added(np.array(null) >= abs(statistic(first, second)))


@right("sex_test")
def _(table, b, rng):
    means = table.groupby(["sex", "child"]).distance_mm.mean()
    return hp.permutation_test(means["male"], means["female"], n_resamples=b, rng=rng).pvalue


@right("shuffled_difference")
def _(first, second, rng):
    pooled = np.append(first, second)
    is_first = rng.permutation(len(pooled)) < len(first)
    return pooled[is_first].mean() - pooled[~is_first].mean()


@wrong("shuffled_difference", "Join the two groups")
def _(first, second, rng):
    return rng.permutation(first).mean() - rng.permutation(second).mean()


@wrong("shuffled_difference", "same shuffle")
def _(first, second, rng):
    pooled = np.append(first, second)
    n = len(first)
    return rng.permutation(pooled)[:n].mean() - rng.permutation(pooled)[n:].mean()


@wrong("shuffled_difference", "original sizes")
def _(first, second, rng):
    shuffled = rng.permutation(np.append(first, second))
    return shuffled[:7].mean() - shuffled[7:].mean()


@right("flipped_means")
def _(gains, n_flips, rng):
    return np.where(rng.random((n_flips, len(gains))) < 0.5, gains, -gains).mean(axis=1)


@wrong("flipped_means", "separate coin")
def _(gains, n_flips, rng):
    return rng.choice([-1, 1], n_flips) * gains.mean()


@wrong("flipped_means", "only its sign")
def _(gains, n_flips, rng):
    return rng.choice(np.append(gains, -gains), (n_flips, len(gains))).mean(axis=1)

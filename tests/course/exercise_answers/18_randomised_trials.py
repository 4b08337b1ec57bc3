import numpy as np
from scipy import stats

import helpers as hp
from tests.course.exercise_answers import right, worked_solutions, wrong


def sizes(treated, control):
    fall = np.mean(control) - np.mean(treated)
    return [-fall, np.mean(treated) / np.mean(control), 1 / fall]


@right("effect_sizes")
def _(treated, control):
    if not {*treated, *control} <= {0, 1}:
        raise ValueError("Not yes/no data.")
    return sizes(treated, control)


wrong("effect_sizes", "coded 1 and 2")(sizes)
wrong("effect_sizes", "sign is reversed")(lambda treated, control: sizes(control, treated))
wrong("effect_sizes", "should be positive")(lambda *arms: np.multiply(sizes(*arms), [1, 1, -1]))


@right("shuffle_within")
def _(treated, strata, rng):
    shuffled = np.empty_like(treated)
    shuffled[np.argsort(strata)] = treated[np.lexsort([rng.random(len(strata)), strata])]
    return shuffled


wrong("shuffle_within", "between hospitals")(lambda treated, _, rng: rng.permutation(treated))
wrong("shuffle_within", "with replacement")(lambda arm, _, rng: rng.choice(arm, len(arm)))


@wrong("shuffle_within", "every hospital")
def _(treated, strata, rng):
    here = strata == strata[0]
    treated[here] = rng.permutation(treated[here])
    return treated


@right("shuffle_clusters")
def _(treated, clusters, rng):
    _, first, places = np.unique(clusters, return_index=True, return_inverse=True)
    return rng.permutation(treated[first])[places]


wrong("shuffle_clusters", "split between")(lambda treated, _, rng: rng.permutation(treated))


@wrong("shuffle_clusters", "number of treated clinics")
def _(treated, clusters, rng):
    return np.isin(clusters, rng.choice(np.unique(clusters), len(set(clusters[treated]))))


@wrong("shuffle_clusters", "whatever its size")
def _(treated, clusters, rng):
    in_order_met = list(dict.fromkeys(rng.permutation(clusters)))
    return np.isin(clusters, in_order_met[: len(set(clusters[treated]))])


def gap(table):
    treated = table["treated"].to_numpy()
    outcome = table["outcome"].to_numpy()
    return outcome[treated].mean() - outcome[~treated].mean()


def interval_by(scheme, method="auto"):
    def answer(table, rng):
        result = hp.bootstrap(table, statistic=gap, scheme=scheme, n_resamples=500, rng=rng)
        return result.interval(method)

    return answer


clinics = hp.Clusters("clinic", strata="treated")
right("cluster_interval")(lambda table, rng: interval_by(clinics)(table[::-1], rng))
wrong("cluster_interval", "Draw whole clinics")(interval_by(hp.Strata("clinic")))
wrong("cluster_interval", "Draw whole clinics")(interval_by(hp.Strata("treated")))
wrong("cluster_interval", "default interval")(interval_by(clinics, "percentile"))


def teeth():
    return worked_solutions("18_randomised_trials")["teeth"]


def mouths():
    """The depths of each arm, with a row for each patient."""
    table = teeth()
    return [table.outcome[table.treated == arm].to_numpy().reshape(15, 20) for arm in (True, False)]


def audit(rng, ends, unit=20):
    units = teeth()["outcome"].to_numpy().reshape(-1, unit)
    orders = rng.random((1000, len(units))).argsort(axis=1)
    first, second = units[orders].reshape(1000, 2, 300).swapaxes(0, 1)
    p_values = stats.ttest_ind(first, second, axis=1, equal_var=False).pvalue
    low, high = ends
    return {"false_alarms": np.mean(p_values < 0.05), "depth_low": low, "depth_high": high}


def welch(first, second):
    return stats.ttest_ind(first, second, equal_var=False).confidence_interval()


def by_patients_means():
    return welch(*(arm.mean(axis=1) for arm in mouths()))


right("mouthwash_audit")(lambda rng: audit(rng, np.round(by_patients_means(), 2)))
wrong("mouthwash_audit", "never split one mouth")(lambda rng: audit(rng, by_patients_means(), 1))
wrong("mouthwash_audit", "600 separate teeth")(
    lambda rng: audit(rng, welch(*(arm.ravel() for arm in mouths())))
)


@right("mouthwash_audit")
def _(rng):
    first, second = (rng.choice(arm, (1000, 15)).mean(axis=(1, 2)) for arm in mouths())
    return audit(rng, np.percentile(first - second, [2.5, 97.5]))


@right("mouthwash_audit")
def _(rng):
    roles = {"outcome": "outcome", "group": "treated", "reference": False, "cluster": "patient"}
    analysis = hp.analyse(teeth(), "two groups", **roles, n_resamples=1000)
    return audit(rng, analysis.result.interval())


SCORES = hp.load_data("streptomycin_trial").groupby("treatment")["outcome_score"]
DRUG, REST = (SCORES.get_group(arm).to_numpy() for arm in ("streptomycin", "bed_rest"))
POINTS = (1 + np.sign(np.subtract.outer(DRUG, REST))) / 2


def superiority(first, second):
    return (1 + np.sign(np.subtract.outer(first, second)).mean()) / 2


def better(estimate, ends):
    low, high = ends
    return {"chance_better": estimate, "better_low": low, "better_high": high}


@right("who_does_better")
def _(rng):
    result = hp.bootstrap(
        DRUG, REST, statistic=superiority, paired=False, n_resamples=1000, rng=rng
    )
    return better(result.estimate, result.interval())


@right("who_does_better")
def _(rng):
    method = rng.choice(["BCa", "percentile", "basic"])
    result = stats.bootstrap((DRUG, REST), superiority, n_resamples=1000, method=method, rng=rng)
    estimate = stats.mannwhitneyu(DRUG, REST).statistic / POINTS.size
    return better(round(estimate, 2), np.round(result.confidence_interval, 2))


@right("who_does_better")
def by_delong(rng):
    error = np.hypot(stats.sem(POINTS.mean(axis=0)), stats.sem(POINTS.mean(axis=1)))
    return better(POINTS.mean(), stats.norm.interval(0.95, POINTS.mean(), error))


@wrong("who_does_better", "pairs as independent")
def _(rng):
    return better(POINTS.mean(), stats.ttest_1samp(POINTS.ravel(), 0).confidence_interval())


@wrong("who_does_better", "centred on one half")
def _(rng):
    mixed = rng.choice(np.concatenate([DRUG, REST]), (2000, 107))
    replicates = [superiority(scores[:55], scores[55:]) for scores in mixed]
    return better(POINTS.mean(), np.percentile(replicates, [2.5, 97.5]))


for estimate, told in [
    (np.mean(POINTS == 1), "count as losses"),
    (superiority(1 * (DRUG > 4), 1 * (REST > 4)), "`improved`"),
    (np.mean(POINTS > 0), "count as wins"),
    (POINTS[POINTS != 0.5].mean(), "left out"),
    (superiority(REST, DRUG), "bed rest does better"),
]:
    wrong("who_does_better", told)(lambda rng, p=estimate: better(p, (p - 0.1, p + 0.1)))

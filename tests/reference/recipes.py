"""One analysis for each default interval. Run as a module, it writes what make_recipes.R reads.

python -m tests.reference.recipes ours.json
"""

import json
import sys
import warnings
from pathlib import Path

import numpy as np
from scipy.special import expit

import helpers as hp

RISK_FACTORS = ["hypertension", "smoker", "uterine_irritability", "mother_weight_lb"]
BIRTHS = hp.load_data("low_birth_weight")[["low_birth_weight", *RISK_FACTORS]].to_numpy(float)
HOURS = hp.load_data("aircondit").interval_hours.to_numpy()
MICE = [v.to_numpy() for _, v in hp.load_data("mouse_survival").groupby("group").survival_days]
TEETH = hp.load_data("dental_growth")
LAW = hp.load_data("law_school")
HORMONE = hp.load_data("luteinizing_hormone").hormone_level.to_numpy()


def odds_ratio_for_hypertension(rows):
    x = np.column_stack([np.ones(len(rows)), rows[:, 1:]])
    coefficients = np.zeros(x.shape[1])
    for _ in range(12):
        risks = expit(x @ coefficients)
        coefficients += np.linalg.solve(x.T * (risks * (1 - risks)) @ x, x.T @ (rows[:, 0] - risks))
    return np.exp(coefficients[1])


def gini(x, axis=-1):
    n = x.shape[axis]
    return np.sort(x, axis) @ (2 * np.arange(1, n + 1) - n - 1) / (n * x.sum(axis))


def events(k, n):
    return 1.0 * (np.arange(n) < k)


def boot(*samples, statistic=np.mean, **options):
    return hp.bootstrap(*samples, statistic=statistic, rng=1, **options)


def groups(*samples, statistic=hp.mean_difference):
    return boot(*samples, statistic=statistic, paired=False)


def pairs(statistic):
    """Made-up pairs: 7 with both events, 5 and 2 that disagree, and 20 with neither."""
    first, second = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [7, 5, 2, 20], axis=0).T
    return boot(first, second, statistic=statistic, paired=True)


def few_children():
    children = TEETH.groupby("sex").child.unique()
    return TEETH[TEETH.child.isin([*children.iloc[0][:2], *children.iloc[1][:3]])]


# The default method, and the analysis. Of a regression, the last coefficient counts.
ANALYSES = {
    "odds_ratio": ("expanded", lambda: boot(BIRTHS, statistic=odds_ratio_for_hypertension)),
    "two_groups": ("expanded", lambda: groups(*MICE)),
    "blocks": ("expanded", lambda: boot(HORMONE, scheme=hp.CircularBlocks(4))),
    "slope": ("expanded", lambda: hp.bootstrap_regression("gpa ~ lsat", LAW, rng=1)),
    "gini": ("expanded_bca", lambda: boot(HOURS, statistic=gini)),
    "bayesian": ("percentile", lambda: boot(HOURS, scheme=hp.Bayesian())),
    "mean": ("studentized", lambda: boot(HOURS)),
    "sd": ("studentized", lambda: boot(HORMONE, statistic=lambda x: x.std(ddof=1))),
    "clustered_mean": (
        "studentized",
        lambda: boot(TEETH.distance_mm, scheme=hp.Clusters(TEETH.child, strata=TEETH.sex)),
    ),
    "wild": (
        "symmetric_studentized",
        lambda: hp.bootstrap_regression("gpa ~ lsat", LAW, scheme="wild", rng=1),
    ),
    "five_values": ("student", lambda: boot(HORMONE[:5])),
    "tiny_groups": ("welch", lambda: groups(MICE[0][:3], MICE[1][:3])),
    "tiny_ratio": (
        "jackknife_t",
        lambda: groups(MICE[0][:3], MICE[1][:3], statistic=lambda x, y: x.mean() / y.mean()),
    ),
    "tiny_strata": ("rescaled_t", lambda: boot(HORMONE[4:12], scheme=hp.Strata(np.arange(8) // 2))),
    "few_clusters": (
        "bell_mccaffrey",
        lambda: hp.bootstrap_regression(
            "distance_mm ~ sex", few_children(), clusters="child", rng=1
        ),
    ),
    "proportion": ("wilson", lambda: boot(events(3, 40))),
    "risk_difference": ("newcombe", lambda: groups(events(6, 40), events(2, 55))),
    "risk_ratio": (
        "koopman",
        lambda: groups(events(6, 40), events(2, 55), statistic=hp.risk_ratio),
    ),
    "crude_odds_ratio": (
        "cornfield",
        lambda: groups(events(6, 40), events(2, 55), statistic=hp.odds_ratio),
    ),
    "paired_difference": ("tango", lambda: pairs(hp.mean_difference)),
    "paired_ratio": ("nam_blackwelder", lambda: pairs(hp.risk_ratio)),
    "clustered_proportion": (
        "wilson",
        lambda: boot(events(5, 60), scheme=hp.Clusters(np.arange(60) // 3)),
    ),
}


def run(name):
    """The result, and its sentence without the version, which no recipe depends on."""
    with warnings.catch_warnings(action="ignore", category=hp.ResamplingWarning):
        result = ANALYSES[name][1]()
        return result, result.methods().partition(" The software")[0], result.to_frame().iloc[-1]


def export(name):
    result, sentence, _ = run(name)
    entry = result._entries[-1]
    t = entry.t_values.ordered if "studentized" in ANALYSES[name][0] else np.empty(0)
    return {"sentence": sentence, "replicates": entry.finite.tolist(), "t": t.tolist()}


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps({name: export(name) for name in ANALYSES}))

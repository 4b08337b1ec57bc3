import numpy as np
from scipy import stats

import helpers as hp
from tests.course.exercise_answers import right, wrong


def checked(outcome):
    if set(outcome) - {0, 1}:
        raise ValueError("Not 0 or 1.")
    return outcome


def accuracy(marker, outcome, cut):
    is_right = (marker >= cut) == outcome
    return [is_right[outcome == code].sum() / max(1, np.sum(outcome == code)) for code in (1, 0)]


right("accuracy_at")(lambda marker, outcome, cut: accuracy(marker, checked(outcome), cut))
wrong("accuracy_at", "coded 1 and 2")(accuracy)
wrong("accuracy_at", "exactly at")(lambda marker, y, cut: accuracy(marker, y, cut + 0.01))
wrong("accuracy_at", "predictive")(lambda m, y, cut: (y[m >= cut].mean(), 1 - y[m < cut].mean()))


def by_ranks(marker, outcome):
    n_cases = np.sum(outcome == 1)
    mean_rank = stats.rankdata(marker)[outcome == 1].mean()
    return (mean_rank - (n_cases + 1) / 2) / (len(marker) - n_cases)


def in_place(outcome, rng):
    rows = np.arange(len(outcome))
    for code in set(outcome):
        rows[outcome == code] = rng.choice(rows[outcome == code], np.sum(outcome == code))
    return rows


right("rows_within_outcome")(lambda outcome, rng: in_place(checked(outcome), rng))
wrong("rows_within_outcome", "coded 1 and 2")(in_place)
wrong("rows_within_outcome", "separately")(lambda y, rng: rng.choice(len(y), len(y)))
wrong("rows_within_outcome", "with replacement")(lambda y, rng: rng.permutation(len(y)))


def together(first, second, y, score, n_resamples, rng):
    draws = [in_place(y, rng) for _ in range(n_resamples)]
    return [score(first[rows], y) - score(second[rows], y) for rows in draws]


@wrong("difference_replicates", "different patients")
def _(first, second, y, score, n_resamples, rng):
    return [
        score(first[in_place(y, rng)], y) - score(second[in_place(y, rng)], y)
        for _ in range(n_resamples)
    ]


right("difference_replicates")(together)
wrong("difference_replicates", "sign is reversed")(lambda a, b, *rest: together(b, a, *rest))


def limits(gaps, spread):
    return stats.norm.interval(0.95, gaps.mean(), spread(gaps))


right("limits_of_agreement")(lambda new, old: limits(new - old, stats.tstd))
wrong("limits_of_agreement", "for the mean")(lambda new, old: limits(new - old, stats.sem))
wrong("limits_of_agreement", "ddof=1")(lambda new, old: limits(new - old, np.std))
wrong("limits_of_agreement", "sign is reversed")(lambda new, old: limits(old - new, stats.tstd))


AIRWAYS = hp.load_data("laryngoscope_trial").dropna(subset=["mallampati_class"])
CLASSES = AIRWAYS["mallampati_class"].to_numpy()
POOR_VIEW = 1 - AIRWAYS["good_view"].to_numpy()
CLASS_AUC = by_ranks(CLASSES, POOR_VIEW)


def claim_rate(make_outcome, rng, tie=1, n_sets=200):
    """The assistant's analysis, from the proportions of each class in each resample."""
    credit = np.tril(np.ones((4, 4)), -1) + tie * np.eye(4)
    lows = []
    for _ in range(n_sets):
        outcome = make_outcome()
        shares = []
        for code in 1, 0:
            counts = np.bincount(CLASSES[outcome == code].astype(int), minlength=5)[1:]
            shares.append(rng.multinomial(counts.sum(), counts / counts.sum(), 400) / counts.sum())
        lows.append(np.percentile(np.sum(shares[0] @ credit * shares[1], axis=1), 2.5))
    return np.mean(np.array(lows) > 0.5)


def audit(rng, area=CLASS_AUC, make_outcome=None, tie=1):
    rate = claim_rate(make_outcome or (lambda: rng.permutation(POOR_VIEW)), rng, tie)
    return {"false_claim_rate": rate, "class_auc": area}


def won(compare):
    return compare.outer(CLASSES[POOR_VIEW == 1], CLASSES[POOR_VIEW == 0]).mean()


right("mouth_audit")(lambda rng: audit(rng, round(CLASS_AUC, 2)))
right("mouth_audit")(lambda rng: audit(rng, make_outcome=lambda: rng.choice(POOR_VIEW, 98)))
wrong("mouth_audit", "still the assistant's")(lambda rng: audit(rng, won(np.greater_equal)))
wrong("mouth_audit", "as a loss")(lambda rng: audit(rng, won(np.greater)))
wrong("mouth_audit", "assistant's own function")(lambda rng: audit(rng, tie=0.5))
wrong("mouth_audit", "Break the link")(lambda rng: audit(rng, make_outcome=lambda: POOR_VIEW))

MEN = hp.load_data("prostate_surgery_cohort").dropna(subset=["psa_ng_ml"])
PSA = MEN["psa_ng_ml"].to_numpy()
SPREAD = 1 - MEN["organ_confined"].to_numpy()
GROUPS = PSA[SPREAD == 1], PSA[SPREAD == 0]
WINS = (np.sign(np.subtract.outer(*GROUPS)) + 1) / 2


def psa_result(ends, estimate=None):
    low, high = ends
    estimate = WINS.mean() if estimate is None else estimate
    return {"psa_higher": estimate, "psa_low": low, "psa_high": high}


def by_rows(outcome, rng):
    areas = [by_ranks(PSA[rows], outcome(rows)) for rows in rng.choice(313, (1000, 313))]
    return np.percentile(areas, [2.5, 97.5])


@right("psa_and_spread")
def _(rng):
    return psa_result(by_rows(lambda rows: SPREAD[rows], rng).round(2), WINS.mean().round(2))


@right("psa_and_spread")
def by_delong(rng):
    variance = sum(side.var(ddof=1) / len(side) for side in (WINS.mean(0), WINS.mean(1)))
    return psa_result(stats.norm.interval(0.95, WINS.mean(), np.sqrt(variance)))


@right("psa_and_spread")
def _(rng):
    def area(first, second, axis=-1):
        return stats.mannwhitneyu(first, second, axis=axis).statistic / (
            first.shape[axis] * second.shape[axis]
        )

    result = stats.bootstrap(GROUPS, area, n_resamples=1000, rng=rng)
    return psa_result(result.confidence_interval, area(*GROUPS))


@wrong("psa_and_spread", "is coded")
def _(rng):
    return psa_result(by_rows(lambda rows: 1 - SPREAD[rows], rng), by_ranks(PSA, 1 - SPREAD))


@wrong("psa_and_spread", "pairs aren't independent")
def _(rng):
    return psa_result(stats.ttest_1samp(WINS.ravel(), 0).confidence_interval())


@wrong("psa_and_spread", "centred on one half")
def _(rng):
    return psa_result(by_rows(lambda rows: rng.choice(SPREAD, 313), rng))

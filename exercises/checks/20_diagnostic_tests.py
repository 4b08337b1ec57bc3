"""Checks for the exercises on diagnostic tests."""

import numpy as np
from scipy import stats

import helpers as hp
from helpers.teaching.judging import (
    Answer,
    Generator,
    among,
    blank_page,
    check,
    choice,
    compare,
    need,
    need_refusal,
    numbers,
    uses_rng,
)


def patients(rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A marker in whole numbers, with a value of 5 in both groups, and the outcomes."""
    outcome = np.repeat([1, 0], [rng.integers(25, 35), rng.integers(50, 70)])
    marker = rng.integers(0, 8, len(outcome)) + 3 * outcome
    marker[[0, -1]] = 5
    order = rng.permutation(len(outcome))
    return marker[order], outcome[order]


ACCEPTS_1_AND_2 = (
    "It accepts an outcome that is coded 1 and 2. Raise a ValueError unless every outcome is "
    "0 or 1."
)


read_the_table_letter = choice(
    "db670f",
    a="Sensitivity starts from the 50 people with the disease, and asks how many were found.",
    b="That is the proportion of all tests that were right, which mixes the two groups.",
    c="That starts from the positive tests. It is the positive predictive value.",
    d="That starts from the people without the disease. It is the specificity.",
)


@check
def accuracy_at(answer: Answer, rng: Generator) -> None:
    marker, outcome = patients(rng)

    def rates(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        table = np.bincount(2 * rows + columns, minlength=4).reshape(2, 2)
        return (table.diagonal() / table.sum(axis=1))[::-1]

    for cut in 5, 6.5:
        right = rates(outcome, marker >= cut)
        compare(
            numbers(answer(marker, outcome, cut), 2),
            right,
            mistakes={
                "A marker exactly at the cut-point is positive.": rates(outcome, marker > cut),
                "Those are predictive values. Split by outcome.": rates(marker >= cut, outcome),
                "Specificity counts the negative tests, and you count the false alarms.": [
                    right[0],
                    1 - right[1],
                ],
                "Return the sensitivity first.": right[::-1],
                "Those are percentages. Return proportions.": 100 * right,
            },
            otherwise="Find the proportion at or above the cut-point where the outcome is 1, and "
            "the proportion below it where the outcome is 0.",
        )
    need_refusal(answer, marker, outcome + 1, 5, otherwise=ACCEPTS_1_AND_2)


lower_cut_point_letter = choice(
    "df0d9e",
    a="More patients test positive in both groups, so sensitivity rises and specificity falls.",
    b="The AUC sums up all of the cut-points, so it doesn't change when you pick another.",
    c="Most of the patients who become positive will do well, so a positive test means less.",
    d="That is what a higher cut-point does. A lower one makes more patients positive.",
)


@check
def rows_within_outcome(answer: Answer, rng: Generator) -> None:
    _, outcome = patients(rng)
    draws = np.array([numbers(answer(outcome, rng), len(outcome)) for _ in range(60)])
    need(np.isin(draws, range(len(outcome))).all(), "Return row numbers, counted from 0.")
    need(draws.max() > 1, "Those are outcomes. Return the row numbers of the patients.")
    rows = draws.astype(int)
    need(
        (outcome[rows].sum(axis=1) == outcome.sum()).all(),
        "The number with the condition changes. Resample each outcome's rows separately.",
    )
    for code in 0, 1:
        first = rows[0][outcome[rows[0]] == code]
        need(len(set(first)) < len(first), "Draw with replacement, in both groups.")
    uses_rng(lambda own: answer(outcome, own), rng)
    need(
        stats.chisquare(np.bincount(rows.ravel(), minlength=len(outcome))).pvalue > 1e-7,
        "Some patients are drawn more often than others. All need the same chance.",
    )
    need_refusal(answer, outcome + 1, rng, otherwise=ACCEPTS_1_AND_2)


@check
def difference_replicates(answer: Answer, rng: Generator) -> None:
    _, outcome = patients(rng)
    second = rng.normal(5 * outcome, 8)
    gap = rng.normal(rng.uniform(3, 6) * outcome, 1)
    sizes = set()

    def score(marker: np.ndarray, outcomes: np.ndarray) -> float:
        sizes.add(np.sum(outcomes))
        return float(marker[outcomes == 1].mean() - marker[outcomes == 0].mean())

    def error(marker: np.ndarray) -> float:
        return np.sqrt(sum(stats.sem(marker[outcome == code], ddof=0) ** 2 for code in (0, 1)))

    n_resamples = 300
    found = numbers(answer(second + gap, second, outcome, score, n_resamples, rng), n_resamples)
    need(len(sizes) == 1, "Use the `score` that you are given, on rows drawn within each outcome.")
    compare(
        found.std(),
        error(gap),
        6 * error(gap) / np.sqrt(2 * n_resamples),
        mistakes={
            "Every replicate is the same. Draw new rows inside the loop.": 0,
            "The two tests still get different patients. Use the same rows for both.": np.hypot(
                error(second + gap), error(second)
            ),
        },
        otherwise="The spread is wrong. Use one draw of rows for both markers and the outcomes.",
    )
    compare(
        found.mean(),
        score(gap, outcome),
        6 * error(gap) / np.sqrt(n_resamples),
        mistakes={"The sign is reversed. Take first minus second.": -score(gap, outcome)},
        otherwise="The replicates should centre on the difference between the scores in the data.",
    )
    uses_rng(lambda own: answer(second + gap, second, outcome, score, 2, own), rng)


which_error_letter = choice(
    "637ddc",
    a="These two AUCs tend to move in opposite directions, so their difference varies more. "
    "Separate resamples hide that.",
    b="The design decides how to resample. Picking the smaller answer makes intervals miss more.",
    c="Only one of the two imitates this study. The other imitates two separate studies.",
    d="Pairing can truly widen an interval. It does when one AUC tends to rise as the other falls.",
)


sentence_for_paper_letter = choice(
    "ca82c9",
    a="The interval includes zero, but it also includes large differences.",
    b="The estimate favours S100B, but the interval doesn't rule out a small lead for NDKA.",
    c="An AUC counts pairs that are in the right order. It isn't a proportion of right answers.",
    d="The interval runs from a little below zero to far above it, and both ends are plausible.",
)


flaw_in_abstract_letter = choice(
    "80c585",
    a="An AUC compares one patient from each group, so the groups' sizes don't move it.",
    b="The formula would give nearly the same interval, for the same two groups.",
    c="The interval already allows for the size of the sample. It can't allow for who is in it.",
    d="Early cancers differ much less from healthy people of the same age. Resampling these "
    "groups says nothing about that task.",
)


@check
def limits_of_agreement(answer: Answer, rng: Generator) -> None:
    for n in 8, 12:
        old = rng.normal(450, 100, n)
        gaps = rng.normal(rng.uniform(30, 50), 20, n)
        reach = np.array([-1.96, 1.96]) * stats.tstd(gaps)
        compare(
            numbers(answer(old + gaps, old), 2),
            gaps.mean() + reach,
            0.001 * stats.tstd(gaps),
            mistakes={
                "That is an interval for the mean. Use the SD.": gaps.mean() + reach / np.sqrt(n),
                "The sign is reversed. Take new minus old.": reach - gaps.mean(),
                "Centre the limits on the mean difference.": reach,
                "Use ddof=1 for the SD.": gaps.mean() + reach * np.sqrt(1 - 1 / n),
            },
            otherwise="Take the mean of the differences, minus and plus 1.96 times their SD.",
        )


smaller_error_letter = choice(
    "07b96f",
    a="The replicates would vary less, but they would imitate a larger study than was done.",
    b="Twice as many patients divide the standard error by the square root of 2, or about 1.4.",
    c="A standard error falls with the square root of the number of patients.",
    d="More resamples reduce the Monte Carlo error. The standard error stays about the same.",
)


def share_higher(cases: np.ndarray, others: np.ndarray, tie: float = 0.5) -> float:
    signs = np.sign(np.subtract.outer(cases, others))
    return float(np.mean(signs == 1) + tie * np.mean(signs == 0))


@blank_page
def mouth_audit(false_claim_rate: float, class_auc: float) -> None:
    # From 3,000 shuffles. The margin allows for a run of 200.
    among(
        false_claim_rate,
        [0.65],
        0.17,
        mistakes={
            "A sound analysis would give about that. Run the assistant's own function on each "
            "data set.": 0.025,
            "Nearly every data set makes the claim. Break the link in each one, and compare the "
            "low end of its interval with 0.5.": 1,
        },
        otherwise="`false_claim_rate` should be the proportion of data sets with no link in which "
        "the low end from `assess_marker` is above 0.5.",
    )
    table = hp.load_data("laryngoscope_trial").dropna(subset=["mallampati_class"])
    poor, good = (group.to_numpy() for _, group in table.groupby("good_view")["mallampati_class"])
    among(
        class_auc,
        [share_higher(poor, good)],
        0.006,
        mistakes={
            "That is still the assistant's AUC. What does it do with two patients of the same "
            "class?": share_higher(poor, good, 1),
            "That counts a tie as a loss, which is the opposite fault.": (
                share_higher(poor, good, 0)
            ),
            "That has the groups reversed. The condition is a poor view.": share_higher(good, poor),
        },
        otherwise="The rate is right, but `class_auc` isn't. Go through the pairs of a poor view "
        "and a good one. What should each kind of pair count for?",
    )


@blank_page
def psa_and_spread(psa_higher: float, psa_low: float, psa_high: float) -> None:
    men = hp.load_data("prostate_surgery_cohort").dropna(subset=["psa_ng_ml"])
    spread, confined = (group.to_numpy() for _, group in men.groupby("organ_confined")["psa_ng_ml"])
    area = share_higher(spread, confined)
    among(
        psa_higher,
        [area],
        0.005,
        mistakes={
            "That is how often the man with the confined tumour has the higher PSA. See how "
            "`organ_confined` is coded.": 1 - area,
            "That is the difference between the mean PSAs. The surgeon asks about pairs of men.": (
                spread.mean() - confined.mean()
            ),
        },
        otherwise="`psa_higher` should compare every man whose tumour had spread with every man "
        "whose tumour was confined. It needs no cut-point.",
    )
    need(
        not 0 <= psa_high - psa_low < 0.1,
        "That interval is too narrow. The pairs aren't independent, because each man is in many "
        "of them. Resample men, and don't divide the replicates' spread.",
    )
    # The percentile, expanded, BCa, basic and normal intervals, from 20,000 resamples.
    valid = [(0.533, 0.668), (0.532, 0.668), (0.532, 0.666), (0.534, 0.669), (0.533, 0.668)]
    among(
        [psa_low, psa_high],
        valid,
        0.02,
        mistakes={
            "Your interval is centred on one half, as if PSA had no link with spread. Keep each "
            "man's PSA with his own outcome.": (0.433, 0.567),
            "That interval has the two groups the other way round.": (0.332, 0.467),
        },
        otherwise="The estimate is right, but the interval isn't. Resample whole men, and keep "
        "the middle 95% of the replicates.",
    )

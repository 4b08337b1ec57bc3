"""Checks for the exercises on permutation tests."""

import numpy as np
import pandas as pd
from scipy import stats

import helpers as hp
from helpers.teaching.hidden_truths import hidden_truth
from helpers.teaching.judging import (
    Answer,
    Generator,
    among,
    blank_page,
    check,
    choice,
    compare,
    need,
    number,
    numbers,
    reading,
    uses_rng,
)

ADD_ONE = "The p-value can come out as zero. Count the data as one more shuffle."
BOTH_COUNTS = "The data count as one more shuffle both in the extreme ones and in the total."
TIES = "Ties are being left out. A shuffle that equals the data is as extreme as the data."
ONE_TAIL = "Only one tail is counted. Double the smaller tail, or go by absolute value."
REFERENCE_SHUFFLES = 3000


def _room(p: float, *counts: int) -> float:
    """Six Monte Carlo errors, for p-values from these numbers of shuffles."""
    return 6 * np.sqrt(p * (1 - p) * sum(1 / count for count in counts))


def _doubled_room(p: float, *counts: int) -> float:
    """The same for twice the smaller tail, which varies more than a count by absolute value."""
    return 2 * _room(p / 2, *counts)


def _standard(n: int, rng: Generator) -> np.ndarray:
    """Random values with no outliers, and with mean 0 and SD 1 exactly."""
    return stats.zscore(rng.permutation(n) + rng.random(n), ddof=1)


def _judge_floor(found: float, otherwise: str, times: int = 1) -> None:
    """Judge the p-value of data that none of 19 shuffles can match. Doubling has `times=2`."""
    compare(found, times / 20, mistakes={ADD_ONE: 0, BOTH_COUNTS: times / 19}, otherwise=otherwise)


possible_shuffle_letter = choice(
    "0db351",
    a="Every patient appears once, and the groups keep their sizes.",
    b="The trial treated two patients, so each shuffle must also treat two.",
    c="Under the null hypothesis each patient's stay is fixed. Only the groups change.",
    d="Repeats come from drawing with replacement, as in a bootstrap. A shuffle uses every "
    "patient once.",
)


p_by_eye = reading(
    "fe7436",
    {
        (0.03, 0.07): ("That is one tail. A two-sided test allows for the other direction too."),
        (0.085, 0.14): ("The smaller tail holds about 6% of the shuffles, and it is doubled."),
        (0.85, 1): ("Most shuffles are less extreme than the data. The p-value counts the others."),
    },
    otherwise="Find the proportion of shuffles in the coloured tail, and double it.",
)


@check
def p_value(answer: Answer, rng: Generator) -> None:
    above, tied, below = rng.integers([8, 3, 60], [20, 8, 90]).tolist()
    observed, b = int(rng.integers(3, 9)), above + tied + below
    sides = rng.permutation(np.repeat([1, 0, -1], [above, tied, below]))
    replicates = observed + sides * rng.uniform(0.5, 30, b)
    with_data = np.append(replicates, observed)
    compare(
        number(answer(replicates, observed)),
        stats.percentileofscore(-with_data, -observed, "weak") / 100,
        mistakes={
            "That is the plain proportion. Count the data as one more shuffle.": 1 - below / b,
            TIES: (above + 1) / len(with_data),
            f"{TIES} Count the data as one more shuffle, too.": above / b,
            BOTH_COUNTS: (above + tied + 1) / b,
            "That is the wrong tail. Large values are the surprises.": 1 - above / len(with_data),
            "That is two-sided. Count large values only.": np.mean(abs(with_data) >= observed),
        },
        otherwise="Count the replicates at least as large as the data, and allow for the data.",
    )


meaning_of_p_letter = choice(
    "73e013",
    a="A p-value says how often chance alone would give such data.",
    b="A small effect in a large trial also gives a small p-value. The estimate and its "
    "interval give the size.",
    c="Every shuffle supposes that licorice has no effect, so the shuffles can't give the "
    "chance of that.",
    d="That depends on the true effect, which we don't know. The p-value describes a world "
    "with no effect.",
)


@check
def flipped_means(answer: Answer, rng: Generator) -> None:
    gains = rng.uniform(2, 9) * np.array([1.0, 2, 4, 8])
    found = numbers(answer(gains, 400, rng), 400)
    need(np.ptp(found) > 1e-9, "Every mean is the same. Toss fresh coins inside the loop.")
    distinct = np.unique(found.round(9))
    need(len(distinct) > 2, "All the signs flip together. Toss a separate coin for each patient.")
    possible = gains[0] * np.arange(-15, 16, 2) / 4  # one for each pattern of signs
    need(
        len(distinct) == len(possible) and np.allclose(distinct, possible),
        "Keep every patient's gain once, change only its sign, and take the mean.",
    )
    uses_rng(lambda own: answer(gains, 5, own), rng)


which_shuffle_letter = choice(
    "1e0709",
    a="That could give both of a patient's arms the same cream, which the trial never did. "
    "It also adds the differences between patients.",
    b="That repeats what the trial's own coin did. It flips the sign of each patient's difference.",
    c="Every patient had both creams, so the trial had no groups of patients.",
    d="That is a bootstrap. It is centred on the estimate, and gives an interval.",
)


@check
def shuffle_within(answer: Answer, rng: Generator) -> None:
    treated, b = np.array([rng.integers(2, 5), 6, rng.integers(8, 11)]), 150
    order = rng.permutation(36)
    codes, labels = (order // 12), (order % 12 < treated[order // 12]).astype(int)
    hospital = np.array(["north", "east", "west"])[codes]
    deals = np.array([numbers(answer(labels, hospital, rng), 36) for _ in range(b)])
    need(np.isin(deals, [0, 1]).all(), "Return the labels themselves, as 1s and 0s.")
    need(
        (deals.sum(axis=1) == treated.sum()).all(),
        "The number of treated patients changes. Shuffle the labels; don't draw with replacement.",
    )
    parts = [deals[:, codes == code] for code in range(3)]
    need(
        all((part.sum(axis=1) == k).all() for part, k in zip(parts, treated, strict=True)),
        "Labels move between hospitals. Put each hospital's labels back in its own rows, which "
        "needn't be next to each other.",
    )
    moving = [np.ptp(part, axis=0).any() for part in parts]
    need(
        any(moving),
        "The labels come out the same every time. Picking rows out of an array makes a copy, so "
        "put the shuffled labels back; and don't reseed.",
    )
    need(all(moving), "Some hospitals are never shuffled. Shuffle each one, and return at the end.")
    uses_rng(lambda own: answer(labels, hospital, own), rng)
    counts, chance = deals.sum(axis=0), treated[codes] / 12
    need(
        min(stats.binom.cdf(counts, b, chance).min(), stats.binom.sf(counts - 1, b, chance).min())
        > 1e-9,
        "Within a hospital, every row should have the same chance of each label.",
    )


off_centre_letter = choice(
    "b6e2d2",
    a="We simulated a treatment that does nothing, and every shuffle supposes that too.",
    b="It shows what the design would give with no effect, and that needn't be zero.",
    c="Those patients stay longer whatever they get. Shuffling across hospitals forgets "
    "this, and blames a harmless treatment.",
    d="More shuffles would give a smoother histogram in the same place.",
)


@check
def largest_gap_test(answer: Answer, rng: Generator) -> None:
    k, b = int(rng.integers(5, 7)), 400
    groups = np.array([_standard(8, rng) + shift for shift in np.linspace(0, 0.85, k)])
    order = rng.permutation(groups.size)
    values, labels = 50 + 10 * groups.ravel()[order], rng.permutation(k)[order // 8]
    found = number(answer(values, labels, b, rng))
    need(
        0.01 < found < 0.99,
        "The shuffles all fall on one side of the data. Shuffle either the labels or the values, "
        "afresh each time, and recompute every group's mean.",
    )
    right = hp.permutation_test(
        *groups,
        statistic=lambda *parts, axis=-1: np.ptp(np.mean(parts, axis=axis), axis=0),
        alternative="greater",
        n_resamples=REFERENCE_SHUFFLES,
        rng=rng,
    ).pvalue
    compare(
        found,
        right,
        _room(right, b, REFERENCE_SHUFFLES),
        mistakes={
            "Only two groups are compared. Each shuffle must find its own highest and lowest "
            "among all the groups.": stats.ttest_ind(groups[0], groups[-1]).pvalue,
        },
        otherwise="Count the shuffles whose own largest gap is at least the data's. Don't double.",
    )
    labels = np.repeat([0, 1, 2], 20)
    apart = 10 * labels + rng.random(60)
    _judge_floor(
        number(answer(apart, labels, 19, rng)),
        "Groups that are far apart should get the smallest possible p-value. Count large gaps.",
    )
    need(number(answer(np.eye(60)[0], labels, 19, rng)) == 1, TIES)
    uses_rng(lambda own: answer(apart, labels, 5, own), rng)


pair_or_all_letter = choice(
    "ceef51",
    a="That test would also give small p-values too often when no group differs.",
    b="The third group could have been the highest or the lowest, and then we would have "
    "tested another pair.",
    c="Labels can be shuffled among any number of groups.",
    d="The largest of several gaps must be compared with the largest gaps that chance gives.",
)


@check
def sex_test(answer: Answer, rng: Generator) -> None:
    b = 1500

    def study(boys: np.ndarray, girls: np.ndarray) -> tuple[np.ndarray, pd.DataFrame]:
        n = len(boys) + len(girls)
        noise = rng.normal(0, 0.8, (n, 4))
        rows = np.append(boys, girls)[:, None] + noise - noise.mean(axis=1, keepdims=True)
        return rows, pd.DataFrame(
            {
                "child": np.repeat([f"C{i:02}" for i in rng.permutation(n)], 4),
                "sex": np.repeat(["male", "female"], [4 * len(boys), 4 * len(girls)]),
                "distance_mm": rows.ravel(),
            }
        ).sample(frac=1, random_state=rng, ignore_index=True)

    for gap in rng.uniform(0.36, 0.4), -rng.uniform(0.15, 0.2):
        boys, girls = 24 + 2 * (_standard(16, rng) + gap), 24 + 2 * _standard(14, rng)
        rows, table = study(boys, girls)
        right = stats.ttest_ind(boys, girls).pvalue  # very close to the exact one for these data
        compare(
            number(answer(table, b, rng)),
            right,
            _doubled_room(right, b) + 0.01,
            mistakes={
                "The X-rays are still shuffled one by one. A child's four must stay together.": (
                    stats.ttest_ind(rows[:16].ravel(), rows[16:].ravel()).pvalue
                ),
                ONE_TAIL: right / 2 if gap > 0 else 1 - right / 2,
                "Nearly every shuffle counts. Take the absolute value of the data's gap too.": 1,
            },
            otherwise="Shuffle whole children, found by the `child` column. Use all four X-rays "
            "of each, and count both tails.",
        )
    # Every shuffle is further from zero than these data, as a difference and as Welch's t. But
    # the outlier changes group in only 12 of 30, so that tail is 0.4, and doubled it is 0.8.
    _, lopsided = study(24 + rng.random(12), np.append(22 + rng.random(17), 1000))
    need(number(answer(lopsided, 400, rng)) > 0.8 - _doubled_room(0.8, 400), ONE_TAIL)
    uses_rng(lambda own: answer(table, 19, own), rng)


why_draft_rejects_letter = choice(
    "40c1ac",
    a="Adding one keeps a test valid with any number of shuffles. The corrected test also "
    "made 199.",
    b="A permutation test assumes no shape. It assumes that what it shuffles is exchangeable.",
    c="The corrected test has 16 boys and 11 girls too, and its rate is right.",
    d="It acted as if there were 108 separate children, when there were 27.",
)


@check
def hypertension_test(answer: Answer, rng: Generator) -> None:
    # Small, variable groups on which the tests disagree widely. Shifting and stretching the
    # weights changes no p-value, so these were measured once, with 400,000 shuffles.
    # The first case tells the statistics apart, and the second one tail from two.
    # For such groups `hp.permutation_test` reports its interval's p-value, if that is the larger.
    cases = [
        ([-30, 5, 8, 10, 12, 14], 0.736, 0.803, 0.803, 0.28),
        ([-3, -2, -1, 0, 1, 40], 0.645, 0.257, 0.688, 0),
    ]
    for shape, absolute, doubled, by_helper, above_plain in cases:
        stretch = -rng.uniform(20, 40)
        weights = rng.uniform(2800, 3200) + stretch * np.append(shape, np.linspace(-1, 1, 40))
        table = pd.DataFrame(
            {"hypertension": np.repeat([1, 0], [6, 40]), "birth_weight_g": weights}
        ).sample(frac=1, random_state=rng, ignore_index=True)
        difference, p = numbers(answer(table, rng), 2)
        gap = stretch * np.mean(shape)
        compare(
            difference,
            gap,
            mistakes={"The sign is reversed. Take hypertension minus none.": -gap},
            otherwise="The first number should be the difference between the means, in grams.",
        )
        need(
            p >= above_plain,
            "That is about what shuffling the plain difference gives. The small group varies "
            "more, so use a statistic that lets each group have its own spread.",
        )
        is_absolute = abs(p - absolute) <= _room(absolute, 1999, 400_000)
        if not is_absolute and abs(p - by_helper) > _doubled_room(by_helper, 1999):
            compare(
                p,
                doubled,
                _doubled_room(doubled, 1999, 400_000),
                mistakes={ONE_TAIL: doubled / 2},
                otherwise="Recompute the whole of Welch's t for each shuffle, and use both tails.",
            )
    uses_rng(lambda own: answer(table, own), rng)


cause_or_population_letter = choice(
    "2a82ba",
    a="Chance chose who stretched, but not who took part. Sports club volunteers may be "
    "unlike other adults.",
    b="The shuffles repeat the random assignment. They need no random sample.",
    c="Random assignment supports the cause. With no random sample, we must judge how far "
    "the result carries.",
    d="A cause is shown by random assignment, which this trial had.",
)


@blank_page
def small_survey(chance_of_call: float) -> None:
    n_high = stats.binom(20, 0.3)
    among(
        chance_of_call,
        [n_high.sf(7)],
        0.026,  # five Monte Carlo errors of 10,000 surveys, and rounding
        mistakes={
            "An estimate of exactly 40%, which is 8 of 20, counts. So does any higher one.": (
                n_high.sf(8)
            ),
            "A normal curve fits so small a count badly. Simulate the counts.": 0.165,
            "That is the chance that her estimate is under 40%.": n_high.cdf(7),
        },
        otherwise="Picture many surveys of 20 adults from this city. In what proportion of them "
        "do 8 or more have high blood pressure?",
    )


@hidden_truth(
    quantity="change in mean pressure (mmHg)",
    truths=(-3, -1.5),
    widest=1.5,
    too_narrow="The study has 50 independent patients, and not 100. If you resample, the spread "
    "of the replicates needs no dividing.",
    too_wide="One patient's two eyes are alike, so compare each eye with that patient's other eye. "
    "Only the column `patient` says which rows belong together: their order doesn't. The interval "
    "is for the mean change, and needn't hold single patients' changes.",
    too_high="The question is about a difference between two pressures: new minus usual, in mmHg.",
    too_low="Take the pressure with the new drops minus that with the usual drops, in mmHg.",
)
def pressure_change(truth: float, rng: Generator) -> pd.DataFrame:
    n = 50
    is_treated = np.repeat([True, False], n)
    own_level = np.tile(rng.normal(24, 3.5, n), 2)
    pressure = own_level + truth * is_treated + rng.normal(0, 1.4, 2 * n)
    eyes = pd.DataFrame(
        {
            "patient": np.tile(np.arange(1, n + 1), 2),
            "drops": np.where(is_treated, "new", "usual"),
            "pressure_mmhg": pressure.round(1),
        }
    )
    return eyes.sample(frac=1, random_state=rng, ignore_index=True)


@blank_page
def streptomycin(
    extra_improved: float, improved_low: float, improved_high: float, death_p: float
) -> None:
    risks = hp.load_data("streptomycin_trial").groupby("treatment")["improved"].mean()
    treated = risks["streptomycin"]
    control = risks["bed_rest"]
    among(
        extra_improved,
        [treated - control],
        0.006,
        mistakes={
            "That is the treated patients' proportion alone. The question compares two arms.": (
                treated
            ),
            "That is a ratio. The question asks for one proportion minus the other.": (
                treated / control
            ),
        },
        otherwise="`extra_improved` should be the proportion of all the streptomycin patients who "
        "improved, minus the same for bed rest. Keep those who died, and give two decimals.",
    )
    # Newcombe's and Wald's intervals, and the percentile and basic ones from 50,000 resamples.
    valid = [(0.175, 0.518), (0.187, 0.541), (0.181, 0.534), (0.194, 0.547)]
    among(
        [improved_low, improved_high],
        valid,
        0.045,
        mistakes={
            "Your interval is for the treated patients' proportion alone. The question compares "
            "two arms.": (0.56, 0.81),
            "Your interval is centred on zero. Mixing the arms shows what chance alone would give. "
            "For an interval, keep each patient in their own arm.": (-0.19, 0.19),
            "That interval is far too narrow. The spread of the replicates needs no dividing.": (
                extra_improved,
                extra_improved,
            ),
        },
        otherwise="The estimate is right, but the interval isn't. Resample each arm on its own, "
        "at its own size, and keep the middle 95% of the differences.",
    )
    need(0 <= death_p <= 1, "`death_p` should be a p-value, between 0 and 1.")
    need(death_p > 0, ADD_ONE)
    # Exact tests and chi-squared give 0.007 to 0.014. Without its ties, the test gives 0.002.
    need(
        death_p > 0.004,
        "`death_p` is too small. Test the deaths, and not the improvements. Count the shuffles "
        "that tie with the data, and allow for both directions.",
    )
    need(
        death_p < 0.3,
        "`death_p` is far too large. Resamples that keep the arms apart gather around the "
        "estimate, so they can't show what chance alone gives. Mix the arms, and double the "
        "smaller tail.",
    )
    need(
        death_p < 0.025,
        "`death_p` is too large. Compare the two arms' risks of death, with all 107 patients and "
        "about 10,000 shuffles.",
    )

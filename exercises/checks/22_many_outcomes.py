"""Checks for the exercises on many outcomes."""

import numpy as np

from helpers.teaching.judging import (
    Answer,
    Generator,
    check,
    choice,
    compare,
    need,
    number,
    numbers,
    uses_rng,
)

twenty_tests_letter = choice(
    "dcdc79",
    a="That is the chance for one test. Each further test adds a chance of its own.",
    b="Eight unrelated tests already give about that chance.",
    c="All twenty stay quiet with a chance of 0.95 to the power 20, which is only 0.36.",
    d="Twenty tests give one false alarm on average. But some trials have two, and some none.",
)


@check
def bonferroni(answer: Answer, rng: Generator) -> None:
    for n_tests in rng.integers(4, 9), rng.integers(11, 20):
        pvalues = rng.permutation([*rng.uniform(0.001, 0.04, n_tests - 1), 0.6])
        compare(
            numbers(answer(pvalues), len(pvalues)),
            np.clip(n_tests * pvalues, 0, 1),
            mistakes={
                "An adjusted p-value can't be above 1.": n_tests * pvalues,
                "It is the level that is divided. The p-values are multiplied.": pvalues / n_tests,
                "It always multiplies by ten. Count the p-values.": np.clip(10 * pvalues, 0, 1),
            },
            otherwise="Multiply each p-value by the number of tests, and keep their order.",
        )


@check
def family_wise_rate(answer: Answer, rng: Generator) -> None:
    for bar in rng.uniform(1.6, 1.8), rng.uniform(2.1, 2.3):
        t_table = rng.normal(size=(400, rng.integers(6, 12)))
        alarms = np.abs(t_table) > bar
        rate = alarms.any(axis=1).mean()
        compare(
            number(answer(t_table, bar)),
            rate,
            mistakes={
                "That is the proportion of single tests. Count each trial once.": alarms.mean(),
                "A trial with several false alarms should count once.": alarms.sum() / 400,
                "Negative t values are missed. Drop the signs first.": (
                    np.mean(t_table.max(axis=1) > bar)
                ),
                "Drop the signs before you take the largest, and not after.": (
                    np.mean(np.abs(t_table.max(axis=1)) > bar)
                ),
                "That is a count. Divide it by the number of trials.": 400 * rate,
            },
            otherwise="Find the proportion of rows that hold any value further from zero than bar.",
        )


def largest_of_each_shuffle(scores: np.ndarray, n_treated: int, rng: Generator) -> np.ndarray:
    dealt = scores[rng.random((1000, len(scores))).argsort(axis=1)]
    arms = dealt[:, :n_treated], dealt[:, n_treated:]
    squared_error = sum(arm.var(axis=1, ddof=1) / arm.shape[1] for arm in arms)
    gaps = arms[0].mean(axis=1) - arms[1].mean(axis=1)
    return np.abs(gaps / np.sqrt(squared_error)).max(axis=1)


@check
def largest_t(answer: Answer, rng: Generator) -> None:
    n_shuffles = 250
    treated = rng.permutation(40) < 18
    # Near copies of one outcome, and then of three, so that the largest t differs clearly.
    for n_distinct in 1, 3:
        distinct = rng.normal(size=(40, n_distinct))
        scores = 10 * np.repeat(distinct, 6 // n_distinct, axis=1) + rng.normal(size=(40, 6))
        found = numbers(answer(scores, treated, n_shuffles, rng), n_shuffles)
        need(np.ptp(found) > 0, "Every shuffle gives the same value. Shuffle inside the loop.")
        need(found.min() >= 0, "Some values are negative. Drop the signs, then take the largest.")
        right = largest_of_each_shuffle(scores, 18, rng)
        unrelated = largest_of_each_shuffle(rng.normal(size=(40, 6)), 18, rng)
        compare(
            found.mean(),
            right.mean(),
            6 * right.std() * np.sqrt(1 / n_shuffles + 1 / len(right)),
            mistakes={
                "The outcomes are still shuffled separately. Use one shuffle for them all.": (
                    unrelated.mean()
                )
            },
            otherwise="From each shuffle, keep the largest of the t values, without their signs.",
        )
    uses_rng(lambda own: answer(scores, treated, 5, own), rng)


why_the_bar_fell_letter = choice(
    "dd25c4",
    a="The bar is the one that 5% of trials with no effect pass, so the error rate is still 5%.",
    b="False alarms that come together spoil fewer trials, so five such outcomes act like fewer "
    "than five separate tests.",
    c="The bar comes from shuffled data, in which licorice has no effect on anything.",
    d="Both bars come from 2,000 shuffles. More shuffles would leave the gap between them.",
)


@check
def max_t_pvalues(answer: Answer, rng: Generator) -> None:
    largest = rng.uniform(0.5, 3.5, rng.integers(80, 120))
    observed = np.array([-rng.uniform(2, 3), largest[0], 5, rng.uniform(1, 2)])
    counts = (largest >= np.abs(observed)[:, None]).sum(axis=1)
    total = len(largest) + 1
    compare(
        numbers(answer(observed, largest), 4),
        (counts + 1) / total,
        mistakes={
            "Add one for the real trial, above and below the line.": counts / len(largest),
            "A negative t is evidence too. Drop its sign before you compare.": (
                (np.sum(largest >= observed[:, None], axis=1) + 1) / total
            ),
            "A tie counts as extreme, so compare with >=.": (
                (np.sum(largest > np.abs(observed)[:, None], axis=1) + 1) / total
            ),
            "Don't double. Dropping the signs has already counted both sides.": (
                np.minimum(2 * (counts + 1) / total, 1)
            ),
        },
        otherwise="For each t, find the proportion of `largest` that is at least as far from zero.",
    )


@check
def clear_outcomes(answer: Answer, rng: Generator) -> None:
    # Twelve outcomes need about 2.9 SEs, so a t of 2.35 passes alone and fails among them.
    t = rng.permutation([5, -5, -4.5, 2.35, -2.35, 0, 0, 0.5, -0.5, 1, -1, 0])
    noise = rng.normal(size=(2, 60, 12))
    first, second = (noise - noise.mean(axis=1, keepdims=True)) / noise.std(axis=1, keepdims=True)
    first = first + t * np.sqrt(2 / 59)
    compare(
        numbers(answer(first, second, rng), 12),
        1.0 * (np.abs(t) > 3),
        mistakes={
            "Those intervals hold one at a time. Ask for simultaneous ones.": 1.0 * (np.abs(t) > 2),
            "An interval that lies wholly below zero leaves it out too.": 1.0 * (t > 3),
            "An interval that lies wholly above zero leaves it out too.": 1.0 * (t < -3),
            "True and False are swapped.": 1.0 * (np.abs(t) < 3),
        },
        otherwise="Return True where the low end is above zero, or the high end is below it.",
    )


plan_the_trial_letter = choice(
    "b35629",
    a="Picking the best-looking outcomes is itself a search through all of them.",
    b="With many unadjusted tests, a useless treatment would almost always seem to help something.",
    c="More resamples locate the bar more exactly. Its height comes from the family.",
    d="One test that is chosen before the data needs no adjustment, so it keeps all its power.",
)


flaw_in_family_letter = choice(
    "8b161b",
    a="The family is every test that could have led to a claim. Multiplied by 24, none of these "
    "p-values comes near 0.05.",
    b="Max-T would also have to allow for all 24 markers. It gains much only if they are very "
    "strongly correlated.",
    c="Randomising makes each comparison fair. Each still has its own chance of a false alarm.",
    d="A large p-value leaves the question open. It doesn't show that there is no effect.",
)

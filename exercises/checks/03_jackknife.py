"""Checks for the exercises on the jackknife."""

import numpy as np
import pandas as pd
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
    number,
    numbers,
    uses_rng,
)

UNSCALED = "That is the replicates' own SD. They vary too little, so it must be scaled up."
DIVISOR = (
    "The standard error is slightly too large. The multiplier has n − 1 in it, and the "
    "replicates' SD takes divisor n here."
)


def _ratio(rows: np.ndarray) -> float:
    first, second = np.transpose(rows)
    return second.sum() / first.sum()


by_hand_letter = choice(
    "6fe10e",
    a="Without the 2, the mean of 4 and 12 is 8. Without the longest stay, the mean is lowest.",
    b="The jackknife leaves out every case in turn, so it draws no random numbers.",
    c="That is the mean of all three. Each replicate lacks one of them.",
    d="Those are the cases themselves. A replicate is the mean of the cases that remain.",
)


@check
def hidden_value(answer: Answer, rng: Generator) -> None:
    n, hidden = int(rng.integers(10, 60)), rng.uniform(160, 220)
    rest = rng.normal(120, 10, n - 1)
    of_all, of_rest = np.append(rest, hidden).mean(), rest.mean()
    compare(
        number(answer(of_all, of_rest, n)),
        hidden,
        mistakes={
            "That is only how far the mean moved. Work with totals.": of_all - of_rest,
            "The second mean is of one patient fewer than the first.": hidden - of_rest,
            "That is the distance from the mean. Return the value itself.": hidden - of_all,
            "n counts the patients before the withdrawal, not after.": hidden + of_all - of_rest,
            "The sign is reversed. Take the rest away from the whole.": -hidden,
        },
        otherwise="Turn each mean into a total, and compare the two totals.",
    )


why_so_small_letter = choice(
    "a7f85d",
    a="The mean moves by that distance divided by n − 1. That is why the jackknife must scale "
    "up the moves of its replicates.",
    b="The means are printed to three decimal places, and the move is small before rounding too.",
    c="A mean uses every value in full. That is how you could recover this one.",
)


@check
def error_and_bias(answer: Answer, rng: Generator) -> None:
    def cubed_mean(values: np.ndarray) -> float:
        return float(np.mean(values) ** 3)

    distinct = rng.uniform(1, rng.uniform(5, 20), rng.integers(10, 20))
    tied = rng.permutation(np.append(distinct, distinct[:4]))
    for sample, advice in (
        (distinct, "Leave out each case in turn, and scale up the spread of the replicates."),
        (tied, "It goes wrong when values repeat. Leave out one position, not every equal value."),
    ):
        error, bias = numbers(answer(sample, cubed_mean), 2)
        right, n = hp.jackknife(sample, statistic=cubed_mean), len(sample)
        spread = right.replicates.std()
        compare(
            error,
            right.standard_error,
            mistakes={
                UNSCALED: spread,
                f"{UNSCALED} Compute it with divisor n.": right.replicates.std(ddof=1),
                DIVISOR: right.standard_error * np.sqrt(n / (n - 1)),
                "The spread is scaled up too far. Its multiplier has a square root.": (
                    (n - 1) * spread
                ),
                "That is the variance. Take its square root.": right.standard_error**2,
                "It always jackknifes the mean. Call `statistic`.": stats.sem(sample),
                "Return the standard error first, and then the bias.": right.bias,
            },
            otherwise=f"The standard error is wrong. {advice}",
        )
        compare(
            bias,
            right.bias,
            mistakes={
                "The bias has the wrong sign. Take the estimate from the replicates' mean.": (
                    -right.bias
                ),
                "The bias is only one small step. It must be scaled up too.": right.bias / (n - 1),
                "The bias is multiplied by n, which is one too many.": right.bias * n / (n - 1),
                "That is the corrected estimate. Return the bias.": right.estimate - right.bias,
            },
            otherwise="The standard error is right. For the bias, scale up the shift from the "
            "estimate to the replicates' mean.",
        )


meaning_of_bias_letter = choice(
    "47b05a",
    a="A positive bias means that the estimate runs high, so a correction would lower it.",
    b="Any one estimate also has a chance error, typically 4.5 here. It may even be too low.",
    c="Bias is an average over samples. Here it is over a quarter of the standard error, so it "
    "is worth subtracting.",
    d="The fresh samples were random, and show the bias too. It comes from dividing by a mean.",
)


@check
def most_influential(answer: Answer, rng: Generator) -> None:
    seen = []

    def ratio(rows: np.ndarray) -> float:
        seen.append(rows)
        need(
            np.ndim(rows) == 2,
            "The table has been flattened into one long row. Tell np.delete which axis you mean.",
        )
        return _ratio(rows)

    for direction in -1, 1:
        n = int(rng.integers(20, 30))
        rows = rng.uniform(9, 11, (n, 1)) * [1, 2] + rng.uniform(-1, 1, (n, 2))
        position, runner_up, largest = rng.choice(n, 3, replace=False)
        rows[position] = 10, 20 + direction * rng.uniform(16, 19)
        rows[runner_up] = 10, 20 - direction * 9
        rows[largest] = 25, 50  # extreme, but in line with the others
        found = numbers(answer(rows, ratio), 3)
        need(seen, "Use the `statistic` that you are given. It won't always be a slope.")
        compare(
            found[0],
            position,
            mistakes={
                "Another row changes it more, in the other direction. Compare the sizes of the "
                "changes from the estimate, whatever their signs.": runner_up,
                "That row has the largest values, but leaving it out changes little.": largest,
                "Positions count from 0.": position + 1,
            },
            otherwise="The first number should be the position of the row whose replicate is "
            "furthest from the estimate.",
        )
        whole = hp.jackknife(rows, statistic=_ratio)
        rest = hp.jackknife(rows[np.arange(n) != position], statistic=_ratio)
        compare(
            found[1],
            rest.estimate,
            mistakes={
                "That estimate still includes the influential row.": whole.estimate,
                "That is the change. Return the estimate itself.": rest.estimate - whole.estimate,
            },
            otherwise="The row is right. The second number is the statistic of all other rows.",
        )
        compare(
            found[2],
            rest.standard_error,
            mistakes={
                "That standard error still includes the influential row.": whole.standard_error
            },
            otherwise="The third number needs a fresh jackknife of the remaining rows. The old "
            "replicates all include the influential one.",
        )


why_influential_letter = choice(
    "e4dd5d",
    a="A rich family may really spend little of its income on food. Only the record can tell.",
    b="Another household spends more on food. Look for the highest dot.",
    c="A case needs both of those to tilt a line, like a weight at the end of a see-saw.",
    d="If the richest household lay on the line, leaving it out would change nothing.",
)


@check
def delete_d_error(answer: Answer, rng: Generator) -> None:
    sample, b = rng.uniform(0, rng.uniform(300, 900), rng.integers(40, 50)), 500
    n, seen = len(sample), []

    def tripled_mean(values: np.ndarray) -> float:
        seen.append(np.array(values))
        return 3 * seen[-1].mean()

    for d in int(rng.integers(6, 9)), int(rng.integers(28, 33)):
        seen.clear()
        found = number(answer(sample, tripled_mean, d, b, rng))
        need(seen, "Call the `statistic` that you are given, once for each replicate.")
        parts = [part for part in seen if not np.array_equal(part, sample)]
        sizes = {len(part) for part in parts}
        need(sizes != {d}, "It keeps d cases. It should leave out d, and keep the others.")
        need(
            len(sizes) <= 1 and all(len(set(part.tolist())) == len(part) for part in parts),
            "A case is sometimes picked twice. Choose the cases without replacement.",
        )
        need(sizes == {n - d}, "Each replicate should use all of the sample except d cases.")
        right = 3 * stats.sem(sample)  # for a mean, every d gives the usual standard error
        spread = right * np.sqrt(d / (n - d))
        compare(
            found,
            right,
            6 * right / np.sqrt(2 * b),
            mistakes={
                "Every replicate is the same. Pick afresh each time, and don't reseed.": 0,
                "That is the replicates' own SD. It needs a multiplier, unless d is half.": spread,
                "The multiplier is upside down. It should be large when d is small.": (
                    spread**2 / right
                ),
                "That multiplier is for leaving out one. Yours must depend on d.": (
                    spread * np.sqrt(n - 1)
                ),
                "The multiplier needs a square root.": right**2 / spread,
            },
            otherwise="The right cases are left out, but their replicates' SD is scaled wrongly.",
        )
    uses_rng(lambda own: answer(sample, np.mean, 5, 5, own), rng)


if_tied_letter = choice(
    "5bf63d",
    a="Another 312 patients could still give another median. The zero is the method's failure.",
    b="The whole standard error comes from that gap. With no gap, nothing is left.",
    c="Every replicate is one of the two middle values. What is their SD if those are equal?",
    d="Every replicate would be 1.3. One step of rounding takes the answer from far too large to "
    "far too small.",
)


@check
def group_error(answer: Answer, rng: Generator) -> None:
    k = int(rng.integers(8, 14))
    codes = rng.permutation(np.repeat(np.arange(k), np.resize([3, 6, 5], k)))
    rows = rng.uniform(10, 30, (k, 2))[codes] + rng.normal(0, 1, (len(codes), 2))
    groups, n = np.array([f"child {code}" for code in codes]), len(codes)
    right = hp.jackknife(rows, statistic=_ratio, groups=groups).standard_error
    compare(
        number(answer(rows, groups, _ratio)),
        right,
        mistakes={
            "The multiplier still counts rows. It should count the units that are left out, and "
            "`groups` has one label for every row.": right * np.sqrt((n - 1) / (k - 1)),
            "That leaves out one row at a time. A group's rows must leave together.": (
                hp.jackknife(rows, statistic=_ratio).standard_error
            ),
            UNSCALED: right / np.sqrt(k - 1),
            DIVISOR: right * np.sqrt(k / (k - 1)),
        },
        otherwise="Make one replicate for each group, and count the groups from their labels.",
    )


row_or_child_letter = choice(
    "9c1927",
    a="A child who is large at every age makes the mean less certain, but that size cancels out "
    "of their growth. So the method by row can be wrong in either direction.",
    b="The 108 rows come from only 27 children. More replicates don't make more children.",
    c="That would overstate the slope's uncertainty. The design of the study decides the method.",
    d="A smaller standard error is no merit if it is wrong, as it is for the mean by row.",
)


@blank_page
def late_clinic(late_mornings: float) -> None:
    minutes = np.array([9, 9, 10, 10, 11, 12, 13, 15, 16, 18, 26, 43])
    # Adding ten independent lengths multiplies ten copies of this polynomial together.
    chance_of_total = (np.polynomial.Polynomial(np.bincount(minutes) / 12) ** 10).coef
    right = chance_of_total[181:].sum()
    among(
        late_mornings,
        [right],
        0.045,  # this lets the normal curve pass too
        mistakes={
            "No morning is late. Add up ten lengths for each morning, and draw them with "
            "replacement: a morning can have several long appointments.": 0,
            "That is the proportion of mornings that finish on time.": 1 - right,
            "That is the result for twelve appointments. A morning has ten.": (
                (np.polynomial.Polynomial(np.bincount(minutes) / 12) ** 12).coef[181:].sum()
            ),
        },
        otherwise="Make each morning from ten lengths, drawn with replacement. Count the mornings "
        "whose total is over 180.",
    )


@blank_page
def polyps_influence(gap_with_all: float, gap_without_one: float, their_baseline: float) -> None:
    trial = hp.load_data("polyps_trial")
    trial["change"] = trial["polyps_3_months"] - trial["polyps_baseline"]

    def gap(table: pd.DataFrame, column: str = "polyps_3_months", summary: str = "mean") -> float:
        groups = table.groupby("treatment")[column].agg(summary)
        return groups["sulindac"] - groups["placebo"]

    among(
        gap_with_all,
        [gap(trial)],
        0.5,
        mistakes={
            "That compares the medians. Compare the means.": gap(trial, summary="median"),
            "That compares the changes from baseline. Compare the counts.": gap(trial, "change"),
            "That is the difference before treatment.": gap(trial, "polyps_baseline"),
            "That is the difference at twelve months.": gap(trial, "polyps_12_months"),
        },
        otherwise="`gap_with_all` should be the mean count at three months on sulindac, minus "
        "that on placebo.",
    )
    replicates = np.array([gap(trial.drop(index=row)) for row in trial.index])
    runner_up, row = np.argsort(np.abs(replicates - gap(trial)))[-2:]
    other_way = (
        "Another patient changes the difference more, in the other direction. Try every patient "
        "of both groups, and compare the sizes of the changes from the estimate."
    )
    compare(
        their_baseline,
        trial["polyps_baseline"][row],
        0.5,
        mistakes={
            other_way: trial["polyps_baseline"][runner_up],
            "That is the count at three months. Store the count before treatment.": (
                trial["polyps_3_months"][row]
            ),
            "That looks like a row's number. Store that patient's `polyps_baseline`.": row + 0.5,
        },
        otherwise="`their_baseline` should be the `polyps_baseline` of the patient whose removal "
        "changes the difference most.",
    )
    among(
        gap_without_one,
        [replicates[row]],
        0.5,
        mistakes={
            other_way: replicates[runner_up],
            "That is how far the difference moves. Store the new difference itself.": (
                replicates[row] - gap(trial)
            ),
            "Two patients have been left out. The groups aren't paired, so remove only one.": (
                gap(trial.drop(index=[row, runner_up]))
            ),
        },
        otherwise="The patient is right. `gap_without_one` should be the same difference in "
        "means, from the other 21 patients.",
    )

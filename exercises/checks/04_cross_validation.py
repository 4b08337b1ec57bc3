"""Checks for the exercises on cross-validation."""

import numpy as np
import pandas as pd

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


def _judge_deals(deals: np.ndarray, k: int, unit: str) -> None:
    """Each row of `deals` is one deal, with a fold number for each unit."""
    need(np.isin(deals, range(k)).all(), "Number the folds from 0 to k - 1.")
    sizes = np.array([np.bincount(deal.astype(int), minlength=k) for deal in deals])
    need(
        np.ptp(sizes, axis=1).max() <= 1,
        f"The folds are uneven. The numbers of {unit}s in the k folds may differ by at most one.",
    )
    need(
        len(np.unique(deals, axis=0)) > 1,
        "Every assignment is the same. Shuffle, using the `rng` that you are given.",
    )
    need(
        len(np.unique(deals == deals[:, :1], axis=0)) > len(deals) / 2,
        f"The same {unit}s keep sharing a fold. Shuffle the {unit}s, not just the folds' names.",
    )


def _judge_score(found: float, errors: np.ndarray, folds: np.ndarray, otherwise: str) -> None:
    by_fold = pd.Series(errors).pow(2).groupby(folds).mean()
    right = errors @ errors / len(errors)
    compare(
        found,
        right,
        mistakes={
            "That averages the folds' MSEs, but the folds differ in size. Average over rows.": (
                by_fold.mean()
            ),
            "Only the last fold is scored. Keep every fold's predictions.": by_fold.iloc[-1],
            "That is the sum of the squared errors. Take their mean.": right * len(errors),
            "That is the square root of the MSE. Return the MSE itself.": np.sqrt(right),
            "That is the mean absolute error. Square the errors.": np.abs(errors).mean(),
            "Square each error before taking the mean, not after.": errors.mean() ** 2,
        },
        otherwise=otherwise,
    )


def _judge_training(seen: list[np.ndarray], x: np.ndarray, folds: np.ndarray, leak: str) -> None:
    """`seen` holds the values of x that each fit learnt from."""
    used = {frozenset(values.tolist()) for values in seen}
    members = [frozenset(x[folds == fold].tolist()) for fold in np.unique(folds)]
    everyone = frozenset(x.tolist())
    need(everyone not in used, leak)
    need(
        not used & set(members),
        "It learns from the held-out fold. It should learn from all the other folds.",
    )
    need(
        used == {everyone - fold for fold in members},
        "Hold out each fold once, and learn from all the rest. `fold_of_row` says which they are.",
    )


def _uneven_folds(rng: Generator) -> np.ndarray:
    return rng.permutation(np.repeat(np.arange(4), rng.permutation([7, 9, 11, 13])))


pick_a_model_letter = choice(
    "241c1d",
    a="It fits its own patients closely, and misses new ones by the most. It has overfitted.",
    b="The cross-validated error estimates how far a model will miss new patients.",
    c="Its training error is honest, but it predicts badly. A small gap isn't the aim.",
)


@check
def deal_folds(answer: Answer, rng: Generator) -> None:
    for k in int(rng.integers(3, 6)), int(rng.integers(7, 11)):
        n = k * int(rng.integers(8, 12)) + 2
        _judge_deals(np.array([numbers(answer(n, k, rng), n) for _ in range(40)]), k, "row")
    uses_rng(lambda own: answer(20, 4, own), rng)


@check
def cv_error(answer: Answer, rng: Generator) -> None:
    folds, x, seen = _uneven_folds(rng), rng.uniform(20, 60, 40), []
    y = 100 + x + rng.normal(0, rng.uniform(5, 15), 40)

    def predict(x_train: np.ndarray, y_train: np.ndarray, x_new: np.ndarray) -> np.ndarray:
        seen.append(np.array(x_train))
        return np.polyval(np.polyfit(x_train, y_train, 1), x_new)

    found = number(answer(x, y, predict, folds))
    need(seen, "Get the predictions from the `predict` that you are given.")
    _judge_training(seen, x, folds, "The model is trained on every row, the held-out ones too.")
    right = hp.cross_validate("y ~ x", pd.DataFrame({"x": x, "y": y}), folds=folds)
    _judge_score(
        found,
        y - right.predictions,
        folds,
        "The training sets are right. Compare each prediction with the y of its own row.",
    )


why_the_gap_letter = choice(
    "9292d2",
    a="The folds were drawn at random from one set of rows, so they are alike.",
    b="A training row is often its own neighbour, so it looks well predicted. A held-out row "
    "gets another row's chance error instead.",
    c="A stiff model misses its training rows too. That happens on the right of the picture.",
    d="However many folds there are, a held-out row can't be its own neighbour.",
)


@check
def folds_by_patient(answer: Answer, rng: Generator) -> None:
    k = int(rng.integers(3, 7))
    ids = 1000 + rng.choice(9000, 8 * k + 1, replace=False)
    owner = rng.permutation(np.repeat(np.arange(len(ids)), rng.integers(2, 6, len(ids))))
    deals = np.array([numbers(answer(ids[owner], k, rng)) for _ in range(30)])
    need(
        deals.shape[1:] == owner.shape,
        "Return one fold number for each row. A patient's fold is repeated for each of their rows.",
    )
    by_patient = np.empty((len(deals), len(ids)))
    by_patient[:, owner] = deals
    need(
        np.array_equal(by_patient[:, owner], deals),
        "A patient's rows land in different folds. Assign the patients, and let their rows follow, "
        "wherever in the array they are.",
    )
    _judge_deals(by_patient, k, "patient")
    uses_rng(lambda own: answer(ids[owner], k, own), rng)


which_score_letter = choice(
    "252d48",
    a="One score has leakage in it, and an average would keep half of that.",
    b="By row, the nearest neighbours are the same patient's other visits. A new patient has none.",
    c="The rows are held out in both. The patients are held out in only one.",
    d="Both scores use all 400 rows. By row, a visit is predicted from the same patient's others.",
)


@check
def choose_model(answer: Answer, rng: Generator) -> None:
    n = int(rng.integers(20, 30))
    age, other = rng.permutation(np.linspace(30, 70, n)), rng.normal(0, 1, n)
    albumin = 5 - rng.uniform(0.03, 0.05) * age + rng.normal(0, 0.1, n)
    table = pd.DataFrame({"albumin_g_dl": albumin, "age_years": age, "other": other})
    formulas = ["albumin_g_dl ~ other"]
    best = int(rng.integers(2))
    formulas.insert(best, "albumin_g_dl ~ age_years")
    position, miss, baseline = numbers(answer(formulas, table), 3)
    compare(
        position,
        best,
        mistakes={"That is the worst formula. The least MSE wins, and we count from 0.": 1 - best},
        otherwise="The first number should be the best formula's position, counting from 0.",
    )
    right = hp.cross_validate(formulas[best], table, folds="loo").mse
    compare(
        miss,
        right**0.5,
        mistakes={
            "The second number is the MSE. Take its square root.": right,
            "That is the training error. Hold each patient out.": np.std(
                albumin - np.polynomial.Legendre.fit(age, albumin, 1)(age)
            ),
        },
        otherwise="The formula is right, but not its RMSE. Use leave-one-out, not ten "
        "random folds, which is the default.",
    )
    spread = albumin.std()
    held_out = spread * n / (n - 1)
    compare(
        baseline,
        held_out,
        mistakes={
            "The baseline's mean includes the patient being predicted. Hold each one out.": spread,
            "That is the SD. The baseline must be held out too.": albumin.std(ddof=1),
            "The third number is the baseline's MSE. Take its square root.": held_out**2,
        },
        otherwise="For the baseline, predict each patient by the mean of all the others.",
    )


skip_the_test_letter = choice(
    "ce104c",
    a="A typical miss is still about nine tenths of what it is with no model at all.",
    b="Cross-validation measures a model's error. It doesn't make that error small.",
    c="It fits its own patients best, and lost on the held-out ones.",
    d="The winner does beat the baseline, so there is some relation. Is it enough?",
)


@check
def cutoff_error(answer: Answer, rng: Generator) -> None:
    folds, x, seen = _uneven_folds(rng), rng.uniform(0, 10, 40), []
    y = rng.normal(50, rng.uniform(5, 15), 40)

    def choose_cutoff(markers: np.ndarray, responses: np.ndarray) -> float:
        seen.append(np.array(markers))
        middle = np.sort(markers)[len(markers) // 3 : -len(markers) // 3]
        return float(np.quantile(middle, np.dot(markers, responses) % 1))

    found = number(answer(x, y, choose_cutoff, folds))
    need(seen, "Get the cut-off from the `choose_cutoff` that you are given.")
    _judge_training(
        seen,
        x,
        folds,
        "The cut-off is still chosen from every row, so the held-out patients help to place it.",
    )

    def errors(means_see_all: bool) -> np.ndarray:
        predictions = np.empty(len(y))
        for fold in np.unique(folds):
            out = folds == fold
            side = np.digitize(x, [choose_cutoff(x[~out], y[~out])], right=True)
            weight = ~out | means_see_all
            means = np.bincount(side, y * weight) / np.bincount(side, weight)
            predictions[out] = means[side[out]]
        return y - predictions

    need(
        not np.isclose(found, np.mean(errors(True) ** 2), rtol=1e-12, atol=0),
        "The cut-off is fair now, but the two means include the held-out patients.",
    )
    _judge_score(
        found,
        errors(False),
        folds,
        "Each fold chooses its own cut-off, which is right. Use it both for that fold's two "
        "means and for its predictions.",
    )


spot_the_leak_letter = choice(
    "5b343e",
    a="That choice used every patient's outcome, including those who were later held out.",
    b="That is the usual last step. The score was measured before it.",
    c="Those markers were chosen without looking at these patients' outcomes.",
    d="The held-out patients had no part in that choice, so the test is fair.",
)


@check
def leave_one_out_errors(answer: Answer, rng: Generator) -> None:
    n = int(rng.integers(10, 20))
    x = rng.uniform(20, 60, n)
    y = 100 + x + rng.normal(0, 10, n)
    right = y - hp.cross_validate("y ~ x", pd.DataFrame({"x": x, "y": y}), folds="loo").predictions
    in_sample = y - np.polynomial.Legendre.fit(x, y, 1)(x)
    showing = in_sample / right
    compare(
        numbers(answer(x, y), n),
        right,
        1e-6 * y.std(),
        mistakes={
            "Those are the residuals. Each case has still pulled the line its way.": in_sample,
            "The sign is reversed. An error is observed minus predicted.": -right,
            "Those are the predictions. Return the errors.": y - right,
            "Those are smaller than the residuals. Held-out errors should be larger.": (
                in_sample * showing
            ),
            "Leverage is the part of the error that is hidden, not the part that shows.": (
                in_sample / (1 - showing)
            ),
            "The leverage lacks its 1/n.": in_sample / (showing + 1 / n),
            "Those are squared. Return the errors with their signs.": right**2,
        },
        otherwise="Check the residuals, and then the leverages: for a line they add up to 2.",
    )


fourteen_babies_letter = choice(
    "4f023a",
    a="That is the training error, and each of 14 babies has a strong pull on the line.",
    b="Held out, the line is hardly better than the mean. Training error flatters a small study.",
    c="Fourteen babies can't show that. They are too few to give a line that predicts well.",
)


two_planners_letter = choice(
    "edafdc",
    a="The gap is Monte Carlo error. A hundred times as many simulations leave a tenth of it.",
    b="Both results have a Monte Carlo error of about 4 points. The real chance may be lower or "
    "higher than either.",
    c="One seed gives the same draws twice. The results would agree, and be no more accurate.",
    d="That is a different survey, with a different chance of coming close.",
)


@blank_page
def cholesterol_audit(false_alarms: float, corrected_rmse: float) -> None:
    need(0 <= false_alarms <= 1, "Store `false_alarms` as a proportion, from 0 to 1.")
    # From 1,000 studies each: with the cholesterol shuffled, and replaced by normal values.
    among(
        false_alarms,
        [0.44, 0.53],
        0.085,
        mistakes={
            "That counts every study in which the model beats its baseline. Count those in which "
            "it is at least a quarter lower, and give each study new random numbers.": 1,
            "That is about the result for the real cholesterol. Give each study a new, useless "
            "predictor.": 0.72,
            "That is what a fair analysis would give. Simulate `assistant_analysis` as it is.": 0,
        },
        otherwise="For `false_alarms`, run `assistant_analysis` 1,000 times, each with new "
        "normal values. Count the RMSEs that are at most 0.75 times their own baseline.",
    )
    need(
        not 7.5 < corrected_rmse < 8.7,
        "That is too low. Is it the baseline's RMSE, or does your draw still make some copies? A "
        "smoker who is drawn twice can land in two folds.",
    )
    # From 1,500 runs: 9.5 with no copies, or 8.8 if the folds' RMSEs are averaged, and 9.7 to 10.4
    # if a smoker's copies stay together. With copies among 80 rows it is 8.3.
    among(
        corrected_rmse,
        [8.8, 10.4],
        0.5,
        mistakes={
            "That RMSE is too small for held-out people. Can a smoker, or a copy of them, still "
            "be in the training data when they are predicted?": 6,
            "That is the MSE. Take its square root.": 9.5**2,
        },
        otherwise="`corrected_rmse` should come from ten folds and five neighbours, with no "
        "smoker in more than one fold.",
    )


@blank_page
def tumour_rule(rule_rmse: float, simple_rmse: float) -> None:
    # From two folds to leave-one-out, with room for the luck of the folds.
    among(
        simple_rmse,
        [0.465, 0.495],
        0.005,
        mistakes={"`simple_rmse` is an MSE. Take its square root.": 0.226},
        otherwise="`simple_rmse` should be the RMSE when every man's prediction is the mean of "
        "`organ_confined`.",
    )
    among(
        rule_rmse,
        [0.50, 0.66],
        0.005,
        mistakes={
            "That is close to the training error, in which each man is his own nearest "
            "neighbour. Hold out the men whom you predict, and take the square root of the "
            "MSE.": 0.326,
            "That is the mean size of the misses. Square them, take the mean, and then take the "
            "square root.": 0.45,
        },
        otherwise="For `rule_rmse`, predict each man from the two closest of the men who are "
        "not held out with him.",
    )

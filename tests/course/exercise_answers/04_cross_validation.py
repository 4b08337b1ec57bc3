import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.neighbors import KNeighborsRegressor

import helpers as hp
from tests.course.exercise_answers import right, wrong


@right("deal_folds")
def _(n, k, rng):
    folds = [0] * n
    for fold, rows in enumerate(np.array_split(rng.random(n).argsort(), k)):
        for row in rows:
            folds[row] = fold
    return folds


wrong("deal_folds", "uneven")(lambda n, k, rng: rng.integers(k, size=n))
wrong("deal_folds", "Every assignment is the same")(lambda n, k, rng: np.arange(n) % k)
wrong("deal_folds", "from 0 to k - 1")(lambda n, k, rng: rng.permutation(n) % k + 1)
wrong("deal_folds", "keep sharing")(lambda n, k, rng: rng.permutation(k)[np.arange(n) % k])


@right("cv_error")
def _(x, y, predict, folds):
    total = 0
    for i in range(len(y)):
        train = np.flatnonzero(folds != folds[i])
        total += (y[i] - predict(x[train], y[train], x[[i]])[0]) ** 2
    return total / len(y)


@wrong("cv_error", "folds differ in size")
def _(x, y, predict, folds):
    masks = [folds == fold for fold in set(folds)]
    return np.mean([np.mean((y[m] - predict(x[~m], y[~m], x[m])) ** 2) for m in masks])


@wrong("cv_error", "learns from the held-out fold")
def _(x, y, predict, folds):
    masks = [folds == fold for fold in set(folds)]
    return np.mean([np.mean((y[~m] - predict(x[m], y[m], x[~m])) ** 2) for m in masks])


@wrong("cv_error", "its own row")
def _(x, y, predict, folds):
    masks = [folds == fold for fold in set(folds)]
    return np.mean((y - np.concatenate([predict(x[~m], y[~m], x[m]) for m in masks])) ** 2)


wrong("cv_error", "every row")(lambda x, y, predict, folds: np.mean((y - predict(x, y, x)) ** 2))


@right("folds_by_patient")
def _(patient_of_row, k, rng):
    folds = pd.Series(0, index=range(len(patient_of_row)))
    for fold, patients in enumerate(np.array_split(rng.permutation(pd.unique(patient_of_row)), k)):
        folds[np.isin(patient_of_row, patients)] = fold
    return folds


@wrong("folds_by_patient", "uneven")
def _(ids, k, rng):
    return rng.integers(k, size=ids.max() + 1)[ids]


wrong("folds_by_patient", "different folds")(lambda ids, k, rng: rng.permutation(len(ids)) % k)
wrong("folds_by_patient", "for each row")(lambda ids, k, rng: rng.permutation(len(set(ids))) % k)
wrong("folds_by_patient", "Every assignment is the same")(
    lambda ids, k, rng: pd.factorize(ids)[0] % k
)


@right("leave_one_out_errors")
def _(x, y):
    lines = [np.polyfit(np.delete(x, i), np.delete(y, i), 1) for i in range(len(x))]
    return [y[i] - np.polyval(line, x[i]) for i, line in enumerate(lines)]


def rescaled(factor):
    def errors(x, y):
        leverage = (1 + ((x - x.mean()) / x.std()) ** 2) / len(x)
        return (y - np.polyval(np.polyfit(x, y, 1), x)) * factor(leverage)

    return errors


wrong("leave_one_out_errors", "are the residuals")(rescaled(lambda h: 1))
wrong("leave_one_out_errors", "should be larger")(rescaled(lambda h: 1 - h))
wrong("leave_one_out_errors", "sign is reversed")(rescaled(lambda h: 1 / (h - 1)))
wrong("leave_one_out_errors", "that is hidden")(rescaled(lambda h: 1 / h))


def by_cutoff(chosen_from, means_from):
    def error(x, y, choose_cutoff, folds):
        squares = []
        for i in range(len(y)):
            rows = {"training": folds != folds[i], "held out": folds == folds[i], "all": folds >= 0}
            cutoff = choose_cutoff(x[rows[chosen_from]], y[rows[chosen_from]])
            same_side = (x > cutoff) == (x[i] > cutoff)
            squares.append((y[i] - y[same_side & rows[means_from]].mean()) ** 2)
        return np.mean(squares)

    return error


right("cutoff_error")(by_cutoff("training", "training"))
wrong("cutoff_error", "still chosen from every row")(by_cutoff("all", "training"))
wrong("cutoff_error", "learns from the held-out fold")(by_cutoff("held out", "all"))
wrong("cutoff_error", "two means include")(by_cutoff("training", "all"))


@right("choose_model")
def _(formulas, table):
    fits = [smf.ols(formula, table).fit() for formula in formulas]
    misses = [np.sqrt(np.mean(fit.get_influence().resid_press ** 2)) for fit in fits]
    y = table.albumin_g_dl
    others = (y.sum() - y) / (len(y) - 1)
    return [misses.index(min(misses)), min(misses), ((y - others) ** 2).mean() ** 0.5]


def chosen(folds="loo", power=0.5, pick=np.argmin):
    def choose(formulas, table):
        errors = [hp.cross_validate(f, table, folds=folds, rng=1).mse for f in formulas]
        return pick(errors), min(errors) ** power, table.albumin_g_dl.std(ddof=0)

    return choose


wrong("choose_model", "not ten random folds")(chosen(folds=10))
wrong("choose_model", "square root")(chosen(power=1))
wrong("choose_model", "worst formula")(chosen(pick=np.argmax))
wrong("choose_model", "includes the patient")(chosen())


SMOKERS = hp.load_data("smokers_cohort").dropna(subset=["cholesterol_mg_dl", "weight_change_kg"])
CHOLESTEROL, CHANGE = SMOKERS[["cholesterol_mg_dl", "weight_change_kg"]][:80].to_numpy().T


def rmse(observed, predicted):
    return np.sqrt(np.mean((observed - predicted) ** 2))


def five_neighbours(x, y, folds):
    distances = np.where(folds == folds[:, None], np.inf, abs(x - x[:, None]))
    return rmse(y, y[np.argpartition(distances, 5)[:, :5]].mean(axis=1))


def with_copies(x, rng, by_person=False, size=240):
    rows = rng.choice(80, size)
    folds = rng.permutation(80)[rows] % 10 if by_person else rng.permutation(size) % 10
    return five_neighbours(x[rows], CHANGE[rows], folds), CHANGE[rows].std()


def without_copies(rng):
    return five_neighbours(CHOLESTEROL, CHANGE, rng.permutation(80) % 10)


def mean_of_100(run, rng):
    return np.mean([run(rng) for _ in range(100)]).round(1)


def audit(predictor=lambda rng: rng.normal(size=80), limit=0.75, corrected=without_copies, n=1000):
    def answer(rng):
        scores = np.array([with_copies(predictor(rng), rng) for _ in range(n)])
        alarms = np.mean(scores[:, 0] <= limit * scores[:, 1])
        return {"false_alarms": alarms.round(2), "corrected_rmse": mean_of_100(corrected, rng)}

    return answer


def by_hp(rng):
    data = CHOLESTEROL[:, None], CHANGE
    return hp.cross_validate(KNeighborsRegressor(5), data, rng=rng).mse ** 0.5


right("cholesterol_audit")(audit(lambda rng: rng.permutation(CHOLESTEROL), corrected=by_hp))
right("cholesterol_audit")(audit(corrected=lambda rng: with_copies(CHOLESTEROL, rng, True)[0]))
wrong("cholesterol_audit", "beats its baseline")(audit(limit=1, n=30))
wrong("cholesterol_audit", "real cholesterol")(audit(lambda rng: CHOLESTEROL))
wrong("cholesterol_audit", "a copy of them")(
    lambda rng: {"false_alarms": 0.53, "corrected_rmse": with_copies(CHOLESTEROL, rng)[0]}
)
wrong("cholesterol_audit", "some copies")(
    audit(corrected=lambda rng: with_copies(CHOLESTEROL, rng, size=80)[0])
)

MEN = hp.load_data("prostate_surgery_cohort").dropna(subset="psa_ng_ml")
FACTS = MEN[["age_years", "psa_ng_ml"]].to_numpy()
CONFINED = MEN["organ_confined"].to_numpy()


def rule():
    return KNeighborsRegressor(2, metric="manhattan")


def scored(trained_on, scored_on):
    predicted = rule().fit(FACTS[trained_on], CONFINED[trained_on]).predict(FACTS[scored_on])
    return {
        "rule_rmse": rmse(CONFINED[scored_on], predicted),
        "simple_rmse": rmse(CONFINED[scored_on], CONFINED[trained_on].mean()),
    }


wrong("tumour_rule", "size of the misses")(lambda rng: {"rule_rmse": 0.4425, "simple_rmse": 0.475})


@right("tumour_rule")
def by_five_folds(rng):
    result = hp.cross_validate(rule(), (FACTS, CONFINED), folds=5, rng=rng)
    return {"rule_rmse": round(result.mse**0.5, 2), "simple_rmse": round(CONFINED.std(), 2)}


@right("tumour_rule")
def by_leaving_one_out(rng):
    distances = abs(FACTS - FACTS[:, None]).sum(axis=2)
    np.fill_diagonal(distances, np.inf)
    predicted = CONFINED[distances.argsort()[:, :2]].mean(axis=1)
    baseline = hp.cross_validate("organ_confined ~ 1", MEN, folds="loo")
    return {"rule_rmse": rmse(CONFINED, predicted), "simple_rmse": baseline.mse**0.5}


wrong("tumour_rule", "training error")(lambda rng: scored(np.arange(313), np.arange(313)))
wrong("tumour_rule", "is an MSE")(
    lambda rng: {name: rmse**2 for name, rmse in by_five_folds(rng).items()}
)

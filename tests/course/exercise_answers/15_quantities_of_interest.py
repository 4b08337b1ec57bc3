from itertools import product

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit

import helpers as hp
from tests.course.exercise_answers import right, wrong


@right("scenario_risks")
def _(draws, scenario):
    odds = [np.exp(row[0] + sum(row[1:] * scenario)) for row in draws]
    return [each / (1 + each) for each in odds]


wrong("scenario_risks", "are log odds")(lambda draws, scenario: draws @ [1, *scenario])
wrong("scenario_risks", "exceed 1")(lambda draws, scenario: np.exp(draws @ [1, *scenario]))
wrong("scenario_risks", "left out")(lambda draws, scenario: expit(draws[:, 1:] @ scenario))


def risks(draws, scenarios):
    """One row for each scenario, and one column for each draw."""
    return expit(draws[:, 0] + scenarios @ draws[:, 1:].T)


def middle(values):
    return np.quantile(values, [0.025, 0.975])


@right("risk_ratio_interval")
def _(estimates, covariance, before, after, n_draws, rng):
    draws = rng.multivariate_normal(estimates, covariance, n_draws)
    logs = np.sort(np.log(risks(draws, after)) - np.log(risks(draws, before)))
    return np.exp(logs[n_draws // 40]), np.exp(logs[-1 - n_draws // 40])


@wrong("risk_ratio_interval", "drawn separately")
def _(estimates, covariance, before, after, b, rng):
    draws = rng.normal(estimates, np.sqrt(covariance.diagonal()), (b, len(estimates)))
    return middle(risks(draws, after) / risks(draws, before))


@wrong("risk_ratio_interval", "transposing")
def _(estimates, covariance, before, after, b, rng):
    draws = estimates + rng.normal(size=(b, len(estimates))) @ np.linalg.cholesky(covariance)
    return middle(risks(draws, after) / risks(draws, before))


@wrong("risk_ratio_interval", "same draws for both")
def _(estimates, covariance, before, after, b, rng):
    first, second = rng.multivariate_normal(estimates, covariance, (2, b))
    return middle(risks(first, after) / risks(second, before))


@wrong("risk_ratio_interval", "the odds ratio")
def _(estimates, covariance, before, after, b, rng):
    draws = rng.multivariate_normal(estimates, covariance, b)
    return middle(np.exp(draws[:, 1:] @ (after - before)))


@wrong("risk_ratio_interval", "ends of two intervals")
def _(estimates, covariance, before, after, b, rng):
    draws = rng.multivariate_normal(estimates, covariance, b)
    return middle(risks(draws, after)) / middle(risks(draws, before))[::-1]


def mean_risk(draws, mothers, column, value):
    mothers[:, column] = value
    return risks(draws, mothers).mean(axis=0)


@right("average_added_risk")
def _(draws, mothers, column):
    return list(mean_risk(draws, mothers, column, 1) - mean_risk(draws, mothers, column, 0))


@wrong("average_added_risk", "one average mother")
def _(draws, mothers, column):
    typical = mothers.mean(axis=0, keepdims=True)
    return mean_risk(draws, typical, column, 1) - mean_risk(draws, typical, column, 0)


@wrong("average_added_risk", "Change copies")
def _(draws, mothers, column):
    exposed = unexposed = mothers
    exposed[:, column], unexposed[:, column] = 1, 0
    return np.mean(risks(draws, exposed) - risks(draws, unexposed), axis=0)


@wrong("average_added_risk", "every mother in both scenarios")
def _(draws, mothers, column):
    has = mothers[:, column] == 1
    return risks(draws, mothers[has]).mean(axis=0) - risks(draws, mothers[~has]).mean(axis=0)


right("simulate_counts")(
    lambda draws, mothers, rng: [rng.binomial(1, year).sum() for year in risks(draws, mothers).T]
)
wrong("simulate_counts", "expected count")(
    lambda draws, mothers, rng: risks(draws, mothers).sum(axis=0)
)
wrong("simulate_counts", "left to chance")(
    lambda draws, mothers, rng: np.sum(risks(draws, mothers) > 0.5, axis=0)
)
wrong("simulate_counts", "random number of her own")(
    lambda draws, mothers, rng: np.sum(rng.random(len(draws)) < risks(draws, mothers), axis=0)
)
wrong("simulate_counts", "not underweight")(
    lambda draws, mothers, rng: rng.binomial(1, 1 - risks(draws, mothers)).sum(axis=0)
)


def walker(accepts):
    def run(log_height, start, step_sd, n_steps, rng):
        path = [start]
        for step, u in zip(rng.normal(0, step_sd, n_steps), rng.random(n_steps), strict=True):
            here = path[-1]
            path.append(here + step * accepts(log_height(here + step), log_height(here), u))
        return path[:-1]

    return run


metropolis = walker(lambda new, old, u: new >= old or u < np.exp(new - old))
right("walk")(metropolis)
wrong("walk", "only ever climbs")(walker(lambda new, old, u: new > old))
wrong("walk", "don't follow the likelihood")(walker(lambda new, old, u: u < old / new))


@wrong("walk", "another visit")
def _(log_height, start, step_sd, n_steps, rng):
    return list(dict.fromkeys(metropolis(log_height, start, step_sd, 4 * n_steps, rng)))[:n_steps]


right("exposed_risk")(lambda risk, ratio: ratio * risk / (1 - risk + ratio * risk))
wrong("exposed_risk", "multiplies the risk")(lambda risk, ratio: risk * ratio)
wrong("exposed_risk", "the new odds")(lambda risk, ratio: ratio * risk / (1 - risk))


MINUTES = np.array([50, 55, 55, 60, 60, 65, 70, 75, 80, 90, 150, 230])


@right("theatre_list")
def _(rng):
    return {"overrun_chance": np.mean([sum(day) > 360 for day in product(MINUTES, repeat=4)])}


@right("theatre_list")
def _(rng):
    return {"overrun_chance": np.mean(rng.choice(MINUTES, (10_000, 4)).mean(axis=1) > 90).round(2)}


wrong("theatre_list", "the same length")(
    lambda rng: {"overrun_chance": np.mean(4 * rng.choice(MINUTES, 2000) > 360)}
)
wrong("theatre_list", "on time")(
    lambda rng: {"overrun_chance": np.mean(rng.choice(MINUTES, (2000, 4)).sum(axis=1) <= 360)}
)


def resampled_cells(study, n_resamples, rng):
    """Counts of patients, by resample, grade, drug and death."""
    cell = 4 * study["grade"].factorize()[0] + 2 * study["drug"] + study["died"]
    shares = np.bincount(cell, minlength=12) / len(study)
    return rng.multinomial(len(study), shares, n_resamples).reshape(-1, 3, 2, 2)


@right("sepsis_effect")
def by_strata(study, n_resamples, rng):
    cells = resampled_cells(study, n_resamples, rng)
    risk = cells[..., 1] / cells.sum(axis=3)
    weights = cells.sum(axis=(2, 3)) / len(study)
    return middle(np.sum(weights * (risk[..., 1] - risk[..., 0]), axis=1))


@right("sepsis_effect")
def by_weighting(study, n_resamples, rng):
    def effect(grade, drug, died):
        treated = (np.bincount(grade, drug) / np.bincount(grade))[grade]
        return np.mean(died * (drug / treated - (1 - drug) / (1 - treated)))

    columns = np.array([study["grade"].factorize()[0], study["drug"], study["died"]])
    spread = np.std([effect(*rng.choice(columns, len(study), axis=1)) for _ in range(n_resamples)])
    return effect(*columns) + np.array([-1.96, 1.96]) * spread


@right("sepsis_effect")
def by_linear_model(study, n_resamples, rng):
    return smf.ols("died ~ drug + grade", study).fit(cov_type="HC3").conf_int().loc["drug"]


@wrong("sepsis_effect", "compared fairly")
def _(study, n_resamples, rng):
    return smf.ols("died ~ drug", study).fit().conf_int().loc["drug"]


@wrong("sepsis_effect", "not in log odds")
def log_odds_ratio(study, n_resamples, rng):
    return smf.logit("died ~ drug + grade", study).fit(disp=False).conf_int().loc["drug"]


wrong("sepsis_effect", "not a ratio")(lambda *given: np.exp(log_odds_ratio(*given)))


@wrong("sepsis_effect", "typical patient")
def _(study, n_resamples, rng):
    fit = smf.logit("died ~ drug + grade", study).fit(disp=False)
    return hp.quantities_of_interest(fit, change={"drug": (0, 1)}, n_draws=1000, rng=rng).interval()


MEN = hp.load_data("prostate_surgery_cohort").dropna(subset=["biopsy_grade", "psa_ng_ml"])
MEN = MEN.rename(columns={"therapy_before_surgery": "therapy"})
ADJUSTED = "organ_confined ~ therapy + biopsy_grade + psa_ng_ml"
THERAPY_FIT = smf.logit(ADJUSTED, MEN).fit(disp=False)


def therapy_first(without, change, ends):
    names = "confined_without", "confined_change", "change_low", "change_high"
    return dict(zip(names, [without, change, *ends], strict=True))


def standardised(fit):
    without, treated = (fit.predict(MEN.assign(therapy=value)).mean() for value in (0, 1))
    return without, treated - without


@right("therapy_first")
def _(rng):
    fit = smf.logit(ADJUSTED.replace("psa_ng_ml", "np.log(psa_ng_ml)"), MEN).fit(disp=False)
    ends = fit.get_margeff(dummy=True).summary_frame().loc["therapy"].iloc[-2:]
    return therapy_first(*np.round(standardised(fit), 2), ends.round(2))


@right("therapy_first")
def _(rng):
    fit = smf.ols(ADJUSTED, MEN).fit(cov_type="HC3")
    return therapy_first(*standardised(fit), fit.conf_int().loc["therapy"])


@right("therapy_first")
def _(rng):
    model = smf.logit("therapy ~ biopsy_grade + psa_ng_ml", MEN)
    confined = MEN["organ_confined"].to_numpy()

    def weighted(rows):
        therapy = model.endog[rows]
        chance = sm.Logit(therapy, model.exog[rows]).fit(disp=False).predict()
        without = np.average(confined[rows], weights=(1 - therapy) / (1 - chance))
        return without, np.average(confined[rows], weights=therapy / chance) - without

    changes = [weighted(rng.choice(313, 313))[1] for _ in range(1000)]
    return therapy_first(*weighted(np.arange(313)), middle(changes))


@wrong("therapy_first", "crude difference, or else")
def _(rng):
    fit = smf.ols("organ_confined ~ therapy", MEN).fit()
    return therapy_first(*fit.params, fit.conf_int().loc["therapy"])


@wrong("therapy_first", "is an odds ratio")
def _(rng):
    ratio = np.exp([THERAPY_FIT.params["therapy"], *THERAPY_FIT.conf_int().loc["therapy"]])
    return therapy_first(standardised(THERAPY_FIT)[0], ratio[0], ratio[1:])


@wrong("therapy_first", "one typical man")
def _(rng):
    without = hp.quantities_of_interest(THERAPY_FIT, at={"therapy": 0}, rng=rng)
    change = hp.quantities_of_interest(THERAPY_FIT, change={"therapy": (0, 1)}, rng=rng)
    return therapy_first(without.estimate, change.estimate, change.interval())


@wrong("therapy_first", "average predictors")
def _(rng):
    average = THERAPY_FIT.model.exog[:, 1:].mean(axis=0, keepdims=True)
    column = THERAPY_FIT.model.exog_names.index("therapy") - 1
    fitted = THERAPY_FIT.params.to_numpy()[None]
    without, treated = (mean_risk(fitted, average, column, value)[0] for value in (0, 1))
    return therapy_first(without, treated - without, (-0.24, 0.11))


@wrong("therapy_first", "in log odds")
def _(rng):
    return therapy_first(*standardised(THERAPY_FIT), THERAPY_FIT.conf_int().loc["therapy"])


@right("sepsis_effect")
def by_weights_with_robust_errors(study, n_resamples, rng):
    chance = study.groupby("grade")["drug"].transform("mean")
    weights = np.where(study["drug"], 1 / chance, 1 / (1 - chance))
    return smf.wls("died ~ drug", study, weights=weights).fit(cov_type="HC1").conf_int().loc["drug"]

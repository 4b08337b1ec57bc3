import numpy as np
import pandas as pd

import helpers as hp
from tests.course.exercise_answers import right, wrong


@right("lost_dose_share")
def _(doses, n_resamples, rng):
    counts = pd.Series(doses).value_counts()
    return (rng.multinomial(len(doses), counts / len(doses), n_resamples) == 0).any(axis=1).mean()


@wrong("lost_dose_share", "not animals")
def _(doses, b, rng):
    return np.mean([len(set(row)) < len(doses) for row in rng.choice(doses, (b, len(doses)))])


@wrong("lost_dose_share", "Any dose counts")
def _(doses, b, rng):
    return np.mean([doses.max() not in row for row in rng.choice(doses, (b, len(doses)))])


@wrong("lost_dose_share", "keep every dose")
def _(doses, b, rng):
    return np.mean([set(row) == set(doses) for row in rng.choice(doses, (b, len(doses)))])


def lines(x, y, b, rng, **options):
    table = pd.DataFrame({"x": x, "y": y})
    fit = hp.bootstrap_regression("y ~ x", table, n_resamples=b, rng=rng, **options)
    return fit.replicates["Intercept"], fit.replicates["x"]


@right("height_replicates")
def _(x, y, x_new, n_resamples, rng):
    return lines(x - x_new, y, n_resamples, rng)[0]


@wrong("height_replicates", "pooling the residuals")
def _(x, y, x_new, b, rng):
    return lines(x - x_new, y, b, rng, scheme="residual")[0]


@wrong("height_replicates", "its own intercept")
def _(x, y, x_new, b, rng):
    return np.polyfit(x, y, 1)[1] + x_new * lines(x, y, b, rng)[1]


@wrong("height_replicates", "each x with its own y")
def _(x, y, x_new, b, rng):
    return np.polyfit(rng.choice(x, len(x)) - x_new, rng.choice(y, (len(y), b)), 1)[1]


def errors(x, y, x_new, b, rng, own=1, line=1, adjust=1):
    design = np.vander(x - x_new, 2)
    hat = design @ np.linalg.pinv(design)
    pool = (y - hat @ y) / np.sqrt(1 - adjust * np.diag(hat))
    noise = rng.choice(pool - pool.mean(), (len(x) + 1, b))
    return own * noise[0] - line * np.polyfit(x - x_new, noise[1:], 1)[1]


right("prediction_errors")(errors)
wrong("prediction_errors", "no noise of its own")(lambda *given: errors(*given, own=0))
wrong("prediction_errors", "line's own error")(lambda *given: errors(*given, line=0))
wrong("prediction_errors", "Raw residuals")(lambda *given: errors(*given, adjust=0))
wrong("prediction_errors", "sign is reversed")(lambda *given: -errors(*given))


def doses(x, y, target, b, rng, scheme="wild", **options):
    intercepts, slopes = lines(x, y, b, rng, scheme=scheme, **options)
    return (target - intercepts) / slopes


right("dose_replicates")(doses)
wrong("dose_replicates", "still pooled")(lambda *given: doses(*given, scheme="residual"))
wrong("dose_replicates", "Raw residuals")(lambda *given: doses(*given, residuals="raw"))


@wrong("dose_replicates", "coin of their own")
def _(x, y, target, b, rng):
    line = np.polyval(np.polyfit(x, y, 1), x)
    slopes, intercepts = np.polyfit(x, (line + rng.choice([-1, 1], (b, 1)) * (y - line)).T, 1)
    return (target - intercepts) / slopes


def doubling(table, rng, others="age_years +", log=np.log2, method="auto", scheme="case"):
    table["x"] = log(table.bilirubin_mg_dl)
    formula = f"albumin_g_dl ~ {others} x"
    fit = hp.bootstrap_regression(formula, table, scheme=scheme, n_resamples=2000, rng=rng)
    return [values["x"] for values in (fit.estimate, *fit.interval(method))]


@right("albumin_per_doubling")
def _(table, rng):
    return np.log(2) * np.array(doubling(table, rng, log=np.log, method="studentized"))


wrong("albumin_per_doubling", "natural logarithm")(lambda *given: doubling(*given, log=np.log))
wrong("albumin_per_doubling", "Age is missing")(lambda *given: doubling(*given, others=""))
wrong("albumin_per_doubling", "percentile interval")(
    lambda *given: doubling(*given, method="percentile")
)
wrong("albumin_per_doubling", "resample cases")(lambda *given: doubling(*given, scheme="residual"))


@right("measured_leverage")
def _(x, y, i):
    return np.polyval(np.polyfit(x, 1.0 * (np.arange(len(x)) == i), 1), x[i])


@wrong("measured_leverage", "Raise only case")
def _(x, y, i):
    return np.polyval(np.polyfit(x, y + 1, 1) - np.polyfit(x, y, 1), x[i])


@wrong("measured_leverage", "change in the slope")
def _(x, y, i):
    return np.polyfit(x, 1.0 * (np.arange(len(x)) == i), 1)[0]

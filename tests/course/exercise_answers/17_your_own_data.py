import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.formula.api import ols

import helpers as hp
from tests.course.exercise_answers import right, worked_solutions, wrong


@right("mean_steps")
def _(path):
    cells = [line.split(";")[1] for line in path.read_text().splitlines()[3:]]
    counts = [int(cell.replace(",", "")) for cell in cells if cell not in ("", "99,999")]
    return [len(counts), sum(counts) / len(counts)]


def steps(keep, decimal="."):
    def answer(path):
        kept = keep(hp.read_table(path, decimal=decimal).steps)
        return len(kept), kept.mean()

    return answer


wrong("mean_steps", "mark thousands")(steps(lambda s: s[s < 99_999], ","))
wrong("mean_steps", "still counted")(steps(lambda s: s.dropna()))
wrong("mean_steps", "zeros were dropped")(steps(lambda s: s[s.between(1, 90_000)]))
wrong("mean_steps", "includes the empty")(steps(lambda s: s[s != 99_999]))
wrong("mean_steps", "treated as 0")(steps(lambda s: s.replace(99_999, 0).fillna(0)))


def three(table, design, **roles):
    return hp.analyse(table, design, n_resamples=2000, **roles).summary.iloc[0, :3]


def wide(table):
    return table.set_index(["patient", "visit"]).pressure.unstack()


@right("pressure_change")
def _(table):
    change = (wide(table).after - wide(table).before).dropna()
    return change.mean(), *stats.ttest_1samp(change, 0).confidence_interval()


def as_groups(table):
    roles = {"outcome": "pressure", "group": "visit", "reference": "before"}
    return three(table, "two groups", independent=True, **roles)


wrong("pressure_change", "only once")(as_groups)
wrong("pressure_change", "pairs are broken")(
    lambda table: as_groups(table[table.patient.duplicated(keep=False)])
)
wrong("pressure_change", "sign is reversed")(
    lambda table: three(wide(table), "pairs", outcome="after", second="before")
)


def filled(values, filler):
    return pd.Series(values).fillna(filler).mean()


@right("missing_bounds")
def _(treated, control, lowest, highest):
    limits = lowest, highest
    gaps = [filled(treated, a) - filled(control, b) for a in limits for b in limits]
    return [min(gaps), max(gaps)]


@wrong("missing_bounds", "same filler")
def _(treated, control, *limits):
    return [filled(treated, limit) - filled(control, limit) for limit in limits]


@wrong("missing_bounds", "Controls are missing")
def _(treated, control, *limits):
    return [filled(treated, limit) - np.nanmean(control) for limit in limits]


@wrong("missing_bounds", "still NaN")
def _(treated, control, *limits):
    return [treated.mean() - control.mean()] * 2


def by_sex(table, levels=("male", "female")):
    roles = {"outcome": "distance_mm", "group": "sex", "levels": levels}
    return three(table, "two groups", independent=True, **roles)


def children(table):
    return table.groupby(["child", "sex"], as_index=False).mean()


right("sex_gap")(lambda table: by_sex(children(table)))
right("sex_gap")(
    lambda table: three(
        table, "regression", outcome="distance_mm", predictors=["sex"], cluster="child"
    )
)
wrong("sex_gap", "one by one")(by_sex)
wrong("sex_gap", "first row")(lambda table: by_sex(table.drop_duplicates("child")))
wrong("sex_gap", "last row")(lambda table: by_sex(table.drop_duplicates("child", keep="last")))
wrong("sex_gap", "sign is reversed")(lambda table: by_sex(children(table), ("female", "male")))
wrong("sex_gap", "can't compare groups")(
    lambda table: three(table, "clusters", outcome="distance_mm", cluster="child")
)


@right("adjusted_gain")
def _(table):
    table["exercise"] = table.exercise.map({1: "much", 2: "moderate", 3: "little"})
    formula = "weight_change_kg ~ exercise + age_years + quit_by_1982"
    result = hp.bootstrap_regression(formula, table, n_resamples=2000, rng=3)
    return [values["quit_by_1982"] for values in (result.estimate, *result.interval())]


def by_formula(covariance):
    def answer(table):
        formula = "weight_change_kg ~ quit_by_1982 + age_years + C(exercise)"
        fit = ols(formula, table).fit(cov_type=covariance)
        return fit.params["quit_by_1982"], *fit.conf_int().loc["quit_by_1982"]

    return answer


right("adjusted_gain")(by_formula("HC3"))
wrong("adjusted_gain", "vary alike")(by_formula("nonrobust"))


@right("adjusted_gain")
def _(table):
    formula = "weight_change_kg ~ quit_by_1982 + age_years + C(exercise)"
    result = hp.bootstrap_regression(formula, table, n_resamples=1000, rng=3)
    return [values["quit_by_1982"] for values in (result.estimate, *result.interval("percentile"))]


def regressing(*others, **roles):
    return lambda table: three(
        table,
        "regression",
        outcome="weight_change_kg",
        predictors=["quit_by_1982", *others],
        **roles,
    )


wrong("adjusted_gain", "only codes")(regressing("age_years", "exercise", keep_values=[1, 2, 3]))
wrong("adjusted_gain", "Exercise is left out")(regressing("age_years"))
wrong("adjusted_gain", "Age is left out")(regressing(categories=["exercise"]))
wrong("adjusted_gain", "by name")(
    lambda table: three(
        table,
        "regression",
        outcome="weight_change_kg",
        predictors=["age_years", "quit_by_1982"],
        categories=["exercise"],
    )
)


RATIOS = np.array([0.78, 0.84, 0.81, 0.75, 0.79, 0.83])

right("lost_data")(lambda rng: {"ratio_error": stats.sem(6 * 0.8 - 5 * RATIOS)})
right("lost_data")(lambda rng: {"ratio_error": round(np.sqrt(5 * RATIOS.var()), 3)})
wrong("lost_data", "plain SD")(lambda rng: {"ratio_error": RATIOS.std()})
wrong("lost_data", "plain SD")(lambda rng: {"ratio_error": RATIOS.std(ddof=1)})
wrong("lost_data", "independent measurements")(lambda rng: {"ratio_error": stats.sem(RATIOS)})


def gel_p_values(rng, n_shuffles=1000):
    """Each subgroup's p-value, with the real trial in row 0 and a shuffle in every other row."""
    trial = worked_solutions("17_your_own_data")
    arms = np.array(
        [trial["on_gel"], *(rng.permutation(trial["on_gel"]) for _ in range(n_shuffles))]
    )
    p_values = {}
    for name, members in trial["profiles"].items():
        summaries = []
        for arm in arms & members, ~arms & members:
            pain = np.where(arm, trial["pain"], np.nan)
            summaries += [
                np.nanmean(pain, axis=1),
                np.nanstd(pain, axis=1, ddof=1),
                arm.sum(axis=1),
            ]
        p_values[name] = stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue
    return pd.DataFrame(p_values)


def best(p_values):
    return p_values.min(axis=1)


def obesity(p_values):
    return p_values["obesity"]


def gel_audit(chosen, corrected):
    def answer(rng):
        p_values = gel_p_values(rng)
        return {
            "false_alarms": np.mean(chosen(p_values)[1:] < 0.05),
            "honest_p": corrected(p_values),
        }

    return answer


right("gel_audit")(gel_audit(best, lambda p: round(np.mean(best(p) <= best(p)[0]), 2)))
right("gel_audit")(gel_audit(best, lambda p: p.shape[1] * best(p)[0]))
wrong("gel_audit", "one planned test")(gel_audit(obesity, lambda p: obesity(p)[0]))
wrong("gel_audit", "obesity alone")(gel_audit(best, lambda p: np.mean(obesity(p) <= obesity(p)[0])))

MEN = hp.load_data("prostate_surgery_cohort")
HIGHER, LOWER = (
    1 - MEN.loc[MEN["tumour_stage"] == stage, "organ_confined"].to_numpy()
    for stage in ("higher", "lower")
)


def tumour_spread(n, estimate, ends):
    low, high = ends
    return {"n_compared": n, "times_as_likely": estimate, "times_low": low, "times_high": high}


def by_hand(first, second):
    def answer(rng):
        risks = [rng.choice(group, (1000, len(group))).mean(axis=1) for group in (first, second)]
        ends = np.percentile(risks[0] / risks[1], [2.5, 97.5]).round(1)
        return tumour_spread(len(first) + len(second), round(first.mean() / second.mean(), 2), ends)

    return answer


right("tumour_spread")(by_hand(HIGHER, LOWER))
wrong("tumour_spread", "Which code means")(by_hand(1 - HIGHER, 1 - LOWER))
wrong("tumour_spread", "upside down")(by_hand(LOWER, HIGHER))
wrong("tumour_spread", "neither group")(
    by_hand(HIGHER, 1 - MEN.query("tumour_stage != 'higher'")["organ_confined"].to_numpy())
)
wrong("tumour_spread", "any column")(
    by_hand(*(1 - rows["organ_confined"] for _, rows in MEN.dropna().groupby("tumour_stage")))
)


@right("tumour_spread")
def _(rng):
    result = stats.contingency.relative_risk(HIGHER.sum(), len(HIGHER), LOWER.sum(), len(LOWER))
    estimate = round(result.relative_risk, 1)
    return tumour_spread(len(HIGHER) + len(LOWER), estimate, result.confidence_interval())


@right("tumour_spread")
def _(rng):
    method = rng.choice(["BCa", "percentile", "basic"])
    result = stats.bootstrap(
        (HIGHER, LOWER), hp.risk_ratio, n_resamples=2000, method=method, rng=rng
    )
    n = len(HIGHER) + len(LOWER)
    return tumour_spread(n, hp.risk_ratio(HIGHER, LOWER), result.confidence_interval)

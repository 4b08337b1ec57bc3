"""The estimate is always what the caller's function gives for the caller's data."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers as hp

BIRTHS = hp.load_data("low_birth_weight").assign(
    smokes=lambda t: t.smoker == 1, mother=lambda t: 10**17 + np.arange(len(t)) // 2
)
WEIGHT = BIRTHS.birth_weight_g
CASES = {
    "a True/False column": ([BIRTHS], lambda t: t.loc[t.smokes, "birth_weight_g"].mean()),
    "its opposite": ([BIRTHS], lambda t: t.loc[~t.smokes, "birth_weight_g"].mean()),
    "18-digit ids": ([BIRTHS], lambda t: t.groupby("mother").birth_weight_g.max().mean()),
    "a mask beside a column": ([WEIGHT, BIRTHS.smokes], lambda w, s: w[~s].mean()),
    "True + True": (
        [BIRTHS.smokes.to_numpy(), (WEIGHT < 2500).to_numpy()],
        lambda a, b: (a + b).mean(),
    ),
    "ids in an array": ([BIRTHS.mother.to_numpy()], lambda ids: np.mean(ids % 2)),
    "row numbers": ([np.arange(189)], lambda rows: WEIGHT.to_numpy()[rows].mean()),
    "pandas' own divisor": ([WEIGHT], lambda x: x.std()),
    "a method of pandas": ([WEIGHT], lambda x: x.skew()),
    "an index": ([BIRTHS.set_index("race")], lambda t: t.groupby(level=0).smoker.mean().max()),
}


@pytest.mark.filterwarnings("ignore:The leave-one-out values")
@pytest.mark.parametrize("case", CASES)
def test_the_estimate_is_the_statistic_of_the_data(case):
    samples, statistic = CASES[case]
    result = hp.bootstrap(*samples, statistic=statistic, paired=True, n_resamples=50, rng=1)
    assert result.estimate == approx(statistic(*samples), rel=1e-12)
    assert result.n_undefined == 0
    assert hp.jackknife(*samples, statistic=statistic, paired=True).estimate == result.estimate


def test_whole_numbers_do_not_overflow():
    result = hp.bootstrap(WEIGHT[:20], statistic=lambda x: np.prod(x) ** (1 / 20), n_resamples=9)
    assert result.estimate == approx(np.exp(np.log(WEIGHT[:20]).mean()))


def test_slices_that_pandas_would_line_up_are_refused():
    with pytest.raises(ValueError, match="to_numpy"):
        hp.bootstrap(WEIGHT, statistic=lambda x: np.abs(x[1:] - x[:-1]).mean())


def test_gaps_in_a_column_that_is_never_read():
    table = pd.DataFrame({"y": np.arange(20.0) ** 2, "note": ["late"] + [None] * 19})
    options = {"statistic": lambda t: t.y.mean(), "n_resamples": 99, "rng": 1}
    with pytest.raises(ValueError, match=r"lose 19 of its 20 rows.*missing='keep'"):
        hp.bootstrap(table, **options)
    kept = hp.bootstrap(table, missing="keep", **options)
    assert tuple(kept.interval()) == approx(tuple(hp.bootstrap(table[["y"]], **options).interval()))


def test_imputing_inside_each_resample(agrees):
    trial = hp.load_data("gum_treatment_trial")
    columns = trial.iloc[:, :0].assign(
        treated=trial.treatment == "during_pregnancy",
        before=trial.bleeding_baseline_percent,
        after=trial.bleeding_visit_5_percent,
    )

    def imputed_difference(treated, before, after):
        x = np.column_stack([np.ones(len(before)), treated, before])
        seen = ~np.isnan(after)
        filled = np.where(
            seen, after, x @ np.linalg.solve(x[seen].T @ x[seen], x[seen].T @ after[seen])
        )
        return filled[treated == 1].mean() - filled[treated == 0].mean()

    result = hp.bootstrap(
        *(columns[name].to_numpy() for name in columns),
        statistic=imputed_difference,
        paired=True,
        scheme=hp.Strata(columns.treated),
        missing="keep",
        rng=1,
    )
    low, high = result.interval("percentile")
    agrees("gum_imputation", {"imputed": result.estimate})
    found = {"se": result.standard_error, "percentile_low": low, "percentile_high": high}
    agrees("gum_imputation_bootstrap", {f"inside_{name}": value for name, value in found.items()})


@pytest.mark.parametrize("scheme", [None, hp.Smooth()])
@pytest.mark.filterwarnings("ignore:The bias is")
def test_an_axis_that_is_only_partly_honoured_gives_the_loops_replicates(scheme):
    options = {"scheme": scheme, "n_resamples": 300, "rng": 1}
    x = [1.0, 2, 3, 9, 9, 9, 9, 9]
    batched = hp.bootstrap(x, statistic=lambda x, axis: x.mean(axis) / x.max(), **options)
    looped = hp.bootstrap(x, statistic=lambda x: x.mean() / x.max(), **options)
    assert batched.replicates == approx(looped.replicates)

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers as hp

BIRTHS = hp.load_data("low_birth_weight")


X = np.array([3.0, 1, 4, 1, 5, 9, 2, 6, 5, 3])


def test_a_table_reaches_the_statistic_as_a_table():
    def by_race(table):
        return table.groupby("race").birth_weight_g.mean()

    result = hp.bootstrap(BIRTHS, statistic=by_race, n_resamples=400, rng=1)
    errors = BIRTHS.groupby("race").birth_weight_g.sem()
    assert result.standard_error.to_dict() == approx(errors.to_dict(), rel=0.2)
    assert list(result.interval().low.index) == ["black", "other", "white"]


@pytest.mark.parametrize(
    "statistic",
    [
        lambda x, axis: np.quantile(x, [0.3, 0.6], axis=axis),
        lambda x, axis: np.moveaxis(np.quantile(x, [0.3, 0.6], axis=axis), 0, -1),
        lambda x, axis=None: np.quantile(x, [0.3, 0.6]),
        lambda x, axis=None: np.quantile(x - x.mean(), [0.3, 0.6], axis=axis) + x.mean(axis),
    ],
    ids=["first", "last", "axis ignored", "axis half honoured"],
)
def test_a_vector_statistic_gives_the_loops_result_however_it_treats_axis(statistic):
    plain = hp.bootstrap(X, statistic=lambda x: np.quantile(x, [0.3, 0.6]), n_resamples=200, rng=1)
    assert hp.bootstrap(X, statistic=statistic, n_resamples=200, rng=1).replicates == approx(
        plain.replicates
    )


def test_a_resample_that_lacks_a_group_is_counted_with_its_error():
    table = pd.DataFrame({"g": list("aaaaabbb"), "y": X[:8]})
    with pytest.warns(hp.ResamplingWarning, match="raises KeyError: 'b'"):
        result = hp.bootstrap(
            table, statistic=lambda t: t.groupby("g").y.mean()["b"], n_resamples=400, rng=1
        )
    assert result.n_undefined == approx(400 * (5 / 8) ** 8, abs=12)


def test_a_statistic_that_sorts_in_place_harms_nothing():
    def median(values):
        values.sort()
        return np.median(values)

    values = np.array([9.0, 4, 7, 5, 12])
    assert hp.jackknife(values, statistic=median).replicates.tolist() == [6, 8, 7, 8, 6]
    assert values.tolist() == [9, 4, 7, 5, 12]


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
@pytest.mark.parametrize(
    "scheme", [None, hp.Smooth(), hp.CircularBlocks(2), hp.Clusters([1, 1, 2, 3, 3, 4])]
)
def test_a_statistic_that_spoils_its_argument_changes_nothing(scheme):
    def spoiling(x, y, axis=-1):
        value = (x * y).mean(axis)
        x[...], y[...] = 0, 0
        return value

    x, y = np.arange(6.0), np.array([3.0, 1, 4, 1, 5, 9])
    options = {"paired": True, "scheme": scheme, "n_resamples": 200, "rng": 1}
    spoilt, kind = (
        hp.bootstrap(x, y, statistic=s, **options) for s in (spoiling, lambda x, y: x @ y / len(x))
    )
    assert tuple(spoilt.interval()) == approx(tuple(kind.interval()))
    assert x.tolist() == list(range(6))


def test_gaps_in_unread_columns_do_not_cost_most_rows():
    table = pd.DataFrame({"age": np.arange(20.0), "lab": [1.0, 2.0, 4.0] * 2 + [np.nan] * 14})
    options = {"missing": "drop", "n_resamples": 50, "rng": 1}
    with pytest.raises(ValueError, match=r"lose 14 rows and keep only 6.*never reads: 'lab'"):
        hp.bootstrap(table, statistic=lambda t: t.age.mean(), **options)
    assert hp.bootstrap(table, statistic=lambda t: t.lab.mean(), **options).n_units == 6


def test_a_dict_names_the_entries():
    result = hp.jackknife([1, 2, 6, 9], statistic=lambda x: {"mean": x.mean(), "sd": x.std()})
    assert result.estimate.to_dict() == {"mean": 4.5, "sd": np.std([1, 2, 6, 9])}


def test_columns_of_labels_are_told_where_to_go():
    ratings = pd.Series(["mild", "severe", "mild"])
    with pytest.raises(ValueError, match="columns of one DataFrame"):
        hp.bootstrap(ratings, ratings, statistic=lambda a, b: np.mean(a == b), paired=True)

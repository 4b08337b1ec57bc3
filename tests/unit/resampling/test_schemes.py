import numpy as np
import pandas as pd
import pytest
from pytest import approx

import helpers as hp

X = np.array([3.0, 1, 4, 1, 5, 9, 2, 6, 5, 3])


B = 20_000


def ideal(value):
    return pytest.approx(value, rel=0.04)


@pytest.mark.parametrize(
    "scheme",
    [
        hp.MovingBlocks(3),
        hp.CircularBlocks(3),
        hp.StationaryBlocks(3),
        hp.Clusters(list("aabbbcddee")),
    ],
)
def test_every_scheme_gives_a_table_the_rows_that_it_gives_a_column(scheme):
    options = {"scheme": scheme, "n_resamples": 50, "rng": 1}
    of_table = hp.bootstrap(pd.DataFrame({"x": X}), statistic=lambda t: t.x.mean(), **options)
    assert of_table.replicates == approx(hp.bootstrap(X, statistic=np.mean, **options).replicates)


@pytest.mark.parametrize(
    ("blocks", "n_units"), [(hp.CircularBlocks, 20), (hp.StationaryBlocks, 10)]
)
def test_blocks_count_as_units(blocks, n_units):
    result = hp.bootstrap(range(200), statistic=np.mean, scheme=blocks(10), n_resamples=99, rng=1)
    assert result.n_units == n_units


def test_unequal_clusters_are_drawn_whole():
    scheme = hp.Clusters(["b", "a", "b", "b"])
    result = hp.bootstrap([1, 100, 2, 4], statistic=np.sum, scheme=scheme, n_resamples=99, rng=1)
    assert set(result.replicates) == {14, 107, 200}


def test_clusters_are_drawn_whole():
    scheme = hp.Clusters(["a", "a", "b", "b", "c", "c"])
    result = hp.bootstrap([1, 3, 5, 7, 9, 11], statistic=np.mean, scheme=scheme, rng=1)
    assert result.standard_error**2 == approx(32 / 9, rel=0.06)


@pytest.mark.parametrize("blocks", [hp.MovingBlocks, hp.CircularBlocks, hp.StationaryBlocks])
def test_a_block_as_long_as_the_series_is_refused(blocks):
    with pytest.raises(ValueError, match="too long for 6 rows"):
        hp.bootstrap(range(6), statistic=np.mean, scheme=blocks(6))


@pytest.mark.parametrize("length", [3, 6])
@pytest.mark.parametrize(
    ("name", "blocks"),
    [
        ("moving", hp.MovingBlocks),
        ("circular", hp.CircularBlocks),
        ("stationary", hp.StationaryBlocks),
    ],
)
def test_blocks(length, name, blocks, agrees, reference):
    series = hp.load_data("luteinizing_hormone").hormone_level
    result = hp.bootstrap(series, statistic=np.mean, scheme=blocks(length), n_resamples=B, rng=1)
    agrees(f"hormone_mean_block{length}", {f"{name}_se": result.standard_error})
    limit = reference[f"hormone_mean_block{length}_ideal"]["values"][f"{name}_se"]
    assert result.standard_error == ideal(limit)


def risk_difference(trial):
    ill, treated = trial.pancreatitis.to_numpy(), trial.treated.to_numpy()
    return ill[treated].mean() - ill[~treated].mean()


TRIAL = hp.load_data("pancreatitis_trial").eval("treated = treatment == 'indomethacin'")
TRIAL = TRIAL[["site", "treated", "pancreatitis"]]


def test_strata(agrees):
    result = hp.bootstrap(TRIAL, statistic=risk_difference, scheme=hp.Strata("site"), rng=1)
    found = {"se": result.standard_error}
    for method in ("percentile", "bca"):
        found[f"{method}_low"], found[f"{method}_high"] = result.interval(method)
    agrees("pancreatitis_difference_by_site", found)
    agrees(
        "pancreatitis_difference_by_site",
        dict(zip(("bca_low", "bca_high"), result.interval(), strict=True)),
    )


def test_a_tiny_group_does_not_set_the_degrees_of_freedom():
    def pooled(*sites):
        ill, treated = np.concatenate(sites).T
        return ill[treated == 1].mean() - ill[treated == 0].mean()

    sites = [rows[["pancreatitis", "treated"]].to_numpy(float) for _, rows in TRIAL.groupby("site")]
    found = hp.bootstrap(*sites, statistic=pooled, paired=False, rng=1).interval()
    assert tuple(found) == approx((-0.131, -0.024), abs=0.005)


@pytest.mark.filterwarnings("ignore:The strata hold so few")
def test_many_small_strata_get_back_their_variance(rng):
    strata = np.arange(120) // 2
    y = 10 * strata - 300 + rng.normal(size=120)
    low, high = hp.bootstrap(y, statistic=np.mean, scheme=hp.Strata(strata), rng=1).interval()
    error = np.sqrt(y.reshape(60, 2).var(axis=1, ddof=1).mean() / 120)
    assert (high - low) / 2 == approx(2.07 * error, rel=0.06)


def test_strata_of_single_units_are_refused():
    with pytest.raises(ValueError, match="whole pairs"):
        hp.bootstrap(TRIAL[:9], statistic=len, scheme=hp.Strata([1, 1, 2, 3, 4, 5, 6, 7, 8]))


@pytest.mark.parametrize("form", ["name", "values", "numbers", "category", "index"])
def test_a_cluster_drawn_twice_counts_as_two(form):
    teeth = hp.load_data("dental_growth")[["child", "distance_mm"]]
    if form in ("numbers", "category"):
        teeth["child"] = (
            pd.factorize(teeth.child)[0] if form == "numbers" else pd.Categorical(teeth.child)
        )
    ids = "child" if form == "name" else teeth.child.to_numpy()
    options = {"scheme": hp.Clusters(ids), "n_resamples": 100, "rng": 1}
    by_child = hp.bootstrap(
        teeth.set_index("child") if form == "index" else teeth,
        statistic=lambda t: t.groupby("child").distance_mm.sum().mean(),
        **options,
    )
    by_row = hp.bootstrap(teeth, statistic=lambda t: 4 * t.distance_mm.mean(), **options)
    assert by_child.replicates == approx(by_row.replicates)


def test_ids_that_the_statistic_looks_up_are_left_alone():
    table = pd.DataFrame({"ward": [1, 1, 2, 2, 3, 3], "y": [1, 2, 3, 4, 5, 9]})
    beds = {1: 10, 2: 20, 3: 60}
    options = {"scheme": hp.Clusters("ward"), "n_resamples": 50, "rng": 1}
    result = hp.bootstrap(table, statistic=lambda t: t.ward.map(beds).mean(), **options)
    assert (result.n_undefined, result.estimate) == (0, 30)


@pytest.mark.filterwarnings("ignore::helpers.ResamplingWarning")
def test_ids_are_nested_within_strata():
    table = pd.DataFrame({"arm": np.repeat([0, 1], 6), "ward": [1, 1, 2, 2, 3, 3] * 2})
    scheme = hp.Clusters("ward", strata="arm")
    result = hp.bootstrap(table, statistic=lambda t: t.arm.sum(), scheme=scheme, n_resamples=50)
    assert (result.n_units, set(result.replicates)) == (6, {6})


def test_whole_pairs_of_schools(agrees):
    def gain(awards, certificate):
        return certificate[awards == 1].mean() - certificate[awards == 0].mean()

    schools = hp.load_data("school_awards_trial")
    columns = (schools.treatment == "awards").to_numpy(float), schools.certificate.to_numpy(float)
    result = hp.bootstrap(
        *columns, statistic=gain, paired=True, scheme=hp.Clusters(schools.pair), rng=1
    )
    low, high = result.interval("percentile")
    found = {"se": result.standard_error, "percentile_low": low, "percentile_high": high}
    agrees("school_cluster_bootstrap", {f"pairs_{name}": value for name, value in found.items()})


KINDS_OF_ID = {
    "number": lambda ids: ids,
    "text": lambda ids: ids.astype(str),
    "category": lambda ids: ids.astype("category"),
    "object": lambda ids: ids.astype(object),
    "decimal": lambda ids: ids / 10,
    "date": lambda ids: pd.to_datetime(ids, unit="D"),
    "with a gap": lambda ids: ids.mask(ids.index == 7),
}


@pytest.mark.parametrize("kind", KINDS_OF_ID)
def test_ids_nested_in_a_cluster_are_renewed_too(kind, rng):
    table = pd.DataFrame({"ward": np.arange(60) // 12, "y": rng.normal(size=60)})
    table["patient"] = KINDS_OF_ID[kind](pd.Series(np.arange(60) // 3))
    options = {"scheme": hp.Clusters("ward"), "n_resamples": 50, "rng": 1, "missing": "keep"}
    by_id = hp.bootstrap(table, statistic=lambda t: t.groupby("patient").y.sum().mean(), **options)
    by_row = hp.bootstrap(table, statistic=lambda t: t.y[t.patient.notna()].sum() / 20, **options)
    assert by_id.replicates == approx(by_row.replicates)


def test_an_id_that_strays_into_a_second_cluster_is_refused_if_it_matters(rng):
    table = pd.DataFrame({"ward": np.arange(60) // 12, "y": rng.normal(size=60)})
    table["patient"] = np.r_[np.arange(59) // 3, 0]
    options = {"scheme": hp.Clusters("ward"), "n_resamples": 50, "rng": 1}
    with pytest.raises(ValueError, match=r"'patient'.*0 is in more than one"):
        hp.bootstrap(table, statistic=lambda t: t.groupby("patient").y.sum().mean(), **options)
    for statistic in (
        lambda t: t.groupby(["ward", "patient"]).y.sum().mean(),
        lambda t: t.y.corr(t.patient),
    ):
        assert hp.bootstrap(table, statistic=statistic, **options).n_undefined == 0


def test_a_measurement_that_never_repeats_is_not_taken_for_an_id():
    options = {"scheme": hp.Clusters(np.arange(20) // 2), "n_resamples": 50, "rng": 1}
    own, known = (hp.bootstrap(np.arange(20), statistic=f, **options) for f in (np.std, np.mean))
    assert own.replicates.std() > known.replicates.std() / 10


def test_new_ids_serve_a_statistic_that_counts_by_them_or_draws_random_numbers(rng):
    ids = np.arange(30) // 3
    y = rng.exponential(size=30)

    def mean_total(ids, y):
        totals = np.bincount(ids, y)
        return totals[totals > 0].mean() + rng.normal(0, 1e-6)

    options = {"scheme": hp.Clusters(ids), "paired": True, "n_resamples": 50, "rng": 1}
    by_id = hp.bootstrap(ids, y, statistic=mean_total, **options)
    by_row = hp.bootstrap(y, statistic=np.mean, **options)
    assert by_id.replicates == approx(3 * by_row.replicates, abs=1e-4)

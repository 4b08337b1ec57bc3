"""The animation's draws, words and output, and the diagram of the two worlds."""

import base64
import json
import re
from string import ascii_uppercase
from xml.etree import ElementTree

import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import pdist

import helpers as hp
from helpers.teaching import showing
from helpers.teaching.animation import watching
from helpers.teaching.animation.scene import lay_out, value_text
from tests.course.notebook_checks import structure

DAYS = np.array([16.0, 23, 38, 94, 99, 141, 197])
PAIRS = np.column_stack([np.arange(12.0), [2, 1, 4, 3, 7, 5, 6, 10, 8, 9, 13, 11]])
GROUPS = {"treated": [0.1, 0.2, 0.9], "control": [0.3, 0.0, 0.4, 0.2]}


def slope(rows):
    return np.cov(rows.T)[0, 1] / rows[:, 0].var(ddof=1)


CALLS = {
    "bootstrap": (DAYS, "bootstrap", {}),
    "pairs": (PAIRS, "bootstrap", {"statistic": slope}),
    "jackknife": (DAYS, "jackknife", {}),
    "sample": (np.arange(300) ** 2, "sample", {"n": 30}),
    "intervals": (DAYS, "intervals", {"n": 5}),
    "folds": (PAIRS, "folds", {}),
    "shuffle": (GROUPS, "shuffle", {}),
    "flips": ([1.2, -0.4, 0.0, 2.1, 0.9], "flips", {}),
    "clusters": (DAYS, "clusters", {"groups": list("abacbcc")}),
    "blocks": (DAYS, "blocks", {"block_length": 3}),
}
SKEWED = [2, 3, 3, 3, 4, 4, 5, 7, 9, 60]
TIMES = [9, 13, 13, 18, 23, 28, 31, 34, 45, 48, 161]
CENSORED = np.column_stack([TIMES, [1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 0]])
TIED_PAIRS = np.column_stack([[1, 1, 1, 2, 2, 2, 3, 3, 4, 30], [1, 1, 2, 2, 2, 3, 3, 3, 5, 9]])
RATES = np.round(np.linspace(0, 0.8, 39) ** 3, 2)


def rate(rows):
    return rows[:, 1].sum() / rows[:, 0].sum()


STATUS_LABEL = ("weeks", ("censored", "relapsed"))
AWKWARD = {
    "skewed": (SKEWED, "bootstrap", {"statistic": np.median}),
    "skewed jackknife": (SKEWED, "jackknife", {"statistic": np.median}),
    "outlier": ([*range(17), 1000], "bootstrap", {}),
    "yes or no": ([0] * 14 + [1] * 6, "bootstrap", {}),
    "censored": (CENSORED, "bootstrap", {"statistic": rate, "label": STATUS_LABEL}),
    "tied pairs": (TIED_PAIRS, "bootstrap", {"statistic": rate}),
    "tied groups": ({"a": [1, 1, 1, 2, 2, 3, 40], "b": [1, 1, 1, 1, 2]}, "shuffle", {}),
    "many in groups": ({"awards": RATES[::2], "control": RATES[1::2]}, "shuffle", {}),
    "tied flips": ([1, 1, 1, 1, 2, 2, -1, 0, 0, 30], "flips", {}),
}


def shown(*arguments, function=hp.watch, **options):
    """The one output of a call, as a notebook would store it."""
    outputs = []

    def keep(data, metadata, raw):
        outputs.append(nbformat.v4.new_output("display_data", data, metadata=metadata))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(watching, "display", keep)
        patch.setattr(showing, "display", keep)
        function(*arguments, **{"rng": 1} | options)
    (output,) = outputs
    return output


def run(data, method, **options):
    return watching._run(data, method, options, None, np.random.default_rng(1))


def ending(experiment):
    endings = lay_out(experiment, ["x", "y"])["endings"]
    return endings[min(endings)]["text"]


def still(output):
    encoded = re.search(r'base64,([^"]+)"', output.data["text/html"])[1]
    return ElementTree.fromstring(base64.b64decode(encoded))


def test_the_bootstrap_is_the_lessons_loop():
    rng = np.random.default_rng(1)
    means = np.array([rng.choice(DAYS, size=7).mean() for _ in range(1000)])
    experiment = run(DAYS, "bootstrap")
    assert experiment.values[:1000] == pytest.approx(means)
    kept = np.sort(means)[25:-25]
    assert f"from {kept[0]:.1f} to {kept[-1]:.1f}" in ending(experiment)
    assert f"SD, {means.std(ddof=1):.1f}," in ending(experiment)


def test_each_stored_draw_shows_the_statistic_of_its_own_rows():
    scene = lay_out(run(DAYS - 100, "bootstrap"), ["days"])
    assert {1, 100, 1000, 1001, 2000} <= set(scene["draws"])
    for number, draw in scene["draws"].items():
        expected = f"{(DAYS - 100)[draw['rows']].mean():.1f}".replace("-", "−")
        assert value_text(scene, scene["pile"]["values"][number - 1]) == expected


def test_the_sentence_names_the_copies_and_the_cases_left_out():
    tell = run(DAYS, "bootstrap").tell
    told = tell(np.array([3, 0, 3, 6, 0, 3, 1]))
    assert told == "We drew A twice and D 3 times, and left out C, E and F."
    assert tell(np.arange(7)) == "Each of the cases was drawn exactly once."


def test_the_jackknife_of_a_mean_gives_the_usual_standard_error():
    assert f"standard error of {stats.sem(DAYS):.1f}." in ending(run(DAYS, "jackknife"))


def test_folds_hold_each_case_out_once_and_weigh_the_cases_equally():
    experiment = run(PAIRS, "folds", degree=2)  # 12 cases make folds of unequal size
    misses = {}
    for rows in experiment.draws:
        fit = np.polyfit(*PAIRS[rows].T, 2)
        for case in set(range(12)) - set(rows):
            assert case not in misses
            misses[case] = PAIRS[case, 1] - np.polyval(fit, PAIRS[case, 0])
    assert len(misses) == 12
    assert f"error is {np.mean(np.square(list(misses.values()))):.2f}." in ending(experiment)


@pytest.mark.parametrize("alternative", ["two-sided", "absolute", "greater", "less"])
def test_a_shuffle_counts_ties_that_rounding_error_hides(alternative):
    experiment = run(GROUPS, "shuffle", alternative=alternative)
    tenths = np.array([1, 2, 9, 3, 0, 4, 2])  # whole numbers, so that this count is exact
    gaps = np.array([4 * tenths[r[:3]].sum() - 3 * tenths[r[3:]].sum() for r in experiment.draws])
    extreme = {"absolute": abs(gaps) >= 21, "less": gaps <= 21}.get(alternative, gaps >= 21)
    assert (experiment.flagged == extreme).all()
    n_tails = 2 if alternative == "two-sided" else 1
    assert f"= {n_tails * (extreme[:1000].sum() + 1) / 1001:.3f}." in ending(experiment)


def test_flips_approach_the_exact_p_value():
    experiment = run([1.0, 2.0, 3.0], "flips", alternative="absolute")  # 2 of the 8 are as far
    assert set(np.round(3 * experiment.values)) == {-6, -4, -2, 0, 2, 4, 6}
    assert experiment.flagged.mean() == pytest.approx(2 / 8, abs=0.04)  # four standard errors


def test_clusters_stay_whole_when_their_rows_are_scattered():
    experiment = run(DAYS, "clusters", groups=list("abacbcc"))
    for rows in experiment.draws[:200]:
        copies = [np.count_nonzero(experiment.cases[rows] == day) for day in DAYS]
        assert copies == [copies[i] for i in (0, 1, 0, 3, 1, 3, 3)]
        assert copies[0] + copies[1] + copies[3] == 3


def test_blocks_are_runs_of_neighbours_from_every_start():
    draws = np.array(run(DAYS, "blocks", block_length=3).draws)
    assert draws.shape == (2000, 7)
    assert (np.diff(draws[:, :6].reshape(-1, 3)) == 1).all()
    assert set(draws[:, 0]) == {0, 1, 2, 3, 4}


def test_intervals_are_t_intervals_and_their_misses_are_counted():
    experiment = run(DAYS, "intervals", n=5)
    first = DAYS[experiment.draws[0]]
    assert experiment.intervals[0] == pytest.approx(
        stats.ttest_1samp(first, 0).confidence_interval()
    )
    held = sum(low <= DAYS.mean() <= high for low, high in experiment.intervals)
    assert f"{held} held the truth" in ending(experiment)


def test_the_callers_interval_is_used():
    experiment = run(DAYS, "intervals", n=5, statistic=np.max, interval=lambda s: (0, s.max()))
    assert list(experiment.flagged) == [6 not in rows for rows in experiment.draws]


def test_only_a_location_is_marked_on_the_datas_axis():
    assert run(DAYS, "jackknife", statistic=np.median).on_data_axis
    assert not run(DAYS, "jackknife", statistic=np.std).on_data_axis
    assert not run(
        [0, 0, 1, 1], "jackknife", statistic=lambda x: stats.norm.ppf(x.mean())
    ).on_data_axis


def test_a_statistic_that_sorts_in_place_spoils_nothing():
    def smallest(values):
        values.sort()
        return values[0]

    days = DAYS[::-1].copy()
    assert list(run(days, "jackknife", statistic=smallest).values) == [16] * 6 + [23]
    assert days[0] == 197


@pytest.mark.parametrize("name", CALLS)
def test_each_method_gives_one_small_output_that_passes_the_notebook_checks(name):
    data, method, options = CALLS[name]
    output = shown(data, method, **options)
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=[output])])
    assert structure.figure_problems(notebook) + structure.output_problems(notebook) == []
    assert len(output.data["text/html"]) < 100_000
    assert len(still(output)) > 20


def test_the_output_ignores_rounding_error_but_not_a_change():
    first = shown(DAYS).data
    blurred = shown(DAYS, statistic=lambda x: x.mean() * (1 + 1e-14), name="mean").data
    assert blurred["text/html"] == first["text/html"]
    assert blurred["text/plain"] == first["text/plain"]
    checksum = first["text/plain"].split()[-1]
    assert checksum not in shown(DAYS, rng=2).data["text/plain"]
    assert checksum not in shown(DAYS, label="hours").data["text/plain"]


def test_a_label_stays_text():
    label = '</script><b>"$x^$" & {y}\n'
    output = shown(DAYS, "jackknife", label=label, name="<i>{z}")
    html = output.data["text/html"]
    assert html.count("</script>") == 1
    assert "<b>" not in html
    assert "<i>" not in html
    assert label.strip() in "".join(still(output).itertext())


def test_a_pandas_column_gives_its_name_and_the_same_draws():
    column = pd.Series(DAYS, index=range(70, 0, -10), name="days", dtype="Int64")
    assert shown(column, "jackknife").data == shown(list(DAYS), "jackknife", label="days").data


@pytest.mark.parametrize(
    ("data", "options"),
    [
        ([1, 2], {}),
        ([True] * 19 + [False], {"statistic": np.median}),
        (DAYS * 1e-8, {}),
        (DAYS * -1e9, {}),
        (DAYS + 1e6, {"statistic": len}),
        ([*range(59), 1e7], {}),
    ],
)
def test_awkward_data_stay_inside_the_picture(data, options):
    scene = lay_out(run(data, "bootstrap", **options), ["x"])
    pile = scene["pile"]
    assert all(0 <= place <= 1 for place in scene["columns"])
    assert pile["low"] <= min(pile["values"]) <= max(pile["values"]) <= pile["low"] + pile["span"]
    ticks = [text for _, text in pile["axis"]["ticks"]]
    assert len(set(ticks)) == len(ticks) > 1
    json.dumps(scene, allow_nan=False)


@pytest.mark.parametrize(
    ("data", "method", "options", "message"),
    [
        (DAYS, "boot", {}, "method must be one of"),
        (DAYS, np.median, {}, "statistic=np.median"),
        ([], "bootstrap", {}, "2 to 200 cases, not 0"),
        (range(201), "bootstrap", {}, "2 to 200 cases, not 201"),
        (range(61), "jackknife", {}, "2 to 60 cases"),
        ([3, 3, 3], "bootstrap", {}, "same value"),
        ([1, None, 3], "bootstrap", {}, "missing"),
        (pd.Series([1, None, 3], dtype="Int64"), "bootstrap", {}, "missing"),
        (np.ma.masked_equal([1, 2, 3], 2), "bootstrap", {}, "missing"),
        (["a", "b"], "bootstrap", {}, "column of numbers"),
        (pd.date_range("2020", periods=3), "bootstrap", {}, "dates"),
        (GROUPS, "bootstrap", {}, "column of numbers"),
        (np.eye(3), "bootstrap", {}, "table of two columns"),
        (DAYS * 1e12, "bootstrap", {}, "Change their units"),
        (DAYS * 1e9, "jackknife", {"statistic": np.var}, "Change the data's units"),
        (DAYS, "bootstrap", {"statistic": 86.9}, "no brackets"),
        (DAYS, "bootstrap", {"statistic": np.sort}, "one number"),
        (DAYS, "bootstrap", {"statistic": lambda x: None}, "one number"),
        ([1, 2], "bootstrap", {"statistic": lambda x: 1 / x.std()}, "finite"),
        (PAIRS, "bootstrap", {}, "needs statistic="),
        (PAIRS, "bootstrap", {"statistic": hp.correlation}, "one argument"),
        (PAIRS, "folds", {"label": "y"}, "each column"),
        (PAIRS, "bootstrap", {"statistic": slope, "label": STATUS_LABEL}, "takes two values"),
        (DAYS, "bootstrap", {"n": 5}, "no use for n="),
        (DAYS, "bootstrap", {"rng": -1}, "seed"),
        (DAYS, "sample", {}, "needs n="),
        (DAYS, "sample", {"n": 201}, "limit of 200"),
        (DAYS, "intervals", {"n": 5, "statistic": np.median}, "needs interval="),
        (DAYS, "intervals", {"n": 5, "interval": np.mean}, "two finite numbers"),
        (DAYS, "intervals", {"n": 5, "interval": lambda s: (2, 1)}, "low, high"),
        (DAYS, "folds", {}, "two columns"),
        (PAIRS, "folds", {"folds": 13}, "limit of 12"),
        (PAIRS, "folds", {"degree": 10}, "Lower the degree"),
        (DAYS, "shuffle", {}, "two named groups"),
        ({"a": [], "b": [1, 2]}, "shuffle", {}, "'a' has no cases"),
        (DAYS, "flips", {"alternative": "both"}, "alternative must be"),
        (DAYS, "clusters", {"groups": [1, 2]}, "each of the 7 rows"),
        (DAYS, "clusters", {"groups": [1, 1, 2, 2, 3, 3, None]}, "missing label"),
        (DAYS, "clusters", {"groups": [1] * 7}, "2 to 40 clusters"),
        (DAYS, "blocks", {"block_length": 7}, "limit of 6"),
    ],
)
def test_bad_input_is_refused_with_its_cause(data, method, options, message):
    with pytest.raises(ValueError, match=message):
        hp.watch(data, method, **options)


@pytest.mark.parametrize("name", AWKWARD)
def test_no_letter_overprints_another_in_the_still(name):
    data, method, options = AWKWARD[name]
    texts = still(shown(data, method, **options)).findall("{*}text")
    letters = [(float(t.get("x")), float(t.get("y"))) for t in texts if t.text in ascii_uppercase]
    assert not letters or pdist(letters).min() > 10


def test_a_median_is_marked_in_the_middle_of_cases_that_fan_out():
    scene = lay_out(run(SKEWED, "bootstrap", statistic=np.median), ["days"])
    assert scene["written"] == [str(value) for value in SKEWED]
    assert sum(column < scene["reference"]["among"] for column in scene["columns"]) == 5


def test_a_status_gets_named_lanes_in_place_of_an_axis():
    experiment = run(CENSORED, "bootstrap", statistic=rate)
    scene = lay_out(experiment, ["weeks", "relapsed"])
    assert scene["axis"]["label"] == "weeks"
    assert scene["laneNames"] == ["relapsed = 1", "relapsed = 0"]
    named = lay_out(experiment, ["weeks", ""], ["censored", "relapsed"])
    assert [named["laneNames"][lane] for lane in named["lanes"][1:3]] == ["relapsed", "censored"]
    swapped = lay_out(run(CENSORED[:, ::-1], "bootstrap", statistic=np.sum), ["relapsed", "weeks"])
    assert swapped["axis"] == scene["axis"]
    assert swapped["lanes"] == scene["lanes"]


def test_the_two_worlds_show_the_animations_first_resamples():
    text = shown(DAYS, function=hp.two_worlds).data["text/plain"]
    for number, mean in enumerate(run(DAYS, "bootstrap").values[:3], start=1):
        assert f"resample {number} | mean {mean:.1f}" in text
    assert "mean 86.9: known" in text


def test_the_two_worlds_refuse_a_sample_that_would_not_fit():
    with pytest.raises(ValueError, match="2 to 12 cases"):
        hp.two_worlds(range(13))

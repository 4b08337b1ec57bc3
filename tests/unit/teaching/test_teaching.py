"""Figures, sliders and the machinery of checks."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import helpers as hp
from helpers.teaching.judging import RIGHT, UNANSWERED, WRONG, compare, number
from helpers.teaching.sliders import Experiment
from helpers.teaching.verdicts import judge


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def bars(values, **options):
    return hp.histogram(values, **options).patches[0].get_data()[:2]


def test_values_on_a_grid_make_no_false_comb():
    heights, edges = bars(np.arange(120) / 7, bins=40, limits=(-3, 18))
    assert set(heights[heights > 0]) == {4}
    assert edges[0] == pytest.approx(-0.5 / 7)


def test_two_values_keep_narrow_bars_within_wide_limits():
    heights, edges = bars([41, 77], limits=(20, 110), bins=90)
    assert (heights.sum(), np.diff(edges).max()) == (2, pytest.approx(1))


def test_a_density_counts_what_lies_outside_the_limits():
    heights, edges = bars(np.random.default_rng(0).normal(size=20_000), limits=(0, 5), density=True)
    assert heights @ np.diff(edges) == pytest.approx(0.5, abs=0.02)


def test_a_setting_that_fails_takes_its_old_picture_away():
    experiment = Experiment(
        lambda n=1: hp.axes(f"<{n}>").plot([1 / n]), "A point.", {"n": [0, 1, 2]}
    )
    experiment.show()
    assert 'alt="A point."' in experiment.view.value
    experiment.controls["n"].value = 2
    assert 'alt="The figure with n = 2. &lt;2&gt;"' in experiment.view.value
    with pytest.raises(ZeroDivisionError):
        experiment.controls["n"].value = 0
    assert experiment.view.value.startswith("This setting failed: ZeroDivisionError")
    assert not plt.get_fignums()


def unwritten(_):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("answer", "mark", "words"),
    [
        (lambda x: x.sort() or x.sum(), RIGHT, "Right"),
        (unwritten, UNANSWERED, "Not answered"),
        (None, UNANSWERED, "keep its name"),
        (3, WRONG, "should be a function"),
        (print, WRONG, "returns nothing"),
        (lambda x: x[9], WRONG, "IndexError"),
        (lambda x: x, WRONG, "1 number here, but it returns 3"),
        (lambda x: (1, (0, 2)), WRONG, "unpack"),
        (lambda x: "1.5", WRONG, "text"),
        (lambda x: np.nan, WRONG, "NaN"),
        (np.mean, WRONG, "That is the mean"),
        (np.max, WRONG, "Add them up"),
    ],
)
def test_what_a_learner_is_told(answer, mark, words):
    def total(answer, rng):
        x = rng.random(3)
        compare(
            number(answer(x)),
            x.sum(),
            mistakes={"That is the mean.": x.mean()},
            otherwise="Add them up.",
        )

    verdict = judge(total, answer, 0)
    assert (verdict.mark, words in verdict.message) == (mark, True)


@pytest.mark.parametrize("level", ["$25k_$50k", "$25k-$50k"])
def test_a_label_with_dollars_is_drawn_as_text(level, rng):
    result = hp.bootstrap(rng.normal(size=9), statistic=lambda x: {level: x.mean()}, n_resamples=99)
    ax = result.plot(level)
    ax.figure.canvas.draw()
    assert ax.xaxis.label._preprocess_math(ax.get_xlabel()) == (level, False)


def test_a_slider_starts_at_a_default_that_differs_only_by_rounding():
    def draw(share=0.3):
        plt.plot([0, share])

    experiment = Experiment(draw, "A line.", {"share": list(np.linspace(0, 1, 11))})
    assert experiment.controls["share"].index == 3
    with pytest.raises(ValueError, match="must be one of"):
        Experiment(draw, "A line.", {"share": [0.1, 0.3001]})

"""The diagram that every lesson draws of its main analysis."""

import textwrap

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from helpers.teaching import style
from helpers.teaching.showing import show

LETTERS_A_LINE = 33
MOST_LINES = 4
BOX_WIDTH = 4.5  # in a panel 10 wide
BOX_HEIGHT = 1.75


def study_diagram(*, random: str, imitate: str, compute: str, conclude: str) -> None:
    """Draw the way from a study's chance, through the computer's copy of it, to a conclusion.

    Each argument is one short sentence.
    """
    steps = [
        ("1. What was random", random, (0.1, 2.75), style.DATA),
        ("2. What we imitate", imitate, (0.1, 0.4), style.RESAMPLES),
        ("3. What we compute", compute, (5.4, 0.4), style.INTERVAL),
        ("4. What we may conclude", conclude, (5.4, 2.75), style.ESTIMATE),
    ]
    wrapped = [textwrap.wrap(text, LETTERS_A_LINE) for _, text, _, _ in steps]
    for (title, text, _, _), lines in zip(steps, wrapped, strict=True):
        if len(lines) > MOST_LINES:
            raise ValueError(f"{text!r} is too long for the box {title!r}. Shorten it.")

    ax = plt.subplots(figsize=(7.5, 3.9))[1]
    ax.set(xlim=(0, 10), ylim=(0, 4.9))
    ax.set_axis_off()
    ax.axhspan(0, 2.45, color="#F2F5F8", zorder=0)
    for words, height in ("In the real world", 4.72), ("On the computer", 0.18):
        ax.text(5, height, words, ha="center", va="center", size=12, style="italic")
    for (title, _, corner, colour), lines in zip(steps, wrapped, strict=True):
        _box(ax, title, lines, corner, colour)
    arrow = {"arrowstyle": "-|>", "color": "#444444", "linewidth": 2, "mutation_scale": 18}
    ax.annotate("", (2.35, 2.15), (2.35, 2.75), arrowprops=arrow)
    ax.annotate("", (5.4, 1.27), (4.6, 1.27), arrowprops=arrow)
    ax.annotate("", (7.65, 2.75), (7.65, 2.15), arrowprops=arrow)
    show("A diagram in four steps. " + " ".join(f"{title}: {text}" for title, text, _, _ in steps))


def _box(ax: Axes, title: str, lines: list[str], corner: tuple[float, float], colour: str) -> None:
    shape = "round,pad=0,rounding_size=0.12"
    ax.add_patch(FancyBboxPatch(corner, BOX_WIDTH, BOX_HEIGHT, shape, fc="white", ec=colour, lw=2))
    left = corner[0] + 0.18
    top = corner[1] + BOX_HEIGHT - 0.14
    ax.text(left, top, title, va="top", size=12, weight="bold")
    ax.text(left, top - 0.38, "\n".join(lines), va="top", size=12, parse_math=False)

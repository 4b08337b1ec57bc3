"""The chart of many studies' intervals against their truth."""

import numpy as np

from helpers.teaching import style
from helpers.teaching.hidden_truths import Pile, rounded
from helpers.teaching.plots import axes
from helpers.teaching.showing import show


def show_pile(pile: Pile, noun: str, most_drawn: int | None = None) -> None:
    ends = pile.ends[:most_drawn]
    holds = pile.holds[:most_drawn]
    title = f"{pile.holds.sum():,} of {len(pile.ends):,} intervals hold the truth"
    rows_label = noun if len(ends) == len(pile.ends) else f"the first {len(ends)} {noun}"
    ax = axes(title, pile.quantity, rows_label, height=4.2)
    # An endless interval runs to the edge.
    finite = np.append(ends[np.isfinite(ends)], pile.truth)
    margin = 0.04 * (np.ptp(finite) or 1)
    limits = (finite.min() - margin, finite.max() + margin)
    ends = np.clip(ends, *limits)
    rows = np.arange(1, len(ends) + 1)
    for chosen, colour, label in (
        (holds, style.INTERVAL, "holds the truth"),
        (~holds, style.HIGHLIGHT, "misses it"),
    ):
        if chosen.any():
            lows, highs = ends[chosen].T
            ax.hlines(rows[chosen], lows, highs, colour, lw=1.4, label=label)
            # A line can't show an interval that has no width.
            ax.scatter(lows[lows == highs], rows[chosen][lows == highs], 8, colour)
    truth_label = f"truth: {rounded(pile.truth)}"
    ax.axvline(pile.truth, color=style.TRUTH, linestyle="--", linewidth=1.5, label=truth_label)
    ax.set_xlim(limits)
    ax.set_yticks([])
    show(f"Intervals, one above another, and a dashed line at the true value. {title}.")

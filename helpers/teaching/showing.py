"""Showing a finished figure, with its alternative text and its plain-text form."""

import base64
import io
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.figure import Figure

from helpers.teaching.figure_text import describe


def show(alt: str) -> None:
    """Show the current figure. `alt` describes it for someone who can't see it."""
    data, metadata = finish_figure(alt)
    display(data, metadata=metadata, raw=True)


def finish_figure(alt: str) -> tuple[dict[str, str], dict[str, Any]]:
    """Close the current figure, and return it as a notebook output's data and metadata."""
    if not plt.get_fignums():
        raise ValueError("There is no figure to show. Draw one first, in the same cell.")
    figure = plt.gcf()
    plt.close(figure)
    _add_legend(figure)
    picture = io.BytesIO()
    figure.savefig(
        picture, format="png", metadata={"Software": None}, pil_kwargs={"compress_level": 3}
    )
    data = {
        "image/png": base64.b64encode(picture.getvalue()).decode(),
        "text/plain": describe(figure),
    }
    return data, {"image/png": {"alt": alt}}


def _add_legend(figure: Figure) -> None:
    """One legend under the figure, where it can't cover data."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        if ax.get_legend() is None:
            handles, labels = ax.get_legend_handles_labels()
            entries.update(zip(labels, handles, strict=True))
    if entries and not figure.legends:
        fit_in_a_row = sum(len(label) + 7 for label in entries) <= 100
        columns = len(entries) if fit_in_a_row else max(1, 100 // (max(map(len, entries)) + 7))
        legend = figure.legend(
            list(entries.values()), list(entries), loc="outside lower center", ncols=columns
        )
        for line in legend.get_lines():  # the dots of a dense scatter are too small to tell apart
            if line.get_marker() == ".":
                line.set_markersize(10)

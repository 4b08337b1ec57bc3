"""Slider experiments that work live, and leave a picture in a static view."""

import html
import itertools
import math
import numbers
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from IPython.display import display

from helpers.core.calling import parameters
from helpers.teaching.figure_text import titles
from helpers.teaching.showing import finish_figure

CONTROLS_PREFIX = "Controls: "
# A still picture follows the widget, for every view with no kernel. A live widget hides it.
# Controls move even when no kernel can answer them, so their picture fades while the kernel is
# busy or absent, and a restart, which cuts them off for good, brings the still back.
STYLE = """<style>
.live-experiment img { max-width: 100%; }
.jp-OutputArea-child:has(.live-experiment:not(.jupyter-widgets-disconnected))
  + .jp-OutputArea-child { display: none; }
.jp-NotebookPanel:has(.jp-Notebook-ExecutionIndicator:not([data-status="idle"]))
  .live-experiment img { opacity: 0.25; transition: opacity 0.2s 0.4s; }
.live-experiment.jupyter-widgets-disconnected > * { display: none; }
.live-experiment.jupyter-widgets-disconnected::before {
  all: unset; content: "Run this cell again to move its controls.";
}
</style>"""

# The latest is last. They are kept by function name and alt text, so that a rerun replaces one.
SHOWN: dict[tuple[str, str], "Experiment"] = {}


def slider(draw: Callable[..., Any], alt: str, **choices: Iterable[Any]) -> None:
    """Show a control for each keyword, and redraw a figure whenever one moves.

    Args:
        draw: Draws one figure, without showing it. Its default arguments are the starting
            positions. If it is random, it should make its own seeded generator.
        alt: Describes the starting figure for someone who can't see it.
        **choices: The values on offer for each argument: numbers give a slider, words a menu.
    """
    experiment = Experiment(draw, alt, {name: list(values) for name, values in choices.items()})
    experiment.show()
    key = (getattr(draw, "__name__", ""), alt)
    SHOWN.pop(key, None)
    SHOWN[key] = experiment


class Panel(ipywidgets.VBox):  # type: ignore[misc]
    """The controls and their picture, in one widget, so that neither can outlive the other."""

    def __init__(self, controls: list[Any], picture: Any) -> None:
        self.controls = controls
        super().__init__([*controls, picture, ipywidgets.HTML(STYLE)])
        self.add_class("live-experiment")

    def __repr__(self) -> str:
        settings = ", ".join(f"{child.description} = {child.value}" for child in self.controls)
        return f"{CONTROLS_PREFIX}{settings}. Run this cell in JupyterLab to move them."


class Experiment:
    def __init__(self, draw: Callable[..., Any], alt: str, choices: dict[str, list[Any]]) -> None:
        self.draw = draw
        self.alt = alt
        self.choices = choices
        self.start = {name: _starting_value(draw, name, values) for name, values in choices.items()}
        self.controls = {name: _control(name, choices[name], self.start[name]) for name in choices}
        self._first = self.picture(self.start)
        self.view = ipywidgets.HTML(_image_html(*self._first))

    def picture(self, settings: dict[str, Any]) -> tuple[dict[str, str], dict[str, Any]]:
        already_open = set(plt.get_fignums())
        try:
            self.draw(**settings)
            # The author's description is true of the starting picture only.
            return finish_figure(self.alt if settings == self.start else _alt_text(settings))
        finally:
            for number in set(plt.get_fignums()) - already_open:
                plt.close(number)

    def show(self) -> None:
        display(Panel(list(self.controls.values()), self.view))
        data, metadata = self._first
        display(data, metadata=metadata, raw=True)
        for control in self.controls.values():
            control.observe(self._redraw, "value")

    def _redraw(self, _: Any) -> None:
        try:
            settings = {name: control.value for name, control in self.controls.items()}
            self.view.value = _image_html(*self.picture(settings))
        except Exception as error:
            # Otherwise the old picture would stay, and pass for the new setting's.
            self.view.value = html.escape(f"This setting failed: {error!r}")
            raise

    def extremes(self) -> list[dict[str, Any]]:
        """Every corner of the controls' ranges, and every entry of each menu."""
        ends = [(values[0], values[-1]) for values in self.choices.values()]
        corners = [
            dict(zip(self.choices, corner, strict=True)) for corner in itertools.product(*ends)
        ]
        menus = [(name, values) for name, values in self.choices.items() if not is_scale(values)]
        return corners + [self.start | {name: v} for name, values in menus for v in values[1:-1]]

    def verify(self) -> None:
        if self.picture(self.start)[0]["text/plain"] != self._first[0]["text/plain"]:
            raise AssertionError(
                f"{self.draw.__name__} no longer draws its first picture. It must make its own "
                "seeded generator, and use no variable that a later cell changes."
            )
        for settings in self.extremes():
            self.picture(settings)


def verify_all() -> None:
    """Redraw every experiment shown so far at its start and at its extremes."""
    for experiment in SHOWN.values():
        experiment.verify()


def _starting_value(draw: Callable[..., Any], name: str, values: list[Any]) -> Any:
    if len(values) < 2:
        raise ValueError(f"Give {name} at least two values to choose from, as in {name}=[5, 10].")
    parameter = parameters(draw).get(name)
    if parameter is None or parameter.default is parameter.empty:
        return values[0]
    default = parameter.default
    if default in values:
        return default
    if is_scale([default, *values]):  # np.linspace gives 0.30000000000000004 for 0.3
        nearest = min(values, key=lambda value: abs(value - default))
        if math.isclose(nearest, default, abs_tol=1e-12 * (max(values) - min(values))):
            return nearest
    raise ValueError(f"The default {name}={default!r} must be one of {values}.")


def _alt_text(settings: dict[str, Any]) -> str:
    named = ", ".join(f"{name.replace('_', ' ')} = {value}" for name, value in settings.items())
    open_titles = titles(plt.gcf()) if plt.get_fignums() else []
    return ". ".join([f"The figure with {named}", *open_titles])


def _image_html(data: dict[str, str], metadata: dict[str, Any]) -> str:
    alt = html.escape(metadata["image/png"]["alt"])
    return f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"]}">'


def label(value: Any) -> str:
    """A value as a control shows it."""
    return f"{value:,.10g}" if is_scale([value]) else str(value)


def is_scale(values: list[Any]) -> bool:
    return all(isinstance(value, numbers.Real) and not isinstance(value, bool) for value in values)


def _control(name: str, values: list[Any], start: Any) -> Any:
    shared = {
        "value": start,
        "description": name.replace("_", " "),
        "style": {"description_width": "9em"},
        "layout": {"width": "32em", "max_width": "95%"},
    }
    if is_scale(values):
        options = [(label(value), value) for value in values]
        return ipywidgets.SelectionSlider(options=options, continuous_update=False, **shared)
    return ipywidgets.Dropdown(options=values, **shared)

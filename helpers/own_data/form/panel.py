"""A place in the form for a page, or for a question with a button for each answer."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import ipywidgets as widgets

from helpers.own_data.form import pages
from helpers.own_data.form.controls import Control
from helpers.own_data.questions import Question


class Panel(widgets.VBox):  # type: ignore[misc]
    def __init__(self, controls: Mapping[str, Control]) -> None:
        self._controls = controls
        self.page = widgets.HTML()
        self.buttons = widgets.Box(layout={"flex_flow": "row wrap"})
        super().__init__([self.page, self.buttons])

    def show(self, page: str, actions: Mapping[str, Callable[[], None]] | None = None) -> None:
        self.page.value = page
        self.buttons.children = [button(*action) for action in (actions or {}).items()]

    def explain(self, error: Exception, answer: Callable[[dict[str, Any]], None]) -> None:
        if not isinstance(error, Question):
            self.show(pages.alert(f"✗ {self.in_own_words(str(error))}"))
            return
        actions = {does: partial(answer, settings) for does, settings in error.choices.items()}
        self.show(pages.alert(self.in_own_words(error.problem)), actions)

    def in_own_words(self, text: str) -> str:
        """Messages put an argument's name in backticks. Here it is a control with a label."""
        labels = {name: f"“{control.label}”" for name, control in self._controls.items()}
        return re.sub(r"`(\w+)`", lambda match: labels.get(match[1], match[0]), text)


def button(does: str, action: Callable[[], None], **style: str) -> Any:
    made = widgets.Button(description=does[0].upper() + does[1:], **style)
    made.layout = {"width": "fit-content", "min_width": "9em"}
    made.on_click(lambda _: action())
    return made

"""The form's first step: choosing a file, and settling how it is read."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from helpers.own_data.form import pages
from helpers.own_data.form.controls import Box, Quiet, choices, reading_controls
from helpers.own_data.form.grid import Grid
from helpers.own_data.form.panel import Panel
from helpers.own_data.form.upload import Upload
from helpers.own_data.questions import Question, compact
from helpers.own_data.reading.table import Reading

NO_FILE = "Upload a file, or type its name and press Enter."
ADDED_TO = ("missing", "replace")  # by answers, whose text may not survive being typed


class FileStep(widgets.VBox):  # type: ignore[misc]
    """`table` is empty until the file has been read with no question left open."""

    def __init__(self, on_new_table: Callable[[], None], on_read: Callable[[], None]) -> None:
        self.table = pd.DataFrame()
        self.answers: dict[str, Any] = {}  # those that no control can hold
        self._on_new_table = on_new_table
        self._on_read = on_read
        self._quiet = Quiet()
        self.name = Box("File name", parse=lambda typed: typed.strip('"'))  # as Windows copies it
        self.controls: dict[str, Any] = reading_controls()
        self.question = Panel(self.controls)
        self.overview = Panel(self.controls)
        self.grid = Grid(self._tick)
        self.upload = Upload(
            on_start=lambda: self.name.set(""),
            on_saved=lambda saved: self.name.set(saved.as_posix()),
            on_error=lambda error: self.question.explain(error, self.answer),
        )
        sheet, missing, replace, *others = (control.widget for control in self.controls.values())
        more = widgets.Accordion([widgets.VBox(others)], titles=["More reading settings"])
        parts = [self.name.widget, sheet, self.question, self.grid, self.overview, missing]
        super().__init__([self.upload, *parts, replace, more])
        self._quiet.watch([self.name], lambda _: self.choose(self.name.value or ""))
        self._quiet.watch([self.controls["sheet"]], lambda _: self.start_afresh())
        self._quiet.watch(list(self.controls.values())[1:], lambda _: self._read())

    @property
    def options(self) -> dict[str, Any]:
        """The arguments for `read_table`."""
        typed = {name: control.value for name, control in self.controls.items()}
        for name in ADDED_TO:
            typed[name] = (typed[name] or []) + self.answers.get(name, []) or None
        return self.answers | {name: value for name, value in typed.items() if value is not None}

    def answer(self, settings: dict[str, Any]) -> None:
        with self._quiet:
            for name, value in settings.items():
                if name in ADDED_TO:
                    typed = self.controls[name].value or []
                    self.answers[name] = [code for code in value if code not in typed]
                elif name in self.controls:
                    self.controls[name].set(value)
                else:
                    self.answers[name] = value
        self._read()

    def start_afresh(self) -> None:
        """Nothing that was chosen for one file or sheet may touch the next."""
        self.answers = {}
        self.grid.clear()
        with self._quiet:
            for control in list(self.controls.values())[1:]:
                control.clear()
        self._on_new_table()
        self._read()

    def choose(self, path: str) -> None:
        with self._quiet:
            self.name.set(path)
        self._offer_sheets([])
        self.start_afresh()

    def _offer_sheets(self, sheets: list[str]) -> None:
        with self._quiet:
            self.controls["sheet"].offer(choices(sheets, "automatic"))
        self.controls["sheet"].show(len(sheets) > 1)

    def _tick(self, line: int, use: bool) -> None:
        """Either way it settles the whole row, whatever was answered about it before."""
        options = self.options
        skipped = {*options.get("skip_rows", ())} - {line}
        kept = {*options.get("keep_rows", ())} - {line}
        (kept if use else skipped).add(line)
        cells = [cell for cell in self.answers.get("skip_cells", []) if cell[1] != line]
        self.answers = {name: x for name, x in self.answers.items() if name != "skip_cells"}
        settings = {"skip_rows": compact(skipped), "keep_rows": compact(kept)}
        self.answer(settings | ({"skip_cells": cells} if cells else {}))

    def _read(self) -> None:
        self.table = pd.DataFrame()
        self.overview.show("")
        self.question.show("Reading…" if self.name.value else NO_FILE)
        try:
            if self.name.value:
                self._show(Reading(self.name.value, **self.options))
        except Exception as error:  # a callback's error would otherwise vanish into a log
            self.grid.page = {}
            answers = error.choices.values() if isinstance(error, Question) else []
            if sheets := [settings["sheet"] for settings in answers if "sheet" in settings]:
                self._offer_sheets(sheets)
            self.question.explain(error, self.answer)
        if self.answers or any(x.widget.value for x in list(self.controls.values())[1:]):
            page = self.overview.page.value + pages.answers(self.answers)
            self.overview.show(page, {"Start again": self.start_afresh})
        self._on_read()

    def _show(self, reading: Reading) -> None:
        if self.controls["sheet"].value is None:
            self._offer_sheets(reading.sheets)
        self.grid.show(reading)
        self.question.show("")
        if reading.question:
            self.question.explain(reading.question, self.answer)
            return
        self.table = reading.table
        notices = [pages.alert(self.overview.in_own_words(text)) for text in reading.notices]
        self.overview.show(pages.preview(Path(self.name.value).name, reading) + "".join(notices))

"""The file's rows as a grid, a page at a time, with a box to tick each one out."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets

from helpers.own_data.reading.table import Reading
from helpers.own_data.wording import cell_text

PAGE_ROWS = 200
MOST_COLUMNS = 100


class Grid(anywidget.AnyWidget):
    """A row that was read shows its values, and one that was left out shows the file's own text."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    page: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, on_tick: Callable[[int, bool], None]) -> None:
        super().__init__()
        self._on_tick = on_tick
        self._n_files = 0
        self.clear()
        self.on_msg(lambda _, message, buffers: self.receive(message))

    def receive(self, message: dict[str, Any]) -> None:
        if "line" in message:
            self._on_tick(message["line"], message["use"])
        else:
            self._turn_to(message["start"])

    def clear(self) -> None:
        self._start: int | None = None
        self._n_files += 1
        self.page = {}

    def show(self, reading: Reading) -> None:
        """A new file opens at its first doubtful row. Otherwise the page stays where it was."""
        self._reading = reading
        body = reading.body
        self._lines = body.every_line
        if self._start is None:
            self._start = int(self._lines.searchsorted(min(body.doubts, default=0)))
        self._turn_to(self._start)

    def _turn_to(self, start: int) -> None:
        n = len(self._lines)
        self._start = start = min(start, n - 1) // PAGE_ROWS * PAGE_ROWS
        lines = self._lines[start : start + PAGE_ROWS]
        table = self._reading.table.iloc[:, :MOST_COLUMNS]
        shown = table[np.isin(table.index, lines) & ~table.index.duplicated()]
        values = dict(zip(shown.index, shown.map(cell_text).to_numpy().tolist(), strict=True))
        names = list(table.columns)
        turns = {"First": 0, "Previous": max(0, start - PAGE_ROWS), "Next": start + PAGE_ROWS}
        self.page = {
            "file": self._n_files,
            "names": names,
            "rows": [self._row(line, names, values.get(line)) for line in lines.tolist()],
            "turns": [*turns.items(), ("Last", n)] if n > PAGE_ROWS else [],
            "where": f"Rows {lines[0]:,} to {lines[-1]:,}, of a file that ends at row "
            f"{self._lines[-1]:,}. Untick a row to leave it out.",
        }

    def _row(self, line: int, names: list[str], values: list[str] | None) -> dict[str, Any]:
        body = self._reading.body
        if values is None:
            own = body.file.row(line) if body.file else []
            cells = [cell_text(own[body.places[name]]) if own else "" for name in names]
            return {"line": line, "cells": cells, "state": "out", "note": "left out"}
        note = body.doubts[line].reason if line in body.doubts else ""
        return {"line": line, "cells": values, "state": "doubt" if note else "in", "note": note}

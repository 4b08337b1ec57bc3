"""A progress bar for a long run, which leaves nothing behind."""

import multiprocessing
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from tqdm import tqdm


@contextmanager
def progress_bar(**options: Any) -> Iterator[Any]:
    with closing(NotebookLine()) as line:
        if multiprocessing.parent_process():  # a worker would write over its parent's bar
            options["disable"] = True
        elif _in_notebook():
            options |= {"file": line, "position": 0, "ascii": False, "mininterval": 0.5}
        with tqdm(leave=False, **options) as bar:
            yield bar


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class NotebookLine:
    """A line of a cell's output that each write replaces.

    Printed text can't be taken back from a notebook, but a display can. This one starts and ends
    empty, so that a slow run stores the same results as a quick one.
    """

    def __init__(self) -> None:
        self._display: Any = None

    def write(self, text: str) -> int:
        from IPython.display import DisplayHandle, publish_display_data

        if line := text.strip():
            if self._display is None:
                self._display = DisplayHandle()
                publish_display_data({}, transient={"display_id": self._display.display_id})
            self._display.update({"text/plain": line}, raw=True)
        return len(text)

    def flush(self) -> None:
        """Each write is shown at once."""

    def close(self) -> None:
        from IPython.display import publish_display_data

        if self._display is not None:
            publish_display_data(
                {}, transient={"display_id": self._display.display_id}, update=True
            )

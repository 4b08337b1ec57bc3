"""What the form shows, as HTML. All of the user's text is escaped here."""

import html
from typing import Any

import pandas as pd

from helpers.own_data import wording
from helpers.own_data.analysis import Analysis
from helpers.own_data.questions import counted, listed
from helpers.own_data.reading.table import Reading
from helpers.own_data.reading.values import is_numeric
from helpers.own_data.request import Study
from helpers.teaching.showing import finish_figure

MOST_LABELS = 6
LONGEST_CELL = 80  # characters


def preview(name: str, reading: Reading) -> str:
    """How much was read, and what each column holds."""
    table = reading.table
    size = f"{counted(len(table), 'row')} and {counted(table.shape[1], 'column')}"
    overview = pd.DataFrame({"holds": {name: _contents(table[name]) for name in table}})
    heading = f"<b>{size} were read from {html.escape(name)}.</b>"
    if reading.body.file and reading.body.file.delimiter and not "".join(table.columns).isascii():
        heading += " If letters are wrong, set “Encoding”, under “More reading settings”."
    return heading + _table(overview.assign(missing=table.isna().sum()))


def confirmation(study: Study) -> str:
    """What is about to be analysed."""
    rows = {
        name: {"size": f"{len(values):,}", "holds": _contents(values)}
        for name, values in study.groups.items()
    }
    if study.event is not None:
        event = wording.label(study.event)
        for name in list(rows)[: 1 if study.request.design == "regression" else None]:
            n_events = int(study.groups[name].sum())
            rows[name]["holds"] = f"{n_events:,} with the event ({event})"
    cases = wording.cases(study)
    left_out = listed(study.exclusions) or "no case"
    return (
        f"<b>To be analysed: {html.escape(cases)}.</b>{_table(pd.DataFrame(rows).T)}"
        f"<b>Left out:</b> {html.escape(left_out)}.<br>{html.escape(' '.join(study.methods))}"
    )


def report(analysis: Analysis, printed: str) -> str:
    alt = analysis.plot()
    picture = finish_figure(alt)[0]["image/png"]
    return (
        f"<h4>Result</h4>{_block(printed)}"
        f'<img alt="{html.escape(alt)}" style="max-width:100%" '
        f'src="data:image/png;base64,{picture}">'
        f'<h4>For your paper</h4><p style="line-height:1.5">{html.escape(analysis.paragraph)}</p>'
        f"<h4>The code that reproduces it</h4>{_block(analysis.code)}"
    )


def alert(text: str) -> str:
    style = "white-space:pre-wrap;line-height:1.5;border-left:4px solid #E69F00;padding-left:.8em"
    return f'<p role="alert" style="{style}">{html.escape(text)}</p>'


def _block(text: str) -> str:
    return f'<pre style="white-space:pre-wrap;line-height:1.4">{html.escape(text)}</pre>'


def cell_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    return text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"


def _table(table: pd.DataFrame) -> str:
    # The two "ignore" classes stop dollar signs from being set as mathematics.
    classes = "jp-RenderedHTMLCommon tex2jax_ignore mathjax_ignore"
    style = "overflow:auto;max-height:24em;line-height:1.2"
    with pd.option_context("display.max_colwidth", None):
        cells = table.to_html(border=0).replace("<table", '<table style="margin-left:0"', 1)
    return f'<div class="{classes}" style="{style}" tabindex="0">{cells}</div>'


def _contents(column: "pd.Series[Any]") -> str:
    present = column.dropna()
    if present.empty:
        return "nothing"
    if column.dtype.kind in "iufm":
        return f"numbers from {cell_text(present.min())} to {cell_text(present.max())}"
    counts = present.astype(str).value_counts(sort=False)
    counts.index = counts.index.map(cell_text)
    if is_numeric(counts.index[:1000].tolist()):
        text = counts.index[pd.to_numeric(counts.index.to_series(), errors="coerce").isna()]
        return f"numbers, and the text {', '.join(text[:MOST_LABELS])}"
    if len(counts) > MOST_LABELS:
        return f"{len(counts):,} labels, such as {', '.join(counts.index[:3])}"
    return ", ".join(f"{label} ({count:,})" for label, count in counts.items())

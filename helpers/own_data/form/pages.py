"""What the form shows, as HTML. All of the user's text is escaped here."""

import html
from typing import Any

import pandas as pd

from helpers.own_data import wording
from helpers.own_data.analysis import Analysis
from helpers.own_data.figures import draw_data
from helpers.own_data.form.controls import write_rows
from helpers.own_data.questions import counted, listed
from helpers.own_data.reading.table import Reading, as_list
from helpers.own_data.request import Study
from helpers.teaching.showing import finish_figure

MOST_PICTURES = 6
# For each argument of `read_table`: the answer in words, and how one of its entries is written.
ANSWERS = {
    "skip_cells": ("leave out {}", "{} in row {}"),
    "keep_rows": ("keep rows {}", ""),
    "only": ("use only {}", "{} = {}"),
    "missing": ("count {} as missing", "{} = {}"),
    "keep_labels": ("keep {} as a label", ""),
    "replace": ("read {}", "{1} as {2} in {0}"),
    "fill_down": ("copy the entries of {} down", ""),
    "blocks": ("blocks of columns to read: {}", ""),
    "counts": ("count each row {} times", ""),
    "row_names": ("the first field names the row", ""),
    "weights": ("for the weights, {}", ""),
}


def preview(name: str, reading: Reading) -> str:
    """How much was read, and what each column holds."""
    table = reading.table
    size = f"{counted(len(table), 'row')} and {counted(table.shape[1], 'column')}"
    overview = pd.DataFrame({"holds": {name: wording.contents(table[name]) for name in table}})
    heading = f"<b>{size} were read from {html.escape(name)}.</b>"
    if reading.body.file and reading.body.file.delimiter and not "".join(table.columns).isascii():
        heading += " If letters are wrong, set “Encoding”, under “More reading settings”."
    return heading + _table(overview.assign(missing=table.isna().sum()))


def confirmation(study: Study) -> str:
    """What is about to be analysed."""
    holds = {name: wording.contents(values) for name, values in study.groups.items()}
    if study.event is not None:
        for name in list(holds)[: 1 if study.request.design == "regression" else None]:
            n_events = int(study.groups[name].sum())
            holds[name] = f"{n_events:,} with the event ({wording.label(study.event)})"
    sizes = {name: f"{len(values):,}" for name, values in study.groups.items()}
    table = pd.DataFrame({"size": sizes, "holds": holds})
    n_inputs = len(study.request.predictors + study.request.categories)
    places = range(min(MOST_PICTURES, n_inputs or 1))
    pictures = "".join(_picture(draw_data(study, place=place)) for place in places)
    cases = wording.cases(study)
    left_out = listed(study.exclusions) or "no case"
    return (
        f"<b>To be analysed: {html.escape(cases)}.</b>{_table(table)}"
        f"{pictures}<br>"
        f"<b>Left out:</b> {html.escape(left_out)}.<br>{html.escape(' '.join(study.methods))}"
    )


def report(analysis: Analysis, printed: str) -> str:
    return (
        f"<h4>Result</h4>{_block(printed)}{_picture(analysis.plot())}"
        f'<h4>For your paper</h4><p style="line-height:1.5">{html.escape(analysis.paragraph)}</p>'
        f"<h4>The code that reproduces it</h4>{_block(analysis.code)}"
    )


def answers(given: dict[str, Any]) -> str:
    """Those that no box of the form shows."""
    said = []
    for name, value in given.items():
        if name == "keep_rows":
            value = write_rows(value)
        sentence, entry = ANSWERS[name]
        entries = (entry.format(*x) if isinstance(x, tuple) else x for x in as_list(value))
        said += [sentence.format(listed(entries))] if value else []
    return alert(f"Your answers so far: {'; '.join(said)}.") if said else ""


def _picture(alt: str) -> str:
    png = finish_figure(alt)[0]["image/png"]
    return (
        f'<img alt="{html.escape(alt)}" style="max-width:100%" src="data:image/png;base64,{png}">'
    )


def alert(text: str) -> str:
    style = "white-space:pre-wrap;line-height:1.5;border-left:4px solid #E69F00;padding-left:.8em"
    return f'<p role="alert" style="{style}">{html.escape(text)}</p>'


def _block(text: str) -> str:
    return f'<pre style="white-space:pre-wrap;line-height:1.4">{html.escape(text)}</pre>'


def _table(table: pd.DataFrame) -> str:
    # The two "ignore" classes stop dollar signs from being set as mathematics.
    classes = "jp-RenderedHTMLCommon tex2jax_ignore mathjax_ignore"
    style = "overflow:auto;max-height:24em;line-height:1.2"
    with pd.option_context("display.max_colwidth", None):
        cells = table.to_html(border=0).replace("<table", '<table style="margin-left:0"', 1)
    return f'<div class="{classes}" style="{style}" tabindex="0">{cells}</div>'

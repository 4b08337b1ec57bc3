"""A scene as one notebook output: HTML that plays, a picture, and words with a checksum."""

import base64
import json
import textwrap
import zlib
from html import escape
from importlib.resources import files
from typing import Any

from helpers.teaching.animation.scene import Scene
from helpers.teaching.animation.storyboard import captions, storyboard
from helpers.teaching.figure_text import CHECKSUM_PREFIX

SCRIPTS = ("drawing.js", "seating.js", "cases.js", "pile.js", "player.js")


def bundle(scene: Scene) -> tuple[dict[str, str], dict[str, Any]]:
    """The output's data and metadata."""
    still = storyboard(scene)
    told = captions(scene)
    alt = " ".join(told)
    stored = _as_script(scene)
    script = "".join(_source(name) for name in SCRIPTS)
    # The script finds its own <div>, so no id is needed and two animations can't clash.
    html = (
        '<div class="hp-watch">'
        "<p><em>This is a still. Run the cell in JupyterLab to play it.</em></p>"
        f'<img alt="{escape(alt)}" style="max-width:100%;height:auto" '
        f'src="data:image/svg+xml;base64,{base64.b64encode(still.svg().encode()).decode()}">'
        f'<script>(function (host, scene, css) {{"use strict";{script}}})'
        f"(document.currentScript.parentElement,{stored},{_as_script(_source('player.css'))})"
        "</script></div>"
    )
    lines = [f"Animation: {scene['method']}"]
    lines += [
        textwrap.fill(line, 90, initial_indent="  ", subsequent_indent="    ") for line in told
    ]
    checksum = zlib.crc32(stored.encode())
    lines.append(f"{CHECKSUM_PREFIX}{len(scene['pile']['values'])} draws; checksum {checksum:08x}")
    data = {
        "text/html": html,
        "image/png": base64.b64encode(still.png()).decode(),
        "text/plain": "\n".join(lines),
    }
    return data, {"image/png": {"alt": alt}}


def _as_script(value: Any) -> str:
    """JSON in which no label can end the <script> that holds it."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")


def _source(name: str) -> str:
    """One line, without comments or indents, since every output carries a copy."""
    text = files("helpers.teaching.animation").joinpath(name).read_text(encoding="utf-8")
    lines = (line.strip() for line in text.splitlines())
    return " ".join(line for line in lines if line and not line.startswith(("//", "/*")))

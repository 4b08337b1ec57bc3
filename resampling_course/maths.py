"""Formulas as inline SVG, so that decks and the site need no script, font or network for them."""

import html
from functools import cache
from xml.etree import ElementTree

from ziamath import Latex, config

SIZE = 100  # drawing units in an em
SCALE = 1.1  # the maths font is small beside a sans-serif one


@cache
def formula_html(latex: str, inline: bool) -> str:
    config.svg2, config.precision = False, 1
    try:
        svg = Latex(latex.strip(), size=SIZE, inline=inline).svgxml()
    except Exception as error:  # the parser's errors share no base class
        reason = type(error).__name__
        raise ValueError(f"The formula ${latex.strip()}$ can't be drawn ({reason}).") from None
    _, top, width, height = (float(n) * SCALE / SIZE for n in svg.attrib["viewBox"].split())
    style = (
        f"width:{width:.2f}em;max-width:100%;overflow:visible;vertical-align:{-top - height:.2f}em"
    )
    shapes = "".join(ElementTree.tostring(shape, encoding="unicode") for shape in svg)
    picture = (
        f'<svg class="formula" role="img" aria-label="{html.escape(latex.strip())}" '
        f'viewBox="{svg.attrib["viewBox"]}" fill="currentColor" style="{style}">'
        + shapes.replace('"black"', '"currentColor"')
        + "</svg>"
    )
    return picture if inline else f'<div style="text-align:center;margin:1em 0">{picture}</div>'

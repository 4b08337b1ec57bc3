"""What calamine doesn't report: marked rows, percentages, merges in .ods, and a sheet's size."""

import io
import itertools
import posixpath
import re
import string
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
FILLED_CELL = re.compile(rb'c [^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!/)>\s*<(?!/)')
BLACK_OR_WHITE = re.compile(r"theme=[01]|auto=\w+|indexed=([0189]|6[45])|rgb=\w\w(0{6}|F{6})", re.I)
NOTHING = ElementTree.Element("none")
HIDDEN = "hidden"
STRUCK = "struck through"

Place = tuple[int, int]  # a row and a column, from 0
Merge = tuple[Place, Place]  # two corners


def marked_rows(path: Path, sheet: str) -> Iterator[tuple[int, str]]:
    """The rows, counted from 1, that are hidden, or in .xlsx struck through or coloured."""
    suffix = path.suffix.lower()
    if suffix == ".ods":
        for numbers, row in _ods_rows(path, sheet):
            if row.get(f"{TABLE}visibility", "visible") != "visible":
                yield from ((number, HIDDEN) for number in numbers)
    elif suffix == ".xls":
        rows = _xls_book(path).sheet_by_name(sheet).rowinfo_map
        yield from ((number + 1, HIDDEN) for number, row in rows.items() if row.hidden)
    elif suffix != ".xlsb":
        yield from _marked_in_xlsx(path, sheet)


def percentage_cells(path: Path, sheet: str) -> Iterator[Place]:
    """A cell that shows 50% holds 0.5."""
    suffix = path.suffix.lower()
    if suffix == ".ods":
        for rows, columns, cell in _ods_cells(path, sheet):
            if cell.get(VALUE_TYPE) == "percentage":
                yield from itertools.product(rows, columns)
    elif suffix == ".xls":
        book = _xls_book(path)
        tab = book.sheet_by_name(sheet)
        for place in itertools.product(range(tab.nrows), range(tab.ncols)):
            style = book.xf_list[tab.cell_xf_index(*place)]
            if _is_percentage(book.format_map[style.format_key].format_str):
                yield place
    else:
        yield from _percentages_in_xlsx(path, sheet)


def _is_percentage(number_format: str) -> bool:
    """A sign in quotes or after a backslash is only text."""
    return "%" in re.sub(r'".*?"|\\.', "", number_format)


def _percentages_in_xlsx(path: Path, sheet: str) -> Iterator[Place]:
    content, styles = _parts(path, sheet)
    root = ElementTree.fromstring(styles)
    formats = {"9": "0%", "10": "0.00%"}  # the two that are built in
    formats |= {x.attrib["numFmtId"]: x.attrib["formatCode"] for x in root.iterfind("{*}numFmts/*")}
    chosen = {
        str(place)
        for place, style in enumerate(root.iterfind("{*}cellXfs/*"))
        if _is_percentage(formats.get(style.get("numFmtId", ""), ""))
    }
    for cell in ElementTree.fromstring(content).iterfind(".//{*}c[@r]") if chosen else ():
        if cell.get("s", "0") in chosen:
            letters = cell.attrib["r"].rstrip(string.digits)
            column = sum((ord(x) - 64) * 26**power for power, x in enumerate(letters[::-1]))
            yield int(cell.attrib["r"].removeprefix(letters)) - 1, column - 1


def _xls_book(path: Path) -> Any:
    import xlrd

    return xlrd.open_workbook(path, formatting_info=True, logfile=io.StringIO())


def ods_merges(path: Path, sheet: str) -> list[Merge]:
    merges = []
    for rows, columns, cell in _ods_cells(path, sheet):
        height = int(cell.get(f"{TABLE}number-rows-spanned", 1))
        width = int(cell.get(f"{TABLE}number-columns-spanned", 1))
        if height > 1:
            merges.append(((rows[0], columns[0]), (rows[0] + height - 1, columns[0] + width - 1)))
    return merges


def _ods_cells(path: Path, sheet: str) -> Iterator[tuple[range, range, ElementTree.Element]]:
    """Each with the rows and columns, from 0, in which it is repeated."""
    for numbers, row in _ods_rows(path, sheet):
        left = 0
        for cell in row:
            right = left + int(cell.get(f"{TABLE}number-columns-repeated", 1))
            yield range(numbers.start - 1, numbers.stop - 1), range(left, right), cell
            left = right


def _ods_rows(path: Path, sheet: str) -> Iterator[tuple[range, ElementTree.Element]]:
    with zipfile.ZipFile(path) as archive:
        content = ElementTree.fromstring(archive.read("content.xml"))
    table = next(t for t in content.iter(f"{TABLE}table") if t.get(f"{TABLE}name") == sheet)
    start = 1
    for row in table.iter(f"{TABLE}table-row"):
        stop = start + int(row.get(f"{TABLE}number-rows-repeated", 1))
        yield range(start, stop), row
        start = stop


def last_cells(path: Path, sheet: str) -> list[tuple[str, int]]:
    """The filled cells furthest down and furthest right in an .xlsx sheet, as ("XFD", 5000)."""
    content, _ = _parts(path, sheet)
    cells = FILLED_CELL.findall(content, 0, content.rfind(b"c>"))  # empty cells have no closing tag
    furthest = [max(cells, key=lambda cell: (len(cell[i]), cell[i]), default=None) for i in (1, 0)]
    return [(letters.decode(), int(row)) for letters, row in filter(None, furthest)]


def _marked_in_xlsx(path: Path, sheet: str) -> Iterator[tuple[int, str]]:
    """Colour on half of the rows or more is decoration, or stands for the groups."""
    content, styles = _parts(path, sheet)
    marks = _marks_by_style(styles)
    rows = defaultdict(set)
    if marks:
        styled = rb'c (?=[^<>]*?\bs="(%b)")' % "|".join(marks).encode()
        for style, _, row in re.findall(styled + FILLED_CELL.pattern[2:], content):
            rows[marks[style.decode()]].add(int(row))
    struck = rows.pop(STRUCK, set())
    n_rows = content.count(b"row>", 0, content.rfind(b"c>"))  # down to the last filled cell
    for most in (0.45, 0.1):  # if the groups have colours, only a rare one stands out
        coloured = set().union(*(some for some in rows.values() if len(some) < most * n_rows))
        if len(coloured) < 0.45 * n_rows:
            yield from ((row, "coloured") for row in coloured)
            break
    # A million empty rows parse slowly.
    if re.search(rb"""row [^<>]*hidden=["'][1t]""", content):
        number = 0
        for _, element in ElementTree.iterparse(io.BytesIO(content)):
            if element.tag.endswith("}row"):
                number = int(element.get("r", number + 1))
                if element.get("hidden") in ("1", "true"):
                    yield number, HIDDEN
                element.clear()
    yield from ((row, STRUCK) for row in struck)


def _marks_by_style(styles: bytes) -> dict[str, str]:
    """For each style that isn't plain: that it is struck through, or else its colours."""
    root = ElementTree.fromstring(styles)
    fonts = dict(enumerate(root.iterfind("{*}fonts/*")))
    fills = dict(enumerate(root.iterfind("{*}fills/*")))
    marks = {}
    for place, style in enumerate(root.iterfind("{*}cellXfs/*")):
        font = fonts.get(int(style.get("fontId", 0)), NOTHING)
        fill = fills.get(int(style.get("fillId", 0)), NOTHING)
        paints = [*font.iterfind("{*}color"), *fill.iterfind("*[@patternType='solid']/{*}fgColor")]
        colours = [" ".join(sorted(map("=".join, paint.items()))) for paint in paints]
        if any(line.get("val") not in ("0", "false") for line in font.iterfind("{*}strike")):
            marks[str(place)] = STRUCK
        elif not all(map(BLACK_OR_WHITE.fullmatch, colours)):
            marks[str(place)] = str(colours)
    return marks


def _parts(path: Path, sheet: str) -> tuple[bytes, bytes]:
    """The sheet and the styles. A part may have any name, so each is found by its links."""
    with zipfile.ZipFile(path) as archive:
        names = {name.replace("\\", "/").casefold(): name for name in archive.namelist()}

        def read(part: str) -> bytes:
            return archive.read(names[part.casefold()])

        def links(part: str, key: str) -> dict[str, str]:
            folder, name = posixpath.split(part)
            found = ElementTree.fromstring(read(posixpath.join(folder, "_rels", f"{name}.rels")))
            targets = {x.attrib[key].rpartition("/")[2]: x.attrib["Target"] for x in found}
            return {
                ending: posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
                for ending, target in targets.items()
            }

        book = links("", "Type")["officeDocument"]
        sheets = ElementTree.fromstring(read(book)).iterfind(".//{*}sheet")
        entry = {each.get("name"): each for each in sheets}[sheet]
        link = {key.rpartition("}")[2]: value for key, value in entry.items()}["id"]
        styles = links(book, "Type").get("styles")
        return read(links(book, "Id")[link]), read(styles) if styles else b"<none/>"

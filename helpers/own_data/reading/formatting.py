"""What calamine doesn't report: hidden rows, merges in .ods, and a sheet's size before loading."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
FILLED_CELL = re.compile(rb'c [^<>]*?\br="([A-Z]+)(\d+)"[^<>]*(?<!/)>\s*<(?!/)')

Merge = tuple[tuple[int, int], tuple[int, int]]  # two corners, as (row, column) from 0


def hidden_rows(path: Path, sheet: str) -> Iterator[int]:
    """The rows, counted from 1, that are hidden or filtered out, or struck through in .xlsx."""
    suffix = path.suffix.lower()
    if suffix == ".ods":
        for numbers, row in _ods_rows(path, sheet):
            if row.get(f"{TABLE}visibility", "visible") != "visible":
                yield from numbers
    elif suffix == ".xls":
        import xlrd

        book = xlrd.open_workbook(path, formatting_info=True, logfile=io.StringIO())
        rows = book.sheet_by_name(sheet).rowinfo_map
        yield from (number + 1 for number, row in rows.items() if row.hidden)
    elif suffix != ".xlsb":
        yield from _hidden_in_xlsx(path, sheet)


def ods_merges(path: Path, sheet: str) -> list[Merge]:
    merges = []
    for numbers, row in _ods_rows(path, sheet):
        top = numbers.start - 1
        left = 0
        for cell in row:
            height = int(cell.get(f"{TABLE}number-rows-spanned", 1))
            width = int(cell.get(f"{TABLE}number-columns-spanned", 1))
            if height > 1:
                merges.append(((top, left), (top + height - 1, left + width - 1)))
            left += int(cell.get(f"{TABLE}number-columns-repeated", 1))
    return merges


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


def _hidden_in_xlsx(path: Path, sheet: str) -> Iterator[int]:
    content, styles = _parts(path, sheet)
    struck = _struck_styles(styles)
    # A million empty rows parse slowly.
    if not struck and not re.search(rb"""hidden=["'][1t]""", content):
        return
    number = 0
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        if element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            is_struck = any(cell.get("s") in struck and len(cell) for cell in element)
            if is_struck or element.get("hidden") in ("1", "true"):
                yield number
            element.clear()


def _struck_styles(styles: bytes) -> set[str]:
    root = ElementTree.fromstring(styles)
    fonts = [
        str(place)
        for place, font in enumerate(root.iterfind("{*}fonts/*"))
        if any(line.get("val") not in ("0", "false") for line in font.iterfind("{*}strike"))
    ]
    formats = enumerate(root.iterfind("{*}cellXfs/*"))
    return {str(place) for place, style in formats if style.get("fontId") in fonts}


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

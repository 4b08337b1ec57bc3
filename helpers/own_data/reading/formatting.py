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
    """The rows, counted from 1, that are hidden by hand or by a filter."""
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
    content = _sheet_xml(path, sheet)
    cells = FILLED_CELL.findall(content, 0, content.rfind(b"c>"))  # empty cells have no closing tag
    furthest = [max(cells, key=lambda cell: (len(cell[i]), cell[i]), default=None) for i in (1, 0)]
    return [(letters.decode(), int(row)) for letters, row in filter(None, furthest)]


def _hidden_in_xlsx(path: Path, sheet: str) -> Iterator[int]:
    content = _sheet_xml(path, sheet)
    if not re.search(rb"""hidden=["'][1t]""", content):  # a million empty rows parse slowly
        return
    number = 0
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        if element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            if element.get("hidden") in ("1", "true"):
                yield number
            element.clear()


def _sheet_xml(path: Path, sheet: str) -> bytes:
    """A part may have any name, so each is found from the links of the one above it."""
    with zipfile.ZipFile(path) as archive:
        names = {name.replace("\\", "/").casefold(): name for name in archive.namelist()}

        def read(part: str) -> bytes:
            return archive.read(names[part.casefold()])

        def follow(part: str, attribute: str, ending: str) -> str:
            folder, name = posixpath.split(part)
            links = ElementTree.fromstring(read(posixpath.join(folder, "_rels", f"{name}.rels")))
            targets = {link.attrib[attribute].rpartition("/")[2]: link for link in links}
            target = posixpath.join(folder, targets[ending].attrib["Target"])
            return posixpath.normpath(target).lstrip("/")

        book = follow("", "Type", "officeDocument")
        sheets = ElementTree.fromstring(read(book)).iterfind(".//{*}sheet")
        entry = {each.get("name"): each for each in sheets}[sheet]
        link = {key.rpartition("}")[2]: value for key, value in entry.items()}["id"]
        return read(follow(book, "Id", link))

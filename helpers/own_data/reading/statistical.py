"""The columns of an SPSS, Stata or SAS file, each of the type that the file declares."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats
from helpers.own_data.questions import Question
from helpers.own_data.reading.cells import check_size, tidy
from helpers.own_data.reading.values import EXACT_BELOW, Column, is_number

READERS = {
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".por": "read_por",
    ".dta": "read_dta",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
}
# For each program's date formats: when its count starts, and what it counts.
SPSS_DATES = {r"[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS": ("1582-10-14", "s")}
OTHER_DATES = {
    r"%-?t[cC]": ("1960-01-01", "ms"),
    r"%-?t?d": ("1960-01-01", "D"),
    r"%-?tw": ("1960-01-01", "606865s"),  # 52 to a year
    r"%-?tm": ("1960-01", "M"),
    r"%-?tq": ("1960-01", "3M"),
    r"%-?th": ("1960-01", "6M"),
    r"DATETIME|DATEAMPM|NLDATM|MDYAMPM|DT|(E|B|IS)8601D[TZN]": ("1960-01-01", "s"),
    r"(NL)?DATE|DDMMYY|MMDDYY|YYM|YYQ|MONYY|WEEKDAT|WORDDAT|(E|B|IS)8601DA": ("1960-01-01", "D"),
}
DURATION = re.compile(r"[DM]?TIME|HHMM|MMSS|HOUR|TOD|(E|B|IS)8601TM")
WEIGHT_FIELD = slice(76, 80)  # of an SPSS header, which pyreadstat doesn't report

Labels = dict[Any, str]


def read_statistical(
    path: Path, encoding: str | None, value_labels: bool
) -> tuple[dict[str, Column], dict[str, Labels], str | None]:
    """The columns, the labels of their codes, and the column by which the cases are weighted."""
    import pyreadstat

    suffix = path.suffix.lower()
    read = getattr(pyreadstat, READERS[suffix])
    options = {"encoding": encoding} if encoding and suffix != ".por" else {}
    try:
        about = read(str(path), metadataonly=True, **options)[1]
        check_size(path.name, (about.number_rows or 0) * about.number_columns)
        table, about = read(str(path), disable_datetime_conversion=True, **options)
        label_sets = about.value_labels
        catalogues = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]
        if suffix == ".sas7bdat" and (found := next(filter(Path.is_file, catalogues), None)):
            label_sets = pyreadstat.read_sas7bcat(str(found), encoding)[1].value_labels
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
            raise Question(
                f"The text in {path.name} isn't in the encoding that was tried. Name its "
                "`encoding`, such as 'cp1250' for Central European Windows.",
                {"read it as Western Windows text": {"encoding": "cp1252"}},
            ) from None
        raise ValueError(
            f"{path.name} can't be read ({error}). Save it again, without a password, or export "
            "it as CSV."
        ) from None

    dates = SPSS_DATES if suffix in (".sav", ".zsav", ".por") else OTHER_DATES
    columns = {}
    labels = {}
    for name in table:
        values = table[name]
        if about.readstat_variable_types[name] == "float":  # 36.9, and not 36.9000015
            values = values.astype(np.float32).astype(str).astype(float)
        is_text = about.readstat_variable_types[name] == "string"
        columns[name] = _column(values, is_text, about.original_variable_types[name] or "", dates)
        declared = label_sets.get(about.variable_to_label.get(name), {})
        words = dict(zip(declared, tidy(list(declared.values())), strict=True))
        labels[name] = {code: word for code, word in words.items() if word and not is_number(word)}
        if value_labels and are_all_named(values.replace("", None), labels[name]):
            named = Column.of_words(values.map(labels[name]).fillna("").to_numpy(object))
            columns[name] = replace(named, numbers=columns[name].numbers, kind=columns[name].kind)
    return columns, labels, _weight_column(path, about)


def label_corrected(column: Column, labels: Labels) -> None:
    """A slip keeps a column's labels from being used, until it is corrected or left out."""
    numbers = np.where(column.is_word, np.nan, column.numbers)
    if labels and are_all_named(pd.Series(numbers), labels):
        for code in pd.Series(numbers).dropna().unique():
            column.put(numbers == code, labels[code])
            column.numbers[numbers == code] = code


def are_all_named(values: "pd.Series[Any]", labels: Labels) -> bool:
    """If not, the labels only describe a scale, as with 0 = "no pain", and its numbers stay."""
    names = [labels.get(code) for code in values.dropna().unique()]
    return bool(labels) and all(names) and len(set(names)) == len(names)


def _column(
    values: "pd.Series[Any]", is_text: bool, shown_as: str, dates: dict[str, tuple[str, str]]
) -> Column:
    if is_text:
        return Column.of_words(np.array(tidy(values.fillna("").tolist()), object), "text")
    numbers = np.array(values, float)
    for pattern, (origin, unit) in dates.items():
        if re.match(pattern, shown_as):
            return _dates(values.name, numbers, origin, unit)
    is_whole = ((numbers % 1 == 0) & (np.abs(numbers) < EXACT_BELOW)).all()
    kind = "seconds" if DURATION.match(shown_as) else "whole numbers" if is_whole else ""
    return replace(Column.of_words(np.full(len(numbers), "", object), kind), numbers=numbers)


def _dates(name: Any, counts: Floats, origin: str, unit: str) -> Column:
    dates = (np.datetime64(origin) + np.floor(counts).astype(f"m8[{unit}]")).astype("M8[s]")
    is_far = (dates < np.datetime64("1583-01-01")) | (dates > np.datetime64("9999-12-31T23:59:59"))
    if is_far.any():
        raise ValueError(
            f"Column {name!r} holds dates, but case {is_far.argmax() + 1} is stored as "
            f"{counts[is_far][0]:.15g}, which is no date. If that is a code, make it a missing "
            "value in your program."
        )
    has_times = (dates > dates.astype("M8[D]")).any()
    texts = np.strings.replace(np.datetime_as_string(dates, "s" if has_times else "D"), "T", " ")
    return Column.of_words(np.where(np.isnat(dates), "", texts).astype(object), "text")


def _weight_column(path: Path, about: Any) -> str | None:
    """The header gives its place among the 8-byte slots of a case, or 0."""
    if READERS[path.suffix.lower()] != "read_sav":
        return None
    with path.open("rb") as file:
        field = file.read(WEIGHT_FIELD.stop)[WEIGHT_FIELD]
    place = min(int.from_bytes(field, "little"), int.from_bytes(field, "big"))
    slots = np.cumsum([-(-width // 8) for width in about.variable_storage_width.values()])
    return about.column_names[min(slots.searchsorted(place), len(slots) - 1)] if place else None

"""Noticing a value that may be a code for "unknown", and asking before it is averaged in."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from helpers.own_data.gaps import beyond_a_gap, is_usual_code
from helpers.own_data.questions import Question, listed
from helpers.own_data.reading.values import readings
from helpers.own_data.reading.vocabulary import UNKNOWN, YES_OR_NO
from helpers.own_data.request import Request
from helpers.own_data.wording import label


def ask_about_codes(request: Request, column: "pd.Series[Any]") -> None:
    name = column.name
    labels = request.labels.get(name, {})
    counts = column.value_counts().sort_index()
    doubtful = {
        *beyond_a_gap(column.dropna().to_numpy(float), request.legend),
        *_labelled_codes(counts.index.tolist(), labels),
    }
    # Among real values, a code shows only by a legend, or by being the commonest of many.
    is_pile = (counts >= max(3, counts.max())) & (len(counts) > 20)
    is_outer = (counts.index > 990) | (counts.index == counts.index.max())
    piles = counts.index[is_pile & is_outer].tolist()
    for code in filter(counts.__contains__, [*request.legend, *piles]):
        if is_usual_code(code) or UNKNOWN.fullmatch(request.legend.get(code, "")):
            doubtful.add(code)
    for where, _, new in (request.reading or {}).get("replace", ()):
        if where == name:
            doubtful -= set(readings(str(new)))
    codes = request.not_kept(name, sorted(doubtful))
    labels = request.legend | labels
    rest = counts.index.difference(codes)
    if not codes or rest.empty:
        return
    found = listed(
        label(code)
        + (f", labelled {labels[code]!r}," if code in labels else "")
        + (
            f" in row {column.eq(code).idxmax()}"
            if counts[code] == 1
            else f" in {counts[code]:,} rows"
        )
        for code in codes
    )
    question = _missing_or_data(
        request,
        f"Column {name!r} holds {found}, and otherwise runs from {label(rest.min())} to "
        f"{label(rest.max())}. That may be a real value, a code for 'unknown', or a slip or "
        "another unit, to correct under `replace`.",
        name,
        [int(code) if code % 1 == 0 else code for code in codes],
    )
    if request.reading is not None and min(*codes, rest.min()) > 0:
        meant = [x * 10.0 ** round(math.log10(column.median() / x)) for x in codes]
        if all(rest.min() <= x <= rest.max() for x in meant) and not any(map(is_usual_code, codes)):
            entries = [(name, x, float(label(y))) for x, y in zip(codes, meant, strict=True)]
            does = listed(f"{label(old)} as {label(new)}" for _, old, new in entries)
            question.choices[f"read {does}, if the records say so"] = request.correcting(entries)
    raise question


def ask_about_unknowns(request: Request, column: "pd.Series[Any]") -> None:
    """It may be a listed word, a third beside yes and no, or the label of a code such as 9."""
    labels = column.dropna().unique().tolist()
    words = [word for word in labels if isinstance(word, str) and UNKNOWN.fullmatch(word)]
    if sum(str(word).casefold() in YES_OR_NO for word in labels) == 2:
        words = [word for word in labels if str(word).casefold() not in YES_OR_NO]
    named = request.labels.get(column.name, {})
    for code in (code for code in named if not isinstance(code, str) and named[code] in labels):
        is_apart = not {code - 1, code + 1} & named.keys() or code < 0
        if is_apart and is_usual_code(code) and named[code] not in words:
            words.append(named[code])
    # With two labels, such as "+" and "-", neither is spare.
    if len(labels) - len(words) > 1 and (words := request.not_kept(column.name, words)):
        others = listed(repr(each) for each in labels if each not in words)
        raise _missing_or_data(
            request,
            f"Column {column.name!r} holds {listed(map(repr, words))}. Is that a category of its "
            f"own, or a missing value? The other categories are {others}.",
            column.name,
            words,
        )


def _missing_or_data(request: Request, problem: str, name: Any, codes: list[Any]) -> Question:
    them = listed(repr(code) if isinstance(code, str) else label(code) for code in codes)
    keep = {f"keep {them} as data": request.keeping(name, codes)}
    return missing_or(request, problem, {them: [(name, code) for code in codes]}, keep)


def missing_or(
    request: Request,
    problem: str,
    codes: Mapping[str, list[tuple[Any, Any]]],
    others: dict[str, dict[str, Any]] | None = None,
) -> Question:
    """A question whose first answers count some values as missing. Only a file can be told so."""
    if request.reading is None:
        remedy = " In a DataFrame, correct any value yourself, with NaN for 'missing'."
        return Question(problem + remedy, others or {})
    choices = {
        f"count {name} as missing": {"reading": request.reading_with("missing", entries)}
        for name, entries in codes.items()
    }
    return Question(problem, choices | (others or {}))


def _labelled_codes(values: list[float], labels: Mapping[Any, str]) -> list[float]:
    """Labels may only describe a scale, as 0 = "no pain" and 10 = "worst" do."""
    named = [value for value in values if value in labels]
    plain = [value for value in values if value not in labels]
    codes = [value for value in named if UNKNOWN.fullmatch(labels[value])]
    if len(plain) < 2:
        return codes
    is_a_scale = bool(named) and min(labels) < min(plain) and max(labels) > max(plain)
    beyond = [value for value in named if not (is_a_scale or min(plain) < value < max(plain))]
    return codes + beyond

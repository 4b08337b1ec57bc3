"""Noticing a value that may be a code for "unknown", and asking before it is averaged in."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers.own_data.questions import Question, counted, listed
from helpers.own_data.reading.vocabulary import UNKNOWN, YES_OR_NO
from helpers.own_data.request import Request
from helpers.own_data.wording import label

USUAL_CODE = re.compile(r"-[1789]|-?(9{2,}|9+[5-8]|8{2,}|7{2,}|6{3,})(\.9+)?|9(\.9+)?")
FAR = 6  # SDs, as judged from the quartiles
WILD = 15  # times the range of the others; a lone value so far out may be in other units


def ask_about_codes(request: Request, column: "pd.Series[Any]") -> None:
    name = column.name
    labels = request.labels.get(name, {})
    counts = column.value_counts().sort_index()
    explained = {
        code: meaning
        for code, meaning in request.legend.items()
        if code in counts.index and (UNKNOWN.fullmatch(meaning) or _is_off_scale(code, counts))
    }
    doubtful = {*_doubtful(counts, labels), *_far_out(column), *explained}
    codes = request.not_kept(name, sorted(doubtful))
    labels = explained | labels
    if not codes:
        return
    rest = counts.index.difference(codes)
    found = listed(
        label(code)
        + (f", labelled {labels[code]!r}," if code in labels else "")
        + f" in {counted(counts[code], 'row')}"
        for code in codes
    )
    raise _missing_or_data(
        request,
        f"Column {name!r} holds {found}, and otherwise runs from {label(rest.min())} to "
        f"{label(rest.max())}. That may be a real value, a code for 'unknown', or a slip to "
        "correct under `replace`.",
        name,
        [int(code) if code % 1 == 0 else code for code in codes],
    )


def ask_about_unknowns(request: Request, column: "pd.Series[Any]") -> None:
    """It may be a listed word, a third beside yes and no, or the label of a code such as 9."""
    labels = column.dropna().unique().tolist()
    words = [word for word in labels if isinstance(word, str) and UNKNOWN.fullmatch(word)]
    if sum(str(word).casefold() in YES_OR_NO for word in labels) == 2:
        words = [word for word in labels if str(word).casefold() not in YES_OR_NO]
    named = request.labels.get(column.name, {})
    for code in (code for code in named if not isinstance(code, str) and named[code] in labels):
        is_apart = not {code - 1, code + 1} & named.keys() or code < 0
        if is_apart and USUAL_CODE.fullmatch(label(code)) and named[code] not in words:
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


def _is_off_scale(code: float, counts: "pd.Series[int]") -> bool:
    """A legend may only describe a scale, as in "10 = worst", and a code is no step of one."""
    rest = counts.index.drop([code]).to_numpy(float)
    is_apart = len(rest) > 1 and max(code - rest[-1], rest[0] - code) > 3 * np.median(np.diff(rest))
    return bool(is_apart or USUAL_CODE.fullmatch(label(code)))


def _doubtful(counts: "pd.Series[int]", labels: Mapping[Any, str]) -> list[float]:
    """`counts` has the distinct values as its index, in order."""
    values = counts.index.to_numpy(float)
    named = [value for value in values.tolist() if UNKNOWN.fullmatch(labels.get(value, ""))]
    if len(values) < 3 or all(value in labels for value in values):
        return named if len(named) < len(values) else []
    # Codes may hide each other, as 888 does 999, so all are set aside before any is judged.
    is_usual = np.array([bool(USUAL_CODE.fullmatch(label(value))) for value in values.tolist()])
    is_odd = is_usual | np.isin(values, list(labels))
    is_odd[[0, -1]] |= (~is_odd).sum() > 6
    is_rest = ~is_odd if (~is_odd).sum() > 1 else np.argsort(np.argsort(np.abs(values))) < 2
    distances = np.abs(values - np.median(values[is_rest]))
    for place in sorted(np.flatnonzero(~is_rest).tolist(), key=distances.__getitem__):
        value = float(values[place])
        rest = counts[is_rest]
        is_code = bool(is_usual[place])
        is_rest[place] = not _stands_apart(value, counts.iloc[place], rest, is_code, labels)
    is_rest |= (values > values[is_rest].min()) & (values < min(990, values[is_rest].max()))
    return sorted({*named, *values[~is_rest].tolist()})


def _far_out(column: "pd.Series[Any]") -> list[float]:
    """A few values that a wide gap parts from the rest, and that skewness doesn't explain."""
    values = column.dropna().to_numpy(float)
    quartiles = np.quantile(values, [0.25, 0.5, 0.75]) if len(values) >= 20 else np.zeros(3)
    low, middle, high = quartiles
    if low == high:
        return []
    reach = FAR / 1.349
    bottom = middle - reach * (high - low)
    top = middle + reach * (high - low)
    if low >= 0:  # on a logarithmic scale too, where laboratory values still have a long upper tail
        shift = 0 if low else high
        factor = ((high + shift) / (low + shift)) ** reach
        top = max(top, (middle + shift) * factor**1.5 - shift)
        bottom = max(bottom, (middle + shift) / factor - shift)
    rest = values[(values >= bottom) & (values <= top)]
    far = []
    for sign in (-1, 1):
        inside = sign * rest
        outside = np.sort(sign * values[sign * values > inside.max()])
        nearer = np.append(inside.max(), outside[:-1])[: len(outside)]
        share = np.where(outside == 0, 1 / 3, 2 / 3)  # a zero is the likeliest stand-in for a blank
        is_beyond = np.logical_or.accumulate(outside - nearer > share * (nearer - inside.min()))
        if is_beyond.sum() <= len(values) / 10:
            far += (sign * outside[is_beyond]).tolist()
    return far


def _stands_apart(
    value: float, times: int, rest: "pd.Series[int]", is_usual: bool, labels: Mapping[Any, str]
) -> bool:
    low, high = rest.index[[0, -1]]
    gap = max(value - high, low - value)
    if value in labels and not is_usual:  # unless it is one of the two ends of a scale
        is_end = min(labels) <= low and max(labels) >= high and gap <= max(high - low, 1) * 2
        return bool(gap > 0 and not is_end)
    if not is_usual:
        ranges = 1.0 if times > 1 or value == 0 else WILD
        nearest = rest.iloc[-3:] if value > high else rest.iloc[:3]
        if times > max(2, nearest.max()) and len(rest) > 15:  # a pile, where the tail is thin
            ranges = 0.2
        return bool(gap > ranges * (high - low) and len(rest) > 4)
    if abs(value) > 990:
        return bool(gap > 0 or times > max(2, rest.max()))
    if value < 0 <= low:
        return bool(gap > 1 or (times > 1 and len(rest) > 4) or len(rest) == 2)
    step = np.median(np.diff(rest.index))
    if value in labels or (times > 1 and gap > 0.1 * (high - low)):
        return bool(gap > 1.5 * step or (gap > 0 and times > rest.max() and len(rest) > 20))
    return bool(
        gap > max(2 * step, (high - low) / 2) and (rest.sum() > 8 or gap > 2 * (high - low))
    )

"""Labels that may be one label, typed in two ways: Ward 1 and Ward1, P7 and P07, or Y and 1."""

import itertools
import re
import unicodedata
from typing import Any

import pandas as pd

from helpers.own_data.outcomes import NO, YES, commonest_first
from helpers.own_data.questions import Question, all_or_each, listed
from helpers.own_data.reading.vocabulary import TICKS
from helpers.own_data.request import Request
from helpers.own_data.wording import label

MOST_COMPARED = 100  # labels; more are ids, whose letters differ by one in any case
SHORTEST_WORD = 4  # letters, for one that differs to be a slip
# A sign counts, as in ER- and <5, but not a hyphen that joins two parts.
PART = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)?|[-–−+<>≤≥=%*](?![^\W_])|(?<![^\W_])[-–−+<>≤≥]")
UNSTROKED = str.maketrans("łøđðħı", "loddhi")  # Unicode has no plain letter within these
FEMALE = ("f", "w", "female", "woman", "weiblich")
ROMAN = re.compile("[ivx]+")


def ask_about_spellings(request: Request, labels: "pd.Series[Any]", names: list[Any]) -> None:
    """`labels` holds the values of the columns with these names."""
    found = commonest_first(labels)
    texts = request.not_kept(names[0], [x for x in found if isinstance(x, str)])
    named = [*request.levels, request.reference, request.event]
    texts.sort(key=lambda text: (text not in named, len(text) == 1))  # the first spelling stays
    has_gaps = bool(labels.isna().any())
    usual = _usual_spellings(texts, has_gaps, names[0] in (request.strata, request.cluster))
    changes = {old: new for old, new in usual.items() if not {old, new} <= {*request.levels}}
    if not changes or (len(found) == 2 and not has_gaps):
        return
    pairs = listed(f"{old!r} beside {new!r}" for old, new in changes.items())
    problem = f"{listed(map(repr, names))} holds {pairs}. Do those mean the same?"
    apart = {"keep them apart": request.keeping(names[0], list(changes))}
    if request.reading is None:
        raise Question(f"{problem} If so, correct them with .replace({changes!r}).", apart)
    choices = {}
    for does, olds in all_or_each([*changes], "read them as the same", "correct only").items():
        entries = []
        for name in names:
            held = set(request.table[name].dropna().map(label).str.casefold())
            entries += [(name, old, changes[old]) for old in olds if old.casefold() in held]
        choices[does] = request.correcting(entries)
    raise Question(problem, choices | apart)


def _usual_spellings(labels: list[str], has_gaps: bool, are_places: bool) -> dict[str, str]:
    """For each label that is like an earlier one, that one."""
    firsts: dict[tuple[str, ...], str] = {}
    usual = {}
    for text in labels:
        parts = _parts(text)
        meaning = _meaning(parts, has_gaps) or ("".join(parts), *filter(str.isdigit, parts))
        first = firsts.setdefault(meaning, text)
        if first.casefold() != text.casefold():
            usual[text] = first
    few = firsts.values() if len(firsts) <= MOST_COMPARED else []
    for first, second in itertools.combinations(few, 2):
        short, long = sorted([first, second], key=len)
        # Leeds may be Leeds General, but a smoker is no former smoker.
        is_part = are_places and f" {short} ".casefold() in f" {long} ".casefold()
        if is_part or _is_a_slip(first, second) or _abbreviates(short, long):
            usual.setdefault(second, usual.get(first, first))
    return {old: usual.get(new, new) for old, new in usual.items()}


def _parts(text: str) -> list[str]:
    """Words, numbers and signs, with no accents, apostrophes or leading zeros."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFD", text.casefold()))
    plain = plain.translate(UNSTROKED)
    return [re.sub(r"^0+(?=\d)", "", part) for part in PART.findall(plain)] or [plain]


def _meaning(parts: list[str], has_gaps: bool) -> tuple[str, ...]:
    """A cross may be a no, beside a tick. With empty cells too, both may be ticks."""
    word = " ".join(parts)
    if word in map(str, YES) or (has_gaps and word in TICKS):
        return ("yes",)
    if word in FEMALE:
        return ("female",)
    return ("no",) if word in map(str, NO) else ()


def _abbreviates(short: str, word: str) -> bool:
    """As F does female, Ctrl does Control, W2 and 2 do Ward 2, and Leeds does Leeds (LGI)."""
    if word.startswith(f"{short} ("):
        return True
    short, word = (" ".join(_parts(text)) for text in (short, word))
    if len(short) < 3 and re.fullmatch(rf"[^\W\d_]+ {re.escape(short)}", word):
        return True
    if (number := re.search(r" \d+$", short)) and word.endswith(number[0]):
        short, word = (text.removesuffix(number[0]) for text in (short, word))
    if len(short) > min(SHORTEST_WORD, len(word) - 2) or ROMAN.fullmatch(word):
        return False
    return (short + word).isalpha() and bool(re.match(".*".join(short), word))


def _is_a_slip(first: str, second: str) -> bool:
    """Whether one word is cut short with a point, or has a slip after its first letter."""
    pairs = itertools.zip_longest(_parts(first), _parts(second), fillvalue="")
    differing = [pair for pair in pairs if pair[0] != pair[1]]
    if len(differing) != 1:
        return False
    (words,) = differing
    if max(map(len, words)) < SHORTEST_WORD or any(map(ROMAN.fullmatch, words)):
        return False
    short, long = sorted(words, key=len)
    if short and long.startswith(short) and f"{short}." in f"{first} {second}".casefold():
        return short.isalpha()
    one, other = ({x, *(x[:i] + x[i + 1 :] for i in range(1, len(x)))} for x in words)
    return all(map(str.isalpha, words)) and bool(one & other)

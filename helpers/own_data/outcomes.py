"""What kind of thing an outcome is: yes/no, a score or a measurement. Doubts are asked about."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.inputs import as_numbers
from helpers.own_data.codes import ask_about_codes, missing_or
from helpers.own_data.questions import Question, counted, listed, with_rows
from helpers.own_data.reading.values import is_name, is_numeric
from helpers.own_data.reading.vocabulary import UNKNOWN, YES_OR_NO
from helpers.own_data.request import Study
from helpers.own_data.units import ask_about_notation, ask_about_two_scales
from helpers.own_data.wording import label

KINDS = ("measurement", "score", "yes/no")
NO_AND_YES: list[set[Any]] = [{0, 1}, {"no", "yes"}, {"n", "y"}, {"false", "true"}]
YES = (1, "yes", "y", "true")
NO = (0, "no", "n", "false")
TIME = r"(\d+ days?,? )?\d+:\d\d(:[\d.]+)?"
ENOUGH_ROWS = 10  # for few distinct values to be a sign of anything


def settle_outcomes(study: Study, names: Sequence[Any]) -> None:
    """Leave numbers in these columns: for a yes/no outcome, 1 for the event and 0 otherwise."""
    request = study.request
    if request.event is not None and request.kind not in (None, "yes/no"):
        raise ValueError(f"`event` is for a yes/no outcome, and not a {request.kind}.")
    is_yes_no = request.kind == "yes/no" or request.event is not None
    values = _values(study, names)
    if not is_yes_no and (request.kind or len(values) > 2):
        for name in names:
            _unlabel(study, name)
        values = _values(study, names)
    are_words = all(isinstance(value, str) and not is_numeric([value]) for value in values)
    if is_yes_no or (request.kind is None and len(values) <= 2):
        _settle_yes_no(study, names, values, is_yes_no or are_words)
        return
    for name in names:
        settle_numbers(study, name)
    values = _values(study, names)
    is_coded = len(values) == 3 and all(value % 1 == 0 for value in values)
    if request.kind is None and is_coded and len(study["rows"]) >= ENOUGH_ROWS:
        raise _too_many_values(study, names, values, {"take it as a score": {"kind": "score"}})
    study.is_score |= request.kind == "score"


def settle_numbers(study: Study, name: Any) -> None:
    """Make the column one of plain numbers, or say what is in the way."""
    column = f"rows[{name!r}]"
    values = study["rows"][name].dropna()
    if values.dtype.kind == "m":
        study.run(f"{column} = {column}.dt.total_seconds() / 3600")
        study.methods.append(f"The durations in {name} are in hours.")
        return
    if values.dtype.kind == "O":
        _refuse_text(study, name, values)
    as_numbers(values, f"column {name!r}")
    if str(values.dtype).lower() == "float32":  # 36.9, and not 36.9000015
        study.run(f"{column} = {column}.astype('float32').astype(str).astype(float)")
    elif values.dtype.kind not in "iuf":
        study.run(f"{column} = {column}.astype(float)")
    for ask in (ask_about_codes, ask_about_two_scales, ask_about_notation):
        ask(study.request, study["rows"][name])


def find_label(wanted: Any, labels: Sequence[Any], role: str) -> Any:
    """The label that the user means, although it may have become text or changed its case."""
    spellings = {label(wanted).casefold(), str(wanted).removesuffix(" 00:00:00")}
    exact = [each for each in labels if each == wanted]
    for each in exact or [each for each in labels if label(each).casefold() in spellings]:
        return each
    raise ValueError(f"`{role}` names {wanted!r}, but the labels are {_quoted(labels)}.")


def distinct(values: "pd.Series[Any]") -> list[Any]:
    return values.dropna().drop_duplicates().tolist()


def commonest_first(values: "pd.Series[Any]") -> list[Any]:
    """The distinct values. Those that are equally common keep their order."""
    counts = values.value_counts(sort=False)
    return counts.sort_values(ascending=False, kind="stable").index.tolist()


def casefolded(value: Any) -> Any:
    return value.casefold() if isinstance(value, str) else value


def _values(study: Study, names: Sequence[Any]) -> list[Any]:
    return distinct(pd.concat([study["rows"][name] for name in names]))


def _quoted(values: Sequence[Any]) -> str:
    return listed(repr(value) if isinstance(value, str) else label(value) for value in values)


def _unlabel(study: Study, name: Any) -> None:
    """A file's labelled scale is analysed by its numbers."""
    request = study.request
    labels = request.labels.get(name, {})
    codes = {word: code for code, word in labels.items() if not isinstance(code, str)}
    words = distinct(study["rows"][name])
    if not words or not set(words) <= codes.keys():
        return
    ask_about_codes(request, study["rows"][name].map(codes))
    steps = listed(
        f"{label(codes[word])} = {word}" for word in sorted(words, key=codes.__getitem__)
    )
    if request.kind is None:
        raise Question(
            f"Column {name!r} is coded {steps}. Is that a score, whose steps are in order? If a "
            "code is no step, name it under `missing`. If there is no order, there is no mean: "
            "recode it as yes and no.",
            {"take it as a score": {"kind": "score"}},
        )
    study.run(f"rows[{name!r}] = rows[{name!r}].map({codes!r}).astype(float)")
    study.methods.append(f"The scores of {name} were {steps}.")
    study.is_score = True


def _refuse_text(study: Study, name: Any, values: "pd.Series[Any]") -> None:
    bad = values[pd.to_numeric(values.astype(object), errors="coerce").isna()]
    if bad.empty:
        return
    if bad.astype(str).str.fullmatch(TIME).all():
        raise ValueError(
            f"Column {name!r} holds times, such as {bad.iloc[0]}, which may be durations or times "
            "of day. Add a column of minutes: in a spreadsheet, that is the time multiplied by "
            "1440, formatted as a number."
        )
    words = [value for value in distinct(bad) if is_name(str(value))]
    problem = f"Column {name!r} needs numbers, but it holds {with_rows(bad)}."
    if 2 * len(bad) > len(values):
        words = [word for word in words if UNKNOWN.fullmatch(str(word))]
        problem = (
            f"Column {name!r} holds {_quoted(distinct(values))}. A yes/no outcome has just two "
            "labels, and anything else needs numbers: for a score's steps, say, or for times. If "
            "one means 'unknown', name it under `missing`, and correct a slip under `replace`."
        )
    elif len(words) < bad.nunique():
        problem += (
            " A value with a unit or a limit is not missing, and leaving it out would bias the "
            "result. Under `replace`, give the bare number; for a limit, try the lowest and the "
            "highest that it could be, and report both. If a star or the like marks it as "
            "excluded, name it under `missing`."
        )
    else:
        problem += " If a number was meant, give it under `replace`."
    codes = {_quoted(words): [(name, word) for word in words]} if words else {}
    zeros = [(name, word, 0) for word in words if str(word).casefold() in ("none", "nil")]
    others = {f"read {zero[1]!r} as 0": study.request.correcting([zero]) for zero in zeros}
    raise missing_or(study.request, problem, codes, {} if study.request.reading is None else others)


def read_ticks(study: Study, outcomes: Sequence[Any]) -> None:
    """Where yes was ticked and no was seldom or never typed, ask what an empty cell means."""
    request = study.request
    rows = study["rows"]
    others = [request.group, request.strata, *request.predictors, *request.categories]
    ticked = {
        name: _values(study, names)
        for names in [outcomes, *([name] for name in others if name is not None)]
        for name in names
        if not request.columns and _is_ticked(rows[name], _values(study, names))
    }
    if ticked and request.empty_means_no is None:
        found = listed(
            f"{name!r} holds only {_quoted(distinct(rows[name]))} and "
            f"{counted(rows[name].isna().sum(), 'empty cell')}"
            for name in ticked
        )
        ticks = next((ticked[name] for name in outcomes if name in ticked), [])
        event = {"event": ticks[0]} if len(ticks) == 1 and request.event is None else {}
        raise Question(
            f"{found}. Was that ticked for yes and left empty for no, or are answers missing?",
            {
                "read an empty cell as no": event | {"empty_means_no": True},
                "count an empty cell as missing": {"empty_means_no": False},
            },
        )
    if request.empty_means_no and not ticked:
        raise ValueError(
            "`empty_means_no` is for a column of ticks, with empty cells and few or no other "
            "values, and none of the chosen columns is like that."
        )
    for name, values in ticked.items() if request.empty_means_no else ():
        _fill_with_no(study, name, values)


def _is_ticked(column: "pd.Series[Any]", values: list[Any]) -> bool:
    n_empty = column.isna().sum()
    if len(values) == 1:
        return bool(n_empty and not _is_no(values[0]))
    noes = [value for value in values[:2] if _is_no(value)]
    is_yes_no = len(values) == 2 and len(noes) == 1
    return bool(is_yes_no and n_empty > max((column == noes[0]).sum(), len(column) / 4))


def _is_no(value: Any) -> bool:
    return casefolded(value) in NO


def _fill_with_no(study: Study, name: Any, values: list[Any]) -> None:
    column = f"rows[{name!r}]"
    tick = next(value for value in values if not _is_no(value))
    no, yes = ("no", "yes") if isinstance(tick, str) else (0.0, 1.0)
    no = next(filter(_is_no, values), no)
    if len(values) == 2 or name in (study.request.outcome, study.request.second):
        yes = tick
    study.run(f"{column} = np.where({column}.isin([{tick!r}]), {yes!r}, {no!r})")
    if lost := np.flatnonzero(study.request.coded.get(name, [])).tolist():
        study.run(f"rows.loc[rows.index[{lost!r}], {name!r}] = None  # coded as missing")
    study.methods.append(f"An empty cell in {name} was read as no.")


def _settle_yes_no(study: Study, names: Sequence[Any], values: list[Any], is_sure: bool) -> None:
    request = study.request
    if len(values) > 2:
        raise _too_many_values(study, names, values, {})
    plain = {casefolded(value): value for value in values}
    is_plain = any(plain.keys() <= pair for pair in NO_AND_YES)
    columns = listed(map(repr, names))
    if request.event is None and not is_plain:
        events = [int(x) if isinstance(x, float) and x.is_integer() else x for x in values]
        choices = {f"count {_quoted([event])} as the event": {"event": event} for event in events}
        to_average = {} if is_sure else {"average the numbers": {"kind": "measurement"}}
        raise Question(
            f"{columns} holds only {_quoted(values)}. If that is yes/no, which is the event?",
            choices | to_average,
        )
    if request.statistic == "median":
        raise ValueError("The outcome is yes/no. Set `statistic` to 'mean', for a proportion.")
    study.event = _find_event(study, names[0], plain)
    coding = {value: int(value == study.event) for value in values}
    recoding = "" if all(old == new for old, new in coding.items()) else f".map({coding!r})"
    for name in names:
        study.run(f"rows[{name!r}] = rows[{name!r}]{recoding}.astype(float)")


def _find_event(study: Study, name: Any, plain: dict[Any, Any]) -> Any:
    """Where the outcome has one value only, the event may be the other, which never happened."""
    event = study.request.event
    values = list(plain.values())
    if event is None:
        pair = next(pair for pair in NO_AND_YES if plain.keys() <= pair)
        yes = next(value for value in YES if value in pair)
        return plain.get(yes, yes)
    if event not in values:  # it may be the code of a label
        event = study.request.labels.get(name, {}).get(event, event)
    if len(values) == 1 and label(event).casefold() != label(values[0]).casefold():
        study.cautions.append(f"`event` names {event!r}, which no row of {name!r} holds.")
        return event
    return find_label(event, values, "event")


def _too_many_values(
    study: Study, names: Sequence[Any], values: list[Any], others: dict[str, dict[str, Any]]
) -> Question:
    request = study.request
    spare = [value for value in values if casefolded(value) not in (*YES, *NO, *YES_OR_NO)]
    could_go = [[value] for value in values if value != request.event] if len(values) == 3 else []
    are_words = all(isinstance(value, str) for value in spare)
    if len(values) - len(spare) == 2 and (are_words or len(spare) == 1):
        could_go = [spare]
    holding = {
        _quoted(codes): [
            (name, code)
            for name in names
            for code in distinct(study["rows"][name])
            if code in codes
        ]
        for codes in could_go
    }
    problem = (
        f"{listed(map(repr, names))} holds {_quoted(values)}, and a yes/no outcome has just two "
        "values. Does one mean 'unknown'? If not, make them two, under `replace`."
    )
    return missing_or(request, problem, holding, others)

"""Numbers with no label, at a block's end, that sum up those above too well for chance."""

import math
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from helpers.core.arguments import Floats, Rows
from helpers.own_data.reading.cells import Mask

LONGEST_FOOTER = 8  # rows
MOST_BLOCKS = 24
FEWEST_SUMMED = 8  # rows, for subtotals to be more than luck
# A case can equal a mean by luck. These are the chances of that below which we ask.
CHANCE_IF_ORDINARY = 0.002
CHANCE_IF_ODD = 0.3


def block_starts(block: Rows, groups: list[Mask]) -> Mask:
    """An empty row or a new group ends a block, unless the groups are mixed."""
    starts = np.diff(block, prepend=0) > 0
    for changes in (np.diff(group, prepend=group[0]) for group in groups):
        starts |= changes & (np.count_nonzero(changes) <= MOST_BLOCKS)
    return starts


def find_summaries(
    numbers: Floats, is_case: Mask, is_odd: Mask, starts: Mask, groups: list[Mask], n_columns: int
) -> Iterator[tuple[Rows, str]]:
    """Rows of one column, with the reason. A labelled row ends a block too."""
    starts = starts | np.diff(is_case, prepend=True)
    rows = np.flatnonzero(~np.isnan(numbers) & is_case)
    values = numbers[rows]
    part = np.cumsum(starts.astype(np.intp))[rows]
    ends = np.flatnonzero(np.diff(part, append=-1))[-MOST_BLOCKS:] + 1
    # Where a labelled summary comes next, the rows above it are its cases.
    is_bare = np.append(is_case, True)[rows[ends - 1] + 1]
    candidates = {t for end in ends[is_bare].tolist() for t in range(end - LONGEST_FOOTER, end)}
    candidates.update(np.flatnonzero(is_odd[rows])[-MOST_BLOCKS:].tolist())
    is_left = np.ones(len(rows), bool)
    for t in sorted(t for t in candidates if t >= 3):
        if not is_left[t]:
            continue
        n_below = int(part.searchsorted(part[t], "right")) - t
        below = values[t : t + min(n_below, LONGEST_FOOTER)].tolist()
        # It may be of all the cases above, of the latest run of them, or of one group's.
        above = is_left[:t]
        last = t - 1 if above[-1] else np.flatnonzero(above)[-1]
        first = max(part.searchsorted(part[last]), *np.flatnonzero(~above[:last]) + 1, 0)
        sets = [values[first : last + 1], *([values[:t][above]] if first else [])]
        if is_odd[rows[t]] or not above[-1]:
            sets += [values[:t][above & group[rows[:t]]] for group in groups]
        if not (found := [match for cases in sets if (match := _match(cases, below))]):
            continue
        chance, name, length = min(found)
        # Each further column, block and unexplained value below is another try.
        tries = n_columns * len(ends) * 10 ** min(2, n_below - length)
        if chance < (CHANCE_IF_ODD if is_odd[rows[t]] else CHANCE_IF_ORDINARY / tries):
            length = n_below if t + len(below) == len(rows) and not groups else length
            is_left[t : t + length] = False
            yield rows[t : t + 1], f"holds the {name} of rows above it"
            yield rows[t : t + length], "follows a summary"


def all_end_in_means(columns: list[Floats]) -> bool:
    """In one column that may be luck, but hardly in every one of several."""
    filled = (numbers[~np.isnan(numbers)] for numbers in columns)
    return len(columns) > 1 and all(
        len(values) > 3 and _rounds_to(values[:-1].mean(), float(values[-1])) for values in filled
    )


def find_subtotals(numbers: Floats, starts: Mask) -> list[int]:
    """Rows that sum those since the last such row or start, and dwarf them."""
    values = np.nan_to_num(numbers)
    n_largest = min(MOST_BLOCKS, len(values))
    found: list[int] = []
    n_summed = 0
    for row in np.sort(np.argpartition(values, -n_largest)[-n_largest:]).tolist():
        start = max([0, *np.flatnonzero(starts[:row])[-1:], *(last + 1 for last in found[-1:])])
        run = values[start:row]
        is_sum = math.isclose(run.sum(), values[row], rel_tol=1e-6)
        if is_sum and np.count_nonzero(run) > 2 and values[row] >= 2 * run.max():
            found.append(row)
            n_summed += int(np.count_nonzero(run))
    stand_out = found and values[found].max() > np.delete(values, found).max()
    return found if stand_out and n_summed >= FEWEST_SUMMED else []


def _match(values: Floats, below: list[float]) -> tuple[float, str, int] | None:
    """If `below` starts with the values' mean, sum or spread: the chance that further cases would
    match so well, that first statistic's name, and how many of `below` in a row are summaries.
    """
    if len(values) < 3 or not (sd := float(values.std(ddof=1))):
        return None
    n = len(values)
    mean = float(values.mean())
    spreads = {"SD": sd, "standard error": sd / n**0.5, "spread": sd * (1 - 1 / n) ** 0.5}
    telling = {"mean": mean, "sum": mean * n, **spreads}
    names = [name for name, statistic in telling.items() if _rounds_to(statistic, below[0])]
    if not names:
        return None
    others = [n, sd**2, *np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).tolist()]
    chance = 1.0
    length = 0
    for place, value in enumerate(below, start=1):
        matched = [name for name, statistic in telling.items() if _rounds_to(statistic, value)]
        if matched:
            # A Cauchy density allows for outliers. A value that cases have had is no surprise.
            density = 1 / (math.pi * sd * (1 + ((value - mean) / sd) ** 2))
            step = min(_last_place(value), *map(_last_place, values[-20:].tolist()))
            step = step if _rounds_to(telling[matched[0]], value, step) else _last_place(value)
            luck = len(telling) * max(step * density, float(np.mean(values == value)))
            chance *= min(1, luck) if step < sd or matched == ["sum"] else 1
            del telling[matched[0]]
        elif not any(_rounds_to(statistic, value) for statistic in others):
            break
        if matched or value == n or place == len(below):  # a case can well equal a quartile
            length = place
    return chance, names[0], length


def _rounds_to(statistic: float, value: float, step: float = 0) -> bool:
    error = abs(statistic - value)
    return error <= 0.5001 and error <= 0.5001 * (step or _last_place(value)) + 1e-12 * abs(value)


def _last_place(value: float) -> float:
    """0.01 for 2.58, and 1 for 230."""
    return 10.0 ** min(0, int(Decimal(repr(value)).normalize().as_tuple().exponent))

"""Numbers that a gap parts from the rest of their column, as a code or a slip would be."""

import re
from collections.abc import Collection

import numpy as np

from helpers.core.arguments import Floats
from helpers.own_data.wording import label

USUAL_CODE = re.compile(r"-[1789]|-?(9{2,}|9+[5-8]|8{2,}|7{2,}|6{3,})(\.9+)?|9(\.9+)?")
MOST_TRIED = 12  # distinct values at each end
MOST_ANSWERS = 7  # to a question, codes included
LONGEST_TAIL = 30  # rows
MOST_TIES = 3  # People round their answers, so further ties tell nothing more.
NARROWEST = 2 / 3  # of the range. A small group that varies widely leaves narrower gaps.
# The chances of a gap below which we ask.
CHANCE_IF_ORDINARY = 0.005
CHANCE_IF_LIKE_A_CODE = 0.25


def is_usual_code(value: float) -> bool:
    return bool(USUAL_CODE.fullmatch(label(value)))


def beyond_a_gap(values: Floats, explained: Collection[float] = ()) -> list[float]:
    """Each end is searched from the inside out, so that 888 doesn't hide 999."""
    distinct = np.unique(values)
    ends = [*distinct[:MOST_TRIED].tolist(), *distinct[-MOST_TRIED:].tolist()]
    like_codes = [x for x in ends if x in explained or is_usual_code(x)]
    if len(distinct) <= MOST_ANSWERS:  # surveys use 7 and 8 as they do 9
        like_codes += [7, 8]
    others = np.setdiff1d(distinct, like_codes)
    middle = np.median(others) if len(others) else 0
    rest = np.sort(values)
    for sign in (-1, 1):
        outwards = distinct[sign * distinct > sign * middle][::sign]
        for value in outwards[-MOST_TRIED:].tolist():
            inside = rest[sign * rest < sign * value]
            beyond = rest[sign * rest >= sign * value]
            are_codes = bool(np.isin(beyond, like_codes).all())
            is_candidate = are_codes or len(beyond) <= len(rest) / 10 or not np.ptp(beyond)
            n_ties = int(np.sum(beyond == value))
            if is_candidate and _is_apart(value, n_ties, inside[::sign], are_codes):
                rest = inside
                break
    return np.setdiff1d(distinct, rest).tolist()


def _is_apart(value: float, n_ties: int, inside: Floats, is_like_code: bool) -> bool:
    """`inside` is in order, and ends with the value's nearest neighbour."""
    steps = np.diff(np.unique(inside))
    gap = abs(value - inside[-1])
    if len(steps) < (1 if is_like_code else 4):
        return False
    weight = min(n_ties, MOST_TIES)
    span = abs(inside[-1] - inside[1])  # the first may be a slip too
    if not is_like_code and weight * gap < NARROWEST * span:
        return False
    is_only_negative = value < 0 <= inside.min() and (gap > 1 or n_ties > 1 or len(steps) == 1)
    if is_like_code and (abs(value) > 990 or is_only_negative):
        return True
    # A rounded number stands for all those within half a step of it.
    half = np.sign(value - inside[0]) * np.median(steps) / 2
    start, *tail = inside[len(inside) // 2 - 1 :][-LONGEST_TAIL:]
    points = np.array([start - half, *tail, tail[-1] + half, value - half])
    if not is_like_code and min(value, inside.min()) >= 0:  # laboratory values are skewed
        points = np.log(points + np.median(inside) / 4 + 2 * abs(half))
    *excesses, near, far = np.abs(points[1:] - points[0])
    # The chance of so wide a gap in an exponential tail, whose scale these excesses estimate.
    chance = (1 + weight * max(0, far - near) / sum(excesses)) ** -len(tail)
    return bool(chance < (CHANCE_IF_LIKE_A_CODE if is_like_code else CHANCE_IF_ORDINARY))

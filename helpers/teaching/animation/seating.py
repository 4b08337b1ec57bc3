"""Where the still's dots go, so that none covers another. seating.js does this for the player."""

import math
from collections import Counter

from helpers.teaching.animation.sketch import Point

# Twelfths of a turn. Sideways comes first, so that a copy seems to have its case's height.
TURNS = (0, 6, 1, 5, 7, 11, 2, 4, 8, 10, 3, 9)
MOST_STEPS = 60


def stack_shape(tallest: int, width: float, across: int, room: float) -> tuple[float, int]:
    """The dots' diameter, and how many sit abreast, where `across` columns of `width` are free."""
    best = (0.0, across)
    for abreast in range(across, max(tallest, across) + 1):
        diameter = min(20, width * across / abreast, room / math.ceil(tallest / abreast))
        if diameter > best[0]:
            best = (diameter, abreast)
    return best


def scattered(
    wanted: list[Point], rows: list[int], diameter: float, corners: tuple[Point, Point]
) -> list[Point]:
    """Each case is seated before any second copy, so that it sits where it does among the data."""
    copies: Counter[int] = Counter()
    queue = []
    for position, row in enumerate(rows):
        queue.append((copies[row] > 0, row, position))
        copies[row] += 1
    seats: dict[int, Point] = {}
    for _, _, position in sorted(queue):
        seats[position] = _nearest_free(wanted[position], list(seats.values()), diameter, corners)
    return [seats[position] for position in range(len(rows))]


def _nearest_free(
    wanted: Point, taken: list[Point], diameter: float, corners: tuple[Point, Point]
) -> Point:
    (left, top), (right, floor) = corners
    for step in range(MOST_STEPS):
        for turn in TURNS:
            # Rounded, so that the last digit of a cosine can't decide who sits where.
            x = round(wanted[0] + step * diameter / 4 * math.cos(turn * math.pi / 6), 2)
            y = round(wanted[1] + step * diameter / 4 * math.sin(turn * math.pi / 6), 2)
            is_inside = left <= x <= right and top <= y <= floor
            if is_inside and all(math.dist((x, y), other) > 0.987 * diameter for other in taken):
                return x, y
    return wanted

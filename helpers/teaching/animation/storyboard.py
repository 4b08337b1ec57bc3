"""The still that stands in for the animation: the data, the first draws, and the whole pile."""

import math
import textwrap
from collections import Counter

from helpers.teaching.animation.scene import Scene, value_text
from helpers.teaching.animation.seating import scattered, stack_shape
from helpers.teaching.animation.sketch import INK, Point, Sketch

WIDTH = 700
LEFT = 84
RIGHT = WIDTH - 24
PANEL = 146  # the height of the data's panel, and of each draw's
PLOT_PANEL = 196  # the same, when the cases have two coordinates, or two lanes
PILE = 130
N_DRAWS_SHOWN = 2
N_INTERVALS_SHOWN = 50
MOST_SCATTERED = 300  # a larger crowd is left to overlap
LEFT_OUT = "#FFFFFF"


def captions(scene: Scene) -> list[str]:
    """One for the data, one for each draw that is shown, and one for the pile."""
    told = [f"{scene['titles'][0]}; {scene['reference']['text']}. {scene['opening']}"]
    for number in range(1, N_DRAWS_SHOWN + 1):
        value = value_text(scene, scene["pile"]["values"][number - 1])
        told.append(
            f"{scene['noun'].capitalize()} {number}: {scene['name']} {value}. "
            + scene["draws"][number]["told"]
        )
    return [*told, f"{scene['titles'][1]}. {scene['endings'][min(scene['endings'])]['text']}"]


def storyboard(scene: Scene) -> Sketch:
    wrapped = [textwrap.wrap(caption, 98) for caption in captions(scene)]
    panel = PANEL if scene["layout"] == "line" and not scene["laneNames"] else PLOT_PANEL
    height = 16 * sum(map(len, wrapped)) + panel * (1 + N_DRAWS_SHOWN) + PILE + 90
    sketch = Sketch(WIDTH, height)
    top = 6
    for number, lines in enumerate(wrapped):
        for line in lines:
            top += 16
            sketch.text((10, top), line, 13, "start")
        if number == 0:
            data = {"rows": list(range(scene["n"])), **scene["reference"]}
            _draw_cases(sketch, scene, data, top + 10, top + panel - 34, is_data=True)
        elif number <= N_DRAWS_SHOWN:
            _draw_cases(
                sketch, scene, scene["draws"][number], top + 10, top + panel - 34, is_data=False
            )
        else:
            _draw_pile(sketch, scene, top + 28)
        top += panel
    return sketch


def _x(place: float) -> float:
    return LEFT + place * (RIGHT - LEFT)


def _draw_axis(sketch: Sketch, axis: Scene, y: float) -> None:
    sketch.line([(LEFT, y), (RIGHT, y)], "#888888")
    for place, text in axis["ticks"]:
        sketch.line([(_x(place), y), (_x(place), y + 4)], "#888888")
        sketch.text((_x(place), y + 15), text, 11)
    sketch.text((_x(0.5), y + 29), axis["label"])


def _draw_cases(
    sketch: Sketch, scene: Scene, draw: Scene, top: float, floor: float, *, is_data: bool
) -> None:
    colours = scene["colours"]
    rows = draw["rows"]
    shows_absent = not (scene["fromPopulation"] or scene["layout"] == "series")
    present = {row % scene["n"] for row in rows}
    absent = [case for case in range(scene["n"]) if shows_absent and case not in present]
    colour = _reference_colour(scene) if is_data else colours["drawn"]
    if scene["layout"] == "line":
        points, diameter = _lined_up(sketch, scene, draw, rows + absent, top, floor, colour)
        if is_data and "written" in scene:
            _write_values(sketch, scene, points, diameter)
    else:
        points, diameter = _plotted(sketch, scene, draw, rows + absent, top + 12, floor, colour)
        sketch.text((10, top + 5), scene["axis"]["label"], 11, "start")
        if scene["layout"] == "plane":
            _draw_axis(sketch, scene["xAxis"], floor)
        else:
            sketch.text((_x(0.5), floor + 27), scene["seriesLabel"])
    first_dark = scene["groups"][0][1] if scene["groups"] else scene["n"]
    for position, (row, (x, y)) in enumerate(zip(rows + absent, points, strict=True)):
        is_named = diameter >= 12 and not scene["fromPopulation"] and scene["n"] <= 26
        if scene["layout"] == "line" and (x, y) in points[:position]:
            continue  # one dot stands for these copies, with their count
        fill = colours["case" if is_data or scene["groups"] else "copy" if is_named else "drawn"]
        ink = "#000000"
        if row >= first_dark:
            fill = colours["darkCase"]
            ink = "#FFFFFF"
        elif position >= len(rows) and "curve" in draw:
            fill = colours["highlight"]
        elif position >= len(rows):
            fill = LEFT_OUT
            ink = "#777777"
        edge = {LEFT_OUT: colours["case"], colours["copy"]: colours["drawn"]}.get(fill)
        sketch.dot((x, y), diameter, fill, edge)
        if is_named:
            sketch.text((x, y + 4), scene["names"][row % scene["n"]], 11, colour=ink)


def _reference_colour(scene: Scene) -> str:
    return INK if scene["fromPopulation"] else scene["colours"]["estimate"]


def _lined_up(
    sketch: Sketch,
    scene: Scene,
    draw: Scene,
    rows: list[int],
    top: float,
    floor: float,
    colour: str,
) -> tuple[list[Point], float]:
    """Draw an axis with its lanes and marks, and return where its dots go."""
    _draw_axis(sketch, scene["axis"], floor)
    height = (floor - top) / max(1, len(scene["laneNames"]))
    lift = 18 if scene.get("fanned") else 8 if "written" in scene else 2
    for lane, name in enumerate(scene["laneNames"]):
        y = top + height * (lane + 1)
        sketch.line([(10, y), (RIGHT, y)], "#888888")
        for up, text in enumerate(textwrap.wrap(name, 12)[3::-1]):
            sketch.text((10, y - 5 - 13 * up), text, 11, "start")
    for lane, place in enumerate(draw["marks"]):
        x = _x(draw.get("among", place))
        y = top + height * (lane + 1)
        path = [(x, y - height), (x, y - lift), (_x(place), y)]
        sketch.line(path, colour, 2, dashed=colour == INK)
    if "interval" in draw:
        bar = scene["colours"]["highlight" if draw["missed"] else "interval"]
        sketch.line([(_x(end), top + 4) for end in draw["interval"]], bar, 4)
    floors = [top + height * (lane + 1) for lane in _lanes(scene, rows)]
    return _stacked(sketch, scene, rows, floors, lift, height - lift - 1)


def _lanes(scene: Scene, rows: list[int]) -> list[int]:
    if "lanes" in scene:
        return [scene["lanes"][row] for row in rows]
    n_first = scene["groups"][0][1] if scene["groups"] else len(rows)
    return [int(position >= n_first) for position in range(len(rows))]


def _stacked(
    sketch: Sketch, scene: Scene, rows: list[int], floors: list[float], lift: float, room: float
) -> tuple[list[Point], float]:
    stacks = [(floor, scene["columns"][row]) for floor, row in zip(floors, rows, strict=True)]
    sizes = Counter(stacks)
    width = scene["gap"] * (RIGHT - LEFT)
    diameter, across = stack_shape(max(sizes.values()), width, scene["across"], room)
    if "written" in scene:  # each case has a column, and its letter must stay legible
        diameter = min(20, width, max(14, room / max(sizes.values())))
        across = 1
    seated: Counter[tuple[float, float]] = Counter()
    points = []
    for row, stack in zip(rows, stacks, strict=True):
        floor, column = stack
        is_counted = "written" in scene and sizes[stack] * diameter > room + 0.01
        level, seat = divmod(0 if is_counted else seated[stack], across)
        x = _x(column) + (seat - (across - 1) / 2) * diameter
        points.append((x, floor - lift - (level + 0.5) * diameter))
        if "written" in scene and not seated[stack]:
            sketch.line([(x, floor - lift), (_x(scene["places"][row]), floor)], "#888888")
            if is_counted:
                sketch.text((x, floor - lift - diameter - 3), f"×{sizes[stack]}", 11)
        seated[stack] += 1
    return points, 0.96 * diameter


def _write_values(sketch: Sketch, scene: Scene, points: list[Point], diameter: float) -> None:
    """Neighbours take turns in two rows, if their values are wider than a column."""
    columns = 6.5 * max(map(len, scene["written"])) / (scene["gap"] * (RIGHT - LEFT))
    if columns > 2:
        return
    cases = sorted(zip(points, scene["written"], strict=True), key=lambda case: case[0][::-1])
    for rank, ((x, y), value) in enumerate(cases):
        is_raised = columns > 1 and rank % 2
        sketch.text((x, y - diameter / 2 - 4 - 12 * is_raised), value, 11)


def _plotted(
    sketch: Sketch,
    scene: Scene,
    draw: Scene,
    rows: list[int],
    top: float,
    floor: float,
    colour: str,
) -> tuple[list[Point], float]:
    """Draw the lines of a scatter plot or a series, and return where its dots go."""
    colours = scene["colours"]

    def y(place: float) -> float:
        return floor - place * (floor - top)

    sketch.line([(LEFT, top), (LEFT, floor)], "#888888")
    for place, text in scene["axis"]["ticks"][::2]:
        sketch.text((LEFT - 5, y(place) + 4), text, 11, "end")
    if scene["layout"] == "plane":
        diameter = 14 if scene["n"] <= 26 else 6
        wanted = [(_x(scene["columns"][row]), y(scene["places"][row])) for row in rows]
        points = wanted
        if len(rows) <= MOST_SCATTERED:
            points = scattered(wanted, rows, diameter + 1, ((LEFT, top), (RIGHT, floor - 3)))
        for ends in zip(wanted, points, strict=True):
            if math.dist(*ends) > diameter / 2:
                sketch.line(ends, "#888888")
        for case, place in draw.get("predicted", []):
            miss = [(_x(scene["columns"][case]), y(end)) for end in (place, scene["places"][case])]
            sketch.line(miss, colours["highlight"], 2)
        if curve := draw.get("curve"):
            start = min(scene["columns"])
            step = (max(scene["columns"]) - start) / (len(curve) - 1)
            path = [(_x(start + i * step), y(place)) for i, place in enumerate(curve)]
            sketch.line(path, colour, 2)
        return points, diameter

    points = [(_x((i + 1) / (len(rows) + 1)), y(scene["places"][r])) for i, r in enumerate(rows)]
    length = scene["blockLength"] if "told" in draw else 0
    starts = [
        i
        for i, row in enumerate(rows)
        if i == 0 or row in scene["clusterStarts"] or (length and i % length == 0)
    ]
    for start, stop in zip(starts, [*starts[1:], len(rows)], strict=True):
        sketch.line(points[start:stop], "#888888", 1.5)
        middle = (points[start][0] + points[stop - 1][0]) / 2
        if scene["clusterStarts"]:
            name = scene["names"][scene["clusterStarts"].index(rows[start])]
            sketch.text((middle, floor + 12), name, 11)
        elif len(starts) <= 8:
            sketch.text((middle, floor + 12), f"rows {rows[start] + 1}–{rows[stop - 1] + 1}", 11)
    for place in draw["marks"]:
        sketch.line([(LEFT, y(place)), (RIGHT, y(place))], colour, 2)
    return points, 6


def _draw_pile(sketch: Sketch, scene: Scene, top: float) -> None:
    pile = scene["pile"]
    colours = scene["colours"]
    floor = top + PILE
    count = min(scene["endings"])
    ending = scene["endings"][count]
    flagged = set(pile["flagged"])

    def x(steps: float) -> float:
        return _x((steps - pile["low"]) / pile["span"])

    _draw_axis(sketch, pile["axis"], floor)
    at = _x(scene["reference"]["at"])
    colour = _reference_colour(scene)
    sketch.line([(at, top - 6), (at, floor)], colour, 1.5, dashed=scene["fromPopulation"])
    anchor = "start" if at < 110 else "end" if at > WIDTH - 90 else "middle"
    sketch.text((at, top - 10), scene["reference"]["text"], 12, anchor, colour)
    if "intervals" in pile:
        for i, ends in enumerate(pile["intervals"][:N_INTERVALS_SHOWN]):
            y = floor - (i + 1) * PILE / N_INTERVALS_SHOWN
            colour = colours["highlight" if i in flagged else "interval"]
            sketch.line([(x(end), y) for end in ends], colour, 1.5)
        sketch.text((_x(0.5), floor + 48), f"The first {N_INTERVALS_SHOWN} intervals are shown.")
        return

    low, high = ending.get("middle", (-math.inf, math.inf))
    bins: dict[int, list[tuple[bool, int]]] = {}
    for i, value in enumerate(pile["values"][:count]):
        index = math.floor((value - pile["firstEdge"]) / pile["binWidth"])
        bins.setdefault(index, []).append((i in flagged or not low <= value <= high, i))
    tallest = max(map(len, bins.values()))
    width = min(18, (RIGHT - LEFT) * pile["binWidth"] / pile["span"])
    across = 1
    while math.ceil(tallest / across) * width / across > PILE:
        across += 1
    diameter = width / across
    for index, dots in sorted(bins.items()):
        centre = x(pile["firstEdge"] + (index + 0.5) * pile["binWidth"])
        for below, (is_marked, draw) in enumerate(sorted(dots)):
            level, seat = divmod(below, across)
            point = (
                centre + (seat - (across - 1) / 2) * diameter,
                floor - (level + 0.5) * diameter,
            )
            sketch.dot(point, 0.92 * diameter, colours["highlight" if is_marked else "drawn"])
            if scene["method"] == "jackknife" and diameter >= 13:
                sketch.text((point[0], point[1] + 4), scene["names"][draw], 11)
    if "middle" in ending:
        ends = [(x(low), floor - 30), (x(low), floor), (x(high), floor), (x(high), floor - 30)]
        sketch.line(ends, colours["interval"], 2.5)
        sketch.text((_x(0.5), floor + 47), ending["middleText"], colour=colours["interval"])
    if "pooled" in ending:
        at = x(ending["pooled"])
        sketch.line([(at, top + 22), (at, floor)], colours["interval"], 1.5)
        sketch.text((_x(0.5), floor + 47), ending["pooledText"], colour=colours["interval"])

"""Made-up sheets of many layouts, with and without summaries, for measuring both kinds of error."""

import csv
import itertools

import numpy as np
import pandas as pd

import helpers as hp
from helpers.core.datasets import COURSE_ROOT
from helpers.own_data.reading.table import Reading

STATISTICS = {
    "mean": np.mean,
    "sd": lambda x: x.std(ddof=1),
    "median": np.median,
    "iqr": lambda x: np.subtract(*np.percentile(x, [75, 25])),
    "n": len,
    "total": lambda x: x[1:].sum(),  # a formula that misses a row
    "max": np.max,
}
LABELS = [
    ["Mean", "SD", "Median", "IQR", "n", "Total", "Max"],
    ["AVERAGE:", "St. dev.", "median", "Interquartile range", "Count", "Sum", "Maximum"],
    ["Mittelwert", "Stabw.", "Median", "IQA", "Anzahl", "Summe", "Max."],
    ["Moyenne", "Écart-type", "Médiane", "EIQ", "N", "Somme", "Max"],
    ["Promedio", "DE", "Mediana", "RIC", "n", "Total", "Máx"],
    ["平均值", "标准差", "中位数", "四分位距", "例数", "合计", "最大值"],
]
KINDS = {"clean": None, "labelled summaries": "labelled", "summaries with no label": "bare"}
FOOTERS = [[0], [0, 1], [0, 1, 4], [4, 0, 1], [2, 3], [2], [5], [0, 1, 2, 6]]
SPARSE = [["x"], ["yes"], ["nausea", "rash", "headache"], ["came late", "seen at home", "ill"]]
SYLLABLES = ["ba", "ko", "ri", "mu", "ten", "sa", "lo", "vin", "da", "pe"]
NAMES = ["".join(parts).title() for parts in itertools.product(SYLLABLES, repeat=3)]


def measurements(rng):
    """A function from a number of cases to their values."""
    decimals = rng.integers(3)
    kinds = [
        lambda n: rng.normal(130, 15, n).round(),
        lambda n: rng.normal(rng.choice([0, 5, 70]), 3, n).round(decimals),
        lambda n: rng.lognormal(2, 1, n).round(decimals),
        lambda n: rng.integers(0, 11, n),
        lambda n: rng.poisson(1.5, n),
        lambda n: rng.normal(3300, 500, n).round(),
    ]
    return kinds[rng.integers(len(kinds))]


def ids(rng, kind, start, n):
    numbers = range(start + 1, start + n + 1)
    if kind == "names":
        return rng.choice(NAMES, n, replace=False).tolist()
    if kind == "records":
        return rng.integers(10**6, 10**7, n).tolist()
    return [f"P-{i:02}" if kind == "codes" else i for i in numbers]


def sheet(rng, summaries):
    """Rows of cells, and where the summaries' numbers are. They are "labelled", "bare" or None."""
    id_kind = rng.choice(["numbers", "codes", "names", "records", ""])
    side_by_side = rng.random() < 0.35
    keys = ["id"] * bool(id_kind) + ["group"] * (not side_by_side and rng.random() < 0.8)
    keys = list(rng.permutation(keys)) or ["label"] * (summaries == "labelled")
    draws = [measurements(rng) for _ in range(1 if side_by_side else rng.integers(1, 5))]
    labels = LABELS[rng.integers(len(LABELS))]
    footer = FOOTERS[rng.integers(len(FOOTERS) if summaries == "labelled" else 3)]
    decimals = rng.choice([1, 2, 12])
    gap = [[]] * int(rng.random() < 0.3)

    def summarise(values, group):
        rows = []
        for place in footer if summaries else []:
            statistic = list(STATISTICS.values())[place]
            start = [group if key == "group" else "" for key in keys]
            if summaries == "labelled":
                start[keys.index("id") if "id" in keys else 0] = labels[place]
            rows.append(start + [(round(float(statistic(x)), decimals),) for x in values.T])
        return gap * bool(rows) + rows

    blocks = []
    for place, group in enumerate(["Drug", "Placebo", "Low dose"][: rng.integers(2, 4)]):
        n = rng.integers(5, 30)
        values = np.column_stack([draw(n) for draw in draws]).astype(float)
        own = {"id": ids(rng, id_kind, 30 * place, n), "group": [group] * n, "label": [""] * n}
        cases = [[own[key][i] for key in keys] + values[i].tolist() for i in range(n)]
        blocks.append((group, values, cases))

    names = [*keys, *(f"y{i}" for i in range(len(draws)))]
    if side_by_side:
        panels = [[[f"{x} {g}" for x in names], *c, *summarise(v, g)] for g, v, c in blocks]
        lines = itertools.zip_longest(*panels, fillvalue=[])
        rows = [[cell for part in line for cell in part or [""] * len(names)] for line in lines]
    elif (place := rng.choice(["under each", "at the end", "overall"])) == "under each":
        rows = [names, *(row for g, v, c in blocks for row in c + summarise(v, g) + gap)]
    else:
        rows = [names, *(row for _, _, cases in blocks for row in cases)]
        parts = [(g, v) for g, v, _ in blocks]
        if place == "overall" or "group" not in keys:
            parts = [("", np.vstack([values for _, values in parts]))]
        rows += [row for group, values in parts for row in summarise(values, group)]
    if not side_by_side and rng.random() < 0.3:
        rows = _with_sparse_column(rng, rows, [row for _, _, cases in blocks for row in cases])
    planted = {
        (line, name)
        for line, row in enumerate(rows, start=1)
        for name, cell in zip(rows[0], row, strict=False)
        if isinstance(cell, tuple)
    }
    return [[_written(cell) for cell in row] for row in rows], planted


def _with_sparse_column(rng, rows, cases):
    """Ticks or remarks, which some cases have, anywhere after the first column."""
    entries = SPARSE[rng.integers(len(SPARSE))]
    share = rng.uniform(0.05, 0.45)
    place = rng.integers(1, len(rows[0]) + 1)
    cells = ["extra"]
    for row in rows[1:]:
        has_entry = row in cases and rng.random() < share
        cells.append(rng.choice(entries) if has_entry else "")
    return [row and [*row[:place], x, *row[place:]] for row, x in zip(rows, cells, strict=True)]


def _written(cell):
    return str(cell[0] if isinstance(cell, tuple) else cell).removesuffix(".0")


def errors(rng, summaries, path):
    """Whether the sheet is asked about, a summary is missed, and the answer would drop a case."""
    rows, planted = sheet(rng, summaries)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    reading = Reading(path)
    measured = [name for name in reading.table if name.startswith("y")]
    doubted = {
        (line, name)
        for line, doubt in reading.body.doubts.items()
        for name in doubt.columns or measured
        if name in measured and pd.notna(reading.table.loc[line, name])
    }
    return bool(reading.question), bool(planted - doubted), bool(doubted - planted)


def is_real_extract_questioned(rng, path):
    """Some rows and columns of one of the course's data sets."""
    names = sorted(file.stem for file in (COURSE_ROOT / "data").glob("*.csv"))
    table = hp.load_data(rng.choice(names))
    start = rng.integers(max(1, len(table) - 10))
    table = table.iloc[start : start + rng.integers(10, 200)].dropna(axis=1, how="all")
    chosen = rng.random(table.shape[1]) < 0.5
    table.loc[:, chosen | ~chosen.any()].to_csv(path, index=False)
    return bool(Reading(path, header=1).question)

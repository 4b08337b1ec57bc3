"""Simulated tables, with or without repeated patients, codes or slips, to count questions on."""

import numpy as np
import pandas as pd

from helpers.own_data.analysis import prepare
from helpers.own_data.questions import Question

OUTCOMES = {
    "pressure": lambda z, rng: (130 + 15 * z).round(),
    "age": lambda z, rng: np.clip(62 + 13 * z, 18, 101).round(),
    "crp": lambda z, rng: np.exp(1.5 + z).round(1),
    "days": lambda z, rng: rng.poisson(np.exp(1.5 + 0.5 * z)).astype(float),
    "pain": lambda z, rng: np.clip(5 + 2 * z, 0, 10).round(),
    "change": lambda z, rng: (4 * z).round(1),
}
IDS = [
    lambda n, rng: np.arange(1, n + 1),
    lambda n, rng: np.arange(2031, 2031 + n),
    lambda n, rng: rng.choice(10**6, n, replace=False),
    lambda n, rng: np.array([f"P{number:03}" for number in range(n)]),
    lambda n, rng: np.array(["".join(rng.choice([*"ABCDEFGHKLMNPRST"], 6)) for _ in range(n)]),
]


def study(rng, repeats=False, coded=False, slipped=False):
    """Its columns have names that tell nothing."""
    n = rng.integers(12, 150)
    people = pd.DataFrame(
        {
            "a": IDS[rng.integers(len(IDS))](n, rng),
            "b": rng.integers(30, 80, n),
            "c": rng.choice(["f", "m"], n),
            "d": rng.integers(1, 5, n),
            "arm": rng.permutation(np.arange(n) % 2),
            "y": rng.normal(size=n),
        }
    )
    table = people.loc[people.index.repeat(rng.integers(1, 5, n) if repeats else 1)].copy()
    z = (table["y"].to_numpy() + rng.normal(size=len(table))) / 2**0.5
    table["y"] = OUTCOMES[rng.choice(["pressure", "age"] if slipped else list(OUTCOMES))](z, rng)
    table = table.sample(frac=1, random_state=rng) if rng.random() < 0.3 else table
    table = table.reset_index(drop=True)
    if coded:
        codes = [code for code in (99, 999, 9999) if code > 1.5 * table["y"].max()] + [-99]
        table.loc[rng.choice(len(table), rng.integers(1, 4)), "y"] = rng.choice(codes)
    if slipped:  # a decimal point, by one place
        table.loc[rng.integers(len(table)), "y"] *= rng.choice([0.1, 10])
    return table


def is_questioned(table):
    try:
        prepare(table, "two groups", outcome="y", group="arm")
    except Question:
        return True
    return False

"""pandas reads the middle of a long file, and that must change nothing."""

import numpy as np
import pandas as pd
import pytest

from helpers.own_data.reading import long_files

ODD_CELLS = ["", "NA", "lost", "007", "1e3", " 5 ", '"7"', "<0.5", "Mean", "1,234", "1.234", "inf"]
ODD_CELLS += ["nan", "True", "9007199254740993", "−4", '"a\nb"', "0.30000000000000004", "1_0", "."]


def outcome(read, text):
    try:
        return read(text)
    except ValueError as error:
        return str(getattr(error, "choices", error))


@pytest.mark.parametrize("seed", range(120))
def test_the_quick_route_reads_what_the_plain_one_reads(read, monkeypatch, seed):
    rng = np.random.default_rng(seed)
    delimiter, point = [(",", "."), (";", ","), ("\t", ".")][seed % 3]
    rows = [
        [f"P{i}", rng.choice(["a", "b"]), str(rng.integers(90)), f"{rng.normal():.2f}"]
        for i in range(500)
    ]
    for row in rows:
        row[3] = row[3].replace(".", point)
    rows[rng.integers(210, 470)][rng.integers(4)] = ODD_CELLS[seed // 3 % len(ODD_CELLS)]
    text = "\n".join(map(delimiter.join, [["id", "arm", "age", "y"], *rows]))
    quick = outcome(read, text)
    monkeypatch.setattr(long_files, "N_FIRST", 10**6)
    plain = outcome(read, text)
    if isinstance(plain, str):
        assert quick == plain
    else:
        pd.testing.assert_frame_equal(quick, plain, check_exact=True)

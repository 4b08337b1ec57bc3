import json
from pathlib import Path

import matplotlib as mpl
import pytest
from hypothesis import settings

mpl.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The values computed in R, by their id."""
    stored = json.loads((Path(__file__).parent / "reference" / "reference.json").read_bytes())
    return {entry["id"]: entry for entry in stored["entries"]}


@pytest.fixture
def agrees(reference):
    """Assert that named values match an R entry, within that entry's own tolerance."""

    def check(entry_id, found):
        entry = reference[entry_id]
        assert found
        for name, value in found.items():
            if "tolerance" in entry:
                bounds = {"abs": entry["tolerance"][name]}
            else:
                bounds = {"rel": 1e-6, "abs": 1e-9}
            assert value == pytest.approx(entry["values"][name], **bounds), f"{entry_id}: {name}"

    return check

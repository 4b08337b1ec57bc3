"""What holds of the package as a whole."""

import doctest
import importlib
import pickle
import pkgutil
import re
import subprocess
import sys

import numpy as np
import pytest

import helpers as hp

MODULES = [module.name for module in pkgutil.walk_packages(hp.__path__, "helpers.")]


def has_examples(name):
    return ">>>" in importlib.util.find_spec(name).loader.get_source(name)


@pytest.mark.parametrize("name", [name for name in MODULES if has_examples(name)])
def test_docstring_examples(name):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert attempted > 0
    assert failed == 0


def global_state():
    return pickle.dumps(np.random.get_state())  # noqa: NPY002


def test_a_seed_is_all_that_matters_and_no_global_state_is_touched():
    before = global_state()
    first, second = (
        hp.bootstrap(range(9), statistic=np.mean, rng=r) for r in (4, np.random.default_rng(4))
    )
    assert repr(first) == repr(second) == repr(first)
    assert global_state() == before


def test_the_methods_load_nothing_heavy():
    heavy = {"matplotlib", "ipywidgets", "formulaic", "scipy.stats", "sklearn", "statsmodels"}
    script = "import sys, helpers as hp; hp.bootstrap, hp.permutation_test; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not heavy & set(loaded)


# Each room may import only from those before it. A result's `.plot()` may load `teaching` later.
ROOMS = [
    "core",
    "_fast",
    "intervals",
    "resampling",
    "permutation",
    "models",
    "simulation",
    "large_data",
    "teaching",
    "own_data",
]


@pytest.mark.parametrize("name", [name for name in MODULES if name.count(".") > 1])
def test_imports_run_upwards_from_core(name):
    source = importlib.util.find_spec(name).loader.get_source(name)
    at_top = re.findall(r"^(?:from|import) helpers\.(\w+)", source, re.MULTILINE)
    anywhere = re.findall(
        r"^ *(?:from|import) (?:helpers\.(?!teaching)|(?=resampling_course))(\w+)",
        source,
        re.MULTILINE,
    )
    allowed = ROOMS[: ROOMS.index(name.split(".")[1]) + 1]
    assert set(at_top + anywhere) <= set(allowed)

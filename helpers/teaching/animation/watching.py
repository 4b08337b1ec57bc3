"""`watch`: checks the call, runs the experiment, and shows it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from scipy.special import stdtrit

from helpers.core.arguments import Floats, Rows, Seed, count, generator, one_of
from helpers.permutation.p_values import ALTERNATIVES
from helpers.teaching.animation import experiments
from helpers.teaching.animation.experiments import Experiment, Statistic
from helpers.teaching.animation.output import bundle
from helpers.teaching.animation.scene import lay_out, status_column

# Each method's own options, and the most cases that its picture can hold.
METHODS: dict[str, tuple[tuple[str, ...], int]] = {
    "sample": (("statistic", "n"), 1000),
    "intervals": (("statistic", "n", "interval"), 1000),
    "bootstrap": (("statistic",), 200),
    "jackknife": (("statistic",), 60),
    "folds": (("folds", "degree"), 200),
    "shuffle": (("statistic", "alternative"), 200),
    "flips": (("statistic", "alternative"), 200),
    "clusters": (("statistic", "groups"), 200),
    "blocks": (("statistic", "block_length"), 200),
}
TAKES_PAIRS = ("sample", "intervals", "bootstrap", "jackknife", "folds")
MAX_SAMPLE = 200
MAX_CLUSTERS = 40
MAX_FOLDS = 30
MAX_DEGREE = 10
LARGEST = 1e12
SMALLEST_RANGE = 1e-9
NAMES = {
    "std": "SD",
    "var": "variance",
    "max": "maximum",
    "min": "minimum",
    "<lambda>": "statistic",
}


def watch(
    data: Any,
    method: str = "bootstrap",
    *,
    statistic: Callable[[Any], Any] | None = None,
    label: str | Sequence[str | Sequence[str]] | None = None,
    name: str | None = None,
    n: int | None = None,
    interval: Callable[[Any], Any] | None = None,
    groups: Any = None,
    block_length: int | None = None,
    folds: int | None = None,
    degree: int | None = None,
    alternative: str | None = None,
    rng: Seed = None,
) -> None:
    """Show a method at work: the data, one draw from them, and the histogram of many draws.

    For example, `hp.watch(days, "bootstrap", statistic=np.mean, label="survival (days)", rng=1)`.

    `data` is one column of numbers, or a table of two columns for a statistic of pairs.
    `statistic` turns the cases of one draw into one number, and is the mean unless you say.
    `label` says what was measured (give two labels for two columns), `name` is what to call the
    statistic, and `rng` is a seed. A column that takes two values can have a name for each, the
    lower first, as in `label=("weeks", ("censored", "relapsed"))`. `method` is one of these:

    - "bootstrap": draw as many cases as there are, with replacement.
    - "jackknife": leave out each case in turn.
    - "sample": treat `data` as a population, and draw `n` cases with replacement.
    - "intervals": the same, with each sample's confidence interval. `interval` turns a sample
      into (low, high), and is the 95% t interval for a mean unless you say.
    - "folds": cross-validate a polynomial of `degree` (1) in `folds` (5), on columns x and y.
    - "shuffle": shuffle two groups, given as `{"treated": a, "control": b}`, and take the
      first's statistic minus the second's. `alternative` is as for `permutation_test`.
    - "flips": flip the signs of paired differences. It takes `alternative` too.
    - "clusters": draw whole clusters. `groups` gives each row's cluster.
    - "blocks": draw runs of `block_length` neighbouring rows from a series.

    It shows up to 200 cases: 60 for the jackknife, and 1,000 in a population.
    """
    if callable(method):
        raise ValueError(
            "Write statistic= before the function, as in hp.watch(data, statistic=np.median)."
        )
    one_of("method", method, METHODS)
    options = {
        "statistic": statistic,
        "n": n,
        "interval": interval,
        "groups": groups,
        "block_length": block_length,
        "folds": folds,
        "degree": degree,
        "alternative": alternative,
    }
    given = {option: value for option, value in options.items() if value is not None}
    for option in given:
        if option not in METHODS[method][0]:
            users = ", ".join(repr(m) for m, (own, _) in METHODS.items() if option in own)
            raise ValueError(f"{method!r} has no use for {option}=. It belongs to {users}.")
    experiment = _run(data, method, given, name, generator(rng))
    labels = _labels(data, label, experiment.cases.ndim)
    statuses = _statuses(labels, status_column(experiment))
    output, metadata = bundle(lay_out(experiment, [_fitted(one, 50) for one in labels], statuses))
    display(output, metadata=metadata, raw=True)


def _run(
    data: Any, method: str, given: dict[str, Any], name: str | None, rng: np.random.Generator
) -> Experiment:
    def required(option: str, meaning: str) -> Any:
        if option not in given:
            raise ValueError(f"{method!r} needs {option}=, {meaning}.")
        return given[option]

    statistic = checked_statistic(given.get("statistic", np.mean), name)
    alternative = given.get("alternative", "two-sided")
    one_of("alternative", alternative, ALTERNATIVES)
    if method == "shuffle":
        return experiments.shuffle(_two_groups(data), statistic, alternative, rng)

    cases = checked_cases(data, METHODS[method][1], pairs=method in TAKES_PAIRS)
    if method == "folds":
        if cases.ndim == 1:
            raise ValueError("'folds' needs a table of two columns: x, and the y to predict.")
        n_folds = given.get("folds", min(5, len(cases)))
        n_folds = count("folds", n_folds, at_least=2, at_most=min(len(cases), MAX_FOLDS))
        degree = count("degree", given.get("degree", 1), at_least=0, at_most=MAX_DEGREE)
        return experiments.folds(cases, n_folds, degree, rng)
    if cases.ndim == 2:
        required("statistic", "a function that turns rows of two columns into one number")
    if method in ("sample", "intervals"):
        size = required("n", "the number of cases in each sample")
        n = count("n", size, at_least=1 if method == "sample" else 2, at_most=MAX_SAMPLE)
        if method == "sample":
            return experiments.sample(cases, statistic, n, rng)
        if statistic.function is not np.mean:
            required("interval", "a function from a sample to (low, high), unless it is a mean's")
        interval = _checked_interval(given.get("interval", _t_interval))
        return experiments.intervals(cases, statistic, n, interval, rng)
    if method == "clusters":
        groups = _cluster_numbers(required("groups", "the cluster of each row"), len(cases))
        return experiments.clusters(cases, groups, statistic, rng)
    if method == "blocks":
        length = required("block_length", "the number of rows in each block")
        length = count("block_length", length, at_most=len(cases) - 1)
        return experiments.blocks(cases, statistic, length, rng)
    if method == "flips":
        return experiments.flips(cases, statistic, alternative, rng)
    if method == "jackknife":
        return experiments.jackknife(cases, statistic)
    return experiments.bootstrap(cases, statistic, rng)


def checked_statistic(function: Any, name: str | None) -> Statistic:
    if not callable(function):
        raise ValueError(
            f"statistic must be a function, such as np.mean with no brackets, not {function!r}."
        )
    if inspect.isfunction(function):
        try:
            inspect.signature(function).bind("cases")
        except TypeError:
            raise ValueError(
                "statistic must take one argument, the cases of a draw. For two columns it gets "
                "one array, whose columns are rows[:, 0] and rows[:, 1]."
            ) from None
    own_name = getattr(function, "__name__", "statistic")
    return Statistic(function, _fitted(name or NAMES.get(own_name, own_name.replace("_", " ")), 30))


def checked_cases(data: Any, most: int, *, pairs: bool = False) -> Floats:
    cases = _numbers(data, "data", pairs=pairs)
    if not 2 <= len(cases) <= most:
        remedy = " Choose some of them to watch, and analyse them all." * (len(cases) > most)
        raise ValueError(f"This picture shows 2 to {most:,} cases, not {len(cases):,}.{remedy}")
    spread = np.ptp(cases, axis=0)
    if not spread.all():
        raise ValueError("Every case has the same value, so every draw would look the same.")
    size = np.abs(cases).max(axis=0)
    if size.max() > LARGEST or (spread < SMALLEST_RANGE * np.maximum(size, 1)).any():
        raise ValueError(
            "The values are too large, or too close together, to label an axis. "
            "Change their units, or subtract a constant."
        )
    return cases


def _numbers(data: Any, what: str, *, pairs: bool = False) -> Floats:
    try:
        if isinstance(data, pd.Series | pd.DataFrame):
            data = data.to_numpy(na_value=np.nan) if data.isna().to_numpy().any() else data
        if np.asarray(data).dtype.kind in "mMc":
            raise TypeError("these are dates, times or complex numbers")
        values: Floats = np.ma.filled(np.ma.asarray(data, dtype=float), np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must be a list or column of numbers ({error}).") from None
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1 and not (pairs and values.ndim == 2 and values.shape[1] == 2):
        wanted = "one column of numbers" + ", or a table of two columns" * pairs
        raise ValueError(f"{what} must be {wanted}, but its shape is {values.shape}.")
    if bad := np.count_nonzero(~np.isfinite(values)):
        raise ValueError(
            f"{what} has missing or infinite values ({bad} of them). Decide what to do with "
            "those first. In pandas, .dropna() leaves out the missing ones."
        )
    return np.array(values)


def _two_groups(data: Any) -> dict[str, Floats]:
    if not isinstance(data, Mapping) or len({_fitted(name, 30) for name in data}) != 2:
        raise ValueError(
            '\'shuffle\' needs two named groups, such as {"treated": treated, "control": control}.'
        )
    groups = {
        _fitted(name, 30): _numbers(values, f"The group {name!r}") for name, values in data.items()
    }
    for name, values in groups.items():
        if not len(values):
            raise ValueError(f"The group {name!r} has no cases.")
    checked_cases(np.concatenate(list(groups.values())), METHODS["shuffle"][1])
    return groups


def _cluster_numbers(groups: Any, n_rows: int) -> Rows:
    if np.shape(groups) != (n_rows,):
        raise ValueError(f"groups must be a column with one label for each of the {n_rows} rows.")
    numbers, labels = pd.factorize(pd.Series(groups))
    if numbers.min() < 0:
        raise ValueError("groups has a missing label. Every row must belong to a cluster.")
    if not 2 <= len(labels) <= MAX_CLUSTERS:
        raise ValueError(f"This picture shows 2 to {MAX_CLUSTERS} clusters, not {len(labels)}.")
    return numbers


def _t_interval(sample: Floats) -> tuple[float, float]:
    margin = stdtrit(len(sample) - 1, 0.975) * sample.std(ddof=1) / np.sqrt(len(sample))
    return sample.mean() - margin, sample.mean() + margin


def _checked_interval(function: Any) -> Callable[[Floats], Floats]:
    wanted = "interval must be a function that turns a sample into two finite numbers, (low, high)"
    if not callable(function):
        raise ValueError(f"{wanted}, not {function!r}.")

    def interval(sample: Floats) -> Floats:
        result = function(sample)
        ends = np.array(list(result) if np.iterable(result) else result)
        is_pair = ends.shape == (2,) and ends.dtype.kind in "iuf"
        if not (is_pair and np.isfinite(ends).all() and ends[0] <= ends[1]):
            raise ValueError(f"{wanted}, but it returned {result!r}.")
        return ends.astype(float)

    return interval


def _labels(data: Any, label: Any, n_columns: int) -> list[Any]:
    """The caller's labels, or else the names of their pandas columns."""
    if label is None:
        if isinstance(data, pd.DataFrame):
            return [str(column) for column in data.columns]
        if isinstance(data, pd.Series) and data.name is not None:
            return [str(data.name)]
        return ["value"] if n_columns == 1 else ["x", "y"]
    labels = list(label) if isinstance(label, list | tuple) else [label]
    if len(labels) != n_columns:
        example = '"survival (days)"' if n_columns == 1 else '("age (years)", "height (cm)")'
        raise ValueError(f"label must name each column of the data, such as {example}.")
    return labels


def _statuses(labels: list[Any], status: int | None) -> list[str]:
    """The names of a yes/no column's two values, if its label gives them."""
    names = []
    for column, label in enumerate(labels):
        if not isinstance(label, list | tuple):
            continue
        if column != status or len(label) != 2:
            raise ValueError(
                "label can give two names only to a column that takes two values, beside a "
                'measured one, such as ("weeks", ("censored", "relapsed")).'
            )
        names = [_fitted(name, 30) for name in label]
    return names


def _fitted(words: Any, width: int) -> str:
    """One line that fits in the picture."""
    line = "".join(letter if letter.isprintable() else " " for letter in str(words))
    return line if len(line) <= width else line[: width - 1] + "…"

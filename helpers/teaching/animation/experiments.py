"""The draws of each method, and the words that explain them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, Literal

import numpy as np

from helpers.core.arguments import Floats, Rows
from helpers.core.report import listed
from helpers.core.samples import Samples
from helpers.core.ties import amplification, tie_tolerance
from helpers.core.units import Units
from helpers.permutation.arrangements import Labels, Signs
from helpers.permutation.p_values import counted_tail
from helpers.resampling.schemes.blocks import MovingBlocks
from helpers.resampling.schemes.scheme import Cases

ROUND = 1000  # "Draw 1,000" goes on to the next multiple of this
N_DRAWS = 2 * ROUND  # a second thousand shows that more draws don't narrow the histogram
MOST_NAMED = 6  # a sentence counts the cases when it would have to name more than this
CURVE_POINTS = 61
COMMON_NAMES = ("mean", "median", "proportion", "SD", "variance")  # their plurals add an s


@dataclass(frozen=True)
class Statistic:
    """The caller's function, made to give one finite number or say why not."""

    function: Callable[[Any], Any]
    name: str

    def __call__(self, values: Floats) -> float:
        with np.errstate(all="ignore"):
            result = np.asarray(self.function(values.copy()))
        if result.size != 1 or result.dtype.kind not in "biuf":
            raise ValueError(f"statistic must return one number, but it returned {result!r}.")
        if not np.isfinite(result).all():
            raise ValueError(
                f"statistic returned {result.item()} for the cases {values.tolist()!s:.200}. "
                "Every draw needs a finite number. Use more cases, or another statistic."
            )
        return float(result.item())

    def is_a_location(self, values: Floats) -> bool:
        """Whether it moves with the data, as a mean does, and so has a place on their axis."""
        if values.ndim > 1:
            return False
        shift = float(np.ptp(values))
        try:
            moved = self(values + shift) - self(values)
        except (ValueError, ArithmeticError, LookupError):  # such as the log odds of 1s and 2s
            return False
        return bool(abs(moved - shift) <= 1e-6 * shift)


@dataclass
class Experiment:
    """The cases, the rows that each draw holds, and the statistic of each draw.

    An ending is the sentence that sums up many draws. `scene.py` fills in its {fields}.
    """

    method: str
    cases: Floats  # one value for each case, or one (x, y) row
    draws: list[Rows]
    values: Floats
    name: str  # of the statistic
    noun: str  # for one draw
    opening: str
    doing: str  # said while the cases travel
    tell: Callable[[Rows], str]  # says what happened to the cases in one draw
    ending: str
    reference: float  # the statistic of all the cases
    reference_name: str
    on_data_axis: bool = False
    layout: Literal["line", "plane", "series"] = "line"
    from_population: bool = False
    shows_middle: bool = False  # the ending marks the middle 95% of the values
    flagged: Any = None  # for each draw, whether it is extreme, or missed the truth
    flagged_name: str = ""
    n_tails: int = 1  # 2 where a p-value doubles the flagged tail
    groups: dict[str, int] = field(default_factory=dict)  # each group's name and size
    cluster_starts: list[int] = field(default_factory=list)
    block_length: int = 0
    intervals: Floats | None = None
    marks: Callable[[Rows], Floats] | None = None  # each group's statistic, or a fitted curve


def case_names(n: int) -> list[str]:
    return list(ascii_uppercase[:n]) if n <= 26 else [str(i + 1) for i in range(n)]


def sample(
    population: Floats, statistic: Statistic, n: int, rng: np.random.Generator
) -> Experiment:
    draws = [rng.integers(len(population), size=n) for _ in range(N_DRAWS)]
    return Experiment(
        "sample",
        population,
        draws,
        np.array([statistic(population[rows]) for rows in draws]),
        statistic.name,
        noun="sample",
        opening=f"Each draw is one study: a random sample of {n} from the population.",
        doing=f"We draw {n} cases at random.",
        tell=lambda _: f"We drew {n} cases at random from the population.",
        ending="These {count} dots show the sampling distribution. The middle 95% run from {low} "
        "to {high}. Their SD, {sd}, is the standard error.",
        reference=statistic(population),
        reference_name=f"true {statistic.name}",
        on_data_axis=statistic.is_a_location(population),
        layout="line" if population.ndim == 1 else "plane",
        from_population=True,
        shows_middle=True,
    )


def intervals(
    population: Floats,
    statistic: Statistic,
    n: int,
    interval: Callable[[Floats], Floats],
    rng: np.random.Generator,
) -> Experiment:
    experiment = sample(population, statistic, n, rng)
    experiment.method = "intervals"
    experiment.draws = experiment.draws[:ROUND]
    experiment.values = experiment.values[:ROUND]
    ends = np.array([interval(population[rows]) for rows in experiment.draws])
    truth = experiment.reference
    tolerance = 1e-9 * np.ptp(ends)
    experiment.intervals = ends
    experiment.flagged = (truth < ends[:, 0] - tolerance) | (truth > ends[:, 1] + tolerance)
    experiment.flagged_name = "missed the truth"
    experiment.shows_middle = False
    experiment.opening = f"Each draw is one study: a sample of {n}, and its confidence interval."
    experiment.ending = (
        "Of {count} intervals, {unflagged} held the truth ({unflagged_share}) and {flagged} "
        "missed it. The truth never moves. It is the interval that changes from study to study."
    )
    return experiment


def bootstrap(data: Floats, statistic: Statistic, rng: np.random.Generator) -> Experiment:
    n = len(data)
    draws = list(Cases().row_sampler(Samples([data], True))(N_DRAWS, rng)[0])
    return _resampled(
        "bootstrap",
        data,
        draws,
        statistic,
        f"A resample is {n} cases drawn from these {n}, with replacement: each case goes back, "
        "and can be drawn again.",
        lambda rows: _tell_copies(np.bincount(rows, minlength=n), "cases"),
    )


def clusters(
    data: Floats, groups: Rows, statistic: Statistic, rng: np.random.Generator
) -> Experiment:
    """`groups` numbers each row's cluster, from 0 up."""
    order = np.argsort(groups, kind="stable")
    units = Units.nested(groups[order], np.zeros_like(groups))
    starts = (np.cumsum(units.cluster_sizes) - units.cluster_sizes).tolist()
    draws = list(units.rows(np.sort(units.draw(N_DRAWS, rng))))  # copies sit side by side
    experiment = _resampled(
        "clusters",
        data[order],
        draws,
        statistic,
        f"A resample is {len(units)} whole clusters, drawn with replacement. The rows of a "
        "cluster stay together.",
        lambda rows: _tell_copies(np.bincount(rows, minlength=len(data))[starts], "clusters"),
    )
    experiment.layout = "series"
    experiment.cluster_starts = starts
    return experiment


def blocks(data: Floats, statistic: Statistic, length: int, rng: np.random.Generator) -> Experiment:
    """Moving blocks: any run of `length` neighbours can be drawn."""
    n = len(data)
    n_blocks = -(-n // length)
    draws = list(MovingBlocks(length).rows(n, N_DRAWS, rng))

    def tell(rows: Rows) -> str:
        told = f"We joined {n_blocks} blocks end to end."
        if n_blocks <= 2 * MOST_NAMED:
            *others, last = (str(row + 1) for row in rows[::length])
            told += f" They start at rows {', '.join(others)} and {last}."
        return told

    experiment = _resampled(
        "blocks",
        data,
        draws,
        statistic,
        f"A resample is made of blocks of {length} neighbouring rows, drawn with replacement and "
        "joined end to end.",
        tell,
    )
    experiment.layout = "series"
    experiment.block_length = length
    return experiment


def jackknife(data: Floats, statistic: Statistic) -> Experiment:
    everyone = np.arange(len(data))
    experiment = _resampled(
        "jackknife",
        data,
        [np.delete(everyone, case) for case in everyone],
        statistic,
        "The jackknife leaves out each case in turn. Nothing is random. Each dot at the bottom "
        "is named after the case that was left out.",
        lambda rows: f"We left out {_left_out(rows, len(data))}, and kept the rest.",
    )
    experiment.noun = "step"
    experiment.doing = "We copy every case but one."
    experiment.shows_middle = False
    experiment.ending = (
        "Each case has been left out once. The {count} dots huddle together, so the jackknife "
        "scales up their spread. That gives a standard error of {jackknife_se}."
    )
    return experiment


def folds(data: Floats, n_folds: int, degree: int, rng: np.random.Generator) -> Experiment:
    x = data[:, 0]
    y = data[:, 1]
    everyone = np.arange(len(data))
    held_out = np.array_split(rng.permutation(everyone), n_folds)
    draws = [np.delete(everyone, fold) for fold in held_out]
    if min(len(np.unique(x[rows])) for rows in draws) <= degree:
        raise ValueError(
            f"A curve of degree {degree} needs {degree + 1} different x values, and one fold "
            "leaves fewer to fit it to. Lower the degree, or use more folds."
        )

    def predict(training: Rows, at: Floats) -> Floats:
        return np.polynomial.Polynomial.fit(x[training], y[training], degree)(at)

    def error(training: Rows, scored: Rows) -> float:
        return float(np.mean((y[scored] - predict(training, x[scored])) ** 2))

    at = np.concatenate([x, np.linspace(x.min(), x.max(), CURVE_POINTS)])
    curve = "line" if degree == 1 else "curve"
    return Experiment(
        "folds",
        data,
        draws,
        np.array([error(rows, fold) for rows, fold in zip(draws, held_out, strict=True)]),
        "mean squared error",
        noun="fold",
        doing=f"We keep one fold back, and fit the {curve} to the other cases.",
        opening=f"The cases are divided at random into {n_folds} folds. Each fold is held out in "
        f"turn, and predicted by a {curve} that never saw it.",
        tell=lambda rows: (
            f"We held out {_left_out(rows, len(data))}, fitted the {curve} to the other "
            f"{len(rows)}, and measured how far it misses what was held out."
        ),
        ending="Each case has been held out once. Over all the cases, the cross-validated error "
        "is {pooled}. The in-sample error is {reference}.",
        reference=error(everyone, everyone),
        reference_name="in-sample error",
        layout="plane",
        marks=lambda rows: predict(rows, at),
    )


def shuffle(
    groups: dict[str, Floats], statistic: Statistic, alternative: str, rng: np.random.Generator
) -> Experiment:
    first, second = groups
    pooled = np.concatenate(list(groups.values()))
    n_first = len(groups[first])

    def of_each_group(rows: Rows) -> Floats:
        return np.array([statistic(pooled[part]) for part in np.split(rows, [n_first])])

    def difference(rows: Rows) -> float:
        return float(np.subtract(*of_each_group(rows)))

    def tell(rows: Rows) -> str:
        moved = 2 * np.count_nonzero(rows[:n_first] >= n_first)
        return f"Every case kept its value, and {moved} of the {len(pooled)} changed group."

    draws = list(Labels(Samples(list(groups.values()), False)).random(N_DRAWS, rng))
    experiment = Experiment(
        "shuffle",
        pooled,
        draws,
        np.array([difference(rows) for rows in draws]),
        f"difference in {statistic.name}{'s' * (statistic.name in COMMON_NAMES)}",
        noun="shuffle",
        doing="Each case keeps its value and its shade, and is assigned to a group at random.",
        opening="If the groups don't differ, any case could as well have been in either. A "
        f"shuffle assigns them again. The difference is {first} minus {second}.",
        tell=tell,
        ending="",
        reference=difference(np.arange(len(pooled))),
        reference_name="observed",
        groups={name: len(values) for name, values in groups.items()},
        marks=of_each_group if statistic.is_a_location(pooled) else None,
    )
    return _as_a_test(experiment, alternative)


def flips(
    differences: Floats, statistic: Statistic, alternative: str, rng: np.random.Generator
) -> Experiment:
    """Row n + i of a draw stands for case i with its sign flipped."""
    n = len(differences)
    both_signs = np.concatenate([differences, -differences])
    signs = Signs(Samples([differences], True)).random(N_DRAWS, rng)
    draws = list(np.arange(n) + n * (signs < 0))
    experiment = Experiment(
        "flips",
        differences,
        draws,
        np.array([statistic(both_signs[rows]) for rows in draws]),
        statistic.name,
        noun="draw",
        doing="Heads, a case keeps its sign. Tails, it crosses to the other side of 0.",
        opening="If there is no effect, each difference could as well have had the other sign. "
        "A draw tosses a coin for each one.",
        tell=lambda rows: f"The coins flipped {_named(rows >= n, 'cases')}, shown dark.",
        ending="",
        reference=statistic(differences),
        reference_name="observed",
        on_data_axis=statistic.is_a_location(differences),
    )
    return _as_a_test(experiment, alternative)


def _resampled(
    method: str,
    data: Floats,
    draws: list[Rows],
    statistic: Statistic,
    opening: str,
    tell: Callable[[Rows], str],
) -> Experiment:
    reference = statistic(data)
    return Experiment(
        method,
        data,
        draws,
        np.array([statistic(data[rows]) for rows in draws]),
        statistic.name,
        noun="resample",
        doing="We pick at random and take a copy. The original stays, and can be picked again.",
        opening=opening,
        tell=tell,
        ending="The middle 95% of the {count} dots run from {low} to {high}: a 95% confidence "
        "interval. Their SD, {sd}, estimates the standard error.",
        reference=reference,
        reference_name=f"sample {statistic.name}",
        on_data_axis=statistic.is_a_location(data),
        layout="line" if data.ndim == 1 else "plane",
        shows_middle=True,
    )


def _as_a_test(experiment: Experiment, alternative: str) -> Experiment:
    values = experiment.values
    observed = experiment.reference
    amplified = amplification([experiment.cases]) * np.sqrt(len(experiment.cases))
    tolerance = tie_tolerance(observed, values, amplified)
    experiment.flagged = counted_tail(values, observed, tolerance, alternative)
    experiment.flagged_name = "as extreme"
    experiment.n_tails = 2 if alternative == "two-sided" else 1
    is_upper = alternative == "greater"
    if alternative == "two-sided":
        is_upper = (experiment.flagged == (values >= observed - tolerance)).all()
    extreme = "far from 0" if alternative == "absolute" else "high" if is_upper else "low"
    p = "({flagged} + 1) / ({count} + 1) = {p}"
    experiment.ending = (
        f"Chance alone gave a result at least as {extreme} as the observed {{reference}} in "
        f"{{flagged}} of {{count}} {experiment.noun}s. "
        + (f"For both sides, p is 2 × {p}." if alternative == "two-sided" else f"So p = {p}.")
    )
    return experiment


def _tell_copies(copies: Rows, units: str) -> str:
    if copies.min() == 1:
        return f"Each of the {units} was drawn exactly once."
    names = case_names(len(copies))
    repeated = [
        f"{names[case]} {'twice' if copies[case] == 2 else f'{copies[case]} times'}"
        for case in np.flatnonzero(copies > 1)
    ]
    if len(repeated) > MOST_NAMED or names[0].isdigit():
        return (
            f"Of the {len(copies)} {units}, we drew {len(repeated)} more than once, "
            f"{np.count_nonzero(copies == 1)} once, and {np.count_nonzero(copies == 0)} not at all."
        )
    return f"We drew {listed(repeated)}, and left out {_named(copies == 0, units)}."


def _left_out(rows: Rows, n: int) -> str:
    return _named(~np.isin(np.arange(n), rows), "cases")


def _named(chosen: Any, units: str) -> str:
    names = [name for name, wanted in zip(case_names(len(chosen)), chosen, strict=True) if wanted]
    if len(names) > MOST_NAMED or not names:
        return f"{len(names) or 'none'} of the {units}"
    return ("number " if names[0].isdigit() else "") + listed(names)

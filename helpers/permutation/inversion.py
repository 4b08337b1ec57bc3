"""A confidence interval from a test: the shifts that the test doesn't reject."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from helpers._fast import shifts
from helpers.core.arguments import Floats
from helpers.core.calling import Function
from helpers.core.statistic import Statistic
from helpers.core.ties import ROUNDING, is_two_valued, tie_tolerance
from helpers.intervals import known
from helpers.intervals.formulas import SIDES
from helpers.intervals.reading import OPEN_ENDS
from helpers.intervals.scores import Score
from helpers.intervals.statistics import is_yes_no
from helpers.permutation.arrangements import Arrangements, Signs
from helpers.permutation.null_distribution import NullDistribution
from helpers.permutation.p_values import Tails, count_tails, p_value

# From a shift, and the side that is asked about, to the tails of the test of the shifted data.
TailsAt: TypeAlias = Callable[[float, str], Tails]

DOUBLINGS = 20  # a shift of a million standard errors that isn't rejected means an open end
HALVINGS = 16
MOST_ZEROS = 0.75


@dataclass(frozen=True)
class Inversion:
    """All that is needed to run one test again, with the same arrangements, on shifted data."""

    function: Function
    arrangements: Arrangements
    alternative: str
    n_resamples: int
    exact: bool | None
    workers: int
    start: np.random.Generator

    def by_score(self, level: float) -> Floats | None:
        """Newcombe's interval, if this is a test of the difference between two groups' risks."""
        samples = self.arrangements.samples
        named = known.by_name(Statistic(self.function, samples))
        if named is not known.MEAN_DIFFERENCE or not all(map(is_yes_no, samples.arrays)):
            return None
        open_ends = OPEN_ENDS.get(self.alternative, (False, False))
        score = Score.of("newcombe", samples.arrays, (0, 1))
        ends = score.ends(2 * level - 1 if any(open_ends) else level)
        return np.where(open_ends, SIDES * np.inf, ends)

    def ends(self, level: float, outcome: Any) -> Floats:
        """The shift is in the statistic's own direction: treated minus control, if that is so."""
        self.arrangements.shifted(0, outcome)  # it refuses a design or an outcome that won't do
        outcomes = self.arrangements.outcomes(outcome)
        outcomes = outcomes[~np.isnan(outcomes)]
        sizes = np.abs(outcomes) if isinstance(self.arrangements, Signs) else outcomes
        is_coded = len(outcomes) > 2 and is_two_valued(outcomes) and np.ptp(outcomes) > 0
        if is_yes_no(sizes) or is_coded or np.mean(sizes == 0) > MOST_ZEROS:
            raise ValueError(
                "This interval supposes that a treatment adds the same amount to everyone, which "
                "can't be so for a yes/no outcome, or one that is nearly always 0. Use "
                "hp.bootstrap."
            )
        step = float(outcomes.std() / np.sqrt(len(outcomes))) or 1.0
        direction = self._direction(outcome, 4 * (float(np.abs(outcomes).max()) or 1))
        tails_at = self._by_sums(step) or self._by_reruns(outcome, direction, step)

        def rejects(shift: float, side: str) -> bool:
            """Whether the data are too large ("greater") or too small ("less") for this shift."""
            tails = tails_at(shift, side)
            if self.alternative in ("greater", "less"):
                on_this_side = self.alternative == side
            else:
                on_this_side = (tails.greater < tails.less) == (side == "greater")
            return on_this_side and p_value(tails, self.alternative) <= 1 - level + 1e-12

        low = _boundary(lambda shift: rejects(shift, "greater"), -step)
        high = _boundary(lambda shift: rejects(shift, "less"), step)
        return np.array([low, high])

    def _statistic(self, shift: float, outcome: Any) -> tuple[Statistic, Arrangements]:
        shifted = self.arrangements.shifted(shift, outcome)
        return Statistic(self.function, shifted.samples), shifted

    def _null(self, shift: float, outcome: Any) -> NullDistribution:
        rng = copy.deepcopy(self.start)
        return NullDistribution(
            *self._statistic(shift, outcome), self.n_resamples, self.exact, self.workers, rng
        )

    def _direction(self, outcome: Any, far: float) -> int:
        """1 if the statistic falls as more is taken from the shifted group, and −1 if it rises."""
        raised, lowered = (self._statistic(shift, outcome)[0].estimate[0] for shift in (-far, far))
        at_zero = self._statistic(0, outcome)[0].estimate[0]
        if raised > lowered and raised >= at_zero >= lowered:
            return 1
        if raised < lowered and raised <= at_zero <= lowered:
            return -1
        raise ValueError(
            "The statistic must rise or fall steadily as one group's outcomes rise, as a "
            "difference of means does. Check the statistic and the outcome, or use hp.bootstrap."
        )

    def _by_sums(self, step: float) -> TailsAt | None:
        """The faster routes of the default tests, which don't compute the statistic again."""
        arrangements = self.arrangements
        named = known.by_name(Statistic(self.function, arrangements.samples))
        groups = arrangements.samples.arrays
        if named is not (known.MEAN if isinstance(arrangements, Signs) else known.WELCH_T):
            return None
        run = self._null(np.pi * step, None)
        if run.is_counted:
            halves = shifts.swaps(*groups) if named is known.WELCH_T else shifts.flips(*groups)
            tolerance = ROUNDING * arrangements.amplification * np.ptp(np.concatenate(groups))

            def counted(shift: float, side: str) -> Tails:
                share = shifts.share_of_tail(halves(shift), side, tolerance)
                return Tails(1, 1, min(1, 2 * share))._replace(**{side: share})

            return counted
        if named is known.MEAN:
            return None
        t_at = shifts.welch_t(groups[0], groups[1], run.first_groups())

        def of_splits(shift: float, side: str) -> Tails:
            t = t_at(shift)
            return count_tails(t, t[0], 1e-9 * (1 + np.nan_to_num(abs(t[0]))))

        return of_splits

    def _by_reruns(self, outcome: Any, direction: int, step: float) -> TailsAt:
        """If every replicate is a straight line in the shift, as for means, three runs will do."""

        def rerun(shift: float, side: str) -> Tails:
            return self._null(direction * shift, outcome).tails[0]

        # Off the round numbers, at which shifted data could look like yes/no data.
        tried = step * np.array([-10, 3, 9]) * np.pi
        runs = [self._null(direction * shift, outcome) for shift in tried]
        if any(run.is_counted for run in runs):
            return rerun
        first, middle, last = (np.append(run.with_data, run.statistic.estimate) for run in runs)
        if not np.isfinite(np.stack([first, middle, last])).all():
            return rerun
        slopes = (last - first) / (tried[2] - tried[0])
        if np.abs(first + slopes * (tried[1] - tried[0]) - middle).max() > 1e-9 * np.ptp(middle):
            return rerun

        noise = tie_tolerance(middle[-1], middle, 1e3 * self.arrangements.amplification)
        steepest = np.abs(slopes).max()

        def along_lines(shift: float, side: str) -> Tails:
            values = middle + slopes * (shift - tried[1])
            tolerance = noise + 1e3 * ROUNDING * abs(shift) * steepest
            return count_tails(values[:-1], values[-1], tolerance)

        return along_lines


def _boundary(rejects: Callable[[float], bool], step: float) -> float:
    """The shift beyond which, in the direction of `step`, the test rejects."""
    starts_outside = rejects(0)
    stride = -step if starts_outside else step
    near = 0.0
    for doubling in range(1, 3 * DOUBLINGS if starts_outside else DOUBLINGS):
        far = stride * 2**doubling
        if rejects(far) != starts_outside:
            break
        near = far
    else:
        return float(np.copysign(np.inf, stride))
    inside, outside = (far, near) if starts_outside else (near, far)
    for _ in range(doubling + HALVINGS):
        middle = (inside + outside) / 2
        if rejects(middle):
            outside = middle
        else:
            inside = middle
    return inside

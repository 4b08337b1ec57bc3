"""What a permutation test returns."""

import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.core import report
from helpers.core.arguments import Floats, confidence, warn
from helpers.core.statistic import Statistic
from helpers.core.undefined import leave_out_undefined
from helpers.intervals.choose import highest_level
from helpers.intervals.formulas import NAMES, uses_resamples
from helpers.intervals.interval import Interval
from helpers.permutation.inversion import Inversion
from helpers.permutation.null_distribution import NullDistribution, how_many
from helpers.permutation.p_values import ALTERNATIVES, Tails, counted_tail, p_value, step_down_max_t
from helpers.resampling.result import BootstrapResult

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STUDENTIZED_NAMES = {"welch t": "Welch's t"}
ENOUGH_TO_SEE_BOTH_SIDES = 30  # random arrangements


class PermutationResult(report.Printable):
    """What `permutation_test` found. A vector statistic has each of these for each entry.

    Attributes:
        estimate: The statistic of the data. In a default test it is the difference or the
            correlation itself.
        test_statistic: What is compared with the `replicates`. In a default test it is the
            estimate over its standard error, and otherwise the estimate.
        pvalue: The chance, under the null hypothesis, of a statistic at least this extreme.
        adjusted_pvalue: The p-value that allows for testing every entry, by step-down max-T.
        exact: Whether every arrangement was counted.
        monte_carlo_error: The standard error of `pvalue`; 0 if nothing in it is random.
        n_undefined: How many arrangements gave NaN, and were left out.
    """

    _second_opinion: BootstrapResult | None = None  # the default interval, where spreads differ
    _design = ""

    def __init__(
        self,
        reported: Statistic,
        null: NullDistribution,
        alternative: str,
        inversion: Inversion,
        second_opinion: BootstrapResult | None,
    ) -> None:
        tested = null.statistic
        self._null = null
        self._inversion: Inversion | None = inversion
        self._labels = tested.labels if len(tested.estimate) > 1 else None
        self._names = reported.name, STUDENTIZED_NAMES.get(tested.name, tested.name)
        self._is_studentized = reported is not tested
        self._estimate = reported.estimate
        self._observed = tested.estimate
        self._noun = null.arrangements.noun
        self._description = tested.samples.describe()
        self._design = null.arrangements.details
        self._log10_total = null.arrangements.log10_total()
        self.estimate = self._shaped(reported.estimate)
        self.test_statistic = self._shaped(tested.estimate)
        self.alternative = alternative
        self.exact = null.exact
        self.n_undefined = 0
        if alternative == "absolute" and null.may_be_one_sided:
            self._refuse_one_sided_null()

        self._pvalues = np.array([p_value(tails, alternative) for tails in null.tails])
        self._errors = np.zeros(len(self._pvalues))
        if not null.is_counted:
            n_defined = (~np.isnan(self._replicates)).sum(axis=0)
            if not self.exact:
                self._errors = np.array(list(map(self._monte_carlo_error, null.tails, n_defined)))
        self._of_shuffles = self._pvalues
        if second_opinion:
            self._heed(second_opinion, null.tails[0])
        self._adjusted = self._pvalues
        if len(self._pvalues) > 1:
            by_max_t = step_down_max_t(null.with_data, self._observed, null.tolerances, alternative)
            self._adjusted = np.maximum(by_max_t, self._pvalues)
        self.pvalue = self._shaped(self._pvalues)
        self.adjusted_pvalue = self._shaped(self._adjusted)
        self.monte_carlo_error = self._shaped(self._errors)

    @cached_property
    def replicates(self) -> Any:
        """The test statistic of every arrangement, or of random ones if there are too many."""
        return self._shaped(self._replicates)

    def interval(self, confidence_level: float = 0.95, outcome: Any = None) -> Interval:
        """A confidence interval for a shift in one group's outcomes: those that aren't rejected.

        It supposes that a treatment adds the same amount to everyone. Its sign follows the
        statistic's. For a table, `outcome` names the column to shift. A yes/no outcome can't be
        shifted, so a difference between two groups' risks gets Newcombe's interval instead.
        """
        level = confidence(confidence_level)
        if self._inversion is None:
            raise ValueError(
                "This result was pickled or copied, so it doesn't hold the statistic that an "
                "interval needs. Run the test again."
            )
        if len(self._estimate) > 1:
            raise ValueError("An interval from a test needs a statistic that returns one number.")
        method = "newcombe"
        name = "CI"
        if (ends := self._inversion.by_score(level)) is None:
            method = "inverted test"
            name = "CI for the shift"
            ends = self._inversion.ends(level, outcome)
        low, high = ends.tolist()
        if self._second_opinion:
            with warnings.catch_warnings(action="ignore"):
                other = self._second_opinion.interval("auto", level, alternative=self.alternative)
            low = min(low, other.low)
            high = max(high, other.high)
            method += f" and {other.method}"
        sizes = [size for size in (high - low, abs(low), abs(high), 0) if np.isfinite(size)]
        return Interval(low, high, method, level, np.array([sizes[0] / 100]), name)

    def to_frame(self) -> pd.DataFrame:
        """A row for each entry: its estimate, what was tested, and its p-values."""
        columns = {
            "estimate": self._estimate,
            "test_statistic": self._observed,
            "pvalue": self._pvalues,
            "adjusted_pvalue": self._adjusted,
            "monte_carlo_error": self._errors,
            "method": "exact permutation" if self.exact else "permutation",
        }
        return report.frame(columns, self._labels, self._names[0])

    def methods(self) -> str:
        """How the p-value was found, in sentences from which a reader can get it again."""
        name, tested = self._names
        text = (
            f"The p-value ({ALTERNATIVES[self.alternative]}) came from a permutation test (Good, "
            f"2005) of {tested if self._is_studentized else 'the ' + name}, for "
            f"{self._description}{self._design}: {self._done}."
        )
        if not self.exact:
            text += " The data's own arrangement was counted among them."
        if self._labels is not None:
            text += " Adjusted p-values came from step-down max-T (Westfall and Young, 1993)."
        if other := self._second_opinion:
            text += _second_opinion_in_words(other)
        return f"{text} {report.software()}"

    def _heed(self, other: BootstrapResult, tails: Tails) -> None:
        self._second_opinion = other
        greater = max(tails.greater, other.pvalue(0, "greater"))
        less = max(tails.less, other.pvalue(0, "less"))
        larger = Tails(greater, less, np.nan)
        self._pvalues = np.array([p_value(larger, self.alternative)])
        if self._pvalues[0] > self._of_shuffles[0]:
            is_random = uses_resamples(other.interval().method)
            error = self._monte_carlo_error(larger, other.n_resamples)
            self._errors = np.array([error if is_random else 0])

    @property
    def _done(self) -> str:
        if self.exact:
            return f"exact, over all {how_many(self._log10_total)} {self._noun}"
        return f"{self._n_tried:,} random {self._noun}"

    @cached_property
    def _replicates(self) -> Floats:
        cause = self._null.statistic.why_undefined("a group with no spread")
        defined = leave_out_undefined(self._null.replicates, self._noun, cause)
        self.n_undefined = defined.n_undefined
        self._n_tried = len(self._null.replicates)
        if defined.caution:
            warn(defined.caution)
        return defined.values

    @cached_property
    def _tolerances(self) -> Floats:
        return self._null.tolerances

    def _refuse_one_sided_null(self) -> None:
        null = self._replicates
        one_sided = (null > 0).any(axis=0) != (null < 0).any(axis=0)
        if one_sided.any() and (self.exact or len(null) >= ENOUGH_TO_SEE_BOTH_SIDES):
            raise ValueError(
                "alternative='absolute' measures distance from zero, but every shuffle gave a "
                "value on one side of zero. For a ratio, use alternative='two-sided'. For a "
                "square or a distance, use 'greater'."
            )

    def _monte_carlo_error(self, tails: Tails, n_replicates: int) -> float:
        if self.alternative == "two-sided":
            smaller = min(tails.greater, tails.less)
            return 2 * report.monte_carlo_error(smaller, max(n_replicates, 1))
        return report.monte_carlo_error(p_value(tails, self.alternative), max(n_replicates, 1))

    def _shaped(self, values: Floats) -> Any:
        return report.shaped(values, self._labels)

    def __getstate__(self) -> dict[str, Any]:
        computed = {"_replicates": self._replicates, "_tolerances": self._tolerances}
        return super().__getstate__() | computed | {"_null": None, "_inversion": None}

    def lines(self) -> list[str]:
        name, tested = self._names
        columns = {f"observed {name}": [f"{value:.4g}" for value in self._estimate]}
        if self._is_studentized:
            columns[f"tested as {tested}"] = [f"{value:.4g}" for value in self._observed]
        columns["p-value"] = self._in_digits(self._pvalues)
        notes = []
        if self._labels is None:
            columns["p-value"][0] += f" ({ALTERNATIVES[self.alternative]})"
        else:
            columns["adjusted p-value"] = self._in_digits(self._adjusted)
            notes.append(f"  The p-values are {ALTERNATIVES[self.alternative]}.")
            notes.append("  The adjusted ones allow for testing them all (step-down max-T).")
        if other := self._second_opinion:
            of_interval = other.pvalue(0, self.alternative)
            notes += [
                "  One group, no larger than the other, varies more. That can mislead a shuffle.",
                f"  So this is the larger of two p-values: {self._of_shuffles[0]:.2g} from the "
                f"shuffles, and {of_interval:.2g} from the default interval.",
            ]
        if not self.exact or self._errors.any():
            columns["Monte Carlo error"] = [report.rounded(error, error) for error in self._errors]
        if self.n_undefined:
            notes.append(f"  undefined, left out: {self.n_undefined:,}")
        heading = f"Permutation test of {self._description}: {self._done}"
        return [heading, *report.table(columns, self._labels), *notes]

    def _in_digits(self, pvalues: Floats) -> list[str]:
        if not self._errors.any():
            return [f"{p:.3g}" for p in pvalues]
        return [report.rounded(p, min(e, p)) for p, e in zip(pvalues, self._errors, strict=True)]

    def plot(self, term: object = None, **options: Any) -> "Axes":
        """Draw the null distribution and its counted tail. Takes `histogram`'s options."""
        from helpers.teaching.plots import histogram
        from helpers.teaching.result_plots import as_text

        column = report.column_of(term, self._labels)
        null = self._replicates[:, column]
        observed = self._observed[column]
        tail = counted_tail(null, observed, self._tolerances[column], self.alternative)
        finite = np.isfinite(null)
        defaults: dict[str, Any] = {
            "title": "What the null hypothesis produces, beside what was observed",
            "xlabel": as_text(self._names[1] if term is None else term),
            "label": f"other {self._noun}",
            "highlight": tail[finite],
            "estimate": observed,
        }
        return histogram(null[finite], **(defaults | options))


def _second_opinion_in_words(other: BootstrapResult) -> str:
    method = other.interval().method
    text = (
        " One group was no larger than the other and had over 1.5 times its SD, so each tail's "
        "p-value was the larger of that test's and the one from inverting the {} interval ({})"
    ).format(*NAMES[method])
    if not uses_resamples(method):
        return f"{text}."
    text += f", from {other.n_resamples:,} resamples."
    reach = highest_level(other._entries[0])
    if other.pvalue(0) < 1.001 * (1 - reach):
        text += (
            f" At levels above {100 * reach:.4g}%, which the replicates don't reach, that interval "
            "was extended to hold the Welch t interval (Welch, 1947)."
        )
    return text

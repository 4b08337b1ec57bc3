"""What can be known of a statistic once the loop has run. It bears only on the interval."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from scipy.special import comb

from helpers.core.arguments import Floats
from helpers.core.labels import combined_codes
from helpers.core.samples import Column, RowBatch, Samples, get_column
from helpers.core.statistic import Statistic
from helpers.core.ties import is_two_valued
from helpers.core.units import Units
from helpers.intervals import known as table
from helpers.intervals.findings import Errors, Findings, Rescale, TFormula
from helpers.intervals.formulas import satterthwaite
from helpers.intervals.made_up import MOST_READ, MadeUp
from helpers.intervals.matching import Match, Part, find_matches
from helpers.intervals.scores import Score

# Draws the rows of the real resamples again, a batch at a time.
Replay: TypeAlias = Callable[[], Iterable[Sequence[RowBatch]]]

# With fewer events or non-events than this, resamples miss the risks that the data can't rule out.
FEW_EVENTS = 10
FOR_PAIRS = {"newcombe": "tango", "koopman": "nam_blackwelder"}
FEWEST_CODED = 10  # values, for two other than 0 and 1 to stand for no and yes
SMALLEST_PILE = 0.002  # of replicates at one value, that can bear on an interval


def recognise(
    statistic: Statistic,
    replicates: Floats,
    units: Units | None,
    replay: Replay | None,
    errors: Floats | None = None,
) -> tuple[list[Findings], Units | None]:
    """The findings on each entry, and the units with any groups that are compared as strata.

    `replay` is given if the units were drawn with replacement, and a match then counts only if it
    holds on every real resample. `errors` are the resamples' standard errors, if they are at hand.
    """
    matches: list[Match | None] = [None] * len(statistic.estimate)
    if statistic.of_rows is None:
        return [Findings()] * len(matches), units
    statistic = statistic.of_rows
    samples = statistic.samples
    made_up = MadeUp(statistic)
    if named := table.by_name(statistic):
        matches = [Match(named, tuple(map(Part, samples.columns)))]
    elif statistic.is_random:
        return [Findings(is_random=True)] * len(matches), units
    else:
        matches = find_matches(made_up)

    every = []
    for entry, (match, values) in enumerate(zip(matches, replicates.T, strict=True)):
        findings = match and _of_known(match, samples, units if replay else None)
        if match and findings and replay and units:
            if errors is not None and findings.has_lopsided_error:
                findings = replace(findings, errors=_errors(match, samples, units, values, errors))
            elif not named or findings.has_lopsided_error:
                findings = _confirmed(findings, match, samples, units, values, replay)
        if not findings:
            is_sparse = replay is not None and _has_a_rare_cell(made_up, made_up.reads[entry])
            findings = Findings(has_few_events=is_sparse)
        if not findings.score and not findings.t_formula:
            findings = _with_what_resamples_miss(findings, made_up, entry, values)
        every.append(findings)

    match = matches[0]
    if units and replay and len(every) == 1 and every[0].noun and match and match.parts[0].group:
        present = [~np.isnan(argument) for argument in match.arguments(samples.values)]
        units = units.within(combined_codes(*(rows.astype(np.intp) for rows in present)))
    return every, units


def of_one_mean(sample: Floats, errors: Errors) -> Findings:
    """What `recognise` finds for `np.mean` of plain cases."""
    match = Match(table.MEAN, (Part(Column(0)),))
    findings = _of_known(match, Samples([sample], True), Units.rows_of([len(sample)]))
    return replace(findings, errors=errors)


def _of_known(match: Match, samples: Samples, units: Units | None) -> Findings:
    """`units` are given if they were drawn with replacement."""
    known = match.known
    rescale = match.rescale
    arguments = match.arguments(samples.values)
    groups = [argument[~np.isnan(argument)] for argument in arguments]
    pooled = np.concatenate(groups)
    never_negative = bool(pooled.min() >= 0)
    suits_scale = known.jackknife_scale != "log" or never_negative or known is table.VARIANCE
    findings = Findings(
        noun=known.noun,
        null=_null(match),
        bounds=_bounds(match, pooled),
        is_smooth=known.is_smooth,
        compares_groups=known.takes == "groups",
        jackknife_scale=known.jackknife_scale if suits_scale and rescale.link != "log" else "",
        rescale=rescale,
        lowest=0 if known is table.VARIANCE else -np.inf,
    )
    score = _score(known, groups, pooled)
    if units is None:
        return replace(findings, has_few_events=bool(score and score.rarest < FEW_EVENTS))

    independent = _rows_are_independent(arguments, units)
    findings = replace(findings, keeps_strata_apart=_lie_in_one_stratum(arguments, units))
    if known.takes == "groups" and not score and known.is_smooth:
        findings = replace(findings, has_few_events=any(map(_is_nearly_all_zero, groups)))
    if not known.is_smooth:
        # The chance that one group lies wholly above the other, or a sample above its true median.
        apart = 1 / comb(len(pooled), len(groups[0])) if groups[1:] else 0.5 ** len(pooled)
        findings = replace(findings, at_extremes=(apart, apart))
    if match.parts[0].group:
        findings = replace(findings, most_degrees_of_freedom=_of_groups(arguments, units))
    if score and score.method in FOR_PAIRS and (pairs := _as_pairs(arguments, units)):
        return replace(findings, score=Score.of(FOR_PAIRS[score.method], pairs, score.values))
    if score and (independent or score.rarest < FEW_EVENTS):
        design_effect = 1.0 if units.are_rows else _design_effect(known, arguments, units)
        return replace(findings, score=replace(score, design_effect=design_effect))
    if independent and min(map(len, groups)) > 1:
        findings = replace(findings, t_formula=_t_formula(known, groups))
    is_lopsided = known is table.VARIANCE or (known is table.MEAN and never_negative)
    # With two values the standard error is a function of the mean, and t is erratic.
    if is_lopsided and not is_two_valued(pooled) and units.stratum_sizes.min() > 1:
        return replace(findings, has_lopsided_error=True)
    return findings


def _confirmed(
    findings: Findings,
    match: Match,
    samples: Samples,
    units: Units,
    replicates: Floats,
    replay: Replay,
) -> Findings | None:
    """Compute the known statistic on the real resamples. It must agree on every one."""
    known = match.known
    arguments = match.arguments(samples.values)
    by_formula = _rows_are_independent(arguments, units) and not all(
        is_two_valued(argument[~np.isnan(argument)]) for argument in arguments
    )
    values = [np.empty(0)]
    errors = []
    for rows in replay():
        own_rows = [rows[0 if samples.paired else part.column.sample] for part in match.parts]
        values.append(_apply(known.value, arguments, own_rows))
        if by_formula and known.standard_error:
            errors.append(_apply(known.standard_error, arguments, own_rows))
        elif findings.has_lopsided_error:
            counts = np.array([np.bincount(one, minlength=len(units.of_row)) for one in rows[0]])
            errors.append(_survey_error(known, arguments[0], units, counts.astype(float)))
    found = np.concatenate(values)
    if not match.gives(replicates, found):
        return None
    if not errors:
        return findings
    return replace(findings, errors=_errors(match, samples, units, found, np.concatenate(errors)))


def _errors(match: Match, samples: Samples, units: Units, values: Floats, errors: Floats) -> Errors:
    known = match.known
    arguments = match.arguments(samples.values)
    if known.standard_error and _rows_are_independent(arguments, units):
        of_data = known.standard_error(*arguments)
    else:
        of_data = _survey_error(known, arguments[0], units, np.ones((1, len(units.of_row))))[0]
    return Errors(float(known.value(*arguments)), float(of_data), values, errors)


def _apply(
    function: Callable[..., Floats], arguments: list[Floats], rows: list[RowBatch]
) -> Floats:
    with np.errstate(all="ignore"):
        if isinstance(rows[0], np.ndarray):
            return function(*(a[own] for a, own in zip(arguments, rows, strict=True)))
        return np.array([function(*(a[one] for a in arguments)) for one in rows[0]])


def _survey_error(known: table.Known, x: Floats, units: Units, counts: Floats) -> Floats:
    """A mean's or variance's standard error in strata or clusters, given each row's counts."""
    present = ~np.isnan(x)
    with np.errstate(all="ignore"):
        n = (counts @ present)[:, None]
        terms = np.where(present, x - np.nanmean(x), 0)
        terms = (terms - counts @ terms[:, None] / n) * present
        if known is table.VARIANCE:
            terms = (terms**2 - np.vecdot(counts, terms**2)[:, None] / n) * present
        times = units.totals(counts) / units.cluster_sizes
        return np.sqrt(units.variance(units.totals(terms / n), times))


def _design_effect(known: table.Known, arguments: list[Floats], units: Units) -> float:
    """How many times clusters multiply the variance, for the group where that is most."""
    effects = []
    for x in [*arguments, arguments[0] - arguments[-1]] if known.takes == "pairs" else arguments:
        if table.variance(x) > 0:
            clustered = _survey_error(table.MEAN, x, units, np.ones((1, len(x))))[0]
            effects.append(float(clustered / table.error_of_means(x)) ** 2)
    # With no events, nothing shows that a cluster's rows tell more than one of them does.
    return max(1.0, *effects) if effects else len(units.of_row) / len(units)


def _as_pairs(arguments: list[Floats], units: Units) -> list[Floats]:
    """Two groups in the order of their clusters, if each cluster has one row in each."""
    if units.are_rows:
        return []
    pairs = []
    for x in arguments:
        present = ~np.isnan(x)
        clusters = units.of_row[present]
        if not np.array_equal(np.sort(clusters), np.arange(len(units))):
            return []
        pairs.append(x[present][clusters.argsort()])
    return pairs


def _is_nearly_all_zero(group: Floats) -> bool:
    return len(group) >= FEW_EVENTS and bool(np.count_nonzero(group) < 3)


def _of_groups(arguments: list[Floats], units: Units) -> float:
    """The degrees of freedom that the units in each group would give, if all varied alike."""
    sizes = np.array([len(np.unique(units.of_row[~np.isnan(x)])) for x in arguments], float)
    return satterthwaite(1 / sizes, sizes) if sizes.min() > 1 else np.inf


def _rows_are_independent(arguments: list[Floats], units: Units) -> bool:
    """Whether each argument's group is resampled as one simple random sample."""
    return units.are_rows and _lie_in_one_stratum(arguments, units)


def _lie_in_one_stratum(arguments: list[Floats], units: Units) -> bool:
    if len(units.stratum_sizes) == len(units.sample_sizes):
        return True
    return all(np.ptp(units.stratum[units.of_row[~np.isnan(x)]]) == 0 for x in arguments)


def _null(match: Match) -> float:
    """Only the caller knows the null of a shifted or scaled mean, or of a gap less a margin."""
    if match.known.takes == "one" and match.rescale != Rescale():
        return np.nan
    null = float(match.rescale(match.known.null))
    plain = (0,) if match.rescale.intercept else (0, 1, 100)
    return next((usual for usual in plain if abs(null - usual) < 1e-9), np.nan)


def _bounds(match: Match, pooled: Floats) -> tuple[float, float]:
    known = match.known
    bounds = np.array([-np.inf, np.inf])
    if known.score and (values := _two_values(pooled)) and match.rescale.link == "identity":
        if known.null == 0:
            bounds = np.array(values) if known is table.MEAN else np.ptp(values) * np.sign(bounds)
    elif known is table.VARIANCE or (known is table.MEAN and pooled.min() >= 0):
        bounds[0] = 0
    low, high = np.sort(match.rescale.slope * bounds + match.rescale.intercept).tolist()
    return low, high


def _two_values(values: Floats) -> tuple[float, float] | None:
    if not is_two_valued(values):
        return None
    low = float(values.min())
    high = float(values.max())
    if {low, high} <= {0, 1}:  # even with no events, or nothing but events
        return 0.0, 1.0
    # A few rounded readings often take two values by chance. A negative one suggests changes.
    return (low, high) if len(values) >= FEWEST_CODED and 0 <= low < high else None


def _score(known: table.Known, groups: list[Floats], pooled: Floats) -> Score | None:
    values = _two_values(pooled) if known.score else None
    if values is None or (known.null == 1 and values[0] != 0):  # a ratio needs a true zero
        return None
    return Score.of(known.score, groups, values)


def _t_formula(known: table.Known, groups: list[Floats]) -> TFormula | None:
    """Student's for one mean or for pairs, and Welch's for the difference between two groups."""
    if known not in (table.MEAN, table.PAIRED_DIFFERENCE, table.MEAN_DIFFERENCE):
        return None
    estimate = float(known.value(*groups))
    groups = [groups[0] - groups[1]] if known.takes == "pairs" else groups
    sizes = np.array([len(group) for group in groups], dtype=float)
    variances = np.array([group.var(ddof=1) for group in groups]) / sizes
    degrees_of_freedom = satterthwaite(variances if variances.any() else 1 / sizes, sizes)
    method = "student" if len(groups) == 1 else "welch"
    return TFormula(method, estimate, float(np.sqrt(variances.sum())), degrees_of_freedom)


def _with_what_resamples_miss(
    findings: Findings, made_up: MadeUp, entry: int, replicates: Floats
) -> Findings:
    """Resamples hold no event that the data lack, and no value beyond the data's extremes."""
    estimate = made_up.statistic.estimate[entry]
    defined = replicates[~np.isnan(replicates)]
    if np.allclose(defined, estimate, rtol=1e-12, atol=0):
        return replace(findings, is_unknowable=made_up.counts_something(entry))
    for moved in [] if findings.noun else made_up.with_empty_cells_filled[:, entry]:
        # One event where the data have none may move the estimate more than resampling does.
        low, high = sorted([estimate, moved])
        is_outside = min(np.mean(defined <= moved), np.mean(defined >= moved)) < 0.025
        share_passed = np.mean((low < defined) & (defined < high))
        if is_outside and share_passed > 0.05:
            return replace(findings, is_unknowable=True)
        if share_passed > 0.25:
            findings = replace(findings, has_few_events=True)
    is_tiny = min(made_up.samples.sizes) < FEW_EVENTS  # such samples tie in any case
    if findings.is_smooth and not findings.has_lopsided_error and not is_tiny:
        has_few_events = findings.has_few_events or _piles_at_a_limit(estimate, defined)
        findings = replace(findings, has_few_events=has_few_events)
    if findings.noun and findings.is_smooth:
        return findings
    low, high = np.maximum(findings.at_extremes, _at_extremes(made_up, entry, defined)).tolist()
    return replace(findings, at_extremes=(low, high))


def _piles_at_a_limit(estimate: float, replicates: Floats) -> bool:
    """As a rate does at 0, or a survival at 1 or 100%, in resamples that miss all the events."""
    for end, limits in (replicates.min(), [0]), (replicates.max(), [0, 1, 100]):
        at_end = np.isclose(replicates, end, rtol=1e-12, atol=0)
        if (
            np.isclose(end, limits, rtol=1e-12, atol=0).any()
            and estimate != end
            and at_end.mean() > SMALLEST_PILE
        ):
            return True
    return False


def _has_a_rare_cell(made_up: MadeUp, columns: list[Column]) -> bool:
    """Whether a statistic is made from counts alone, and its yes/no columns give a small one."""
    n_levels = [len(made_up.levels(column)) for column in columns]
    if len(columns) > MOST_READ or not all(n_levels) or 2 not in n_levels:
        return False
    yes_no = [column for column, n in zip(columns, n_levels, strict=True) if n == 2]
    for together in [yes_no] if made_up.samples.paired else [[column] for column in yes_no]:
        codes = [combined_codes(get_column(made_up.samples.values, c)).clip(0, 1) for c in together]
        cells = np.bincount(2 ** np.arange(len(codes)) @ codes, minlength=2 ** len(codes))
        if made_up.samples.paired:  # an empty cell is judged by filling it
            cells = cells[cells > 0]
        if cells.min() < FEW_EVENTS:
            return True
    return False


def _at_extremes(made_up: MadeUp, entry: int, replicates: Floats) -> tuple[float, float]:
    shares = []
    n = float(min(made_up.samples.sizes))
    by_chance = max(SMALLEST_PILE, 2 * n**-n)  # a tiny resample may repeat one case throughout
    for side, value in (-1, replicates.min()), (1, replicates.max()):
        share = float(np.mean(replicates == value)) if np.isfinite(value) else 0.0
        columns = made_up.reads[entry] if share > by_chance else []
        shares.append(
            share * any(made_up.is_untied_extreme(entry, value, side, c) for c in columns)
        )
    return shares[0], shares[1]

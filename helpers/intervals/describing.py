"""An interval in words: for a printout, and for a paper whose reader must get it again."""

import numpy as np

from helpers.core import report
from helpers.intervals import formulas
from helpers.intervals.choose import Choice
from helpers.intervals.evidence import Evidence
from helpers.intervals.findings import Rescale
from helpers.intervals.reading import Reading

COUNTS = {
    "wilson": "{} of {}",
    "tango": "{} and {} discordant pairs among {}",
    "nam_blackwelder": "{} pairs with both events, and {} and {} discordant pairs",
}
SCALES = {"log": " on the log scale", "fisher": " on Fisher's z scale"}
WAYS_BACK = {"log": "exp(x)", "fisher": "tanh(x)"}
LINKS = {"identity": "x", "log": "log(x)", "root": "√x", "reciprocal": "1/x"}


def summary(entries: list[Evidence]) -> dict[str, list[str]]:
    """The columns of a printout that come before the interval."""
    columns: dict[str, list[str]] = {"estimate": [], "standard error": [], "bias": []}
    for entry in entries:
        noise = entry.typical_spread / np.sqrt(len(entry.in_each_resample))
        of_mean = max(noise, entry.standard_error / np.sqrt(len(entry.in_each_resample)))
        estimate = float(entry.cleaned(entry.estimate))
        columns["estimate"].append(report.significant(estimate, noise))
        columns["standard error"].append(report.significant(entry.standard_error, of_mean))
        columns["bias"].append(report.rounded(entry.bias, of_mean))
    return columns


def why(choice: Choice) -> str:
    if all(choice.open_ends):
        return "An interval is left open where no resample can show how far the truth may be."
    formula = "" if formulas.uses_resamples(choice.method) else " It uses no resamples."
    return f"Interval method: {choice.method}, because {choice.because}.{formula}"


def describe(readings: list[Reading], labels: report.Labels, confidence_level: float) -> str:
    """Entries that share a method share a sentence, in which each has its own recipe."""
    first = readings[0]
    noun = first.evidence.design.interval_name.replace("CI", "confidence interval")
    kind = f"{first.kind}{report.percent(confidence_level)} {noun}"
    by_method: dict[str, dict[str, list[str]]] = {}
    for reading, label in zip(readings, [""] if labels is None else labels, strict=True):
        name = f"entry {label}" if isinstance(labels, range) else str(label)
        recipes = by_method.setdefault(_method(reading), {})
        recipes.setdefault(_recipe(reading), []).append(name)

    sentences = []
    for method, recipes in by_method.items():
        names = report.listed([name for own in recipes.values() for name in own])
        subject = f"For {names}, the" if len(by_method) > 1 else "The" if labels is None else "Each"
        how = [f"for {report.listed(own)}, {recipe}" for recipe, own in recipes.items()]
        sentences.append(f"{subject} {kind} is {method}: {'; '.join(how if how[1:] else recipes)}.")
    if first.is_joint:
        sentences.append("Max-T (Westfall and Young, 1993) set the level for all to hold at once.")
    if first.kind:
        end = {"greater": "the lower limit of ", "less": "the upper limit of "}
        level = f"{100 * first.level:.6g}%"
        end_of = end.get(first.alternative, "")
        sentences.append(f"It is {end_of}the two-sided interval at {level}, as described here.")
    return " ".join(sentences)


def _method(reading: Reading) -> str:
    if all(reading.choice.open_ends):
        return "left open"
    design = reading.evidence.design
    method = reading.choice.method
    text = "the {} interval ({})".format(*formulas.NAMES[method])
    data = design.description + f" ({design.details})" * bool(design.details)
    if formulas.uses_resamples(method) or any(_moved_out(reading)):
        return f"{text}, from {len(reading.evidence.in_each_resample):,} {data}"
    return f"{text}, which uses no resamples, for {data.partition(' of ')[2]}"


def _recipe(reading: Reading) -> str:
    evidence = reading.evidence
    method = reading.choice.method
    if all(reading.choice.open_ends):
        return "the data can't locate either limit"
    text = _limits(evidence, method, reading.level)
    if "expanded" in method and (evidence.design.stratum_sizes[1:] or evidence.design.details):
        text += (
            f", with the expansion adapted to the design ({evidence.degrees_of_freedom:.4g} "
            f"degrees of freedom, and a factor of {evidence.inflation:.4f})"
        )
    if evidence.n_undefined and formulas.uses_resamples(method):
        text += f", leaving out the {evidence.n_undefined:,} that had no value"
    uncut = formulas.limits(evidence, method, reading.level)
    moved_out = _moved_out(reading)
    for place, side in enumerate(["lower", "upper"]):
        end = reading.both[place]
        own = uncut[place]
        if moved_out[place]:
            shares = formulas.percentiles(evidence, reading.choice.stands_in_for, reading.level)
            text += f", with the {side} limit moved out to the {_share(shares[place])} "
            text += "percentile of the replicates"
        elif np.isinf(end) and np.isfinite(own):
            text += f", but with the {side} limit left open, as it is the data's own extreme"
        elif np.isfinite(end) and abs(end - own) > evidence.tolerance:
            text += f", but with the {side} limit cut at {end:g}, the end of the scale"
    return text


def _moved_out(reading: Reading) -> list[bool]:
    """Whether each limit of a t interval was inside that of the method which it stands in for."""
    choice = reading.choice
    if not choice.stands_in_for:
        return [False, False]
    own = formulas.limits(reading.evidence, choice.method, reading.level)
    is_further = formulas.SIDES * reading.both > formulas.SIDES * own + reading.evidence.tolerance
    return list(is_further & ~np.array(choice.open_ends))


def _limits(evidence: Evidence, method: str, level: float) -> str:
    findings = evidence.findings
    if method in (*formulas.BY_PERCENTILES, "basic"):
        low, high = map(_share, formulas.percentiles(evidence, method, level))
        mirrored = "twice the estimate minus " * (method == "basic")
        return f"{mirrored}the {low} and {high} percentiles of the replicates"
    if method == "normal":
        return f"the estimate ± {formulas.normal_quantile(level):.4f} SDs of the replicates"
    if method in formulas.T_INTERVALS:
        t = evidence.t_formula
        scale = SCALES.get(findings.jackknife_scale, "")
        text = (
            f"{_figure(t.estimate, t.error)} ± t × {t.error:.6g}, with "
            f"{t.degrees_of_freedom:.5g} degrees of freedom{scale}"
        )
        if findings.t_formula:
            return text + _converted(findings.rescale)
        if method == "jackknife_t" and evidence.design.stratum_sizes[1:]:
            text += ", where the variance is the sum of those found within each group or stratum"
        return text + (_converted(findings.rescale, findings.jackknife_scale) if scale else "")
    if not findings.score or "studentized" in method:
        return _studentized(evidence, method, level)
    score = findings.score
    text = COUNTS.get(method, "{} of {} against {} of {}").format(*score.counts)
    if score.design_effect > 1:
        text += (
            f", each count divided by a design effect of {score.design_effect:.5g} for the "
            "clusters (Rao and Scott, 1992)"
        )
    if score.values != (0, 1):
        text += ", on a scale where {:g} is no and {:g} is yes".format(*score.values)
    return text + _converted(findings.rescale)


def _studentized(evidence: Evidence, method: str, level: float) -> str:
    t = evidence.t_values
    n = len(t.ordered)
    estimate = _figure(t.errors.estimate, t.errors.of_data)
    error = f"{t.errors.of_data:.6g}"
    meaning = "(replicate − estimate) / the resample's own standard error"
    if method == "symmetric_studentized":
        rank = formulas.rank_of_tail(n, 2 * level - 1)
        return (
            f"{estimate} ± t* × {error}, where t* = {t.sizes[-rank]:.5g} is number {rank:,} from "
            f"the top among the absolute values of {meaning}, which is a robust one "
            "(HC3's terms, summed within any clusters)"
        )
    rank = formulas.rank_of_tail(n, level)
    text = (
        f"{estimate} − t* × {error}, where t* = {t.ordered[-rank]:.5g} and "
        f"{t.ordered[rank - 1]:.5g} are number {rank:,} from the top and from the bottom among the "
        f"values of {meaning}"
    )
    if evidence.own_error or not evidence.findings.errors:
        return text
    if evidence.findings.lowest == 0:
        text += " of the mean of the squared deviations"
    if evidence.findings.t_formula is None and evidence.design.details:
        text += ", which allows for the design as a survey's does"
    return text + _converted(t.rescale)


def _converted(rescale: Rescale, from_scale: str = "") -> str:
    value = WAYS_BACK[from_scale] if from_scale else LINKS[rescale.link]
    value = value if abs(rescale.slope) == 1 else f"{abs(rescale.slope):.6g} × {value}"
    if rescale.intercept:
        value = f"{rescale.intercept:.6g} {'+' if rescale.slope > 0 else '−'} {value}"
    elif rescale.slope < 0:
        value = f"−{value}"
    return "" if value == "x" else f", with each limit x then turned into {value}"


def _figure(value: float, error: float) -> str:
    """Six digits, or more if the value is far from zero for its standard error."""
    is_far = 0 < 100 * error < abs(value)
    digits = min(15, 5 + int(np.log10(abs(value) / error))) if is_far else 6
    return f"{value:.{digits}g}"


def _share(tail: float) -> str:
    """A percentile, with four digits of the nearer tail."""
    nearer = max(min(tail, 1 - tail), 1e-7)
    decimals = max(0, 1 - int(np.floor(np.log10(nearer))))
    return f"{100 * tail:.{decimals}f}".rstrip("0").rstrip(".") + "%"

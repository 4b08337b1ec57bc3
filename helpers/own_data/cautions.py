"""What a careful colleague would point out about an analysis."""

from collections.abc import Iterator

import numpy as np

from helpers.intervals.cautions import FOR_YES_NO
from helpers.own_data.identifiers import caution_about_centres
from helpers.own_data.questions import listed
from helpers.own_data.request import Study
from helpers.own_data.wording import cell_text

FEW_UNITS = 10
WIDE_GAP = 1.5  # interquartile ranges


def cautions_for(study: Study, warned: list[str]) -> list[str]:
    """Warnings of few events advise those who call `bootstrap`. Strata have a rule of their own."""
    if study.event is not None and study.request.strata is not None:
        warned = [text for text in warned if FOR_YES_NO not in text]
    warned = [text.partition(FOR_YES_NO)[0].strip() for text in warned]
    return list(dict.fromkeys([*warned, *study.cautions, *_about_the_results(study)]))


def about_far_values(study: Study) -> Iterator[str]:
    """Skewness can leave such a gap too, so it is pointed out, and not asked about."""
    for name, values in study.groups.items() if study.request.statistic == "mean" else ():
        if values.dtype.kind not in "iuf" or values.nunique() < FEW_UNITS or len(values) < 20:
            continue
        ordered = np.sort(values.to_numpy(float))
        low, high = np.quantile(ordered, [0.25, 0.75])
        runs = np.cumsum(np.diff(ordered, prepend=ordered[0]) > WIDE_GAP * (high - low))
        far = np.unique(ordered[runs != runs[len(runs) // 2]]).tolist()
        if far and high > low:
            yield (
                f"Some values in {name!r} lie far from the rest: {listed(map(cell_text, far))}. "
                "Check for a slip, a code or another unit."
            )


def _about_the_results(study: Study) -> Iterator[str]:
    request = study.request
    if (n_units := _fewest_units(study)) < FEW_UNITS:
        pieces = "independent pieces of data" if request.cluster is None else "clusters"
        where = " in the smallest group" if _has_groups(study) else ""
        yield (
            f"With only {n_units} {pieces}{where}, the interval may hold the truth less often "
            "than it promises."
        )
    yield from caution_about_centres(request)
    if study.is_score and request.statistic == "mean":
        yield "A mean takes the steps of the score to be equal. Report how often each occurs too."
    for answer in filter(None, (finding.resampling for finding in study.findings)):
        holds_null = answer.low <= (request.null or 0) <= answer.high
        if answer.p is not None and holds_null != (answer.p > 0.05):
            why = "They are different methods"
            if holds_null and "step-down" in " ".join(study.methods):
                why = "A step-down test finds more than intervals that all hold at once"
            yield (
                f"The interval and the test fall on different sides of the 5% level. {why}, and "
                "the evidence is borderline: report both."
            )


def _fewest_units(study: Study) -> int:
    parts = [study["rows"].index]
    if _has_groups(study):
        parts = [values.index for values in study.groups.values()]
    elif study.request.design == "series":
        return int(study["result"].n_units)
    return min(map(len if study.request.cluster is None else study.n_clusters, parts))


def _has_groups(study: Study) -> bool:
    return study.request.design.endswith("groups")

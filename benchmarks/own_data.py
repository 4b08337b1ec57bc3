"""`read_table` and `analyse`: their questions' two errors, their speed, and their coverage."""

import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

import helpers as hp
from benchmarks.measuring import best_seconds, heading, peak_megabytes, row
from tests.unit.own_data import sheets, studies

N_SHEETS = 1000
N_STUDIES = 500


def percent(outcomes):
    return f"{100 * np.mean(outcomes):.1f}"


def questions(path, rng):
    heading(
        f"Of {N_SHEETS:,} generated files", "Asked about, %", "A summary missed", "A case doubted"
    )
    for name, summaries in sheets.KINDS.items():
        found = [sheets.errors(rng, summaries, path) for _ in range(N_SHEETS)]
        row(name, *map(percent, np.transpose(found)))
    extracts = [sheets.is_real_extract_questioned(rng, path) for _ in range(N_SHEETS)]
    row("extracts of the course's real data", percent(extracts), "", "")
    flaws = {
        "clean studies": {},
        "repeated patients": {"repeats": True},
        "codes": {"coded": True},
        "a decimal point that has slipped": {"slipped": True},
    }
    for name, flaw in flaws.items():
        found = [studies.is_questioned(studies.study(rng, **flaw)) for _ in range(N_SHEETS)]
        row(f"`analyse`: {name}", percent(found), "", "")


def trial(rng, n):
    return pd.DataFrame(
        {
            "id": [f"P{number}" for number in range(n)],
            "site": rng.choice(["Leeds", "York", "Hull", "Bath"], n),
            "arm": rng.choice(["drug", "placebo"], n),
            "dose": rng.choice(["none", "low", "high"], n),
            "age": rng.integers(20, 90, n),
            "pressure": rng.normal(130, 15, n).round(1),
            "crp": rng.lognormal(size=n).round(2),
            "died": rng.choice(["no", "yes"], n, p=[0.7, 0.3]),
        }
    )


def speed(path, rng):
    heading(
        "Rows of a CSV", "`read_table`, ms", "Times pandas' time", "Memory, times the file's size"
    )
    for n in (100, 60_000, 600_000):
        trial(rng, n).to_csv(path, index=False)
        ours, theirs = (partial(read, path) for read in (hp.read_table, pd.read_csv))
        seconds = best_seconds(ours)
        memory = 1e6 * peak_megabytes(ours) / path.stat().st_size
        row(
            f"{n:,}",
            f"{1000 * seconds:.0f}",
            f"{seconds / best_seconds(theirs):.1f}",
            f"{memory:.1f}",
        )
    heading("`analyse`", "Two groups, ms", "With strata, times that", "Three groups", "Both")
    designs = [
        {"design": design, "group": group, "strata": strata}
        for design, group in [("two groups", "arm"), ("several groups", "dose")]
        for strata in (None, "site")
    ]
    for n in (60, 250, 2000):
        for outcome in ("pressure", "died"):
            analyse = partial(hp.analyse, trial(rng, n), outcome=outcome, independent=True)
            plain, *others = (best_seconds(partial(analyse, **design)) for design in designs)
            row(
                f"{n:,} rows, {outcome}",
                f"{1000 * plain:.0f}",
                *(f"{x / plain:.1f}" for x in others),
            )


def rare_events(rng, n, risk, ratio):
    table = pd.DataFrame({"site": np.arange(n) % 4, "arm": np.arange(n) // 4 % 2})
    risks = risk * (0.4 + 0.4 * table.site) * ratio**table.arm
    table["y"] = (rng.random(n) < risks).astype(int)
    roles = {"group": "arm", "reference": 0, "strata": "site"}
    return table, "two groups", roles, [risk * (ratio - 1), ratio], [0, 1]


def logistic(rng, n, n_clusters=None):
    cluster = np.arange(n) % (n_clusters or n)
    table = pd.DataFrame({"cluster": cluster, "arm": cluster % 2, "x": rng.normal(size=n)})
    risks = [expit(-1 + 0.9 * arm + 0.6 * table.x) for arm in (0, 1)]
    # Rows of a cluster often share their random number, which leaves each row's own risk as it is.
    luck = np.where(rng.random(n) < 0.35, rng.random(n)[cluster], rng.random(n))
    table["y"] = (luck < np.where(table.arm, risks[1], risks[0])).astype(int)
    roles = {"predictors": ["arm", "x"], "cluster": "cluster" if n_clusters else None}
    return table, "regression", roles, [np.exp(0.9), np.mean(risks[1] - risks[0])], [1, 0]


def coverage(rng):
    heading(
        f"% of {N_STUDIES} studies", "Answered", "First covers", "finds", "Second covers", "finds"
    )
    cases = {
        "strata, 240 rows, risks 5% and 5%": partial(rare_events, n=240, risk=0.05, ratio=1),
        "strata, 240 rows, risks 8% and 2%": partial(rare_events, n=240, risk=0.08, ratio=0.25),
        "strata, 64 rows, risks 15% and 45%": partial(rare_events, n=64, risk=0.15, ratio=3),
        "logistic, 60 rows": partial(logistic, n=60),
        "logistic, 200 rows": partial(logistic, n=200),
        "logistic, 200 rows in 10 clusters": partial(logistic, n=200, n_clusters=10),
    }
    for name, simulate in cases.items():
        verdicts = []
        for _ in range(N_STUDIES):
            table, design, roles, truths, nulls = simulate(rng)
            try:
                found = hp.analyse(
                    table, design, outcome="y", independent=True, n_resamples=999, **roles
                )
            except ValueError:
                continue
            answers = found.summary.groupby("quantity", sort=False).first()
            answers = answers[answers.index.str.contains("arm")].reset_index().reindex([0, 1])
            covers = (answers.low <= truths) & (answers.high >= truths)
            finds = (answers.low > nulls) | (answers.high < nulls)
            covers = covers.where(answers.low.notna()).astype(float)
            verdicts.append([covers[0], finds[0], covers[1], finds[1]])
        shares = (f"{100 * share:.1f}" for share in np.nanmean(verdicts, axis=0))
        row(name, f"{100 * len(verdicts) / N_STUDIES:.0f}", *shares)


def main():
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        speed(Path(folder, "data.csv"), np.random.default_rng(2027))
        questions(Path(folder, "data.csv"), np.random.default_rng(2027))
    coverage(np.random.default_rng(2027))

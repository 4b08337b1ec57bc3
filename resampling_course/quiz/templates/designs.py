"""Lessons 5, 13, 18 and 22: resampling and shuffling as the study was designed."""

import numpy as np
import pandas as pd

from helpers.core.arguments import Floats
from resampling_course.quiz.drafts import Draft, Exact, Interpretation, Simulated, Template
from resampling_course.quiz.summaries import PValue
from resampling_course.quiz.templates.shared import (
    LEVELS,
    N_RESAMPLES,
    N_SHUFFLES,
    STANDARD_ERROR,
    TWO_SIDED_P,
    ZERO_P,
    meaning_of_p,
    resamples,
    shuffles,
    times_drawn,
    welch_t,
)


def blood_pressure(rng: np.random.Generator, design: str, level: str) -> Draft:
    n_drug = int(rng.integers(14, 20))
    is_paired = design == "crossover"
    n_placebo = n_drug if is_paired else n_drug + int(rng.integers(1, 4))
    on_drug = np.repeat([1.0, 0.0], [n_drug, n_placebo])
    patient = np.tile(np.arange(n_drug), 2) if is_paired else rng.permutation(len(on_drug))
    usual = rng.normal(rng.uniform(135, 160), 12, len(on_drug))[patient]
    fall = rng.uniform(1, 6) if is_paired else rng.uniform(3, 13)
    pressure = (usual - fall * on_drug + rng.normal(0, 6, len(on_drug))).round(1)
    observed_t = welch_t(on_drug[None], pressure)

    def shuffle_labels(size: int, rng: np.random.Generator) -> Floats:
        return welch_t(shuffles(on_drug, size, rng), pressure) - observed_t

    def flip_signs(size: int, rng: np.random.Generator) -> Floats:
        differences = pressure[:n_drug] - pressure[n_drug:]
        return rng.choice([-1.0, 1.0], (size, n_drug)) @ differences - differences.sum()

    stories = {
        "crossover": f"Each of {n_drug} patients took a drug for one month and a placebo for "
        "another, in an order that a coin decided.",
        "parallel": f"Chance decided which {n_drug} of {len(on_drug)} patients took a drug for a "
        "month. The others took a placebo.",
    }
    treatment = np.where(on_drug, "drug", "placebo")
    table = pd.DataFrame({"patient": patient + 1, "treatment": treatment, "pressure": pressure})
    return Draft(
        f"{stories[design]} The column `pressure` is the systolic blood pressure at the month's "
        "end, in mmHg.",
        table.sort_values(["patient", "treatment"]),
        Exact(
            "What is the mean pressure on the drug minus the mean on the placebo?",
            2,
            pressure[:n_drug].mean() - pressure[n_drug:].mean(),
        ),
        Simulated(
            "Test the null hypothesis that the drug has no effect. Choose the test that fits the "
            "design: either shuffle the labels and use Welch's t, or flip the signs of "
            f"differences and use their mean. Do so {N_SHUFFLES:,} times, and double the smaller "
            "tail. What is the p-value?",
            3,
            flip_signs if is_paired else shuffle_labels,
            TWO_SIDED_P,
            {**ZERO_P, "ignoring the pairs": shuffle_labels} if is_paired else ZERO_P,
        ),
        meaning_of_p("effect of the drug on blood pressure", level),
    )


def daily_steps(rng: np.random.Generator, rows: str) -> Draft:
    is_clustered = rows == "clustered"
    n_people = int(rng.integers(12, 18) if is_clustered else rng.integers(50, 80))
    n_days = rng.integers(3, 7, n_people) if is_clustered else np.ones(n_people, int)
    person = np.repeat(np.arange(n_people), n_days)
    habit = rng.lognormal(np.log(rng.uniform(3_000, 9_000)), 0.35, n_people)
    steps = (habit[person] * rng.lognormal(0, 0.15, len(person))).round()
    totals = np.bincount(person, steps)

    def by_person(size: int, rng: np.random.Generator) -> Floats:
        times = times_drawn(n_people, size, rng)
        return times @ totals / (times @ n_days)

    def by_row(size: int, rng: np.random.Generator) -> Floats:
        return resamples(steps, size, rng).mean(axis=1)

    worn = "for a few days" if is_clustered else "for one day"
    return Draft(
        f"A random sample of a town's older adults each wore a step counter {worn}. The table has "
        f"{len(steps)} rows, and each row is one day of one `person`.",
        pd.DataFrame({"person": person + 1, "steps": steps.astype(int)}),
        Exact("What is the mean of `steps`, over all the rows?", 1, steps.mean()),
        Simulated(
            f"Bootstrap the mean of all the rows, with {N_RESAMPLES:,} resamples that are drawn "
            "as the study drew its sample. What is the standard error, as the SD of the "
            "replicates?",
            1,
            by_person,
            STANDARD_ERROR,
            {"resampling rows": by_row} if is_clustered else {"giving the SD": steps.std()},
        ),
        Interpretation(
            "A colleague divides the SD of all the rows by the square root of their number. What "
            "do you tell her about this standard error?",
            {
                "independent": (
                    "It is about right, because the rows are independent of each other.",
                    "This holds if every row comes from a different person.",
                ),
                "clustered": (
                    "It is too small, because some rows partly repeat what others say.",
                    "This holds if each person gives several rows, which are alike.",
                ),
                "large": (
                    "It is too large, because people differ so much from each other.",
                    "Differences between people are a real part of the estimate's error.",
                ),
                "normal": (
                    "It means nothing, because the counts of steps are not normal.",
                    "The formula for a mean's standard error needs independence, not normality.",
                ),
            },
            right=rows,
        ),
    )


def wound_care(rng: np.random.Generator, randomised: str, level: str) -> Draft:
    n_clinics = 14
    by_clinic = randomised == "clinics"
    sizes = 2 * rng.integers(4, 9, n_clinics)
    clinic = np.repeat(np.arange(n_clinics), sizes)
    clinic_is_new = rng.permutation(np.arange(n_clinics) % 2).astype(float)
    is_new = clinic_is_new[clinic] if by_clinic else np.arange(len(clinic)) % 2.0
    usual_risk = rng.beta(2, 3, n_clinics)
    healed = rng.random(len(clinic)) < usual_risk[clinic] + rng.uniform(0.05, 0.3) * is_new
    n_healed = np.bincount(clinic, healed).astype(int)

    def difference(healed_on_new: Floats, n_new: Floats | float) -> Floats:
        return healed_on_new / n_new - (healed.sum() - healed_on_new) / (len(healed) - n_new)

    observed = float(difference(healed @ is_new, is_new.sum()))

    def shuffle_clinics(size: int, rng: np.random.Generator) -> Floats:
        dealt = shuffles(clinic_is_new, size, rng)
        return difference(dealt @ n_healed, dealt @ sizes) - observed

    def shuffle_within_clinics(size: int, rng: np.random.Generator) -> Floats:
        dealt = rng.hypergeometric(n_healed, sizes - n_healed, sizes // 2, (size, n_clinics))
        return difference(dealt.sum(axis=1, dtype=float), is_new.sum()) - observed

    def shuffle_patients(size: int, rng: np.random.Generator) -> Floats:
        dealt = rng.hypergeometric(healed.sum(), np.sum(~healed), int(is_new.sum()), size)
        return difference(dealt.astype(float), is_new.sum()) - observed

    stories = {
        "clinics": "Chance picked seven of the clinics to use the new dressing for everyone.",
        "patients": "In each clinic, chance picked half of the patients to get the new dressing.",
    }
    dressing = np.where(is_new, "new", "usual")
    return Draft(
        f"A trial in {n_clinics} clinics compared a new dressing for leg ulcers with the usual "
        f"one. {stories[randomised]} Each row is a patient, and `healed` is 1 if the ulcer healed.",
        pd.DataFrame({"clinic": clinic + 1, "dressing": dressing, "healed": healed.astype(int)}),
        Exact(
            "Take all the patients together. What is the percentage healed with the new dressing "
            "minus that with the usual one, in percentage points?",
            2,
            100 * observed,
        ),
        Simulated(
            "Test the difference in the proportions healed, among all the patients together. "
            f"Shuffle the dressings {N_SHUFFLES:,} times, just as the trial randomised them. Count "
            "a tie as extreme, and double the smaller tail. What is the p-value?",
            3,
            shuffle_clinics if by_clinic else shuffle_within_clinics,
            TWO_SIDED_P,
            {**ZERO_P, "shuffling patients": shuffle_patients} if by_clinic else ZERO_P,
        ),
        meaning_of_p("effect of the new dressing on healing", level),
    )


def symptom_scores(rng: np.random.Generator, outcome: str, level: str) -> Draft:
    names = ["pain", "fatigue", "nausea", "cough", "itch", "worry"]
    n = 2 * int(rng.integers(15, 21))
    is_treated = rng.permutation(np.arange(n) % 2.0)
    noise = 0.6 * rng.normal(size=(n, 1)) + 0.8 * rng.normal(size=(n, len(names)))
    effects = rng.uniform(0, 1) * rng.random(len(names))
    scores = np.clip(50 + 12 * (noise - np.outer(is_treated, effects)), 0, 100).round(1)
    observed = welch_t(is_treated[None], scores)[0]
    best = int(np.abs(observed).argmax())
    name = names[best]

    def alone(size: int, rng: np.random.Generator) -> Floats:
        t = welch_t(shuffles(is_treated, size, rng), scores[:, best])
        return np.abs(t) - abs(observed[best])

    def max_t(size: int, rng: np.random.Generator) -> Floats:
        t = welch_t(shuffles(is_treated, size, rng), scores)
        return np.abs(t).max(axis=1) - abs(observed[best])

    stories = {
        "named beforehand": f"Before the trial, its plan named `{name}` as the only outcome on "
        "which a claim would rest.",
        "picked afterwards": f"The authors looked at all six, and want to make a claim about "
        f"`{name}` because it differs most clearly.",
    }
    is_named = outcome == "named beforehand"
    table = pd.DataFrame(scores, columns=names)
    table.insert(0, "treatment", np.where(is_treated, "drug", "placebo"))
    return Draft(
        f"A trial assigned {n} patients at random to a drug or a placebo, and scored six symptoms "
        f"from 0 to 100. {stories[outcome]}",
        table,
        Exact(f"What is Welch's t for `{name}`, as drug minus placebo?", 3, observed[best]),
        Simulated(
            f"Shuffle the treatment over whole rows {N_SHUFFLES:,} times, and use the absolute "
            "value of Welch's t. Adjust by max-T over all six symptoms if the claim needs it, and "
            f"otherwise don't. What is the p-value for `{name}`?",
            3,
            alone if is_named else max_t,
            # `pvalue` doubles a tail, and `adjusted_pvalue` scales each t by a simulated SD.
            PValue(N_SHUFFLES, n_tails=1, extra_error=1.5),
            {**ZERO_P, "adjusting": max_t} if is_named else {**ZERO_P, "not adjusting": alone},
        ),
        meaning_of_p(f"effect of the drug on {name}", level),
    )


TEMPLATES = [
    Template(
        "05",
        "Blood pressure",
        blood_pressure,
        {"design": ("parallel", "crossover"), "level": LEVELS},
    ),
    Template("13", "Daily steps", daily_steps, {"rows": ("independent", "clustered")}),
    Template(
        "18", "Leg ulcers", wound_care, {"randomised": ("patients", "clinics"), "level": LEVELS}
    ),
    Template(
        "22",
        "Six symptoms",
        symptom_scores,
        {"outcome": ("named beforehand", "picked afterwards"), "level": LEVELS},
    ),
]

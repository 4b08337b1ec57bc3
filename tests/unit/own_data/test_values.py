"""Codes, unknown categories and other units among the values that are analysed."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy import stats

from helpers.own_data.analysis import prepare
from helpers.own_data.gaps import beyond_a_gap
from helpers.own_data.questions import Question
from tests.unit.own_data.test_arrangement import BY_ARM, assert_same


def test_a_code_among_strata(tidy, answered):
    tidy["sex"] = np.resize([1, 2, 2, 1, 1, 99], 60)
    found = answered(tidy, "count 99 as missing", strata="sex", **BY_ARM)
    assert "within each sex (1 and 2)" in found.paragraph


def test_one_value_in_other_units(tidy, answered):
    tidy.loc[7, "sbp"] *= 100
    assert "from 59 obs" in answered(tidy, f"count {tidy.sbp[7]:g} as missing", **BY_ARM).paragraph


def test_a_category_that_means_unknown(tidy, answered):
    roles = {"design": "regression", "outcome": "sbp", "predictors": ["arm", "diabetes"]}
    known = tidy.index % 7 > 0
    coded = tidy.assign(diabetes=tidy.diabetes.where(known, "Unknown"))
    assert_same(
        answered(coded, "count 'Unknown' as missing", **roles), answered(tidy[known], **roles)
    )
    assert "from 60 " in answered(coded, "keep 'Unknown' as data", **roles).paragraph


def test_zeros_far_below_the_rest(tidy, answered):
    tidy["sbp"] = np.r_[0, 0, np.linspace(69, 147, 58).round()]
    assert_same(answered(tidy, "count 0 as missing", **BY_ARM), answered(tidy[2:], **BY_ARM))


@pytest.mark.parametrize("slips", [[14], [-130, -128], [-0.3, 645.7]])
def test_slips_far_from_a_compact_sample(tidy, answered, slips):
    tidy.loc[60 - len(slips) :, "sbp"] = slips
    found = answered(tidy, f"count {' and '.join(map(str, slips))} as missing", **BY_ARM)
    assert_same(found, answered(tidy[: -len(slips)], **BY_ARM))


def test_a_long_tail_is_not_a_slip(tidy, answered):
    tidy["sbp"] = np.r_[np.linspace(-1, 1, 40), np.linspace(-8, 12, 19), 19]
    assert answered(tidy, **BY_ARM).result.estimate != 0


def test_an_outcome_in_two_units(tidy, answered):
    tidy["unit"] = np.where(tidy.index % 3, "mmHg", "kPa")
    tidy["crp in"] = np.where(tidy.index % 2, "mg/L", "mg/dL")  # these say nothing of sbp
    mixed = tidy.assign(sbp=tidy.sbp.where(tidy.unit == "mmHg", tidy.sbp / 7.5))
    with pytest.raises(Question, match="'unit' holds 'kPa' and 'mmHg'"):
        answered(mixed, **BY_ARM)
    answered(tidy, **BY_ARM)


def test_no_is_not_offered_as_a_code_for_missing(tidy, answered):
    tidy.loc[:3, "died"] = "Not recorded"
    with pytest.raises(Question) as asked:
        answered(tidy, **BY_ARM | {"outcome": "died"})
    assert [*asked.value.choices] == ["count 'Not recorded' as missing"]


def test_zeros_below_values_that_vary_widely(tidy, answered):
    tidy["sbp"] = np.r_[0, 0, 0, 40, np.linspace(62, 98, 55).round(1), 120]
    roles = BY_ARM | {"reference": "placebo"}
    assert_same(answered(tidy, "count 0 as missing", **roles), answered(tidy[3:], **roles))


@pytest.mark.parametrize("word", ["Not asked", "Not stated", "not documented", "TBC"])
def test_other_ways_to_say_unknown(tidy, answered, word):
    tidy.loc[:5, "diabetes"] = word
    with pytest.raises(Question, match=f"'{word}'. Is that a category"):
        answered(tidy, design="regression", outcome="sbp", predictors=["diabetes"])


def test_a_predictor_that_may_be_codes(tidy, answered):
    tidy["smoker"] = np.resize([0, 1, 2, 1, 0], 60)
    roles = {"design": "regression", "outcome": "sbp", "predictors": ["smoker"]}
    known = answered(tidy, "count 2 as missing", **roles)
    assert_same(known, answered(tidy[tidy.smoker < 2], **roles))
    assert "smoker: 2 against 0" in answered(tidy, "take them for categories", **roles).paragraph
    assert "smoker was" in answered(tidy, "take it for a quantity", **roles).paragraph


def test_a_third_answer_beside_yes_and_no_in_any_language(tidy, answered):
    tidy["diabetes"] = np.resize(["ja", "nein", "ja", "nein", "offen"], 60)
    with pytest.raises(Question, match=r"'offen'\. Is that a category"):
        answered(tidy, design="regression", outcome="sbp", predictors=["diabetes"])


def test_a_category_whose_code_stands_apart(tidy, tmp_path):
    tidy["smoker"] = np.resize([1.0, 2, 3, 1, 9], 60)
    labels = {"smoker": {1: "nooit", 2: "vroeger", 3: "nu", 9: "leeg"}}
    pyreadstat.write_sav(tidy, tmp_path / "trial.sav", variable_value_labels=labels)
    with pytest.raises(Question, match=r"'leeg'\. Is that a category"):
        prepare(tmp_path / "trial.sav", "regression", outcome="sbp", predictors=["smoker"])


@pytest.mark.parametrize("n_small", [8, 15, 45])
def test_many_values_in_another_unit(tidy, answered, n_small):
    mixed = tidy.assign(sbp=tidy.sbp.where(tidy.index >= n_small, (tidy.sbp / 100).round(3)))
    found = answered(mixed, "multiply the smaller by 100, if that is exact", **BY_ARM)
    assert_same(found, answered(tidy, **BY_ARM))
    assert "from 60 " in answered(mixed, "take the numbers as they are", **BY_ARM).paragraph


def test_a_large_effect_is_no_other_unit(tidy, answered):
    tidy.loc[tidy.arm == "drug", "sbp"] /= 20
    assert answered(tidy, **BY_ARM).pvalue < 0.001


@pytest.mark.parametrize("is_in_header", [False, True])
def test_a_code_among_real_values_that_the_file_explains(tidy, answered, is_in_header):
    tidy["sbp"] = np.arange(60) + 70
    tidy.loc[0, "key (99=unknown)" if is_in_header else "key"] = (
        None if is_in_header else "99=unknown"
    )
    assert "from 59 obs" in answered(tidy, "count 99 as missing", **BY_ARM).paragraph


@pytest.mark.parametrize(("step", "n_steps", "hint"), [(0.1, 7, "weeks"), (0.01, 60, "minutes")])
def test_decimals_that_are_days_or_minutes(tidy, answered, step, n_steps, hint):
    rng = np.random.default_rng(0)
    tidy["sbp"] = (rng.integers(30, 41, 60) + step * rng.integers(n_steps, size=60)).round(2)
    with pytest.raises(Question, match=hint):
        answered(tidy, **BY_ARM)
    assert "from 60 " in answered(tidy, "take the numbers as they are", **BY_ARM).paragraph


@pytest.mark.parametrize("slips", [[-45519, -45515], [-204, -200]])
def test_slips_beyond_values_that_are_merely_low(tidy, answered, slips):
    tidy["sbp"] = [*slips, 1, *np.resize([6, 7, 7, 8, 7, 6, 9, 5, 11], 57)]
    found = answered(tidy, f"count {slips[0]} and {slips[1]} as missing", **BY_ARM)
    assert_same(found, answered(tidy[2:], **BY_ARM))


def test_any_explained_value_that_lies_apart(tidy, answered):
    tidy["sbp (200 = not detected)"] = [200, 200, *np.linspace(100, 170, 58).round()]
    roles = BY_ARM | {"outcome": "sbp (200 = not detected)"}
    assert "from 58 obs" in answered(tidy, "count 200 as missing", **roles).paragraph


def test_blank_wells_are_no_group(tidy, answered):
    tidy.loc[:3, "arm"] = "Blank"
    found = answered(tidy, "leave out 'Blank'", **BY_ARM | {"design": "several groups"})
    assert "after excluding 4 rows in other groups" in found.paragraph


def test_quarters_of_an_hour(tidy, answered):
    tidy["sleep"] = 6 + tidy.id % 3 + tidy.id % 4 * 0.15
    with pytest.raises(ValueError, match="45 minutes"):
        answered(tidy, design="one sample", outcome="sleep")


def test_pounds_among_kilograms_are_pointed_out(tidy, answered):
    tidy["kg"] = np.linspace(50, 100, 60).round()
    assert answered(tidy, design="one sample", outcome="kg").cautions == []
    tidy["ill"] = (tidy.id <= 15).astype(int)
    assert answered(tidy, design="one sample", outcome="ill", independent=True).cautions == []
    tidy.loc[:3, "kg"] = [139, 153, 181, 198]
    (caution,) = answered(tidy, design="one sample", outcome="kg").cautions
    assert "the rest: 139, 153, 181 and 198." in caution


def test_the_paragraph_tells_of_a_limit_that_was_replaced(tidy, answered):
    tidy["sbp"] = ["<80", *tidy.sbp[1:]]
    found = answered(tidy, reading={"replace": [("sbp", "<80", 4)]}, **BY_ARM)
    assert "In sbp, <80 was replaced by 4." in found.paragraph


def test_a_few_doses_in_grams(tidy, answered):
    tidy["dose"] = [0.5, 1, 0.75, 1, *[500, 750, 1000, 2000] * 14]
    roles = {"design": "regression", "outcome": "sbp", "predictors": ["dose"]}
    found = answered(tidy, "multiply the smaller by 1,000, if that is exact", **roles)
    assert "dose: numbers from 500 to 2000" in repr(found)


def test_none_may_be_zero(tidy, answered):
    tidy["errors"] = ["None", 1, 2, 3] * 15
    found = answered(tidy, "read 'None' as 0", design="one sample", outcome="errors")
    assert found.result.estimate == 1.5


def test_weeks_and_days_are_not_categories_unasked(tidy, answered):
    tidy["gestation"] = [f"{38 + row % 3}+{row % 4}" for row in range(60)]
    roles = {"design": "regression", "outcome": "sbp", "predictors": ["gestation"]}
    with pytest.raises(ValueError, match="12 labels, such as '38"):
        answered(tidy, **roles)
    assert "gestation: 38+1 against 38+0" in repr(
        answered(tidy, "take them for categories", **roles)
    )


def test_a_decimal_point_can_be_put_back(tidy, answered):
    tidy.loc[0, "sbp"] = 131.2
    slipped = tidy.assign(sbp=[1312, *tidy.sbp[1:]])
    found = answered(slipped, "read 1312 as 131.2, if the records say so", **BY_ARM)
    assert_same(found, answered(tidy, **BY_ARM))


def test_a_small_group_that_varies_widely_is_no_slip():
    rng = np.random.default_rng(0)
    for _ in range(200):
        wide = 4 * stats.norm.ppf((np.arange(40) + 0.5) / 40)
        values = rng.uniform(-2.4, 2.4, 400) + 5 * (rng.random(400) < 0.25)
        values[:40] += wide + 1
        assert beyond_a_gap(values) == []


def test_an_id_that_comes_again_without_its_zero(tidy, answered):
    tidy["id"] = [f"P{number:03}" for number in tidy.id]
    again = pd.concat([tidy, tidy[9:10].assign(id="P10", sbp=133.0)])
    found = answered(again, "keep only the first row of each", **BY_ARM)
    assert_same(found, answered(tidy, **BY_ARM))

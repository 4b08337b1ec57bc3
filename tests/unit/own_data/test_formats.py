"""Workbooks saved by LibreOffice 7.4, and the files of SPSS, Stata and SAS.

password.xlsx is libreoffice.xlsx encrypted by msoffcrypto-tool. Every password is "example".
"""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import helpers as hp
from tests.unit.own_data import FILES


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_with_formulas_merges_and_hidden_rows(suffix):
    path = FILES / f"libreoffice.{suffix}"
    with pytest.raises(ValueError, match=r"hidden: 6 and 7\. Pass skip_rows=\[6, 7]"):
        hp.read_table(path)
    with pytest.raises(ValueError, match=r"Row 13 .* label of a summary"):
        hp.read_table(path, keep_rows=[6, 7])
    table = hp.read_table(path, keep_rows=[6, 7], skip_rows=[13, 14])
    assert table.arm.tolist() == ["drug"] * 4 + ["placebo"] * 4
    assert table.change.tolist() == [-8, -5, -11, -2, 1, -3, 0, 4]
    assert table.ratio.isna().tolist() == [False] * 6 + [True, False]  # a division by zero
    assert len(hp.read_table(path, skip_rows=[6, 7, 13, 14])) == 6


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_password_is_named(suffix):
    with pytest.raises(ValueError, match="protected by a password"):
        hp.read_table(FILES / f"password.{suffix}")


CODED = pd.DataFrame({"arm": [1, 2, 1, 9], "pain": [0, 4, 99, 10], "site": list("abba")})
LABELS = {"arm": {1: "drug", 2: "placebo", 9: "unknown"}, "pain": {0: "none", 10: "worst"}}


def test_spss_labels_and_missing_codes(tmp_path):
    path = tmp_path / "trial.sav"
    codes = {"arm": [9], "pain": [{"lo": 90, "hi": 99}]}
    pyreadstat.write_sav(CODED, path, variable_value_labels=LABELS, missing_ranges=codes)
    assert hp.read_table(path).fillna({"arm": "", "pain": -1}).to_dict("list") == {
        "arm": ["drug", "placebo", "drug", ""],
        "pain": [0, 4, -1, 10],
        "site": list("abba"),
    }
    assert hp.read_table(path, value_labels=False).arm.sum() == 4


def test_stata_labels_and_missing_codes(tmp_path):
    path = tmp_path / "trial.dta"
    coded = CODED.assign(pain=np.array([0, 4, "a", 10], object))
    pyreadstat.write_dta(
        coded, path, variable_value_labels=LABELS, missing_user_values={"pain": ["a"]}
    )
    table = hp.read_table(path)
    assert table.arm.tolist() == ["drug", "placebo", "drug", "unknown"]
    assert table.pain.fillna(-1).tolist() == [0, 4, -1, 10]


def test_a_sas_transport_file(tmp_path):
    pyreadstat.write_xport(CODED, tmp_path / "trial.xpt")
    pd.testing.assert_frame_equal(hp.read_table(tmp_path / "trial.xpt"), CODED)


@pytest.mark.parametrize("suffix", ["sav", "dta", "sas7bdat", "xpt", "xlsx", "xls", "ods"])
def test_a_damaged_file_is_named(read, suffix):
    with pytest.raises(ValueError, match=f"data.{suffix} can't be"):
        read("x,y\n1,2\n", name=f"data.{suffix}")

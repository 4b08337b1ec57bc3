"""Workbooks saved by LibreOffice 7.4, and the files of SPSS, Stata and SAS.

password.xlsx is libreoffice.xlsx encrypted by msoffcrypto-tool. Every password is "example".
"""

import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import helpers as hp
from tests.unit.own_data import FILES


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_with_formulas_merges_and_hidden_rows(suffix):
    path = FILES / f"libreoffice.{suffix}"
    with pytest.raises(ValueError, match=r"are hidden: 6 and 7\. Pass skip_rows=\[6, 7]"):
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


@pytest.mark.parametrize(
    ("name", "options", "column", "values"),
    [
        ("text_codes.sav", {}, "patient", ["1.1", "1.10", "1.2", "1.20"]),
        ("long_ids.csv", {}, "id", ["900000000000000011", "900000000000000012"]),
        ("blank_labels.sav", {}, "pain", [1, 2, 3, 4]),
        ("float_code.dta", {"missing": [99.9]}, "temp", [36.6, 37.2, 38.1]),
        ("code_with_decimals.csv", {"missing": [999]}, "BMD vorher", [0.83, 0.806, 0.892]),
        ("date_formats.dta", {}, "month", ["2020-01-01", "2020-02-01"]),
        ("latin1.dta", {"encoding": "cp1252"}, "town", ["Zürich", "Bern"]),
    ],
)
def test_what_a_file_declares_is_kept(name, options, column, values):
    found = hp.read_table(FILES / name, **options)[column].dropna().tolist()
    assert found[: len(values)] == values
    assert not set(found) & set(options.get("missing", []))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("far_date.dta", "no date"), ("latin1.dta", "`encoding`"), ("weight_by.sav", "weighted by")],
)
def test_what_cannot_be_honoured_is_refused_with_its_cause(name, cause):
    with pytest.raises(ValueError, match=cause):
        hp.read_table(FILES / name)


def test_a_stray_cell_that_breaks_the_limit_is_named(tmp_path):
    path = tmp_path / "far.xlsx"
    with zipfile.ZipFile(FILES / "wide.xlsx") as source, zipfile.ZipFile(path, "w") as target:
        stray = b'<row r="5000"><c r="XFD5000"><v>1</v></c></row></sheetData>'
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"</sheetData>", stray))
    with pytest.raises(ValueError, match=r"limit is 10,000,000.*XFD5000"):
        hp.read_table(path)


@pytest.mark.parametrize(
    "mend", [{"replace": [("arm", 22, 2)]}, {"replace": [("arm", 22, "B")]}, {"missing": [22]}]
)
def test_labels_return_once_a_slip_is_mended(tmp_path, mend):
    path = tmp_path / "trial.sav"
    labels = {"arm": {1: "A", 2: "B"}}
    pyreadstat.write_sav(pd.DataFrame({"arm": [1, 2, 1, 22]}), path, variable_value_labels=labels)
    assert set(hp.read_table(path, **mend).arm.dropna()) == {"A", "B"}

"""Files as people really save them."""

import numpy as np
import pandas as pd
import pytest

import helpers as hp
from helpers.core.datasets import COURSE_ROOT
from helpers.own_data.questions import Question
from tests.unit.own_data import FILES

CLEAN = pd.DataFrame(
    {
        "âge (années)": [31, 45, 52, 28],
        "dose": ["None", "Low", "High", "Low"],
        "y": [4.17, -5.58, 1234.5, 6.0],
    }
)
COMMAS = CLEAN.to_csv(index=False, lineterminator="\n")
SEMICOLONS = CLEAN.to_csv(index=False, sep=";", decimal=",", lineterminator="\n")
TABS = CLEAN.to_csv(index=False, sep="\t", lineterminator="\n")


UNTIDY = {
    "clean": lambda text, _: text,
    "windows line ends": lambda text, _: text.replace("\n", "\r\n"),
    "old mac line ends": lambda text, _: text.replace("\n", "\r"),
    "padded title": lambda text, mark: f"Trial results{mark * 2}\n{mark * 2}\n{text}",
    "title with punctuation": lambda text, _: f"Ward 4, spring; final\n\n{text}",
    "title with no gap": lambda text, _: f"Trial results\n{text}",
    "notes above": lambda text, mark: f"Site{mark}Leeds\nYear{mark}2024\n\n{text}",
    "empty rows": lambda text, mark: text.replace("\n", f"\n\n{mark * 2}\n  \n"),
    "stray spaces": lambda text, mark: text.replace(mark, f" {mark} ").replace("\n", " \n"),
    "trailing separators": lambda text, mark: text.replace("\n", f"{mark}\n"),
    "trailing separators below the header": lambda text, mark: text.replace(
        "\n", f"{mark}\n"
    ).replace(f"y{mark}", "y"),
    "empty first column": lambda text, mark: mark + text.replace("\n", f"\n{mark}"),
    "excel's hint": lambda text, mark: f"sep={mark}\n{text}",
    "typographic minus": lambda text, _: text.replace("-", "−"),
}


@pytest.mark.parametrize("untidy", UNTIDY)
@pytest.mark.parametrize(("text", "mark"), [(COMMAS, ","), (SEMICOLONS, ";"), (TABS, "\t")])
def test_an_untidy_file_gives_the_clean_table(read, untidy, text, mark):
    pd.testing.assert_frame_equal(read(UNTIDY[untidy](text, mark)), CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings(read, encoding):
    pd.testing.assert_frame_equal(read(SEMICOLONS, encoding), CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.to_csv(index=False, decimal=","),
        CLEAN.to_csv(index=False, quoting=1),
        CLEAN.to_csv(index=False, sep="\t", decimal=","),
        SEMICOLONS.replace("1234,5", "1.234,5"),
        SEMICOLONS.replace("1234,5", "1\u00a0234,5"),
        COMMAS.replace("1234.5", '"1,234.5"'),
        CLEAN.to_csv(index=False, sep=" ").replace(" -", "   -"),
    ],
)
def test_spellings_of_numbers(read, text):
    pd.testing.assert_frame_equal(read(text, name="data.txt"), CLEAN)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("weight\n4,17\n5,58\n", "weight"),
        ("weight\n4.17\n5.58\n", "weight"),
        ("birth weight\n4,17\n\n5,58", "birth weight"),
        ("Trial, final\n\nweight\n4,17\n5,58\n", "weight"),
        ("weight;\n4,17;\n5,58;\n", "weight"),
        ("weight,\n4.17,\n5.58,\n", "weight"),
        ('"weight, kg"\n"4,17"\n"5,58"\n', "weight, kg"),
        ('"weight, kg"\n4,17\n5,58\n', "weight, kg"),
        ("4.17\n5.58\n", "column 1"),
        ("4,17;\n5,58;\n", "column 1"),
    ],
)
@pytest.mark.parametrize("suffix", ["csv", "txt"])
def test_one_column(read, text, name, suffix):
    assert read(text, name=f"data.{suffix}").to_dict("list") == {name: [4.17, 5.58]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,y\n4,17\n5,58\n", {"x": [4, 5], "y": [17, 58]}),
        ("dose,y\nNone,1\nLow,5\n", {"dose": ["None", "Low"], "y": [1, 5]}),
        (",y\n0,1.5\n1,2.5\n", {"column 1": [0, 1], "y": [1.5, 2.5]}),
        ("id,2019,2020\n1,3,4\n2,5,6\n", {"id": [1, 2], "2019": [3, 5], "2020": [4, 6]}),
        ("a,1\na,2\nb,3\n", {"column 1": ["a", "a", "b"], "column 2": [1, 2, 3]}),
        ("x,y\nlost,1\n2,3\n4,5\n", {"x": ["lost", "2", "4"], "y": [1, 3, 5]}),
        ("ok,y\nTRUE,1\nFALSE,2\n", {"ok": [True, False], "y": [1, 2]}),
        ("x,y\n1.234,1\n5.678,2\n", {"x": [1.234, 5.678], "y": [1, 2]}),
        ("x;y\n1,234;0,5\n5,678;2\n", {"x": [1.234, 5.678], "y": [0.5, 2]}),
    ],
)
def test_small_tables(read, text, expected):
    assert read(text).to_dict("list") == expected


@pytest.mark.parametrize(
    ("text", "remedy", "options", "last_column"),
    [
        ("4,17\n5,58\n", "decimal=','", {"decimal": ","}, [4.17, 5.58]),
        ("4,17\n5,58\n", "delimiter=','", {"delimiter": ","}, [17, 58]),
        ("x;y\n1;1.234\n2;5.678\n", "decimal=", {"decimal": ","}, [1234, 5678]),
        ('x,y\n1,"1,234"\n2,"5,678"\n', "decimal=", {"decimal": "."}, [1234, 5678]),
        ("Trial\nweight\n4.1\n5.2\n", "header=2", {"header": 2}, [4.1, 5.2]),
        ("site,2019\nA,3\nB,5\n", "header=1", {"header": 1}, [3, 5]),
        ("id,y\na,1\nb,2\nTotal,3\n", r"skip_rows=\[4]", {"n_rows": 2}, [1, 2]),
        ("id,y\na,1\nb,2\nSource: ward\n", "Line 4", {"skip_rows": [4]}, [1, 2]),
        ("id;arm\n1;a;4\n2;a;5\n", "row_names=False", {"row_names": False}, [4, 5]),
        ("x,x\n1,2\n", r"header=\[1]", {"header": [1]}, [2]),
        ("Year,2024\nWard,4\n\nx,y\n1,2\n3,4\n5,6\n", "two tables", {"header": 4}, [2, 4, 6]),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(
    read, text, remedy, options, last_column
):
    with pytest.raises(ValueError, match=remedy):
        read(text)
    assert read(text, **options).iloc[:, -1].tolist() == last_column


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x,y\n", "no rows"),
        ("x,x\n1,2\n", "Two columns"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "Line 3"),
        ('x,y\n1,"open\n2,b\n', "Line 2.*quotation"),
        ("x,y\n1,\0\n2,3\n4,5\n6,7\n", "isn't plain text"),
    ],
)
def test_a_broken_file_names_the_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


def test_text_among_numbers_is_named_where_it_is_used(read):
    table = read("x;y\n1;4,17\n2;<0,5\n3;5,58\n4;6,1\n")
    for analyse in (
        lambda: hp.bootstrap(table.y, statistic=np.mean),
        lambda: hp.bootstrap_regression("x ~ y", table),
    ):
        with pytest.raises(ValueError, match="column 'y' holds '<0,5' at row 1"):
            analyse()


def test_missing_numbers(read):
    assert read("x,y\n1,NA\n2,\n3,n/a\n4,5\n5,6\n").y.isna().tolist() == [True] * 3 + [False] * 2


def test_workbooks(tmp_path):
    path = tmp_path / "book.XLSX"
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.DataFrame({"About": ["Read me"]}).to_excel(book, sheet_name="Notes", index=False)
        CLEAN.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=1)
        book.sheets["Data"]["A1"] = "Trial results"
    pd.testing.assert_frame_equal(hp.read_table(path), CLEAN)
    with pd.ExcelWriter(path, engine="openpyxl", mode="a") as book:
        pd.DataFrame({"z": [1.234, 5.678]}).to_excel(book, sheet_name="More", index=False)
    with pytest.raises(ValueError, match="sheet='Data'"):
        hp.read_table(path)
    assert hp.read_table(path, sheet="More", decimal=",").z.tolist() == [1.234, 5.678]


def answers(read_it):
    """The table that each answer to the reader's question gives."""
    with pytest.raises(Question) as asked:
        read_it()
    return [read_it(**settings) for settings in asked.value.choices.values()]


def from_file(name):
    return lambda **options: hp.read_table(FILES / name, **options)


def test_two_tables_can_each_be_read():
    with pytest.raises(Question, match="two tables") as asked:
        hp.read_table(FILES / "summary_then_raw.csv")
    lower, upper, _ = asked.value.choices.values()
    read = from_file("summary_then_raw.csv")
    assert read(**lower).to_dict("list") == {"WT": [5, 6, 4, 7], "KO": [8, 9, 10, 9]}
    assert read(**upper).to_dict("list") == {"group": ["WT", "KO"], "n": [4, 4], "mean": [5.5, 9]}


def test_group_names_over_several_columns_are_not_dropped(read):
    spread, _ = answers(from_file("sparse_header.csv"))
    assert list(spread) == ["WT 1", "WT 2", "WT 3", "KO 1", "KO 2", "KO 3"]
    spread, _ = answers(lambda **o: read("day,WT,,KO,\n1,4,5,6,7\n2,5,3,8,9\n", **o))
    assert list(spread) == ["day", "WT 1", "WT 2", "KO 1", "KO 2"]


def test_a_header_of_two_rows_is_joined(read):
    names = ["COLD Control", "COLD Vit E", "WARM Control", "WARM Vit E"]
    assert list(hp.read_table(FILES / "two_row_header.csv")) == names
    table = read("id,COLD,,WARM,\n,Control,Vit E,Control,Vit E\n1,4,5,6,7\n2,5,3,8,9\n")
    assert list(table) == ["id", *names]
    with_units = "age,weight\nyears,kg\n31,70\n45,82\n"
    with pytest.raises(Question, match=r"header=\[1, 2] to join"):
        read(with_units)
    joined = read(with_units, header=[1, 2])
    assert joined.to_dict("list") == {"age years": [31, 45], "weight kg": [70, 82]}


def test_the_row_names_of_r_get_a_column(read):
    expected = {"column 1": [1, 2, 3], "arm": ["drug", "drug", "placebo"], "y": [4.5, 5.5, 7]}
    assert hp.read_table(FILES / "r_write_table.txt").to_dict("list") == expected
    unquoted = "arm\ty\n1\tdrug\t4.5\n2\tdrug\t5.5\n3\tplacebo\t7\n"
    assert answers(lambda **o: read(unquoted, **o))[0].to_dict("list") == expected


@pytest.mark.parametrize("error", ["#DIV/0!", "#WERT!", "#¡VALOR!", "#NAME?", "#NV", "Err:502"])
def test_a_formula_that_failed_is_missing_even_in_the_first_row(read, error):
    text = (FILES / "first_row_error.csv").read_text().replace("#DIV/0!", error)
    assert read(text).days.fillna(0).tolist() == [0, 12, 9, 14]


def test_a_word_in_the_first_row_does_not_make_it_a_header(read):
    table = read("arm,days\ndrug,lost\ndrug,12\nplacebo,9\nplacebo,14\n", missing=["lost"])
    assert table.days.fillna(0).tolist() == [0, 12, 9, 14]


@pytest.mark.parametrize(("name", "column"), [("r_na_label", "sex"), ("r_na_outcome", "relapse")])
def test_na_among_words_is_asked_about(name, column):
    as_missing, as_label = answers(from_file(f"{name}.csv"))
    assert (as_missing[column].nunique(), as_label[column].nunique()) == (2, 3)


def test_na_among_words_is_missing_if_it_is_among_numbers_too(read):
    assert read("sex,y\nF,1\nNA,5\nM,NA\nF,3\n").isna().sum().tolist() == [1, 1]


@pytest.mark.parametrize("missing", [[999, ("age", 99)], {"age": 99, "kg": [999]}])
def test_codes_for_missing(read, missing):
    table = read("age;kg\n99;99\n45;999,0\n52;71,5\n", missing=missing)
    assert table.fillna(0).to_dict("list") == {"age": [0, 45, 52], "kg": [99, 0, 71.5]}


def test_labels_that_look_the_same_are_the_same(read):
    assert hp.read_table(FILES / "nfd_label.csv").site.nunique() == 2
    text = "arm,y\nlow dose,1\nlow\u00a0dose,5\nlow  dose\u200b,2\n"
    assert read(text).arm.nunique() == 1


def test_merged_cells_belong_to_each_of_their_rows(tmp_path):
    table = pd.DataFrame({"patient": list("aabb"), "visit": [1, 2, 1, 2], "y": [4, 5, 6, 8]})
    table.set_index(["patient", "visit"]).to_excel(tmp_path / "merged.xlsx", merge_cells=True)
    pd.testing.assert_frame_equal(hp.read_table(tmp_path / "merged.xlsx"), table)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(500 * 10**6)
    with pytest.raises(ValueError, match="limit is 500 MB"):
        hp.read_table(tmp_path / "big.csv")


@pytest.mark.parametrize("path", sorted((COURSE_ROOT / "data").glob("*.csv")), ids=lambda p: p.stem)
def test_the_course_data_read_the_same_from_anywhere(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.testing.assert_frame_equal(hp.read_table(path), hp.load_data(path.stem))


@pytest.mark.parametrize("skipped", [[], [6]])
def test_a_second_table_is_matched_by_its_names(read, skipped):
    text = "id,pre,post\n1,9,4\n2,8,5\n3,7,3\n\nid,post,pre\n4,2,6\n5,1,9\n"
    assert read(text, skip_rows=skipped).pre.tolist() == [9, 8, 7, 6, 9]


def test_a_second_table_with_other_columns_is_not_joined_by_position(read):
    text = "id,pre,post\n1,9,4\n2,8,5\n3,7,3\n\nid,post,age\n4,2,60\n5,1,90\n"
    with pytest.raises(ValueError, match="same columns, in the same order"):
        read(text, skip_rows=[6])
    assert len(read(text, skip_rows=[6, 7, 8])) == len(read(text, header=1, n_rows=3)) == 3


def test_a_second_header_is_no_case(tmp_path):
    path = tmp_path / "two.csv"
    path.write_text("id,pre,post\n1,9,4\n2,8,5\n3,7,3\n\nNr,vor,nach\n4,6,2\n5,9,1\n")
    with pytest.raises(ValueError, match="two tables") as asked:
        hp.read_table(path)
    reading = asked.value.choices["read them as one, column under column"]
    found = hp.analyse(path, "pairs", outcome="pre", second="post", reading=reading)
    assert "from 5 pairs." in found.paragraph


def test_a_small_table_at_the_side_may_repeat_the_names(read):
    assert len(read("id,arm,y,,,\n1,a,4,,,\n2,b,6,,arm,y\n3,a,5,,,\n4,b,9,,,\n", header=1)) == 4


def test_a_point_among_hundreds_may_mark_thousands(read):
    text = "id|y\n1|874\n2|1.185\n3|998\n4|1.020\n"
    with pytest.raises(ValueError, match="decimal or a number of thousands"):
        read(text)
    assert read(text, decimal=",").y.tolist() == [874, 1185, 998, 1020]


@pytest.mark.filterwarnings("error")
def test_a_code_may_be_named_twice(read):
    assert read("id,y\n1,4\n2,999\n3,5\n", missing=[999, "999"]).y.count() == 2

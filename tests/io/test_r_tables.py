import gzip
import os
import subprocess
from decimal import Decimal, localcontext

import numpy as np
import pandas as pd
import pytest

import statclust as sc
from statclust._rformat._cells import axis_labels, r_type
from statclust.io._rdata.objects import parse_file
from statclust.io._read_table import columns, fields
from statclust.io._read_table.numbers import r_double
from tests.reference import assert_equal, assert_same_text, each_case, load, python_names

TABLES = "files/tables"


def read(case):
    arguments = python_names(case["arguments"])
    for name, value in arguments.items():
        if isinstance(value, pd.Series):
            arguments[name] = value.tolist() if value.index.dtype.kind == "i" else value.to_dict()
    if case.name == "table-named_class":
        arguments["col_classes"] = case.raw("arguments")["colClasses"].to_dict()
    return getattr(sc, case["fun"].replace(".", "_"))(text=case["text"], **arguments)


def values(column):
    return column.astype(object).where(column.notna(), None).tolist()


@pytest.mark.parity("read_table", "With `read_csv`: names, types, values and text", "Equal")
@each_case(TABLES, ("table", "random"))
def test_reading(case):
    if case.error:
        with pytest.raises(sc.StatclustError):
            read(case)
        return
    ours, rs = read(case), case.value
    assert (list(ours.columns), axis_labels(ours.index)) == (
        list(rs.columns),
        axis_labels(rs.index),
    )
    for name, column in rs.items():
        assert (r_type(ours[name]), values(ours[name])) == (r_type(column), values(column))
    assert_same_text(sc.rformat(ours), case.text)


def test_numbers_have_rs_last_bit():
    case = load(TABLES)["last_bit"]
    assert (case["words"].map(float) != case.value).sum() > 3
    assert_equal(sc.read_table(text=case["words"].tolist())["V1"], case.value)


def test_pairs_of_doubles_and_whole_numbers_read_alike():
    rng = np.random.default_rng(0)
    numbers = rng.uniform(1, 10, 3000) * 10.0 ** rng.integers(-30, 30, 3000)
    numbers[::3] *= 10.0 ** rng.integers(-260, 260, 1000)
    numbers[1::30] = np.nextafter(2.0 ** rng.integers(-60, 60, 100), 0)
    with localcontext(prec=60):
        halfway = [Decimal(x) + Decimal(np.spacing(x)) / 2 for x in numbers]
    words = [f"{x:.{digits}e}" for x in halfway for digits in (16, 18, 19, 30)]
    words += [f"{-x:.22f}" for x in halfway] + ["0e999", "-0.0", "1e" + "9" * 30, "1" + "0" * 400]
    one_by_one = np.array([r_double(word) for word in words])
    assert (one_by_one != np.array([float(word) for word in words])).sum() > 1000
    assert sc.read_table(text=words)["V1"].to_numpy().tobytes() == one_by_one.tobytes()


@each_case(TABLES, "table")
def test_reading_in_many_parts(case, monkeypatch):
    monkeypatch.setattr(fields, "_BYTES_AT_ONCE", 2)
    monkeypatch.setattr(columns, "_CELLS_AT_ONCE", 3)
    test_reading(case)


@pytest.mark.parametrize(
    ("write", "read", "options"),
    [
        ("write.csv(x, f)", "read.csv(f)", {"sep": ","}),
        ("write.csv2(x, f, eol = '\\r\\n')", "read.csv2(f)", {"sep": ";", "dec": ","}),
        ("write.table(x, f)", "read.table(f)", {}),
    ],
)
def test_a_long_file_that_r_wrote(rscript, tmp_path, write, read, options):
    script = f"""
        set.seed(1); n <- 30000; f <- "a.txt"
        x <- data.frame(
          matrix(rnorm(6 * n) * 10^sample(-20:20, 6 * n, TRUE), n), short = round(rnorm(n), 2),
          k = sample(c(1:5, NA), n, TRUE), ok = sample(c(TRUE, FALSE, NA), n, TRUE),
          word = sample(c("a, b; c", "\\"x\\" #", "it's", "\\u5317\\u4eac", "", NA), n, TRUE),
          row.names = paste("case", 1:n)
        )
        {write}; saveRDS({read}, "a.rds")
    """
    (tmp_path / "a.R").write_text(script)
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    subprocess.run([rscript, "a.R"], cwd=tmp_path, check=True, env=environment)
    pd.testing.assert_frame_equal(
        sc.read_table(tmp_path / "a.txt", header=True, **options).astype({"k": float}),
        parse_file(tmp_path / "a.rds").value(),
        check_exact=True,
    )


def test_a_quoted_header_of_many_names():
    header = ",".join(f'"gene {j % 5000}"' for j in range(13_000))
    read = sc.read_csv(text=[header, ",".join(map(str, range(13_000)))])
    assert read.iloc[0].tolist() == list(range(13_000))
    assert read.columns.is_unique and read.columns[0] == "gene.0"


def test_stated_dates():
    read = sc.read_csv(text="a,b\n2024-02-29,1\n 1850/1/2,2\n,3", col_classes={"a": "Date"})
    assert read["a"].tolist() == [pd.Timestamp("2024-02-29"), pd.Timestamp("1850-01-02"), pd.NaT]


def test_a_compressed_file(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"a,b\r\n1,x\r\n"))
    assert sc.read_csv(tmp_path / "a.csv.gz").to_dict("list") == {"a": [1], "b": ["x"]}


def test_a_file_with_a_mark_and_windows_line_ends(tmp_path):
    (tmp_path / "a.csv").write_bytes("\ufeff名,x\r\n甲,1\r\n".encode())
    (tmp_path / "b.csv").write_bytes("名,x\n甲,1\n".encode("gbk"))
    pd.testing.assert_frame_equal(
        sc.read_csv(tmp_path / "a.csv"), sc.read_csv(tmp_path / "b.csv", file_encoding="GBK")
    )
    with pytest.raises(sc.StatclustError, match="file_encoding="):
        sc.read_csv(tmp_path / "b.csv")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ('a,b\n1,"x\n2,y', {}, "Line 2 opens a quotation"),
        ("a,b" + "\n1,2" * 5 + "\n1,2,3", {}, "Line 7 has 3 fields.*'b'"),
        ("a,b", {"skip": 1}, "no lines to read"),
        ("a,b\n1,2\n3", {"fill": False}, "Line 3 .* before column 'b'"),
        ("a,b\nx,1\nx,2", {"row_names": 1}, "unlike 'x'"),
        ("a,b\n1,2", {"row_names": 0}, "number from 1"),
        ("a,b\n1,2\n3,x", {"col_classes": "numeric"}, "'x' on line 3, in column 'b'"),
        ('a\n"x\ny"\n2020-13-01', {"skip": 1, "col_classes": "Date"}, "on line 4"),
        ("a，b", {"sep": "，"}, "one ASCII character"),
        ("", {}, "no lines"),
    ],
)
def test_errors_name_the_place(text, options, message):
    with pytest.raises(sc.StatclustError, match=message):
        sc.read_csv(text=text, **options)


def test_a_listed_number_is_missing_only_as_it_is_spelt():
    frame = sc.read_csv(text="a\n-99\n-99.0\n-98", na_strings=["-99"])
    np.testing.assert_array_equal(frame["a"], [np.nan, -99, -98])

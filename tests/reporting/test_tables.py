"""Tables and reports as objects, and their text."""

import ast
from pathlib import Path
from string import Formatter

import numpy as np
import pandas as pd
import pytest

import statclust as sc
from statclust._rformat._text import display_width
from statclust.reporting._content import SIG
from statclust.reporting._numbers import spss_number
from statclust.reporting._terms import Term, chinese

NESTED = sc.Table(
    "Fit",
    [[0.8234, 12, 0.0004], [-0.05, 3, np.nan]],
    [("甲组", "x"), ("甲组", "y")],
    [("Test", "r"), ("Test", "df"), Term("Sig.")],
    decimals=[3, 0, "sig"],
    caption="Made up.",
    footnotes=["On the title.", sc.Footnote("On a cell.", [(0, 0)])],
)


@pytest.mark.parametrize(
    ("value", "decimals", "text"),
    [
        *[(0.8234, 3, ".823"), (-0.5, 3, "-.500"), (-0.0001, 3, ".000"), (0, 0, "0")],
        *[(2.675, 2, "2.68"), (0.5, 0, "1"), (0.9996, 3, "1.000"), (1.5e13, 3, "1.500E+13")],
        *[(0.00099, SIG, "<.001"), (0.001, SIG, ".001"), (np.nan, 3, ""), (-np.inf, 3, "-Inf")],
    ],
)
def test_numbers(value, decimals, text):
    assert spss_number(value, decimals) == text


def test_text_in_both_styles():
    assert NESTED.to_text().splitlines() == [
        "Fit(a)",
        "================================",
        "         |     Test      |",
        "         |        r | df |  Sig.",
        "-----+---+----------+----+------",
        "甲组 | x |  .823(b) | 12 | <.001",
        "     | y | -.050    |  3 |",
        "================================",
        "Made up.",
        "a. On the title.",
        "b. On a cell.",
    ]
    lines = NESTED.to_text(style="three-line").splitlines()
    assert sum(set(line) <= set("=-") for line in lines) == 3 and "|" not in "".join(lines)


def test_a_frame_has_the_unrounded_numbers_and_makes_the_same_table_again():
    frame = NESTED.to_frame()
    assert frame.loc[("甲组", "x"), ("Test", "r")] == 0.8234
    assert frame.columns.tolist() == [("Test", "r"), ("Test", "df"), ("Sig.", "")]
    again = sc.Table("Fit", frame)
    assert (again.rows, again.columns) == (NESTED.rows, NESTED.columns)


@pytest.mark.parametrize("width", [40, 100])
def test_a_wide_table_continues_below_and_loses_nothing(width):
    names = [f"很长的变量名称{j}" for j in range(30)]
    values = np.arange(1000, 1090).reshape(3, 30)
    text = sc.Table("宽表", pd.DataFrame(values, ["甲", "bb", "丙丙丙"], names)).to_text(
        width=width
    )
    assert max(map(display_width, text.splitlines())) <= width
    assert all(text.count(str(value)) == 1 for value in values.ravel())
    for panel in text.split("(continued)"):
        assert (
            len({display_width(line.rsplit("|")[0]) for line in panel.splitlines() if "|" in line})
            == 1
        )


def test_reports_join_and_find_tables_in_either_language():
    report = sc.kmo(sc.data("USArrests")).report(language="zh") + NESTED
    assert report.titles[::2] == ["KMO 和巴特利特检验", "Fit"]
    assert report["KMO and Bartlett's Test"] is report["KMO 和巴特利特检验"]
    assert report["Fit"].to_frame().columns[-1] == ("显著性", "")
    assert NESTED.to_frame().columns[-1] == ("Sig.", "")
    with pytest.raises(KeyError, match="Did you mean 'Fit'"):
        report["Fits"]


def test_the_users_words_are_never_translated():
    data = sc.data("USArrests").set_axis(["Mean", "Total", "{}", "Sig."], axis=1)
    table = sc.spss.factor(data).report(language="zh")["Descriptive Statistics"].to_frame()
    assert (table.index.tolist(), table.columns[0]) == (data.columns.tolist(), "平均值")


def test_every_term_is_translated_with_the_same_fields():
    used, constants = set(), set()
    for path in Path(sc.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            constants |= {node.value} if isinstance(node, ast.Constant) else set()
            name = isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1]
            if name in ("Term", "terms", "worded", "by_factor"):
                templates = node.args if name == "terms" else node.args[:1]
                used |= {x.value for x in templates if isinstance(x, ast.Constant)}
    # `name_items` makes terms of a noun.
    constants |= {f"{noun}{ending} {{}}" for noun in constants for ending in ("", "s")}
    assert used - chinese().keys() == chinese().keys() - constants == set()
    for pair in chinese().items():
        english, translated = (
            [x[2] for x in Formatter().parse(text) if x[1] is not None] for text in pair
        )
        assert english == translated, pair


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sc.Table("T", [[1]], ["a", "b"]), "1 rows, and 2 labels"),
        (lambda: sc.Table("T", [[1]], decimals=[1, 2]), "decimals"),
        (lambda: sc.Table("T", [[1]], footnotes=[sc.Footnote("x", [(1, 0)])]), "outside"),
        (lambda: sc.Report([3]), "not a int"),
        (lambda: NESTED.to_text(language="fr"), "'en' or 'zh'"),
        (lambda: NESTED.to_html(style="apa"), "three-line"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(sc.StatclustError, match=message):
        make()

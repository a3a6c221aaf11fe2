"""A warning is English in Python, and can be said in Chinese in a report."""

import ast
import pickle
import warnings
from pathlib import Path

import pandas as pd
import pytest

import statclust as sc
from statclust._core.naming import and_list, name_items
from statclust.reporting import Look, Term

PACKAGE = Path(sc.__file__).parent
# These are annotated as terms, which mypy checks where they are made.
MADE_ELSEWHERE = {
    ("io/_read.py", "message"),
    ("spss/_factor/extraction.py", "found.unfinished_note"),
    ("spss/_factor/fit.py", "_no_solution(turn)"),
    ("spss/_procedure.py", "note"),
    ("spss/_reliability/fit.py", "note"),
    ("spss/_syntax/running.py", "remark"),
    ("spss/_twostep/fit.py", "caution"),
    ("validity/_nbclust/fit.py", "note"),
}


def is_term(node):
    if isinstance(node, ast.IfExp):
        return is_term(node.body) and is_term(node.orelse)
    return (
        isinstance(node, ast.Call)
        and ast.unparse(node.func) == "Term"
        and isinstance(node.args[0], ast.Constant)
    )


def test_every_warning_is_a_term():
    others = set()
    for file in set(PACKAGE.rglob("*.py")) - {PACKAGE / "_errors.py"}:
        if "warn(" not in (source := file.read_text("utf-8")):
            continue
        for node in ast.walk(ast.parse(source)):
            is_warning = isinstance(node, ast.Call) and ast.unparse(node.func).endswith("warn")
            if is_warning and not is_term(node.args[0]):
                others.add((file.relative_to(PACKAGE).as_posix(), ast.unparse(node.args[0])))
    assert others <= MADE_ELSEWHERE


def test_a_warning_is_english_survives_pickling_and_has_chinese():
    data = sc.data("USArrests").assign(a=1, b=2)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        sc.scale(data)
    warning = pickle.loads(pickle.dumps(caught[0].message))
    assert str(warning).startswith("scale() cannot standardise the constant columns 'a' and 'b',")
    assert Look("zh").say(warning.args[0]).startswith("列 'a'和'b' 为常量")


@pytest.mark.parametrize("noun", ["row", "column", "group"])
@pytest.mark.parametrize("count", [1, 2, 6, 7, 2000])
def test_rows_columns_and_groups_are_named_in_chinese(noun, count):
    said = Look("zh").say(name_items(noun, pd.RangeIndex(count), range(count)))
    assert not any(letter.isascii() and letter.isalpha() for letter in said)


def test_a_long_list_does_not_nest_too_deeply():
    text = and_list([*range(5000), Term("others")])
    assert text.endswith("4998, 4999 and others")
    assert Look("zh").say(pickle.loads(pickle.dumps(text))).endswith("4998、4999和其他")

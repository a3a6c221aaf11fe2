"""The experiments with R that the rules for writing and reading numbers rest on."""

import statclust as sc
from statclust._rformat._numbers import format_reals, p_value_cells
from tests.reference import assert_equal, each_case, load


@each_case("rformat/number_rules", "format")
def test_widths(case):
    ours = format_reals(case.raw("x").to_numpy(), int(case["digits"]), int(case["scipen"]))
    assert ours == case.value.tolist()


def test_p_values():
    case = load("rformat/number_rules")["pval"]
    for digits, columns in enumerate(case.value, 1):
        ours = [p_value_cells([*others, 0], digits) for others in case["others"]]
        assert ours == [column.tolist() for column in columns]


@each_case("files/decimal_reading")
def test_numbers_that_r_does_not_read_as_the_nearest_double(case):
    words = case.raw("words").tolist()
    assert words
    assert_equal(sc.read_table(text=words, col_classes="numeric")["V1"].to_numpy(), case.value)

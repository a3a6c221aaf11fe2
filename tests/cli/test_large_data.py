"""Very many variables, and very many cases."""

import numpy as np
import pandas as pd
import pytest

import statclust as sc
from statclust.cli import steps


def wide(loading):
    rng = np.random.default_rng(0)
    x = loading * np.tile(rng.normal(size=(40, 2)), 160) + rng.normal(size=(40, 320))
    return pd.DataFrame(x.round(2)).add_prefix("q")


@pytest.mark.slow
@pytest.mark.parametrize(("style", "loading"), [("r", 1), ("spss", 0)])
def test_the_eigenvalues_of_wide_data_do_not_choose(run, style, loading):
    wide(loading).to_csv("wide.csv", index=False)
    printed = run(f"factor wide.csv --style {style}")
    assert "To have them all, give --factors 39." in printed
    assert ("retained 2 factors" if loading else "finds no factor at all") in printed
    assert "These are 50 of the 320 variables" in printed and len(printed) < 10_000


@pytest.mark.filterwarnings("ignore:The matrix is not positive")
def test_the_appendix_has_what_the_excerpt_leaves_out():
    report = sc.principal(wide(1), 12, rotate="none").report()
    part, whole = report["Largest Component Loadings"], report["Component Loadings and Reliability"]
    assert whole.in_appendix and not part.in_appendix
    shown = part.to_frame()
    assert shown.shape[1] == 11 and shown.equals(whole.to_frame().loc[shown.index, shown.columns])


def test_a_million_cells_are_not_written():
    table = sc.Table("Pairs", np.zeros((1001, 1000)))
    table.in_appendix = True
    text = steps.document("", ["Data."], [table], full=True).to_text()
    assert "Pairs is left out, since it has 1,001,000 cells." in text

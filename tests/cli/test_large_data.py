"""Very many variables, and very many cases."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import statclust as sc
from statclust.cli import main, steps
from statclust.cli._clustering import _after_runoff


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
    assert "The plot shows the first 50 of 320 eigenvalues." in printed


def test_the_fit_of_a_singular_matrix_is_not_judged():
    with pytest.warns(sc.StatclustWarning, match="not positive definite"):
        report = sc.fa(wide(1).iloc[:12, :16], 2, rotate="none").report()
    summary = " ".join(report[0].to_text().split())
    assert "The model has RMSR" in summary
    assert not any(word in summary for word in ("exact fit", "RMSEA", "TLI"))
    assert "only RMSR can be interpreted" in report.to_text()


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


@pytest.fixture
def long_file(run, monkeypatch):
    """Sorted by group, with a variable that is 0 in all but one case, under low limits."""
    monkeypatch.setattr("statclust.cli._clustering._MOST_IN_VOTE", 60)
    for module in (steps, steps.clustering):
        monkeypatch.setattr(module, "MOST_IN_SILHOUETTE", 60)
    x = np.repeat(20 * np.eye(3), [120, 60, 30], axis=0)
    x += np.random.default_rng(0).normal(size=x.shape)
    pd.DataFrame(x).add_prefix("q").assign(rare=[0.5] + [0] * 209).to_csv("long.csv", index=False)


@pytest.mark.slow
@pytest.mark.usefixtures("long_file")
@pytest.mark.parametrize(
    "command",
    ["kmeans --nstart 3", "kmeans --style spss", "cluster --algorithm clara"],
)
def test_the_number_is_chosen_on_a_sample(run, monkeypatch, capsys, command):
    monkeypatch.setattr("statclust.cli._clustering._MOST_IN_STARTS", 100)
    command += " long.csv --max-nc 5 --save"
    printed = run(f"{command} first.csv")
    assert "chosen on a random sample of 60 of the 210 cases (seed 1)" in printed
    assert ("the vote differs from NbClust's" in printed) == command.startswith("kmeans")
    assert ("began at the best of 3" in printed) == ("nstart" in command)
    saved = pd.read_csv("first.csv")
    assert saved.iloc[:, 4].value_counts().tolist() == [120, 60, 30]
    assert main([*command.split(), "again.csv", "--script"]) == 0
    Path("again.csv").unlink()
    exec(capsys.readouterr().out, {})
    assert pd.read_csv("again.csv").equals(saved)


def test_well_spread_starts_in_the_vote():
    x = np.repeat(20 * np.eye(6), 5, axis=0) + np.random.default_rng(0).normal(size=(30, 6))
    assert sc.nbclust(x, method="kmeans", index="ch", max_nc=7, nstart=2).best_k == 6
    with pytest.raises(sc.StatclustError, match="a tree has no starts"):
        sc.nbclust(x, method="average", nstart=2)


def test_the_vote_takes_a_tree_that_is_built_already():
    x = sc.data("USArrests")
    tree = sc.hclust(sc.dist(x), "average")
    found, built = (sc.nbclust(x, method=each, index="ch") for each in (tree, "average"))
    assert found.all_index.equals(built.all_index)
    with pytest.raises(sc.StatclustError, match="a tree of 50 cases, but 40 are judged"):
        sc.nbclust(x[:40], method=tree)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["reliability", "discriminant --groups group"])
def test_a_line_for_each_of_many_variables_is_held_back(run, command):
    wide(1).assign(group=["a", "b"] * 20).to_csv("wide.csv", index=False)
    assert len(run(f"{command} wide.csv")) < 6000


@pytest.mark.parametrize(("votes", "chosen"), [([9, 3, 1], 4), ([9, 2, 2], 3), ([3, 3, 9], 5)])
def test_a_larger_number_with_votes_and_a_wider_silhouette_wins(votes, chosen):
    widths = pd.DataFrame({"Silhouette": [0.5, 0.6, 0.55]}, [3, 4, 5])
    held = SimpleNamespace(unrounded_index=widths, votes=pd.Series(votes, widths.index))
    winner = held.votes.idxmax()
    k, reason = _after_runoff(held, winner)
    assert k == chosen and (reason is None) == (k == winner)

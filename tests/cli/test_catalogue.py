"""Every method of the catalogue works through the command, and its script repeats the run."""

import ast
import inspect
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import statclust as sc
from statclust._methods import METHODS
from statclust.cli import main, steps
from statclust.cli._job import Script
from tests.reference import quietly

slow = pytest.mark.slow
GROUPS = np.repeat([0, 1, 2], 20)
NUMBERS = pd.DataFrame(
    np.array([[0, 0], [12, 0], [6, 10]])[GROUPS] + np.random.default_rng(0).normal(size=(60, 2)),
    columns=["a", "b"],
).round(3)
# Each case differs from the rest of its group in one answer at most.
WORDS = pd.DataFrame(
    {
        f"q{j}": np.array(["red", "green", "blue"])[(GROUPS + (np.arange(60) % 10 == j)) % 3]
        for j in range(6)
    }
)


@pytest.fixture(autouse=True)
def files(tmp_path):
    NUMBERS.join(WORDS).to_csv(tmp_path / "d.csv", index=False)
    sc.write_data(pd.DataFrame(sc.as_matrix(sc.dist(NUMBERS / 20))), tmp_path / "m.csv")


def command(name, data="d.csv"):
    radius = METHODS[name].parameters.get("eps")
    needed = "--eps 2" if radius and radius.default is radius.empty else ""
    return f"cluster {data} --algorithm {name} {needed} --save s.csv"


def saved():
    return pd.read_csv("s.csv")["cluster"]


def assert_the_script_repeats(line, capsys):
    arguments = shlex.split(f"{line} --out r.txt")
    assert main(arguments) == 0, capsys.readouterr().err
    printed = capsys.readouterr().out
    assert main([*arguments, "--script"]) == 0
    script = capsys.readouterr().out
    written = {name: Path(name).read_bytes() for name in ("s.csv", "r.txt")}
    for name in written:
        Path(name).unlink()
    with quietly():
        exec(script, {})
    assert capsys.readouterr().out == re.split("\n(?:Wrote|已写入) ", printed)[0]
    assert written == {name: Path(name).read_bytes() for name in written}
    nodes = list(ast.walk(ast.parse(script)))
    assert not any(isinstance(x, ast.Attribute) and x.attr.startswith("_") for x in nodes)
    assert not any(isinstance(x, ast.comprehension | ast.Lambda | ast.IfExp) for x in nodes)
    return script


@slow
@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", METHODS)
def test_without_k(run, capsys, name, language):
    script = assert_the_script_repeats(f"{command(name)} --language {language}", capsys)
    assert f"sc.{METHODS[name].path}(" in script and saved().max() > 1
    if METHODS[name].needs_k:
        assert "steps.mean_widths(" in script or "sc.nbclust(" in script


@slow
@pytest.mark.parametrize("name", METHODS)
def test_a_given_k_is_used_or_refused(run, name):
    method = METHODS[name]
    if not method.takes_k:
        assert f"--k has no use with {name}" in run(f"{command(name)} --k 3", status=1)
        return
    assert "k = 3, as given" in run(f"{command(name)} --k 3")
    kinds = {"cases": NUMBERS, "categories": WORDS}
    x = pd.concat([kinds[x] for x in method.takes if x in kinds] or [NUMBERS], axis=1)
    x = sc.dist(x) if method.can_be_cut and "distances" in method.takes else x
    sc.set_seed(1)
    with quietly():
        fit = method.function(x, **({method.k: 3} if method.k else {}), **method.thorough)
    assert saved().tolist() == (sc.cutree(fit, 3) if method.is_tree else fit.cluster).tolist()
    if method.is_fuzzy:
        assert "membership_3" in pd.read_csv("s.csv")


@slow
@pytest.mark.parametrize("name", METHODS)
def test_distances_are_used_or_refused(run, name):
    takes = METHODS[name].takes
    if "distances" not in takes:
        assert f"{name} needs cases" in run(command(name, "m.csv"), status=1)
        return
    assert "60 objects" in run(command(name, "m.csv"))
    if "categories" not in takes:
        assert "Manhattan distance" in run(f"{command(name)} --distance manhattan")


@slow
@pytest.mark.parametrize("name", [x for x in METHODS if METHODS[x].takes[0] == "categories"])
def test_methods_of_categories(run, name):
    data = NUMBERS.join(WORDS).assign(code=GROUPS * 2 + 1)
    data.loc[3, "q1"] = None
    data.to_csv("d.csv", index=False)
    out = run(f"{command(name)} --k 3 --out r.txt")
    assert "60 cases and 7 variables" in out and "('a', 'b'): measurements, not categories" in out
    assert "code: 5" in out and "Medians" not in out and "Gower's distance" in out
    assert "Screening" not in out
    assert "--scale has no use" in run(f"{command(name)} --scale", status=1)
    assert "no categorical column" in run(command(name, "USArrests"), status=1)


def test_the_coordinates_of_a_mixed_table_give_gowers_distances():
    x = NUMBERS.join(WORDS.astype("category"))
    found = np.asarray(sc.dist(steps.gower_coordinates(x), "manhattan")) / x.shape[1]
    np.testing.assert_allclose(found, np.asarray(sc.daisy(x, "gower")))


@slow
def test_the_linkage_is_named(run):
    assert "linkage = ward" in run(f"{command('clusterdata')} --method ward --k 3")
    assert "with Ward's method" in run(f"{command('agnes')} --method wa --k 3")


@slow
def test_a_range_is_tried_even_by_a_method_that_could_choose(run):
    assert "k = 3, left to the algorithm" in run(command("birch"))
    assert "k = 4, by the mean silhouette" in run(f"{command('birch')} --min-nc 4 --max-nc 5")


@slow
@pytest.mark.parametrize(
    ("name", "options", "written"),
    [
        ("leader", "--set radius=2 --set rule=nearest", "radius=2, rule='nearest'"),
        ("leader", "--set 'rule=\"first\"'", "rule='first'"),
        ("som", "--set grid=3,2", "grid=(3, 2)"),
        ("cobweb", "--set shuffle=FALSE", "shuffle=False"),
        ("kmeans", "--set nstart=2 --seed 3", "iter_max=100, nstart=2"),
        ("clara", "--set rng_r=True --seed 3", "rng_r=True"),
        ("agnes", "--method flexible --set par_method=0.625", "par_method=0.625"),
        ("clusterdata", "--method ward --set cutoff=1.1", "cutoff=1.1, linkage='ward'"),
        ("cop_kmeans", "--k 3 --set 'must_link=[(1, 60)]'", "must_link=[(1, 60)]"),
        ("hclust_vector", "--distance manhattan", "metric='manhattan'"),
        ("twostep", "--scale --set handlenoise=25", "steps.scale_columns(x, ['a', 'b'])"),
    ],
)
def test_a_methods_own_arguments(run, capsys, name, options, written):
    assert written in assert_the_script_repeats(f"{command(name)} {options}", capsys)


@slow
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--algorithm leader --set radis=2", "leader() has no argument 'radis'"),
        ("--algorithm kmeans --set iter.max=5", "Write iter_max"),
        ("--algorithm pam --set name=1", "pam() has no argument 'name'"),
        ("--algorithm leader --set radius=1+1", "'1+1'"),
        ("--algorithm birch --set threshold=-1", "threshold"),
        ("--algorithm kmeans --set centers=3", "Use --k"),
        ("--algorithm pam --set cluster_only=True", "needs the whole fit"),
        ("--algorithm sting --distance manhattan", "--distance has no use with sting"),
        ("--algorithm cmeans --method ufcl", "--method has no use with cmeans"),
        ("--algorithm clusterdata --method wart", "--method='wart' is not valid"),
        ("--style spss --set power=2", "--set has no use"),
    ],
)
def test_arguments_that_do_not_suit(run, options, message):
    assert message in run(f"cluster d.csv {options}", status=1)


def test_a_setting_needs_a_name_and_a_value(capsys):
    with pytest.raises(SystemExit):
        main(["cluster", "iris", "--set", "radius"])
    assert "NAME=VALUE" in capsys.readouterr().err


@slow
def test_the_medians_of_noise_are_those_of_cluster_0(run):
    method = "--algorithm dbscan --eps 1 --min-pts 3"
    run(f"cluster USArrests --scale {method} --save s.csv --out r.md --full")
    table = Path("r.md").read_text("utf-8").split("Medians")[1]
    noise = sc.data("USArrests")["Murder"][saved().to_numpy() == 0].median()
    assert f"|0|{noise:.3f}|" in table.replace(" ", "")


@slow
def test_the_help_lists_the_catalogue_and_loads_no_method():
    code = (
        "import atexit, sys; from statclust.cli import main; "
        "atexit.register(lambda: print('numpy' in sys.modules)); main(['cluster', '--help'])"
    )
    out = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert ", ".join(METHODS) in " ".join(out.split()) and out.split()[-1] == "False"


def test_a_script_holds_only_names_and_literals():
    script = Script()
    x = script.call("x", sc.data, "USArrests")
    script.call("y", x.clip, upper=float("inf"))
    assert str(script).endswith("x = sc.data('USArrests')\ny = x.clip(upper=float('inf'))")
    with pytest.raises((ValueError, SyntaxError)):
        script.call("z", sc.scale, x.head())


def test_every_step_explains_its_parameters():
    docscrape = pytest.importorskip("numpydoc.docscrape")
    for _, step in inspect.getmembers(steps, inspect.isfunction):
        doc = docscrape.NumpyDocString(inspect.getdoc(step))
        named = [x.strip(" *") for entry in doc["Parameters"] for x in entry.name.split(",")]
        assert named == list(inspect.signature(step).parameters) and doc["Returns"]

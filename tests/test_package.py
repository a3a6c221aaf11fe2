import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import statclust as sc
from tests.reference import assert_same_text, load

PACKAGE = Path(sc.__file__).parent
PROJECT = Path(__file__).parents[1]
UNUSED_BY_THE_NUTRIENT_SCRIPT = {
    *("numba", "scipy.linalg", "scipy.stats", "scipy.spatial", "statsmodels", "docx", "wcwidth"),
    *(f"statclust.{x}" for x in ("density", "io", "reduction", "spss", "_formula")),
    *(f"statclust.{x}" for x in ("reporting._grid", "partition._medoids", "describing._profile")),
}


def python(code):
    command = [sys.executable, "-X", "utf8", "-c", code]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def test_importing_loads_no_third_party_package():
    loaded = python(
        "import sys; before = set(sys.modules); import statclust, statclust.cli; "
        "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    )
    assert set(loaded.split()) - sys.stdlib_module_names == {"statclust", "lazy_loader"}


@pytest.mark.slow
def test_a_cached_kernel_loads_without_the_rest_of_numba():
    pytest.importorskip("numba")
    script = "import sys, numpy as np, statclust as sc; sc.dist(np.eye(300)); print(*sys.modules)"
    python(script)
    assert not {"numba.np.linalg", "scipy.linalg", "matplotlib"} & set(python(script).split())


@pytest.mark.slow
def test_a_method_that_is_loaded_alone_has_all_its_views():
    assert (
        python("import runpy; runpy.run_module('tests.core.homes_alone', run_name='__main__')")
        == ""
    )


def test_no_module_shares_a_name_with_an_export():
    assert not {module.name for module in pkgutil.iter_modules([PACKAGE])} & set(sc.__all__)


@pytest.mark.slow
def test_the_nutrient_script_prints_what_rs_does_and_loads_only_what_it_uses():
    printed = python(
        "import runpy, sys, matplotlib; matplotlib.use('agg'); "
        f"runpy.run_path({str(PROJECT / 'examples' / 'nutrient.py')!r}); "
        f"assert not sys.modules.keys() & {UNUSED_BY_THE_NUTRIENT_SCRIPT}"
    )
    assert_same_text(printed.removesuffix("\n"), load("examples/nutrient")["script"].text)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["crabs", "personality"])
def test_the_ported_examples_print_what_rs_do(name):
    printed = python(
        "import runpy, matplotlib; matplotlib.use('agg'); "
        f"runpy.run_path({str(PROJECT / 'examples' / f'{name}.py')!r})"
    )
    assert_same_text(printed.removesuffix("\n"), load(f"examples/{name}")["script"].text)


def test_no_possessive_group_ends_in_a_lookahead():
    """Python before 3.11.5, such as Debian 12's, matches these wrongly."""
    risky = re.compile(r"\(\?[!=][^()]*\)\)[*+?]\+")
    assert not [x for x in PACKAGE.rglob("*.py") if risky.search(x.read_text("utf-8"))]

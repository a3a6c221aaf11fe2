import io
import os
import pickle
import runpy
import subprocess
import sys
import time

import numpy as np
import pytest

import statclust as sc
from statclust._core import kernels, memory, work


@pytest.mark.slow
def test_results_do_not_depend_on_the_number_of_threads(monkeypatch):
    x = np.random.default_rng(0).integers(1, 6, (3000, 8))
    results = []
    for threads in ("1", "3"):
        monkeypatch.setenv("STATCLUST_NUM_THREADS", threads)
        tree = sc.hclust(sc.dist(x), "average")
        fit = sc.kmeans(x, 4, iter_max=50, nstart=6, seed=1)
        results.append(pickle.dumps((tree.to_linkage(), fit.cluster.to_numpy(), fit.withinss)))
    assert results[0] == results[1]


def test_a_bad_thread_setting_is_named(monkeypatch):
    monkeypatch.setenv("STATCLUST_NUM_THREADS", "many")
    with pytest.raises(sc.StatclustError, match="STATCLUST_NUM_THREADS"):
        work.thread_count()


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("stream", "shown"), [(Terminal, True), (io.StringIO, False)])
def test_progress_shows_on_a_terminal_only(monkeypatch, stream, shown):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setattr(work, "QUIET_SECONDS", -1)
    sc.hclust(sc.dist(np.arange(3000.0)))
    assert ("hclust" in sys.stderr.getvalue()) == shown


def test_an_interrupt_leaves_queued_tasks_unstarted():
    started = []

    def task(number):
        started.append(number)
        time.sleep(0.001)
        if number == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        work.run_tasks("test", task, list(range(5000)))
    assert len(started) <= 5 + 2 * work.thread_count()


@pytest.mark.parametrize(
    ("call", "gib"), [(sc.dist, "3,725.3"), (lambda x: sc.nbclust(x, method="average"), "7,450.6")]
)
def test_distances_that_cannot_fit_are_refused(call, gib):
    with pytest.raises(sc.StatclustError, match=f"1,000,000 rows needs {gib} GiB.*kmeans"):
        call(np.arange(1_000_000.0))


def test_the_working_copy_is_checked_too(monkeypatch):
    d = sc.dist(np.arange(4500.0))
    monkeypatch.setattr(memory, "available_bytes", lambda: 10**6)
    with pytest.raises(sc.StatclustError, match=r"working copy.*GiB"):
        sc.hclust(d)


@pytest.mark.parametrize(("files", "kept"), [("*.nbi", 0), ("*.nbi", 40), ("*.nbc", 900)])
def test_a_cache_file_that_was_cut_short_is_compiled_again(files, kept, tmp_path, monkeypatch):
    numba = pytest.importorskip("numba")

    def first(x):
        return x[0]

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert kernels.Kernel(first, small=0)(np.ones(1)) == 1
    (file,) = tmp_path.rglob(files)
    file.write_bytes(file.read_bytes()[:kept])
    assert kernels.Kernel(first, small=0)(np.ones(1)) == 1
    assert file.stat().st_size > kept


@pytest.mark.parametrize("gone", [b"cstatclust._moved\nIndex\n.", b"cstatclust._errors\nIndex\n."])
def test_a_cache_that_names_a_moved_class_is_compiled_again(gone, tmp_path, monkeypatch):
    numba = pytest.importorskip("numba")

    def first(x):
        return x[0]

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert kernels.Kernel(first, small=0)(np.ones(1)) == 1
    (file,) = tmp_path.rglob("*.nbi")
    file.write_bytes(pickle.dumps(numba.__version__) + gone)
    assert kernels.Kernel(first, small=0)(np.ones(1)) == 1


def test_a_kernel_runs_without_room_for_its_cache(tmp_path, monkeypatch):
    numba = pytest.importorskip("numba")

    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(os, "replace", full_disk)
    assert kernels.Kernel(lambda x: x[0], small=0)(np.ones(1)) == 1


def test_without_numba_the_answer_is_the_same_and_one_warning_says_why_it_is_slow():
    tree = "sc.hclust(sc.dist(np.arange(200.0) ** 2 % 89), 'average').height.tolist()"
    code = "import sys; sys.modules['numba'] = None; import numpy as np, statclust as sc; "
    code += f"print({tree})"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert ran.stdout.strip() == str(eval(tree))
    assert ran.stderr.count("Numba is not installed") == 1


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(pytest.importorskip("numba").config, "CACHE_DIR", str(tmp_path))


def last(x):
    return x[-1]


def test_small_input_takes_a_cached_kernel_but_compiles_none(empty_cache):
    uncached = kernels.Kernel(last, small=10)
    assert uncached(np.ones(1)) == 1
    assert uncached._compiled is None
    uncached(np.ones(11))
    cached = kernels.Kernel(last, small=10)
    assert cached(np.ones(1)) == 1
    assert cached._compiled is not None


def test_a_terminal_is_told_of_compiling_but_not_of_loading(empty_cache, monkeypatch):
    from statclust._core.compiling import _announce

    for is_told in (True, False):
        _announce.cache_clear()
        monkeypatch.setattr(sys, "stderr", Terminal())
        kernels.Kernel(last, small=0)(np.ones(1))
        assert ("Compiling" in sys.stderr.getvalue()) == is_told


def test_a_change_to_a_helper_in_another_file_is_compiled(empty_cache, tmp_path):
    file = tmp_path / "helpers.py"

    def helped(x):
        return from_another_file(x)  # noqa: F821

    for position in (0, 1):
        file.write_text(f"def pick(x): return x[{position}]")
        globals()["from_another_file"] = kernels.helper(runpy.run_path(str(file))["pick"])
        assert kernels.Kernel(helped, small=0)(np.arange(2.0)) == position


def test_a_change_to_an_imported_number_is_compiled(empty_cache):
    def constant(x):
        return x[IMPORTED]  # noqa: F821

    for position in (0, 1):
        globals()["IMPORTED"] = position
        assert kernels.Kernel(constant, small=0)(np.arange(2.0)) == position


@kernels.helper
def weighted(x, position, weight=2.0):
    return weight * x[position]


def test_a_compiled_helper_takes_keywords_and_defaults(empty_cache):
    def total(x):
        return weighted(x, 0) + weighted(x, weight=10.0, position=1)

    assert kernels.Kernel(total, small=0)(np.array([1.0, 3.0])) == 32

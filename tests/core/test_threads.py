import multiprocessing
import sys

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import statclust as sc
from statclust._core.work import threaded


def squares(count):
    return list(threaded(lambda x: x * x, range(count)))


def test_tasks_may_start_tasks_of_their_own(monkeypatch):
    monkeypatch.setenv("STATCLUST_NUM_THREADS", "2")
    assert list(threaded(squares, [3] * 9)) == [[0, 1, 4]] * 9


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks safely.")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_has_threads_of_its_own(monkeypatch):
    monkeypatch.setenv("STATCLUST_NUM_THREADS", "2")
    squares(9)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(squares, [3]).get(60) == [0, 1, 4]


def test_a_call_puts_back_the_threads_of_linear_algebra_even_if_it_fails():
    def threads():
        return {x["num_threads"] for x in threadpool_info() if x["user_api"] == "blas"}

    def fail(x, k):
        during.append(threads())
        raise ZeroDivisionError

    x, during = np.random.default_rng(0).random((600, 20)), []
    sc.princomp(x)
    with threadpool_limits(2, "blas"):
        usual = threads()
        with pytest.raises(ZeroDivisionError):
            sc.clus_gap(x, fail, 3, b=2)
        assert threads() == usual and during[0] <= {1}

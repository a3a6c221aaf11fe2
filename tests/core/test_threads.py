import multiprocessing
import sys

import pytest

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

"""Dask beyond the workers' memory, with a worker lost part way."""

import logging
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import statclust as sc

FILES, ROWS, COLUMNS, K = 200, 50_000, [f"v{j + 1}" for j in range(20)], 5
WORKERS, WORKER_BYTES = 2, 700 * 10**6
MEANS = 3 * np.random.default_rng(0).normal(size=(K, len(COLUMNS)))
# Arrow and NumPy reuse each other's freed memory, and it is not handed back after each partition.
# A whole partition's block is, since such blocks would leave the heap with 300 MB of holes.
ALLOCATOR = {
    "distributed.nanny.pre-spawn-environ.ARROW_DEFAULT_MEMORY_POOL": "system",
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 64 * 2**20,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 4 * 2**20,
}


def write_parquet(folder):
    for number in range(FILES):
        rng = np.random.default_rng(number + 1)
        groups = rng.integers(K, size=ROWS)
        frame = pd.DataFrame(MEANS[groups] + rng.normal(size=(ROWS, len(COLUMNS))), columns=COLUMNS)
        frame.assign(group=groups).to_parquet(
            Path(folder, f"{number:03}.parquet"), compression=None, use_dictionary=False
        )


def jobs(data):
    """Each gives the numbers to compare."""
    x = data[COLUMNS]
    return {
        "scale": lambda: sc.scale(x).attrs["scaled:scale"],
        "cor": lambda: sc.cor(x),
        "kmeans, Lloyd": lambda: sc.kmeans(x, MEANS + 2, algorithm="Lloyd").centers,
        "lda": lambda: sc.lda("group ~ .", data=data).scaling,
        "prcomp": lambda: sc.prcomp(x, rank_=K - 1).rotation,
        "principal": lambda: sc.principal(x, 2).loadings,
        "subsample_cluster": lambda: sc.subsample_cluster(x, K, seed=1).centers,
    }


def timed(job):
    started = time.perf_counter()
    return np.array(job()), time.perf_counter() - started


def losing_a_worker(cluster, job, after):
    """Kill one of this cluster's own workers during the job. Its nanny starts another."""
    nanny = next(iter(cluster.workers.values()))
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(timed, job)
        time.sleep(after)
        assert not running.done()
        psutil.Process(nanny.pid).kill()
        return running.result()


def bench_large():
    import dask
    import dask.dataframe as dd
    from dask.distributed import Client, LocalCluster

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as scratch:
        write_parquet(folder)
        stored = sum(file.stat().st_size for file in Path(folder).iterdir())
        assert stored > WORKERS * WORKER_BYTES
        print(
            f"{FILES * ROWS:,} x {len(COLUMNS)}: {stored / 1e6:,.0f} MB of Parquet, "
            f"{WORKERS} workers limited to {WORKER_BYTES / 1e6:,.0f} MB each"
        )
        # Nothing is kept that could be spilled, and the libraries alone take most of so low a
        # limit. A worker is still ended at 95% of it.
        limits = {f"distributed.worker.memory.{name}": False for name in ("spill", "pause")}
        with (
            dask.config.set(limits | ALLOCATOR),
            LocalCluster(
                n_workers=WORKERS,
                threads_per_worker=1,
                memory_limit=WORKER_BYTES,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                local_directory=scratch,
                silence_logs=logging.ERROR,
            ) as cluster,
            Client(cluster),
        ):
            processes = {nanny.pid for nanny in cluster.workers.values()}
            on_dask = jobs(dd.read_parquet(folder))
            answers = {name: timed(job) for name, job in on_dask.items()}
            assert processes == {nanny.pid for nanny in cluster.workers.values()}, "out of memory"
            unharmed, seconds = answers["kmeans, Lloyd"]
            harmed, longer = losing_a_worker(cluster, on_dask["kmeans, Lloyd"], seconds / 4)
            np.testing.assert_array_equal(harmed, unharmed)
        for name, job in jobs(pd.read_parquet(folder)).items():
            (ours, on_workers), (expected, in_memory) = answers[name], timed(job)
            np.testing.assert_allclose(ours, expected, rtol=1e-9, atol=1e-11)
            print(
                f"{name:20} Dask {on_workers:6.1f} s  in memory {in_memory:6.1f} s  "
                f"largest difference {np.abs(ours - expected).max():.0e}",
                flush=True,
            )
        print(f"kmeans, losing a worker: {longer:.1f} s, and the same centres bit for bit")

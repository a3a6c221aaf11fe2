"""Data, timing and calling R, for every benchmark."""

import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
RSCRIPT = shutil.which(os.environ.get("RSCRIPT", "Rscript"))
PINNED = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def require_fair_peers():
    if RSCRIPT is None:
        sys.exit("The answers are checked against R. Put Rscript on the PATH, or set RSCRIPT.")
    if any(name in os.environ for name in PINNED):
        sys.exit(f"Unset {' and '.join(PINNED)}, which would slow the peers' linear algebra.")


def blobs(n):
    rng = np.random.default_rng(0)
    return rng.normal(size=(n, 10)) + 5 * rng.normal(size=(8, 10))[rng.integers(8, size=n)]


def likert(n):
    return np.random.default_rng(0).integers(1, 6, (n, 10)).astype(float)


def seconds(call):
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def best_of(rounds, call):
    return min(seconds(call) for _ in range(rounds))


def seconds_per_call(call, batch_seconds=0.02):
    """The mean of a loop, in the best of three loops. A long call is made only once."""

    def batch(times):
        started = time.perf_counter()
        for _ in range(times):
            call()
        return (time.perf_counter() - started) / times

    once = batch(1)
    if once > 0.5:
        return once
    return min(batch(min(math.ceil(batch_seconds / once), 2000)) for _ in range(3))


def peak_bytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def process_cost(setup, expression):
    """Its seconds, and the peak MiB of a whole process with Python, Numba and the data in it."""
    script = (
        "import resource, numpy as np, statclust as sc; from harness import blobs, seconds\n"
        f"{setup}\n"
        f"print(seconds(lambda: {expression}), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    # A process forked from this one would start with its peak, so a shell goes between.
    command = ["sh", "-c", '"$0" -c "$1"; exit $?', sys.executable, script]
    taken, peak = map(float, subprocess.check_output(command, cwd=HERE).split())
    return taken, peak / (2**20 if sys.platform == "darwin" else 2**10)


def report(job, ours, peer, peer_name, target=None, rounds=3, in_process=True):
    """Time our call and print a row of the manual's table. Returns our best time.

    `peer` is a call, which takes turns with ours so that both meet the same load on the machine,
    or the seconds that it has already taken.
    """
    turns = [(seconds(ours), seconds(peer) if callable(peer) else peer) for _ in range(rounds)]
    best, peers_best = np.min(turns, axis=0)
    peak = f"{peak_bytes(ours) / 2**20:,.0f}" if in_process else ""
    ratio = f"{peers_best / best:.3g}"
    if target and peers_best / best < target:
        ratio = f"**{ratio}**"
    cells = (job, f"{best:.3g}", peak, peer_name, f"{peers_best:.3g}", ratio, target or "")
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    return best


def report_range(job, cases, peer_name, target=None, rounds=3):
    """As `report`, for several (ours, peer) calls. Each round is a run, with a ratio of its own."""
    turns = np.array(
        [(seconds(ours), seconds(peer)) for ours, peer in cases for _ in range(rounds)]
    )
    ratios = turns[:, 1] / turns[:, 0]
    ratio = _span(ratios)
    if target and ratios.min() < target:
        ratio = f"**{ratio}**"
    cells = (job, _span(turns[:, 0]), "", peer_name, _span(turns[:, 1]), ratio, target or "")
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def _span(values):
    return f"{values.min():.3g} to {values.max():.3g}"


def ask_r(job, x, *arguments, script):
    """R's answers from a script here, as one vector of doubles."""
    with tempfile.TemporaryDirectory() as folder:
        given, answer = Path(folder, "x"), Path(folder, "answer")
        x.T.tofile(given)
        command = [RSCRIPT, HERE / script, job, given, str(len(x)), answer, *arguments]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return np.fromfile(answer)

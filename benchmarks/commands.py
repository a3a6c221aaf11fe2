"""The command as a whole process, from a data file to a Word report and saved data.

    python benchmarks/commands.py

It has no peer, so a target is in seconds. The kernels are compiled before any run is timed.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import statclust as sc

SUBCOMMANDS = (
    "cluster --scale",
    "kmeans --scale",
    "twostep",
    "discriminant --groups group",
    "factor",
    "reliability",
    "run job.sps --data",
)
SYNTAX = """DESCRIPTIVES v1 TO v15.
FACTOR /VARIABLES=v1 TO v15 /PLOT=EIGEN /ROTATION=VARIMAX /SAVE=REG(ALL).
QUICK CLUSTER v1 TO v15 /CRITERIA=CLUSTER(4) /PRINT=ANOVA /SAVE=CLUSTER.
"""
# A process forked from this one would start with its peak memory, so a small one goes between.
LAUNCHER = """import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run([sys.executable, "-m", "statclust", *sys.argv[1:]], check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def table(x):
    return pd.DataFrame(x.round(3), columns=[f"v{j + 1}" for j in range(x.shape[1])])


def grouped(n, p):
    """Four groups of unequal sizes, sorted by group."""
    rng = np.random.default_rng(0)
    centres = 2 * rng.normal(size=(4, p))
    groups = np.sort(rng.choice(4, n, p=[0.4, 0.3, 0.2, 0.1]))
    data = table(centres[groups] + rng.normal(size=(n, p)))
    return data.assign(group=np.array(list("abcd"))[groups])


def wide(loading):
    """300 cases of 2,000 variables, each of which loads on one of five factors."""
    rng = np.random.default_rng(0)
    return table(loading * np.tile(rng.normal(size=(300, 5)), 400) + rng.normal(size=(300, 2000)))


def cost(folder, command, file):
    """Seconds, peak MiB, and what was printed."""
    outputs = ["--out", "report.docx", "--save", f"saved{Path(file).suffix}"]
    launch = [sys.executable, "-c", LAUNCHER, *command.split(), file, *outputs]
    done = subprocess.run(launch, cwd=folder, check=True, capture_output=True, encoding="utf-8")
    *words, seconds, peak = done.stdout.split()
    return float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10), words


def row(folder, command, file, data, target=None, expected=""):
    seconds, peak, words = cost(folder, command, file)
    assert expected in " ".join(words), f"{command} does not say {expected!r}"
    shown = f"**{seconds:.3g}**" if target and seconds > target else f"{seconds:.3g}"
    job = f"`statclust {command.removesuffix(' job.sps --data')}`, {data}"
    print(
        f"| {job} | {shown} | {peak:,.0f} | | | | {f'{target} s' if target else ''} |", flush=True
    )


def bench_subcommands():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "job.sps").write_text(SYNTAX)
        sc.write_data(grouped(3000, 15), Path(folder, "warm.csv"))
        for command in SUBCOMMANDS:
            cost(folder, command, "warm.csv")
        for n in (1500, 15_000):
            for suffix in (".csv", ".xlsx", ".sav"):
                sc.write_data(grouped(n, 15), Path(folder, f"data{suffix}"))
                # Every subcommand reads and saves in the same way.
                for command in SUBCOMMANDS if suffix == ".csv" else ["factor"]:
                    row(folder, command, f"data{suffix}", f"{n:,} x 15, {suffix}")


def bench_long_file():
    with tempfile.TemporaryDirectory() as folder:
        for n in (100_000, 1_000_000):
            sc.write_data(grouped(n, 10), Path(folder, "data.csv"))
            if n == 100_000:
                cost(folder, "kmeans", "data.csv")
            row(folder, "kmeans", "data.csv", f"{n:,} x 10", 60, "clusters was k = 4,")


def bench_wide_file():
    with tempfile.TemporaryDirectory() as folder:
        sc.write_data(wide(0), Path(folder, "noise.csv"))
        sc.write_data(wide(1), Path(folder, "five.csv"))
        row(folder, "factor", "noise.csv", "300 x 2,000 of noise", 10, "finds no factor")
        for options in ("", " --extraction paf --rotation promax", " --style spss"):
            data = "300 x 2,000 with five factors"
            row(folder, f"factor{options}", "five.csv", data, 10, "retained 5")


if __name__ == "__main__":
    print("| Job | Seconds | Peak MiB | Peer | Peer's seconds | Ratio | Target |")
    bench_subcommands()
    bench_long_file()
    bench_wide_file()

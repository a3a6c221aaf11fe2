"""Time statclust beside its peers, after checking each answer.

    python benchmarks/run.py [JOB ...]

A job is a function named bench_JOB in a file beside this one. They need the `benchmark` extra, and
the reference R ($RSCRIPT, or Rscript). A ratio in bold misses its target.
"""

import sys
import warnings
from importlib import import_module

from harness import HERE, require_fair_peers

import statclust as sc

if __name__ == "__main__":
    require_fair_peers()
    warnings.simplefilter("ignore", sc.StatclustWarning)
    jobs = {
        name.removeprefix("bench_"): job
        for file in sorted(HERE.glob("*.py"))
        for name, job in vars(import_module(file.stem)).items()
        if name.startswith("bench_")
    }
    if unknown := set(sys.argv[1:]) - set(jobs):
        sys.exit(f"There is no job {unknown.pop()}. The jobs are: {' '.join(jobs)}.")
    print("| Job | Seconds | Peak MiB | Peer | Peer's seconds | Ratio | Target |")
    for name in sys.argv[1:] or jobs:
        jobs[name]()

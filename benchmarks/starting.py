"""Whole processes: scripts against Rscript, and each subcommand's first run against a later one."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from commands import SUBCOMMANDS, SYNTAX, grouped
from harness import HERE, RSCRIPT, best_of, report, seconds

import statclust as sc
from statclust._methods import METHODS

#: Each call in Python and in R. `x` is iris's measurements, and `tree` their tree.
LOOPS = {
    "kmeans": ("sc.kmeans(x, 3)", "kmeans(x, 3)"),
    "pam": ("sc.pam(x, 3)", "cluster::pam(x, 3)"),
    "cor": ("sc.cor(x)", "cor(x)"),
    "scale": ("sc.scale(x)", "scale(x)"),
    "cutree": ("sc.cutree(tree, 3)", "cutree(tree, 3)"),
}
#: What any script that draws two pages must do, without statclust.
FLOOR = """import pandas, matplotlib.pyplot as plt
for number in (1, 2): plt.figure().text(0, 0, "a").figure.savefig(f"{number}.pdf")"""
#: What an algorithm cannot run without.
SETTINGS = {"dbscan": "--eps 5", "optics": "--eps 5", "leader": "--set radius=8"}
#: These need categories or few columns.
UNSUITED = ("rock", "cobweb", "sting", "wavecluster", "clique")
MOST_EXTRA_SECONDS = 3


def runner(folder, *caches):
    """Runs a command in the folder, which also holds these caches, and returns what it prints."""
    environment = os.environ | dict.fromkeys(caches, folder) | {"MPLBACKEND": "pdf"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    return partial(subprocess.check_output, cwd=folder, env=environment, stderr=subprocess.DEVNULL)


def bench_script():
    examples = HERE.parent / "examples"
    with tempfile.TemporaryDirectory() as folder:
        # Empty caches make the first run like the first ever. Both programs draw to a file.
        run = runner(folder, "NUMBA_CACHE_DIR", "MPLCONFIGDIR", "PYTHONPYCACHEPREFIX")
        script = (
            f"import runpy; plt = runpy.run_path({str(examples / 'nutrient.py')!r})['plt']\n"
            "for number in plt.get_fignums(): plt.figure(number).savefig(f'{number}.pdf')"
        )
        ours = partial(run, [sys.executable, "-c", script])
        floor = partial(run, [sys.executable, "-c", FLOOR])
        peer = partial(run, [RSCRIPT, examples / "nutrient.R"])
        first = seconds(ours)
        assert peer().endswith(ours()), "the scripts print different text"
        report("The nutrient script", ours, peer, "Rscript", 0.67, rounds=5, in_process=False)
        job = "pandas and two empty pages of Matplotlib"
        report(job, floor, peer, "Rscript, the nutrient script", rounds=5, in_process=False)
    print(f"the nutrient script, first run ever: {first:.1f} s (target under 15 s)")


def bench_loops():
    with tempfile.TemporaryDirectory() as folder:
        run = runner(folder, "NUMBA_CACHE_DIR")
        ours = partial(run, [sys.executable, "-c", "import pandas"])
        peer = partial(run, [RSCRIPT, "-e", "NULL"])
        report("Starting, with pandas", ours, peer, "Rscript", in_process=False)
        for name, (call, r_call) in LOOPS.items():
            for count in (200, 2000):
                script = ["import statclust as sc", "x = sc.data('iris').iloc[:, :4]"]
                r_script = ["x <- iris[, 1:4]"]
                if "tree" in call:
                    script.append("tree = sc.hclust(sc.dist(x))")
                    r_script.append("tree <- hclust(dist(x))")
                script.append(f"for i in range({count}): {call}")
                r_script.append(f"for (i in 1:{count}) {r_call}")
                ours = partial(run, [sys.executable, "-c", "\n".join(script)])
                peer = partial(run, [RSCRIPT, "-e", "; ".join(r_script)])
                ours()
                job = f"A script of {count:,} calls of `{name}`, 150 x 4"
                report(job, ours, peer, "Rscript", in_process=False)


def first_run(command):
    with tempfile.TemporaryDirectory() as folder:
        data = grouped(1500, 15)
        if "group" not in command:
            data = data.drop(columns="group")
        sc.write_data(data, Path(folder, "data.csv"))
        Path(folder, "job.sps").write_text(SYNTAX)
        words = [sys.executable, "-m", "statclust", *command.split(), "data.csv", "--out", "a.docx"]
        run = partial(runner(folder, "NUMBA_CACHE_DIR"), words)
        first, later = seconds(run), best_of(2, run)
    extra = f"{first - later:.1f}"
    shown = f"**{extra}**" if first - later > MOST_EXTRA_SECONDS else extra
    job = f"`statclust {command.removesuffix(' job.sps --data')}`, first run ever"
    cells = (job, f"{first:.3g}", "", "a later run", f"{later:.3g}", f"{shown} s more")
    print("|", " | ".join(cells), f"| {MOST_EXTRA_SECONDS} s more |", flush=True)


def bench_first_runs():
    for command in (*SUBCOMMANDS, "cluster --algorithm mclust"):
        first_run(command)


def bench_first_runs_of_algorithms():
    for name in METHODS:
        if name not in UNSUITED:
            first_run(f"cluster --algorithm {name} {SETTINGS.get(name, '')}".strip())

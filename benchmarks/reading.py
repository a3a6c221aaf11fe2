"""`read_csv` and `read_data` against R's `read.csv` and pandas', on files that R wrote."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import ask_r, report

import statclust as sc

KINDS = ("2 decimals", "15 digits", "answers 1 to 5", "text and NA")


def bench_reading():
    for kind in KINDS:
        time_readers(kind, 300_000, target=2)
    for n in (100, 3000):
        time_readers("text and NA", n, target=None)


def time_readers(kind, n, target):
    x = np.random.default_rng(0).normal(size=(n, 12))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        answer = ask_r(kind, x, file, script="reading.R")
        # read_data gives the nearest double, which R can miss by one place.
        for read, rtol in ((sc.read_csv, 0), (sc.read_data, 2**-52)):
            numbers = read(file).select_dtypes("number").to_numpy(float, na_value=np.nan)
            np.testing.assert_allclose(numbers.ravel("F"), answer[1:], rtol=rtol)
            job = f"`{read.__name__}`, {n:,} x 12, {kind}"
            report(job, partial(read, file), answer[0], "R", target)
        job = f"`read_csv`, {n:,} x 12, {kind}"
        report(job, partial(sc.read_csv, file), partial(pd.read_csv, file), "pandas", 1)

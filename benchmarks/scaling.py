"""Time and peak memory of the methods that R lacks, at a usual size and at ten times that."""

from functools import partial

import numpy as np
import pandas as pd
from harness import best_of, blobs, peak_bytes

import statclust as sc


def groups(x):
    return np.digitize(x[:, 0] + x[:, 1], np.quantile(x[:, 0] + x[:, 1], [0.3, 0.7])) + 1


def grouped(x):
    return pd.DataFrame(x).add_prefix("v").assign(g=pd.Categorical(groups(x)))


def plain(function, *args, **options):
    return lambda x: partial(function, x, *args, **options)


def on_groups(function):
    return lambda x: partial(function, x, groups(x))


#: By the usual number of rows. Each entry prepares the input, and returns the call to measure.
METHODS = {
    1_000: {
        "chameleon": plain(sc.chameleon, 8),
        "clarans": plain(sc.clarans, 8, seed=1),
        "ordered_cluster": plain(sc.ordered_cluster, 8),
        "okm": plain(sc.okm, 8, seed=1),
        "cop_kmeans": plain(sc.cop_kmeans, 8, None, np.arange(200).reshape(-1, 2), seed=1),
        "specc": plain(sc.specc, 8, seed=1),
        "clusterdata": plain(sc.clusterdata, 8),
        "clique": lambda x: partial(sc.clique, x[:, :5]),
        "spss.cluster": lambda x: partial(sc.spss.cluster, pd.DataFrame(x)),
    },
    10_000: {
        "cure": plain(sc.cure, 8, seed=1),
        "rock": lambda x: partial(sc.rock, np.sign(x), 8, seed=1),
        "cobweb": lambda x: partial(sc.cobweb, np.sign(x), seed=1),
        "classit": plain(sc.classit, seed=1),
        "som": plain(sc.som, seed=1),
        "hopkins": plain(sc.hopkins, seed=1),
    },
    100_000: {
        "subsample_cluster": plain(sc.subsample_cluster, 8, seed=1),
        "birch": plain(sc.birch, 8),
        "leader": lambda x: partial(sc.leader, x[:, :2], 0.5),
        "sting": lambda x: partial(sc.sting, x[:, :2]),
        "wavecluster": lambda x: partial(sc.wavecluster, x[:, :2]),
        "screen": plain(sc.screen),
        "profile": on_groups(sc.profile),
        "principal_features": plain(sc.principal_features, seed=1),
        "agreement": lambda x: partial(sc.agreement, groups(x), groups(x[:, 1:])),
        "spss.discriminant": lambda x: partial(sc.spss.discriminant, grouped(x), "g"),
        "spss.factor": lambda x: partial(sc.spss.factor, pd.DataFrame(x)),
        "spss.quick_cluster": lambda x: partial(sc.spss.quick_cluster, pd.DataFrame(x), clusters=8),
        "spss.twostep": lambda x: partial(sc.spss.twostep, pd.DataFrame(x)),
    },
}


def bench_scaling():
    """It prints the rows of the manual's table."""
    for n, methods in METHODS.items():
        for name, prepare in methods.items():
            cells = []
            for rows in (n, 10 * n):
                call = prepare(blobs(rows))
                if rows == n:
                    # The first call may compile.
                    call()
                peak = peak_bytes(call)
                cells += [f"{best_of(1, call):.3f} s", f"{peak / 2**20:,.0f} MiB"]
            print(f"| `{name}` | {n:,} | {' | '.join(cells)} |", flush=True)

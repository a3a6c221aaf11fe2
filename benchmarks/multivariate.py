"""Discriminants and components against scikit-learn, and the cost of TwoStep."""

from functools import partial

import numpy as np
import pandas as pd
from harness import best_of, peak_bytes, report

import statclust as sc


def bench_lda():
    from sklearn.discriminant_analysis import (
        LinearDiscriminantAnalysis,
        QuadraticDiscriminantAnalysis,
    )

    def ours(fit, x, groups):
        return fit(x, groups).predict(x).posterior

    def theirs(model, x, groups):
        return model().fit(x, groups).predict_proba(x)

    rng = np.random.default_rng(0)
    pairs = {
        "lda": (sc.lda, LinearDiscriminantAnalysis),
        "qda": (sc.qda, QuadraticDiscriminantAnalysis),
    }
    for n, p in ((1_000_000, 20), (20_000, 200)):
        groups = np.arange(n) % 4
        x = rng.normal(size=(n, p)) + rng.normal(size=(4, p))[groups]
        for name, (fit, model) in pairs.items():
            calls = partial(ours, fit, x, groups), partial(theirs, model, x, groups)
            # scikit-learn's divisor of the covariances depends on its version.
            np.testing.assert_allclose(*(call() for call in calls), rtol=0, atol=1e-3)
            report(f"`{name}` and `predict`, {n:,} x {p}", *calls, "scikit-learn", 1)
        copies = peak_bytes(partial(sc.lda, x, groups)) / x.nbytes
        print(f"lda: peak memory is {copies:.2f}x the data, beside the data themselves")


def bench_prcomp():
    from sklearn.decomposition import PCA

    for n, p in ((500_000, 20), (20_000, 200)):
        x = np.random.default_rng(0).normal(size=(n, p)) * np.linspace(1, 3, p)
        np.testing.assert_allclose(sc.prcomp(x).sdev ** 2, PCA().fit(x).explained_variance_)
        for solver in ("covariance_eigh", "full"):
            peer = partial(PCA(svd_solver=solver).fit_transform, x)
            report(
                f"`prcomp`, {n:,} x {p}", partial(sc.prcomp, x), peer, f"scikit-learn, {solver}", 1
            )


def bench_twostep():
    for n in (100_000, 1_000_000, 4_000_000):
        rng = np.random.default_rng(0)
        groups = rng.integers(5, size=n)
        frame = pd.DataFrame(rng.normal(size=(n, 8)) + 8 * np.eye(8)[groups])
        for name in ("a", "b"):
            noise = rng.integers(5, size=n)
            frame[name] = pd.Categorical(np.where(rng.random(n) < 0.98, groups, noise))
        ours = partial(sc.spss.twostep, frame, clusters=5)
        assert pd.crosstab(ours().cluster, groups).max().sum() > 0.95 * n, "clusters were missed"
        best, beyond = best_of(3, ours), peak_bytes(ours) - 8 * n
        print(f"twostep, {n:,}: {best:.2f} s, and {beyond / 2**20:.0f} MiB beyond data and labels")

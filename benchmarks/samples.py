"""What the names in `calls/*.toml` stand for, at each size."""

import numpy as np
import pandas as pd

#: Rows and columns. "broad" is for methods that need more cases than variables.
SIZES = {
    "100": (100, 6),
    "3000": (3_000, 12),
    "300000": (300_000, 10),
    "broad": (600, 150),
    "wide": (120, 4_000),
}

#: Each side makes these for itself, before the clock starts.
MADE = {
    "d": "dist(m)",
    "tree": "hclust(d)",
    "other_tree": "hclust(d, 'average')",
    "dend": "as_dendrogram(tree)",
    "other_dend": "as_dendrogram(other_tree)",
    "square": "as_matrix(d)",
    "r": "cor(x)",
    "s": "cov(x)",
    "counts": "table(groups, codes)",
    "k_means": "kmeans(x, 4, iter_max=100)",
    "medoids": "pam(x, 4)",
    "nested": "agnes(x)",
    "widths": "silhouette(codes, d)",
    "ordering": "optics(plane)",
    "dense": "dbscan(plane, eps)",
    "mixture": "mclust(x, 3, 'EEE')",
    "gap": "clus_gap(x, kmeans, 4, b=5)",
    "linear": "lda('group ~ .', data=frame)",
    "quadratic": "qda('group ~ .', data=frame)",
    "tests": "manova('cbind(x1, x2, x3) ~ group', data=frame)",
    "curve": "roc(outcome, u)",
    "components": "prcomp(x, scale_=True)",
    "factors": "fa(x, 2)",
    "unrotated": "loadings(principal(x, 3, rotate='none'))",
    "places": "cmdscale(d)",
}


def sample_data(size, seed=0):
    """Four clusters that overlap, in variables that share three factors."""
    n, p = SIZES[size]
    rng = np.random.default_rng(seed)
    codes = rng.integers(4, size=n)
    scores = rng.normal(size=(n, 3)) + 1.5 * rng.normal(size=(4, 3))[codes]
    loadings = np.eye(3)[:, np.arange(p) % 3] + 0.2 * rng.normal(size=(3, p))
    m = np.round(scores @ loadings + rng.normal(size=(n, p)) + 10, 4)
    names = [f"x{j + 1}" for j in range(p)]
    # Column by column, as a file's reader makes it.
    x = pd.DataFrame(dict(zip(names, m.T.copy(), strict=True)), copy=p > 100)
    standard = (x - x.mean()) / x.std()
    groups = pd.Series(pd.Categorical.from_codes(codes % 3, ["a", "b", "c"]))
    words = pd.Series(rng.choice(["north", "south", "east", "west", "centre"], n))
    return {
        "n": n,
        "m": m,
        "x": x,
        "gaps": x.mask(rng.random((n, p)) < 0.02),
        "plane": m[:, :2].copy(),
        "eps": round(10 / n**0.5, 3),
        "items": (standard + 3).round().clip(1, 5).astype(int),
        "binary": (standard > 0).astype(int),
        "first": x.iloc[:, :3],
        "second": x.iloc[:, 3:6],
        "frame": pd.concat([x, groups.rename("group")], axis=1),
        "mixed": x.iloc[:, :4].assign(group=groups, region=words.astype("category")),
        "centre": m.mean(axis=0),
        "u": x["x1"],
        "v": x["x4"],
        "shares": rng.random(n),
        "codes": pd.Series(codes + 1),
        "groups": groups,
        "words": words,
        "outcome": pd.Series(pd.Categorical.from_codes(codes % 2, ["no", "yes"])),
        "guess": pd.Series(pd.Categorical.from_codes(scores[:, 0].argsort() % 2, ["no", "yes"])),
    }

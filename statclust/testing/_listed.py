"""The rows of the manual's page of differences that can explain a mismatch with R."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from statclust.reduction import PHI, Loadings
from statclust.testing import _right_values
from statclust.testing._declaration import WHOLE
from statclust.testing._rows import OTHER_NAMES, Row
from statclust.testing._versions import (
    BEFORE_PSYCH_26,
    BEFORE_R_45,
    BEFORE_R_451,
    FROM_PSYCH_26,
    FROM_R_46,
    MISSING_IS_RENAMED,
    TEXT_IS_DESCRIBED,
    Span,
    Versions,
)

TEXT = "printed text"


@dataclass(frozen=True)
class Listed:
    """Without `right` or `printed`, it is offered as a cause and the comparison still fails."""

    #: The names of our results' classes, and R's names of the components; "" is any component.
    results: str
    components: str
    #: Given our result and a row that differs.
    applies: Callable[[Any, Row], Any]
    text: str
    #: Given our result and R's, what those components should be, by our names for them. It works
    #: from R's numbers, and a component passes only if ours agrees with it.
    right: Callable[[Any, Any], Mapping[str, Any]] | None = None
    #: A pattern for the printed figures that are affected, which are then left out of both texts.
    printed: str | None = None
    #: The versions that have it, if not all do.
    span: Span | None = None

    def said(self, versions: Versions) -> str:
        return self.text if self.span is None else f"{self.text} {self.span.sentence(versions)}"

    def explains(self, result: Any, row: Row) -> bool:
        is_named = row.component in (self.components, *self.components.split())
        return (is_named or not self.components) and self.concerns(result, row)

    def concerns(self, result: Any, row: Row) -> bool:
        return type(result).__name__ in self.results.split() and bool(self.applies(result, row))


def _of_covariances(fit: Any, row: Row) -> bool:
    return not np.allclose(np.diag(fit.r), 1)


def _has_ties(eigenvalues: Any) -> bool:
    sizes = np.sort(np.abs(eigenvalues))
    return bool((np.diff(sizes) <= 1e-10 * sizes[-1]).any())


def _differs_in_signs(fit: Any, row: Row) -> bool:
    if row.cells is None:
        return False
    ours, rs = (np.abs(x.numbers) for x in row.cells)
    is_turned = (row.cells[0].numbers * row.cells[1].numbers < 0).any()
    return bool(is_turned) and np.allclose(ours, rs, 0, 1e-6 * np.nanmax(rs))


def _is_uncorrelated(fit: Any) -> bool:
    if type(fit).__name__ == "Alpha":
        return bool(np.max(np.abs(fit.total["average_r"])) < 1e-10)
    matrix = np.asarray(fit.r if type(fit).__name__ == "FA" else fit["Image"])
    return np.allclose(matrix, np.diag(np.diag(matrix)), 0, 1e-10)


_EMPIRICAL = "chi EPVAL EBIC ESABIC"
_INDICES = "null.chisq TLI CFI"
_RESIDUAL_LINES = r"root mean square of the residuals.*|off diagonal values.*"
_ADEQUACY_LINES = r"(?s:Measures of factor score adequacy.*)"
_SUMS_OF_SQUARES = r"^ +Factor.*\n(?=SS loadings)|^(SS loadings|Proportion Var|Cumulative Var).*\n"

#: Of the entries that can verify a component, the first one is reported.
LISTED = [
    Listed(
        "Prediction",
        "posterior x",
        lambda x, row: row.verdict == OTHER_NAMES and row.r == "1",
        "R numbers the cases of attached columns, and Python keeps the data's row labels.",
        lambda x, rs: {
            name: rs[name].set_axis(x[name].index) for name in ("posterior", "x") if name in rs
        },
    ),
    Listed(
        "Prcomp",
        "center scale",
        lambda x, row: x[row.component] is False,
        "After scale(), R's prcomp reports that call's centres or scales as its own.",
        # The other components show whether R scaled the data again.
        lambda x, rs: {"center": False, "scale": False},
    ),
    Listed(
        "NbClust",
        "",
        lambda x, row: x.abstained,
        "Where an index cannot vote, R shifts the later entries of Best.nc and loses their votes, "
        "or reports rounding error. Here that index abstains.",
    ),
    Listed(
        "NbClust",
        "",
        lambda x, row: any("one variable" in note for note in x.notes),
        "With one variable, NbClust measures from each cluster's first member, and not its mean.",
    ),
    Listed(
        "NbClust",
        "",
        lambda x, row: 0.99e-4 < row.difference < 1.01e-4,
        "NbClust rounds to four decimals, and a value exactly between two can go either way.",
    ),
    Listed(
        "Prediction",
        "class",
        lambda x, row: (np.diff(np.sort(x.posterior))[:, -1] < 1e-5).any(),
        "Of two groups that tie to within 1e-5, R picks one at random.",
    ),
    Listed(
        "Prediction",
        "",
        lambda x, row: x.class_.hasnans,
        "A case without which a covariance matrix is singular gets no class here.",
    ),
    Listed(
        "GreedyWilks",
        "",
        lambda x, row: len(x.results) == 2 and row.verdict == "other shape",
        "klaR never tries the second of two variables.",
    ),
    Listed(
        "GreedyWilks",
        "",
        lambda x, row: (x.results["p.value.overall"][:1] == 0).any(),
        "Where p-values round to 0, klaR starts with the first such variable, and not the best.",
    ),
    Listed(
        "GreedyWilks",
        "results",
        lambda x, row: len(x.results) > 1,
        "After the first step, klaR's p-value has one more degree of freedom than its F.",
        _right_values.p_values_of_steps,
        r"^.*p\.value\.diff\n(.+\n?)+",
    ),
    Listed(
        "Prediction",
        "posterior",
        lambda x, row: True,
        'With method="predictive" or "debiased", MASS does not compute what its help page defines.',
    ),
    Listed(
        "HDBSCAN",
        "cluster cluster_scores membership_prob outlier_scores",
        lambda x, row: not (x.coredist.all() and x.cluster.any()),
        "R's scores are 0/0 for identical cases, which can merge distant clusters, and are "
        "placeholders where there is no cluster.",
        _right_values.clusters_of_tree,
        r"(?s:The clustering contains.*(?=Available))",
    ),
    Listed(
        "OPTICS",
        "predecessor",
        lambda x, row: True,
        "For a case that was reached only once, R names the case that began that stretch.",
        _right_values.predecessors_past_starts,
    ),
    Listed(
        "OPTICS",
        "cluster clusters_xi",
        lambda x, row: x.clusters_xi is not None,
        "R trims clusters by predecessors, some of which it has wrong.",
    ),
    Listed(
        "FA Principal",
        f"n.obs np.obs nh STATISTIC PVAL RMSEA BIC SABIC {_INDICES} {_EMPIRICAL}",
        lambda x, row: x.n_dropped,
        "psych counts the rows that it has dropped.",
        _right_values.fit_from_residuals,
        r"(n\.obs|observations) .*|(?i:chi square).*|^(Tucker Lewis|RMSEA|BIC).*",
    ),
    Listed(
        "FA",
        "rms crms fit.off",
        lambda x, row: x.n_dropped,
        "psych weighs the residuals by rows that it has dropped.",
        _right_values.fit_from_residuals,
        _RESIDUAL_LINES,
    ),
    Listed(
        "FA Principal",
        f"fit.off null.model {_INDICES} {_EMPIRICAL}",
        _of_covariances,
        "Given covariances, psych takes some measures of fit as if the variances were 1.",
        _right_values.fit_from_residuals,
        r"^(df null model|Tucker Lewis).*|empirical chi square.*|off diagonal values.*",
    ),
    Listed(
        "FA Principal",
        "rms crms fit.off",
        lambda x, row: getattr(x, "np_obs", None) is None,
        "psych 2.6.1 halves the sum of the squared residuals.",
        _right_values.fit_from_residuals,
        _RESIDUAL_LINES,
        FROM_PSYCH_26,
    ),
    Listed(
        "FA Principal",
        _EMPIRICAL,
        lambda x, row: True,
        "psych before 2.6 counts each residual twice in the empirical chi-square.",
        _right_values.fit_from_residuals,
        r"empirical chi square.*",
        BEFORE_PSYCH_26,
    ),
    Listed(
        "FA",
        "R2 R2.scores",
        lambda x, row: _of_covariances(x, row) or np.max(x.r2) > 0.999,
        "psych finds R2 as if the variances were 1, and writes 0.999 for 1.",
        _right_values.r2_from_loadings,
        _ADEQUACY_LINES,
    ),
    Listed(
        "FA",
        "R2 R2.scores",
        lambda x, row: True,
        "psych before 2.6 gives the R2 of grice=True.",
        _right_values.r2_from_loadings,
        _ADEQUACY_LINES,
        BEFORE_PSYCH_26,
    ),
    Listed(
        "FA",
        "weights scores",
        lambda x, row: x.method == "Harman" and x.phi is not None,
        "psych's Harman scores leave out the factors' correlations.",
        _right_values.harman_with_phi,
    ),
    Listed(
        "FA Principal",
        "weights",
        lambda x, row: x.training is None or _of_covariances(x, row),
        "Given covariances, psych's weights are not those of standardised cases.",
        _right_values.standardised_weights,
    ),
    Listed(
        "FA",
        "scores",
        _of_covariances,
        "Given covariances, psych scores standardised cases with weights that are not theirs.",
    ),
    Listed(
        "FA",
        "communalities",
        lambda x, row: x.fm == "pa",
        "By principal axes, psych's communalities is their sum.",
        lambda x, rs: {"communalities": rs["communality"].reindex(rs["residual"].index)},
    ),
    Listed(
        "FA Principal",
        TEXT,
        lambda x, row: _of_covariances(x, row) and (x.phi is not None or x.factors == 1),
        "psych's sums of squares are not those of the standardised loadings above them.",
        printed=r"(?s:(?<=\n)SS loadings(?!.*Standardized loadings).*?\n\n)",
    ),
    Listed(
        "FA",
        "",
        lambda x, row: _of_covariances(x, row) and x.fm != "pa",
        "Given covariances, psych's search stalls short of the minimum.",
    ),
    Listed(
        "Factanal",
        "rotmat",
        lambda x, row: True,
        "Before R 4.5.1, rotmat is that of factors that are not yet sorted and signed.",
        _right_values.sorted_factors,
        span=BEFORE_R_451,
    ),
    Listed(
        "Factanal",
        "loadings scores",
        lambda x, row: x.phi is not None,
        "Before R 4.5, correlated factors are sorted as if they were uncorrelated.",
        _right_values.sorted_factors,
        r"(?s:Loadings:\n.*?\n\n)",
        BEFORE_R_45,
    ),
    Listed(
        "Factanal",
        "scores",
        lambda x, row: PHI in x.loadings.attrs,
        "Before R 4.5, regression scores leave out the factors' correlations.",
        _right_values.scores_with_phi,
        span=BEFORE_R_45,
    ),
    Listed(
        "Factanal Loadings",
        TEXT,
        lambda x, row: PHI in (x if isinstance(x, Loadings) else x.loadings).attrs,
        "Before R 4.5, the sums of squares leave out the factors' correlations.",
        printed=_SUMS_OF_SQUARES,
        span=BEFORE_R_45,
    ),
    Listed(
        "Factanal",
        TEXT,
        lambda x, row: x.phi is not None,
        "Before R 4.5.1, the printed correlations can be of factors in another order and sign.",
        _right_values.factor_correlations,
        r"Factor Correlations:\n(.+\n)+",
        BEFORE_R_451,
    ),
    Listed(
        "DataFrame",
        "",
        lambda x, row: all(re.fullmatch(r"(MR|ULS|PA|ML|[WG]LS|[PRT]C)\d+", str(j)) for j in x),
        "psych's predict standardises new cases by their own means, and fills in no gaps. "
        "old_data=data does the same here.",
    ),
    Listed(
        "Alpha",
        "",
        lambda x, row: x.scores is not None and x.item_stats["n"].min() < len(x.scores),
        'With use="complete", psych counts the rows that it has dropped.',
    ),
    Listed(
        "Parallel",
        "",
        lambda x, row: "complete" in x.call,
        'With use="complete", psych resamples and counts the rows that it has dropped.',
    ),
    Listed(
        "FA",
        "",
        lambda x, row: x.fm in ("wls", "gls") or not x.converged,
        "A search that stalls, or runs out of iterations, stops where rounding decides.",
    ),
    Listed(
        "Principal",
        "",
        _of_covariances,
        "psych's principal(covar=TRUE) of cases analyses correlations all the same.",
    ),
    Listed(
        "Principal",
        "weights scores",
        lambda x, row: np.min(x.values) < 1e-10,
        "For a singular matrix, psych uses the loadings as weights.",
    ),
    Listed(
        "LDA",
        "prior",
        lambda x, row: row.verdict.startswith("differs"),
        "A prior with names goes to the groups by name, and in R by position.",
    ),
    Listed(
        "Dissimilarity",
        "",
        lambda x, row: x.metric == "mixed",
        'R ignores the keys "factor", "ordered" and "numeric" of type.',
    ),
    Listed(
        "Dissimilarity",
        "",
        lambda x, row: "A" in (x.types or ()),
        "R reads an asymmetric binary column that is all ones as all zeros.",
    ),
    Listed(
        "Dissimilarity",
        "",
        lambda x, row: (x.types or ()).count("T") > 1,
        'R ranks the values of several "ordratio" columns together.',
    ),
    Listed(
        "Series",
        TEXT,
        lambda x, row: x.dtype.kind == "i",
        "R's cutree of agnes or diana drops the cases' names.",
    ),
    Listed(
        "Scaling",
        "points",
        lambda x, row: True,
        "The signs of cmdscale's axes can hang on the last bit.",
    ),
    Listed(
        "Clara",
        "clusinfo",
        lambda x, row: x.clusinfo["isolation"].hasnans,
        "Where two medoids coincide, R writes -1 for the isolation.",
    ),
    Listed(
        "Clara",
        "clusinfo",
        lambda x, row: True,
        "If a case is equally near two medoids, R's clusinfo can describe other clusters.",
    ),
    Listed(
        "PAM Clara Fanny Agnes Diana",
        "",
        lambda x, row: x.data is not None and (x.data.fillna(0) == 0).all().any(),
        "With stand=True, R takes a constant column as missing, which inflates the distances.",
    ),
    Listed(
        "CMeans",
        "size",
        lambda x, row: not x.size.all(),
        "R leaves a cluster that is no case's closest out of size, and prints too few clusters.",
        _right_values.sizes_of_all_clusters,
        r"(?<=clustering with )\d+",
    ),
    Listed(
        "Dist",
        "",
        lambda x, row: x.method is None and 0 < row.difference < 1e-9,
        "In a large table, get_dist's correlations agree with R's to 1e-9, not to the last bit.",
    ),
    Listed(
        "ClusterBoot",
        "",
        lambda x, row: row.component.startswith(("noise", "jitter", "bojit")),
        "Noise and jitter are drawn along eigenvectors, whose signs can hang on the last bit.",
    ),
    Listed(
        "Mclust",
        "BIC",
        lambda x, row: x.n < 2 * (x.d + 1) * max(x["BIC"].index),
        "If a component has no more cases than variables, rounding error decides EEV and VEV.",
    ),
    Listed(
        "Mclust",
        "",
        lambda x, row: x.prior is not None,
        "R's models EII, EEI and EEV use only a part of the prior.",
    ),
    Listed(
        "Clara",
        "",
        lambda x, row: x.data is not None and x.data.isna().any(axis=None),
        "If a medoid has missing values, R can put a case with a medoid that is further away.",
    ),
    Listed(
        "Alpha",
        TEXT,
        lambda x, row: x.scores is None,
        "For a matrix, psych's Feldt limits take the number of items for the number of cases.",
    ),
    Listed(
        "VectorSummary",
        WHOLE,
        lambda x, row: x.kind == "character",
        TEXT_IS_DESCRIBED,
        lambda x, rs: {WHOLE: x.values.mask(x.values.index == "Length", rs["Length"])},
        span=FROM_R_46,
    ),
    Listed(
        "VectorSummary",
        WHOLE,
        lambda x, row: "NA's" in x.values,
        MISSING_IS_RENAMED,
        lambda x, rs: {WHOLE: rs.rename({"NAs": "NA's"})},
        span=FROM_R_46,
    ),
    Listed(
        "AovSummary",
        WHOLE,
        lambda x, row: any(map(_right_values.fits_exactly, x.tables.values())),
        "Where a model fits exactly, F is a ratio to rounding error, and so means nothing.",
        _right_values.tests_of_exact_fits,
        r"(?s:.+)",
    ),
    Listed(
        "Prcomp Princomp Eigen",
        "rotation loadings vectors x scores",
        lambda x, row: _has_ties(x["values"] if "values" in x else x.sdev**2),
        "Where eigenvalues are equal, rounding error decides their axes.",
    ),
    Listed(
        "Prcomp Princomp Eigen",
        "rotation loadings vectors x scores",
        _differs_in_signs,
        "The sign of an eigenvector can hang on the last bit.",
    ),
    Listed(
        "Principal",
        "",
        lambda x, row: _has_ties(x.values) or np.min(x.values) < 1e-10,
        "Where eigenvalues are equal or zero, rounding error decides their components.",
    ),
    Listed(
        "KMO Alpha FA",
        "",
        lambda x, row: _is_uncorrelated(x),
        "Where the variables are uncorrelated, this is 0/0, and rounding error decides it.",
    ),
    Listed(
        "Mclust",
        "",
        lambda x, row: np.linalg.matrix_rank(x.data.corr().fillna(0), 1e-9) < x.d,
        "With dependent columns, R can report rounding error as a huge BIC.",
    ),
    Listed(
        "Sammon",
        "points stress",
        lambda x, row: row.cells,
        "Sammon's search can end elsewhere when the last bit of its start changes.",
    ),
    Listed(
        "VSS",
        "vss.stats",
        lambda x, row: x.fm != "pc",
        "psych 2.6.1 halves the sum of the squared residuals behind SRMR, eCRMS and eRMS.",
        _right_values.residuals_of_vss,
        r"(?s:Statistics by number of factors.*)",
        FROM_PSYCH_26,
    ),
    Listed(
        "VSS",
        "",
        lambda x, row: (
            x.fm == "pc" and x.rotation not in ("varimax", "oblimin", "promax", "Promax")
        ),
        "For components, psych's vss takes this rotation to be varimax.",
    ),
    Listed(
        "VSSSummary",
        TEXT,
        lambda x, row: True,
        "psych's summary prints the largest MAP as the minimum.",
        printed=r"(?<=criterion achieves a minimum of )\S+",
    ),
    Listed(
        "FA Principal",
        "rot.mat",
        lambda x, row: x.rotation == "cluster",
        "psych's matrix of the cluster rotation leaves out its varimax step.",
    ),
    Listed(
        "FactorScores",
        "",
        lambda x, row: x.method == "Harman",
        "psych's Harman scores leave out the factors' correlations.",
    ),
    Listed(
        "KaiserRotation",
        "",
        lambda x, row: True,
        "psych's kaiser ignores the options of the rotation, m among them.",
    ),
    Listed(
        "Polychoric PolychoricTable Tetrachoric",
        "rho",
        lambda x, row: (
            row.verdict.startswith("differs")
            and max(abs(float(y.replace("NA", "0"))) for y in (row.r, row.python)) > 0.7
        ),
        "Where empty cells let a correlation of 1 or -1 fit, rounding error ends the search.",
    ),
    Listed(
        "Polychoric",
        "tauy",
        lambda x, row: row.unlike,
        "Where y has more categories than x, psych drops its last thresholds.",
    ),
    Listed(
        "FA",
        "weights scores",
        lambda x, row: x.method == "tenBerge" and x.factors == 1,
        "With one factor, psych gives regression scores in place of ten Berge's.",
    ),
]


def listed_in(versions: Versions) -> list[Listed]:
    """A version is no cause where R's side is known to have another."""
    return [x for x in LISTED if not (x.span and x.span.excludes(versions))]

"""A factor analysis as its document needs it, whichever function fitted it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number
from statclust._core.decompositions import eigenvalues, unit_diagonal
from statclust._core.frames import Floats, Ints, Mask
from statclust._errors import StatclustError
from statclust.reduction._diagnostics.adequacy import KMO, BartlettTest, kmo, sphericity
from statclust.reduction._loadings.tables import FactorTables
from statclust.reduction._ordinal.latent import Latent
from statclust.reduction._shared.fit_statistics import bartlett_multiplier
from statclust.reduction._shared.horn import MOST_VARIABLES, Horn, horn
from statclust.reduction._shared.scales import (
    SALIENT,
    composite_signs,
    composite_weights,
    factor_variances,
    scale_figures,
)
from statclust.reduction._smoothing import is_proper


@dataclass(frozen=True)
class ModelFit:
    """NaN where the method has no such figure."""

    chisq: float = np.nan
    df: int = 0
    p: float = np.nan
    rmsr: float = np.nan
    tli: float = np.nan
    cfi: float = np.nan
    rmsea: float = np.nan


@dataclass(frozen=True)
class Analysis:
    #: Its variables are in the order of `matrix`, as are the rows of every array here.
    tables: FactorTables
    #: The correlations or covariances that were analysed.
    matrix: Floats
    #: Those of the cases, which raw alpha needs. None if a matrix was given.
    covariances: Floats | None
    #: The cases that were used, and the number by which the tests count them.
    n_cases: float | None
    n: float | None
    unrotated: Floats
    #: None if the rotation did not converge.
    pattern: Floats | None
    phi: Floats | None
    salient: float = SALIENT
    #: "parallel", the eigenvalue that a factor had to exceed, or None if the number was given.
    criterion: str | float | None = None
    is_weighted: bool = False
    #: Such as "Spearman correlations", if they are not Pearson's.
    association: str | None = None
    #: If they are those of the variables behind some items.
    latent: Latent | None = None
    #: Sentences on missing values, and on the troubles of the fit.
    treatment: Sequence[str] = ()
    troubles: Sequence[str] = ()
    fit: ModelFit = ModelFit()
    #: For a ranking: each case's factor scores, composite score and rank.
    ranking: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        finite_number("salient", self.salient, above=0, at_most=1)

    @property
    def count(self) -> int:
        return int(self.unrotated.shape[1])

    @cached_property
    def r(self) -> Floats:
        return unit_diagonal(self.matrix)

    @property
    def is_of_correlations(self) -> bool:
        return bool(np.allclose(np.diag(self.matrix), 1))

    @cached_property
    def values(self) -> Floats:
        return eigenvalues(self.matrix)

    @cached_property
    def has_likelihood(self) -> bool:
        """Without one, the test of fit and the indices that rest on it are arbitrary."""
        return self.adequacy is not None or is_proper(self.r)

    @cached_property
    def adequacy(self) -> KMO | None:
        # A smoothed matrix is all but singular, so that its inverse is arbitrary.
        if self.latent and self.latent.estimates.is_smoothed:
            return None
        try:
            return kmo(self.r) if is_proper(self.r) else None
        except StatclustError:
            return None

    @cached_property
    def bartlett(self) -> BartlettTest | None:
        if self.adequacy is None or not self.n or bartlett_multiplier(self.n, len(self.r), 0) <= 0:
            return None
        return sphericity(self.r, self.n)

    @cached_property
    def parallel(self) -> Horn | None:
        is_wanted = len(self.r) <= MOST_VARIABLES or self.criterion == "parallel"
        if not (self.n and is_wanted and self.is_of_correlations):
            return None
        return horn(self.n, len(self.r), self.latent.information if self.latent else None)

    @property
    def count_by_criterion(self) -> int | None:
        """It differs from `count` where the variables could not identify so many factors."""
        if isinstance(self.criterion, str):
            return self.parallel.count(self.values) if self.parallel else None
        least = self.criterion
        return None if least is None else int((self.values > least + 1e-12).sum())

    @property
    def explained(self) -> float:
        """The percentage of the variance that all the factors explain."""
        return float(100 * (self.unrotated**2).sum() / np.trace(self.matrix))

    @property
    def communalities(self) -> Floats:
        return np.asarray((self.unrotated**2).sum(axis=1) / np.diag(self.matrix))

    @cached_property
    def loadings(self) -> Floats:
        """Standardised."""
        assert self.pattern is not None
        return np.asarray(self.pattern / np.sqrt(np.diag(self.matrix))[:, None])

    @cached_property
    def sizes(self) -> Floats:
        assert self.pattern is not None
        return factor_variances(self.pattern, self.phi)

    @property
    def shares(self) -> Floats:
        return np.asarray(100 * self.sizes / np.trace(self.matrix))

    @property
    def weights(self) -> Floats:
        assert self.pattern is not None
        return composite_weights(self.pattern, self.phi)

    @property
    def signs(self) -> Floats:
        """With which the factors enter the composite score."""
        return composite_signs(self.loadings)

    @cached_property
    def is_salient(self) -> Mask:
        return np.abs(self.loadings) >= self.salient

    @cached_property
    def homes(self) -> Ints:
        """The factor on which each variable loads most, or -1 if that loading is not salient."""
        return np.where(self.is_salient.any(axis=1), np.abs(self.loadings).argmax(axis=1), -1)

    @cached_property
    def members(self) -> list[Ints]:
        return [np.flatnonzero(self.homes == j) for j in range(self.count)]

    @property
    def own_loadings(self) -> Floats:
        """Each variable's loading on its factor, or NaN if it has none."""
        own = self.loadings[np.arange(len(self.homes)), self.homes]
        return np.where(self.homes >= 0, own, np.nan)

    @cached_property
    def points_back(self) -> Mask:
        """Whether most of each factor's items load negatively. Their sum settles a tie."""
        own = [self.own_loadings[rows] for rows in self.members]
        return np.array([(np.sign(each).sum() or each.sum()) < 0 for each in own])

    @cached_property
    def reliability(self) -> Floats:
        """Rows of alpha, CR and AVE, with a column for each factor."""
        return self._reliability(self.r if self.covariances is None else self.covariances)

    @cached_property
    def standardised_alphas(self) -> Floats:
        if self.latent and self.covariances is not None:
            return np.asarray(self._reliability(unit_diagonal(self.covariances))[0])
        return self.analysed_alphas

    @cached_property
    def analysed_alphas(self) -> Floats:
        """From polychoric correlations, this is Zumbo, Gadermann and Zeisser's (2007) alpha."""
        return np.asarray(self._reliability(self.r)[0])

    @property
    def has_uneven_items(self) -> bool:
        """Whether the items' units differ so much that raw alpha misleads."""
        return bool((np.abs(self.reliability[0] - self.standardised_alphas) > 0.05).any())

    def _reliability(self, matrix: Floats) -> Floats:
        figures = [
            scale_figures(self.loadings[rows, j], matrix[np.ix_(rows, rows)])
            for j, rows in enumerate(self.members)
        ]
        return np.where(np.isfinite(figures), figures, np.nan).T

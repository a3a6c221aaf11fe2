"""The results of `mclust`, of its `summary` and of its `predict`."""

import math
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._clustering.partition import Partition
from statclust._core.arguments import flag
from statclust._core.frames import Floats, Ints, matching_columns
from statclust._core.generics import summary
from statclust._core.result import PrintsAsR, Result, as_r_lists
from statclust._core.types import Data
from statclust._entry.keywords import bare
from statclust._errors import StatclustError
from statclust._rformat import mark_matrix
from statclust.base import UnnamedVector
from statclust.models._mclust.em import Mixture


class Parameters(dict[str, Any]):
    """R's list. Its entries are attributes too: ``fit.parameters.variance.sigma``."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"No parameter {name!r}. There are {', '.join(self)}.")
        return self[name]


class BICTable(PrintsAsR, pd.DataFrame):
    """A DataFrame that prints as R's ``mclustBIC``. What pandas derives from it is a plain one."""

    def best(self, count: int = 3) -> pd.Series:
        """Find the fits with the highest BIC.

        Parameters
        ----------
        count : int, default 3
            How many to give.

        Returns
        -------
        Series
            Their values from the highest down, labelled by model and number of components, as
            "VEV,2".
        """
        cells = [
            (-bic, model, g) for model in self for g, bic in self[model].items() if pd.notna(bic)
        ]
        return pd.Series({f"{model},{g}": -low for low, model, g in sorted(cells)[:count]})


class MclustPrediction(Result):
    """Cases assigned by a fitted mixture.

    Attributes
    ----------
    classification : Series
        Each case's most probable component, or 0 for noise. `cluster` is the same.
    z : DataFrame
        Each case's probability of each component.
    """

    classification: pd.Series
    z: pd.DataFrame

    @property
    def cluster(self) -> pd.Series:
        return self.classification


class Mclust(Partition):
    """The Gaussian mixture with the highest BIC, which `mclust` returns.

    It has the components of R's ``Mclust`` object. `size` has an entry for each of the `g` Gaussian
    components, which is 0 if that component is no case's most probable one.

    Attributes
    ----------
    call : str
        The call, as R would write it.
    data : DataFrame
        The rows that were fitted, which are those with no missing value.
    model_name : str
        The covariance model, such as ``"VEV"``. A single component is ``"X"``, ``"XII"``, ``"XXI"``
        or ``"XXX"``.
    n, d : int
        The numbers of fitted rows and of variables.
    g : int
        The number of Gaussian components. Noise is not counted.
    loglik : float
        The log-likelihood.
    df : int
        The number of estimated parameters.
    bic : float
        The Bayesian information criterion, ``2 * loglik - df * log(n)``, so that higher is better.
    icl : float
        The integrated complete-data likelihood, which is the BIC less a penalty for uncertain
        cases.
    hypvol : float
        The volume over which the noise is spread, or NaN if there is no noise component.
    parameters : dict
        The mixing proportions ``pro``, the ``mean`` of each component, and the ``variance``. That
        holds the covariance matrices as ``sigma`` (d x d x g) or, for one variable, the variances
        as ``sigmasq``. The entries are attributes too, as in ``fit.parameters.variance.sigma``.
    z : DataFrame
        Each case's probability of each component. Any noise is the last column, named 0.
    classification : Series
        Each case's most probable component, or 0 for noise.
    uncertainty : Series
        For each case, 1 minus the probability of that component.
    bic_table : DataFrame
        The BIC of every fit, with a row for each number of components and a column for each model.
        It is NaN where a fit is singular. This is R's ``BIC``, and so also ``fit["BIC"]``.
        ``fit.bic_table.best()`` gives the highest three.
    prior : dict or None
        The prior from `prior_control`, if one was given.
    dropped : Index
        The labels of the rows that were left out for missing values.
    """

    call: str
    data: pd.DataFrame
    model_name: str
    n: int
    d: int
    g: int
    loglik: float
    df: int
    bic: float
    icl: float
    hypvol: float
    parameters: Parameters
    z: pd.DataFrame
    classification: pd.Series
    uncertainty: pd.Series
    bic_table: BICTable
    prior: dict[str, Any] | None
    dropped: pd.Index
    _mixture: Mixture

    r_components: ClassVar = (
        *("call", "data", "modelName", "n", "d", "G", "BIC", "loglik", "df", "bic", "icl"),
        *("hypvol", "parameters", "z", "classification", "uncertainty"),
    )
    r_class = "Mclust"

    def __getitem__(self, name: str) -> Any:
        return self.bic_table if name == "BIC" else super().__getitem__(name)

    _cluster_component = "classification"

    @property
    def cluster(self) -> pd.Series:
        """The same as `classification`."""
        return self.classification

    @property
    def has_noise(self) -> bool:
        """Whether the mixture has a uniform component for noise."""
        return not math.isnan(self.hypvol)

    @property
    def _fitted_count(self) -> int:
        return self.g

    def sizes(self) -> Ints:
        # The cases in each column of `z`, so that any noise comes last.
        return np.bincount(self.classification, minlength=self.g + 1)[self.z.columns]

    def predict(self, newdata: Data | None = None) -> MclustPrediction:
        """Classify new cases by the fitted mixture.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            The new cases in rows, with no missing values. Named columns are matched by name. By
            default the fitted cases are classified.

        Returns
        -------
        MclustPrediction
            Each case's most probable component as `classification`, where noise is 0, and its
            probability of each component as `z`.
        """
        given = self.data if newdata is None else newdata
        table = matching_columns(given, self.data.columns, "newdata")
        table.refuse_infinite("predict()")
        table.refuse_missing("predict()")
        z = self._mixture.memberships(np.array(table.values.T, order="C"))[0]
        if (lost := np.isnan(z).any(axis=0) | ~z.any(axis=0)).any():
            raise StatclustError(
                f"newdata is too far from every component in {table.name_rows(lost)}."
            )
        cases = assigned(z, self.g, table.index)
        return cases.replace(classification=UnnamedVector(cases.classification))

    def marginal(self, dimensions: list[int]) -> tuple[Floats, Floats]:
        # Each component's mean and covariances in some of the variables, by their positions.
        means, covariances = self._mixture.means[:, dimensions], self._mixture.matrices()
        return means, covariances[:, dimensions][:, :, dimensions]

    def marginal_density(self, dimensions: list[int], points: Floats) -> Floats:
        # That of the Gaussian components, at each row of `points`.
        total = np.zeros(len(points))
        for share, mean, covariance in zip(
            self._mixture.proportions[: self.g], *self.marginal(dimensions), strict=True
        ):
            squares = ((points - mean) @ np.linalg.inv(covariance) * (points - mean)).sum(axis=1)
            total += share * np.exp(-(squares + np.linalg.slogdet(2 * np.pi * covariance)[1]) / 2)
        return total


def assigned(z: Floats, g: int, index: pd.Index) -> MclustPrediction:
    """`z` has a row for each component, and then perhaps one for noise."""
    labels = np.arange(1, len(z) + 1) % (g + 1)
    return MclustPrediction(
        pd.Series(labels[z.argmax(axis=0)], index), mark_matrix(pd.DataFrame(z.T, index, labels))
    )


class MclustSummary(Result):
    """What R's ``summary.Mclust`` prints. It answers to the fit's components too."""

    fit: Mclust
    print_classification: bool
    print_parameters: bool

    r_class = "summary.Mclust"
    r_components = as_r_lists(
        "title n d G modelName loglik df bic icl pro mean variance noise prior printParameters "
        "printClassification classification"
    )

    @property
    def title(self) -> str:
        """The heading that is printed."""
        return "Gaussian finite mixture model fitted by EM algorithm"

    @property
    def noise(self) -> float | bool:
        """The volume over which the noise is spread, or False if there is no noise."""
        return False if pd.isna(self.fit.hypvol) else self.fit.hypvol

    def __getitem__(self, name: str) -> Any:
        variance = self.fit.parameters["variance"]
        own = {**self.fit.parameters, "variance": variance.get("sigma", variance.get("sigmasq"))}
        if name in own:
            return own[name]
        is_own = bare(name) in map(bare, (*self, "title", "noise"))
        return super().__getitem__(name) if is_own else self.fit[name]


@summary.register
def _summary(fit: Mclust, classification: bool = True, parameters: bool = False) -> MclustSummary:
    """Give the chosen model, its log-likelihood, BIC and ICL, and the sizes of its clusters.

    The summary prints as R's, and has the fit's components, such as ``["loglik"]`` and
    ``["mean"]``.

    Parameters
    ----------
    classification : bool, default True
        Whether to print the number of cases in each cluster.
    parameters : bool, default False
        Whether to print the mixing proportions, the means and the covariance matrices.
    """
    return MclustSummary(
        fit, flag("classification", classification), flag("parameters", parameters)
    )

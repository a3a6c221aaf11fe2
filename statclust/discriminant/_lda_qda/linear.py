"""`lda` and its result. Ripley (1996), *Pattern Recognition and Neural Networks*, 2.4 and 3.1."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.decompositions import (
    involved_in,
    name_dependent,
    projected,
    refuse_constant,
    right_singular,
)
from statclust._core.frames import Floats, is_dask
from statclust._core.labelled import numbered_axis
from statclust._core.later import later
from statclust._core.types import Data, Vector
from statclust._core.work import row_blocks
from statclust._errors import StatclustError, warn
from statclust._formula import by_case
from statclust.discriminant._lda_qda.classifier import (
    Classifier,
    Prediction,
    cases_to_predict,
    checked_method,
    left_out_prediction,
    posteriors,
    prediction,
    shared_components,
    without_undefined,
)
from statclust.discriminant._lda_qda.partitioned import is_lazy, lazy_prediction, summarised
from statclust.discriminant._lda_qda.robust import t_estimates
from statclust.discriminant._lda_qda.training import (
    Training,
    grouped,
    training_model,
)
from statclust.reporting import Term

_MANY_CELLS, _NEAR_ORIGIN = 200_000, 200


class LDA(Classifier):
    """A linear discriminant analysis, as MASS's ``lda`` object.

    Attributes
    ----------
    scaling : DataFrame
        The coefficients, with a column for each function. They turn centred cases into scores that
        have unit variance within groups.
    svd : array
        Each function's ratio of standard deviations between and within groups. These are not the
        eigenvalues, which `wilks` gives.
    sphering : array
        The matrix that turns the variables into uncorrelated ones with unit variance within groups.
    tol : float
        The tolerance that the fit was made with.
    """

    scaling: pd.DataFrame
    svd: Floats
    sphering: Floats
    tol: float

    r_class = "lda"

    @property
    def r_components(self) -> tuple[str, ...]:  # type: ignore[override]
        own = ("prior", "counts", "means", "scaling", "lev", "svd", "N", "call")
        return own + self._formula_components()

    def predict(
        self,
        newdata: Data | None = None,
        prior: Vector | Mapping[Any, float] | None = None,
        dimen: int | None = None,
        method: str = "plug-in",
    ) -> Prediction:
        """Classify new cases or, by default, the training cases.

        Parameters
        ----------
        newdata : DataFrame or array, optional
            The cases, whose named columns are matched by name. A case with a missing value gets
            missing results. By default the training cases are classified.
        prior : list, Series or dict, optional
            Each group's prior probability, in the order of the levels or by name. They must sum to
            1. By default they are the fit's.
        dimen : int, optional
            Uses only this many of the first functions. By default all are used.
        method : {"plug-in", "predictive", "debiased"}, default "plug-in"
            ``"plug-in"`` takes the estimated means and covariances for the true ones.
            ``"predictive"`` allows for their uncertainty, by integrating them out under a vague
            prior. ``"debiased"`` uses unbiased estimates of the log densities.

        Returns
        -------
        Prediction
            Each case's group `class_`, its `posterior` probabilities and its scores `x`. They are
            lazy for Dask data.
        """
        if is_lazy(self, newdata):
            return lazy_prediction(self, newdata, prior=prior, dimen=dimen, method=method)
        method = match_option("method", method, ["plug-in", "predictive", "debiased"])
        weights = self.checked_prior(prior)
        kept = slice(None if dimen is None else whole_number("dimen", dimen, 1))
        cases = cases_to_predict(self.training, newdata)
        means, scaling = self.means.to_numpy(), self.scaling.to_numpy()
        origin = weights @ means
        scores = _scores(cases.values, origin, scaling)[:, kept]
        logs = linear_scores(scores, ((means - origin) @ scaling)[:, kept])
        if method == "predictive":
            logs = self._predictive(logs, cases.values - origin)
        elif method == "debiased":
            logs = self._debiased(logs)
        names = self.scaling.columns if dimen is None else self.scaling.columns[kept]
        x = later(by_case, scores, cases.index, names, self.training.data.design)
        return prediction(self.training, posteriors(logs, weights), cases.index, x)

    def scores(self, x: Floats, prior: Floats | None = None) -> Floats:
        # Rows on the discriminant functions, whose origin is the prior's mean of the groups.
        origin = (self.prior.to_numpy() if prior is None else prior) @ self.means.to_numpy()
        return _scores(x, origin, self.scaling.to_numpy())

    def centroids(self, prior: Floats | None = None) -> Floats:
        return self.scores(self.means.to_numpy(), prior)

    def log_densities(self, x: Floats) -> Floats:
        return linear_scores(self.scores(x), self.centroids())

    def _predictive(self, linear: Floats, centred: Floats) -> Floats:
        """Under the vague prior, a new case has a multivariate t distribution in each group.

        Unlike the normal's, its tails depend on the distance in directions that separate nothing.
        """
        sizes, rank = self.training.counts, self.sphering.shape[1]
        squares = ((centred @ self.sphering) ** 2).sum(axis=1, keepdims=True) - 2 * linear
        share, divisor = sizes / (sizes + 1), _divisor(self.training, self.method)
        spread = np.log1p(share * squares / divisor)
        return rank / 2 * np.log(share) - (self.training.error_df + 1) / 2 * spread

    def _debiased(self, linear: Floats) -> Floats:
        """From the mean of a Wishart matrix's inverse."""
        sizes, rank = self.training.counts, self.sphering.shape[1]
        if (spare := self.training.error_df - rank - 1) < 1:
            raise StatclustError(
                f"The debiased rule needs {len(sizes) + rank + 2} cases for these groups and "
                f'variables, and has {self.n}. Use method="plug-in".'
            )
        return linear * spare / _divisor(self.training, self.method) + rank / sizes / 2

    def left_out_log_densities(self) -> Floats:
        # By Sherman and Morrison's formula, so nothing is refitted.
        training, n_rows = self.training, len(self.training.x)
        centres = (training.means - training.means[0]) @ self.sphering
        apart = np.array([np.add.reduce(np.square(centres - centre), 1) for centre in centres])
        logs, remaining = np.empty((len(centres), n_rows)), np.empty(n_rows)
        for rows in row_blocks(training.x):
            logs[:, rows], remaining[rows] = self._left_out(rows, centres, apart)
        return without_undefined(training, logs.T, remaining)

    def _left_out(self, rows: slice, centres: Floats, apart: Floats) -> tuple[Floats, Floats]:
        """With the cases in columns. The sphered `centres` are these squared distances `apart`."""
        training, codes = self.training, self.training.codes[rows]
        divisor, sizes = _divisor(training, self.method), training.counts.take(codes)
        residuals = self.sphering.T @ training.offsets(rows, training.means)
        own, home = np.einsum("ij,ij->j", residuals, residuals), (codes, np.arange(len(codes)))
        # A case's offset from a centre is its residual plus the step from there to its own centre.
        projected = centres @ residuals
        along_step = projected[home] - projected
        along = own + along_step
        # A case of weight 3 stands for three, which are left out one at a time.
        out = 1.0 if training.weights is None else training.weights[rows].clip(max=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            growth = sizes / (sizes - out)
            weight = growth * (out / divisor)
            remaining = np.where(sizes > out, 1 - weight * own, 0.0)
            squares = along + along_step + apart.take(codes, 1) + weight / remaining * along**2
            squares[home] = growth**2 * own / remaining
        return squares * ((out - divisor) / divisor / 2), remaining


def _scores(x: Floats, origin: Floats, scaling: Floats) -> Floats:
    """Scores have unit variance, so a long table need not be centred if the origin is near."""
    if x.size < _MANY_CELLS or (np.abs(origin) @ np.abs(scaling)).max() > _NEAR_ORIGIN:
        return projected(x, origin, scaling)
    scores = scaling.T @ x.T
    scores -= (origin @ scaling)[:, None]
    return scores.T


def linear_scores(scores: Floats, centroids: Floats) -> Floats:
    """Minus half the squared distance to each centroid, less what all groups share."""
    products = centroids @ scores.T
    products -= (centroids**2).sum(axis=1, keepdims=True) / 2
    return products.T


def lda(
    x: str | Data | None = None,
    grouping: Data | None = None,
    prior: Vector | Mapping[Any, float] | None = None,
    tol: float = 1e-4,
    method: str = "moment",
    cv: bool = False,
    nu: float = 5,
    *,
    formula: str | None = None,
    data: Data | None = None,
    subset: str | Vector | None = None,
    na_action: str | None = None,
) -> Any:
    """Find the linear functions of the variables that best separate known groups.

    This is linear discriminant analysis, which assumes that the groups share one covariance matrix.
    Give a formula and its data, or a table and each row's group. The cases may be Dask data. See
    :doc:`/how-to/discriminant`.

    Parameters
    ----------
    x : DataFrame, array or str
        The cases in rows, or a formula such as ``"group ~ a + b"``.
    grouping : vector, optional
        Each row's group, if `x` is a table. After a formula, the data may stand here instead.
    prior : list, Series or dict, optional
        Each group's prior probability, in the order of the levels or by name. They must sum to 1.
        By default they are the groups' shares of the cases. They also weight the groups when the
        functions are found.
    tol : float, default 1e-4
        A variable, or a combination of standardised variables, counts as constant if its standard
        deviation within groups is below this. Such a variable is an error, and such a combination
        is left out with a warning.
    method : {"moment", "mle", "t"}, default "moment"
        Whether the covariances within groups have the divisor n less the number of groups, or n.
        ``"t"`` gives robust means and covariances, by taking the groups to have multivariate t
        distributions. It takes neither `cv` nor Dask data.
    cv : bool, default False
        Whether to classify each case by a fit to all the others. The result is then a `Prediction`.
    nu : float, default 5
        The degrees of freedom for ``method="t"``, above 2. The fewer, the less outliers count.
    formula : str, optional
        The formula, if it is given by name and not as `x`.
    data : DataFrame, optional
        The table whose columns the formula names. See :doc:`/reference/formulas`.
    subset : vector or str, optional
        The rows to use: True or False for each row, row numbers from 1 (negative ones are left
        out), row labels, or a condition on the columns such as ``"age > 30"``. By default all rows
        are used.
    na_action : {"na.omit", "na.exclude", "na.fail"}, optional
        What to do with rows that have missing values. ``"na.omit"`` drops them. ``"na.exclude"``
        drops them too, but keeps their places, empty, in the results for each case. ``"na.fail"``
        raises an error. By default they are dropped after a formula, and are an error in a table.

    Returns
    -------
    LDA or Prediction
        The fit, with the functions' coefficients in `scaling`. With ``cv=True``, it is each case's
        leave-one-out classification instead.

    See Also
    --------
    qda : The same with a covariance matrix for each group.
    wilks : Tests of the functions, and tables that help to read them.
    classification : How many cases the fit classifies correctly.

    Notes
    -----
    In R, this is ``MASS::lda``, whose numbers and signs it has. A `prior` with names is matched by
    name, where MASS goes by position. The robust method ``"mve"`` is not available.

    References
    ----------
    Ripley (1996), *Pattern Recognition and Neural Networks*, sections 2.4 and 3.1.

    Examples
    --------
    >>> fit = sc.lda("Species ~ .", data=sc.data("iris"))
    >>> sc.rprint(fit.svd)
    [1] 48.642644  4.579983
    """
    method = checked_method(method, cv := flag("cv", cv), "lda()")
    tol, nu = finite_number("tol", tol, above=0), finite_number("nu", nu, above=2)
    is_partitioned = any(map(is_dask, (x, grouping, data)))
    if cv and is_partitioned:
        raise StatclustError("lda() has no cv=True for Dask data. Predict a holdout sample.")
    if method == "t" and is_partitioned:
        raise StatclustError('lda() has no method="t" for Dask data. Fit a sample.')
    model = training_model("lda()", x, grouping, formula, data, subset, na_action, takes_dask=True)
    training = summarised(model, "lda()") if is_partitioned else grouped(model, "lda()")
    fit = fit_lda(training, prior, tol, method, subset, nu)
    return left_out_prediction(fit, training.checked_prior(prior)) if cv else fit


def fit_lda(
    training: Training, prior: Any, tol: float, method: str, subset: Any = None, nu: float = 5
) -> LDA:
    means, spreads = training.means, _spreads(training, tol)
    if method == "t":
        means, root = t_estimates(training, nu, lambda weighted: weighted.within_root, "lda()")
        # A t distribution's covariances exceed its scatter by this factor.
        root = root * math.sqrt(nu / (nu - 2))
    else:
        root = math.sqrt(1 / _divisor(training, method)) * training.within_root
    weights = training.checked_prior(prior)
    sphering = _sphering(training, root, spreads, tol)
    between_divisor = len(weights) if method == "mle" else len(weights) - 1
    scaling, svd = discriminant_axes(means, training.n, sphering, weights, between_divisor, tol)
    names = numbered_axis(len(svd), "LD")
    return LDA(
        **shared_components(training, means, weights, method),
        scaling=later(training.by_variable, scaling, names),
        svd=svd,
        sphering=sphering,
        tol=tol,
    )


def _divisor(training: Training, method: str) -> int:
    return training.n - (0 if method == "mle" else len(training.counts))


def _spreads(training: Training, tol: float) -> Floats:
    root, table = training.within_root, training.table
    spreads = np.sqrt((root**2).sum(axis=0) / (training.n - 1))
    if (spreads < tol).any():
        constant = spreads <= 1e-14 * np.abs(training.means).max(axis=0)
        refuse_constant(table.columns, constant, "lda()", " within groups")
        raise StatclustError(
            f"The spread of {table.name_columns(spreads < tol)} within groups is below tol={tol:g} "
            f"(as little as {spreads.min():.2g}). Rescale to larger units, or lower tol."
        )
    return spreads


def _sphering(training: Training, root: Floats, spreads: Floats, tol: float) -> Floats:
    """For the covariance matrix root' root."""
    values, vectors = right_singular(root * (1 / spreads))
    rank = int(np.count_nonzero(values > tol))
    if rank == 0:
        raise StatclustError(f"tol={tol:g} is so large that every variable counts as constant.")
    if rank < len(spreads):
        if len(spreads) > training.error_df:
            cause = Term("there are more of them than cases less groups")
        else:
            dependent = involved_in(vectors[:, rank:], 1e-3)
            cause = Term("{} within groups", name_dependent(training.table.columns, dependent))
        warn(
            Term(
                "The variables are collinear: {}. lda() uses {} dimensions, as R does.", cause, rank
            )
        )
    return vectors[:, :rank] / values[:rank] / spreads[:, None]


def discriminant_axes(
    means: Floats, n: float, sphering: Floats, prior: Floats, divisor: int, tol: float
) -> tuple[Floats, Floats]:
    """The principal axes of the sphered group means, and the means' spread along each."""
    centred = means - prior @ means
    weights = np.sqrt(n * prior / divisor)
    values, vectors = right_singular((weights[:, None] * centred) @ sphering)
    rank = min(int(np.count_nonzero(values > tol * values[0])), len(prior) - 1)
    if rank == 0 or values[0] < 1e-12:
        raise StatclustError(
            "The group means are identical, or prior gives one group all the weight, so no "
            "direction separates the groups."
        )
    return sphering @ vectors[:, :rank], values[:rank]

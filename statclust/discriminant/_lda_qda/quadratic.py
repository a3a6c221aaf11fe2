"""`qda` and its result. Ripley (1996), *Pattern Recognition and Neural Networks*, 2.4."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from statclust._core.arguments import finite_number, flag, match_option
from statclust._core.decompositions import is_clearly_positive, require_full_rank
from statclust._core.frames import Floats
from statclust._core.types import Data, Vector
from statclust._core.work import row_blocks
from statclust._errors import StatclustError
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
from statclust.discriminant._lda_qda.partitioned import is_lazy, lazy_prediction
from statclust.discriminant._lda_qda.robust import t_estimates
from statclust.discriminant._lda_qda.training import Training, training_cases


class QDA(Classifier):
    """A quadratic discriminant analysis, as MASS's ``qda`` object.

    Attributes
    ----------
    scaling : array
        A matrix for each group. ``scaling[:, :, i]`` turns the variables into ones that are
        uncorrelated and have unit variance in group i, counted from 0.
    ldet : array
        The log determinant of each group's covariance matrix.
    """

    scaling: Floats
    ldet: Floats

    r_class = "qda"

    @property
    def r_components(self) -> tuple[str, ...]:  # type: ignore[override]
        own = ("prior", "counts", "means", "scaling", "ldet", "lev", "N", "call")
        return own + self._formula_components()

    def predict(
        self,
        newdata: Data | None = None,
        prior: Vector | Mapping[Any, float] | None = None,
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
        method : {"plug-in", "predictive", "debiased", "looCV"}, default "plug-in"
            The first three are as in `LDA.predict`. ``"looCV"`` classifies each training case by a
            fit to all the others, and takes no `newdata`.

        Returns
        -------
        Prediction
            Each case's group `class_` and its `posterior` probabilities. They are lazy for Dask
            data.
        """
        method = match_option("method", method, ["plug-in", "predictive", "debiased", "looCV"])
        checked_method(self.method, method == "looCV", "qda()")
        if method == "looCV" and newdata is not None:
            raise StatclustError('method="looCV" classifies the training cases; give no newdata.')
        if is_lazy(self, newdata):
            return lazy_prediction(self, newdata, prior=prior, method=method)
        weights = self.checked_prior(prior)
        if method == "looCV":
            return left_out_prediction(self, weights)
        cases = cases_to_predict(self.training, newdata)
        rules = {"predictive": self._predictive, "debiased": self._debiased}
        logs = rules.get(method, self.log_densities)(cases.values)
        return prediction(self.training, posteriors(logs, weights), cases.index)

    def _squared_distances(self, x: Floats) -> Floats:
        # With the cases in columns, since NumPy is slow along short rows.
        centres, squares = self.means.to_numpy(), np.empty((len(self.ldet), len(x)))
        # A pickle changes the layout, on which the last bits depend.
        spherings = np.ascontiguousarray(self.scaling.T)
        for rows in row_blocks(x):
            cases = np.ascontiguousarray(x[rows].T)
            for group, centre in enumerate(centres):
                sphered = spherings[group] @ (cases - centre[:, None])
                np.einsum("ij,ij->j", sphered, sphered, out=squares[group, rows])
        return squares.T

    def log_densities(self, x: Floats) -> Floats:
        return -(self._squared_distances(x) + self.ldet) / 2

    def _by_scatter(self, x: Floats) -> tuple[Floats, Floats]:
        """Squared distances and log determinants by each group's sums of squares and products."""
        divisors = _divisors(self.training, self.method)
        ldet = self.ldet + len(self.scaling) * np.log(divisors)
        return self._squared_distances(x) / divisors, ldet

    def _predictive(self, x: Floats) -> Floats:
        """Under the vague prior, a new case has a multivariate t distribution in each group."""
        from scipy.special import gammaln

        (squares, ldet), sizes, p = self._by_scatter(x), self.training.counts, len(self.scaling)
        share = sizes / (sizes + 1)
        height = gammaln(sizes / 2) - gammaln((sizes - p) / 2) + (p * np.log(share) - ldet) / 2
        return height - sizes / 2 * np.log1p(share * squares)

    def _debiased(self, x: Floats) -> Floats:
        """From the means of a Wishart matrix's inverse and log determinant."""
        from scipy.special import digamma

        (squares, ldet), sizes, p = self._by_scatter(x), self.training.counts, len(self.scaling)
        if (too_small := sizes <= p + 2).any():
            raise StatclustError(
                f"The debiased rule needs {p + 3} cases in each group, and has fewer in "
                f'{self.training.name_groups(too_small)}. Use method="plug-in".'
            )
        excess = digamma((sizes[:, None] - np.arange(1, p + 1)) / 2).sum(axis=1)
        return -((sizes - p - 2) * squares - p / sizes + ldet - excess) / 2

    def left_out_log_densities(self) -> Floats:
        # Only a case's own group changes, and by a matrix of rank one.
        training, codes = self.training, self.training.codes
        squares = self._squared_distances(training.x)
        logs, own = (squares + self.ldet) / -2, (np.arange(self.n), codes)
        divisors, growth = _divisors(training, self.method), training.counts / (training.counts - 1)
        shrinkage, own_squares = (divisors - 1) / divisors, squares[own]
        remaining = 1 - (growth / divisors).take(codes) * own_squares
        with np.errstate(divide="ignore", invalid="ignore"):
            distance = (growth**2 * shrinkage).take(codes) * own_squares / remaining
            ldet = self.ldet - len(self.scaling) * np.log(shrinkage)
            logs[own] = (distance + ldet.take(codes) + np.log(remaining)) / -2
        return without_undefined(training, logs, remaining)


def qda(
    x: str | Data | None = None,
    grouping: Data | None = None,
    prior: Vector | Mapping[Any, float] | None = None,
    method: str = "moment",
    cv: bool = False,
    nu: float = 5,
    *,
    formula: str | None = None,
    data: Data | None = None,
    subset: str | Vector | None = None,
    na_action: str | None = None,
) -> Any:
    """Fit a rule for telling known groups apart, where each has its own covariance matrix.

    This is quadratic discriminant analysis. Give a formula and its data, or a table and each row's
    group. Every group needs more cases than there are variables.

    Parameters
    ----------
    x : DataFrame, array or str
        The cases in rows, or a formula such as ``"group ~ a + b"``.
    grouping : vector, optional
        Each row's group, if `x` is a table. After a formula, the data may stand here instead.
    prior : list, Series or dict, optional
        Each group's prior probability, in the order of the levels or by name. They must sum to 1.
        By default they are the groups' shares of the cases.
    method : {"moment", "mle", "t"}, default "moment"
        Whether each group's covariances have the divisor n - 1, or n, for its n cases. ``"t"``
        gives robust means and scatter matrices, by taking each group to have a multivariate t
        distribution. It does not take `cv`.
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
    QDA or Prediction
        The fit, whose `predict` classifies cases. With ``cv=True``, it is each case's leave-one-out
        classification instead.

    See Also
    --------
    lda : The same with one covariance matrix for all the groups.
    box_m : A test of whether the covariance matrices differ.

    Notes
    -----
    In R, this is ``MASS::qda``. A `prior` with names is matched by name, where MASS goes by
    position. The robust method ``"mve"`` is not available.

    References
    ----------
    Ripley (1996), *Pattern Recognition and Neural Networks*, section 2.4.

    Examples
    --------
    >>> fit = sc.qda("Species ~ .", data=sc.data("iris"))
    >>> sc.rprint(fit.ldet)
    [1] -13.067360 -10.874325  -8.927058
    """
    method = checked_method(method, cv := flag("cv", cv), "qda()")
    nu = finite_number("nu", nu, above=2)
    training = training_cases("qda()", x, grouping, formula, data, subset, na_action)
    means, roots = training.means, covariance_roots(training, "qda()", method)
    if method == "t":
        # Unlike `lda`, R takes the scatter matrices for the covariances here.
        estimates = [
            t_estimates(training.only(group), nu, lambda weighted: weighted.group_root(0), "qda()")
            for group in range(len(means))
        ]
        means, roots = np.vstack([x for x, _ in estimates]), np.array([x for _, x in estimates])
    weights = training.checked_prior(prior)
    fit = QDA(
        **shared_components(training, means, weights, method),
        scaling=np.triu(np.linalg.inv(roots)).transpose(1, 2, 0),
        ldet=log_determinant(roots),
    )
    return left_out_prediction(fit, weights) if cv else fit


def _divisors(training: Training, method: str) -> Any:
    return training.counts if method == "mle" else training.counts - 1


def covariance_roots(training: Training, job: str, method: str = "moment") -> Floats:
    """For each group, the invertible triangle R whose R'R is the group's covariance matrix."""
    p = training.x.shape[1]
    if (small := training.counts <= p).any():
        raise StatclustError(
            f"{job} needs more cases in each group than the {p} variables, and has as few as "
            f"{training.counts.min()} in {training.name_groups(small)}. Use fewer variables."
        )
    roots = np.array([training.group_root(group) for group in range(len(small))])
    roots /= np.sqrt(_divisors(training, method))[:, None, None]
    if not is_clearly_positive(covariances := roots.mT @ roots):
        for group, own in enumerate(covariances):
            require_full_rank(
                own, training.table.columns, job, f" in {training.name_groups([group])}"
            )
    return roots


def log_determinant(root: Floats) -> Any:
    """Of R'R, for a triangle R or for each of a stack."""
    return 2 * np.log(np.abs(root.diagonal(0, -2, -1))).sum(axis=-1)

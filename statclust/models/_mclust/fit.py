"""`mclust`, and the layout of its parameters as R's list."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from statclust import _errors
from statclust._core.arguments import flag
from statclust._core.decompositions import dependent_columns, name_dependent
from statclust._core.frames import Mask, NumericTable, numeric_table
from statclust._core.memory import require_memory
from statclust._core.naming import and_list
from statclust._core.types import Counts, Data, Texts
from statclust._core.work import thread_count
from statclust._errors import StatclustError
from statclust._rformat import mark_matrix
from statclust.base import stream_for
from statclust.models._mclust.covariances import Axes, Roots, is_diagonal
from statclust.models._mclust.em import Mixture
from statclust.models._mclust.result import BICTable, Mclust, Parameters, assigned
from statclust.models._mclust.search import Search
from statclust.models._mclust.settings import (
    checked_control,
    checked_prior,
    chosen_models,
    component_counts,
    prior_recipe,
)
from statclust.models._mclust.start import checked_initialization, hypervolume
from statclust.reporting import Term


def mclust(
    data: Data,
    g: Counts | None = None,
    model_names: Texts | None = None,
    prior: Mapping[str, object] | None = None,
    control: Mapping[str, object] | None = None,
    initialization: Mapping[str, object] | None = None,
    warn: bool = False,
    *,
    verbose: bool = True,
    seed: int | None = None,
) -> Mclust:
    """Fit mixtures of normal distributions, and return the one with the highest BIC.

    Every covariance model is fitted with every number of components by the EM algorithm. Each case
    then gets a probability of each component, and its cluster is the most probable one.

    Parameters
    ----------
    data : DataFrame or array
        The cases in rows, with numeric columns. Rows with missing values are dropped, with a
        warning.
    g : int or list of int, optional
        The numbers of components to try, such as ``range(2, 6)``. The default is 1 to 9, and also 0
        if there is a noise component. Numbers above the number of rows are left out.
    model_names : str or list of str, optional
        The covariance models to try. Three letters say whether the components' volume, shape and
        orientation are Equal, Variable or the Identity: "EII", "VII", "EEI", "VEI", "EVI", "VVI",
        "EEE", "VEE", "EVE", "VVE", "EEV", "VEV", "EVV" and "VVV". For one variable the models are
        "E" and "V". By default all are tried, or the first six if there are no more rows than
        columns.
    prior : dict, optional
        A prior from `prior_control`, which prevents most singular fits. By default there is none.
    control : dict, optional
        The tolerances and limits of EM, from `em_control`. By default they are that function's own.
    initialization : dict, optional
        Where EM starts. By default it starts from cuts of a model-based tree, or from quantiles if
        there is one variable. Rows are given as True or False for each, or by their numbers from 1.
        The keys can be:

        - ``"subset"``: the rows to start from. By default these are all the rows, or a random
          2,000 if there are more.
        - ``"noise"``: the rows that you first guess to be outliers. This adds a uniform
          component for noise, which is cluster 0.
        - ``"hc_use"``: the transformation of the data on which the tree is built. It is "SVD" by
          default, or "VARS", "STD", "SPH", "PCS" or "PCR".
        - ``"hc_pairs"``: your own merges, as the two-row matrix that R's ``hc`` returns.
    warn : bool, default False
        Whether a warning names the fits that are singular, and so have no BIC.
    verbose : bool, default True
        Whether a long search shows a progress bar.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts. They are needed only for the random 2,000 rows, which are R's for the same seed.

    Returns
    -------
    Mclust
        The best mixture: its `model_name`, `g` and `parameters`, each case's `classification` and
        probabilities `z`, and every fit's BIC in `bic_table`.

    See Also
    --------
    em_control : The settings of EM.
    prior_control : A prior for the means and covariances.

    Notes
    -----
    In R, this is ``mclust::Mclust``. As there, a higher BIC is better. If every fit is singular, R
    returns ``NULL``, and this raises an error. :doc:`/how-to/mixtures` lists the other differences.

    References
    ----------
    Fraley and Raftery (2002), *Journal of the American Statistical Association* 97, 611-631.

    Examples
    --------
    >>> fit = sc.mclust(sc.data("iris").iloc[:, :4])
    >>> fit.model_name, fit.g, round(fit.bic, 4)
    ('VEV', 2, -561.7285)
    """
    names_singular, verbose = flag("warn", warn), flag("verbose", verbose)
    whole, complete = _input(data)
    table = whole.rows(complete)
    n, d = table.values.shape
    prior = None if prior is None else checked_prior(prior)
    models, settings = chosen_models(model_names, n, d, prior is not None), checked_control(control)
    start = checked_initialization(initialization, complete, stream_for(seed))
    counts = component_counts(g, n, start.noise is not None)
    _require_room(n, d, counts[-1], all(map(is_diagonal, models)))
    volume = np.nan if start.noise is None else hypervolume(table.values)
    search = Search(
        np.array(table.values.T, order="C"),
        settings,
        None if prior is None else prior_recipe(prior, table),
        start,
        start.partitions(table.values, counts, verbose),
        None if start.noise is None else 1 / volume,
    )
    bics, best = search.run(models, counts, verbose)
    if best is None:
        remedy = "Try fewer components, simpler models or prior=sc.prior_control()."
        raise StatclustError(f"Every mixture is singular. {_degeneracy(table) or remedy}")
    _warn_of_gaps(bics, table, names_singular)
    if not best.fit.converged:
        _errors.warn(Term("EM did not converge for the best model. Raise control's itmax or tol."))
    fit, model = best.estimator.refreshed(search.x, best.fit, start.is_subset), best.estimator.model
    certainty, chosen = fit.z.max(axis=0), len(fit.mixture.means)
    cases = assigned(fit.z, chosen, table.index)
    return Mclust(
        call="",
        data=table.matrix(table.values),
        model_name=model,
        n=n,
        d=d,
        g=chosen,
        loglik=fit.loglik,
        df=best.df,
        bic=best.bic,
        icl=best.bic + 2 * float(np.log(certainty).sum()),
        hypvol=volume,
        parameters=r_parameters(model, fit.mixture, table.columns),
        z=cases.z,
        classification=cases.classification,
        uncertainty=pd.Series(1 - certainty, table.index),
        bic_table=BICTable(bics),
        prior=prior,
        dropped=whole.index[~complete],
        _mixture=fit.mixture,
    )


def _input(data: Any) -> tuple[NumericTable, Mask]:
    table = numeric_table(data, "data")
    table.refuse_infinite("mclust()")
    table.refuse_empty_columns("mclust()")
    table.refuse_extreme("mclust()")
    complete = table.complete_rows()
    if complete.sum() < 2:
        raise StatclustError(f"mclust() needs at least 2 complete rows, not {complete.sum()}.")
    if table.rows(complete).constant_columns().all():
        raise StatclustError("mclust() needs data that vary, but every row is the same.")
    if not complete.all():
        _errors.warn(Term("mclust() dropped {}, for missing values.", table.name_rows(~complete)))
    return table, complete


def _require_room(n: int, d: int, g: int, only_diagonal: bool) -> None:
    """Each thread has a fit in hand and two in the queue."""
    fits = 2 * thread_count() + 3
    require_memory(
        (g + 1) * (fits * n + (3 if only_diagonal else fits) * d * d) + 3 * n * d,
        f"mclust() with {n:,} rows, {d:,} columns and {g:,} components",
        "Use fewer of one of them.",
    )


def _degeneracy(table: NumericTable) -> str:
    """A sentence on the columns that make whole models singular, if any do."""
    n, d = table.values.shape
    if (constant := table.constant_columns()).any():
        return Term("There is no variance in {}; leave that out.", table.name_columns(constant))
    if n > d > 1 and (dependent := dependent_columns(np.cov(table.values, rowvar=False))).any():
        return Term("The {}; drop one.", name_dependent(table.columns, dependent))
    return ""


def _warn_of_gaps(bics: pd.DataFrame, table: NumericTable, names_singular: bool) -> None:
    missing = bics.isna()
    if missing.all().any() and (cause := _degeneracy(table)):
        _errors.warn(
            Term("mclust() cannot fit {}. {}", and_list(list(bics.columns[missing.all()])), cause)
        )
    if names_singular and missing.any(axis=None):
        fits = [f"{model},{g}" for model in bics for g in bics.index[missing[model]]]
        _errors.warn(Term("These fits are singular, and have no BIC: {}.", " ".join(fits)))


def r_parameters(model: str, mixture: Mixture, columns: pd.Index) -> Parameters:
    (g, d), means = mixture.means.shape, mixture.means
    components = pd.RangeIndex(1, g + 1)
    if d == 1:
        mean = pd.Series(means[:, 0], components)
    else:
        mean = mark_matrix(pd.DataFrame(means.T, columns, components, copy=True))
    variance = Parameters(modelName=model, d=d, G=g, **_variance(model, mixture, columns))
    noise = {} if mixture.noise_density is None else {"Vinv": mixture.noise_density}
    return Parameters(pro=mixture.proportions.copy(), mean=mean, variance=variance, **noise)


def _variance(model: str, mixture: Mixture, columns: pd.Index) -> dict[str, Any]:
    covariances, matrices = mixture.covariances, mixture.matrices()
    parts: dict[str, Any] = {}
    if len(columns) > 1:
        parts["sigma"] = np.moveaxis(matrices, 0, -1)
        if "V" not in model and len(matrices):
            parts["Sigma"] = mark_matrix(pd.DataFrame(matrices[0], columns, columns, copy=True))
    if isinstance(covariances, Roots):
        signs = np.sign(covariances.roots.diagonal(0, 1, 2))[:, :, None]
        parts["cholsigma" if model == "VVV" else "cholSigma"] = _last(covariances.roots * signs)
    if isinstance(covariances, Axes):
        parts["scale"] = _last(covariances.scale)
        if len(model) == 1 or model.endswith("II"):
            parts["sigmasq"] = _last(covariances.scale)
        else:
            parts["shape"] = _last(covariances.shape)
        if covariances.orientation is not None:
            parts["orientation"] = _last(covariances.orientation)
    return parts


def _last(values: Any) -> Any:
    """Components go in R's last dimension, which is dropped where they share one value."""
    return values[0].copy() if len(values) == 1 else np.moveaxis(values, 0, -1).copy()

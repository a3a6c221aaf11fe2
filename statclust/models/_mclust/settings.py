"""`em_control` and `prior_control`, and the checking of `mclust`'s arguments."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.frames import (
    Floats,
    NumericTable,
    as_series,
    counts_up_to,
    matching_columns,
    numeric_vector,
    square_table,
)
from statclust._core.naming import and_list
from statclust._core.types import Data, Numbers
from statclust._entry.keywords import suggestion
from statclust._errors import StatclustError, warn
from statclust.models._mclust.covariances import (
    MULTIVARIATE,
    UNIVARIATE,
    WITHOUT_PRIOR,
    Control,
    is_diagonal,
)
from statclust.models._mclust.prior import PriorRecipe
from statclust.reporting import Term

# Rounding error can keep an M-step from ever meeting its tolerance.
_MOST_INNER_ITERATIONS = 100_000


def em_control(
    eps: float = Control.eps,
    tol: Numbers = (Control.tol, Control.inner_tol),
    itmax: Numbers = Control.itmax,
    equal_pro: bool = False,
) -> dict[str, Any]:
    """Collect the settings of the EM algorithm, for the `control` of `mclust`.

    Parameters
    ----------
    eps : float, default 2**-52
        The threshold below which a covariance matrix counts as singular, so that its fit has no
        BIC. It is at least 0 and below 1.
    tol : float or pair of float, default (1e-5, 2**-26)
        The relative change in the log-likelihood at which EM stops, above 0 and below 1. Some
        models also iterate within each M-step, and a second value is for those iterations. A single
        value serves for both.
    itmax : int or pair of int, default 2147483647
        The most iterations of EM. A second value is the most within one M-step, where `mclust`
        never takes more than 100,000.
    equal_pro : bool, default False
        Whether to hold the components' mixing proportions equal.

    Returns
    -------
    dict
        The settings under R's names: ``"eps"``, ``"tol"``, ``"itmax"`` and ``"equalPro"``.

    See Also
    --------
    mclust : The function that takes these settings.

    Notes
    -----
    In R, this is ``mclust::emControl``. With `equal_pro` the proportions stay equal to the end,
    whereas R frees them in a last M-step. See :doc:`/how-to/mixtures`.

    Examples
    --------
    >>> sc.em_control(itmax=50)["itmax"]
    [50, 2147483647]
    """
    tolerances = [finite_number("tol", x, above=0, below=1) for x in _one_or_two("tol", tol)]
    limits = [min(most, Control.itmax) for most in [*_one_or_two("itmax", itmax), np.inf][:2]]
    return {
        "eps": finite_number("eps", eps, at_least=0, below=1),
        "tol": [tolerances[0], tolerances[-1]],
        "itmax": [whole_number("itmax", most, 1) for most in limits],
        "equalPro": flag("equal_pro", equal_pro),
    }


def _one_or_two(argument: str, given: Any) -> list[float]:
    values = numeric_vector(given, argument).tolist()
    if len(values) not in (1, 2):
        raise StatclustError(f"{argument} must be one number or two, not {len(values)}.")
    return values


def prior_control(
    function_name: str = "defaultPrior",
    *,
    shrinkage: float | None = None,
    mean: Numbers | Mapping[Any, float] | None = None,
    dof: float | None = None,
    scale: float | Data | None = None,
) -> dict[str, Any]:
    """Describe a conjugate prior for `mclust`, which keeps covariances from being singular.

    The prior is normal for each component's mean, and inverse Wishart for its covariance matrix. EM
    then finds the posterior mode in place of the maximum of the likelihood. Below, d is the number
    of variables and g the number of components.

    Parameters
    ----------
    function_name : {"defaultPrior"}, default "defaultPrior"
        The name of R's function for the prior. No other is provided.
    shrinkage : float, optional
        The weight of the prior's mean, as a number of cases. The default is 0.01, and 0 leaves the
        means unshrunk.
    mean : float, list of float or dict, optional
        The prior's mean, with one number for each variable. By default it is the mean of the data.
    dof : float, optional
        The degrees of freedom of the inverse Wishart distribution. The default is d + 2.
    scale : float, DataFrame or array, optional
        Its scale: a symmetric positive definite matrix, or a number by which to multiply the
        identity. Spherical and diagonal models use only the matrix's first entry. By default it is
        the covariance matrix of the data, or for those models their mean variance, divided by ``g
        ** (2 / d)``.

    Returns
    -------
    dict
        The ``"functionName"``, and the arguments that were given. `mclust` checks them, and works
        out the rest from its data.

    See Also
    --------
    mclust : The function that takes this as its `prior`.

    Notes
    -----
    In R, this is ``mclust::priorControl``. R ignores `dof`, and parts of the prior for the models
    EII, EEI and EEV, all of which are used here. The models VEE, EVE, VVE and EVV take no prior.
    See :doc:`/how-to/mixtures`.

    References
    ----------
    The prior is that of Fraley and Raftery (2007).

    Examples
    --------
    >>> sc.prior_control(shrinkage=0)
    {'functionName': 'defaultPrior', 'shrinkage': 0}
    """
    given = {"shrinkage": shrinkage, "mean": mean, "dof": dof, "scale": scale}
    return {
        "functionName": match_option("function_name", function_name, ["defaultPrior"]),
        **{name: value for name, value in given.items() if value is not None},
    }


def entries(argument: str, given: Any, names: list[str]) -> dict[str, Any]:
    """A dict's entries under `names`. R's spelling of a key, such as "equalPro", is found too."""
    if not isinstance(given, Mapping | None):
        raise StatclustError(f"{argument} must be a dict with any of {and_list(names)}.")
    known, found = {name.replace("_", ""): name for name in names}, {}
    for key, value in (given or {}).items():
        if (name := known.get(str(key).replace("_", "").lower())) is None:
            raise StatclustError(
                f"{argument} has no entry {key!r}.{suggestion(key, names)} It takes "
                f"{and_list(names)}."
            )
        if value is not None:
            found[name] = value
    return found


def checked_control(control: Any) -> Control:
    given = em_control(**entries("control", control, ["eps", "tol", "itmax", "equal_pro"]))
    (tol, inner_tol), (itmax, inner_itmax) = given["tol"], given["itmax"]
    inner_itmax = min(inner_itmax, _MOST_INNER_ITERATIONS)
    return Control(given["eps"], tol, inner_tol, itmax, inner_itmax, given["equalPro"])


def checked_prior(prior: Any) -> dict[str, Any]:
    names = ["function_name", "shrinkage", "mean", "dof", "scale"]
    return prior_control(**entries("prior", prior, names))


def prior_recipe(prior: Mapping[str, Any], table: NumericTable) -> PriorRecipe:
    shrinkage = finite_number("shrinkage", prior.get("shrinkage", 0.01), at_least=0)
    dof = finite_number("dof", prior.get("dof", len(table.columns) + 2), at_least=0)
    mean = None
    if "mean" in prior:
        given = [prior["mean"]] if pd.api.types.is_scalar(prior["mean"]) else prior["mean"]
        means = matching_columns(given, table.columns, "The prior's mean").values
        if len(means) != 1 or not np.isfinite(means).all():
            raise StatclustError("The prior's mean must be one finite number for each column.")
        mean = means[0]
    scale = _given_scale(prior["scale"], table) if "scale" in prior else None
    return PriorRecipe(shrinkage, dof, mean, scale)


def _given_scale(given: Any, table: NumericTable) -> Floats:
    d = len(table.columns)
    if pd.api.types.is_scalar(given):
        scale = finite_number("scale", given) * np.eye(d)
    else:
        square = square_table(given, "The prior's scale")
        places = square.matrix(np.tile(np.arange(len(square.index)), (len(square.index), 1)))
        order = matching_columns(places, table.columns, "The prior's scale").values[0].astype(int)
        scale = square.values[np.ix_(order, order)]
    if not np.allclose(scale, scale.T) or np.linalg.eigvalsh(scale)[0] <= 0:
        raise StatclustError("The prior's scale must be above 0, or symmetric positive definite.")
    return scale


def component_counts(g: Any, n: int, has_noise: bool) -> list[int]:
    """In order. As in R, those above the number of rows are left out."""
    least = 0 if has_noise else 1
    given = range(least, 10) if g is None else counts_up_to(g, n, "g")
    counts = sorted({whole_number("g", count, least) for count in given})
    if not counts or counts[0] > n:
        raise StatclustError(f"g must include a number of components from {least} to {n:,}.")
    return [count for count in counts if count <= n]


def chosen_models(model_names: Any, n: int, d: int, has_prior: bool) -> list[str]:
    models = UNIVARIATE if d == 1 else MULTIVARIATE
    if model_names is None:
        models = [name for name in models if n > d or is_diagonal(name)]
    else:
        given = list(dict.fromkeys(as_series(model_names, "model_names")))
        if not given or any(name not in models for name in given):
            wrong = next((name for name in given if name not in models), given)
            columns = "1 column" if d == 1 else f"{d} columns"
            raise StatclustError(
                f"model_names={wrong!r} is not a model for {columns}."
                f"{suggestion(wrong, models)} There are {and_list(models)}."
            )
        models = given
    lacking = [name for name in models if has_prior and name in WITHOUT_PRIOR]
    if lacking == models:
        raise StatclustError(f"There is no prior for {and_list(lacking)}. Choose another model.")
    if lacking and model_names is not None:
        warn(
            Term("mclust() has no prior for {}, and fits only the other models.", and_list(lacking))
        )
    return [name for name in models if name not in lacking]

"""`varimax`, `promax` and `kaiser` with their views, and what each rotation's name means."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.frames import Floats
from statclust._core.generics import report_items
from statclust._core.result import Result, as_r_lists
from statclust._core.table_parts import variable_names
from statclust._core.types import Data
from statclust._entry.keywords import check_keywords
from statclust._errors import StatclustError, warn
from statclust._rformat import PrintOptions, r_lines
from statclust.reduction._loadings.result import (
    Loadings,
    WithLoadings,
    as_loadings,
    common_variances,
    loadings_table,
    variance_table,
)
from statclust.reduction._loadings.tables import FactorTables
from statclust.reduction._loadings.text import STANDARDIZED, PsychWriter
from statclust.reduction._rotation.kernels import (
    Turn,
    UnrotatableError,
    bifactor_turn,
    cluster_turn,
    geomin_turn,
    oblimin_turn,
    orthomax_turn,
    promax_turn,
    unit_rows,
    varimax_turn,
)
from statclust.reduction._rotation.starts import Starts
from statclust.reduction._shared.covariances import labelled_square
from statclust.reduction._shared.extractions import positive_sums
from statclust.reduction._shared.scales import factor_variances
from statclust.reporting import Item, Term

ROTATIONS: dict[str, Callable[..., Turn]] = {
    "varimax": varimax_turn,
    "Varimax": partial(orthomax_turn, 1),
    "quartimax": partial(orthomax_turn, 0),
    "equamax": partial(orthomax_turn, None),
    "promax": promax_turn,
    "Promax": promax_turn,
    "oblimin": oblimin_turn,
    "quartimin": oblimin_turn,
    "cluster": cluster_turn,
    "bifactor": partial(bifactor_turn, False),
    "biquartimin": partial(bifactor_turn, True),
    "geominT": partial(geomin_turn, False),
    "geominQ": partial(geomin_turn, True),
}
#: Every option that some rotation takes, with its check.
OPTIONS: dict[str, Callable[[str, object], object]] = {
    "normalize": flag,
    "eps": partial(finite_number, above=0),
    "maxit": partial(whole_number, minimum=1),
    "m": partial(finite_number, above=1),
    "gam": finite_number,
    "delta": partial(finite_number, above=0),
}


class Rotation(WithLoadings):
    """Rotated loadings, in their original order and with no change of sign.

    Attributes
    ----------
    loadings : Loadings
        The rotated loadings, with a row for each variable.
    rotmat : DataFrame
        The matrix by which the given loadings are multiplied to give the rotated ones.
    phi : DataFrame or None
        The correlations of the factors, or None after an orthogonal rotation.
    """

    loadings: Loadings
    rotmat: pd.DataFrame
    phi: pd.DataFrame | None

    r_components = as_r_lists("loadings rotmat")


class KaiserRotation(Rotation):
    """A `Rotation` that prints as psych's do, with the components of GPArotation's results.

    Attributes
    ----------
    convergence : bool
        False if the rotation ran out of iterations.
    """

    convergence: bool = True

    r_class = "psych fa"
    r_components = as_r_lists("loadings Phi? Th? orthogonal? convergence?")

    @property
    def orthogonal(self) -> bool:
        """Whether the factors are uncorrelated."""
        return self.phi is None

    @property
    def th(self) -> pd.DataFrame:
        """The rotated axes, as columns of length 1. It is the transposed inverse of `rotmat`."""
        return labelled_square(np.linalg.inv(self.rotmat).T)


@dataclass(frozen=True)
class Arranged:
    """Rotated factors, largest first and with positive sums."""

    loadings: Floats
    phi: Floats | None
    #: Each column's position before sorting.
    order: Any


def rotation_name(argument: str, given: object) -> str:
    return match_option(argument, given, ["none", *ROTATIONS])


@cache
def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)


def check_extras(function: Callable[..., Any], given: Iterable[str], extras: Iterable[str]) -> None:
    """Refuse what a function's ``**`` parameter caught beyond `extras`, as any unknown keyword."""
    *own, _ = _parameters(function)
    check_keywords(function.__name__, given, [*own, *extras])


def find_turn(
    loadings: Floats,
    name: str,
    options: Mapping[str, Any],
    weigh_rows: bool = False,
    starts: Starts | None = None,
) -> Turn | None:
    """None if there is nothing to rotate. `weigh_rows` wraps it in Kaiser's normalisation."""
    checked = _checked_options(name, options)
    if name == "none" or loadings.shape[1] == 1:
        return None
    rows = unit_rows(loadings) if weigh_rows else loadings

    def rotate(x: Floats) -> Turn:
        return usable_turn(lambda: ROTATIONS[name](x, **checked), name, x.shape[1])

    if starts is None or starts.count == 1:
        turn = rotate(rows)
    elif "maxit" in _parameters(ROTATIONS[name]):
        turn = starts.best_turn(rows, rotate)
    else:
        raise StatclustError(
            f"n_rotations does not apply to {name!r}, which has no start to vary. For varimax from "
            'several starts, use rotate="Varimax" with normalize=True.'
        )
    if not turn.converged:
        warn(Term("The {} rotation did not converge. There may be too many factors.", name))
    return turn


def usable_turn(rotate: Callable[[], Turn], name: str, count: int) -> Turn:
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            turn = rotate()
        is_orthogonal = not turn.oblique and np.isfinite(turn.matrix).all()
        if is_orthogonal or np.linalg.cond(turn.matrix) < 1e7:
            return turn
    except UnrotatableError:
        raise
    except (ArithmeticError, ValueError):
        pass
    raise UnrotatableError(
        f"The {name} rotation collapses: the loadings span fewer than {count} dimensions, or the "
        "factors merge. Use fewer factors, or an orthogonal rotation."
    )


def _checked_options(name: str, options: Mapping[str, Any]) -> dict[str, Any]:
    known = [] if name == "none" else _parameters(ROTATIONS[name])[1:]
    checked: dict[str, Any] = {}
    for option, value in options.items():
        if option not in known:
            takes = f"takes {', '.join(known)}" if known else "takes no options"
            raise StatclustError(f"{option} is not an argument, and the rotation {name!r} {takes}.")
        checked[option] = OPTIONS[option](option, value)
    return checked


def arranged(loadings: Floats, turn: Turn | None, by_common_variance: bool = False) -> Arranged:
    """Sorted by sums of squares or, if asked, by variance including that shared through phi."""
    rotated = loadings if turn is None else loadings @ turn.matrix
    phi = turn.phi if turn and turn.oblique else None
    sizes = factor_variances(rotated, phi if by_common_variance else None)
    order = np.argsort(-sizes, kind="stable")
    signs = positive_sums(rotated[:, order])
    phi = None if phi is None else phi[np.ix_(order, order)] * np.outer(signs, signs)
    return Arranged(rotated[:, order] * signs, phi, order)


def _rotated(x: Any, name: str, options: Mapping[str, Any], weigh_rows: bool = False) -> Any:
    if isinstance(x, Result) and getattr(x, "phi", None) is not None:
        raise StatclustError("Only uncorrelated factors can be rotated. Fit with no rotation.")
    table = loadings_table(x, "A rotation")
    turn = find_turn(table.values, name, options, weigh_rows) or Turn(np.eye(len(table.columns)))
    return (
        as_loadings(table.values @ turn.matrix, table.index, table.columns),
        labelled_square(turn.matrix),
        labelled_square(turn.phi if turn.oblique else None, table.columns),
        turn.converged,
    )


def varimax(x: Data | Result, normalize: bool = True, eps: float = 1e-5) -> Rotation:
    """Rotate loadings by varimax, which keeps the factors uncorrelated.

    The rotation maximises the variance of each factor's squared loadings, so that they come to be
    either large or near 0.

    Parameters
    ----------
    x : DataFrame, array or result
        Unrotated loadings, with a row for each variable, or a fit whose factors are uncorrelated.
    normalize : bool, default True
        Whether to give every variable the same weight during the rotation, as Kaiser proposed.
    eps : float, default 1e-5
        The rotation stops when its criterion gains less than this share. R's default can stop some
        thousandths short of the optimum, and 1e-14 reaches it.

    Returns
    -------
    Rotation
        The rotated `loadings`, and the matrix `rotmat` that gives them.

    See Also
    --------
    promax : An oblique rotation that starts from varimax.
    kaiser : Other rotations.

    Notes
    -----
    In R, this is ``varimax``.

    References
    ----------
    Kaiser (1958).

    Examples
    --------
    >>> fit = sc.factanal(covmat=sc.data("ability.cov"), factors=2, rotation="none")
    >>> sc.rprint(sc.varimax(fit.loadings).rotmat, digits=3)
           [,1]  [,2]
    [1,]  0.947 0.321
    [2,] -0.321 0.947
    """
    return Rotation(*_rotated(x, "varimax", {"normalize": normalize, "eps": eps})[:3])


def promax(x: Data | Result, m: float = 4) -> Rotation:
    """Rotate loadings by promax, which lets the factors correlate.

    The varimax loadings are raised to a power, which shrinks the small ones most, and the factors
    are then turned as close to that target as they can come.

    Parameters
    ----------
    x : DataFrame, array or result
        Unrotated loadings, with a row for each variable, or a fit whose factors are uncorrelated.
    m : float, default 4
        The power, which must be above 1.

    Returns
    -------
    Rotation
        The rotated `loadings`, the matrix `rotmat` that gives them, and the correlations `phi` of
        oblique factors.

    Notes
    -----
    In R, this is ``promax``.

    References
    ----------
    Hendrickson and White (1964).

    Examples
    --------
    >>> fit = sc.factanal(covmat=sc.data("ability.cov"), factors=2, rotation="none")
    >>> sc.rprint(sc.promax(fit.loadings).phi.iloc[0, 1], digits=3)
    [1] 0.557
    """
    return Rotation(*_rotated(x, "promax", {"m": m})[:3])


def kaiser(
    f: Data | Result, rotate: str = "oblimin", *, pro_m: float | None = None, **options: object
) -> Rotation:
    """Rotate loadings under Kaiser's normalisation, as SPSS does.

    Each variable's loadings are scaled to a length of 1 for the rotation, and scaled back
    afterwards, so that every variable has the same weight.

    Parameters
    ----------
    f : DataFrame, array or result
        Unrotated loadings, with a row for each variable, or a fit whose factors are uncorrelated.
    rotate : str, default "oblimin"
        Any rotation that `fa` takes.
    pro_m : float, optional
        psych's other name for `m`, the power of promax.
    **options : optional
        Options of the rotation. Promax takes only `m`, its power (4). The others take `normalize`,
        which asks for Kaiser's normalisation, and `eps`, the tolerance at which they stop (1e-5).
        All of those but ``"varimax"`` take `maxit`, the most iterations (1,000). Oblimin and
        quartimin also take `gam` (0), where higher values let the factors correlate more. Geomin
        takes `delta` (0.01), which is added to each squared loading. ``"cluster"`` takes none.

    Returns
    -------
    Rotation
        The rotated `loadings`, the matrix `rotmat` that gives them, and the correlations `phi` of
        oblique factors.

    Notes
    -----
    In R, this is ``psych::kaiser``. Here the options are applied, where psych ignores them.

    Examples
    --------
    >>> fit = sc.fa(sc.data("ability.cov")["cov"], 2, rotate="none")
    >>> sc.rprint(sc.kaiser(fit).phi.iloc[0, 1], digits=2)
    [1] -0.5
    """
    check_extras(kaiser, options, OPTIONS)
    if pro_m is not None:
        options["m"] = pro_m
    return KaiserRotation(*_rotated(f, rotation_name("rotate", rotate), options, weigh_rows=True))


@r_lines.register
def _rotation_lines(x: Rotation, options: PrintOptions) -> list[str]:
    return r_lines({"loadings": x.loadings, "rotmat": x.rotmat}, options)


@r_lines.register
def _kaiser_lines(x: KaiserRotation, options: PrintOptions) -> list[str]:
    write, common = PsychWriter(options), common_variances(x.loadings, x.phi)
    return [
        *("", "Call: NULL", STANDARDIZED),
        *write.loadings(x.loadings, {"h2": common, "u2": 1 - common}),
        "",
        *write.rounded_table(variance_table(x.loadings, x.phi, len(x.loadings))),
        *write.correlations(x.phi, "factor")[1:],
    ]


@report_items.register
def _rotation_items(x: Rotation) -> list[Item]:
    tables = FactorTables(variable_names(x.loadings.index), False, "")
    items = tables.rotated(x.loadings.to_numpy(), None if x.phi is None else x.phi.to_numpy())
    return [*items, tables.by_factor("{} Transformation Matrix", x.rotmat.to_numpy(), False)]

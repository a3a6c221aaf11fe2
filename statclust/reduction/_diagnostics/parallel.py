"""`fa_parallel`: Horn's (1965) parallel analysis on R's random stream, with its text and tables."""

from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.arguments import finite_number, flag, match_option, whole_number
from statclust._core.decompositions import eigenvalues, unit_diagonal
from statclust._core.frames import Floats
from statclust._core.generics import plot as draw, report_items
from statclust._core.memory import require_memory
from statclust._core.result import Result, as_r_lists
from statclust._core.types import Data
from statclust._core.work import Progress
from statclust._errors import StatclustError, warn
from statclust._rformat import PrintOptions, mark_matrix, r_lines
from statclust.base import Stream, stream_for
from statclust.graphics import set_titles
from statclust.reduction._loadings.plots import add_key, draw_values
from statclust.reduction._loadings.tables import FactorTables
from statclust.reduction._loadings.text import rounded_lines
from statclust.reduction._ordinal.latent import LATENT_TITLES, latent_correlations
from statclust.reduction._shared.correlations import (
    ASSOCIATIONS,
    Associations,
    association_matrix,
    checked_count,
    read_associations,
)
from statclust.reduction._shared.extractions import (
    extract,
    extraction_name,
    squared_multiple_correlations,
    with_diagonal,
)
from statclust.reduction._shared.fit_statistics import require_positive_definite
from statclust.reporting import Figure, Item, Say, Summary, Table, Term, sentences

_MOST_REDRAWS, _STEADY_ROUNDS = 1000, 100
_SOURCES = {"values": Term("Observed"), "simr": Term("Resampled"), "sim": Term("Simulated")}


class Parallel(Result):
    """The data's eigenvalues beside those of random data.

    What was not asked for is None.

    Attributes
    ----------
    fa_values, pc_values : array
        The data's eigenvalues, for factors and for components.
    fa_sim, pc_sim : array or None
        Their means in simulated normal data.
    fa_simr, pc_simr : array or None
        Their means in resampled data.
    nfact, ncomp : int or None
        How many of the leading factors, and of the leading components, exceed the chosen quantile
        of the random data.
    values : DataFrame
        A row of eigenvalues for each round. Those of resampled data come before those of simulated
        data, and within each, components come before factors.
    draws : dict of arrays
        The eigenvalues behind each mean, with a row for each round, under the mean's name.
    cor : str
        The kind of association between the cases' variables, such as ``"cor"`` or ``"poly"``.
    call : str
        The call in R's notation, as it is printed.
    """

    fa_values: Floats
    pc_values: Floats
    fa_sim: Floats | None
    pc_sim: Floats | None
    fa_simr: Floats | None
    pc_simr: Floats | None
    nfact: int | None
    ncomp: int | None
    values: pd.DataFrame
    draws: dict[str, Floats]
    cor: str
    call: str

    report_title: ClassVar = Term("Parallel Analysis")
    r_class = "psych parallel"
    r_components = as_r_lists(
        "fa.values pc.values pc.sim pc.simr fa.sim fa.simr nfact ncomp Call values"
    )

    @property
    def suggestion(self) -> str:
        """The line that psych writes as it finishes."""
        factors, components = (
            "NA" if count is None else count for count in (self.nfact, self.ncomp)
        )
        return (
            f"Parallel analysis suggests that the number of factors =  {factors}  and the number "
            f"of components =  {components} "
        )


def fa_parallel(
    x: Data,
    n_obs: int | None = None,
    fm: str = "minres",
    fa: str = "both",
    nfactors: int = 1,
    *,
    n_iter: int = 20,
    smc: bool = False,
    sim: bool = True,
    quant: float = 0.95,
    cor: str = "cor",
    use: str = "pairwise",
    correct: float = 0.5,
    verbose: bool = False,
    plot: bool | None = None,
    main: str | None = None,
    error_bars: bool | None = None,
    se_bars: bool | None = None,
    ylabel: str | None = None,
    show_legend: bool | None = None,
    seed: int | None = None,
) -> Parallel:
    """Suggest the number of factors and of components, by parallel analysis.

    It counts the leading eigenvalues that are larger than those of random data of the same size.
    Each round resamples every column on its own, which breaks the correlations, and also draws
    normal data. ``sc.plot(result)`` draws the scree plot.

    Parameters
    ----------
    x : DataFrame, array or dict
        The cases in rows, or a correlation matrix. A matrix has no cases to resample, so it is
        compared with normal data alone.
    n_obs : int, optional
        The number of cases behind a matrix. It is not needed for cases.
    fm : {"minres", "uls", "pa", "ml", "wls", "gls"}, default "minres"
        The method of extraction that estimates the communalities, as in `fa`.
    fa : {"both", "fa", "pc"}, default "both"
        Whether to count both factors and components, factors only, or components only.
    nfactors : int, default 1
        The number of factors that are fitted to estimate the communalities. The factors'
        eigenvalues are those of the matrix with the communalities on its diagonal.
    n_iter : int, default 20
        The number of rounds of random data.
    smc : bool, default False
        Whether the communalities are squared multiple correlations, in which case `fm` and
        `nfactors` play no part.
    sim : bool, default True
        Whether to draw normal data and judge by them. Otherwise the resampled data are the
        standard.
    quant : float, default 0.95
        The quantile of the random eigenvalues that an observed one must exceed.
    cor : {"cor", "spearman", "kendall", "poly", "tet", "mixed", "cov"}, default "cor"
        What to compute from the cases and from resampled ones, as in `fa`. The normal data always
        have Pearson's correlations, so with the last four, ``sim=False`` is the fair comparison.
    use : str, default "pairwise"
        What to do with missing values. With ``"pairwise"``, each pair of variables uses the rows
        that have both. ``"complete"`` and ``"na.or.complete"`` drop the incomplete rows. With
        ``"everything"`` or ``"all.obs"``, a missing value is an error.
    correct : float, default 0.5
        The count that polychoric, tetrachoric and mixed correlations put in an empty cell.
    verbose : bool, default False
        Whether to do as psych does: print the one line of `suggestion`, and draw the plot.
    plot : bool, optional
        Whether to draw the scree plot at once. By default it is drawn only with `verbose`, or if
        one of the next five options is given.
    main : str, optional
        The plot's title.
    error_bars : bool, optional
        Whether the plot shows the standard deviations of the random eigenvalues.
    se_bars : bool, optional
        Whether those bars show standard errors instead.
    ylabel : str, optional
        The label of the plot's vertical axis.
    show_legend : bool, optional
        Whether the plot has a legend. By default it has.
    seed : int, optional
        Gives this call its own random numbers. By default it draws from the stream that `set_seed`
        starts.

    Returns
    -------
    Parallel
        The suggested numbers `nfact` and `ncomp`, and the eigenvalues behind them.

    Notes
    -----
    In R, this is ``psych::fa.parallel``. After `set_seed`, the numbers are those of R with
    ``options(mc.cores = 1)``. Unlike psych's, it prints and draws nothing unless asked.

    References
    ----------
    Horn (1965).

    Examples
    --------
    >>> found = sc.fa_parallel(sc.data("Harman74.cor"), seed=1)
    >>> found.nfact, found.ncomp
    (4, 3)
    """
    fm, fa = extraction_name(fm), match_option("fa", fa, ["both", "fa", "pc"])
    n_iter, smc, sim = whole_number("n_iter", n_iter, 1), flag("smc", smc), flag("sim", sim)
    quant = finite_number("quant", quant, at_least=0, at_most=1)
    verbose = flag("verbose", verbose)
    given = read_associations(x, "x", n_obs, "fa_parallel()", use, cor, correct)
    if given.kind != "cov":
        given = given.as_correlations()
    elif sim:
        warn(
            Term(
                "fa_parallel() compares the components of covariances with those of standardised "
                "normal data, as psych does. Pass sim=False for a fair comparison."
            )
        )
    if given.n_obs is None:
        raise StatclustError(
            "fa_parallel() of a matrix needs n_obs, the number of cases behind it."
        )
    n, p, count = given.n_obs, len(given.matrix.columns), checked_count(nfactors, given.matrix)
    require_memory(8 * p * (n + n_iter), f"Simulating {n:,} cases", "Check n_obs and n_iter.")
    if fm == "ml" and not smc:
        require_positive_definite(given.matrix, n, 'fa_parallel(fm="ml")')

    stream, draws = stream_for(seed), dict[str, list[Floats]]()
    with Progress("fa_parallel", n_iter) as progress:
        for _ in range(n_iter):
            matrices = {"simr": _resampled(given, stream)} if given.cases else {}
            if sim or not given.cases:
                matrices["sim"] = _simulated(n, p, stream)
            for source, matrix in matrices.items():
                draws.setdefault(f"pc_{source}", []).append(eigenvalues(matrix))
                if fa != "pc":
                    values = factor_values(matrix, count, fm, smc, np.ones(p))
                    draws.setdefault(f"fa_{source}", []).append(values)
            progress.advance()

    observed = {
        "fa": factor_values(given.matrix.values, count, fm, smc),
        "pc": eigenvalues(given.matrix.values),
    }
    wanted = {name: np.array(rows) for name, rows in draws.items() if fa in ("both", name[:2])}
    judge = "sim" if "pc_sim" in draws else "simr"
    means: dict[str, Any] = {
        name: wanted[name].mean(axis=0) if name in wanted else None
        for name in ("fa_sim", "pc_sim", "fa_simr", "pc_simr")
    }
    result = Parallel(
        fa_values=observed["fa"],
        pc_values=observed["pc"],
        **means,
        nfact=_standing_out(observed["fa"], wanted.get(f"fa_{judge}"), quant),
        ncomp=_standing_out(observed["pc"], wanted.get(f"pc_{judge}"), quant),
        values=_all_values(draws, "simr" if given.cases else "sim"),
        draws=wanted,
        cor=given.kind,
        call="",
    )
    looks = {
        "main": main,
        "error_bars": error_bars,
        "se_bars": se_bars,
        "ylabel": ylabel,
        "show_legend": show_legend,
    }
    plot_options = {name: value for name, value in looks.items() if value is not None}
    if verbose:
        print(result.suggestion)
    if verbose or bool(plot_options) if plot is None else flag("plot", plot):
        draw(result, **plot_options)
    return result


def factor_values(
    matrix: Floats,
    count: int = 1,
    fm: str = "minres",
    smc: bool = False,
    start: Floats | None = None,
) -> Floats:
    """psych starts principal axes from ones for the random data only."""
    matrix = unit_diagonal(matrix)
    if smc:
        return eigenvalues(with_diagonal(matrix, squared_multiple_correlations(matrix)))
    return extract(matrix, count, fm, start).values


def _resampled(given: Associations, stream: Stream) -> Floats:
    """As in psych, a sample that leaves a correlation undefined is drawn again."""
    cases, latent = given.used, given.latent
    n, p = cases.values.shape
    for _ in range(_MOST_REDRAWS):
        rows = stream.with_replacement(n, n * p).reshape(p, n)
        sample = replace(cases, values=np.take_along_axis(cases.values.T, rows, 1).T)
        if not sample.constant_columns().any():
            if latent is None:
                matrix = association_matrix(sample.values, given.kind)
            else:
                found = latent_correlations(sample, given.kind, latent.correct, "fa_parallel()", {})
                matrix = found.estimates.rho
            if not np.isnan(matrix).any():
                return matrix
    raise StatclustError(
        "Resampled data keep leaving a variable constant: there are too few cases, or too many "
        "missing values. Pass the correlation matrix and n_obs instead."
    )


def _simulated(n: int, p: int, stream: Stream) -> Floats:
    from scipy.special import ndtri

    # SciPy's inverse differs from R's in the last bit, and is several times as fast.
    return association_matrix(ndtri(stream.normal_levels(n * p)).reshape(p, n).T)


def _standing_out(observed: Floats, draws: Floats | None, quant: float) -> int | None:
    if draws is None:
        return None
    return int(np.cumprod(observed > np.quantile(draws, quant, axis=0)).sum())


def _all_values(draws: dict[str, list[Floats]], first_source: str) -> pd.DataFrame:
    blocks = []
    for name, rows in draws.items():
        kind, source = name.split("_")
        first, second = ("C", "CSim") if kind == "pc" else ("F", "Fsim")
        prefix = first if source == first_source else second
        blocks.append(pd.DataFrame(rows, columns=[f"{prefix}{j + 1}" for j in range(len(rows[0]))]))
    return mark_matrix(pd.concat(blocks, axis=1))


@r_lines.register
def _parallel_lines(x: Parallel, options: PrintOptions) -> list[str]:
    lines = [f"Call: {x.call}", x.suggestion, "", " Eigen Values of "]
    if x.fa_simr is None or x.pc_simr is None:
        vectors = {
            "factors": x.fa_values,
            "simulated factors": x.fa_sim,
            "components ": x.pc_values,
            "simulated components": x.pc_sim,
        }
        for title, values in vectors.items():
            shown = rounded_lines(np.array([np.nan]) if values is None else values, options)
            lines += ["", f" eigen values of {title}", *shown]
        return lines
    columns = {
        "Original factors": x.fa_values,
        "Resampled data": x.fa_simr,
        "Simulated data": x.fa_sim,
        "Original components": x.pc_values,
        "Resampled components": x.pc_simr,
        "Simulated components": x.pc_sim,
    }
    table = pd.DataFrame({name: values for name, values in columns.items() if values is not None})
    return lines + rounded_lines(table.head(max(x.nfact or 0, x.ncomp or 0, 1)), options)


@report_items.register
def _parallel_items(x: Parallel) -> list[Item]:
    series: dict[tuple[Term, Term], Floats] = {}
    captions = []
    for kind, noun, count in ("fa", Term("Factors"), x.nfact), ("pc", Term("Components"), x.ncomp):
        if count is not None:
            captions.append(Term("{} suggested: {}.", noun, count))
            for key, name in _SOURCES.items():
                if (values := x[f"{kind}_{key}"]) is not None:
                    series[noun, name] = values
    figures = np.column_stack(list(series.values()))
    title = Term("Parallel Analysis")
    if x.cor in LATENT_TITLES:
        title = Term("{} ({})", title, LATENT_TITLES[x.cor])
    return [
        _opening(x),
        Table(title, figures, columns=series, caption=captions),
        Figure(Term("Scree Plot"), partial(_draw_series, series)),
    ]


def _opening(x: Parallel) -> Summary:
    is_simulated = x.pc_sim is not None or x.fa_sim is not None
    source = Term("random normal data") if is_simulated else Term("resampled data")
    method = Term(
        "The eigenvalues of {} variables were compared with those of {:,} sets of {}.",
        *(len(x.pc_values), len(x.values), source),
    )
    counts = [
        FactorTables([], are_components, "").counted(count)
        for are_components, count in ((False, x.nfact), (True, x.ncomp))
        if count is not None
    ]
    methods, cautions = [method], []
    if x.cor in ASSOCIATIONS:
        methods.append(Term("The data's eigenvalues are those of the {}.", ASSOCIATIONS[x.cor]))
    if is_simulated and x.cor in LATENT_TITLES:
        cautions.append(
            Term(
                "The normal data have Pearson's correlations, which vary less by chance, so the "
                "suggestion may be too high. The resampled data are the fairer standard."
            )
        )
    if len(x.values) < _STEADY_ROUNDS:
        cautions.append(
            Term(
                "With fewer than {} sets, a close decision can change from one run to the next.",
                _STEADY_ROUNDS,
            )
        )
    result = Term("The parallel analysis suggests {}.", sentences.listed(counts))
    return Summary("", methods, [result], cautions)


def _draw_series(series: dict[tuple[Term, Term], Floats], ax: Any, say: Say) -> None:
    styles = {"Observed": {"marker": "o"}, "Resampled": {"ls": "--"}, "Simulated": {"ls": ":"}}
    labels = [say(Term("{}, {}", *key)) for key in series]
    for ((noun, name), values), label in zip(series.items(), labels, strict=True):
        colour = "blue" if noun == "Components" else "red"
        draw_values(ax, values, label, color=colour, **styles[name])
    add_key(ax)
    set_titles(ax, None, say(Term("Factor Number")), say(Term("Eigenvalue")))

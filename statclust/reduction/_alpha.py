"""Cronbach's `alpha` with psych's item statistics, and its text and tables."""

from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from statclust._core.alignment import labels_among
from statclust._core.arguments import flag, match_option, whole_number
from statclust._core.decompositions import eigenvalues, unit_diagonal
from statclust._core.extended import column_means
from statclust._core.frames import Floats, Mask, NumericTable, as_series, is_numeric
from statclust._core.generics import report_items, summary
from statclust._core.result import Result, as_r_lists
from statclust._core.table_parts import variable_names
from statclust._core.types import Data, Texts, Vector
from statclust._errors import StatclustError, warn
from statclust._rformat import (
    PrintOptions,
    escape,
    is_default_axis,
    label_text,
    mark_matrix,
    mark_not_a_number,
    r_lines,
)
from statclust.base import USES, quick_pearson, stream_for
from statclust.reduction._loadings.text import rounded_lines
from statclust.reduction._shared.correlations import (
    Associations,
    associate,
    defined_associations,
    read_table_or_matrix,
)
from statclust.reduction._shared.extractions import (
    squared_multiple_correlations,
    with_diagonal,
)
from statclust.reduction._shared.items import (
    cronbach,
    first_loadings,
    item_cautions,
    item_totals,
    mirrored,
)
from statclust.reduction._shared.scores import fill_values, filled
from statclust.reporting import Item, Summary, Table, Term, sentences, terms


class Alpha(Result):
    """The reliability of a scale, as psych's ``alpha`` object.

    The tables have psych's labels.

    Attributes
    ----------
    total : DataFrame
        One row for the whole scale, with the columns ``"raw_alpha"``, ``"std.alpha"`` and so on.
    alpha_drop : DataFrame
        The same figures without each item in turn. A reversed item's name ends in a minus sign.
    item_stats : DataFrame
        Each item's correlations with the scale and, if cases were given, its count, mean and
        standard deviation.
    response_freq : DataFrame or None
        Each item's share of each answer, and of missing ones. It is None for a matrix, and for
        measurements with many different values.
    keys : Series
        1 for each item, or -1 if it was reversed.
    scores : Series or None
        Each case's mean or sum of the items. It is None for a matrix.
    nvar : int
        The number of items analysed.
    feldt, duhachek : Series or None
        Raw alpha and its 95% limits, by Feldt's method and by Duhachek's. They are None for a
        matrix without `n_obs`.
    var_r : float
        The variance of the correlations between items.
    title : str or None
        The title that is printed.
    unidim, fit : dict
        How nearly the items' correlations are all equal, which is best at 1. As in psych, each
        holds one number, under ``"Unidim"`` and under ``"Fit.off"``.
    boot : DataFrame or None
        The scale's figures in each bootstrap sample, or None without `n_iter`.
    boot_ci : Series or None
        The 2.5%, 50% and 97.5% quantiles of raw alpha in those samples.
    call : str
        The call in R's notation, as it is printed.
    """

    total: pd.DataFrame
    alpha_drop: pd.DataFrame
    item_stats: pd.DataFrame
    response_freq: pd.DataFrame | None
    keys: pd.Series
    scores: pd.Series | None
    nvar: int
    feldt: pd.Series | None
    duhachek: pd.Series | None
    var_r: float
    title: str | None
    unidim: dict[str, float]
    fit: dict[str, float]
    boot: pd.DataFrame | None
    boot_ci: pd.Series | None
    call: str = ""

    report_title: ClassVar = Term("Reliability Analysis")
    r_class = "psych alpha"
    r_components = as_r_lists(
        "total alpha.drop item.stats response.freq keys scores nvar boot.ci boot feldt Unidim "
        "var.r Fit call title"
    )

    @property
    def raw_alpha(self) -> float:
        """Cronbach's alpha itself."""
        return float(self.total["raw_alpha"].iloc[0])


class AlphaSummary(Result):
    """A scale's reliability, without its items."""

    total: pd.DataFrame
    nvar: int
    title: str | None


@summary.register
def _summarise_alpha(x: Alpha) -> AlphaSummary:
    """The figures of the whole scale, as `total`, without those of its items."""
    return AlphaSummary(x.total, x.nvar, x.title)


def alpha(
    x: Data,
    keys: Texts | Vector | None = None,
    cumulative: bool = False,
    title: str | None = None,
    max: int = 10,
    na_rm: bool = True,
    check_keys: bool = False,
    n_iter: int = 1,
    delete: bool = True,
    use: str = "pairwise",
    warnings: bool = True,
    n_obs: int | None = None,
    impute: str | None = None,
    discrete: bool = True,
    *,
    seed: int | None = None,
) -> Alpha:
    """Measure the reliability of a scale by Cronbach's alpha and Guttman's lambda 6.

    The result also shows how each item relates to the scale, and what the reliability would be
    without it.

    Parameters
    ----------
    x : DataFrame, array or dict
        The answers, with a row for each case and a column for each item, or the items' covariance
        or correlation matrix.
    keys : list of str or of int, optional
        The names of the items to reverse, or 1 or -1 for each item. A reversed item is mirrored
        within the range of all the items' answers.
    cumulative : bool, default False
        Whether each case's score is the sum of the items, and not their mean.
    title : str, optional
        A title for the printed text.
    max : int, default 10
        Answers are counted for the items whose range is at most this, provided that those items
        have at most this many different answers between them.
    na_rm : bool, default True
        Whether an incomplete case is scored from the items that it answered. Otherwise its score is
        missing.
    check_keys : bool, default False
        Whether to reverse the items that load negatively on the first principal component. It
        applies only without `keys`.
    n_iter : int, default 1
        If above 1, the number of bootstrap samples of the cases, which give further limits.
    delete : bool, default True
        Whether a constant item is left out, with a warning, so that it counts towards the scores
        only. Otherwise it is an error.
    use : str, default "pairwise"
        What to do with missing values. With ``"pairwise"``, each pair of variables uses the rows
        that have both. ``"complete"`` and ``"na.or.complete"`` drop the incomplete rows. With
        ``"everything"`` or ``"all.obs"``, a missing value is an error.
    warnings : bool, default True
        Whether to warn of items that load negatively on the first component.
    n_obs : int, optional
        The number of cases behind a matrix, which standard errors and confidence limits need.
    impute : {"median", "mean"}, optional
        Fills each missing answer with that figure of its item. By default nothing is filled in.
    discrete : bool, default True
        Whether to count the answers to each item, within the limit that `max` sets.
    seed : int, optional
        Gives the bootstrap its own random numbers. By default it draws from the stream that
        `set_seed` starts, as psych does with ``options(mc.cores = 1)``.

    Returns
    -------
    Alpha
        The figures of the scale in `total`, those of the items, and each case's score in `scores`.

    Notes
    -----
    In R, this is ``psych::alpha``. :doc:`/reference/differences` lists where the results differ
    from psych's.

    References
    ----------
    Feldt, Woodruff and Salih (1987).

    Duhachek and Iacobucci (2004), *Journal of Applied Psychology* 89, 792-808.

    Examples
    --------
    >>> sc.rprint(sc.alpha(sc.data("USJudgeRatings").iloc[:, 1:4]).raw_alpha)
    [1] 0.9460632
    """
    use, most_answers = match_option("use", use, USES), whole_number("max", max, 0)
    source = read_table_or_matrix(x, "x", n_obs, "alpha()")
    if (n_iter := whole_number("n_iter", n_iter, 1)) > 1 and isinstance(source, Associations):
        raise StatclustError("n_iter resamples cases, and x is a matrix. Give n_obs for limits.")
    everything = source.matrix if isinstance(source, Associations) else source
    if isinstance(source, Associations):
        given, varies = source, np.ones(len(everything.columns), dtype=bool)
    else:
        if impute is not None:
            statistic = match_option("impute", impute, ["median", "mean"])
            fill = fill_values(source.values, statistic)
            everything = replace(source, values=filled(source.values, fill))
        varies = _varying_items(everything, flag("delete", delete))
        items = NumericTable(everything.values[:, varies], source.index, source.columns[varies])
        given = associate(items, "alpha()", use, "cov")
    standardised = replace(given.matrix, values=_correlations(given, use))
    signs = np.ones(len(varies))
    if keys is None:
        signs[varies] = _signs_by_component(
            standardised, flag("check_keys", check_keys), flag("warnings", warnings)
        )
    else:
        signs = _given_signs(keys, everything.columns)
    flips = np.outer(signs[varies], signs[varies])
    covariances, correlations = given.matrix.values * flips, standardised.values * flips
    if covariances.sum() <= 1e-12 * np.trace(covariances):
        raise StatclustError(
            "The items cancel out, so their sum has no variance. Reverse some with keys."
        )
    labels = _item_labels(given.matrix.columns, signs[varies])
    whole = _reliability(covariances, correlations, given.n_obs)
    total = {
        name.replace("alpha se", "ase"): x
        for name, x in whole.items()
        if name not in ("var.r", "med.r")
    }
    item_stats, scores, frequencies = _item_correlations(covariances, correlations), None, None
    if given.cases:
        answers = mirrored(everything.values, signs < 0, given.cases.values)[0]
        scores = _scale_scores(
            pd.DataFrame(answers, everything.index),
            varies,
            flag("cumulative", cumulative),
            flag("na_rm", na_rm),
        )
        total |= {"mean": scores.mean(), "sd": scores.std()}
        item_stats = _with_case_statistics(item_stats, answers[:, varies], scores.to_numpy(), use)
        if flag("discrete", discrete):
            frequencies = _frequencies(given.cases, most_answers)
    feldt, duhachek = _limits(whole, given.n_obs, len(labels))
    boot = _bootstrap(given.used.values * signs[varies], n_iter, seed) if n_iter > 1 else None
    unidim, fit_off = _evenness(correlations)
    return Alpha(
        total=pd.DataFrame(total | {"median_r": whole["med.r"]}, [""]),
        alpha_drop=pd.DataFrame(_without_each_item(covariances, correlations, given.n_obs), labels),
        item_stats=pd.DataFrame(item_stats, labels),
        response_freq=frequencies,
        keys=pd.Series(signs.astype(np.int64), everything.columns),
        scores=scores,
        nvar=len(labels),
        feldt=feldt,
        duhachek=duhachek,
        var_r=whole["var.r"],
        title=None if title is None else str(title),
        unidim={"Unidim": unidim},
        fit={"Fit.off": fit_off},
        boot=boot,
        boot_ci=None if boot is None else _quantiles(boot["raw_alpha"]),
    )


def _varying_items(cases: NumericTable, delete: bool) -> Mask:
    constant = cases.constant_columns() & delete
    if (~constant).sum() < 2:
        raise StatclustError("alpha() needs two items or more that are not constant.")
    if constant.any():
        warn(
            Term(
                "alpha() leaves out the constant {}, which still counts towards the scores, as in "
                "psych.",
                cases.name_columns(constant),
            )
        )
    return ~constant


def _correlations(given: Associations, use: str) -> Floats:
    """With pairwise deletion, they do not follow from the covariances."""
    if given.cases and use.startswith("pairwise"):
        return defined_associations(given.cases, "cor", "alpha()")
    return unit_diagonal(given.matrix.values)


def _signs_by_component(correlations: NumericTable, reverse: bool, report: bool) -> Floats:
    negative = first_loadings(correlations.values) < 0
    if negative.any() and report:
        items = correlations.name_columns(negative)
        warn(
            Term("alpha() reversed {}, for loading negatively on the first component.", items)
            if reverse
            else Term(
                "The first component has a negative loading for {}. To reverse such items, pass "
                "keys or check_keys=True.",
                items,
            )
        )
    return np.where(negative & reverse, -1.0, 1.0)


def _given_signs(keys: Any, columns: pd.Index) -> Floats:
    given = as_series(keys, "keys")
    if is_numeric(given) and len(given):
        if len(given) != len(columns) or not given.isin([1, -1]).all():
            raise StatclustError(
                f"keys must be 1 or -1 for each of the {len(columns)} items, or the names of those "
                "to reverse."
            )
        if not is_default_axis(given.index) and labels_among(columns, given.index).all():
            given = given[columns]
        return given.to_numpy(dtype=np.float64)
    if (unknown := ~labels_among(pd.Index(given), columns)).any():
        raise StatclustError(
            f"keys has {given[unknown].iloc[0]!r}, which is no item's name. List just the items to "
            "reverse, with no sign."
        )
    return np.where(columns.isin(given), -1.0, 1.0)


def _item_labels(columns: pd.Index, signs: Floats) -> list[Any]:
    names = variable_names(columns) if is_default_axis(columns) else columns
    return [
        name if sign > 0 else f"{label_text(name)}-"
        for name, sign in zip(names, signs, strict=True)
    ]


def _scale_scores(answers: pd.DataFrame, varies: Mask, cumulative: bool, na_rm: bool) -> pd.Series:
    items, constants = answers.loc[:, varies], answers.loc[:, ~varies].max().sum()
    if cumulative:
        return items.sum(axis=1, skipna=na_rm) + constants
    return (items.mean(axis=1, skipna=na_rm) * varies.sum() + constants) / len(varies)


def _reliability(
    covariances: Floats, correlations: Floats, n: int | None, smc: Floats | None = None
) -> dict[str, float]:
    p = len(covariances)
    smc = squared_multiple_correlations(correlations) if smc is None else smc
    total, trace = covariances.sum(), np.trace(covariances)
    between = correlations[np.tril_indices(p, -1)]
    mean = between.mean()
    with np.errstate(divide="ignore", invalid="ignore"):
        figures = {
            "raw_alpha": cronbach(covariances),
            "std.alpha": cronbach(correlations),
            "G6(smc)": 1 - (1 - smc).sum() / correlations.sum(),
            "average_r": mean,
            "S/N": p * mean / (1 - mean),
        }
        if n is not None:
            # Duhachek and Iacobucci (2004), Journal of Applied Psychology 89, 792-808.
            spread = total * ((covariances**2).sum() + trace**2)
            spread -= 2 * trace * (covariances.sum(axis=0) ** 2).sum()
            error = np.sqrt(2 * p**2 / (p - 1) ** 2 * spread / total**3 / n)
            figures["alpha se"] = mark_not_a_number(error)[()]
    variance = between.var(ddof=1) if p > 2 else np.nan
    return figures | {"var.r": variance, "med.r": np.median(between)}


def _evenness(correlations: Floats) -> tuple[float, float]:
    """psych's Unidim and Fit.off, from its output (the case "alpha" in psych_extras)."""
    between = correlations[np.tril_indices(len(correlations), -1)]
    mean = between.mean()
    with np.errstate(divide="ignore", invalid="ignore"):
        return (
            float(1 - ((correlations - mean) ** 2).sum() / (correlations**2).sum()),
            float(1 - ((between - mean) ** 2).sum() / ((1 - between) ** 2).sum()),
        )


def _bootstrap(answers: Floats, n_iter: int, seed: int | None) -> pd.DataFrame:
    """A sample in which an item is constant has only the figures that need no correlations."""
    stream, n, rows = stream_for(seed), len(answers), []
    for _ in range(n_iter):
        covariances = quick_pearson(answers[stream.with_replacement(n, n)], correlate=False)
        with np.errstate(divide="ignore", invalid="ignore"):
            correlations = unit_diagonal(covariances)
        smc = None if np.isfinite(correlations).all() else np.full(len(correlations), np.nan)
        *figures, variance, median = _reliability(covariances, correlations, n, smc).values()
        rows.append([*figures, *_evenness(correlations), variance, median])
    labels = "raw_alpha std.alpha G6(smc) average_r s/n ase Unidim Goodfit var.r median.r"
    return mark_matrix(pd.DataFrame(rows, columns=labels.split()))


def _quantiles(estimates: pd.Series) -> pd.Series:
    finite = estimates[np.isfinite(estimates)]
    return pd.Series(finite.quantile([0.025, 0.5, 0.975]).to_numpy(), ["2.5%", "50%", "97.5%"])


def _without_each_item(
    covariances: Floats, correlations: Floats, n: int | None
) -> list[dict[str, float]]:
    p = len(covariances)
    if p > 2:
        # While the matrix is safely invertible, each smaller inverse follows from the whole one.
        inverse = np.linalg.inv(correlations) if eigenvalues(correlations)[-1] > 1e-4 else None
        rows = []
        for item, others in enumerate(~np.eye(p, dtype=bool)):
            kept, smc = np.ix_(others, others), None
            if inverse is not None:
                smc = 1 - 1 / (np.diag(inverse) - inverse[item] ** 2 / inverse[item, item])[others]
            rows.append(_reliability(covariances[kept], correlations[kept], n, smc))
        return rows
    # One item has no alpha. psych reports what the pair implies of the one that is left.
    pair = _reliability(covariances, correlations, n)
    r = pair["average_r"]
    implied = pair | {"std.alpha": r, "G6(smc)": r * r, "S/N": pair["S/N"] / 2, "var.r": 0.0}
    implied |= {} if n is None else {"alpha se": np.nan}
    return [implied | {"raw_alpha": covariances[0, 1] / covariances[left, left]} for left in (1, 0)]


def _item_correlations(covariances: Floats, correlations: Floats) -> dict[str, Any]:
    common = with_diagonal(correlations, squared_multiple_correlations(correlations))
    with np.errstate(divide="ignore", invalid="ignore"):
        return {
            "r": correlations.sum(axis=0) / np.sqrt(correlations.sum()),
            "r.cor": mark_not_a_number(common.sum(axis=0) / np.sqrt(common.sum())),
            "r.drop": item_totals(covariances).correlation,
        }


def _with_case_statistics(
    from_matrix: dict[str, Any], answers: Floats, scores: Floats, use: str
) -> dict[str, Any]:
    both = np.column_stack([scores, answers])
    both = both if use.startswith("pairwise") else both[~np.isnan(both).any(axis=1)]
    return {
        "n": (~np.isnan(answers)).sum(axis=0),
        "raw.r": quick_pearson(both, correlate=True)[0, 1:],
        **{"std.r" if name == "r" else name: x for name, x in from_matrix.items()},
        "mean": column_means(answers),
        "sd": np.nanstd(answers, axis=0, ddof=1),
    }


def _frequencies(cases: NumericTable, most_answers: int) -> pd.DataFrame | None:
    is_narrow = np.nanmax(cases.values, axis=0) - np.nanmin(cases.values, axis=0) <= most_answers
    values = cases.values[:, is_narrow]
    missing = np.isnan(values)
    answers = np.unique(values[~missing])
    if not 0 < len(answers) <= most_answers:
        return None
    shares = [(values == answer).sum(axis=0) / (~missing).sum(axis=0) for answer in answers]
    table = np.column_stack([*shares, 1 - (~missing).mean(axis=0)])
    return mark_matrix(
        pd.DataFrame(table, cases.columns[is_narrow], [*map(label_text, answers), "miss"])
    )


def _limits(whole: dict[str, float], n: int | None, p: int) -> tuple[Any, Any]:
    """Feldt, Woodruff and Salih (1987), and the normal approximation."""
    from scipy.special import fdtri

    if n is None:
        return None, None
    estimate, margin = whole["raw_alpha"], 1.96 * whole["alpha se"]
    labels = ["lower", "alpha", "upper"]
    lower, upper = 1 - (1 - estimate) * fdtri(n - 1, (n - 1) * (p - 1), [0.975, 0.025])
    return (
        pd.Series([lower, estimate, upper], labels),
        pd.Series([estimate - margin, estimate, estimate + margin], labels),
    )


def _short_lines(table: pd.DataFrame, options: PrintOptions) -> list[str]:
    return r_lines(table, replace(options, digits=options.digits_or(2)))


def _heading(title: str | None) -> list[str]:
    return ["", f"Reliability analysis  {escape(title or '')}  "]


@r_lines.register
def _alpha_summary_lines(x: AlphaSummary, options: PrintOptions) -> list[str]:
    return _heading(x.title) + _short_lines(x.total, options)


@r_lines.register
def _alpha_lines(x: Alpha, options: PrintOptions) -> list[str]:
    header, *figures = _short_lines(x.total, options)
    lines = [*_heading(x.title), f"Call: {x.call}", "", " " + header, *figures]
    if x.feldt is not None:
        limits = pd.DataFrame([x.feldt, x.duhachek], ["Feldt", "Duhachek"])
        if x.boot_ci is not None:
            limits.loc["bootstrapped"] = x.boot_ci.to_numpy()
        lines += ["", "    95% confidence boundaries ", *rounded_lines(limits, options)]
    lines += ["", " Reliability if an item is dropped:", *_short_lines(x.alpha_drop, options)]
    lines += ["", " Item statistics ", *_short_lines(x.item_stats, options)]
    if x.response_freq is not None:
        title = "Non missing response frequency for each item"
        lines += ["", title, *rounded_lines(x.response_freq, options)]
    return lines


def _reliability_table(total: pd.DataFrame, n_items: float) -> Table:
    values = [*total.iloc[0][["raw_alpha", "std.alpha", "G6(smc)", "average_r"]], n_items]
    columns = terms(
        "Cronbach's Alpha",
        "Cronbach's Alpha Based on Standardized Items",
        "Guttman's Lambda 6",
        "Mean Inter-Item Correlation",
        "N of Items",
    )
    return Table(Term("Reliability Statistics"), [values], [""], columns, decimals=[3, 3, 3, 3, 0])


@report_items.register
def _alpha_items(x: Alpha) -> list[Item]:
    names = variable_names(x.item_stats.index)
    items: list[Item] = [_opening(x, names), _reliability_table(x.total, x.nvar)]
    if "mean" in x.item_stats:
        columns = terms("Mean", "Std. Deviation", "N")
        items.append(
            Table(Term("Item Statistics"), x.item_stats[["mean", "sd", "n"]], names, columns)
        )
    values = np.column_stack([x.item_stats["r.drop"], x.alpha_drop["raw_alpha"]])
    columns = terms("Corrected Item-Total Correlation", "Cronbach's Alpha if Item Deleted")
    items.append(Table(Term("Item-Total Statistics"), values, names, columns))
    if x.feldt is not None:
        limits = {"Feldt": list(x.feldt[["lower", "upper"]])}
        if x.boot_ci is not None:
            limits[Term("Bootstrap")] = list(x.boot_ci[["2.5%", "97.5%"]])
        title, ends = Term("95% Confidence Interval of Alpha"), terms("Lower Bound", "Upper Bound")
        items.append(Table(title, list(limits.values()), list(limits), ends))
    return items


def _opening(x: Alpha, names: list[str]) -> Summary:
    method = [Term("The scale has {} items.", x.nvar)]
    if "n" in x.item_stats and x.scores is not None:
        method = [Term("The scale has {} items, and there are {:,} cases.", x.nvar, len(x.scores))]
    if len(turned := np.flatnonzero(x.keys < 0)):
        every = variable_names(x.keys.index)
        listed = sentences.listed([every[i] for i in turned])
        method.append(Term("The scoring of {} was reversed.", listed))
    alpha = sentences.coefficient(x.raw_alpha, 3)
    if x.feldt is not None and x.feldt.notna().all():
        low, high = (sentences.coefficient(x.feldt[end], 3) for end in ("lower", "upper"))
        alpha_text: str = Term("{}, 95% CI [{}, {}]", alpha, low, high)
    else:
        alpha_text = alpha
    cautions = item_cautions(names, x.raw_alpha, x.item_stats["r.drop"], x.alpha_drop["raw_alpha"])
    result = Term("{} is {}.", Term("Cronbach's alpha"), alpha_text)
    return Summary("", method, [result], cautions, names)


@report_items.register
def _alpha_summary_items(x: AlphaSummary) -> list[Item]:
    return [_reliability_table(x.total, x.nvar)]

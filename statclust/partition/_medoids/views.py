"""R's text, and the reports, of `pam`, `clara` and `fanny`."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.document import (
    AS_GIVEN,
    BY_DEVIATIONS,
    NOT_CONVERGED,
    Account,
    account,
    cluster_items,
)
from statclust._core.generics import report_items
from statclust._core.table_parts import case_table, nested, numbered, variable_names
from statclust._rformat import (
    PrintOptions,
    axis_labels,
    escape,
    is_default_axis,
    mark_matrix,
    number_text,
    r_lines,
)
from statclust.base import round as r_round
from statclust.distance import closing_lines
from statclust.partition._kmeans.views import centres_table, sizes_table
from statclust.partition._medoids.clara import Clara
from statclust.partition._medoids.fanny import Fanny
from statclust.partition._medoids.pam import PAM
from statclust.partition._medoids.result import MedoidPartition, PartitionSummary
from statclust.reporting import Item, Note, Table, Term, terms

# How much of a vector R's str() shows here ("half" in the case cluster/medoid_rules).
_NUMBERS_SHOWN, _NAMES_SHOWN = 18, 7
_DESCRIBED = {
    "size": Term("N"),
    "max_diss": Term("Largest Distance to Medoid"),
    "av_diss": Term("Mean Distance to Medoid"),
    "diameter": Term("Diameter"),
    "separation": Term("Separation"),
    "isolation": Term("Isolation"),
}


def _pam_opening(fit: PAM, options: PrintOptions) -> list[str]:
    medoids = pd.DataFrame(fit.medoids)
    if isinstance(fit.medoids, pd.Series) or is_default_axis(medoids.columns):
        medoids.columns = [""] * medoids.shape[1]
    ids = fit.id_med if medoids.dtypes.iloc[0].kind in "if" else fit.id_med.astype(str)
    medoids.columns = medoids.columns.to_flat_index()
    medoids.insert(0, "ID", ids, allow_duplicates=True)
    return [
        "Medoids:",
        *r_lines(mark_matrix(medoids if ids.dtype.kind == "U" else medoids.astype(float)), options),
        "Clustering vector:",
        *r_lines(fit.clustering, options),
        "Objective function:",
        *r_lines(fit.objective, options),
    ]


def _fanny_opening(fit: Fanny, options: PrintOptions) -> list[str]:
    figures = {
        "m.ship.expon.": fit.memb_exp,
        **fit.objective,
        **fit.convergence,
        "n": len(fit.membership),
    }
    digits = options.digits
    rows = [f"{name:<13} {value:{digits + 1}.{digits}g}" for name, value in figures.items()]
    lines = [
        "Fuzzy Clustering object of class 'fanny' :",
        *rows,
        "Membership coefficients (in %, rounded):",
        *r_lines(mark_matrix(r_round(100 * fit.membership)), options),
        "Fuzzyness coefficients:",
        *r_lines(fit.coeff, options),
        "Closest hard clustering:",
        *r_lines(fit.clustering, options),
    ]
    if fit.k_crisp < fit.membership.shape[1]:
        lines.append(f"k_crisp (= {fit.k_crisp}) < k !!")
    return lines


def _clara_medoids(fit: Clara, options: PrintOptions, gap: str) -> list[str]:
    objective = number_text(fit.objective, options.digits)
    return ["Medoids:", *r_lines(fit.medoids, options), f"Objective function:\t{gap}{objective}"]


def _best_sample(fit: Clara, options: PrintOptions) -> list[str]:
    return ["Best sample:", *r_lines(fit.sample, replace(options, quote=False))]


def _glimpse(clusters: pd.Series) -> list[str]:
    """As R's str() shows a vector of whole numbers."""

    def opening(texts: list[str]) -> str:
        ending = " ..." if len(texts) < len(clusters) else ""
        return f"[1:{len(clusters)}] {' '.join(texts)}{ending}"

    values = opening(list(map(str, clusters.iloc[:_NUMBERS_SHOWN])))
    if is_default_axis(clusters.index):
        return [f"Clustering vector: \t int {values}"]
    names = [escape(name, quote=True) for name in axis_labels(clusters.index[:_NAMES_SHOWN])]
    return [
        f"Clustering vector: \t Named int {values}",
        f' - attr(*, "names")= chr {opening(names)}',
    ]


def _silhouette_part(fit: Any, options: PrintOptions) -> list[str]:
    if not (info := fit.silinfo):
        return []
    return [
        "",
        "Silhouette plot information:",
        *r_lines(info["widths"], options),
        "Average silhouette width per cluster:",
        *r_lines(info["clus.avg.widths"], options),
        "Average silhouette width of total data set:",
        *r_lines(info["avg.width"], options),
    ]


@r_lines.register
def _pam_lines(fit: PAM, options: PrintOptions) -> list[str]:
    return _pam_opening(fit, options) + closing_lines(fit, None, options)


@r_lines.register
def _fanny_lines(fit: Fanny, options: PrintOptions) -> list[str]:
    return _fanny_opening(fit, options) + closing_lines(fit, None, options)


@r_lines.register
def _clara_lines(fit: Clara, options: PrintOptions) -> list[str]:
    return [
        f"Call:\t {fit.call}",
        *_clara_medoids(fit, options, " "),
        *_glimpse(fit.clustering),
        "Cluster sizes:\t    \t " + " ".join(f"{size:.0f}" for size in fit.clusinfo["size"]),
        *_best_sample(fit, options),
        *closing_lines(fit, None, options),
    ]


def _pam_summary(fit: PAM, options: PrintOptions) -> list[str]:
    lines = [
        "",
        "Numerical information per cluster:",
        *r_lines(fit.clusinfo, options),
        "",
        "Isolated clusters:",
    ]
    for kind in ("L", "L*"):
        numbers = pd.Series(fit.isolation.index[fit.isolation == kind].map(str), dtype=str)
        first, *rest = (
            r_lines(numbers, replace(options, quote=False)) if len(numbers) else ["character(0)"]
        )
        lines += [f" {kind}-clusters: {first}", *rest]
    return _pam_opening(fit, options) + lines + _silhouette_part(fit, options)


def _clara_summary(fit: Clara, options: PrintOptions) -> list[str]:
    averages, widths = [], []
    if info := fit.silinfo:
        averages = [
            "Average silhouette width per cluster:",
            *r_lines(info["clus.avg.widths"], options),
            "Average silhouette width of best sample: "
            f"{number_text(info['avg.width'], options.digits)}",
        ]
        widths = [
            "",
            "Silhouette plot information for best sample:",
            *r_lines(info["widths"], options),
        ]
    return [
        *("Object of class 'clara' from call:", f" {fit.call}"),
        *_clara_medoids(fit, options, "  "),
        *("Numerical information per cluster:", *r_lines(fit.clusinfo, options)),
        *(*averages, "", *_best_sample(fit, options)),
        *("Clustering vector:", *r_lines(fit.clustering, options), *widths),
    ]


@r_lines.register
def _summary_lines(x: PartitionSummary, options: PrintOptions) -> list[str]:
    fit: Any = x.fit
    if isinstance(fit, Fanny):
        lines = _fanny_opening(fit, options) + _silhouette_part(fit, options)
    else:
        lines = _pam_summary(fit, options) if isinstance(fit, PAM) else _clara_summary(fit, options)
    return lines + closing_lines(fit, fit.diss, options)


def _medoid_items(fit: PAM | Clara) -> list[Item]:
    rows = fit.id_med if isinstance(fit, PAM) else fit.i_med
    names = np.array(axis_labels(fit.clustering.index), dtype=object)[rows - 1]
    info = pd.DataFrame(
        {"medoid": names, **{name: x.to_numpy() for name, x in fit.clusinfo.items()}}
    )
    objective = fit.objective["swap"] if isinstance(fit, PAM) else fit.objective
    items: list[Item] = [
        Table(
            Term("Clusters and Medoids"),
            info.astype({"size": np.int64}),
            numbered(len(rows)),
            [Term("Medoid"), *(_DESCRIBED[name] for name in fit.clusinfo.columns)],
            row_title=Term("Cluster"),
        ),
        Table(Term("Model Summary"), [[objective]], [""], [_DESCRIBED["av_diss"]]),
    ]
    if isinstance(fit.medoids, pd.DataFrame):
        variables = variable_names(fit.medoids.columns)
        items.append(centres_table(Term("Medoids"), fit.medoids.to_numpy(), variables))
    if isinstance(fit, Clara) and fit.widths is not None:
        items.append(Note(Term("The silhouette is that of the best sample.")))
    return items


def _fuzzy_items(fit: Fanny) -> list[Item]:
    columns = terms("Fuzziness", "Objective", "Dunn's Coefficient", "Normalized")
    values = [[fit.memb_exp, fit.objective.iloc[0], *fit.coeff]]
    sizes = np.bincount(fit.clustering)[1:, None].astype(np.float64)
    return [Table(Term("Model Summary"), values, [""], columns), sizes_table(sizes, [0], [""])]


def _method_sentence(fit: MedoidPartition) -> Term:
    if isinstance(fit, Fanny):
        return Term(
            "The cases were clustered by fuzzy analysis (FANNY) with a membership exponent of "
            "{:g}, and each was assigned to the cluster of its largest membership.",
            fit.memb_exp,
        )
    if isinstance(fit, Clara):
        return Term(
            "The cases were partitioned around medoids that were found in samples of {:,} (CLARA).",
            len(fit.sample),
        )
    return Term("The cases were partitioned around medoids (PAM).")


report_items.register(PartitionSummary, cluster_items)


@account.register(MedoidPartition)
@account.register(PartitionSummary)
def _partition_account(x: Any) -> Account:
    fit: Any = x.fit if isinstance(x, PartitionSummary) else x
    members: pd.DataFrame | pd.Series = fit.clustering
    columns: list[Any] = [Term("Cluster")]
    if isinstance(fit, Fanny):
        members = pd.DataFrame(fit.membership.to_numpy(), fit.clustering.index)
        columns += nested([Term("Membership")], numbered(members.shape[1]))
        members.insert(0, "cluster", fit.clustering.to_numpy())
    is_fuzzy, rescales = isinstance(fit, Fanny), "stand = TRUE" in fit.call
    return Account(
        fit.clustering,
        [*([BY_DEVIATIONS] if rescales else []), _method_sentence(fit)],
        distance=None if fit.diss is None else fit.diss.metric,
        chosen=AS_GIVEN,
        variables=None if fit.data is None else fit.data.columns,
        kept=fit.given_diss if fit.data is None else fit.data,
        rescales=rescales,
        widths=fit.widths,
        tables=[
            *(_fuzzy_items(fit) if is_fuzzy else _medoid_items(fit)),
            case_table(Term("Cluster Membership"), members, columns=columns),
        ],
        cautions=[NOT_CONVERGED] if is_fuzzy and not fit.convergence["converged"] else [],
    )

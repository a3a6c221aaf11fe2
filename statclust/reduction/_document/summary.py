"""The sentences that open the report of a factor analysis."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd

from statclust._core.frames import Floats, Mask
from statclust._core.table_parts import dropped_note
from statclust.reduction._diagnostics.adequacy import adequacy_cautions, adequacy_sentences
from statclust.reduction._document.analysis import Analysis
from statclust.reduction._ordinal.latent import Latent
from statclust.reduction._ordinal.tables import ASSUMPTION, estimation_cautions, mixture_sentence
from statclust.reduction._shared.extractions import HEYWOOD_CAUSES, LEAST_UNIQUENESS
from statclust.reduction._shared.fit_statistics import most_factors
from statclust.reporting import Note, Summary, Term, sentences, terms

_METHODS: dict[str, str] = {
    name: name
    for name in terms(
        "principal component analysis",
        "principal axis factoring",
        "maximum likelihood",
        "minimum residual",
        "unweighted least squares",
        "weighted least squares",
        "generalized least squares",
        "varimax",
        "quartimax",
        "equamax",
        "promax",
        "oblimin",
        "quartimin",
        "cluster target",
        "bifactor",
        "biquartimin",
        "geomin",
    )
}
_MOST_DESCRIBED = 8
_FEWEST_CASES, _CASES_PER_VARIABLE, _FEWEST_ITEMS = 100, 5, 3


def opening(x: Analysis) -> Summary:
    results = [*adequacy_sentences(x.adequacy, x.bartlett), _variance(x)]
    cautions = [*x.troubles, *_data_cautions(x), *_count_cautions(x)]
    if x.pattern is not None:
        results += [*_membership(x), *_ranges(x)]
        cautions += [*_item_cautions(x), *_sign_cautions(x), *_scale_cautions(x)]
    return Summary(
        size_sentence(x.n_cases, x.tables.names),
        _method(x),
        [*results, *_fit(x), *_leaders(x)],
        [*cautions, *_fit_cautions(x)],
        x.tables.names,
    )


def size_sentence(n: float | None, names: Sequence[str]) -> str:
    if n:
        return sentences.cases_sentence(n, names)
    return Term("The data are a matrix of {} variables, with no number of cases.", len(names))


def dropped_sentences(dropped: pd.Index | None) -> list[str]:
    return [note.text for note in dropped_note(dropped) if isinstance(note, Note)]


def _threshold(value: float) -> str:
    return (f"{value:.2f}" if round(value, 2) == value else f"{value:g}").removeprefix("0")


def salient_text(x: Analysis) -> str:
    return _threshold(x.salient)


def _variables(x: Analysis, which: Mask) -> str:
    return sentences.listed([x.tables.names[i] for i in np.flatnonzero(which)])


def _factors(x: Analysis, which: Mask) -> str:
    factors = x.tables.factors(x.count)
    return sentences.listed([factors[j] for j in np.flatnonzero(which)], x.count)


def _method(x: Analysis) -> Iterator[str]:
    tables = x.tables
    yield from x.treatment
    if x.is_weighted and x.n:
        yield Term("The cases are weighted, and the tests take N as {}.", sentences.count(x.n))
    matrix = Term("correlation matrix") if x.is_of_correlations else Term("covariance matrix")
    yield Term(
        "The extraction method was {}, applied to the {}.",
        _in_prose(tables.extraction),
        x.association or matrix,
    )
    if x.latent:
        yield from _latent_method(x, x.latent)
    yield _count_sentence(x)
    if tables.rotation and x.pattern is not None:
        kind = Term("orthogonal") if x.phi is None else Term("oblique")
        yield Term("The rotation was {} ({}).", _in_prose(tables.rotation), kind)
    elif tables.rotation:
        yield Term("The rotation that was tried was {}.", _in_prose(tables.rotation))
    if x.pattern is not None:
        yield Term("A loading counts as salient at {} or more in absolute value.", salient_text(x))
    if x.ranking is not None:
        yield Term(
            "Each case's composite score is the sum of its {} scores, weighted by their shares of "
            "the explained variance.",
            tables.noun,
        )
        yield from turned_sentences(x)


def _latent_method(x: Analysis, latent: Latent) -> Iterator[str]:
    if latent.kind == "mixed":
        roles = latent.roles
        yield mixture_sentence(*map(len, (roles.continuous, roles.polytomous, roles.dichotomous)))
    yield ASSUMPTION
    if latent.estimates.went_local:
        yield Term("The items' categories differ, so thresholds were taken from each pair's table.")
    if x.parallel:
        yield Term(
            "The parallel analysis allows for the wider sampling error of such correlations, by "
            "its large-sample formula."
        )


def _latent_cautions(x: Analysis, latent: Latent) -> Iterator[str]:
    found = latent.estimates
    yield from estimation_cautions(found.n_corrected, found.is_smoothed)
    if found.is_unbounded.any():
        yield Term(
            "Among {}, empty cells let a perfect correlation fit a pair as well as any other. Its "
            "estimate shows only the direction.",
            _variables(x, np.asarray(found.is_unbounded.any(axis=0))),
        )
    if x.adequacy is None and not x.tables.are_components:
        yield Term("The test of fit, RMSEA, TLI, CFI and BIC of such a matrix mean nothing.")
    elif x.bartlett is not None:
        yield Term(
            "The chi-square tests, and any indices that rest on them, treat these correlations as "
            "Pearson's. They therefore reject too readily, and are only a rough guide."
        )


def _count_sentence(x: Analysis) -> str:
    kept, found = x.tables.counted(x.count), x.count_by_criterion
    if found is not None:
        rule = (
            Term(
                "A parallel analysis, against the 95th percentiles of the eigenvalues of random "
                "data,"
            )
            if x.criterion == "parallel"
            else Term("The rule of eigenvalues above {:g}", x.criterion)
        )
        if found == x.count:
            return Term("{} retained {}.", rule, kept)
        if found == 0 and x.count == 1:
            return Term("{} retained none, so the minimum of {} was extracted.", rule, kept)
        if found > x.count == most_factors(len(x.r)) and not x.tables.are_components:
            return Term(
                "{} gave {}, but {} variables can identify no more than {}, so the number was cut "
                "to {}.",
                *(rule, x.tables.counted(found), len(x.r), x.count, x.count),
            )
    return Term("The analysis was set to extract {}.", kept)


def turned_sentences(x: Analysis) -> Iterator[str]:
    if (x.signs < 0).any():
        yield Term(
            "The composite score subtracts {}, whose main loadings have a negative sum. The tables "
            "keep the original signs.",
            _factors(x, x.signs < 0),
        )


def _in_prose(name: str) -> str:
    """A method's name without the capitals of a table's caption."""
    if isinstance(name, Term) and name.arguments:
        method = _in_prose(name.arguments[0])
        if " without " in name:
            return Term("{} without Kaiser normalization", method)
        return Term("{} with Kaiser normalization", method)
    return _METHODS.get(name.lower(), name)


def _variance(x: Analysis) -> str:
    solution = Term(
        "The solution with {} explains {} of the total variance",
        *(x.tables.counted(x.count), sentences.percent(x.explained)),
    )
    if x.criterion != "parallel" and x.parallel and x.parallel.count(x.values) == x.count:
        return Term("{}, and the parallel analysis suggests the same number.", solution)
    return Term("{}.", solution)


def _membership(x: Analysis) -> Iterator[str]:
    # Many factors would bury the other findings, and the table shows the same.
    if x.count > _MOST_DESCRIBED:
        return
    for j, factor in enumerate(x.tables.factors(x.count)):
        if len(x.members[j]):
            items = _variables(x, x.homes == j)
            yield Term("{} ({}) is made up of {}.", factor, sentences.percent(x.shares[j]), items)


def _span(values: Floats, written: Callable[[float], str] = sentences.coefficient) -> str:
    low, high = written(np.nanmin(values)), written(np.nanmax(values))
    return low if low == high else Term("between {} and {}", low, high)


def _ranges(x: Analysis) -> Iterator[str]:
    own = x.own_loadings
    if not np.isnan(own).all():
        span = _span(np.abs(own))
        if (own < 0).any():
            span = Term("{} in absolute value", span)
        yield Term(
            "The items' primary loadings are {}, and the communalities {}.",
            *(span, _span(x.communalities)),
        )
    alpha, composite, extracted = _reliability(x)
    if not np.isnan(composite).all():
        yield Term(
            "{} is {}, composite reliability (CR) {}, and average variance extracted (AVE) {}.",
            *(_alpha(x), _span(alpha), _span(composite), _span(extracted)),
        )
    elif not np.isnan(alpha).all():
        yield Term("{} is {}.", _alpha(x), _span(alpha))
    if x.phi is not None:
        between = x.phi[np.tril_indices(x.count, -1)]
        if x.count == 2:
            yield Term("The correlation of the two {} is {}.", x.tables.plural, _span(between))
        else:
            yield Term("The correlations of the {} are {}.", x.tables.plural, _span(between))


def _alpha(x: Analysis) -> str:
    is_raw = x.covariances is not None and not x.has_uneven_items
    return Term("Cronbach's alpha") if is_raw else Term("Standardized alpha")


def _reliability(x: Analysis) -> list[Floats]:
    """The alpha that `_alpha` names, CR and AVE."""
    alpha, *others = x.reliability
    return [x.standardised_alphas if x.has_uneven_items else alpha, *others]


def _fit(x: Analysis) -> Iterator[str]:
    fit = x.fit
    if np.isfinite(fit.p) and x.has_likelihood:
        test = sentences.significance_test("χ²", [fit.df], fit.chisq, fit.p)
        if fit.p < 0.05:
            yield Term("The test of exact fit rejects the model, {}.", test)
        else:
            yield Term("The test of exact fit does not reject the model, {}.", test)
    indices = {"RMSEA": fit.rmsea, "TLI": fit.tli, "CFI": fit.cfi, "RMSR": fit.rmsr}
    known = [
        Term("{} = {}", k, sentences.coefficient(v, 3))
        for k, v in indices.items()
        if np.isfinite(v) and (k == "RMSR" or x.has_likelihood)
    ]
    if known:
        yield Term("The model has {}.", sentences.listed(known))


def _leaders(x: Analysis) -> Iterator[str]:
    if x.ranking is not None and len(x.ranking):
        first = x.ranking[x.ranking.iloc[:, -1] == 1]
        cases = [Term("case {}", name) if name.isdecimal() else name for name in first.index]
        score = sentences.number(first.iloc[0, -2])
        yield Term(
            "The highest composite score, {}, is that of {}.", score, sentences.listed(cases, 3)
        )


def _data_cautions(x: Analysis) -> Iterator[str]:
    yield from adequacy_cautions(x.adequacy, x.bartlett, x.tables.names)
    if x.latent:
        yield from _latent_cautions(x, x.latent)
    if x.n_cases and x.n_cases < max(_FEWEST_CASES, _CASES_PER_VARIABLE * len(x.r)):
        few = (
            Term("fewer than {}", _FEWEST_CASES)
            if x.n_cases < _FEWEST_CASES
            else Term("fewer than {} for each variable", _CASES_PER_VARIABLE)
        )
        yield Term("The cases are few ({}), so the loadings may be unstable.", few)
    is_heywood = x.communalities >= 1 - LEAST_UNIQUENESS - 1e-4
    if is_heywood.any() and not x.tables.are_components:
        yield Term(
            "The communality reaches .995 for {} (a Heywood case), so the solution is improper. "
            "The highest is {}. {}",
            _variables(x, is_heywood),
            sentences.coefficient(x.communalities.max(), 3),
            HEYWOOD_CAUSES,
        )


def _count_cautions(x: Analysis) -> Iterator[str]:
    if x.parallel and (suggested := x.parallel.count(x.values)) != x.count:
        yield Term(
            "The parallel analysis (95th percentile) suggests {}, and not {}.",
            *(x.tables.counted(suggested), x.count),
        )
    if x.count > 1 and not x.tables.rotation:
        yield Term(
            "The {} were not rotated, so the items may not fall into clear groups. Varimax or "
            "promax would help to interpret them.",
            x.tables.plural,
        )


def _item_cautions(x: Analysis) -> Iterator[str]:
    counts, cut = x.is_salient.sum(axis=1), salient_text(x)
    is_crossed = counts > 1
    if x.tables.rotation in ("Bifactor", "Biquartimin"):
        general = x.is_salient.sum(axis=0).argmax()
        is_crossed = np.delete(x.is_salient, general, axis=1).sum(axis=1) > 1
        yield Term(
            "In a bifactor solution, an item is meant to load on the general factor and on one "
            "group factor, which is no cross-loading. The lists of items, alpha, CR and AVE count "
            "each item only where it loads most."
        )
    if is_crossed.any():
        yield Term(
            "There are cross-loadings, of {} or more on two or more {}, for {}.",
            *(cut, x.tables.plural, _variables(x, is_crossed)),
        )
    if (counts == 0).any():
        yield Term("No loading reaches {} for {}.", cut, _variables(x, counts == 0))
    # Components take in the unique variance too, so more is expected of them.
    least = 0.4 if x.tables.are_components else 0.3
    if (is_low := x.communalities < least).any():
        yield Term("The communality is below {} for {}.", _threshold(least), _variables(x, is_low))
    if (is_over := np.abs(x.own_loadings) > 1 + 1e-8).any():
        yield Term(
            "A loading exceeds 1 for {}, which leaves CR and AVE undefined.", _variables(x, is_over)
        )


def _sign_cautions(x: Analysis) -> Iterator[str]:
    if x.points_back.any():
        yield Term(
            "All or most primary loadings are negative on {}. Such a {} merely points the other "
            "way: a high score means low values of those items.",
            *(_factors(x, x.points_back), x.tables.noun),
        )
    is_back = x.points_back[x.homes]
    if (is_positive := is_back & (x.own_loadings > 0)).any():
        yield Term(
            "The primary loading is positive for {}, against the majority. Such items are reversed "
            "for alpha and CR.",
            _variables(x, is_positive),
        )
    if (is_negative := ~is_back & (x.own_loadings < 0)).any():
        yield Term(
            "The primary loading is negative for {}. Such items are reversed for alpha and CR.",
            _variables(x, is_negative),
        )


def _scale_cautions(x: Analysis) -> Iterator[str]:
    factors = x.tables.factors(x.count)
    if thin := [factors[j] for j, rows in enumerate(x.members) if len(rows) < _FEWEST_ITEMS]:
        yield Term(
            "Fewer than three items have their primary loading on {}.", sentences.listed(thin)
        )
    names = _alpha(x), Term("Composite reliability"), "AVE"
    for name, values, least in zip(names, _reliability(x), (0.7, 0.7, 0.5), strict=True):
        low = [
            Term("{} ({})", factors[j], sentences.coefficient(values[j], 3))
            for j in np.flatnonzero(values < least)
        ]
        if low:
            yield Term("{} is below {} for {}.", name, _threshold(least), sentences.listed(low))
    if x.has_uneven_items:
        yield Term(
            "The items' variances are so unequal that the raw alpha differs from the standardized "
            "alpha by more than .05, so this summary uses the standardized one."
        )


def _fit_cautions(x: Analysis) -> Iterator[str]:
    if x.fit.rmsea > 0.08 and x.has_likelihood:
        yield Term("RMSEA is above .08, which indicates a poor fit.")
    if x.fit.tli < 0.9 and x.has_likelihood:
        yield Term("TLI is below .90, which indicates a poor fit.")

"""DESCRIPTIVES, FREQUENCIES, CORRELATIONS, NONPAR CORR, CROSSTABS, MEANS and ONEWAY."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import statclust
from statclust._core.arguments import finite_number, whole_number
from statclust._core.generics import report_items
from statclust._errors import StatclustError
from statclust.reporting import Report, Summary, Term
from statclust.spss._descriptives import score_names
from statclust.spss._procedure import as_in_viewer
from statclust.spss._syntax.dataset import Missing, check_name
from statclust.spss._syntax.declaring import (
    SKIPPED,
    VARIABLES,
    Call,
    Free,
    Keywords,
    Subcommand,
    command,
)
from statclust.spss._syntax.procedures.analyses import number_of, user_missing
from statclust.spss._syntax.session import Fit, Session
from statclust.spss._syntax.tokens import Tokens, spelled_out

_MOMENTS = (
    "MEAN SEMEAN STDDEV VARIANCE SKEWNESS SESKEWNESS KURTOSIS SEKURTOSIS RANGE MINIMUM MAXIMUM SUM"
)
_MOST_TABLES = 1000


def _analyse(
    session: Session, names: Iterable[str], function: str, missing: Missing, /, **arguments: Any
) -> list[Fit]:
    def compute(frame: Any, weight: str | None) -> Any:
        return getattr(statclust.spss, function)(frame, weight=weight, **arguments)

    return session.analyse(names, compute, missing=missing, show=_in_viewer)


def _in_viewer(result: Any) -> Report:
    items = [x for x in report_items(result) if not isinstance(x, Summary)]
    return as_in_viewer(result, result.report_title, items)


def _asked(call: Call, name: str, when_empty: str | list[str]) -> Any:
    """The keywords of a subcommand that stands for `when_empty` if it is given without any."""
    words = list(call.keywords(name))
    is_empty = name in call and not any(call.each(name))
    return when_empty if is_empty else words or None


def _number(call: Call, name: str, word: str, default: float | None = None) -> Any:
    given = call.keywords(name)
    return number_of(word, given[word]) if word in given else default


def _numbers(call: Call, name: str) -> Iterator[float]:
    for tokens in call.each(name):
        while tokens:
            yield tokens.number()


def _with_further_lists(subcommands: Mapping[str, Subcommand]) -> dict[str, Any]:
    """A slash alone may start a further list of variables. It is read as a semicolon."""

    def prepare(text: str) -> str:
        mended, *parts = text.split("/")
        is_in_lists = bool(mended.strip())
        for part in parts:
            name = spelled_out(re.split(r"[\s=(]", part.strip())[0], subcommands)
            is_further = is_in_lists and not name and "=" not in part and bool(part.strip())
            mended += (";" if is_further else "/") + part
            is_in_lists = is_further or name in ("VARIABLES", "TABLES")
        return mended

    return {"subcommands": subcommands, "prepare": prepare}


def _lists(call: Call, name: str, session: Session, joint: str) -> Iterator[list[list[str]]]:
    """Each request, as its lists of variables between the words BY or WITH."""
    for tokens in call.each(name) or [call.tokens(name)]:
        while True:
            lists = [tokens.variables(session.data)]
            while tokens.take(joint):
                lists.append(tokens.variables(session.data))
            yield [list(dict.fromkeys(names)) for names in lists]
            if not tokens.take(";"):
                break
        tokens.end()


def _without_text(names: list[str], session: Session) -> list[str]:
    """As SPSS does, so that ALL can be used."""
    numeric = [name for name in names if not session.data[name].is_text]
    if texts := [name for name in names if session.data[name].is_text]:
        session.data.numeric(numeric or names)
        session.note(Term("String variables were left out: {}.", ", ".join(texts)))
    return numeric


def _layerings(lists: list[list[str]]) -> list[list[str]]:
    found = list(itertools.islice(itertools.product(*lists), _MOST_TABLES + 1))
    if len(found) > _MOST_TABLES:
        raise StatclustError(f"The layers ask for more than {_MOST_TABLES:,} tables.")
    return [list(dict.fromkeys(layers)) for layers in found]


@command(
    "DESCRIPTIVES",
    "procedure",
    {
        "VARIABLES": Free("variables, each with any name for its z-scores in parentheses"),
        "STATISTICS": Keywords(f"{_MOMENTS} DEFAULT ALL"),
        "SAVE": Keywords(""),
        "SORT": Free("a statistic or NAME, and (A) or (D)"),
        "MISSING": Keywords("VARIABLE LISTWISE INCLUDE NOINCLUDE"),
        "FORMAT": SKIPPED,
    },
    first="VARIABLES",
    reference="PSPP",
    aliases=["CONDESCRIPTIVE"],
)
def _descriptives(call: Call, session: Session) -> None:
    tokens, given = call.tokens("VARIABLES"), dict[str, str | None]()
    while tokens or not given:
        listed = tokens.variables(session.data)
        given |= {name: given.get(name) for name in listed}
        if tokens.sees("group"):
            inner = tokens.group()
            given[listed[-1]] = check_name(inner.name())
            inner.end()
    names = _without_text(list(given), session)
    existing = [*session.data.names, *(session.permanent or session.data).names]
    save = score_names({x: given[x] for x in names if given[x] or "SAVE" in call}, existing)
    session.expect(*save.values())
    fits = _analyse(
        *(session, names, "descriptives", user_missing(call)),
        variables=names,
        statistics=_asked(call, "STATISTICS", "default"),
        save=save,
        missing=call.choice("MISSING", "VARIABLE", ["VARIABLE", "LISTWISE"]),
        **(_sorting(call.tokens("SORT")) if "SORT" in call else {}),
    )
    for fit in fits:
        for name, label in fit.result.saved_labels.items():
            scores = fit.result.saved[name]
            session.save(fit, name, scores, label=label, format="F11.5", measure="scale")


def _sorting(tokens: Tokens) -> dict[str, Any]:
    key = tokens.take(*_MOMENTS.split(), "NAME", "SMEAN") or "MEAN"
    direction = (tokens.group() if tokens.sees("group") else tokens).take("A", "D")
    tokens.end()
    return {"sort": "SEMEAN" if key == "SMEAN" else key, "descending": direction == "D"}


@command(
    "FREQUENCIES",
    "procedure",
    {
        "VARIABLES": VARIABLES,
        "STATISTICS": Keywords(f"{_MOMENTS} MEDIAN MODE DEFAULT ALL NONE"),
        "PERCENTILES": Free("numbers from 0 to 100"),
        "NTILES": Free("a number of groups"),
        "FORMAT": Keywords(
            "AVALUE DVALUE AFREQ DFREQ NOTABLE TABLE LIMIT()",
            skipped="ONEPAGE CONDENSE NOLABELS INDEX DOUBLE NEWPAGE",
        ),
        "ORDER": Keywords("ANALYSIS VARIABLE"),
        "MISSING": Keywords("INCLUDE EXCLUDE"),
        "BARCHART": Keywords("FREQ PERCENT", skipped="MINIMUM MAXIMUM"),
        "PIECHART": Keywords("FREQ PERCENT NOMISSING", skipped="MINIMUM MAXIMUM MISSING"),
        "HISTOGRAM": Keywords("FREQ NORMAL NONORMAL", skipped="MINIMUM MAXIMUM PERCENT INCREMENT"),
    },
    first="VARIABLES",
    reference="PSPP, R",
)
def _frequencies(call: Call, session: Session) -> None:
    names, limit = call.variables("VARIABLES", session.data), _number(call, "FORMAT", "LIMIT")
    ntiles = list(_numbers(call, "NTILES")) or ([4] if "NTILES" in call else [])
    orders = ["AVALUE", "DVALUE", "AFREQ", "DFREQ"]
    _analyse(
        *(session, names, "frequencies", user_missing(call, "remember")),
        variables=names,
        statistics=_asked(call, "STATISTICS", "default"),
        percentiles=[
            finite_number("PERCENTILES", x, at_least=0, at_most=100)
            for x in _numbers(call, "PERCENTILES")
        ],
        ntiles=[whole_number("NTILES", x, 2, 100) for x in ntiles],
        format=call.choice("FORMAT", "AVALUE", orders),
        limit=0
        if "NOTABLE" in call.keywords("FORMAT")
        else limit and whole_number("LIMIT", limit, 0),
        order=call.choice("ORDER", "ANALYSIS"),
        barchart="BARCHART" in call and call.choice("BARCHART", "FREQ"),
        piechart="PIECHART" in call,
        histogram="HISTOGRAM" in call and call.choice("HISTOGRAM", "NONORMAL", ["NORMAL"]),
    )


_LAYOUTS = "FULL LOWER LNODIAG NOMATRIX"
_CORRELATING: dict[str, Subcommand] = {
    "VARIABLES": Free("variables, and any others after WITH"),
    "MISSING": Keywords("PAIRWISE LISTWISE INCLUDE EXCLUDE"),
}


def _correlate(call: Call, session: Session, **arguments: Any) -> None:
    for lists in _lists(call, "VARIABLES", session, "WITH"):
        if len(lists) > 2:
            raise StatclustError("WITH may be given once in a list.")
        rows, *columns = (_without_text(names, session) for names in lists)
        _analyse(
            *(session, itertools.chain(rows, *columns), "correlations", user_missing(call)),
            variables=rows,
            with_=columns[0] if columns else None,
            missing=call.choice("MISSING", "PAIRWISE", ["PAIRWISE", "LISTWISE"]),
            onetail=call.choice("PRINT", "TWOTAIL", ["ONETAIL", "TWOTAIL"]) == "ONETAIL",
            # The name is from a time when stars took the place of the significance levels.
            flags=call.choice("PRINT", "SIG", ["SIG", "NOSIG"]) == "NOSIG",
            layout=call.choice("PRINT", "FULL", _LAYOUTS.split()),
            **arguments,
        )


@command(
    "CORRELATIONS",
    "procedure",
    **_with_further_lists(
        {
            **_CORRELATING,
            "PRINT": Keywords(f"TWOTAIL ONETAIL SIG NOSIG {_LAYOUTS}"),
            "STATISTICS": Keywords("DESCRIPTIVES XPROD ALL"),
            "CI": Keywords("CILEVEL() BIAS() METHOD()"),
        }
    ),
    first="VARIABLES",
    reference="PSPP, R",
    aliases=["PEARSON CORR"],
)
def _correlations(call: Call, session: Session) -> None:
    level, interval = None, call.keywords("CI")
    choices = {str(x).upper() for word in ("BIAS", "METHOD") for x in interval.get(word, [])}
    if choices - {"FALSE", "FISHER"}:
        session.skip("/CI")
    elif "CI" in call:
        level = finite_number("CILEVEL", _number(call, "CI", "CILEVEL", 95), at_least=1, below=100)
    _correlate(call, session, statistics=_asked(call, "STATISTICS", "all"), cilevel=level)


@command(
    "NONPAR CORR",
    "procedure",
    **_with_further_lists(
        {
            **_CORRELATING,
            "PRINT": Keywords(f"SPEARMAN KENDALL BOTH TWOTAIL ONETAIL SIG NOSIG {_LAYOUTS}"),
            "CI": SKIPPED,
        }
    ),
    first="VARIABLES",
    reference="R",
)
def _nonpar_corr(call: Call, session: Session) -> None:
    printed = call.keywords("PRINT")
    methods = [x for x in ("KENDALL", "SPEARMAN") if x in printed or "BOTH" in printed]
    for method in methods or ["SPEARMAN"]:
        _correlate(call, session, method=method)


_NOT_MEASURED = "LAMBDA UC D ETA RISK MCNEMAR CMH"


@command(
    "CROSSTABS",
    "procedure",
    **_with_further_lists(
        {
            "TABLES": Free("rows BY columns, and layers after each further BY"),
            "CELLS": Keywords(
                "COUNT EXPECTED ROW COLUMN TOTAL RESIDUAL SRESIDUAL ASRESIDUAL ALL NONE",
                skipped="PROP BPROP",
            ),
            "STATISTICS": Keywords(
                "CHISQ PHI CC BTAU CTAU GAMMA CORR KAPPA ALL NONE", skipped=_NOT_MEASURED
            ),
            "COUNT": Keywords("CELL CASE ASIS ROUND TRUNCATE"),
            "FORMAT": Keywords(
                "AVALUE DVALUE TABLES NOTABLES LABELS NOINDEX BOX",
                skipped="NOLABELS NOVALLABS INDEX NOBOX",
            ),
            "MISSING": Keywords("TABLE INCLUDE", refused="REPORT"),
            "BARCHART": Keywords(""),
            "METHOD": SKIPPED,
            "SHOWDIM": SKIPPED,
        }
    ),
    first="TABLES",
    reference="PSPP, R",
)
def _crosstabs(call: Call, session: Session) -> None:
    cells = _asked(call, "CELLS", ["COUNT", "ROW", "COLUMN", "TOTAL"]) or ["COUNT"]
    if "ALL" in call.keywords("STATISTICS"):
        session.skip(f"/STATISTICS={_NOT_MEASURED}")
    for lists in _lists(call, "TABLES", session, "BY"):
        if len(lists) < 2:
            raise StatclustError("A table needs rows BY columns.")
        for layers in _layerings(lists[2:]):
            _analyse(
                *(session, [*lists[0], *lists[1], *layers], "crosstabs", user_missing(call)),
                rows=lists[0],
                columns=lists[1],
                layers=layers or None,
                cells=[
                    word.removesuffix("UAL")
                    for word in cells
                    if "NOTABLES" not in call.keywords("FORMAT")
                ],
                statistics=_asked(call, "STATISTICS", "chisq"),
                count=list(call.keywords("COUNT")),
                format=call.choice("FORMAT", "AVALUE", ["AVALUE", "DVALUE"]),
                barchart="BARCHART" in call,
            )


@command(
    "MEANS",
    "procedure",
    **_with_further_lists(
        {
            "TABLES": Free("variables, and layers of groups after each BY"),
            "CELLS": Keywords(
                f"{_MOMENTS} COUNT MEDIAN FIRST LAST HARMONIC GEOMETRIC SPCT NPCT DEFAULT ALL",
                skipped="GMEDIAN",
            ),
            "STATISTICS": Keywords("ANOVA LINEARITY ALL NONE"),
            "MISSING": Keywords("TABLE INCLUDE", refused="DEPENDENT"),
        }
    ),
    first="TABLES",
    reference="PSPP, R",
    aliases=["BREAKDOWN"],
)
def _means(call: Call, session: Session) -> None:
    if "ALL" in call.keywords("CELLS"):
        session.skip("/CELLS=GMEDIAN")
    for names, *groups in _lists(call, "TABLES", session, "BY"):
        session.data.numeric(names)
        for layers in _layerings(groups[1:]):
            _analyse(
                *(session, itertools.chain(names, *groups[:1], layers), "means"),
                user_missing(call),
                variables=names,
                by=groups[0] if groups else None,
                layers=layers or None,
                cells=_asked(call, "CELLS", "all"),
                statistics=_asked(call, "STATISTICS", "anova") if groups else None,
                missing="table" if "MISSING" in call else "variable",
            )


@command(
    "ONEWAY",
    "procedure",
    {
        "VARIABLES": Free("variables BY one variable"),
        "STATISTICS": Keywords(
            "DESCRIPTIVES HOMOGENEITY WELCH BROWNFORSYTHE ALL NONE", skipped="EFFECTS"
        ),
        "POSTHOC": Keywords(
            "LSD BONFERRONI SIDAK TUKEY SCHEFFE SNK DUNCAN GH T2 ALPHA()",
            skipped="BTUKEY TUKEYB DUNNETT DUNNETTL DUNNETTR GT2 GABRIEL FREGW QREGW T3 C WALLER",
        ),
        "ES": Keywords("OVERALL", skipped="CONTRAST"),
        "CRITERIA": Keywords("CILEVEL()"),
        "PLOT": Keywords("MEANS"),
        "MISSING": Keywords("ANALYSIS LISTWISE INCLUDE EXCLUDE"),
        "CONTRAST": SKIPPED,
        "POLYNOMIAL": SKIPPED,
        "RANGES": SKIPPED,
        "TEMPLATE": SKIPPED,
    },
    first="VARIABLES",
    reference="PSPP, R",
)
def _oneway(call: Call, session: Session) -> None:
    tokens = call.tokens("VARIABLES")
    names = session.data.numeric(list(dict.fromkeys(tokens.variables(session.data))))
    tokens.expect("BY")
    by = tokens.variable(session.data)
    tokens.end()
    if "ALL" in call.keywords("STATISTICS"):
        session.skip("/STATISTICS=EFFECTS")
    alpha, level = (
        _number(call, "POSTHOC", "ALPHA", 0.05),
        _number(call, "CRITERIA", "CILEVEL", 0.95),
    )
    _analyse(
        *(session, [*names, by], "oneway", user_missing(call)),
        variables=names,
        by=by,
        statistics=_asked(call, "STATISTICS", "all"),
        posthoc=[word for word in call.keywords("POSTHOC") if word != "ALPHA"],
        alpha=finite_number("ALPHA", alpha, at_least=1e-6, below=1),
        es="OVERALL" in call.keywords("ES"),
        cilevel=finite_number("CILEVEL", level, above=0, below=1),
        plot="PLOT" in call,
        missing=call.choice("MISSING", "ANALYSIS", ["ANALYSIS", "LISTWISE"]),
    )

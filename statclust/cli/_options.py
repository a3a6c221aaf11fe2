"""The subcommands, their options and their help."""

import argparse
import ast
from pathlib import Path
from typing import Any

from statclust import __version__
from statclust._methods import METHODS
from statclust.cli import _compare_options

#: For each subcommand: what it does, and examples of its arguments.
_COMMANDS = {
    "cluster": (
        "screen the data, cluster them by any algorithm, and judge and describe the clusters",
        "nutrient --scale --method average --k 5 --out report.html",
        "iris --algorithm pam --passive Species",
        "USArrests --scale --algorithm leader --set radius=2",
        "survey.csv --style spss --method ward --k 3 --variables q1,q2,q3",
    ),
    "kmeans": (
        "partition the cases around k centres",
        "USArrests --scale --k 4",
        "customers.xlsx --scale --k 3 --id customer --save segments.xlsx",
    ),
    "twostep": (
        "cluster many cases by continuous and categorical variables, as SPSS does",
        "iris",
        "customers.sav --categorical region --language zh --out report.docx",
    ),
    "discriminant": (
        "find what separates known groups, and classify the cases",
        "iris --groups Species",
        "loans.sav --groups default --style spss --stepwise --save predicted.sav",
    ),
    "factor": (
        "extract and rotate factors",
        "mtcars --rotation varimax",
        "ratings.xlsx --correlation polychoric --factors parallel --save scores.xlsx",
        "survey.sav --style spss --factors 3 --rotation promax --out report.docx",
    ),
    "reliability": (
        "find Cronbach's alpha of a scale, and the items that lower it, as SPSS does",
        "USJudgeRatings --variables INTG,DMNR,DILG",
        "survey.sav --variables q1,q2,q3,q4 --reverse q3 --out report.docx",
        "survey.xlsx --items Trust=q1,q2,q3 --items Value=q4,q5,q6 --save scores.xlsx",
    ),
}


def _examples(lines: list[str]) -> dict[str, Any]:
    epilog = "examples:\n" + "".join(f"  statclust {line}\n" for line in lines)
    return {"epilog": epilog, "formatter_class": argparse.RawDescriptionHelpFormatter}


def _setting(text: str) -> tuple[str, object]:
    """A name and its value, which is a Python literal, R's TRUE or FALSE, or else a word."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (name and equals and value):
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, such as radius=2, not {text!r}")
    if value.lower() in ("true", "false"):
        return name, value.lower() == "true"
    try:
        return name, ast.literal_eval(value)
    except (ValueError, SyntaxError, TypeError):
        return name, value


def _factor_count(text: str) -> int | str:
    if text.lower() == "parallel":
        return "parallel"
    if not text.lstrip("-").isdecimal():
        raise argparse.ArgumentTypeError(f"write a whole number or parallel, not {text!r}")
    return int(text)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="statclust",
        description="Cluster, discriminant and factor analysis, with R's numbers or SPSS's.",
        **_examples([f"{name} {first}" for name, (_, first, *_) in _COMMANDS.items()]),
    )
    top.add_argument("--version", action="version", version=f"statclust {__version__}")
    commands = top.add_subparsers(dest="command", required=True)
    for name, (purpose, *examples) in _COMMANDS.items():
        command = commands.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            **_examples([f"{name} {example}" for example in examples]),
        )
        command.add_argument("data", help="a data file, or a bundled data set such as iris")
        _add_analysis(name, command.add_argument_group("analysis").add_argument)
        _add_reading(command.add_argument_group("reading the file").add_argument)
        add = command.add_argument_group("output").add_argument
        _add_output(add, "the file with the memberships or scores added: .csv, .xlsx, .sav")
        add("--script", action="store_true", help="print the Python that repeats the run")
    _add_run(commands)
    epilog = _examples(list(_compare_options.EXAMPLES))
    purpose = _compare_options.PURPOSE
    description = f"{purpose[0].upper()}{purpose[1:]}.\n\n{_compare_options.STATUS}"
    compare = commands.add_parser("compare", help=purpose, description=description, **epilog)
    _compare_options.add_options(compare)
    return top


def _add_analysis(command: str, add: Any) -> None:
    if command == "cluster":
        add(
            "--algorithm",
            choices=METHODS,
            type=str.lower,
            metavar="NAME",
            help=f"{', '.join(METHODS)} (default: hclust)",
        )
        add(
            "--set",
            action="append",
            type=_setting,
            metavar="NAME=VALUE",
            help="an argument of the algorithm's function, such as radius=2; once for each",
        )
        add("--eps", type=float, help="the radius of dbscan, or at which to cut optics")
        add("--min-pts", type=int, help="the neighbours that make a place dense (default: 5)")
        add(
            "--xi", type=float, help="the steepness that bounds a cluster in optics (default: 0.05)"
        )
        add("--method", help="the linkage (default: complete for hclust, baverage in SPSS)")
        add(
            "--distance",
            help="the measure, or gower for mixed types (default: euclidean in R, seuclid in SPSS)",
        )
    if command in ("cluster", "kmeans", "twostep"):
        add(
            "--passive",
            metavar="A,B,...",
            help="columns that describe the clusters, but are not clustered",
        )
    if command in ("cluster", "kmeans"):
        add("--k", type=int, help="the number of clusters (default: chosen by the data)")
        add("--min-nc", type=int, help="the fewest clusters to try (default: 2)")
        add("--max-nc", type=int, help="the most (default: 15 in a vote, and otherwise 10)")
    if command == "kmeans":
        add("--nstart", type=int, help="the number of random starts, in R's style (default: 25)")
    if command == "twostep":
        add("--k", type=int, help="the number of clusters (default: BIC chooses)")
        add(
            "--handlenoise",
            type=float,
            metavar="PERCENT",
            help="set outliers aside; 25 is usual (default: every case is clustered)",
        )
        add("--distance", choices=["likelihood", "euclidean"], help="(default: likelihood)")
        add(
            "--no-standardize",
            action="store_true",
            help="keep the variables' own units, with Euclidean distance",
        )
        add("--categorical", metavar="A,B,...", help="numeric columns that hold categories")
    if command == "discriminant":
        add("--groups", metavar="COLUMN", required=True, help="the column of known groups")
        add("--priors", choices=["equal", "size"], help="(default: size in R, equal in SPSS)")
        add("--stepwise", action="store_true", help="select the variables by Wilks' lambda")
        add(
            "--holdout",
            type=float,
            metavar="SHARE",
            help="keep this share of each group, such as 0.3, out of the fit, to validate it on",
        )
    elif command == "reliability":
        add(
            "--items",
            action="append",
            metavar="NAME=A,B,...",
            help="a scale's name and its items, in place of --variables; once for each scale",
        )
        add("--reverse", metavar="A,B,...", help="the items that are worded the other way round")
        add(
            "--split",
            action="store_true",
            help="also compare the first half of the items with the second",
        )
    else:
        what = "factor" if command == "factor" else "cluster"
        add(
            "--names",
            metavar="A,B,...",
            help=f"a name for each {what}, in the order of their numbers",
        )
    if command == "factor":
        add(
            "--factors",
            type=_factor_count,
            metavar="N",
            help="their number, or parallel to have a parallel analysis choose it (default: one "
            "for each eigenvalue above 1)",
        )
        add("--sort", action="store_true", help="sort the variables in every table of loadings")
        add("--blank", type=float, metavar="SIZE", help="leave smaller loadings blank, such as 0.3")
        add(
            "--statistics",
            metavar="A,B,...",
            help="SPSS's keywords, or titles of tables, that choose what the report shows",
        )
        add(
            "--composite",
            action="store_true",
            help="add each case's overall score, weighted by the variance explained, and its rank",
        )
        add(
            "--extraction",
            choices=["minres", "pc", "paf", "ml", "uls"],
            help="(default: minres in R, pc in SPSS)",
        )
        add(
            "--correlation",
            choices=["pearson", "polychoric", "tetrachoric", "mixed"],
            type=str.lower,
            help="polychoric for ratings, tetrachoric for yes or no, and mixed for those beside "
            "measurements, all in R's style (default: pearson)",
        )
        add(
            "--rotation",
            help="such as none, varimax, promax or oblimin (default: the method's own)",
        )
        add("--iterate", type=int, help="the most iterations, in SPSS's style (default: 250)")
        add("--pairwise", action="store_true", help="use incomplete cases too")
        add("--n-obs", type=int, help="the number of cases, if the file is a correlation matrix")
    add(
        "--style",
        choices=["spss"] if command == "reliability" else ["r", "spss"],
        type=str.lower,
        default="spss" if command in ("twostep", "reliability") else "r",
        help="whose algorithm and tables (default: %(default)s)",
    )
    add("--variables", metavar="A,B,...", help="the columns to use (default: all suitable ones)")
    add("--id", metavar="COLUMN", help="the column that names the cases")
    add("--scale", action="store_true", help="standardise the columns first")
    add("--seed", type=int, default=1, help="for random starts, as in R's set.seed (default: 1)")


def _add_reading(add: Any) -> None:
    add("--encoding", help="such as gbk (default: UTF-8)")
    add("--sheet", help="a workbook's sheet, by name or number (default: the first with a table)")
    add("--name", help="which of the tables in an R file")
    add("--sep", metavar="MARK", help="the separator of cells, if the file leaves it unclear")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, likewise")
    add("--skip", type=int, metavar="N", help="the number of lines above the header, likewise")
    add("--no-header", action="store_true", help="the columns have no names: call them V1, V2, ...")
    add("--na-strings", metavar="A,B,...", help="further marks for a missing value, such as 99")
    add("--text", metavar="A,B,...", help="columns that are text as they stand, even 01 or NA")
    add(
        "--levels",
        action="append",
        metavar="A,B,...",
        help="answers that are stored as words, from lowest to highest; once for each scale",
    )
    add(
        "--cases",
        action="store_true",
        help="every row is a case, even if it looks like a total or a part of a matrix",
    )
    add(
        "--as-is",
        action="store_true",
        help="analyse values that look like codes for no answer, or like two spellings of a word",
    )


def _add_run(commands: Any) -> None:
    epilog = _examples(
        [
            "run analysis.sps --out report.docx",
            "run analysis.sps --data survey.sav --language zh --save scored.sav",
        ]
    )
    add = commands.add_parser(
        "run", help="run a file of SPSS syntax", description="Run a file of SPSS syntax.", **epilog
    ).add_argument
    add("syntax", help="the syntax file")
    add("--data", metavar="FILE", help="the active data, or a stand-in for the file that GET names")
    add("--encoding", help="of the syntax and of text data, such as gbk (default: UTF-8)")
    _add_output(add, "the final data: .sav, .csv, .xlsx")


def _add_output(add: Any, saved: str) -> None:
    add("--language", choices=["en", "zh"], default="en", help="of the report (default: en)")
    add("--full", action="store_true", help="include the appendix, which holds the long tables")
    add("--three-line", action="store_true", help="set the tables as journals ask")
    add(
        "--out",
        type=Path,
        metavar="FILE",
        help="write the report: .html, .docx, .xlsx, .tex or .md",
    )
    add("--save", type=Path, metavar="FILE", help=f"write {saved} and others")

"""Classic data sets, with R's labels and types. ``reference_outputs/bundle.R`` exports them."""

import json
from importlib.resources import files
from typing import Any

import pandas as pd

from statclust._entry.keywords import suggestion
from statclust._errors import StatclustError
from statclust._rformat import mark_matrix
from statclust.base import Cells

__all__ = ["CREDITS", "data"]

_FOLDER = files(__name__)
_SOURCES = (x.split("\t") for x in _FOLDER.joinpath("sources.tsv").read_text("ascii").splitlines())
CREDITS = {name: f"{credit}. From R's {package} package." for name, package, credit in _SOURCES}


def data(name: str) -> Any:
    """Load one of the classic data sets that come with statclust.

    Parameters
    ----------
    name : str
        R's name for it. These are tables of cases: "agriculture", "airquality", "animals",
        "attitude", "bfi", "biopsy", "cars", "chorSub", "crabs", "Cushings", "faithful", "fgl",
        "flower", "iris", "LifeCycleSavings", "longley", "lsat6", "mtcars", "nutrient", "painters",
        "Pima.te", "Pima.tr", "Pima.tr2", "plantTraits", "pluton", "ruspini", "state.x77", "swiss",
        "ToothGrowth", "trees", "USArrests", "UScrime", "USJudgeRatings", "votes.repub",
        "warpbreaks" and "xclara". "eurodist" and "UScitiesD" are distances, and "Thurstone" is a
        matrix of correlations. "ability.cov", "Harman23.cor" and "Harman74.cor" are dicts like R's
        lists, with the matrix as "cov", and "center" and "n.obs". "state.abb", "state.area",
        "state.division", "state.name" and "state.region" are vectors, and "state.center" is a dict
        of two. "HairEyeColor", "Titanic" and "UCBAdmissions" are tables of counts.

    Returns
    -------
    DataFrame, Series, Dist, table or dict
        A fresh copy. A DataFrame or a Series has its source in ``attrs["credit"]``.

    Notes
    -----
    In R, this is ``data``, which defines a variable in place of returning it.

    Examples
    --------
    >>> sc.data("nutrient").shape
    (27, 5)
    """
    if not isinstance(name, str) or name not in CREDITS:
        raise StatclustError(
            f"There is no data set {name!r}.{suggestion(name, CREDITS)} "
            f"There are {', '.join(CREDITS)}."
        )
    layout = json.loads(_FOLDER.joinpath("layouts.json").read_bytes())[name]
    frame = _read(name, layout)
    match layout["kind"]:
        case "matrix":
            return mark_matrix(frame)
        case "dist":
            from statclust.distance import as_dist

            return as_dist(frame)
        case "table":
            axes = [frame[x].cat.categories.rename(x) for x in frame.columns[:-1]]
            counts = frame["Freq"].to_numpy().reshape(list(map(len, axes)), order="F")
            return Cells(counts, axes).table()
        case "vector":
            return frame["x"].rename(None)
        case "list":
            return {column: values.rename(None) for column, values in frame.items()}
        case "covariances":
            center = [0.0] * len(frame)
            return {"cov": mark_matrix(frame), "center": center, "n.obs": layout["n.obs"]}
    return frame


def _read(name: str, layout: dict[str, Any]) -> pd.DataFrame:
    doubles = layout.get("doubles", [])
    types: dict[str, Any] = dict.fromkeys([*doubles, *layout.get("texts", ())], "str")
    types |= {column: pd.CategoricalDtype(**x) for column, x in layout.get("factors", {}).items()}
    with _FOLDER.joinpath(f"{name}.csv").open("rb") as file:
        frame = pd.read_csv(
            file,
            index_col=0 if layout["has_row_names"] else None,
            dtype=types,
        )
    # The reader of pandas 3.0 can miss the last bit of a number with 17 digits.
    frame = frame.assign(**{name: frame[name].to_numpy(object).astype(float) for name in doubles})
    frame.attrs["credit"] = CREDITS[name]
    return frame

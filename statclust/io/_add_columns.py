"""`add_columns`, which saves the user's own file with new columns, and nothing else changed."""

import inspect
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.alignment import same_labels
from statclust._core.codes import as_codes, known_codes
from statclust._core.dictionary import Variable, attach, dictionary_of
from statclust._core.frames import as_frame, is_numeric
from statclust._core.result import Result
from statclust._core.types import Data, FilePath, Texts
from statclust._entry.keywords import check_keywords
from statclust._entry.labels import VARIABLE_LABELS, VariableLabels, labels_of
from statclust._errors import StatclustError
from statclust._files import destination, replacing
from statclust._rformat import is_default_axis, label_text
from statclust.io._cells.copying import copy_cells, typed_table
from statclust.io._rdata.frames import extend_r_file
from statclust.io._read import load, read_data, source_of
from statclust.io._source import Loaded, Source, as_list
from statclust.io._write import SUFFIXES, write_frame

_OF_CELLS = (".csv", ".tsv", ".txt", ".xlsx")
_SPSS_NAME = re.compile(r"((FAC|CLU|Dis|QCL|TSC)(\d*))_(\d+)")


def add_columns(
    source: FilePath | Data,
    columns: Data | Result,
    path: FilePath,
    *,
    labels: Mapping[str, str] | None = None,
    like: Mapping[str, str] | None = None,
    numbers: Texts = (),
    index: str | bool = True,
    **reading: object,
) -> Path:
    """Save a copy of your data file with new columns after its own.

    Every row and cell of the file stays as it is, and so do a workbook's other sheets and formats,
    and the dictionary of an SPSS file. This is what the command's ``--save`` does.

    Parameters
    ----------
    source : str, Path or DataFrame
        The file to copy. It may also be a table, such as the file's data after your own changes.
    columns : DataFrame, dict or result
        The new columns, or the result of an SPSS procedure, whose `saved` columns get SPSS's
        labels. Their rows are matched by their labels to those that `read_data` gives. A name that
        the file has already is numbered anew.
    path : str or Path
        The file to write, which must not be `source`. It may be of another kind, among those of
        `write_data`.
    labels : dict, optional
        The variable label of each new column, by its name. By default a column keeps any label that
        it has.
    like : dict, optional
        For a new column, the name of the file's column whose codes and value labels it has. By
        default only the predicted groups of `spss.discriminant` take those of another column.
    numbers : str or list of str, optional
        Columns to save as numbers. A text file has no types, so if `path` has them, a column with
        cells such as ``01`` or ``+86`` is otherwise saved as text.
    index : str or bool, default True
        The column that names the cases, as in `read_data`.
    **reading : any
        Any other arguments of `read_data`. Give the same ones as when you read the file.

    Returns
    -------
    Path
        The file that was written.

    See Also
    --------
    write_data : Save a table as a new file.

    Notes
    -----
    R has no namesake. :doc:`/how-to/files` says what is kept between each pair of formats.

    Examples
    --------
    >>> _ = sc.write_data(sc.data("USArrests"), folder / "arrests.sav")
    >>> result = sc.spss.factor(sc.read_data(folder / "arrests.sav"))
    >>> _ = sc.add_columns(folder / "arrests.sav", result, folder / "scored.sav")
    >>> sc.read_data(folder / "scored.sav").attrs["variable_labels"]
    {'FAC1_1': 'REGR factor score   1 for analysis 1'}
    """
    _, *of_reading = inspect.signature(read_data).parameters
    check_keywords("add_columns", reading, ["labels", "like", "numbers", *of_reading])
    file, given = destination(path, SUFFIXES), None
    if isinstance(source, str | os.PathLike):
        given = source_of(source, **reading)
        if file.exists() and file.samefile(given.path):
            raise StatclustError("path is the file that is read. Choose another name.")
        loaded = load(given, index)
    elif reading or index is not True or len(numbers):
        raise StatclustError("The arguments for reading have no use when source is a table.")
    else:
        frame = as_frame(source, "source")
        loaded = Loaded(frame, original=frame)
    if hasattr(columns, "saved_labels"):
        fit: Any = columns
        labels = {**fit.saved_labels, **(labels or {})}
        # Groups that were derived from a column have its name, but not its values.
        models = {
            name: x
            for name, x in fit.saved_like.items()
            if x in loaded.frame
            and as_codes(fit.saved[name]).dropna().isin(as_codes(loaded.frame[x])).all()
        }
        columns, like = fit.saved, {**models, **(like or {})}
    added = as_frame(columns, "columns")
    if not added.shape[1]:
        raise StatclustError("There are no columns to add.")
    if is_default_axis(added.columns):
        raise StatclustError('The new columns need names, as in {"cluster": fit.cluster}.')
    own = {name: text for name, text in labels_of(added).items() if name not in loaded.frame}
    added = _lined_up(added, loaded.frame.index)
    labels = own | dict(labels or {})
    save_with_columns(loaded, given, added, file, labels, like or {}, as_list(numbers))
    return file


def _lined_up(added: pd.DataFrame, index: pd.Index) -> pd.DataFrame:
    if added.index.equals(index):
        return added
    # 0, 1, 2 are no labels: after dropna().to_numpy(), they would be those of other cases.
    if is_default_axis(added.index) and not same_labels(added.index, index):
        if len(added) == len(index):
            return added
    elif index.is_unique and added.index.is_unique and added.index.isin(index).all():
        return added.reindex(index)
    raise StatclustError(
        f"The {len(added):,} rows of columns do not have the labels of the file's {len(index):,} "
        "cases. Keep the index that read_data gave, and pass the same arguments here."
    )


def save_with_columns(
    loaded: Loaded,
    source: Source | None,
    added: pd.DataFrame,
    file: Path,
    labels: Mapping[str, str],
    like: Mapping[str, str],
    numbers: list[str],
) -> None:
    """`added` has a row for each case, in the file's order."""
    original, suffix = loaded.original, file.suffix.lower()
    assert original is not None
    given = [str(label_text(name)) for name in added.columns]
    if len(set(given)) < len(given):
        raise StatclustError("The new columns need different names.")
    if unknown := [name for name in [*like.values(), *numbers] if name not in original]:
        raise StatclustError(f"The data have no column {unknown[0]!r}.")
    names, number = _free_names(given, {label_text(name).lower() for name in original.columns})
    added = pd.DataFrame(added).set_axis(list(names.values()), axis=1).reset_index(drop=True)
    for name, column in added.items():
        # Clusters are whole numbers, also where a gap has made floats of them.
        if column.dtype.kind in "if" and _are_small_and_whole(column.dropna()):
            added[name] = column.astype("Int64")
    with replacing(file) as draft:
        whole, rows = original, np.arange(len(original))
        if source is not None and loaded.cells is not None:
            if suffix in _OF_CELLS:
                copy_cells(loaded.cells, source, added, numbers, draft)
                return
            whole, rows = typed_table(loaded, source, numbers)
        added = added.set_axis(rows).reindex(range(len(whole))).set_axis(whole.index)
        # SPSS counts the runs of FACTOR in its labels.
        labels = {
            names[name]: re.sub("(?<=for analysis )1$", str(number), text)
            for name, text in labels.items()
            if name in names
        }
        whole = _joined(whole, added, labels, {names[x]: like[x] for x in like if x in names})
        if source and suffix == ".parquet" and source.suffix in (".parquet", ".pq"):
            from statclust.io._parquet import extend_parquet

            extend_parquet(source.path, whole, added.shape[1], draft)
        elif source and suffix == ".rds" and source.suffix in (".rds", ".rdata", ".rda"):
            extend_r_file(source, whole, added.shape[1], draft)
        else:
            write_frame(whole, draft)


def _are_small_and_whole(numbers: pd.Series) -> bool:
    return bool(((numbers.abs() < 2**31) & (numbers.round() == numbers)).all())


def _free_names(given: list[str], taken: set[str]) -> tuple[dict[str, str], int]:
    """The new name of each, and how many times such columns have now been saved."""
    parts = [_SPSS_NAME.fullmatch(name) for name in given]
    # QCL_1 and QCL_2 are followed by QCL_3 and QCL_4; but Dis_1 by Dis_2.
    steps = {(x[2], bool(x[3])): int(x[4]) for x in parts if x}
    for number in count(1):
        if all(parts):
            names = [
                f"{x[1]}_{int(x[4]) + (number - 1) * steps[x[2], bool(x[3])]}" for x in parts if x
            ]
        else:
            names = [f"{name}_{number}" if number > 1 else name for name in given]
        if not any(name.lower() in taken for name in names):
            return dict(zip(given, names, strict=True)), number
    raise AssertionError


def _joined(
    whole: pd.DataFrame, added: pd.DataFrame, labels: dict[str, str], like: dict[str, str]
) -> pd.DataFrame:
    dictionary = dictionary_of(whole)
    variables = dict(dictionary.variables)
    for name, column in added.items():
        if name in like:
            added[name], variables[name] = _like(column, whole[like[name]]), dictionary[like[name]]
        elif column.dtype.kind == "i":
            variables[name] = Variable(measure="nominal")
    joined = pd.concat([whole, added], axis=1)
    joined.attrs = dict(whole.attrs)
    if labels:
        joined.attrs[VARIABLE_LABELS] = VariableLabels(labels_of(whole) | labels)
    attach(joined, replace(dictionary, variables=variables))
    return joined


def _like(column: pd.Series, model: pd.Series) -> pd.Series:
    """Groups as the file holds them: as labels, codes or plain text."""
    if isinstance(model.dtype, pd.CategoricalDtype):
        labels = {code: text for text, code in known_codes(model).items()}
        named = column.astype(object).map(lambda x: labels.get(x, x))
        places = model.cat.categories.get_indexer(named)
        return pd.Series(pd.Categorical.from_codes(places, dtype=model.dtype), column.index)
    if is_numeric(model):
        return column.astype(object).map(lambda x: getattr(x, "code", x)).infer_objects()
    return column.astype(object).map(label_text, na_action="ignore").infer_objects()

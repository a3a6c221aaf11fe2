"""`write_data`, which saves a frame so that `read_data` and other programs read it back."""

from pathlib import Path

import pandas as pd

from statclust._core.frames import as_frame
from statclust._core.types import Data, FilePath
from statclust._errors import StatclustError
from statclust._files import destination, replacing
from statclust._rformat import is_default_axis, label_text
from statclust.io._cells.text import write_text
from statclust.io._cells.write_excel import write_excel
from statclust.io._dictionary import missing_codes
from statclust.io._labelled.write import write_labelled
from statclust.io._rdata.frames import write_r_file
from statclust.io._source import UNNAMED_INDEX

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".sav", ".dta", ".rds", ".parquet")


def write_data(data: Data, path: FilePath) -> Path:
    """Save a table as a text, Excel, SPSS, Stata, R or Parquet file.

    Text files are UTF-8, and are marked as such for Excel if they need it. Text that a spreadsheet
    would run as a formula is saved behind an apostrophe. SPSS and Stata files get the codes,
    labels, missing values and formats that `read_data` found, and SPSS files also the weight.

    Parameters
    ----------
    data : DataFrame or array
        The table. Its row labels become the first column, unless they are just 0, 1, 2 and so on.
        R's and Parquet's files keep them as row labels.
    path : str or Path
        The file to write. Its suffix chooses the format: .csv, .tsv, .txt, .xlsx, .sav, .dta, .rds
        or .parquet. An existing file is replaced only once the new one is complete.

    Returns
    -------
    Path
        The file that was written.

    See Also
    --------
    add_columns : Add results to a file, and change nothing else in it.
    read_data : Read the file again.

    Notes
    -----
    R has no namesake. :doc:`/how-to/files` says what each format keeps.

    Examples
    --------
    >>> sc.write_data(sc.data("iris"), folder / "iris.sav").name
    'iris.sav'
    """
    frame, file = as_frame(data, "data"), destination(path, SUFFIXES)
    with replacing(file) as draft:
        write_frame(frame, draft)
    return file


def write_frame(frame: pd.DataFrame, file: Path) -> None:
    suffix = file.suffix.lower()
    if not (suffix == ".rds" and is_default_axis(frame.columns)):
        frame = with_text_names(frame)
    if suffix == ".rds":
        write_r_file(frame, file)
    elif suffix == ".parquet":
        from statclust.io._parquet import write_parquet

        write_parquet(frame, file)
    elif suffix in (".sav", ".zsav", ".dta"):
        whole = flat(frame, UNNAMED_INDEX)
        write_labelled(whole, missing_codes(whole, frame.index), file)
    elif suffix == ".xlsx":
        write_excel([x for _, x in _without_empty_rows(flat(frame, "")).items()], file)
    else:
        write_text(_without_empty_rows(flat(frame, "")), file)


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    names = pd.Index([str(label_text(name)) for name in frame.columns.tolist()])
    if names.has_duplicates:
        raise StatclustError(f"data has two columns named {names[names.duplicated()][0]!r}.")
    return frame.set_axis(names, axis=1)


def flat(frame: pd.DataFrame, unnamed: str) -> pd.DataFrame:
    """With the row labels as the first columns, under names that no other column has."""
    if is_default_axis(frame.index):
        return frame
    names: list[str] = []
    for given in frame.index.names:
        name = unnamed if given is None else label_text(given)
        while name in names or name in frame.columns:
            name = f"{name or UNNAMED_INDEX}_"
        names.append(name)
    return frame.reset_index(names=names)


def _without_empty_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """A case with no values would be read back as no case."""
    if not frame.size or not frame.iloc[:, 0].hasnans:
        return frame
    if not (is_empty := frame.isna().all(axis=1)).any():
        return frame
    marked = frame.copy()
    marked.isetitem(0, frame.iloc[:, 0].astype(object).mask(is_empty, "NA").to_numpy())
    return marked

"""What a column is good for: numbering the cases, measuring them, or putting them in categories."""

import re
from typing import Any

import numpy as np
import pandas as pd

from statclust._core.codes import is_rating
from statclust._core.frames import is_numeric
from statclust._rformat import r_type

_ID_HEADING = re.compile(
    r"|(?i:(.*[ _.-]|case|user|subj(ect)?|resp|cust(omer)?)?id|unnamed: 0|case_name|seqn)"
    r"|.*[a-z]I[Dd]|.*(编号|序号|学号|工号|证号|账号|卡号)"
)
# These could also head a measurement, such as LIPID.
_POSSIBLE_ID_HEADING = re.compile(
    r".*(ID|代码|编码|号|[a-z](No|Nr|Num|Number|Code))|被试|样本|案例|个案"
    r"|(?i:id[ _.0-9-].*|.{1,3}id|(.*[ _.-])?(no\.?|nr|num|number|nummer|code|key)|obs|case|serial"
    r"|row|index|subject|participant|respondent|customer|patient|student)"
)
# In fewer rows, a variable may happen to hold 1, 2, 3, or to be a ranking.
_FEWEST_IN_FIRST, _FEWEST_ELSEWHERE = 6, 20
# A rating scale so long would hardly have each point as often.
_SHORTEST_RESTARTING, _MONTHS = 10, 12
MOST_LEVELS = 1000
_SURVEY_ROWS = 20_000


def is_id(column: pd.Series, header: pd.Index) -> bool:
    """`header` has the names of all the table's columns. The order of the rows plays no part."""
    name = column.name
    if not isinstance(name, str):
        return False
    if _ID_HEADING.fullmatch(name):
        return True
    if not is_numeric(column):
        return False
    numbers = column.to_numpy(dtype=np.float64, na_value=np.nan)
    numbers = numbers[~np.isnan(numbers)]
    if len(numbers) < max(2, 0.9 * len(column)):
        return False
    if not (np.isfinite(numbers) & (numbers >= 0) & (numbers == np.floor(numbers))).all():
        return False
    values, counts = np.unique(numbers, return_counts=True)
    span, is_first = np.ptp(values) + 1, name == header[0]
    # X is what R calls the row numbers that it once wrote.
    is_suggested = bool(_POSSIBLE_ID_HEADING.fullmatch(name)) or (name == "X" and "Y" not in header)
    if len(values) < len(numbers):
        # A count within groups often follows the column of the groups.
        is_likely = is_suggested or is_first or (name in header[:2] and len(values) > _MONTHS)
        return is_likely and span == len(values) and _restarts(values, counts)
    if is_suggested:
        return True
    if len(values) < _FEWEST_ELSEWHERE:
        return bool(is_first and values[0] % 100 <= 1 and span == len(values) >= _FEWEST_IN_FIRST)
    # So many measurements within so narrow a span would have ties. Cases may have been deleted.
    is_serial = span <= len(values) * min(2, 1 + len(values) / 100) or np.ptp(np.diff(values)) == 0
    return bool(is_serial if is_first else span == len(values))


def _restarts(values: Any, counts: Any) -> bool:
    """Whether they count the cases of each group anew."""
    return bool(
        values[0] <= 1
        and len(values) >= _SHORTEST_RESTARTING
        and (np.diff(counts) <= 0).all()
        and counts[_FEWEST_IN_FIRST - 1] == counts[0]
    )


def is_measurement(column: pd.Series) -> bool:
    """Numbers, or a questionnaire's item whose labels stand for numbers."""
    return bool(is_numeric(column) and column.notna().any()) or is_rating(column)


def is_continuous(column: pd.Series) -> bool:
    return is_numeric(column) and r_type(column) != "logical"


def is_suitable(column: pd.Series) -> bool:
    """Dates, empty columns, and text that names the cases, are not."""
    if column.dtype.kind in "mM" or column.first_valid_index() is None:
        return False
    head = column.iloc[:_SURVEY_ROWS].dropna()
    return is_continuous(column) or head.nunique() <= min(MOST_LEVELS, max(len(head) // 2, 2))

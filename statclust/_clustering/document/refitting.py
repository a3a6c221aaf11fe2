"""Having `clusterboot` judge the clusters of a fit that has been made already."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from statclust._clustering.running import runner_and_k
from statclust._errors import StatclustWarning
from statclust.distance import Dist


def refitting(
    clusters: pd.Series, x: pd.DataFrame | Dist, method: str, arguments: Mapping[str, Any]
) -> tuple[pd.DataFrame | Dist, Callable[[Any], Any]]:
    """The assigned cases, and a method for `clusterboot` whose first answer is `clusters`.

    A second fit to all the cases would take as long as the first, and might differ from it.
    """
    is_used, options = clusters.notna().to_numpy(), dict(arguments)
    weight = options.pop("weight", None)
    runner, k = runner_and_k("method", method, options)
    runner.refuse_by_row("a sample of them")
    if runner.method and "advise" in runner.method.parameters:
        runner = replace(runner, options=runner.options | {"advise": False})
    # Each case goes by its position, by which its weight and its place in the order are found.
    cases = x if isinstance(x, Dist) else x.reset_index(drop=True)[is_used]
    first = [clusters.to_numpy()[is_used].astype(np.int64)]

    def again(sample: Any) -> Any:
        if first:
            return first.pop()
        is_ordered = runner.method is not None and runner.method.needs_order
        shown = sample.sort_index() if is_ordered else sample
        more = {} if weight is None else {"weight": np.asarray(weight)[shown.index]}
        # What a method warns of in a sample says nothing about the user's own fit.
        with warnings.catch_warnings(action="ignore", category=StatclustWarning):
            run = replace(runner, options=runner.options | more).run
            labels = np.asarray(run(shown, k)[1])
        return pd.Series(labels, shown.index).loc[sample.index] if is_ordered else labels

    return cases, again

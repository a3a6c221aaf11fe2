"""The one report of every clustering: the summary, the picture, the profile and the evidence.

A method registers no `report_items`. It registers an `Account` of itself::

    @account.register
    def _account(fit: KMeans) -> Account:
        return Account(fit.cluster, [Term("The cases were ...")], tables=[...])

``fit.report()``, with `data`, `choice`, `stability` and the rest, is then `cluster_items`. That
holds for any `Partition`; another kind of result also needs ``report_items.register(Kind,
cluster_items)``. A tree registers its account with a second parameter, `k`.
"""

from statclust._clustering.document.builder import cluster_items
from statclust._clustering.document.evidence import coordinates_of, has_means
from statclust._clustering.document.parts import Account, Stability, account
from statclust._clustering.document.refitting import refitting
from statclust._clustering.document.wording import (
    AS_GIVEN,
    BY_DEVIATIONS,
    BY_ITSELF,
    NOT_CONVERGED,
    distance_name,
    linkage_name,
)

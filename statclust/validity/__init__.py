"""Choosing the number of clusters, and judging a clustering."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from statclust.validity._clusterboot.interfaces import INTERFACES


def __getattr__(name: str) -> Any:
    """`INTERFACES` loads every family of clustering, which the other methods here do not need."""
    if name != "INTERFACES":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from statclust.validity._clusterboot.interfaces import INTERFACES

    return INTERFACES

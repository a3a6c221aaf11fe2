"""Writing a label at each of many places."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from statclust._core.frames import Floats

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

#: Up to so many labels or rectangles are artists of their own, which a user can restyle.
MOST_ARTISTS = 200
#: Our own Axes make a text for each label on demand, and so lose nothing by bundling fewer.
MOST_UNBUNDLED = 30


def write_each(
    ax: "Axes",
    places: Floats,
    texts: Sequence[str],
    inks: Any,
    sizes: Any,
    *,
    ha: Any = "left",
    steps: Any = 0,
    transform: Any = None,
    **style: Any,
) -> list["Artist"]:
    """`inks`, `sizes`, `ha` and `steps` are one for all or one for each.

    A step moves a label from its place, by a complex number of points. `style` is that of
    ``ax.text``. Many labels become one artist. If they are turned, it must be about their anchors.
    """
    from matplotlib.colors import to_rgba_array

    from statclust import _page
    from statclust.graphics._many_texts import Labels, ManyTexts

    if not (count := len(texts)):
        return []
    inks, words = np.broadcast_to(to_rgba_array(inks), (count, 4)), np.array(texts, dtype=object)
    labels = Labels(places, words, inks, *(np.full(count, x) for x in (sizes, ha, steps)))
    transform = transform or ax.transData
    most = MOST_UNBUNDLED if isinstance(ax, _page.Axes) else MOST_ARTISTS
    if count > most and ManyTexts.can_write(texts) and (is_written := words != "").any():
        model = ax.text(0, 0, "", transform=transform, **style)
        many = ManyTexts(model, Labels(*(np.asarray(x)[is_written] for x in labels)))
        model.remove()
        model.set_figure(ax.figure)
        return [ax.add_artist(many)]
    each = labels.settings(transform, ax.figure)
    return [ax.text(s=own.pop("text"), **own, **style) for own in each]

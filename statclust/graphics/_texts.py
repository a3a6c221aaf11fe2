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
    **style: Any,
) -> list["Artist"]:
    """`inks` and `sizes` are one for all or one for each, and `style` is that of ``ax.text``.

    Many labels become one artist. If they are turned, it must be about their anchors.
    """
    from matplotlib.colors import to_rgba_array

    from statclust import _page

    if not len(texts):
        return []
    inks = np.broadcast_to(to_rgba_array(inks), (len(texts), 4))
    sizes = np.broadcast_to(sizes, len(texts))
    most = MOST_UNBUNDLED if isinstance(ax, _page.Axes) else MOST_ARTISTS
    if len(texts) > most and len(distinct := np.unique(sizes)) * 20 < len(texts):
        from statclust.graphics._many_texts import ManyTexts

        if ManyTexts.can_write(texts):
            words, written = np.array(texts, dtype=object), []
            for size in distinct:
                if (rows := (sizes == size) & (words != "")).any():
                    model = ax.text(0, 0, "", size=size, **style)
                    many = ManyTexts(model, places[rows], words[rows], inks[rows])
                    written.append(ax.add_artist(many))
                    model.remove()
                    model.set_figure(ax.figure)
            return written
    return [
        ax.text(x, y, text, color=tuple(ink), size=size, **style)
        for (x, y), text, ink, size in zip(places, texts, inks, sizes, strict=True)
    ]

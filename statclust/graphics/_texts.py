"""Writing a label at each of many places."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from statclust._core.frames import Floats

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

#: Up to so many labels or rectangles are artists of their own, which a user can restyle.
MOST_ARTISTS = 200
#: Our own Axes make a text for each label on demand, and so lose nothing by bundling fewer.
MOST_UNBUNDLED = 30


class Labels(NamedTuple):
    """What each of several labels has of its own."""

    places: Floats
    texts: Any
    inks: Floats
    sizes: Floats
    sides: Any
    steps: Any

    def settings(self, transform: Any, figure: Any) -> Iterator[dict[str, Any]]:
        """The properties of each one's ``Text``, whose place is in the coordinates `transform`."""
        from matplotlib.transforms import ScaledTranslation

        moved = {0: transform}
        for (x, y), text, ink, size, side, step in zip(*self, strict=True):
            if step not in moved:
                shift = ScaledTranslation(step.real / 72, step.imag / 72, figure.dpi_scale_trans)
                moved[step] = transform + shift
            look = {"color": tuple(ink), "size": size, "horizontalalignment": str(side)}
            yield {"x": x, "y": y, "text": text, "transform": moved[step], **look}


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

    if not (count := len(texts)):
        return []
    inks, words = np.broadcast_to(to_rgba_array(inks), (count, 4)), np.array(texts, dtype=object)
    labels = Labels(places, words, inks, *(np.full(count, x) for x in (sizes, ha, steps)))
    transform = transform or ax.transData
    if count > (MOST_UNBUNDLED if isinstance(ax, _page.Axes) else MOST_ARTISTS):
        from statclust.graphics._many_texts import ManyTexts

        if ManyTexts.can_write(texts):
            if not (is_written := words != "").any():
                return []
            model = ax.text(0, 0, "", transform=transform, **style)
            many = ManyTexts(model, Labels(*(np.asarray(x)[is_written] for x in labels)))
            model.remove()
            model.set_figure(ax.figure)
            return [ax.add_artist(many)]
    each = labels.settings(transform, ax.figure)
    return [ax.text(s=own.pop("text"), **own, **style) for own in each]

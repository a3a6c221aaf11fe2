"""The gallery's code runs, makes the pictures that the page shows, and leaves out no plot."""

import inspect

import pytest

import statclust as sc
from statclust._core.generics import plot

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def gallery():
    from docs import gallery

    return gallery


def test_the_gallery_shows_every_kind_of_plot(gallery, tmp_path, monkeypatch):
    functions = {name: x for name in sc.__all__ if inspect.isfunction(x := getattr(sc, name))}
    plotting = {name for name, x in functions.items() if "ax" in inspect.signature(x).parameters}
    page = gallery.PAGE.read_text("utf-8")
    assert sorted(name for name in plotting | {"pltree"} if f"sc.{name}(" not in page) == []

    shown = {inspect.unwrap(functions[name]) for name in plotting}

    def recording_plot(x, *args, **options):
        shown.add(inspect.unwrap(plot.dispatch(type(x))))
        return functions["plot"](x, *args, **options)

    monkeypatch.setattr(sc, "plot", recording_plot)
    monkeypatch.chdir(tmp_path)
    names = [name for name, _ in gallery.examples()]
    views = {kind: inspect.unwrap(x) for kind, x in plot.registry.items() if kind is not object}
    assert [kind.__name__ for kind, view in views.items() if view not in shown] == []
    assert sorted([*names, gallery.COMPARISON]) == sorted(
        x.stem for x in gallery.PICTURES.iterdir()
    )

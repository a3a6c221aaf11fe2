"""Our figure and its ticks must give the pictures that Matplotlib's own do."""

import io
import pickle

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure as PlainFigure
from matplotlib.text import Text
from PIL import Image

import statclust as sc
from statclust._page import Figure


def saved(figure, **options):
    figure.savefig(file := io.BytesIO(), **options)
    return Image.open(file)


def moved_spine(ax):
    ax.spines["left"].set_position(("outward", 20))
    ax.tick_params(top=True, labeltop=True, direction="inout", length=9)
    ax.grid()


def aligned(ax):
    other = ax.figure.add_subplot(2, 2, 3, ylim=(0, 1e4), ylabel="other")
    ax.set_subplotspec(other.get_gridspec()[0])
    ax.figure.align_labels()


CHANGES = {
    "moved spine": moved_spine,
    "aligned": aligned,
    "names": lambda ax: ax.set_xticks([0, 1], ["a", "long name"], rotation=45, ha="right"),
    "offset": lambda ax: ax.set_ylim(1e9, 1e9 + 1),
    "minor ticks": lambda ax: ax.set(xlim=(1, 100), xscale="log"),
    "one label": lambda ax: ax.set_xticks([0, 1])[1].label1.set_color("red"),
    "listed ticks": lambda ax: (ax.set_xticks([0, 1]), ax.xaxis.majorTicks[1].set_pad(9)),
    "lowered names": lambda ax: ax.set_xticks([0, 1], ["a", "b"], y=-0.1)[1],
    "placed title": lambda ax: ax.yaxis.set_label_coords(-0.3, 0.8),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_picture_is_that_of_a_plain_figure(change):
    pictures = []
    for kind in (Figure, PlainFigure):
        figure = kind((3, 2), layout="constrained")
        CHANGES[change](figure.add_subplot(xlabel="across", ylabel="up", title="Title"))
        pictures.append(saved(figure, dpi=60))
        assert figure.get_constrained_layout()
    assert np.array_equal(*pictures)
    assert pictures[0].info["dpi"] == pictures[1].info["dpi"]


def test_ticks_that_are_asked_for_have_their_texts_and_style():
    ax = Figure().add_subplot()
    ax.set_xticks([0, 1], ["$a$", "$b$"], parse_math=False)
    labels = {x.get_text(): x.get_parse_math() for x in ax.xaxis.findobj(Text) if x.get_text()}
    assert labels == {"$a$": False, "$b$": False}


def test_a_drawn_axis_lists_all_its_ticks():
    ax = sc.plot([1, 2, 3])
    saved(ax.figure, dpi=20)
    ax.xaxis.majorTicks[0].label1.set_color("red")
    assert [x.label1.get_text() for x in ax.xaxis.majorTicks] == ["1.0", "1.5", "2.0", "2.5", "3.0"]
    assert [x.get_color() for x in ax.get_xticklabels()].count("red") == 1


def test_the_options_of_matplotlibs_ticks_are_obeyed():
    ax = sc.plot([0, 4e8])
    ax.locator_params("y", nbins=1)
    ax.ticklabel_format(axis="y", style="plain")
    assert "500000000" in [x.get_text() for x in ax.get_yticklabels()]


def test_bars_can_be_given_a_logarithmic_axis():
    ax = sc.barplot([1, 10, 1000])
    ax.set_yscale("log")
    assert 0.1 < ax.get_ylim()[0] < 1 and ax.get_yticklabels()[0].get_parse_math()


def test_a_tight_layout_keeps_the_plots_of_a_page_apart():
    before = sc.par(mfrow=(1, 2))
    left, right = sc.plot([1, 2]), sc.plot([1, 2])
    sc.par(before)
    plt.tight_layout()
    assert 0 < left.get_tightbbox().x0 < left.bbox.x1 < right.get_tightbbox().x0


def test_a_plot_with_a_second_axis_pickles():
    sc.plot([1, 2])
    assert pickle.loads(pickle.dumps(sc.axis(3))).child_axes


def test_metadata_is_saved():
    assert saved(Figure((1, 1)), metadata={"Title": "A"}).info["Title"] == "A"


def test_a_change_after_saving_is_drawn():
    figure = sc.plot([1, 2]).figure
    saved(figure)
    figure.set_facecolor("red")
    plt.draw()
    assert np.asarray(figure.canvas.buffer_rgba())[0, 0].tolist() == [255, 0, 0, 255]


MANY = np.arange(201.0)


def test_many_labels_are_one_artist_and_stay_text_in_a_drawing():
    ax = sc.plot(MANY, MANY, axes=False, ann=False)
    sc.text(MANY, MANY, [f"case ${x:g}$" for x in MANY])
    assert len(ax.artists) == 1
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(file := io.StringIO(), format="svg")
    assert "case $200$</text>" in file.getvalue()


@pytest.mark.parametrize("options", [{"pos": 2}, {"srt": 60, "adj": [0, 1]}])
def test_many_labels_stand_where_few_do(options):
    boxes = []
    for count in (1, len(MANY)):
        ax = sc.plot([0, 2], [0, 2])
        sc.text([1] * count, [1] * count, ["TAVATAVA 7…"] * count, cex=3, **options)
        boxes.append((ax.artists or ax.texts)[0].get_window_extent().extents)
    np.testing.assert_allclose(*boxes, atol=2)


@pytest.mark.parametrize("ask", [lambda ax: ax.texts, lambda ax: ax.figure.findobj(Text)])
def test_bundled_labels_become_texts_in_their_places_when_asked_for(ask):
    def page(*runs):
        ax = sc.plot([0, 40], [0, 40])
        for run in runs:
            sc.text(run, run, [f"${x:g}$" for x in run], col=[2, 4], srt=30, font=2, pos=4)
        sc.rect(10, 10, 20, 20, col="gray")
        return ax

    bundled, separate = page(MANY[:40]), page(MANY[:20], MANY[20:40])
    assert len(bundled.artists) == 1
    ask(bundled)
    assert not bundled.artists
    for ax in (bundled, separate):
        ax.texts[2].set_size(30)
        ax.texts[4].remove()
    assert np.array_equal(saved(bundled.figure, dpi=50), saved(separate.figure, dpi=50))


def darkness(ax):
    return 255 - np.asarray(saved(ax.figure, dpi=50).convert("L"), dtype=float)


def test_labels_of_many_sizes_and_sides_are_one_artist_that_looks_like_the_texts():
    ax = sc.plot([0, 14], [0, 14], type="n", axes=False, ann=False)
    sc.text(MANY % 14, MANY // 14, ["Wow"] * len(MANY), cex=1 + MANY / 999, pos=MANY % 4 + 1)
    (bundle,) = ax.artists
    boxes, together = bundle.boxes(None), darkness(ax)
    np.testing.assert_allclose(boxes, [x.get_window_extent().extents for x in ax.texts], atol=3)
    assert np.corrcoef(together.ravel(), darkness(ax).ravel())[0, 1] > 0.7


def test_in_a_large_cloud_no_colour_hides_the_others():
    x, y = np.random.default_rng(0).random((2, 20_000))
    middle = darkness(sc.plot(x, y, pch=19, col=["black", "white"]))[100:250, 100:250]
    assert 0.35 < middle.mean() / 255 < 0.65


def test_a_long_line_loses_no_point_where_it_is_cut():
    y = np.arange(3001) % 500 == 0
    row = darkness(sc.plot(y * 1.0, type="l", axes=False, ann=False))[120] > 50
    assert (np.diff(row.astype(int)) == 1).sum() == y.sum()


def test_letters_that_join_are_left_to_matplotlib():
    ax = sc.plot(MANY, MANY)
    sc.text(MANY, MANY, ["e\N{COMBINING ACUTE ACCENT}"] * len(MANY))
    assert len(ax.texts) == len(MANY)


def test_many_rectangles_keep_their_colours_around_a_missing_one():
    ax = sc.plot(MANY, MANY, type="n")
    sc.rect(np.where(MANY == 1, np.nan, MANY), 0, MANY + 1, 1, col=["red", "blue"])
    assert ax.collections[-1].get_facecolor()[:3, 0].tolist() == [1, 1, 0]


def test_a_misspelt_option_of_savefig_is_refused():
    with pytest.raises(TypeError, match="dip"):
        saved(Figure((1, 1)), dip=300)


@pytest.mark.parametrize("kind", ["eps", "ps", "svg"])
def test_a_drawing_with_a_layout_is_not_blank(kind, tmp_path):
    figure = Figure((2, 2), layout="constrained")
    figure.add_subplot().plot([1, 2], color=(1, 0, 0))
    figure.savefig(file := tmp_path / f"plot.{kind}")
    assert ("#ff0000" if kind == "svg" else "1 0 0 setrgbcolor") in file.read_text()


@pytest.mark.parametrize("setting", ["figure.constrained_layout.use", "figure.autolayout"])
def test_a_layout_in_the_users_settings_leaves_rs_margins(setting):
    tree = sc.hclust(sc.dist([1, 2, 4]))
    usual = sc.plot(tree).get_position().bounds
    with plt.rc_context({setting: True}):
        saved((ax := sc.plot(tree)).figure, dpi=20)
    assert ax.get_position().bounds == usual

"""Labels are measured where they were drawn."""

import io
import pickle
import subprocess
import sys
from functools import partial
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure as Canvas

import statclust as sc
from statclust._clustering.plots import draw, draw_shares
from statclust.describing._cluster_plots import draw_cluster_map
from statclust.graphics import place_labels
from statclust.reporting._terms import Look, Naming

pytestmark = pytest.mark.filterwarnings("ignore:No installed font")

PROVINCES = (
    "北京市 天津市 河北省 山西省 内蒙古自治区 辽宁省 吉林省 黑龙江省 上海市 江苏省 浙江省 安徽省 "
    "福建省 江西省 山东省 河南省 湖北省 湖南省 广东省 广西壮族自治区 海南省 重庆市 四川省 贵州省 "
    "云南省 西藏自治区 陕西省 甘肃省 青海省 宁夏回族自治区 新疆维吾尔自治区"
)
STATES, IRIS, CRABS = sc.data("USArrests"), sc.data("iris"), sc.data("crabs")
MEASURES = CRABS[["FL", "RW", "CL", "CW", "BD"]]
KINDS = CRABS["sp"].astype(str) + CRABS["sex"].astype(str)
NAMED = {
    "USArrests": STATES,
    "nutrient": sc.data("nutrient"),
    "mtcars": sc.data("mtcars"),
    "provinces": pd.DataFrame(np.random.default_rng(1).lognormal(size=(31, 4)), PROVINCES.split()),
}
each_named = pytest.mark.parametrize("x", NAMED.values(), ids=NAMED)


def ward(x, k):
    return sc.cutree(sc.hclust(sc.dist(sc.scale(x)), "ward.D2"), k=k)


def drawn(ax):
    ax.figure.draw_without_rendering()
    return [text for text in ax.texts if text.get_text() and text.get_visible()]


def assert_apart(texts, frame):
    boxes = {text: text.get_window_extent() for text in texts}
    for first, second in combinations(boxes, 2):
        assert not boxes[first].overlaps(boxes[second]), (first, second)
    for text, box in boxes.items():
        assert frame.contains(*box.min) and frame.contains(*box.max), text


def assert_clear(ax, texts, places=None):
    """Apart, inside the Axes, and on none of `places`, which by default are their own points."""
    assert_apart(texts, ax.bbox)
    points = ax.transData.transform([x.get_position() for x in texts] if places is None else places)
    assert not [x for x in texts if x.get_window_extent().count_contains(points)]


@each_named
def test_plot_clusters_names_every_case_clear_of_the_rest(x):
    ax = sc.plot_clusters(x, ward(x, 4))
    texts = drawn(ax)
    assert [text.get_text() for text in texts] == list(x.index)
    assert_clear(ax, texts, np.vstack([line.get_xydata() for line in ax.lines]))


@each_named
def test_clusplot_keeps_names_and_numbers_clear(x):
    ax = sc.clusplot(sc.pam(sc.scale(x), 3), labels=2)
    texts = drawn(ax)
    assert len(texts) == len(x) + 3
    assert_clear(ax, texts, [text.get_position() for text in texts[:-3]])


@each_named
def test_a_biplots_label_is_on_its_place_or_leaves_a_dot_there(x):
    ax = sc.biplot(sc.prcomp(x, scale_=True))
    texts = drawn(ax)
    assert len(texts) == sum(x.shape)
    assert_apart(texts, ax.bbox)
    places = ax.transData.transform([text.get_position() for text in texts])
    centres = np.array([text.get_window_extent().get_points().mean(axis=0) for text in texts])
    moved = places[np.abs(centres - places).max(axis=1) > 0.01]
    dots = np.array(ax.artists[0].dots.get_segments())[:, 0] * ax.figure.dpi / 72
    assert 0 < len(moved) < len(texts)
    np.testing.assert_allclose(np.sort(dots, axis=0), np.sort(moved, axis=0))


def test_the_numbers_of_many_clusters_are_apart():
    ax = sc.plot_clusters(MEASURES, ward(MEASURES, 30))
    assert len(drawn(ax)) == 30
    assert_clear(ax, drawn(ax), np.vstack([line.get_xydata() for line in ax.lines]))


@pytest.mark.parametrize("n", [150, 3000])
def test_of_too_many_labels_those_that_fit_are_written(n):
    x = IRIS.iloc[:, :4] if n == 150 else np.random.default_rng(1).normal(size=(n, 2))
    ax = sc.plot_clusters(x, np.arange(n) % 3 + 1, labels=True)
    assert 50 < len(drawn(ax)) <= len(ax.texts) <= 300
    assert_clear(ax, drawn(ax))


@pytest.mark.parametrize("show", [partial(sc.plot, dimen=2), sc.territorial_map])
@pytest.mark.parametrize(
    ("x", "groups"),
    [
        (IRIS.iloc[:, :4], IRIS["Species"]),
        (MEASURES, KINDS),
        (MEASURES, [f"A group with nearly the same mean, {j % 6}" for j in range(200)]),
    ],
)
def test_centroids_names_are_clear(show, x, groups):
    fit = sc.lda(x, groups)
    ax = show(fit)
    texts = [text for text in drawn(ax) if text.get_bbox_patch()]
    assert len(texts) == len(fit.counts)
    assert_clear(ax, texts)


@pytest.mark.parametrize(
    "show",
    [
        lambda: sc.lda(MEASURES, KINDS).plot(),
        lambda: sc.lda(IRIS.iloc[:, :4], ward(IRIS.iloc[:, :4], 4)).plot(),
        lambda: sc.pairs(STATES * [1, 100, 0.001, 1]),
    ],
)
def test_the_ticks_of_panels_are_apart(show):
    ax = show()
    drawn(ax)
    panels = [panel for panel in ax.child_axes if not panel.texts]
    counts = [
        len(ticks) for x in panels for ticks in (x.get_xticks(), x.get_yticks()) if len(ticks)
    ]
    assert len(counts) == 2 * len(ax.child_axes) ** 0.5 and min(counts) >= 2
    ticks = [text for x in panels for text in (*x.get_xticklabels(), *x.get_yticklabels())]
    assert_apart(ticks, ax.figure.bbox)


@pytest.mark.parametrize("dimens", [(1, 2), (3, 4), (1, 3)])
def test_contours_labels_are_apart(dimens):
    ax = sc.mclust(IRIS.iloc[:, :4], 2, "VEV").plot("density", dimens)
    assert len(drawn(ax)) >= 2
    assert_apart(drawn(ax), ax.bbox)


def test_ldahist_shows_its_outer_edges():
    ax = sc.ldahist(IRIS["Petal.Length"], IRIS["Species"])
    first, *_, last = ax.containers[0]
    left, right = ax.get_xlim()
    assert left < first.get_x() and last.get_x() + last.get_width() < right - 0.1


def test_the_condensed_tree_has_its_root_and_its_numbers_apart():
    random = np.random.default_rng(1)
    x = np.repeat(random.uniform(0, 40, (40, 2)), 25, axis=0) + random.normal(0, 0.3, (1000, 2))
    for fit in (sc.hdbscan(x, 5), sc.hdbscan(IRIS.iloc[:, :4], 5)):
        ax = fit.plot(show_flat=True)
        root = ax.collections[0].get_paths()[0].get_extents()
        assert root.y0 < 0.95 * ax.get_ylim()[1] and root.y1 >= ax.get_ylim()[1]
        assert len(drawn(ax)) == len(fit.size)
        assert_apart(drawn(ax), ax.bbox)


def test_a_silhouettes_title_is_clear_of_its_headings():
    ax = sc.pam(sc.scale(NAMED["nutrient"]), 3).plot(2)
    assert max(x.get_window_extent().y1 for x in drawn(ax)) < ax.title.get_window_extent().y0


def test_cliques_legend_explains_its_grey_cells():
    legend = sc.clique(IRIS.iloc[:, 2:4], xi=5, tau=0.1).plot().get_legend()
    assert [x.get_text() for x in legend.get_texts()] == ["1", "2", "noise", "other dense units"]


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_labels_follow_a_grid_a_new_size_and_a_new_resolution(layout):
    figure = Canvas((12, 10), layout=layout)
    ax = sc.plot_clusters(STATES, ward(STATES, 4), ax=figure.subplots(2, 2)[1, 0])
    for size, dpi in (((12, 10), 100), ((14, 9), 300), ((14, 9), 72)):
        figure.set(size_inches=size, dpi=dpi)
        assert len(drawn(ax)) == 50
        assert_clear(ax, drawn(ax))
        if layout is None:
            legend = ax.get_legend().get_window_extent()
            assert not legend.count_overlaps([x.get_window_extent() for x in drawn(ax)])
    assert not plt.get_fignums()


def test_a_label_goes_when_its_point_is_out_of_view_and_comes_back():
    ax = Canvas().add_subplot()
    place_labels(ax, [[1, 1], [9, 9], [np.nan, 1], [2, 2]], ["$x$", r"$\no$", "none", "gone"], 9)
    ax.texts[-1].remove()
    for end, shown in ((5, ["$x$"]), (10, ["$x$", r"$\no$"])):
        ax.set(xlim=(end, 0), ylim=(0, 10))
        assert [text.get_text() for text in drawn(ax)] == shown


def test_labels_of_one_point_have_lines_to_it():
    ax = Canvas().add_subplot()
    ax.plot(0, 0, "o")
    place_labels(ax, np.zeros((20, 2)), [f"Case {j}" for j in range(20)], 9)
    assert len(drawn(ax)) == 20
    assert_clear(ax, drawn(ax))
    assert len(ax.artists[0].leaders.get_segments()) >= 16


def test_drawing_is_silent_repeatable_and_takes_no_random_numbers(capsys):
    def saved(figure, kind="png"):
        figure.savefig(file := io.BytesIO(), format=kind, dpi=150)
        return file.getvalue()

    state = pickle.dumps(np.random.get_state())  # noqa: NPY002
    first, second = (sc.plot_clusters(STATES, ward(STATES, 4)).figure for _ in range(2))
    assert saved(first) == saved(pickle.loads(pickle.dumps(second)))
    assert saved(first, "pdf") and saved(first, "svg")
    assert pickle.dumps(np.random.get_state()) == state  # noqa: NPY002
    assert capsys.readouterr() == ("", "")


@pytest.mark.slow
def test_the_library_is_imported_on_use():
    code = "import sys, statclust.graphics; assert not {'textalloc', 'matplotlib'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", code], check=True)


def in_a_report(show, names, language):
    ax = Canvas((6.4, 4.8), layout="constrained").add_subplot()
    show(ax, lambda text: Look(language).say(Naming(names=names).shown(text)))
    drawn(ax)
    return ax


def unwrapped(texts):
    return ["".join(text.get_text().split()) for text in texts]


NAMES = ["Price-sensitive young families in towns", "注重品质与服务的高收入城市中年消费者", "$x$"]
JOINED = ["".join(name.split()) for name in NAMES]


@pytest.mark.parametrize("x", [STATES, sc.dist(STATES), STATES[["Murder"]]])
def test_a_reports_map_has_the_given_names_in_its_legend_and_at_its_centres(x):
    show = partial(draw_cluster_map, x, ward(STATES, 3).mask(STATES["Murder"] > 16, 0))
    ax = in_a_report(show, NAMES, "zh")
    assert unwrapped(ax.get_legend().get_texts()) == [*JOINED, "噪声"]
    assert unwrapped(drawn(ax)[:3]) == JOINED
    assert ax.get_legend().get_title().get_text() == "聚类" and not ax.get_ylabel().isascii()
    assert_clear(ax, drawn(ax))
    assert unwrapped(in_a_report(show, (), "en").texts) == [
        "".join(s.split()) for s in STATES.index
    ]


def test_the_shared_pictures_have_the_given_names():
    ax = in_a_report(partial(draw, sc.birch(IRIS.iloc[:, :4], 3)), NAMES, "zh")
    assert unwrapped(ax.get_legend().get_texts()) == JOINED
    assert ax.get_xlabel() == "主成分 1"
    for names in (NAMES, [f"Segment of buyers {j}" for j in range(4)]):
        shares = pd.DataFrame(np.eye(len(names)))
        ax = in_a_report(lambda ax, say, x=shares: draw_shares(ax, x, say), names, "en")
        assert unwrapped(ax.get_xticklabels()) == ["".join(name.split()) for name in names]
        assert_apart(ax.get_xticklabels(), ax.figure.bbox)

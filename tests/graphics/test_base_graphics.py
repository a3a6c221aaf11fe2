"""Plots of plain data, what is added to the current plot, and pages of several plots."""

import gc
import io
import weakref
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.legend import Legend

import statclust as sc
from statclust.graphics import line_style

pytestmark = pytest.mark.slow
IRIS, CARS, STATES = sc.data("iris"), sc.data("mtcars"), sc.scale(sc.data("USArrests"))


@pytest.fixture(autouse=True)
def _usual_parameters():
    with sc.par():
        yield


def spots(ax, number=0):
    return np.asarray(ax.collections[number].get_offsets()).tolist()


def words(ax):
    return [text.get_text() for text in ax.texts]


def drawn(ax):
    ax.figure.savefig(io.BytesIO(), format="raw")
    return ax


@pytest.mark.parametrize(
    ("given", "labels"),
    [
        (([1, 2], np.array([5, 7])), ("", "")),
        ((pd.Series([5, 7], name="y"),), ("Index", "y")),
        ((np.array([[1, 5, 0], [2, 7, 0]]),), ("", "")),
        ((pd.DataFrame({"a": [1, 2], "b": [5, 7]}),), ("a", "b")),
        (({"y": [5, 7], "x": range(1, 3), "z": 0},), ("x", "y")),
        (("b + 4 ~ a", {"a": [1, 2], "b": [1, 3]}), ("a", "b + 4")),
        (([1, 2, 3], [5, 7, None]), ("", "")),
    ],
)
def test_the_ways_to_give_x_and_y(given, labels):
    ax = sc.plot(*given)
    assert spots(ax) == [[1, 5], [2, 7]] and (ax.get_xlabel(), ax.get_ylabel()) == labels


def test_x_and_y_by_name():
    assert spots(sc.plot(y=[5, 7], x=[1, 2])) == [[1, 5], [2, 7]]


def test_factors_and_wide_frames_choose_other_pictures():
    assert [bar.get_height() for bar in sc.plot(IRIS["Species"]).patches] == [50, 50, 50]
    boxes = sc.plot("Sepal.Width ~ Species", data=IRIS)
    assert len(boxes.patches) == 3 and boxes.get_xlabel() == "Species"
    assert len(sc.plot(IRIS.iloc[:, :3], col=IRIS["Species"]).child_axes) == 9
    assert len(spots(sc.plot(sc.prcomp(STATES).x))) == 50


def test_settings_are_recycled_and_follow_a_subset():
    ax = sc.plot(range(4), col=[2, "gray50", np.nan, 0])
    inks = [to_hex(ink, keep_alpha=True) for ink in ax.collections[0].get_edgecolor()]
    assert inks == ["#df536bff", "#7f7f7fff", "#00000000", "#00000000"]
    ax = sc.plot("Sepal.Width ~ Petal.Width", IRIS, subset=[1, 150], col=IRIS["Species"])
    assert list(map(to_hex, ax.collections[0].get_edgecolor())) == ["#000000", "#61d04f"]
    assert line_style(2) == line_style("dashed") == line_style("44") != line_style(3)


def test_many_points_keep_their_looks():
    ax = sc.plot(np.arange(9000), pch=[1, 2, 3], col=[1, 2])
    (marks,) = ax.collections
    looks = zip(map(id, marks.get_paths()), map(tuple, marks.get_edgecolor()), strict=True)
    assert list(Counter(looks).values()) == [1500] * 6


def test_asp_and_reversed_limits():
    ax = drawn(sc.plot([0, 10], [0, 1], asp=1, xlim=(10, 0)))
    across, up = np.diff(ax.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert across == pytest.approx(-up) and ax.get_xlim() == pytest.approx((10.4, -0.4))


@pytest.mark.parametrize(
    "draw",
    [
        lambda: sc.plot(sc.hclust(sc.dist(STATES[:5]))),
        lambda: sc.knn_distplot(STATES, 3),
        lambda: sc.plot(sc.lda("Species ~ .", data=IRIS[::10])),
        lambda: sc.barplot([1, 2], ax=Figure().add_subplot()),
    ],
)
def test_additions_go_on_the_last_plot_and_leave_its_limits(draw, caplog):
    ax = draw()
    before = sc.par("usr")
    assert sc.points(900, 900) is sc.lines([-900, 900], [0, 900], "b") is ax
    assert sc.abline(900, 1, h=900, v=-900) is sc.arrows(0, 0, 900, 900) is ax
    assert sc.rect(0, 0, 900, 900, density=5) is sc.segments(0, 0, y1=900) is ax
    drawn(sc.text(900, 900, "far"))
    assert sc.par("usr") == before and not caplog.records


def test_a_closed_plot_cannot_be_added_to_and_is_not_kept_alive():
    figure = weakref.ref(sc.plot([1, 2]).figure)
    plt.close("all")
    plt.figure()
    with pytest.raises(sc.StatclustError, match="has been closed"):
        sc.abline(h=1)
    gc.collect()
    assert figure() is None


def test_a_reports_figure_does_not_meet_the_session():
    figure = sc.Figure("Bars", lambda ax, say: sc.barplot([1, 2], ax=ax))
    plain = figure.png(figure.look)
    sc.par(mfrow=(1, 2), las=2, lwd=3, cex=0.5)
    first = sc.plot([1, 2])
    assert figure.png(figure.look) == plain
    assert sc.abline(h=1) is first and sc.plot([1, 2]).figure is first.figure


def test_text():
    sc.plot([1, 2])
    assert words(sc.text([1, 2], [1, 2], [1e5, 2.0])) == ["1e+05", "2"]
    assert words(sc.text(np.eye(2), ["$a$", None]))[2:] == ["$a$"]
    assert words(sc.text([5, 6], pos=3))[3:] == ["1", "2"]


def test_several_legends_and_one_that_gives_way():
    ax = sc.barplot(sc.table(CARS["am"], CARS["cyl"]))
    assert [x.get_text() for x in ax.get_legend().get_texts()] == ["1", "0"]
    sc.legend("topleft", ["_a", "b"], fill=[2, 3], density=10)
    drawn(sc.legend(1, 5, ["c", "d"], lty=[1, None], pch="xy", ncol=2, title="$t^$"))
    legends = [[x.get_text() for x in each.get_texts()] for each in ax.findobj(Legend)]
    assert sorted(legends) == [["_a", "b"], ["c", "d"]]


def test_axes_that_are_added():
    ax = sc.plot([1, 2, 3], xaxt="n")
    assert not len(ax.get_xticks())
    drawn(sc.axis(1, [1, 3], ["$a^$", "b"]))
    assert [x.get_text() for x in ax.get_xticklabels()] == ["$a^$", "b"]
    assert len(drawn(sc.axis(4, labels=False)).child_axes) == 1


@pytest.mark.parametrize(("name", "second"), [("mfrow", (1, 1)), ("mfcol", (0, 0))])
def test_plots_fill_the_cells_and_then_a_new_page(name, second):
    with sc.par(**{name: (2, 2)}):
        assert sc.par("cex") == 0.83
        plots = [sc.hist([1, 2]), *sc.plot(sc.pam(STATES, 2)), sc.boxplot([1, 2]), sc.plot([1, 2])]
    assert [ax.figure is plots[0].figure for ax in plots] == [True] * 4 + [False]
    assert tuple(plots[1].get_position().get_points().mean(axis=0) > 0.5) == second
    assert sc.par("mfrow", "cex") == {"mfrow": (1, 1), "cex": 1}


def test_a_page_that_was_closed_is_not_filled_further():
    sc.par(mfrow=(1, 2))
    plt.close(sc.plot([1, 2]).figure)
    assert sc.plot([1, 2]).get_position().x1 < 0.5


def test_margins_hold_long_names_unless_they_are_set():
    bars = pd.Series([1, 2], ["a rather long name for one bar", "b"])
    assert drawn(sc.barplot(bars, horiz=True, las=1)).get_tightbbox().x0 >= 0
    sc.par(mar=(0, 0, 0, 0))
    assert drawn(sc.barplot(bars)).get_position().bounds == pytest.approx((0, 0, 1, 1))


def test_a_plot_over_the_last():
    first = sc.plot([1, 2])
    sc.par(new=True)
    assert sc.plot([50, 20], axes=False).figure is first.figure and not sc.par("new")
    assert sc.axis(4).get_ylim()[1] > 50


def test_barplot_by_formula():
    data = {"y": [1, 2, 3], "a": ["p", "q", "p"], "b": ["u", "u", "v"]}
    ax = sc.barplot("y ~ a + b", data=data, beside=True)
    assert [(x.get_x(), x.get_height()) for x in ax.patches] == [(1, 1), (4, 3), (2, 2)]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("b", "y")


def test_the_panels_of_pairs():
    def correlation(x, y):
        sc.par(usr=(0, 1, 0, 1))
        sc.text(0.5, 0.5, round(np.corrcoef(x, y)[0, 1], 2))

    ax = sc.pairs("~ mpg + wt", data=CARS, upper_panel=correlation, lower_panel=None, log=[2])
    _, upper, lower, _ = ax.child_axes
    assert words(upper.child_axes[0]) == ["-0.87"] and not lower.get_visible()
    assert upper.get_xlim()[1] > 5 and (upper.get_xscale(), upper.get_yscale()) == ("log", "linear")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sc.plot([1, 2], [1, 2, 3]), "x has 2 values, but y has 3"),
        (lambda: sc.plot([np.nan]), "no finite value"),
        (lambda: sc.plot([1], type="x"), "type must be"),
        (lambda: sc.plot([1], col="setosa"), "Categorical"),
        (lambda: sc.plot([1], pch=27), "not a symbol"),
        (lambda: sc.plot([1], type="l", lty="wavy"), "not a line type"),
        (lambda: sc.plot([1], log="x", xlim=(0, 1)), "above 0"),
        (lambda: sc.plot([1], tck=1), "no argument 'tck'"),
        (lambda: sc.plot("y ~ x"), "needs data="),
        (lambda: sc.hist([1, 5], breaks=[0, 2]), "must cover x"),
        (lambda: sc.hist([1, 5], color="red"), "no argument 'color'"),
        (lambda: sc.barplot("mpg ~ cyl", data=CARS), "same categories"),
        (lambda: sc.boxplot([1], [2], names=["a"]), "2 groups, and 1 names"),
        (lambda: sc.pairs(IRIS, "Species", col=2), "leave out col"),
        (lambda: sc.par(mfrow=(0, 2)), "mfrow must be at least 1"),
        (lambda: sc.par(ask=True), "no argument 'ask'"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(sc.StatclustError, match=message):
        call()


@pytest.mark.filterwarnings("error::DeprecationWarning")
def test_text_at_any_justification_uses_nothing_that_matplotlib_is_dropping():
    sc.plot([1, 2])
    assert words(drawn(sc.text(1, 1, "a", adj=-0.5))) == ["a"]


def test_a_table_with_a_type_is_drawn_over_its_values():
    ax = sc.plot(sc.table([2, 2, 3, 15]), type="p")
    assert spots(ax) == [[2, 2], [3, 1], [15, 1]]
    assert ax.get_ylim()[0] < 0
    ax = drawn(sc.plot(sc.table(["$a_$", "b", "b"]), type="h"))
    assert [text.get_text() for text in ax.get_xticklabels()] == ["$a_$", "b"]

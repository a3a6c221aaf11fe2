import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import statclust as sc

STATES, IRIS = sc.scale(sc.data("USArrests")), sc.data("iris").iloc[:, :4]
FITS = {
    "dbscan": lambda x: sc.dbscan(x, 1, 4),
    "optics": lambda x: sc.extract_dbscan(sc.optics(x, 2), 1),
    "hdbscan": lambda x: sc.hdbscan(x, 3),
}
each_method = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)


def lattice(n, n_columns, seed=0):
    return np.random.default_rng(seed).standard_t(2, (n, n_columns)).round() * 1.0


@each_method
def test_results_keep_labels_pickle_and_leave_the_data_alone(fit):
    x = STATES.copy()
    result = fit(x)
    pd.testing.assert_frame_equal(x, STATES)
    assert result.cluster.index.equals(STATES.index)
    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == repr(result) and copy["minPts"] == result.min_pts
    pd.testing.assert_series_equal(copy.predict(), result.cluster)


@pytest.mark.slow
@pytest.mark.parametrize("n_columns", [1, 2, 6, 30])
def test_the_index_gives_what_all_the_distances_give(n_columns):
    x = lattice(1200, n_columns)
    d = sc.dist(x)
    eps = float(np.median(sc.knn_dist(x, 6))) + 1e-6
    for method, names in (
        (lambda x: sc.dbscan(x, eps, 7), ["cluster"]),
        (lambda x: sc.optics(x, 2 * eps, 7), ["order", "reachdist", "predecessor"]),
        (lambda x: sc.hdbscan(x, 7).hc, ["merge", "height"]),
    ):
        indexed, stored = method(x), method(d)
        for name in names:
            np.testing.assert_array_equal(*(np.array(y[name], float) for y in (indexed, stored)))


def test_work_in_many_short_calls_and_threads_gives_the_same(monkeypatch):
    x = lattice(3000, 12)
    whole = [fit(x).cluster for fit in FITS.values()]
    monkeypatch.setenv("STATCLUST_NUM_THREADS", "3")
    monkeypatch.setattr(
        "statclust.distance._neighbours.search.row_ranges",
        lambda n, _: [(i, i + 1) for i in range(n)],
    )
    for fit, expected in zip(FITS.values(), whole, strict=True):
        pd.testing.assert_series_equal(fit(x).cluster, expected)


@pytest.mark.parametrize(
    "fit", [lambda x: sc.dbscan(x, 100), lambda x: sc.optics(x, np.inf), lambda x: sc.hdbscan(x, 5)]
)
def test_memory_does_not_grow_with_the_pairs_of_neighbours(fit):
    x = np.random.default_rng(0).normal(size=(20_000, 2))
    fit(x[:2000])
    tracemalloc.start()
    fit(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * len(x)


def test_weights_stand_for_repeated_rows_and_pair_by_label():
    weights = pd.Series(np.arange(50) % 3 + 1, STATES.index)
    repeated = sc.dbscan(STATES.loc[STATES.index.repeat(weights)], 0.8, 6).cluster
    weighted = sc.dbscan(STATES, 0.8, 6, weights[::-1]).cluster
    assert weighted.max() > 1 and weighted.equals(repeated[~repeated.index.duplicated()])


def test_the_tree_of_hdbscan_cuts_into_dbscans_core_points():
    cut = sc.cutree(sc.hdbscan(STATES, 4).hc, h=1)
    cores = sc.dbscan(STATES, 1, 4, border_points=False).cluster
    assert cores.max() == 2 == len(set(zip(cut[cores > 0], cores[cores > 0], strict=True)))


def test_an_extraction_replaces_the_one_before():
    fit = sc.optics(IRIS)
    assert repr(sc.extract_dbscan(sc.extract_xi(fit, 0.05), 0.4)) == repr(
        sc.extract_dbscan(fit, 0.4)
    )
    with pytest.warns(sc.StatclustWarning, match="smaller xi"):
        assert sc.extract_xi(sc.extract_dbscan(fit, 0.4), 0.9).cluster is None
    with pytest.warns(sc.StatclustWarning, match="larger eps"):
        sc.extract_dbscan(fit, 5)


@each_method
def test_predict_matches_columns_by_name(fit):
    result = fit(STATES)
    found = result.predict(STATES.iloc[::-1, ::-1], STATES)
    members = result.cluster[result.cluster > 0]
    assert len(members) and found[members.index].equals(members)
    with pytest.raises(sc.StatclustError, match=r"predict\(fit, newdata, data\)"):
        result.predict(STATES)
    with pytest.raises(sc.StatclustError, match="the 50 rows"):
        result.predict(STATES, STATES[1:])
    with pytest.raises(sc.StatclustError, match="different orders"):
        result.predict(STATES, STATES[::-1])


def test_predict_finishes_where_r_stops_and_takes_the_first_row_on_a_tie():
    x = np.r_[np.full(40, 2.0), np.zeros(40)]
    assert sc.dbscan(x, 1).predict([1, 0.5, 9], x).tolist() == [1, 2, 0]
    assert sc.dbscan(x, 1, 99).predict([0], x).tolist() == [0]
    x = [2, 3, 4, -2, -3, -4]
    fit = sc.hdbscan(x, 3)
    assert fit.predict([0], x)[0] == fit.cluster[0] > 0
    with pytest.warns(sc.StatclustWarning, match="manhattan"):
        sc.dbscan(sc.dist(STATES, "manhattan"), 2).predict(STATES, STATES)


@each_method
@pytest.mark.parametrize(
    ("x", "message"),
    [
        (sc.data("iris"), "text, categories or dates in column 'Species'"),
        ([[1, 2], [3, None]], r"missing values in column 2 \(row 2\)"),
        ([1, np.inf], "infinite"),
        ([1, 1e200], "overflow"),
        (np.empty((0, 2)), "no rows"),
        (sc.as_dist([1, np.nan, 2]), "rows 1 and 3 is missing"),
        (sc.as_dist([1, 2, -1]), "negative distance between rows 2 and 3"),
    ],
)
def test_bad_data(fit, x, message):
    with pytest.raises(sc.StatclustError, match=message):
        fit(x)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sc.dbscan(IRIS, -1), "eps must be at least 0"),
        (lambda: sc.dbscan(IRIS, np.nan), "eps must be one finite number"),
        (lambda: sc.dbscan(IRIS, 1, 2.5), "min_pts must be a whole number"),
        (lambda: sc.dbscan(IRIS, 1, weights=[1, 2]), "2 values for 150 rows"),
        (lambda: sc.dbscan([1, 2], 1, weights=[1, None]), "weights is missing .* row 2"),
        (lambda: sc.dbscan(IRIS, 1, border_points="FALSE"), "True or False"),
        (lambda: sc.optics(IRIS[:5]), "give eps"),
        (lambda: sc.hdbscan(IRIS, 1), "at least 2"),
        (lambda: sc.hdbscan(IRIS, 151), "at most the number of rows"),
        (lambda: sc.knn_dist(IRIS, 150), "below the number of rows"),
        (lambda: sc.knn_dist(np.arange(1e6), 999_999, all=True), "GiB"),
        (lambda: sc.knn_distplot(IRIS), "either k or min_pts"),
        (lambda: sc.extract_xi(sc.optics(IRIS), 1), "xi must be above 0 and below 1"),
        (lambda: sc.extract_dbscan(sc.optics(IRIS), np.inf), "finite"),
        (lambda: sc.extract_dbscan(sc.dbscan(IRIS, 1), 1), "must come from optics"),
        (lambda: sc.extract_xi(sc.optics(IRIS), 0.05).predict(IRIS, IRIS), "extract_dbscan"),
        (lambda: sc.plot(sc.hdbscan(IRIS, 5), scale=0), "scale must be above 0"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(sc.StatclustError, match=message):
        call()


def test_knn_distplot_draws_the_sorted_distances():
    ax = sc.knn_distplot(IRIS, min_pts=[3, 6])
    for line, k in zip(ax.lines, (2, 5), strict=True):
        np.testing.assert_array_equal(line.get_ydata(), np.sort(sc.knn_dist(IRIS, k)))


def test_the_reachability_plot_has_a_bar_for_each_case_and_a_line_for_each_cluster():
    fit = sc.extract_xi(sc.optics(IRIS), 0.05)
    bars, gaps, spans = (np.array(x.get_segments()) for x in sc.plot(fit).collections)
    reach = fit.reachdist.to_numpy()[fit.order_index]
    np.testing.assert_array_equal(bars[:, 1, 1], reach[np.isfinite(reach)])
    assert gaps[:, 0, 0].tolist() == [1, 51]
    np.testing.assert_array_equal(spans[:, :, 0], fit.clusters_xi[["start", "end"]])
    assert len(np.unique(sc.plot(fit, cluster=False).collections[0].get_colors(), axis=0)) == 1
    assert sc.plot(sc.extract_dbscan(fit, 0.4)).lines[0].get_ydata() == [0.4, 0.4]


def test_the_condensed_tree_has_widths_for_sizes_and_boxes_for_clusters():
    fit = sc.hdbscan(STATES, 3)
    ax = sc.plot(fit, scale=25, show_flat=True, main="聚类 $1$")
    widths = [np.ptp(path.vertices[:, 0]) for path in ax.collections[0].get_paths()]
    np.testing.assert_allclose(np.array(widths)[fit.branches] * 25, np.bincount(fit.cluster)[1:])
    assert [text.get_text() for text in ax.texts] == ["1", "2", "3", "4"]
    assert len(ax.collections[-1].get_paths()) == 4


@pytest.mark.parametrize("x", [np.zeros((9, 2)), lattice(60, 1), np.arange(6) * 9.0])
def test_degenerate_fits_have_reports(x):
    for fit in FITS.values():
        report = fit(x).report()
        assert report["Cluster Distribution"].to_frame().iloc[-1, 0] == len(x)
        assert report.to_html(language="zh").count("<img") == len(report.figures)


@each_method
def test_size_counts_each_cluster_and_no_noise(fit):
    result = fit(STATES)
    counts = result.cluster.value_counts().sort_index()
    assert counts[0] > 0 and result.size.tolist() == counts.drop(0).tolist()


def test_size_is_empty_without_clusters():
    for fit in (sc.optics(IRIS), sc.dbscan(IRIS, 0.01), sc.hdbscan(IRIS, 100)):
        assert fit.size.tolist() == []


@pytest.mark.parametrize("minimum", [False, True])
def test_size_of_nested_clusters_is_by_their_numbers(minimum):
    fit = sc.extract_xi(sc.optics(IRIS), 0.05, minimum)
    numbers = range(1, fit.clusters_xi["cluster_id"].max() + 1)
    assert fit.size.tolist() == [(fit.cluster == number).sum() for number in numbers]


@each_method
def test_reports_pickle_and_draw_the_same(fit):
    report = fit(STATES).report()
    assert pickle.loads(pickle.dumps(report)).to_html() == report.to_html()


def test_the_size_of_the_leaves_changes_nothing(monkeypatch):
    x = np.random.default_rng(0).integers(3, size=(40, 40))

    def results():
        ordering = sc.optics(x, min_pts=3)
        return (
            sc.dbscan(x, 7, 3).cluster,
            sc.knn_dist(x, 3, all=True),
            ordering.order,
            ordering.reachdist,
            sc.hdbscan(x, 3).hc.height,
        )

    in_one_leaf = results()
    monkeypatch.setattr("statclust.distance._neighbours.search._MOST_IN_WIDE_LEAF", 0)
    for ours, in_two in zip(in_one_leaf, results(), strict=True):
        np.testing.assert_array_equal(ours, in_two)

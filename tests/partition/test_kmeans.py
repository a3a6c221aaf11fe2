import numpy as np
import pandas as pd
import pytest

import statclust as sc
from tests.reference import dataset

DUPLICATED = [[1, 1], [1, 2], [2, 2], [4, 5], [5, 4], [5, 5]] * 3


@pytest.fixture
def x():
    return sc.data("USArrests")


def test_a_seed_gives_the_call_its_own_stream(x):
    sc.set_seed(4)
    shared = sc.kmeans(x, 5)
    sc.set_seed(9)
    assert sc.kmeans(x, 5, seed=4).cluster.equals(shared.cluster)
    assert sc.runif(1) == sc.runif(1, seed=9)


def test_predict_matches_columns_by_name_and_keeps_row_labels(x):
    fit = sc.kmeans(x, 4, algorithm="Lloyd", iter_max=50)
    shuffled = x.iloc[::-1, ::-1].assign(note="text")
    assert sc.predict(fit, shuffled).equals(fit.cluster[::-1])
    assert fit.predict(x.to_numpy()).tolist() == fit.cluster.tolist()
    assert fit.predict(x.iloc[2]).to_dict() == {"Arizona": fit.cluster["Arizona"]}
    assert fit.predict(list(x.iloc[2])).tolist() == [fit.cluster["Arizona"]]


def test_given_centres_are_matched_by_name_and_left_alone(x):
    centres = x.iloc[:3].astype(float)
    assert sc.kmeans(x, centres.iloc[:, ::-1]).cluster.equals(sc.kmeans(x, centres).cluster)
    assert centres.equals(x.iloc[:3].astype(float))


def test_fitted_rows_align_with_the_data(x):
    fit = sc.kmeans(x, 3)
    assert ((x - fit.fitted()) ** 2).to_numpy().sum() == pytest.approx(fit.tot_withinss)


def test_as_many_clusters_as_rows_is_defined():
    fit = sc.kmeans([1, 5, 9], 3)
    assert (fit.size.tolist(), fit.tot_withinss) == ([1, 1, 1], 0)


def test_running_out_of_iterations_suggests_more():
    b = dataset("blobs")
    with pytest.warns(sc.StatclustWarning, match="1 iteration. Raise iter_max"):
        fit = sc.kmeans(b, b.head(4), iter_max=1)
    assert (fit.ifault, fit.iter) == (2, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sc.kmeans(DUPLICATED, 7), r"centers \(7\) than distinct data points \(6\)"),
        (lambda: sc.kmeans(DUPLICATED, 99, nstart=3), r"\(99\) than distinct data points \(6\)"),
        (lambda: sc.kmeans(DUPLICATED, 0), "centers must be at least 1"),
        (lambda: sc.kmeans(DUPLICATED, 2.5), "centers must be a whole number"),
        (lambda: sc.kmeans(DUPLICATED, [[1, 1], [1, 1]]), "centre 2 is a repeat"),
        (lambda: sc.kmeans(DUPLICATED, [[1, 1, 1], [2, 2, 2]]), "2 columns, not 3"),
        (lambda: sc.kmeans(DUPLICATED, [1, 5]), "table with 2 columns"),
        (lambda: sc.kmeans(DUPLICATED, 2, iter_max=0), "iter_max"),
        (lambda: sc.kmeans([1e200, 0, 1], 2), "overflow"),
        (
            lambda: sc.kmeans(sc.data("airquality"), 2),
            "missing values in columns 'Ozone' and 'Solar.R'",
        ),
        (lambda: sc.kmeans({"a": [1, 2], "k": [np.nan] * 2}, 1), "'k'.*constant column is scaled"),
        (
            lambda: sc.kmeans({"a": [1, 2], "b": [3, 4]}, 1).predict(pd.DataFrame({"a": [1]})),
            "lacks column 'b'",
        ),
        (lambda: sc.kmeans([1, 2], 1).predict([np.nan]), "missing"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(sc.StatclustError, match=message):
        call()


@pytest.mark.slow
@pytest.mark.parametrize("threads", ["1", "2"])
def test_lloyds_bounds_skip_no_change_on_many_tied_rows(monkeypatch, threads):
    monkeypatch.setenv("STATCLUST_NUM_THREADS", threads)
    x = np.random.default_rng(0).integers(0, 6, (150_000, 3)).astype(float)
    centres = np.unique(x, axis=0)[::23]
    fit = sc.kmeans(x, centres, iter_max=99, algorithm="Lloyd")
    for _ in range(fit.iter):
        labels = ((x[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
        centres = np.array([np.bincount(labels, column) for column in x.T]).T
        centres /= np.bincount(labels)[:, None]
    np.testing.assert_array_equal(fit.cluster, labels + 1)
    np.testing.assert_array_equal(fit.centers, centres)


@pytest.mark.parametrize("offset", [0, 1e12])
def test_lloyd_settles_near_ties_by_means_summed_in_order(offset):
    # Tenths are not exact, so running sums differ from ordered ones in the last bit.
    for seed in range(15):
        x = offset + np.random.default_rng(seed).integers(0, 12, (40, 1)) / 10
        centres = np.unique(x)[:4]
        fit = sc.kmeans(x, centres[:, None], iter_max=99, algorithm="Lloyd")
        for _ in range(fit.iter):
            labels = ((x - centres) ** 2).argmin(axis=1)
            centres = np.bincount(labels, x[:, 0]) / np.bincount(labels)
        np.testing.assert_array_equal(fit.cluster, labels + 1)
        np.testing.assert_array_equal(fit.centers[0], centres)

"""Three blobs, twelve deviations apart, and what each procedure says when outliers hide them."""

import numpy as np
import pandas as pd
import pytest

import statclust as sc
from statclust.hierarchy._cluster_feature_tree.features import Metric
from statclust.hierarchy._cluster_feature_tree.tree import FeatureTree, twostep_limits

pytestmark = pytest.mark.slow


def blobs(n, p, far=()):
    """The outliers are the last rows."""
    random = np.random.default_rng(n + p)
    axes = np.linalg.qr(random.normal(size=(p, p)))[0][:2]
    groups = np.arange(n) % 3
    x = (np.array([[0, 0], [12, 0], [6, 10.4]]) @ axes)[groups] + random.normal(size=(n, p))
    directions = random.normal(size=(len(far), p))
    outliers = directions / np.linalg.norm(directions, axis=1)[:, None] * np.c_[list(far)]
    return pd.DataFrame(np.vstack([x, outliers])), groups


def in_a_line(p):
    groups, x = np.repeat([0, 1, 2], 50), np.random.default_rng(0).normal(size=(150, p))
    x[:, 0] += 12 * groups
    return x, groups


def advised(caught):
    return eval(f"dict({str(caught[0].message).split('found them with ')[1][:-1]})")


def assert_found(result, groups):
    counts = pd.crosstab(result.cluster.to_numpy()[: len(groups)], groups).to_numpy()
    assert len(set(counts.argmax(axis=0))) == 3 and counts.max(axis=0).sum() > 0.99 * len(groups)


@pytest.mark.parametrize("procedure", [sc.spss.twostep, sc.spss.cluster])
def test_without_advice_the_clusters_are_the_same(procedure):
    data, _ = blobs(150, 2, [1e3])
    with pytest.warns(sc.StatclustWarning):
        warned = procedure(data, clusters=3)
    silent = procedure(data, clusters=3, advise=False)
    assert silent.cluster.equals(warned.cluster) and not silent.notes


@pytest.mark.parametrize("distance", ["likelihood", "euclidean"])
@pytest.mark.parametrize(
    ("n", "p", "far"), [(150, 2, [1e3]), (150, 5, [1e8, 1e4, 60]), (3000, 10, [1e6, 1e6])]
)
def test_the_remedy_for_twostep_works(n, p, far, distance):
    data, groups = blobs(n, p, far)
    with pytest.warns(sc.StatclustWarning, match="3 clearly separate.*handlenoise=25") as caught:
        result = sc.spss.twostep(data, distance=distance)
    assert "Apart from outliers" in repr(result)
    assert "除离群值" in result.report(language="zh").to_text()
    mended = sc.spss.twostep(data, **{"distance": distance, **advised(caught)})
    assert_found(mended, groups)
    assert (mended.cluster == 0).tolist() == [False] * n + [True] * len(far)
    assert mended.predict(data).equals(mended.cluster)


def test_the_number_is_asked_for_when_the_criterion_sees_no_groups():
    data, groups = blobs(150, 2, [1e4])
    data = np.column_stack([data, np.random.default_rng(0).normal(size=(151, 12))])
    data[-1] = 1e4
    with pytest.warns(sc.StatclustWarning, match="case 151") as caught:
        sc.spss.twostep(data)
    assert_found(sc.spss.twostep(data, **advised(caught)), groups)


@pytest.mark.parametrize("clusters", ["auto", 2])
def test_an_outlier_with_its_own_cluster_is_named_though_no_groups_are_clear(clusters):
    data = np.vstack([np.random.default_rng(0).normal(size=(150, 5)), np.full(5, 1e4)])
    with pytest.warns(sc.StatclustWarning, match=r"to themselves \(case 151\).*handlenoise=25"):
        sc.spss.twostep(data, clusters=clusters)


@pytest.mark.parametrize("is_likert", [False, True])
@pytest.mark.parametrize("shape", [(100, 2), (300, 5)])
def test_clean_data_draw_no_advice(shape, is_likert):
    x = np.random.default_rng(0).normal(size=shape)
    x = np.clip(np.round(3 + x), 1, 5) if is_likert else x
    assert not sc.spss.twostep(x).notes and not sc.spss.twostep(x, distance="euclidean").notes
    assert sc.spss.cluster(x, clusters=3).outliers.empty
    assert sc.spss.cluster(matrix=sc.dist(x) ** 2, clusters=3).outliers.empty
    assert sc.spss.quick_cluster(x, clusters=3, mxiter=100).outliers.empty


def test_right_clusters_draw_no_advice_though_an_outlier_has_its_own():
    x, groups = in_a_line(2)
    result = sc.spss.twostep(np.vstack([x, [0, 100]]))
    assert_found(result, groups)
    assert result.n_clusters == 4 and not result.notes


@pytest.mark.parametrize("options", [{}, {"clusters": 3}, {"handlenoise": 25}])
@pytest.mark.parametrize("p", [2, 5])
def test_groups_that_standardising_hides_are_found_as_advised(p, options):
    x, groups = in_a_line(p)
    with pytest.warns(sc.StatclustWarning, match='"euclidean", standardize=False') as caught:
        sc.spss.twostep(x, **options)
    assert_found(sc.spss.twostep(x, **options, **advised(caught)), groups)


def test_handlenoise_changes_nothing_if_it_marks_no_case():
    data = sc.data("nutrient")
    assert sc.spss.twostep(data, handlenoise=25).cluster.equals(sc.spss.twostep(data).cluster)


def test_far_cases_are_named_from_a_matrix_and_with_missing_values():
    data, _ = blobs(150, 4, [1e3])
    with pytest.warns(sc.StatclustWarning, match="case 151"):
        sc.spss.cluster(matrix=sc.dist(data), measure="euclid", clusters=3)
    data.iloc[0, 0] = np.nan
    with pytest.warns(sc.StatclustWarning, match="case 151"):
        sc.spss.quick_cluster(data, clusters=3, missing="pairwise")


def test_an_outlier_that_hides_nothing_needs_no_remedy():
    data, groups = blobs(600, 2, [50])
    assert_found(sc.spss.twostep(data), groups)


@pytest.mark.parametrize("distance", ["likelihood", "euclidean"])
@pytest.mark.parametrize(("n", "p"), [(150, 2), (3000, 2), (3000, 10)])
def test_handlenoise_marks_the_outliers_and_hardly_any_other_case(n, p, distance):
    data, groups = blobs(n, p, [30, 30, 500])
    result = sc.spss.twostep(data, distance=distance, handlenoise=25)
    assert_found(result, groups)
    assert (result.cluster[n:] == 0).all() and (result.cluster[:n] == 0).mean() < 0.001


def test_a_case_can_be_an_outlier_by_its_categories_alone():
    answers = np.repeat(np.arange(4000)[:, None] % 2, 8, axis=1)
    answers[0] = [0, 1] * 4
    result = sc.spss.twostep(answers, categorical=range(8), clusters=2, handlenoise=25)
    assert np.flatnonzero(result.cluster == 0).tolist() == [0]


@pytest.mark.parametrize("procedure", [sc.spss.quick_cluster, sc.spss.cluster])
@pytest.mark.parametrize("far", [[60], [1e6, 1e3, 80, 80]])
def test_leaving_out_the_named_cases_works(procedure, far):
    data, groups = blobs(150, 4, far)
    with pytest.warns(sc.StatclustWarning, match=r"\(cases? 151\b"):
        result = procedure(data, clusters=3)
    assert "result.outliers" in repr(result) and "剔除" in result.report(language="zh").to_text()
    assert result.outliers.tolist() == [*range(150, len(data))]
    mended = procedure(data.drop(index=result.outliers), clusters=3)
    assert_found(mended, groups)
    assert mended.outliers.empty


def test_the_tree_gives_up_on_distances_that_are_not_numbers():
    tree = FeatureTree(3, Metric(1, 0, True), twostep_limits(2, 1), 0, 0)
    with pytest.raises(sc.StatclustError, match="Rescale"), np.errstate(invalid="ignore"):
        tree.add(np.tile([1, np.nan, 0], (9, 1)))

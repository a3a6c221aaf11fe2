from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

import statclust as sc
from statclust.hierarchy._hclust.sweeps import METHODS, lance_williams


def eager_heights_and_pairs(d, method):
    """The four rules of hclust's kernel followed to the letter, with every scan made at once."""
    square = sc.as_matrix(d).to_numpy() ** (2 if method == "ward.D2" else 1)
    live, sizes, merges = list(range(d.size)), np.ones(d.size), []

    def scan(row):
        later = live[live.index(row) + 1 :]
        return later[square[row, later].argmin()] if later else None

    neighbour = {row: scan(row) for row in live}
    while len(live) > 1:
        low = min(live[:-1], key=lambda row: square[row, neighbour[row]])
        high = neighbour[low]
        pair = sizes[low], sizes[high], square[low, high]
        merges.append((low, high, pair[2] ** 0.5 if method == "ward.D2" else pair[2]))
        live.remove(high)
        for row in set(live) - {low}:
            updated = lance_williams(
                METHODS.index(method), square[row, low], square[row, high], sizes[row], pair
            )
            if row < low and updated < square[row, neighbour[row]]:
                neighbour[row] = low
            square[row, low] = square[low, row] = updated
        sizes[low] += sizes[high]
        neighbour |= {row: scan(row) for row in live if row == low or neighbour[row] in (low, high)}
    return merges


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS)
def test_putting_off_scans_never_changes_a_tied_tree(method):
    rng = np.random.default_rng(METHODS.index(method))
    for n in [*rng.integers(3, 40, 60), 70, 140, 200]:
        if n % 2:
            d = sc.as_dist(rng.integers(0, rng.integers(2, 30), (n, n)))
        else:
            d = sc.dist(rng.integers(0, 4, (n, rng.integers(1, 7))), "manhattan")
        linkage = sc.hclust(d, method).to_linkage()
        lowest = list(range(n))
        for (left, right, height, _), expected in zip(
            linkage, eager_heights_and_pairs(d, method), strict=True
        ):
            rows = sorted([lowest[int(left)], lowest[int(right)]])
            lowest.append(rows[0])
            assert (*rows, height) == pytest.approx(expected, rel=1e-15)


def test_scipy_reads_the_linkage_as_the_same_tree():
    fit = sc.hclust(sc.dist(sc.data("USArrests")), "average")
    linkage = fit.to_linkage()
    assert hierarchy.is_valid_linkage(linkage)
    assert hierarchy.leaves_list(linkage).tolist() == fit.order_index.tolist()
    assert np.array_equal(hierarchy.cophenet(linkage), sc.cophenetic(fit))


def test_clusters_align_with_the_data():
    x = pd.DataFrame({"v": [0.0, 10, 1, 11]}, index=[40, 30, 20, 10])
    clusters = sc.cutree(sc.hclust(sc.dist(x)), 2)
    assert x.sort_index().assign(cluster=clusters)["cluster"].to_dict() == {
        10: 2,
        20: 1,
        30: 2,
        40: 1,
    }


def test_a_chain_of_any_depth_needs_no_recursion():
    fit = sc.hclust(sc.dist(np.arange(3000.0) ** 2), "single")
    assert np.bincount(sc.cutree(fit, 2))[1:].tolist() == [2999, 1]
    corners = np.concatenate(sc.plot(fit).collections[0].get_segments())
    assert np.isin(fit.height, corners[:, 1]).all()


def test_the_distances_are_left_alone():
    d = sc.dist(sc.data("USArrests"))
    before = d.values.copy()
    sc.hclust(d, "ward.D2")
    assert np.array_equal(d, before)


def test_plain_ward_is_ward_d():
    with pytest.warns(sc.StatclustWarning, match=r"ward\.D2"):
        assert sc.hclust(sc.dist([0, 9, 13]), "ward").method == "ward.D"


def test_heights_out_of_order_by_rounding_can_still_be_cut():
    fit = sc.hclust(sc.as_dist(np.full((30, 30), 0.1)), "average")
    assert (np.diff(fit.height) < 0).any()
    assert sc.cutree(fit, h=[0.05, 0.2]).max().tolist() == [30, 1]


def test_an_infinite_column_is_named_where_the_tree_fails():
    with pytest.warns(sc.StatclustWarning, match="infinite values in column 'b'"):
        d = sc.dist({"a": [1, 2, 3], "b": [1, np.inf, 2]})
    with pytest.raises(sc.StatclustError, match=r"rows 1 and 2 is infinite.*column 'b'"):
        sc.hclust(d)


def tree():
    return sc.hclust(sc.dist([0, 1, 3, 7, 12]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: sc.hclust(sc.dist([[1, 2, None], [4, 6, 3], [None, None, 5]])),
            "rows 1 and 3 is missing",
        ),
        (lambda: sc.hclust(sc.as_matrix(sc.dist([0, 1, 3]))), r"as_dist\(m\)"),
        (lambda: sc.hclust(sc.dist([[1, 2]])), "at least 2 rows"),
        (lambda: sc.hclust(sc.as_dist([1e200, 1, 1]), "ward.D2"), "overflow"),
        (lambda: sc.hclust(sc.as_dist([1.7e308] * 6), "ward.D"), "overflow"),
        (lambda: sc.hclust(sc.dist([1, 2, 3]), members=[1, 2]), "each of 3 rows, not 2"),
        (lambda: sc.hclust(sc.dist([1, 2, 3]), members=[1, 0, 2]), "members must be positive"),
        (lambda: sc.cutree(tree(), 6), "from 1 to 5.*not 6"),
        (lambda: sc.cutree(tree(), [2, 2.5]), "not 2.5"),
        (lambda: sc.cutree(tree()), "Give k"),
        (lambda: sc.cutree(tree(), h=np.nan), "h must"),
        (lambda: sc.cutree(sc.dist([1, 2]), 2), "hclust"),
        (lambda: sc.rect_hclust(tree(), k=5), "at least 2 and at most 4"),
        (lambda: sc.rect_hclust(tree(), k=2, h=3), "exactly one"),
        (lambda: sc.rect_hclust(tree(), h=0.5), "lowest merge"),
        (lambda: sc.rect_hclust(tree(), k=2, which=3), "which must be from 1 to 2"),
        (lambda: sc.rect_hclust(tree(), k=2, cluster=[1, 2, 1, 2, 1]), "cluster must cut"),
        (lambda: sc.rect_hclust(tree(), k=2, border="reddish"), "not a colour"),
        (lambda: sc.plot(replace(tree(), merge=np.ones((4, 2), int))), "merge is not a tree"),
        (lambda: sc.plot(tree(), ax=np.zeros(2)), "ax must be one"),
        (lambda: sc.plot(tree(), labels=["a", "b"]), "2 values for 5 rows"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(sc.StatclustError, match=message):
        call()


@pytest.mark.parametrize("child", [-9, 3])
def test_cutree_refuses_merges_that_point_outside_the_tree(child):
    tree = sc.hclust(sc.dist([0, 1, 3, 7]))
    tree.merge[1, 0] = child
    with pytest.raises(sc.StatclustError, match="merge is not a tree"):
        sc.cutree(tree, 2)

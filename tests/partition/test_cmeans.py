import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import statclust as sc
from statclust.testing._comparison.result import comparison
from tests.reference import (
    assert_close,
    assert_equal,
    assert_same_parts,
    assert_same_text,
    dataset,
    each_case,
    load,
    numbers,
    python_names,
    quietly,
)

STANDARD = "Labels and `iter` equal; the rest 1e-9"
STATES = sc.data("USArrests")


def fitted_as(case):
    sc.set_seed(case["seed"])
    with quietly():
        return sc.cmeans(numbers(case["data"], case["scaled"]), **python_names(case["arguments"]))


@pytest.mark.parity("cmeans", "Both methods and distances, weights, starts and text", STANDARD)
@each_case("cmeans/grid", "fit")
def test_fits(case):
    fit, expected = fitted_as(case), case.value
    assert_equal(sc.runif(1), expected.pop("next_draw"), "The next draw")
    assert_close(fit.membership.head(6), expected.pop("membership"), "membership")
    assert_equal(fit.size[fit.size > 0], expected.pop("size"), "The sizes that R lists")
    assert_same_parts(fit, expected)
    if case.text:
        assert_same_text(repr(fit), case.text)


@pytest.mark.parity("cmeans", "Progress lines and the summary", "Equal text")
@each_case("cmeans/grid", "verbose")
def test_verbose(case, capsys):
    assert_equal(fitted_as(case).iter, case.value["iter"])
    assert capsys.readouterr().out == case.text


@pytest.mark.parity("cmeans", "Progress lines and the summary", "Equal text")
def test_summary():
    summary = sc.cmeans(dataset("trees"), 2, m=3).summary()
    assert_same_text(repr(summary), load("cmeans/grid")["summary"].text)


def test_an_empty_cluster_keeps_its_place_in_size_though_r_drops_it():
    fit = sc.cmeans([1, 2, 3, 10, 11], [2, 10, 500], iter_max=1, method="ufcl")
    assert fit.size.tolist() == [*load("cmeans/grid")["empty"].value, 0]
    assert "with 3 clusters" in repr(fit)


def test_a_comparison_with_r_knows_that_it_drops_an_empty_cluster():
    case, x = load("cmeans/grid")["uncorrected"], pd.DataFrame({"x": [1, 2, 3, 10, 11]})
    fit = sc.cmeans(x, [2, 500, 10], iter_max=1, method="ufcl", seed=1)
    found = comparison(fit, case.value, None, case.text, None)
    found.assert_ok()
    listed = [row.component for row in found.rows if row.verdict == "listed difference"]
    assert listed == ["size", "printed text"]
    assert not comparison(replace(fit, size=np.array([3, 2, 0])), case.value, None, None, None).ok


def test_one_cluster_is_the_weighted_mean():
    weights = STATES["UrbanPop"]
    fit = sc.cmeans(STATES, 1, weights=weights[::-1])
    assert fit.centers.iloc[0].tolist() == pytest.approx(np.average(STATES, 0, weights))


def test_m_near_1_neither_overflows_nor_underflows():
    for unit in (1e-9, 1e9):
        fit = sc.cmeans(STATES * unit, STATES[:3] * unit, m=1.0001, control={"reltol": 1e-40})
        assert fit.cluster.equals(sc.kmeans(STATES, STATES[:3], 99, algorithm="Lloyd").cluster)


def test_predict_matches_columns_by_name_and_survives_pickling():
    fit = pickle.loads(pickle.dumps(sc.cmeans(STATES, 3, dist="manhattan", m=1.5)))
    shuffled = STATES.iloc[::-1, ::-1]
    assert sc.predict(fit, shuffled).equals(fit.cluster[::-1])
    pd.testing.assert_frame_equal(fit.predict(shuffled, "membership"), fit.membership[::-1])
    assert fit.predict(type="m").equals(fit.membership)
    assert np.array_equal(fit.predict(fit.centers, "membership"), np.eye(3))


def test_a_seed_leaves_the_shared_stream_alone():
    sc.set_seed(4)
    shared = sc.cmeans(STATES, 3, method="ufcl")
    sc.set_seed(9)
    assert sc.cmeans(STATES, 3, method="ufcl", seed=4).centers.equals(shared.centers)
    assert sc.runif(1) == sc.runif(1, seed=9)


def test_warnings():
    with pytest.warns(sc.StatclustWarning, match="did not converge"):
        assert sc.cmeans(STATES, 3, iter_max=2).iter == 2
    with pytest.warns(sc.StatclustWarning, match="3 weights are recycled unevenly"):
        sc.cmeans(STATES, 2, weights=[1, 2, 3])


def test_the_plot_stacks_each_cases_memberships():
    fit = sc.cmeans(STATES, 3)
    ax = fit.plot()
    names = [label.get_text() for label in ax.get_xticklabels()]
    assert fit.cluster[names].is_monotonic_increasing
    tops = np.column_stack([patch.get_data().values for patch in ax.patches])
    assert tops == pytest.approx(fit.membership.loc[names].cumsum(axis=1).to_numpy())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"m": 1}, "m must be above 1"),
        ({"centers": 51}, "than distinct data points"),
        ({"centers": STATES.iloc[[0, 0]]}, "not distinct"),
        ({"x": sc.data("airquality")}, "missing values in columns 'Ozone'"),
        ({"x": sc.data("iris")}, "column 'Species'"),
        ({"weights": 0}, "some must be positive"),
        ({"weights": [1, -1]}, "not negative"),
        ({"weights": np.ones(51)}, "51 values for 50 rows"),
        ({"control": {"tol": 1}}, "reltol"),
        ({"control": {"reltol": 0}}, "reltol must be above 0"),
        ({"method": "ufcl", "rate_par": -1}, "rate_par must be at least 0"),
        ({"rate_par": 0.5}, 'rate_par is only for method="ufcl"'),
        ({"method": "ufcl", "rate_par": 1e9}, "Lower rate_par"),
        ({"dist": "maximum"}, "'euclidean' or 'manhattan'"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(sc.StatclustError, match=message):
        sc.cmeans(**{"x": STATES, "centers": 3, **options})

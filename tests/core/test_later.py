import copy
import gc
import pickle
import weakref

import numpy as np

import statclust as sc
from statclust._core.labelled import named_axis, numbered_axis
from statclust._core.later import later
from statclust._core.result import Result


class Sum(Result):
    total: int
    inner: object = None
    call: str = ""


def test_a_component_is_computed_once_when_it_is_first_read():
    asked = []
    result = Sum(later(lambda: asked.append(1) or 7))
    assert asked == []
    assert (result.total, result["total"], result.replace(call="f()").total) == (7, 7, 7)
    assert asked == [1]


def test_copies_and_pickles_hold_the_values():
    for duplicate in (copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))):
        assert vars(duplicate(Sum(later(lambda: 7))))["total"] == 7


def test_a_result_that_is_made_later_gets_the_call_of_its_owner():
    assert Sum(1, later(Sum, 2), "f(x)").inner.call == "f(x)"


def test_the_call_neither_holds_the_data_nor_follows_later_edits():
    x, prior = np.array(sc.data("iris").iloc[:, :4]), [0.2, 0.3, 0.5]
    fit = sc.lda(x, sc.data("iris")["Species"], prior=prior)
    prior[0], data = 9, weakref.ref(x)
    del x
    gc.collect()
    assert data() is None
    assert "prior = c(0.2, 0.3, 0.5)" in fit.call


def test_naming_one_results_axis_leaves_the_next_unnamed():
    for make in (lambda: named_axis("a", "b"), lambda: numbered_axis(2, "PC")):
        make().name = "mine"
        assert make().name is None


def test_naming_an_axis_does_not_change_what_is_computed_later():
    x = np.array(sc.data("iris").iloc[::5, :4])
    d = sc.dist(x)
    medoids, widths, tests = sc.pam(d, 2), sc.silhouette([1, 2] * 15, d), sc.corr_test(x)
    medoids.clustering.index.name = widths.sil_width.index.name = tests.r.index.name = "mine"
    assert medoids.medoids.tolist() == medoids.id_med.tolist()
    assert (widths.labels[0], tests.ci.index[0]) == ("1", "V1-V2")


def test_naming_a_results_axis_leaves_the_data_unnamed():
    iris = sc.data("iris").iloc[50:].reset_index(drop=True)
    iris["Species"] = iris["Species"].astype(str)
    sc.predict(sc.lda("Species ~ .", data=iris), iris).x.index.name = "mine"
    response = iris["Species"]
    sc.roc(response, iris["Petal.Width"]).original_predictor.index.name = "mine"
    assert iris.index.name is response.index.name is None


def test_naming_the_scores_leaves_the_loadings_unnamed():
    x = sc.data("mtcars").iloc[:, :6]
    for fit in (sc.princomp(x), sc.factanal(x, 1, scores="regression")):
        fit.scores.columns.name = "mine"
        assert fit.loadings.columns.name is None
    components = sc.prcomp(x)
    components.x.columns.name = "mine"
    assert components.rotation.columns.name is None

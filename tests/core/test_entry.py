"""Every public function is entered the same way, and a call that does not fit is explained."""

import os
import pickle
import re
import subprocess
import sys

import pandas as pd
import pytest

import statclust as sc
from docs import inventory

IRIS = sc.data("iris")
X = IRIS.iloc[:, :4]
PRIVATE = re.compile(r"(?<![\w.])_[a-z]|<lambda>|\._")


def refusal(call, *args, **kwargs):
    with pytest.raises(sc.ArgumentError) as caught:
        call(*args, **kwargs)
    assert not PRIVATE.search(str(caught.value))
    assert caught.value.__suppress_context__ or caught.value.__context__ is None
    return str(caught.value)


@pytest.mark.parametrize(
    ("function", "args", "written", "ours"),
    [
        (sc.factanal, (X, 1), "score", "scores"),
        (sc.kmeans, (X, 3), "iter.max", "iter_max"),
        (sc.kmeans, (X, 3), "iter", "iter_max"),
        (sc.aggregate, (X, [IRIS["Species"]]), "FUN", "fun"),
        (sc.clus_gap, (X,), "FUN", "fun_cluster"),
        (sc.clus_gap, (X, sc.kmeans), "K.max", "k_max"),
        (sc.clus_gap, (X, sc.kmeans, 3), "B", "b"),
        (sc.clusterboot, (X,), "B", "b"),
        (sc.dbscan, (X, 0.5), "minPts", "min_pts"),
        (sc.read_csv, ("a.csv",), "head", "header"),
        (sc.prcomp, (X,), "scale", "scale_"),
        (sc.prcomp, (X,), "scale.", "scale_"),
        (sc.lda, (X, IRIS["Species"]), "CV", "cv"),
        (sc.mclust, (X,), "G", "g"),
        (sc.fa, (X,), "nfac", "nfactors"),
        (sc.fa, (X,), "n.obs", "n_obs"),
        (sc.principal, (X,), "rot", "rotate"),
        (sc.table, (IRIS["Species"],), "useNA", "use_na"),
        (sc.box_m, (X,), "group", "grouping"),
        (sc.summary, (X,), "dig", "digits"),
        (sc.rprint, (X,), "row.names", "row_names"),
    ],
)
def test_rs_spelling_or_abbreviation_gets_ours(function, args, written, ours):
    assert refusal(function, *args, **{written: 2}).endswith(f"Write {ours}.")


@pytest.mark.parametrize(
    ("function", "args", "written", "in_r"),
    [
        (sc.pam, (X, 2), "trace_lev", "pam has trace.lev"),
        (sc.pam, (X, 2), "trace", "pam has trace.lev"),
        (sc.fa, (X,), "n_iter", "fa has n.iter"),
        (sc.dbscan, (X, 0.5), "bucketSize", "dbscan has bucketSize"),
        (sc.plot, (sc.hclust(sc.dist(X)),), "tck", "plot has tck"),
        (sc.principal(X).predict, (X,), "impute", "predict.psych has impute"),
    ],
)
def test_an_argument_of_rs_that_we_lack_is_named(function, args, written, in_r):
    assert f"R's {in_r}, which statclust lacks" in refusal(function, *args, **{written: 2})


def test_any_other_keyword_gets_the_list_and_the_nearest():
    message = refusal(sc.kmeans, X, 3, nstrat=5)
    assert "centers, iter_max, nstart" in message and "Did you mean 'nstart'?" in message
    assert "R's" not in message


def test_the_error_is_both_ours_and_pythons():
    assert issubclass(sc.ArgumentError, sc.StatclustError) and issubclass(
        sc.ArgumentError, TypeError
    )


def test_a_type_error_in_a_users_function_stays_theirs():
    with pytest.raises(TypeError, match="has no len") as caught:
        sc.aggregate(X, [IRIS["Species"]], lambda column: len(1))
    assert not isinstance(caught.value, sc.ArgumentError)


@pytest.mark.parametrize("name", inventory.FUNCTIONS)
def test_every_function_pickles_as_itself(name):
    function = inventory.FUNCTIONS[name]
    assert f"{function.__module__}.{function.__name__}" == name
    assert pickle.loads(pickle.dumps(function)) is function


@pytest.mark.parametrize("name", sorted(inventory.FUNCTIONS.keys() - {"statclust.table"}))
def test_no_function_swallows_an_unknown_keyword(name):
    refusal(inventory.FUNCTIONS[name], bogus=1)


@pytest.mark.slow
def test_functions_are_entered_even_if_all_are_loaded_at_once():
    code = "import statclust as sc; sc.kmeans([1, 2, 3], 1, iter=5)"
    run = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"EAGER_IMPORT": "1"}, capture_output=True
    )
    assert b"Write iter_max" in run.stderr


def test_an_array_takes_the_labels_of_the_component_that_it_replaces():
    fit = sc.prcomp(X)
    flipped = fit.replace(rotation=-fit.rotation.to_numpy())
    assert repr(flipped) == repr(fit.replace(rotation=-fit.rotation)) != repr(fit)
    with pytest.raises(AttributeError, match=r"fit.replace\(rotation=value\)"):
        fit.rotation = flipped.rotation


def test_new_names_for_a_trees_cases_reach_its_views():
    names = [f"n{j}" for j in range(6)]
    tree = sc.hclust(sc.dist(X[:6])).replace(labels=names)
    twin = sc.agnes(X[:6])
    twin = twin.replace(order_lab=[names[case - 1] for case in twin.order])
    for fit in (tree, twin):
        assert sc.cutree(fit, 2).index.tolist() == names
    assert {text.get_text() for text in tree.plot().texts} >= set(names)


@pytest.mark.parametrize("method", [sc.pam, sc.kmeans, sc.mclust])
def test_clusters_are_replaced_under_their_common_name(method):
    fit = method(X[::5], 2)
    swapped = fit.replace(cluster=3 - fit.cluster)
    assert swapped.size.tolist() == fit.size.tolist()[::-1]
    with pytest.raises(AttributeError, match=r"replace\(cluster=value\)"):
        fit.cluster = swapped.cluster


def test_scores_do_not_take_the_label_of_a_column_of_their_name():
    data = X.assign(PC1=1.0)
    data.attrs["variable_labels"] = {"PC1": "Postcode area", "Petal.Width": "Width"}
    fit = sc.prcomp(data.iloc[:, :4])
    assert fit.variable_labels == {"Petal.Width": "Width"}
    assert "Postcode" not in repr(sc.report(fit.predict(data)[:3]))


def test_a_plots_own_argument_comes_before_a_graphical_parameter():
    assert refusal(sc.plot, sc.hclust(sc.dist(X)), lab=False).endswith("Write labels.")


def test_an_option_that_a_users_function_lacks_is_named():
    assert "'trim'" in refusal(sc.aggregate, X, [IRIS["Species"]], lambda v: v.mean(), trim=1)


def test_a_frame_that_changes_between_calls_is_read_afresh():
    x = pd.DataFrame({"a": [1.0, 2, 4], "b": [3, 1, 2]})
    sc.cor(x)
    x["b"] = x["b"].astype("category")
    with pytest.raises(sc.StatclustError, match="categories"):
        sc.cor(x)
    x["b"] = x["b"].astype("int64[pyarrow]")
    assert sc.cor(x).shape == (2, 2)

"""The generics that families register their views with."""

import inspect
from collections.abc import Sequence
from functools import singledispatch
from typing import Any, NoReturn

from statclust._core.frames import refuse_dask
from statclust._core.memory import fits_in_memory
from statclust._core.result import Option, Result
from statclust._entry.keywords import check_keywords
from statclust._entry.labels import labels_of
from statclust._errors import StatclustError
from statclust.reporting import Item, Note, Report, Table, Term, named

# What a cell takes while it is laid out as text or in a workbook.
_FLOATS_PER_CELL = 100


def _refuse(generic: Any, x: object) -> NoReturn:
    refuse_dask(x, "x")
    raise StatclustError(f"{generic.__name__}() has no method for a {type(x).__name__}.")


@singledispatch
def summary(x: object, *args: Option, **options: Option) -> Any:
    """Summarise a result, a vector, a data frame or a table.

    Parameters
    ----------
    x : result, vector, DataFrame, array or table
        What to summarise.
    *args : any
        The options, in their order.
    **options : any
        Vectors and frames take `maxsum`, the most categories to list; `digits`; and
        `quantile_type`, which of R's nine definitions of a quantile to use. The reference page of
        each result has its own options.

    Returns
    -------
    result
        It prints as R's summary does, and holds the same components.

    Notes
    -----
    In R, this is ``summary``.

    Examples
    --------
    >>> sc.summary(sc.data("iris")["Sepal.Length"])
       Min. 1st Qu.  Median    Mean 3rd Qu.    Max.
      4.300   5.100   5.800   5.843   6.400   7.900
    """
    _refuse(summary, x)


@singledispatch
def plot(x: object, *args: Option, **options: Option) -> Any:
    """Draw data or a result as R does.

    What is drawn, and with which options, depends on the kind of `x`. Each also takes `ax`, the
    Axes to draw on, and its page in the reference explains its options. Nothing appears on the
    screen until you call Matplotlib's ``show``; a notebook does that for you.

    Numbers
        Points or lines, from ``plot(x, y)``, from one vector against 1, 2, ..., from a frame of two
        columns, a matrix's first two, a dict with "x" and "y", or ``plot("y ~ x", data=)``, which
        also takes `subset`. `type` is "p" for points, "l" for lines, "b" for both, "c" for the
        lines of "b", "o" for both overlaid, "h" for spikes, "s" or "S" for steps, or "n" for
        nothing. Options: `type`, `xlim`, `ylim`, `log`, `main`, `sub`, `xlab`, `ylab`, `axes`,
        `frame_plot`, `asp`, and `pch`, `col`, `cex` and the others that `par` explains.
    A frame of three columns or more
        As `pairs` draws it, with its options.
    A Categorical, or text
        Alone, a `barplot` of its counts. Against numbers, a `boxplot`. Against another, a bar of
        shares for each level. Each has the options of that function.
    Histogram
        Its bars. Options: `freq`, `density`, `angle`, `col`, `border`, `main`, `sub`, `xlab`,
        `ylab`, `xlim`, `ylim`, `axes`, `labels`, `add`.
    HClust
        The dendrogram. Options: `labels`, `hang`, `check`, `axes`, `frame_plot`, `ann`, `main`,
        `sub`, `xlab`, `ylab`, `cex`, `col`, `lwd`, `lty`.
    Dendrogram
        The tree, upright or on its side, in its own colours. Options: `type`, `center`,
        `edge_root`, `node_par`, `edge_par`, `leaflab`, `d_leaf`, `xlab`, `ylab`, `xaxt`, `yaxt`,
        `horiz`, `frame_plot`, `xlim`, `ylim`, `main`, `sub`, `axes`, `cex`.
    HCut
        Its tree, with the options of HClust.
    Agnes, Diana
        The banner and the dendrogram, which also takes the options of HClust. Options:
        `which_plots`, `ask`, `main`, `sub`, `nmax_lab`, `max_strlen`.
    KMeans, DBSCAN, spss.QuickCluster
        The sizes of the clusters or, given the data, the cases by cluster. Options: `data`, `main`.
    PAM, Clara, Fanny
        The clusters in ellipses, with the options of `clusplot`, and the silhouette. Options:
        `which_plots`, `data`, `dist`, `main`, `nmax_lab`, `max_strlen`.
    CMeans
        Each case's memberships. Options: `col`, `main`, `xlab`, `ylab`.
    OPTICS
        The reachability plot. Options: `cluster`, `main`, `xlab`, `ylab`, `order_labels`, `xlim`,
        `ylim`.
    HDBSCAN
        The condensed tree. Options: `scale`, `gradient`, `show_flat`, `main`, `ylab`.
    Mclust
        The BIC values, the classification, its uncertainty or the density. Options: `what`,
        `dimens`, `xlab`, `ylab`, `add_ellipses`, `main`, `xlim`, `ylim`, `symbols`, `colors`,
        `legend_args`.
    The table of BIC values in an Mclust
        A line for each model. Options: `xlab`, `ylab`, `main`, `g`, `model_names`, `symbols`,
        `colors`, `legend_args`, `xlim`, `ylim`.
    The classical methods, such as Birch, Cure and SOM
        The cases by cluster, or the method's own picture. Some take `data`, `which` or `depth`, as
        their pages say. Options: `main`.
    SubsampleCluster
        Each cluster's stability over the samples. Options: `main`.
    Silhouette
        Each case's width, by cluster. Options: `nmax_lab`, `max_strlen`, `main`, `sub`, `xlab`,
        `col`, `do_col_sort`, `border`, `cex_names`, `do_n_k`, `do_clus_stat`.
    NbClust
        The votes for each number of clusters, or an index. Options: `which`, `main`, `xlab`,
        `ylab`.
    ClusGap
        The gap against the number of clusters. Options: `type`, `xlab`, `ylab`, `main`,
        `do_arrows`, `arrow_args`, `col`, `pch`, `xlim`, `ylim`, `frame_plot`.
    ClusterBoot
        Histograms of each cluster's stability. Options: `xlim`, `breaks`.
    Profile
        A line for each cluster, through its standardised centres. Options: `most`, `main`.
    LDA
        The cases' discriminant scores. With one function, `ldahist` draws them and takes its
        options. Options: `panel`, `dimen`, `cex`, `abbrev`, `col`, `centroids`, `main`, `xlab`,
        `ylab`, `xlim`, `ylim`.
    FA, Factanal, Principal, Rotation
        The variables at their loadings. Options: `cluster`, `cut`, `labels`, `title`, `jiggle`,
        `amount`, `pch`, `pos`, `show_points`, `choose`, `main`, `cex`, `xlim`, `ylim`, `xlab`,
        `ylab`, `seed`.
    Prcomp, Princomp
        The variances of the components. Options: `npcs`, `type`, `main`, `col`, `ylim`.
    Parallel
        The scree plot, with the eigenvalues of random data. Options: `main`, `error_bars`,
        `se_bars`, `ylabel`, `show_legend`.
    VSS
        The fit of each complexity against the number of factors. Options: `title`.
    Mardia
        The Q-Q plot of the cases' distances. Options: `main`, `xlab`, `ylab`.
    ROC
        The sensitivity against the specificity. Options: `add`, `axes`, `legacy_axes`, `xlim`,
        `ylim`, `main`, `xlab`, `ylab`, `asp`, `col`, `lty`, `lwd`, `type`, `identity`,
        `identity_col`, `identity_lty`, `identity_lwd`, `print_thres`, `print_thres_pch`,
        `print_thres_adj`, `print_thres_col`, `print_thres_pattern`, `print_thres_cex`,
        `print_thres_best_method`, `print_thres_best_weights`, `print_auc`, `print_auc_pattern`,
        `print_auc_x`, `print_auc_y`, `print_auc_adj`, `print_auc_col`, `print_auc_cex`, `grid`,
        `grid_col`, `auc_polygon`, `auc_polygon_col`, `max_auc_polygon`, `max_auc_polygon_col`.
    spss.Cluster, spss.Discriminant, spss.Factor, spss.TwoStep
        One of the report's figures. Options: `which`.
    spss.Crosstabs, spss.Frequencies, spss.Oneway
        One of the report's charts. Options: `which`.
    spss.Correlations, spss.Descriptives, spss.Means, spss.Proximities, spss.Reliability
        Their reports have no figures, so it is an error to plot them. Options: `which`.
    A table of counts
        A bar chart, with the options of `barplot`.

    Parameters
    ----------
    x : result, vector, table or formula
        What to draw. ``sc.plot(fit)`` is the same as ``fit.plot()``.
    *args : any
        The options, in their order.
    **options : any
        The options that are listed above for that kind of result.

    Returns
    -------
    Axes
        The Axes that were drawn on, or a list of them if there are several pictures.

    See Also
    --------
    points, lines, text, abline, legend : Add to the last plot.
    par : Put several plots on a page.
    plot_clusters : Draw any clusters in a plane.
    biplot : Draw the cases and the variables of a component analysis together.

    Notes
    -----
    In R, this is ``plot``.

    Examples
    --------
    >>> tree = sc.hclust(sc.dist(sc.scale(sc.data("nutrient"))), "average")
    >>> ax = sc.plot(tree, hang=-1, cex=0.8)
    >>> ax.figure.savefig(folder / "tree.png")
    >>> cars = sc.data("mtcars")
    >>> sc.plot(cars["wt"], cars["mpg"], col=cars["cyl"], pch=19).get_xlabel()
    'wt'
    """
    _refuse(plot, x)


def predict(x: object, *args: Option, **options: Option) -> Any:
    """Apply a fitted model to new cases.

    Parameters
    ----------
    x : result
        The fit. ``sc.predict(fit, new)`` is the same as ``fit.predict(new)``.
    *args : any
        The new cases, and then any options in their order.
    **options : any
        Those of the fit's own method, which ``help(fit.predict)`` explains.

    Returns
    -------
    Series, DataFrame or result
        Clusters, scores or classes, as the fit's own method gives them.

    Notes
    -----
    In R, this is ``predict``.

    Examples
    --------
    >>> iris = sc.data("iris")
    >>> fit = sc.lda("Species ~ .", data=iris)
    >>> sc.predict(fit, iris.iloc[[0, 149]]).class_.tolist()
    ['setosa', 'virginica']
    """
    return _own_method(predict, x)(*args, **options)


@singledispatch
def report_items(x: Any, **options: Any) -> list[Item]:
    """The tables and figures of a result. Each family registers its own."""
    refuse_dask(x, "x")
    raise StatclustError(f"report() has no method for a {type(x).__name__}.")


def report(
    x: object,
    language: str = "en",
    style: str = "spss",
    *,
    title: str | None = None,
    decimals: int | None = None,
    labels: bool = True,
    names: Sequence[str] | None = None,
    full: bool = False,
    **options: object,
) -> Report:
    """Lay a result's own numbers out in SPSS's tables.

    Parameters
    ----------
    x : result, DataFrame, Series or array
        What to report.
    language : {"en", "zh"}, default "en"
        English or Chinese. Your own names and labels are never translated.
    style : {"spss", "three-line"}, default "spss"
        SPSS's look, or the three rules that journals ask for.
    title : str, optional
        The heading of the report, or of its table if there is only one.
    decimals : int, optional
        The decimals to show in place of SPSS's. Counts and p-values stay as they are.
    labels : bool, default True
        Whether variables are shown by their labels, if the data have any.
    names : list of str, optional
        A name for each factor or cluster, in the order of their numbers.
    full : bool, default False
        Whether printing and saving include the appendix, which holds the long tables. They can
        always be found by their titles.
    **options : any
        A tree takes `k`, to list the memberships. `lda` and `qda` take a holdout sample as
        `newdata` and `grouping`. The reference page of each result has its own options.

    Returns
    -------
    Report
        The tables and figures. Print it, or save it with its `save` method.

    Notes
    -----
    R has no namesake.

    Examples
    --------
    >>> sc.report(sc.kmo(sc.data("USArrests")), language="zh").titles[0]
    'KMO 和巴特利特检验'
    """
    if options:
        own = list(inspect.signature(report_items.dispatch(type(x))).parameters)[1:]
        general = ["language", "style", "title", "decimals", "labels", "names", "full"]
        check_keywords("report", options, general + [x for x in own if x != "options"], type(x))
    items = _within_memory(report_items(x, **options))
    # The data that describe a result may have variables, and so labels, that it lacks.
    known = {name: y for each in (*options.values(), x) for name, y in labels_of(each).items()}
    items = named(items, known if labels else {}, names, getattr(x, "given_names", None))
    if decimals is not None:
        items = [
            part.with_decimals(decimals) if isinstance(part, Table) else part for part in items
        ]
    if title and len(items) == 1:
        items[0].title, title = title, None
    title = title or getattr(x, "report_title", None)
    return Report(items, title, language, style, full=full)


def _within_memory(items: list[Item]) -> list[Item]:
    """With a note in place of each of the largest tables, until the others can be laid out."""
    kept = list(items)
    sizes = {
        place: len(item.rows) * len(item.columns)
        for place, item in enumerate(items)
        if isinstance(item, Table)
    }
    while not fits_in_memory(_FLOATS_PER_CELL * sum(sizes.values())):
        place = max(sizes, key=sizes.__getitem__)
        title, size = items[place].title, sizes.pop(place)
        kept[place] = Note(
            Term("{} is left out, since its {:,} cells do not fit in memory.", title, size)
        )
        kept[place].in_appendix = items[place].in_appendix
    return kept


def fitted(x: object, *args: Option, **options: Option) -> Any:
    """Give a model's fitted values.

    Parameters
    ----------
    x : KMeans or Manova
        The fit. ``sc.fitted(fit)`` is the same as ``fit.fitted()``.
    *args : any
        The options, in their order.
    **options : any
        For k-means, ``method="classes"`` gives the clusters in place of their centres.

    Returns
    -------
    DataFrame or Series
        A row for each case.

    Notes
    -----
    In R, this is ``fitted``.

    Examples
    --------
    >>> fit = sc.kmeans([1, 2, 10, 11], [1, 10])
    >>> sc.fitted(fit).to_numpy().ravel().tolist()
    [1.5, 1.5, 10.5, 10.5]
    """
    return _own_method(fitted, x)(*args, **options)


def _own_method(generic: Any, x: object) -> Any:
    if not (isinstance(x, Result) and hasattr(type(x), generic.__name__)):
        _refuse(generic, x)
    return getattr(x, generic.__name__)

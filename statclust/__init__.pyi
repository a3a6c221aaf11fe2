# The only list of exports. `_exports.py` reads it.

import builtins

from . import spss as spss, testing as testing
from ._clustering.silhouette.plots import fviz_silhouette as fviz_silhouette
from ._clustering.silhouette.widths import (
    Silhouette as Silhouette,
    silhouette as silhouette,
    sort_silhouette as sort_silhouette,
)
from ._core.matrices import full_matrix as full_matrix
from ._errors import (
    ArgumentError as ArgumentError,
    StatclustError as StatclustError,
    StatclustWarning as StatclustWarning,
)
from ._rformat._objects import rformat as rformat, rprint as rprint
from ._rformat._options import options as options
from .base import fitted as fitted, predict as predict, report as report, summary as summary
from .base._as_table import as_data_frame as as_data_frame, as_table as as_table
from .base._cor import cor as cor, cov as cov
from .base._counts import ManyWayTable as ManyWayTable
from .base._eigen import Eigen as Eigen, eigen as eigen
from .base._intervals import cut as cut
from .base._margins import addmargins as addmargins, margin_table as margin_table
from .base._multinormal import mvrnorm as mvrnorm, rmvnorm as rmvnorm
from .base._random import rnorm as rnorm, runif as runif, sample as sample, set_seed as set_seed
from .base._round import round as round
from .base._scale import scale as scale
from .base._sequences import labels as labels, names as names, rev as rev
from .base._str import str as str
from .base._table import prop_table as prop_table, table as table
from .datasets import data as data
from .density._dbscan import DBSCAN as DBSCAN, dbscan as dbscan
from .density._hdbscan.fit import HDBSCAN as HDBSCAN, hdbscan as hdbscan
from .density._knn_dist import knn_dist as knn_dist, knn_distplot as knn_distplot
from .density._optics.fit import (
    OPTICS as OPTICS,
    extract_dbscan as extract_dbscan,
    extract_xi as extract_xi,
    optics as optics,
)
from .describing._aggregate import aggregate as aggregate
from .describing._cluster_plots import plot_clusters as plot_clusters
from .describing._correlations.matrix import (
    CorrelationTests as CorrelationTests,
    corr_test as corr_test,
)
from .describing._correlations.pair import CorrelationTest as CorrelationTest, cor_test as cor_test
from .describing._corrplot.p_values import CorMtest as CorMtest, cor_mtest as cor_mtest
from .describing._corrplot.palettes import col1 as col1, col2 as col2
from .describing._corrplot.picture import corrplot as corrplot
from .describing._describe import (
    Description as Description,
    GroupDescriptions as GroupDescriptions,
    describe as describe,
)
from .describing._ftable import FlatTable as FlatTable, ftable as ftable
from .describing._fviz_cluster import fviz_cluster as fviz_cluster
from .describing._fviz_dist import fviz_dist as fviz_dist
from .describing._heatmap import heatmap as heatmap
from .describing._mardia import Mardia as Mardia, mardia as mardia
from .describing._pairs import pairs as pairs
from .describing._pheatmap.fit import pheatmap as pheatmap
from .describing._principal_features import (
    PrincipalFeatures as PrincipalFeatures,
    principal_features as principal_features,
)
from .describing._profile.fit import Profile as Profile, profile as profile
from .describing._screen.fit import Screening as Screening, screen as screen
from .describing._xtabs import xtabs as xtabs
from .discriminant._greedy_wilks import GreedyWilks as GreedyWilks, greedy_wilks as greedy_wilks
from .discriminant._holdout import holdout as holdout
from .discriminant._knn.fit import Votes as Votes, knn as knn, knn_cv as knn_cv
from .discriminant._lda_qda.box_m import BoxM as BoxM, box_m as box_m
from .discriminant._lda_qda.classification import (
    Classification as Classification,
    classification as classification,
)
from .discriminant._lda_qda.classifier import Prediction as Prediction
from .discriminant._lda_qda.linear import LDA as LDA, lda as lda
from .discriminant._lda_qda.plots import territorial_map as territorial_map
from .discriminant._lda_qda.quadratic import QDA as QDA, qda as qda
from .discriminant._lda_qda.wilks import Wilks as Wilks, wilks as wilks
from .discriminant._ldahist import ldahist as ldahist
from .discriminant._mahalanobis import mahalanobis as mahalanobis
from .discriminant._manova.fit import (
    Manova as Manova,
    ManovaSummary as ManovaSummary,
    manova as manova,
    summary_aov as summary_aov,
)
from .discriminant._partimat import partimat as partimat
from .discriminant._roc.curve import AUC as AUC, ROC as ROC, AUCInterval as AUCInterval
from .discriminant._roc.cut_offs import coords as coords
from .discriminant._roc.fit import auc as auc, ci_auc as ci_auc, roc as roc
from .discriminant._sensitivity import (
    neg_pred_value as neg_pred_value,
    pos_pred_value as pos_pred_value,
    sensitivity as sensitivity,
    specificity as specificity,
)
from .distance._daisy import Dissimilarity as Dissimilarity, daisy as daisy
from .distance._dist.fit import dist as dist
from .distance._dist.result import Dist as Dist, as_dist as as_dist, as_matrix as as_matrix
from .distance._get_dist import get_dist as get_dist
from .grid._clique.fit import Clique as Clique, clique as clique
from .grid._sting import Sting as Sting, sting as sting
from .grid._wavecluster import WaveCluster as WaveCluster, wavecluster as wavecluster
from .hierarchy._agnes_diana.agglomerative import agnes as agnes
from .hierarchy._agnes_diana.divisive import diana as diana
from .hierarchy._agnes_diana.plots import bannerplot as bannerplot, pltree as pltree
from .hierarchy._agnes_diana.result import Agnes as Agnes, Diana as Diana, as_hclust as as_hclust
from .hierarchy._birch import Birch as Birch, birch as birch
from .hierarchy._chameleon import Chameleon as Chameleon, chameleon as chameleon
from .hierarchy._clusterdata import ClusterData as ClusterData, clusterdata as clusterdata
from .hierarchy._cure import Cure as Cure, cure as cure
from .hierarchy._dendrogram.colouring import (
    color_branches as color_branches,
    color_labels as color_labels,
)
from .hierarchy._dendrogram.comparing import entanglement as entanglement
from .hierarchy._dendrogram.editing import DendrogramCut as DendrogramCut, reorder as reorder
from .hierarchy._dendrogram.face_to_face import tanglegram as tanglegram
from .hierarchy._dendrogram.fviz import fviz_dend as fviz_dend
from .hierarchy._dendrogram.result import (
    Dendrogram as Dendrogram,
    as_dendrogram as as_dendrogram,
    order_dendrogram as order_dendrogram,
)
from .hierarchy._hclust.cut import cophenetic as cophenetic, cutree as cutree
from .hierarchy._hclust.fit import hclust as hclust
from .hierarchy._hclust.plots import rect_hclust as rect_hclust
from .hierarchy._hclust.result import HClust as HClust
from .hierarchy._hclust_vector.fit import hclust_vector as hclust_vector
from .hierarchy._hcut import HCut as HCut, hcut as hcut
from .hierarchy._rock import Rock as Rock, rock as rock
from .io._add_columns import add_columns as add_columns
from .io._read import read_data as read_data
from .io._read_table.read import read_csv as read_csv, read_table as read_table
from .io._write import write_data as write_data
from .large._subsample.fit import (
    SubsampleCluster as SubsampleCluster,
    subsample_cluster as subsample_cluster,
)
from .models._cobweb.fit import (
    Classit as Classit,
    Cobweb as Cobweb,
    classit as classit,
    cobweb as cobweb,
)
from .models._mclust.fit import mclust as mclust
from .models._mclust.result import Mclust as Mclust
from .models._mclust.settings import em_control as em_control, prior_control as prior_control
from .models._som import SOM as SOM, som as som
from .partition._clarans import Clarans as Clarans, clarans as clarans
from .partition._cmeans.fit import CMeans as CMeans, cmeans as cmeans
from .partition._cop_kmeans import CopKMeans as CopKMeans, cop_kmeans as cop_kmeans
from .partition._kmeans.fit import KMeans as KMeans, kmeans as kmeans
from .partition._leader import Leader as Leader, leader as leader
from .partition._medoids.clara import Clara as Clara, clara as clara
from .partition._medoids.fanny import Fanny as Fanny, fanny as fanny
from .partition._medoids.pam import PAM as PAM, pam as pam
from .partition._medoids.plots import clusplot as clusplot
from .partition._okm import OKM as OKM, okm as okm
from .partition._ordered import OrderedCluster as OrderedCluster, ordered_cluster as ordered_cluster
from .partition._specc.fit import Specc as Specc, specc as specc
from .plotting import plot as plot
from .plotting._adding import (
    abline as abline,
    arrows as arrows,
    lines as lines,
    points as points,
    rect as rect,
    segments as segments,
)
from .plotting._annotating import (
    axis as axis,
    box as box,
    mtext as mtext,
    text as text,
    title as title,
)
from .plotting._barplot import barplot as barplot
from .plotting._boxplot import Boxplot as Boxplot, boxplot as boxplot
from .plotting._hist import Histogram as Histogram, hist as hist, pretty as pretty
from .plotting._legend import legend as legend
from .plotting._palettes import (
    color_ramp_palette as color_ramp_palette,
    gray as gray,
    gray_colors as gray_colors,
    heat_colors as heat_colors,
    rainbow as rainbow,
    rgb as rgb,
)
from .plotting._par import par as par
from .reduction._alpha import Alpha as Alpha, alpha as alpha
from .reduction._cancor import Cancor as Cancor, cancor as cancor
from .reduction._cmdscale import Scaling as Scaling, cmdscale as cmdscale
from .reduction._components.bar_charts import (
    fviz_contrib as fviz_contrib,
    fviz_cos2 as fviz_cos2,
    fviz_eig as fviz_eig,
)
from .reduction._components.contributions import (
    PcaInd as PcaInd,
    PcaVar as PcaVar,
    get_eigenvalue as get_eigenvalue,
    get_pca_ind as get_pca_ind,
    get_pca_var as get_pca_var,
)
from .reduction._components.factor_maps import (
    fviz_pca_biplot as fviz_pca_biplot,
    fviz_pca_ind as fviz_pca_ind,
    fviz_pca_var as fviz_pca_var,
)
from .reduction._components.fit import (
    Prcomp as Prcomp,
    Princomp as Princomp,
    prcomp as prcomp,
    princomp as princomp,
)
from .reduction._components.views import biplot as biplot, screeplot as screeplot
from .reduction._diagnostics.adequacy import (
    KMO as KMO,
    BartlettTest as BartlettTest,
    cortest_bartlett as cortest_bartlett,
    kmo as kmo,
)
from .reduction._diagnostics.parallel import Parallel as Parallel, fa_parallel as fa_parallel
from .reduction._diagnostics.plots import cor_plot as cor_plot, scree as scree
from .reduction._factor_scores import FactorScores as FactorScores, factor_scores as factor_scores
from .reduction._factors.fa_fit import FA as FA, fa as fa
from .reduction._factors.factanal_fit import Factanal as Factanal, factanal as factanal
from .reduction._factors.principal_fit import Principal as Principal, principal as principal
from .reduction._factors.solution import fa_sort as fa_sort
from .reduction._loadings.plots import fa_diagram as fa_diagram, factor_plot as factor_plot
from .reduction._loadings.result import Loadings as Loadings, loadings as loadings
from .reduction._nonmetric.kruskal import (
    IsoMDS as IsoMDS,
    Shepard as Shepard,
    iso_mds as iso_mds,
    shepard as shepard,
)
from .reduction._nonmetric.mapping import Sammon as Sammon, sammon as sammon
from .reduction._ordinal.fit import (
    Polychoric as Polychoric,
    PolychoricTable as PolychoricTable,
    Tetrachoric as Tetrachoric,
    polychoric as polychoric,
    tetrachoric as tetrachoric,
)
from .reduction._ordinal.mixed import (
    MixedCor as MixedCor,
    biserial as biserial,
    mixed_cor as mixed_cor,
    polyserial as polyserial,
)
from .reduction._rotation.fit import (
    Rotation as Rotation,
    kaiser as kaiser,
    promax as promax,
    varimax as varimax,
)
from .reduction._shared.covariances import cov2cor as cov2cor
from .reduction._vss.fit import VSS as VSS, VSSSummary as VSSSummary, vss as vss
from .reporting._content import Footnote as Footnote
from .reporting._items import Figure as Figure, Table as Table
from .reporting._report import Report as Report
from .validity._agreement import Agreement as Agreement, agreement as agreement
from .validity._clus_gap.fit import ClusGap as ClusGap, clus_gap as clus_gap
from .validity._clus_gap.peaks import max_se as max_se
from .validity._cluster_stats.fit import cluster_stats as cluster_stats
from .validity._cluster_stats.result import ClusterStats as ClusterStats
from .validity._clusterboot.fit import ClusterBoot as ClusterBoot, clusterboot as clusterboot
from .validity._elbow import elbow_plot as elbow_plot
from .validity._fviz_nbclust import fviz_gap_stat as fviz_gap_stat, fviz_nbclust as fviz_nbclust
from .validity._hopkins import hopkins as hopkins
from .validity._nbclust.fit import NbClust as NbClust, nbclust as nbclust

__version__: builtins.str
__all__: list[builtins.str]

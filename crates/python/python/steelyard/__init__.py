"""Classification with a rare class: whether to rebalance, how, and at what cost."""

from . import _native
from ._classifier import Classifier
from ._classifiers import (
    KNN,
    LDA,
    QDA,
    Additive,
    BestLinear,
    Blend,
    Boost,
    DiagonalLDA,
    DistanceRidge,
    Fisher,
    Forest,
    Logistic,
)
from ._cleaning import (
    AllKNN,
    CondensedNearestNeighbour,
    EditedNearestNeighbours,
    NeighbourhoodCleaningRule,
    RepeatedEditedNearestNeighbours,
    TomekLinks,
)
from ._combined import SMOTEENN, SMOTETomek
from ._compare import compare
from ._comparison import Comparison
from ._deploy import export, predict, update
from ._dissimilarity import DissimilarityClassifier
from ._files import load, save
from ._judging import evaluate, explain
from ._measure import pdist, roc_auc_score
from ._over import ADASYN, SMOTE, SMOTENC, BorderlineSMOTE, RandomOverSampler
from ._rebalanced import Rebalanced
from ._selectors import HartCondensing, KCentres, ModeSeek, WilsonEditing
from ._under import NearMiss, RandomUnderSampler

__version__: str = _native.VERSION

__all__ = [
    "ADASYN",
    "KNN",
    "LDA",
    "QDA",
    "SMOTE",
    "SMOTEENN",
    "SMOTENC",
    "Additive",
    "AllKNN",
    "BestLinear",
    "Blend",
    "Boost",
    "BorderlineSMOTE",
    "Classifier",
    "Comparison",
    "CondensedNearestNeighbour",
    "DiagonalLDA",
    "DissimilarityClassifier",
    "DistanceRidge",
    "EditedNearestNeighbours",
    "Fisher",
    "Forest",
    "HartCondensing",
    "KCentres",
    "Logistic",
    "ModeSeek",
    "NearMiss",
    "NeighbourhoodCleaningRule",
    "RandomOverSampler",
    "RandomUnderSampler",
    "Rebalanced",
    "RepeatedEditedNearestNeighbours",
    "SMOTETomek",
    "TomekLinks",
    "WilsonEditing",
    "compare",
    "evaluate",
    "explain",
    "export",
    "load",
    "pdist",
    "predict",
    "roc_auc_score",
    "save",
    "update",
]

# Pickles then name the public module, and outlive any change to the private ones.
for _name in __all__:
    globals()[_name].__module__ = __name__

"""Classification with a rare class: whether to rebalance, how, and at what cost."""

from . import _native
from ._classifiers import KNN, LDA, QDA, BestLinear, DiagonalLDA, Fisher, Logistic
from ._compare import compare
from ._comparison import Comparison
from ._dissimilarity import DissimilarityClassifier
from ._measure import pdist, roc_auc_score
from ._nonlinear import Blend, Boost, DistanceRidge, Forest
from ._over import ADASYN, SMOTE, BorderlineSMOTE, RandomOverSampler
from ._under import (
    HartCondensing,
    KCentres,
    ModeSeek,
    NearMiss,
    NeighbourhoodCleaningRule,
    RandomUnderSampler,
    TomekLinks,
    WilsonEditing,
)

__version__: str = _native.VERSION

__all__ = [
    "ADASYN",
    "KNN",
    "LDA",
    "QDA",
    "SMOTE",
    "BestLinear",
    "Blend",
    "Boost",
    "BorderlineSMOTE",
    "Comparison",
    "DiagonalLDA",
    "DissimilarityClassifier",
    "DistanceRidge",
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
    "TomekLinks",
    "WilsonEditing",
    "compare",
    "pdist",
    "roc_auc_score",
]

# Pickles then name the public module, and outlive any change to the private ones.
for _name in __all__:
    globals()[_name].__module__ = __name__

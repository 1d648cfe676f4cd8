"""AUC and pairwise distances."""

from typing import Any

from . import _native
from ._input import Floats, as_rows, floats, read_table
from ._labels import as_labels, read_target
from ._options import distance, threads


def roc_auc_score(y_true: Any, y_score: Any, *, pos_label: object = None) -> float:
    """The share of positive-negative pairs in which the positive scores higher; a tie is half.

    As in scikit-learn, the positive class is the greater label unless `pos_label` names it, which
    suits ``decision_function(X)`` and ``predict_proba(X)[:, 1]``.
    """
    scores = floats(y_score)
    if scores.ndim != 1:
        raise ValueError(f"y_score must be one score for each row, but its shape is {scores.shape}")
    target = read_target(as_labels(y_true, len(scores)), pos_label, rarer=False)
    if target.codes is not None:
        raise ValueError(
            f"y_true has {len(target.classes)} classes; name the positive one with pos_label"
        )
    return _native.auc(scores, target.is_positive, threads())


def pdist(X: Any, metric: str = "euclidean") -> Floats:
    """The distances between all pairs of rows, in the order of SciPy's ``pdist``.

    `metric` is "euclidean", "manhattan" (or "cityblock"), "chebyshev", "cosine", "gower",
    "braycurtis" or "jaccard". ``scipy.spatial.distance.squareform`` makes a square matrix of it.
    """
    return _native.pdist(read_table(as_rows(X)), distance(metric), threads())

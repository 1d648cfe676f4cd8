"""The linear, quadratic and neighbour models, as scikit-learn classifiers of two classes."""

from typing import Literal

from ._classifier import Classifier
from ._options import RandomState, count, flag, option


class LDA(Classifier):
    """Linear discriminant analysis, with the covariance pooled with divisor n - 2.

    Parameters
    ----------
    prior : float or None
        A known share of positives, which is used in the cut only.
    shrinkage : float, "auto" or None
        How far the covariance moves toward its diagonal, from 0 to 1; "auto" is Ledoit-Wolf.
    gaps : bool
        Whether a column that has missing values also gets an indicator of them.
    method : str
        How to rebalance, such as "threshold", "weight" or "wilson:k=5+smote".
    scale : "zscore", "minmax" or None
        How columns are scaled, from the training rows.
    metric : str
        The distance by which the method finds neighbours.
    aim : str or None
        What the cut should achieve, such as "recall=0.9". With no method, it is moved there.
    cost : float or None
        False alarms that a missed positive is worth, at which "threshold" and "tuned" aim.
    prevalence : float or None
        The population's share of positives, to which probabilities are moved.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the method, and orders equal distances.
    """

    def __init__(
        self,
        *,
        prior: float | None = None,
        shrinkage: float | Literal["auto"] | None = None,
        gaps: bool = False,
        method: str = "none",
        scale: str | None = "zscore",
        metric: str = "euclidean",
        aim: str | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        pos_label: object = None,
        random_state: RandomState = 0,
    ) -> None:
        self.prior = prior
        self.shrinkage = shrinkage
        self.gaps = gaps
        self.method = method
        self.scale = scale
        self.metric = metric
        self.aim = aim
        self.cost = cost
        self.prevalence = prevalence
        self.pos_label = pos_label
        self.random_state = random_state

    def _model(self) -> str:
        options = option("prior", self.prior) + option("shrink", self.shrinkage)
        return "lda" + options + flag("gaps", self.gaps)


class DiagonalLDA(Classifier):
    """Linear discriminant analysis with only the diagonal of the pooled covariance.

    Parameters
    ----------
    prior : float or None
        A known share of positives, which is used in the cut only.
    gaps : bool
        Whether a column that has missing values also gets an indicator of them.
    method : str
        How to rebalance, such as "threshold", "weight" or "wilson:k=5+smote".
    scale : "zscore", "minmax" or None
        How columns are scaled, from the training rows.
    metric : str
        The distance by which the method finds neighbours.
    aim : str or None
        What the cut should achieve, such as "recall=0.9". With no method, it is moved there.
    cost : float or None
        False alarms that a missed positive is worth, at which "threshold" and "tuned" aim.
    prevalence : float or None
        The population's share of positives, to which probabilities are moved.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the method, and orders equal distances.
    """

    def __init__(
        self,
        *,
        prior: float | None = None,
        gaps: bool = False,
        method: str = "none",
        scale: str | None = "zscore",
        metric: str = "euclidean",
        aim: str | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        pos_label: object = None,
        random_state: RandomState = 0,
    ) -> None:
        self.prior = prior
        self.gaps = gaps
        self.method = method
        self.scale = scale
        self.metric = metric
        self.aim = aim
        self.cost = cost
        self.prevalence = prevalence
        self.pos_label = pos_label
        self.random_state = random_state

    def _model(self) -> str:
        options = option("prior", self.prior)
        return "diagonal-lda" + options + flag("gaps", self.gaps)


class QDA(Classifier):
    """Quadratic discriminant analysis, with a covariance for each class.

    Parameters
    ----------
    prior : float or None
        A known share of positives, which is used in the cut only.
    ridge : float or None
        Added to each covariance's diagonal, relative to the data's scale.
    gaps : bool
        Whether a column that has missing values also gets an indicator of them.
    method : str
        How to rebalance, such as "threshold", "weight" or "wilson:k=5+smote".
    scale : "zscore", "minmax" or None
        How columns are scaled, from the training rows.
    metric : str
        The distance by which the method finds neighbours.
    aim : str or None
        What the cut should achieve, such as "recall=0.9". With no method, it is moved there.
    cost : float or None
        False alarms that a missed positive is worth, at which "threshold" and "tuned" aim.
    prevalence : float or None
        The population's share of positives, to which probabilities are moved.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the method, and orders equal distances.
    """

    def __init__(
        self,
        *,
        prior: float | None = None,
        ridge: float | None = None,
        gaps: bool = False,
        method: str = "none",
        scale: str | None = "zscore",
        metric: str = "euclidean",
        aim: str | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        pos_label: object = None,
        random_state: RandomState = 0,
    ) -> None:
        self.prior = prior
        self.ridge = ridge
        self.gaps = gaps
        self.method = method
        self.scale = scale
        self.metric = metric
        self.aim = aim
        self.cost = cost
        self.prevalence = prevalence
        self.pos_label = pos_label
        self.random_state = random_state

    def _model(self) -> str:
        options = option("prior", self.prior) + option("ridge", self.ridge)
        return "qda" + options + flag("gaps", self.gaps)


class BestLinear(Classifier):
    """Anderson and Bahadur's linear rule of least error for normal classes of unequal spread.

    Parameters
    ----------
    prior : float or None
        A known share of positives, which is used in the cut only.
    gaps : bool
        Whether a column that has missing values also gets an indicator of them.
    method : str
        How to rebalance, such as "threshold", "weight" or "wilson:k=5+smote".
    scale : "zscore", "minmax" or None
        How columns are scaled, from the training rows.
    metric : str
        The distance by which the method finds neighbours.
    aim : str or None
        What the cut should achieve, such as "recall=0.9". With no method, it is moved there.
    cost : float or None
        False alarms that a missed positive is worth, at which "threshold" and "tuned" aim.
    prevalence : float or None
        The population's share of positives, to which probabilities are moved.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the method, and orders equal distances.
    """

    _takes_many_classes = False

    def __init__(
        self,
        *,
        prior: float | None = None,
        gaps: bool = False,
        method: str = "none",
        scale: str | None = "zscore",
        metric: str = "euclidean",
        aim: str | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        pos_label: object = None,
        random_state: RandomState = 0,
    ) -> None:
        self.prior = prior
        self.gaps = gaps
        self.method = method
        self.scale = scale
        self.metric = metric
        self.aim = aim
        self.cost = cost
        self.prevalence = prevalence
        self.pos_label = pos_label
        self.random_state = random_state

    def _model(self) -> str:
        options = option("prior", self.prior)
        return "best-linear" + options + flag("gaps", self.gaps)


class Fisher(Classifier):
    """Minimum-norm least squares on the labels. It has probabilities only with "calibrate".

    Parameters
    ----------
    ridge : float, "auto" or None
        The penalty; "auto" chooses it by validation inside the training rows.
    gaps : bool
        Whether a column that has missing values also gets an indicator of them.
    method : str
        How to rebalance, such as "threshold", "weight" or "wilson:k=5+smote".
    scale : "zscore", "minmax" or None
        How columns are scaled, from the training rows.
    metric : str
        The distance by which the method finds neighbours.
    aim : str or None
        What the cut should achieve, such as "recall=0.9". With no method, it is moved there.
    cost : float or None
        False alarms that a missed positive is worth, at which "threshold" and "tuned" aim.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the method, and orders equal distances.
    """

    def __init__(
        self,
        *,
        ridge: float | Literal["auto"] | None = None,
        gaps: bool = False,
        method: str = "none",
        scale: str | None = "zscore",
        metric: str = "euclidean",
        aim: str | None = None,
        cost: float | None = None,
        pos_label: object = None,
        random_state: RandomState = 0,
    ) -> None:
        self.ridge = ridge
        self.gaps = gaps
        self.method = method
        self.scale = scale
        self.metric = metric
        self.aim = aim
        self.cost = cost
        self.pos_label = pos_label
        self.random_state = random_state

    def _model(self) -> str:
        options = option("ridge", self.ridge)
        return "fisher" + options + flag("gaps", self.gaps)


class KNN(Classifier):
    """The vote of the nearest neighbours. It has probabilities only with "calibrate".

    The score is the distance to the deciding neighbour of one class less that to the other's.

    Parameters
    ----------
    n_neighbors : int
        An odd number.
    method : str
        How to rebalance, such as "threshold", "weight" or "wilson:k=5+smote".
    scale : "zscore", "minmax" or None
        How columns are scaled, from the training rows.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower" or "precomputed".
    aim : str or None
        What the cut should achieve, such as "recall=0.9". With no method, it is moved there.
    cost : float or None
        False alarms that a missed positive is worth, at which "threshold" and "tuned" aim.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the method, and orders equal distances.
    """

    def __init__(
        self,
        n_neighbors: int = 1,
        *,
        method: str = "none",
        scale: str | None = "zscore",
        metric: str = "euclidean",
        aim: str | None = None,
        cost: float | None = None,
        pos_label: object = None,
        random_state: RandomState = 0,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.method = method
        self.scale = scale
        self.metric = metric
        self.aim = aim
        self.cost = cost
        self.pos_label = pos_label
        self.random_state = random_state

    def _model(self) -> str:
        k = count("n_neighbors", self.n_neighbors)
        return "knn" if k == 1 else f"knn:k={k}"


class Logistic(Classifier):
    """Logistic regression.

    Parameters
    ----------
    ridge : float or None
        The penalty; by default a small one, so that separable data converge.
    l2 : float, "auto" or None
        In place of `ridge`, a penalty on the scaled columns' slopes: scikit-learn's ``1 / C``.
    gaps : bool
        Whether a column that has missing values also gets an indicator of them.
    method : str
        How to rebalance, such as "threshold", "weight" or "wilson:k=5+smote".
    scale : "zscore", "minmax" or None
        How columns are scaled, from the training rows.
    metric : str
        The distance by which the method finds neighbours.
    aim : str or None
        What the cut should achieve, such as "recall=0.9". With no method, it is moved there.
    cost : float or None
        False alarms that a missed positive is worth, at which "threshold" and "tuned" aim.
    prevalence : float or None
        The population's share of positives, to which probabilities are moved.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the method, and orders equal distances.
    """

    l2: float | Literal["auto"] | None = None

    def __init__(
        self,
        *,
        ridge: float | None = None,
        l2: float | Literal["auto"] | None = None,
        gaps: bool = False,
        method: str = "none",
        scale: str | None = "zscore",
        metric: str = "euclidean",
        aim: str | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        pos_label: object = None,
        random_state: RandomState = 0,
    ) -> None:
        self.ridge = ridge
        self.l2 = l2
        self.gaps = gaps
        self.method = method
        self.scale = scale
        self.metric = metric
        self.aim = aim
        self.cost = cost
        self.prevalence = prevalence
        self.pos_label = pos_label
        self.random_state = random_state

    def _model(self) -> str:
        options = option("ridge", self.ridge) + option("l2", self.l2)
        return "logistic" + options + flag("gaps", self.gaps)

"""Trees, the ridge on distances, and their blend, as scikit-learn classifiers of two classes."""

from ._classifier import Classifier
from ._options import RandomState, count_option, flag, option


class Boost(Classifier):
    """Gradient-boosted trees, which take missing values and categories as they are.

    Parameters
    ----------
    n_estimators : int or None
        The number of trees; by default 200.
    learning_rate : float or None
        How much of each tree is added; by default it suits the number of rows.
    max_leaf_nodes : int or None
        The leaves of each tree; by default they suit the number of rows.
    method : str
        How to rebalance, such as "threshold", "calibrate" or "under+bag".
    scale : "zscore", "minmax" or None
        How columns are scaled for distances, from the training rows.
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
        Seeds the model and the method.
    """

    def __init__(
        self,
        *,
        n_estimators: int | None = None,
        learning_rate: float | None = None,
        max_leaf_nodes: int | None = None,
        method: str = "none",
        scale: str | None = "zscore",
        metric: str = "euclidean",
        aim: str | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        pos_label: object = None,
        random_state: RandomState = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_leaf_nodes = max_leaf_nodes
        self.method = method
        self.scale = scale
        self.metric = metric
        self.aim = aim
        self.cost = cost
        self.prevalence = prevalence
        self.pos_label = pos_label
        self.random_state = random_state

    def _model(self) -> str:
        trees = count_option("trees", "n_estimators", self.n_estimators)
        leaves = count_option("leaves", "max_leaf_nodes", self.max_leaf_nodes)
        return "boost" + trees + option("rate", self.learning_rate) + leaves


class Forest(Classifier):
    """A random forest. Its probabilities need "calibrate" before they are read as risks.

    Parameters
    ----------
    n_estimators : int or None
        The number of trees; by default 200.
    balanced : bool
        Whether each tree is grown on a sample with equally many of each class.
    method : str
        How to rebalance, such as "threshold", "calibrate" or "under+bag".
    scale : "zscore", "minmax" or None
        How columns are scaled for distances, from the training rows.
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
        Seeds the model and the method.
    """

    def __init__(
        self,
        *,
        n_estimators: int | None = None,
        balanced: bool = False,
        method: str = "none",
        scale: str | None = "zscore",
        metric: str = "euclidean",
        aim: str | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        pos_label: object = None,
        random_state: RandomState = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.balanced = balanced
        self.method = method
        self.scale = scale
        self.metric = metric
        self.aim = aim
        self.cost = cost
        self.prevalence = prevalence
        self.pos_label = pos_label
        self.random_state = random_state

    def _model(self) -> str:
        trees = count_option("trees", "n_estimators", self.n_estimators)
        return "forest" + trees + flag("balanced", self.balanced)


class DistanceRidge(Classifier):
    """Class-weighted ridge regression on the distances to random prototypes, calibrated.

    Parameters
    ----------
    n_prototypes : int or None
        The most prototypes; by default 500.
    method : str
        How to rebalance, such as "threshold", "calibrate" or "under+bag".
    scale : "zscore", "minmax" or None
        How columns are scaled for distances, from the training rows.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower" or "precomputed".
    aim : str or None
        What the cut should achieve, such as "recall=0.9". With no method, it is moved there.
    cost : float or None
        False alarms that a missed positive is worth, at which "threshold" and "tuned" aim.
    prevalence : float or None
        The population's share of positives, to which probabilities are moved.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the model and the method.
    """

    def __init__(
        self,
        *,
        n_prototypes: int | None = None,
        method: str = "none",
        scale: str | None = "zscore",
        metric: str = "euclidean",
        aim: str | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        pos_label: object = None,
        random_state: RandomState = 0,
    ) -> None:
        self.n_prototypes = n_prototypes
        self.method = method
        self.scale = scale
        self.metric = metric
        self.aim = aim
        self.cost = cost
        self.prevalence = prevalence
        self.pos_label = pos_label
        self.random_state = random_state

    def _model(self) -> str:
        return "distance-ridge" + count_option("n", "n_prototypes", self.n_prototypes)


class Blend(Classifier):
    """The mean of the log-odds of `Boost` and `DistanceRidge`.

    Parameters
    ----------
    method : str
        How to rebalance, such as "threshold", "calibrate" or "under+bag".
    scale : "zscore", "minmax" or None
        How columns are scaled for distances, from the training rows.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower" or "precomputed".
    aim : str or None
        What the cut should achieve, such as "recall=0.9". With no method, it is moved there.
    cost : float or None
        False alarms that a missed positive is worth, at which "threshold" and "tuned" aim.
    prevalence : float or None
        The population's share of positives, to which probabilities are moved.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the model and the method.
    """

    def __init__(
        self,
        *,
        method: str = "none",
        scale: str | None = "zscore",
        metric: str = "euclidean",
        aim: str | None = None,
        cost: float | None = None,
        prevalence: float | None = None,
        pos_label: object = None,
        random_state: RandomState = 0,
    ) -> None:
        self.method = method
        self.scale = scale
        self.metric = metric
        self.aim = aim
        self.cost = cost
        self.prevalence = prevalence
        self.pos_label = pos_label
        self.random_state = random_state

    def _model(self) -> str:
        return "blend"

"""Samplers that add positives."""

from ._labels import Target
from ._options import RandomState, count
from ._sampler import Sampler, Strategy, ratio


class RandomOverSampler(Sampler):
    """Add copies of positives, drawn with replacement.

    Parameters
    ----------
    sampling_strategy : float, dict or "auto"
        Positives over negatives afterwards, or a class's number of rows; by default equal classes.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the random choices.
    """

    _is_blind = True

    def __init__(
        self,
        *,
        sampling_strategy: Strategy = "auto",
        pos_label: object = None,
        random_state: RandomState = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.pos_label = pos_label
        self.random_state = random_state

    def _spec(self, target: Target) -> str:
        return f"over{ratio(self.sampling_strategy, target, adds=True)}"


class SMOTE(Sampler):
    """Add rows on the segments between positives and their nearest fellows.

    A category is the nearer parent's, and a column of integers is rounded.

    Parameters
    ----------
    sampling_strategy : float, dict or "auto"
        Positives over negatives afterwards, or a class's number of rows; by default equal classes.
    k_neighbors : int
        The fellows that a positive may grow toward.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine" or "gower".
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the random choices.
    """

    def __init__(
        self,
        *,
        sampling_strategy: Strategy = "auto",
        k_neighbors: int = 5,
        metric: str = "euclidean",
        pos_label: object = None,
        random_state: RandomState = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.k_neighbors = k_neighbors
        self.metric = metric
        self.pos_label = pos_label
        self.random_state = random_state

    def _spec(self, target: Target) -> str:
        k = count("k_neighbors", self.k_neighbors)
        return f"smote:k={k}{ratio(self.sampling_strategy, target, adds=True)}"


class BorderlineSMOTE(Sampler):
    """SMOTE from the positives that have negatives as 5 to 9 of their 10 nearest rows.

    Parameters
    ----------
    sampling_strategy : float, dict or "auto"
        Positives over negatives afterwards, or a class's number of rows; by default equal classes.
    k_neighbors : int
        The fellows that a positive may grow toward.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine" or "gower".
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the random choices.
    """

    def __init__(
        self,
        *,
        sampling_strategy: Strategy = "auto",
        k_neighbors: int = 5,
        metric: str = "euclidean",
        pos_label: object = None,
        random_state: RandomState = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.k_neighbors = k_neighbors
        self.metric = metric
        self.pos_label = pos_label
        self.random_state = random_state

    def _spec(self, target: Target) -> str:
        k = count("k_neighbors", self.k_neighbors)
        return f"borderline-smote:k={k}{ratio(self.sampling_strategy, target, adds=True)}"


class ADASYN(Sampler):
    """SMOTE from each positive in proportion to the negatives among its nearest rows.

    Parameters
    ----------
    sampling_strategy : float, dict or "auto"
        Positives over negatives afterwards, or a class's number of rows; by default equal classes.
    n_neighbors : int
        The rows among which negatives are counted, and the fellows to grow toward.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine" or "gower".
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the random choices.
    """

    def __init__(
        self,
        *,
        sampling_strategy: Strategy = "auto",
        n_neighbors: int = 5,
        metric: str = "euclidean",
        pos_label: object = None,
        random_state: RandomState = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.pos_label = pos_label
        self.random_state = random_state

    def _spec(self, target: Target) -> str:
        k = count("n_neighbors", self.n_neighbors)
        return f"adasyn:k={k}{ratio(self.sampling_strategy, target, adds=True)}"

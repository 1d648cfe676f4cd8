"""Samplers that remove rows."""

import numpy as np

from ._labels import Target
from ._options import RandomState, count
from ._sampler import Sampler, Strategy, ratio


def _sides(one_sided: object) -> str:
    if not isinstance(one_sided, bool | np.bool_):
        raise ValueError(f"one_sided must be True or False, not {one_sided!r}")
    return "" if one_sided else ":hard"


class WilsonEditing(Sampler):
    """Remove each row that most of its nearest neighbours disagree with.

    It is imbalanced-learn's ``EditedNearestNeighbours(kind_sel="mode")``.

    Parameters
    ----------
    n_neighbors : int
        The neighbours that vote. A tied vote keeps the row.
    one_sided : bool
        Whether every positive is kept.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower", or "precomputed" for a square
        matrix, of which the kept rows are returned with all their columns.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Orders equal distances.
    n_jobs : int or None
        Threads; by default one for each core.
    """

    def __init__(
        self,
        *,
        n_neighbors: int = 3,
        one_sided: bool = True,
        metric: str = "euclidean",
        pos_label: object = None,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.one_sided = one_sided
        self.metric = metric
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _spec(self, target: Target) -> str:
        return f"wilson:k={count('n_neighbors', self.n_neighbors)}{_sides(self.one_sided)}"


class HartCondensing(Sampler):
    """Keep a subset from which the nearest-neighbour rule classifies every row rightly.

    Parameters
    ----------
    one_sided : bool
        Whether every positive is kept.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower", or "precomputed" for a square
        matrix, of which the kept rows are returned with all their columns.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the random choices.
    n_jobs : int or None
        Threads; by default one for each core.
    """

    def __init__(
        self,
        *,
        one_sided: bool = True,
        metric: str = "euclidean",
        pos_label: object = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
    ) -> None:
        self.one_sided = one_sided
        self.metric = metric
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _spec(self, target: Target) -> str:
        return f"hart{_sides(self.one_sided)}"


class TomekLinks(Sampler):
    """Remove each negative that is the nearest neighbour of its own nearest, a positive.

    Parameters
    ----------
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower", or "precomputed" for a square
        matrix, of which the kept rows are returned with all their columns.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Orders equal distances.
    n_jobs : int or None
        Threads; by default one for each core.
    """

    def __init__(
        self,
        *,
        metric: str = "euclidean",
        pos_label: object = None,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.metric = metric
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _spec(self, target: Target) -> str:
        return "tomek"


class NeighbourhoodCleaningRule(Sampler):
    """Remove negatives that are outvoted, and those that outvote a positive.

    Parameters
    ----------
    n_neighbors : int
        The neighbours that vote.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower", or "precomputed" for a square
        matrix, of which the kept rows are returned with all their columns.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Orders equal distances.
    n_jobs : int or None
        Threads; by default one for each core.
    """

    def __init__(
        self,
        *,
        n_neighbors: int = 3,
        metric: str = "euclidean",
        pos_label: object = None,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _spec(self, target: Target) -> str:
        return f"ncr:k={count('n_neighbors', self.n_neighbors)}"


class NearMiss(Sampler):
    """Keep the negatives whose mean distance to their nearest positives is least.

    Parameters
    ----------
    sampling_strategy : float, dict or "auto"
        Positives over negatives afterwards, or a class's number of rows; by default equal classes.
    version : int
        Only NearMiss-1 is offered.
    n_neighbors : int
        The positives that the mean is over.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower", or "precomputed" for a square
        matrix, of which the kept rows are returned with all their columns.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Orders equal distances.
    n_jobs : int or None
        Threads; by default one for each core.
    """

    def __init__(
        self,
        *,
        sampling_strategy: Strategy = "auto",
        version: int = 1,
        n_neighbors: int = 3,
        metric: str = "euclidean",
        pos_label: object = None,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.sampling_strategy = sampling_strategy
        self.version = version
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _spec(self, target: Target) -> str:
        if self.version != 1:
            raise ValueError(f"only version=1 of NearMiss is offered, not {self.version!r}")
        k = count("n_neighbors", self.n_neighbors)
        return f"nearmiss:k={k}{ratio(self.sampling_strategy, target, adds=False)}"


class KCentres(Sampler):
    """Keep a few rows of each class, placed so that no row is far from one of them.

    Parameters
    ----------
    n_centres : int
        The most rows kept of each class.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower", or "precomputed" for a square
        matrix, of which the kept rows are returned with all their columns.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Seeds the random choices.
    n_jobs : int or None
        Threads; by default one for each core.
    """

    def __init__(
        self,
        *,
        n_centres: int = 50,
        metric: str = "euclidean",
        pos_label: object = None,
        random_state: RandomState = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_centres = n_centres
        self.metric = metric
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _spec(self, target: Target) -> str:
        return f"kcentres:n={count('n_centres', self.n_centres)}"


class ModeSeek(Sampler):
    """Keep the rows at which each class is locally densest.

    Parameters
    ----------
    n_neighbors : int
        The size of a neighbourhood. Larger ones keep fewer rows.
    metric : str
        "euclidean", "manhattan", "chebyshev", "cosine", "gower", or "precomputed" for a square
        matrix, of which the kept rows are returned with all their columns.
    pos_label : label or None
        The positive class; by default the rarer of two.
    random_state : int, RandomState, Generator or None
        Orders equal distances.
    n_jobs : int or None
        Threads; by default one for each core.
    """

    def __init__(
        self,
        *,
        n_neighbors: int = 5,
        metric: str = "euclidean",
        pos_label: object = None,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _spec(self, target: Target) -> str:
        return f"modeseek:k={count('n_neighbors', self.n_neighbors)}"


class RandomUnderSampler(Sampler):
    """Keep every positive, and negatives drawn without replacement.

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
        return f"under{ratio(self.sampling_strategy, target, adds=False)}"

"""What all samplers share."""

from dataclasses import dataclass, field, fields
from numbers import Integral
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.utils import InputTags, Tags
from sklearn.utils.validation import validate_data

from . import _native
from ._frames import indexable, renumbered, taken
from ._input import Data, Indices, as_rows, read_training, warn, withheld
from ._labels import Target, as_labels, read_target, refuse_other_order
from ._options import PRECOMPUTED, Options, RandomState, count, options, text
from ._output import extended
from ._parameters import METRIC, parameter, with_parameters
from ._strategy import CLEAN, Classes, Strategy, by_code

_Self = TypeVar("_Self", bound="Sampler")


@dataclass(frozen=True)
class Objects:
    """What the native samplers work on."""

    data: Data
    codes: NDArray[np.uintp]
    options: Options


@dataclass(frozen=True)
class Task:
    """One call of a sampler."""

    objects: Objects
    target: Target
    classes: Classes
    # What the user should be told, which the sampler may add to.
    notices: list[str]


@dataclass(frozen=True)
class Result:
    # The row that each is, or grew from.
    indices: Indices
    # The cells of the last of them, if those are synthetic.
    synthetic: Any = None


# imbalanced-learn's checks and pipelines read these further tags.
@dataclass
class _InputTags(InputTags):  # type: ignore[misc]
    dataframe: bool = True


@dataclass
class _SamplerTags:
    sample_indices: bool = True


@dataclass
class _Tags(Tags):  # type: ignore[misc]
    sampler_tags: _SamplerTags = field(default_factory=_SamplerTags)


@with_parameters
class Sampler(OneToOneFeatureMixin, BaseEstimator):  # type: ignore[misc]
    """A method that changes the training rows, with imbalanced-learn's interface."""

    # This is how imbalanced-learn knows a sampler that is not its own, and whether it takes a
    # `sampling_strategy`.
    _estimator_type: ClassVar[str] = "sampler"
    _sampling_type: ClassVar[str] = "bypass"
    # Whether the rows of a frame keep their index, as imbalanced-learn's RandomUnderSampler's do.
    _keeps_index: ClassVar[bool] = False

    pos_label: object = parameter(
        "The class that counts as the minority, with all others as one; by default the rarest.",
        default=None,
    )
    random_state: RandomState = parameter("Seeds the random choices.", default=None)

    def _resample(self, task: Task) -> Result:
        raise NotImplementedError

    def _spec(self, target: Target) -> str:
        """The same in the command line's vocabulary, for a classifier to carry out."""
        raise ValueError(f'{self!r} stands for no method; name one, such as "wilson" or "hart"')

    def _metric(self) -> str:
        return "euclidean"

    def _read(self, rows: Any) -> Data:
        """A sampler that never reads the features takes any that can be indexed."""
        return withheld()

    def _with_room_for_new(self, rows: Any) -> Any:
        """The rows in types that can hold the synthetic ones."""
        return rows

    def fit(self: _Self, X: Any, y: Any) -> _Self:
        """Find `sample_indices_`, and return the sampler in place of the rows."""
        self.fit_resample(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Return the rows that stay and then any new ones, with their labels.

        Afterwards `sample_indices_` holds the row of `X` that each of them is, or grew from.
        """
        refuse_other_order(X, y=y)
        rows = as_rows(X)
        validate_data(self, rows, skip_check_array=True)
        target = read_target(as_labels(_one_column(y), rows.shape[0]), self.pos_label)
        classes = Classes.of(target, keeps_positive=self.pos_label is not None)
        metric, data = self._metric(), self._read(rows)
        settings = options(
            scale=None,
            metric=metric,
            space="direct" if metric == PRECOMPUTED else None,
            random_state=self.random_state,
            n_jobs=getattr(self, "n_jobs", None),
        )
        task = Task(Objects(data, classes.codes, settings), target, classes, notices=[])
        result = self._resample(task)
        self._note_lost_classes(task, result.indices)
        self.sample_indices_ = indices = result.indices
        warn(task.notices)

        given = rows if isinstance(X, np.ma.MaskedArray) else X
        labels = taken(indexable(y), indices)
        if result.synthetic is not None:
            given = self._with_room_for_new(given)
            return extended(given, given, data, result.synthetic), renumbered(labels)
        if self._keeps_index:
            return taken(given, indices), labels
        return renumbered(taken(given, indices)), renumbered(labels)

    def _note_lost_classes(self, task: Task, kept: Indices) -> None:
        classes = task.classes
        for code in np.setdiff1d(classes.codes, classes.codes[kept]):
            task.notices.append(f"no row of class {classes.labels[code]!r} is left")

    def _note_tie(self, task: Task) -> None:
        """For a sampler that spares the minority."""
        sizes = task.classes.sizes
        if self.pos_label is None and sizes.count(min(sizes)) > 1:
            spared = task.classes.labels[task.classes.minority]
            task.notices.append(
                f"the smallest classes are equally large, as after over-sampling, so {spared!r} is "
                "spared only for its label; name the class to spare with pos_label, or clean all"
            )

    def __sklearn_tags__(self) -> Any:
        plain = super().__sklearn_tags__()
        tags = _Tags(**{one.name: getattr(plain, one.name) for one in fields(plain)})
        is_matrix = getattr(self, "metric", None) == PRECOMPUTED
        tags.estimator_type = "sampler"
        tags.target_tags.required = True
        tags.input_tags = _InputTags()
        tags.input_tags.pairwise = is_matrix
        tags.input_tags.allow_nan = tags.input_tags.sparse = not is_matrix
        tags.input_tags.string = not hasattr(self, "metric")
        return tags


@with_parameters
class Measuring(Sampler):
    """A sampler that finds neighbours."""

    # The parameter that may be a scikit-learn search, and so bring a metric of its own.
    _search_parameter: ClassVar[str] = "n_neighbors"

    metric: str = parameter(METRIC, default="euclidean")

    def _read(self, rows: Any) -> Data:
        return read_training(rows, is_matrix=self._metric() == PRECOMPUTED)

    def _metric(self) -> str:
        search: Any = getattr(self, self._search_parameter, None)
        if not hasattr(search, "kneighbors") or self.metric != "euclidean":
            return text("metric", self.metric)
        if getattr(search, "metric_params", None):
            raise ValueError(
                "a search's metric_params are not supported; scale the columns instead"
            )
        if search.metric == "minkowski":
            return {1: "manhattan", 2: "euclidean"}.get(search.p, f"minkowski with p={search.p}")
        return text("the search's metric", search.metric)

    def _neighbours(self, name: str, *, counts_itself: bool = True) -> int:
        """A number of neighbours. A search counts the row itself, as imbalanced-learn has it."""
        given = getattr(self, name)
        if not isinstance(given, Integral) and hasattr(given, "kneighbors"):
            given = given.n_neighbors - counts_itself
        if count(name, given) == 0:
            raise ValueError(f"{name} must be at least 1")
        return int(given)


@with_parameters
class ByStrategy(Sampler):
    """A sampler that is told which classes to change."""

    sampling_strategy: Strategy = parameter(
        'The classes to change: "auto", "all", "not minority", "not majority", and "minority" to '
        'add or "majority" to remove. To add or remove, also the ratio of minority to majority '
        "afterwards, a dict of classes' sizes, or a function of y that gives one. To clean, also "
        "a list of classes.",
        default="auto",
    )

    def _counts(self, task: Task) -> dict[int, int]:
        """Resolves the strategy, and keeps it by label as `sampling_strategy_`."""
        strategy = by_code(self.sampling_strategy, task.classes)
        counts = dict(_native.resolve(strategy, self._sampling_type, task.classes))
        self.sampling_strategy_ = {task.classes.labels[code]: rows for code, rows in counts.items()}
        if self._sampling_type == CLEAN and self.sampling_strategy in ("auto", "not minority"):
            self._note_tie(task)
        return counts


def _one_column(y: Any) -> Any:
    """Labels, from a column of them or from an indicator of each class."""
    if y is None or np.ndim(y) != 2:
        return y
    cells = np.asarray(y)
    if cells.shape[1] == 1:
        return cells[:, 0]
    if not (np.isin(cells, [0, 1]).all() and (cells.sum(axis=1) == 1).all()):
        raise ValueError(
            "Multilabel and multioutput targets are not supported. Give one class a row"
        )
    return cells.argmax(axis=1)

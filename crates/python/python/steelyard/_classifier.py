"""What Steelyard's own classifiers share."""

import json
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd
from sklearn.utils import assert_all_finite
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._frames import columns_at
from ._input import (
    Data,
    Floats,
    Indices,
    as_rows,
    floats,
    has_names,
    picked,
    read_table,
    read_training,
    refuse_sparse_matrix,
    warn,
)
from ._labels import (
    Target,
    as_labels,
    read_target,
    refuse_other_order,
    refuse_unclear_positive,
    warn_of_positive_class,
)
from ._options import PRECOMPUTED, Options, options, text
from ._parameters import METRIC, Aiming, Repeatable, Spaced, parameter, with_parameters
from ._predictor import Predictor

_Self = TypeVar("_Self", bound="OwnClassifier")


def _lost_categories(rows: Any, columns: list[tuple[str, list[str] | None]]) -> list[str]:
    """Where pandas may have read one of a file's categories as a gap."""
    return [
        f"column '{name}' has gaps, and the model has the category {min(lost)!r}, which pandas "
        "reads as a gap; read the file with keep_default_na=False"
        for index, (name, levels) in enumerate(columns)
        if (lost := {"None", "NA"} & set(levels or []))
        and pd.DataFrame(rows).iloc[:, index].isna().any()
    ]


def _has_probabilities(classifier: "OwnClassifier") -> bool:
    try:
        return _native.has_probabilities(classifier._model(), classifier._named_method())
    except ValueError:
        # A bad parameter is for `fit` to report.
        return False


@with_parameters
class OwnClassifier(Repeatable, Aiming, Predictor):
    """The pipeline that encodes, scales, resamples, fits and cuts, for one model."""

    _takes_many_classes: ClassVar[bool] = True
    # Whether a frame's columns are picked by name, as they are for a model from a file.
    _picks_columns = False
    _reads_as_file: ClassVar[bool] = False

    scale: str | None = parameter(
        'How columns are scaled, from the training rows: "zscore", "minmax" or None.',
        default="zscore",
    )
    metric: str = parameter(METRIC, default="euclidean")

    text: Any = parameter(
        "The names of columns of free text. Those that hold sentences need not be named.",
        default=None,
    )
    min_rows: int = parameter(
        "The model holds no row, extreme or name of fewer training rows than this.", default=5
    )

    monotone: Any = parameter(
        'Columns with which the risk may only fall or rise: {"income": "-", "debt": "+"}.',
        default=None,
    )

    def _model(self) -> str:
        """The model in the command line's vocabulary."""
        raise NotImplementedError

    def _named_method(self) -> str:
        """The method, as far as it is known before the labels are."""
        raise NotImplementedError

    def _method(self, target: Target) -> str:
        return self._named_method()

    def _pos_label(self) -> object:
        return self.pos_label

    def _placement(self) -> dict[str, Any]:
        """The options that depend on the kind of classifier."""
        space = "direct" if self.metric == PRECOMPUTED else None
        return {"space": space, "random_state": self.random_state}

    def _options(self) -> Options:
        aim: dict[str, Any] = {"aim": self.aim, "cost": self.cost, "prevalence": self.prevalence}
        reading: dict[str, Any] = {
            "min_rows": self.min_rows,
            "text_columns": self.text,
            "monotone": self.monotone,
        }
        return options(scale=self.scale, metric=self.metric, **reading, **aim, **self._placement())

    def fit(self: _Self, X: Any, y: Any, sample_weight: Any = None) -> _Self:
        """Fit on a table or, with ``metric="precomputed"``, on a square matrix.

        A `sample_weight` scales its row in the fit. Splits, selectors and "auto" options take the
        row for one observation.
        """
        refuse_other_order(X, y=y, sample_weight=sample_weight)
        rows = as_rows(X)
        target = read_target(as_labels(y, rows.shape[0]), self._pos_label(), pool=False)
        warn_of_positive_class(target, self._pos_label(), has_aim=self._has_aim())
        target = target.with_columns(sample_weight)
        if self._has_aim():
            refuse_unclear_positive(target, self._pos_label())
        name = getattr(y, "name", None)
        return self._fit_target(rows, target, name if isinstance(name, str) and name else None)

    def _fit_target(
        self: _Self, rows: Any, target: Target, label_column: str | None = None
    ) -> _Self:
        # A fit that fails must not leave the last one's model beside its own columns.
        self.__dict__.pop("_fitted", None)
        self.__dict__.pop("_picks_columns", None)
        validate_data(self, rows, skip_check_array=True)
        if target.codes is not None and not self._takes_many_classes:
            raise ValueError(
                f"Only binary classification is supported. {type(self).__name__} is for two "
                f"classes, and y has {len(target.classes)}; use another classifier, such as LDA"
            )
        data = read_training(
            rows, is_matrix=self.metric == PRECOMPUTED, as_file=self._reads_as_file
        )
        fitted, notices = _native.fit(
            data, target, self._model(), self._method(target), self._options(), label_column
        )
        self._keep(fitted, target)
        self._note_columns(data.names)
        warn(notices)
        return self

    def _note_columns(self, given: list[str]) -> None:
        """Finds the model's columns among those that it was `given`."""
        columns = self._fitted.columns or []
        self._categorical = [
            index for index, (_, levels) in enumerate(columns) if levels is not None
        ]
        is_subset = 0 < len(columns) < len(given)
        self._used_columns = [given.index(name) for name, _ in columns] if is_subset else None

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each of `classes_`, true to the classes' real shares.

        A method that moves the cut leaves these alone, so `predict` need not give the likelier.
        """
        return self._probabilities(X)

    @property
    def coef_(self) -> Floats:
        """A linear model's slopes, in the columns' own units, as in `decision_function`.

        Two classes have one row. More have one each, and only their differences count. There is an
        entry for each column, so a model with categories has none; `explain` gives those by name.
        """
        slopes = self._linear_parts()[:, 1:]
        if self._fitted.prototypes is None and slopes.shape[1] != self.n_features_in_:
            raise AttributeError("coef_ needs one slope for each column; use steelyard.explain")
        return slopes

    @property
    def intercept_(self) -> Floats:
        """The value of `decision_function` where every column is 0."""
        return self._linear_parts()[:, 0]

    def _linear_parts(self) -> Floats:
        """The intercept and then the slopes, in a row for each function."""
        check_is_fitted(self)
        whole = json.loads(self._fitted.coefficients())
        functions = whole.get("classes", [whole])
        if not functions[0]["terms"]:
            raise AttributeError(f"{whole['model']} is not linear, and so has no coefficients")
        parts = np.array(
            [
                [one["intercept"], *(term["coefficient"] for term in one["terms"])]
                for one in functions
            ]
        )
        if self._has_many_classes():
            # Each class is set against the last.
            return np.vstack([parts, np.zeros(parts.shape[1])])[self._codes()]
        return parts if self._positive == 1 else -parts

    @property
    def prototype_indices_(self) -> Indices:
        """The columns of a precomputed matrix that predictions read. The others may be NaN."""
        check_is_fitted(self)
        if self._fitted.prototypes is None:
            raise AttributeError("prototype_indices_ needs metric='precomputed'")
        return np.array(self._fitted.prototypes, dtype=np.intp)

    def _read(self, X: Any) -> Data:
        rows, prototypes = as_rows(X), self._fitted.prototypes
        if prototypes is not None:
            return self._read_dissimilarities(rows, prototypes)
        columns = self._fitted.columns or []
        if self._picks_columns:
            rows = picked(rows, [name for name, _ in columns])
            warn(_lost_categories(rows, columns))
        else:
            validate_data(self, rows, skip_check_array=True, reset=False)
            if self._used_columns is not None:
                rows = columns_at(rows, self._used_columns)
        return read_table(rows, self._categorical)

    def _read_dissimilarities(self, rows: Any, prototypes: list[int]) -> Data:
        refuse_sparse_matrix(rows)
        _, names = self._fitted.objects or (0, None)
        if names is not None and has_names(rows):
            return Data(floats(picked(rows, names)), is_matrix=True)
        if rows.shape[1] != self.n_features_in_:
            # As in `read_training`, bad values are reported before a bad shape.
            assert_all_finite(floats(rows), input_name="X")
        validate_data(self, rows, skip_check_array=True, reset=False)
        cells = np.asarray(rows)
        if len(prototypes) < cells.shape[1]:
            cells = cells.take(prototypes, axis=1)
        return Data(floats(cells), is_matrix=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        is_matrix = self.metric == PRECOMPUTED
        tags.classifier_tags.multi_class = self._takes_many_classes
        tags.input_tags.pairwise = tags.input_tags.positive_only = is_matrix
        tags.input_tags.allow_nan = tags.input_tags.sparse = not is_matrix
        return tags


@with_parameters
class WithMethod(OwnClassifier):
    """A classifier whose method is a parameter."""

    method: str = parameter(
        'How to rebalance, such as "threshold", "weight" or "wilson:k=5+smote".', default="none"
    )

    def _named_method(self) -> str:
        return text("method", self.method)


@with_parameters
class Classifier(Spaced, WithMethod):
    """Any of Steelyard's models with any method, named as on the command line.

    It is what `load` gives, and what a comparison recommends.
    """

    _reads_as_file = True

    model: str = parameter('Such as "boost" or "logistic:l2=auto".', default="blend", kw_only=False)
    trust: Any = parameter(
        'The columns that are fitted as they are given: "all", or a list of names. The others are '
        "checked as `compare` checks them.",
        default="all",
    )

    def _model(self) -> str:
        return text("model", self.model)

    def _placement(self) -> dict[str, Any]:
        geometry = {"space": self.space, "prune": self.prune}
        return {**geometry, "random_state": self.random_state, "trust": self.trust}

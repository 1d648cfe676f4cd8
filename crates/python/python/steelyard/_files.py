"""Model files, which the command line reads and writes too."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._classifier import Classifier, OwnClassifier
from ._options import PRECOMPUTED


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write one of Steelyard's fitted classifiers as a model file, for ``steelyard predict``.

    A failure leaves any old file whole.
    """
    if not isinstance(model, OwnClassifier):
        raise ValueError(
            f"only Steelyard's own classifiers have a model file, not {type(model).__name__}; "
            "use pickle or joblib"
        )
    check_is_fitted(model)
    model._fitted.save(path)


def load(path: str | os.PathLike[str]) -> Classifier:
    """Read a file from `save` or from ``steelyard fit``, as a fitted classifier.

    It takes a frame's columns by name, and ignores any others. A file holds the classes as text, so
    they become numbers or booleans if all of them read as such. Of its parameters it holds only
    `model` and `method`; the others are needed only to fit again.
    """
    try:
        fitted = _native.Fitted(Path(path).read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    (spec, method), columns, objects = fitted.specs, fitted.columns or [], fitted.objects
    model = Classifier(spec, method=method, metric="euclidean" if objects is None else PRECOMPUTED)
    by_code = _typed(fitted.classes)
    model.classes_ = np.sort(by_code)
    model._positive = model.classes_.tolist().index(by_code.tolist()[0])
    model.n_features_in_ = len(columns) if objects is None else objects[0]
    if columns:
        model.feature_names_in_ = np.array([name for name, _ in columns], dtype=object)
    model._fitted, model._picks_columns = fitted, True
    model._note_columns([])
    return model


def _typed(names: list[str]) -> NDArray[Any]:
    if sorted(name.lower() for name in names) == ["false", "true"]:
        return np.array([name.lower() == "true" for name in names])
    if sorted(names) == ["+1", "-1"]:
        return np.array([int(name) for name in names])
    for kind in (int, float):
        try:
            values = [kind(name) for name in names]
        except ValueError:
            continue
        # A name such as "007" would not be the same again.
        if [str(value) for value in values] == names:
            return np.array(values)
    return np.array(names)

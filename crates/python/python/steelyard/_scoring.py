"""A fitted scikit-learn classifier's outputs, by the codes of the classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from . import _native
from ._input import Floats

_FLOAT = np.finfo(np.float64)


@dataclass(frozen=True)
class Scores:
    # Log-odds or, without probabilities, scores. Of many classes, there is a column for each code.
    scores: Floats
    # The code of each row's class, as the classifier itself decides.
    predicted: NDArray[np.uintp]
    # What scikit-learn's scorers rank two classes by.
    ranking: Floats | None = None


def score(model: Any, rows: Any, labels: NDArray[Any]) -> Scores:
    """`labels` are those of the classes, by code."""
    code_of = {label: code for code, label in enumerate(labels.tolist())}
    known = getattr(model, "classes_", np.sort(labels))
    columns = [code_of[label] for label in np.asarray(known).tolist()]
    chances, margins = (
        _output(model, name, rows) for name in ["predict_proba", "decision_function"]
    )

    if hasattr(model, "predict"):
        called = np.asarray(model.predict(rows)).ravel().tolist()
        predicted = np.array([code_of[label] for label in called], dtype=np.uintp)
    else:
        outputs = _by_code(chances if chances is not None else margins, columns, len(labels))
        predicted = outputs.argmax(axis=1).astype(np.uintp)
    if chances is None and margins is None:
        margins = (predicted[:, None] == np.array(columns)) - 0.5
        margins = margins[:, 1] if len(columns) == 2 else margins

    if len(labels) > 2:
        return Scores(
            _by_code(margins if chances is None else _logs(chances), columns, len(labels)),
            predicted,
        )
    # scikit-learn's scores speak for its second class.
    sign = 1.0 if columns[1] == 0 else -1.0
    if chances is None:
        return Scores(sign * np.ravel(margins), predicted)
    if margins is not None and np.allclose(
        expit(np.ravel(margins)), chances[:, 1], rtol=1e-13, atol=1e-15
    ):
        # These are the log-odds, before any rounding to a probability of 1.
        return Scores(sign * np.ravel(margins), predicted)
    logs = _logs(chances)
    ranking = chances[:, columns.index(0)] if margins is None else sign * np.ravel(margins)
    return Scores(sign * (logs[:, 1] - logs[:, 0]), predicted, np.ascontiguousarray(ranking))


def averaged(members: list[Scores]) -> Scores:
    """The mean of a bag's fits."""
    if len(members) == 1:
        return members[0]
    mean = np.mean([member.scores for member in members], axis=0)
    return Scores(mean, (mean.argmax(axis=1) if mean.ndim == 2 else mean < 0).astype(np.uintp))


def _output(model: Any, method: str, rows: Any) -> Any:
    return (
        np.asarray(getattr(model, method)(rows), dtype=np.float64)
        if hasattr(model, method)
        else None
    )


def _by_code(outputs: Floats, columns: list[int], count: int) -> Floats:
    if outputs.ndim == 1:
        outputs = np.column_stack([-outputs, outputs])
    by_code = np.full((len(outputs), count), _native.UNSEEN)
    by_code[:, columns] = outputs
    return by_code


def _logs(chances: Floats) -> Floats:
    # Trees give probabilities of 0. They are raised to be finite, yet stay below all others.
    floor = np.where(chances > 0, chances, 2 * _FLOAT.eps).min(initial=2 * _FLOAT.eps) / 2
    logs: Floats = np.log(np.maximum(chances, max(floor, _FLOAT.smallest_subnormal)))
    return logs

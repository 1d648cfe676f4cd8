"""Judging and explaining a fitted classifier."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._classifier import OwnClassifier
from ._frames import indexable, row_count
from ._input import warn
from ._labels import CLEARLY_RARE, Target, as_labels, refuse_other_order
from ._learner import steps_of
from ._options import count, number, threads
from ._predictor import Predictor
from ._rebalanced import Rebalanced


class Findings(dict[str, Any]):
    """The keys of the command's JSON. It prints as the command's text."""

    def __init__(self, body: str, text: str) -> None:
        super().__init__(json.loads(body))
        self.text = text

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Request:
    cost: float | None
    predicted: NDArray[np.uintp] | None
    by: tuple[str, list[str]] | None
    report: bool


def evaluate(
    model: Any,
    X: Any,
    y: Any,
    *,
    sample_weight: Any = None,
    groups: Any = None,
    cost: float | None = None,
    by: Any = None,
    report: str | os.PathLike[str] | None = None,
) -> Findings:
    """Judge a fitted classifier on labelled rows that it was not fitted on.

    `model` is one of Steelyard's classifiers or `Rebalanced`, alone or at the end of a Pipeline.
    `groups` widen the intervals, and `cost` is what a missed positive costs in false alarms.
    `by` is a column's name in `X`, or a value for each row, and adds the figures of each value.
    `report` is where to write an HTML page.

    Returns a dict with the keys of ``steelyard evaluate --json``, such as `auc` and `auc_low`.
    """
    refuse_other_order(X, y=y, sample_weight=sample_weight, groups=groups, by=by)
    subgroups = None if by is None else _subgroups(X, by)
    last, X = last_step(model, X)
    target = target_for(last, y, row_count(indexable(X))).with_columns(sample_weight, groups)
    if target.codes is None and target.is_positive.mean() > 1 - CLEARLY_RARE:
        warn(
            [
                f"the model's positive class, {target.names[0]!r}, is the commoner one here; "
                "if that is not meant, fit with pos_label"
            ]
        )
    own = last._own_decisions(X) if isinstance(last, Rebalanced) else None
    cost = None if cost is None else number("cost", cost)
    request = Request(cost, own, subgroups, report is not None)
    body, printed, warnings, page = _native.evaluate(
        last._fitted, last._read(X), target, request, threads()
    )
    if report is not None and page is not None:
        _native.write_whole(report, page.encode())
    return Findings(body, printed + "".join(f"\nNote: {warning}." for warning in warnings))


def _subgroups(X: Any, by: Any) -> tuple[str, list[str]]:
    if isinstance(by, str):
        if by not in getattr(X, "columns", []):
            raise ValueError(f"X has no column {by!r}; give by a value for each row")
        by = pd.Series(X[by], name=by)
    values = pd.Series(by).convert_dtypes()
    return str(values.name or "group"), ["" if pd.isna(one) else str(one) for one in values]


def explain(
    model: Any,
    X: Any = None,
    y: Any = None,
    *,
    reference: Mapping[str, Any] | None = None,
    random_state: int = 0,
) -> Findings:
    """A classifier's coefficients by name and, given labelled rows, each column's importance.

    `model` is one of Steelyard's own classifiers, alone or at the end of a Pipeline.
    `reference` gives, by column, the level that a category's odds ratios are set against.

    Returns a dict with the keys of ``steelyard explain --json``. `terms` and `importance` are lists
    of dicts, each of which makes a DataFrame.
    """
    refuse_other_order(X, y=y)
    last, X = last_step(model, X)
    if not isinstance(last, OwnClassifier):
        raise ValueError("explain is for Steelyard's own models; use sklearn.inspection for others")
    labelled = None if X is None else (last._read(X), target_for(last, y, row_count(indexable(X))))
    levels = [(str(column), str(level)) for column, level in (reference or {}).items()]
    return Findings(
        *_native.explain(
            last._fitted, labelled, levels, count("random_state", random_state), threads()
        )
    )


def last_step(model: Any, X: Any) -> tuple[Predictor, Any]:
    """The classifier, and the rows as it is given them."""
    *earlier, last = steps_of(model)
    if not isinstance(last, Predictor):
        raise ValueError(
            f"{type(last).__name__} is not Steelyard's; fit Rebalanced(estimator) in its place"
        )
    check_is_fitted(last)
    for step in earlier:
        if X is not None and not hasattr(step, "fit_resample"):
            X = step.transform(X)
    return last, X


def target_for(model: Predictor, y: Any, rows: int) -> Target:
    """New labels, under the model's names where they equal its classes. Rust matches the rest."""
    name_of = {
        label: model._fitted.classes[code]
        for label, code in zip(model.classes_.tolist(), model._codes(), strict=True)
    }
    indices, labels = pd.factorize(as_labels(y, rows))
    names = [name_of.get(label, str(label)) for label in labels.tolist()]
    codes = np.array(model._fitted.codes_of(names), dtype=np.uintp)[indices]
    own_codes = codes if model._fitted.has_merits else None
    classes = tuple(model._fitted.classes)
    return Target(codes == 0, classes, model.classes_, model._positive, own_codes)

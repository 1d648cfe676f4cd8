"""Putting a fitted classifier to work: lists with reasons, updates and exports."""

import copy
import os
from collections.abc import Iterable
from typing import Any, Literal

import pandas as pd

from . import _native
from ._classifier import OwnClassifier
from ._frames import indexable, row_count
from ._input import warn
from ._judging import last_step, target_for
from ._labels import refuse_other_order
from ._learner import steps_of
from ._options import count, names, one_of, options, text, threads


def predict(
    model: Any, X: Any, *, reasons: int | Literal["all"] | None = None, top: int | None = None
) -> pd.DataFrame:
    """Each row's `score`, `probability` and `class`, as ``steelyard predict`` writes them.

    `reasons` adds so many of the columns that raise a row's score most, or with "all" what every
    column adds. `top` keeps only so many rows of the highest score, in that order, each with its
    `row` in `X` from 1. A frame's index is kept.
    """
    last, rows = last_step(model, X)
    if reasons is not None and not isinstance(last, OwnClassifier):
        raise ValueError("reasons are for Steelyard's own models; use shap for others")
    most = None if top is None else count("top", top)
    wanted = None if reasons is None else str(reasons)
    columns, notices = _native.listing(last._fitted, last._read(rows), wanted, most, threads())
    if isinstance(last, OwnClassifier):
        warn(notices)
    table = pd.DataFrame(dict(columns))
    spelled = [last._fitted.classes[code] for code in last._codes()]
    table["class"] = last.classes_[pd.Index(spelled).get_indexer(pd.Index(table["class"]))]
    index = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(row_count(indexable(X)))
    if top is not None:
        table["row"] = table["row"].astype(int)
        index = index[table["row"].to_numpy() - 1]
    return table.set_axis(index)


def update(
    model: Any,
    X: Any,
    y: Any,
    *,
    aim: str | None = None,
    cost: float | None = None,
    prevalence: float | None = None,
    sample_weight: Any = None,
) -> Any:
    """A copy of a fitted classifier, recalibrated on labelled rows that it was not fitted on.

    Its cut is set again for its own aim, or for a new `aim` or `cost`. Its scores keep their order.
    """
    refuse_other_order(X, y=y, sample_weight=sample_weight)
    updated = copy.deepcopy(model)
    last, rows = last_step(updated, X)
    if not isinstance(last, OwnClassifier):
        raise ValueError("update is for Steelyard's own models; fit Rebalanced again for others")
    target = target_for(last, y, row_count(indexable(rows))).with_columns(sample_weight)
    goal = options(
        scale=None, metric="euclidean", random_state=0, aim=aim, cost=cost, prevalence=prevalence
    )
    last._fitted, notices = _native.update(last._fitted, last._read(rows), target, goal)
    warn(notices)
    return updated


def export(
    model: Any,
    format: Literal["sql", "onnx"],
    *,
    table: str | None = None,
    dialect: str = "duckdb",
    keep: str | Iterable[str] | None = None,
    path: str | os.PathLike[str] | None = None,
) -> str | bytes:
    """A fitted classifier as one SQL query on `table`, or as the bytes of an ONNX file.

    `dialect` is "duckdb", "sqlite", "postgres" or "spark", and the query carries the columns in
    `keep` into its result. With a `path`, the export is written there too.
    """
    last, _ = last_step(model, None)
    if len(steps_of(model)) > 1 or not isinstance(last, OwnClassifier):
        raise ValueError("only Steelyard's own classifiers can be exported, and not in a Pipeline")
    exported: str | bytes
    if one_of("format", format, ["sql", "onnx"]) == "sql":
        kept = list(names("keep", keep))
        exported = _native.to_sql(
            last._fitted, text("table", table), text("dialect", dialect), kept
        )
    else:
        exported = _native.to_onnx(last._fitted)
    if path is not None:
        _native.write_whole(path, exported.encode() if isinstance(exported, str) else exported)
    return exported

"""The containers that rows come in: arrays, lists, sparse matrices, and frames of any library."""

from typing import Any

import narwhals.stable.v1 as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse


def foreign(given: Any) -> Any:
    """A frame or series of polars, or another library but pandas, in narwhals' wrapper; or None."""
    if isinstance(given, np.ndarray | list | pd.DataFrame | pd.Series) or sparse.issparse(given):
        return None
    wrapped = nw.from_native(given, pass_through=True, allow_series=True)
    if isinstance(wrapped, nw.LazyFrame):
        raise ValueError("a lazy frame has no rows yet; call collect() on it")
    return wrapped if isinstance(wrapped, nw.DataFrame | nw.Series) else None


def to_pandas(frame: Any) -> pd.DataFrame:
    """A foreign frame's columns. They go one by one, which needs no pyarrow."""

    def cells(column: Any) -> Any:
        if column.dtype.is_numeric() or column.dtype.is_temporal():
            return column.to_numpy()
        is_declared = column.dtype in (nw.Categorical, nw.Enum)
        return pd.Series(column.to_list(), dtype="category" if is_declared else object)

    return pd.DataFrame({name: cells(frame[name]) for name in frame.columns})


def indexable(given: Any) -> Any:
    """`given` in a form from which `taken` can take rows."""
    if sparse.issparse(given):
        return given if given.format in ("csr", "csc") else given.tocsr()
    is_known = isinstance(given, list | pd.DataFrame | pd.Series) or foreign(given) is not None
    rows = given if is_known else np.asarray(given)
    if isinstance(rows, np.ndarray) and rows.ndim == 0:
        raise ValueError(f"X must have a row for each label, and cannot be {given!r}")
    return rows


def row_count(given: Any) -> int:
    return int(given.shape[0]) if sparse.issparse(given) else len(given)


def column_count(given: Any) -> int:
    """1 for rows that are no table, such as documents."""
    shape = getattr(given, "shape", None)
    if shape is None:
        return len(given[0]) if given and isinstance(given[0], list | tuple) else 1
    return int(shape[1]) if len(shape) == 2 else 1


def taken(given: Any, indices: NDArray[np.intp]) -> Any:
    """Some rows, in the same kind of container."""
    if isinstance(given, pd.DataFrame | pd.Series):
        return given.take(indices)
    if sparse.issparse(given):
        return given.tocsr()[indices].asformat(given.format)
    if isinstance(given, list):
        return [given[index] for index in indices]
    wrapped = foreign(given)
    return np.asarray(given)[indices] if wrapped is None else wrapped[indices].to_native()


def columns_at(rows: Any, indices: list[int]) -> Any:
    """Some columns of a DataFrame, an array or a sparse matrix."""
    if isinstance(rows, pd.DataFrame):
        return rows.iloc[:, indices]
    return (rows.tocsr() if sparse.issparse(rows) else rows)[:, indices]


def renumbered(given: Any) -> Any:
    """With a fresh index, if it has one."""
    return given.reset_index(drop=True) if isinstance(given, pd.DataFrame | pd.Series) else given


def stacked(first: Any, second: Any) -> Any:
    """The rows of both. Frames' columns are matched by name."""
    if sparse.issparse(first):
        return sparse.vstack([first, second], format=first.format)
    ours: Any = first if isinstance(first, pd.DataFrame) else foreign(first)
    if hasattr(ours, "columns"):
        names = list(ours.columns)
        if type(first) is not type(second) or set(names) - set(second.columns):
            raise ValueError(f"the test rows must be a frame like X, with the columns {names}")
        if isinstance(first, pd.DataFrame):
            both = pd.concat([first, second[names]])
            # Categories that differ would become plain text, which a Pipeline may not select.
            lost = first.select_dtypes("category").columns.difference(
                both.select_dtypes("category").columns
            )
            return both.astype({name: _with_later(first[name], both[name]) for name in lost})
        return nw.concat([ours, _cast_as(foreign(second).select(names), ours)]).to_native()
    if isinstance(first, pd.Series):
        return pd.concat([first, pd.Series(second, name=first.name)])
    if isinstance(first, list):
        return [*first, *second]
    return np.concatenate([np.asarray(first), np.asarray(second)])


def _with_later(first: Any, both: Any) -> Any:
    """The categories of `first`, and then any others."""
    known = first.cat.categories
    return pd.CategoricalDtype(
        known.append(pd.Index(both.dropna().unique()).difference(known)), first.cat.ordered
    )


def as_floats(given: Any) -> Any:
    """The same rows, with floats in place of integers."""
    if (wrapped := foreign(given)) is not None:
        whole = [name for name, dtype in wrapped.schema.items() if not dtype.is_float()]
        return wrapped.with_columns(nw.col(*whole).cast(nw.Float64)).to_native() if whole else given
    if isinstance(given, pd.DataFrame):
        return given.astype(
            {name: float for name, dtype in given.dtypes.items() if dtype.kind in "biu"}
        )
    if isinstance(given, list):
        return np.asarray(given, dtype=float).tolist()
    return given if given.dtype.kind == "f" else given.astype(float)


def _cast_as(frame: Any, model: Any) -> Any:
    return frame.with_columns(frame[name].cast(dtype) for name, dtype in model.schema.items())

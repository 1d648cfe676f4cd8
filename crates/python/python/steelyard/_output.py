"""Resampled rows in the container, columns and types that they came in."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from ._input import Data, Floats, Rows


def taken(given: Any, read: Any, indices: NDArray[np.intp], *, renumber: bool = False) -> Any:
    """Rows of `given`, which was `read` as an array unless it comes from pandas or is sparse."""
    if isinstance(given, pd.DataFrame | pd.Series):
        rows = given.take(indices)
        return rows.reset_index(drop=True) if renumber else rows
    if issparse(given):
        return given.tocsr()[indices].asformat(given.format)
    return like(given, read[indices])


def like(given: Any, rows: Rows) -> Any:
    return rows.tolist() if isinstance(given, list) and isinstance(rows, np.ndarray) else rows


def extended(rows: Rows, data: Data, new: Floats) -> Rows:
    """`rows`, followed by synthetic rows whose cells are coded as those of `data`."""
    if isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf":
        return np.concatenate([rows, _rounded(new, rows.dtype)], dtype=rows.dtype, casting="unsafe")
    frame = pd.DataFrame(rows, dtype=rows.dtype) if isinstance(rows, np.ndarray) else rows
    columns = [
        pd.concat([old, _column(new[:, place], old, data.levels.get(place))], ignore_index=True)
        for place, (_, old) in enumerate(frame.items())
    ]
    joined = pd.concat(columns, axis=1).set_axis(frame.columns, axis=1)
    return joined.to_numpy(rows.dtype) if isinstance(rows, np.ndarray) else joined


def _column(cells: Floats, old: "pd.Series[Any]", levels: Any) -> "pd.Series[Any]":
    values: Any = _rounded(cells, old.dtype)
    if levels is not None:
        codes = np.nan_to_num(cells, nan=-1).astype(np.intp)
        values = levels.array.take(codes, allow_fill=True)
    return pd.Series(values).astype(old.dtype)


def _rounded(cells: Floats, dtype: Any) -> Floats:
    # Casting alone would truncate, which pulls every new row toward zero.
    return np.rint(cells) if dtype.kind in "biu" else cells

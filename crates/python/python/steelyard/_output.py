"""Synthetic rows, added in the container, columns and types that the real ones came in."""

from typing import Any, TypeAlias

import narwhals.stable.v1 as nw
import numpy as np
import pandas as pd
from scipy import sparse

from ._frames import foreign
from ._input import Data, Floats, Indices, as_rows

# The values and, if the rows are sparse, their columns and where each row starts.
NewRows: TypeAlias = tuple[Floats, tuple[Indices, Indices] | None]


def as_matrix(new: NewRows, data: Data) -> Any:
    values, structure = new
    width = data.cells.shape[1]
    if structure is None:
        return values.reshape(-1, width)
    columns, starts = structure
    return sparse.csr_array((values, columns, starts), shape=(len(starts) - 1, width))


def extended(kept: Any, given: Any, data: Data, new: Any) -> Any:
    """The rows `kept` of `given`, followed by synthetic ones that are coded as `data` is."""
    if sparse.issparse(kept):
        return _extended_sparse(kept, data, new)
    if sparse.issparse(new):
        new = new.toarray()
    if (wrapped := foreign(kept)) is not None:
        return nw.concat([wrapped, _foreign_frame(foreign(given), data, new)]).to_native()
    rows = _extended(as_rows(kept), data, new)
    return rows.tolist() if isinstance(kept, list) else rows


def _extended_sparse(kept: Any, data: Data, new: Any) -> Any:
    for place, levels in data.levels.items():
        new[:, place] = _column(new[:, place], np.dtype(float), levels)
    new = sparse.csr_array(new)
    new.data = _rounded(new.data, kept.dtype)
    rows = sparse.vstack([kept, new.astype(kept.dtype)], format="csr")
    if max(rows.nnz, *rows.shape) <= np.iinfo(np.int32).max:
        # Many of scikit-learn's estimators refuse wider indices.
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return type(kept)(rows)


def _extended(rows: Any, data: Data, new: Floats) -> Any:
    if isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf" and not data.levels:
        return np.concatenate([rows, _rounded(new, rows.dtype)], dtype=rows.dtype, casting="unsafe")
    frame = pd.DataFrame(rows, dtype=rows.dtype) if isinstance(rows, np.ndarray) else rows
    columns = [
        pd.concat(
            [old, _column(new[:, place], old.dtype, data.levels.get(place))], ignore_index=True
        )
        for place, (_, old) in enumerate(frame.items())
    ]
    joined = pd.concat(columns, axis=1).set_axis(frame.columns, axis=1)
    return joined.to_numpy(rows.dtype) if isinstance(rows, np.ndarray) else joined


def _column(cells: Floats, dtype: Any, levels: Any) -> "pd.Series[Any]":
    values: Any = _rounded(cells, dtype)
    if levels is not None:
        codes = np.nan_to_num(cells, nan=-1).astype(np.intp)
        values = levels.array.take(codes, allow_fill=True)
    return pd.Series(values).astype(dtype)


def _foreign_frame(given: Any, data: Data, new: Floats) -> Any:
    backend = nw.get_native_namespace(given)

    def column(place: int, name: str) -> Any:
        old, cells = given[name], new[:, place]
        if place in data.levels:
            # A real row of each category gives its cell, whatever the column's type.
            codes, first_rows = np.unique(data.cells[:, place], return_index=True)
            return old[first_rows[np.searchsorted(codes, cells)]]
        values = np.rint(cells) if old.dtype.is_integer() or old.dtype == nw.Boolean else cells
        with_nulls = [None if np.isnan(value) else value for value in values.tolist()]
        return nw.new_series(name, with_nulls, nw.Float64, backend=backend).cast(old.dtype)

    first, *others = (column(place, name) for place, name in enumerate(given.columns))
    return first.to_frame().with_columns(*others)


def _rounded(cells: Floats, dtype: Any) -> Floats:
    # Casting alone would truncate, which pulls every new row toward zero.
    return np.rint(cells) if dtype.kind in "biu" else cells

"""Whatever was given as ``X``, as cells that Rust can borrow.

Values are checked in Rust, so nothing here reads an array of float64.
"""

import warnings
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype
from scipy import sparse
from sklearn.utils import assert_all_finite

from . import _native
from ._frames import foreign, to_pandas

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
# A DataFrame, a two-dimensional array, or a sparse matrix.
Rows: TypeAlias = Any

_NUMBERS = {"boolean", "decimal", "empty", "floating", "integer", "mixed-integer-float"}


class CellError(ValueError, TypeError):
    """A cell is of no usable type. scikit-learn expects a TypeError here."""


@dataclass(frozen=True)
class Data:
    cells: Floats
    # Each column's name, with its levels as text if it is categorical.
    columns: list[tuple[str, list[str] | None]] | None = None
    is_matrix: bool = False
    # The levels as they were given, by the place of their column.
    levels: dict[int, Any] = field(default_factory=dict)
    # Of sparse rows: where each starts, and each entry's column and value. `cells` is then empty.
    sparse: tuple[NDArray[np.uintp], NDArray[np.uintp], Floats] | None = None
    # Whether `cells` has only the width, for work that reads no feature.
    is_withheld: bool = False
    # The columns that are categories by their type. Rust may read other levels as dates or numbers.
    declared: list[int] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        if self.columns is None:
            return [f"x{index + 1}" for index in range(self.cells.shape[1])]
        return [name for name, _ in self.columns]


def withheld(columns: int = 1) -> Data:
    return Data(np.empty((0, columns)), is_withheld=True)


def as_rows(X: Any) -> Rows:
    """A frame as a DataFrame, a sparse matrix as it is, and anything else as an array."""
    if hasattr(wrapped := foreign(X), "columns"):
        X = to_pandas(wrapped)
    rows = X if isinstance(X, pd.DataFrame) or sparse.issparse(X) else _as_array(X)
    if rows.ndim != 2:
        raise ValueError(
            f"X must have rows and columns, but its shape is {rows.shape}. Reshape your data with "
            "X.reshape(-1, 1) if it is one column, or X.reshape(1, -1) if it is one row"
        )
    for size, unit in zip(rows.shape, ["sample", "feature"], strict=True):
        if size == 0:
            raise ValueError(
                f"X has 0 {unit}(s) (shape={rows.shape}) while a minimum of 1 is required."
            )
    return rows


def _as_array(X: Any) -> NDArray[Any]:
    if np.ma.is_masked(X):
        return np.where(X.mask, np.nan, X.data)
    array = np.asarray(X)
    if array.dtype.kind in "US" and not isinstance(X, np.ndarray):
        # NumPy turns the numbers of a mixed list into text.
        return np.asarray(X, dtype=object)
    return array


def floats(values: Any, order: str = "C") -> Floats:
    """Aligned, contiguous float64, which is `values` itself where that already is."""
    array = np.asarray(values)
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    try:
        required: Floats = np.require(array, np.float64, ["A", "F" if order == "F" else "C"])
    except (TypeError, ValueError, OverflowError) as error:
        raise CellError(f"expected numbers: {error}") from None
    return required


def read_training(rows: Rows, *, is_matrix: bool, as_file: bool = False) -> Data:
    """Booleans are numbers, as in scikit-learn, or categories if they are read `as_file`'s are."""
    if not is_matrix:
        return read_table(rows, _boolean_columns(rows) if as_file else ())
    refuse_sparse_matrix(rows)
    if rows.shape[0] != rows.shape[1]:
        # scikit-learn expects a complaint about values to come before one about shape.
        assert_all_finite(floats(rows), input_name="X")
        raise ValueError(
            "metric='precomputed' needs a square matrix, with a row and a column for each object, "
            f"but the shape of X is {rows.shape}"
        )
    array = np.asarray(rows)
    return Data(floats(array, "F" if array.flags.fnc else "C"), is_matrix=True)


def _boolean_columns(rows: Rows) -> list[int]:
    columns = rows.items() if isinstance(rows, pd.DataFrame) else []
    return [place for place, (_, one) in enumerate(columns) if infer_dtype(one) == "boolean"]


def refuse_sparse_matrix(rows: Rows) -> None:
    if sparse.issparse(rows):
        raise ValueError("a sparse matrix leaves dissimilarities out; give a dense one")


def read_table(rows: Rows, categorical: Collection[int] = ()) -> Data:
    """`categorical` are the places of columns that hold categories even if they look numeric."""
    if sparse.issparse(rows):
        if not categorical:
            return _read_sparse(rows)
        rows = rows.toarray()
    if isinstance(rows, np.ndarray):
        if rows.dtype.kind in "biufc" and not categorical:
            return Data(floats(rows))
        rows = pd.DataFrame(rows, columns=[f"x{place + 1}" for place in range(rows.shape[1])])
    names = _names_of(rows)
    if not categorical and all(isinstance(t, np.dtype) and t.kind in "biuf" for t in rows.dtypes):
        return Data(floats(rows.to_numpy(np.float64)), [(name, None) for name in names])

    cells, levels = np.empty(rows.shape), {}
    for place, (name, column) in enumerate(rows.items()):
        if column.dtype.kind == "c":
            raise ValueError(f"Complex data not supported, as in column '{name}'")
        if place not in categorical and _holds_numbers(column):
            cells[:, place] = floats(column.to_numpy(na_value=np.nan, dtype=_wide(column)))
            continue
        try:
            codes, levels[place] = pd.factorize(column)
        except TypeError as error:
            raise CellError(
                f"in column '{name}', each cell of the argument must be a string or a number "
                f"({error})"
            ) from None
        cells[:, place] = np.where(codes < 0, np.nan, codes)
    spelled = {place: [_spell(level) for level in found] for place, found in levels.items()}
    columns = [(name, spelled.get(place)) for place, name in enumerate(names)]
    typed = [index for index, dtype in enumerate(rows.dtypes) if dtype.name == "category"]
    return Data(cells, columns, levels=levels, declared=[*categorical, *typed])


def _names_of(frame: pd.DataFrame) -> list[str]:
    return _native.distinct_names([str(name) for name in frame.columns])


def _read_sparse(rows: Any) -> Data:
    rows = rows.tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    parts = (rows.indptr.astype(np.uintp), rows.indices.astype(np.uintp), floats(rows.data))
    return Data(np.empty((0, rows.shape[1])), sparse=parts)


def has_names(rows: Any) -> bool:
    return isinstance(rows, pd.DataFrame) and not isinstance(rows.columns, pd.RangeIndex)


def picked(rows: Any, names: list[str]) -> Any:
    """A frame's columns by name. Rows without names must have just those columns, in order."""
    if not has_names(rows):
        if rows.shape[1] != len(names):
            raise ValueError(f"X has {rows.shape[1]} columns, and the model needs {len(names)}")
        return rows
    rows = rows.set_axis(_names_of(rows), axis=1)
    if absent := [name for name in names if name not in rows.columns]:
        raise ValueError(f"X lacks the model's columns {absent[:10]}; add them, or give an array")
    return rows[names]


def warn(notices: Collection[str]) -> None:
    for notice in notices:
        warnings.warn(notice, stacklevel=3)


def _holds_numbers(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind in "biuf" or infer_dtype(column) in _NUMBERS


def _wide(column: "pd.Series[Any]") -> type:
    # A column of objects may hold pd.NA, which must be replaced before it is converted.
    return object if column.dtype.kind == "O" else np.float64


def _spell(level: object) -> str:
    if isinstance(level, timedelta):
        level = level.total_seconds()
    # One missing cell turns a column of 1 and 2 into 1.0 and 2.0.
    return str(int(level) if isinstance(level, float) and level.is_integer() else level)

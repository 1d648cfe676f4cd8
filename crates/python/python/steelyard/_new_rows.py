"""New rows, against the columns and categories that a model was fitted on."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ._input import Data

# Each column's name, with its levels if it is categorical.
Columns: TypeAlias = list[tuple[str, list[str] | None]]

# Words that can be categories on the command line, and that pandas reads as missing.
_GAPS_TO_PANDAS = {"None", "NA"}


def has_names(rows: Any) -> bool:
    return isinstance(rows, pd.DataFrame) and not isinstance(rows.columns, pd.RangeIndex)


def picked(rows: Any, names: list[str]) -> Any:
    """A frame's columns by name. Rows without names must have just those columns, in order."""
    if not has_names(rows):
        if rows.shape[1] != len(names):
            raise ValueError(f"X has {rows.shape[1]} columns, and the model needs {len(names)}")
        return rows
    rows = rows.rename(columns=str)
    if absent := [name for name in names if name not in rows.columns]:
        raise ValueError(f"X lacks the model's columns {absent[:10]}; add them, or give an array")
    return rows[names]


def unseen_categories(data: Data, trained_on: Columns) -> list[str]:
    notices = []
    for (name, levels), (_, known) in zip(data.columns or [], trained_on, strict=False):
        if known is not None and (unseen := sorted(set(levels or []) - set(known))):
            notices.append(
                f"column '{name}' has categories that the model never saw, such as {unseen[:3]}; "
                "they count as none of the known ones"
            )
    return notices


def refuse_text_among_numbers(data: Data, categorical: list[int]) -> None:
    for place, (name, levels) in enumerate(data.columns or []):
        if levels is not None and place not in categorical:
            word = next((level for level in levels if isinstance(_value(level), str)), levels[0])
            raise ValueError(
                f"column '{name}' had numbers in fitting, and now has text such as {word!r}; "
                "convert it, with NaN for a missing value"
            )


def as_in_training_file(
    rows: pd.DataFrame, trained_on: Columns, gaps: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    """A frame's cells as the command line read them, and notices. `gaps` is its `--na`.

    A library that reads a file turns TRUE into True and 01 into 1, so cells are matched by value.
    """
    rows, notices, gap_values = rows.copy(), [], [_value(gap) for gap in gaps]
    for place, (name, levels) in enumerate(trained_on):
        column = rows.iloc[:, place]
        if levels is None and not gaps:
            continue
        if column.isna().any() and (lost := _GAPS_TO_PANDAS & set(levels or [])):
            notices.append(
                f"column '{name}' has gaps, and the model has the category {min(lost)!r}, which "
                "pandas reads as a gap; read the file with keep_default_na=False"
            )
        cells = {
            cell: np.nan if _value(cell) in gap_values else _as_known(cell, levels)
            for cell in column.dropna().unique()
        }
        rows.isetitem(place, column.astype(object).map(cells).to_numpy())
    return rows, notices


def _as_known(cell: Any, levels: list[str] | None) -> Any:
    if levels is None:
        return _value(cell)
    if str(cell) in levels:
        return str(cell)
    alike = [level for level in levels if _value(level) == _value(cell)]
    return alike[0] if len(alike) == 1 else cell


def _value(cell: Any) -> float | str:
    """What a cell says, however it is spelled."""
    text = str(cell).strip().casefold()
    try:
        return float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text

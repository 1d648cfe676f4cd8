"""Data that several files share."""

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def y():
    return (np.arange(240) % 6 == 0).astype(int)


@pytest.fixture
def X(y):
    """Overlapping classes, with no tied distances and columns of unequal scale."""
    return (np.random.default_rng(0).normal(size=(len(y), 4)) + 0.8 * y[:, None]) * [1, 2, 3, 4]


@pytest.fixture
def frame(X):
    """Every kind of column, with missing cells and an index that is not the row number."""
    rows = np.arange(len(X))
    columns = {
        "single": X[:, 0].astype(np.float32),
        "gaps": np.where(rows % 7 == 0, np.nan, X[:, 1]),
        "whole": np.rint(X[:, 2]).astype(np.int16),
        "nullable": pd.array([None if row % 11 == 0 else row % 5 for row in rows], "Int64"),
        "flag": X[:, 3] > 0,
        "colour": pd.Categorical.from_codes(rows % 5 - 1, ["red", "green", "blue", "grey"]),
        "word": np.where(rows % 4 == 0, "yes", "no"),
    }
    return pd.DataFrame(columns, index=[f"case {row}" for row in rows])

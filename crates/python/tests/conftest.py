"""Data that several files share."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def command():
    """Runs the command, and gives its output. A refusal of bad input is a ValueError."""
    # Naming the test selects the features of `cargo test --workspace`, so its build is reused.
    build = ["cargo", "build", "--workspace", "--test=all", "--bin=steelyard"]
    built = subprocess.run(
        [*build, "--message-format=json"],
        cwd=Path(__file__).parent,
        capture_output=True,
        check=True,
    )
    artifacts = (json.loads(line) for line in built.stdout.splitlines())
    binary = next(
        one["executable"]
        for one in artifacts
        if one.get("target", {}).get("kind") == ["bin"] and one["target"]["name"] == "steelyard"
    )

    def run(*arguments):
        done = subprocess.run([binary, *map(str, arguments)], capture_output=True, text=True)
        if done.returncode == 2:
            raise ValueError(done.stderr)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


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

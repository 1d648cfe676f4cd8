"""Writes lightgbm.json: made-up rows, and LightGBM's probabilities for the first of them."""

import json
from pathlib import Path

import lightgbm
import numpy as np

ROWS = 300
SETTINGS = {
    "learning_rate": 0.1,
    "num_leaves": 6,
    "lambda_l2": 1,
    "min_data_in_leaf": 0,
    "min_data_in_bin": 1,
    "num_threads": 1,
    "verbose": -1,
}


def case(
    name: str, cells: np.ndarray, classes: np.ndarray, weights: np.ndarray | None
) -> dict[str, object]:
    count = int(classes.max()) + 1
    loss = {"objective": "binary"} if count == 2 else {"objective": "softmax", "num_class": count}
    data = lightgbm.Dataset(cells, classes, weight=weights, categorical_feature=[3])
    found = lightgbm.train(SETTINGS | loss, data, 20).predict(cells[:60])
    if count == 2:
        found = np.column_stack([1 - found, found])
    return {
        "name": name,
        "classes": classes.tolist(),
        "weights": None if weights is None else weights.tolist(),
        "probabilities": found.round(9).tolist(),
    }


def main() -> None:
    random = np.random.default_rng(0)
    cells = random.integers(0, [12, 8, 5, 3], (ROWS, 4)).astype(float)
    signal = cells[:, 0] / 4 - abs(cells[:, 1] - 3) / 2 + (cells[:, 3] == 1)
    signal += random.normal(size=ROWS)
    cells[random.random(ROWS) < np.where(signal > 2, 0.3, 0.1), 1] = np.nan
    two = (signal > 2).astype(int)
    cases = [
        case("two classes", cells, two, None),
        case("weights", cells, two, random.integers(1, 9, ROWS) / 4 * (1 + 4 * two)),
        case("three classes", cells, np.digitize(signal, [0.5, 2]), None),
    ]
    rows = [[None if np.isnan(cell) else int(cell) for cell in row] for row in cells]
    fixture = {"lightgbm": lightgbm.__version__, "cells": rows, "cases": cases}
    text = json.dumps(fixture, separators=(",", ":"))
    Path(__file__).with_name("lightgbm.json").write_text(text + "\n")


if __name__ == "__main__":
    main()

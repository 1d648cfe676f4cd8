"""Writes the benchmarks' data: synthetic.py ROWS FEATURES SHARE FILE.

Features are standard normal, and positives are shifted by 2.5 / sqrt(FEATURES) in each.
FILE is a .csv, .npy or .parquet table with the label last, or a .matrix.npy of distances.
In a .levels.npy table, the first feature is a category of 2,000 levels.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.stats import norm


def write(rows: int, features: int, share: float, path: Path) -> None:
    random = np.random.default_rng(0)
    labels = random.permutation(rows) < round(share * rows)
    shift = 2.5 / np.sqrt(features) * labels[:, None]
    # Rounded as the CSV is, so that both files hold the same numbers.
    cells = np.round(random.standard_normal((rows, features)) + shift, 6)
    if path.name.endswith(".levels.npy"):
        cells[:, 0] = np.floor(2000 * norm.cdf(cells[:, 0]))
    partial = path.with_name(f"partial-{path.name}")
    if path.name.endswith(".matrix.npy"):
        np.savetxt(path.with_suffix(".labels"), labels, fmt="%d")
        matrix = np.lib.format.open_memmap(partial, "w+", np.float64, (rows, rows))
        for start in range(0, rows, 1000):
            matrix[start : start + 1000] = cdist(cells[start : start + 1000], cells)
        matrix.flush()
    elif path.suffix == ".npy":
        np.save(partial, np.column_stack([cells, labels]))
    elif path.suffix == ".parquet":
        frame = pd.DataFrame(cells).add_prefix("x").assign(label=labels.astype(int))
        frame.to_parquet(partial)
    else:
        header = ",".join([f"x{column}" for column in range(features)] + ["class"])
        formats = ["%.6f"] * features + ["%d"]
        table = np.column_stack([cells, labels])
        np.savetxt(partial, table, formats, ",", header=header, comments="")
    partial.replace(path)


if __name__ == "__main__":
    write(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]), Path(sys.argv[4]))

"""Writes the benchmarks' data: synthetic.py ROWS FEATURES SHARE FILE.

Features are standard normal, and positives are shifted by 2.5 / sqrt(FEATURES) in each.
FILE is a .csv, .npy or .parquet table with the label last, or a .matrix.npy of distances.
In a .levels.npy table, the first feature is a category of 2,000 levels. In .binary.npy the
features are 0 or 1, and in .repeated.npy each class has only 50 different rows.
A .DENSITY.svm file has that share of its cells listed, in columns as unequally common as words.
A .sentences.csv has one column of text, of FEATURES words in each row.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.stats import norm
from sklearn.datasets import dump_svmlight_file
from sklearn.preprocessing import normalize


def write_text(rows: int, features: int, share: float, path: Path) -> None:
    """Word j is drawn with a chance of 1 / (j + 50). Positives favour every twentieth word."""
    random = np.random.default_rng(0)
    labels = random.permutation(rows) < round(share * rows)
    words = round(features * float("0." + path.name.split(".")[-2]))
    chances = 1 / (np.arange(features) + 50)
    favoured = chances * np.where(np.arange(features) % 20, 1, 2.5)
    # Sorting noise around the log-chances draws without replacement.
    keys = [np.log(chances, dtype=np.float32), np.log(favoured, dtype=np.float32)]
    columns = np.empty((rows, words), np.int32)
    for row, label in enumerate(labels):
        noise = np.log(random.standard_exponential(features, np.float32) + 1e-30)
        columns[row] = np.sort(np.argpartition(noise - keys[int(label)], words)[:words])
    columns[-1, -1] = features - 1
    starts = np.arange(rows + 1, dtype=np.int32) * np.int32(words)
    values = random.gamma(2, size=rows * words)
    cells = normalize(sparse.csr_matrix((values, columns.ravel(), starts), (rows, features)))
    cells.data = np.round(cells.data + 1e-6, 6)
    partial = path.with_name(f"partial-{path.name}")
    dump_svmlight_file(cells, labels.astype(int), str(partial), zero_based=False)
    partial.replace(path)


def write_sentences(rows: int, features: int, share: float, path: Path) -> None:
    """Words follow Zipf's law. Positives have other ones in one place of ten."""
    random = np.random.default_rng(0)
    labels = random.permutation(rows) < round(share * rows)
    numbers = random.zipf(1.3, (rows, features)) % 50_000
    numbers += labels[:, None] & (random.random((rows, features)) < 0.1)
    letters = str.maketrans("0123456789", "etaoinshrd")
    texts = [" ".join(f"w{number}" for number in row).translate(letters) for row in numbers]
    pd.DataFrame({"text": texts, "class": labels.astype(int)}).to_csv(path, index=False)


def write(rows: int, features: int, share: float, path: Path) -> None:
    random = np.random.default_rng(0)
    labels = random.permutation(rows) < round(share * rows)
    shift = 2.5 / np.sqrt(features) * labels[:, None]
    # Rounded as the CSV is, so that both files hold the same numbers.
    cells = np.round(random.standard_normal((rows, features)) + shift, 6)
    if path.name.endswith(".levels.npy"):
        cells[:, 0] = np.floor(2000 * norm.cdf(cells[:, 0]))
    if path.name.endswith(".binary.npy"):
        cells = (cells > 1).astype(float)
    if path.name.endswith(".repeated.npy"):
        for members in [np.flatnonzero(labels), np.flatnonzero(~labels)]:
            cells[members] = cells[random.choice(members[:50], len(members))]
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
    writer = write_text if sys.argv[4].endswith(".svm") else write
    writer = write_sentences if sys.argv[4].endswith(".sentences.csv") else writer
    writer(int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3]), Path(sys.argv[4]))

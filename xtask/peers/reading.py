"""Times the reading of a table into memory: reading.py FILE.npy, or FILE.parquet.

Prints the seconds and the features of the last row, as JSON.
"""

import json
import sys
import time

import numpy as np
import pyarrow.parquet as pq


def last_row(path: str) -> list[float]:
    if path.endswith(".npy"):
        return [float(cell) for cell in np.load(path).copy()[-1]]
    return [column[-1].as_py() for column in pq.read_table(path).columns]


def main(path: str) -> None:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        row = last_row(path)
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times), "answer": row[:-1]}))


if __name__ == "__main__":
    main(sys.argv[1])

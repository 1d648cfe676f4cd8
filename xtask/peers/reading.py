"""Times the reading of a table into memory: reading.py PEER FILE.

Prints the seconds and the features of the last row, as JSON.
"""

import json
import sys
import time
from collections.abc import Callable

import numpy as np
import pyarrow.parquet as pq

LAST_ROW: dict[str, Callable[[str], list[float]]] = {
    "numpy": lambda path: np.load(path).copy()[-1].tolist(),
    "pandas": lambda path: pq.read_table(path).to_pandas().iloc[-1].tolist(),
    "arrow": lambda path: [column[-1].as_py() for column in pq.read_table(path).columns],
}


def main(peer: str, path: str) -> None:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        row = LAST_ROW[peer](path)
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times), "answer": row[:-1]}))


if __name__ == "__main__":
    main(*sys.argv[1:])

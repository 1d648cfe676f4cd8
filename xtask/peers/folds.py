"""Prints xtask/src/bench/advice/folds.txt: scikit-learn's folds of the sets of many classes.

Each line is a bundled set and a character for each row: its fold, or - in a class of under 9 rows.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

DATA = Path(__file__).parents[2] / "crates/datasets/data"

for name in ["glass", "ecoli", "yeast", "new-thyroid", "satimage"]:
    labels = pd.read_csv(DATA / f"{name}.csv.gz")["class"]
    kept = np.flatnonzero(labels.map(labels.value_counts()) >= 9)
    marks = np.full(len(labels), "-")
    splitter = StratifiedKFold(5, shuffle=True, random_state=0)
    for fold, (_, test) in enumerate(splitter.split(kept, labels.iloc[kept])):
        marks[kept[test]] = str(fold)
    print(name, "".join(marks))

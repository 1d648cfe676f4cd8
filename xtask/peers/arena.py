"""Times one default CatBoost fit: arena.py FILE, whose column of labels is named class.

With a column named fold, it tests on fold 0 after training on the others, and writes those parts.
"""

import json
import sys
import time

import pandas as pd
from catboost import CatBoostClassifier
from sklearn.metrics import roc_auc_score


def main(path: str, positive: str = "1") -> None:
    X = pd.read_csv(path, low_memory=False)
    y = (X.pop("class").astype(str) == positive).astype(int)
    is_tested = X.pop("fold") == 0 if "fold" in X else pd.Series(False, X.index)
    categories = [str(name) for name in X if not pd.api.types.is_numeric_dtype(X[name])]
    X[categories] = X[categories].fillna("").astype(str)
    model = CatBoostClassifier(cat_features=categories, verbose=False, allow_writing_files=False)
    start = time.process_time()
    model.fit(X[~is_tested], y[~is_tested])
    found = {"seconds": time.process_time() - start, "answer": []}
    if is_tested.any():
        found["auc"] = roc_auc_score(y[is_tested], model.predict_proba(X[is_tested])[:, 1])
        spelled = pd.read_csv(path, dtype=str, keep_default_na=False).drop(columns="fold")
        spelled[~is_tested].to_csv("train.csv", index=False)
        spelled[is_tested].to_csv("test.csv", index=False)
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])

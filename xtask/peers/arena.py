"""One default CatBoost fit on folds 1 and 2 of a set, tested on fold 0. It also writes those two parts."""

import json
import sys
import time

import pandas as pd
from catboost import CatBoostClassifier
from sklearn.metrics import roc_auc_score


def main(path: str) -> None:
    spelled = pd.read_csv(path, dtype=str, keep_default_na=False)
    is_tested = spelled.pop("fold") == "0"
    spelled[~is_tested].to_csv("train.csv", index=False)
    spelled[is_tested].to_csv("test.csv", index=False)

    X = pd.read_csv(path, low_memory=False).drop(columns="fold")
    y = X.pop("class")
    categories = [name for name in X if not pd.api.types.is_numeric_dtype(X[name])]
    X[categories] = X[categories].fillna("").astype(str)
    model = CatBoostClassifier(cat_features=categories, verbose=False, allow_writing_files=False)
    start = time.process_time()
    model.fit(X[~is_tested], y[~is_tested])
    seconds = time.process_time() - start
    auc = roc_auc_score(y[is_tested], model.predict_proba(X[is_tested])[:, 1])
    print(json.dumps({"seconds": seconds, "auc": auc}))


if __name__ == "__main__":
    main(sys.argv[1])

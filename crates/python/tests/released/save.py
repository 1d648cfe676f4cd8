"""save.py COMMIT: pickles fitted estimators of the installed package, which must be that release.

Each is kept with its input and its output, as plain lists that any NumPy reads.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

import steelyard as sy

y = (np.arange(60) % 5 == 0).astype(int)
X = np.random.default_rng(0).normal(size=(len(y), 3)) + y[:, None]
D = cdist(X, X)

classifiers = [
    (sy.LDA(method="threshold", cost=4), X),
    (sy.DiagonalLDA(prior=0.1), X),
    (sy.QDA(ridge=0.01, method="over"), X),
    (sy.BestLinear(method="weight"), X),
    (sy.Logistic(method="under+tuned", prevalence=0.05), X),
    (sy.Fisher(ridge="auto", method="smote"), X),
    (sy.KNN(3, method="wilson"), X),
    (sy.KNN(metric="precomputed"), D),
    (sy.DissimilarityClassifier(sy.KCentres(n_centres=3, random_state=0), prune="columns"), D),
    (sy.Boost(n_estimators=3, aim="recall=0.8"), X),
    (sy.Forest(n_estimators=2), X),
    (sy.DistanceRidge(n_prototypes=4), X),
    (sy.Classifier("logistic:l2=auto", method="weight"), X),
    (sy.Rebalanced(sy.LDA(), "under+bag:n=2", cost=4), X),
    (sy.Rebalanced(sy.LDA(), [sy.SMOTE(), "tuned"], encode=True), X),
]
public = [getattr(sy, name) for name in sy.__all__]
kinds = [kind for kind in public if hasattr(kind, "fit_resample") and kind is not sy.SMOTENC]
samplers = [sy.SMOTENC([0], random_state=0), *(kind(random_state=0) for kind in kinds)]

saved = {
    "y": y.tolist(),
    "classifiers": [
        (model.fit(rows, y), rows.tolist(), model.decision_function(rows).tolist())
        for model, rows in classifiers
    ],
    "samplers": [(one, X.tolist(), one.fit_resample(X, y)[0].tolist()) for one in samplers],
}
Path(__file__).with_name(f"{sys.argv[1]}.pickle").write_bytes(pickle.dumps(saved, protocol=4))

"""The public estimators, found from the package so that a new one is tested too."""

from sklearn.linear_model import LogisticRegression

import steelyard

_PUBLIC = [getattr(steelyard, name) for name in steelyard.__all__]

SAMPLERS = [one for one in _PUBLIC if hasattr(one, "fit_resample")]
CLASSIFIERS = [one for one in _PUBLIC if hasattr(one, "predict")]
SYNTHESISERS = [steelyard.SMOTE, steelyard.BorderlineSMOTE, steelyard.ADASYN]
COMBINED = [steelyard.SMOTEENN, steelyard.SMOTETomek]
# SMOTENC refuses a table without categories.
FOR_NUMBERS = [one for one in SAMPLERS if one is not steelyard.SMOTENC]
SELECTORS = [
    one
    for one in FOR_NUMBERS
    if "metric" in one().get_params() and one not in SYNTHESISERS + COMBINED
]


def on_features(classifier, **parameters):
    if classifier is steelyard.Rebalanced:
        return classifier(LogisticRegression(), "smote+threshold", encode=True, **parameters)
    return classifier(metric="euclidean", **parameters)

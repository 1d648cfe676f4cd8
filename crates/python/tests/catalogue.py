"""The public estimators, found from the package so that a new one is tested too."""

import steelyard

_PUBLIC = [getattr(steelyard, name) for name in steelyard.__all__]

SAMPLERS = [one for one in _PUBLIC if hasattr(one, "fit_resample")]
CLASSIFIERS = [one for one in _PUBLIC if hasattr(one, "predict")]
SYNTHESISERS = [steelyard.SMOTE, steelyard.BorderlineSMOTE, steelyard.ADASYN]
SELECTORS = [one for one in SAMPLERS if "metric" in one().get_params() and one not in SYNTHESISERS]


def on_features(classifier, **parameters):
    return classifier(metric="euclidean", **parameters)

"""A pytest plugin that puts our classes in imbalanced-learn's unit tests."""

import pytest
from imblearn import combine, over_sampling, under_sampling

import steelyard

_UNDER = "under_sampling._prototype_selection.tests.test_"
MODULES = [
    _UNDER + "condensed_nearest_neighbour",
    _UNDER + "edited_nearest_neighbours",
    _UNDER + "nearmiss",
    _UNDER + "neighbourhood_cleaning_rule",
    _UNDER + "random_under_sampler",
    _UNDER + "tomek_links",
    "over_sampling.tests.test_adasyn",
    "over_sampling.tests.test_random_over_sampler",
    "over_sampling._smote.tests.test_borderline_smote",
    "over_sampling._smote.tests.test_smote",
]


def counterpart(kind):
    """imbalanced-learn's class of the same name, or None."""
    found = (
        getattr(module, kind.__name__, None) for module in [combine, over_sampling, under_sampling]
    )
    return next(filter(None, found), None)


@pytest.fixture(autouse=True)
def _swap(request, monkeypatch):
    swapped = [name for name in steelyard.__all__ if hasattr(request.module, name)]
    assert swapped
    for name in swapped:
        monkeypatch.setattr(request.module, name, getattr(steelyard, name))

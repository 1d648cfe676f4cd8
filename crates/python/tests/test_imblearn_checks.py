"""imbalanced-learn's own checks and unit tests, run from its installed package on our samplers."""

import importlib
import re
import subprocess
import sys
from pathlib import Path

import imblearn
import pytest
from catalogue import SAMPLERS
from imblearn.utils import estimator_checks
from swapped import MODULES, counterpart

import steelyard as sy

KINDS = {"BaseOverSampler": "over", "BaseUnderSampler": "under", "BaseCleaningSampler": "clean"}
FAILING = {
    "SMOTENC-check_samplers_nan": "its table has one column, and SMOTENC needs two",
    "SMOTEENN-check_samplers_nan": "its labels are random, so every row is cleaned away",
}


def of_kind(kind):
    """A class whose instances are the samplers of one kind."""

    class ByKind(type):
        def __instancecheck__(cls, sampler):
            is_combined = hasattr(sampler, "smote")
            return sampler._sampling_type == f"{kind}-sampling" and not is_combined

    return ByKind(kind, (), {})


def generic_checks():
    for kind in filter(counterpart, SAMPLERS):
        sampler = sy.SMOTENC([0], random_state=0) if kind is sy.SMOTENC else kind(random_state=0)
        for _, check in estimator_checks.estimator_checks_generator(sampler):
            name = f"{kind.__name__}-{check.func.__name__}"
            marks = (
                [pytest.mark.xfail(reason=FAILING[name], strict=True)] if name in FAILING else []
            )
            yield pytest.param(sampler, check, id=name, marks=marks)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("sampler", "check"), list(generic_checks()))
def test_passes_the_generic_checks(sampler, check, monkeypatch):
    # Two checks assert nothing of a sampler that has none of these bases.
    for base, kind in KINDS.items():
        monkeypatch.setattr(estimator_checks, base, of_kind(kind))
    check(sampler)


KNOWN_DIFFERENCES = [
    # These expect the rows of NumPy's random stream.
    "test_(cnn|rus|ada)_fit_resample.*",
    "test_ros_fit_resample",
    "test_sample_regular.*",
    # The rows are the same, but imbalanced-learn groups them by class.
    "test_nm_fit_resample.*",
    # With no border it adds nothing, and Steelyard uses every positive.
    "test_borderline_smote_no_in_danger_samples",
    # There is no `in_danger_indices` or `estimators_`.
    "test_borderline_smote_in_danger",
    "test_condensed_nearest_neighbour_multiclass",
]


def test_their_unit_tests_pass_but_for_known_differences():
    files = [importlib.util.find_spec(f"imblearn.{module}").origin for module in MODULES]
    run = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-p",
            "swapped",
            "-p",
            "no:cacheprovider",
            "-rA",
            "--tb=no",
            *files,
        ],
        cwd=Path(__file__).parent,
        capture_output=True,
        text=True,
        check=False,
    )
    outcomes = re.findall(r"^(PASSED|FAILED|ERROR) \S*::(\w+)", run.stdout, re.MULTILINE)
    failed = {name for outcome, name in outcomes if outcome != "PASSED"}
    assert sum(outcome == "PASSED" for outcome, _ in outcomes) >= 35, run.stdout
    # Another version has other tests.
    if imblearn.__version__.startswith("0.14."):
        patterns = "|".join(KNOWN_DIFFERENCES)
        assert not {name for name in failed if not re.fullmatch(patterns, name)}

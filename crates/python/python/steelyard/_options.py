"""Keyword arguments, checked for type and put in the native module's terms.

Ranges and names are checked in Rust, which also words the refusals.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from sklearn.utils import check_random_state

from . import _native

RandomState: TypeAlias = int | np.random.RandomState | np.random.Generator | None

PRECOMPUTED = "precomputed"
# The arguments of `options` that `compare` and `Rebalanced` take under the same names.
SHARED = ["scale", "metric", "space", "prune", "aim", "cost", "prevalence", "random_state"]
_ALIASES = {"cityblock": "manhattan", "l1": "manhattan", "l2": "euclidean"}


@dataclass(frozen=True)
class Options:
    # None is the default that suits the distance.
    scale: str | None
    distance: str
    space: str | None
    prune: str
    aim: str | None
    cost: float | None
    prevalence: float | None
    seed: int
    min_rows: int | None
    threads: int
    # The columns that the checks take as they are; None for all.
    trusted: list[str] | None
    # The columns that are read as text, whatever they look like.
    text: tuple[str, ...] = ()
    # Columns, each with whether the risk may only rise with it, and not only fall.
    monotone: tuple[tuple[str, bool], ...] = ()


def options(
    *,
    scale: str | None,
    metric: str,
    random_state: RandomState,
    space: str | None = None,
    prune: str = "rows",
    aim: str | None = None,
    cost: float | None = None,
    prevalence: float | None = None,
    n_jobs: int | None = None,
    trust: Any = "all",
    min_rows: int | None = None,
    text_columns: Any = None,
    monotone: Any = None,
) -> Options:
    scaling = "none" if scale is None else text("scale", scale)
    return Options(
        scale=None if scaling == "zscore" else scaling,
        distance="euclidean" if metric == PRECOMPUTED else distance(metric),
        space=None if space is None else text("space", space),
        prune=text("prune", prune),
        aim=None if aim is None else text("aim", aim),
        cost=None if cost is None else number("cost", cost),
        prevalence=None if prevalence is None else number("prevalence", prevalence),
        seed=_seed(random_state),
        min_rows=None if min_rows is None else count("min_rows", min_rows),
        threads=threads(n_jobs),
        trusted=_trusted(trust),
        text=names("text", text_columns),
        monotone=() if monotone is None else _directions(monotone),
    )


def _directions(monotone: Any) -> tuple[tuple[str, bool], ...]:
    if not isinstance(monotone, Mapping):
        return tuple(_native.read_monotone(text("monotone", monotone)))
    # 0 leaves a column free, as in scikit-learn's monotonic_cst.
    signs = {
        name: one_of("a direction", sign, ["+", "-", 1, -1, 0]) for name, sign in monotone.items()
    }
    return tuple((str(name), sign in ("+", 1)) for name, sign in signs.items() if sign != 0)


def _trusted(trust: Any) -> list[str] | None:
    return None if isinstance(trust, str) and trust == "all" else list(names("trust", trust))


def names(argument: str, given: Any) -> tuple[str, ...]:
    if isinstance(given, str):
        return (given,)
    if given is not None and not isinstance(given, Iterable):
        raise ValueError(f"{argument} must be a column's name or a list of names, not {given!r}")
    return () if given is None else tuple(str(name) for name in given)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{name} must be a string, not {value!r}")
    return value


def number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise ValueError(f"{name} must be a number, not {value!r}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{name} is too large") from None


def count(name: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) < 2**64:
        raise ValueError(f"{name} must be a whole number from 0 to 2**64 - 1, not {value!r}")
    return int(value)


def distance(metric: object) -> str:
    name = text("metric", metric)
    return _ALIASES.get(name, name)


def option(key: str, value: object) -> str:
    """One option of a spec, such as ``:ridge=0.1``; nothing for ``None``."""
    if value is None:
        return ""
    is_auto = isinstance(value, str) and value == "auto"
    return f":{key}={value if is_auto else number(key, value)}"


def count_option(key: str, name: str, value: object) -> str:
    """An option whose value is a whole number, which the parameter `name` holds."""
    return "" if value is None else f":{key}={count(name, value)}"


def flag(key: str, value: object) -> str:
    """An option without a value, such as ``:gaps``."""
    return f":{key}" if truth(key, value) else ""


def truth(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def one_of(name: str, value: object, allowed: list[Any]) -> Any:
    if not isinstance(value, str | Integral) or value not in allowed:
        raise ValueError(f"{name} must be one of {allowed}, not {value!r}")
    return value


def threads(n_jobs: int | None = None) -> int:
    """The size of the pool, where 0 is one thread for each core."""
    cores = os.cpu_count() or 1
    if n_jobs is None:
        # This is how joblib and Dask tell a worker its share of the cores.
        share = os.environ.get("OMP_NUM_THREADS", "")
        return min(int(share), cores) if share.isdecimal() else 0
    if not isinstance(n_jobs, int | np.integer) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}")
    if n_jobs == -1:
        return 0
    return int(min(n_jobs, cores) if n_jobs > 0 else max(cores + 1 + n_jobs, 1))


def _seed(random_state: RandomState) -> int:
    # An integer is the seed itself, so that results match the command line's.
    if isinstance(random_state, int | np.integer):
        return count("random_state", random_state)
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**63))
    return int(check_random_state(random_state).randint(2**63, dtype=np.uint64))

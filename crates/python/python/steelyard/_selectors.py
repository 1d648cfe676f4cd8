"""The selectors of the prototype literature, each of which is one method."""

from dataclasses import replace

from . import _native
from ._labels import Target
from ._options import count, truth
from ._parameters import Repeatable, Threaded, parameter, with_parameters
from ._sampler import Measuring, Result, Task
from ._strategy import Classes


@with_parameters
class _Selector(Threaded, Measuring):
    """A sampler that runs its spec."""

    def _resample(self, task: Task) -> Result:
        spec, objects = self._spec(task.target), task.objects
        return Result(_native.resample(objects.data, task.target, spec, objects.options))


@with_parameters
class _Sided(_Selector):
    """A selector that may spare the positives."""

    one_sided: bool = parameter("Whether every positive is kept.", default=True)

    def _sides(self) -> str:
        return "" if truth("one_sided", self.one_sided) else ":hard"

    def _resample(self, task: Task) -> Result:
        if not self._sides():
            self._note_tie(replace(task, classes=Classes.of(task.target, keeps_positive=True)))
        return super()._resample(task)


@with_parameters
class WilsonEditing(Repeatable, _Sided):
    """Remove each row that most of its nearest neighbours disagree with."""

    n_neighbors: int = parameter("The neighbours that vote. A tied vote keeps the row.", default=3)

    def _spec(self, target: Target) -> str:
        return f"wilson:k={self._neighbours('n_neighbors')}{self._sides()}"


@with_parameters
class HartCondensing(_Sided):
    """Keep a subset from which the nearest-neighbour rule classifies every row rightly."""

    def _spec(self, target: Target) -> str:
        return f"hart{self._sides()}"


@with_parameters
class KCentres(_Selector):
    """Keep a few rows of each class, placed so that no row is far from one of them."""

    n_centres: int = parameter("The most rows kept of each class.", default=50)

    def _spec(self, target: Target) -> str:
        return f"kcentres:n={count('n_centres', self.n_centres)}"


@with_parameters
class ModeSeek(Repeatable, _Selector):
    """Keep the rows at which each class is locally densest."""

    n_neighbors: int = parameter(
        "The size of a neighbourhood. Larger ones keep fewer rows.", default=5
    )

    def _spec(self, target: Target) -> str:
        return f"modeseek:k={self._neighbours('n_neighbors')}"

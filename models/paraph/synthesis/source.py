"""One reference, analysed so that it can be written again. Each modality fills in how."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from paraph.synthesis.habits import measure
from paraph.synthesis.layout import Layout
from paraph.training.checkpoint import Checkpoint
from paraph.types import Floats, Signature


@dataclass(frozen=True)
class Attempt:
    """One signing. `amount` is the variation asked for, and `skill` is None when the writer signs.

    `novelty` is the share of the writer's variation in size and ink that the references do not already show.
    """

    amount: float
    novelty: float
    skill: float | None
    rng: np.random.Generator


@dataclass(frozen=True, eq=False)
class Source(ABC):
    """A change is an array of nodes x channels, of which x and y come first.

    `form` is what `analyse` gave. `code` is this reference's departure from the writer's mean.
    `residuals` holds, for each of `partners`, the change that is left between the two once their codes agree.
    """

    code_size: ClassVar[int]
    usual_variance: ClassVar[float]  # to expect of the codes of one writer's references
    code_share: ClassVar[float] = 1  # of a generated code, since `stroke_changes` moves the same things again

    form: Checkpoint
    layout: Layout
    code: Floats
    partners: tuple[int, ...] = ()
    residuals: Floats | None = None

    @staticmethod
    @abstractmethod
    def analyse(signature: Signature) -> Checkpoint: ...

    @staticmethod
    @abstractmethod
    def layout_of(form: Checkpoint) -> Layout: ...

    @property
    @abstractmethod
    def points(self) -> Floats:
        """The nodes, centred and scaled to a root mean square of 1."""

    @property
    @abstractmethod
    def basis(self) -> Floats:
        """Nodes x channels x code: `basis @ code` is the change that a code stands for."""

    @property
    @abstractmethod
    def inked(self) -> NDArray[np.bool_]:
        """Whether the move from each node to the next leaves ink."""

    @abstractmethod
    def code_towards(self, other: Self) -> Floats: ...

    @abstractmethod
    def residual_towards(self, other: Self) -> Floats: ...

    @abstractmethod
    def wander(self, columns: int, rng: np.random.Generator) -> Floats:
        """Standard normal values for each node, which change slowly along the line."""

    @abstractmethod
    def stroke_changes(self, forged: bool, rng: np.random.Generator) -> Floats:
        """A change finer than a code: between two signings or, if `forged`, between the writer and a forger."""

    @abstractmethod
    def write(self, points: Floats, change: Floats, attempt: Attempt) -> Signature:
        """The signature whose nodes are at `points`, and whose other channels differ by `change`."""

    @classmethod
    def compared(cls, sources: Sequence[Self]) -> Sequence[Self]:
        """One writer's sources, each with whatever else it can learn from the rest."""
        return sources

    def prepared(self) -> Self:
        """With the large arrays that drawing needs already built, so that a cache can tell its true size."""
        _ = self.basis, self.stroke_changes(True, np.random.default_rng(0))
        return self

    @cached_property
    def habits(self) -> Floats:
        return measure(np.diff(self.points, axis=0)[self.inked[:-1]], self.layout)

    @cached_property
    def towards_mean(self) -> Floats:
        """The change that gives this reference the writer's mean code."""
        return self.change_of(-self.code)

    def change_of(self, code: Floats) -> Floats:
        """One product of a matrix and a vector, which is several times quicker than a stack of them."""
        return np.reshape(self.basis.reshape(-1, self.code_size) @ code.astype(np.float32), self.basis.shape[:2])

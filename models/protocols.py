"""What every generator and verifier provides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol

from pydantic import BaseModel, ConfigDict, Field

from models.checkpoint import Checkpoint
from signatures.errors import CodedError
from signatures.types import Pixels, Signature

Kind = Literal["genuine", "forgery"]


class ModelError(CodedError):
    """A request that this model cannot serve. Trying again does not help."""


class TrainingOptions(BaseModel):
    """What a user may set. A model narrows the bounds, and None means the model's default."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = Field(0, ge=0, lt=2**32)
    epochs: int | None = Field(None, ge=1, le=2000)


@dataclass(frozen=True)
class TrainingSet:
    """One writer's samples of one modality. Known forgeries are never references."""

    references: Sequence[Signature]
    forgeries: Sequence[Signature] = ()


@dataclass(frozen=True)
class Monitor:
    """A training's link to whoever runs it. `progress` takes 0 to 1, and raises to abort the training.

    A long training calls `save` now and then, and carries on from `resume`, the last state saved.
    """

    progress: Callable[[float], None] = lambda _: None
    save: Callable[[Checkpoint], None] = lambda _: None
    resume: Checkpoint | None = None
    device: str = "cpu"

    def stage(self, start: float, share: float) -> "Monitor":
        """For a part of the work, which reports its own progress from 0 to 1."""
        return replace(self, progress=lambda done: self.progress(start + share * done))


@dataclass(frozen=True)
class SampleRequest:
    """`variation` 1 is the writer's natural amount. `skill` runs from a rough imitation (0) to a tracing (1)."""

    kind: Kind = "genuine"
    seed: int = 0
    variation: float = 1.0
    skill: float = 0.5


@dataclass(frozen=True)
class Sample:
    """`sources` are positions in the training set's references."""

    signature: Signature
    sources: tuple[int, ...]


class Sampler(Protocol):
    """A trained generator. Safe to share between threads."""

    @property
    def kinds(self) -> tuple[Kind, ...]: ...

    def sample(self, request: SampleRequest, index: int) -> Sample:
        """The same request and index always give the same sample."""


class Generator(Protocol):
    def train(self, data: TrainingSet, options: Any, monitor: Monitor) -> Checkpoint:  # noqa: ANN401
        """`options` is the catalog entry's class. The manifest's `losses` maps each curve's name to its values."""

    def load(self, checkpoint: Checkpoint) -> Sampler: ...


@dataclass(frozen=True)
class Difference:
    """One way in which a probe departs from the references. `size` 1 is the edge of the writer's usual range."""

    aspect: Literal["shape", "proportions", "speed", "pressure", "strokes"]
    size: float
    text: str


@dataclass(frozen=True)
class Comparison:
    """`score` is the log-odds of genuine against skilled forgery, for this number of references."""

    score: float
    nearest: int
    differences: tuple[Difference, ...] = ()


class Template(Protocol):
    """One writer's references, prepared for comparing. Safe to share between threads."""

    def compare(self, probe: Signature) -> Comparison: ...

    def picture(self, probe: Signature) -> Pixels:
        """The probe aligned to its nearest reference, in RGB, with the differences marked."""


class Verifier(Protocol):
    def enroll(self, references: Sequence[Signature], learned: Checkpoint | None) -> Template:
        """`references` are distinct. `learned` is what `Learner.learn` gave, or None before any training."""


class Learner(Verifier, Protocol):
    """A verifier that learns something about the writer in the training job."""

    def learn(self, data: TrainingSet, sampler: Sampler, seed: int, monitor: Monitor) -> Checkpoint: ...

"""What every generator and verifier provides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Literal, Protocol, get_args

from pydantic import BaseModel, ConfigDict, Field

from paraph.errors import ModelError
from paraph.training.checkpoint import Checkpoint
from paraph.types import Kind, Pixels, Signature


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

    def __post_init__(self) -> None:
        rules = {
            "kind is genuine or forgery": self.kind in get_args(Kind),
            "seed is a whole number from 0": isinstance(self.seed, Integral) and self.seed >= 0,
            "variation runs from 0.1 to 3": 0.1 <= self.variation <= 3,
            "skill runs from 0 to 1": 0 <= self.skill <= 1,
        }
        for rule, kept in rules.items():
            if not kept:
                raise ModelError("invalid_option", f"The option {rule}.")


@dataclass(frozen=True)
class Generated:
    """`sources` are positions in the training set's references."""

    signature: Signature
    sources: tuple[int, ...]


class Sampler(Protocol):
    """A trained generator. Safe to share between threads."""

    @property
    def kinds(self) -> tuple[Kind, ...]: ...

    def sample(self, request: SampleRequest, index: int) -> Generated:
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
    """`score` is the log-odds of genuine against skilled forgery, for this number of references.

    `copied` means that the probe is a reference, warped, and `incomplete` that it lacks a part of them.
    """

    score: float
    nearest: int
    differences: tuple[Difference, ...] = ()
    copied: bool = False
    incomplete: bool = False


class Template(Protocol):
    """One writer's references, prepared for comparing. Safe to share between threads."""

    def compare(self, probe: Signature) -> Comparison: ...

    def picture(self, probe: Signature) -> Pixels:
        """The probe aligned to its nearest reference, in RGB, with the differences marked."""


class Matcher(Protocol):
    def enroll(self, references: Sequence[Signature], learned: Checkpoint | None) -> Template:
        """`references` are distinct. `learned` is what `Learner.learn` gave, or None before any training."""


class Learner(Matcher, Protocol):
    """A verifier that learns something about the writer in the training job."""

    def learn(self, data: TrainingSet, sampler: Sampler, seed: int, monitor: Monitor) -> Checkpoint: ...

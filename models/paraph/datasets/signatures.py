"""Single signatures, with a class each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, Literal

from paraph import catalog
from paraph.datasets.epochs import FreshDataset
from paraph.datasets.tensors import Shape
from paraph.errors import ModelError, naming
from paraph.ink.framing import Canvas
from paraph.io.corpus import Writer
from paraph.io.samples import Sample
from paraph.protocols import SampleRequest
from paraph.synthesizer import Synthesizer, writers_seed
from paraph.types import Kind


@dataclass(frozen=True)
class Slot:
    """A place in the dataset. `fill` gives its sample for a number that tells one use of the place from another."""

    writer: str
    kind: Kind
    fill: Callable[[int], Sample]


class SignatureDataset(FreshDataset[tuple[Any, int]]):
    """Items of `(tensor, class index)`: the writers' real signatures, and synthetic ones that are new in each epoch.

    A picture is channels x height x width, from 0 for black to 1 for paper. Pen data is 5 x length: x and y, centred
    and scaled to a radius of 1, seconds, pressure from 0 to 1, and 1 while the pen is down.

    Parameters
    ----------
    writers : sequence of Writer
        A generator is trained for each, now.
    n : int
        Synthetic samples of each kind, for each writer in each epoch. With 0 nothing is trained, as suits a test set.
    kinds : sequence of {"genuine", "forgery"}
    real : bool
        Whether the writers' real signatures of those kinds are items too.
    target : {"writer", "kind"}
        What a class stands for. With "writer", each writer's forgeries are a class of their own.
    canvas : (int, int), optional
        The pictures' height and width, by default 96 and 256. With it, pen data is inked.
    length : int, optional
        The points of pen data, by default 256.
    colour : bool
        Three channels and not one.
    transform : callable, optional
        Applied to each tensor.
    seed : int
        With the writer's name and the epoch, it decides every synthetic sample.
    model, variation, skill
        As for `Synthesizer`.

    Attributes
    ----------
    classes : list of str
        The genuine classes come first, in the writers' order, and then `"<writer>/forgery"`. With `target="kind"`
        they are "forgery" and "genuine".
    targets : list of int
        Each item's class.

    Examples
    --------
    >>> from torch.utils.data import DataLoader
    >>> from paraph.datasets import SignatureDataset
    >>> dataset = SignatureDataset(paraph.read_folder("app/examples/image"), n=10, canvas=(64, 160), seed=1)
    >>> len(dataset), dataset.classes
    (31, ['image', 'image/forgery'])
    >>> pictures, labels = next(iter(DataLoader(dataset, batch_size=8, shuffle=True)))
    >>> tuple(pictures.shape)
    (8, 1, 64, 160)
    """

    def __init__(
        self,
        writers: Sequence[Writer],
        n: int = 50,
        kinds: Sequence[Kind] = ("genuine", "forgery"),
        *,
        real: bool = True,
        target: Literal["writer", "kind"] = "writer",
        canvas: Canvas | None = None,
        length: int | None = None,
        colour: bool = False,
        transform: Callable[[Any], Any] | None = None,
        seed: int = 0,
        model: str = catalog.DEFAULT_MODEL,
        variation: float = 1.0,
        skill: float = 0.5,
    ) -> None:
        if target not in ("writer", "kind") or n < 0:
            raise ModelError("invalid_option", "The target is writer or kind, and n cannot be negative.")
        if len({writer.name for writer in writers}) < len(writers):
            raise ModelError("ambiguous_writers", "Two writers have the same name. Rename one.")
        requests = [SampleRequest(kind, seed, variation, skill) for kind in kinds]
        modalities = {sample.modality for writer in writers for sample in (*writer.genuine, *writer.forgeries)}
        self.seed, self.transform = seed, transform
        self._shape = Shape.choose(modalities, canvas, length, colour)
        self.slots: list[Slot] = []
        for writer in writers:
            self.slots += _real(writer, kinds) if real else []
            self.slots += _synthetic(writer, model, n, seed, requests) if n else []

        if target == "kind":
            self.classes, names = ["forgery", "genuine"], [str(slot.kind) for slot in self.slots]
        else:
            order: list[Kind] = [kind for kind in ("genuine", "forgery") if kind in kinds]
            self.classes = [_class_name(writer.name, kind) for kind in order for writer in writers]
            names = [_class_name(slot.writer, slot.kind) for slot in self.slots]
        numbers = {name: number for number, name in enumerate(self.classes)}
        self.targets = [numbers[name] for name in names]
        super().__init__(len(self.slots))

    def _item(self, position: int, epoch: int) -> tuple[Any, int]:
        return self._input(position, epoch), self.targets[position]

    def _input(self, position: int, use: int) -> Any:  # noqa: ANN401
        tensor = self._shape.tensor(self.slots[position].fill(use))
        return self.transform(tensor) if self.transform else tensor


def _class_name(writer: str, kind: Kind) -> str:
    return writer if kind == "genuine" else f"{writer}/forgery"


def _real(writer: Writer, kinds: Sequence[Kind]) -> Iterator[Slot]:
    for kind in kinds:
        for sample in writer.genuine if kind == "genuine" else writer.forgeries:
            yield Slot(writer.name, kind, partial(_same, sample))


def _synthetic(writer: Writer, model: str, n: int, seed: int, requests: Sequence[SampleRequest]) -> Iterator[Slot]:
    seed = writers_seed(writer.name, seed)
    with naming(f"Writer {writer.name}"):
        synthesizer = Synthesizer.fit(writer.genuine, forgeries=writer.forgeries, model=model, seed=seed)
    for request, index in product(requests, range(n)):
        yield Slot(writer.name, request.kind, partial(_fresh, synthesizer, replace(request, seed=seed), index, n))


def _same(sample: Sample, _use: int) -> Sample:
    return sample


def _fresh(synthesizer: Synthesizer, request: SampleRequest, index: int, n: int, use: int) -> Sample:
    return synthesizer.draw(request, use * n + index)

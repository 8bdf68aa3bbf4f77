"""Pairs and triplets, for models that learn a distance."""

from collections import defaultdict
from typing import Any, TypeVar

import numpy as np

from paraph.datasets.epochs import FreshDataset
from paraph.datasets.signatures import SignatureDataset
from paraph.errors import ModelError

Item = TypeVar("Item")


class _Tuples(FreshDataset[Item]):
    """There is an item for each genuine signature, its anchor, whose partners are drawn anew in each epoch."""

    def __init__(self, signatures: SignatureDataset, skilled: float = 0.5) -> None:
        self._signatures, self._skilled = signatures, skilled
        self._genuine: dict[str, list[int]] = defaultdict(list)
        self._forged: dict[str, list[int]] = defaultdict(list)
        for position, slot in enumerate(signatures.slots):
            (self._genuine if slot.kind == "genuine" else self._forged)[slot.writer].append(position)
        self._names = list(self._genuine)
        self._anchors = [position for own in self._genuine.values() if len(own) > 1 for position in own]
        if not 0 <= skilled <= 1:
            raise ModelError("invalid_option", "The share of skilled forgeries runs from 0 to 1.")
        if not self._anchors or (len(self._names) == 1 and not self._forged[self._names[0]]):
            problem = "Pairs and triplets need two genuine signatures of a writer, and a forgery or another writer."
            raise ModelError("corpus_too_small", problem)
        super().__init__(len(self._anchors))

    def _triplet(self, position: int, epoch: int) -> tuple[int, int, int]:
        """Positions of the anchor, a positive and a negative."""
        rng, anchor = np.random.default_rng([self._signatures.seed, epoch, position]), self._anchors[position]
        writer = self._signatures.slots[anchor].writer
        skilled = self._forged[writer] and (len(self._names) == 1 or rng.random() < self._skilled)
        others = self._forged[writer] if skilled else self._genuine[_another(self._names, writer, rng)]
        return anchor, _another(self._genuine[writer], anchor, rng), others[rng.integers(len(others))]

    def _inputs(self, epoch: int, *positions: int) -> tuple[Any, ...]:
        return tuple(self._signatures._input(position, epoch) for position in positions)


class PairDataset(_Tuples[tuple[Any, Any, int]]):
    """Items of `(genuine, other, label)`. The label is 1, half the time, if `other` is the writer's own too, else 0.

    Parameters
    ----------
    signatures : SignatureDataset
    skilled : float
        The share of the negatives that are forgeries of the same signature. The rest are other writers'.

    Examples
    --------
    >>> from paraph.datasets import PairDataset, SignatureDataset
    >>> first, second, label = PairDataset(SignatureDataset(paraph.read_folder("app/examples/pen"), length=100))[0]
    >>> tuple(second.shape), label
    ((5, 100), 1)
    """

    def _item(self, position: int, epoch: int) -> tuple[Any, Any, int]:
        anchor, positive, negative = self._triplet(position, epoch)
        label = (position + epoch + 1) % 2
        first, second = self._inputs(epoch, anchor, positive if label else negative)
        return first, second, label


class TripletDataset(_Tuples[tuple[Any, ...]]):
    """Items of `(anchor, positive, negative)`: two genuine signatures of a writer, and one that is not.

    Parameters
    ----------
    signatures : SignatureDataset
    skilled : float
        The share of the negatives that are forgeries of the same signature. The rest are other writers'.

    Examples
    --------
    >>> from paraph.datasets import SignatureDataset, TripletDataset
    >>> triplets = TripletDataset(SignatureDataset(paraph.read_folder("app/examples/pen"), length=100))
    >>> [tuple(each.shape) for each in triplets[0]]
    [(5, 100), (5, 100), (5, 100)]
    """

    def _item(self, position: int, epoch: int) -> tuple[Any, ...]:
        return self._inputs(epoch, *self._triplet(position, epoch))


def _another(choices: list[Item], taken: Item, rng: np.random.Generator) -> Item:
    """Any but `taken`, all equally likely."""
    choice = choices[rng.integers(len(choices) - 1)]
    return choices[-1] if choice == taken else choice

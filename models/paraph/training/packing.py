"""Whole signatures in a checkpoint."""

from collections.abc import Sequence

import numpy as np

from paraph.io import stored
from paraph.training.checkpoint import Checkpoint, Tensors
from paraph.types import Signature


def packed(signatures: Sequence[Signature]) -> Tensors:
    return {str(index): np.frombuffer(stored.dump(each), np.uint8) for index, each in enumerate(signatures)}


def unpacked(checkpoint: Checkpoint) -> list[Signature]:
    return [stored.load(checkpoint.tensors[str(index)].tobytes()) for index in range(len(checkpoint.tensors))]

"""Knowing the epoch, in whichever process an item is asked for."""

from typing import TypeVar

import torch
from torch.utils.data import Dataset

Item = TypeVar("Item")


class FreshDataset(Dataset[Item]):
    """Each item counts how often it was asked for, in memory that a loader's workers share.

    So a plain loop over a `DataLoader` gets new samples each time round, and the same ones with any number of workers.
    """

    def __init__(self, length: int) -> None:
        self._epochs = torch.zeros(length, dtype=torch.int64).share_memory_()

    def __len__(self) -> int:
        return len(self._epochs)

    def __getitem__(self, position: int) -> Item:
        position = range(len(self))[position]
        epoch = int(self._epochs[position])
        self._epochs[position] = epoch + 1
        return self._item(position, epoch)

    def set_epoch(self, epoch: int) -> None:
        """Make the next pass that of this epoch.

        Call it before each pass that must repeat exactly, if passes are cut short, resumed or shared between machines.

        Parameters
        ----------
        epoch : int
            From 0.

        Examples
        --------
        >>> dataset = paraph.datasets.SignatureDataset(paraph.read_folder("app/examples/pen"), real=False)
        >>> first = dataset[0][0]
        >>> dataset[0][0].equal(first)
        False
        >>> dataset.set_epoch(0)
        >>> dataset[0][0].equal(first)
        True
        """
        self._epochs.fill_(epoch)

    def _item(self, position: int, epoch: int) -> Item:
        raise NotImplementedError

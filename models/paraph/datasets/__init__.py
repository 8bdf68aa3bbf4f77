"""PyTorch datasets that make fresh synthetic samples in every epoch. Importing this loads torch."""

from paraph.datasets.signatures import SignatureDataset
from paraph.datasets.tuples import PairDataset, TripletDataset

__all__ = ["PairDataset", "SignatureDataset", "TripletDataset"]

"""Synthetic samples for a training loop."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from paraph_client.synthesis import Synthesis


class SyntheticDataset:
    """A map-style dataset of `(sample, class index)`, which PyTorch's `DataLoader` takes as it is.

    A sample is an RGB PIL image, as ImageFolder gives, or a native pen dict. The dataset holds the compressed
    samples and no connection or key, so it shuffles at no cost and goes to worker processes.
    """

    def __init__(
        self,
        batches: Iterable[Synthesis],
        *,
        target: Literal["kind", "writer"] = "kind",
        transform: Callable[[Any], Any] | None = None,
    ) -> None:
        labelled = [(batch.kind if target == "kind" else batch.writer_id, batch) for batch in batches]
        # Sorted names number the classes as ImageFolder does, and a kind's number is the same in every dataset.
        self.classes = ["forgery", "genuine"] if target == "kind" else sorted({name for name, _ in labelled})
        self.class_to_idx = {name: number for number, name in enumerate(self.classes)}
        self.samples = [sample for _, batch in labelled for sample in batch.samples]
        self.targets = [self.class_to_idx[name] for name, batch in labelled for _ in batch.samples]
        self.transform = transform

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, position: int) -> tuple[Any, int]:
        sample = self.samples[position]
        value = sample.to_pil().convert("RGB") if sample.image else sample.model_dump()["pen"] or sample.text
        return self.transform(value) if self.transform else value, self.targets[position]

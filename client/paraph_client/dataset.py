"""Synthetic samples for a training loop."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from PIL import Image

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
        labelled = [(_class_of(batch, target), batch) for batch in batches]
        # Sorted names number the classes as ImageFolder does, and a kind's number is the same in every dataset.
        # The forgeries come last, so a writer's number is the same with them and without.
        by_writer = sorted({(batch.kind == "forgery", name) for name, batch in labelled})
        self.classes = ["forgery", "genuine"] if target == "kind" else [name for _, name in by_writer]
        self.class_to_idx = {name: number for number, name in enumerate(self.classes)}
        self.samples = [sample for _, batch in labelled for sample in batch.samples]
        self.targets = [self.class_to_idx[name] for name, batch in labelled for _ in batch.samples]
        self.transform = transform

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, position: int) -> tuple[Any, int]:
        sample = self.samples[position]
        value = _on_white(sample.to_pil()) if sample.image else sample.model_dump()["pen"] or sample.text
        return self.transform(value) if self.transform else value, self.targets[position]


def _class_of(batch: Synthesis, target: Literal["kind", "writer"]) -> str:
    if target == "kind":
        return batch.kind
    return batch.writer_id if batch.kind == "genuine" else f"{batch.writer_id}/forgery"


def _on_white(image: Image.Image) -> Image.Image:
    """Dropping the alpha channel would leave the black that lies under transparent paper."""
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")

"""Synthetic samples, and saving them."""

import base64
import io
import json
import os
from pathlib import Path
from typing import Any

from PIL import Image
from pydantic import Field

from paraph_client.replies import Encoding, Kind, Modality, Reply


class SyntheticSample(Reply):
    """Holds one of `image` (a PNG in base64), `pen` and `text`. `sources` are ids of enrolled samples."""

    index: int
    kind: Kind
    seed: int
    sources: list[str]
    image: str | None = Field(default=None, repr=False)
    pen: dict[str, Any] | None = Field(default=None, repr=False)
    text: str | None = Field(default=None, repr=False)

    @property
    def data(self) -> bytes:
        """The sample as a file's content."""
        if self.image is not None:
            return base64.b64decode(self.image)
        return (self.text or json.dumps(self.pen, separators=(",", ":"))).encode()

    def to_pil(self) -> Image.Image:
        if self.image is None:
            raise ValueError('This sample is pen data. Ask for encoding="png" to get it as an image.')
        return Image.open(io.BytesIO(self.data))


class Synthesis(Reply):
    """The samples, and all that is needed to get the same ones again."""

    writer_id: str
    modality: Modality
    model: str
    checkpoint: str
    kind: Kind
    seed: int
    variation: float
    skill: float
    encoding: Encoding
    samples: list[SyntheticSample] = Field(repr=False)

    def save(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write `<kind>/00000.png` and so on, and `<kind>-manifest.json`. Never replaces a file."""
        extension = "json" if self.encoding == "signature_pad" else self.encoding
        names = [f"{self.kind}/{sample.index:05}.{extension}" for sample in self.samples]
        manifest = self.model_dump(mode="json", exclude={"samples": {"__all__": {"image", "pen", "text"}}})
        manifest["samples"] = [{"file": name} | row for name, row in zip(names, manifest["samples"], strict=True)]

        Path(folder, self.kind).mkdir(parents=True, exist_ok=True)
        with Path(folder, f"{self.kind}-manifest.json").open("x", encoding="utf-8") as text:
            json.dump(manifest, text, indent=2)
        for name, sample in zip(names, self.samples, strict=True):
            with Path(folder, name).open("xb") as file:
                file.write(sample.data)
        return [Path(folder, name) for name in names]

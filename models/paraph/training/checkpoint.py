"""What a training leaves behind: arrays and a JSON manifest, in one safetensors file."""

import json
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from paraph.errors import ModelError

Tensors = dict[str, NDArray[Any]]

_MANIFEST = "manifest.json"


@dataclass(frozen=True, eq=False)
class Checkpoint:
    tensors: Tensors = field(default_factory=dict)
    manifest: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def join(cls, parts: dict[str, "Checkpoint"], **manifest: object) -> Self:
        """Nest several checkpoints in one; `part` takes them out again."""
        tensors = {f"{name}/{key}": array for name, part in parts.items() for key, array in part.tensors.items()}
        return cls(tensors, manifest | {"parts": {name: part.manifest for name, part in parts.items()}})

    def part(self, name: str) -> "Checkpoint":
        prefix = f"{name}/"
        tensors = {key.removeprefix(prefix): array for key, array in self.tensors.items() if key.startswith(prefix)}
        return Checkpoint(tensors, self.manifest["parts"][name])

    def has_part(self, name: str) -> bool:
        return name in self.manifest.get("parts", {})

    def to_bytes(self) -> bytes:
        manifest = np.frombuffer(json.dumps(self.manifest, allow_nan=False).encode(), np.uint8)
        # safetensors writes an array's buffer as it lies in memory, whatever its strides.
        contiguous = {key: np.asarray(array, order="C") for key, array in self.tensors.items()}
        return safetensors.numpy.save(contiguous | {_MANIFEST: manifest})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        tensors = safetensors.numpy.load(data)
        manifest = json.loads(tensors.pop(_MANIFEST).tobytes())
        return cls(tensors, manifest)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Whole or not at all, and for its owner's eyes alone, since it holds signatures."""
        descriptor, draft = tempfile.mkstemp(dir=Path(path).parent, prefix=".paraph-")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(self.to_bytes())
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            return cls.from_bytes(Path(path).read_bytes())
        except (safetensors.SafetensorError, KeyError):
            raise ModelError("damaged_checkpoint", f"{path} is damaged, or was not saved by Paraph.") from None

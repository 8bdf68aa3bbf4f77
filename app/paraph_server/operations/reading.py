"""From an uploaded file to a signature."""

import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeVar

from paraph.errors import naming
from paraph.io import quality
from paraph.io.options import ReadOptions
from paraph.io.reading import read
from paraph.io.samples import Sample
from paraph.limits import MAX_FILE_BYTES, require_at_most
from paraph.types import PenSignature
from paraph_server.schemas.samples import Described, Quality

Decoded = TypeVar("Decoded")

# A large photo takes hundreds of megabytes while it is decoded, and a PDF many seconds. No tenant gets every turn.
_decoding = threading.Semaphore(3)
_decoding_for: defaultdict[str, threading.Semaphore] = defaultdict(lambda: threading.Semaphore(2))


@dataclass(frozen=True)
class Upload:
    """`place` is where it stood in the request, for a file with no name."""

    file: BinaryIO
    name: str | None
    place: str
    tenant: str

    def __str__(self) -> str:
        return self.name or self.place

    def data(self) -> bytes:
        with naming(self):
            require_at_most(self.file.seek(0, 2), MAX_FILE_BYTES, "bytes")
        self.file.seek(0)
        return self.file.read()

    def read(self, options: ReadOptions) -> Sample:
        return self.decode(lambda data: read(data, **vars(options)))

    def decode(self, decoder: Callable[[bytes], Decoded]) -> Decoded:
        with _decoding_for[self.tenant], _decoding:
            data = self.data()
            with naming(self):
                return decoder(data)


def describe(reading: Sample) -> Described:
    signature, found = reading.signature, quality.assess(reading.signature)
    extent: dict[str, Any]
    if isinstance(signature, PenSignature):
        extent = {"points": len(signature.x), "strokes": len(signature.starts)}
    else:
        extent = {"width": signature.pixels.shape[1], "height": signature.pixels.shape[0]}
    return Described(
        modality=signature.modality,
        format=reading.format,
        warnings=[*reading.warnings, *found.warnings],
        quality=Quality(complexity=found.complexity, warnings=found.warnings),
        **extent,
    )

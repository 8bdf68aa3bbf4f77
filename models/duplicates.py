"""Which of a writer's signatures are copies of one act of signing."""

from collections.abc import Sequence

from signatures.types import PenSignature, Signature


def originals(signatures: Sequence[Signature]) -> list[int]:
    """For each signature, the position of the first copy of it: its own, unless it is a duplicate."""
    first: dict[bytes, int] = {}
    contents = (
        s.x.tobytes() + s.y.tobytes() if isinstance(s, PenSignature) else s.pixels.tobytes() for s in signatures
    )
    return [first.setdefault(content, position) for position, content in enumerate(contents)]

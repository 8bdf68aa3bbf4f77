"""How many samples a writer may hold. Each label has room of its own, so that none can crowd out another."""

from collections.abc import Sequence

from paraph.limits import MAX_SAMPLES_PER_WRITER
from paraph_server.errors import Refusal
from paraph_server.limits import MAX_DECODED_BYTES_PER_WRITER, MAX_PENDING_PER_WRITER
from paraph_store.samples import StoredLabel, StoredSample

_NOUNS: dict[StoredLabel, str] = {"genuine": "references", "forgery": "known forgeries", "pending": "pending samples"}


def shortage(label: StoredLabel, sizes: Sequence[int]) -> str | None:
    """Why a writer cannot hold samples of these decoded sizes under one label."""
    most = MAX_PENDING_PER_WRITER if label == "pending" else MAX_SAMPLES_PER_WRITER
    if len(sizes) > most:
        return f"A writer may have {most} {_NOUNS[label]}."
    if sum(sizes) > MAX_DECODED_BYTES_PER_WRITER:
        limit = f"A writer's {_NOUNS[label]} may take {MAX_DECODED_BYTES_PER_WRITER >> 20} MiB once decoded."
        return f"{limit} Use fewer, or a lower resolution."
    return None


def require(label: StoredLabel, sizes: Sequence[int]) -> None:
    if cause := shortage(label, sizes):
        raise Refusal(422, "too_many_samples", cause)


def sizes_of(samples: Sequence[StoredSample]) -> list[int]:
    """Data of format 1 records no sizes."""
    return [sample.details.get("decoded_bytes", 0) for sample in samples]

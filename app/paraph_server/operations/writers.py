"""Finding a writer and its signatures, while other requests may be changing them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import Connection

from paraph.types import Modality, Signature
from paraph_server.errors import Refusal, not_found
from paraph_server.service import Service
from paraph_store import audit, samples, writers
from paraph_store.audit import Caller
from paraph_store.errors import DamagedError
from paraph_store.samples import StoredLabel, StoredSample
from paraph_store.writers import Writer

Result = TypeVar("Result")

_ATTEMPTS = 8


class ChangedError(Exception):
    """Another request changed the writer meanwhile, so the operation must start again."""


@dataclass(frozen=True)
class Enrolled:
    sample: StoredSample
    signature: Signature


def retrying(operation: Callable[[], Result]) -> Result:
    for _ in range(_ATTEMPTS):
        try:
            return operation()
        except ChangedError:
            continue
    raise Refusal(409, "writer_busy", "Other requests keep changing this writer. Try again.", retry_after=1)


def find(service: Service, caller: Caller, name: str) -> Writer:
    with service.database.read() as connection:
        writer = writers.find(connection, caller.tenant, name)
    if writer is None:
        raise not_found("writer", name)
    return writer


def lock(connection: Connection, writer: Writer) -> Writer:
    """The writer as it now is, held until the transaction ends."""
    locked = writers.lock(connection, writer.uid)
    if locked is None:
        raise not_found("writer", writer.name)
    return locked


def lock_unchanged(connection: Connection, writer: Writer) -> Writer:
    """As `lock`, provided that the samples are still those that the operation has seen."""
    locked = lock(connection, writer)
    if locked.revision != writer.revision:
        raise ChangedError
    return locked


def listed(service: Service, writer: Writer) -> list[StoredSample]:
    def load() -> list[StoredSample]:
        with service.database.read() as connection:
            return samples.of_writer(connection, writer.uid)

    return service.cache.get(writer, "samples", load)


def modalities(service: Service, writer: Writer) -> list[Modality]:
    """Those in which the writer has a reference."""
    return sorted({sample.modality for sample in listed(service, writer) if sample.label == "genuine"})


def require_modality(service: Service, writer: Writer, modality: Modality | None) -> list[Modality]:
    """The one named, or else all that the writer has."""
    present = modalities(service, writer)
    if not present:
        raise Refusal(409, "no_references", f"Writer {writer.name!r} has no genuine signature. Enrol one.")
    if modality and modality not in present:
        raise Refusal(422, "modality_missing", f"Writer {writer.name!r} has {present[0]} references only.")
    return [modality] if modality else present


def read(service: Service, writer: Writer, sample: StoredSample) -> Signature:
    try:
        return samples.read(service.store, writer, sample)
    except DamagedError:
        with service.database.read() as connection:
            if (writer.uid, writer.revision) not in writers.revisions(connection, [writer.uid]):
                raise ChangedError from None
        raise Refusal(500, "damaged_sample", f"Sample {sample.id} is damaged. Restore or delete it.") from None


def signatures(service: Service, writer: Writer, label: StoredLabel) -> list[Enrolled]:
    """Read afresh: they are large, and whatever is built from them is cached."""
    return [Enrolled(one, read(service, writer, one)) for one in listed(service, writer) if one.label == label]


def record_shown(service: Service, caller: Caller, writer: Writer, sample_ids: list[str], form: str) -> None:
    """Before anything that shows a stored signature leaves the service."""
    with service.database.write() as connection:
        audit.record(service.store, connection, caller, "read_sample", writer.name, samples=sample_ids, form=form)

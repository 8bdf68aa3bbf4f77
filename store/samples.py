"""Enrolled signatures."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any, Literal

from sqlalchemy import Connection, delete, insert, select

from signatures.stored import load
from signatures.types import Modality, Signature
from store import tables, vault
from store.core import Store
from store.writers import Writer

_rows = tables.samples


@dataclass(frozen=True)
class Sample:
    """`details` is what reading the upload found, such as its format and quality."""

    id: str
    writer_uid: str
    modality: Modality
    label: Literal["genuine", "forgery"]
    details: dict[str, Any]
    created_at: float

    @property
    def file(self) -> str:
        return f"sample-{self.id}"


def add(connection: Connection, samples: list[Sample]) -> None:
    if samples:
        connection.execute(insert(_rows), [asdict(sample) for sample in samples])


def of_writer(connection: Connection, writer_uid: str) -> list[Sample]:
    """Oldest first."""
    query = select(_rows).where(_rows.c.writer_uid == writer_uid).order_by(_rows.c.id)
    return [Sample(*row) for row in connection.execute(query)]


def count_references(connection: Connection, writer_uids: list[str]) -> defaultdict[str, Counter[Modality]]:
    query = select(_rows.c.writer_uid, _rows.c.modality).where(
        _rows.c.writer_uid.in_(writer_uids), _rows.c.label == "genuine"
    )
    counts: defaultdict[str, Counter[Modality]] = defaultdict(Counter)
    for writer_uid, modality in connection.execute(query):
        counts[writer_uid][modality] += 1
    return counts


def read(store: Store, writer: Writer, sample: Sample) -> Signature:
    return load(vault.read(store, writer, sample.file))


def remove(connection: Connection, sample: Sample) -> None:
    connection.execute(delete(_rows).where(_rows.c.id == sample.id))
    vault.discard(connection, sample.writer_uid, [sample.file])

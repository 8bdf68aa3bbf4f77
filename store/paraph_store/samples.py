"""Enrolled signatures."""

import time
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any, Literal

from sqlalchemy import Connection, delete, insert, select, update

from paraph.io.stored import load
from paraph.types import Modality, Signature
from paraph_store import tables, vault
from paraph_store.core import Store
from paraph_store.writers import Writer

# "pending" was offered as genuine. As a label of its own, it is left out by whatever asks for either of the others.
StoredLabel = Literal["genuine", "forgery", "pending"]

_rows = tables.samples


@dataclass(frozen=True)
class StoredSample:
    """`details` is what reading the upload found, such as its format and quality."""

    id: str
    writer_uid: str
    modality: Modality
    label: StoredLabel
    details: dict[str, Any]
    created_at: float

    @property
    def file(self) -> str:
        return tables.sample_file(self.id)


def add(connection: Connection, samples: list[StoredSample]) -> None:
    if samples:
        connection.execute(insert(_rows), [asdict(sample) for sample in samples])


def relabel(connection: Connection, sample: StoredSample, label: StoredLabel) -> None:
    """It counts as enrolled from now, so no earlier training passes for one that has seen it."""
    connection.execute(update(_rows).where(_rows.c.id == sample.id).values(label=label, created_at=time.time()))


def of_writer(connection: Connection, writer_uid: str) -> list[StoredSample]:
    """Oldest first."""
    query = select(_rows).where(_rows.c.writer_uid == writer_uid).order_by(_rows.c.id)
    return [StoredSample(*row) for row in connection.execute(query)]


def for_training(connection: Connection, writer_uid: str, modality: Modality) -> list[StoredSample]:
    return [one for one in of_writer(connection, writer_uid) if one.modality == modality and one.label != "pending"]


def count_references(connection: Connection, writer_uids: list[str]) -> defaultdict[str, Counter[Modality]]:
    query = select(_rows.c.writer_uid, _rows.c.modality).where(
        _rows.c.writer_uid.in_(writer_uids), _rows.c.label == "genuine"
    )
    counts: defaultdict[str, Counter[Modality]] = defaultdict(Counter)
    for writer_uid, modality in connection.execute(query):
        counts[writer_uid][modality] += 1
    return counts


def read(store: Store, writer: Writer, sample: StoredSample) -> Signature:
    return load(vault.read(store, writer, sample.file))


def remove(connection: Connection, sample: StoredSample) -> None:
    connection.execute(delete(_rows).where(_rows.c.id == sample.id))
    vault.discard(connection, sample.writer_uid, [sample.file])

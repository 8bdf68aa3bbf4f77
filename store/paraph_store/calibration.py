"""Thresholds that `paraph calibrate` has fitted. They apply to every tenant."""

from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, delete, insert, select

from paraph.types import Modality
from paraph_store.core import Store
from paraph_store.tables import calibrations

_SERIES = (calibrations.c.modality == bindparam("modality")) & (calibrations.c.verifier == bindparam("verifier"))
_NEAREST = (
    select(calibrations.c.accept, calibrations.c.reject)
    .where(_SERIES, calibrations.c.references <= bindparam("count"))
    .order_by(calibrations.c.references.desc())
)


def save(
    store: Store,
    modality: Modality,
    verifier: str,
    by_count: Mapping[int, tuple[float, float]],
    false_accept_rate: float,
) -> None:
    """`by_count` gives the accept and reject thresholds for each number of references."""
    series = {"modality": modality, "verifier": verifier}
    with store.database.write() as connection:
        connection.execute(delete(calibrations).where(_SERIES), series)
        for count, (accept, reject) in by_count.items():
            fitted = {"references": count, "accept": accept, "reject": reject, "false_accept_rate": false_accept_rate}
            connection.execute(insert(calibrations), series | fitted)


def clear(store: Store) -> None:
    with store.database.write() as connection:
        connection.execute(delete(calibrations))


def find(connection: Connection, modality: Modality, verifier: str, count: int) -> tuple[float, float] | None:
    """The accept and reject thresholds fitted for the most references up to `count`."""
    row = connection.execute(_NEAREST, {"modality": modality, "verifier": verifier, "count": count}).first()
    return (row.accept, row.reject) if row else None

"""Which lanes have a worker, so that a waiting job can say why it waits."""

import socket
import time
from collections import Counter
from collections.abc import Iterable

from sqlalchemy import Connection, delete, insert, select

from paraph_store.jobs import Lane
from paraph_store.tables import new_id, presence


def new_worker() -> str:
    return f"{socket.gethostname()}/{new_id()}"


def any_on_this_host(connection: Connection) -> bool:
    here = presence.c.id.startswith(f"{socket.gethostname()}/", autoescape=True)
    return connection.scalar(select(presence.c.id).where(here, presence.c.until > time.time())) is not None


def announce(connection: Connection, worker: str, lanes: Iterable[Lane], seconds: float) -> None:
    """With no lanes, this signs the worker off."""
    now = time.time()
    connection.execute(delete(presence).where((presence.c.id == worker) | (presence.c.until < now - 3600)))
    for lane in lanes:
        connection.execute(insert(presence), {"id": worker, "lane": lane, "until": now + seconds})


def rank(connection: Connection, worker: str, lane: Lane) -> int:
    """How many of the lane's workers sort before this one. Those of one host sort together."""
    alive = connection.scalars(select(presence.c.id).where(presence.c.lane == lane, presence.c.until > time.time()))
    return sum(other < worker for other in alive)


def count(connection: Connection) -> Counter[Lane]:
    return Counter(connection.scalars(select(presence.c.lane).where(presence.c.until > time.time())))

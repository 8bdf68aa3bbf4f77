"""How the API hands jobs over, in either way of running."""

from typing import Protocol

from paraph_store.core import Store
from paraph_store.jobs import Job
from paraph_workers.supervisor import Supervisor


class Dispatcher(Protocol):
    broker_reachable: bool | None

    def start(self) -> None: ...

    def submit(self, queued: list[Job]) -> None:
        """Call after the jobs are committed. Never waits and never fails: a job that is missed is found later."""

    def wake(self) -> None: ...

    def stop(self) -> None: ...


def dispatcher(store: Store) -> Dispatcher:
    if store.settings.broker_url is None:
        return Supervisor(store)
    from paraph_workers.broker import Publisher

    return Publisher(store)

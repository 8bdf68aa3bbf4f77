"""Celery over Redis. A message only says that a job waits, and may be lost or repeated: the jobs table is the truth."""

import logging
import os
from collections import deque
from collections.abc import Callable
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

from paraph_store import jobs
from paraph_store.core import Store
from paraph_store.errors import StoreError
from paraph_store.jobs import LANES, Job, Lane
from paraph_store.secret_files import read_password
from paraph_store.settings import Settings
from paraph_workers.periodic import Periodic

_TASK = "paraph.train"
_PUBLISH_TIMEOUT_SECONDS = 1
_CONSUME_TIMEOUT_SECONDS = 10
# Without them, kombu encrypts for whoever answers.
_CHECKED_TLS = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}

log = logging.getLogger(__name__)


def broker_url(settings: Settings) -> str:
    url = settings.broker_url.get_secret_value() if settings.broker_url else ""
    parts = urlsplit(url)
    if parts.scheme not in ("redis", "rediss"):
        raise StoreError("invalid_setting", "PARAPH_BROKER_URL must name a Redis server, as in redis://host:6379/0.")
    if parts.scheme == "rediss":
        parts = parts._replace(query=urlencode(_CHECKED_TLS | dict(parse_qsl(parts.query))))
    if settings.broker_password_file is None:
        return parts.geturl()
    password = quote(read_password(settings.broker_password_file), safe="")
    return parts._replace(netloc=f"{parts.username or ''}:{password}@{parts.netloc.rpartition('@')[2]}").geturl()


def _celery(settings: Settings, timeout: float) -> Celery:
    # Celery would let these, perhaps set for another project, override the broker given here.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    app = Celery("paraph", broker=broker_url(settings), fixups=[], set_as_current=False)
    app.conf.update(
        broker_transport_options={"socket_timeout": timeout, "socket_connect_timeout": timeout},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_publish_retry=False,
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_prefetch_multiplier=1,
    )
    return app


def _queue(lane: Lane) -> str:
    return f"paraph.{lane}"


def consume(settings: Settings, lane: Lane, holder: str, run: Callable[[], object]) -> None:
    """Be a Celery worker that runs one job at a time in this process.

    The supervisor and the heartbeat do what a prefork pool would: replace dead processes and end hung ones.
    """
    app = _celery(settings, _CONSUME_TIMEOUT_SECONDS)
    app.task(name=_TASK)(run)
    app.set_current()
    quiet = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    app.WorkController(hostname=holder, pool_cls="solo", concurrency=1, queues=[_queue(lane)], **quiet).start()


class Publisher(Periodic):
    """Publishes from a thread of its own, so that no request waits for the broker."""

    def __init__(self, store: Store) -> None:
        super().__init__("publisher", self._publish, store.settings.sweep_seconds)
        self._store = store
        self._app = _celery(store.settings, _PUBLISH_TIMEOUT_SECONDS)
        self._connection = self._app.connection_for_write(transport_options={"max_retries": 0})
        self._fresh: deque[Lane] = deque()
        self.broker_reachable: bool | None = True

    def submit(self, queued: list[Job]) -> None:
        self._fresh.extend(job.lane for job in queued)
        self.wake()

    def _publish(self) -> None:
        fresh = [self._fresh.popleft() for _ in range(len(self._fresh))]
        try:
            for lane in fresh:
                self._send(lane)
            self._replace_lost()
        except (OperationalError, RedisError, OSError) as error:
            if self.broker_reachable:
                log.warning("The broker is unreachable; jobs wait in the database", extra={"cause": str(error)})
            self.broker_reachable = False
            self._connection.collect()
            self._connection = self._connection.clone()
        else:
            self.broker_reachable = True

    def _replace_lost(self) -> None:
        """Top each queue up to one message a waiting job."""
        with self._store.database.read() as connection:
            counts = jobs.count_active(connection)
        for lane in LANES:
            messages = self._connection.default_channel.queue_declare(_queue(lane)).message_count
            for _ in range(0 if self._fresh else counts[lane, "queued"] - messages):
                self._send(lane)

    def _send(self, lane: Lane) -> None:
        self._app.send_task(_TASK, queue=_queue(lane), connection=self._connection, ignore_result=True)

"""A real service to time, and the ways of timing it."""

import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import httpx
import psutil

from benchmarks.speed import inputs
from paraph_client import Paraph
from tests.support.servers import Server

Item = TypeVar("Item")
Rows = Iterator[tuple[str, str]]


@dataclass(frozen=True)
class Service:
    server: Server
    client: Paraph
    http: httpx.Client
    ready_seconds: float

    @property
    def process(self) -> psutil.Process:
        return psutil.Process(self.server.process.pid)

    def enrol(self, writer: str, files: list[bytes], *, train: bool = False, **options: object) -> None:
        parts = [("files", (f"{number}", data)) for number, data in enumerate(files)]
        reply = self.http.post(f"/writers/{writer}/enroll", files=parts, params={"train": train} | options)
        for job in reply.json()["jobs"]:
            while job["status"] in ("queued", "running"):
                time.sleep(0.02)
                job = self.http.get(f"/jobs/{job['id']}").json()
            if job["status"] != "succeeded":
                raise RuntimeError(job)

    def verify(self, writer: str, probe: bytes, **options: object) -> None:
        self.http.post("/verify", data={"writer_id": writer}, files={"file": probe}, params=options)

    def download(self, path: str, **options: object) -> None:
        with self.http.stream("GET", path, params=options) as reply:
            for _ in reply.iter_raw():
                pass


@contextmanager
def service(**variables: str) -> Iterator[Service]:
    """With default settings, once its workers are warm."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        with Server(Path(folder), PARAPH_WORKER_NICENESS="", **variables) as server:
            ready = time.perf_counter() - start
            with server.client() as http, Paraph(server.url, server.key) as client:
                http.event_hooks["response"].append(httpx.Response.raise_for_status)
                running = Service(server, client, http, ready)
                for size in inputs.USUAL:
                    running.enrol("warm", inputs.files(size, 2), train=True)
                while psutil.cpu_percent(0.5) > 30 and time.perf_counter() - start < 60:
                    pass
                yield running


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median(work: Callable[[Item], object], items: Iterable[Item]) -> float:
    return statistics.median(seconds(lambda item=item: work(item)) for item in items)


def with_memory(process: psutil.Process, timed: Callable[[], float]) -> str:
    """The time that `timed` gives, and the most memory that the process held meanwhile."""
    peak, done = process.memory_info().rss, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.02):
            peak = max(peak, process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        taken = timed()
    finally:
        done.set()
        watcher.join()
    return f"{duration(taken)}, {megabytes(peak)}"


def duration(taken: float) -> str:
    return f"{1000 * taken:.3g} ms" if taken < 0.9995 else f"{taken:,.1f} s"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.0f} MB"

"""The service with many clients, beside a training, and with one or two workers."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from benchmarks.speed import inputs
from benchmarks.speed.harness import Rows, Service, duration, median, megabytes, seconds, service

_CLIENTS, _REQUESTS_EACH = 32, 20
_TRAINED_WRITERS = 24


def measure() -> Rows:
    with service() as api:
        for size in inputs.USUAL:
            api.enrol(size, inputs.files(size, 5), train=True)
        yield from _many_clients(api)
        yield from _beside_training(api)
    one, two = map(_writers_a_minute, (1, 2))
    yield "Writers trained a minute by one worker, and by two", f"{one:.0f}, {two:.0f} ({two / one:.2f}x)"


def _many_clients(api: Service) -> Rows:
    probes = {size: inputs.files(size, _REQUESTS_EACH, 100) for size in inputs.USUAL}
    waits, done = [], threading.Event()

    def client(number: int) -> None:
        size = inputs.USUAL[number % 2]
        for probe in probes[size]:
            api.verify(size, probe)
        api.download(f"/writers/{size}/synthesize", n=10)

    def watch() -> None:
        with api.server.client() as http:
            while not done.wait(0.05):
                waits.append(seconds(lambda: http.get("/health").raise_for_status()))

    with ThreadPoolExecutor(_CLIENTS + 1) as pool:
        watcher = pool.submit(watch)
        try:
            taken = seconds(lambda: list(pool.map(client, range(_CLIENTS))))
        finally:
            done.set()
        watcher.result()
    yield f"{_CLIENTS} clients, with no error", f"{_CLIENTS * (_REQUESTS_EACH + 1) / taken:.0f} requests a second"
    yield "`/health` meanwhile: median, slowest", f"{duration(float(np.median(waits)))}, {duration(max(waits))}"
    yield "API memory afterwards", megabytes(api.process.memory_info().rss)


def _beside_training(api: Service) -> Rows:
    def verify(first: int) -> list[float]:
        return [median(partial(api.verify, size), inputs.files(size, 31, first)) for size in inputs.USUAL]

    idle = verify(200)
    job = api.http.post("/writers/scan/train", params={"model": "dcgan"}).json()["jobs"][0]["id"]
    while (state := api.client.job(job)).progress == 0 and state.status in ("queued", "running"):
        time.sleep(0.1)
    for size, before, during in zip(inputs.USUAL, idle, verify(300), strict=True):
        yield f"verify, {size}: idle, and while `dcgan` trains", f"{duration(before)}, {duration(during)}"
    api.client.cancel(job)


def _writers_a_minute(workers: int) -> float:
    with service(PARAPH_WORKERS=str(workers)) as api:
        names = [f"writer-{number}" for number in range(_TRAINED_WRITERS)]
        for name in names:
            api.enrol(name, inputs.files("scan", 5))
        start = time.perf_counter()
        for job in [api.http.post(f"/writers/{name}/train").json()["jobs"][0]["id"] for name in names]:
            while api.client.job(job).status in ("queued", "running"):
                time.sleep(0.2)
        return 60 * len(names) / (time.perf_counter() - start)

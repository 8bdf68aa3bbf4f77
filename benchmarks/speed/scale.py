"""Whether cost stays flat as writers, issued samples and requests pile up."""

from functools import partial
from pathlib import Path

from benchmarks.speed import inputs
from benchmarks.speed.harness import Rows, Service, duration, median, megabytes, seconds, service, with_memory

_MANY = 10_000
_REQUESTS = 3600


def measure() -> Rows:
    with service() as api:
        for size in inputs.USUAL:
            before = _stored(api)
            api.enrol(size, inputs.files(size, 5), train=True)
            yield f"Files of one trained writer, {size}", f"{(_stored(api) - before) / 1e3:.0f} kB"
            api.download(f"/writers/{size}/synthesize", n=10)
        for first, last, probes in ((3, 10, 100), (10, _MANY, 200)):
            for number in range(first, last):
                api.enrol(f"writer-{number}", [inputs.file("100 points", 0)])
            yield f"verify, {last:,} writers: scan, tablet", _verify(api, probes)
            yield f"search, {last:,} writers", duration(median(api.download, ["/writers?search=r-7"] * 5))
        for size in inputs.USUAL:
            issue = partial(api.download, f"/writers/{size}/synthesize", n=_MANY, format="zip")
            yield f"{_MANY:,} samples as a ZIP, {size}", with_memory(api.process, partial(seconds, issue))
        yield f"verify, after {_MANY:,} issued samples: scan, tablet", _verify(api, 300)
        for done in (_REQUESTS, 2 * _REQUESTS):
            for number in range(_REQUESTS):
                size = inputs.USUAL[number % 2]
                api.verify(size, inputs.file(size, 400 + number % 100))
            yield f"API memory after {done:,} more verifications", megabytes(api.process.memory_info().rss)


def _verify(api: Service, first: int) -> str:
    times = (median(partial(api.verify, size), inputs.files(size, 41, first)) for size in inputs.USUAL)
    return ", ".join(map(duration, times))


def _stored(api: Service) -> int:
    """Samples and checkpoints lie in folders, and the database does not."""
    return sum(path.stat().st_size for path in Path(api.server.data_dir).glob("*/**/*") if path.is_file())

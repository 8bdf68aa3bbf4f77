"""Every route over HTTP, and the main ones through the client: median time and the API's peak memory."""

from collections.abc import Callable, Iterable
from functools import partial

from benchmarks.speed import inputs
from benchmarks.speed.harness import Item, Rows, Service, duration, median, service, with_memory


def measure() -> Rows:
    with service() as api:
        yield "Service ready", duration(api.ready_seconds)
        for number, size in enumerate((*inputs.IMAGES, *inputs.PENS)):
            for count in (1, 5, 40) if size in inputs.USUAL else (5,):
                yield from _main_routes(api, f"writer-{number}-{count}", size, count)
        yield from _other_routes(api)


def _timed(api: Service, work: Callable[[Item], object], items: Iterable[Item]) -> str:
    return with_memory(api.process, lambda: median(work, items))


def _main_routes(api: Service, writer: str, size: str, count: int) -> Rows:
    usual, what = size in inputs.USUAL, f"{size}, {count} references"
    references, probes = inputs.files(size, count), inputs.files(size, 31 if usual else 3, 100)
    synthesize = partial(api.download, f"/writers/{writer}/synthesize")
    yield f"enroll: {what}", _timed(api, partial(api.enrol, f"{writer}-untrained"), [references])
    yield f"enroll and train: {what}", _timed(api, partial(api.enrol, writer, train=True), [references])
    yield f"verify: {what}", _timed(api, partial(api.verify, writer), probes)
    yield f"synthesize 50: {what}", _timed(api, lambda seed: synthesize(seed=seed), range(3))
    if count != 5:
        return
    yield f"inspect: {size}", _timed(api, lambda probe: api.http.post("/inspect", files={"file": probe}), probes)
    if usual:
        fresh = inputs.files(size, 31, 200)
        yield f"client verify: {what}", _timed(api, partial(api.client.verify, writer), fresh)
        yield f"client synthesize 50: {what}", _timed(api, partial(api.client.synthesize, writer), [50] * 3)
        yield f"verify with a picture: {what}", _timed(api, partial(api.verify, writer, picture=True), probes[:5])
        for options in ({"n": 1}, {"kind": "forgery"}, {"format": "sheet"}, {"n": 1000, "format": "zip"}):
            yield f"synthesize {options}: {size}", _timed(api, lambda given: synthesize(**given), [options] * 3)


def _other_routes(api: Service) -> Rows:
    api.enrol("other", inputs.files("scan", 5), train=True)
    writer = api.http.get("/writers/other").json()
    sample = f"/writers/other/samples/{writer['samples'][0]['id']}"
    checkpoint = f"/writers/other/checkpoints/{writer['checkpoints'][0]['id']}"
    result = api.client.verify("other", inputs.file("scan", 100))
    paths = ["/", "/health", "/ready", "/metrics", "/me", "/models", "/audit", "/jobs", "/writers", "/writers/other"]
    paths += ["/writers/other/samples", "/writers/other/export", sample, f"{sample}/preview", checkpoint]
    for path in (*paths, f"{checkpoint}/sheet", f"/jobs/{writer['jobs'][0]['id']}", f"/verifications/{result.id}"):
        shown = "/".join("{id}" if len(part) == 32 or part == "other" else part for part in path.split("/"))
        yield f"GET {shown}", _timed(api, api.download, [path] * 5)
    yield "train", _timed(api, api.http.post, ["/writers/other/train?model=dcgan"])
    yield "cancel", _timed(api, api.client.cancel, [next(api.client.jobs("other")).id])
    yield "delete a sample", _timed(api, api.http.delete, [sample])
    yield "delete a writer", _timed(api, api.http.delete, ["/writers/other"])

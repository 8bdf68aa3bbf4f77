"""Replies that are files, streams or worth waiting for."""

import time
import zipfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from typing import TypeVar

import anyio
from fastapi import Response
from fastapi.responses import StreamingResponse

from paraph_server.errors import Refusal
from paraph_server.operations import views
from paraph_server.operations.trained import NotTrainedError
from paraph_server.service import Service
from paraph_store.audit import Caller
from paraph_store.jobs import ACTIVE

Result = TypeVar("Result")


async def once_trained(service: Service, attempt: Callable[[], Awaitable[Result]], wait: float) -> Result:
    """Wait for the training that the attempt needs, without holding a thread."""
    started = time.monotonic()
    while True:
        try:
            return await attempt()
        except NotTrainedError as needed:
            tenant, job_id = needed.job.tenant, needed.job.id
        while (job := await anyio.to_thread.run_sync(views.job, service, tenant, job_id)) and job.status in ACTIVE:
            waited = time.monotonic() - started
            if waited >= wait:
                state = job.note or f"It is {job.status}, at {job.progress:.0%}."
                detail = f"Model {job.model} is not trained yet; see job {job.id}. {state}"
                raise Refusal(409, "training_in_progress", detail, retry_after=min(job.seconds_left or 5, 60))
            await anyio.sleep(min(0.05 + waited / 20, 1, wait - waited))


async def streamed(
    service: Service, caller: Caller, pieces: Iterator[bytes], media_type: str, filename: str | None = None
) -> Response:
    """The first piece is made before the reply begins, so that its errors get a proper status."""

    def following() -> bytes | None:
        return next(pieces, None)

    async def body(piece: bytes | None) -> AsyncIterator[bytes]:
        while piece is not None:
            yield piece
            piece = await service.bulk(caller, following)

    headers = {"Content-Disposition": f'attachment; filename="{filename.replace(":", "_")}"'} if filename else {}
    return StreamingResponse(body(await service.bulk(caller, following)), headers=headers, media_type=media_type)


class _Pipe:
    """It cannot seek, so zipfile writes each member once, in order."""

    def __init__(self) -> None:
        self._written: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._written.append(data)
        return len(data)

    def flush(self) -> None: ...

    def close(self) -> None: ...

    def take(self) -> bytes:
        data, self._written = b"".join(self._written), []
        return data


def zipped(batches: Iterable[Iterable[tuple[str, bytes]]]) -> Iterator[bytes]:
    """One piece for each batch of named files. Members carry no date, so the same files give the same archive."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for batch in batches:
            for name, data in batch:
                member = zipfile.ZipInfo(name)
                member.external_attr = 0o100644 << 16
                archive.writestr(member, data, zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED, 1)
            yield pipe.take()
    yield pipe.take()

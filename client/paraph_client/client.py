"""The service's routes as methods."""

import math
import os
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO, Literal, Self, TypedDict, Unpack

import httpx

from paraph_client import replies
from paraph_client.dataset import SyntheticDataset
from paraph_client.errors import JobFailedError, ParaphError, RefusedError, WaitTimeoutError
from paraph_client.replies import Encoding, Job, JobStatus, Kind, Modality
from paraph_client.synthesis import Synthesis
from paraph_client.transport import Query, Transport, route
from paraph_client.uploads import SignatureInput, as_upload, as_uploads

DEFAULT_URL = "http://127.0.0.1:8000"

_SAMPLES_A_REQUEST = 100

FilePath = str | os.PathLike[str]


class ReadOptions(TypedDict, total=False):
    """What a file does not say itself. `page` counts from 1, and `crop` is x, y, width and height."""

    page: int | None
    crop: Sequence[float] | None
    y_up: bool | None
    time_unit: Literal["s", "ms", "us", "ns"] | None


class SampleOptions(TypedDict, total=False):
    """With no `seed`, the service draws one. `timeout` bounds the wait for a training, in seconds."""

    seed: int | None
    variation: float
    skill: float
    modality: Modality | None
    model: str | None
    checkpoint: str | None
    encoding: Encoding | None
    transparent: bool
    timeout: float | None


class Paraph:
    """A connection to one service. Safe to share between threads.

    `url` and `key` default to PARAPH_URL and PARAPH_API_KEY. `timeout` is for one request, in seconds.
    """

    def __init__(
        self, url: str | None = None, key: str | None = None, *, timeout: float = 120, retries: int = 4
    ) -> None:
        key = (key or os.environ.get("PARAPH_API_KEY", "")).strip()
        if not key:
            raise ParaphError("no_key", "No API key was given. Set PARAPH_API_KEY to the key that the service showed.")
        self._patience = min(20, int(timeout / 2))
        self._transport = Transport(url or os.environ.get("PARAPH_URL") or DEFAULT_URL, key, timeout, retries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.close()

    def inspect(self, signature: SignatureInput, **reading: Unpack[ReadOptions]) -> replies.Inspection:
        """Read a signature and judge its quality, storing nothing."""
        reply = self._transport.send("POST", "/inspect", _as_query(reading), files=[("file", as_upload(signature))])
        return replies.Inspection.model_validate_json(reply.content)

    def enroll(
        self,
        writer: str,
        signatures: SignatureInput | Iterable[SignatureInput],
        *,
        label: Kind = "genuine",
        train: bool = True,
        wait: bool = False,
        model: str | None = None,
        options: Query | None = None,
        idempotency_key: str | None = None,
        **reading: Unpack[ReadOptions],
    ) -> replies.Enrolment:
        """Store all the signatures, or none. Verification works at once; `wait` also waits for the training."""
        reply = self._transport.send(
            "POST",
            route("writers", writer, "enroll"),
            {**(options or {}), "label": label, "train": train, "model": model, **_as_query(reading)},
            files=[("files", upload) for upload in as_uploads(signatures)],
            idempotency_key=idempotency_key or uuid.uuid4().hex,
        )
        enrolment = replies.Enrolment.model_validate_json(reply.content)
        return enrolment.model_copy(update={"jobs": self.wait(enrolment.jobs)}) if wait else enrolment

    def train(
        self, writer: str, *, model: str | None = None, modality: Modality | None = None, options: Query | None = None
    ) -> list[Job]:
        query = {**(options or {}), "model": model, "modality": modality}
        reply = self._transport.send("POST", route("writers", writer, "train"), query, repeatable=False)
        return [Job.model_validate(job) for job in reply.json()["jobs"]]

    def wait(
        self,
        jobs: Iterable[Job | str],
        *,
        timeout: float | None = None,
        on_progress: Callable[[Job], None] | None = None,
    ) -> list[Job]:
        """Block until every job has succeeded. Raises JobFailedError or WaitTimeoutError."""
        deadline = _deadline(timeout)
        done = []
        for given in jobs:
            pause = 0.1
            while True:
                job = self.job(given if isinstance(given, str) else given.id)
                if on_progress:
                    on_progress(job)
                if job.finished:
                    break
                if time.monotonic() >= deadline:
                    raise WaitTimeoutError("timeout", f"Job {job.id} is still {job.status}. {job.note or ''}".strip())
                time.sleep(pause)
                pause = min(pause * 1.1, 1)
            if job.status != "succeeded":
                ending = f"failed: {job.error}" if job.status == "failed" else "was cancelled."
                raise JobFailedError(f"job_{job.status}", f"The {job.modality} training of {job.writer_id} {ending}")
            done.append(job)
        return done

    def synthesize(
        self,
        writer: str,
        n: int = 50,
        kind: Kind = "genuine",
        *,
        on_progress: Callable[[int], None] | None = None,
        **options: Unpack[SampleOptions],
    ) -> Synthesis:
        """Any number of samples from one checkpoint, once it is trained. `on_progress` gets the count so far."""
        reply = self._draw(writer, options, n=min(n, _SAMPLES_A_REQUEST), kind=kind)
        whole = Synthesis.model_validate_json(reply.content)
        same: SampleOptions = {**options, "seed": whole.seed, "checkpoint": whole.checkpoint}
        while True:
            have = len(whole.samples)
            if on_progress:
                on_progress(have)
            if have >= n:
                return whole
            reply = self._draw(writer, same, n=min(n - have, _SAMPLES_A_REQUEST), start=have, kind=kind)
            whole.samples.extend(Synthesis.model_validate_json(reply.content).samples)

    def download(
        self,
        writer: str,
        path: FilePath,
        n: int = 50,
        kind: Kind = "genuine",
        *,
        form: Literal["zip", "sheet"] = "zip",
        **options: Unpack[SampleOptions],
    ) -> Path:
        """Stream a ZIP of samples, or a contact sheet, to a new file."""
        return _to_new_file(path, lambda file: self._draw(writer, options, file, n=n, kind=kind, format=form))

    def dataset(
        self,
        writers: str | Iterable[str],
        n: int = 50,
        kinds: Kind | Sequence[Kind] = ("genuine", "forgery"),
        *,
        target: Literal["kind", "writer"] = "kind",
        transform: Callable[[Any], Any] | None = None,
        **options: Unpack[SampleOptions],
    ) -> SyntheticDataset:
        """`n` samples of each kind for each writer, as images unless `encoding` says otherwise."""
        chosen: SampleOptions = {"encoding": "png", **options}
        batches = [
            self.synthesize(writer, n, kind, **chosen)
            for writer in ([writers] if isinstance(writers, str) else writers)
            for kind in ([kinds] if isinstance(kinds, str) else kinds)
        ]
        return SyntheticDataset(batches, target=target, transform=transform)

    def verify(
        self,
        writer: str,
        signature: SignatureInput,
        *,
        operating_point: str | None = None,
        verifier: str | None = None,
        picture: bool = False,
        idempotency_key: str | None = None,
        **reading: Unpack[ReadOptions],
    ) -> replies.Verification:
        """An unreadable file raises RefusedError; it is never a rejection."""
        reply = self._transport.send(
            "POST",
            "/verify",
            {"operating_point": operating_point, "verifier": verifier, "picture": picture, **_as_query(reading)},
            files=[("file", as_upload(signature))],
            form={"writer_id": writer},
            idempotency_key=idempotency_key or uuid.uuid4().hex,
        )
        return replies.Verification.model_validate_json(reply.content)

    def reviews(self, writer: str | None = None) -> Iterator[replies.Review]:
        """What waits for a person, oldest first."""
        return map(replies.Review.model_validate, self._items("/reviews", writer_id=writer))

    def settle(self, review: str, outcome: Kind, *, learn: bool = False) -> replies.Review:
        """Make a pending sample a reference, or erase it as a forgery. `learn` keeps it as a known forgery."""
        form = {"outcome": outcome, "learn": str(learn).lower()}
        reply = self._transport.send("POST", route("reviews", review), form=form)
        return replies.Review.model_validate_json(reply.content)

    def writers(self, search: str | None = None) -> Iterator[replies.WriterSummary]:
        return map(replies.WriterSummary.model_validate, self._items("/writers", search=search))

    def writer(self, writer: str) -> replies.Writer:
        return replies.Writer.model_validate(self._get("writers", writer))

    def report(self, writer: str, checkpoint: str) -> replies.Report:
        return replies.Report.model_validate(self._get("writers", writer, "checkpoints", checkpoint))

    def export(self, writer: str, path: FilePath) -> Path:
        """Stream a ZIP of all that is held about the writer to a new file."""
        address = route("writers", writer, "export")
        return _to_new_file(path, lambda file: self._transport.send("GET", address, into=file))

    def delete_writer(self, writer: str) -> None:
        self._transport.send("DELETE", route("writers", writer))

    def delete_sample(self, writer: str, sample: str) -> None:
        self._transport.send("DELETE", route("writers", writer, "samples", sample))

    def jobs(self, writer: str | None = None, status: JobStatus | None = None) -> Iterator[Job]:
        """Newest first."""
        return map(Job.model_validate, self._items("/jobs", writer_id=writer, status=status))

    def job(self, job: str) -> Job:
        return Job.model_validate(self._get("jobs", job))

    def cancel(self, job: str) -> Job:
        return Job.model_validate_json(self._transport.send("POST", route("jobs", job, "cancel")).content)

    def _get(self, *segments: str) -> object:
        return self._transport.send("GET", route(*segments)).json()

    def _items(self, path: str, **filters: str | None) -> Iterator[object]:
        cursor = None
        while True:
            page = self._transport.send("GET", path, {**filters, "limit": 200, "cursor": cursor}).json()
            yield from page["items"]
            if not (cursor := page["next"]):
                return

    def _draw(
        self, writer: str, options: SampleOptions, into: BinaryIO | None = None, **query: str | int
    ) -> httpx.Response:
        asked: dict[str, Any] = {**options, **query}
        deadline = _deadline(asked.pop("timeout", None))
        while True:
            asked["wait"] = int(max(0, min(self._patience, deadline - time.monotonic())))
            try:
                return self._transport.send("GET", route("writers", writer, "synthesize"), asked, into=into)
            except RefusedError as refusal:
                if refusal.code != "training_in_progress":
                    raise
                if time.monotonic() >= deadline:
                    raise WaitTimeoutError("timeout", refusal.message) from refusal
                time.sleep(0.25)


def _deadline(timeout: float | None) -> float:
    return math.inf if timeout is None else time.monotonic() + timeout


def _as_query(reading: ReadOptions) -> Query:
    crop = reading.get("crop")
    rest: dict[str, Any] = {**reading}
    return rest | {"crop": ",".join(map(str, crop)) if crop else None}


def _to_new_file(path: FilePath, fill: Callable[[BinaryIO], object]) -> Path:
    target = Path(path)
    with target.open("xb") as file:
        try:
            fill(file)
        except BaseException:
            file.close()
            target.unlink()
            raise
    return target

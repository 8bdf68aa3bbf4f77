"""Running one job. The local runner and the Celery task both call `run_next`."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from paraph import Synthesizer
from paraph.errors import ModelError
from paraph.training.checkpoint import Checkpoint
from paraph.training.devices import choose_device
from paraph.types import Signature
from paraph.verification.duplicates import distinct
from paraph_store import checkpoints, jobs, leases, samples, storage, vault, writers
from paraph_store.checkpoints import StoredCheckpoint
from paraph_store.core import Store
from paraph_store.errors import OUTAGES, DamagedError, describe_outage
from paraph_store.jobs import Job, Lane
from paraph_store.leases import LeaseLostError
from paraph_store.samples import StoredSample
from paraph_store.tables import new_id
from paraph_store.writers import Writer
from paraph_workers.heartbeat import Heartbeat

Result = TypeVar("Result")

_LEASES_OF_PATIENCE = 3

log = logging.getLogger(__name__)


def run_next(store: Store, lane: Lane, holder: str, turn: int = 0) -> bool:
    """Run the job whose turn it is. False if none waits."""
    while True:
        with store.database.read() as connection:
            job_id = leases.next_in_line(connection, lane)
        if job_id is None:
            return False
        # Without the files the job could only fail, so it goes on waiting.
        storage.require(store)
        if run_job(store, job_id, holder, turn):
            return True


def run_job(store: Store, job_id: str, holder: str, turn: int = 0) -> bool:
    """False, with nothing done, unless the job was waiting. `turn` spreads the processes over the GPUs."""
    with store.database.write() as connection:
        job = leases.claim(connection, job_id, holder, store.settings.lease_seconds)
        writer = job and writers.get(connection, job.writer_uid)
        if not job or not writer:
            return False
        given = samples.for_training(connection, writer.uid, job.modality)
    about = {"job": job.id, "attempt": job.attempts, "model": job.model, "modality": job.modality}
    log.info("Job started", extra=about)
    started, attempt = time.monotonic(), _Attempt(store, job, writer)
    attempt.heartbeat.start()
    try:
        attempt.run(given, choose_device(store.settings.device, turn))
        log.info("Job succeeded", extra=about | {"seconds": round(time.monotonic() - started, 2)})
    except LeaseLostError:
        log.info("Job stopped", extra=about)
    except ModelError as error:
        log.warning("Job refused", extra=about | {"code": error.code})
        attempt.fail(error.message, permanent=True)
    except Exception as error:
        log.exception("Job failed", extra=about)
        crash = f"The training crashed with {type(error).__name__}; the worker's log has the traceback."
        attempt.fail(describe_outage(error) if isinstance(error, OUTAGES) else crash)
    finally:
        attempt.heartbeat.stop()
        vault.purge_now(store, writer.uid)
    return True


class _Attempt:
    def __init__(self, store: Store, job: Job, writer: Writer) -> None:
        self.store, self.job, self.writer = store, job, writer
        self.heartbeat = Heartbeat(store, job)

    def run(self, given: list[StoredSample], device: str) -> None:
        log.info("Job placed", extra={"job": self.job.id, "device": device})
        signatures = {sample.id: self._patiently(partial(self._read, sample)) for sample in given}
        genuine = [sample.id for sample in given if sample.label == "genuine"]
        references = [genuine[first] for first in distinct([signatures[i] for i in genuine])]
        forgeries = [sample.id for sample in given if sample.label == "forgery"]
        used = references + forgeries
        trained = Synthesizer.fit(
            [signatures[i] for i in references],
            forgeries=[signatures[i] for i in forgeries],
            model=self.job.model,
            device=device,
            progress=self.heartbeat.progress,
            save_state=partial(self._save_state, used),
            resume=self._patiently(partial(self._saved_state, used)),
            **self.job.options,
        ).checkpoint.to_bytes()
        self._patiently(partial(self._publish, trained, references, forgeries))

    def fail(self, error: str, *, permanent: bool = False) -> None:
        with suppress(LeaseLostError), self.store.database.write() as connection:
            leases.fail(connection, leases.hold(connection, self.job), error, permanent=permanent)

    def _read(self, sample: StoredSample) -> Signature:
        try:
            return samples.read(self.store, self.writer, sample)
        except DamagedError:
            cause = f"Sample {sample.id} is damaged. Restore or delete it."
            raise ModelError("damaged_sample", cause) from None

    def _saved_state(self, used: list[str]) -> Checkpoint | None:
        """What an earlier attempt left, unless it is damaged or the samples have changed since."""
        if self.job.resume_file is None:
            return None
        try:
            saved = Checkpoint.from_bytes(vault.read(self.store, self.writer, self.job.resume_file))
        except DamagedError:
            log.warning("The saved state is damaged, so the training starts again", extra={"job": self.job.id})
            return None
        if saved.manifest["samples"] != used:
            return None
        log.info("Job resumed", extra={"job": self.job.id})
        return saved.part("state")

    def _save_state(self, used: list[str], state: Checkpoint) -> None:
        name, data = f"resume-{new_id()}", Checkpoint.join({"state": state}, samples=used).to_bytes()
        try:
            with vault.staged(self.store, self.writer, {name: data}) as keep, self.store.database.write() as connection:
                jobs.change(connection, leases.hold(connection, self.job), resume_file=name)
                keep(connection)
        except OUTAGES as outage:
            log.warning("The training goes on unsaved", extra={"job": self.job.id, "cause": str(outage)})

    def _publish(self, data: bytes, references: list[str], forgeries: list[str]) -> None:
        job, store = self.job, self.store
        made_from = (job.writer_uid, job.modality, job.model, job.options, references, forgeries, job.id)
        checkpoint = StoredCheckpoint(new_id(), *made_from, size=len(data), created_at=time.time())
        with vault.staged(store, self.writer, {checkpoint.file: data}) as keep, store.database.write() as connection:
            writers.lock(connection, job.writer_uid)
            held = leases.hold(connection, job)
            keep(connection)
            checkpoints.add(connection, checkpoint, store.settings.kept_checkpoints)
            jobs.end(connection, held, "succeeded", progress=1, error=None, checkpoint_id=checkpoint.id)

    def _patiently(self, step: Callable[[], Result]) -> Result:
        """A short outage should not cost a finished training."""
        settings = self.store.settings
        deadline = time.monotonic() + _LEASES_OF_PATIENCE * settings.lease_seconds
        while True:
            try:
                return step()
            except OUTAGES:
                if time.monotonic() > deadline:
                    raise
            time.sleep(settings.sweep_seconds)
            self.heartbeat.progress(0)

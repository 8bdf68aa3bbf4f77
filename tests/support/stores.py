"""A store opened in the test's own process."""

import time

from paraph.invented import InventedWriter
from paraph.io import stored
from paraph_store import jobs, samples, vault, writers
from paraph_store.core import open_store
from paraph_store.samples import StoredSample
from paraph_store.tables import new_id
from tests.support.servers import settings_from


def new_store(folder, **settings):
    return open_store(settings_from({"data_dir": folder} | settings))


def queued_job(store, model="classic", modality="pen", tenant="tenant", **options):
    """A writer with one sample, and a job that no worker will take by itself."""
    writer = writers.draft(store, tenant, new_id())
    sample = StoredSample(new_id(), writer.uid, modality, "genuine", {}, time.time())
    signature = InventedWriter(1).sign(0) if modality == "pen" else InventedWriter(1).sign_image(0)
    with (
        vault.staged(store, writer, {sample.file: stored.dump(signature)}) as keep,
        store.database.write() as connection,
    ):
        writers.add(connection, writer)
        keep(connection)
        samples.add(connection, [sample])
        return jobs.enqueue(connection, writer, modality, model, options, "quick")


def now(store, job):
    with store.database.read() as connection:
        return jobs.find(connection, job.tenant, job.id)


def file_names(store):
    return sorted(file.name.split("-")[0] for file in (store.settings.data_dir / "files").glob("*/*/*"))

"""Settling what waits for a person."""

from paraph.types import Kind
from paraph_server.errors import Refusal, not_found
from paraph_server.operations import admission, room, views, writers
from paraph_server.operations.writers import ChangedError, Enrolled
from paraph_server.schemas.reviews import Review, Settlement
from paraph_server.service import Service
from paraph_store import audit, reviews, samples, vault
from paraph_store import writers as stored_writers
from paraph_store.audit import Caller
from paraph_store.reviews import StoredReview
from paraph_store.samples import StoredSample
from paraph_store.writers import Writer


def find(service: Service, caller: Caller, review_id: str) -> StoredReview:
    with service.database.read() as connection:
        item = reviews.find(connection, caller.tenant, review_id)
    if item is None:
        raise not_found("review", review_id)
    return item


def settle(service: Service, caller: Caller, review_id: str, settlement: Settlement) -> Review:
    """Each settlement advances the writer's revision, so of two at once, the second starts again and sees the first."""

    def attempt() -> StoredReview:
        item = find(service, caller, review_id)
        if item.outcome:
            return item
        writer = writers.find(service, caller, item.writer_name)
        pending = (one for one in writers.listed(service, writer) if (one.id, one.label) == (item.id, "pending"))
        if (sample := next(pending, None)) is None:
            raise ChangedError
        if settlement.outcome == "genuine":
            _approve(service, caller, writer, sample)
        else:
            _turn_down(service, caller, writer, sample, keep=settlement.learn)
        return find(service, caller, review_id)

    settled = writers.retrying(attempt)
    if settled.outcome != settlement.outcome:
        raise Refusal(409, "already_settled", f"This has already been settled as {settled.outcome}.")
    return views.review(settled)


def _approve(service: Service, caller: Caller, writer: Writer, sample: StoredSample) -> None:
    _require_room(service, writer, sample, "genuine")
    waiting = writers.signatures(service, writer, "pending")
    following: list[Enrolled] = []
    if len(waiting) > 1:
        approved = [one for one in waiting if one.sample.id == sample.id]
        following = admission.followers(service, writers.signatures(service, writer, "genuine"), approved, waiting)
    with service.database.write() as connection:
        locked = writers.lock_unchanged(connection, writer)
        plans = admission.promote(service, connection, caller, locked, [sample], [one.sample for one in following])
        stored_writers.advance(connection, locked, gained_references=True)
        queued = [plan.enqueue(connection, locked) for plan in plans]
    service.dispatcher.submit(queued)


def _turn_down(service: Service, caller: Caller, writer: Writer, sample: StoredSample, *, keep: bool) -> None:
    if keep:
        _require_room(service, writer, sample, "forgery")
    with service.database.write() as connection:
        locked = writers.lock_unchanged(connection, writer)
        if keep:
            samples.relabel(connection, sample, "forgery")
        else:
            samples.remove(connection, sample)
        reviews.settle(connection, sample.id, "forgery", caller.key.id)
        stored_writers.advance(connection, locked)
        said = {"sample": sample.id, "outcome": "forgery", "learn": keep}
        audit.record(service.store, connection, caller, "review", writer.name, **said)
    vault.purge_now(service.store, writer.uid)


def _require_room(service: Service, writer: Writer, sample: StoredSample, label: Kind) -> None:
    alike = [one for one in writers.listed(service, writer) if one.label == label]
    room.require(label, room.sizes_of([*alike, sample]))

"""Which signatures become references: those that verification would accept, and those that a person vouches for."""

from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import Connection

from paraph import Verdict, Verifier
from paraph.verification.duplicates import distinct
from paraph_server.operations import room
from paraph_server.operations.comparing import compare
from paraph_server.operations.training import Plan
from paraph_server.operations.writers import Enrolled
from paraph_server.service import Service
from paraph_store import audit, reviews, samples
from paraph_store.audit import Caller
from paraph_store.samples import StoredSample
from paraph_store.writers import Writer


def verdicts(service: Service, references: Sequence[Enrolled], candidates: Sequence[Enrolled]) -> dict[str, Verdict]:
    """By sample id. Empty if there are no references."""
    if not references or not candidates:
        return {}
    verifier = Verifier([one.signature for one in references], modality=candidates[0].signature.modality)
    return {one.sample.id: compare(service, verifier, one.signature) for one in candidates}


def accepted(candidates: Sequence[Enrolled], found: dict[str, Verdict]) -> list[Enrolled]:
    """Of several copies of one signature, only the first."""
    # A reference is stored as it came, so one that had to be turned would not lie as the others do.
    straight = {
        name for name, verdict in found.items() if verdict and all(note.code != "turned" for note in verdict.notes)
    }
    passed = [one for one in candidates if one.sample.id in straight]
    return [passed[first] for first in distinct([one.signature for one in passed])]


def followers(
    service: Service, references: Sequence[Enrolled], joining: Sequence[Enrolled], waiting: Sequence[Enrolled]
) -> list[Enrolled]:
    """Those of `waiting` that are accepted once `joining` are references, and those that they bring in in turn."""
    grown, latest = [*references, *joining], joining
    while latest:
        gained, members = {one.signature.modality for one in latest}, {one.sample.id for one in grown}
        candidates = [one for one in waiting if one.signature.modality in gained and one.sample.id not in members]
        latest = []
        for one in accepted(candidates, verdicts(service, grown, candidates)):
            if not room.shortage("genuine", room.sizes_of([each.sample for each in (*grown, one)])):
                grown.append(one)
                latest.append(one)
    return grown[len(references) + len(joining) :]


def hold(
    connection: Connection,
    caller: Caller,
    locked: Writer,
    sample: StoredSample,
    verdict: Verdict | None,
    plan: Plan | None,
) -> None:
    """Queue a pending sample for review. `plan` is the training that its enrolment asked for."""
    found: dict[str, object] = {"score": None, "flags": [], "reasons": ["The writer has no references."]}
    if verdict is not None:
        reasons = [*(one.text for one in verdict.differences), *(one.text for one in verdict.notes)]
        found = {"score": verdict.score, "flags": list(verdict.flags), "reasons": reasons}
    asked = {"modality": sample.modality, "sent_by": caller.key.id, "training": plan and asdict(plan)}
    reviews.add_enrolment(connection, locked, sample.id, found | asked)


def promote(
    service: Service,
    connection: Connection,
    caller: Caller,
    locked: Writer,
    vouched: Sequence[StoredSample],
    following: Sequence[StoredSample],
) -> list[Plan]:
    """Make pending samples references. Gives the trainings that their enrolments asked for, one a model."""
    if not vouched and not following:
        return []
    asked = {item.id: item.details["training"] for item in reviews.waiting(connection, locked.tenant, locked.name)}
    plans = {}
    for sample in sorted((*vouched, *following), key=lambda one: one.id):
        by_a_person = sample in vouched
        samples.relabel(connection, sample, "genuine")
        reviews.settle(connection, sample.id, "genuine", caller.key.id if by_a_person else None)
        action = "review" if by_a_person else "promote"
        audit.record(service.store, connection, caller, action, locked.name, sample=sample.id, outcome="genuine")
        if asked[sample.id]:
            plan = Plan(**asked[sample.id])
            plans[plan.modality, plan.model] = plan
    return list(plans.values())

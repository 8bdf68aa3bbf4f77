from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from paraph.types import Modality
from paraph_server.http import options
from paraph_server.http.access import Admin, AnyCaller, MayEnroll, TheService
from paraph_server.http.openapi import file_reply, options_body, signature_body
from paraph_server.http.parameters import IdempotencyKey, Limit, ReadQuery, TrainingQuery, WriterId, page_of
from paraph_server.http.problems import BODY_STATUSES, documented
from paraph_server.http.replies import streamed, zipped
from paraph_server.http.uploads import body_of
from paraph_server.operations import erasure, views
from paraph_server.operations.enrolment import EnrolRequest, enrol
from paraph_server.operations.training import retrain
from paraph_server.operations.writers import find
from paraph_server.schemas.common import WRITER_ID_PATTERN, Page
from paraph_server.schemas.samples import Label
from paraph_server.schemas.writers import Enrolment, Training, Writer, WriterSummary
from paraph_store import samples, writers

router = APIRouter(prefix="/writers", tags=["Writers"])


class EnrolQuery(ReadQuery, TrainingQuery):
    train: bool = Field(True, description="False only stores the samples, which is enough to verify.")
    label: Label = Field("genuine", description="Known forgeries are used in training, never as references.")


class RetrainQuery(TrainingQuery):
    modality: Modality | None = Field(None, description="By default, each one that the writer has.")


@router.post(
    "/{writer_id}/enroll",
    status_code=202,
    openapi_extra=signature_body(several=True),
    responses=documented(409, *BODY_STATUSES),
)
async def enroll(
    caller: MayEnroll,
    service: TheService,
    request: Request,
    writer_id: WriterId,
    _: Annotated[EnrolQuery, Query()],
    idempotency_key: IdempotencyKey = None,
) -> Enrolment:
    """Add signatures to a writer, new or not, and queue a training for each modality among them.

    All are stored, or none. Verification works as soon as this returns.
    Unless the key is an admin's, a signature joins a writer's references only if verification would accept it.
    A doubtful one is stored as pending, for `/reviews`, and one that would be rejected is refused.
    """
    async with body_of(service, caller, request, "files") as body:
        asked = options.parsed(EnrolQuery, body.options)
        enrolment = EnrolRequest(
            caller=caller,
            writer_id=writer_id,
            uploads=body.uploads,
            read_options=asked.read_options(),
            label=asked.label,
            train=asked.train,
            model=asked.model,
            options=asked.training_options(),
            idempotency_key=idempotency_key,
            line=options.request_line(request, body.options),
        )
        return await service.enrolling(caller, enrol, service, enrolment)


@router.post(
    "/{writer_id}/train", status_code=202, openapi_extra=options_body(), responses=documented(409, *BODY_STATUSES)
)
async def train(
    caller: MayEnroll, service: TheService, request: Request, writer_id: WriterId, _: Annotated[RetrainQuery, Query()]
) -> Training:
    """Train again, or train another model. The last checkpoint serves until the new one is complete."""
    async with body_of(service, caller, request, None) as body:
        asked = options.parsed(RetrainQuery, body.options)
    return await service.enrolling(
        caller, retrain, service, caller, writer_id, asked.modality, asked.model, asked.training_options()
    )


@router.get("")
def list_writers(
    caller: AnyCaller,
    service: TheService,
    search: Annotated[str | None, Query(max_length=128, description="Part of an id, in any case.")] = None,
    limit: Limit = 50,
    cursor: Annotated[str | None, Query(pattern=WRITER_ID_PATTERN, description="The previous page's `next`.")] = None,
) -> Page[WriterSummary]:
    """Writers, by id."""
    if search and not search.isprintable():
        return Page(items=[], next=None)
    with service.database.read() as connection:
        found = writers.search(connection, caller.tenant, search, cursor, limit + 1)
        counts = samples.count_references(connection, [writer.uid for writer in found])
    summaries = [
        WriterSummary.model_validate({"id": one.name, "references": counts[one.uid], "created_at": one.created_at})
        for one in found
    ]
    return page_of(summaries, limit, lambda summary: summary.id)


@router.get("/{writer_id}")
def get_writer(caller: AnyCaller, service: TheService, writer_id: WriterId) -> Writer:
    """A writer's samples, checkpoints and latest jobs."""
    return views.writer(service, find(service, caller, writer_id))


@router.delete("/{writer_id}", status_code=204)
def delete_writer(caller: Admin, service: TheService, writer_id: WriterId) -> None:
    """Erase the writer's samples, checkpoints, fingerprints, jobs and results. Only the audit log remains."""
    erasure.delete_writer(service, caller, writer_id)


@router.get("/{writer_id}/export", response_class=Response, responses=file_reply("application/zip"))
async def export_writer(caller: Admin, service: TheService, writer_id: WriterId) -> Response:
    """The writer's samples, checkpoints, results and audit events, as a ZIP."""
    files = erasure.export(service, caller, writer_id)
    return await streamed(service, caller, zipped(files), "application/zip", f"{writer_id}.zip")

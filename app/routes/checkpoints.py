from fastapi import APIRouter, Response

from app.http.access import AnyCaller, Synthesizer, TheService
from app.http.openapi import file_reply
from app.http.parameters import Id, WriterId
from app.operations import trained, views, writers
from app.operations.synthesis import source
from app.schemas.checkpoints import CheckpointReport
from models.protocols import SampleRequest
from models.report import read_report

router = APIRouter(prefix="/writers/{writer_id}/checkpoints/{checkpoint_id}", tags=["Synthesis"])

_PICTURED = range(12)


@router.get("")
def get_checkpoint(caller: AnyCaller, service: TheService, writer_id: WriterId, checkpoint_id: Id) -> CheckpointReport:
    """What a checkpoint's samples are like, and its training curves."""

    def attempt() -> CheckpointReport:
        writer = writers.find(service, caller, writer_id)
        stored = trained.by_id(service, writer, checkpoint_id)
        report = trained.loaded(service, writer, stored, "report", read_report)
        return CheckpointReport(**views.checkpoint(stored).model_dump(), figures=report.figures, losses=report.losses)

    return writers.retrying(attempt)


@router.get("/sheet", response_class=Response, responses=file_reply("image/png"))
async def get_checkpoint_sheet(
    caller: Synthesizer, service: TheService, writer_id: WriterId, checkpoint_id: Id
) -> Response:
    """The references beside samples of each kind, as one picture."""
    found = await service.bulk(source, service, caller, writer_id, None, None, checkpoint_id)
    requests = [SampleRequest(kind) for kind in found.sampler.kinds]
    return Response(await service.bulk(found.sheet, requests, _PICTURED), media_type="image/png")

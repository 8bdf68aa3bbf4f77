from fastapi import APIRouter, Response

from paraph.protocols import SampleRequest
from paraph.synthesis.report import read_report
from paraph_server.http.access import AnyCaller, MaySynthesize, TheService
from paraph_server.http.openapi import file_reply
from paraph_server.http.parameters import Id, WriterId
from paraph_server.operations import trained, views, writers
from paraph_server.operations.synthesis import issuer
from paraph_server.schemas.checkpoints import CheckpointReport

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
    caller: MaySynthesize, service: TheService, writer_id: WriterId, checkpoint_id: Id
) -> Response:
    """The references beside samples of each kind, as one picture."""
    found = await service.bulk(caller, issuer, service, caller, writer_id, None, None, checkpoint_id)
    requests = [SampleRequest(kind) for kind in found.synthesizer.kinds]
    return Response(await service.bulk(caller, found.sheet, requests, _PICTURED), media_type="image/png")

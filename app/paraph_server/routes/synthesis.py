import secrets
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from paraph.protocols import SampleRequest
from paraph.types import Modality
from paraph_server.errors import Refusal
from paraph_server.http.access import MaySynthesize, TheService
from paraph_server.http.openapi import file_reply
from paraph_server.http.parameters import Name, Wait, WriterId
from paraph_server.http.problems import documented
from paraph_server.http.replies import once_trained, streamed, zipped
from paraph_server.operations.synthesis import Order, choose_encoding, issuer
from paraph_server.schemas.samples import Encoding, Label
from paraph_server.schemas.synthesis import Synthesis

router = APIRouter(tags=["Synthesis"])

MAX_SAMPLES = {"json": 1_000, "zip": 10_000, "sheet": 100}


class SynthesisQuery(BaseModel):
    n: int = Field(50, ge=1, le=max(MAX_SAMPLES.values()), description=f"At most, by format: {MAX_SAMPLES}.")
    kind: Label = "genuine"
    seed: int | None = Field(None, ge=0, lt=2**53, description="By default a random one, which the reply gives.")
    start: int = Field(0, ge=0, lt=2**31, description="The first sample's index, for paging through one seed.")
    variation: float = Field(1, ge=0.1, le=3, description="1 is the writer's natural amount.")
    skill: float = Field(0.5, ge=0, le=1, description="For forgeries: from a rough imitation to a careful tracing.")
    modality: Modality | None = Field(None, description="Needed only if the writer has both.")
    model: Name | None = Field(None, description="A model that was never trained is trained now.")
    checkpoint: Name | None = Field(None, description="Use this checkpoint, and not the latest.")
    format: Literal["json", "zip", "sheet"] = Field("json", description="`zip` has a manifest; `sheet` is one PNG.")
    encoding: Encoding | None = Field(None, description="By default `png` for images and `json` for pen samples.")
    transparent: bool = Field(False, description="Give PNGs a transparent background.")
    wait: Wait = 30


@router.get(
    "/writers/{writer_id}/synthesize",
    response_model=Synthesis,
    responses=file_reply("application/zip", "image/png") | documented(409),
)
async def synthesize(
    caller: MaySynthesize, service: TheService, writer_id: WriterId, query: Annotated[SynthesisQuery, Query()]
) -> Response:
    """Synthetic genuine or forged samples. The same checkpoint, options and seed give the same samples."""
    if query.n > (most := MAX_SAMPLES[query.format]):
        detail = f"n: At most {most:,} with format={query.format}, and {MAX_SAMPLES['zip']:,} with format=zip."
        raise Refusal(422, "too_many_samples", detail)
    find = partial(issuer, service, caller, writer_id, query.modality, query.model, query.checkpoint)
    found = await once_trained(service, partial(service.bulk, caller, find), query.wait)
    seed = secrets.randbits(32) if query.seed is None else query.seed
    request = SampleRequest(query.kind, seed, query.variation, query.skill)
    indexes = range(query.start, query.start + query.n)
    if query.format == "sheet":
        return Response(await service.bulk(caller, found.sheet, [request], indexes), media_type="image/png")
    order = Order(
        found, request, indexes, choose_encoding(found.checkpoint.modality, query.encoding), query.transparent
    )
    if query.format == "zip":
        name = f"{writer_id}-{query.kind}-{seed}.zip"
        return await streamed(service, caller, zipped(order.files()), "application/zip", name)
    return await streamed(service, caller, order.json(), "application/json")

import base64
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from paraph.io import png
from paraph.io.options import ReadOptions
from paraph.io.pictures import preview
from paraph.io.quality import assess
from paraph.io.reading import view_page
from paraph.io.writing import to_native, write
from paraph.limits import MAX_PAGES
from paraph.types import PenSignature, Signature
from paraph_server.errors import not_found
from paraph_server.http import options
from paraph_server.http.access import Admin, AnyCaller, MaySee, TheService
from paraph_server.http.openapi import file_reply, signature_body
from paraph_server.http.parameters import Id, IdCursor, Limit, ReadQuery, WriterId, page_of
from paraph_server.http.problems import BODY_STATUSES, documented
from paraph_server.http.uploads import body_of
from paraph_server.operations import erasure, views, writers
from paraph_server.operations.reading import Upload, describe
from paraph_server.operations.synthesis import choose_encoding
from paraph_server.schemas.common import Page
from paraph_server.schemas.samples import Encoding, Inspection, PageView, Sample
from paraph_server.service import Service
from paraph_store.audit import Caller

router = APIRouter(tags=["Samples"])

_SAMPLE = "/writers/{writer_id}/samples/{sample_id}"
_FILE_TYPES = ("image/png", "application/json", "text/csv", "application/inkml+xml", "image/svg+xml")


class PageQuery(BaseModel):
    page: int = Field(1, ge=1, le=MAX_PAGES)


@router.post("/inspect", openapi_extra=signature_body(), responses=documented(*BODY_STATUSES))
async def inspect(
    caller: AnyCaller, service: TheService, request: Request, _: Annotated[ReadQuery, Query()]
) -> Inspection:
    """Show how a file is read, and how good a signature it holds. Stores nothing."""
    async with body_of(service, caller, request, "file") as body:
        asked = options.parsed(ReadQuery, body.options)
        return await service.inspecting(caller, _inspect, body.uploads[0], asked.read_options())


@router.post("/inspect/page", openapi_extra=signature_body(), responses=documented(*BODY_STATUSES))
async def inspect_page(
    caller: AnyCaller, service: TheService, request: Request, _: Annotated[PageQuery, Query()]
) -> PageView:
    """Draw one page of a PDF, TIFF or other image, for choosing a `crop`. Stores nothing."""
    async with body_of(service, caller, request, "file") as body:
        asked = options.parsed(PageQuery, body.options)
        return await service.inspecting(caller, _view_page, body.uploads[0], asked.page)


@router.get("/writers/{writer_id}/samples")
def list_samples(
    caller: AnyCaller, service: TheService, writer_id: WriterId, limit: Limit = 200, cursor: IdCursor = None
) -> Page[Sample]:
    """A writer's samples, oldest first."""
    found = writers.listed(service, writers.find(service, caller, writer_id))
    return page_of([views.sample(one) for one in found if one.id > (cursor or "")], limit, lambda one: one.id)


@router.get(_SAMPLE, response_class=Response, responses=file_reply(*_FILE_TYPES))
def get_sample(
    caller: MaySee,
    service: TheService,
    writer_id: WriterId,
    sample_id: Id,
    encoding: Encoding | None = None,
    transparent: bool = False,
) -> Response:
    """The signature as it is held, after cleaning: by default a PNG, or native pen JSON."""
    signature = _signature(service, caller, writer_id, sample_id, "file")
    written = write(signature, choose_encoding(signature.modality, encoding), transparent=transparent)
    return Response(written.data, media_type=written.media_type)


@router.get(f"{_SAMPLE}/preview", response_class=Response, responses=file_reply("image/png"))
def get_sample_preview(caller: MaySee, service: TheService, writer_id: WriterId, sample_id: Id) -> Response:
    """A small picture of the signature."""
    return Response(preview(_signature(service, caller, writer_id, sample_id, "preview")), media_type="image/png")


@router.delete(_SAMPLE, status_code=204)
def delete_sample(caller: Admin, service: TheService, writer_id: WriterId, sample_id: Id) -> None:
    """Erase the sample and the checkpoints made from it, which are then trained again without it."""
    erasure.delete_sample(service, caller, writer_id, sample_id)


def _inspect(upload: Upload, read_options: ReadOptions) -> Inspection:
    reading = upload.read(read_options)
    signature = reading.signature
    return Inspection(
        **describe(reading).model_dump(),
        synthetic=reading.synthetic,
        enrollable=not reading.synthetic and assess(signature).trivial is None,
        preview=base64.b64encode(preview(signature)).decode(),
        pen=to_native(signature) if isinstance(signature, PenSignature) else None,
    )


def _view_page(upload: Upload, page: int) -> PageView:
    pixels, pages = upload.decode(lambda data: view_page(data, page))
    return PageView(page=page, pages=pages, image=base64.b64encode(png.encode(pixels)).decode())


def _signature(service: Service, caller: Caller, writer_id: str, sample_id: str, form: str) -> Signature:
    def attempt() -> Signature:
        writer = writers.find(service, caller, writer_id)
        for sample in writers.listed(service, writer):
            if sample.id == sample_id:
                signature = writers.read(service, writer, sample)
                writers.record_shown(service, caller, writer, [sample.id], form)
                return signature
        raise not_found("sample", sample_id)

    return writers.retrying(attempt)

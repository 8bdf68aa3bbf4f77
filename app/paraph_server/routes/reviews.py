from fastapi import APIRouter, Request

from paraph_server.http import options
from paraph_server.http.access import MayReview, TheService
from paraph_server.http.openapi import options_body
from paraph_server.http.parameters import Id, IdCursor, Limit, WriterFilter, page_of
from paraph_server.http.problems import BODY_STATUSES, documented
from paraph_server.http.uploads import body_of
from paraph_server.operations import reviewing, views
from paraph_server.schemas.common import Page
from paraph_server.schemas.reviews import Review, Settlement
from paraph_store import reviews

router = APIRouter(prefix="/reviews", tags=["Reviews"])


@router.get("")
def list_reviews(
    caller: MayReview, service: TheService, writer_id: WriterFilter = None, limit: Limit = 50, cursor: IdCursor = None
) -> Page[Review]:
    """What waits for a person, oldest first."""
    with service.database.read() as connection:
        found = reviews.waiting(connection, caller.tenant, writer_id, cursor, limit + 1)
    return page_of([views.review(item) for item in found], limit, lambda item: item.id)


@router.get("/{review_id}")
def get_review(caller: MayReview, service: TheService, review_id: Id) -> Review:
    """One item, settled or not."""
    return views.review(reviewing.find(service, caller, review_id))


@router.post(
    "/{review_id}",
    openapi_extra=options_body(Settlement.model_json_schema()),
    responses=documented(409, *BODY_STATUSES),
)
async def settle_review(caller: MayReview, service: TheService, request: Request, review_id: Id) -> Review:
    """Say whether a pending sample is the writer's. The first outcome stands: repeating it changes nothing."""
    async with body_of(service, caller, request, None) as body:
        settlement = options.parsed(Settlement, body.options)
    return await service.enrolling(caller, reviewing.settle, service, caller, review_id, settlement)

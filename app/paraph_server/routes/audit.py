from typing import Annotated

from fastapi import APIRouter, Query

from paraph_server.http.access import Admin, TheService
from paraph_server.http.parameters import Limit, WriterFilter, page_of
from paraph_server.schemas.common import Page
from paraph_server.schemas.service import AuditEvent
from paraph_store import audit

router = APIRouter(tags=["Service"])


@router.get("/audit")
def list_audit_events(
    caller: Admin,
    service: TheService,
    writer_id: WriterFilter = None,
    limit: Limit = 50,
    cursor: Annotated[int | None, Query(ge=0, lt=2**53, description="The previous page's `next`.")] = None,
) -> Page[AuditEvent]:
    """Which key enrolled, reviewed, trained, synthesized, verified, saw, exported or deleted what. Newest first."""
    events = audit.search(service.store, caller.tenant, writer_id, cursor, limit + 1)
    return page_of([AuditEvent.model_validate(vars(event)) for event in events], limit, lambda event: event.id)

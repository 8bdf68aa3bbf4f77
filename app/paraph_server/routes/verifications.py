from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import Field

from paraph.catalog import DEFAULT_VERIFIER
from paraph.verification.decisions import DEFAULT_OPERATING_POINT, OperatingPoint
from paraph_server.errors import not_found
from paraph_server.http.access import MayVerify, TheService
from paraph_server.http.openapi import signature_body
from paraph_server.http.parameters import Id, IdempotencyKey, Name, ReadQuery, Wait, request_line
from paraph_server.http.problems import documented
from paraph_server.http.replies import once_trained
from paraph_server.http.uploads import body_of
from paraph_server.operations import verification
from paraph_server.schemas.verifications import Verification
from paraph_store import verifications

router = APIRouter(tags=["Verification"])


class VerifyQuery(ReadQuery):
    verifier: Name = Field(DEFAULT_VERIFIER, description="`GET /models` lists them.")
    operating_point: OperatingPoint = Field(DEFAULT_OPERATING_POINT, description="How much evidence `accept` needs.")
    picture: bool = Field(False, description="Add a picture of the probe aligned to the nearest reference.")
    wait: Wait = 30


@router.post("/verify", openapi_extra=signature_body(writer_id=True), responses=documented(400, 409, 413, 415))
async def verify(
    caller: MayVerify,
    service: TheService,
    request: Request,
    query: Annotated[VerifyQuery, Query()],
    idempotency_key: IdempotencyKey = None,
) -> Verification:
    """Check a signature against a writer's references.

    A file that is unreadable or blank is a 422, never a rejection.
    Sending the same signature again flags it as a replay, unless the `Idempotency-Key` is the same too.
    """
    async with body_of(request) as body:
        check = verification.VerifyRequest(
            caller=caller,
            writer_id=body.writer_id(),
            upload=body.file(),
            read_options=query.read_options(),
            verifier=query.verifier,
            operating_point=query.operating_point,
            picture=query.picture,
            idempotency_key=idempotency_key,
            line=request_line(request) if idempotency_key else "",
        )
        return await once_trained(service, partial(service.check, verification.verify, service, check), query.wait)


@router.get("/verifications/{verification_id}")
def get_verification(caller: MayVerify, service: TheService, verification_id: Id) -> Verification:
    """An earlier result, without its picture."""
    with service.database.read() as connection:
        result = verifications.find(connection, caller.tenant, verification_id)
    if result is None:
        raise not_found("verification", verification_id)
    return Verification.model_validate(result)

import re
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import Field

from paraph.catalog import DEFAULT_VERIFIER
from paraph.verification.decisions import DEFAULT_OPERATING_POINT, OperatingPoint
from paraph_server.errors import invalid, not_found
from paraph_server.http import options
from paraph_server.http.access import MayVerify, TheService, require_sight
from paraph_server.http.openapi import signature_body
from paraph_server.http.parameters import Id, IdempotencyKey, Name, ReadQuery, Wait
from paraph_server.http.problems import BODY_STATUSES, documented
from paraph_server.http.replies import once_trained
from paraph_server.http.uploads import body_of
from paraph_server.operations import verification
from paraph_server.schemas.common import WRITER_ID_PATTERN, WRITER_ID_RULE
from paraph_server.schemas.verifications import Verification
from paraph_store import verifications

router = APIRouter(tags=["Verification"])


class VerifyQuery(ReadQuery):
    verifier: Name = Field(DEFAULT_VERIFIER, description="`GET /models` lists them.")
    operating_point: OperatingPoint = Field(DEFAULT_OPERATING_POINT, description="How much evidence `accept` needs.")
    picture: bool = Field(
        False, description="Picture the probe over the nearest reference. Needs the review or synthesize scope."
    )
    wait: Wait = 30


@router.post("/verify", openapi_extra=signature_body(writer_id=True), responses=documented(409, *BODY_STATUSES))
async def verify(
    caller: MayVerify,
    service: TheService,
    request: Request,
    _: Annotated[VerifyQuery, Query()],
    idempotency_key: IdempotencyKey = None,
) -> Verification:
    """Check a signature against a writer's references.

    A file that is unreadable or blank is a 422, never a rejection.
    Sending the same signature again flags it as a replay, unless the `Idempotency-Key` is the same too.
    """
    async with body_of(service, caller, request, "file") as body:
        writer_id = body.options.pop("writer_id", "")
        if not re.fullmatch(WRITER_ID_PATTERN, writer_id):
            raise invalid("writer_id", f"Give one, of {WRITER_ID_RULE}.")
        asked = options.parsed(VerifyQuery, body.options)
        if asked.picture:
            require_sight(caller)
        check = verification.VerifyRequest(
            caller=caller,
            writer_id=writer_id,
            upload=body.uploads[0],
            read_options=asked.read_options(),
            verifier=asked.verifier,
            operating_point=asked.operating_point,
            picture=asked.picture,
            idempotency_key=idempotency_key,
            line=options.request_line(request, body.options),
        )
        attempt = partial(service.check, caller, verification.verify, service, check)
        return await once_trained(service, attempt, asked.wait)


@router.get("/verifications/{verification_id}")
def get_verification(caller: MayVerify, service: TheService, verification_id: Id) -> Verification:
    """An earlier result, without its picture."""
    with service.database.read() as connection:
        result = verifications.find(connection, caller.tenant, verification_id)
    if result is None:
        raise not_found("verification", verification_id)
    return Verification.model_validate(result)

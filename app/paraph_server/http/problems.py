"""Every error as `application/problem+json`."""

import logging
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic_core import ErrorDetails
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from paraph.errors import ModelError, SignatureError
from paraph_server.errors import Refusal
from paraph_server.http.parameters import PATTERN_RULES
from paraph_server.schemas.common import Problem
from paraph_store.errors import OUTAGES, describe_outage, is_full_disk
from paraph_store.settings import plain_message

MEDIA_TYPE = "application/problem+json"
BODY_STATUSES = (400, 408, 413, 415)

_MEANINGS = {
    400: "The body is malformed.",
    401: "The key is missing, unknown or revoked.",
    403: "The key may not do this.",
    404: "There is no such thing in this key's tenant.",
    408: "The body came too slowly.",
    409: "The writer, job or review is not in a state for this.",
    413: "The input is past a limit.",
    415: "The body is neither multipart nor JSON.",
    422: "The input cannot be used.",
    429: "Too many requests, wrong keys, failed verifications or waiting trainings. See `Retry-After`.",
    503: "The database or the file storage is unavailable. See `Retry-After`.",
    507: "The service's disk is full.",
}
_EXPECTED = (Refusal, SignatureError, ModelError, RequestValidationError, HTTPException, ClientDisconnect, *OUTAGES)

log = logging.getLogger(__name__)


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def install(app: FastAPI) -> None:
    for kind in _EXPECTED:
        app.add_exception_handler(kind, _handle)


def reply(refusal: Refusal, request_id: str) -> Response:
    title = HTTPStatus(refusal.status).phrase
    problem = Problem(
        title=title, status=refusal.status, code=refusal.code, detail=refusal.detail, request_id=request_id
    )
    challenge = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else {}
    return Response(problem.model_dump_json(), refusal.status, refusal.headers | challenge, MEDIA_TYPE)


async def _handle(request: Request, error: Exception) -> Response:
    refusal = _as_refusal(error)
    request.state.code = refusal.code
    return reply(refusal, request.state.request_id)


def _as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case SignatureError() | ModelError():
            return Refusal(413 if error.code == "too_many_bytes" else 422, error.code, error.message)
        case RequestValidationError():
            return Refusal(422, "invalid_request", _causes(error.errors()))
        case HTTPException():
            status = HTTPStatus(error.status_code)
            detail = "There is no such route; /docs lists them." if status == 404 else f"{error.detail}."
            refusal = Refusal(status, status.name.lower(), detail)
            refusal.headers.update(error.headers or {})
            return refusal
        case ClientDisconnect():
            return Refusal(400, "incomplete_body", "The connection closed before the body ended.")
    log.warning("A request met an outage", extra={"cause": str(error)})
    if is_full_disk(error):
        return Refusal(507, "disk_full", describe_outage(error), retry_after=60)
    return Refusal(503, "unavailable", describe_outage(error), retry_after=2)


def _causes(errors: Sequence[Any]) -> str:
    """FastAPI's own reply would echo the input."""
    return " ".join(f"{error['loc'][-1]}: {_cause(error)}." for error in errors)


def _cause(error: ErrorDetails) -> str:
    return (
        PATTERN_RULES[error["ctx"]["pattern"]] if error["type"] == "string_pattern_mismatch" else plain_message(error)
    )

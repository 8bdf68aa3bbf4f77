"""Who is calling, and what they may do. Routes read their bodies themselves, after this has run."""

import hmac
from typing import Annotated, cast

from anyio import to_thread
from fastapi import Depends, Request, Security
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer, SecurityScopes

from paraph_server.errors import Refusal
from paraph_server.service import Service
from paraph_store import keys
from paraph_store.audit import Caller
from paraph_store.keys import DEFAULT_TENANT, Key, Scope

_ENVIRONMENT_KEY = Key("environment", "PARAPH_API_KEY", DEFAULT_TENANT, ["admin"], created_at=0)
_bearer = HTTPBearer(scheme_name="key", description="An API key from `paraph keys create`.", auto_error=False)


async def _service(request: Request) -> Service:
    return cast(Service, request.app.state.service)


async def _caller(
    request: Request, needed: SecurityScopes, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> Caller:
    if bearer is None:
        raise Refusal(401, "missing_key", "Send an API key in the header 'Authorization: Bearer <key>'.")
    service = await _service(request)
    given = service.environment_key
    if given and hmac.compare_digest(given, bearer.credentials.encode("latin-1")):
        key = _ENVIRONMENT_KEY
    else:
        key = await to_thread.run_sync(_stored_key, service, bearer.credentials)
    request.state.key_id = key.id
    if not key.may("admin"):
        service.throttle.admit(key.id)
    for scope in needed.scopes:
        if not key.may(cast(Scope, scope)):
            raise Refusal(403, "missing_scope", f"This key lacks the {scope} scope.")
    return Caller(key, request.state.request_id)


def _stored_key(service: Service, secret: str) -> Key:
    with service.database.read() as connection:
        key = keys.authenticate(connection, secret)
    if key is None:
        raise Refusal(401, "invalid_key", "The API key is unknown or has been revoked.")
    return key


TheService = Annotated[Service, Depends(_service)]
AnyCaller = Annotated[Caller, Security(_caller)]
MayEnroll = Annotated[Caller, Security(_caller, scopes=["enroll"])]
MayVerify = Annotated[Caller, Security(_caller, scopes=["verify"])]
MaySynthesize = Annotated[Caller, Security(_caller, scopes=["synthesize"])]
Admin = Annotated[Caller, Security(_caller, scopes=["admin"])]

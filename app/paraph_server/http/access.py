"""Who is calling, and what they may do. Routes read their bodies themselves, after this has run."""

import hmac
from collections.abc import AsyncIterator
from typing import Annotated, cast

from anyio import to_thread
from fastapi import Depends, Request, Security
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer, SecurityScopes

from paraph_server.errors import Refusal, missing_scope
from paraph_server.http.options import refuse_unknown_options
from paraph_server.service import Service
from paraph_store import keys
from paraph_store.audit import Caller
from paraph_store.keys import DEFAULT_TENANT, Key, Scope

_ENVIRONMENT_KEY = Key("environment", "PARAPH_API_KEY", DEFAULT_TENANT, ["admin"], created_at=0)
_UNGUESSABLE_LENGTH = 32
_bearer = HTTPBearer(scheme_name="key", description="An API key from `paraph keys create`.", auto_error=False)


async def _service(request: Request) -> Service:
    return cast(Service, request.app.state.service)


async def _caller(
    request: Request, needed: SecurityScopes, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> AsyncIterator[Caller]:
    if bearer is None:
        raise Refusal(401, "missing_key", "Send an API key in the header 'Authorization: Bearer <key>'.")
    service = await _service(request)
    key = await _authenticate(service, bearer.credentials, request.client.host if request.client else "")
    request.state.key_id = key.id
    if not key.may("admin"):
        service.throttle.admit(key.id)
    for scope in needed.scopes:
        if not key.may(cast(Scope, scope)):
            raise missing_scope(scope)
    await refuse_unknown_options(request)
    caller = Caller(key, request.state.request_id)
    with service.in_progress.count(caller):
        yield caller


async def _authenticate(service: Service, secret: str, address: str) -> Key:
    """Many callers share a proxy's address, so a throttled one still gets in with a key that is past guessing."""
    given = service.environment_key
    tried = given and (len(given) >= _UNGUESSABLE_LENGTH or not service.wrong_keys.wait(address))
    if given and tried and hmac.compare_digest(given, secret.encode("latin-1")):
        return _ENVIRONMENT_KEY
    if keys.looks_issued(secret) and (key := await to_thread.run_sync(_stored_key, service, secret)):
        return key
    service.wrong_keys.admit(address)
    raise Refusal(401, "invalid_key", "The API key is unknown or has been revoked.")


def _stored_key(service: Service, secret: str) -> Key | None:
    with service.database.read() as connection:
        return keys.authenticate(connection, secret)


def require_sight(caller: Caller) -> None:
    """Whoever has seen a reference can imitate it."""
    if not caller.key.sees_signatures:
        raise missing_scope("review", "Seeing a writer's signatures needs that or the synthesize scope.")


async def _viewer(caller: Annotated[Caller, Security(_caller)]) -> Caller:
    require_sight(caller)
    return caller


TheService = Annotated[Service, Depends(_service)]
AnyCaller = Annotated[Caller, Security(_caller)]
MayEnroll = Annotated[Caller, Security(_caller, scopes=["enroll"])]
MayVerify = Annotated[Caller, Security(_caller, scopes=["verify"])]
MayReview = Annotated[Caller, Security(_caller, scopes=["review"])]
MaySee = Annotated[Caller, Depends(_viewer)]
MaySynthesize = Annotated[Caller, Security(_caller, scopes=["synthesize"])]
Admin = Annotated[Caller, Security(_caller, scopes=["admin"])]

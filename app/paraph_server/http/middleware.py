"""For every request: an id, protective headers, a log line and a measurement."""

import logging
import re
import secrets
import time
from http import HTTPMethod

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from paraph_server import metrics
from paraph_server.errors import Refusal
from paraph_server.http import problems
from paraph_workers import logs

_USABLE_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff", "referrer-policy": "no-referrer"}
_POLICY = "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
# Swagger UI starts from an inline script.
_DOCS_POLICY = f"{_POLICY}; script-src 'self' 'unsafe-inline'"

log = logging.getLogger("paraph_server.requests")


class Envelope:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        offered = Headers(scope=scope).get("x-request-id", "")
        request_id = offered if _USABLE_ID.fullmatch(offered) else secrets.token_hex(8)
        scope.setdefault("state", {})["request_id"] = request_id
        logs.request_id.set(request_id)
        started, status = time.perf_counter(), 0

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                policy = _DOCS_POLICY if scope["path"] == "/docs" else _POLICY
                added = {**_HEADERS, "content-security-policy": policy, "x-request-id": request_id}
                MutableHeaders(scope=message).update(added)
            await send(message)

        try:
            await self.app(scope, receive, send_with_headers)
        except Exception:
            log.exception("A request failed")
            # A reply that has begun is left unfinished, and the server then drops the connection.
            if not status:
                refusal = Refusal(500, "internal_error", "The service failed. Its log has this request's id.")
                await problems.reply(refusal, request_id)(scope, receive, send_with_headers)
        finally:
            _record(scope, status, time.perf_counter() - started)
        return None


def _record(scope: Scope, status: int, seconds: float) -> None:
    """The route's template stands in for the path, which may name a person."""
    route = getattr(scope.get("route"), "path", "other")
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    metrics.REQUEST_SECONDS.labels(method, route, status).observe(seconds)
    if route != "/health":
        known = {name: scope["state"][name] for name in ("key_id", "code") if name in scope["state"]}
        about = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds, 1)}
        log.info("Request", extra=about | known)

"""HTTP, with only those retries that cannot do anything twice."""

import random
import time
from collections.abc import Mapping, Sequence
from itertools import count
from typing import BinaryIO
from urllib.parse import quote

import httpx

from paraph_client.errors import ParaphError, RefusedError, UnreachableError

Query = Mapping[str, str | float | bool | None]
Files = Sequence[tuple[str, tuple[str, bytes]]]

_LONGEST_PAUSE = 30.0
_NOT_ACTED_ON = {429, 503}
_MAYBE_ACTED_ON = {502, 504}


def route(*segments: str) -> str:
    for segment in segments:
        # These would change which route is called, quoted or not.
        if segment in ("", ".", "..") or "/" in segment:
            raise ParaphError("invalid_id", f"{segment!r} is not a valid id.")
    return "/" + "/".join(quote(segment, safe="", errors="replace") for segment in segments)


class Transport:
    def __init__(self, url: str, key: str, timeout: float, retries: int) -> None:
        if not (key.isascii() and key.isprintable()):
            raise ParaphError("invalid_key", "The API key holds characters that no key has.")
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise ParaphError("invalid_url", f"The service's URL is not valid: {error}.") from error
        if address.scheme not in ("http", "https") or not address.host:
            raise ParaphError("invalid_url", f"The service's URL must start with http:// or https://, unlike {url!r}.")
        self._retries = retries
        self._http = httpx.Client(
            base_url=address,
            headers={"Authorization": f"Bearer {key}"},
            timeout=httpx.Timeout(timeout, connect=min(timeout, 10)),
            # A proxy named by the environment must not see the key of a service on this machine.
            mounts={"all://127.0.0.1": None, "all://localhost": None, "all://[::1]": None},
        )

    def close(self) -> None:
        self._http.close()

    def send(
        self,
        method: str,
        path: str,
        query: Query | None = None,
        *,
        files: Files | None = None,
        form: Mapping[str, str] | None = None,
        idempotency_key: str | None = None,
        repeatable: bool = True,
        into: BinaryIO | None = None,
    ) -> httpx.Response:
        """A request that is not `repeatable` is retried only if the service cannot have acted on it."""
        request = self._http.build_request(
            method,
            path,
            params={name: value for name, value in (query or {}).items() if value is not None},
            files=files,
            data=form,
            headers={"Idempotency-Key": idempotency_key} if idempotency_key else None,
        )
        in_doubt = False
        for attempt in count():
            pause = min(0.25 * 2**attempt, 8) * random.uniform(0.75, 1.25)
            last = attempt >= self._retries
            try:
                response = self._exchange(request, into)
            except httpx.TransportError as error:
                in_doubt |= not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout)
                if last or (in_doubt and not repeatable):
                    where = f"{request.url.scheme}://{request.url.netloc.decode()}"
                    cause = str(error).rstrip(".") or type(error).__name__
                    raise UnreachableError("unreachable", f"No answer from Paraph at {where}: {cause}.") from error
            else:
                status = response.status_code
                # An earlier attempt deleted it, and only its reply was lost.
                if response.is_success or (method == "DELETE" and status == 404 and in_doubt):
                    return response
                refusal = _refusal(response)
                in_doubt |= status in _MAYBE_ACTED_ON
                pause = max(pause, refusal.retry_after or 0)
                passing = status in _NOT_ACTED_ON or (status in _MAYBE_ACTED_ON and repeatable)
                if last or not passing or pause > _LONGEST_PAUSE:
                    raise refusal
            time.sleep(pause)
        raise AssertionError("unreachable")

    def _exchange(self, request: httpx.Request, into: BinaryIO | None) -> httpx.Response:
        response = self._http.send(request, stream=True)
        try:
            if into and response.is_success:
                into.seek(0)
                into.truncate()
                into.writelines(response.iter_bytes())
            else:
                response.read()
        finally:
            response.close()
        return response


def _refusal(response: httpx.Response) -> RefusedError:
    seconds = response.headers.get("Retry-After", "")
    retry_after = float(seconds) if seconds.isdecimal() else None
    problem = response.json() if "problem+json" in response.headers.get("Content-Type", "") else {}
    detail = f"{response.url.path} answered {response.status_code} {response.reason_phrase}, not as Paraph would."
    return RefusedError(
        problem.get("code", "http_error"),
        problem.get("detail", detail),
        response.status_code,
        problem.get("request_id"),
        retry_after,
    )

"""Requests per key."""

import time

from paraph_server.errors import Refusal


class Throttle:
    """A token bucket for each key, holding a minute's worth. For use on the event loop only."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._full_at: dict[str, float] = {}

    def admit(self, key_id: str) -> None:
        now = time.monotonic()
        full_at = max(self._full_at.get(key_id, now), now) + 60 / self._per_minute
        if (wait := full_at - now - 60) > 1e-6:
            detail = f"This key may make {self._per_minute:,} requests a minute."
            raise Refusal(429, "too_many_requests", detail, retry_after=wait)
        self._full_at[key_id] = full_at
